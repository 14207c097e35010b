"""Plays on from the waiting decision in thought. It has only one side's view of the game, and none of its dice.

Where the rules need something that the side cannot see, or that only the players can tell, the flowchart that needs it
is taken to come to nothing, and the line of play says so.
"""

import contextlib
import enum
import functools
import itertools
from collections.abc import Callable, Container, Hashable, Sequence
from typing import Any, TypeAlias, TypeGuard

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.types import ListOf, Maybe, Plain, Type
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Answered, Called, Changed, Entered, Event, Returned
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Frame, Manual, Roll, Selection, frames_from
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.sites import Role
from rulesdsl.engine.worlds import RunWorld, TracedWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.bots.declarations import redeal
from rulesdsl.play.game import Game
from rulesdsl.play.questions.answers import is_on_offer
from rulesdsl.play.telling.sayer import Setting
from rulesdsl.play.views.hidden_frame import frame_seen
from rulesdsl.play.views.hidden_world import HIDDEN, UNSEEN, world_seen, written
from rulesdsl.play.views.side_view import View

Pick: TypeAlias = Decision | Selection
Stop: TypeAlias = Pick | Roll | Draw
Assume: TypeAlias = Callable[[Stop, Machine], Value | Absent]  # ABSENT makes the line wait there
Watch: TypeAlias = Callable[[Event, Machine], bool]  # whether the line is cut short at this event

_WORK_PER_RUN = 60
_MOST_PAUSES = 60  # in one line


class Hazard(enum.StrEnum):
    """Why the game may not go as a line does."""

    OTHER_SIDE = "other_side"
    ROLL = "roll"
    UNSEEN = "unseen"
    QUESTION = "question"  # to the side itself
    BY_HAND = "by_hand"  # a fact, or a step that the players carry out


@attrs.define(eq=False)
class Line:
    """How play would go on from one answer to the `before` line. It never changes."""

    machine: Machine
    stop: Stop | None  # None if it has ended, failed or been cut short
    before: "Line | None" = None
    answer: Value = None
    events: Sequence[Event] = ()
    hazards: frozenset[Hazard] = frozenset()
    rolls: int = 0  # and draws, that were assumed
    cut: Event | None = None
    has_failed: bool = False
    skipped: str = ""  # the first flowchart since the present that was left unfinished, and could not be declined

    @property
    def world(self) -> RunWorld:
        return self.machine.world

    @property
    def asked(self) -> Stop:
        """What `answer` answers."""
        assert self.before and self.before.stop
        return self.before.stop

    def since(self, earlier: "Line | None" = None) -> "list[Line]":
        """The lines that lead from an earlier one to this, by default from the present."""
        lines, line = [], self
        while line.before and line is not earlier:
            lines.append(line)
            line = line.before
        return lines[::-1]

    def locals(self, frame: Frame | None = None) -> dict[str, Value]:
        """Those that the side can see, of a frame: by default the one that waits."""
        found = self.machine.program.locals_of(frame or self.machine.frame)
        return {name: written(value) for name, (_, value) in found.items() if value is not HIDDEN}

    def setting(self) -> Setting:
        return Setting(self.locals(), lambda: self.world)


def declining(pause: Stop) -> Value | Absent:
    """The answer that does nothing, if there is one."""
    if isinstance(pause, Selection):
        return () if pause.low == 0 else ABSENT
    if not isinstance(pause, Decision):
        return ABSENT
    return False if pause.type is Plain.BOOL and False in pause.options else None if None in pause.options else ABSENT


def is_declining(answer: Value) -> bool:
    return answer is None or answer is False or answer == ()


def is_menu(pause: Stop | None) -> TypeGuard[Decision]:
    """It asks which action is done."""
    return isinstance(pause, Decision) and pause.draft is not None and not pause.draft.kind


def action_of(pause: object, answer: Value) -> str:
    """The action that an answer picks or goes on building, if any."""
    draft = pause.draft if isinstance(pause, Decision) else None
    return f"{draft.menu}.{draft.kind or answer}" if draft and (draft.kind or answer) else ""


def begins_phase(event: Event) -> bool:
    return type(event) is Entered and event.site.role is Role.PHASE


def is_expiry(event: Changed) -> bool:
    return event.site.role is Role.DECLARATION


class _Cut(Exception):
    def __init__(self, event: Event) -> None:
        self.event = event


class _WatchedTrace(list[Event]):
    """It stops the machine in the middle of a block, which spares working out a next question that nobody wants."""

    def __init__(self, watch: Watch, machine: Machine) -> None:
        self._watch, self._machine = watch, machine

    def append(self, event: Event) -> None:
        list.append(self, event)
        if self._watch(event, self._machine):
            raise _Cut(event)


