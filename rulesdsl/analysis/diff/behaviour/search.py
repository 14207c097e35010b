"""Counterexample search: looks for a situation in which two versions differ, simplest first.

Each situation tried leaves alternatives: the same picks up to some point, then another value. Together they cover all
situations exactly once, so when none is left, all have been tried. A deep difference may be far down that list, so
some effort goes to random situations, with and without a map; one found that way is simplified afterwards.
"""

import heapq
import itertools
import random
from collections.abc import Iterator, Sequence

from rulesdsl.analysis.diff.behaviour.domains import NEEDS_MAP
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, Choices, LazySituation, SearchScenario
from rulesdsl.analysis.diff.behaviour.trials import NOT_MODELLED, Trials

BARE = SearchScenario()

_MOST_WAITING = 200_000


class Agenda:
    """Mutable. The situations still to try, by how many values are not the simplest."""

    def __init__(self) -> None:
        self._serial = itertools.count()
        self._heap: list[tuple[int, int, int, LazySituation | None, int, int]] = [(0, 0, 0, None, 0, 0)]
        self._cost = 0, 0
        self.overflowed = False

    def __bool__(self) -> bool:
        return bool(self._heap)

    def take(self) -> Choices:
        odd, ranks, _, source, place, rank = heapq.heappop(self._heap)
        self._cost = odd, ranks
        if source is None:
            return {}
        variable, options = source.open[place]
        if rank + 1 < len(options):  # the next value waits its turn only now, which keeps the heap small
            heapq.heappush(self._heap, (odd, ranks + 1, next(self._serial), source, place, rank + 1))
        later = {each for each, _ in source.open[place:]}
        return {each: option for each, option in source.chosen.items() if each not in later} | {variable: options[rank]}

    def add(self, tried: LazySituation) -> None:
        """`tried` must have been made from what `take` gave last."""
        if len(self._heap) > _MOST_WAITING:
            self.overflowed = True
            return
        for place, (_, options) in enumerate(tried.open):
            if len(options) > 1:
                heapq.heappush(self._heap, (self._cost[0] + 1, self._cost[1] + 1, next(self._serial), tried, place, 1))


class Search:
    """Mutable, so that it can be given more effort later."""

    def __init__(
        self, trials: Trials, scenarios: Iterator[SearchScenario], calls: Iterator[tuple[SearchScenario, Choices]]
    ) -> None:
        self.trials = trials
        self._agenda = Agenda()
        self._dice = random.Random(0)
        self._more_scenarios = scenarios
        self._more_calls = calls
        self._calls: list[tuple[SearchScenario, Choices]] = []
        self.uses_examples = False  # whether to run the examples for situations, which is slow to begin
        self.scenarios: list[SearchScenario] = []
        self.doubts: dict[str, None] = {}
        self.tried = 0  # in order
        self.probed = 0  # at random
        self.affected: list[LazySituation] = []  # of those tried in order
        self.lucky: list[LazySituation] = []  # of those tried at random

    @property
    def covered(self) -> bool:
        return not (self._agenda or self._agenda.overflowed or self.doubts)

    @property
    def exhausted(self) -> bool:
        """Every situation has been tried, though that may be no proof."""
        return not (self._agenda or self._agenda.overflowed) and NOT_MODELLED.issuperset(self.doubts)

    def run(self, effort: int, to_first: bool = True) -> None:
        """Go on until `effort` more is spent, all is covered or, with `to_first`, one more difference is found."""
        stop, found = self.trials.effort + effort, len(self.affected) + len(self.lucky)
        in_order = at_random = 0
        while (now := self.trials.effort) < stop and not self.exhausted:
            if to_first and len(self.affected) + len(self.lucky) > found:
                return
            if not to_first and (self.doubts or self._agenda.overflowed):
                return
            # While all may yet be covered, most of the effort goes to that.
            if self._agenda and (not to_first or in_order <= (at_random if self.doubts else 4 * at_random + 2_000)):
                self._try_next()
                in_order += self.trials.effort - now
            else:
                self._probe()
                at_random += self.trials.effort - now

    def _try_next(self) -> None:
        situation = self.trials.situation(BARE, self._agenda.take())
        self.tried += 1
        if self.trials.differs(situation):
            self.affected.append(situation)
        self.doubts |= situation.doubts
        self._agenda.add(situation)

    def _probe(self) -> None:
        self.probed += 1
        situation = self._from_an_example() or self.trials.situation(self._scenario(), {}, self._dice)
        if self.trials.differs(situation):
            self.lucky.append(situation)
        self.doubts |= situation.doubts

    def _from_an_example(self) -> LazySituation | None:
        """Each as it stands; when there are no more, variations of them."""
        if self.uses_examples and (call := next(self._more_calls, None)):
            self._calls.append(call)
            return self.trials.situation(*call)
        if not self._calls or self._dice.random() < 0.4:
            return None
        scenario, arguments = self._dice.choice(self._calls)
        kept = {each: option for each, option in arguments.items() if self._dice.random() < 0.85}
        return self.trials.situation(scenario, kept, self._dice)

    def _scenario(self) -> SearchScenario:
        if NEEDS_MAP not in self.doubts or self._dice.random() < 0.15:
            return BARE
        if self.probed > 12 * len(self.scenarios) ** 1.4 and (scenario := next(self._more_scenarios, None)):
            self.scenarios.append(scenario)
            self.trials.overhead += len(scenario.text or "") // 2  # reading one costs as much as many trials
            return scenario
        return self._dice.choice(self.scenarios or [BARE])

    def simplified(self, situation: LazySituation) -> LazySituation:
        """Let each value in turn go back to the simplest, if the versions still differ."""
        stop = self.trials.effort + 40_000
        choices = unusual(situation)
        for variable in list(choices):
            fewer = {each: option for each, option in choices.items() if each != variable}
            if self.trials.effort > stop:
                break
            if _is_coherent(situation, fewer) and self.trials.differs(
                simpler := self.trials.situation(situation.scenario, fewer)
            ):
                situation, choices = simpler, fewer
        return situation


def unusual(situation: LazySituation) -> Choices:
    usual = {variable for variable, options in situation.open if situation.chosen[variable] == options[0]}
    return {
        variable: option
        for variable, option in situation.chosen.items()
        if variable not in usual or option.units or variable[0] == PARAMETER
    }


def _is_coherent(situation: LazySituation, choices: Choices) -> bool:
    """No unit may be dropped, since other values may refer to it."""
    units: Sequence[str] = [unit for option in choices.values() for unit, _ in option.units]
    return {*units, *situation.scenario.setup.units} >= situation.units.keys()
