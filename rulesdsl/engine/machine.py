"""The machine: a trampoline that runs blocks until the rules need an answer, which its driver supplies.

A paused run is a frame and a world, both plain data. Blocks never call each other; each returns here with the next
frame, so neither Python's stack nor a generator ever holds a run.
"""

from collections.abc import Callable
from typing import Any, Self, TypeAlias

from rulesdsl.engine import errors
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.events import Answered, Entered, Refused
from rulesdsl.engine.faults import Asking, Fault, OverBudget, Refusing
from rulesdsl.engine.pauses import (
    AtStep,
    Decision,
    Ended,
    Ending,
    Fact,
    Frame,
    FromExample,
    Pause,
    Refusal,
    Roll,
    Selection,
    Signal,
)  # fmt: skip
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime import facts
from rulesdsl.engine.runtime.values import too_deep
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import AUDIENCE, RunWorld, TracedWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import Unsupplied

Decide: TypeAlias = Callable[[Decision, Dice], Value]

_CALL, _RETURN, _PAUSE = int(Signal.CALL), int(Signal.RETURN), int(Signal.PAUSE)
WORK_PER_PAUSE = 200


def interruption(error: BaseException, program: Program, world: RunWorld, frame: Frame) -> Fact | Refusal:
    """What an exception out of a block means for the run. Anything but a question or a refusal is a RunError."""
    world.depth = 0
    if isinstance(error, Asking):
        return error.fact
    if isinstance(error, Refusing):
        return error.refusal
    if isinstance(error, Unsupplied) and program.compiled.mode.table:
        return facts.fact_for(world, error.cell)
    raise errors.explain(error, program, world, frame) from None


def forced_answer(pause: Any) -> tuple[Value] | None:
    """The only possible answer, for a pause that is not put to anybody."""
    kind = type(pause)
    if kind is Decision:
        return (pause.options[0],) if pause.forced else None
    if kind is Selection:
        return (pause.options[: pause.high],) if pause.forced else None
    return ((),) if kind is Roll and pause.count == 0 else None


def call(program: Program, world: RunWorld, function: Callable[..., Any], *arguments: Any) -> Any:
    """Run pure code on a budget of its own, leaving no trace. Anything that stops it is a RunError."""
    fuel, memo = world.fuel, world.memo
    world.fuel, world.memo = (
        world.base.limits.work,
        memo if memo.shelving is program.shelving else program.shelving.new_memo(),
    )
    try:
        return world.hushed(function, world, *arguments)
    except errors.STOPS as error:
        raise errors.explain(error, program, world, None) from None
    finally:
        world.fuel, world.memo, world.depth = fuel, memo, 0


