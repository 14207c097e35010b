"""Looks for a difference among the calls that the examples and random games were seen to make."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.runner import LIMITS, passed
from rulesdsl.analysis.diff.behaviour.seen_calls import SeenCall, SeenCalls
from rulesdsl.analysis.diff.behaviour.situations import LazySituation, SearchScenario
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.analysis.odds.walker import WORK_PER_EFFORT
from rulesdsl.book import code
from rulesdsl.engine.errors import STOPS
from rulesdsl.engine.worlds import BaseWorld, RunWorld

_PARTS = 4
_FIRST_TRIAL = 5_000  # for what the sieve has let through


class Sighting(NamedTuple):
    call: SeenCall
    situation: LazySituation


class Lookout:
    """Mutable. It remembers when a value differed, since the flowchart that was then running is worth a look."""

    def __init__(self, calls: SeenCalls) -> None:
        self._calls = calls
        self._telling: list[SeenCall] = []
        self._unsifted: tuple[Trials, Iterator[Sequence[SeenCall]]] | None = (
            None  # more calls of the last that differed
        )

    def sightings(self, trials: Trials, effort: int, only_likely: bool) -> Iterator[Sighting]:
        """No one source of calls may take more than a part of the effort."""
        subject, last = trials.subject, trials.effort + effort
        is_value = subject.aspect is Aspect.WHOLE and not subject.runs
        if subject.signatures[1] is None:
            return
        wants_odds = only_likely and subject.runs and _rolls(trials)
        sources = self._calls.by_source(subject.thing.name, only_likely and not wants_odds)
        for number, calls in enumerate(sources):
            stop = min(last, trials.effort + effort // (1 if trials.ways else _PARTS))
            if is_value:
                likely = self._with_other_values(trials, calls, stop)
                self._unsifted = (trials, sources) if likely else self._unsifted
            else:
                if wants_odds and number:
                    self._sift_on(effort // _PARTS)
                likely = self._likeliest_first(calls, only_likely)
            stop += _FIRST_TRIAL if is_value else 0
            for call in likely:
                if trials.effort >= stop:
                    break
                if position := self._calls.position(call):
                    trials.overhead += len(position.cells) // 4
                    situation = trials.situation(SearchScenario(position, None, ""), call.choices)
                    if trials.differs(situation):
                        yield Sighting(call, situation)
            if trials.effort >= last:
                return

    def _sift_on(self, effort: int) -> None:
        """A value's own look ends at its first witness, which may be from a call that no flowchart made."""
        if self._unsifted:
            trials, sources = self._unsifted
            self._with_other_values(trials, next(sources, ()), trials.effort + effort)

    def _with_other_values(self, trials: Trials, calls: Sequence[SeenCall], last: int) -> list[SeenCall]:
        """A sieve that is far quicker than a trial, and is not trusted."""
        name, bases = trials.subject.thing.name, dict[tuple[int, int], BaseWorld]()

        def value(index: int, call: SeenCall) -> Any:
            program = trials.versions[index].program
            if (index, call.run) not in bases:
                bases[index, call.run] = program.base_world(call.world.base.setup, LIMITS)
            world = RunWorld(bases[index, call.run], call.world)
            try:
                return program.function(name)(world, *program.arguments(name, passed(call.arguments)))
            except STOPS as stop:
                return type(stop)
            finally:
                trials.overhead += 1 + (LIMITS.work - world.fuel) // WORK_PER_EFFORT

        tried = itertools.takewhile(lambda _: trials.effort < last, calls)
        found = [call for call in tried if value(0, call) != value(1, call)]
        self._telling += found
        return found

    def _likeliest_first(self, calls: Sequence[SeenCall], alone: bool) -> list[SeenCall]:
        """The last call before each telling one in its run, and then unless `alone` the rest."""
        times = [call.time for call in calls]
        before = ((calls[at - 1], it) for it in self._telling if (at := bisect.bisect_right(times, it.time)))
        likely = dict.fromkeys(call for call, telling in before if call.run == telling.run)
        return list(likely if alone else likely | dict.fromkeys(calls))


def _rolls(trials: Trials) -> bool:
    routine = trials.versions[1].book.routines[trials.subject.thing.name]
    return any(isinstance(node, code.Roll) for node in code.walk(routine))
