"""The transition function: runs the machine's blocks from one state to the next roll, draw, decision or call.

A state is a frame and the cells that differ from the base. Frames hold no dead locals, so runs that differ only in
what no longer matters reach the very same state.
"""

import collections
import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from rulesdsl.analysis.odds import outcomes
from rulesdsl.analysis.odds.budget import Budget, TooBig
from rulesdsl.analysis.odds.graph import NEVER, End, Fate
from rulesdsl.base.fixes import Remedy
from rulesdsl.engine import errors
from rulesdsl.engine.faults import NeedsMap
from rulesdsl.engine.machine import forced_answer, interruption
from rulesdsl.engine.memo import NO_MEMO
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Entry, Fact, Frame, Manual, Roll, Selection, Signal
from rulesdsl.engine.program import Program
from rulesdsl.engine.readings import Reading
from rulesdsl.engine.runtime.facts import fact_for
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, Changes, Unsupplied, peek
from rulesdsl.play.policies.scripted import Choices, no_answer

_JUMP, _CALL, _RETURN, _PAUSE = map(int, (Signal.JUMP, Signal.CALL, Signal.RETURN, Signal.PAUSE))
_RETURNED = Fate.RETURNED
_FIRST_CHECKPOINT = 16
WORK_PER_EFFORT = 16
_SIZE_OF_A_STATE = 100  # in list items or characters; a changed cell weighs as much as four

_SIZED = tuple, str
_SMALL = {int, bool}  # most values are, and this is the quicker test
_FEW_CELLS = 12
_MOST_CACHED = 4096
_WORTH_MERGING = 4  # outcomes

NO_CHANGES: Changes = frozenset()

LOOP_HEAD = Signal.LOOP  # the `what` of a Point at which a walker that `halts` has done so

Branching = Roll | Draw | Decision | Selection


class Point(NamedTuple):
    """A state at which something is rolled, drawn, chosen or called."""

    frame: Frame  # to go on with; for a call, the callee's
    changes: Changes
    what: Hashable  # all that matters of the pause, since the locals that it was made from may be dead


def size(state: Point | End) -> int:
    """How many states this one counts as, so that a limit on states is a limit on memory."""
    weight = 4 * len(state.changes)
    for value in state.frame[2:] if type(state) is Point else state[1:2]:
        if type(value) not in _SMALL and isinstance(value, _SIZED):
            weight += len(value)
    for _, value in state.changes:
        if type(value) not in _SMALL and isinstance(value, _SIZED):
            weight += len(value)
    return 1 + weight // _SIZE_OF_A_STATE


def forget_if_full(cache: dict[Any, Any]) -> None:
    """States are met breadth first, so what will be needed again is recent, and a cache can stay small."""
    if len(cache) > _MOST_CACHED:
        cache.clear()


class Deciding(Exception):
    """A fork was met inside a call whose odds were being worked out apart from its caller's."""


class NeedsFact(errors.RunError):
    """The odds depend on something that nobody has supplied."""

    def __init__(self, error: errors.RunError, fact: Fact) -> None:
        super().__init__(error.diagnostics[0])
        self.fact = fact


class Reads(dict[Cell, Any]):
    """A base that remembers what has been read from it, in order."""

    def __init__(self, beneath: Mapping[Cell, Any]) -> None:
        self._beneath = beneath
        self.log: dict[Cell, Any] = {}

    def __missing__(self, cell: Cell) -> Any:
        value = self.log[cell] = peek(self._beneath, cell)
        if value is ABSENT:
            raise Unsupplied(cell)
        self[cell] = value
        return value


class _Telling(Exception):
    """A block that was run speculatively tried to write, or paused for something other than a roll."""


class _ReadOnly(RunWorld):
    __slots__ = ()

    def __setitem__(self, cell: Cell, value: Any) -> None:
        raise _Telling


