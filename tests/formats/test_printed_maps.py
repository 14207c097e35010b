"""Maps as they are printed, and maps and counters that scenarios share: as they are read, and through the commands."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from rulesdsl.analysis.diff.behaviour.search_scenarios import written_scenario
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.types import Plain
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.formats.typed_values import WordError, read_place
from rulesdsl.play.game_start import choose_scenario
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import linked
from rulesdsl.render.text_map import Window, text_map
from rulesdsl.web.site.book_copy import copy_of
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.book_cache import LoadedBook

RULES = """rulebook east
sides red, blue
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | town  | feature |
    | road  | hexside |
record Corps
unit Piece:
    strength: Int
    corps: maybe Corps = none
    zone: list of Hex = []
marker smoke on Hex
sequence game() -> maybe Side:
    phase moves:
        for piece in every(Piece):
            piece.hex = choose piece.side "Where?" from every(Hex)
        return none
"""
MAP = """numbering: {columns: letters}
sheets:
  - {name: W, columns: 3, rows: 3}
  - {name: E, columns: 3, rows: 3, overlap: 1}
omit: [EC3]
names: {WB2: Saint-Lô}
terrain: {woods: [WA1..WA3], town: [WB2], road: [WA1-WB1-EA1-EB1]}
markers: {smoke: [EC1, WA1]}
areas: {rear: [WA1..WB1]}
image: scan.png
"""
BOX = """units:
  - {id: a, kind: Piece, strength: 3, corps: first}
  - {id: b, kind: Piece, strength: 4, corps: second}
records: [{id: first, kind: Corps}, {id: second, kind: Corps}]
names: {a: "Able, #1", b: Baker}
"""
SCENARIO = """map:
  from: maps/east.yaml
  omit: [EC1]
  terrain: {clear: [WA2], town: [WA2]}
