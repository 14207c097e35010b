"""A run in a player's hands: any flowchart or game, with its history, undo, forks and, if wanted, a journal.

The history is a list of moments, one for each time that the run has waited. Each holds the writes since the one
before, so undo costs what was changed. A run-time error is a moment like any other, and is undone in the same way.
"""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Self, TypeAlias

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Answered, Changed, Entered, Event
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine, forced_answer
from rulesdsl.engine.pauses import AtStep, Draw, Ended, Fact, FromExample, Refusal, Request, Roll
from rulesdsl.engine.program import Program, Start
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import AUDIENCE, RunWorld, TracedWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.history import GameState, Moment, Registers, Stop
from rulesdsl.play.questions.answers import chance_answer, enrol_named, needs_no_name
from rulesdsl.play.questions.question import Question, question_for

if TYPE_CHECKING:
    from rulesdsl.formats import saves
    from rulesdsl.play.journal import Journal

Halts: TypeAlias = Callable[[Site, int], bool]  # whether to wait before a step, with so many flowcharts in progress
# A fact to ask for before a roll, so that the player can be told what the roll needs.
Foresight: TypeAlias = Callable[[Program, RunWorld, Registers, Roll], Fact | None]

_NO_GAME = GameState()


class Session:
    """Mutable. It is always `waiting` for something, or has ended, been refused or failed."""

    def __init__(
        self,
        start: Start,
        seed: int = 0,
        *,
        halts: Halts | None = None,
        journal: "Journal | None" = None,
        discreet: bool = False,
        foresight: Foresight | None = None,
    ) -> None:
        self.foresight = foresight
        self.start, self.halts, self.journal = start, halts, journal
        self.dice = Dice.seeded(seed)
        self.world = TracedWorld(start.base)
        self.machine = Machine(start.program, self.world, start.frame, discreet)
        self.moments: list[Moment] = []
        self._arrive(None, _NO_GAME)

    @classmethod
    def retracing(cls, start: Start, trace: Iterable[Event]) -> Self:
        """A session that has gone as a traced run from this start went, so that the run can be narrated."""
        session = cls(start)
        for event in trace:
            if isinstance(event, Answered) and not forced_answer(event.pause):
                session.answer(event.answer)
        return session

    # Where it stands

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    @property
    def waiting(self) -> Request | AtStep | None:
        stop = self.now.stop
        return None if isinstance(stop, Ended | Refusal | RunError) else stop

    def question(self) -> Question | None:
        pause = self.waiting
        return question_for(pause, self.world) if pause else None

    @property
    def result(self) -> Value:
        return self.now.stop.result if isinstance(self.now.stop, Ended) else None

    @property
    def refused(self) -> str | None:
        """The reason of the `require` that stopped the run, if one did."""
        return self.now.stop.reason if isinstance(self.now.stop, Refusal) else None

    @property
    def error(self) -> RunError | None:
        return self.now.stop if isinstance(self.now.stop, RunError) else None

    @property
    def audience(self) -> str | None:
        """The side of the `secret` block that the run is in."""
        side: str | None = self.world[AUDIENCE]
        return side

    def events(self, since: int = 0) -> list[Event]:
        """From the moment with that index on."""
        return [event for moment in self.moments[since:] for event in moment.events]

    def changes(self, since: int = 0) -> Iterator[tuple[Cell, Value | Absent, Value]]:
        """Each cell that now differs from what it was, with both values."""
        first: dict[Cell, Value | Absent] = {}
        for event in self.events(since):
            if isinstance(event, Changed) and not event.quiet:
                first.setdefault(event.cell, event.old)
        return ((cell, old, self.world[cell]) for cell, old in first.items() if old != self.world[cell])

    def last_step(self) -> Site | None:
        return next((event.site for event in reversed(self.events()) if isinstance(event, Entered)), None)

    # Going on

    def answer(self, answer: Value) -> None:
        """Go on with an answer that is known to be valid; at a step, with None."""
        self._arrive(self._give(answer), self.now.game, self.now.game.put_off)

    def chance(self, pause: Roll | Draw) -> Value:
        """What our own dice make of it."""
        return chance_answer(pause, self.dice)

    def throw(self) -> Value:
        """Make the roll or draw that it waits for, and give the faces or the item."""
        pause = self.waiting
        assert isinstance(pause, Roll | Draw)
        self.answer(outcome := self.chance(pause))
        return outcome

    def play_on(self, policy: Callable[[Request | AtStep], Value | Absent]) -> None:
        """Until the policy gives ABSENT, or the run stops. Raises RunError if the policy faults, or never stops."""
        while (pause := self.waiting) is not None:
            try:
                answer = policy(pause)
            except Fault as fault:
                raise self.machine.error(fault) from None
            if answer is ABSENT:
                return
            self.machine.count_pause()
            self.answer(answer)

    # Going back, and going apart

    def go_back(self, index: int, agreed: bool = False) -> None:
        """Return to an earlier moment. The journal notes whether the players have `agreed` to that."""
        if self.journal:
            self.journal.go_back(index, agreed)
        self._revert(self.events(index + 1))
        del self.moments[index + 1 :]
        self._go_to(self.now.registers)

    def undo(self) -> bool:
        """Go back to what it waited for before. False if it is at its start."""
        if len(self.moments) == 1:
            return False
        self.go_back(len(self.moments) - 2)
        return True

    def fork(self) -> Self:
        """A session that goes on from here by itself, with the same history and dice."""
        twin = copy.copy(self)
        twin.dice, twin.world, twin.moments = Dice(self.dice.state), self.world.fork(), [*self.moments]
        twin.machine, twin.journal = self.machine.on(twin.world), self.journal and self.journal.fork()
        return twin

    # Making a moment

    def _give(self, answer: Value) -> "saves.Move | None":
        pause = self.waiting
        assert pause is not None
        self._tell_machine(pause, answer)
        return self.journal.entry_for(pause, answer) if self.journal and not isinstance(pause, AtStep) else None

    def _tell_machine(self, pause: Request | AtStep, answer: Value) -> None:
        if isinstance(pause, Fact):
            enrol_named(self.world, pause, answer)
        self.machine.answer(pause, answer)

    def _arrive(self, move: "saves.Move | None", game: GameState, stop: Stop | None = None) -> None:
        """Run on, unless given the `stop` to stay at, and make the next moment. If that fails, nothing has changed."""
        try:
            stop, game = self._settle(stop or self._run_on(game), game)
            events = tuple(self.world.trace)
            sequel = self.journal.add(move, events, stop) if self.journal else ()
        except BaseException:  # an interrupt from the keyboard too
            self._abandon()
            raise
        self.world.trace = []
        self.moments.append(Moment(events, stop, self._registers(), self.audience, move, sequel, game))

    def _run_on(self, game: GameState) -> Stop:
        while isinstance(stop := self._advance(self.halts), Fact) and needs_no_name(stop, self.world):
            self._name_unasked(stop)
        return stop

    def _name_unasked(self, fact: Fact) -> None:
        self._tell_machine(fact, fact.word)
        self.world.trace = [event for event in self.world.trace if getattr(event, "pause", None) is not fact]

    def _settle(self, stop: Stop, game: GameState) -> tuple[Stop, GameState]:
        """What is left to do once the machine has stopped."""
        while self.foresight and isinstance(stop, Roll):
            fact = self.foresight(self.start.program, self.world, self._registers(), stop)
            if fact is None:
                return stop, _NO_GAME
            if not needs_no_name(fact, self.world):
                return fact, GameState(put_off=stop)
            self._name_unasked(fact)
        return stop, game

    def _advance(self, halts: Halts | None) -> Stop:
        machine = self.machine
        try:
            while isinstance(stop := machine.advance(stepping=halts is not None), AtStep | FromExample):
                if halts and isinstance(stop, AtStep) and halts(stop.site, machine.depth):
                    break
        except RunError as error:
            return error
        assert isinstance(stop, Stop)
        return stop

    def _abandon(self) -> None:
        self._revert(self.world.trace)
        self.world.trace = []
        if self.journal:
            self.journal.abandon()
        if self.moments:
            self._go_to(self.now.registers)

    def _revert(self, events: list[Event]) -> None:
        for event in reversed(events):
            if isinstance(event, Changed):
                self.world.revert(event)

    def _registers(self) -> Registers:
        machine = self.machine
        return Registers(
            machine.frame, machine.value, machine.depth, machine.asked_from, self.world.fuel, self.dice.state
        )

    def _go_to(self, registers: Registers) -> None:
        machine = self.machine
        machine.frame, machine.value, machine.depth, machine.asked_from, self.world.fuel, self.dice.state = registers
        self.world.depth = 0
