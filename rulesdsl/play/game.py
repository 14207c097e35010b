"""A whole game: one machine, the moments at which it has waited, and the journal that they make.

Every change goes through one move, which makes one moment and hands its entries to the journal before anybody is
shown the outcome. A run-time error is a moment like any other, so it is saved, replayed and undone in the same way.
A game knows everything; only `views` decides who is shown what.
"""

import collections
import secrets
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Span
from rulesdsl.engine import machine as machines
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError, located
from rulesdsl.engine.events import Answered, Changed, Event, Said
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import AtStep, Choice, Decision, Draw, Ended, Fact, Manual, Refusal, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import AUDIENCE, NOWHERE, RunWorld, TracedWorld
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value, to_json
from rulesdsl.play import named, standing
from rulesdsl.play.answers import Question, chance_answer, enrol_named
from rulesdsl.play.moments import Moment, Place, Stop, TakenBack, occasions
from rulesdsl.play.staging import Stage
from rulesdsl.play.standing import Standing
from rulesdsl.project.project import GAME

Recorder: TypeAlias = Callable[[Sequence[saves.Entry | saves.Undone]], None]

_REASKED = (Decision, Selection, Draw, Fact)  # what an edit may change
_CHECKPOINT_WORK = 200  # so that phases which loop without a pause soon run out of budget


