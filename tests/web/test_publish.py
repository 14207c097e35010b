"""What `publish` writes, and what it refuses. `test_published_site.py` opens a site in a browser."""

import io
import json
import re
import struct
import sys
import zipfile
from pathlib import Path

import grimp
import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.project.files import Memory
from rulesdsl.project.project import Project
from rulesdsl.web.site import libraries, runtime
from rulesdsl.web.site.book_copy import copy_of
from rulesdsl.web.site.build import publishable
from rulesdsl.web.site.folder import RECORD, write_site
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.served_books import served_books
from tests.workbench import ROOT

CORE = """\
rulebook core "Core"
sides red, blue
unit Squad:
    secret plan: 0..3 = 0
chart losses(die: 1..6) -> Int "Losses"
chart unread(die: 1..6) -> Int "Left open"
"""
MINE = """\
rulebook mine "My <own> charts" extends "{core}"
scenario ambush "Ambush": "{scenario}"
amend table losses:
    | die  | losses |
    | 1..6 | 2      |
example "It is set up" using "{scenario}":
    expect scouts.plan == 2
"""
AMBUSH = """\
map: {{columns: 2, rows: 2, image: '{picture}'}}
units: [{{id: scouts, kind: Squad, side: red, hex: 0101, plan: 2}}]
"""


@pytest.fixture
def mine(tmp_path):
    """Its files lie far apart, and name one another by whole paths, among files that are none of its business."""
    home = tmp_path / "alices_home"
    paths = {
        "core": home / "bought/core.rules",
        "scenario": home / "bought/plans/ambush.yaml",
        "picture": home / "scan.png",
    }
    named = {name: path.as_posix() for name, path in paths.items()}
    texts = {
        paths["core"]: CORE,
        paths["scenario"]: AMBUSH.format(**named),
        home / "work/mine.rules": MINE.format(**named),
        home / "work/mine.rulebook.md": "## @1 Café rules\n\nShoot first.\n",
        home / "work/mine.de.po": 'msgid "Café rules"\nmsgstr "Hausregeln"\n',
        home / "work/drill.yaml": "units: [{id: spare, kind: Squad, side: blue}]\n",
        home / "work/diary.yaml": "monday: unrelated\n",
        home / "work/other.rules": 'rulebook other "Alices other game"\n',
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="cp1252" if path.suffix == ".md" else "utf-8")
    return home / "work/mine.rules"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copied(book):
    return copy_of(publishable(BookCache(served_books([str(book)])), str(book)))


def test_a_site_holds_its_rulebook_alone_and_its_publisher_is_told_what_that_reveals(cli, mine, tmp_path):
    done = cli("publish", mine, "-o", tmp_path / "site")
    assert done.status == 0
    assert [line for line in done.lines if line.startswith("- ")] == [
        "- the rules of `core` and `mine`, with their tables and comments",
        "- 1 chart filled in by `mine`: `losses`",
        "- all the prose of `mine`, even notes to yourself and text that a layer replaces",
        "- 2 scenarios: `ambush` and `drill.yaml`",
        "- what is secret in the scenario `ambush`: `plan`",
        "- the scenarios that examples use",
    ]
    assert "scan.png" in done.out and runtime.CDN in done.out

    files = contents(tmp_path / "site")
    with zipfile.ZipFile(io.BytesIO(next(files[name] for name in files if name.endswith(".zip")))) as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    ours = [
        str(each).encode() for each in ("alices_home", "monday", "Alices other", tmp_path, ROOT, sys.prefix + "/lib")
    ]
    assert [(name, it) for name, each in (files | packed).items() for it in ours if it in name.encode() + each] == []
    assert [name for name in packed if name.endswith((".so", ".pyd", ".pyc"))] == []
    assert "Café rules" in files["rulebook-en.html"].decode() and b"Hausregeln" in files["rulebook-de.html"]
    assert "babel/locale-data/de.dat" in packed and "babel/locale-data/fr.dat" not in packed
    assert b"<title>My &lt;own&gt; charts</title>" in files["index.html"]

    settings = json.loads(files["site/settings.json"])
    wasm = settings["downloads"]["pyodide.asm.wasm"]["address"]
    assert wasm == f"https://cdn.jsdelivr.net/pyodide/v{runtime.VERSION}/full/pyodide.asm.wasm"
    assert f"connect-src 'self' {runtime.CDN};".encode() in files["index.html"]
    assert wasm.encode() in files["service-worker.js"]
    for icon in json.loads(files["manifest.json"])["icons"]:
        assert "{}x{}".format(*struct.unpack(">II", files[icon["src"]][16:24])) == icon["sizes"]
    licences = files["licences.txt"].decode()
    for library in (*libraries.LIBRARIES, "mdurl", "Pyodide"):
        assert re.search(rf"^{re.escape(library)} \S+\n=+\n\n\S", licences, re.MULTILINE | re.IGNORECASE)


