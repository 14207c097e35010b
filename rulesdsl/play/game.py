"""A whole game: a session with checkpoints, standing answers, corrections, and dice that an undo cannot change.

A game knows everything; only `play.views` decides who is shown what.
"""

import collections
import functools
import itertools
import secrets
from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.source import Span
from rulesdsl.engine import machine as machines
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError, located
from rulesdsl.engine.events import Called, Changed, Entered, Said
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import (
    AtStep,
    Choice,
    Decision,
    Draw,
    Ended,
    Fact,
    Frame,
    Manual,
    Refusal,
    Request,
    Roll,
    Selection,
)
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import AUDIENCE, NOWHERE, RunWorld, TracedWorld
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value, to_json
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play import corrections, standing_answers
from rulesdsl.play.dice_memory import DiceMemory
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.history import GameState, Stop, TakenBack
from rulesdsl.play.journal import Journal, Recorder
from rulesdsl.play.questions.answers import chance_answer
from rulesdsl.play.saves import checkpoints
from rulesdsl.play.session import Session
from rulesdsl.play.standing_answers import StandingAnswer
from rulesdsl.project.project import GAME
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import message
from rulesdsl.wording.phrases import Phrase

Progress: TypeAlias = Callable[[int, int], None]  # it is told how many entries have been played, and of how many

_REASKED = (Decision, Selection, Draw, Fact)  # what an edit may change
_CHECKPOINT_WORK = 200  # so that phases which loop without a pause soon run out of budget


