"""The one loop that runs a machine unattended. Simulation, fuzzing, examples and bots differ only in policy."""

from collections.abc import Callable
from typing import TypeAlias

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Decide, Machine
from rulesdsl.engine.pauses import Ending, Pause
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent

Policy: TypeAlias = Callable[[Pause], Value | Absent]  # ABSENT leaves the pause unanswered; it may raise Fault


def drive(
    machine: Machine,
    policy: Policy,
    dice: Dice | None = None,
    decide: Decide | None = None,
    clock: Callable[[], None] | None = None,
) -> Pause | Ending:
    """Run to the end, or to a pause that the policy leaves unanswered. Raises RunError.

    `dice` and `decide` spare the policy most pauses, as in `Machine.advance`. The `clock` is called at each of the
    others, in place of `Machine.count_pause`.
    """
    clock = clock or machine.count_pause
    while not isinstance(pause := machine.advance(False, dice, decide), Ending):
        clock()
        try:
            answer = policy(pause)
        except Fault as fault:
            raise machine.error(fault) from None
        if answer is ABSENT:
            break
        machine.answer(pause, answer)
    return pause