class Walker:
    """Mutable. It works on one base, in one scratch world."""

    def __init__(self, rules: "Rules", base: Reads) -> None:
        self.rules = rules
        self.base = base
        self.halts: Callable[[], bool] | None = None  # asked at the head of each loop
        self.world = RunWorld(rules.base, self.base)
        self.world.reached = rules.reached
        self.pause: Branching | None = None  # at the Point that `follow` last gave; None for a call
        self.summaries: dict[tuple[Frame, Changes], list[tuple[End, int]]] = {}  # of the calls made on this base
        self._read_only: _ReadOnly | None = None
        self.overlays: dict[tuple[Changes, Changes], Changes] = {}
        self._unchanged = self.base.items().__contains__

    def load(self, changes: Iterable[tuple[Cell, Value]]) -> RunWorld:
        self.world.clear()
        self.world.update(changes)
        return self.world

    def changes(self) -> Changes:
        return frozenset(itertools.filterfalse(self._unchanged, self.world.items())) if self.world else NO_CHANGES

    def overlaid(self, changes: Changes, more: Changes) -> Changes:
        """One set of changes, and then another."""
        both = self.overlays.get((changes, more))
        if both is None:
            items = (dict(changes) | dict(more)).items()
            both = self.overlays[changes, more] = frozenset(itertools.filterfalse(self._unchanged, items))
            forget_if_full(self.overlays)
        return both

    def ways(self, frame: Frame, weighted: outcomes.Weighted, changes: Changes) -> dict[Hashable, list[Any]] | None:
        """For each way in which the frame's block can end: an outcome that takes it, and the weight of all that do.

        Most rolls are only compared with something, so this spares following each face to the next point by itself.
        It gives None for a block that does more than compare.
        """
        rules, number = self.rules, frame[0]
        if len(weighted) < _WORTH_MERGING or number in rules.telling:
            return None
        if (world := self._read_only) is None:
            world = self._read_only = _ReadOnly(rules.base, self.base)
            world.reached = rules.reached
        block, world.fuel, world.depth = rules.program.blocks[number], rules.work, 0
        world.clear()
        if changes:
            world.update(changes)
        ways: dict[Hashable, list[Any]] = {}
        last = None
        try:
            for value, weight in weighted:
                way: Any = block(world, frame, value)
                if way != last:  # most faces go the way of the one before
                    last = way
                    if way[0] == _PAUSE:  # a pause cannot be hashed, but this is all that matters of a roll
                        if type(way[2]) is not Roll:
                            raise _Telling
                        way = _PAUSE, way[1], (way[2].die, way[2].count)
                    held = ways.setdefault(way, [value, 0])
                held[1] += weight
        except (_Telling, *errors.STOPS):  # `follow` will deal with any fault
            ways = {}
        rules.charge(world)
        if not 0 < len(ways) < len(weighted):
            rules.telling.add(number)
        return ways or None

    def follow(self, frame: Frame, value: Any, changes: Changes) -> Point | End:
        """Run a frame with a value, on the base with `changes`."""
        rules, world = self.rules, self.world
        world.clear()
        if 0 < len(self.base) <= _FEW_CELLS:  # copying so few is quicker than fetching each as it is read
            world.update(self.base)
        if changes:
            world.update(changes)
        world.fuel, world.memo = rules.work, (memo := rules.memo)
        blocks, rounds = rules.program.blocks, 0
        try:
            while True:
                signal, following, value = blocks[frame[0]](world, frame, value)
                if signal == _PAUSE:
                    frame = following
                    if type(value) is Roll:
                        self.pause = value
                        return tuple.__new__(Point, (frame, self.changes(), (value.die, value.count)))
                    if rules.keeps_failures and isinstance(value, Manual | Entry):
                        return End(Fate.BY_HAND, value.prompt, self.changes())
                    if type(value) is not AtStep:
                        answer = self._settled(value)
                        if answer is ABSENT:
                            self.pause = value
                            return Point(frame, self.changes(), _essence(value))
                        value = answer
                    continue
                if signal == _RETURN:
                    if following is None:
                        return tuple.__new__(End, (_RETURNED, value, self.changes()))
                elif signal != _JUMP:
                    if signal == _CALL:
                        if not rules.runs_in_place(following):
                            self.pause = None
                            return tuple.__new__(Point, (following, self.changes(), None))
                        following = rules.in_place(following)
                    elif self.halts and self.halts():
                        self.pause = None
                        return Point(following, self.changes(), LOOP_HEAD)
                    # Brent's method: a run that comes back to a state with nothing rolled between will never end.
                    rounds += 1
                    if rounds >= _FIRST_CHECKPOINT:
                        if rounds & (rounds - 1) == 0:
                            checkpoint = following, dict(world)
                        elif (following, world) == checkpoint:
                            return NEVER
                frame = following
        except errors.STOPS as error:
            return self._stopped(error, frame)
        finally:
            world.memo = NO_MEMO
            if memo or memo.past:
                memo.forget()
            if (work := rules.work - world.fuel) > WORK_PER_EFFORT:
                rules.budget.spend(work // WORK_PER_EFFORT)

    def _settled(self, pause: Draw | Decision | Selection | Entry | Manual) -> Any:
        """The answer that is forced, or fixed by the policy; ABSENT if the paths part here."""
        if isinstance(pause, Draw):
            return ABSENT
        if forced := forced_answer(pause):
            return forced[0]
        choices = self.rules.choices
        if not isinstance(pause, Manual) and (answer := choices.fixed(pause, self.world)) is not ABSENT:
            return answer
        if isinstance(pause, Manual | Entry):
            raise no_answer(pause)
        if not (choices.random or self.rules.free):
            raise no_answer(pause, Remedy.ANSWER_RANDOM_OR_BEST.given(step=pause.site.name))
        return ABSENT

    def _stopped(self, error: BaseException, frame: Frame) -> End:
        rules, world = self.rules, self.world
        frame = rules.rooted(frame)
        try:
            stop = interruption(error, rules.program, world, frame)
        except errors.RunError as failure:
            if isinstance(error, Unsupplied):
                raise NeedsFact(failure, fact_for(world, error.cell)) from None
            if failure.limit or isinstance(error, NeedsMap) or not (rules.keeps_failures and errors.raised_at(error)):
                raise
            return End(Fate.FAILED, errors.as_fault(error, world).message, self.changes())
        if isinstance(stop, Fact):
            raise NeedsFact(errors.explain(error, rules.program, world, frame), stop)
        return End(Fate.REFUSED, stop.reason, self.changes())


def _essence(pause: Draw | Decision | Selection) -> Hashable:
    if isinstance(pause, Draw):
        return pause.items
    return (pause.side, pause.options, *((pause.low, pause.high) if isinstance(pause, Selection) else ()))


class Rules:
    """Mutable. What all the walkers of one calculation share.

    With `free`, decisions that `choices` leaves open become forks. With `keeps_failures`, a run-time error is one
    more way to end rather than an exception.
    """

    def __init__(
        self, program: Program, base: BaseWorld, choices: Choices, free: bool = False, keeps_failures: bool = False
    ) -> None:
        self.program = program
        self.base = base
        self.choices = choices
        self.free = free and not choices.random
        self.keeps_failures = keeps_failures
        self.budget = Budget(base.limits.states)
        self.work = base.limits.work
        self.memo = program.shelving.new_memo()  # empty between any two runs of the machine
        self.deciding: set[int] = set()  # entry blocks of flowcharts that were seen to reach a fork
        self.telling: set[int] = set()  # blocks that were seen to write, or to tell every outcome apart
        self.calls: list[Frame] = []  # the frames of the calls that are being worked out, outermost first
        self.reached: set[Site] = set()  # by a program that was lowered for coverage
        self.readings: Mapping[int, Reading] = {}
        self.falls: dict[Hashable, Any] = {}  # of the pools that were last met
        self._rolls: dict[tuple[str, int, bool], outcomes.Weighted] = {}

    def merge_pools(self) -> None:
        """Follow only one of the falls that the rules cannot tell apart. Advice must not show that one for them all."""
        compiled = self.program.compiled
        if not self.free:
            self.readings = compiled.readings
        elif not compiled.mode.traced:
            self.readings = {block: each for block, each in compiled.readings.items() if not each.may_be_shown}

    def charge(self, world: RunWorld) -> None:
        if (work := self.work - world.fuel) > WORK_PER_EFFORT:
            self.budget.spend(work // WORK_PER_EFFORT)

    def outcomes(self, pause: Branching) -> outcomes.Weighted:
        if isinstance(pause, Roll):
            key = pause.die, pause.count, pause.pool
            if key not in self._rolls:
                self._rolls[key] = outcomes.of_roll(pause, self.budget)
            return self._rolls[key]
        if isinstance(pause, Draw):
            return list(collections.Counter(pause.items).items())
        return outcomes.of_choice(pause, self.budget)

    def runs_in_place(self, callee: Frame) -> bool:
        """A best answer depends on the caller; and a flowchart that ends by calling itself is just a loop."""
        entry, is_last = callee[0], self.program.infos[callee[1][0]].passes_on
        return entry in self.deciding or (is_last and any(call[0] == entry for call in self.calls))

    def in_place(self, callee: Frame) -> Frame:
        caller = callee[1]
        if self.program.infos[caller[0]].passes_on:
            return callee[0], caller[1], *callee[2:]
        self.check_depth(sum(1 for _ in errors.callers(self.program, callee)))
        return callee

    def check_depth(self, depth: int) -> None:
        if depth + len(self.calls) > (deepest := self.base.limits.depth):
            raise TooBig(f"calls can go more than {deepest:,} deep", "depth", deepest)

    def rooted(self, frame: Frame) -> Frame:
        """A frame with the callers put back that were cut off to reuse its odds, so that an error can name them."""
        chain = []
        for top in (frame, *(call[1] for call in reversed(self.calls))):
            while top is not None:
                chain.append(top)
                top = top[1]
        whole: Any = None
        for each in reversed(chain):
            whole = each[0], whole, *each[2:]
        return tuple(whole)