class Game:
    """Mutable."""

    def __init__(self, stage: Stage, record: Recorder = lambda entries: None) -> None:
        self.stage = stage
        self.record = record
        self.world = TracedWorld(stage.start)
        self.machine = Machine(stage.program, self.world, stage.frame, discreet=True)
        self.moments: list[Moment] = []
        self.lengths: list[int] = []  # of the journal at each moment, in entries that are in force
        self.chosen = collections.Counter[str | None]()  # how many of the moments each side's answer led to
        self._asked = collections.defaultdict[Span | None, list[tuple[int, str | None]]](list)  # when, and of whom
        self._thrown: dict[Hashable, saves.Rolled | saves.Drawn] = {}  # and then taken back, by occasion
        self._arrive(None, Moment(None, (), (), Ended(None), Place(stage.frame)))

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    @property
    def waiting(self) -> Question | None:
        stop = self.now.stop
        return None if isinstance(stop, Ended | Refusal | RunError) else stop

    @property
    def audience(self) -> str | None:
        """The side of the `secret` block that the game is in."""
        side: str | None = self.world[AUDIENCE]
        return side

    def events(self) -> Iterator[Event]:
        return (event for moment in self.moments for event in moment.events)

    def deciders(self) -> dict[Span | None, str | None]:
        """For each choice in the rules, the side to which it was last put before the present moment."""
        now = len(self.moments) - 1
        return {span: side for span, times in self._asked.items() for index, side in times[-2:] if index != now}

    def dice(self, stream: int) -> Dice:
        """With no seed there is nothing, in the save or in memory, from which a later roll could be worked out."""
        seed = self.stage.terms.seed
        return Dice(secrets.randbits(128)) if seed is None else Dice.seeded(seed, stream)

    def throw(self) -> None:
        """Make the roll or draw that the game waits for. Secret throws do not move the public dice on."""
        pause, sides = self.waiting, (None, *self.stage.program.schema.sides.members)
        assert isinstance(pause, Roll | Draw)
        stream = self.now.throws.get(self.audience, 0) * len(sides) + sides.index(self.audience)
        self.answer(next(self._thrown_before(pause), chance_answer(pause, self.dice(stream))))

    def _thrown_before(self, pause: Roll | Draw) -> Iterator[Value]:
        """What came up before an undo comes up again."""
        match self._thrown and self._thrown.get([*occasions(self.moments)][-1]), pause:
            case saves.Rolled(faces=faces), Roll() if len(faces) == pause.count and set(faces) <= set(pause.faces):
                yield tuple(faces)
            case saves.Drawn(item=item), Draw():
                yield from (each for each in pause.items if to_json(each) == item)

    def answer(self, answer: Value, by_standing: bool = False) -> None:
        """Go on with an answer that is known to be valid."""
        pause, before = self.waiting, self.now
        assert pause is not None
        if isinstance(pause, Roll | Draw):
            throws = {**before.throws, self.audience: before.throws.get(self.audience, 0) + 1}
            before = attrs.evolve(before, throws=throws)
        elif isinstance(pause, Manual):  # whatever the players did by hand may have made their answers false
            named.forget_facts(self.world, charts=False)
            named.forget_places(self.world)
        elif isinstance(pause, Fact):
            enrol_named(self.world, pause, answer)
        self.machine.answer(pause, answer)
        self._arrive(entry_for(pause, answer, by_standing=by_standing), before)

    def edit(self, words: Sequence[str], editor: named.Editor | None = None) -> None:
        """Correct the position, as far as the `editor` sees it. Raises RulesError, and then changes nothing."""
        pause, place = self.waiting, self.now.place
        if pause is None:
            raise RulesError(Diagnostic("the game is over, so it cannot be edited", fix="`undo` first"))
        self._correct(named.read_correction(self.world, words, None, editor), True)
        if isinstance(pause, Decision | Selection | Draw) and place.asked_from:
            self._go_to(Place(place.asked_from, None, place.depth))  # its options are worked out again
        self._arrive(saves.Edited(tuple(words)), self.now, None if isinstance(pause, _REASKED) else pause)

    def run_aside(self, flowchart: str, words: Sequence[str], editor: named.Editor | None = None) -> None:
        """Run a flowchart, then come back to the manual step. Raises RulesError, and then changes nothing."""
        pause, now = self.waiting, self.now
        if not isinstance(pause, Manual):
            raise RulesError(Diagnostic("another flowchart can be run only during a step that is done by hand"))
        signature = self.stage.project.flowchart(flowchart)
        correction = named.read_correction(self.world, words, signature, editor)
        self._correct(correction, len(words) > len(correction.arguments) or bool(correction.cells or correction.given))
        self._go_to(Place(self.stage.program.entry(signature.name, correction.arguments), None, now.place.depth + 1))
        waiting = attrs.evolve(now, suspended=(*now.suspended, (now.place, pause)))
        self._arrive(saves.Aside(signature.name, tuple(words)), waiting)

    def always(self, answer: Value, until: str | None) -> None:
        """Have this decision answered so from now on. `until` is one of `standing.scopes`."""
        pause = self.waiting
        assert isinstance(pause, Decision | Selection)
        kept = (*self.now.standing, Standing(pause.site, pause.side, pause.type, pause.prompt, answer, until))
        self._arrive(
            saves.Always(pause.site.name, to_json(answer), until), attrs.evolve(self.now, standing=kept), pause
        )

    def lift(self, side: str | None, step: str | None) -> None:
        kept = tuple(each for each in self.now.standing if each.side != side or step not in (None, each.site.name))
        self._arrive(saves.Lifted(side, step), attrs.evolve(self.now, standing=kept), self.now.stop)

    def go_back(self, index: int, agreed: bool = False) -> None:
        """Return to an earlier moment, which may not lie before a jump to a checkpoint."""
        self.record([saves.Undone(self.lengths[-1] - self.lengths[index], agreed)])
        dropped = tuple(self.moments[index + 1 :])
        for occasion, moment in zip([*occasions(self.moments)][index:], dropped, strict=False):
            if isinstance(moment.move, saves.Rolled | saves.Drawn):
                self._thrown[occasion] = moment.move
        earlier = (
            attrs.evolve(each, lead=dropped[:count] + each.lead)
            for count, moment in enumerate(dropped, 1)
            for each in moment.taken_back
        )
        taken_back = (*self.moments[index].taken_back, *earlier, TakenBack(dropped, agreed))
        self.moments[index] = attrs.evolve(self.moments[index], taken_back=taken_back)
        for moment in reversed(dropped):
            if isinstance(moment.move, saves.Chosen):
                self.chosen[moment.move.side] -= 1
            if isinstance(moment.stop, Choice):
                self._asked[moment.stop.site.span].pop()
            for event in reversed(moment.events):
                if isinstance(event, Changed):
                    self.world.revert(event)
        del self.moments[index + 1 :], self.lengths[index + 1 :]
        self._go_to(self.now.place)

    def jump_to(self, checkpoint: saves.Checkpoint) -> None:
        """Go on from a checkpoint, whatever came before. Raises WordError, and then changes nothing."""
        world = TracedWorld(self.stage.start)
        frame = named.restore(self.stage.program, world, GAME, checkpoint)
        world.trace = [attrs.evolve(event, quiet=True) for event in world.trace if isinstance(event, Changed)]
        world.trace.insert(0, Changed(NOWHERE, AUDIENCE, self.audience, None, True))
        self.world, self.machine = world, Machine(self.stage.program, world, frame, discreet=True)
        self._arrive(None, attrs.evolve(self.now, suspended=(), standing=()))

    def _correct(self, correction: named.Correction, is_told: bool) -> None:
        """It is told even if it changes nothing, since that it does not may be a secret."""
        self.world.at = NOWHERE
        if is_told:
            self.world.record(Said(NOWHERE, "The position is corrected by hand.", None))
        correction.apply(self.world)

    def _go_to(self, place: Place) -> None:
        machine = self.machine
        machine.frame, machine.value, machine.depth, machine.asked_from = attrs.astuple(place, recurse=False)
        self.world.fuel, self.world.depth = self.stage.terms.limits.work, 0

    def _arrive(self, move: saves.Move | None, before: Moment, stop: Stop | None = None) -> None:
        """Run on, unless given the `stop` to stay at, and make the next moment out of `before`."""
        sequel: list[saves.Entry] = []
        suspended, machine = before.suspended, self.machine
        stop = stop or self._run_on(sequel, bool(suspended))
        if suspended and isinstance(stop, Ended | Refusal):
            place, stop = suspended[-1]
            suspended = suspended[:-1]
            self._go_to(place)
        elif isinstance(stop, Ended):
            sequel.append(saves.Finished(to_json(stop.result)))
        events, self.world.trace = tuple(self.world.trace), []
        entries = [move, *sequel] if move else sequel
        self.record(entries)
        place = Place(machine.frame, machine.value, machine.depth, machine.asked_from)
        kept = standing.surviving(before.standing, events, self.stage)
        self.moments.append(
            Moment(move, tuple(sequel), events, stop, place, self.audience, suspended, kept, before.throws)
        )
        self.lengths.append(len(entries) + (self.lengths[-1] if self.lengths else 0))
        if isinstance(move, saves.Chosen):
            self.chosen[move.side] += 1
        if isinstance(stop, Choice):
            self._asked[stop.site.span].append((len(self.moments) - 1, stop.side))

    def _run_on(self, sequel: list[saves.Entry], aside: bool) -> Stop:
        machine, trace, noted = self.machine, self.world.trace, 0
        while True:
            try:
                stop: Any = machine.advance(stepping=True)
            except RunError as error:
                stop = error
            forced = (event for event in trace[noted:] if isinstance(event, Answered) and event.forced)
            sequel += [entry_for(each.pause, each.answer, True) for each in forced if not isinstance(each.pause, Roll)]
            noted = len(trace)
            if not isinstance(stop, AtStep):
                reached: Stop = stop
                return reached
            if machine.depth == 1 and not aside and len(self.stage.phases.get(stop.site.name, ())) == 1:
                self.world.fuel -= _CHECKPOINT_WORK
                sequel.append(named.checkpoint(self.stage.program, self.world, machine.frame, str(stop.site.step)))


def entry_for(pause: Question, answer: Any, forced: bool = False, by_standing: bool = False) -> saves.Move:
    step = pause.site.name
    match pause:
        case Roll():
            return saves.Rolled(step, str(pause), answer)
        case Draw():
            return saves.Drawn(step, pause.source, to_json(answer))
        case Fact():
            return saves.Told(step, pause.word, to_json(answer))
        case Manual():
            return saves.Done(step, pause.prompt, to_json(answer))
    return saves.Chosen(step, pause.side, pause.prompt, to_json(answer), forced, by_standing)


def broken_invariant(program: Program, world: RunWorld) -> RunError | None:
    """The first that does not hold. Raises RunError if one cannot be worked out."""
    for name in program.compiled.invariants:
        if broken := machines.call(program, world, program.names[name]):
            return located(Fault(f"an invariant is broken: {broken.reason}"), [broken.site])
    return None


def refused(refusal: Refusal) -> RunError:
    fix = "a `require` that fails ends the whole game: test with `if`, or make it the guard of an action"
    return located(Fault(f"the game was refused: {refusal.reason}", fix), [refusal.site])
