"""Lowers an example's `expect` lines. Each pauses, and whoever runs the example judges it."""

from rulesdsl.book import code
from rulesdsl.engine import pauses
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.blocks import Block, Leave
from rulesdsl.engine.lower.effects import Effects

_COMPARISONS = set(code.Operator) - {code.Operator.THROUGH}


def expect(effects: Effects, condition: code.Expr) -> None:
    """Each part of an `and` is reported by itself, and a comparison with the value of each side."""
    scope = effects.scope
    if isinstance(condition, code.Logic) and condition.conjunction:
        for operand in condition.operands:
            expect(effects, operand)
        return
    sides = []
    if isinstance(condition, code.Binary) and condition.operator in _COMPARISONS:
        held = [(side, effects.hold(effects.value(side))) for side in (condition.left, condition.right)]
        scope.ready |= {id(side): name for side, name in held}
        shown = [(side, name) for side, name in held if not isinstance(side, code.Literal)]
        sides = [py.pack([py.constant(side.span.text), py.name(name)]) for side, name in shown]
        holds = scope.lower(condition)
    else:
        holds = effects.value(condition)
    effects.wait(condition, effects.module.call(pauses.Expectation, scope.here(condition), holds, py.pack(sides)))


def expect_of_decision(effects: Effects, node: code.ExpectOfDecision) -> None:
    effects.prepare(node.values, effects.summary.of(node))
    parts = effects.scope.here(node), py.constant(node.claim.value), py.pack(effects.scope.each(node.values))
    effects.wait(node, effects.module.call(pauses.Forecast, *parts))


def trial(effects: Effects, node: code.ExpectRefusal | code.ExpectChance) -> None:
    """What is to be tried is a branch that only the answer `true` takes, and that ends the run with its verdict."""
    graph, of_chance = effects.graph, isinstance(node, code.ExpectChance)
    wanted = node.chance if isinstance(node, code.ExpectChance) else node.reason
    parts = effects.scope.here(node), effects.value(wanted) if wanted else py.constant("")
    onward = Block()
    graph.unless(
        effects.wait(node, effects.module.call(pauses.ExpectedChance if of_chance else pauses.Attempt, *parts)), onward
    )
    if effect := node.after if isinstance(node, code.ExpectChance) else node.attempt:
        effects.perform(effect)
    graph.end(Leave(effects.value(node.condition) if isinstance(node, code.ExpectChance) else py.constant(None)))
    graph.begin(onward)
