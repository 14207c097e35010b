"""A run in a player's hands.

Its history is a chain of moments, one for each time it has waited. A moment holds the machine's registers and the
events since the moment before; those include every write with the value it replaced, so undo costs what was changed.
Moments never change, so forks share them.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Self

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.book.types import KindType, Plain
from rulesdsl.engine.dice import Dice, fresh_seed
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Changed, Entered, Event
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import (
    AtStep,
    Draw,
    Ended,
    Ending,
    Entry,
    Fact,
    Frame,
    Manual,
    Pause,
    Refusal,
    Roll,
    Selection,
)
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import Start, TracedWorld
from rulesdsl.formats.words import WordError
from rulesdsl.kernel.values import Cell, Deed, Passage, Value, to_text
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play import position
from rulesdsl.play.answers import (
    Question,
    chance_answer,
    enrol_named,
    random_choice,
    read_answer,
    read_subset,
    units_of,
)
from rulesdsl.play.policy import Choices, Script, no_answer

Halts = Callable[[Site, int], bool]  # whether to wait before a step, given it and the number of flowcharts in progress


class Mishap(RunError):
    """A run-time error, with the events that led to it. They are no part of the run, which is as it was before."""

    def __init__(self, error: RunError, events: Sequence[Event]) -> None:
        super().__init__(error.diagnostics[0], error.over_budget)
        self.events = events


@attrs.frozen(eq=False, repr=False)
class Moment:
    previous: "Moment | None"
    number: int
    events: tuple[Event, ...]
    stop: Question | AtStep | Ending
    frame: Frame
    value: Any
    depth: int
    fuel: int
    dice: int


class Run:
    """A flowchart in progress. It is always either `waiting` for something, or finished."""

    def __init__(
        self, program: Program, start: Start, frame: Frame, seed: int | None = None, halts: Halts | None = None
    ) -> None:
        self.seed = fresh_seed() if seed is None else seed
        self.halts = halts
        self.dice = Dice.seeded(self.seed)
        self.world = TracedWorld(start)
        self.machine = Machine(program, self.world, frame)
        self.now: Moment = self._advance(None)

    @property
    def waiting(self) -> Question | AtStep | None:
        """The roll, draw, decision or fact that the run needs; None once it has finished."""
        return None if isinstance(self.now.stop, Ended | Refusal) else self.now.stop

    @property
    def result(self) -> Value:
        return self.now.stop.result if isinstance(self.now.stop, Ended) else None

    @property
    def refused(self) -> str | None:
        """The reason of the `require` that stopped the run, if one did."""
        return self.now.stop.reason if isinstance(self.now.stop, Refusal) else None

    @property
    def units(self) -> dict[str, dict[str, Value]]:
        return position.units(self.world)

    @property
    def state(self) -> dict[str, Value | dict[str, Value]]:
        return position.state(self.world)

    def answer(self, answer: object) -> None:
        """Give a value, or the words that a player would type. After a RulesError the run is as it was."""
        pause = self.waiting
        if pause is None or isinstance(pause, AtStep):
            raise RulesError(Diagnostic("the run is not waiting for an answer"))
        try:
            if isinstance(pause, Selection) and isinstance(answer, list | tuple):  # a text may hold a comma
                self.supply(read_subset(pause, [as_words(each) for each in answer], self.world))
            else:
                self.supply(read_answer(pause, as_words(answer), self.world))
        except WordError as error:
            raise RulesError(Diagnostic(error.message, fix=error.fix)) from None

    def roll(self) -> Value:
        """Let the run's own dice make the roll or draw that it waits for. It gives the faces, or the item."""
        pause = self.waiting
        if not isinstance(pause, Roll | Draw):
            raise RulesError(Diagnostic("the run is not waiting for a roll or a draw"))
        outcome = chance_answer(pause, self.dice)
        self.supply(outcome)
        return outcome

    def supply(self, answer: Value) -> None:
        """Go on with an answer that is known to be valid; at a step, with None."""
        pause = self.waiting
        assert pause is not None
        try:
            self._give(pause, answer)
            self.now = self._advance(self.now)
        except BaseException:  # an interrupt from the keyboard too
            self._revert(self.world.trace)
            self.world.trace = []
            self._restore(self.now)
            raise

    def undo(self) -> bool:
        """Go back to what the run waited for before. False if it is at its start."""
        if self.now.previous is None:
            return False
        self._revert(self.now.events)
        self._restore(self.now.previous)
        return True

    def fork(self) -> Self:
        """A run that goes on from here by itself, with the same history and dice."""
        twin = copy.copy(self)
        twin.dice, twin.world = Dice(self.dice.state), self.world.fork()
        twin.machine = self.machine.on(twin.world)
        return twin

    def events(self, since: Moment | None = None) -> list[Event]:
        moments, moment = [], self.now
        while moment is not since:
            moments.append(moment)
            if moment.previous is None:
                break
            moment = moment.previous
        return [event for each in reversed(moments) for event in each.events]

    @property
    def trace(self) -> list[dict[str, Any]]:
        return list(position.trace(self.events()))

    def changes(self, since: Moment | None = None) -> Iterator[tuple[Cell, Value | Absent, Value]]:
        """Each cell that now differs from what it was, with both values."""
        first: dict[Cell, Value | Absent] = {}
        for event in self.events(since):
            if isinstance(event, Changed) and not event.quiet:
                first.setdefault(event.cell, event.old)
        return ((cell, old, self.world[cell]) for cell, old in first.items() if old != self.world[cell])

    def finish(self, script: Script, choices: Choices) -> None:
        """Run on with nobody watching, until the end or until only a person can answer. Raises RunError."""
        try:
            while (pause := self.waiting) is not None and not isinstance(pause, Fact):
                self.machine.count_pause()
                answer = None if isinstance(pause, AtStep) else self.prepared(pause, script, choices)
                if answer is not ABSENT:
                    self.supply(answer)
                elif isinstance(pause, Roll | Draw):
                    self.roll()
                elif not isinstance(pause, AtStep):
                    raise no_answer(pause)
        except Fault as fault:
            raise self.machine.error(fault) from None

    def prepared(self, pause: Question, script: Script, choices: Choices) -> Value | Absent:
        """The answer that was fixed beforehand, if there is one. Raises Fault if it does not fit."""
        if isinstance(pause, Roll | Draw):
            return script.chance(pause, self.world)
        if isinstance(pause, Fact) or (isinstance(pause, Manual) and pause.type is Plain.NOTHING):
            return ABSENT
        if isinstance(pause, Manual):
            return script.answer(pause, self.world)
        if (fixed := choices.fixed(pause, self.world)) is not ABSENT:
            return fixed
        if choices.random and not script.answers and not isinstance(pause, Entry):
            return random_choice(pause, self.dice)
        return script.answer(pause, self.world)

    def last_step(self) -> Site | None:
        return next((event.site for event in reversed(self.events()) if isinstance(event, Entered)), None)

    def _give(self, pause: Question | AtStep, answer: Value) -> None:
        if isinstance(pause, Fact):
            enrol_named(self.world, pause, answer)
        self.machine.answer(pause, answer)

    def _advance(self, previous: Moment | None) -> Moment:
        machine = self.machine
        while isinstance(stop := self._next_stop(), Fact) and self._needs_no_name(stop):
            self._give(stop, stop.word)
            self.world.trace = [event for event in self.world.trace if getattr(event, "pause", None) is not stop]
        assert isinstance(stop, Question | AtStep | Ended | Refusal)
        events, self.world.trace = tuple(self.world.trace), []
        number = previous.number + 1 if previous else 0
        registers = machine.frame, machine.value, machine.depth, self.world.fuel, self.dice.state
        return Moment(previous, number, events, stop, *registers)

    def _next_stop(self) -> Pause | Ending:
        machine, halts = self.machine, self.halts
        try:
            while isinstance(stop := machine.advance(halts is not None), AtStep):
                if halts and halts(stop.site, machine.depth):
                    break
        except RunError as error:
            raise Mishap(error, self.world.trace) from None
        return stop

    def _needs_no_name(self, fact: Fact) -> bool:
        """A unit's record (its division, say) can only be a new one while we know of no other, so we name it."""
        schema = self.world.start.schema
        if fact.arguments is not None or not isinstance(fact.type, KindType) or schema.kinds[fact.type.name].placed:
            return False
        return schema.family(fact.type.name).isdisjoint(units_of(self.world).values())

    def _revert(self, events: Sequence[Event]) -> None:
        for event in reversed(events):
            if isinstance(event, Changed):
                self.world.revert(event)

    def _restore(self, moment: Moment) -> None:
        self.now, machine = moment, self.machine
        machine.frame, machine.value, machine.depth = moment.frame, moment.value, moment.depth
        self.world.fuel, self.world.depth, self.dice.state = moment.fuel, 0, moment.dice


def as_words(value: object, rename: Callable[[str], str] = str) -> str:
    """A Python value as a player would type it, so that one reader checks both. `rename` is given each name in it."""
    if value is None or isinstance(value, int | Fraction | Deed | Passage):
        return to_text(value)
    if isinstance(value, list | tuple):
        return f"[{','.join(as_words(each, rename) for each in value)}]"
    return rename(str(value))
