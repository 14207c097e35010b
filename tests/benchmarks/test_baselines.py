"""Each baseline does the same work as our side of its row."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from benchmarks import __main__ as command
from benchmarks import fire, menus
from benchmarks.ratios import Ratio, faster, within
from rulesdsl.engine.dice import Dice
from rulesdsl.project.project import Project
from tests.books import EXAMPLES, odds_of


@pytest.mark.parametrize(("column", "row", "reach"), [(2, 2, 30), (2, 5, 3), (2, 6, 3), (1, 16, 30)])
def test_fire_results_by_hand_end_as_the_rulebook_does_on_the_same_dice(column, row, reach):
    runs = fire.in_rules(f"guard.hex={column:02}{row:02}", f"colonel.command_range={reach}")
    fields = ("steps", "cohesion", "suppressed", "reduced", "removed")
    for number in range(500):
        dice, same_dice = Dice.seeded(3, number), Dice.seeded(3, number)
        result, world = runs.one(dice)
        results, unit = fire.under_fire(same_dice, fire.at(column, row), reach)
        assert (result, world[".cp", "first"], dice.state) == (results, unit.division.cp, same_dice.state)
        assert [world[f".{name}", "guard"] for name in fields] == [getattr(unit, name) for name in fields]


def test_random_tic_tac_toe_has_the_known_chances():
    found = odds_of(Project(str(EXAMPLES / "tic_tac_toe.rules")), "game", random=True)
    assert found.outcomes == {"crosses": Fraction(737, 1260), "noughts": Fraction(121, 420), None: Fraction(8, 63)}


def test_each_game_of_tic_tac_toe_has_the_same_winner_in_open_spiel():
    tictactoe = pytest.importorskip("benchmarks.tictactoe", exc_type=ModuleNotFoundError)
    runs, game = tictactoe.in_rules(), tictactoe.in_open_spiel()
    winners = [runs.one(Dice.seeded(1, number))[0] for number in range(300)]
    assert winners == [tictactoe.winner(game, Dice.seeded(1, number)) for number in range(300)]
    assert set(winners) == {"crosses", "noughts", None}


def test_reachable_finds_the_hexes_that_networkx_does():
    reachable = pytest.importorskip("benchmarks.reachable", exc_type=ModuleNotFoundError)
    for ours, theirs in reachable.searches().values():
        for start, budget in [("0101", 7), ("6060", 20), ("1745", 33), (reachable.START, reachable.BUDGET)]:
            assert ours(start, budget) == tuple(sorted(theirs(start, budget)))
        assert len(ours(reachable.START, reachable.BUDGET)) > 3300


def test_the_command_judges_each_ratio_the_way_round_that_its_target_is_stated(monkeypatch):
    found = [
        Ratio("quick", "slow", 1, 5, faster(5)),
        Ratio("not quick enough", "slow", 1, 4, faster(5)),
        Ratio("large", "small", 3000, 1000, within(3), "bytes"),
        Ratio("too large", "small", 4000, 1000, within(3), "bytes"),
    ]
    monkeypatch.setattr(menus, "ratios", lambda: found)
    done = CliRunner().invoke(command.main, ["menus", "--json"])
    judged = [(each["ratio"], each["met"]) for each in json.loads(done.stdout)["ratios"]]
    assert (done.exit_code, judged) == (1, [(5, True), (4, False), (3, True), (4, False)])
    del found[1::2]
    done = CliRunner().invoke(command.main, ["menus"])
    assert done.exit_code == 0
    assert "5.00× faster" in done.stdout and "3.00 kB" in done.stdout


def test_a_row_that_cannot_be_imported_is_reported_and_the_rest_are_measured(monkeypatch):
    monkeypatch.setattr(menus, "ratios", list)
    measured, skipped = command.measure(("unwritten", "menus"))
    assert (list(measured), list(skipped)) == (["menus"], ["unwritten"])
