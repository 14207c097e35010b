"""Accumulates a study's results for one situation, in a space that does not grow with the number of runs."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.analysis.measure import LENGTH, Measure
from rulesdsl.analysis.simulation.intervals import wilson
from rulesdsl.analysis.simulation.tallies import MOST_VALUES, Tally, is_number
from rulesdsl.analysis.simulation.trials import Alike, FailedRun, Finish, RefusedRun, Trial
from rulesdsl.kernel.values import Value

Outcome: TypeAlias = Value | RefusedRun

_LEAST_FAILURES = 10
_MOST_FAILING = 0.1  # of the games; beyond that the rates mean little, and endless games are slow to give up


@attrs.define
class Failures:
    """Mutable. The runs that failed for one reason, and the first of them."""

    failed: FailedRun
    first: int
    runs: int = 0


class Counts:
    """Mutable. For one version of the rules: a tally for each measure."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.measures = measures
        # The limit on pauses bounds a game's length.
        self.tallies = [Tally(sys.maxsize if each is LENGTH else MOST_VALUES) for each in measures]
        self.failures: dict[Hashable, Failures] = {}

    def add(self, finish: Finish, first: int, runs: int) -> None:
        for place, tally in enumerate(self.tallies):
            if isinstance(finish, tuple):
                tally.add(finish[place], runs)
            elif isinstance(finish, RefusedRun):
                tally.refuse(finish.reason, runs)
            else:
                tally.failed += runs
        if isinstance(finish, FailedRun):
            reason = None if finish.endless else (finish.diagnostic.span,)  # where an endless game is stopped is chance
            self.failures.setdefault(reason, Failures(finish, first)).runs += runs


@attrs.define
class Pairing:
    """Mutable. How one measure differs, run by run, between two versions."""

    differing: int = 0
    first: int | None = None  # of those
    gained: Counter[Outcome] = attrs.Factory(Counter)  # by the new version
    lost: Counter[Outcome] = attrs.Factory(Counter)
    changes: Tally = attrs.Factory(Tally)  # new minus old, where both are numbers


class StudyCounts:
    """Mutable. `versions` has the rulebook's counts, and then those of the one that it is set against."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self.runs = 0
        self.versions = [Counts(trial.counted) for trial in trials]
        self.pairings = [Pairing() for _ in trials[0].counted] if len(trials) > 1 else []

    @property
    def is_hopeless(self) -> bool:
        failed = max(counts.tallies[0].failed for counts in self.versions)
        return failed >= _LEAST_FAILURES and wilson(failed, self.runs)[0] > _MOST_FAILING

    def add(self, alike: Alike) -> None:
        self.runs += alike.runs
        for counts, finish in zip(self.versions, alike.finishes, strict=True):
            counts.add(finish, alike.first, alike.runs)
        for place in range(len(self.pairings)):
            self._pair(place, alike)

    def _pair(self, place: int, alike: Alike) -> None:
        pairing, tallies = self.pairings[place], [counts.tallies[place] for counts in self.versions]
        pair: list[Any] = [each[place] if isinstance(each, tuple) else each for each in alike.finishes]
        new, old = pair
        if is_number(new) and is_number(old):
            pairing.changes.add(new - old, alike.runs)
        if new == old or (isinstance(new, FailedRun) and isinstance(old, FailedRun)):
            return
        pairing.differing += alike.runs
        pairing.first = alike.first if pairing.first is None else pairing.first
        for outcome, moved in ((new, pairing.gained), (old, pairing.lost)):
            if any(has_count(tally, outcome) for tally in tallies):  # which keeps these as small as the tallies
                moved[outcome] += alike.runs


def has_count(tally: Tally, outcome: Any) -> bool:
    return outcome.reason in tally.refusals if isinstance(outcome, RefusedRun) else outcome in tally.outcomes
