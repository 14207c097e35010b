"""Lowers flowcharts: steps, loops and jumps, and what must happen on every way out of a step.

After-handlers, expiry and the end of a `secret` block are *closers*, kept on a stack as the code is lowered. A jump
runs those that it leaves, like `finally`; each is written once for each destination, so no frame has to remember
where it was going.
"""

import ast
import contextlib
from collections.abc import Callable, Hashable, Iterator, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import offers
from rulesdsl.book.model import Example, Flowchart, Menu, Step
from rulesdsl.book.schema import About, Form
from rulesdsl.book.types import Plain
from rulesdsl.engine import events, pauses
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.assertions import expect, expect_of_decision, trial
from rulesdsl.engine.lower.blocks import Block, Jump, Leave, Wait
from rulesdsl.engine.lower.effect_summary import is_plain_loop
from rulesdsl.engine.lower.effects import Effects
from rulesdsl.engine.lower.graph import BlockGraph
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.lower.together import TogetherLowering
from rulesdsl.engine.lower.unattended import UnattendedEffects
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.sites import Role
from rulesdsl.engine.worlds import AUDIENCE


@attrs.define
class _Closer:
    close: Callable[[], None]
    when_cancelled: bool
    visible: tuple[code.Local, ...]
    written: dict[Hashable, Block] = attrs.Factory(dict)


@attrs.frozen
class _Target:
    block: Block
    depth: int  # how many closers stay open there


