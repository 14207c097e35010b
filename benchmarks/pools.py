"""Exact odds of dice pools and hands, written as an author would write them, beside icepool.

They are timed as in `odds`. An evaluator of icepool's keeps its results, so each round is given a new one.
"""

import functools
from typing import Any

from icepool import Deck, Die, MultisetEvaluator, Order, UnsupportedOrder, d6, multiset_function
from icepool.evaluator import LargestStraightEvaluator, SumEvaluator

from benchmarks.odds import Case, compared
from benchmarks.ratios import Ratio, within

RULES = """rulebook timed
flowchart hits(n: Int, die: Die, needs: Int) -> Int:
    return count(face for face in roll n of (die) if face >= needs)
flowchart straight() -> Bool:
    let deck = [rank for rank in 1..13 for suit in 1..4]
    let hand: list of Int = []
    for i in 1..5: hand += [draw from deck]
    hand = sorted(hand)
    return all(hand[i] == hand[0] + i for i in 1..4)
flowchart net(n: Int) -> Int:
    let ours = roll n of d6
    let theirs = roll n of d6
    return count(i for i in 0..n - 1 if ours[i] > theirs[i]) - count(i for i in 0..n - 1 if ours[i] < theirs[i])
"""


def _hits_by_adding(count: int) -> Die:
    return count @ (d6 >= 5)


def _hits_by_pool(count: int) -> Die:
    return SumEvaluator().evaluate((d6 >= 5).pool(count))


def _straight() -> Die:
    return LargestStraightEvaluator().evaluate(Deck(range(1, 14), times=4).deal(5)) >= 5


def _net_by_pairing() -> Die:
    @multiset_function
    def won_and_lost(ours: Any, theirs: Any) -> Any:
        return ours.sort_pair(">", theirs).size(), ours.sort_pair("<", theirs).size()

    return won_and_lost(d6.pool(10), d6.pool(10)).map(lambda won, lost: won - lost, star=True)


class _Net(MultisetEvaluator):
    """From the highest face down. `lead` is how many of our dice still wait for one of theirs."""

    def initial_state(self, order: Order, *_: Any) -> tuple[int, int]:
        if order is not Order.Descending:
            raise UnsupportedOrder
        return 0, 0

    def next_state(self, state: Any, _order: Order, _face: int, ours: int, theirs: int) -> tuple[int, int]:
        net, lead = state
        return net + (min(theirs, lead) if lead > 0 else -min(ours, -lead)), lead + ours - theirs

    def final_outcome(self, state: Any, *_: Any) -> Any:
        return state[0]


def _hits(count: int) -> Case:
    idioms = functools.partial(_hits_by_adding, count), functools.partial(_hits_by_pool, count)
    return Case(f"hits in {count} dice", RULES, "hits", (f"n={count}", "die=d6", "needs=5"), idioms, within(3), 3)


CASES = [
    *map(_hits, (20, 50, 100)),
    Case("a straight in five cards", RULES, "straight", (), (_straight,), within(3), 1),
    Case(
        "sorted pools, 10 against 10",
        RULES,
        "net",
        ("n=10",),
        (_net_by_pairing, lambda: _Net().evaluate(d6.pool(10), d6.pool(10))),
        within(3),
        1,
    ),
]


def ratios() -> list[Ratio]:
    return [compared(case) for case in CASES]
