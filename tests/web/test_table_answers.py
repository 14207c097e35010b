"""What a player at the table is offered and told: blank answers, units named on the way, and steps that did apply."""

import attrs
import pytest

from rulesdsl.workbench import step
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.fact_sheet import Draft, sheet
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.walker import Answer
from tests.table import lines_of, walked

RULES = """rulebook raid "Raid"
sides red, blue
record Type:
    armour: 0..3 = 0 "Armour"
record Mission
unit Hut:
    walls: 1..3 "Walls"
unit Squad:
    type: Type
    range: maybe Int = 1 "Range"
    morale: maybe Int = none "Morale"
    steps: 0..2 = 2 "Steps"
marker inside on Squad: maybe Hut "Hut"
define in_blast() -> list of Squad asks "Who is in the blast?"
define is_shelled() -> Bool asks "Is it shelled?": return every(Mission) != []

flowchart blast() "Blast":
    let die = roll d6
    for squad in in_blast():
        let hut = squad.inside
        if squad.hex != none and squad.type.armour + (0 if hut == none else hut.walls) < 3: squad.steps -= 1

define others(squad: Squad) -> list of Squad asks "Who else is there?"
flowchart count_heads(squad: Squad) -> Int "Count heads": return 1 + count(others(squad))

flowchart rate(squad: Squad) -> Bool "Rate": return squad.range == squad.morale

flowchart advance(squad: Squad, foe: Squad) "Advance":
    step tire "Tire" if true:
        if squad.steps == 0: say "It is spent"
    step go "Go": squad.hex = foe.hex
    step duck "Duck":
        if is_shelled(): say "It ducks"
    step idle "Idle": pass

flowchart aim() "Aim":
    if roll d6 > 4: say "It lands"
    else: manual "Move it one hex"

flowchart dig(squad: Squad) "Dig":
    for round in 1..3:
        for digger in choose red "Who digs?" any of [squad]: say "{digger} digs"
        let die = roll d6

words Squad.type, Squad.hex: asks ""
words Squad.morale: empty "not printed"
words Squad.inside: asks "Is {it} in a hut?", unnamed "yes", empty "no"
words others: rejects "name only the others" if squad in value
words is_shelled: usual if not value
"""
FILES = {"raid.rules": RULES}


@pytest.fixture
def desk(folder):
    (folder / "raid.rules").write_text(RULES)
    return BookCache(served_books([]))


def draft(flow, **more):
    return Draft(book="raid.rules", flow=flow, **more)


def given(desk, request, *texts, **how):
    seen = step.walk(desk, request)
    for text in texts:
        answer = Answer(seen.question.asked, text, **how)
        seen = step.walk(desk, attrs.evolve(request, answers=(*seen.answers, answer)))
    return seen


def test_a_number_that_may_be_missing_says_what_that_means_and_offers_figures_too(desk):
    offered = [[each.label for each in line.field.options] for line in lines_of(sheet(desk, draft("rate")))]
    assert [each[-2:] for each in offered] == [["8", "No range"], ["8", "Not printed"]]
    assert "not printed" in given(desk, draft("rate"), "No range", "Not printed").log[-1].text


def test_units_named_on_a_sheet_get_cards_with_what_is_remembered_and_no_question_of_a_name_or_hex(desk):
    counters = {"B": {"type.armour": "1", "inside": "Old.inside", "inside.walls": "2"}}
    found = sheet(desk, draft("blast", drafts={"in_blast": "[A,B]"}, counters=counters))
    cards = [(card.title, card.is_new, [(line.part, line.value) for line in card.lines]) for card in found.cards]
    assert cards == [("A", True, [("type.armour", "0"), ("steps", "2")]), ("B", True, [("type.armour", "1")])]
    listed = {line.asked.subject: line for line in found.checklist}
    assert list(listed) == ["in_blast", "A.inside", "B.inside", "B.inside.walls"]
    assert [each.label for each in listed["A.inside"].field.options] == ["Yes", "No"]
    assert not listed["A.inside"].field.typed and listed["B.inside"].value == "B.inside"
    assert walked(desk, "raid.rules", "blast", {}, {"in_blast": "[A]"})[1].met == {"A": "Squad"}


def test_a_move_leaves_an_early_answer_about_records_standing_and_the_log_has_only_steps_that_applied(desk):
    screens, end = walked(desk, "raid.rules", "advance", {})
    assert screens == [["squad.steps", "is_shelled"]]
    assert [each.text for each in end.log if each.tone == "step"] == ["Go"]


def test_a_roll_that_changes_nothing_is_labelled_by_what_is_said_or_to_be_done(desk):
    outcomes = step.walk(desk, draft("aim")).question.outcomes
    assert [(each.when, each.label) for each in outcomes] == [("1–4", "Move it one hex"), ("5–6", "It lands")]


def test_an_answer_that_stands_is_not_asked_for_again(desk):
    request = draft("dig")
    assert given(desk, request, "[]", "1").question.kind == "selection"
    first = given(desk, request, "[]", stands=True)
    end = given(desk, attrs.evolve(request, answers=first.answers), "1", "2", "3")
    assert end.ending and [each.text for each in end.answers] == ["[]", "1", "[]", "2", "[]", "3"]


def test_a_phone_remembers_a_counter_named_on_the_way_and_asks_a_choice_of_one_once(open_page):
    from playwright.sync_api import expect

    page = open_page("step?book=raid.rules", phone=True, author=False)

    def start(flow):
        page.get_by_role("button", name="Another situation").click()
        page.get_by_role("button", name="Pick another procedure").click()
        page.click(f"[data-flow={flow}]")

    page.click("[data-flow=blast]")
    page.locator("[data-field=in_blast] input").fill("Able")
    expect(page.locator(".counter-card h3")).to_have_text("Able")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Roll for me").click()
    start("blast")
    page.locator("[data-field=in_blast]").get_by_role("button", name="Able").click()
    expect(page.locator("[data-field='Able.steps'] [aria-pressed=true]")).to_have_text("1")
    page.get_by_role("button", name="Pick another procedure").click()
    page.click("[data-flow=count_heads]")
    able = page.locator("[data-field^=others]").get_by_role("button", name="Able")
    expect(able).to_be_visible()
    page.locator("[data-field=squad]").get_by_role("button", name="Able").click()
    expect(page.locator("[data-field='others(Able)']")).to_be_visible()
    expect(able).to_have_count(0)
    page.get_by_role("button", name="Pick another procedure").click()
    page.click("[data-flow=dig]")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="No, and do not ask again").click()
    for face in "123":
        page.locator(".die", has_text=face).dispatch_event("click")
        expect(page.locator(".log")).to_contain_text(f"rolls {face}")
    expect(page.locator(".ending")).to_be_visible()
