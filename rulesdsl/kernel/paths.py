"""Cheapest paths, for costs that a rulebook works out one move at a time.

This is Dijkstra's search with three economies. Hexes that cost the same form one *ring*, so the heap holds only the
distinct totals, which are few. The moves out of a ring are sorted by price, so sums are done once for each price. And
totals are whole numbers of `1 / scale`: when a price has a new denominator, every total so far is multiplied up, which
keeps their order.

A search that must give its paths keeps apart the hexes that cost the same but lie a different number of steps away, and
notes where each was entered from. Hexes are left in order of cost, steps and place on the map, and the first of equal
offers stands, which settles every tie.

`cost` is called at most once for each pair of hexes, and always in the same order.
"""

import collections
import enum
import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, TypeAlias

from rulesdsl.base.numbers import Number, format_number, simplest
from rulesdsl.kernel.board import Board, MapError

Cost: TypeAlias = Callable[[str, str], Number | None]
Ends: TypeAlias = str | Sequence[str]  # one hex, or any of several
Path: TypeAlias = tuple[str, ...]  # without its start
_Trail: TypeAlias = dict[str, str | None]  # the hex from which each was entered; None for a start
_Distance: TypeAlias = tuple[Number, int]  # a scaled total, and the steps taken if they are counted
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
    least: Number = 0  # no move is cheaper, so none is priced that could not be paid for
    is_whole: bool = False  # every price is a whole number


def path_cost(board: Board, start: Ends, goal: Ends, pricing: Pricing) -> Number | None:
    """The cheapest total, or None if every way is forbidden."""
    goals, starts = set(_hexes(board, goal)), _hexes(board, start)
    for total, scale, ring in _rings(board, starts if goals else [], pricing):
        if not goals.isdisjoint(ring):
            return simplest(Fraction(total, scale))
    return None


def path(board: Board, start: Ends, goal: Ends, pricing: Pricing) -> Path | None:
    """The cheapest path to the `nearest` goal."""
    trail: _Trail = {}
    end = _first_goal(board, start, goal, pricing, trail)
    if end is None:
        return None
    hexes = []
    while (before := trail[end]) is not None:
        hexes.append(end)
        end = before
    return tuple(reversed(hexes))


def nearest(board: Board, start: Ends, goal: Ends, pricing: Pricing) -> str | None:
    """The goal that is cheapest to reach, then fewest steps away, then listed first."""
    return _first_goal(board, start, goal, pricing, {})


def reachable(board: Board, start: Ends, budget: Number | None, pricing: Pricing) -> tuple[str, ...]:
    """The hexes that cost at most `budget` to reach, in map order. A start is among them whatever the budget."""
    starts = _hexes(board, start)
    if pricing.is_whole and pricing.least >= 1 and pricing.origin is Origin.MATTERS and budget is not None:
        return board.in_order(_within_budget(board, starts, math.floor(budget), pricing))
    return board.in_order(_affordable(board, starts, budget, pricing) or starts)


def routes(
    board: Board, start: Ends, budget: Number | None, pricing: Pricing, allow: Callable[[int], None] = lambda size: None
) -> tuple[Path, ...]:
    """The `path` to each `reachable` hex but the starts, in map order of their ends.

    `allow` is told how many items they will come to, before any is built, and may refuse.
    """
    trail: _Trail = {}
    entered = _affordable(board, _hexes(board, start), budget, pricing, trail)
    moves = [(before, end) for end in entered if (before := trail[end]) is not None]
    lengths: dict[str, int] = {}
    for before, end in moves:
        lengths[end] = lengths.get(before, 0) + 1
    allow(len(lengths) + sum(lengths.values()))
    found: dict[str, Path] = {}
    for before, end in moves:
        found[end] = (*found.get(before, ()), end)
    return tuple(found[end] for end in board.in_order(found))


class Flood:
    """The cost from every hex to the nearest of some goals, from one search outward from them.

    It prices every move on the map first, so it fails if any search could. `charge` is told of the rest of its work.
    """

    def __init__(self, board: Board, goals: Ends, pricing: Pricing, charge: Callable[[int], None]) -> None:
        self._board, self._prices = board, _all_prices(board, pricing)
        self._costs: dict[str, Number] = {}
        backward = Pricing(lambda there, here: self._prices[here, there], Origin.MATTERS, charge)
        for total, scale, ring in _rings(board, _hexes(board, goals), backward):
            self._costs |= dict.fromkeys(ring, simplest(Fraction(total, scale)))

    def cost(self, start: Ends) -> Number | None:
        """As `path_cost`."""
        return min((self._costs[each] for each in _hexes(self._board, start) if each in self._costs), default=None)

    def best_starts(self, start: Ends) -> tuple[str, ...]:
        least = self.cost(start)
        return () if least is None else tuple(it for it in _hexes(self._board, start) if self._costs.get(it) == least)

    def downhill(self, charge: Callable[[int], None]) -> Pricing:
        """It forbids each move that is on no cheapest path, so from `best_starts` a search finds the same, sooner."""
        prices, costs = self._prices, self._costs

        def cost(here: str, there: str) -> Number | None:
            price = prices[here, there]
            return price if price is not None and there in costs and costs[there] + price == costs[here] else None

        return Pricing(cost, Origin.MATTERS, charge)


