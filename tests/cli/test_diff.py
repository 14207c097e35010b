import json
import shlex
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from rulesdsl.cli.main import invoke
from tests.analysis.diff.editing import BASE, edited, renamed
from tests.books import EXAMPLES

RESULTS = EXAMPLES / "fire_results.rules"


@pytest.fixture
def diff(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = invoke(["diff", *map(str, words)])
        out, err = capfd.readouterr()
        return status, json.loads(out) if "--json" in words else out + err

    return run


def write(folder, **texts):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.rules").write_text(text, encoding="utf-8")


def listed(document):
    return [(each["name"], each["change"]) for each in document["changes"]]


def test_a_rulebook_is_the_same_as_itself(diff):
    status, document = diff(RESULTS, RESULTS, "--json")
    assert (status, document["changes"], document["verdict"], document["witnesses"]) == (0, [], "same", [])


@pytest.mark.parametrize("old", [[], [RESULTS]])
def test_a_layer_alone_is_compared_with_its_base(diff, old):
    status, document = diff(*old, EXAMPLES / "fire_errata.rules", "--json")
    assert listed(document) == [("tq_modifier", "changed"), ("suffer.step_loss", "changed")]
    assert (status, document["verdict"]) == (1, "differs")


def test_the_last_of_a_stack_is_compared_with_the_rest(diff, tmp_path):
    write(
        tmp_path,
        base=BASE,
        a="rulebook a extends skirmish\nconst x = 1\n",
        b="rulebook b extends skirmish\nconst y = 1\n",
    )
    assert listed(diff("a.rules+b.rules", "--json")[1]) == [("y", "added")]


def test_a_step_that_is_rewritten_to_the_same_effect_is_changed_and_the_same(diff, tmp_path):
    write(tmp_path, new=edited("die <= unit.tq +", "die < 1 + unit.tq +", text=RESULTS.read_text()))
    status, document = diff(RESULTS, "new.rules", "--json")
    assert (status, listed(document), document["verdict"]) == (0, [("tq_check.throw", "changed")], "same")


def test_what_is_renamed_and_edited_has_an_entry_for_each(diff, tmp_path):
    write(tmp_path, new=renamed(edited("steps > 1", "steps > 0", text=RESULTS.read_text()), step_loss="casualty"))
    _, document = diff(RESULTS, "new.rules", "--json")
    assert listed(document) == [("suffer.casualty", "renamed"), ("suffer.casualty", "changed")]
    assert document["changes"][0]["from"] == "suffer.step_loss"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([RESULTS], "extends nothing"),
        ([RESULTS, "nowhere"], "no rulebook `nowhere`"),
        ([RESULTS, RESULTS, "--html", "--markdown"], "only one of"),
        ([RESULTS, RESULTS, "--scenario", "nowhere"], "no scenario or file"),
        ([RESULTS, RESULTS, "--effort", "0"], "--effort"),
    ],
)
def test_bad_input_is_told_with_status_2(diff, words, message):
    status, said = diff(*words)
    assert status == 2 and message in said


HOSTILE = "<script>x</script> <img src=x> [a](b) ![c](d) **e** _f_ `g` | &amp; # http://h.example \x1b[2J \u202e"


@pytest.fixture
def hostile(diff, tmp_path):
    def book(n):
        return (
            f'rulebook t "{HOSTILE}" version "{HOSTILE}"\nmodifiers m():\n    {n} "{HOSTILE}"\n'
            f'table `<b>`(k: Bool) -> Text "{HOSTILE}{n}":\n    | k | r |\n    | * | <i>```{n} |\n'
            f'flowchart f() "{HOSTILE}":\n    step `<u>` "{HOSTILE}": say "```{HOSTILE}"\n'
            f'    step b "{HOSTILE}":\n        if m() > {n}: say "```{HOSTILE}"\n'
            f'example "{HOSTILE}":\n    expect m() == 1\n'
        )

    write(tmp_path, old=book(1), new=book(2))
    return lambda *flags: diff("old.rules", "new.rules", *flags)[1]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")


def test_text_stays_text_in_the_terminal_and_in_json(hostile):
    said = hostile()
    assert said.startswith("differs") and SHOWN in said and "\x1b" not in said
    assert hostile("--json")["new"]["title"] == HOSTILE


def test_text_stays_text_in_the_page_which_fetches_nothing(hostile):
    page = Page(hostile("--html", "--appendix"))
    assert SHOWN in page.text and "<i>```2" in page.text
    assert page.tags.isdisjoint({"script", "img", "i", "u", "link"})
    assert page.links and all(link.startswith("#") for link in page.links)


