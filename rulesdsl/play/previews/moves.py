"""Finds the cheapest way for a unit to each hex where it can end a plain move.

It is Dijkstra's search, with the rules themselves for the edges. A step is first run only as far as the unit's arrival,
which tells its price; the rest of it, and the next question, are worked out only for the best step into each hex.
"""

import heapq
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.base.source import Span
from rulesdsl.book.types import Plain
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Answered, Changed, Event, Returned
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Frame, Refusal, Roll, Selection, frames_from
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, HEX, SIDE, STACK, Absent, peek
from rulesdsl.play.previews.approaches import Approach, Obstacle, Opening, is_of_places
from rulesdsl.play.previews.costs import Tariff, gap
from rulesdsl.play.previews.imagination import (
    Hazard,
    Imagination,
    Line,
    Pick,
    Stop,
    action_of,
    begins_phase,
    declining,
    is_declining,
    is_expiry,
    is_menu,
    net_writes,
)
from rulesdsl.play.questions.answers import lone_answer

_MOST_MISSES = 4  # hexes that are tried, before a decision is taken not to be about where to go
_MOST_CHOICES = 3  # that build one step
_MOST_ASIDES = 8  # questions that are answered in the course of one step
_LOW, _HIGH = 0, -1  # the ends of a die. One of them usually goes well


@attrs.frozen(eq=False)
class Way:
    """A unit's move, as far as some hex."""

    line: Line
    opening: Opening
    path: tuple[str, ...] = ()
    price: Number = 0
    hazards: tuple[tuple[str, Hazard], ...] = ()  # each with the hex that is being entered
    passed: int = 0  # how many of the waypoints
    tallies: Mapping[str, tuple[Number, Number]] = attrs.field(factory=dict)  # the move's locals, as they were and are
    last: Line | None = None  # where its last step began
    goes_on: bool = True  # the rules now ask for the next step of this move

    @property
    def rank(self) -> tuple[Number, int, int]:
        return self.price, len(self.hazards), len(self.path)


class _Step:
    """Mutable: what is seen of one step as it is run, and what is assumed in it."""

    def __init__(self, search: "MoveSearch", origin: Line, luck: int, until: Value | Absent) -> None:
        """It is cut short when the unit comes to `until`, or to any hex if that is None."""
        self._search, self._origin, self._luck, self._until = search, origin, luck, until
        self.path: list[str] = []
        self.decision: Decision | None = None  # the last before the unit moved
        self.answer: Value = None
        self.last_frame: Frame | None = None  # of the flowchart that asked, if it has ended

    @property
    def is_under_way(self) -> bool:
        return bool(self.path) or (is_of_places(self.decision) and self.answer is not None)

    def watch(self, event: Event, machine: Machine) -> bool:
        if type(event) is Changed:
            if event.cell[0] != HEX or event.cell[1] != self._search.unit or event.new is None:
                return False
            self.path.append(str(event.new))
            return self._until in (None, event.new)
        if type(event) is Answered and isinstance(event.pause, Decision) and not self.is_under_way:
            if event.pause.side == self._search.imagination.side:
                self.decision, self.answer = event.pause, event.answer
        elif type(event) is Returned and self.decision and event.site.routine == self.decision.site.routine:
            self.last_frame = self.last_frame or machine.asked_from
        return begins_phase(event)

    def assume(self, stop: Stop, machine: Machine) -> Value | Absent:
        if not self.is_under_way:
            return ABSENT if is_declining(self.answer) else self._search.let_pass(stop, machine)
        if not machine.is_within(self._origin.machine):
            return ABSENT
        if isinstance(stop, Roll):
            return (sorted(stop.faces)[self._luck],) * stop.count
        if isinstance(stop, Draw):
            return stop.items[self._luck]
        if (decline := declining(stop)) is not ABSENT:
            return ABSENT if self._search.imagination.is_own(stop) else decline
        if self._search.imagination.is_own(stop) and not self.is_aside(stop, machine):
            return ABSENT
        return stop.options[0] if isinstance(stop, Decision) else stop.options[: stop.high]

    def is_aside(self, pause: Pick, machine: Machine) -> bool:
        """A question that comes up in the course of the step, such as whether a leader goes along."""
        if not (self.decision and self.is_under_way and machine.is_within(self._origin.machine)) or is_menu(pause):
            return False
        return not self.path or (
            machine.depth > self._origin.machine.depth and pause.site.routine != self.decision.site.routine
        )


