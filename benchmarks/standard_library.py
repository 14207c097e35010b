"""A game on the standard library, at full size and under the default limits: `python -m benchmarks.standard_library`.

It plays one turn of examples/thaw at random, on a map of 60 by 120 with 500 units and on one of a tenth the size.
"""

import random
import time
from pathlib import Path

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Pause, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.answers import chance_answer, random_choice
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import GAME, Project

THAW = Path(__file__).parent.parent / "examples" / "thaw"
SCENARIO = "front.yaml"


def front(columns: int, rows: int, units: int) -> str:
    """Two lines that face each other down the middle of the map, with scattered woods."""
    dice = random.Random(0)

    def label(column: int, row: int) -> str:
        return f'"{column:03}{row:03}"'

    woods = {label(dice.randint(1, columns), dice.randint(1, rows)) for _ in range(columns * rows // 6)}
    points = ", ".join(f"{label(columns // 2 + 3, row)}: 2" for row in range(5, rows, 10))
    lines = [
        f"map: {{columns: {columns}, rows: {rows}, labels: CCCRRR, terrain: {{woods: [{', '.join(sorted(woods))}]}},",
        f"      markers: {{points: {{{points}}}}}}}",
        "state: {turns.last_turn: 1}",
        "units:",
    ]
    for number in range(units):
        side, place = ("red", "blue")[number % 2], number // 2
        column = columns // 2 + (1 + place // rows if side == "blue" else -(place // rows))
        arm, speed = ("armour", 10) if place % 5 == 0 else ("infantry", 5)
        counter = f"arm: {arm}, front: [4, 5], back: [2, 3], speed: {speed}"
        lines.append(
            f"  - {{id: u{number}, kind: Unit, side: {side}, hex: {label(column, place % rows + 1)}, {counter}}}"
        )
    return "\n".join(lines) + "\n"


def one_turn(columns: int, rows: int, units: int) -> tuple[int, float, float]:
    """The number of rolls and decisions, their mean time, and the most of the limit on work used between two."""
    project = Project(str(THAW), Memory({SCENARIO: front(columns, rows, units)}, DISK))
    program, signature, dice = project.program(Mode()), project.flowchart(GAME), Dice.seeded(0)
    start = start_flowchart(program, signature, situation(program.schema, signature, project.scenario(SCENARIO), ()))
    world = program.world(start.base)
    work: list[float] = []

    def answer(pause: Pause) -> Value:
        """At random, but that every unit is moved."""
        work.append(1 - world.fuel / world.base.limits.work)
        if isinstance(pause, Roll | Draw):
            return chance_answer(pause, dice)
        assert isinstance(pause, Decision | Selection), pause
        return pause.options[0] if pause.prompt == "Which unit moves?" else random_choice(pause, dice)

    began = time.process_time()
    drive(Machine(program, world, start.frame), answer, clock=lambda: None)  # as when people answer
    return len(work), (time.process_time() - began) / len(work), max(work)


def main() -> None:
    small, large = one_turn(20, 36, 50), one_turn(60, 120, 500)
    for name, (decisions, mean, most) in (("20×36, 50 units", small), ("60×120, 500 units", large)):
        print(f"{name}: {decisions:,} pauses of {mean * 1000:.1f} ms; at most {most:.0%} of `work`")
    print(f"a pause is {large[1] / small[1]:.1f} times as dear")


if __name__ == "__main__":
    main()
