"""Cheapest paths, for costs that a rulebook works out one move at a time.

This is Dijkstra's search with two economies. Hexes that cost the same wait in one bucket, so the heap holds only the
distinct totals, which are few. And totals are whole numbers of `1 / scale`: when a cost arrives with a new
denominator, every total so far is multiplied up, which keeps their order.

`cost` is called only for a move that might improve on a known way, so at most once for each pair of hexes, and always
in the same order.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

from rulesdsl.base.numbers import Number, format_number, simplest
from rulesdsl.kernel.board import Board, MapError

Cost: TypeAlias = Callable[[str, str], Number | None]

# Past this, a stream of new denominators would spend its time rescaling, so totals become fractions instead.
_MOST_SCALE = 1 << 60


def path_cost(board: Board, start: str, goal: str, cost: Cost) -> Number | None:
    """The cheapest total, or None if every way is forbidden."""
    board.hex(goal)
    for total, scale, ring in _rings(board, start, cost):
        if goal in ring:
            return simplest(Fraction(total, scale))
    return None


def reachable(board: Board, start: str, budget: Number, cost: Cost) -> tuple[str, ...]:
    """The hexes that cost at most `budget` to reach, in map order. `start` is among them whatever the budget."""
    found: list[str] = []
    for total, scale, ring in _rings(board, start, cost):
        if total * budget.denominator > budget.numerator * scale:
            break
        found += ring
    return tuple(sorted(found or [start], key=board.rank))


def _rings(board: Board, start: str, cost: Cost) -> Iterator[tuple[Number, int, list[str]]]:
    """Yield the hexes that cost `total / scale`, cheapest first. Moves out of a ring are priced after it is taken."""
    adjacent = board.adjacent
    best: dict[str, Number] = {board.hex(start): 0}
    buckets: dict[Number, list[str]] = {0: [start]}
    totals: list[Number] = [0]
    scale = 1
    while totals:
        total = heapq.heappop(totals)
        ring = [here for here in buckets.pop(total) if best[here] == total]
        yield total, scale, ring
        for here in ring:
            for there in adjacent[here]:
                known = best.get(there)
                if known is not None and known <= total:
                    continue
                price = cost(here, there)
                if price is None:
                    continue
                if type(price) is int and price >= 0:
                    offer: Number = total + price * scale
                else:
                    top, bottom = price.as_integer_ratio()
                    if top < 0:
                        raise MapError(f"the move from {here} to {there} costs {format_number(price)}, below zero")
                    if scale % bottom and scale * bottom < _MOST_SCALE:
                        factor = bottom // math.gcd(scale, bottom)
                        best = {label: each * factor for label, each in best.items()}
                        buckets = {each * factor: labels for each, labels in buckets.items()}
                        totals = [each * factor for each in totals]
                        scale, total, known = scale * factor, total * factor, best.get(there)
                    offer = total + (price * scale if scale % bottom else top * scale // bottom)
                if known is None or offer < known:
                    best[there] = offer
                    if offer in buckets:
                        buckets[offer].append(there)
                    else:
                        buckets[offer] = [there]
                        heapq.heappush(totals, offer)