class Machine:
    """Mutable. Call `advance`, then `answer` what it returned, until it returns an ending."""

    __slots__ = ("asked_from", "depth", "discreet", "frame", "pauses", "program", "traced", "value", "world")

    def __init__(self, program: Program, world: RunWorld, frame: Frame, discreet: bool = False) -> None:
        self.discreet = discreet  # put even a lone option in a `secret` block, or the other side could tell
        self.program = program
        self.world = world
        self.frame = frame
        self.value: Any = None  # what the frame will be run with
        self.depth = 1
        self.asked_from: Frame | None = None  # in a traced program, it makes the waiting decision or draw again
        self.pauses = 0  # since a person last answered; see `count_pause`
        self.traced = isinstance(world, TracedWorld)
        world.memo = program.shelving.new_memo()

    def on(self, world: RunWorld) -> Self:
        """A machine at the same point, on a fork of this one's world."""
        twin = object.__new__(type(self))  # a bot makes hundreds for each decision, and `copy` is slow
        twin.discreet, twin.program, twin.frame, twin.value = self.discreet, self.program, self.frame, self.value
        twin.depth, twin.asked_from, twin.pauses, twin.traced = self.depth, self.asked_from, self.pauses, self.traced
        twin.world = world
        return twin

    def advance(self, stepping: bool = False, dice: Dice | None = None, decide: Decide | None = None) -> Pause | Ending:
        """Run to the next pause, which may be at a step only if `stepping`. After a RunError the machine is spent.

        A driver with nobody watching can spare itself most pauses: given `dice` the machine makes the rolls, and given
        `decide` as well, the decisions. Each is counted, as by `count_pause`.
        """
        blocks, world, traced = self.program.blocks, self.world, self.traced
        limits, frame, value, mark = world.base.limits, self.frame, self.value, 0
        work = limits.work
        while True:
            try:
                while True:
                    if traced:
                        mark, self.asked_from = world.mark(), frame
                    signal, frame, value = blocks[frame[0]](world, frame, value)
                    if signal == _PAUSE:
                        if traced or stepping or type(value) is not AtStep:
                            break
                        value = None
                    elif signal == _RETURN:
                        self.depth -= 1
                        if frame is None:
                            return Ended(value)
                    elif signal == _CALL:
                        self.depth += 1
                        if self.depth > limits.depth:
                            frame = frame[1]
                            raise too_deep(world)
            except errors.STOPS as error:
                self.frame, self.value = frame, value
                return self._interrupted(error, mark)
            self.frame, pause = frame, value
            if type(pause) is Roll and dice and pause.count == 1 and not pause.pool:
                value = pause.faces[dice.below(len(pause.faces))]
            elif type(pause) is Decision and decide and dice and len(pause.options) > 1:
                value = decide(pause, dice)
            elif self._passes(pause, stepping):
                value = self.value
                continue
            else:
                waiting: Pause = pause
                return waiting
            self.pauses += 1 + (work - world.fuel) // WORK_PER_PAUSE
            if self.pauses > limits.pauses:
                raise self._endless()
            if world.memo:
                world.memo.age(work - world.fuel)
            world.fuel = work
            if traced:
                world.record(Answered(pause.site, pause, (value,) if type(pause) is Roll else value, False))

    def _passes(self, pause: Pause, stepping: bool) -> bool:
        """Deal with a pause that is put to nobody: a step, or a question with only one answer."""
        self.value = None
        if type(pause) is AtStep:
            self.world.record(Entered(pause.site))
            return not stepping
        forced = forced_answer(pause)
        if not forced or (self.discreet and self.world[AUDIENCE] and type(pause) is not Roll):
            return False
        self._resume(pause, forced[0], True)
        return True

    def _interrupted(self, error: BaseException, mark: int) -> Fact | Refusal:
        outcome = interruption(error, self.program, self.world, self.frame)
        if isinstance(outcome, Fact):
            self.world.forget_since(mark)  # the block will be run again from its start
        else:
            self.world.record(Refused(outcome.site, outcome))
        return outcome

    def answer(self, pause: Pause, answer: Value) -> None:
        """Supply a valid answer to the pause that `advance` returned; for a Roll, the faces."""
        if isinstance(pause, AtStep | FromExample):
            return
        world, work = self.world, self.world.base.limits.work
        if world.memo:
            world.memo.age(work - world.fuel)
        world.fuel = work
        self._resume(pause, answer, False)

    def _resume(self, pause: Any, answer: Any, forced: bool) -> None:
        if self.traced:
            self.world.record(Answered(pause.site, pause, answer, forced))
        kind = type(pause)
        if kind is Fact:
            facts.learn(self.world, pause, answer)
        else:
            self.value = pause.value_of(answer) if kind is Roll else answer

    def count_pause(self) -> None:
        """For a driver with nobody watching, before each answer: stop a game that would never end."""
        limits = self.world.base.limits
        self.pauses += 1 + (limits.work - self.world.fuel) // WORK_PER_PAUSE
        if self.pauses > limits.pauses:
            raise self._endless()

    def _endless(self) -> errors.RunError:
        what = "the run has not ended after {} rolls and decisions, or the work of that many"
        return self.error(OverBudget("pauses", self.world.base.limits, what, "look for a loop that never ends"))

    def chain(self) -> list[Site]:
        """Where the run stands, from the innermost flowchart out."""
        return list(errors.callers(self.program, self.frame))

    def is_within(self, earlier: Self) -> bool:
        """Whether the flowchart that `earlier` stood in is still running, and not just called again."""
        frame = self.frame
        for _ in range(self.depth - earlier.depth):
            frame = frame[1]
        return self.depth >= earlier.depth and frame[1] is earlier.frame[1]

    def error(self, fault: Fault) -> errors.RunError:
        return errors.located(fault, self.chain())
