"""Alias analysis of sides: whether `side`, `opponent(enemy)` and `unit.side` are sure to mean the same one.

A unit, or a list of units that are all of one side, stands for that side. Where it cannot be sure, it gives None.
"""

import collections
import copy
import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rulesdsl.base.graphs import reached
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, actions_of
from rulesdsl.book.analysis.secret_flow.routine_facts import RoutineFacts, arguments_of
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Menu, Routine
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import EnumType, KindType, ListOf, without_none
from rulesdsl.kernel.values import Home
from rulesdsl.kernel.world import SIDE

_DEEPEST = 60  # expressions, through locals and calls


class SideTerm(NamedTuple):
    root: str | int  # a side's name, the key of a state, or the number of a local
    opposed: bool = False


class Owners:
    """Mutable: it works out only what it is asked, and remembers that.

    With `by_calls`, parameters agree if they do at every call. Without, a caller fills each one in.
    """

    def __init__(
        self,
        sides: EnumType,
        routines: Mapping[str, Routine],
        graph: CallGraph,
        routine_facts: Mapping[str, RoutineFacts],
        by_calls: bool,
    ) -> None:
        self._by_calls = by_calls
        self._sides = sides
        self._routines = routines
        self._graph = graph
        self._routine_facts = routine_facts
        self._locals: dict[tuple[str, int], SideTerm | None] = {}
        self._results: dict[Hashable, SideTerm | None] = {}
        self._writers: dict[str, set[str]] = {}
        self._depth = 0

    def of(self, routine: str, node: code.Expr | None) -> SideTerm | None:
        if node is None or self._depth > _DEEPEST:
            return None
        self._depth += 1
        side = self._of(routine, node)
        self._depth -= 1
        return side

    def _of(self, routine: str, node: code.Expr) -> SideTerm | None:
        match node:
            case code.Literal(str(name)) if node.type == self._sides:
                return SideTerm(name)
            case code.Variable(local):
                return self.of_local(routine, local)
            case code.Read(slot, owner) if slot.key == SIDE or _holds_its_own(slot):
                return self.of(routine, owner)
            case code.Read(slot, None) if not isinstance(without_none(slot.type), ListOf):
                return SideTerm(slot.key)
            case code.Builtin(Native.OPPONENT, (inner,)):
                return self._opposite(self.of(routine, inner))
            case code.Builtin(Native.INDEX | Native.LAST | Native.BEST | Native.SORTED | Native.UNIQUE, (inner, *_)):
                return self.of(routine, inner)
            case code.Binary(Operator.SUBTRACT, inner) | code.Fit(inner) | code.Draw(inner):
                return self.of(routine, inner)
            case code.Comprehension(item, clauses):
                side = self.of(routine, item)
                return None if side and any(side.root == each.local.number for each in clauses) else side
            case code.Choose(options=inner) | code.ChooseSome(options=inner):
                return self.of(routine, inner)
            case code.ListOfItems(parts):
                return self._common(routine, parts)
            case code.Binary(Operator.ADD, one, other) | code.Conditional(_, one, other):
                return self._common(routine, (one, other))
            case code.New(_, fields):
                return self.of(routine, dict(fields).get("side"))
            case code.Call(callee):
                return self.outside(routine, node)(self._result(routine, node, callee))
        return None

    def _result(self, routine: str, call: code.Call, callee: str) -> SideTerm | None:
        """In terms of the callee's parameters, given which of them are known to agree at this call."""
        inside, arguments = self.inside(routine, call, callee), arguments_of(call)
        inputs = enumerate(self._routines[callee].inputs)
        passed = tuple((each.local.number, inside(self.of(routine, arguments.get(index)))) for index, each in inputs)
        if (callee, passed) not in self._results:
            self._results[callee, passed] = None
            within = copy.copy(self)
            within._locals = {(callee, number): side for number, side in passed}
            result = within._common(callee, self._routine_facts[callee].returned)
            self._results[callee, passed] = self.lasting(callee, result)
        return self._results[callee, passed]

    def _common(self, routine: str, nodes: Iterable[code.Expr]) -> SideTerm | None:
        """`none` and `[]` are of any side."""
        sides = {self.of(routine, node) for node in nodes if not _is_empty(node)}
        return sides.pop() if len(sides) == 1 else None

    def _opposite(self, side: SideTerm | None, opposed: bool = True) -> SideTerm | None:
        if side is None or not opposed:
            return side
        if side.root in self._sides.members:
            others = [each for each in self._sides.members if each != side.root]
            return SideTerm(others[0]) if len(others) == 1 else None
        return SideTerm(side.root, not side.opposed)

    def of_local(self, routine: str, local: code.Local) -> SideTerm | None:
        key = routine, local.number
        if key not in self._locals:
            self._locals[key] = own = None if _is_list(local) else SideTerm(local.number)
            facts = self._routine_facts[routine]
            if local.number not in facts.assigned:
                self._locals[key] = self._declared(routine, local) or own
            elif local.number in facts.sources:
                side = self._common(routine, [facts.sources[local.number], *facts.later[local.number]])
                is_older = side and not (isinstance(side.root, int) and side.root >= local.number)
                self._locals[key] = (self.lasting(routine, side) if is_older else None) or own
        return self._locals[key]

    def _declared(self, routine: str, local: code.Local) -> SideTerm | None:
        facts = self._routine_facts[routine]
        if side := self.filtered(routine, local):
            return side
        if local.number in facts.sources:
            return self.lasting(routine, self.of(routine, facts.sources[local.number]))
        inputs = [each.local.number for each in self._routines[routine].inputs] if routine in self._routines else []
        if local.number not in inputs:
            return None
        if not self._by_calls:
            return SideTerm(local.number)
        index, calls = inputs.index(local.number), self._calls.get(routine, ())
        passed = {
            self.inside(caller, call, routine)(self.of(caller, arguments_of(call).get(index))) for caller, call in calls
        }
        return passed.pop() if len(passed) == 1 else None

    def filtered(self, routine: str, local: code.Local) -> SideTerm | None:
        """The side to which a comprehension keeps its units, as in `for unit in units if unit.side == side`."""
        for test in _conjuncts(self._routine_facts[routine].filters.get(local.number)):
            if isinstance(test, code.Binary) and test.operator in (Operator.EQUAL, Operator.UNEQUAL):
                for one, other in (test.left, test.right), (test.right, test.left):
                    match one:
                        case code.Read(slot, code.Variable(unit)) if slot.key == SIDE and unit.number == local.number:
                            if test.operator is Operator.EQUAL or len(self._sides.members) == 2:
                                return self._opposite(self.of(routine, other), test.operator is Operator.UNEQUAL)
        return None

    def lasting(self, routine: str, side: SideTerm | None) -> SideTerm | None:
        """The same, if it is sure still to mean that side later in the routine."""
        if side is None or side.root in self._routine_facts[routine].assigned:
            return None
        if isinstance(side.root, str) and side.root.startswith(Home.STATE):
            if side.root not in self._writers:
                direct = [name for name, facts in self._routine_facts.items() if side.root in facts.assigned]
                self._writers[side.root] = reached(self._graph.callers, direct)
            return None if routine in self._writers[side.root] else side
        return side

    def inside(
        self, routine: str, call: code.Call | code.MenuOf, callee: str
    ) -> Callable[[SideTerm | None], SideTerm | None]:
        """Gives a side of the caller's as the callee knows it: by the first parameter that tells."""

        def translate(side: SideTerm | None) -> SideTerm | None:
            inputs = self._routines[callee].inputs
            for index, argument in sorted(arguments_of(call).items()) if side else ():
                passed, own = self.of(routine, argument), SideTerm(inputs[index].local.number)
                if passed and side in (passed, self._opposite(passed)):
                    return self.lasting(callee, self._opposite(own, side != passed))
            return self.lasting(callee, side) if side and isinstance(side.root, str) else None

        return translate

    def outside(
        self, routine: str, call: code.Call | code.MenuOf, callee: str = ""
    ) -> Callable[[SideTerm | None], SideTerm | None]:
        """Gives a side of the callee's as the caller knows it."""

        def translate(side: SideTerm | None) -> SideTerm | None:
            if side is None or isinstance(side.root, str):
                return side
            inputs = self._routines[callee or (call.name if isinstance(call, code.Call) else call.menu)].inputs
            index = next((place for place, each in enumerate(inputs) if each.local.number == side.root), -1)
            return self._opposite(self.of(routine, arguments_of(call).get(index)), side.opposed)

        return translate

    @functools.cached_property
    def _calls(self) -> Mapping[str, list[tuple[str, code.Call | code.MenuOf]]]:
        """Where each flowchart, menu and action gets its arguments."""
        found: dict[str, list[tuple[str, code.Call | code.MenuOf]]] = collections.defaultdict(list)
        for name, facts in self._routine_facts.items():
            for call in facts.calls:
                found[call.name if isinstance(call, code.Call) else call.menu].append((name, call))
        for name, routine in self._routines.items():
            if isinstance(routine, Menu):
                found |= dict.fromkeys(actions_of(routine), found[name])
        return found


def _holds_its_own(slot: Slot) -> bool:
    """The one thing taken on trust: a unit or record in a unit's secret field is of the same side."""
    return slot.secret and slot.home is Home.UNIT and isinstance(without_none(slot.type), KindType)


def _is_list(local: code.Local) -> bool:
    return isinstance(without_none(local.type), ListOf)


def _is_empty(node: code.Expr) -> bool:
    return (isinstance(node, code.Literal) and node.value is None) or (
        isinstance(node, code.ListOfItems) and not node.items
    )


def _conjuncts(condition: code.Expr | None) -> Iterator[code.Expr]:
    if isinstance(condition, code.Logic) and condition.conjunction:
        for operand in condition.operands:
            yield from _conjuncts(operand)
    elif condition:
        yield condition
