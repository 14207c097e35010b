"""Estimates by running a flowchart many times. Run number i always has the dice of stream i of the seed."""

import math
import statistics
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Entry, Fact, Frame, Manual, Refusal, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld, Start
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.answers import chance_answer, random_choice
from rulesdsl.play.policy import Choices, no_answer

CONFIDENCE = 0.95
_Z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@attrs.define
class Tally:
    """Mutable, so that what has been counted survives an interruption."""

    outcomes: Counter[Value] = attrs.Factory(Counter)
    refusals: Counter[str] = attrs.Factory(Counter)

    @property
    def runs(self) -> int:
        return self.outcomes.total() + self.refusals.total()

    def interval(self, count: int) -> tuple[float, float]:
        """Wilson's score interval for the chance behind a count. It holds up for rare outcomes and few runs."""
        runs = self.runs
        middle = (count + _Z**2 / 2) / (runs + _Z**2)
        half = _Z * math.sqrt(count * (runs - count) / runs + _Z**2 / 4) / (runs + _Z**2)
        return 0.0 if count == 0 else middle - half, 1.0 if count == runs else middle + half

    def mean_margin(self, mean: Fraction) -> Fraction | None:
        """Half the width of the normal interval around the mean; None from a single run."""
        counts: Any = self.outcomes
        runs = counts.total()
        if runs < 2:
            return None
        variance = Fraction(sum(count * (value - mean) ** 2 for value, count in counts.items()), runs * (runs - 1))
        return Fraction(math.isqrt(math.floor(variance * 10**24)), 10**12) * Fraction(_Z)  # it may outgrow a float


def play_out(machine: Machine, choices: Choices, dice: Dice) -> Ending:
    """Run to the end with nobody watching. Raises RunError."""
    while True:
        pause = machine.advance()
        if isinstance(pause, Ended | Refusal):
            return pause
        machine.count_pause()
        if isinstance(pause, Roll | Draw):
            machine.answer(pause, chance_answer(pause, dice))
        elif isinstance(pause, Fact):
            raise NeedsFact(machine.error(no_answer(pause)), pause)
        elif isinstance(pause, Decision | Selection | Entry | Manual):
            try:
                machine.answer(pause, _decide(pause, choices, machine.world, dice))
            except Fault as fault:
                raise machine.error(fault) from None


def _decide(pause: Decision | Selection | Entry | Manual, choices: Choices, world: RunWorld, dice: Dice) -> Value:
    if not isinstance(pause, Manual) and (answer := choices.fixed(pause, world)) is not ABSENT:
        return answer
    if choices.random and isinstance(pause, Decision | Selection):
        return random_choice(pause, dice)
    raise no_answer(pause)


def simulate(
    program: Program,
    start: Start,
    frame: Frame,
    measure: Measure,
    choices: Choices,
    seed: int,
    runs: range,
    tally: Tally,
    advance: Callable[[], None] = lambda: None,
) -> None:
    for number in runs:
        world = RunWorld(start)
        ending = play_out(Machine(program, world, frame), choices, Dice.seeded(seed, number))
        if isinstance(ending, Ended):
            tally.outcomes[measure.of(world, ending.result)] += 1
        else:
            tally.refusals[ending.reason] += 1
        advance()
