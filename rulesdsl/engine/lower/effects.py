"""Lowers expressions that may pause: rolls, draws, decisions and calls of flowcharts.

An effect ends a block, so whatever stands to its left is first put in a temporary; that keeps evaluation left to
right. What remains of the expression is pure, and is lowered as such with the temporaries in place of their nodes.
"""

import ast
from collections.abc import Callable, Sequence
from typing import cast

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import menu_of
from rulesdsl.book.types import ListOf, Plain, values_of, without_none
from rulesdsl.engine import pauses
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.blocks import Block, Enter, Jump, Wait
from rulesdsl.engine.lower.effect_summary import NEW_UNITS, RECORDS, Traits
from rulesdsl.engine.lower.graph import BlockGraph
from rulesdsl.engine.lower.readings import note_reading
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.runtime import facts, menus, requests, seals, units, values, watch_record
from rulesdsl.engine.sites import Role, Site

MOST_LISTED = 100
_HELD = 2_000_000  # added to the number of a comprehension's local, for the one that holds its list


class Effects:
    def __init__(self, scope: Statements, graph: BlockGraph) -> None:
        self.scope = scope
        self.graph = graph
        self.module = scope.module
        self.summary = scope.module.summary
        self.is_sealing = False  # the decision in hand is one of a `together` block
        self.offer: ast.expr = py.constant(None)  # of the latest such decision, in a traced program
        self._loop: tuple[str, ...] = ()  # the list and the counter of the innermost loop

    def value(self, node: code.Expr) -> ast.expr:
        """Add the code that must run first, and give an expression for the rest. Use it before adding any more."""
        if not self.summary.of(node).effect:
            self.before(self.summary.of(node))
            return self.scope.lower(node)
        match node:
            case code.Logic():
                return self._logic(node)
            case code.Conditional():
                return self._conditional(node)
            case code.Comprehension():
                return self._comprehension(node)
            case code.Draw():
                return self._draw(node)
        self.prepare([cast(code.Expr, part) for part in code.parts_of(node)], self.summary.of(node))
        if isinstance(node, code.Ask | code.Choose | code.ChooseSome):
            self._repeatable()
        return self._effect(node) or self.scope.lower(node)

    def perform(self, node: code.Expr) -> None:
        """Add the code of an expression whose value is dropped."""
        if not isinstance(rest := self.value(node), ast.Name):
            self.graph.add([py.do(rest)])

    def prepare(self, operands: Sequence[code.Expr], traits: Traits) -> None:
        """Evaluate operands as far as the last that has an effect, so that what uses them can be lowered as pure."""
        last = max((index for index, each in enumerate(operands) if self.summary.of(each).effect), default=-1)
        held = [each for each in operands[: last + 1] if not isinstance(each, code.Literal)]
        self.scope.ready |= {id(each): self.hold(self.value(each)) for each in held}
        self.before(traits)

    def before(self, traits: Traits) -> None:
        if self.summary.may_ask(traits):
            self.graph.begin(Block(asks=True))

    def _repeatable(self) -> None:
        """Give a pause a block of its own, so that it can be made again once a player has edited the world."""
        if self.module.mode.traced:
            self.graph.begin(Block(asks=True))

    def hold(self, value: ast.expr) -> str:
        if isinstance(value, ast.Name) and value.id.startswith("t"):
            return value.id
        name = self.graph.temporary()
        self.graph.add([py.assign(name, value)])
        return name

    def wait(self, node: code.Node, pause: ast.expr, certain: bool = False) -> ast.expr:
        listed = isinstance(node, code.Ask) and values_of(node.type, MOST_LISTED) is not None
        if self.module.mode.watched and (listed or isinstance(node, code.Choose | code.ChooseSome | code.ChooseAction)):
            pause = self.module.run(watch_record.put, pause)
        placed = self.scope.placed(node, pause)
        if self.is_sealing and self.module.mode.traced:
            placed = py.name(self.hold(placed))
            self.offer = py.name(self.hold(self.module.call(seals.offer_in, placed)))
        return self.graph.suspend(lambda to: Wait(placed, to, certain), self.scope.site(node.span))

    def _thrown(self, clue: watch_record.Clue, source: ast.expr, value: ast.expr) -> ast.expr:
        if self.module.mode.watched:
            self.graph.add(
                [py.do(self.module.run(watch_record.thrown, self.module.keep(clue), source, value))], writes=True
            )
        return value

    def enter(self, node: code.Node, entry: int, arguments: list[ast.expr], nothing: bool = False) -> ast.expr:
        def callee(parent: ast.expr) -> ast.expr:
            return py.pack([py.constant(entry), parent, *arguments])

        self.graph.add(self.scope.stepping(node.name if isinstance(node, code.Call) else "do"), writes=True)
        return self.graph.suspend(lambda to: Enter(callee, to), self.scope.site(node.span), nothing)

    def carry_out(self, actions: ast.expr, deed: ast.expr, site: Site) -> ast.expr:
        """Run the action of a deed."""

        def callee(parent: ast.expr) -> ast.expr:
            return self.module.call(menus.frame_for, actions, deed, parent)

        return self.graph.suspend(lambda to: Enter(callee, to), site)

    def loop(self, node: code.For | code.Clause, weight: int, body: Callable[[Block, Block], None]) -> None:
        """Run `body` for each item. It is given the blocks that `continue` and `break` lead to."""
        graph, outer, local, source = self.graph, self.graph.visible, node.local, node.source
        items, index = self.hold(self.value(source)), graph.temporary()
        head, exhausted, done = Block(loop=True), Block(), Block()
        graph.add([py.assign(index, py.constant(0))])
        graph.begin(head)
        graph.unless(py.compare(py.name(index), ast.Lt(), self.module.call(len, py.name(items))), exhausted)
        take = py.assign(graph.declare(local), py.item(py.name(items), py.name(index)))
        step = py.assign(index, ast.BinOp(py.name(index), ast.Add(), py.constant(1)))
        graph.add(self.scope.all_placed(source, [*py.spend(weight), take, step]))
        graph.add(self.scope.passing(node, True) if isinstance(node, code.For) else [])
        around, self._loop = self._loop, (items, index)
        body(head, done)
        self._loop = around
        graph.end(Jump(head))
        graph.visible = outer
        graph.begin(exhausted)
        graph.add(self.scope.passing(node, False) if isinstance(node, code.For) else [])
        graph.begin(done)

    def _logic(self, node: code.Logic) -> ast.expr:
        result, done = self.graph.temporary(), Block()
        for operand in node.operands:
            self.graph.add([py.assign(result, self.value(operand))])
            if operand is not node.operands[-1]:
                self.graph.unless(py.name(result) if node.conjunction else py.negation(py.name(result)), done)
        self.graph.begin(done)
        return py.name(result)

    def unless(self, condition: code.Expr, otherwise: Block) -> None:
        """Go on only if a condition holds. `a and b` becomes two tests, with no value to carry."""
        if isinstance(condition, code.Logic) and condition.conjunction and self.summary.of(condition).effect:
            for operand in condition.operands:
                self.unless(operand, otherwise)
        else:
            self.graph.unless(self.value(condition), otherwise)

    def _conditional(self, node: code.Conditional) -> ast.expr:
        result, otherwise, done = self.graph.temporary(), Block(), Block()
        self.unless(node.condition, otherwise)
        self.graph.add([py.assign(result, self.value(node.then))])
        self.graph.end(Jump(done))
        self.graph.begin(otherwise)
        self.graph.add([py.assign(result, self.value(node.otherwise))])
        self.graph.begin(done)
        return py.name(result)

    def _comprehension(self, node: code.Comprehension) -> ast.expr:
        first, *rest = node.clauses
        inner = self.summary.of((first.condition, *rest, node.item))
        if not (inner.effect or self.summary.may_ask(inner) or self.module.mode.traced):
            return self._over_effect(node)
        result = self.graph.temporary()
        self.graph.add([py.assign(result, py.constant(()))])
        self._clauses(node, 0, result)
        return py.name(result)

    def _over_effect(self, node: code.Comprehension) -> ast.expr:
        """Only its first list has an effect, as a pool has, so it needs no blocks of its own."""
        first, *rest = node.clauses
        source, local = self.value(first.source), code.Local("", first.source.type, _HELD + first.local.number)
        self.graph.add([py.assign(self.graph.declare(local), source)])
        held = attrs.evolve(first, source=code.Variable(local, span=first.source.span, type=local.type))
        return self.scope.lower(attrs.evolve(node, clauses=(held, *rest)))

    def _clauses(self, node: code.Comprehension, index: int, result: str) -> None:
        if index == len(node.clauses):
            longer = ast.BinOp(py.name(result), ast.Add(), py.pack([self.value(node.item)]))
            self.graph.add(self.scope.all_placed(node, [py.assign(result, self.scope.sized(longer, node.type, True))]))
            return
        clause = node.clauses[index]

        def body(head: Block, _: Block) -> None:
            if clause.condition:
                self.unless(clause.condition, head)
            self._clauses(node, index + 1, result)

        self.loop(clause, self.summary.of(node).weight, body)

    def _draw(self, node: code.Draw) -> ast.expr:
        place, module, owner = node.source, self.module, None
        if isinstance(place, code.Read) and place.owner:
            owner = py.name(self.hold(self.value(place.owner)))
        self.before(self.summary.of(place))
        self._repeatable()
        name = place.slot.name if isinstance(place, code.Read) else place.local.name
        cell = py.cell(place.slot.key, owner) if isinstance(place, code.Read) else py.constant(None)
        items = self.scope.held_in(place, owner)
        here, type_ = self.scope.here(node), module.keep(node.type)
        drawn = self.wait(node, module.call(requests.draw, here, py.constant(name), items, type_, cell))
        note_reading(self.scope, self.graph, node, self._loop)
        self._thrown(watch_record.Clue.DRAW, cell, drawn)
        rest = module.run(values.without, self.scope.held_in(place, owner), py.pack([drawn]))
        self.graph.add(self.scope.all_placed(node, self.scope.write(node, place, owner, rest)), writes=True)
        return drawn

    def _effect(self, node: code.Expr) -> ast.expr | None:
        """The value of a node that is itself an effect, once its operands are prepared."""
        scope, module = self.scope, self.module
        match node:
            case code.Roll():
                return self._roll(node)
            case code.Ask() if (options := values_of(node.type, MOST_LISTED)) is not None:
                rest = module.value(options), module.keep(node.type)
                return self.wait(node, module.call(pauses.Decision, *self._question(node), *rest))
            case code.Ask():
                return self.wait(node, module.call(pauses.Entry, *self._question(node), module.keep(node.type)))
            case code.Choose(guards=(_, *_)):
                return self._guarded(node)
            case code.Choose(_, _, options_, optional):
                question, listed = self._question(node), scope.lower(options_)
                flags = py.constant(optional), self._secret(node)
                return self.wait(node, module.run(requests.choose, *question, listed, module.keep(node.type), *flags))
            case code.ChooseSome():
                return self._selection(node)
            case code.ChooseAction():
                return self._action(node)
            case code.Do(deed):
                return self.enter(node, module.numbers[menu_of(deed)], [scope.lower(deed)])
            case code.Manual(prompt):
                pause = module.call(pauses.Manual, scope.here(node), scope.lower(prompt), module.keep(node.type))
                return self.wait(node, pause)
            case code.New():
                return self._new(node)
            case code.Call(name, arguments, True):
                if [argument.index for argument in arguments] != sorted(argument.index for argument in arguments):
                    scope.ready |= {id(each.value): self.hold(scope.lower(each.value)) for each in arguments}
                nothing = node.type is Plain.NOTHING
                return self.enter(node, module.numbers[name], scope.arguments(name, arguments), nothing)
        return None

    def _roll(self, node: code.Roll) -> ast.expr:
        module, site = self.module, self.scope.site(node.span)
        count = self.scope.lower(node.count) if node.count else py.constant(1)
        die = self.scope.lower(node.die)
        if isinstance(die, ast.Constant) and isinstance(count, ast.Constant) and count.value in (1, 2):
            known = module.schema.dice[str(die.value)]
            roll = pauses.Roll(site, known.name, known.faces, cast(int, count.value), node.pool)
            value = self.wait(node, module.keep(roll), certain=True)
        else:
            if module.mode.watched:  # they are needed again after the roll
                die, count = py.name(self.hold(die)), py.name(self.hold(count))
            value = self.wait(node, module.run(requests.roll, module.keep(site), count, die, py.constant(node.pool)))
        note_reading(self.scope, self.graph, node, self._loop)
        return self._thrown(watch_record.Clue.ROLL, py.pack([die, count]), value)

    def _question(self, node: code.Decision) -> list[ast.expr]:
        self.module.deciding[self.scope.site(node.span).name] = None
        side = self.scope.lower(node.side)
        if self.module.mode.table:
            side = self.module.call(facts.whose, py.lambda_([], side))
        site = self.scope.site(node.span, Role.SEALED if self.is_sealing else Role.CODE)
        return [self.module.keep(site), side, self.scope.lower(node.prompt)]

    def _secret(self, node: code.Choose | code.ChooseSome | code.ChooseAction) -> ast.expr:
        """Whether it is put even if it has one option."""
        if self.scope.routine:
            return py.constant(node.span in self.module.secrets.always_asked)
        read = (
            node.offered
            if isinstance(node, code.Choose)
            else node.options
            if isinstance(node, code.ChooseSome)
            else node
        )
        return py.constant(read in self.module.secret_reads)

    def _guarded(self, node: code.Choose) -> ast.expr:
        module, question, judged = self.module, self._question(node), self.scope.lower(node.judged)
        sites = module.keep(tuple(map(self.scope.require_site, node.guards)))
        rest = module.keep(node.type), py.constant(node.optional), self._secret(node)
        return self.wait(node, module.run(requests.choose_guarded, *question, judged, sites, *rest))

    def _selection(self, node: code.ChooseSome) -> ast.expr:
        question, type_ = self._question(node), without_none(node.type)
        assert isinstance(type_, ListOf)
        bounds = py.pack(self.scope.each([bound for bound in (node.low, node.high) if bound]))
        rest = self.scope.lower(node.options), self.module.keep(type_.item), self._secret(node)
        return self.wait(node, self.module.call(requests.select, *question, bounds, *rest))

    def _action(self, node: code.ChooseAction) -> ast.expr:
        graph, module, traits = self.graph, self.module, self.summary.of(node)
        here, *rest = self._question(node)
        side, prompt, empty = (py.name(self.hold(each)) for each in [*rest, self.scope.draft(node.menu)])
        draft, actions = graph.temporary(), module.actions(node.menu.menu)
        restart, again, done = Block(loop=True), Block(loop=True), Block()

        graph.begin(restart)
        graph.add(self.scope.all_placed(node, [*py.spend(1), py.assign(draft, empty)]))
        graph.begin(again)
        flags = py.constant(node.optional), self._secret(node)
        offer = self.scope.placed(node, module.run(menus.offer, here, side, prompt, actions, py.name(draft), *flags))
        decision = py.name(self.hold(offer))
        graph.unless(py.negation(py.is_none(decision)), restart)
        graph.add([py.assign(draft, module.call(menus.extended, py.name(draft), self.wait(node, decision)))])
        graph.unless(py.negation(py.is_none(py.name(draft))), done)
        graph.unless(module.call(menus.is_whole, actions, py.name(draft)), again)
        if self.summary.may_ask(traits):
            self.before(traits)
            graph.unless(py.negation(module.run(menus.turned_down, actions, py.name(draft))), restart)
        graph.begin(done)
        return py.name(draft)

    def _new(self, node: code.New) -> ast.expr:
        scope, module = self.scope, self.module
        slots = module.schema.kinds[node.kind].slots
        fields = {name: scope.lower(value) for name, value in node.fields}
        expiring = frozenset(slots[name].key for name in fields if slots[name].until)
        sites = scope.kind_sites(node.kind) + [site for name in fields for site in scope.slot_sites(slots[name])]
        fields |= {name: scope.start_of(slot) for name, slot in slots.items() if name not in fields}
        pairs = py.pack(py.pack([py.constant(slots[name].key), value]) for name, value in fields.items())
        made = module.run(units.new, scope.here(node), py.constant(node.kind), pairs, module.keep(expiring))
        unit = self.graph.temporary()
        keys = [NEW_UNITS] if scope.module.schema.kinds[node.kind].placed else [NEW_UNITS, RECORDS]
        lines = [*scope.writing_at(node), py.assign(unit, scope.reaching(sites, made)), *scope.forget(keys)]
        self.graph.add(scope.all_placed(node, lines), writes=True)
        return py.name(unit)
