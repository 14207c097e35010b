"""A program that nobody can pause is held to the machine: the same ending, world, dice and count of decisions."""

from pathlib import Path

import pytest

from rulesdsl.analysis.simulation.players import Bots, Players
from rulesdsl.analysis.simulation.runs import Shortcut
from rulesdsl.base.limits import Limits
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.project.project import Project
from tests.books import EXAMPLES, project_of, start_of
from tests.engine.test_memo import SKIRMISH, field


def on_the_machine(start, seed, random=True):
    dice, world = Dice.seeded(seed), RunWorld(start.base)
    players = Players(Machine(start.program, world, start.frame), Choices(random=random), Bots(), seed, 0)
    return players.play_out(dice), world.changes(), dice.state, players.decisions


def unattended(project, start, seed, random=True):
    dice = Dice.seeded(seed)
    ended = Shortcut(project.program(Mode(unattended=True)), random).run(start.base, start.frame, dice)
    if ended is None:
        assert dice.state == Dice.seeded(seed).state
        return None
    return ended[0], ended[1].changes(), dice.state, ended[1].decisions


def assert_alike(project, start, seeds):
    for seed in range(seeds):
        assert unattended(project, start, seed) == on_the_machine(start, seed), f"seed {seed}"


def test_every_kind_of_write():
    project = project_of(SKIRMISH, field=field(2))
    assert_alike(project, start_of(project, "game", scenario="field.yaml")[0], 3)


@pytest.mark.parametrize(
    "book", ["gts_demo", "tcs_demo", "ffgd_demo", EXAMPLES / "bridges"], ids=lambda it: Path(it).name
)
def test_whole_games(book):
    project = Project(str(book))
    assert_alike(project, start_of(project, "game", scenario="intro")[0], 5)


TROUBLE = """
    sides red, blue
    state n: Int = 0
    define is_dry() -> Bool asks "Is it dry?"
    flowchart down(left: Int):
        if left > 0: down(left - 1)
    flowchart f():
        {}
"""


@pytest.mark.parametrize(
    ("body", "limits"),
    [
        ("n = 1 // n", Limits()),
        ('say "{1 // n}"', Limits()),
        ('if ask red "{1 // n}?": n = 1', Limits()),
        ("if is_dry(): n = 1", Limits()),
        ('manual "Shuffle"', Limits()),
        ('n = choose red "Which?" from (1..n)', Limits()),
        ("while true: n = roll d6", Limits(pauses=500)),
        ("for each in 1..60: n = roll d6", Limits(pauses=50)),
        ("for each in 1..600: n += 1", Limits(work=500)),
        ("down(30)", Limits(depth=30)),
    ],
)
def test_it_gives_up_wherever_the_machine_fails(body, limits):
    project = project_of(TROUBLE.format(body))
    start = start_of(project, "f", limits=limits)[0]
    with pytest.raises(RunError):
        on_the_machine(start, 1)
    assert unattended(project, start, 1) is None


def test_it_makes_no_decision_unless_they_are_to_be_random():
    project = project_of(TROUBLE.format('if ask red "Go?": n = 1'))
    assert unattended(project, start_of(project, "f")[0], 1, random=False) is None


def test_simulate_counts_the_same_with_and_without_it(cli, monkeypatch):
    words = ["simulate", "ford.rules", "game", "--choices", "random", "-n", 100, "--seed", 3, "--json"]
    ended, run = [], Shortcut.run
    monkeypatch.setattr(Shortcut, "run", lambda *given: ended.append(run(*given)) or ended[-1])
    quick = cli(*words).json
    assert len(ended) == 100 and all(ended)
    monkeypatch.setattr(Shortcut, "run", lambda *given: None)
    assert cli(*words).json == quick
