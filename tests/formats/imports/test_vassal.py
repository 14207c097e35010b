"""`rulesdsl import vassal`, from a module to a game."""

import base64
import io
import random
import re
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.cli.main import cli
from rulesdsl.formats.imports.vassal import archive
from rulesdsl.formats.imports.vassal.archive import Archive, Unreadable
from rulesdsl.formats.imports.vassal.counters import sort_pieces
from rulesdsl.formats.imports.vassal.module import read_module
from rulesdsl.formats.imports.vassal.pictures import Gallery
from rulesdsl.formats.imports.vassal.titles import as_words, told_apart
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import find_scenario, scenario_faults
from tests.formats.vmod import (
    definition,
    grid,
    label,
    layer,
    mark,
    module,
    piece,
    png,
    prototype,
    roster,
    saved,
    slot,
    tag,
    window,
    zipped,
)

FRONT, BACK, TANK, SMOKE = (png(8, 8, (shade, 0, 0)) for shade in range(4))
BOARD = tag("Board", grid(), name="Valley", image="map.png")
PICTURES = {"map.png": png(340, 290), "inf.png": FRONT, "inf 1-2-4.png": BACK, "tank": TANK, "smoke.png": SMOKE}
IMAGES = {f"images/{name}": data for name, data in PICTURES.items()}
RIFLES = "1/22 Inf 3-4-5", "inf.png"
NASTY = '../../x" {y} `z`: #\n[a'


def flip(level):
    return layer("Flip", ["inf 1-2-4.png"], level, optional=True)


def sample():
    """Hex 0101 is at (40, 40) on the board, which lies 100 pixels into its window."""
    allied = tag("PanelWidget", slot(*RIFLES, flip(-1), prototype("US")), slot(NASTY, "../../x", prototype("US")))
    tank = slot("Tiger", "tank", mark("Attack", "9"), mark("TQ", "6"), layer("Disrupted", ["smoke.png"], -1, True))
    tabs = (
        tag("PanelWidget", tank, entryName="Germans"),
        tag("PanelWidget", slot("Smoke", "smoke.png"), entryName="Markers"),
    )
    dawn = saved(
        piece(*RIFLES, flip(-1), id_=1),
        piece(*RIFLES, flip(1), id_=2, at=("Main", 192, 230)),
        piece(*RIFLES, flip(-1), id_=3, at=("Reserve", 140, 140)),
        piece("Tiger", "tank", id_=4, at=("Main", 296, 230)),
        piece("Smoke", "smoke.png", id_=5, at=("Main", 244, 140)),
        piece("Card", "", id_=6, at=("Main", 140, 140)),
        "+/7/stack/Main;140;140;1",
        "+/8/deck;true/Main;140;140;false;6",
        "MainBoardPicker\tValley\t0\t0",
    )
    stacks = [
        tag("SetupStack", tank, owningBoard="Valley", useGridLocation=True, location="0503", x=0, y=0),
        tag("SetupStack", slot(*RIFLES, flip(-1), prototype("US")), x=92, y=70),
    ]
    return module(
        roster("Solitaire", "Allies", "German"),
        tag("PrototypesContainer", definition("US", prototype("Army")), definition("Army", mark("Side", "Allied"))),
        window(BOARD, stacks=stacks, edgeWidth=100, edgeHeight=100),
        tag("PieceWindow", tag("TabWidget", allied, *tabs)),
        tag("ChartWindow", tag("Chart", chartName="../CRT", fileName="smoke.png")),
        tag("PredefinedSetup", name="Dawn", file="dawn.vsav", useFile=True),
        tag("PredefinedSetup", name="Dusk", file="gone.vsav", useFile=True),
        files={**IMAGES, "dawn.vsav": dawn, "images/../../x": FRONT, "Evil.class": b"\xca\xfe"},
        name=NASTY,
    )


def imported(folder, data, *more):
    (folder / "in.vmod").write_bytes(data)
    return CliRunner().invoke(cli, ["import", "vassal", str(folder / "in.vmod"), "-o", str(folder / "out"), *more])


