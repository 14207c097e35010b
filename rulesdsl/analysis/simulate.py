"""Estimates by running a flowchart many times. Run number i always has the dice of stream i of the seed."""

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.tallies import Tally
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Ending, Entry, Fact, Frame, Manual, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld, Start
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.answers import chance_answer, random_choice
from rulesdsl.play.policy import Choices, no_answer


def play_out(machine: Machine, choices: Choices, dice: Dice) -> Ending:
    """Run to the end with nobody watching. Raises RunError."""
    decide = random_choice if choices.random and not choices.by_step else None
    while True:
        pause = machine.advance(False, dice, decide)
        if isinstance(pause, Ending):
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
) -> None:
    for number in runs:
        world = RunWorld(start)
        ending = play_out(Machine(program, world, frame), choices, Dice.seeded(seed, number))
        if isinstance(ending, Ended):
            tally.add(measure.of(world, ending.result))
        else:
            tally.refuse(ending.reason)
