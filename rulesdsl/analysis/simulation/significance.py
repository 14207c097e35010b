"""Significance tests: whether a side leads, and whether two versions differ, by more than chance would give.

A verdict on chances rests on an exact test, so that it can be trusted after a handful of games too. It holds however
the games that failed would have ended, and allows for having picked the most striking of several outcomes. One on a
mean is about the runs that gave a number under both versions.
"""

from collections.abc import Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.simulation.counts import Outcome, Pairing, StudyCounts
from rulesdsl.analysis.simulation.intervals import CONFIDENCE, at_least, tango, wilson
from rulesdsl.analysis.simulation.tallies import OTHER_REASONS, Tally
from rulesdsl.analysis.simulation.trials import RefusedRun
from rulesdsl.book.types import EnumType, without_none

_RISK = 1 - CONFIDENCE


@attrs.frozen
class Lead:
    """Of the side that has won most."""

    side: str
    wins: int
    decided: int  # games that some side won
    interval: tuple[float, float]  # of its share of those
    p: float

    @property
    def beyond_chance(self) -> bool:
        return self.p < _RISK


def sides_of(measure: Measure) -> tuple[str, ...]:
    """Those that can win, if the measure is a result that names a side."""
    inner = without_none(measure.type) if measure.is_result and measure.type else None
    return inner.members if isinstance(inner, EnumType) and inner.name == "Side" else ()


def lead(tally: Tally, sides: Sequence[str]) -> Lead | None:
    decided = sum(tally.outcomes[side] for side in sides)
    if not decided or len(sides) < 2:
        return None
    side = max(sides, key=tally.outcomes.__getitem__)
    wins, most = tally.outcomes[side], decided + tally.failed
    interval = wilson(wins, most)[0], wilson(wins + tally.failed, most)[1]
    return Lead(side, wins, decided, interval, min(1.0, len(sides) * at_least(wins, most, 1 / len(sides))))


@attrs.frozen
class EstimatedShift:
    """The change in one outcome's chance."""

    gained: int
    lost: int
    change: Fraction
    interval: tuple[float, float]
    p: float

    @property
    def beyond_chance(self) -> bool:
        return self.p < _RISK


@attrs.frozen
class Comparison:
    """Of one measure, new minus old."""

    runs: int
    differing: int
    first: int | None
    shifts: dict[Outcome, EstimatedShift]  # none at all, if there were too many values to count
    mean: tuple[Fraction, Fraction | None] | None  # of the change, with its margin
    beyond_chance: bool  # the change in the mean if there is one, or else some shift

    @property
    def p(self) -> float | None:
        return None if self.mean or not self.shifts else min(shift.p for shift in self.shifts.values())


def compare(study: StudyCounts, place: int) -> Comparison:
    pairing, (new, old) = study.pairings[place], (counts.tallies[place] for counts in study.versions)
    moved = len(pairing.gained.keys() | pairing.lost.keys())
    tests = moved if moved > 2 else 1  # what one of two outcomes gains, the other loses
    shifts = {each: _shift(pairing, each, new, old, tests, study.runs) for each in _outcomes(study, place)}
    mean = pairing.changes.mean() if new.mean() and old.mean() else None
    if mean:
        # So few changes could all go one way by the toss of a coin, whatever Student's interval makes of them.
        enough = 2 * 0.5 ** (pairing.changes.ended - pairing.changes.outcomes[0]) < _RISK
        beyond = enough and mean[1] is not None and abs(mean[0]) > mean[1]
    else:
        beyond = any(shift.beyond_chance for shift in shifts.values())
    return Comparison(study.runs, pairing.differing, pairing.first, shifts, mean, beyond)


def _outcomes(study: StudyCounts, place: int) -> list[Outcome]:
    measure, (new, old) = study.versions[0].measures[place], (counts.tallies[place] for counts in study.versions)
    reasons = new.refusals | old.refusals
    if new.others or old.others or OTHER_REASONS in reasons:
        return []
    return [*measure.in_order({*new.outcomes, *old.outcomes, *sides_of(measure)}), *map(RefusedRun, reasons)]


def _shift(pairing: Pairing, outcome: Outcome, new: Tally, old: Tally, tests: int, runs: int) -> EstimatedShift:
    gained, lost = pairing.gained[outcome], pairing.lost[outcome]
    low, high = tango(gained, lost, runs)
    interval = max(-1.0, low - old.failed / runs), min(1.0, high + new.failed / runs)
    # McNemar's exact test, with each failed game of the version that is behind counted against the verdict.
    ahead, behind, doubtful = (gained, lost, old.failed) if gained >= lost else (lost, gained, new.failed)
    ahead, behind = max(0, ahead - doubtful), behind + doubtful
    p = min(1.0, tests * 2 * at_least(ahead, ahead + behind, 0.5))
    return EstimatedShift(gained, lost, Fraction(gained - lost, runs), interval, p)
