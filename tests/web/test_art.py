"""The owner's pictures of counters and markers."""

import base64

import pytest
from playwright.sync_api import expect

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.project.files import DISK
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import scenario_faults
from rulesdsl.render.counter_art import art_files, marker_art, unit_art
from rulesdsl.web.site import book_copy
from rulesdsl.workbench.book_cache import LoadedBook
from tests.workbench import PICTURE

FILES = {
    "art.rules": """rulebook art "Art"
scenario intro: "art.yaml"
sides red, blue
unit Squad:
    steps: 0..2 = 2
unit Block is Squad:
    secret strength: Int = 3
marker reduced on Squad
marker smoke on Hex
marker holder on Hex: maybe Side
sequence game():
    phase fight:
        for squad in every(Squad): squad.reduced = choose red "Is {squad} hit?" from [true, false]
""",
    "art.yaml": """map: {columns: 4, rows: 3, markers: {smoke: [0303]}}
units:
  - {id: a, kind: Squad, hex: 0101}
  - {id: b, kind: Squad, hex: 0201}
  - {id: c, kind: Block, side: blue, hex: 0301}
  - {id: d, kind: Squad, hex: 0401}
art:
  Squad: [front.png, back.svg]
  b: {steps: {2: gone.png, 1: back.svg}}
  d: ../outside.png
  smoke: front.png
  Hex.holder: {red: back.svg}
""",
    "back.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>',
}


@pytest.fixture(scope="module")
def schema(server):
    for path in ("front.png", "../outside.png"):
        (server.folder / path).write_bytes(base64.b64decode(PICTURE))
    return Project(str(server.folder / "art.rules")).schema


def test_which_picture_shows(schema):
    setup = read_scenario(Source("art.yaml", FILES["art.yaml"]), schema)
    files = {None: None} | {key: each.file for key, each in art_files(setup).items()}

    def shown(unit, **fields):
        return files[unit_art(schema, setup, {"id": unit, "kind": setup.units[unit], **fields})]

    assert [shown("a", reduced=it) for it in (False, True, "?")] == ["front.png", "back.svg", None]
    assert [shown("b", steps=it) for it in (2, 1, 0)] == ["gone.png", "back.svg", None]
    assert [shown("c", strength=it) for it in (3, "?")] == ["front.png", None]
    holder = schema.hex_markers["holder"]
    assert [files[marker_art(setup, holder, it)] for it in ("red", "blue")] == ["back.svg", None]


@pytest.mark.parametrize(
    ("art", "cause"),
    [
        ("{Sqad: a.png}", "no unit, kind of unit or marker on the map called `Sqad`"),
        ("{Squad: {stps: {1: a.png}}}", "no field or marker `stps`"),
        ("{Squad: {steps: {7: a.png}}}", "0..2"),
        ("{Squad: {front: a.png, back: b.png}}", "must go by one field"),
        ("{smoke: [a.png, b.png]}", "must be one value"),
        ("{Squad: }", "names no picture"),
    ],
)
def test_faults(schema, art, cause):
    with pytest.raises(RulesError) as caught:
        read_scenario(Source("a.yaml", f"art: {art}"), schema)
    assert cause in caught.value.diagnostics[0].message


def test_a_missing_picture_is_only_a_warning(schema):
    (fault,) = scenario_faults(schema, [])
    assert fault.severity == "warning" and fault.span.text == "gone.png"


def test_on_the_page(schema, server, open_page):
    page = open_page("play?book=art.rules")
    page.get_by_role("button", name="Begin").click()
    art = page.locator('[data-unit="a"] image')
    expect(page.locator(".art image")).to_have_count(1)
    expect(art).to_have_count(1)
    assert page.request.get(server.address + art.get_attribute("href")).body() == base64.b64decode(PICTURE)
    for plain in "bcd":  # its file is missing, it has a secret, and its file is not served
        expect(page.locator(f'[data-unit="{plain}"] text').first).to_have_text(plain)
    page.locator(".dock").get_by_role("button", name="yes").click()
    expect(page.locator('[data-unit="a"] image[href$="1"]')).to_have_count(1)
    back = page.request.get(server.address + art.get_attribute("href"))
    assert back.text() == FILES["back.svg"] and "sandbox" in back.headers["content-security-policy"]


def test_a_site_holds_no_path_of_a_picture(tmp_path):
    (tmp_path / "art.rules").write_text(FILES["art.rules"])
    (tmp_path / "art.yaml").write_text("counters: mix.yaml\nart: {Squad: {steps: {2: private/a.png}}}")
    (tmp_path / "mix.yaml").write_text("art: {Squad: [private/b.png], smoke: private/c.png}")
    texts = str(book_copy.copy_of(LoadedBook(str(tmp_path / "art.rules"), DISK)))
    assert "private" not in texts and texts.count("unpublished.png") == 3
