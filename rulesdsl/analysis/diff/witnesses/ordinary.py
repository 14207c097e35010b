"""Gives a made-up witness ordinary numbers: as on the scenarios' counters, or else from the middle of a range."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulesdsl.analysis.diff.behaviour.domains import Candidate, middle_of
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.book.types import Range, without_none
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, cell_home

_MOST_TRIED = 6  # values for one cell
_EFFORT = 20_000


class OrdinaryValues:
    def __init__(self, setups: Iterable[Setup]) -> None:
        printed: dict[str, list[int]] = defaultdict(list)
        for (key, _), value in (item for setup in setups for item in setup.cells.items()):
            if type(value) is int:
                printed[key].append(value)
        self._medians = {key: statistics.median_low(values) for key, values in printed.items()}

    def given_to(self, trials: Trials, situation: LazySituation) -> LazySituation:
        """Each number that a counter must have is moved towards the ordinary, as long as the versions still differ."""
        stop, may_fail = trials.effort + _EFFORT, trials.fails(situation)
        for cell in list(situation.chosen):
            for value in self._likelier(situation, cell):
                if trials.effort > stop:
                    return situation
                tried = trials.situation(situation.scenario, {**situation.chosen, cell: Candidate(value)})
                if trials.differs(tried) and (may_fail or not trials.fails(tried)):
                    situation = tried
                    break
        return situation

    def _likelier(self, situation: LazySituation, cell: Cell) -> Iterator[int]:
        """Than the value that it has, the likeliest first."""
        now = situation.chosen[cell].value
        if type(now) is not int or cell_home(cell) != Home.UNIT or cell in situation.scenario.setup.cells:
            return
        slots = [each for each in situation.slots(cell) if each]
        ranges = [type_ for slot in slots if isinstance(type_ := without_none(slot.type), Range)]
        if any(slot.has_start for slot in slots) or not (ranges or cell[0] in self._medians):
            return
        usual = self._medians[cell[0]] if cell[0] in self._medians else middle_of(ranges[-1])
        near = sorted(range(usual - _MOST_TRIED, usual + _MOST_TRIED + 1), key=lambda value: abs(value - usual))
        allowed = [value for value in near if all(each.low <= value <= each.high for each in ranges)]
        yield from (value for value in allowed[:_MOST_TRIED] if abs(value - usual) < abs(now - usual))
