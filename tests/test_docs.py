"""Every block of the docs is run, or is excused here. tests/manual.py says what is done with each kind."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import openpyxl
import pytest

from rulesdsl.cli.main import cli as commands
from tests.books import EXAMPLES
from tests.manual import DOCS, ROOT, Block, Reader, blocks_of, flags_of, tokens_of, unknown_words

PAGES = [
    ROOT / "README.md",
    *sorted(DOCS.glob("*.md")),
    *sorted(ROOT.glob("rulebooks/**/README.md")),
    *sorted(page for page in ROOT.glob("editors/**/*.md") if "node_modules" not in page.parts),
]

# A pattern for a command, or for a block that holds none, and why it is not run. Flags are checked all the same.
NOT_RUN = {
    r"^python3 -m venv ": "it installs, which tests/test_install.py tries",
    r"^python -m benchmarks$": "it takes minutes; tests/benchmarks checks its baselines",
    r"^(cd editors/vscode|npm install|npx @vscode/vsce|code --install)": "it needs Node.js and VS Code",
    r"~/\.config/nvim|^vim\.lsp": "an editor's settings",
    r"^rulesdsl serve .*--host 0\.0\.0\.0": "it listens beyond this machine",
    r"^rulesdsl publish gts_demo ": "it is slow, and docs/publishing.md publishes a small rulebook",
    r"^rulesdsl diff (ffgd|gts_markers_stay --html)": "it is slow; docs/diff.md and docs/errata.md try the like",
    r"^rulesdsl test (gts|tcs|ffgd) --coverage": "tests/rulebooks/test_bundled.py runs it",
    r"^rulesdsl fuzz tcs --table": "it is unseeded, and tests/rulebooks/test_table_tcs.py walks a seeded share",
    r"^\.rules ─parse→": "a picture",
    r"^state = \(state ×": "a formula",
    r"^and ask break ": "a list, which tests/syntax/test_reference.py checks",
}


@pytest.fixture(autouse=True)
def _as_a_reader_would_see_it(cli, monkeypatch):
    monkeypatch.delenv("RULESDSL_AUTHOR")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=name_of)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


# What a page takes its reader to have, besides the examples.


def a_game(_cli):
    Path("my_game").mkdir()
    Path("my_game/my_game.rules").write_text(MY_GAME)
    Path("errata.rules").write_text("rulebook errata extends my_game\n\noverride const needed = 5\n")


def a_game_in_git(cli):
    a_game(cli)
    shutil.copy("errata.rules", "house_rules.rules")
    for words in ("init", "add my_game", "commit -m First", "tag v1.0", "update-ref refs/remotes/origin/main HEAD"):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@localhost", *words.split()], check=True)
    edit("my_game/my_game.rules", "needed = 4", "needed = 3")


def saved_games(cli):
    for name in ("ford.rules", "ford.yaml"):
        shutil.copy(EXAMPLES / name, name)
    Path("house.rules").write_text('rulebook house extends "ford.rules"\noverride const last_turn = 3\n')
    assert cli("play", "ford.rules", "--bot", "red=random", "--bot", "blue=random", "--seed", 1).status == 0
    amendment = "amend table loss:\n    | effect | loss |\n    | graze  | 2    |\n"
    Path("grazes.rules").write_text(f'rulebook grazes extends "examples/duel.rules"\n{amendment}')
    assert cli("play", "examples/duel.rules", "--seed", 2).status == 0


def some_sheets(cli):
    shutil.copytree(EXAMPLES / "import", ".", dirs_exist_ok=True)


def a_rulebook_for_scenarios(cli):
    Path("wall.rules").write_text(WALL)


MY_GAME = """\
rulebook my_game

const needed = 4

flowchart hit() -> Bool:
    return roll d6 >= needed
"""

WALL = """\
rulebook wall
sides german, allied
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | wall  | hexside |
record Division
unit Company:
    tq: 0..9
    division: maybe Division = none