def test_the_copy_of_a_rulebook_is_that_rulebook(mine):
    copy, original = copied(mine).project(), Project(str(mine))
    assert copy.book.routines == original.book.routines and copy.scenario("ambush").cells[".plan", "scouts"] == 2


def test_layers_with_awkward_names_and_files_are_copied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deep/inner").mkdir(parents=True)
    Path("deep/inner/head.rules").write_text('rulebook `a+b` "One"\nconst one = 1\n')
    Path("second.txt").write_text('rulebook `A B` "Two"\nconst two = 2\n')
    Path("third.rules").write_text('rulebook c "Three" extends "deep", "second.txt"\nconst three = one + two\n')
    copy = copied("third.rules")
    assert list(Project(copy.roots[0], Memory(copy.texts)).schema.signatures) == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [("bought/core.rules", CORE + "const bad = nothing\n", "nothing"), ("bought/plans/ambush.yaml", "mop: 1\n", "mop")],
)
def test_a_rulebook_with_an_error_is_not_published(cli, mine, tmp_path, file, text, said):
    (mine.parents[1] / file).write_text(text)
    done = cli("publish", mine, "-o", tmp_path / "site")
    assert done.status == 2 and said in done.err and not (tmp_path / "site").exists()


def test_a_rulebook_cannot_publish_a_file_from_outside_its_folders(cli, write_book, tmp_path_factory):
    private = tmp_path_factory.mktemp("private") / "plan.yaml"
    private.write_text("title: mine\n")
    done = cli("publish", write_book(f'scenario plan: "{private.as_posix()}"\n'), "-o", private.parent / "site")
    assert done.status == 2 and "is outside the folders" in done.err


def test_only_the_pinned_runtime_is_copied_in(cli, tmp_path):
    done = cli("publish", "duel.rules", "-o", tmp_path / "site", "--runtime", tmp_path)
    assert done.status == 2 and f"npm install pyodide@{runtime.VERSION}" in done.err
    for name in runtime.from_cdn().downloads:
        (tmp_path / name).write_text('const version = "0.27.0"')
    done = cli("publish", "duel.rules", "-o", tmp_path / "site", "--runtime", tmp_path)
    assert done.status == 2 and f"is not version {runtime.VERSION}" in done.err


@pytest.mark.parametrize("record", [None, "{", "[]", '{"files": [1]}', '{"files": ["../thesis.txt"]}'])
def test_a_folder_that_is_no_published_site_is_left_alone(cli, tmp_path, record):
    (tmp_path / "index.html").write_text("mine")
    if record:
        (tmp_path / RECORD).write_text(record)
    before = contents(tmp_path)
    done = cli("publish", "duel.rules", "-o", tmp_path)
    assert done.status == 2 and "is not a published site" in done.err and contents(tmp_path) == before
    assert "cannot hold a site" in cli("publish", "duel.rules", "-o", tmp_path / "index.html").err


def test_a_site_replaces_an_earlier_one_and_nothing_else(tmp_path):
    (tmp_path / ".git").mkdir()
    write_site(str(tmp_path), {"index.html": b"old", "old/engine.zip": b"old"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_site(str(tmp_path), {"index.html": b"new"})
    with pytest.raises(RulesError, match="would overwrite `CNAME`"):
        write_site(str(tmp_path), {"index.html": b"newer", "CNAME": b"ours"})
    assert sorted(each.name for each in tmp_path.iterdir()) == [".git", "CNAME", "index.html", RECORD]
    assert [(tmp_path / name).read_bytes() for name in ("CNAME", "index.html")] == [b"mine", b"new"]


def test_a_site_carries_whatever_its_engine_could_import():
    graph = grimp.build_graph("rulesdsl", include_external_packages=True, cache_dir=None)
    reached = graph.find_upstream_modules("rulesdsl.web.site.engine") - sys.stdlib_module_names
    paths = [path for path, _ in libraries.own_files()]
    paths += [path.as_posix() for each in libraries.distributions() for path in each.files]
    carried = {path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in paths}
    lacking = reached - carried - {path.partition("/")[0] for path in paths}
    assert lacking <= {"lark", "openpyxl", "z3"}  # lark's tables are carried; a site opens no workbook and has no Diff