class Imagination:
    """Mutable: it counts its work. It holds only while the game stays at the moment that it was made at."""

    def __init__(self, view: View, pause: Pick, guesses: bool = False, forgets: bool = False) -> None:
        """If it `guesses`, the rulebook's `redeal` makes up what the side cannot see.

        If it `forgets`, a list in a local that the side cannot see is taken to be empty, whatever it holds.
        """
        game, self.side = view.game, pause.side
        seen_by = pause.side if game.start.has_secrets else None
        seen, frame = world_seen(game.world, seen_by), game.machine.frame
        if seen_by is not None:
            are_own = functools.partial(_has_answered_alone, game, seen_by)
            frame = frame_seen(game.machine, game.start.secrets, game.deciders(), seen_by, None, are_own)
            frame = _without_hidden_lists(game.start.program, frame) if forgets else frame
            seen = _redealt(game.start.program, seen, seen_by) if guesses else seen
        machine = Machine(game.start.program, TracedWorld(seen.base, seen), frame, discreet=True)
        machine.depth = game.machine.depth
        self.program, self.present = game.start.program, Line(machine, pause)
        self._standing = [each for each in reversed(game.now.game.standing) if each.side == self.side]
        self._known_frames = {id(each): place for place, each in enumerate(frames_from(machine.frame))}
        self._work_left = 0

    def allow(self, work: int) -> None:
        """In the engine's units, for all that is followed from now on."""
        self._work_left = work

    @property
    def is_spent(self) -> bool:
        return self._work_left <= 0

    def is_own(self, stop: Stop | None) -> TypeGuard[Pick]:
        return isinstance(stop, Decision | Selection) and stop.side == self.side

    def follow(
        self,
        line: Line,
        answer: Value,
        assume: Assume | None = None,
        watch: Watch | None = None,
        unchecked: bool = False,
    ) -> Line:
        """Until a pause of which nothing is assumed. The side's standing answers are given for it.

        `unchecked` goes straight into an action that the answer completes, without its menu's second look at whether it
        is legal, which may cost a search of the map. It needs a `watch`, and is cut short if the action ends.
        """
        assert line.stop is not None
        world = line.world.fork()
        assert isinstance(world, TracedWorld)
        machine = line.machine.on(world)
        if watch and unchecked:
            watch = functools.partial(_or_at_end_of, action_of(line.stop, answer), watch)
        if watch:
            world.trace = _WatchedTrace(watch, machine)
        after, hazards = Line(machine, None, line, answer, world.trace, skipped=line.skipped), set[Hazard]()
        try:
            machine.answer(line.stop, answer)
            if unchecked:
                self._enter_action(machine, line.stop, answer)
            self._run(after, hazards, assume)
        except _Cut as cut:
            after.cut = cut.event
        except RunError:
            after.has_failed = True
        after.hazards = frozenset(hazards)
        return after

    def actions_of(self, menu: str) -> menus.Actions:
        actions: menus.Actions = self.program.names[self.program.compiled.menus[menu]]
        return actions

    def retrace(self, line: Line) -> Line | None:
        """Where the answers of another imagination's line lead in this one, if to the same question."""
        at = self.present
        for each in line.since():
            if not (self.is_own(at.stop) and at.stop.site is each.asked.site and is_on_offer(at.stop, each.answer)):
                return None
            at = self.follow(at, each.answer, lambda stop, _: ABSENT if self.is_own(stop) else declining(stop))
        return at if at.stop and line.stop and at.stop.site is line.stop.site else None

    def _enter_action(self, machine: Machine, pause: Stop, answer: Value) -> None:
        deed = menus.extended(pause.draft, answer) if isinstance(pause, Decision) and pause.draft else None
        if deed and menus.is_whole(actions := self.actions_of(deed.menu), deed):
            machine.frame, machine.value = menus.frame_for(actions, deed, machine.frame), None
            machine.depth += 1

    def _run(self, line: Line, hazards: set[Hazard], assume: Assume | None) -> None:
        machine = line.machine
        for _ in range(_MOST_PAUSES):
            stop = self._advance(machine)
            if stop is None:
                hazards.add(Hazard.UNSEEN)
                is_alive = self._pass_over(line, machine.asked_from or machine.frame)
            elif isinstance(stop, Fact | Manual | Entry):
                hazards.add(Hazard.BY_HAND)
                is_alive = self._without_asking(line, stop)
            elif isinstance(stop, Decision | Selection | Roll | Draw):
                answer = self._stands(stop)
                if answer is ABSENT:
                    if (answer := assume(stop, machine) if assume else ABSENT) is ABSENT:
                        line.stop = stop
                        return
                    hazards.add(self._hazard_of(stop))
                    line.rolls += isinstance(stop, Roll | Draw)
                machine.answer(stop, answer)
                is_alive = True
            else:
                return
            if not is_alive:
                break
        line.has_failed = True

    def _advance(self, machine: Machine) -> object:
        """None if it needs something that the side cannot see."""
        try:
            return machine.advance()
        except UNSEEN:
            return None
        finally:
            self._work_left -= _WORK_PER_RUN + machine.world.base.limits.work - machine.world.fuel

    def _stands(self, stop: Stop) -> Value | Absent:
        if self._standing and self.is_own(stop):
            return next((each.answer for each in self._standing if each.answers(stop)), ABSENT)
        return ABSENT

    def _hazard_of(self, stop: Stop) -> Hazard:
        if isinstance(stop, Roll | Draw):
            return Hazard.ROLL
        return Hazard.QUESTION if stop.side == self.side else Hazard.OTHER_SIDE

    def _without_asking(self, line: Line, stop: Fact | Manual | Entry) -> bool:
        machine = line.machine
        usual = stop.default if isinstance(stop, Fact) else None if stop.type is Plain.NOTHING else ABSENT
        if usual is ABSENT:
            return self._pass_over(line, machine.frame)
        machine.answer(stop, usual)
        return True

    def _pass_over(self, line: Line, frame: Frame) -> bool:
        """Leave the innermost flowchart that can give nothing. False if none can."""
        machine = line.machine
        machine.world.depth = 0
        while frame[1] is not None:
            site = self.program.site_of(frame)
            signature = self.program.schema.signatures.get(site.declared)
            result = _nothing_of(signature.result) if signature else None
            if signature and not isinstance(signature.result, Maybe):
                line.skipped = line.skipped or signature.name
            frame, machine.depth = frame[1], machine.depth - 1
            machine.frame, machine.value = frame, result
            machine.world.record(Returned(site, None))
            if result is not ABSENT:
                return True
        return False

    def state_of(self, line: Line) -> Hashable:
        """Equal for two lines that wait at the same point in the same position, and so have the same future."""
        frames: list[Hashable] = []
        for frame in frames_from(line.machine.frame):
            if id(frame) in self._known_frames:
                frames.append(self._known_frames[id(frame)])
                break
            frames.append((frame[0], *map(_hashable, frame[2:])))
        writes = frozenset((cell, _hashable(line.world[cell])) for cell in net_writes(line.since()))
        return tuple(frames), writes, _offer_of(line.stop), line.skipped