marker suppressed on Company
marker smoke on Hex: Int = 0
marker blown on Hexside
state turn: Int = 1
state cp: Int per Side = 0
define in_command(unit: Company) -> Bool asks "Is {unit} in command?"
"""

BELONGINGS = {
    "docs/diff.md": a_game_in_git,
    "docs/editors.md": a_game,
    "docs/importing.md": some_sheets,
    "docs/saves.md": saved_games,
    "docs/scenarios.md": a_rulebook_for_scenarios,
}


def fill_in_a_cell():
    workbook = openpyxl.load_workbook("charts.xlsx")
    sheet = workbook.worksheets[0]
    sheet.cell(sheet.max_row, sheet.max_column).value = "1"
    workbook.save("charts.xlsx")


@pytest.fixture(scope="module")
def printed():
    return {}


@pytest.fixture
def reader(cli, tmp_path, monkeypatch, printed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no_such_file"))
    shutil.copytree(EXAMPLES, "examples")
    return Reader(cli, tuple(NOT_RUN), {"rulesdsl chart gts_combat --fill": fill_in_a_cell}, printed)


@each_of([page for page in PAGES if any(blocks_of(page)) and page.name != "tutorial.md"])  # that has its own test
def test_a_page_can_be_followed(page, reader, cli):
    if provide := BELONGINGS.get(name_of(page)):
        provide(cli)
    reader.follow(page)


def test_every_excuse_is_needed():
    blocks = [block for page in PAGES for block in blocks_of(page)]
    texts = [text for block in blocks for text in [command for command, _ in block.commands()] or [block.text]]
    assert [pattern for pattern in NOT_RUN if not any(re.search(pattern, text) for text in texts)] == []


@pytest.mark.parametrize(
    ("language", "options", "text"),
    [
        ("text", {}, "Something that nothing prints.\n"),
        ("text", {"from": "rulesdsl eval examples/duel.rules 1+1"}, "3\n"),
        ("console", {}, "$ rulesdsl eval examples/duel.rules 1+1\n3\n"),
        ("sh", {}, "rulesdsl check nothing.rules\n"),
        ("sh", {"status": "1"}, "rulesdsl check examples/duel.rules\n"),
        ("sh", {}, "true\n"),
        ("sh", {}, "python3 -m venv .venv && .venv/bin/rulesdsl step --no-such-flag\n"),
        ("rules", {}, "const most = nothing\n"),
        ("rules", {}, 'example "Untrue":\n    expect 1 == 2\n'),
        ("pycon", {}, ">>> 1 + 1\n3\n"),
    ],
)
def test_a_block_that_is_untrue_or_untried_fails(reader, language, options, text):
    with pytest.raises(AssertionError, match="here"):
        reader.take(Block("here", language, options, text))


def inlines_of(page):
    return [child for token in tokens_of(page) for child in token.children or ()]


def anchors_of(page):
    """As GitHub makes them."""
    tokens, anchors = tokens_of(page), []
    for opening, heading in itertools.pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            anchors.append(re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-"))
    return {anchor + f"-{n}" * bool(n) for anchor in anchors for n in range(anchors.count(anchor))}


@each_of(PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = (urlsplit(link) for each in inlines_of(page) if (link := each.attrs.get("href") or each.attrs.get("src")))
    broken = []
    for link in (link for link in links if not link.scheme):
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors_of(target)):
            broken.append(link.geturl())
    assert broken == []


@each_of(PAGES)
def test_a_command_in_running_text_has_real_flags(page):
    spans = [each.content for each in inlines_of(page) if each.type == "code_inline"]
    assert {span: wrong for span in spans if span.startswith("rulesdsl ") and (wrong := unknown_words(span))} == {}


def commands_under(group, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield " ".join([*path, name]), command
        if isinstance(command, click.Group):
            yield from commands_under(command, (*path, name))


def test_every_command_and_flag_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *DOCS.glob("*.md")])
    known = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual))
    missing = []
    for name, command in [("rulesdsl", commands), *commands_under(commands)]:
        missing += [name] * (not re.search(rf"(rulesdsl |`){name}\b", manual))
        spellings = [flags_of(click.Command(name, params=[option])) for option in command.params]
        missing += [f"{name} {max(each, key=len)}" for each in spellings if each and each.isdisjoint(known)]
    assert not missing, ", ".join(missing)