class Game(Session):
    """Mutable."""

    start: GameStart
    journal: Journal

    def __init__(self, start: GameStart, record: Recorder = lambda entries: None) -> None:
        self.chosen = collections.Counter[str | None]()  # how many of the moments each side's answer led to
        self._asked: dict[Span | None, list[tuple[int, str | None]]] = {}  # when, and of whom
        self._dice_memory = DiceMemory()
        self.unread: Callable[[Progress | None], Game] | None = None  # if it has skipped moves, this plays them all
        super().__init__(start, journal=Journal(record), discreet=True)

    @property
    def waiting(self) -> Request | None:
        pause = super().waiting
        assert not isinstance(pause, AtStep)
        return pause

    def deciders(self) -> dict[Span | None, str | None]:
        """For each choice in the rules, the side to which it was last put before the present moment."""
        now = len(self.moments) - 1
        return {span: side for span, times in self._asked.items() for index, side in times[-2:] if index != now}

    def stream(self, number: int) -> Dice:
        """With no seed there is nothing, in the save or in memory, from which a later roll could be worked out."""
        seed = self.start.terms.seed
        return Dice(secrets.randbits(128)) if seed is None else Dice.seeded(seed, number)

    def chance(self, pause: Roll | Draw) -> Value:
        """Each throw has a stream of its own, so that secret ones do not move the public dice on."""
        sides = (None, *self.start.program.schema.sides.members)
        number = self.now.game.throws.get(self.audience, 0) * len(sides) + sides.index(self.audience)
        if (remembered := self._dice_memory.recall(pause)) is not ABSENT:
            return remembered
        if isinstance(pause, Roll) and self.start.terms.seed is None:  # a seed gives the same luck by itself
            return self._dice_memory.roll(pause, self.stream(number))
        return chance_answer(pause, self.stream(number))

    def answer(self, answer: Value, by_standing: bool = False) -> None:
        pause, game = self.waiting, self.now.game
        assert pause is not None
        if isinstance(pause, Roll | Draw):
            game = attrs.evolve(game, throws={**game.throws, self.audience: game.throws.get(self.audience, 0) + 1})
        elif isinstance(pause, Manual):  # whatever the players did by hand may have made their answers false
            corrections.forget_facts(self.world, charts=False)
            corrections.forget_places(self.world)
        self._tell_machine(pause, answer)
        self._arrive(self.journal.entry_for(pause, answer, by_standing=by_standing), game)

    def edit(self, words: Sequence[str], editor: corrections.Editor | None = None) -> None:
        """Correct the position, as far as the `editor` sees it. Raises RulesError, and then changes nothing."""
        pause, registers = self.waiting, self.now.registers
        if pause is None:
            raise RulesError(Diagnostic("the game is over, so it cannot be edited", fix="`undo` first"))
        self._correct(corrections.read_correction(self.world, words, None, editor), True)
        if isinstance(pause, Decision | Selection | Draw) and registers.asked_from:
            self._enter(registers.asked_from, registers.depth)  # its options are worked out again
        self._arrive(saves.Edited(tuple(words)), self.now.game, None if isinstance(pause, _REASKED) else pause)

    def run_aside(self, flowchart: str, words: Sequence[str], editor: corrections.Editor | None = None) -> None:
        """Run a flowchart, then come back to the manual step. Raises RulesError, and then changes nothing."""
        pause, now = self.waiting, self.now
        if not isinstance(pause, Manual):
            raise RulesError(Diagnostic("another flowchart can be run only during a step that is done by hand"))
        signature = self.start.project.flowchart(flowchart)
        correction = corrections.read_correction(self.world, words, signature, editor)
        self._correct(correction, len(words) > len(correction.arguments) or bool(correction.cells or correction.given))
        self._enter(self.start.program.entry(signature.name, correction.arguments), now.registers.depth + 1)
        game = attrs.evolve(now.game, suspended=(*now.game.suspended, (now.registers, pause)))
        self._arrive(saves.Aside(signature.name, tuple(words)), game)

    def always(self, answer: Value, until: str | None, narrow: bool = False) -> None:
        """Have this decision answered so from now on. `until` is one of `standing_answers.scopes`.

        If `narrow`, that is only when it is about the same units of its side.
        """
        pause, game = self.waiting, self.now.game
        assert isinstance(pause, Decision | Selection)
        fixed = standing_answers.own_units(pause, self.world) if narrow else ()
        kept = (*game.standing, StandingAnswer(pause, answer, until, fixed))
        entry = saves.Always(pause.site.name, to_json(answer), until, bool(fixed))
        self._arrive(entry, attrs.evolve(game, standing=kept), pause)

    def lift(self, side: str | None, step: str | None) -> None:
        game = self.now.game
        kept = tuple(each for each in game.standing if not each.is_lifted_by(side, step))
        self._arrive(saves.Lifted(side, step), attrs.evolve(game, standing=kept), self.now.stop)

    def go_back(self, index: int, agreed: bool = False) -> None:
        """The moment may not lie before a jump to a checkpoint. The log and the dice remember what is taken back."""
        dropped = tuple(self.moments[index + 1 :])
        super().go_back(index, agreed)
        for moment, before in itertools.pairwise(reversed((self.now, *dropped))):
            self._dice_memory.take_back(moment, before)
            if isinstance(moment.move, saves.Chosen):
                self.chosen[moment.move.side] -= 1
            if isinstance(moment.stop, Choice):
                self._asked[moment.stop.site.span].pop()
        earlier = (
            attrs.evolve(each, lead=dropped[:count] + each.lead)
            for count, moment in enumerate(dropped, 1)
            for each in moment.taken_back
        )
        self.moments[-1] = attrs.evolve(
            self.now, taken_back=(*self.now.taken_back, *earlier, TakenBack(dropped, agreed))
        )

    def fork(self) -> Self:
        twin = super().fork()
        twin.unread = None
        twin.chosen, twin._dice_memory = self.chosen.copy(), self._dice_memory.fork()
        twin._asked = {span: [*times] for span, times in self._asked.items()}
        return twin

    def jump_to(self, checkpoint: saves.Checkpoint, game: GameState | None = None) -> None:
        """Go on from a checkpoint, whatever came before. Raises WordError, and then changes nothing."""
        program, world = self.start.program, TracedWorld(self.start.base)
        frame = checkpoints.restore(program, world, GAME, checkpoint)
        world.trace = [attrs.evolve(event, quiet=True) for event in world.trace if isinstance(event, Changed)]
        world.trace.insert(0, Changed(NOWHERE, AUDIENCE, self.audience, None, True))
        world.trace.append(Entered(program.site_of(frame)))
        self.world, self.machine = world, Machine(program, world, frame, discreet=True)
        self._arrive(None, game or GameState(throws=self.now.game.throws))

    def skip(self, moves: Sequence[saves.Move], checkpoint: saves.Checkpoint, game: GameState) -> None:
        """From the start, to a checkpoint that the last of these moves led to. Raises WordError.

        A blank moment stands for each of the others, so that every later one has the number that it always had.
        """
        opening = next(event for event in self.now.events if isinstance(event, Called))
        blank = attrs.evolve(self.now, events=(), stop=AtStep(NOWHERE), sequel=())
        self.moments = [attrs.evolve(blank, events=(opening,)), *[blank] * (len(moves) - 1)][: len(moves)]
        self.journal.lengths = [0] * len(moves)
        self.chosen.update(move.side for move in moves if isinstance(move, saves.Chosen))
        self._asked.clear()
        self.world = TracedWorld(self.start.base)
        self.jump_to(checkpoint, game)

    def read_skipped(self, progress: Progress | None = None) -> None:
        """Bring in the history that it was opened without. Raises RulesError."""
        if self.unread:
            vars(self).update(vars(self.unread(progress)))

    def _correct(self, correction: corrections.Correction, is_told: bool) -> None:
        """It is told even if it changes nothing, since that it does not may be a secret."""
        self.world.at = NOWHERE
        if is_told:
            self.world.record(Said(NOWHERE, worded(message(Phrase.CORRECTED)), None))
        correction.apply(self.world)

    def _enter(self, frame: Frame, depth: int) -> None:
        fuel = self.start.base.limits.work
        self._go_to(self.now.registers._replace(frame=frame, value=None, depth=depth, asked_from=None, fuel=fuel))

    def _arrive(self, move: saves.Move | None, game: GameState, stop: Stop | None = None) -> None:
        super()._arrive(move, game, stop)
        self._dice_memory.note(self.now)
        if isinstance(move, saves.Chosen):
            self.chosen[move.side] += 1
        if isinstance(stop := self.now.stop, Choice):
            self._asked.setdefault(stop.site.span, []).append((len(self.moments) - 1, stop.side))

    def _run_on(self, game: GameState) -> Stop:
        return self._advance(None if game.suspended else functools.partial(self._note_checkpoint, game))

    def _note_checkpoint(self, game: GameState, step: Site, depth: int) -> bool:
        """At each top-level phase. A game never halts at a step."""
        if depth == 1 and len(self.start.phases.get(step.name, ())) == 1:
            self.world.fuel -= _CHECKPOINT_WORK
            checkpoint = checkpoints.checkpoint(self.start.program, self.world, self.machine.frame, str(step.step))
            if self.start.counts_secret_throws:
                secret = {side: count for side, count in game.throws.items() if side}
                checkpoint = attrs.evolve(checkpoint, secret_throws=secret)
            self.journal.note(checkpoint, after=self.world.mark())
        return False

    def _settle(self, stop: Stop, game: GameState) -> tuple[Stop, GameState]:
        """A flowchart run aside comes back to its manual step, and standing answers lapse."""
        if game.suspended and isinstance(stop, Ended | Refusal):
            registers, stop = game.suspended[-1]
            self._go_to(registers)
            game = attrs.evolve(game, suspended=game.suspended[:-1])
        if game.standing:
            game = attrs.evolve(game, standing=standing_answers.surviving(game.standing, self.world.trace, self.start))
        return stop, game


def broken_invariant(program: Program, world: RunWorld) -> RunError | None:
    """The first that does not hold. Raises RunError if one cannot be worked out."""
    for name in program.compiled.invariants:
        if broken := machines.call(program, world, program.names[name]):
            return located(Fault(f"an invariant is broken: {broken.reason}", code=Code.INVARIANT), [broken.site])
    return None


def refused(refusal: Refusal) -> RunError:
    fix = "a `require` that fails ends the whole game: test with `if`, or make it the guard of an action"
    return located(Fault(f"the game was refused: {refusal.reason}", fix, Code.REFUSED), [refusal.site])
