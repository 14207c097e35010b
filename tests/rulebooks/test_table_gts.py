"""GTS with no map: what is offered, that it ends clean, and how many screens a shot takes."""

import pytest

from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.fact_sheet import Draft, sheet
from rulesdsl.workbench.served_books import served_books
from tests.rulebooks.table_walks import offered_in, stumbles
from tests.table import lines_of, walked

WANTED = {
    *("direct_fire", "indirect_fire", "opportunity_fire", "assault", "suffer", "tq_check", "rally"),
    *("do_work", "march_on", "call", "gain_points"),
}


@pytest.fixture(scope="module")
def desk():
    return BookCache(served_books([]))


def lines(desk, drafts):
    found = lines_of(sheet(desk, Draft(book="gts_demo", flow="direct_fire", values={}, drafts=drafts)))
    return {line.asked.subject: line for line in found}


@pytest.mark.parametrize("book", ["gts", "gts_combat", "gts_demo"])
def test_the_procedures_of_the_play_aid_are_offered(book):
    assert offered_in(book) >= WANTED


@pytest.mark.parametrize(("book", "walks"), [("gts", 15), ("gts_demo", 30)])
def test_every_offered_walk_ends_clean(book, walks):
    assert stumbles(book, walks) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_direct_fire_takes_at_most_three_screens(desk, seed):
    last_step = {"target.steps": "1", "target.cohesion": "2", "leader_left_alone": "yes"} if seed % 2 else {}
    screens, end = walked(desk, "gts_demo", "direct_fire", {}, {"firer.firepower": "8", **last_step}, seed)
    assert len(screens) <= 3 and not end.ending.is_refusal


@pytest.mark.parametrize(("weapon", "reach"), [("small_arms", 5), ("indirect_he", 3)])
def test_a_range_beyond_the_weapon_is_not_taken(desk, weapon, reach):
    def problem(hexes):
        drafts = {"firer.range": "5", "firer.weapon": weapon, "range_to(firer,target)": str(hexes)}
        return lines(desk, drafts)["range_to(firer,target)"].problem

    assert not problem(reach) and f"only {reach} hexes" in problem(reach + 1) and problem(0)


def test_circumstances_are_filled_in_and_printed_values_are_not(desk):
    found = lines(desk, {"steps_in_hex(target)": "-2"})
    assert [found[word].value for word in ("firer.firepower", "in_command(firer)")] == ["", "yes"]
    assert found["ground_modifier(target)"].value == "0" and found["steps_in_hex(target)"].problem
