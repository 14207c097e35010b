"""Whatever is in a file or a word, nothing comes out but a result or a diagnostic that can be printed.

FUZZ_EXAMPLES=5000 tries more than the suite does.
"""

import contextlib
import io
import os
import re
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.report import render
from rulesdsl.base.source import Source
from rulesdsl.formats import saves
from rulesdsl.formats.imports.counters import read_mix
from rulesdsl.formats.imports.grids import read_grid
from rulesdsl.formats.imports.hex_terrain import Ground, Legend, SurveyedMap
from rulesdsl.formats.imports.map_patches import map_patch
from rulesdsl.formats.imports.rosters import Setting, read_roster
from rulesdsl.formats.imports.tiled_maps import read_tiled
from rulesdsl.formats.imports.tiled_terrain import read_painting, survey_of
from rulesdsl.formats.scenario import read_scenario, setup_from
from rulesdsl.formats.settings import apply_settings
from rulesdsl.formats.spreadsheets.chart_filling import read_charts
from rulesdsl.formats.spreadsheets.sheets import read_sheets
from rulesdsl.formats.text_files import as_source
from rulesdsl.formats.yaml_patches import patched
from rulesdsl.formats.yaml_tree import read_outline
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.load import load_text
from tests.conftest import EXAMPLES
from tests.formats.army import SCHEMA
from tests.formats.imports.test_splicing import BEFORE
from tests.formats.imports.test_tiled import TSJ, TSX
from tests.formats.test_scenario import WHOLE
from tests.formats.tiling import ENCODINGS, layer, tiled
from tests.syntax.test_typography import PLAIN

FUZZ = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "50")),
    suppress_health_check=list(HealthCheck),
)
SIGNS = "[]{}()<>:;,.=+-*/|&!?@#`\"'\\ \t\n\r\0\x1b\x85\u2028\ufeff“”‘’「」–−½²≤…：，［｛｜＃１ｄ٣\u3000\xa0é森"
WORDS = "0 -1 1,5 1e9 999999999999 2-Jan 0101 0101-0102 none null true {} [] *a &a <<: woods rifles Piece id count"
PIECES = st.sampled_from([*SIGNS, *WORDS.split(), "", "\n  ", "\n\t", "9" * 5_000])
TOKEN = re.compile(r"\w+|.", re.DOTALL)
VALLEY = load_text(
    (EXAMPLES / "import/valley.rules").read_text(encoding="utf-8") + "chart c(a: Int, b: Counter) -> Number\n"
)


@st.composite
def mutated(draw, samples):
    """A real text with a few of its words and signs replaced, dropped or swapped for others of its own."""
    tokens = TOKEN.findall(draw(st.sampled_from(samples)))
    dice = draw(st.randoms(use_true_random=True))  # hypothesis's own numbers crowd at the start of a file
    for _ in range(draw(st.integers(1, 4))):
        at = dice.randrange(len(tokens) + 1)
        tokens[at : at + dice.choice([0, 1, 1, 1, 3])] = [
            draw(PIECES) if dice.random() < 0.7 else dice.choice(tokens or [""])
        ]
    return "".join(tokens)


@st.composite
def files(draw, samples):
    sort = draw(st.sampled_from(["utf-8"] * 6 + ["utf-16", "cp932", "cut", "noise"]))
    if sort == "noise":
        return draw(st.binary(max_size=200) | st.lists(PIECES, max_size=20).map("".join).map(str.encode))
    data = draw(mutated(samples)).encode("utf-8" if sort == "cut" else sort, errors="replace")
    return data[: draw(st.integers(0, len(data)))] if sort == "cut" else data


def examples(*names):
    return [(EXAMPLES / name).read_text(encoding="utf-8") for name in names]


def shown(diagnostic):
    span = diagnostic.span
    assert span is None or 0 <= span.start <= span.end <= len(span.source.text)
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", render(diagnostic))


@contextlib.contextmanager
def only_diagnostics():
    with reader_warnings.listening(shown):
        try:
            yield
        except RulesError as error:
            assert error.diagnostics
            for each in error.diagnostics:
                shown(each)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")

    def save(name, data):
        (folder / name).write_bytes(data)
        return str(folder / name)

    return save


@FUZZ
@given(files([PLAIN, *examples("duel.rules", "import/valley.rules", "craps.rules", "battle.rules")]))
def test_rules(data):
    with only_diagnostics():
        for each in load_text(as_source(data, "a.rules").text).diagnostics:
            shown(each)


@FUZZ
@given(mutated(["sum(c.attack * 1.5 for c in every(Counter) if c != rifles) >= roll 2d6", '"{hex("0101").terrain}"']))
def test_expressions(text):
    with only_diagnostics():
        assert VALLEY.checked.expression(Source("EXPR", text), (), {}, effects=True).type


