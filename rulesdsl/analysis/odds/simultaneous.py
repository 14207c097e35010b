"""Best play at a `together` block, where no side sees what the other has chosen.

The graph has such a block as a tree of forks. A side's *plan* is all its answers in the block. No options there depend
on another side's answer, so any two plans lead to one leaf of the tree, and the block is a matrix game.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.graph import Graph, Row
from rulesdsl.analysis.odds.matrix_games import solve
from rulesdsl.kernel.values import Value

Plan: TypeAlias = tuple[Value, ...]

_SIGNS = (1, -1)


class Mixed(NamedTuple):
    """How a side answers one decision of the block, after its own earlier answers."""

    state: int  # of one such fork
    earlier: Plan
    chances: dict[Value, Fraction]
    means: dict[Value, Fraction]  # after each answer, against the other side's best play


class Simultaneous:
    """Mutable: `solve` settles the chance of each plan. `signs` has 1 for a fork of the maximiser's, or else -1."""

    def __init__(self, graph: Graph, signs: Mapping[int, int], start: int, budget: Budget) -> None:
        self._graph, self._signs, self._start, self._budget = graph, signs, start, budget
        self._asked: dict[int, dict[Plan, int]] = {sign: {} for sign in _SIGNS}
        made: dict[int, dict[Plan, None]] = {sign: {} for sign in _SIGNS}
        self.leaves: dict[int, None] = {}
        pending: list[tuple[int, bool, dict[int, Plan]]] = [(start, True, dict.fromkeys(_SIGNS, ()))]
        while pending:
            state, is_inside, so_far = pending.pop()
            budget.spend(1)
            if not is_inside:
                self.leaves[state] = None
                for sign in _SIGNS:
                    made[sign][so_far[sign]] = None
                continue
            fork, sign = graph.forks[state], signs[state]
            self._asked[sign].setdefault(so_far[sign], state)
            for answer, target in reversed(fork.options):
                pending.append((target, answer in fork.unrevealed, {**so_far, sign: (*so_far[sign], answer)}))
        # A refusal may cut a plan short.
        self._plans = {sign: [it for it in made[sign] if it not in self._asked[sign]] for sign in _SIGNS}
        self._chances: dict[int, list[Fraction]] = {}
        self._means: dict[int, list[Fraction]] = {}

    @property
    def is_contested(self) -> bool:
        return all(self._asked.values())

    def solve(self, values: Mapping[int, Fraction]) -> tuple[Fraction, Row]:
        """Its value, and the weight of each leaf under best play."""
        self._budget.spend(len(self._plans[1]) * len(self._plans[-1]))
        leaves = [[self._leaf(own, other) for other in self._plans[-1]] for own in self._plans[1]]
        payoffs = [[values[leaf] for leaf in row] for row in leaves]
        value, rows, columns = solve(payoffs, self._budget)
        self._chances = {1: rows, -1: columns}
        self._means = {
            1: [sum(map(Fraction.__mul__, row, columns), Fraction(0)) for row in payoffs],
            -1: [sum(map(Fraction.__mul__, column, rows), Fraction(0)) for column in zip(*payoffs, strict=True)],
        }
        chances: dict[int, Fraction] = defaultdict(Fraction)
        for row, own in zip(leaves, rows, strict=True):
            for leaf, other in zip(row, columns, strict=True):
                chances[leaf] += own * other
        scale = math.lcm(*(each.denominator for each in chances.values()))
        return value, {leaf: int(chance * scale) for leaf, chance in chances.items() if chance}

    def _leaf(self, own: Plan, other: Plan) -> int:
        answers, state = {1: iter(own), -1: iter(other)}, self._start
        while True:
            fork = self._graph.forks[state]
            answer = next(answers[self._signs[state]], fork.options[0][0])
            state = next(target for option, target in fork.options if option == answer)
            if answer not in fork.unrevealed:
                return state

    def advice(self) -> Iterator[Mixed]:
        """For each decision that best play can reach."""
        for sign in sorted(_SIGNS, key=lambda each: each != self._signs[self._start]):
            chances: dict[Plan, dict[Value, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
            means: dict[Plan, dict[Value, Fraction]] = defaultdict(dict)
            for plan, chance, mean in zip(self._plans[sign], self._chances[sign], self._means[sign], strict=True):
                for place, answer in enumerate(plan):
                    chances[plan[:place]][answer] += chance
                    best = means[plan[:place]].get(answer, mean)
                    means[plan[:place]][answer] = max(best, mean) if sign > 0 else min(best, mean)
            for earlier, state in self._asked[sign].items():
                if total := sum(chances[earlier].values()):
                    shares = {answer: chance / total for answer, chance in chances[earlier].items() if chance}
                    yield Mixed(state, earlier, shares, means[earlier])
