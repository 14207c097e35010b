"""Search from the home page, and the Odds form's lists and estimates."""

import re

import pytest

from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.quick_reference import quick_reference
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.controls import Button
from rulesdsl.workbench.odds_choices import Fixable, choices
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.start_form import StartRequest

RULES = """rulebook archers "Archers"
unit Archer:
    arrows: 0..3 = 3 "Arrows"
    tally: Int = 0
flowchart loose(archer: Archer) -> Bool "Loose an arrow" @1:
    archer.tally += 1
    step aim "Aim":
        if not ask archer.side "Does {archer} shoot?": return false
        archer.arrows -= 1
        return roll d6 > 4
words Archer.tally: hidden
words loose: gives "hits" if result else "misses"
"""
FILES = {"archers.rules": RULES, "archers.rulebook.md": "## @1 Archery\n\nA quiver holds three arrows.\n"}


def test_the_odds_offer_the_decisions_and_what_may_change(folder):
    (folder / "archers.rules").write_text(RULES)
    found = choices(BookCache(served_books([])), StartRequest(book="archers.rules", flow="loose"))
    assert [(each.step, each.question) for each in found.decisions] == [("loose.aim", "Does the archer shoot?")]
    assert isinstance(found.decisions[0], Fixable) and Button("yes", "Yes") in found.decisions[0].answers
    assert found.measures == [Button("archer.arrows", "Archer: arrows")]


def test_the_home_page_finds_a_procedure_and_its_book_finds_a_rule(open_page):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = open_page("", phone=True, author=False)
    expect(page.locator(".shelf h2")).to_have_text(["Yours", "Ready to play", "Series rules", "Optional rules"])
    page.get_by_role("searchbox").fill("loosing arrows")
    page.click('[data-hit="procedure loose"]')
    expect(page.locator(".heading h2")).to_contain_text("Loose an arrow")
    page.get_by_role("button", name="Pick another procedure").click()
    page.get_by_role("searchbox").fill("what is in a quiver?")
    page.click('[data-hit="passage 1"]')
    expect(page.locator("dialog.passage")).to_contain_text("A quiver holds three arrows.")


def test_a_decision_is_fixed_from_a_list_and_a_stopped_estimate_keeps_what_it_has(open_page):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = open_page("odds?book=archers.rules", author=False)
    page.click('[data-flow="loose"]')
    expect(page.locator(".result")).to_contain_text("1/6")
    page.get_by_label("Does the archer shoot?").select_option("yes")
    expect(page.locator(".result")).to_contain_text("1/3")
    page.get_by_label("Work it out").select_option("1000000")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.evaluate("document.querySelector('.working button').click()")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.locator(".card.estimate")).to_contain_text("estimated from")
    expect(page.locator(".card.estimate")).not_to_contain_text("1,000,000")


@pytest.mark.parametrize("book", ["tcs_demo"])  # the longest
def test_a_quick_reference_takes_at_most_8_pages_in_9_point(browser, book):
    project, page = Project(book), browser.new_page()
    page.set_content(quick_reference(Contents(project.book, project.checked), project.passages))
    page.emulate_media(media="print")
    sizes = page.evaluate("[...document.querySelectorAll('main *')].map((it) => getComputedStyle(it).fontSize)")
    assert len(sizes) > 500 and min(float(each.removesuffix("px")) for each in sizes) >= 12  # 9 pt
    assert 1 < len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) <= 8
    page.close()


def test_the_home_page_finds_a_rulebook_by_its_title(open_page):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = open_page("", phone=True, author=False)
    page.route("**/api/search", lambda route: route.fulfill(json={"hits": []}))  # or it would check every rulebook
    page.get_by_role("searchbox").fill("cards FORD")
    expect(page.locator(".book strong")).to_have_text(["The ford: a made-up game of cards and hexes, with secrets"])
    page.wait_for_function("() => [...document.querySelectorAll('.book a')].every((it) => it.offsetHeight >= 44)")
    expect(page.get_by_role("link", name="Play")).to_be_visible()
