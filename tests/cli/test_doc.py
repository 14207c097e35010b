import itertools
import re
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES

FORD = EXAMPLES / "ford.rules"


@pytest.fixture
def cli(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return cli


def body_of(page):
    """Our markup is well formed, so it can be read as XML."""
    return xml.fromstring(page[page.index("<body>") : page.rindex("</html>")])


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def cards_of(body):
    return {card.find("footer/code").text: card for card in body.iter("article") if card.get("id")}


def test_the_aids_hold_every_chart_and_table_and_each_link_leads_somewhere(cli):
    body = body_of(cli("doc", FORD).out)
    flowcharts = {"game", "lay_mine", "command", "plays", "shoot", "hurt", "redeal"}
    assert set(cards_of(body)) == {"Ground", "aim", "Order", "Order.move", "Order.fire", "Order.hold", *flowcharts}
    ids = [each.get("id") for each in body.iter() if each.get("id")]
    assert len(set(ids)) == len(ids) and {each.get("href") for each in body.iter() if each.get("href")} == {
        f"#{it}" for it in ids
    }
    assert "units in(place, Squad) is empty @4.2" in words(cards_of(body)["Order"])
    assert "+2 barrage if shelled" in words(cards_of(body)["aim"])
    number = cards_of(body)["aim"].find("h3/span").text
    assert re.search(rf"▸ {number}\b", words(cards_of(body)["shoot"]))


def test_the_index_is_in_a_rulebooks_order(cli, write_book):
    book = write_book("".join(f"const c{n} = 1 @{cite}\n" for n, cite in enumerate(["10.1", "9.10", "9.2a", "9.2"])))
    index = body_of(cli("doc", book).out).find(".//ul[@class='index']")
    assert [words(item) for item in index] == ["9.2 C3", "9.2a C2", "9.10 C1", "10.1 C0"]


def test_looks_are_no_rules_unless_a_rule_reads_them(cli, write_book):
    tables = (f"table {it}_look(side: Side) -> Text:\n  | side | look |\n  | * | red |\n" for it in ("flag", "first"))
    book = write_book("".join(tables) + 'flowchart f(): say "{first_look(player)}"\n')
    assert set(cards_of(body_of(cli("doc", book).out))) == {"first_look", "f"}


def test_named_flowcharts_come_with_what_they_read_and_nothing_else(cli):
    body = body_of(cli("doc", FORD, "shoot").out)
    assert set(cards_of(body)) == {"shoot", "aim", "Ground"} and body.find(".//nav") is None


def test_a_layers_changes_are_marked_and_listed(cli):
    body = body_of(cli("doc", EXAMPLES / "bridges_errata.rules").out)
    table = cards_of(body)["combat_table"]
    assert [words(row) for row in table.iter("tr") if row.find("td[@class='changed']") is not None] == [
        "2 AR AR DR DR DR @errata.1 bridges_errata"
    ]
    assert [cell.text for cell in cards_of(body)["Ground"].iter("td") if cell.get("class") == "changed"] == ["0"]
    assert words(table.find("footer")) == "combat_table · Two Bridges · Two Bridges: errata"
    assert re.fullmatch(
        r"Amends \d+ Terrain effects \d+ Combat results", words(body.find(".//table[@class='changes']"))
    )


def test_invented_values_are_labelled_on_their_own_cards_and_tall_charts_are_cut_to_pages(cli):
    body = body_of(cli("doc", "gts_demo", "crt", "Leg.enter").out)
    assert "Amended by gts_demo CRT (invented)" in words(cards_of(body)["crt"])
    views = [
        [float(it) for it in figure[-1].get("viewBox").split()] for figure in cards_of(body)["Leg.enter"].iter("figure")
    ]
    assert len(views) > 1 and all(above[1] + above[3] == below[1] for above, below in itertools.pairwise(views))
    assert max(view[3] for view in views) * 0.68 < 960


def test_an_authors_words_stay_words_everywhere(cli, tmp_path):
    evil = "</style><script>x</script>"
    (tmp_path / "evil.rules").write_text(
        f'''rulebook evil "{evil}" version "{evil}"
enum E "{evil}":
    | name | note: Text |
    | a    | {evil} | "{evil}" @1
const c = "{evil}" "{evil}"
chart `<i>`(e: E) -> Int "{evil}"
modifiers m() "{evil}":
    1 "{evil}" if c == "{evil}"
menu M() "{evil}":
    require true else "{evil}"
action M.`<i>`() "{evil}":
    require true else "{evil}"
    say "{evil}"
sequence game() "{evil}":
    phase p "{evil}" @2: pass
'''
    )
    page = cli("doc", "evil.rules").out
    assert "<script" not in page and "<i>" not in page and page.count("</style>") == 1
    assert words(body_of(page)).count(evil) > 15


@pytest.mark.parametrize(
    ("file", "start"), [("a.svg", "<svg"), ("a.mmd", "flowchart TD"), ("a.dot", "digraph"), ("a.html", "<!DOC")]
)
def test_the_files_name_gives_the_format(cli, file, start):
    assert cli("doc", FORD, "shoot", "-o", file).status == 0 and Path(file).read_text("utf-8").startswith(start)


def test_diagrams_stay_in_their_folder_under_names_of_their_own(cli, write_book):
    book = write_book("flowchart `../up`(): pass\nflowchart go(): pass\nflowchart Go(): pass\n")
    assert cli("doc", book, "--format", "dot", "-o", "out").out == "Wrote 3 diagrams in out.\n"
    assert sorted(path.name for path in Path("out").iterdir()) == ["Go_2.dot", "_._up.dot", "go.dot"]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["shot"], "did you mean `shoot`"),
        (["aim", "--format", "svg"], "no flowchart"),
        (["--format", "svg"], "-o FOLDER"),
        (["-o", "all.svg"], "only one diagram"),
        (["-o", "aids.pdf"], "print that"),
        (["--format", "html", "-o", "mine.rules"], "does not write"),
    ],
)
def test_what_cannot_be_done_is_refused_with_a_fix(cli, arguments, why):
    done = cli("doc", FORD, *arguments)
    assert done.status == 2 and why in done.err and list(Path().iterdir()) == []


def test_a_folder_may_have_a_dot_in_its_name(cli):
    assert cli("doc", FORD, "shoot", "-o", "v1.2/").status == 0 and Path("v1.2/ford.html").is_file()


AT_SIGNS = """table `hits@night`(die: 1..6) -> Int "Hits" @1:
    | die | hits |
    | 1-6 | 2    |
define `bonus@night`() -> Int "Bonus": return 1
flowchart `fire@night`() -> Int "Night fire" @1: return `hits@night`(roll d6) + `bonus@night`()
words `fire@night`: begins "Flares go up"
"""


@pytest.mark.parametrize("flags", [[], ["--player"], ["--quick"]])
def test_a_name_with_an_at_sign_is_not_taken_for_a_replaced_version(cli, write_book, flags):
    write_book(AT_SIGNS, "night")
    layer = write_book("", "later")
    layer.write_text("rulebook later extends night\noverride define `bonus@night`() -> Int: return base() + 4\n")
    drawn, run = cli("doc", layer, *flags), cli("run", layer, "fire@night", "--player")
    assert drawn.status == 0 and "Hits" in drawn.out
    assert run.status == 0 and "Flares go up" in run.out and "Night fire: 7." in run.out
