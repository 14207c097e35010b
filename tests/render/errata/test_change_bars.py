import xml.etree.ElementTree as xml

import pytest

from rulesdsl.render.rulebook.change_bars import Since
from rulesdsl.render.rulebook.page import living_rulebook
from tests.render.errata.sheets import versions
from tests.render.errata.test_sheet import EDITS, PROSE, RULES

FILES = {"g.rules": RULES, "g.rulebook.md": PROSE + "\nIt may try again.\n\n## @8 Snow\nNobody moves.\n"}


def page_since(*edits, redline=False):
    old, new = versions(FILES, *edits)
    text = living_rulebook(new, since=Since(old, redline))
    return xml.fromstring(text[text.index("<main") : text.index("</main>") + len("</main>")])


def texts(page, test):
    return [" ".join(" ".join(each.itertext()).split()) for each in page.iter() if test(each)]


def barred(page, tag):
    return texts(page, lambda it: it.tag == tag and "barred" in it.get("class", ""))


@pytest.mark.parametrize(("redline", "shown"), [(False, "4"), (True, "3 4")])
def test_only_the_paragraph_that_changed_has_a_bar(redline, shown):
    page = page_since("3 or less", "4 or less", "## @8 Snow\nNobody moves.\n", "", redline=redline)
    assert barred(page, "div") == [f"Roll a die. It rallies on {shown} or less."]
    (summary,) = texts(page, lambda it: it.get("id") == "since")
    assert "5 Rallying" in summary and "Withdrawn 8 Snow" in summary and ("Nobody moves" in summary) == redline


def test_tables_and_diagrams_have_bars_with_their_cells_and_boxes_marked():
    page = page_since(*EDITS)
    cells = texts(page, lambda it: it.tag == "td" and "data-changed" in it.attrib)
    assert [each.split(" if ")[0] for each in cells] == ["pinned down", "−2", "dug in"]
    assert any(
        "fire power" in each for each in texts(page, lambda it: it.tag.endswith("}g") and "data-changed" in it.attrib)
    )
    assert len(barred(page, "div")) == 2 and not list(page.iter("del"))
    assert "wiped out" in [each.text for each in page_since(*EDITS, redline=True).iter("del")]


def test_a_rulebook_has_no_bars_against_itself():
    page = page_since()
    assert not barred(page, "div") + barred(page, "details")
    assert "No text, table or diagram has changed." in texts(page, lambda it: it.tag == "p")


def test_the_flags_need_each_other(cli):
    assert "add --rulebook" in cli("doc", "duel.rules", "--since", "duel.rules").err
    assert "add --since" in cli("doc", "duel.rules", "--rulebook", "--redline").err
    assert 'class="exhibit barred"' in cli("doc", "bridges_errata.rules", "--rulebook", "--since", "bridges").out
