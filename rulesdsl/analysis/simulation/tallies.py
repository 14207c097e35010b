"""A histogram of how runs have ended, in bounded space, with its mean and confidence intervals.

The first so many distinct values each get a count, and later ones only go into the mean. So a tally depends on the
order in which values first appear, and on nothing else: not on how the runs were grouped on their way here.
"""

import math
from collections import Counter
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.simulation.intervals import student, wilson
from rulesdsl.kernel.values import Value

MOST_VALUES = 10_000
OTHER_REASONS = "for other reasons"

_MOST_REASONS = 100
_GRAIN = 10**30  # sums are kept in whole grains, since a sum of ever new fractions would grow without end


@attrs.define
class Tally:
    """Mutable, so that what has been counted survives an interruption."""

    most: int = MOST_VALUES
    outcomes: Counter[Value] = attrs.Factory(Counter)
    ended: int = 0  # runs that gave a value
    others: int = 0  # those whose values found no room in `outcomes`
    refusals: Counter[str] = attrs.Factory(Counter)
    failed: int = 0
    _other_sums: tuple[int, int] | None = (0, 0)  # of the others' grains and their squares, while all are numbers

    @property
    def runs(self) -> int:
        return self.ended + self.refusals.total() + self.failed

    def add(self, value: Value, count: int = 1) -> None:
        self.ended += count
        if value in self.outcomes or len(self.outcomes) < self.most:
            self.outcomes[value] += count
            return
        self.others += count
        if self._other_sums and is_number(value):
            total, squares, grains = *self._other_sums, _grains(value)
            self._other_sums = total + count * grains, squares + count * grains**2
        else:
            self._other_sums = None

    def refuse(self, reason: str, count: int = 1) -> None:
        has_room = reason in self.refusals or len(self.refusals) < _MOST_REASONS
        self.refusals[reason if has_room else OTHER_REASONS] += count

    def mean(self) -> tuple[Fraction, Fraction | None] | None:
        """Of the runs that ended, if all gave numbers; and, from two runs on, half the width of Student's interval."""
        counts: Any = self.outcomes
        if not counts or not self._other_sums or not all(map(is_number, counts)):
            return None
        runs, (total, squares) = self.ended, self._other_sums
        mean = (sum(value * count for value, count in counts.items()) + Fraction(total, _GRAIN)) / runs
        if runs < 2:
            return mean, None
        total += sum(count * _grains(value) for value, count in counts.items())
        squares += sum(count * _grains(value) ** 2 for value, count in counts.items())
        error = math.isqrt((runs * squares - total**2) // (runs * runs * (runs - 1)))
        return mean, Fraction(error, _GRAIN) * Fraction(student(runs - 1))  # it may outgrow a float


def is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def _grains(number: Any) -> int:
    grains: int = round(number * _GRAIN)
    return grains


def rate(count: int, runs: int, failed: int = 0) -> tuple[float, float]:
    """The interval of an outcome's chance. A run that failed might have had that outcome, had it gone on."""
    return wilson(count, runs)[0], wilson(count + failed, runs)[1]
