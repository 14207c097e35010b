"""Loops and best play on random graphs, against trying every pair of strategies with Gaussian elimination."""

import itertools
import random
from fractions import Fraction
from types import SimpleNamespace

import pytest

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.graph import Graph
from rulesdsl.analysis.odds.markov_chains import NOWHERE, absorb
from rulesdsl.analysis.odds.minimax import Minimax


def random_game(seed):
    dice = random.Random(seed)
    inner = dice.randint(2, 7)
    payoffs = {inner + place: Fraction(dice.randint(-2, 2)) for place in range(3)}
    rows, sides = [], {}
    for state in range(inner):
        targets = dice.sample([*range(inner), *range(inner), *payoffs], dice.randint(1, 3))
        if side := dice.choice([None, "max", "min"]):
            sides[state] = side
        rows.append({target: 1 if side else dice.randint(1, 3) for target in targets})
    return [*rows, {}, {}, {}], sides, payoffs


def mean_payoff(rows, payoffs):
    """From state 0. A state that can reach no end is worth 0, and the others satisfy a linear system."""
    alive = set(payoffs)
    for _ in rows:
        alive |= {state for state, row in enumerate(rows) if alive & row.keys()}
    size = len(rows)
    matrix = [[Fraction(column == state) for column in range(size)] + [payoffs.get(state, 0)] for state in range(size)]
    for state in alive:
        for target, weight in rows[state].items():
            matrix[state][target] -= Fraction(weight, sum(rows[state].values()))
    for pivot in range(size):
        matrix[pivot] = [each / matrix[pivot][pivot] for each in matrix[pivot]]
        for other in range(size):
            if other != pivot and (factor := matrix[other][pivot]):
                matrix[other] = [a - factor * b for a, b in zip(matrix[other], matrix[pivot], strict=True)]
    return matrix[0][-1]


def strategies(rows, sides, side):
    own = [state for state in sides if sides[state] == side]
    return [dict(zip(own, picks, strict=True)) for picks in itertools.product(*(rows[state] for state in own))]


def played(rows, picks):
    return [{picks[state]: 1} if state in picks else row for state, row in enumerate(rows)]


@pytest.mark.parametrize("seed", range(200))
def test_a_chain_ends_where_the_linear_system_says(seed):
    rows, _, payoffs = random_game(seed)
    weights = absorb(rows, Budget(1000))
    assert weights.keys() <= {*payoffs, NOWHERE}
    for end in payoffs:
        chance = mean_payoff(rows, {each: Fraction(each == end) for each in payoffs})
        assert Fraction(weights.get(end, 0), sum(weights.values())) == chance


@pytest.mark.parametrize("seed", range(600))
def test_each_sides_advice_is_optimal_against_every_reply(seed):
    rows, sides, payoffs = random_game(seed)
    forks = {state: SimpleNamespace(unrevealed=(), pause=SimpleNamespace(side=side)) for state, side in sides.items()}
    game = Minimax(Graph(rows, {}, forks), payoffs, "max", Budget(1000))
    for side, other, worst in (("max", "min", min), ("min", "max", max)):
        advice = {state: game.picks.get(state, next(iter(rows[state]))) for state in sides if sides[state] == side}
        replies = [mean_payoff(played(rows, advice | reply), payoffs) for reply in strategies(rows, sides, other)]
        assert worst(replies) == game.values[0]