@FUZZ
@given(
    st.lists(
        mutated(["target.tq=5", "cup=[S?,1]", "morale(3,german)=C", "rate=1.5", "blown.0101-0102=yes"]), max_size=3
    )
)
def test_words(words):
    with only_diagnostics():
        assert apply_settings(SCHEMA, SCHEMA.signatures["suffer"], Setup(board=Board(3, 3)), words).setup


@FUZZ
@given(files([WHOLE, WHOLE.replace("  ", "\t"), BEFORE, "map: {columns: 2, rows: 2, image: {file: a, first: [1, 2]}}"]))
def test_scenarios_read_and_imported_into(data):
    with only_diagnostics():
        read_scenario(as_source(data, "s.yaml"), SCHEMA)
    with only_diagnostics():
        source, survey = as_source(data, "s.yaml"), SurveyedMap(2, 2, Layout.ODD_ROWS_RIGHT, {(1, 1): Ground("woods")})
        assert "odd-rows-right" in patched(source, map_patch(survey, Legend.of(SCHEMA), read_outline(source)))


def import_as_everything(path):
    """A scenario's part that is imported without complaint must be sound."""
    schema, found, results = VALLEY.book.schema, [], []
    legend, nothing = Legend.of(schema), Source("s.yaml", "")
    with only_diagnostics():
        found = read_sheets(path)
    for sheet in found:
        with only_diagnostics():
            results.append({"units": read_roster([sheet], Setting(schema, None, {}), None, {}).lines})
        with only_diagnostics():
            survey, _ = read_grid(sheet, legend, {"w": Ground("woods")}, Layout.ODD_ROWS_RIGHT)
            results.append(map_patch(survey, legend, read_outline(nothing)))
        for enum in (None, "Other"):
            with only_diagnostics():
                read_mix(sheet, schema, enum, {})
        with only_diagnostics():
            read_charts(sheet, [schema.signatures["c"]])
    for patch in results:
        setup_from(read_outline(Source("s.yaml", patched(nothing, patch))), schema, map_to_come="units" in patch)


SHEETS = [*examples("import/forces.csv", "import/ground.csv", "import/counters.csv"), "a \\ b,rifles\n1-2,1.5\n3+,2"]


@FUZZ
@given(files([*SHEETS, "clear,woods 1\nlake,ruin\n"]))
def test_sheets(saved, data):
    import_as_everything(saved("a.csv", data))


def workbook_parts():
    book = openpyxl.Workbook()
    for line in SHEETS[0].splitlines():
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.active.merge_cells("B2:B3")
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as packed:
        return {name: packed.read(name).decode() for name in packed.namelist() if "theme" not in name}


PARTS = workbook_parts()


@settings(FUZZ, max_examples=FUZZ.max_examples // 2)
@given(st.sampled_from([*PARTS, *["xl/worksheets/sheet1.xml"] * 8]), st.integers(0, 20_000), st.data())
def test_workbooks(saved, damaged, flipped, data):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in PARTS.items():
            packed.writestr(name, data.draw(mutated([text])) if name == damaged else text)
    whole = out.getvalue()
    import_as_everything(saved("a.xlsx", whole[:flipped] + b"\xff" * (flipped < len(whole)) + whole[flipped + 1 :]))


def tiled_samples():
    layers = [[layer("a", [[1, 2]])], [{"name": "g", "layers": [layer("a", chunks={(-1, 0): [[1, 3]]})]}]]
    used = {"tmx": '<tileset firstgid="1" source="set"/>', "tmj": [{"firstgid": 1, "source": "set"}]}
    return [tiled(each, form, encoding, tilesets=used[form]) for each in layers for form, encoding in ENCODINGS]


@FUZZ
@given(
    st.tuples(files([*tiled_samples(), *examples("import/valley.tmx")]), st.just(TSX.encode()))
    | st.tuples(st.just(tiled_samples()[0].encode()), files([TSX, TSJ]))
)
def test_tiled_maps_and_tilesets(saved, both):
    saved("set", both[1])
    with only_diagnostics():
        painting = read_painting(read_tiled(saved("a.tmx", both[0])), Legend.of(VALLEY.book.schema), {}, ())
        assert survey_of(painting, "a.tmx").hexes


def short_save(name):
    """Without the rules in its header, which would take nearly all of the damage."""
    header, *lines = (EXAMPLES.parent / "tests/saves" / name).read_text(encoding="utf-8").splitlines()
    return "\n".join([re.sub(r'"(?:[^"\\]|\\.){80,}?(?<!\\)"(?=[,}])', '"a"', header), *lines[:30]]) + "\n"


@FUZZ
@given(files([short_save("duel.jsonl"), short_save("ford.jsonl")]))
def test_saves(data):
    with only_diagnostics():
        assert saves.parse_save("a.jsonl", data).header
