"""Cards and checklists at the table, and corrections that keep the later answers."""

import attrs
import pytest

from rulesdsl.play.questions.question import QuestionKind
from rulesdsl.workbench import start_form, step
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.fact_sheet import Draft, sheet
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.walker import Answer
from tests.table import filled_in, lines_of, walked

RULES = """rulebook volley "Volley"
scenario intro: "volley.yaml"
record Type:
    armour: 0..3 "Armour"
unit Squad:
    type: Type
    power: 1..6 "Firepower"
    steps: 0..2 = 2 "Steps"
    shots: Int = 0
secret unit Sniper:
    skill: 1..6
marker pinned on Squad "Pinned"
marker dug_in on Squad "Dug in"
chart damage(die: 1..6) -> Bool "Damage"
define sees(firer: Squad, target: Squad) -> Bool asks "Does {firer} see {target}?":
    return distance(firer.hex, target.hex) < 5
define is_alone(target: Squad) -> Bool asks "Is {target} the last unpinned squad there?":
    return all(each.pinned for each in every(Squad) if each != target)

flowchart fire(firer: Squad, target: Squad) "Fire":
    firer.shots += 1
    step aim "Aim" if not sees(firer, target): return
    step shoot "Shoot":
        if roll d6 > firer.power - target.type.armour - (1 if target.dug_in else 0): return
    step effect "Effect":
        if damage(roll d6): target.steps -= 1
        target.pinned = true
    step panic "Panic" if is_alone(target): say "{target} panics"

flowchart rout(target: Squad) "Rout":
    step break_ "Break":
        if roll d6 == 1: say "{target} stumbles"
        target.pinned = false
        target.dug_in = false
    step scatter "Scatter":
        if roll 2d20 == 2: say "{target} is lost"
        remove target

words Squad.pinned: holds "{it} is pinned" else "{it} is not pinned", changes "{it} is no longer pinned" if not value
words Squad.shots: hidden
words Squad.steps: rejects "it would be eliminated" if value == 0
words sees: usual if value
"""
SCENARIO = """names: {a: Able}
units:
  - {id: tank, kind: Type, armour: 2}
  - {id: a, kind: Squad, type: tank, power: 4, pinned: yes}
  - {id: s, kind: Sniper, skill: 3}
"""
FILES = {"volley.rules": RULES, "volley.yaml": SCENARIO}
FIRE = Draft(book="volley.rules", flow="fire")
KNOWN = {"firer.power": "6", "target.type.armour": "0"}


@pytest.fixture
def desk(folder):
    (folder / "volley.rules").write_text(RULES)
    (folder / "volley.yaml").write_text(SCENARIO)
    return BookCache(served_books([]))


def shown(lines):
    return [(line.field.label, line.value) for line in lines]


def test_a_sheet_has_a_card_for_each_counter_and_a_checklist_with_the_usual_answers(desk):
    found = sheet(desk, FIRE)
    assert [(card.title, shown(card.lines)) for card in found.cards] == [
        ("The firer", [("Firepower", "")]),
        ("The target", [("The target's type's armour?", ""), ("Steps", "2")]),
    ]
    # Not the chart, which goes by the die; nor `is_alone`, which is asked only once the target is pinned.
    assert shown(found.checklist) == [("Does the firer see the target?", "yes"), ("The target: dug in?", "no")]
    assert [each.word for each in found.cards[1].lines[1].field.options] == ["1", "2"]


def test_a_sheet_follows_what_is_filled_in(desk):
    blind = sheet(desk, attrs.evolve(FIRE, drafts={"sees(firer,target)": "no"}))
    assert [line.asked.subject for line in lines_of(blind)] == ["sees(firer,target)"]
    known = attrs.evolve(FIRE, values={"firer": "Able"}, counters={"Able": {"power": "9"}})
    (power,) = sheet(desk, known).cards[0].lines
    assert (power.counter, power.part, power.value) == ("Able", "power", "") and "not `9`" in power.problem


def test_a_walk_asks_later_only_what_could_not_be_known_and_ends_with_each_counter_as_it_stands(desk):
    screens, end = walked(desk, "volley.rules", "fire", {}, KNOWN)
    assert [[word.partition("(")[0] for word in each] for each in screens[1:]] == [["damage"], ["is_alone"]]
    assert end.counters["firer"] == {"power": "6"}
    assert end.counters["target"].items() >= {"pinned": "yes", "type.armour": "0", "dug_in": "no"}.items()


def test_usual_clauses_are_tried_in_turn_and_a_field_with_an_empty_question_is_not_asked(desk, folder):
    words = 'words Squad.power:\n    usual if value == 5\n    usual if value == 2\nwords Squad.dug_in: asks ""\n'
    (folder / "volley.rules").write_text(RULES + words)
    found = {line.asked.subject: line.value for line in lines_of(sheet(desk, FIRE))}
    assert found["firer.power"] == "5" and "target.dug_in" not in found


def given(desk, *texts, answers=(), later=()):
    seen = step.walk(desk, attrs.evolve(FIRE, answers=tuple(answers)))
    for text in texts:
        answers = (*seen.answers, Answer(seen.question.asked, text))
        seen = step.walk(desk, attrs.evolve(FIRE, answers=answers, later=tuple(later)))
        later = seen.later
    return seen


def test_an_early_answer_is_asked_for_again_once_something_may_have_changed_it(desk):
    asked = given(desk, "yes", "6", "0", "no", "1", "1", "no").question.asked
    assert asked.subject == "is_alone(target)"
    seen = given(desk, "yes", "6", "0", "no", "1", "1", "no", answers=[Answer(asked, "yes", early=True)])
    assert seen.question.asked == asked


