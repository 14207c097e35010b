"""Exact absorption probabilities and expected payoffs of a Markov chain, by state elimination.

Components are taken one at a time. Inside one, states are eliminated: if p leads to k with weight w, and k leads on
with the row r, whose weights total T, then p's row becomes

    T × (p's row without k) + w × r

A state's weight on itself is simply dropped, since going round again changes nothing about where it leads in the end.
That is what solves a loop, however often it may repeat. A row left empty can never be left.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.graph import Row
from rulesdsl.base.graphs import components

NOWHERE = -1  # where the probability of going on for ever is put
_SOURCE = -2
_BITS_PER_EFFORT = 12  # as a power of two


def absorb(rows: Sequence[Row], budget: Budget, start: int = 0) -> dict[int, int]:
    """The weight with which each state that has no row is reached, and NOWHERE for the rest."""
    mass = _Mass(start, budget)
    for group in _in_order(rows, start):
        state = group[0]
        if len(group) > 1:
            entering = {each: mass.take(each) for each in group if each in mass}
            mass.spread(sum(entering.values()), _exits(rows, group, _reduced(entering), budget))
        elif (row := rows[state]) and state in mass:
            if state in row:
                row = {target: weight for target, weight in row.items() if target != state} or {NOWHERE: 1}
            mass.spread(mass.take(state), row)
    return _reduced({state: mass.take(state) for state in list(mass)})


class _Mass(dict[int, tuple[int, int]]):
    """Mutable. The probability that has come to each state, as a numerator and a denominator.

    There is one denominator at a time, which grows only when a share cannot be divided evenly. An earlier one divides
    it, so no sum needs a greatest common divisor, whose cost would grow with the square of the digits.
    """

    __slots__ = ("_budget", "_whole")

    def __init__(self, start: int, budget: Budget) -> None:
        self._budget, self._whole = budget, 1
        self[start] = 1, 1

    def take(self, state: int) -> int:
        share, whole = self.pop(state)
        return share if whole is self._whole else share * (self._whole // whole)

    def spread(self, share: int, row: Row) -> None:
        total = sum(row.values())
        unit, rest = divmod(share, total)
        if rest:
            common = math.gcd(total, rest)
            unit, self._whole = share // common, self._whole * (total // common)
        whole = self._whole
        if effort := whole.bit_length() >> _BITS_PER_EFFORT:
            self._budget.spend(len(row) * effort)
        for target, weight in row.items():
            if (held := self.get(target)) is None:
                self[target] = unit * weight, whole
            else:
                self[target] = unit * weight + (held[0] if held[1] is whole else held[0] * (whole // held[1])), whole


def _in_order(rows: Sequence[Row], start: int) -> list[list[int]]:
    """The components, each before those that it leads to. Most runs only go forward, and then need no search."""
    order = []
    for state, row in enumerate(rows):
        for target in row:
            if start or (target < state and rows[target]):
                return list(components([start], rows.__getitem__))[::-1]
        if row:
            order.append([state])
    return order


def _reduced(row: Row) -> Row:
    divisor = math.gcd(*row.values())
    return row if divisor == 1 else {state: weight // divisor for state, weight in row.items()}


def _exits(rows: Sequence[Row], group: list[int], entering: Row, budget: Budget) -> Row:
    working = {state: dict(rows[state]) for state in group}
    working[_SOURCE] = entering
    _eliminate(working, group, budget)
    return working[_SOURCE]


def _eliminate(rows: dict[int, Row], group: Sequence[int], budget: Budget) -> list[tuple[int, Row]]:
    """Take the group's states out of `rows`. Each is given back with a row that leads only to those after it."""
    sources: dict[int, set[int]] = defaultdict(set)
    for state, row in rows.items():
        row.pop(state, None)
        for target in row:
            sources[target].add(state)

    def fill(state: int) -> int:
        return len(sources[state]) * len(rows[state])

    # Those that add the fewest new edges go first, which keeps a sparse chain sparse.
    queue = [(fill(state), -state) for state in group]
    heapq.heapify(queue)
    done = []
    while queue:
        promised, state = heapq.heappop(queue)
        state = -state
        if fill(state) > promised:
            heapq.heappush(queue, (fill(state), -state))
            continue
        onward = rows.pop(state) or {NOWHERE: 1}
        done.append((state, onward))
        for source in sources.pop(state):
            rows[source] = _bypassing(rows[source], source, state, onward, budget)
            for target in onward:
                if target != source:
                    sources[target].add(source)
        for target in onward:
            sources[target].discard(state)
    return done


def _bypassing(row: Row, source: int, state: int, onward: Row, budget: Budget) -> Row:
    weight, total = row.pop(state), sum(onward.values())
    words = (total.bit_length() + weight.bit_length()) >> 9
    budget.spend(1 + (len(row) + len(onward)) * (1 + 3 * words + words * words) // 4)
    common = math.gcd(weight, total)
    weight, total = weight // common, total // common
    if total > 1:
        row = {target: each * total for target, each in row.items()}
    for target, each in onward.items():
        row[target] = row.get(target, 0) + weight * each
    row.pop(source, None)
    return _reduced(row)


def mean_of(row: Row, values: Mapping[int, Fraction]) -> Fraction:
    if len(row) == 1:
        return values[next(iter(row))]
    common = math.lcm(*(values[target].denominator for target in row))
    total = sum(weight * values[to].numerator * (common // values[to].denominator) for to, weight in row.items())
    return Fraction(total, common * sum(row.values()))


def settle(rows: Mapping[int, Row], values: dict[int, Fraction], budget: Budget) -> None:
    """Add to `values` the mean payoff from each state of `rows`, given those of the states that they lead out to."""
    for group in components(rows, lambda state: [target for target in rows[state] if target in rows]):
        budget.spend(len(group))
        for state, onward in reversed(_eliminate({state: dict(rows[state]) for state in group}, group, budget)):
            values[state] = mean_of(onward, values)