counters: box.yaml
units: [{id: a, hex: saint lô, strength: 2, zone: rear}]
"""
FILES = {"east.rules": RULES, "maps/east.yaml": MAP, "box.yaml": BOX, "s.yaml": SCENARIO}


@pytest.fixture(scope="module")
def schema():
    return Project("east.rules", Memory(FILES)).schema


def opened(text, **more):
    return linked(Memory(FILES | {f"{name}.yaml": each for name, each in more.items()}), Source("s.yaml", text))


@pytest.mark.parametrize(
    ("keys", "found"),
    [
        ("terrain: {road: [0101-0201..0203-0303]}", "0101-0201 0201-0202 0202-0203 0203-0303"),
        ("terrain: {road: [0301..0101]}", "0201-0301 0101-0201"),
        ("terrain: {road: [0101..0102 | 0201 0202]}", "0101-0201 0102-0201 0102-0202"),
        ("terrain: {woods: [0302..0201]}", "0201 0202 0301 0302"),
        ("omit: [0201], terrain: {woods: [within 1 of 0101]}", "0101 0102"),
        ("labels: C.R, terrain: {woods: [1.2..1.3]}", "1.2 1.3"),
        ("labels: C..R, terrain: {woods: [1..2, 2..1..2..2]}", "1..2 2..1 2..2"),
        ("numbering: {rows: {from: bottom, first: 0}}, names: {0100..0101: X}, terrain: {woods: x}", "0101 0100"),
    ],
)
def test_one_word_stands_for_many_places(schema, keys, found):
    board = read_scenario(Source("s", f"map: {{columns: 3, rows: 3, {keys}}}"), schema).board
    assert [*board.hex_terrains, *board.hexside_terrains] == found.split()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("map: {columns: 3, rows: 3, terrain: {road: [0101-0201-0203]}}", "0201 and 0203 do not touch"),
        ("map: {columns: 3, rows: 3, terrain: {road: [0101..0202]}}", "is a block of hexes"),
        ("map: {columns: 3, rows: 3, terrain: {road: [0101 0303 | 0201]}}", "0303 touches no hex of the other bank"),
        ("map: {columns: 3, rows: 3, terrain: {woods: [0101..0104]}}", "no hex `0104`"),
        ("map: {columns: 3, rows: 3, omit: 0101..0303}", "with no hexes"),
        ("map: {columns: 3, rows: 3, numbering: {columns: {first: A}}}", "add `style: letters`"),
        ("map: {columns: 3, rows: 3, numbering: {columns: {slant: left}}}", "only rows slant"),
        ("map: {columns: 3, rows: 3, numbering: {rows: {first: -9, slant: up}}}", "within 0 to 9999"),
        ("map: {sheets: [{columns: 2, rows: 2, below: A}]}", "no sheet before this one is named `A`"),
        ("map: {from: maps/east.yaml, rows: 3}", "`rows` is settled"),
        ("map: maps/west.yaml", "west.yaml"),
        ("map: {columns: 99, rows: 99, names: {0101..0299: x}, areas: {a: within 99 of x}}", "1,000,000 places"),
        ("map: loop.yaml", "in a circle"),
        ("map: maps/east.yaml\ncounters: box.yaml\nunits: [{id: a, hex: EC3}]", "EC3 is left off the map"),
        ("map: maps/east.yaml\ncounters: box.yaml\nunits: [{id: a, hex: B1}]", "say which sheet: WB1 or EB1"),
        ("counters: box.yaml\nunits: [{id: c}]", "the counter mix has no `c`"),
        ("counters: [box.yaml, box.yaml]", "the id `a` is given twice"),
    ],
)
def test_faults_name_their_cause(schema, text, told):
    with pytest.raises(RulesError) as caught:
        read_scenario(opened(text, loop="from: loop.yaml"), schema)
    assert told in str(caught.value) and caught.value.diagnostics[0].span


def test_a_scenario_takes_a_shared_map_and_some_counters(schema):
    source = opened(SCENARIO)
    setup = read_scenario(source, schema)
    board = setup.board
    assert " ".join(board.hexes) == "WA1 WA2 WA3 WB1 WB2 WB3 WC1 WC2 WC3 EB1 EB2 EB3 EC2"
    assert board.hex_terrains == {"WA1": "woods", "WA2": "clear", "WA3": "woods"}
    assert set(board.hex_features) == {"WB2", "WA2"}
    assert set(board.hexside_terrains) == {"WA1-WB1", "WB1-WC1", "WC1-EB1"}
    assert setup.units == {"a": "Piece", "first": "Corps"}
    assert [setup.cells[key, "a"] for key in (".hex", ".strength", ".zone")] == ["WB2", 2, ("WA1", "WB1")]
    assert [owner for key, owner in setup.cells if key.endswith("smoke")] == ["WA1"]
    assert (setup.names, setup.backdrop.file) == ({"WB2": "Saint-Lô", "a": "Able, #1"}, "maps/scan.png")
    for text in (standalone(source).text, written_scenario(setup).text):
        again = read_scenario(Source("copy", text), schema)
        assert (again.board, again.units, again.cells) == (board, setup.units, setup.cells)
    typed = [read_place(word, Plain.HEX, board) for word in ("ea2", "SAINT-LÔ")]
    assert (*typed, read_place("EB1-EA1", Plain.HEXSIDE, board)) == ("WC2", "WB2", "WC1-EB1")
    with pytest.raises(WordError):
        read_place("EC1", Plain.HEX, board)
    drawing = "\n".join(text_map(board, Window(range(1, 6), range(1, 4)), [], ["red"])[0])
    assert all(each in drawing for each in board.hexes) and "EC1" not in drawing


def test_a_unit_and_a_hex_that_are_spelt_alike_keep_their_own_names(schema):
    text = "map: maps/east.yaml\nunits: [{id: WB2, kind: Corps}, {id: WA1, kind: Corps}]\nnames: {WA1: Able}"
    voice = Voice(schema, read_scenario(opened(text), schema).names)
    assert [voice.unit("WB2"), voice.hex("WB2")] == ["WB2", "Saint-Lô (WB2)"]
    assert [voice.unit("WA1"), voice.hex("WA1")] == ["Able", "WA1"]


def test_any_two_hexes_pin_a_picture(schema):
    """With columns 90 apart and rows 104, from 0101 at 52, 48."""
    text = "map: {columns: 6, rows: 5, image: {file: a.png, pins: {0201: [142, 100], 0505: [412, 464]}}}"
    backdrop = read_scenario(Source("s", text), schema).backdrop
    assert (backdrop.first, backdrop.last) == ((Fraction(52), Fraction(48)), (Fraction(502), Fraction(516)))


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("maps").mkdir()
    for name, text in (FILES | {"east.rules": RULES + 'scenario intro: "s.yaml"\n'}).items():
        Path(name).write_text(text.replace("image: scan.png\n", ""), encoding="utf-8")


def test_check_reads_the_counters_that_stay_in_the_box(cli, box):
    assert cli("check", "east.rules").status == 0
    Path("box.yaml").write_text(BOX.replace("strength: 4", "strenght: 4"))
    outcome = cli("check", "east.rules")
    assert outcome.status and "box.yaml:3" in outcome.out + outcome.err


def test_a_save_and_a_site_hold_their_own_copies(box):
    Path("maps/east.yaml").write_text(MAP.replace("scan.png", "private/scan.png"), encoding="utf-8")
    Path("s.yaml").write_text(
        SCENARIO.replace("  omit:", "  image: {file: private/new.png}\n  omit:"), encoding="utf-8"
    )
    loaded = LoadedBook("east.rules", DISK)
    assert list(loaded.scenarios) == ["intro"]  # the mix would read as one too
    saved, site, setup = choose_scenario(loaded.project, "intro"), copy_of(loaded), loaded.setup("intro")
    for again in (read_scenario(Source("save", saved.text), loaded.project.schema), site.project().scenario("intro")):
        assert (again.board, again.cells, again.names) == (setup.board, setup.cells, setup.names)
    assert not any("private" in text for text in site.texts.values())


def test_errata_tell_of_a_shared_map_that_has_changed(cli, box):
    shutil.copytree(".", "new", ignore=shutil.ignore_patterns("new"))
    changed = Path("maps/east.yaml").read_text(encoding="utf-8").replace("[EC3]", "[EB3]").replace("WA3]", "WA3, EB2]")
    Path("new/maps/east.yaml").write_text(changed, encoding="utf-8")
    told = cli("diff", "east.rules", "new/east.rules", "--html").out
    assert all(each in told for each in ("no longer has EB3", "now has EC3", "EB2: terrain was clear, is now woods"))
    assert ">EC2<" in told and ">EB3<" not in told  # on the picture
