"""The plain Monte Carlo loop, for a flowchart with no bots. Run i always has the dice of stream i of the seed."""

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulation.tallies import Tally
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Entry, Fact, Frame, Manual, Pause, Roll, Selection
from rulesdsl.engine.program import Program, Start
from rulesdsl.engine.unattended import UnattendedWorld
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.policies.scripted import Choices, no_answer
from rulesdsl.play.questions.answers import chance_answer, random_choice

_FIRST_CREDIT = 6
_PRICE_OF_GIVING_UP = 3  # runs that did not


def play_out(machine: Machine, choices: Choices, dice: Dice) -> Ending:
    """Run to the end with nobody watching. Raises RunError."""

    def answer(pause: Pause) -> Value:
        if isinstance(pause, Roll | Draw):
            return chance_answer(pause, dice)
        if isinstance(pause, Fact):
            raise NeedsFact(machine.error(no_answer(pause)), pause)
        assert isinstance(pause, Decision | Selection | Entry | Manual)
        if not isinstance(pause, Manual) and (fixed := choices.fixed(pause, machine.world)) is not ABSENT:
            return fixed
        if choices.random and isinstance(pause, Decision | Selection):
            return random_choice(pause, dice)
        raise no_answer(pause)

    ending = drive(machine, answer, dice, random_choice if choices.random and not choices.by_step else None)
    assert isinstance(ending, Ending)
    return ending


@attrs.define
class Shortcut:
    """Mutable. Runs with random decisions, or none, on an unattended program; so long as most of them end there."""

    program: Program
    is_random: bool
    _credit: int = _FIRST_CREDIT
    _world: UnattendedWorld | None = None

    def __reduce__(self) -> tuple[type["Shortcut"], tuple[Program, bool]]:
        return Shortcut, (self.program, self.is_random)

    def run(self, base: BaseWorld, frame: Frame, dice: Dice) -> tuple[Ending, UnattendedWorld] | None:
        """The world lasts until the next run. None, with the dice as they were, if this one needs the machine."""
        if self._credit <= 0:
            return None
        state, world = dice.state, self._world
        if world is None or world.base is not base:
            world = self._world = UnattendedWorld(self.program, base, random_choice if self.is_random else None)
        if (ending := world.run(frame, dice)) is None:
            dice.state, self._credit = state, self._credit - _PRICE_OF_GIVING_UP
            return None
        self._credit += 1
        return ending, world


def simulate(start: Start, measure: Measure, choices: Choices, seed: int, runs: range, tally: Tally) -> None:
    for number in runs:
        world = RunWorld(start.base)
        ending = play_out(Machine(start.program, world, start.frame), choices, Dice.seeded(seed, number))
        if isinstance(ending, Ended):
            tally.add(measure.of(world, ending.result))
        else:
            tally.refuse(ending.reason)
