"""A witness is taken from play where it can be, is small, and is told in the game's words."""

import shlex

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.project.project import Project
from rulesdsl.render.diff.in_play import in_play
from tests.books import project_of
from tests.mutants import witness_holds

GAME = """
sides red, blue
scenario intro: "field.yaml"
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | river | hexside |
unit Squad:
    quality: 0..9 "Quality"
    spent: Bool = false "Spent"
marker cut_off on Squad "Cut off"

define exerts(squad: Squad, into: Hex) -> Bool "Zone of control" @2.1:
    return not squad.spent
define is_watched(place: Hex) -> Bool:
    return any(exerts(each, place) for next in neighbors(place) for each in units_in(next, Squad))
table results(die: 1..6) -> Int "Results" @5.5:
    | die | losses |
    | 1-3 | 0      |
    | 4-5 | 1      |
    | 6   | 2      |
flowchart assault(squad: Squad) -> Int "Assault" @5:
    return results(roll d6)
flowchart rally(squad: Squad) -> Bool "Rally" @6:
    return roll d10 <= squad.quality
define spare(n: 0..9) -> Bool "Spare" @7:
    return n > 3
sequence turn(side: Side) "A turn" @1:
    phase marches:
        for squad in [each for each in every(Squad) if each.side == side]:
            let place = may choose side "Where does {squad} go?" from neighbors(squad.hex)
            if place != none and is_watched(place) and not spare(0): squad.spent = assault(squad) > 0
    phase rest:
        for squad in every(Squad): squad.spent = false
    phase supply:
        for squad in every(Squad): squad.cut_off = squad.spent
sequence game():
    phase reds: turn(red)
    phase blues: turn(blue)
"""
FIELD = """
title: The ford
map: {columns: 5, rows: 5, terrain: {river: [0303-0304]}}
units:
  - {id: Rifles, kind: Squad, side: red, hex: 0303, quality: 5}
  - {id: Guards, kind: Squad, side: red, hex: 0101, quality: 6}
  - {id: Militia, kind: Squad, side: blue, hex: 0305, quality: 5}
"""


def erratum(was, now):
    assert was in GAME
    old, new = (project_of(text, field=FIELD) for text in (GAME, GAME.replace(was, now)))
    comparison = compare(old, new)
    (group,) = comparison.groups
    return group.findings.witnesses, " ".join(in_play(comparison, group))


def test_an_error_that_no_caller_can_cause_does_not_lead():
    """`crossing` fails for hexes that are not neighbours, but every caller passes neighbours."""
    witnesses, told = erratum("return not squad.spent", "return not squad.spent and crossing(squad.hex, into) == []")
    assert not witnesses[0].fails and witnesses[0].reach == "game"
    assert "river between 0303 and 0304" in told and "was yes, is now no" in told


def test_a_changed_cell_is_told_with_the_odds_of_the_flowchart_that_rolls_on_it():
    _, told = erratum("| 4-5 | 1      |\n    | 6   |", "| 4   | 1      |\n    | 5-6 |")
    assert "Assault: " in told and "“2” goes from 17% to 33%" in told and "“1” goes from 33% to 17%" in told


def test_a_made_up_counter_has_the_values_of_real_ones():
    (witness,), told = erratum("<= squad.quality", "< squad.quality")
    assert witness.args == ("squad.quality=5",) and "from 50% to 40%" in told


def test_a_call_that_nothing_makes_is_labelled():
    witnesses, told = erratum("n > 3", "n > 4")
    assert [(each.name, each.reach) for each in witnesses] == [("spare", "unseen")]
    assert told.endswith("No game or example was seen to come to this.")


@pytest.fixture
def swapped(write_book, tmp_path):
    (tmp_path / "field.yaml").write_text(FIELD)
    rest, supply = GAME.index("    phase rest"), GAME.index("    phase supply")
    end = GAME.index("sequence game")
    texts = {"before": GAME, "after": GAME[:rest] + GAME[supply:end] + GAME[rest:supply] + GAME[end:]}
    return [Project(str(write_book(text, name))) for name, text in texts.items()]


def test_a_swap_of_phases_has_few_settings_and_the_answers_that_reach_it(swapped):
    witness = compare(*swapped).findings.witnesses[0]
    assert witness.name == "turn" and len(witness.args) <= 10 and witness.reach == "game"
    assert witness.answers and witness_holds(*swapped, witness)
    assert all(shlex.split(each)[-2:] == ["--answers", ",".join(witness.answers)] for each in witness.commands)


def test_words_that_fit_both_versions_are_told_with_the_values():
    old = "unit Squad:\n    steps: 0..3 = 3\nflowchart hit(target: Squad):\n    target.steps -= 1\n"
    old += 'words Squad.steps: changes "{it} is hit"\n'
    comparison = compare(project_of(old), project_of(old.replace("-= 1", "-= 2")))
    (told,) = in_play(comparison, comparison.groups[0])
    assert "is hit (steps 2). Now: " in told and told.endswith("is hit (steps 1).")


def test_a_position_with_terrain_that_the_old_version_lacks_is_passed_over():
    old = GAME.replace("    | river | hexside |\n", "").replace("| on      |", "| on | cost: Int |")
    old = old.replace("| hex     |", "| hex | 1 |").replace("not squad.spent", "into.terrain.cost > 0")
    new = old.replace("| 1 |", "| 1 |\n    | woods | hex | 0 |").replace("cost > 0", "cost >= 1 - count([into])")
    new += 'example "Woods" using intro:\n    expect exerts(Rifles, hex("0304"))\n'
    field = FIELD.replace("river: [0303-0304]", "woods: [0304]")
    assert compare(project_of(old, field=field), project_of(new, field=field)).findings.verdict != "same"


def test_a_change_of_timing_is_told_as_one():
    steps = "    step a: pinned = true\n", '    step b: ask player "Go on?"\n'
    old, new = (project_of("state pinned: Bool = false\nflowchart f():\n" + "".join(it)) for it in (steps[::-1], steps))
    comparison = compare(old, new)
    (told,) = in_play(comparison, comparison.groups[0])
    assert "is asked “Go on?”, this has now already happened" in told