class MoveSearch(Approach):
    """Mutable: it learns which decisions make up a move."""

    def __init__(
        self, imagination: Imagination, tariff: Tariff, unit: str, companions: Sequence[str], via: Sequence[str]
    ) -> None:
        super().__init__(imagination, tariff, unit, companions)
        self._via, self._start = via, imagination.present.world[HEX, unit]
        self._actions: set[str] = set()  # that have been seen to take a step
        self._spans: set[Span | None] = set()  # of the decisions that have
        self._direct: dict[Line, bool] = {}
        self.refused: dict[str, tuple[Refusal, Line]] = {}  # for a hex, the first reason met for not entering it
        self.obstacles: list[Obstacle] = []  # against the actions of the unit's own menus
        self.is_asked_about = False  # some question on the way offers the unit, or is about it
        self._order = itertools.count()

    # Where a move begins

    def may_try(self, action: str) -> bool:
        return super().may_try(action) and not self.schema.vocabulary.sayings(action, Verb.ATTACK)

    def aims(self, line: Line, pause: Pick) -> Sequence[Value]:
        is_concerned = self.unit in self.concerns(line, pause) and not self.is_of_units(pause)
        self.is_asked_about |= is_concerned or bool(self._naming_unit(line, pause))
        if is_concerned and is_menu(pause):
            refused = ((action_of(pause, option), why) for option, why in pause.refused)
            self.obstacles += (
                Obstacle(self.unit, action, why, line) for action, why in refused if self.may_try(action)
            )
        if not is_of_places(pause) or self.unit not in (self.concerns(line, pause) or {self.unit}):
            return ()
        options = [each for each in pause.options if each not in (None, ())]
        free = [each for each in options if not self._is_hostile(line, _end_of(each))]
        return options if any(self.attempt(line, each)[1] for each in free[:_MOST_MISSES]) else ()

    def attempt(self, line: Line, answer: Value) -> tuple[Line, bool]:
        after, step = self._take(line, answer, None)
        if not step.path:
            return after, False
        decision = step.decision
        if decision is None or (is_of_places(decision) and step.path[0] not in _hexes_of(step.answer)):
            return attrs.evolve(after, stop=None), False  # it is thrown back, or runs from that hex
        if self._is_hostile(line, step.path[0]) and action_of(decision, step.answer) not in self._actions:
            return attrs.evolve(after, stop=None), False
        self._actions.add(action_of(decision, step.answer))
        self._spans.add(decision.site.span)
        return after, True

    def _is_hostile(self, line: Line, place: str) -> bool:
        sides = (peek(line.world, (SIDE, each)) for each in line.world[STACK, place])
        return any(each not in (self.imagination.side, None, ABSENT) for each in sides)

    # One step

    def _take(self, line: Line, answer: Value, until: Value | Absent) -> tuple[Line, _Step]:
        """With the better of two kinds of luck."""
        tries = [self._run(line, answer, _LOW, until)]
        if any(each.rolls for each in tries[0][0].since(line)):
            tries.append(self._run(line, answer, _HIGH, until))
            tries.sort(key=lambda it: (not it[1].path, it[0].has_failed, self._harm(it[0].since(line))))
        return tries[0]

    def _harm(self, lines: Sequence[Line]) -> int:
        return sum(type(each) is Changed and not each.quiet for line in lines for each in line.events)

    def _run(self, line: Line, answer: Value, luck: int, until: Value | Absent) -> tuple[Line, _Step]:
        step = _Step(self, line, luck, until)
        unchecked = (
            type(answer) is tuple and answer != () and until == _end_of(answer) and self._is_direct(line, answer)
        )
        after = self.imagination.follow(line, answer, step.assume, step.watch, unchecked)
        for _ in range(_MOST_ASIDES):
            pause = after.stop
            if not (self.imagination.is_own(pause) and step.is_aside(pause, after.machine)):
                break
            if (decline := declining(pause)) is ABSENT:
                break
            brings_along = decline is False and not self.concerns(after, pause).isdisjoint(self.companions)
            after = self.imagination.follow(after, brings_along or decline, step.assume, step.watch)
        return after, step

    def _is_direct(self, line: Line, path: Value) -> bool:
        """Whether a menu's action pays all that a path costs, so that the menu can be left out in pricing it."""
        if line not in self._direct:
            steps = [(_Step(self, line, _LOW, _end_of(path)), each) for each in (False, True)]
            runs = [self.imagination.follow(line, path, it.assume, it.watch, unchecked) for it, unchecked in steps]
            self._direct[line] = all(each.cut for each in runs) and len({self.tariff.price([it]) for it in runs}) == 1
        return self._direct[line]

    def _is_of_the_move(self, line: Line) -> bool:
        pause = line.stop
        if not (self.imagination.is_own(pause) and isinstance(pause, Decision)) or self.is_of_units(pause):
            return False
        if self.unit not in (self.concerns(line, pause) or {self.unit}):
            return False
        if pause.draft:
            return any(each.rpartition(".")[0] == pause.draft.menu for each in self._actions)
        if pause.site.span in self._spans:
            return True
        if pause.type is not Plain.BOOL:  # but it may be whether to go on
            return False
        after = self.imagination.follow(line, True, watch=lambda event, _: type(event) is Changed)
        return after.stop is not None and after.stop.site.span in self._spans

    def _next_steps(self, line: Line, choices: int = _MOST_CHOICES) -> Iterator[tuple[Line, Value]]:
        pause = line.stop
        assert isinstance(pause, Decision)
        self._note_refusals(line, pause)
        for option in pause.options:
            if is_declining(option) or (is_menu(pause) and action_of(pause, option) not in self._actions):
                continue
            if is_of_places(pause):
                yield line, option
                continue
            after, step = self._take(line, option, None)
            if step.path:  # there was only one hex to pick
                self._note_refusals(line, step.decision)
                yield line, option
            elif choices > 1 and self._is_of_the_move(after) and not is_menu(after.stop):
                yield from self._next_steps(after, choices - 1)

    def _note_refusals(self, line: Line, pause: object) -> None:
        if isinstance(pause, Decision) and is_of_places(pause):
            for option, why in (each for each in pause.refused if each[0]):
                self.refused.setdefault(_end_of(option), (why, line))

    # The search

    def ways(self, goal: str | None = None) -> dict[str, Way]:
        """By the hex where each ends. Given a `goal`, it may leave out the others."""
        found: dict[str, Way] = {}
        for opening in self.openings():
            for way in self._flood(opening, goal):
                if way.path[-1] != self._start and way.passed == len(self._via) and self._may_end(way):
                    found.setdefault(way.path[-1], way)
                if goal in found:
                    return found
        return found

    def _flood(self, opening: Opening, goal: str | None) -> Iterator[Way]:
        queue: list[tuple[Any, int, Way, Way, tuple[Line, Value] | None]] = []
        settled, passed = {(self._start, 0)}, 0

        def offer(way: Way, steps: Sequence[tuple[Line, Value]]) -> None:
            for line, answer in self._worth_trying(way, steps, goal):
                if is_of_places(line.stop) and (_end_of(answer), self._passed(way, _hexes_of(answer))) in settled:
                    continue
                until = _end_of(answer) if is_of_places(line.stop) else None
                if not self.imagination.is_spent and (probe := self._extended(way, line, answer, until)):
                    heapq.heappush(queue, (probe.rank, next(self._order), probe, way, (line, answer)))

        origin = opening.line
        self._note_refusals(origin, origin.stop)
        offer(Way(origin, opening), [(origin, each) for each in opening.answers])
        while queue:
            rank, _, way, before, unfinished = heapq.heappop(queue)
            if (way.path[-1], way.passed) in settled or (way.passed < passed and before.path):
                continue
            if unfinished and not self._is_whole_path(way, before, unfinished[1]):
                whole = None if self.imagination.is_spent else self._extended(before, *unfinished, ABSENT)
                if whole is None:
                    continue
                if whole.rank > rank or whole.path != way.path:
                    heapq.heappush(queue, (whole.rank, next(self._order), whole, before, None))
                    continue
                way = whole
            settled.add((way.path[-1], way.passed))
            passed = max(passed, way.passed)
            yield way
            if way.goes_on and not self.imagination.is_spent:
                offer(way, list(self._next_steps(way.line)))

    def _is_whole_path(self, way: Way, before: Way, answer: Value) -> bool:
        """The rules have offered it as a place to go, and no second leg could lead anywhere cheaper."""
        is_waypoint = way.passed > before.passed and way.path[-1] == self._via[way.passed - 1]
        return type(answer) is tuple and way.price > before.price and not is_waypoint

    def _worth_trying(
        self, way: Way, steps: Sequence[tuple[Line, Value]], goal: str | None
    ) -> Sequence[tuple[Line, Value]]:
        """A step that takes in the next waypoint is taken at once."""
        if way.passed < len(self._via):
            direct = [each for each in steps if self._via[way.passed] in _hexes_of(each[1])]
            return direct or [each for each in steps if type(each[1]) is not tuple]
        return [each for each in steps if goal is None or type(each[1]) is not tuple or _end_of(each[1]) == goal]

    def _passed(self, way: Way, hexes: Sequence[str]) -> int:
        passed = way.passed
        for each in hexes:
            passed += passed < len(self._via) and self._via[passed] == each
        return passed

    def _extended(self, way: Way, line: Line, answer: Value, until: Value | Absent) -> Way | None:
        after, step = self._take(line, answer, until)
        if after.has_failed or not step.path or (until is ABSENT and after.world[HEX, self.unit] != step.path[-1]):
            return None
        hexes = _hexes_of(step.answer) if is_of_places(step.decision) else ()
        path = hexes if len(step.path) < len(hexes) and hexes[-1] == step.path[-1] else tuple(step.path)
        lines, tallies = after.since(way.line), self._tallies(way, after, step)
        price = way.price + self.tariff.price(lines, self.unit) + _used(tallies) - _used(way.tallies)
        hazards = [(path[-1], hazard) for hazard in Hazard if any(hazard in each.hazards for each in lines)]
        goes_on = until is ABSENT and self._is_of_the_move(after)
        return Way(
            after,
            way.opening,
            way.path + path,
            price,
            (*way.hazards, *hazards),
            self._passed(way, path),
            tallies,
            way.line,
            goes_on,
        )

    def _tallies(self, way: Way, after: Line, step: _Step) -> Mapping[str, tuple[Number, Number]]:
        """A rulebook that says nothing of costs may keep them in the locals of the flowchart that asks."""
        if self.tariff.is_worded or step.decision is None:
            return {}
        routine, program = step.decision.site.routine, self.imagination.program

        def numbers(line: Line, otherwise: Frame | None) -> dict[str, Number]:
            frames = (each for each in frames_from(line.machine.frame) if program.site_of(each).routine == routine)
            frame = otherwise or next(frames, None)
            found = line.locals(frame).items() if frame else ()
            return {name: it for name, it in found if isinstance(it, Number) and not isinstance(it, bool)}

        was = way.tallies or {name: (value, value) for name, value in numbers(way.opening.line, None).items()}
        if after.cut and not begins_phase(after.cut):
            return was
        now = numbers(after, step.last_frame)
        return {name: (first, now.get(name, last)) for name, (first, last) in was.items()}

    def routine(self, way: Way) -> str:
        """Whose locals its `tallies` are."""
        assert way.opening.line.stop is not None
        return way.opening.line.stop.site.declared

    # Where a move ends

    def _may_end(self, way: Way) -> bool:
        return not way.goes_on or self._stop_word(way.line) is not ABSENT

    def _stop_word(self, line: Line) -> Value | Absent:
        """Where nothing can be declined, there may be an option that does nothing but end the move."""
        pause = line.stop
        assert isinstance(pause, Decision)
        if (decline := declining(pause)) is not ABSENT:
            return decline
        here = line.world[HEX, self.unit]
        for option in [each for each in pause.options if each == here] if is_of_places(pause) else pause.options:
            after = self.imagination.follow(line, option, watch=lambda event, _: begins_phase(event))
            is_idle = all(each.quiet or is_expiry(each) or each.new is True for each in net_writes([after]).values())
            if is_idle and not (
                after.has_failed or isinstance(after.stop, Roll | Selection) or self._is_of_the_move(after)
            ):
                return option
        return ABSENT

    def finished(self, way: Way, stops: bool) -> tuple[Way, Line]:
        """The way with its last step run to the end, and the line that gives the last answer of its move."""
        if way.line.cut and not begins_phase(way.line.cut) and way.last:
            step = next(each for each in reversed(way.line.since(way.last)) if is_of_places(each.asked))
            assert step.before is not None
            after, _ = self._take(step.before, step.answer, ABSENT)
            known = {hazard for _, hazard in way.hazards}
            met = {hazard for each in after.since(way.last) for hazard in each.hazards} - known
            hazards = (*way.hazards, *((way.path[-1], each) for each in sorted(met)))
            way = attrs.evolve(way, line=after, hazards=hazards, goes_on=self._is_of_the_move(after))
        lines = way.line.since(way.last)
        arrival = max(place for place, each in enumerate(lines) if any(map(self._is_arrival, each.events)))
        if any(lone_answer(each.asked) is ABSENT for each in lines[arrival + 1 :]):
            return way, lines[arrival]  # what is asked once it is there is left to the player
        if not (stops and way.goes_on) or (word := self._stop_word(way.line)) is ABSENT:
            return way, way.line
        return way, self.imagination.follow(way.line, word, watch=lambda *_: True)

    def _is_arrival(self, event: Event) -> bool:
        return type(event) is Changed and event.cell == (HEX, self.unit)

    def is_a_step(self, line: Line) -> bool:
        """Its answer says only where to go next, or that the unit is to go somewhere."""
        pause = line.asked
        if is_declining(line.answer) or not isinstance(pause, Decision):
            return False
        return action_of(pause, line.answer) in self._actions if pause.draft else pause.site.span in self._spans


def _hexes_of(answer: Value) -> tuple[str, ...]:
    return tuple(map(str, answer)) if isinstance(answer, tuple) else (str(answer),)


def _end_of(answer: Value) -> str:
    return _hexes_of(answer)[-1]


def _used(tallies: Mapping[str, tuple[Number, Number]]) -> Number:
    return sum(gap(first, now) for first, now in tallies.values())