def _all_prices(board: Board, pricing: Pricing) -> dict[tuple[str, str], Number | None]:
    cost, origin, charge, *_ = pricing
    prices: dict[tuple[str, str], Number | None] = {}
    for there in board.hexes:
        ways = board.adjacent[there]
        alike = ways if origin is Origin.IGNORED else board.across_bare[there] if origin is Origin.HEXSIDE else ()
        found = {here: cost(here, there) for here in ways if here not in alike[1:]}
        charge(len(found))
        for here in ways:
            price = prices[here, there] = found[here] if here in found else found[alike[0]]
            if price is not None and price < 0:
                _refuse(board, [here], there, price, cost)
    return prices


def _hexes(board: Board, ends: Ends) -> list[str]:
    return [board.hex(ends)] if isinstance(ends, str) else list(dict.fromkeys(map(board.hex, ends)))


def _first_goal(board: Board, start: Ends, goal: Ends, pricing: Pricing, trail: _Trail) -> str | None:
    goals, starts = _hexes(board, goal), _hexes(board, start)
    wanted = set(goals)
    for _, _, ring in _rings(board, starts if goals else [], pricing, trail):
        if found := wanted.intersection(ring):
            return next(filter(found.__contains__, goals))
    return None


def _affordable(
    board: Board, starts: list[str], budget: Number | None, pricing: Pricing, trail: _Trail | None = None
) -> list[str]:
    found: list[str] = []
    last_to_leave = None if budget is None else budget - pricing.least
    for total, scale, ring in _rings(board, starts, pricing, trail, last_to_leave):
        if budget is not None and total * budget.denominator > budget.numerator * scale:
            break
        found += ring
    return found


def _within_budget(board: Board, starts: list[str], budget: int, pricing: Pricing) -> dict[str, Number]:
    """For whole prices that each depend on the hex left. A move is priced only if it could be the best way in."""
    cost, adjacent, least, beyond = pricing.cost, board.adjacent, pricing.least, budget + 1
    best: dict[str, Number] = dict.fromkeys(starts, 0)
    rings: dict[Number, list[str]] = {0: starts}
    totals: list[Number] = [0]
    while totals and (hope := (total := heapq.heappop(totals)) + least) <= budget:
        priced = 0
        for here in rings.pop(total):
            for there in adjacent[here] if best[here] == total else ():
                if hope < (known := best.get(there, beyond)):
                    priced += 1
                    if (price := cost(here, there)) is not None and (offer := total + price) < known:
                        best[there] = offer
                        if offer in rings:
                            rings[offer].append(there)
                        else:
                            rings[offer] = [there]
                            heapq.heappush(totals, offer)
        pricing.charge(priced)
    return best


def _rings(
    board: Board, starts: list[str], pricing: Pricing, trail: _Trail | None = None, last: Number | None = None
) -> Iterator[tuple[Number, int, list[str]]]:
    """Yield the hexes that cost `total / scale`, cheapest first. Moves out of a ring are priced after it is taken.

    With a `trail`, which this fills, the hexes of a ring are also the same number of steps away. No ring that
    costs more than `last` is left.
    """
    closed: set[str] = set()  # those that have been in a ring
    priced = closed if pricing.origin is Origin.MATTERS else set(starts)  # no cheaper bare way leads into these
    offers: dict[_Distance, list[tuple[str | None, list[str]]]] = {(0, 0): [(None, starts)]}
    distances: list[_Distance] = [(0, 0)]
    scale = 1
    while distances:
        total, steps = nearest_left = heapq.heappop(distances)
        offered = offers.pop(nearest_left)
        ring = [there for _, hexes in offered for there in hexes]
        if pricing.origin is not Origin.IGNORED:
            ring = list(dict.fromkeys(itertools.filterfalse(closed.__contains__, ring)))
            closed.update(ring)
        groups = [ring] if ring else []  # of hexes whose moves need not be told apart
        if trail is not None:
            for here, hexes in offered:
                for there in hexes:
                    trail.setdefault(there, here)
            groups, steps = [[here] for here in board.in_order(ring)], steps + 1
        yield total, scale, ring
        if last is not None and total * last.denominator > last.numerator * scale:
            continue
        for group in groups:
            for price, hexes in _moves(board, group, closed, priced, pricing).items():
                if price is None:
                    continue
                top, bottom = (price, 1) if isinstance(price, int) else price
                if top < 0:
                    _refuse(board, group, hexes[0], Fraction(top, bottom), pricing.cost)
                if scale % bottom and scale * bottom < _MOST_SCALE:
                    factor = bottom // math.gcd(scale, bottom)
                    offers = {(each * factor, taken): held for (each, taken), held in offers.items()}
                    distances = [(each * factor, taken) for each, taken in distances]
                    scale, total = scale * factor, total * factor
                offer = total + (Fraction(top * scale, bottom) if scale % bottom else top * scale // bottom), steps
                if offer in offers:
                    offers[offer].append((group[0], hexes))
                else:
                    offers[offer] = [(group[0], hexes)]
                    heapq.heappush(distances, offer)


def _moves(
    board: Board, ring: list[str], closed: set[str], priced: set[str], pricing: Pricing
) -> dict[_Price, list[str]]:
    """The open hexes next to a ring, by the price of the move."""
    cost, origin, charge, *_ = pricing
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
