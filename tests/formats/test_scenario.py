import json
from fractions import Fraction

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.formats.scenario import read_cast, read_scenario
from rulesdsl.kernel.setup import Backdrop
from tests.formats.army import SCHEMA

MAP = "map:\n  columns: 4\n  rows: 4\n"
WHOLE = """\
title: The wall
units:
  - {id: rifles, kind: Company, side: german, hex: 0101, tq: 5, division: first, suppressed: yes}
records:
  - {id: first, kind: Division}
  - {id: carts, kind: Convoy, owner: first, "`kind`": S?}
map:
  columns: 4
  rows: 4
  terrain:
    stream: [0303-0302]
    wall: [0302-0303]
    well: [0203]
    mill: 0203
    woods: [0203, "0204"]
  elevation: {0203: -1}
  markers: {smoke: {0203: 2}, blown: [0303-0302]}
state: {rate: 0.07, cp: {german: 4}, cup: [S?, 1], active: ~, note: "none"}
given:
  in_command: no
  morale(3, german): C
"""


def read(text, schema=SCHEMA):
    return read_scenario(Source("s.yaml", text), schema)


def faults(text, schema=SCHEMA):
    with pytest.raises(RulesError) as caught:
        read(text, schema)
    return caught.value.diagnostics


def test_a_setup_holds_what_was_written_and_no_more():
    setup = read(WHOLE)
    assert setup.title == "The wall"
    assert list(setup.units.items()) == [("rifles", "Company"), ("first", "Division"), ("carts", "Convoy")]
    assert setup.cells == {
        (".side", "rifles"): "german",
        (".hex", "rifles"): "0101",
        (".tq", "rifles"): 5,
        (".division", "rifles"): "first",
        (".suppressed", "rifles"): True,
        (".owner", "carts"): "first",
        (".kind", "carts"): "S?",
        ("@smoke", "0203"): 2,
        ("|blown", "0302-0303"): True,
        ("$rate", None): Fraction(7, 100),
        ("$cp", "german"): 4,
        ("$cup", None): ("S?", "1"),
        ("$active", None): None,
        ("$note", None): "none",
    }
    assert setup.given == {("in_command", None): False, ("morale", (3, "german")): "C"}


def test_terrain_is_in_the_order_of_the_chart():
    board = read(WHOLE).board
    assert (board.terrain("0203"), board.terrain("0101"), board.elevation("0203")) == ("woods", "open", -1)
    assert board.features("0203") == ("mill", "well")
    assert board.crossing("0302", "0303") == ("wall", "stream")


def test_yaml_does_not_decide_what_a_label_means():
    setup = read("""\
map:
  columns: 2
  rows: 10
  terrain: {woods: [0107, 0108, 0110]}
  elevation: {0107: 1, 0108: 2, 0110: 3}
units:
  - {id: NO, kind: Piece, hex: 0110}
  - {id: 007, kind: Piece, hex: 0108}
""")
    board = setup.board
    assert [label for label in board.hexes if board.terrain(label) == "woods"] == ["0107", "0108", "0110"]
    assert {label: board.elevation(label) for label in board.hexes if board.elevation(label)} == {
        "0107": 1,
        "0108": 2,
        "0110": 3,
    }
    assert setup.cells == {(".hex", "NO"): "0110", (".hex", "007"): "0108"}


def test_dotted_labels_are_not_decimals():
    board = read("map: {columns: 12, rows: 10, labels: CC.RR, elevation: {12.10: 2, 12.01: 1}}").board
    assert (board.elevation("12.10"), board.elevation("12.01")) == (2, 1)


def test_the_layout_decides_which_hexsides_exist():
    wall = "  terrain: {wall: [0101-0202]}\n"
    assert read(MAP + wall + "  layout: odd-columns-low").board.crossing("0202", "0101") == ("wall",)
    assert "do not touch" in faults(MAP + wall)[0].message


def test_a_map_needs_no_terrain_chart():
    bare = attrs.evolve(SCHEMA, terrain=None)
    assert read(MAP, bare).board.distance("0101", "0104") == 3
    assert "no terrain chart" in faults(MAP + "  terrain: {woods: [0101]}", bare)[0].message


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "units:\nstate:\n"])
def test_an_empty_scenario_is_an_empty_setup(text):
    setup = read(text)
    assert (setup.board, setup.units, setup.cells) == (None, {}, {})


def test_one_unit_can_be_the_pattern_for_another():
    setup = read("units:\n- &line {id: a, kind: Company, tq: 4, side: german}\n- {<<: *line, id: b, tq: 6}")
    assert (setup.cells[".tq", "b"], setup.cells[".side", "b"], setup.cells[".tq", "a"]) == (6, "german", 4)


