"""The slips of someone who follows the tutorial, and the first things that an author does after `new`."""

import shutil
from pathlib import Path

import pytest

from tests.books import EXAMPLES


@pytest.fixture
def slip(cli, tmp_path, monkeypatch):
    """Makes one edit to the tutorial's game, and gives the errors."""
    shutil.copytree(EXAMPLES / "bridges", tmp_path / "bridges")
    monkeypatch.chdir(tmp_path)

    def errors(old, new, name="bridges.rules"):
        path = Path("bridges", name)
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")
        return cli("check", "bridges", "--json").json["errors"]

    return errors


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("let edges = ", "edges = ", "`let edges = …`"),
        ('hex("0601")', "0601", '`hex("0601")`'),
        ('hex("0601")', '"0601"', '`hex("0601")`'),
        ('hex("0601")', "hex(0601)", '`"0601"`'),
        ("shift(odds,", "shift(1:2,", "`1/2`"),
        ("span.blown = true", 'print("blown")', "`say "),
        ("span.blown = true", "unit.remove()", "`remove unit`"),
        ("movement.move_all(side)", "move_all(side)", "`movement.move_all`"),
        ("cost(unit, ground) =", "cost =", "`cost(unit, ground) = …`"),
    ],
)
def test_one_slip_is_one_error_whose_fix_mends_it(slip, old, new, fix):
    (error,) = slip(old, new)
    assert fix in error["fix"]


def test_an_example_without_its_scenario_is_told_so_once_for_each_unit(slip):
    errors = slip(" using intro:", ":")
    assert [each["message"] for each in errors] == ["there is no `hussars` here", "there is no `militia` here"]
    assert all("`using intro`" in each["fix"] for each in errors)


def test_an_expression_without_its_scenario_is_told_so(cli):
    assert "`--scenario intro`" in cli("eval", "bridges", "guards.hex").err


def test_a_unit_that_the_scenario_lacks_is_told_from_those_that_it_has(slip):
    (error,) = slip("id: hussars", "id: dragoons", "intro.yaml")
    assert "`hussars`" in error["message"] and "`dragoons`" in error["fix"]


@pytest.mark.parametrize(("old", "new", "cause"), [("kind: Brigade, ", "", "no `kind`"), ("units:", "unit:", "`unit`")])
def test_a_fault_that_hides_a_unit_is_reported_in_place_of_the_examples_that_miss_it(slip, old, new, cause):
    (error,) = slip(old, new, "intro.yaml")
    assert cause in error["message"]


def test_new_units_that_break_an_example_bring_a_warning_and_stop_no_other_import(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("new", "raid")
    Path("forces.csv").write_text("Name,Side,Hex\nalpha,red,0101\nbravo,blue,0202\n")
    Path("ground.csv").write_text("clear,woods\nhill,clear\n")
    into = "-o", "raid/intro.yaml", "--force"
    units = cli("import", "units", "raid", "forces.csv", *into)
    assert units.status == 0 and "warning: there is no `guards` here" in units.err and "does not check" in units.err
    assert cli("import", "grid", "raid", "ground.csv", *into).status == 0
    assert cli("check", "raid").status == 1


def test_an_import_still_needs_sound_rules(slip, cli):
    slip("strength: 1..9", "strength: Nothing")
    Path("ground.csv").write_text("clear,woods\n")
    refused = cli("import", "grid", "bridges", "ground.csv")
    assert refused.status == 2 and "`Nothing`" in refused.err


def test_a_parameter_named_by_a_preposition_is_asked_for_in_english(cli, write_book):
    book = write_book(
        "enum Bank: near, far\nmenu Order()\naction Order.cross(to: Bank): pass\n"
        'flowchart turn(): do choose player "Orders?" from Order()\n'
    )
    assert "cross: to which bank? far" in cli("run", book, "turn", "--answers", "far").out