def _or_at_end_of(action: str, watch: Watch, event: Event, machine: Machine) -> bool:
    return watch(event, machine) or (type(event) is Returned and event.site.routine == action)


def _has_answered_alone(game: Game, side: str, routine: str, decisions: Container[Span | None]) -> bool:
    """Since the call of a flowchart that is now in progress began."""
    depth = 0
    for event in (each for moment in reversed(game.moments) for each in reversed(moment.events)):
        if type(event) is Answered and event.site.span in decisions and getattr(event.pause, "side", side) != side:
            return False
        if event.site.routine == routine:
            depth += (type(event) is Returned) - (type(event) is Called)
            if depth < 0:
                calls = (each for each in game.machine.chain() if each.routine == routine)
                return len(list(itertools.islice(calls, 2))) == 1
    return False


def _without_hidden_lists(program: Program, frame: Frame) -> Frame:
    emptied: Any = None
    for block, _, *values in reversed(list(frames_from(frame))):
        are_lists = [local is not None and isinstance(local[1], ListOf) for local in program.infos[block].locals]
        pairs = itertools.zip_longest(values, are_lists)
        emptied = (block, emptied, *(() if value is HIDDEN and is_list else value for value, is_list in pairs))
    whole: Frame = emptied
    return whole


def _redealt(program: Program, seen: RunWorld, side: str) -> RunWorld:
    """It deals on the side's view and always with the same dice, so the guess tells nothing."""
    dealt = RunWorld(seen.base, seen)
    with contextlib.suppress(*UNSEEN):
        if redeal(program, dealt, side, Dice.seeded(0)):
            return dealt
    return seen


def net_writes(lines: Sequence[Line]) -> dict[Cell, Changed]:
    """For each cell that these lines leave changed, its first change."""
    first: dict[Cell, Changed] = {}
    for line in lines:
        for event in line.events:
            if type(event) is Changed:
                first.setdefault(event.cell, event)
    return {cell: each for cell, each in first.items() if _hashable(each.old) != _hashable(lines[-1].world[cell])}


def _offer_of(stop: Stop | None) -> Hashable:
    if isinstance(stop, Roll):
        return stop.die, stop.count
    return _hashable(stop.items if isinstance(stop, Draw) else stop.options) if stop else None


def _hashable(value: Any) -> Hashable:
    hashable: Hashable = tuple(map(_hashable, value)) if isinstance(value, tuple) else ... if value is HIDDEN else value
    return hashable


def _nothing_of(type_: Type) -> Value | Absent:
    if type_ is Plain.NOTHING or isinstance(type_, Maybe):
        return None
    return False if type_ is Plain.BOOL else () if isinstance(type_, ListOf) else ABSENT
