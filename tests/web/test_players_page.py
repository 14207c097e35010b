"""The page as a player finds it, in a real browser."""

import random

import pytest
from playwright.sync_api import expect

from tests.code_words import code_in
from tests.web.test_play_page import begin
from tests.web.test_players_words import RULES, SCENARIO
from tests.web.test_step_page import asked, start
from tests.workbench import settle

FILES = {"raid.rules": RULES, "raid.yaml": SCENARIO}

# All the text that is on the page or one click away, but for faults, and for what is to be typed in the rules' names.
SHOWN = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    const exempt = "noscript, style, .file, .correction kbd, .fault, .cites, [data-cite], svg title";
    while (texts.nextNode()) if (!texts.currentNode.parentElement.closest(exempt)) found.push(texts.currentNode.data);
    return found.filter((text) => !text.includes("name=value"));
}"""
OPEN_ALL = "document.querySelectorAll('.log details, .pane details').forEach((each) => (each.open = true))"
# All at one go, since each reply may take lines away. It gives the names of those that it has answered.
FILL_IN = """(done) => [...document.querySelectorAll(".facts .field:not(.usual) .chips")].flatMap((row) => {
    if (done.includes(row.dataset.field) && !row.closest(".missing")) return [];
    const [list, chip, input] = ["select", ".chip", "input"].map((each) => row.querySelector(each));
    if (list) Object.assign(list, { selectedIndex: list.length - 1 }).dispatchEvent(new Event("change"));
    else if (chip) chip.click();
    else Object.assign(input, { value: "1" }).dispatchEvent(new Event("input"));
    return row.dataset.field;
})"""
ANSWERS = ".dock > .question :is(.option, .die, .chip:not([aria-pressed=true]), .primary:enabled):visible"


def code_shown(page):
    page.evaluate(OPEN_ALL)
    page.evaluate("new Promise(requestAnimationFrame)")
    return {text for text in page.evaluate(SHOWN) if code_in(text)}


def give_on_sheet(page, word):
    expect(page.locator(".facts .missing")).to_be_visible()
    page.locator(".facts select").select_option(word)
    page.get_by_role("button", name="Start").tap()


def fill_in_sheet(page, done):
    """Answers each line once, and adds it to `done`."""
    settle(page)
    expect(page.locator(".facts .field").first).to_be_attached()
    done.update(page.evaluate(FILL_IN, list(done)))
    settle(page)


def answer_somehow(page, chance):
    """Gives whether there was a question."""
    question = page.locator(".dock > .question").element_handle()
    kind = question.get_attribute("data-kind")
    if kind == "sheet":
        fill_in_sheet(page, set())
        page.get_by_role("button", name="Go on").click()
        settle(page)
        return True
    if kind is None:
        return False
    if kind == "selection" and page.locator(".dock > .question > .chips").count():
        done = page.locator(".dock > .question > .chips + .actions > button").first
        while not done.is_enabled():
            page.locator(".dock > .question > .chips > [aria-pressed=false]").first.click()
        done.click()
    elif kind in ("roll", "draw", "manual"):
        page.locator(".dock > .question .primary").click()
    elif page.locator(".dock > .question [aria-pressed]").count() and page.locator(".dock .typed").count():
        page.locator(".dock > .question [aria-pressed]").first.click()  # a list is not sent until it is confirmed
        page.evaluate("(question) => question.querySelector('form').requestSubmit()", question)
    elif offered := page.locator(ANSWERS).all():
        chance.choice(offered).click()
    else:
        page.locator(".dock > .question input").fill("1")
        page.keyboard.press("Enter")
    if page.locator(".dock .sure").count():
        page.get_by_role("button", name="Yes, do it").click()
    question.wait_for_element_state("hidden")
    return True


@pytest.mark.parametrize(
    ("book", "flow", "values"),
    [
        ("gts_demo", "suffer", {"hit": "S"}),
        ("tcs_demo", "area_attack", {}),
        ("ffgd_demo", "melee_attack", {}),
    ],
)
def test_a_walk_shows_no_code(open_page, book, flow, values):
    page, chance = open_page(f"step?book={book}", author=False), random.Random(1)
    page.get_by_role("searchbox").fill(flow)
    found = code_shown(page)
    page.click(f'[data-flow="{flow}"]')
    page.get_by_label("Scenario").select_option("")
    settle(page)
    expect(page.locator(".diagram .node").first).to_be_attached()
    for name, word in values.items():
        control = page.locator(f'[data-field="{name}"] :is(input, [data-word="{word}"])').first
        control.fill(word) if word.isdigit() else control.click()
    done = set()
    for _ in range(20):  # until the sheet has all that the walk needs at once
        fill_in_sheet(page, done)
        found |= code_shown(page)
        page.get_by_role("button", name="Start", exact=True).click()
        settle(page)
        if page.locator(".dock").count():
            break
    for _ in range(12):
        if not answer_somehow(page, chance):
            break
        found |= code_shown(page)
    assert page.locator(".log > li").count() > 2
    assert found == set()


@pytest.mark.parametrize("book", ["gts_demo", "tcs_demo", "ffgd_demo"])
def test_a_game_shows_no_code(open_page, book):
    page, chance = open_page(f"play?book={book}", author=False), random.Random(1)
    page.locator("form select").last.select_option("random")
    page.get_by_text("Other settings").click()
    page.get_by_label("Seed").fill("1")
    found = code_shown(page)
    page.get_by_role("button", name="Begin").click()
    for _ in range(10):
        answer_somehow(page, chance)
        found |= code_shown(page)
    expect(page.locator('.log [data-tone="heading"]').first).to_be_attached()
    assert found == set()


def test_procedures_stand_in_groups_and_helpers_are_found_on_request(open_page):
    page = open_page("step?book=raid.rules", author=False)
    expect(page.locator(".rows h3")).to_have_text(["Morale"])
    for search, titles in [("", ["Morale check"]), ("fire", ["Fire"]), ("nerve", ["Morale check"])]:
        page.get_by_role("searchbox").fill(search)
        expect(page.locator(".row:visible")).to_have_text(titles)


def test_a_phone_rolls_by_outcome_and_switches_views_without_losing_the_walk(open_page):
    page = open_page("step?book=raid.rules", phone=True, author=False)
    start(page, "steady")
    give_on_sheet(page, "4")
    expect(page.locator(".outcome")).to_have_text(["1234passes", "56fails"])
    page.get_by_role("button", name="5: fails").tap()
    expect(page.locator(".tasks li")).to_have_text(["Place a Pinned marker on the target."])
    page.get_by_role("button", name="Author's view").tap()
    expect(asked(page)).to_have_text("Result: no")
    expect(page.locator(".diagram")).to_contain_text("checks")
    page.reload()
    expect(page.locator(".ending")).to_contain_text("target.checks: 1")
    page.get_by_role("button", name="Author's view").tap()
    expect(page.locator(".tasks")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_phone_keeps_the_current_charts_button_in_sight(open_page):
    page = open_page("step?book=gts", phone=True, author=False)
    page.tap('[data-flow="suffer"]')
    page.tap('[data-field="hit"] [data-word="S"]')
    page.locator('[data-field^="in_command"] [data-word="yes"]').tap()
    page.locator('[data-field="target.tq"] select').select_option("4")
    page.get_by_role("button", name="Start").tap()
    expect(page.get_by_text("For the odds, answer one more question")).to_be_visible()  # it pushes the answers up
    page.tap('.dock [data-word="yes"]')
    expect(page.get_by_role("button", name="Go on")).to_be_visible()  # the bar is drawn anew with each screen
    page.locator(".bar").get_by_role("button", name="Diagram").tap()
    current = page.locator('.charts [aria-pressed="true"]')
    expect(current).to_have_text("Troop quality check")
    page.set_viewport_size({"width": 280, "height": 780})
    expect(current).to_be_in_viewport(ratio=1)


def test_a_game_goes_on_in_the_other_view_and_its_working_opens_to_a_table(open_page):
    page = begin(open_page, "raid.rules", author=False)
    expect(page.locator(".places")).to_have_text("Old Mill")
    held = []
    page.route("**/api/move", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="First Squad").click()
    with page.expect_request("**/api/origin"):  # it has taken up the other view, with the move still on its way
        page.get_by_role("button", name="Author's view").click()
    held.pop().continue_()
    expect(page.locator(".option").first).to_contain_text("long rifle")
    expect(page.locator(".places")).to_be_empty()
    page.click('[data-word="mg"]')
    expect(page.locator(".log")).to_contain_text("sq_1.pinned")
    page.get_by_role("button", name="Author's view").click()
    expect(page.locator(".log")).to_contain_text("First Squad is pinned.")
    page.evaluate(OPEN_ALL)
    expect(page.locator(".grid .read")).to_have_text("pin down")
