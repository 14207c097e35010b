"""Runs a program that was lowered for nobody to pause, with every decision made at random.

Such a run needs no frames, and builds no question. It only ever ends well: at a fault, a fact, a limit or anything else
that needs explaining, it gives up, and its driver plays the same dice again on the machine.
"""

from collections.abc import Callable, Hashable, KeysView, Mapping
from typing import Any

from rulesdsl.engine import errors
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault, Refusing
from rulesdsl.engine.machine import WORK_PER_PAUSE, forced_answer
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Frame, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime.values import Items, scanned
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import peek

Chooser = Callable[[Decision | Selection, Dice], Value]

WORK_PER_ANSWER = 25
# So much of this fuel, on answers or on work, is never counted by the machine as more than one pause.
_WORK_PER_COUNT = WORK_PER_PAUSE * WORK_PER_ANSWER // (WORK_PER_PAUSE + WORK_PER_ANSWER)


class UnattendedWorld(RunWorld):
    """It answers for itself. Its fuel is for the whole run, and so little that the machine would meet no limit."""

    __slots__ = ("choose", "decisions", "dice", "readers", "shelves")

    readers: Mapping[str, set[Hashable]]  # these two are of its memo
    shelves: KeysView[Hashable]

    def __init__(self, base: BaseWorld, dice: Dice, choose: Chooser | None, is_long: bool = False) -> None:
        """With nothing to `choose`, a decision ends the run. One that `is_long` copies the base at once."""
        RunWorld.__init__(self, base)
        if is_long:
            self.update(base)
        self.dice, self.choose, self.decisions = dice, choose, 0
        if (most := base.limits.pauses * _WORK_PER_COUNT) < self.fuel:
            self.fuel = most

    def store(self, cell: Cell, value: Value) -> None:
        """Nobody minds what it reads, so a write that changes nothing can leave the memo alone."""
        readers = self.readers.get(cell[0])
        if readers is None or self.shelves.isdisjoint(readers):
            self[cell] = value
        elif peek(self, cell) != value:
            RunWorld.store(self, cell, value)

    def pick(self, options: Items, secret: bool) -> Any:
        if len(options) == 1 and not secret:
            return options[0]
        if not (options and self.choose):
            raise Fault("nothing answers")
        self.fuel -= WORK_PER_ANSWER
        self.decisions += 1
        return options[self.dice.below(len(options))]

    def answer(self, pause: Any) -> Value:
        kind = type(pause)
        if forced := forced_answer(pause):
            return pause.value_of(()) if kind is Roll else forced[0]
        self.fuel -= WORK_PER_ANSWER
        if kind is Draw:
            item: Value = pause.items[self.dice.below(len(pause.items))]
            return item
        if kind is Roll:
            value: Value = pause.value_of(self.dice.throw(pause.faces, pause.count))
            return value
        if not (self.choose and kind in (Decision, Selection)):
            raise Fault("nothing answers")
        self.decisions += 1
        return self.choose(pause, self.dice)


def run(program: Program, world: UnattendedWorld, frame: Frame) -> Ending | None:
    """From the frame that starts a flowchart. None if it gives up."""
    # Only a flowchart that may call itself is counted as it is called, so all the others are taken to be running.
    world.memo = memo = program.shelving.new_memo()
    world.readers, world.shelves, world.depth = memo.shelving.readers, memo.keys(), len(program.blocks)
    if world.depth > world.base.limits.depth:
        return None
    function: Callable[..., Value] = program.blocks[frame[0]]
    try:
        ending: Ending = Ended(function(world, *frame[2:]))
    except Refusing as refusing:
        ending = refusing.refusal
    except errors.STOPS:
        return None
    world.depth = 0
    return ending if world.fuel >= 0 else None


def distinct(world: RunWorld, options: Items, optional: bool) -> Items:
    offered = (*options, None) if optional else options
    return offered if len(offered) < 2 else tuple(dict.fromkeys(scanned(world, offered)))
