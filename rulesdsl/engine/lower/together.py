"""Lowers `together`: each decision is made in secret and sealed, then all are told, and then all are stored."""

import ast

from rulesdsl.book import code
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.blocks import Block, Jump
from rulesdsl.engine.lower.effects import Effects
from rulesdsl.engine.runtime import seals
from rulesdsl.engine.worlds import AUDIENCE

Line = code.Let | code.Assign


class TogetherLowering:
    def __init__(self, effects: Effects, node: code.Together) -> None:
        self._effects, self._node = effects, node
        self._scope, self._graph, self._module = effects.scope, effects.graph, effects.module
        self._numbers = {id(line): number for number, line in enumerate(node.lines)}
        self._seals = self._graph.temporary()

    def lower(self) -> None:
        graph, module, node = self._graph, self._module, self._node
        graph.add([py.assign(self._seals, py.constant(()))])
        self._ask(node.body)
        decisions = map(code.decision_of, node.lines)
        lines = module.keep(tuple((self._scope.site(each.span), each.type) for each in decisions))
        tellers = [seals.watch] if module.mode.watched else [seals.tell] if module.mode.traced else []
        told = [py.do(module.run(each, lines, py.name(self._seals))) for each in tellers]
        graph.add(self._scope.all_placed(node, [py.set_on_world("revealed", py.constant(True)), *told]), writes=True)
        for line in node.lines:
            self._store_all(line, is_repeated=not any(line is each for each in node.body))

    def _ask(self, block: code.Block) -> None:
        for node in block:
            if isinstance(node, code.For):
                self._ask_each(node)
            else:
                assert isinstance(node, Line)
                self._seal(node)

    def _ask_each(self, loop: code.For) -> None:
        self._effects.loop(loop, self._module.summary.of(loop.body).weight, lambda _head, _done: self._ask(loop.body))

    def _seal(self, line: Line) -> None:
        effects, graph, decision = self._effects, self._graph, code.decision_of(line)
        audience = py.cell(AUDIENCE[0], None)
        graph.add(self._scope.passing(line, None))
        target = [py.name(effects.hold(effects.value(each))) for each in code.target_of(line)]
        side, outer = self._held(decision.side), effects.hold(py.item(py.world(), audience))
        graph.add([py.store(audience, side)], writes=True)
        is_open = self._is_open(decision)
        prompt = self._held(decision.prompt) if is_open else py.constant(None)
        effects.is_sealing = True
        answer = effects.value(decision)
        effects.is_sealing = False
        number, offer = py.constant(self._numbers[id(line)]), effects.offer if is_open else py.constant(None)
        seal = self._module.call(seals.Seal, number, side, prompt, py.pack(target), answer, offer)
        more = py.assign(self._seals, ast.BinOp(py.name(self._seals), ast.Add(), py.pack([seal])))
        graph.add([more, py.store(audience, py.name(outer))], writes=True)

    def _held(self, operand: code.Expr) -> ast.expr:
        """Work out a part of a decision beforehand."""
        name = self._scope.ready[id(operand)] = self._effects.hold(self._effects.value(operand))
        return py.name(name)

    def _is_open(self, decision: code.Decision) -> bool:
        """Whether others get its question and options. Those that rest on a secret stay with their side."""
        mode = self._module.mode
        if not (mode.traced or mode.watched):
            return False
        return not (self._scope.routine and decision.span in self._module.secrets.always_asked)

    def _store_all(self, line: Line, is_repeated: bool) -> None:
        graph = self._graph
        number = py.constant(self._numbers[id(line)])
        left = self._effects.hold(self._module.call(seals.of_line, py.name(self._seals), number))
        first = py.item(py.name(left), py.constant(0))
        if not is_repeated:
            self._store(line, first)
            return
        head, done = Block(loop=True), Block()
        graph.begin(head)
        graph.unless(py.name(left), done)
        self._store(line, first)
        graph.add([py.assign(left, py.item(py.name(left), ast.Slice(py.constant(1))))])
        graph.end(Jump(head))
        graph.begin(done)

    def _store(self, line: Line, seal: ast.expr) -> None:
        effects, scope, graph = self._effects, self._scope, self._graph
        for place, part in enumerate(code.target_of(line)):
            scope.ready[id(part)] = effects.hold(py.item(py.attribute(seal, "target"), py.constant(place)))
        scope.ready[id(code.decision_of(line))] = effects.hold(py.attribute(seal, "answer"))
        if isinstance(line, code.Let):
            value = scope.lower(line.value)
            graph.add([py.assign(graph.declare(line.local), value)])
            return
        if line.indexes:
            effects.before(self._module.summary.of(line.place))
        graph.add(scope.statement(line), writes=True)
