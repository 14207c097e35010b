import itertools
import random
from fractions import Fraction

import pytest

from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.paths import Origin, Pricing, path_cost, reachable
from tests.kernel.drawing import LAYOUTS, touch

PRICES = {
    "whole": [1, 1, 2, 5, None],
    "free and forbidden": [0, 0, 1, None, None, None],
    "fractions": [1, Fraction(3, 2), Fraction(1, 3), Fraction(7, 100), Fraction(4), 0, None],
    "endless denominators": [Fraction(1000, bottom) for bottom in range(900, 1100)],
}


def bellman_ford(start, moves):
    best = {start: 0}
    while better := {
        b: best[a] + price
        for (a, b), price in moves.items()
        if a in best and price is not None and (b not in best or best[a] + price < best[b])
    }:
        best |= better
    return best


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("prices", PRICES)
@pytest.mark.parametrize("seed", range(4))
def test_costs_and_reach_agree_with_bellman_ford(layout, prices, seed):
    board, chance = Board(5, 5, layout), random.Random(f"{layout} {prices} {seed}")
    pairs = itertools.permutations(board.hexes, 2)
    moves = {pair: chance.choice(PRICES[prices]) for pair in pairs if touch(layout, *pair)}
    start = chance.choice(board.hexes)
    best = bellman_ford(start, moves)
    for goal in board.hexes:
        assert path_cost(board, start, goal, Pricing(lambda a, b: moves[a, b])) == best.get(goal)
    for budget in {*best.values(), -1, Fraction(22, 7)}:
        expected = tuple(sorted(label for label in best if label == start or best[label] <= budget))
        assert reachable(board, start, budget, Pricing(lambda a, b: moves[a, b])) == expected


@pytest.mark.parametrize("prices", PRICES)
@pytest.mark.parametrize("seed", range(8))
def test_when_only_the_hex_entered_matters_each_is_priced_once_and_the_totals_are_the_same(prices, seed):
    board, chance, asked = Board(6, 6), random.Random(f"{prices} {seed}"), []
    costs = {label: chance.choice(PRICES[prices]) for label in board.hexes}
    best = bellman_ford("0303", {(a, b): costs[b] for a in board.hexes for b in board.neighbors(a)})
    pricing = Pricing(lambda a, b: asked.append(b) or costs[b], Origin.IGNORED)
    assert reachable(board, "0303", 1000, pricing) == tuple(sorted(best))
    assert len(set(asked)) == len(asked)
    assert [path_cost(board, "0303", goal, pricing) for goal in board.hexes] == [best.get(it) for it in board.hexes]


def test_every_move_that_is_priced_is_charged_for():
    asked, charged = [], []
    reachable(
        Board(9, 9),
        "0505",
        3,
        Pricing(lambda a, b: asked.append(b) or ((b < "07" or None) and 1), False, charged.append),
    )
    assert sum(charged) == len(asked) > 37


def test_a_whole_total_is_an_int():
    total = path_cost(Board(1, 3), "0101", "0103", Pricing(lambda a, b: Fraction(3, 2)))
    assert (total, type(total)) == (3, int)


def test_each_move_is_priced_once_and_only_near_the_start():
    board, asked = Board(60, 60), []
    assert path_cost(board, "3030", "3033", Pricing(lambda a, b: asked.append((a, b)) or 1)) == 3
    assert len({frozenset(pair) for pair in asked}) == len(asked)
    assert max(board.distance("3030", a) for a, _ in asked) == 2


def test_a_negative_cost_is_refused():
    with pytest.raises(MapError, match="from 0101 to 0102 costs -1/2"):
        reachable(Board(2, 2), "0101", 5, Pricing(lambda a, b: Fraction(-1, 2)))


@pytest.mark.parametrize("ends", [("0909", "0101"), ("0101", "0909")])
def test_both_ends_must_be_on_the_map(ends):
    with pytest.raises(MapError, match="no hex `0909`"):
        path_cost(Board(2, 2), *ends, Pricing(lambda a, b: 1))


@pytest.mark.parametrize("prices", PRICES)
@pytest.mark.parametrize("seed", range(8))
def test_pricing_bare_hexsides_once_agrees_with_bellman_ford(prices, seed):
    bare, chance = Board(6, 6), random.Random(f"{prices} {seed}")
    pairs = [pair for pair in itertools.permutations(bare.hexes, 2) if touch(bare.layout, *pair)]
    sides = {bare.hexside(*pair): (chance.choice("ab"),) for pair in pairs if chance.random() < 0.2}
    board = Board(6, 6, hexside_terrains=sides)
    # A terrain may make a move dearer, or cheaper, as a road does.
    table = {(there, side): chance.choice(PRICES[prices]) for there in board.hexes for side in [(), ("a",), ("b",)]}
    moves = {(a, b): table[b, board.crossing(a, b)] for a, b in pairs}
    start, pricing = chance.choice(board.hexes), Pricing(lambda a, b: moves[a, b], Origin.HEXSIDE)
    best = bellman_ford(start, moves)
    assert {goal: path_cost(board, start, goal, pricing) for goal in board.hexes} == dict.fromkeys(board.hexes) | best
    assert reachable(board, start, 4, pricing) == tuple(each for each in board.hexes if best.get(each, 5) <= 4)