def test_a_correction_keeps_the_later_answers_that_still_apply(desk):
    whole = given(desk, "yes", "6", "0", "no", "3", "1", "no", "no")
    assert "pinned" in whole.ending.happened[0].casefold()
    before, later = whole.answers[:1], whole.answers[2:]
    still_a_hit = given(desk, "5", answers=before, later=later)
    assert [each.text for each in still_a_hit.answers] == ["yes", "5", "0", "no", "3", "1", "no", "no"]
    now_a_miss = given(desk, "2", answers=before, later=later)
    assert [each.text for each in now_a_miss.answers] == ["yes", "2", "0", "no", "3"]
    assert now_a_miss.answers[-1].asked.kind is QuestionKind.ROLL and now_a_miss.ending.happened == (
        "Nothing changes.",
    )


def test_the_counter_mix_has_what_is_printed_and_no_secret(desk):
    (able,) = start_form.form(desk, FIRE).mix
    printed = {name: text for name, text in able.parts.items() if not name.endswith("side")}
    assert (able.name, able.kinds, printed) == ("Able", ["Squad"], {"type.armour": "2", "power": "4", "steps": "2"})


def test_a_roll_is_told_its_outcomes_by_what_was_given_early(desk):
    known = {**KNOWN, "firer.power": "2"}
    lines = filled_in(desk, FIRE, known, None)
    seen = step.walk(desk, attrs.evolve(FIRE, answers=tuple(Answer(it.asked, it.value, True) for it in lines)))
    assert [each.totals for each in seen.question.outcomes] == [(1, 2), (3, 4, 5, 6)]


def test_a_phone_takes_one_screen_remembers_the_counter_and_loses_nothing(open_page):
    from playwright.sync_api import expect

    page = open_page("step?book=volley.rules", phone=True, author=False)
    page.click("[data-flow=fire]")
    page.locator("[data-field=firer] select").select_option("Able")
    expect(page.locator("[data-field='Able.power'] select")).to_have_value("4")
    page.locator("[data-field=target] input").fill("Baker")
    page.locator("[data-field='Baker.type.armour'] select").select_option("1")
    page.get_by_role("button", name="Start").click()
    die = page.locator(".die", has_text="2")
    assert min(die.bounding_box()[each] for each in ("width", "height")) >= 44
    expect(page.locator(".stage")).to_be_hidden()
    die.click()
    expect(page.locator(".log")).to_contain_text("rolls 2")
    page.locator(".die", has_text="1").dispatch_event("click", {"detail": 2})  # the second half of a double tap
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".log")).not_to_contain_text("rolls 2")
    page.go_back()
    expect(page.locator(".log")).to_contain_text("rolls 2")
    expect(page.locator(".log")).not_to_contain_text("rolls 1")
    page.locator(".die", has_text="6").click()
    for fact, answer in ("damage(6)", "Yes"), ("is_alone(Baker)", "No"):
        page.locator(f"[data-field='{fact}']").get_by_role("button", name=answer).click()
        page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="Another situation").click()
    page.get_by_role("button", name="Pick another procedure").click()
    page.click("[data-flow=fire]")
    page.locator("[data-field=target]").get_by_role("button", name="Baker").click()
    expect(page.locator("[data-field='Baker.steps'] [aria-pressed=true]")).to_have_text("1")
    expect(page.locator("[data-field='Baker.type.armour'] select")).to_have_value("1")


def test_a_line_with_only_one_possible_answer_says_why(desk, folder):
    (folder / "volley.rules").write_text(RULES + 'words Squad.dug_in: rejects "nobody has a spade" if value\n')
    reasons = {line.asked.subject: line.reason for line in lines_of(sheet(desk, FIRE)) if line.reason}
    assert reasons == {"target.dug_in": "Not yes: nobody has a spade."}


def test_the_log_marks_the_answers_of_a_sheet_and_no_other_line(desk):
    _, end = walked(desk, "volley.rules", "fire", {}, KNOWN)
    on_sheets = [line for line in end.log if line.sheet is not None]
    assert len(on_sheets) == sum(each.early for each in end.answers[: end.used])
    assert {line.tone for line in on_sheets} == {"note"} and len({line.sheet for line in on_sheets}) == 3


def test_a_counter_does_not_lose_a_marker_that_it_may_never_have_had(desk):
    _, end = walked(desk, "volley.rules", "rout", {"target": "Baker"})
    told = [line.text for line in end.log if line.tone == "change"]
    assert told[:2] == ["Baker is not pinned.", "Baker: not dug in."]


def test_a_phone_keeps_the_last_roll_in_sight_and_does_not_pick_a_removed_counter_again(open_page):
    from playwright.sync_api import expect

    page = open_page("step?book=volley.rules", phone=True, author=False)
    page.set_viewport_size({"width": 390, "height": 420})
    page.click("[data-flow=rout]")
    page.locator("[data-field=target] input").fill("Baker")
    page.get_by_role("button", name="Start").click()
    page.locator(".die", has_text="6").click()
    expect(page.locator(".recap")).to_contain_text("Baker is not pinned.")
    expect(page.locator(".recap")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Roll for me").click()
    page.get_by_role("button", name="Another situation").click()
    expect(page.locator(".notice")).to_contain_text("Baker")
    expect(page.locator("[data-field=target] input")).to_have_value("")
