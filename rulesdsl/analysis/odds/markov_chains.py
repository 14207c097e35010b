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
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.graph import Row
from rulesdsl.base.graphs import components

NOWHERE = -1  # where the probability of going on for ever is put
_SOURCE = -2

Mass = tuple[int, int]  # numerator and denominator; reducing at every step would cost more than it saves


def absorb(rows: Sequence[Row], budget: Budget, start: int = 0) -> dict[int, int]:
    """The weight with which each state that has no row is reached, and NOWHERE for the rest."""
    mass: dict[int, Mass] = {start: (1, 1)}
    for group in _in_order(rows, start):
        state = group[0]
        if len(group) > 1:
            entering = {each: mass.pop(each) for each in group if each in mass}
            _spread(mass, _total(entering.values()), _exits(rows, group, _weights(entering), budget), budget)
        elif (row := rows[state]) and state in mass:
            if state in row:
                row = {target: weight for target, weight in row.items() if target != state} or {NOWHERE: 1}
            _spread(mass, mass.pop(state), row, budget)
    return _weights(mass)


def _in_order(rows: Sequence[Row], start: int) -> list[list[int]]:
    """The components, each before those that it leads to. Most runs only go forward, and then need no search."""
    if start == 0 and not any(to < state and rows[to] for state, row in enumerate(rows) for to in row):
        return [[state] for state, row in enumerate(rows) if row]
    return list(components([start], rows.__getitem__))[::-1]


def _spread(mass: dict[int, Mass], share: Mass, row: Row, budget: Budget) -> None:
    numerator, denominator = share[0], share[1] * sum(row.values())
    if (bits := denominator.bit_length()) > 2048:
        budget.spend(len(row) * (bits >> 11))
    for target, weight in row.items():
        held = mass.get(target)
        if held is None:
            mass[target] = numerator * weight, denominator
        elif held[1] == denominator:
            mass[target] = held[0] + numerator * weight, denominator
        else:
            common = math.gcd(held[1], denominator)
            scale = denominator // common
            mass[target] = held[0] * scale + numerator * weight * (held[1] // common), held[1] * scale


def _total(masses: Iterable[Mass]) -> Mass:
    total = sum(Fraction(*mass) for mass in masses)
    return total.numerator, total.denominator


def _weights(mass: Mapping[int, Mass]) -> Row:
    common = math.lcm(*(denominator for _, denominator in mass.values()))
    return _reduced({state: numerator * (common // denominator) for state, (numerator, denominator) in mass.items()})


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