def read(*parts, files=IMAGES):
    return read_module(Archive(io.BytesIO(module(window(BOARD), *parts, files=files))))


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vassal")
    result = imported(folder, sample())
    assert result.exit_code == 0, result.output
    return folder / "out", Project(str(folder / "out")), result.output


def test_it_checks_with_no_warning_and_stays_in_its_folder(game):
    folder, project, _ = game
    assert not project.loaded.diagnostics and not scenario_faults(project.schema, [])
    assert sorted(each.name for each in folder.parent.iterdir()) == ["in.vmod", "out"]
    assert all(re.fullmatch(r"[\w-]+(\.\w+)?", each.name) for each in folder.rglob("*"))
    assert (folder / "charts/crt.png").read_bytes() == SMOKE


def test_a_saved_set_up_has_its_hexes_sides_faces_and_markers(game):
    _, project, _ = game
    setup = find_scenario(project.schema, "intro")
    seen = [
        (setup.names[it], *(setup.cells.get((key, it)) for key in (".side", ".hex", ".lost"))) for it in setup.units
    ]
    assert seen == [
        (RIFLES[0], "allies", "0202", 1),
        (f"{RIFLES[0]} (2)", "allies", None, None),
        ("Tiger", "german", "0402", None),
        (f"{RIFLES[0]} (3)", "allies", "0101", None),
    ]
    assert setup.title == "Dawn" and setup.cells["@smoke_marker", "0301"] is True


def test_the_stacks_of_a_new_game_are_a_scenario_too(game):
    setup = find_scenario(game[1].schema, "valley")
    assert {setup.names[it]: setup.cells[".hex", it] for it in setup.units} == {"Tiger": "0503", RIFLES[0]: "0201"}


def test_counters_have_their_figures_and_art(game):
    folder, project, _ = game
    setup, rifles = find_scenario(project.schema, "intro"), "unit_1_22_inf_3_4_5"
    fields = ("attack", "defence", "movement", "steps", "back_attack", "back_defence", "back_movement")
    assert [setup.cells[f".{name}", rifles] for name in fields] == [3, 4, 5, 2, 1, 2, 4]
    assert (setup.cells[".attack", "tiger"], setup.cells[".steps", "tiger"]) == (9, 1)
    art = {key: [(folder / it.file).read_bytes() for it in each.files] for key, each in setup.art.items()}
    assert (art[rifles], art["tiger"], art["@smoke_marker"]) == ([FRONT, BACK], [TANK], [SMOKE])
    assert (folder / setup.backdrop.file).read_bytes() == PICTURES["map.png"]


def test_it_lists_what_it_could_not_bring(game):
    folder, _, said = game
    report = (folder / "import-report.txt").read_text(encoding="utf-8")
    assert said.startswith(report)
    for lack in ("`gone.vsav` is not in the module", "Java (1 file)", "1 counter of `Dawn`"):
        assert lack in report.partition("Not brought:")[2]


def test_its_rules_have_movement_zones_and_a_combat_table(game):
    def value(expression):
        words = ["eval", str(game[0]), expression, "--scenario", "intro", "move_cost=1"]
        return CliRunner().invoke(cli, words).output.strip()

    # The tiger's zone takes in 0302, which is next to the rifles in 0202. 9 against their reduced 2 is 4:1.
    rifles = "unit_1_22_inf_3_4_5"
    assert value(f'[movement.left([{rifles}]), 1 if board.halts({rifles}, hex("0302")) else 0]') == "[4, 1]"
    assert "4:1" in value(f"column_for(combat.attack(tiger, {rifles}.hex) / combat.defence({rifles}))")


