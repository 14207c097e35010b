import re
import shlex

import pytest

from tests.conftest import EXAMPLES

BEFORE = """\
# My scenario
title: “Dawn”   # as printed

map:
    columns: 9  # wide
    rows: 9
    labels: CC.RR
    terrain:
        stream: [01.01-01.02]   # by hand
        Woods: [09.09,  # the copse
           08.08]
        lake: [05.05]
        ruin: [02.01]
    elevation: {01.01: 3}

# The forces
units:
- &first {id: a, kind: Piece, counter: rifles}  # veterans
- {<<: *first, id: b}

state: {}   # nothing yet"""


def test_a_map_replaces_only_what_it_gives_and_keeps_every_comment(desk):
    desk.save("s.yaml", BEFORE)
    desk.setup("grid", desk.save("g.csv", "clear,woods\nclear,clear\n"))
    assert desk.text("s.yaml") == (
        BEFORE.replace("columns: 9", "columns: 2")
        .replace("rows: 9", "rows: 2")
        .replace(
            "Woods: [09.09,  # the copse\n           08.08]\n        lake: [05.05]",
            "# the copse\n        Woods: [02.01]",
        )
        .replace("{01.01: 3}", "{01.01: 3}\n    layout: even-columns-low")
    )


def test_units_replace_only_the_units(desk):
    desk.save("s.yaml", BEFORE)
    desk.setup("units", desk.save("u.csv", "id,counter\nc,rifles\n"))
    old = BEFORE[BEFORE.index("units:") : BEFORE.index("\n\nstate")]
    assert desk.text("s.yaml") == BEFORE.replace(old, "# veterans\nunits:\n  - {id: c, kind: Piece, counter: rifles}")


@pytest.mark.parametrize(
    "before",
    [
        "title: Dawn\nmap: {columns: 3, rows: 3, terrain: {stream: [0101-0102], lake: 0303}}  # note\n",
        '{"title":"Dawn",  # note\n "map":{"columns":3,"rows":3,"terrain":{"stream":["0101-0102"]}}}',
        "map:\n\tterrain:\n\t\tlake: [0101]\n\t\tstream:\n\t\t\t- 0101-0102\n# note\ntitle: >\n\tDawn\n",
        "map:\n  terrain:\n    woods:\n    stream: 0101-0102\n  layout:\ntitle: Dawn # note",
    ],
)
def test_any_style_of_yaml_takes_a_map(desk, before):
    desk.save("s.yaml", before)
    setup = desk.setup("grid", desk.save("g.csv", "clear,woods\nclear,clear\n"))
    assert (setup.title, setup.board.hex_terrains) == ("Dawn", {"0201": "woods"})
    assert setup.board.hexside_terrains == {"0101-0102": ("stream",)} and "# note" in desk.text("s.yaml")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_a_scenario_keeps_its_encoding_and_line_ends(desk, encoding):
    desk.save("s.yaml", "title: Armée\r\n", encoding)
    desk.setup("units", desk.save("u.csv", "id,counter\nc,rifles\n"))
    after = "title: Armée\r\nunits:\r\n  - {id: c, kind: Piece, counter: rifles}\r\n"
    assert (desk.folder / "s.yaml").read_bytes() == after.encode(encoding)


def test_no_part_is_replaced_unasked_and_no_other_file_is_taken_for_a_scenario(desk):
    desk.save("s.yaml", BEFORE)
    assert "has units already" in desk.refusal("units", "forces.csv", "-o", "s.yaml")
    assert "has a map already" in desk.refusal("grid", "ground.csv", "-o", "s.yaml")
    assert "has a map already" in desk.refusal("tiled", "valley.tmx", "-o", "s.yaml")
    assert "not a YAML file" in desk.refusal("units", "forces.csv", "-o", "ground.csv", "--force")
    assert "not a scenario" in desk.refusal("units", "forces.csv", "-o", desk.save("list.yaml", "- a\n"), "--force")


def test_an_anchor_that_the_rest_needs_is_not_taken_away(desk):
    desk.save("s.yaml", "units: [&a {id: a, kind: Piece}]\nrecords: [{<<: *a, id: b}]\n")
    assert "`*a`" in desk.refusal("units", "forces.csv", "-o", "s.yaml", "--force")


def test_units_may_come_before_their_map_and_a_map_that_strands_them_says_so(desk):
    assert "no map yet" in desk.run("units", "forces.csv", "-o", "s.yaml").err
    outcome = desk.run("grid", desk.save("g.csv", "clear,woods\n"), "-o", "s.yaml")
    assert outcome.status == 0 and "warning: `hex` must be a hex, but there is no hex `0203`" in outcome.err
    assert desk.setup("tiled", "valley.tmx", "--tile", "3=lake").cells[".hex", "guards"] == "0203"
    assert not desk.warnings


def test_the_manuals_commands_work_in_turn(desk):
    manual = (EXAMPLES.parent / "docs/importing.md").read_text(encoding="utf-8")
    commands = re.findall(r"^rulesdsl (.*)", manual, re.MULTILINE)
    outcomes = {command: desk.cli(*shlex.split(command, comments=True)) for command in commands}
    assert len(outcomes) > 4 and {command: each.err for command, each in outcomes.items() if each.status} == {}
