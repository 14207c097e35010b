"""Enumerates the distinct results of one roll or free choice, each with the number of ways to get it."""

import collections
import itertools
import math
from collections.abc import Iterator

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.engine.pauses import Decision, Roll, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.answers import in_option_order

Weighted = list[tuple[Value, int]]


def faces_of(roll: Roll) -> list[tuple[int, int]]:
    """Each with its copies, the highest first."""
    copies = dict.fromkeys(sorted(roll.faces, reverse=True), 0)
    for face in roll.faces:
        copies[face] += 1
    return list(copies.items())


def of_roll(roll: Roll, budget: Budget) -> Weighted:
    faces = faces_of(roll)
    if not roll.pool:
        return list(_sums(faces, roll.count, budget).items())
    if math.comb(roll.count + len(faces) - 1, roll.count) * (1 + roll.count // 16) > budget.limit:
        budget.exceeded(f"`roll {roll}` has more than {budget.limit:,} states")
    return list(_pools(faces, roll.count))


def _sums(faces: list[tuple[int, int]], count: int, budget: Budget) -> dict[int, int]:
    """One die at a time, so the cost follows the number of totals."""
    totals = dict(faces) if count else {0: 1}
    for rolled in range(1, count):
        budget.spend(len(totals) * len(faces) * (1 + rolled // 200) // 16)
        longer: dict[int, int] = {}
        for total, ways in totals.items():
            for face, copies in faces:
                longer[total + face] = longer.get(total + face, 0) + ways * copies
        totals = longer
    return totals


def _pools(faces: list[tuple[int, int]], count: int) -> Iterator[tuple[Value, int]]:
    """Each sorted pool once, weighted by the number of orders that give it."""
    pending: list[tuple[tuple[int, ...], int, int]] = [((), 0, 1)]
    while pending:
        pool, place, ways = pending.pop()
        left = count - len(pool)
        if not left:
            yield pool, ways
            continue
        face, copies = faces[place]
        for taken in [left] if place == len(faces) - 1 else range(left + 1):
            pending.append((pool + (face,) * taken, place + 1, ways * math.comb(left, taken) * copies**taken))


def of_choice(pause: Decision | Selection, budget: Budget) -> Weighted:
    """In the order in which ties are broken: for subsets, taking an item comes before leaving it."""
    if isinstance(pause, Decision):
        return [(option, 1) for option in pause.options]
    count, sizes = len(pause.options), range(pause.low, pause.high + 1)
    if any(total > budget.limit for total in itertools.accumulate(math.comb(count, size) for size in sizes)):
        budget.exceeded(f'"{pause.prompt}" has more than {budget.limit:,} answers')
    subsets = [places for size in sizes for places in itertools.combinations(range(count), size)]
    subsets.sort(key=lambda places: (*places, count))
    answers = (in_option_order(pause, [pause.options[place] for place in places]) for places in subsets)
    return list(collections.Counter(answers).items())