def test_text_stays_text_in_the_errata_sheet(hostile):
    page = Page(MarkdownIt("commonmark").enable("table").render(hostile("--markdown", "--appendix")))
    assert page.text.startswith(f"Errata: {SHOWN}") and f'line "{SHOWN}"' in page.text and "<i>```2" in page.text
    assert page.tags <= {
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "ins",
        "del",
        "p",
        "strong",
        "code",
        "pre",
        "ul",
        "li",
        "hr",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }


def test_the_page_marks_cells_and_steps_in_words_as_well_as_colour(diff, tmp_path):
    write(tmp_path, old=BASE, new=edited("miss | pin | pin", "miss | pin | hit", "steps - 1", "steps - 2"))
    _, page = diff("old.rules", "new.rules", "--html", "--appendix")
    assert '<td>miss</td><td>pin</td><td class="changed"><del>pin</del> <ins>hit</ins> </td>' in page
    assert '<span class="badge changed">changed</span></li>' in page


def git(*words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *words], capture_output=True, text=True, check=False)


@pytest.fixture
def repository(diff, tmp_path):
    """A base of two files and a layer beside it. Since the tag, the base's limit and its scenario have changed."""
    core = tmp_path / "books" / "core"
    write(core, head='rulebook core\nstate turn: Int = 0\nscenario start: "start.yaml"\n', limit="const limit = 1\n")
    write(
        tmp_path / "books", house='rulebook house extends core\nexample "Early" using start:\n    expect turn < limit\n'
    )
    (core / "start.yaml").write_text("state: {turn: 0}\n")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"], ["tag", "rules/v1"]):
        assert git(*words).returncode == 0
    write(core, limit="const limit = 2\n")
    (core / "start.yaml").write_text("state: {turn: 5}\n")
    return tmp_path


def test_a_revision_brings_its_own_bases_and_scenarios(diff, repository):
    status, document = diff("rules/v1:books/house.rules", "books/house.rules", "--json")
    assert (status, listed(document)) == (1, [("limit", "changed")])
    assert [(each["name"], each["change"]) for each in document["supporting"]] == [("start", "changed")]
    assert document["examples"]["run"] == 2


def test_a_game_is_played_and_replayed_under_a_revision(repository, capfd):
    game = "rulebook g extends core\nsequence game() -> Int:\n    phase only: return limit\n"
    write(repository / "books", g=game)
    assert git("add", "books/g.rules").returncode == git("commit", "-qm", "Second").returncode == 0
    assert invoke(["play", "HEAD:books/g.rules", "--bot", "player=random", "--save", "a.jsonl"]) == 0
    assert invoke(["chart", "HEAD:books/g.rules"]) == 0
    for flags in [], ["--rules", "HEAD:books/g.rules"]:
        capfd.readouterr()
        assert invoke(["replay", "a.jsonl", "--json", *flags]) == 0
        assert json.loads(capfd.readouterr().out)["result"] == 1


def test_a_path_in_a_revision_starts_as_it_does_in_git(diff, repository, monkeypatch):
    monkeypatch.chdir(repository / "books")
    assert diff("HEAD:books/core", "HEAD:./core")[0] == 0
    assert diff("HEAD:books/core+books/house.rules", "HEAD:./house.rules")[0] == 0
    assert diff("HEAD:./house.rules")[0] == 0


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("v9:books/core", "git has no revision `v9`"),
        ("HEAD:books/cor", "did you mean `books/core`?"),
        ("HEAD:../outside", "has no `../outside`"),
        ("HEAD:gts", "has no `gts`"),
        ("--output=made:books/core", "git has no revision"),
    ],
)
def test_a_mistaken_revision_is_explained(diff, repository, spec, message):
    status, said = diff("--", spec, "books/core")
    assert status == 2 and message in said
    assert not list(repository.glob("made*"))


@pytest.mark.parametrize(
    ("flags", "at"), [(["--no-prompt", "--", "*.rules"], '"$BASE"'), (["--dir-diff"], "books/house.rules")]
)
def test_it_serves_as_a_git_difftool(repository, flags, at, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES.parent))
    tool = f'difftool.rules.cmd={shlex.quote(sys.executable)} -m rulesdsl diff "$LOCAL" "$REMOTE" --at {at} --json'
    done = git("-c", tool, "difftool", "--tool=rules", *flags)
    document = json.loads(done.stdout)
    assert listed(document) == [("limit", "changed")]
    assert document["witnesses"] and all(witness["commands"] == [] for witness in document["witnesses"])


def test_a_report_that_scrolls_off_a_screen_ends_with_its_verdicts(diff, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    first, *_, again, one, other = diff(EXAMPLES / "fire_errata.rules", "--no-colour")[1].splitlines()
    assert first == again and one.startswith("  changes play: ") and other.startswith("  changes play: ")
