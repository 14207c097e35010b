"""Our side of a row that runs a flowchart: a loaded rulebook and position, played as `simulate` plays them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import attrs

from rulesdsl.analysis.simulation.runs import Shortcut, play_out
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Ended, Ending
from rulesdsl.engine.program import Mode, Start
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.play.start import situation
from rulesdsl.project.project import Project

ROOT = Path(__file__).resolve().parent.parent
AT_RANDOM = Choices(random=True)


@attrs.frozen
class Runs:
    start: Start
    shortcut: Shortcut

    def one(self, dice: Dice) -> tuple[Value, RunWorld]:
        """The result and the last world of a run with random decisions."""
        ending, world = self.shortcut.run(self.start.base, self.start.frame, dice) or self._on_the_machine(dice)
        assert isinstance(ending, Ended), ending
        return ending.result, world

    def _on_the_machine(self, dice: Dice) -> tuple[Ending, RunWorld]:
        world = RunWorld(self.start.base)
        return play_out(Machine(self.start.program, world, self.start.frame), AT_RANDOM, dice), world

    def tally(self, seed: int, count: int) -> Counter[Value]:
        return Counter(self.one(Dice.seeded(seed, number))[0] for number in range(count))


def runs_of(project: Project, flow: str, scenario: str | None = None, words: Sequence[str] = ()) -> Runs:
    program = project.program(Mode())
    found = situation(program.schema, project.flowchart(flow), project.scenario(scenario), words)
    return Runs(
        program.start(flow, found.arguments, found.setup), Shortcut(project.program(Mode(unattended=True)), True)
    )
