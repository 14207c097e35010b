"""Lowers statements that never pause to Python statements."""

import ast
from collections.abc import Sequence

from rulesdsl.book import code
from rulesdsl.book.model import Input
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import KindType, without_none
from rulesdsl.engine.events import Event, Passed, Said
from rulesdsl.engine.lower import comprehensions
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.effect_summary import NEW_UNITS, RECORDS
from rulesdsl.engine.lower.expressions import Expressions
from rulesdsl.engine.lower.module import local_name
from rulesdsl.engine.runtime import facts, maps, units, values, watch_record
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import HOLDERS
from rulesdsl.kernel.world import HEX, REMOVED

_LONGEST_ELIF_CHAIN = 30


class Statements(Expressions):
    def block(self, block: code.Block) -> list[ast.stmt]:
        return [line for statement in block for line in self.statement(statement)]

    def statement(self, node: code.Stmt) -> list[ast.stmt]:
        return self.all_placed(node, self._statement(node))

    def _statement(self, node: code.Stmt) -> list[ast.stmt]:
        module = self.module
        match node:
            case code.Let(local, value):
                return [py.assign(local_name(local), self.lower(value))]
            case code.Assign():
                return self._assign(node)
            case code.If():
                return self._if(node)
            case code.For(local, source, body):
                return self.loop(local, source, module.summary.of(body).weight, self.block(body))
            case code.While(condition, body):
                return [
                    ast.While(self.lower(condition), [*py.spend(module.summary.of(node).weight), *self.block(body)], [])
                ]
            case code.Break():
                return [ast.Break()]
            case code.Continue():
                return [ast.Continue()]
            case code.Return(value):
                in_place = comprehensions.returned(self, value) if value else None
                return in_place or [ast.Return(self.lower(value) if value else None)]
            case code.Remove():
                return self._remove(node)
            case code.Say(text, to) if module.mode.watched:
                return [
                    py.do(module.run(watch_record.said, self.lower(to) if to else py.constant(None), self.lower(text)))
                ]
            case code.Say(text, to) if module.mode.unattended:
                return [line for part in (to, text) if part for line in self.unread(part)]
            case code.Say(text, to):
                return self._say(node, self.lower(to) if to else py.constant(None), self.lower(text))
            case code.Require():
                site, reason = self.refusal_parts(node)
                return self.guard(node, py.do(module.call(values.refuse, site, reason)))
            case code.Evaluate(value):
                return [py.do(self.lower(value))]
            case code.Given(fact, arguments, value):
                which = py.constant(None) if arguments is None else py.pack(self.each(arguments))
                return [py.do(module.run(facts.give, py.constant(fact), which, self.lower(value)))]
        raise AssertionError(f"only a flowchart can hold {node}")

    def unread(self, node: code.Expr) -> list[ast.stmt]:
        """What must be worked out of a value that is not wanted."""
        if isinstance(node, code.Format) and id(node) not in self.ready:
            return [line for part in node.parts if not isinstance(part, str) for line in self.unread(part)]
        value = self.lower(node)
        return [] if isinstance(value, ast.Name | ast.Constant) else [py.do(value)]

    def _remove(self, node: code.Remove) -> list[ast.stmt]:
        kind = without_none(node.unit.type)
        placed = isinstance(kind, KindType) and self.module.schema.kinds[kind.name].placed
        removal = py.do(py.method(py.world(), "remove", self.lower(node.unit), py.constant(placed)))
        written = [REMOVED, HEX] if placed else [REMOVED, RECORDS]
        return [*self.writing_at(node), removal, *self.forget(written)]

    def _say(self, node: code.Say, to: ast.expr, text: ast.expr) -> list[ast.stmt]:
        # The text is worked out even when nobody reads it, since that may fail or ask.
        event = self.module.call(Said, self.here(node), text, to)
        return [py.do(py.method(py.world(), "record", event))]

    def record(self, event: type[Event], site: Site, *parts: ast.expr) -> list[ast.stmt]:
        if not self.module.mode.traced:
            return []
        made = self.module.call(event, self.module.keep(site), *parts)
        return [py.when(py.attribute(py.world(), "listening"), [py.do(py.method(py.world(), "record", made))])]

    def passing(self, node: code.Node, holds: bool | None) -> list[ast.stmt]:
        if not self.module.mode.traced:
            return []
        event = self.module.keep(Passed(self.site(node.span), holds))
        return [py.do(py.method(py.world(), "note", event))]

    def require_site(self, node: code.Require) -> Site:
        about = node.about if node.about.cites else self.about
        return self.module.to_cover(id(node), self.module.site(node.span, self.routine, self.step, about, Role.LINE))

    def refusal_parts(self, node: code.Require) -> tuple[ast.expr, ast.expr]:
        return self.module.keep(self.require_site(node)), self.lower(node.reason)

    def guard(self, node: code.Require, refusal: ast.stmt) -> list[ast.stmt]:
        tested = self.module.reach(self.module.declared(self.routine, node.about))
        refused = [*self.module.reach(self.require_site(node)), refusal]
        return self.all_placed(node, [*tested, py.when(py.negation(self.lower(node.condition)), refused)])

    def arm(self, node: code.Branch | code.Stmt) -> list[ast.stmt]:
        """Note that a branch was taken; an `else` is known by its first statement."""
        if not self.module.mode.covered:
            return []
        span = node.condition.span if isinstance(node, code.Branch) else node.span
        return self.module.reach(self.module.to_cover(("arm", id(node)), self.site(span, Role.BRANCH)))

    def _if(self, node: code.If) -> list[ast.stmt]:
        arms = [(self.lower(each.condition), self.arm(each) + self.block(each.body)) for each in node.branches]
        rest = [*self.arm(node.otherwise[0]), *self.block(node.otherwise)] if node.otherwise else []
        if len(arms) > _LONGEST_ELIF_CHAIN:  # each `elif` nests in Python's tree, but the cases of a `match` do not
            cases = [ast.match_case(ast.MatchAs(), test, py.suite(body)) for test, body in arms]
            return [ast.Match(py.constant(None), [*cases, ast.match_case(ast.MatchAs(), None, py.suite(rest))])]
        for test, body in reversed(arms):
            rest = [py.when(test, body, rest)]
        return rest

    def _assign(self, node: code.Assign) -> list[ast.stmt]:
        place = node.place
        owner = self.lower(place.owner) if isinstance(place, code.Read) and place.owner else None
        if not node.indexes:
            return self.write(node, place, owner, self.lower(node.value))
        indexes = py.pack(self.each(node.indexes))
        value = self.module.run(values.with_item, self.held_in(place, owner), indexes, self.lower(node.value))
        return self.write(node, place, owner, self.sized(value, place.type, grows=False))

    def held_in(self, place: code.Place, owner: ast.expr | None) -> ast.expr:
        if isinstance(place, code.Variable):
            return py.name(local_name(place.local))
        return py.item(py.world(), py.cell(place.slot.key, owner))

    def write(self, node: code.Node, place: code.Place, owner: ast.expr | None, value: ast.expr) -> list[ast.stmt]:
        if isinstance(place, code.Variable):
            return [py.assign(local_name(place.local), value)]
        slot, keys = place.slot, [REMOVED, RECORDS] if place.slot.key == REMOVED else [place.slot.key]
        value = self.reaching(self.slot_sites(slot), value)
        if self.module.mode.watched:
            value = self.clue(watch_record.Clue.WRITE, py.cell(slot.key, owner), value)
        if slot.key == HEX:
            written = py.do(py.method(py.world(), "place", owner or py.constant(None), value))
            keys.append(REMOVED)
        elif slot.key == REMOVED:
            written = py.do(py.method(py.world(), "set_removed", owner or py.constant(None), value))
        elif slot.until:
            where = py.constant(slot.key), owner or py.constant(None)
            written = py.do(self.module.run(units.write_expiring, *where, value, self.start_of(slot)))
        else:
            written = py.do(py.method(py.world(), "store", py.cell(slot.key, owner), value))
        return [*self.writing_at(node), written, *self.forget(keys)]

    def clue(self, clue: watch_record.Clue, source: ast.expr, value: ast.expr) -> ast.expr:
        """`value`, once a watched program has noted it."""
        return self.module.run(watch_record.noticed, self.module.keep(clue), source, value)

    def stepping(self, name: str) -> list[ast.stmt]:
        """A step or a call is about to show in the log."""
        if not self.module.mode.watched:
            return []
        return [py.do(self.clue(watch_record.Clue.STEP, py.constant(self.routine), py.constant(name)))]

    def writing_at(self, node: code.Node) -> list[ast.stmt]:
        return [py.set_on_world("at", self.here(node))] if self.module.mode.traced else []

    def forget(self, keys: Sequence[str]) -> list[ast.stmt]:
        """Drop the players' answers that a write to these slots may have made false."""
        module = self.module
        stale = [cells for key in keys if (cells := module.answers_resting_on(key))]
        if module.mode.table and (HEX in keys or NEW_UNITS in keys):
            stale.append(module.shared(maps.UNITS_IN, lambda: (facts.answers_cell(maps.UNITS_IN),)))
        forgetting = [py.do(module.run(facts.forget, cells)) for cells in stale]
        if RECORDS not in keys and {REMOVED, NEW_UNITS} & {*keys} and (cells := module.answers_resting_on(RECORDS)):
            forgetting.append(py.do(module.run(facts.ask_again, cells)))
        # With a map these are worked out, so nobody has been asked.
        return [py.when(py.is_none(py.attribute(py.world(), "board")), forgetting)] if forgetting else []

    def forget_answers(self, names: Sequence[str]) -> list[ast.stmt]:
        cells = (py.cell(facts.answers_cell(name)[0], None) for name in names)
        return [py.do(py.method(py.world(), "set_answers", cell, py.constant(()))) for cell in cells]

    def start_of(self, slot: Slot) -> ast.expr:
        start = self.module.book.start_of(slot)
        if start is None:  # `hex` and `removed`
            return py.constant(False if slot.key == REMOVED else None)
        if isinstance(start, code.Literal):
            return self.module.value(start.value)
        if isinstance(start, code.ListOfItems) and not start.items:
            return py.constant(())
        return py.call(py.name(self.module.starts[slot.kind, slot.key]), py.world())

    def expire(self, slot: Slot) -> list[ast.stmt]:
        module = self.module
        site = module.declared(slot.name, slot.about)
        at = [py.set_on_world("at", module.keep(site))] if module.mode.traced else []
        family = module.family(slot.kind) if slot.kind else py.constant(None)
        start = self.start_of(slot)
        expiry = module.run(units.expire, py.constant(slot.key), family, start)
        held = py.item(py.world(), py.cell(HOLDERS, py.constant(slot.key)))
        is_simple = isinstance(start, ast.Constant)  # or else working it out may fail
        return [*at, py.when(held, [py.do(expiry)]) if is_simple else py.do(expiry), *self.forget([slot.key])]

    def default(self, parameter: Input) -> list[ast.stmt]:
        if parameter.default is None:
            return []
        name = local_name(parameter.local)
        left_out = py.compare(py.name(name), ast.Is(), self.absent())
        return [py.when(left_out, [py.assign(name, self.lower(parameter.default))])]
