"""Taint summaries of pure code: which secrets it reads, itself and through the defines and guards that it calls."""

from collections.abc import Mapping

from rulesdsl.base.graphs import components_of
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, actions_of
from rulesdsl.book.analysis.secret_flow.owners import Owners, SideTerm
from rulesdsl.book.analysis.secret_flow.routine_facts import RoutineFacts, kinds_in, pure_part
from rulesdsl.book.analysis.secret_flow.taint import (
    UNTAINTED,
    Hold,
    SecretSource,
    Taint,
    TaintLabel,
    joined,
    reowned,
    told,
)
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Flowchart, Menu, Routine
from rulesdsl.book.schema import Form, Schema
from rulesdsl.book.types import ListOf
from rulesdsl.kernel.values import Home


class Readings:
    """What the pure part of each routine reads. An owner there is in terms of the routine's own parameters."""

    def __init__(
        self,
        schema: Schema,
        routines: Mapping[str, Routine],
        graph: CallGraph,
        routine_facts: Mapping[str, RoutineFacts],
    ) -> None:
        self.schema = schema
        self.routines = routines
        self.graph = graph
        self.routine_facts = routine_facts
        self.owners = Owners(schema.sides, routines, graph, routine_facts, by_calls=False)
        hidden = (name for name, kind in schema.kinds.items() if kind.secret)
        self.hidden_kinds = {ancestor: kind for kind in hidden for ancestor in schema.lineage(kind)}
        self.summaries: dict[str, Taint] = {}
        pure = {name: list(filter(self._is_pure, callees)) for name, callees in graph.callees.items()}
        for group in components_of(pure):
            while sum(map(self._summarise, group)) and (len(group) > 1 or group[0] in pure[group[0]]):
                pass

    def _is_pure(self, name: str) -> bool:
        """In part, at least: an action has guards."""
        routine = self.routines[name]
        return not isinstance(routine, Flowchart) or routine.signature.form is Form.ACTION

    def meets_secret(self, name: str) -> bool:
        facts = self.routine_facts[name]
        direct = facts.reads_secret or not facts.kinds.isdisjoint(self.hidden_kinds)
        return direct or any(map(self.summaries.get, self.callees(name)))

    def callees(self, name: str) -> list[str]:
        """With the actions of each menu that it uses."""
        direct = sorted(set(self.graph.callees[name]))
        menus = (routine for each in direct if isinstance(routine := self.routines[each], Menu))
        return direct + [action for menu in menus for action in actions_of(menu)]

    def _summarise(self, name: str) -> bool:
        """Update a routine's summary. Whether it grew."""
        if name not in self.routines or not (self._is_pure(name) and self.meets_secret(name)):
            return False
        before = self.summaries.get(name, UNTAINTED)
        taint = TaintReader(self, name).parts(pure_part(self.routines[name]))
        self.summaries[name] = joined(before, reowned(taint, lambda side: self.owners.lasting(name, side)))
        return len(self.summaries[name]) > len(before)


class TaintReader:
    """Finds the taint of one routine's expressions. Locals have none, since each expression counts for its caller."""

    def __init__(self, readings: Readings, routine: str) -> None:
        self.readings = readings
        self.owners = readings.owners
        self.routine = routine

    def side(self, node: code.Expr | None) -> SideTerm | None:
        return self.owners.of(self.routine, node)

    def parts(self, holder: object) -> Taint:
        return joined(*map(self.value, code.parts_of(holder)))

    def value(self, node: code.Node) -> Taint:
        match node:
            case code.Literal() | code.Variable():
                return UNTAINTED
            case code.Read(slot, owner):
                return joined(self._read(node), self._of_unit(node, owner), self.parts(node))
            case code.Builtin(Native.COUNT, (code.Read(slot, owner) as read,)) if slot.secret:  # a length is public
                return joined(self._of_unit(read, owner), self.parts(read))
            case code.Binary(
                Operator.EQUAL | Operator.UNEQUAL, code.Read(slot, owner) as read, code.ListOfItems(())
            ) if slot.secret and isinstance(slot.type, ListOf):
                return joined(told(self._read(read)), self._of_unit(read, owner), self.parts(read))
            case code.Builtin(Native.EVERY | Native.UNITS_IN):
                return joined(self.listed(node, None), self.parts(node))
            case code.Builtin(Native.HEX_OF | Native.ON_MAP, (unit,)):
                return joined(self._of_unit(node, unit), self.parts(node))
            case code.Builtin(Native.REFUSAL, (subject,)):
                return joined(self.offers(subject), self.parts(node))
            case code.Call(callee, effect=False):
                taint = self.readings.summaries.get(callee, UNTAINTED)
                return joined(reowned(taint, self.owners.outside(self.routine, node)), self.parts(node))
            case code.Comprehension(item, clauses):
                tests = (self.value(clause.condition) for clause in clauses if clause.condition)
                return joined(*map(self.source, clauses), *tests, self.value(item))
        return self.parts(node)

    def source(self, clause: code.Clause) -> Taint:
        """A listing that is kept to one side's units is that side's secret alone."""
        match clause.source:
            case code.Builtin(Native.EVERY | Native.UNITS_IN) if self.listed(clause.source, None):
                side = self.owners.filtered(self.routine, clause.local)
                return joined(self.listed(clause.source, side), self.parts(clause.source))
        return self.value(clause.source)

    def listed(self, node: code.Expr, owner: SideTerm | None, hold: Hold = Hold.READ) -> Taint:
        """The taint of a value that may be, or hold, a secret unit."""
        kind = next(filter(None, map(self.readings.hidden_kinds.get, kinds_in(node.type))), None)
        return {TaintLabel(hold, owner): SecretSource(kind, node.span)} if kind else UNTAINTED

    def offers(self, subject: code.Expr) -> Taint:
        """The taint of what a menu offers, or of whether one action is allowed."""
        name, menu = code.menu_of(subject), self.menu_behind(subject)
        routine = self.readings.routines[name]
        assert isinstance(routine, Menu)
        found = []
        for each in (
            name,
            *([f"{name}.{subject.action}"] if isinstance(subject, code.ActionOf) else actions_of(routine)),
        ):
            outside = self.owners.outside(self.routine, menu, each) if menu else _nobody
            found.append(reowned(self.readings.summaries.get(each, UNTAINTED), outside))
        return joined(*found)

    def menu_behind(self, deed: code.Expr | None) -> code.MenuOf | None:
        facts = self.readings.routine_facts[self.routine]
        while isinstance(deed, code.Variable) and deed.local.number not in facts.assigned:
            deed = facts.sources.get(deed.local.number)
        if isinstance(deed, code.ChooseAction | code.ActionOf):
            return deed.menu
        return deed if isinstance(deed, code.MenuOf) else None

    def _read(self, node: code.Read) -> Taint:
        slot = node.slot
        if not slot.secret:
            owned = slot.kind and self.readings.schema.kinds[slot.kind].secret
            return self.listed(node, self.side(node.owner) if owned else None, Hold.INFERRED)
        owned = slot.home is Home.UNIT or slot.per == self.readings.schema.sides
        return {TaintLabel(Hold.READ, self.side(node.owner) if owned else None): SecretSource(slot.name, node.span)}

    def _of_unit(self, node: code.Expr, unit: code.Expr | None) -> Taint:
        """All that is read of a secret unit is secret."""
        taint = self.listed(unit, None, Hold.INFERRED) if unit else UNTAINTED
        return {
            TaintLabel(label.hold, self.side(unit)): SecretSource(it.name, node.span) for label, it in taint.items()
        }


def _nobody(_: SideTerm | None) -> None:
    return None
