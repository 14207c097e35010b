"""Runs a program that was lowered for nobody to pause, with every decision made at random.

Such a run needs no frames, and builds no question. It only ever ends well: at a fault, a fact, a limit or anything else
that needs explaining, it gives up, and its driver plays the same dice again on the machine.
"""

from collections.abc import Callable
from typing import Any

from rulesdsl.engine import errors
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault, Refusing
from rulesdsl.engine.machine import WORK_PER_PAUSE, forced_answer
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Frame, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.runtime.values import Items, scanned
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Deed, Value

Chooser = Callable[[Decision | Selection, Dice], Value]

WORK_PER_ANSWER = 25


class UnattendedWorld(RunWorld):
    """It answers for itself. Its fuel is for the whole run, and so little that the machine would meet no limit."""

    __slots__ = ("choose", "decisions", "dice")

    def __init__(self, base: BaseWorld, dice: Dice, choose: Chooser | None) -> None:
        """With nothing to `choose`, a decision ends the run."""
        RunWorld.__init__(self, base)
        self.dice, self.choose, self.decisions = dice, choose, 0
        most = base.limits.pauses * WORK_PER_PAUSE * WORK_PER_ANSWER // (WORK_PER_PAUSE + WORK_PER_ANSWER)
        self.fuel = min(self.fuel, most)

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
    world.memo = program.new_memo()
    world.depth = len(program.blocks)  # only a flowchart that may call itself is counted as it is called
    function: Callable[..., Value] = program.blocks[frame[0]]
    try:
        ending: Ending = Ended(function(world, *frame[2:]))
    except Refusing as refusing:
        ending = refusing.refusal
    except errors.STOPS:
        return None
    is_sound = world.fuel >= 0 and len(program.blocks) <= world.base.limits.depth
    world.depth = 0
    return ending if is_sound else None


def distinct(world: RunWorld, options: Items, optional: bool) -> Items:
    offered = (*options, None) if optional else options
    return offered if len(offered) < 2 else tuple(dict.fromkeys(scanned(world, offered)))


def pick_action(world: UnattendedWorld, actions: menus.Actions, draft: Deed, optional: bool, secret: bool) -> Any:
    """As the decisions that `menus.offer` makes, from the first to the last."""
    return menus.built(world, actions, draft, optional, lambda options: world.pick(options, secret))
