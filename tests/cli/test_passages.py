"""Prose, through the commands."""

import shutil
import subprocess
import sys
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from rulesdsl.project.files import DISK
from rulesdsl.project.find import BUNDLED, rulebooks_in
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.project import Project
from rulesdsl.project.prose import read_passages
from tests.conftest import EXAMPLES

RULES = 'rulebook base "Base"\nflowchart rally() -> Bool "Rally" @rally.1:\n    return roll d6 > 3\n'
PROSE = "# Base\n## @rally.1 Rallying\nRoll a die.\n"


@pytest.fixture
def write(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_(path, text, encoding="utf-8"):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text, encoding=encoding)

    write_("base/base.rules", RULES)
    write_("base/rulebook.md", PROSE)
    return write_


def warnings(cli, book):
    checked = cli("check", book, "--json")
    assert checked.status == 0
    return [(Path(each["file"] or "").name, each["line"], each["suggestion"]) for each in checked.json["warnings"]]


@pytest.mark.parametrize("asked", ["@rally.1", "rally.1", "rally", "@rally"])
def test_show_prints_the_passage_first(cli, write, asked):
    assert cli("show", "base", asked).lines[:2] == ["@rally.1 Rallying", "Roll a die."]


def test_prose_is_found_by_its_name_in_any_encoding(write):
    write("base/b.rulebook.md", "## @b É", "utf-16")
    write("base/a.rulebook.md", "## @a")
    write("base/notes.md", "## @notes")
    write("top.rules", "rulebook top extends base\n")
    write("top.rulebook.md", "## @top")
    write("other.rules", "rulebook other\n")
    write("rulebook.md", "## @whose")
    assert list(Project("top.rules").passages) == ["rally.1", "a", "b", "top"]
    assert Project("base").passages["b"].title == "É"
    assert list(Project("base/base.rules").passages) == ["rally.1"]


def test_only_a_layer_with_passages_is_held_to_them(cli, write):
    write(
        "top.rules", "rulebook top extends base\nflowchart f() @house.1 @raly.1: pass\nflowchart g() @house.1: pass\n"
    )
    assert warnings(cli, "top.rules") == []
    write("top.rulebook.md", "## @house.2 Two\nSee @house.3.")
    assert warnings(cli, "top.rules") == [
        ("top.rulebook.md", 2, None),
        ("top.rules", 2, None),
        ("top.rules", 2, "@rally.1"),
    ]


def test_prose_that_cannot_be_read_stops_nothing(cli, write):
    write("base/rulebook.md", "\0\1\2")
    assert len(warnings(cli, "base")) == 1 and cli("run", "base", "rally").status == 0


@pytest.mark.parametrize("root", [path for path, _ in rulebooks_in(DISK, BUNDLED)], ids=lambda path: Path(path).name)
def test_no_bundled_prose_has_a_duplicate_or_a_broken_link(root):
    passages = read_passages(DISK, stack_layers(DISK, [root]).roots)
    assert [each.message for each in (*passages.faults, *passages.broken_links())] == []


def test_a_revision_has_its_own_prose_and_it_is_the_same_to_diff(cli, write):
    for words in ("init -q", "add base", "-c user.name=a -c user.email=a@b.c commit -qm one"):
        subprocess.run(["git", *words.split()], check=True)
    write("base/rulebook.md", PROSE.replace("a die", "two dice"))
    assert "Roll a die." in cli("show", "HEAD:base", "@rally.1").lines
    assert "Roll two dice." in cli("show", "base", "@rally.1").lines
    assert cli("diff", "HEAD:base", "base").status == 0


def test_a_warm_run_reads_no_prose(write):
    run = "from rulesdsl.cli.main import invoke; import sys; invoke(['run', 'base', 'rally']); print(*sys.modules)"
    for _ in range(2):
        loaded = subprocess.run([sys.executable, "-c", run], capture_output=True, text=True, check=True).stdout.split()
        write("base/rulebook.md", PROSE + "More.")
    assert {"markdown_it", "rulesdsl.project.load"}.isdisjoint(loaded) and "rulesdsl.project.project" in loaded


