"""The plain Monte Carlo loop, for a flowchart with no bots. Run i always has the dice of stream i of the seed."""

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulation.tallies import Tally
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Entry, Fact, Manual, Pause, Roll, Selection
from rulesdsl.engine.program import Start
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.policies.scripted import Choices, no_answer
from rulesdsl.play.questions.answers import chance_answer, random_choice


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


def simulate(start: Start, measure: Measure, choices: Choices, seed: int, runs: range, tally: Tally) -> None:
    for number in runs:
        world = RunWorld(start.base)
        ending = play_out(Machine(start.program, world, start.frame), choices, Dice.seeded(seed, number))
        if isinstance(ending, Ended):
            tally.add(measure.of(world, ending.result))
        else:
            tally.refuse(ending.reason)
