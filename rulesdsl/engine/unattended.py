"""Runs a program that was lowered for nobody to pause, with every decision made at random.

Such a run needs no frames, and builds no question. It only ever ends well: at a fault, a fact, a limit or anything else
that needs explaining, it gives up, and its driver plays the same dice again on the machine.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from rulesdsl.engine import errors
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault, Refusing
from rulesdsl.engine.machine import WORK_PER_PAUSE, forced_answer
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Frame, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime.values import Items, scanned
from rulesdsl.engine.worlds import FEW_CELLS, BaseWorld, RunWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import peek

Chooser = Callable[[Decision | Selection, Dice], Value]

_CELLS_PER_DECISION = 50  # that can be copied in the time that a run would spend on fetching them
WORK_PER_ANSWER = 25
# So much of this fuel, on answers or on work, is never counted by the machine as more than one pause.
_WORK_PER_COUNT = WORK_PER_PAUSE * WORK_PER_ANSWER // (WORK_PER_PAUSE + WORK_PER_ANSWER)


class UnattendedWorld(RunWorld):
    """It answers for itself, for one run after another.

    Its fuel is for a whole run, and so little that the machine would meet no limit.
    """

    __slots__ = ("_choose", "_first_fuel", "_program", "_readers", "_shelves", "decisions", "dice", "random_place")

    dice: Dice
    random_place: Callable[[int], int]  # among so many options

    def __init__(self, program: Program, base: BaseWorld, choose: Chooser | None) -> None:
        """With nothing to `choose`, a decision ends a run."""
        super().__init__(base)
        self._program, self._choose, self.decisions = program, choose, 0
        self._first_fuel = min(base.limits.work, base.limits.pauses * _WORK_PER_COUNT)
        self.memo = program.shelving.new_memo()
        self._readers, self._shelves = program.shelving.readers, self.memo.keys()

    def run(self, frame: Frame, dice: Dice) -> Ending | None:
        """Afresh, from the frame that starts a flowchart. None if it gives up."""
        base, blocks = self.base, self._program.blocks
        self.clear()
        self.memo.forget()
        if len(base) <= FEW_CELLS + self.decisions * _CELLS_PER_DECISION:  # going by the last run
            self.update(base)
        self.dice, self.random_place = dice, dice.below if self._choose else _unanswered
        # Only a flowchart that may call itself is counted as it is called, so all the others are taken to be running.
        self.fuel, self.decisions, self.depth = self._first_fuel, 0, len(blocks)
        if self.depth > base.limits.depth:
            return None
        function: Callable[..., Value] = blocks[frame[0]]
        try:
            ending: Ending = Ended(function(self, *frame[2:]))
        except Refusing as refusing:
            ending = refusing.refusal
        except errors.STOPS:
            return None
        self.depth = 0
        return ending if self.fuel >= 0 else None

    def store(self, cell: Cell, value: Value) -> None:
        """Nobody minds what it reads, so a write that changes nothing can leave the memo alone."""
        if not self.memo or self._shelves.isdisjoint(self._readers.get(cell[0], ())):
            self[cell] = value
        elif peek(self, cell) != value:
            RunWorld.store(self, cell, value)

    def pick(self, options: Items, secret: bool) -> Any:
        if len(options) == 1 and not secret:
            return options[0]
        if not options:
            _unanswered(0)
        self.fuel -= WORK_PER_ANSWER
        self.decisions += 1
        return options[self.random_place(len(options))]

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
        if not (self._choose and kind in (Decision, Selection)):
            _unanswered(0)
        self.decisions += 1
        return self._choose(pause, self.dice)


def _unanswered(count: int) -> NoReturn:
    raise Fault("nothing answers")


def distinct(world: RunWorld, options: Items, optional: bool) -> Items:
    offered = (*options, None) if optional else options
    return offered if len(offered) < 2 else tuple(dict.fromkeys(scanned(world, offered)))
