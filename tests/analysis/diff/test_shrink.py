"""A witness is a situation that a player would recognise. Each is also held to the listing of every path."""

import json

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.analysis.diff.witnesses.thinning import thin
from rulesdsl.project.project import Project
from tests.books import EXAMPLES, project_of
from tests.mutants import findings, witness_holds

CROWD = """
unit Squad:
    size: 0..3 = 2
flowchart charge(squads: list of Squad) -> Bool:
    return count(squads) >= 8
"""
MEETING = """
sides red, blue
unit Squad
flowchart meet(first: Squad, second: Squad) -> Int:
    return 1 if first != second and distance(first.hex, second.hex) < 9 else 0
example "They meet" using "field.yaml":
    expect meet(a, SECOND) > 0
"""
APPROACH = """
sides red, blue
scenario intro: "field.yaml"
terrain Ground:
    | name  | on  |
    | clear | hex |
unit Squad
flowchart approach(squads: list of Squad, place: Hex) -> Int:
"""
CROSSING = """
terrain Ground:
    | name   | on      |
    | clear  | hex     |
    | woods  | hex     |
    | bridge | hexside |
unit Squad
define is_bridged(a: Squad, b: Squad) -> Bool:
    if a.hex == none or b.hex == none or distance(a.hex, b.hex) != 1: return false
"""
FIELD = """
map: {columns: 3, rows: 3}
units:
  - {id: a, kind: Squad, side: red, hex: 0101}
  - {id: b, kind: Squad, side: red, hex: 0102}
  - {id: c, kind: Squad, side: blue, hex: 0103}
  - {id: d, kind: Squad, side: blue, hex: 0201}
"""


def words_of(witness):
    return dict(word.split("=") for word in witness.args)


@pytest.fixture(scope="module")
def bridges():
    old, new = Project(str(EXAMPLES / "bridges")), Project(str(EXAMPLES / "bridges_errata.rules"))
    return {witness.name: witness for witness in compare(old, new).findings.witnesses}


def test_a_long_list_holds_each_unit_once_and_is_no_longer_than_it_must_be():
    old, new = project_of(CROWD), project_of(CROWD.replace(">= 8", ">= 9"))
    (witness,) = findings(old, new).witnesses
    squads = words_of(witness)["squads"].strip("[]").split(",")
    assert len(squads) == len(set(squads)) == 8
    assert witness_holds(old, new, witness)


@pytest.mark.parametrize(("second", "allied"), [("b", True), ("c", False)])
def test_units_are_friends_or_foes_as_in_the_examples(write_book, tmp_path, second, allied):
    (tmp_path / "field.yaml").write_text(FIELD)
    text = MEETING.replace("SECOND", second)
    old, new = Project(str(write_book(text, "old"))), Project(str(write_book(text.replace("return 1", "return 2"))))
    (witness,) = findings(old, new).witnesses
    words, usual = words_of(witness), {"a": "red", "b": "red", "c": "blue", "d": "blue"}
    sides = {words.get(f"{words[name]}.side", usual[words[name]]) for name in ("first", "second")}
    assert (len(sides) == 1) == allied
    assert witness_holds(old, new, witness)


def test_a_made_up_map_keeps_only_what_matters():
    old, new = (project_of(f"{CROSSING}    return {each}\n") for each in ("bridge in crossing(a.hex, b.hex)", "false"))
    (witness,) = findings(old, new).witnesses
    map_, _, *units = witness.scenario_text.splitlines()
    drawn = json.loads(map_.removeprefix("map: "))
    assert drawn.keys() == {"columns", "rows", "terrain"} and len(units) == 2
    assert {name: len(places) for name, places in drawn["terrain"].items()} == {"bridge": 1}


def test_a_list_loses_the_unit_that_only_brings_an_error(bridges):
    assert bridges["combat.shifts"].summary == "-1 → 0"


@pytest.mark.parametrize(
    "body",
    [
        "2 if distance(place, place) == 0 and (squads == [] or (count(squads) == 1 and squads[0].hex == place)) else 0",
        "2 + count(crossing(squads[0].hex, place))",
    ],
)
def test_a_witness_has_no_empty_list_and_no_error_if_it_can_do_without(body):
    old, new = (project_of(f"{APPROACH}    return {each}\n", field=FIELD) for each in (body, "0"))
    (witness,) = findings(old, new).witnesses
    assert words_of(witness)["squads"] != "[]" and not any("error" in each.outcome for each in witness.shifts)
    assert witness_holds(old, new, witness)


@pytest.mark.parametrize("needed", [set(), {0}, {6}, {1, 4, 5}, set(range(7))])
def test_thinning_leaves_just_what_is_needed(needed):
    taken = [list(range(7))]
    thin(taken[0], lambda kept: needed <= set(kept) and not taken.append(kept))
    assert taken[-1] == sorted(needed)


def test_a_unit_does_not_fire_at_itself(cli, tmp_path):
    for folder in ("old", "new"):
        cli("new", tmp_path / folder / "skirmish")
    path = tmp_path / "new" / "skirmish" / "skirmish.rules"
    path.write_text(path.read_text().replace("| miss | miss | hit  | hit |", "| miss | hit  | hit  | hit |"))
    witnesses = cli("diff", tmp_path / "old" / "skirmish", path.parent, "--json").json["witnesses"]
    (shot,) = (dict(word.split("=") for word in each["args"]) for each in witnesses if each["name"] == "shoot")
    assert {shot["firer"], shot["target"]} & {"rifles", "scouts"}
    assert {shot["firer"], shot["target"]} & {"guards", "pickets"}
