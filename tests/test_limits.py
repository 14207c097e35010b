"""Whatever passes a limit is refused, by name, in a process that has little memory to do it with."""

import base64
import io
import json
import re
import subprocess
import sys
import zipfile
import zlib

import attrs
import openpyxl
import pytest
import zstandard

from rulesdsl.base import numbers
from rulesdsl.base.limits import Limits
from rulesdsl.book import symbol_table
from rulesdsl.formats import save_files, text_files, yaml_tree
from rulesdsl.formats.imports import rosters, tiled_files, tiled_maps, tiled_terrain
from rulesdsl.formats.spreadsheets import chart_frames, sheets, workbooks
from rulesdsl.kernel import board
from rulesdsl.project import find, layers, libraries
from rulesdsl.syntax import tree
from tests.conftest import EXAMPLES
from tests.formats.tiling import layer, tiled

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")

MEMORY = 400_000_000
VALLEY = str(EXAMPLES / "import" / "valley.rules")
CAPPED = f"""
import contextlib, io, json, resource, sys
sys.modules["numpy"] = None  # openpyxl would import it, and it reserves more than the cap for its threads
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY}, {MEMORY}))
from rulesdsl.cli.main import invoke
for line in sys.stdin:
    with contextlib.redirect_stdout(out := io.StringIO()), contextlib.redirect_stderr(out):
        status = invoke(json.loads(line))
    print(json.dumps([status, out.getvalue()]), flush=True)
"""


