import math

import pytest

from rulesdsl.render.diff.terminal import terminal_lines
from rulesdsl.render.errata.for_authors import authors_document, authors_page
from rulesdsl.render.errata.html import sheet_element
from rulesdsl.render.errata.sheet import sheet_of
from tests.render.errata.sheets import compared, lines_of

RULES = """rulebook g "Game"
scenario dawn "Dawn": "dawn.yaml"
sides red, blue
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | town  | feature |
    | river | hexside |
enum Counter:
    | name   | range: Int |
    | Mortar | 4          |
    | Gun    | 6          |
unit Squad:
    attack: 0..20 = 1
    counter: Counter = Gun
marker pinned on Squad
marker victory_points on Hex: 0..5
marker blown on Hexside
state turn: 1..9 = 1
state supply: Int per Side = 0
"""
DAWN = """\
map: {columns: 6, rows: 6, terrain: {woods: [0101], town: [0202], river: [0101-0102]}, elevation: {0303: 1}}
units:
  - {id: pz12, kind: Squad, side: blue, hex: 0101, attack: 8}
  - {id: rifles, kind: Squad, side: red, hex: 0102}
state: {turn: 1}
names: {pz12: 12th Panzer}
"""
FILES = {"g.rules": RULES, "dawn.yaml": DAWN}
TWO = {
    "g.rules": RULES + 'scenario dusk "Dusk": "dusk.yaml"\nscenario noon: "noon.yaml"\n',
    "dawn.yaml": DAWN,
    "dusk.yaml": DAWN.replace("turn: 1", "turn: 5"),
    "noon.yaml": DAWN.replace("attack: 8", "attack: 7"),
}


@pytest.mark.parametrize(
    ("was", "now", "told"),
    [
        ("attack: 8", "attack: 9", ["Counters", "12th Panzer: attack was 8, is now 9."]),
        (
            ", attack: 8",
            ", counter: Mortar",
            ["Counters", "12th Panzer: attack was 8, is now 1; counter was Gun, is now Mortar."],
        ),
        (
            "id: rifles,",
            "id: scouts, attack: 2,",
            ["Counters", "Rifles (in 0102) is taken out.", "Scouts is added: Red, in 0102, attack 2."],
        ),
        ("12th Panzer", "12th Pz", ["Counters", "12th Panzer is now called 12th Pz."]),
        (
            "hex: 0102",
            "hex: 0404, pinned: true",
            ["Set-up", "Rifles: was set up in 0102, is now set up in 0404; now starts marked “pinned”."],
        ),
        (", hex: 0102", "", ["Set-up", "Rifles: was set up in 0102, now starts off the map."]),
        ("side: red", "side: blue", ["Set-up", "Rifles: side was Red, is now Blue."]),
        ("turn: 1}", "turn: 2, supply: {red: 3}}", ["Set-up", "Turn was 1, is now 2.", "Red: supply was 0, is now 3."]),
        (
            "woods: [0101]",
            "woods: [0201, 0202]",
            ["Map", "0101: terrain was woods, is now clear.", "0201 and 0202: terrain was clear, is now woods."],
        ),
        (
            "town: [0202], river: [0101-0102]",
            "river: [0102-0101, 0202-0203]",
            ["Map", "0202: remove town.", "Hexside 0202/0203: add river."],
        ),
        ("rows: 6", "rows: 6, areas: {hill: [0303]}", ["Map", "The area “hill”: new, taking in 0303."]),
        ("0303: 1", "0303: 2", ["Map", "0303: elevation was 1, is now 2."]),
        (
            "rows: 6, terrain: {woods: [",
            "rows: 7, terrain: {woods: [0107, ",
            ["Map", "The map was 6 by 6 hexes, is now 6 by 7.", "0107: terrain is woods."],
        ),
        ("hex: 0102", "hex: 0102, attack: 1", ["Nothing has changed for players."]),
    ],
)
def test_a_scenario_is_compared_unit_by_unit_and_hex_by_hex(was, now, told):
    assert lines_of(FILES, was, now)[1:] == told


def test_a_counter_mix_stands_with_the_counters_of_the_scenarios():
    lines = lines_of(FILES, "| Mortar | 4 ", "| Mortar | 5 ", "attack: 8", "attack: 9")
    assert lines.count("Counters") == 1
    assert {"Mortar: range was 4, is now 5.", "Mortar|[-4-] {+5+}|", "12th Panzer: attack was 8, is now 9."} <= {*lines}


def test_a_change_that_scenarios_share_is_told_once():
    assert lines_of(TWO, "attack: 8", "attack: 9", "0303: 1", "0303: 0")[1:] == [
        *("Counters", "In “Dawn” and “Dusk”:", "12th Panzer: attack was 8, is now 9."),
        *("Map", "In every scenario:", "0303: elevation was 1, is now 0."),
    ]


def test_json_and_the_terminal_have_the_same_changes():
    found = compared(TWO, "attack: 8", "attack: 9")
    assert authors_document(found)["set_ups"] == [
        {"part": "value", "owner": "pz12", "name": "attack", "change": "changed", "old": 8, "new": 9, "values": {}}
        | {"scenarios": ["dawn", "dusk"]}
    ]
    said = "\n".join(terminal_lines(authors_page(found, whole=False), lambda text, **_: text, False))
    assert said.count("12th Panzer: attack was 8, is now 9.") == 1


def test_a_renamed_terrain_changes_no_hex_and_a_scenario_may_come_and_go():
    lines = lines_of(TWO, "woods", "trees", 'dusk "Dusk"', 'night "Night"', 'dawn "Dawn"', 'sunrise "Dawn"')
    assert lines[1:4] == ["Scenarios", "“Night” is a new scenario.", "The scenario “Dusk” is withdrawn."]
    assert "Map" not in lines


@pytest.mark.parametrize("layout", ["even-columns-low", "odd-rows-right"])
def test_every_changed_hex_is_told_and_drawn_where_it_lies(layout):
    hexes = [f"{column:02}{row:02}" for column in range(2, 7) for row in range(1, 7)]
    files = {**FILES, "dawn.yaml": DAWN.replace("rows: 6", f"rows: 6, layout: {layout}")}
    found = compared(files, "woods: [0101]", f"woods: [0101, {', '.join(hexes)}]")
    page = sheet_element(sheet_of(found))
    assert all(each in "".join(next(page.iter("p")).itertext()) for each in hexes)
    outlines = {it.get("data-hex"): set(it.get("points").split()) for it in page.iter("polygon") if it.get("data-hex")}
    assert sorted(outlines) == hexes
    corners = {label: [tuple(map(float, it.split(","))) for it in each] for label, each in outlines.items()}
    touching = [it for it in hexes if sum(math.dist(a, b) < 0.3 for a in corners[it] for b in corners["0403"]) == 2]
    assert touching == list(found.new.scenario("dawn").board.neighbors("0403"))


def test_changes_that_lie_far_apart_get_a_picture_each_unless_a_counter_moves_between_them():
    files = {**FILES, "dawn.yaml": DAWN.replace("columns: 6", "columns: 14")}
    found = compared(files, "woods: [0101]", "woods: [0101, 0201, 0302, 1306]", "hex: 0102", "hex: 1205")
    maps = [each for each in sheet_element(sheet_of(found)).iter("svg") if each.get("class") == "map"]
    outlined = [[it.get("data-hex") for it in each.iter("polygon") if it.get("data-hex")] for each in maps]
    assert outlined == [["0201", "0302"], ["1306"], ["0102", "1205"]]