def test_json_is_a_scenario_too():
    assert read(json.dumps({"title": "🎲", "state": {"active": None}})).title == "🎲"


def test_the_cast_needs_no_rulebook():
    assert read_cast(Source("s", WHOLE)) == {"rifles": "Company", "first": "Division", "carts": "Convoy"}


# The text at fault stands between « and ».
MISTAKES = {
    "misspelt key": ("«unit»: []", "no key `unit`", "`units`"),
    "misspelt map key": (MAP + "  «terain»: {}", "no key `terain`", "`terrain`"),
    "repeated key": ("state:\n  turn: 1\n  «turn»: 2", "given twice", "keep one"),
    "repeated side": ("state: {cp: {german: 1, «German»: 2}}", "given twice", "keep one"),
    "repeated id": ("units: [{id: a, kind: Piece}]\nrecords: [{id: «a», kind: Division}]", "given twice", "its own"),
    "no id": ("units: [«{kind: Piece}»]", "no `id`", "id: …"),
    "id none": ("units: [{id: «none», kind: Piece}]", "must not be `none`", "another id"),
    "off the map": (MAP + "units: [{id: a, kind: Piece, hex: «0105»}]", "runs from 0101 to 0404", "CCRR"),
    "no map": ("units: [{id: a, kind: Piece, hex: «0101»}]", "no map", "add `map:`"),
    "no map for a list": ("state: {goals: [«0101»]}", "no map", "add `map:`"),
    "two grounds": (MAP + "  terrain: {woods: [0101], marsh: [«0101»]}", "both `woods` and `marsh`", "keep one"),
    "wall in a hex": (MAP + "  terrain: {wall: [«0101»]}", "lies on hexsides", "joined by `-`"),
    "woods on a side": (MAP + "  terrain: {woods: [«0101-0102»]}", "lies in hexes", "each hex"),
    "unknown terrain": (MAP + "  terrain: {«wood»: [0101]}", "not `wood`", "`woods`"),
    "unknown marker": (MAP + "  markers: {«smok»: [0101]}", "no marker `smok`", "`smoke`"),
    "marker with no value": (MAP + "  markers: {smoke: [«0101»]}", "needs a value", "smoke: {0101: …}"),
    "no space": (MAP + "  elevation: {«0101:2»}", "has no value", "space after the colon"),
    "unknown layout": (MAP + "  layout: «odd-column-low»", "must be even-columns-low", "`odd-columns-low`"),
    "bad labels": (MAP + "  labels: «XXYY»", "no pattern", "CC.RR"),
    "hexes apart": (MAP + "  terrain: {wall: [«0101–0303»]}", "do not touch", "0101 touches 0102 and 0201"),
    "terrain off the map": (MAP + "  terrain: {woods: [0101, «0501»]}", "runs from 0101 to 0404", ""),
    "repeated field": ("units: [{id: a, kind: Company, tq: 1, «ｔｑ»: 2}]", "given twice", "keep one"),
    "half an image": (MAP + "  image: «{file: a.png, first: [1, 1]}»", "lacks `last`", "or of neither"),
    "image reversed": (MAP + "  image: {file: a.png, first: [5, 5], last: «[1, 9]»}", "to the left", "top left"),
    "no size": ("map: «{columns: 4}»\nunits: [{id: a, kind: Piece, hex: 0101}]", "lacks `rows`", "rows: 5"),
    "long map": ("map: {columns: «1000000000», rows: 4}", "must be 1..999", ""),
    "huge map": ("map: {columns: «999», rows: 999}", "limit is 100,000", "part of the map"),
    "unknown kind": ("units: [{id: a, kind: «Peice»}]\nstate: {active: a}", "no kind", "`Piece`"),
    "misspelt field": ("units: [{id: a, kind: Company, «TQ»: 4}]", "no field or marker `TQ`", "`tq`"),
    "unknown side": ("units: [{id: a, kind: Piece, side: «germans»}]", "allied or german", "`german`"),
    "field left out": ("units: [{id: «a», kind: Company}]", "lacks `tq`", "0..9"),
    "out of range": ("units: [{id: a, kind: Company, tq: «12»}]", "`tq` must be 0..9", ""),
    "wrong reference": ("units: [{id: a, kind: Piece, division: «a»}]", "`a` is a Piece", "no Division"),
    "placed record": (MAP + "units: [{id: a, kind: Division, «hex»: 0101}]", "is a record", "leave it out"),
    "removed in a hex": (MAP + "units: [{id: «a», kind: Piece, hex: 0101, removed: yes}]", "is removed", "leave"),
    "one for all sides": ("state: {cp: «3»}", "for each Side", "cp: {allied: …, german: …}"),
    "list for a value": ("state: {turn: «[1]»}", "not a list", ""),
    "unknown state": ("state: {«trun»: 1}", "no state", "`turn`"),
    "not a fact": ("given: {«suffer»: yes}", "not a fact", "in_command or morale"),
    "too few arguments": ("given:\n  «morale(3)»: C", "2 arguments", "morale(total, side)"),
    "not a mapping": ("«- a»\n", "`key: value` pairs", ""),
    "tab of unknown width": ("given:\n\t- a:\n\t\t«b»: 1", "how wide a tab", "ordinary spaces"),
    "decimal comma": ("state:\n  rate: «1,5»", "must be a number", "`1.5`"),
    "decimal comma in braces": ("state: {rate: «1,5»}", "cuts `1,5` in two", "`1.5`"),
    "place after mending": ('state:\n\tnote：“a "b"”\n\t«trun»：１', "no state", "`turn`"),
    "backtick": ("state: {cup: [«`»1`]}", "not valid YAML", "double quotes"),
    "open bracket": ("state: «{»turn: 1\n", "not valid YAML", "`}`"),
    "open quote": ('title: «"»The wall\n', "not valid YAML", "close the quotes"),
    "control character": ("title: a«\x07»", "control character", "delete"),
    "tag": ("title: «!!python/name:os.system a»", "tags mean nothing", "leave out"),
    "two documents": ("title: a\n«---»\ntitle: b", "second YAML document", "remove"),
    "alias inside itself": ("units: &a [«*a»]", "nothing of that name", "quotes"),
    "deep": ("title: " + "[" * 31 + "«[»" + "[" * 5000, "more than 32 deep", "brackets"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gets_one_fault_with_its_place_cause_and_fix(name):
    marked, cause, fix = MISTAKES[name]
    (fault,) = faults(marked.replace("«", "").replace("»", ""))
    assert (fault.span.start, fault.span.end) == (marked.index("«"), marked.index("»") - 1)
    assert cause in fault.message
    assert fix in fault.fix


def test_all_faults_come_at_once_in_the_order_of_the_file():
    text = WHOLE.replace("tq: 5", "tq: 55").replace("german: 4", "germ: 4").replace('"0204"', "0909") + "titel: x"
    assert [fault.span.line for fault in faults(text)] == [3, 15, 18, 22]


def test_faults_stop_at_the_limit():
    found = faults("state:\n" + "".join(f"  x{number}: 1\n" for number in range(500)))
    assert len(found) == 201 and "stopped after 200" in found[-1].message


@pytest.mark.parametrize(("copies", "levels", "cause"), [(9, 12, "more than 400,000 values"), (1, 40, "32 deep")])
def test_aliases_count_for_all_that_they_repeat(copies, levels, cause):
    lines = [f"k{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * copies)}]" for level in range(levels)]
    assert cause in faults("\n".join(["k0: &a0 x", *lines]))[0].message


@pytest.mark.parametrize("text", ["%YAML 1.9\n---\n", 'title: "\\UFFFFFFFF"', 'title: "\\ud800"', "? [a]\n: b"])
def test_the_far_corners_of_yaml_are_faults_with_a_place(text):
    assert faults(text)[0].span is not None


@settings(max_examples=200)
@given(st.integers(0, len(WHOLE)), st.integers(0, 12), st.text("[]{}:,-&*!|>?'\"\\%#<~ \n\t0a", max_size=3))
def test_a_damaged_scenario_is_read_or_refused_with_a_place(at, cut, patch):
    text = WHOLE[:at] + patch + WHOLE[at + cut :]
    try:
        assert set(read(text).units.values()) <= set(SCHEMA.kinds)
    except RulesError as error:
        assert all(fault.span.end <= len(text) for fault in error.diagnostics)
        assert "s.yaml:" in str(error)


def test_a_map_may_name_its_image():
    assert read(MAP + "  image: my scan.jpg").backdrop == Backdrop("my scan.jpg")
    placed = read(MAP + "  image: {file: a.png, first: [10, 12.5], last: [300, 200]}")
    assert placed.backdrop == Backdrop("a.png", (10, 12.5), (300, 200))
    assert placed.board == read(MAP).board


@pytest.mark.parametrize(("title", "warned"), [("Hill #4", True), ('"Hill #4"', False), ("Hill # 4 of 9", False)])
def test_a_number_sign_that_cuts_a_text_short_is_told(cli, write_book, tmp_path, title, warned):
    (tmp_path / "s.yaml").write_text(f"title: {title}\n")
    outcome = cli("eval", write_book(""), "1", "--scenario", tmp_path / "s.yaml")
    assert (outcome.status, "so this is only `Hill`" in outcome.err) == (0, warned)
