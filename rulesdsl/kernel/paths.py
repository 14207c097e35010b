"""Cheapest paths, for costs that a rulebook works out one move at a time.

This is Dijkstra's search with three economies. Hexes that cost the same form one *ring*, so the heap holds only the
distinct totals, which are few. The moves out of a ring are sorted by price, so sums are done once for each price. And
totals are whole numbers of `1 / scale`: when a price has a new denominator, every total so far is multiplied up, which
keeps their order.

`cost` is called at most once for each pair of hexes, and always in the same order.
"""

import collections
import enum
import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, TypeAlias

from rulesdsl.base.numbers import Number, format_number, simplest
from rulesdsl.kernel.board import Board, MapError

Cost: TypeAlias = Callable[[str, str], Number | None]
_Price: TypeAlias = int | tuple[int, int] | None  # a fraction is kept as its two parts, which hash far faster

# Past this, a stream of new denominators would spend its time rescaling, so totals become fractions instead.
_MOST_SCALE = 1 << 60


class Origin(enum.IntEnum):
    """What the price of a move owes to the hex that is left."""

    IGNORED = 0  # nothing, so the first way found into a hex is the cheapest
    HEXSIDE = 1  # only the terrains of the hexside, so that holds for all the ways across bare hexsides
    MATTERS = 2


class Pricing(NamedTuple):
    cost: Cost
    origin: Origin = Origin.MATTERS
    charge: Callable[[int], None] = lambda moves: None  # it is told of the moves priced, and may stop the search


def path_cost(board: Board, start: str, goal: str, pricing: Pricing) -> Number | None:
    """The cheapest total, or None if every way is forbidden."""
    board.hex(goal)
    for total, scale, ring in _rings(board, start, pricing):
        if goal in ring:
            return simplest(Fraction(total, scale))
    return None


def reachable(board: Board, start: str, budget: Number, pricing: Pricing) -> tuple[str, ...]:
    """The hexes that cost at most `budget` to reach, in map order. `start` is among them whatever the budget."""
    found: list[str] = []
    for total, scale, ring in _rings(board, start, pricing):
        if total * budget.denominator > budget.numerator * scale:
            break
        found += ring
    return board.in_order(found or [start])


def _rings(board: Board, start: str, pricing: Pricing) -> Iterator[tuple[Number, int, list[str]]]:
    """Yield the hexes that cost `total / scale`, cheapest first. Moves out of a ring are priced after it is taken."""
    closed: set[str] = set()  # those that have been in a ring
    priced = closed if pricing.origin is Origin.MATTERS else {board.hex(start)}  # no cheaper bare way leads into these
    offers: dict[Number, list[str]] = {0: [board.hex(start)]}
    totals: list[Number] = [0]
    scale = 1
    while totals:
        total = heapq.heappop(totals)
        ring = offers.pop(total)
        if pricing.origin is not Origin.IGNORED:
            ring = list(dict.fromkeys(itertools.filterfalse(closed.__contains__, ring)))
            closed.update(ring)
        yield total, scale, ring
        for price, hexes in _moves(board, ring, closed, priced, pricing).items():
            if price is None:
                continue
            top, bottom = (price, 1) if isinstance(price, int) else price
            if top < 0:
                _refuse(board, ring, hexes[0], Fraction(top, bottom), pricing.cost)
            if scale % bottom and scale * bottom < _MOST_SCALE:
                factor = bottom // math.gcd(scale, bottom)
                offers = {each * factor: labels for each, labels in offers.items()}
                totals = [each * factor for each in totals]
                scale, total = scale * factor, total * factor
            offer = total + (Fraction(top * scale, bottom) if scale % bottom else top * scale // bottom)
            if offer in offers:
                offers[offer] += hexes
            else:
                offers[offer] = hexes
                heapq.heappush(totals, offer)


def _moves(
    board: Board, ring: list[str], closed: set[str], priced: set[str], pricing: Pricing
) -> dict[_Price, list[str]]:
    """The open hexes next to a ring, by the price of the move."""
    cost, origin, charge = pricing
    plain, marked = (board.across_bare, board.across_terrain) if origin is Origin.HEXSIDE else (board.adjacent, {})
    once = origin is not Origin.MATTERS
    moves: dict[_Price, list[str]] = collections.defaultdict(list)
    for here in ring:
        for there in plain[here]:
            if there not in priced:
                if once:
                    priced.add(there)
                price: Any = cost(here, there)
                moves[price.as_integer_ratio() if type(price) is Fraction else price].append(there)
        if here in marked:
            for there in marked[here]:
                if there not in closed:
                    price = cost(here, there)
                    moves[price.as_integer_ratio() if type(price) is Fraction else price].append(there)
    charge(sum(map(len, moves.values())))
    return moves


def _refuse(board: Board, ring: list[str], there: str, price: Number, cost: Cost) -> NoReturn:
    here = next(here for here in ring if there in board.adjacent[here] and cost(here, there) == price)
    raise MapError(f"the move from {here} to {there} costs {format_number(price)}, below zero")