class FlowLowering:
    """Mutable. Lowers one flowchart, menu, example or expression with effects."""

    def __init__(self, module: Module, name: str, about: About, parameters: Sequence[code.Local] = ()) -> None:
        self.module = module
        self.scope = Statements(module, name, about)
        self.span = about.span
        self.graph = BlockGraph(module, lambda: self.scope.site(self.span), parameters)
        self.effects = (UnattendedEffects if module.mode.unattended else Effects)(self.scope, self.graph)
        self.site = module.declared(name, about)
        self.step_role = Role.STEP
        self.reports_success = False  # an action or a menu gives true unless it is cancelled
        self.cancelled: bool | None = None
        self.weight = 1
        self._result = self.graph.temporary()
        self._closers: list[_Closer] = []
        self._labels: dict[str, _Target] = {}
        self._loops: list[tuple[_Target, _Target]] = []
        self._handler_ends: list[_Target] = []

    def flowchart(self, flowchart: Flowchart, entry: int) -> None:
        signature = flowchart.signature
        self.step_role = Role.PHASE if signature.form is Form.SEQUENCE else Role.STEP
        self.reports_success = signature.form is Form.ACTION
        self.cancelled = False if self.reports_success or signature.result is Plain.BOOL else None
        self.weight = self.module.summary.of(flowchart).weight
        self.graph.add(self.module.spy_on_call(self.scope.routine, (local_name(it.local) for it in flowchart.inputs)))
        for parameter in flowchart.inputs:
            if parameter.default:
                self.effects.before(self.module.summary.of(parameter.default))
                self.graph.add(self.scope.default(parameter))
        self._arrive([each.local for each in flowchart.inputs], (flowchart.opening, flowchart.body))
        with self._expiry(signature.name):
            self.statements(flowchart.opening)
            with self._handlers(flowchart.before, flowchart.after):
                self._steps(flowchart.body, flowchart.steps)
                self._return(None)
        self._emit(entry)

    def menu(self, menu: Menu, entry: int) -> None:
        """What `do` runs: the last check, the menu's handlers, and the action between them."""
        name, graph, module = menu.signature.name, self.graph, self.module
        self.cancelled, self.weight = False, module.summary.of(menu).weight
        deed, actions = py.name(local_name(menu.this)), module.actions(name)
        if module.mode.spied:
            graph.add([py.do(module.spy_on_action(deed))])
        if any(parameter.default for parameter in menu.inputs):
            self.effects.before(module.summary.of_routine(name))
            filled = module.run(menus.with_defaults, py.name(module.routine(name)), py.constant(len(menu.inputs)), deed)
            graph.add([py.assign(local_name(menu.this), filled)])
        self.effects.before(module.summary.of_routine(offers(name)))
        graph.add([*py.spend(self.weight), py.do(module.run(menus.insist, actions, deed)), *module.reach(self.site)])
        for index, parameter in enumerate(menu.inputs):
            argument = py.item(py.attribute(deed, "arguments"), py.constant(index))
            graph.add([py.assign(graph.declare(parameter.local), argument)])
        graph.add(self.scope.record(events.Called, self.site, py.attribute(deed, "arguments")))
        with self._expiry(name), self._handlers(menu.before, menu.after):
            self._finish(self.effects.carry_out(actions, deed, self.site))
        self._emit(entry)

    def _emit(self, entry: int) -> None:
        if self.module.mode.unattended:
            self.graph.emit_whole(entry, self.scope.routine in self.module.recursive)
        else:
            self.graph.emit(entry)

    def example(self, example: Example, entry: int) -> None:
        self.statements(example.body)
        self.graph.end(Leave(py.constant(None)))
        self.graph.emit(entry)

    def expression(self, expression: code.Expr, entry: int) -> None:
        self.graph.end(Leave(self.effects.value(expression)))
        self.graph.emit(entry)

    def _arrive(self, parameters: Sequence[code.Local], own_code: object) -> None:
        arguments = py.pack(py.name(local_name(parameter)) for parameter in parameters)
        self.graph.add([*py.spend(self.weight), *self.module.reach(self.site)])
        self.graph.add(self.scope.record(events.Called, self.site, arguments))
        self._judge_afresh(own_code)

    def _judge_afresh(self, own_code: object) -> None:
        """A judgement lasts for its step, so a step that needs one starts without any."""
        needed = sorted(filter(self.module.is_judgement, self.module.summary.of(own_code).facts))
        self.graph.add(self.scope.forget_answers(needed), writes=True)

    # Steps

    def _steps(self, body: code.Block, steps: Sequence[Step]) -> None:
        self._labels |= {step.name: _Target(Block(), len(self._closers)) for step in steps}
        self.statements(body)
        for step in steps:
            with self._entering(step, self._labels[step.name].block) as passed_over:
                with self._expiry(f"{self.scope.routine}.{step.name}"), self._handlers(step.before, step.after):
                    self._announce(step, self.step_role)
                    self._steps(step.body, step.phases)
                self.graph.end(Jump(passed_over))

    def _handler(self, handler: Step) -> None:
        anchor = f"{self.scope.routine}.{handler.name}"
        with self._entering(handler, Block()) as end:
            self._handler_ends.append(_Target(end, len(self._closers)))
            with self._expiry(anchor):
                self._announce(handler, Role.HANDLER)
                self.statements(handler.body)
            self._handler_ends.pop()

    @contextlib.contextmanager
    def _entering(self, step: Step, start: Block) -> Iterator[Block]:
        """Lower a step's guard around it. It gives the block that follows the step."""
        outer, end = (self.graph.visible, self.span), Block()
        with self.scope.within(step.about, step.name):
            self.span = step.about.span
            self.graph.begin(start)
            self._judge_afresh((step.guard, step.body))
            if step.guard:
                self._test(step.guard, end)
            yield end
        self.graph.visible, self.span = outer
        self.graph.begin(end)

    def _announce(self, step: Step, role: Role) -> None:
        site = self.module.to_cover(id(step), self.scope.site(step.about.span, role))
        self.graph.add(self.module.reach(site))
        self.graph.add(self.scope.stepping(step.name), writes=True)
        if self.module.mode.traced:
            pause = self.module.keep(pauses.AtStep(site))
            self.graph.suspend(lambda to: Wait(pause, to), site)

    # Closers

    @contextlib.contextmanager
    def _closing(self, close: Callable[[], None] | None, when_cancelled: bool) -> Iterator[None]:
        if close is None:
            yield
            return
        end = _Target(Block(), len(self._closers))
        self._closers.append(_Closer(close, when_cancelled, self.graph.visible))
        yield
        self._go(end)
        self.graph.visible = self._closers.pop().visible
        self.graph.begin(end.block)

    @contextlib.contextmanager
    def _handlers(self, before: Sequence[Step], after: Sequence[Step]) -> Iterator[None]:
        def run(handlers: Sequence[Step]) -> None:
            for handler in handlers:
                self._handler(handler)

        run(before)
        with self._closing((lambda: run(after)) if after else None, when_cancelled=False):
            yield

    def _expiry(self, anchor: str) -> contextlib.AbstractContextManager[None]:
        slots = self.module.schema.expiring_at(anchor)

        def expire() -> None:
            self.graph.add([line for slot in slots for line in self.scope.expire(slot)], writes=True)

        return self._closing(expire if slots else None, when_cancelled=True)

    def _leave(self, depth: int, way: Hashable, arrive: Callable[[], None]) -> None:
        """Run the closers above `depth`, then `arrive`. Exits with the same `way` share their code."""
        if self.graph.current is None:
            return
        if len(self._closers) <= depth:
            arrive()
            return
        closer, visible = self._closers.pop(), self.graph.visible
        if way in closer.written:
            self.graph.end(Jump(closer.written[way]))
        else:
            self.graph.visible = closer.visible
            self.graph.begin(closer.written.setdefault(way, Block()))
            if closer.when_cancelled or way is not code.Cancel:
                closer.close()
            self._leave(depth, way, arrive)
        self._closers.append(closer)
        self.graph.visible = visible

    def _go(self, target: _Target) -> None:
        self._leave(target.depth, target.block, lambda: self.graph.end(Jump(target.block)))

    def _finish(self, result: ast.expr, way: Hashable = code.Return) -> None:
        if self._closers or self.module.mode.traced:
            self.graph.add([py.assign(self._result, result)])
            result = py.name(self._result)

        def arrive() -> None:
            if self.scope.routine:
                self.graph.add(self.scope.record(events.Returned, self.site, result))
            self.graph.end(Leave(result))

        self._leave(0, way, arrive)

    def _return(self, value: code.Expr | None) -> None:
        if self._handler_ends:
            self._go(self._handler_ends[-1])
        else:
            self._finish(self.effects.value(value) if value else py.constant(self.reports_success or None))

    # Statements

    def statements(self, block: code.Block) -> None:
        for statement in block:
            outer, self.span = self.span, statement.span
            self._statement(statement)
            self.span = outer

    def _nested(self, block: code.Block) -> None:
        visible = self.graph.visible
        self.statements(block)
        self.graph.visible = visible

    def _statement(self, node: code.Stmt) -> None:
        graph, effects, summary = self.graph, self.effects, self.module.summary
        traits = summary.of(node)
        if not isinstance(node, code.If | code.While | code.Together):
            self._approach(node)
        match node:
            case code.If() | code.For() if self._runs_in_one_piece(node):
                graph.add(self.scope.statement(node), writes=True)
            case code.If():
                self._if(node)
            case code.For(body=body):
                effects.loop(node, summary.of(body).weight, lambda head, done: self._loop_body(body, head, done))
            case code.While():
                self._while(node)
            case code.Continue() | code.Break():
                self._go(self._loops[-1][isinstance(node, code.Break)])
            case code.Goto(step):
                self._goto(node, self._labels[step])
            case code.Return(value):
                self._return(value)
            case code.Cancel():
                self._finish(py.constant(self.cancelled), code.Cancel)
            case code.Secretly():
                self._secretly(node)
            case code.Together():
                TogetherLowering(effects, node).lower()
            case code.Script(rolls, values):
                effects.prepare(values, traits)
                listed = py.pack(self.scope.each(values))
                effects.wait(
                    node, self.module.call(pauses.ExampleScript, self.scope.here(node), py.constant(rolls), listed)
                )
            case code.Expect(condition):
                expect(effects, condition)
            case code.ExpectOfDecision():
                expect_of_decision(effects, node)
            case code.ExpectRefusal() | code.ExpectChance():
                trial(effects, node)
            case code.Evaluate(value):
                effects.perform(value)
            case code.Let(local, value):
                lowered = effects.value(value)
                graph.add([py.assign(graph.declare(local), lowered)])
            case _:
                effects.prepare(_operands(node), traits)
                to_local = isinstance(node, code.Assign) and isinstance(node.place, code.Variable)
                graph.add(self.scope.statement(node), writes=not to_local)

    def _may_pause(self, node: code.Node) -> bool:
        traits = self.module.summary.of(node)
        return traits.effect or self.module.summary.may_ask(traits)

    def _runs_in_one_piece(self, node: code.If | code.For) -> bool:
        if self._may_pause(node) or self.module.summary.of(node).jumps:
            return False
        return not self.module.mode.traced or is_plain_loop(node)

    def _approach(self, node: code.Node) -> None:
        if self._may_pause(node):
            self.graph.add(self.scope.passing(node, None))

    def _test(self, condition: code.Expr, otherwise: Block) -> None:
        """Go on only if a condition holds, and let a trace show which way it went."""
        if not self.module.mode.traced:
            self.effects.unless(condition, otherwise)
            return
        graph, held, failed = self.graph, Block(), Block()
        self._approach(condition)
        self.effects.unless(condition, failed)
        graph.end(Jump(held))
        graph.begin(failed)
        graph.add(self.scope.passing(condition, False))
        graph.end(Jump(otherwise))
        graph.begin(held)
        graph.add(self.scope.passing(condition, True))

    def _if(self, node: code.If) -> None:
        done = Block()
        for branch in node.branches:
            otherwise = Block()
            self._test(branch.condition, otherwise)
            self.graph.add(self.scope.arm(branch))
            self._nested(branch.body)
            self.graph.end(Jump(done))
            self.graph.begin(otherwise)
        if node.otherwise:
            self.graph.add(self.scope.arm(node.otherwise[0]))
            self._nested(node.otherwise)
        self.graph.begin(done)

    def _while(self, node: code.While) -> None:
        head, done = Block(loop=True), Block()
        self.graph.begin(head)
        self.graph.add(self.scope.all_placed(node.condition, py.spend(self.module.summary.of(node).weight)))
        self._test(node.condition, done)
        self._loop_body(node.body, head, done)
        self.graph.end(Jump(head))
        self.graph.begin(done)

    def _loop_body(self, body: code.Block, head: Block, done: Block) -> None:
        depth = len(self._closers)
        self._loops.append((_Target(head, depth), _Target(done, depth)))
        self._nested(body)
        self._loops.pop()

    def _goto(self, node: code.Goto, target: _Target) -> None:
        if target.block.site is not None:  # it is already lowered, so this goes back
            target.block.loop = True
            self.graph.add(self.scope.all_placed(node, py.spend(self.weight)))
        self._go(target)

    def _secretly(self, node: code.Secretly) -> None:
        side, cell = self.effects.value(node.side), py.cell(AUDIENCE[0], None)
        outer = self.effects.hold(py.item(py.world(), cell))
        self.graph.add([py.store(cell, side)], writes=True)
        with self._closing(lambda: self.graph.add([py.store(cell, py.name(outer))], writes=True), when_cancelled=True):
            self.statements(node.body)


def _operands(node: code.Stmt) -> list[code.Expr]:
    """What a simple statement evaluates, from left to right."""
    match node:
        case code.Assign(value=value):
            return [*code.target_of(node), value]
        case code.Remove(unit):
            return [unit]
        case code.Say(text, to):
            return [to, text] if to else [text]
        case code.Given(_, arguments, value):
            return [*(arguments or ()), value]
    return []
