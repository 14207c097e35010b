"""Works out how an attack, or any other answer, may come out: exactly if it can go few ways, and else by sampling.

All its lines are run on together, a roll at a time, and those that have come to the same position are merged. Whenever
there would be too many, some are drawn to stand for the rest.
"""

import collections
import copy
import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import attrs

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.events import Answered, Called, Changed, Event, Returned
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Roll
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.previews.imagination import (
    Hazard,
    Imagination,
    Line,
    Stop,
    action_of,
    begins_phase,
    declining,
    is_expiry,
    is_menu,
)
from rulesdsl.play.questions.answers import chance_answer, is_on_offer, random_choice
from rulesdsl.play.telling.futures import falls
from rulesdsl.play.views.hidden_world import HIDDEN

SAMPLES = 200  # the most lines that are run on from one roll to the next
_RUNS_AT_FULL_SIZE, _FEWER_SAMPLES = 600, 80  # a long fight goes on with fewer
_MOST_ROUNDS = 60
_MOST_SUBSETS = 40
_GRAIN = 1 << 32


class Extent:
    """Mutable. It watches a line for the end of what one answer has set going.

    That is the end of its action. With no action, it is when the flowchart in which the dice came to be rolled ends, or
    asks for something new. A "no" that has its effect without dice is over when the flowchart that asked ends.
    """

    def __init__(self, pause: Stop, answer: Value) -> None:
        self.action, self._span = action_of(pause, answer), pause.site.span
        self.has_rolled = self.is_settled = self._has_changed = False
        self._is_no = answer is False
        self._depth = self._floor = 0

    def afresh(self) -> "Extent":
        twin = copy.copy(self)
        twin.has_rolled, twin._depth, twin._floor = False, 0, 0
        twin.is_settled = twin._has_changed = False
        return twin

    def watch(self, event: Event, _: Machine) -> bool:
        if type(event) is Called:
            self._depth += 1
        elif type(event) is Answered:
            self.has_rolled = self.has_rolled or isinstance(event.pause, Roll | Draw)
        elif type(event) is Changed:
            self._has_changed = self._has_changed or not (event.quiet or is_expiry(event))
        elif type(event) is Returned:
            self._depth -= 1
            if self.action:
                return event.site.routine == self.action
            if self.has_rolled:
                return self._depth < self._floor
            if self._is_no and self._has_changed and self._depth < 0 == self._floor:
                self.is_settled = True
                return True
            self._floor = min(self._floor, self._depth)
        return begins_phase(event)

    def is_over_at(self, stop: Stop | None) -> bool:
        if stop is None or self.action or isinstance(stop, Roll | Draw):
            return stop is None
        if is_menu(stop) or stop.site.span == self._span:
            return True
        return self.has_rolled and self._depth <= self._floor and declining(stop) is not ABSENT

    def assume(self, stop: Stop, _: Machine) -> Value | Absent:
        return ABSENT if self.is_over_at(stop) else declining(stop)


class Branch(NamedTuple):
    line: Line
    extent: Extent

    def given(self, imagination: Imagination, answer: Value, declines: bool = True) -> "Branch":
        """Unless it `declines` them, it waits at the choices that could be declined."""
        extent = copy.copy(self.extent)
        return Branch(imagination.follow(self.line, answer, extent.assume if declines else None, extent.watch), extent)

    @property
    def is_over(self) -> bool:
        return self.extent.is_over_at(self.line.stop)


def retraced(imagination: Imagination, start: Line, branch: Branch, since: Line) -> Branch | None:
    """A branch of another imagination in this one, where `start` stands for `since`."""
    again = Branch(start, branch.extent.afresh())
    for line in branch.line.since(since):
        stop = again.line.stop
        if not (imagination.is_own(stop) and is_on_offer(stop, line.answer)):
            return None
        again = again.given(imagination, line.answer, declines=False)
    return again


@attrs.define
class Forecast:
    ends: list[tuple[Fraction, Line]] = attrs.Factory(list)
    is_exact: bool = True
    unknown: Fraction = Fraction(0)  # the chance of the lines that failed, or were not followed to their end
    is_redealt: bool = False  # what the side cannot see was guessed at
    has_skipped: bool = False
    has_rolled: bool = False
    has_declined: bool = False  # a choice that could be declined was
    has_guessed: bool = False  # a choice that cannot be declined was made at random
    hazards: set[Hazard] = attrs.Factory(set)