@pytest.fixture(scope="module")
def capped():
    with subprocess.Popen(
        [sys.executable, "-c", CAPPED], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as it:

        def run(*arguments):
            print(json.dumps(arguments), file=it.stdin, flush=True)
            return json.loads(it.stdout.readline())

        yield run


def rules(body):
    return f"rulebook a\nflowchart go() -> Int:\n    {body}\n"


def workbook(**parts):
    """A real workbook with some parts replaced, each by pieces of bytes."""
    openpyxl.Workbook().save(plain := io.BytesIO())
    paths = {"sheet": "xl/worksheets/sheet1.xml", "styles": "xl/styles.xml"}
    replaced = {paths[name]: pieces for name, pieces in parts.items()}
    with (
        zipfile.ZipFile(plain) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as file:
                for piece in replaced.get(name) or [old.read(name)]:
                    file.write(piece)
    return out.getvalue()


def many_parts(count):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as packed:
        for number in range(count):
            packed.writestr(str(number), b"")
    return out.getvalue()


def cells(inside, after=""):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return [f'<worksheet xmlns="{namespace}"><sheetData>{inside}</sheetData>{after}</worksheet>'.encode()]


def bomb(compression):
    """A layer of one cell that unpacks to more than the cap."""
    if compression == "zstd":
        packer = zstandard.ZstdCompressor(level=1).compressobj()
        data = b"".join(packer.compress(bytes(10**6)) for _ in range(500)) + packer.flush()
    else:
        packer = zlib.compressobj()
        first, again = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
        data = first + again * 2_000
    return re.sub(
        r"\n[\w+/=]+\n", f"\n{base64.b64encode(data).decode()}\n", tiled([layer("a", [[1]])], "tmx", compression)
    )


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
ONE = [layer("a", [[1]])]
NUMBER = '<c r="{}"><v>1</v></c>'
CASES = {
    "file size": ("rules", lambda: b"#" * 4_000_001, "4,000,000 bytes"),
    "brackets": ("rules", lambda: rules("return " + "(" * 100_000), "too deeply nested"),
    "blocks": ("rules", lambda: rules("if true: " * 5_000 + "return 1"), "nested more than 16"),
    "faces": ("rules", lambda: rules("return roll d999999999999"), "10,000"),
    "dice": ("rules", lambda: rules("return roll 999999999999d6"), "--limit dice"),
    "range": ("rules", lambda: rules("return count([n for n in 1..999999999999])"), "--limit"),
    "list": ("rules", lambda: rules("let a = [1]\n    while true: a += a\n    return 1"), "--limit"),
    "text": ("rules", lambda: rules('let a = "a"\n    while true: a = "{a}{a}"\n    return 1'), "--limit text"),
    "digits": ("rules", lambda: rules("let a = 9\n    while true: a = a * a\n    return 1"), "--limit digits"),
    "aliases": (
        "yaml",
        lambda: "a: &a0 x\n" + "".join(f"k{n}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)),
        "aliases",
    ),
    "values": ("yaml", lambda: "title: [" + "1," * 1_900_000 + "]", "400,000 values"),
    "yaml nesting": ("yaml", lambda: "- " * 100_000, "32 deep"),
    "hexes": ("yaml", lambda: "map: {columns: 999, rows: 999}", "100,000"),
    "csv cells": ("csv", lambda: "," * 3_900_000, "200,000 cells"),
    "csv rows": ("csv", lambda: "\n" * 3_900_000, "200,000 cells"),
    "count": ("csv", lambda: "counter,count\nrifles,9999\nrifles,9999", "10,000 units"),
    "repeated text": ("csv", lambda: f"id,count\n{'a' * 100_000},9999", "4,000,000 bytes"),
    "empty cells": ("csv", lambda: "id,side," + "x," * 30_000 + "\na,b" * 30_000, "200,000 cells"),
    "zip bomb": ("xlsx", lambda: workbook(sheet=[b" " * 10**6] * 50), "once unpacked"),
    "styles": ("xlsx", lambda: workbook(styles=[b"<styleSheet>", b"<xf/>" * 10**6]), "XML elements"),
    "workbook entities": (
        "xlsx",
        lambda: workbook(sheet=[f"<!DOCTYPE a [{LAUGHS}]><a>&e10;</a>".encode()]),
        "entities",
    ),
    "far row": (
        "xlsx",
        lambda: workbook(sheet=cells(f'<row r="999999999">{NUMBER.format("A999999999")}</row>')),
        "cells",
    ),
    "merged": (
        "xlsx",
        lambda: workbook(sheet=cells(f"<row>{NUMBER.format('A1')}</row>", '<mergeCell ref="A1:XFD1048576"/>')),
        "200,000 cells",
    ),
    "zlib bomb": ("tmx", lambda: bomb("zlib"), "but it has more"),
    "zstd bomb": ("tmx", lambda: bomb("zstd"), "but it has more"),
    "entities": ("tmx", lambda: f'<!DOCTYPE map [<!ENTITY e0 "a">{LAUGHS}]><map>&e10;</map>', "entities"),
    "elements": ("tmx", lambda: "<map>" + "<a/>" * 900_000, "250,000 XML elements"),
    "xml nesting": ("tmx", lambda: "<a>" * 900_000, "32 deep"),
    "json nesting": ("tmx", lambda: "[" * 900_000, "nested too deep"),
    "layers": ("tmx", lambda: tiled(ONE * 201), "200 layers"),
    "tilesets": ("tmx", lambda: tiled(ONE, "tmj", tilesets=[{"firstgid": n} for n in range(51)]), "50 tilesets"),
    "tiles": ("tmx", lambda: tiled([layer("a", [range(n, n + 99) for n in range(1, 9_000, 99)])]), "5,000 different"),
    "parts": ("xlsx", lambda: many_parts(2_001), "2,000 parts"),
    "long number": ("rules", lambda: rules("return " + "9" * 1_000_000), "1,000 digits"),
    "calls": ("rules", lambda: rules("return go() + 1"), "--limit depth"),
    "layer size": ("tmx", lambda: tiled(ONE).replace('width="1"', 'width="999999999"'), "2,000,000 cells"),
    "far chunks": ("tmx", lambda: tiled([layer("a", chunks={(0, 0): [[1]], (10**9, 10**9): [[1]]})]), "999 columns"),
}
COMMANDS = {
    "rules": lambda path: ["run", path, "go"],
    "yaml": lambda path: ["eval", VALLEY, "1", "--scenario", path],
    "csv": lambda path: ["import", "units", VALLEY, path],
    "xlsx": lambda path: ["import", "units", VALLEY, path],
    "tmx": lambda path: ["import", "tiled", VALLEY, path],
}


@pytest.mark.parametrize("name", CASES)
def test_too_much_is_refused_under_a_memory_cap(capped, tmp_path, name):
    kind, make, told = CASES[name]
    content, path = make(), tmp_path / f"a.{kind}"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    status, said = capped(*COMMANDS[kind](str(path)))
    assert status == 2 and told in said and "itself failed" not in said, said[-2_000:]


def test_a_save_larger_than_the_cap_is_refused_unread(capped, tmp_path):
    with open(tmp_path / "a.jsonl", "wb") as file:
        file.truncate(save_files.MOST_BYTES + 1)
    status, said = capped("replay", file.name)
    assert status == 2 and "500,000,000 bytes" in said


STATED = {
    "a `.rules` file, scenario, sheet or Tiled file": text_files.MOST_BYTES,
    "a saved game": save_files.MOST_BYTES,
    "files and folders in one rulebook": find.MOST_ENTRIES,
    "layers that extend one another": layers.MOST_DEPTH,
    "libraries that use one another": libraries.MOST_DEPTH,
    "blocks inside each other": tree.MOST_NESTING,
    "levels in one declaration": tree.MOST_DEPTH,
    "digits in a number": numbers.MOST_DIGITS,
    "faces of a die": symbol_table.MOST_FACES,
    "columns, and rows": board.MOST_LINES,
    "hexes": board.MOST_HEXES,
    "values": yaml_tree.MOST_VALUES,
    "lists and mappings inside each other": yaml_tree.MOST_DEPTH,
    "cells in one file": sheets.MOST_CELLS,
    "a workbook, once unpacked": workbooks.MOST_UNPACKED,
    "parts of a workbook": workbooks.MOST_PARTS,
    "styles and other XML elements": workbooks.MOST_ELEMENTS,
    "tables in a sheet of charts": chart_frames.MOST_TABLES,
    "columns of one such table": chart_frames.MOST_COLUMNS,
    "units made by one import": rosters.MOST_UNITS,
    "Tiled layers": tiled_maps.MOST_LAYERS,
    "cells in all Tiled layers": tiled_maps.MOST_CELLS,
    "tilesets": tiled_maps.MOST_TILESETS,
    "different tiles": tiled_terrain.MOST_TILES,
    "XML elements in a Tiled file": tiled_files.MOST_ELEMENTS,
    "groups or XML elements inside each other": tiled_files.MOST_DEPTH,
} | {f"`{name}`": value for name, value in attrs.asdict(Limits()).items()}


def test_the_manual_states_each_limit_as_it_is():
    manual = (EXAMPLES.parent / "docs/limits.md").read_text(encoding="utf-8")
    rows = {what: re.search(rf"^\| {re.escape(what)}[^|]*\| ([\d,]+)", manual, re.MULTILINE) for what in STATED}
    assert {what: row and row[1] for what, row in rows.items()} == {what: f"{n:,}" for what, n in STATED.items()}