def test_a_counter_with_no_hex_enters_only_when_and_where_its_owner_says(game):
    def value(expression, *facts):
        words = ["eval", str(game[0]), expression, "--scenario", "intro", *(f"{spare}.{each}" for each in facts)]
        return CliRunner().invoke(cli, words).output.strip()

    spare = "unit_1_22_inf_3_4_5_2"
    due = [value(f"1 if is_due({spare}) else 0", *facts) for facts in ((), ["arrives=2"], ["arrives=1"])]
    assert due == ["0", "0", "1"]
    assert value(f"count(entries({spare}))", "entry_hex=0303") == "1"
    assert value(f"1 if entries({spare}) == edge(Edge.west) else 0", "entry_edge=west") == "1"
    assert value(f'[1 if it in entries({spare}) else 0 for it in [hex("0103"), hex("0303")]]') == "[1, 0]"


def test_a_game_with_nothing_set_up_says_so_and_half_hexes_are_left_off(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the game is saved
    pieces = [slot(name, "inf.png") for name in ("track-a", "track-b", "guard")]
    files = {**IMAGES, "images/map.png": png(150, 110)}  # 0101 and 0201 are whole; four more are within 10 of an edge
    said = imported(tmp_path, module(window(BOARD), tag("PanelWidget", *pieces, entryName="Red"), files=files)).output
    assert "Nothing is set up in `Valley`" in said and "`Red`: `track-*` (2) and `guard` (1)." in said
    assert "2 hexes, in columns 1 to 2 and rows 1 to 1." in said and "Left off the map: 4 hexes" in said
    played = CliRunner().invoke(cli, ["play", str(tmp_path / "out"), "--bot", "red=random", "--bot", "blue=random"])
    assert played.exit_code == 0 and "Nothing is set up yet" in played.output


def test_a_half_hex_that_a_set_up_uses_is_kept():
    stack = tag("SetupStack", slot("A", "inf.png"), x=144, y=40)
    found = read_module(
        Archive(io.BytesIO(module(window(BOARD, stacks=[stack]), files={"images/map.png": png(150, 110)})))
    )
    assert found.hexes_of(found.maps[0]) == {"0101", "0201", "0301"}


def test_the_start_of_a_name_stands_for_its_pieces():
    found = read(*(slot(name, "inf.png") for name in ("en-a", "En-b", "en-c", "engineer")))
    box = sort_pieces(found, ("red", "blue"), {"en-c": "blue", "en-*": ""}, ())
    assert [each.piece.name for each in box.markers] == ["en-a", "En-b"]


def test_names_of_files_read_as_words():
    names = ["hero-ajax", "unit-militia", "INF_2-3-5.png", "Anti-tank", "1/22 Inf", "unit-7", "_"]
    assert list(map(as_words, names)) == ["Hero Ajax", "Militia", "INF 2-3-5", "Anti-tank", "1/22 Inf", "Unit 7", "_"]
    assert told_apart(["A", "A", "A 2", "A", "A 2"]) == ["A", "A 3", "A 2", "A 4", "A 2 (2)"]


def test_a_module_of_a_series_takes_its_sides_kinds_and_fields(tmp_path):
    (tmp_path / "series.rules").write_text(
        "rulebook series\nsides allied, axis\nstate last: Int\nrecord Corps\nunit Mine\n"
        "unit Company:\n    tq: 2..9\n    corps: Corps\n    ma: Int = 0\nmarker reduced on Company\n"
    )
    result = imported(tmp_path, sample(), "--extends", str(tmp_path / "series.rules"))
    assert "no side for `German` (1), so `axis` has them" in result.output
    setup = find_scenario(Project(str(tmp_path / "out")).schema, "intro")
    rifles, tiger = (
        {key: it for (key, of), it in setup.cells.items() if of == id_} for id_ in list(setup.units)[0:3:2]
    )
    assert rifles == {".side": "allied", ".hex": "0202", ".tq": 2, ".corps": "allied_corps", ".ma": 5, ".reduced": True}
    assert tiger == {".side": "axis", ".hex": "0402", ".tq": 6, ".corps": "axis_corps"}


def test_the_owner_can_say_whose_pieces_are():
    sorted_ = read_module(Archive(io.BytesIO(sample())))
    box = sort_pieces(sorted_, (), {"us": "German", "Tiger": "", "Markers": "Neutral"}, ())
    assert {it.piece.name: it.side for it in box.units if it.piece.name != RIFLES[0]}["Smoke"] == "neutral"
    assert box.units[0].side == "german" and [each.piece.name for each in box.markers] == ["Tiger"]
    with pytest.raises(RulesError, match="nothing in the module is called `Tigre`"):
        sort_pieces(sorted_, (), {"Tigre": "German"}, ())
    with pytest.raises(RulesError, match="there is no side `blue`"):
        sort_pieces(sorted_, ("red", "grey"), {"Tiger": "blue"}, ())


def test_the_sides_of_the_roster_are_paired_with_those_of_a_series_before_any_other_group():
    tabs = (
        tag("PanelWidget", slot(name.lower()[:2], "inf.png"), entryName=name) for name in ("Spare", "Gods", "Giants")
    )
    box = sort_pieces(read(roster("Giants", "Gods"), *tabs), ("red", "blue"), {}, ())
    assert [each.side for each in box.units] == ["red", "blue", "red"]


def test_layers_and_labels_are_drawn_as_one_picture():
    symbol = png(4, 4, (9, 9, 9, 9))
    traits = mark("cv", "<3-6>"), layer("Symbol", ["symbol"], scale=0.5), label("$cv$"), label("{Runtime.exec()}")
    traits += mark("hit", "false"), layer("Hit", ["smoke.png"], only_if="hit")
    found = read(slot("A", "inf.png", *traits), files={**IMAGES, "images/symbol": symbol})
    (face,) = found.palette[0].piece.faces
    svg = archive.parse_xml(found.gallery.counter(face).data)
    assert [base64.b64decode(it.get("href").partition(",")[2]) for it in svg.iter("image")] == [FRONT, symbol]
    assert [it.get("width") for it in svg.iter("image")] == ["8", "2"]
    assert [(it.text, it.get("fill")) for it in svg.iter("text")] == [("<3-6>", "#ff0000")]


def test_the_first_form_of_a_layer_and_a_trait_that_holds_another_piece():
    inner = "placemark;Mark;" + piece("M", "m", mark("a", "b")).replace(";", "\\;"), ""
    old = "emb;F;Flip;;;;;0;0;back.gif,reduced", "1"
    (found,) = read(slot("A", "front.gif", old, inner, mark("Side", "Red"))).palette
    assert [[each.name for each in face] for face in found.piece.faces] == [["front.gif"], ["front.gif", "back.gif"]]
    assert (found.piece.showing, found.piece.properties) == (1, {"Side": "Red"})


def test_an_svg_takes_in_the_parts_that_it_borrows():
    opening = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" width="1in" height="50">'
    files = {
        "images/a.svg": f'{opening}<use x:href="all.svg#box"/></svg>',
        "images/all.svg": f'{opening}<g id="box"><use x:href="#dot"/></g><circle id="dot"/><rect id="no"/></svg>',
    }
    picture = Gallery(Archive(io.BytesIO(zipped(files)))).standalone("a.svg")
    text = picture.data.decode()
    assert (picture.width, picture.height) == (96, 50) and "circle" in text and "rect" not in text
    assert set(re.findall('href="#(.*?)"', text)) == set(re.findall(' id="(.*?)"', text))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"hello", "is no ZIP archive"),
        (sample()[:900], "is no ZIP archive"),
        (saved(), "is a saved game"),
        (zipped({"buildFile": "<a>\n<b></a>"}), "mismatched tag), at line 2"),
        (zipped({"buildFile": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "declares XML entities"),
        (zipped({"buildFile": "<a>" * 99}), "nested more than 64 deep"),
        (zipped({"buildFile": "<a/>"}, zipfile.ZIP_BZIP2), "packed in a way"),
        (zipped({"buildFile": "<VASSAL.build.module.ModuleExtension/>"}), "is an extension"),
        (module(window(tag("Board", name="Areas"))), "no board with a grid of hexes"),
        (module(window(BOARD)), "its picture `map.png` is missing"),
        (module(window(tag("Board", grid(), name="A", width=900_000, height=900_000))), "limit of 100,000 hexes"),
        (module(window(tag("Board", grid(dx=0), name="A", width=99, height=99))), "less than 4 pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_usable_module_is_refused_and_nothing_is_written(tmp_path, data, cause):
    assert cause in imported(tmp_path, data).exception.diagnostics[0].message
    assert not (tmp_path / "out").exists()


def test_a_folder_with_anything_in_it_is_left_alone(tmp_path):
    Path(tmp_path / "out/mine").mkdir(parents=True)
    assert "is there already" in imported(tmp_path, sample()).exception.diagnostics[0].message


def test_what_is_unpacked_is_bounded(monkeypatch):
    monkeypatch.setattr(archive, "MOST_UNPACKED", 50_000)
    with pytest.raises(RulesError, match="50,000 bytes unpacked"):
        read(tag("PredefinedSetup", name="A", file="a"), files={"a": zipped({"savedGame": bytes(60_000)})})


def test_prototypes_that_hold_themselves_end_and_those_that_double_are_refused(monkeypatch):
    assert (
        read(definition("A", prototype("A"), mark("k", "v")), slot("x", "", prototype("A"))).palette[0].piece.properties
    )
    monkeypatch.setattr("rulesdsl.formats.imports.vassal.module.MOST_STEPS", 100_000)
    doubling = [definition(f"p{n}", prototype(f"p{n + 1}"), prototype(f"p{n + 1}")) for n in range(40)]
    with pytest.raises(RulesError, match="100,000 steps"):
        read(*doubling, slot("x", "", prototype("p0")))


def test_a_garbled_module_is_read_or_refused():
    dice, whole = random.Random(1), zipfile.ZipFile(io.BytesIO(sample()))
    files, outcomes = {name: whole.read(name) for name in whole.namelist()}, set()
    parts = re.split(r'((?<=")[^"<>=]*(?=")|[;/\t,](?![^<]*>))', files["buildFile.xml"].decode())
    for _ in range(60):
        changed = list(parts)
        for at in dice.sample(range(1, len(parts), 2), 25):
            changed[at] = dice.choice(["", "-1", "nan", "1e99", "\\", ";;", "true", "$row$"])
        try:
            sort_pieces(
                read_module(Archive(io.BytesIO(zipped(files | {"buildFile.xml": "".join(changed)})))), (), {}, ()
            )
            outcomes.add("read")
        except (Unreadable, RulesError):
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("kind", "data", "is_opaque"),
    [  # each header is laid out by hand, for 300 by 2 pixels
        ("png", png(300, 2)[:25] + b"\2" + png(300, 2)[26:], True),
        ("png", png(300, 2)[:25] + b"\6" + png(300, 2)[26:], False),
        ("gif", b"GIF89a\x2c\1\2\0\0\0\0", False),
        ("jpg", b"\xff\xd8\xff\xfe\0\4hi\xff\xc2\0\x0b\x08\0\2\1\x2c\1\1\x11\0", True),
        ("webp", b"RIFF\n\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0\x2b\1\0\1\0\0", False),
        ("svg", b'<svg viewBox="0 0 300 2"/>', False),
    ],
    ids=["png", "png with alpha", "gif", "jpg", "webp", "svg"],
)
def test_a_picture_is_known_by_its_content(kind, data, is_opaque):
    gallery = Gallery(Archive(io.BytesIO(zipped({"images/whole": data, "images/cut": data[:9]}))))
    found = gallery.find("whole")
    assert (found.kind, found.width, found.height, found.is_opaque) == (kind, 300, 2, is_opaque)
    assert gallery.find("cut") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_an_old_saved_game_is_read_in_its_own_encoding(encoding):
    text = "begin_save\x1b+/1/piece;;;inf.png;Jäger/\x1bend_save"
    assert archive.text_of(text.encode(encoding)) == text