def forecast(imagination: Imagination, start: Branch, gives_up: bool = False) -> Forecast:
    """If it `gives_up`, it does so once some line has had to leave a flowchart unfinished."""
    found, dice, runs = Forecast(), Dice.seeded(0), 0
    waiting = _sorted_out(imagination, [(Fraction(1), start)], found)
    for _ in range(_MOST_ROUNDS):
        if not waiting or imagination.is_spent or (gives_up and found.has_skipped):
            break
        ways = [(p * q, branch, answer) for p, branch in waiting for answer, q in _answers(branch, found, dice)]
        most = SAMPLES if runs < _RUNS_AT_FULL_SIZE else _FEWER_SAMPLES
        if len(ways) > most:
            ways, found.is_exact = _sample(ways, most, dice), False
        runs += len(ways)
        waiting = _sorted_out(imagination, [(p, it.given(imagination, answer)) for p, it, answer in ways], found)
    found.unknown += sum(p for p, _ in waiting)
    return found


def _sorted_out(
    imagination: Imagination, branches: Sequence[tuple[Fraction, Branch]], found: Forecast
) -> list[tuple[Fraction, Branch]]:
    """Those that go on, with equal ones merged. The others are added to what is `found`."""
    merged: dict[Hashable, tuple[Fraction, Branch]] = {}
    for p, branch in branches:
        found.hazards |= branch.line.hazards
        found.has_declined |= not branch.line.hazards.isdisjoint({Hazard.OTHER_SIDE, Hazard.QUESTION})
        found.has_skipped |= bool(branch.line.skipped)
        found.has_rolled |= branch.extent.has_rolled
        if branch.line.has_failed:
            found.unknown += p
        elif branch.is_over:
            found.ends.append((p, branch.line))
        else:
            state = imagination.state_of(branch.line)
            earlier, first = merged.get(state, (Fraction(0), branch))
            merged[state] = earlier + p, first
    return list(merged.values())


def _answers(branch: Branch, found: Forecast, dice: Dice) -> Iterator[tuple[Value, Fraction]]:
    stop = branch.line.stop
    assert stop is not None
    ways: dict[Value, int]
    if isinstance(stop, Draw) and any(each is HIDDEN for each in stop.items):
        yield HIDDEN, Fraction(1)
        return
    if isinstance(stop, Roll | Draw):
        ways = dict(falls(stop).items() if isinstance(stop, Roll) else collections.Counter(stop.items).items())
        if not ways:
            ways, found.is_exact = collections.Counter(chance_answer(stop, dice) for _ in range(SAMPLES)), False
    elif (decline := declining(stop)) is not ABSENT:
        ways = {decline: 1}
        found.has_declined = True
    elif isinstance(stop, Decision):
        ways = dict.fromkeys(stop.options, 1)
        found.has_guessed |= len(ways) > 1
    else:
        sizes, found.has_guessed = range(stop.low, stop.high + 1), True
        if sum(math.comb(len(stop.options), size) for size in sizes) <= _MOST_SUBSETS:
            ways = collections.Counter(each for size in sizes for each in itertools.combinations(stop.options, size))
        else:
            ways, found.is_exact = collections.Counter(random_choice(stop, dice) for _ in range(_MOST_SUBSETS)), False
    total = sum(ways.values())
    yield from ((answer, Fraction(count, total)) for answer, count in ways.items())


def _sample(
    ways: Sequence[tuple[Fraction, Branch, Value]], size: int, dice: Dice
) -> list[tuple[Fraction, Branch, Value]]:
    """One from each of so many equal slices of their chance."""
    total = sum(p for p, _, _ in ways)
    marks = collections.deque((each + dice.below(_GRAIN) / _GRAIN) / size for each in range(size))
    drawn, reached = [], 0.0
    for place, (p, branch, answer) in enumerate(ways, 1):
        reached, times = reached + float(p / total), 0
        while marks and (marks[0] < reached or place == len(ways)):
            marks.popleft()
            times += 1
        if times:
            drawn.append((Fraction(total * times, size), branch, answer))
    return drawn
