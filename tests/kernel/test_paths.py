import itertools
import random
from fractions import Fraction

import pytest

from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.paths import Flood, Origin, Pricing, nearest, path, path_cost, reachable, routes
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


@pytest.mark.parametrize("is_whole", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_a_known_least_price_spares_moves_and_changes_no_reach(is_whole, seed):
    board, chance, least = Board(6, 6), random.Random(seed), 1 + seed % 2
    pairs = [(a, b) for a in board.hexes for b in board.neighbors(a)]
    moves = {pair: chance.choice([least, least, least + 1, 5, None]) for pair in pairs}
    start, priced = chance.choice(board.hexes), {0: [], least: []}
    best = bellman_ford(start, moves)
    for budget, bound in itertools.product([-1, 0, 2, Fraction(9, 2), 7, 100], priced):
        pricing = Pricing(lambda a, b: moves[a, b], Origin.MATTERS, priced[bound].append, bound, is_whole)
        expected = tuple(sorted(label for label in best if label == start or best[label] <= budget))
        assert reachable(board, start, budget, pricing) == expected
    assert sum(priced[least]) < sum(priced[0])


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


def by_brute_force(board, starts, moves):
    """For each hex, the least (cost, hexes) over every path that does not cross itself."""
    best = {}

    def extend(here, cost, seen):
        best[here] = min(best.get(here, (cost, len(seen) - 1)), (cost, len(seen) - 1))
        for there in board.neighbors(here):
            if there not in seen and moves[here, there] is not None:
                extend(there, cost + moves[here, there], (*seen, there))

    for start in starts:
        extend(start, 0, (start,))
    return best


def random_moves(board, origin, prices, chance):
    entering = {label: chance.choice(prices) for label in board.hexes}
    return {
        (a, b): chance.choice(prices)
        if origin is Origin.MATTERS or (origin is Origin.HEXSIDE and board.crossing(a, b))
        else entering[b]
        for a in board.hexes
        for b in board.neighbors(a)
    }


@pytest.mark.parametrize("origin", Origin)
@pytest.mark.parametrize("prices", PRICES)
def test_paths_between_many_ends_are_the_cheapest_and_then_the_shortest_of_all(origin, prices):
    board = Board(3, 3, hexside_terrains=dict.fromkeys(["0101-0102", "0201-0202", "0202-0303"], ("wall",)))
    for seed in range(6):
        chance = random.Random(f"{origin} {prices} {seed}")
        moves = random_moves(board, origin, PRICES[prices], chance)
        pricing = Pricing(lambda a, b, moves=moves: moves[a, b], origin)
        starts, goals = chance.sample(board.hexes, seed % 3), chance.sample(board.hexes, 1 + seed // 2)
        best = by_brute_force(board, starts, moves)
        found = {way[-1]: way for way in routes(board, starts, None, pricing)}
        assert list(found) == sorted(best.keys() - starts)
        assert reachable(board, starts, None, pricing) == tuple(sorted(best))
        for end, way in found.items():
            first = min(price for start in starts if (price := moves.get((start, way[0]))) is not None)
            assert (first + sum(map(moves.get, itertools.pairwise(way))), len(way)) == best[end]
        assert [way[-1] for way in routes(board, starts, 2, pricing)] == [end for end in found if best[end][0] <= 2]
        goal = min((each for each in goals if each in best), key=best.get, default=None)
        assert nearest(board, starts, goals, pricing) == goal
        assert path(board, starts, goals, pricing) == (goal and found.get(goal, ()))
        assert path_cost(board, starts, goals, pricing) == (goal and best[goal][0])


@pytest.mark.parametrize("origin", Origin)
@pytest.mark.parametrize("prices", PRICES)
def test_neither_a_flood_nor_skipping_moves_changes_a_path(origin, prices):
    walls = dict.fromkeys(["0101-0102", "0201-0202", "0202-0303", "0403-0404", "0304-0404"], ("wall",))
    board, chance = Board(5, 5, hexside_terrains=walls), random.Random(f"{origin} {prices}")
    moves, goals = random_moves(board, origin, PRICES[prices], chance), chance.sample(board.hexes, 3)
    plain, skipping = (Pricing(lambda a, b: moves[a, b], each) for each in (Origin.MATTERS, origin))
    flood = Flood(board, goals, skipping, lambda moves: None)
    for start in (*board.hexes, *itertools.pairwise(board.hexes)):
        expected = path(board, start, goals, plain)
        assert path(board, start, goals, skipping) == expected
        assert path(board, flood.best_starts(start), goals, flood.downhill(lambda moves: None)) == expected
        assert flood.cost(start) == path_cost(board, start, goals, plain)


def test_of_equal_ways_into_a_hex_the_one_from_the_first_neighbour_on_the_map_is_taken():
    assert path(Board(3, 3), "0102", "0302", Pricing(lambda a, b: 1)) == ("0201", "0302")


def test_a_search_stops_at_the_nearest_goal():
    asked = []
    assert nearest(Board(30, 30), "0101", ["3030", "0102"], Pricing(lambda a, b: asked.append(b) or 1)) == "0102"
    assert asked == ["0102", "0201"]
