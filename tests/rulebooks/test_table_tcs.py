"""TCS with no map: what is offered, that every walk ends clean, and how few screens it takes."""

import functools

import attrs
import pytest

from rulesdsl.analysis.table_fuzz import TableReport, fuzz_at_table, offered
from rulesdsl.base.limits import Limits
from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.quick_reference import quick_reference
from rulesdsl.workbench import step
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.fact_sheet import Draft, sheet
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.walker import Answer
from tests.table import lines_of, walked

PROMISED = {
    *("area_attack", "point_attack", "heavy_gun_attack", "at_attack", "stack_morale", "stack_retreat"),
    *("single_assault", "stack_assault", "stack_overrun", "call_mission", "adjust", "barrage_attack", "sortie"),
    *("cross_mines", "breach_mines", "lay_mines", "gain_weighted_turns", "roll_to_implement", "roll_for_alternate"),
}
FIRE = {"firers": "[A]", "stack": "[B]"}
SHOT = {"A.fp": "8", "A.range": "6", "apart(A,hex_of_B)": "2", "B.morale": "4"}

project_of = functools.cache(Project)


@pytest.fixture(scope="module")
def desk():
    return BookCache(served_books([]))


def lines(desk, flow, values, drafts):
    found = sheet(desk, Draft(book="tcs_demo", flow=flow, values=values, drafts=drafts))
    return {line.asked.subject: line for line in lines_of(found)}


def after(desk, flow, values, drafts, *texts):
    """The walk once its first sheet has been given, and then these answers."""
    given = [Answer(each.asked, each.value, True) for each in lines(desk, flow, values, drafts).values() if each.value]
    request = Draft(book="tcs_demo", flow=flow, values=values, answers=tuple(given))
    seen = step.walk(desk, request)
    for text in texts:
        seen = step.walk(desk, attrs.evolve(request, answers=(*seen.answers, Answer(seen.question.asked, text))))
    return seen


@pytest.mark.parametrize(("book", "walks"), [("tcs", 10), ("tcs_demo", 20)])
def test_the_procedures_are_offered_and_random_walks_of_them_end_clean(book, walks):
    project, report = project_of(book), TableReport()
    assert {each.name for each in offered(project)} >= PROMISED
    fuzz_at_table(project, offered(project), 1, walks, Limits(), report)
    assert [(each.flow, each.diagnostic.message) for each in report.shortest.values()] == []
    assert max(report.refused.values(), default=0) <= walks / 3


def test_an_area_fire_with_its_morale_check_takes_at_most_three_screens(desk):
    walks = [walked(desk, "tcs_demo", "area_attack", FIRE, SHOT | {"A.fp": "20"}, seed) for seed in range(3)]
    assert max(len(screens) for screens, _ in walks) <= 3
    assert any(each.asked.subject == "morale_check.throw" for _, end in walks for each in end.answers)


@pytest.mark.parametrize("seed", range(3))
def test_an_assault_of_one_on_one_takes_at_most_five_screens(desk, seed):
    known = {"attacker.fp": "5", "attacker.morale": "3", "defender.fp": "5", "defender.range": "4"}
    screens, end = walked(desk, "tcs_demo", "single_assault", {}, known | {"defender.morale": "4"}, seed)
    assert len(screens) <= 2 and not end.ending.is_refusal
    assert "under_barrage(hex_of_defender)" in screens[0]


def test_an_area_fire_leaves_blank_only_what_is_printed_and_the_range_and_asks_for_no_hex(desk):
    found = lines(desk, "area_attack", FIRE, {})
    assert {word for word, line in found.items() if not line.value} == set(SHOT)
    assert not [word for word in found if word.endswith(".hex")]


def test_a_roll_says_whose_it_is_and_its_result_is_that_of_the_charts(desk):
    """8 FP at 2 hexes in the open has no shifts. There 54 takes a step, and 41 at morale 4 + 1 suppresses."""
    assert after(desk, "area_attack", FIRE, SHOT).question.lead == ("A fires at B: Fire table, 8–9 FP column.",)
    assert after(desk, "area_attack", FIRE, SHOT, "54").question.lead == ("B checks morale.",)
    end = after(desk, "area_attack", FIRE, SHOT, "54", "41")
    assert end.counters["B"].items() >= {"steps": "4", "nerve": "suppressed"}.items()


def test_what_is_filled_in_and_offered_follows_the_counter_and_its_part(desk):
    assert lines(desk, "area_attack", FIRE, SHOT | {"B.steps": "3"})["B.lost"].value == "2"
    steps = lines(desk, "area_attack", FIRE, SHOT | {"B.type": "mg"})["B.steps"]
    assert [each.word for each in steps.field.options] == ["1", "2"]
    overrun = lines(desk, "stack_overrun", {"attackers": "[A]", "defenders": "[B]"}, {})
    assert [overrun[word].value for word in ("A.type", "A.mode", "B.type")] == ["vehicle", "move", "platoon"]
    assert "itself" in lines(desk, "area_attack", FIRE, SHOT | {"B.carrier": "B"})["B.carrier"].problem


def test_the_quick_reference_has_the_steps_of_the_rules_behind_the_procedures():
    project = project_of("tcs_demo")
    page = quick_reference(Contents(project.book, project.checked), project.passages)
    for title in "Roll once for the whole hex", "One roll for the whole stack", "The attackers enter, unless shaken":
        assert f"<li>{title}" in page


def test_a_scatter_is_left_to_the_players(desk):
    """In row 0, 21 scatters; 4 is the fourth way clockwise from north, and 5 is two hexes."""
    known = {"mission.observer": "A", "mission.target": "0505"}
    assert "south, a distance of 2" in after(desk, "adjust", {}, known, "21", "4", "5").question.prompt


def test_a_retreat_is_told_by_its_length_and_asks_for_no_hex(desk):
    screens, end = walked(desk, "tcs_demo", "stack_retreat", {"stack": "[A]"})
    assert len(screens) == 1 and "Retreat A 3 hexes away from the enemy" in end.ending.on_the_table[0]
    _, blocked = walked(desk, "tcs_demo", "stack_retreat", {"stack": "[A]"}, {"A.way_back": "2"})
    assert blocked.ending.happened == ("A is eliminated.",)