def test_a_rule_can_be_read_at_a_prompt(cli, write):
    out = cli("step", "base", "rally", typed=["@rally.1", "rule rally.1", "/@rally", "@rally.2", "6"]).out
    assert out.count("Roll a die.") == 3 and "`@rally.2` has no text; did you mean @rally.1?" in out


def test_a_save_holds_no_prose_but_a_resumed_game_finds_it(cli, write):
    shutil.copytree(EXAMPLES / "bridges", "bridges")
    assert "hexes around" in cli("play", "bridges", "--save", "a.jsonl", typed=["@3.2", "quit"]).out
    assert "hexes around" not in Path("a.jsonl").read_text()
    assert "hexes around" in cli("play", "a.jsonl", typed=["rule 3.2", "quit"]).out


def page_of(outcome):
    body = outcome.out.partition("</head>")[2].removesuffix("</html>\n")
    return xml.fromstring(body.replace("<input ", "<input/><i ").replace('number" hidden="">', 'number"/>'))


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def test_the_living_rulebook_has_each_thing_once_under_its_rule(cli):
    page = page_of(cli("doc", "bridges_errata.rules", "--rulebook"))
    ids = [each.get("id") for each in page.iter() if each.get("id")]
    rules = {each.get("id").removeprefix("rule-"): each for each in page.iter("section")}
    assert len(ids) == len(set(ids)) and {each.get("href")[1:] for each in page.iter("a")} <= set(ids)
    assert [name for name, each in rules.items() if "1:21:12:1" in text_of(each)] == ["4.4"]
    assert [name for name, each in rules.items() if "rolls 4" in text_of(each)] == ["4.6"]
    assert "rolls 4" in text_of(rules["4.6"].find(".//details[@class='authors']"))
    assert "Changed by Two Bridges: errata" in text_of(rules["4.4"])
    assert "Diagram A player's turn" in text_of(rules["4.1"]) and rules["4.1"].find(".//{*}svg") is None
    assert "Reading under 4.6 Retreats" in text_of(rules["3.1"])
    assert "can give cover to a defender" in text_of(rules["2"].find("details[@class='fold earlier']"))
    assert "Replaced by" in text_of(rules["2"]) and "Added by" in text_of(rules["errata.1"])


def test_a_procedure_with_parts_from_several_chapters_is_at_the_back(cli, write):
    write("base/more.rules", 'flowchart both() "Both":\n    step a @rally.1: pass\n    step b @fire.1: pass\n')
    write("base/fire.rulebook.md", "## @fire.1 Fire")
    page = page_of(cli("doc", "base", "--rulebook"))
    assert "Diagram Both" in text_of(page.find(".//*[@id='others']//summary"))
    assert "Diagram Both" in text_of(page.find(".//*[@id='rule-fire.1']/div[@class='also']"))


def test_a_changed_define_marks_its_passage(cli, write):
    write("base/more.rules", 'define need() -> Int "Needed" @rally.1: return 4\n')
    write("top.rules", 'rulebook top "Top" extends base\noverride define need() -> Int @rally.1: return 5\n')
    page = page_of(cli("doc", "top.rules", "--rulebook"))
    assert "Changed by Top" in text_of(page.find(".//*[@id='rule-rally.1']"))


def test_a_book_with_no_prose_still_has_its_diagrams_and_no_links_to_rules(cli):
    page = page_of(cli("doc", "duel.rules", "--rulebook"))
    assert "no text yet" in text_of(page) and page.find(".//*[@id='others']//{*}svg") is not None
    assert "data-cite" not in cli("doc", "duel.rules").out
    assert cli("doc", "duel.rules", "shoot", "--rulebook").status == 2
