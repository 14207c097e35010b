"""FF:GD with no map: what is offered, that it ends clean, and that nobody lists a hand or a cup."""

import pytest

from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.tables import enum_grid
from rulesdsl.workbench import step
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.fact_sheet import Draft
from rulesdsl.workbench.served_books import served_books
from tests.rulebooks.table_walks import offered_in, stumbles
from tests.table import walked

ASSETS = {
    *("call_battery", "call_aircraft", "call_mortars", "use_rifle", "use_demolitions", "use_command_card"),
    *("use_smoke_card", "use_commissar"),
}
WANTED = {"fire_at_unit", "melee_attack", "apply_hit", "bog_check", "cross_mines", "pay_activation", *ASSETS}
EVENTS = (
    "breeze confusion corps_assets cunning_plan dash dogfight promotion hero interrogation logistics medic reserves"
    " snap_shot steady_on malfunction"
)
UNLISTED = {"hand", "pile", "discards", "hit_cup", "event_cup", "set_aside"}


@pytest.fixture(scope="module")
def desk():
    return BookCache(served_books([]))


def asked(screens):
    return {word.partition("[")[0].partition("(")[0] for screen in screens for word in screen}


@pytest.mark.parametrize("book", ["ffgd", "ffgd_demo", "ffgd_events"])
def test_the_procedures_of_the_play_aid_are_offered(book):
    assert offered_in(book) >= WANTED | ({"play_event"} if book == "ffgd_events" else set())


@pytest.mark.parametrize("book", ["ffgd_demo", "ffgd_events"])
def test_every_offered_walk_ends_clean(book):
    assert stumbles(book, 25) == []


def test_each_event_ends_by_saying_where_its_marker_goes(desk):
    for event in EVENTS.split():
        screens, end = walked(desk, "ffgd_events", "play_event", {"event": event, "leader": "german"})
        assert any("marker is set aside" in it or "marker stays" in it for it in end.ending.happened), event
        assert not asked(screens) & UNLISTED


def test_a_battery_asks_for_no_hand_and_for_its_targets_only_once_the_round_has_landed(desk):
    walks = [walked(desk, "ffgd_demo", "call_battery", {"side": "german"}, seed=seed) for seed in range(8)]
    assert all(asked(screens[:1]) == {"has_spot", "fate"} and not asked(screens) & UNLISTED for screens, _ in walks)
    assert any("in_blast" in asked(screens) for screens, _ in walks)
    assert any("cancels the Battery" in text for _, end in walks for text in end.ending.happened)


def test_a_battery_with_no_spot_says_so(desk):
    _, end = walked(desk, "ffgd_demo", "call_battery", {"side": "german"}, {"has_spot(german)": "no"})
    assert end.ending.is_refusal and "keep the card" in end.ending.happened[0]


def test_a_direct_fire_takes_one_screen_and_says_to_draw_the_hit_marker(desk):
    known = {"firer.counter.range": "3", "firer.counter.he": "30", "target.counter.defence": "20"}
    walks = [walked(desk, "ffgd_demo", "fire_at_unit", {}, known, seed) for seed in range(3)]
    assert [len(screens) for screens, _ in walks] == [1, 1, 1]
    assert any("hit marker from the cup" in text for _, end in walks for text in end.ending.on_the_table)
    assert any(line.text.startswith("Draw a hit marker") for _, end in walks for line in end.log)


def test_the_accuracy_roll_is_on_target_or_drifts(desk):
    """At +6 the dice need 10 to make 16."""
    seen = step.walk(desk, Draft(book="ffgd_demo", flow="land_round", values={"modifier": "6"}))
    outcomes = [(each.when, each.label) for each in seen.question.outcomes]
    assert outcomes == [("2–9", "it drifts"), ("10–20", "on target")]


def test_a_barrage_tells_each_part_of_its_target_number_and_keeps_a_units_name(desk):
    """The demo's medium guns need 20, with +5 for a vehicle and -2 for a platoon."""
    values = {"side": "german", "shell": "medium_guns", "lay_smoke": "no"}
    known = {"in_blast(medium_guns)": "[T-34]", "T-34.counter.arm": "vehicle", "T-34.counter.size": "platoon"}
    _, end = walked(desk, "ffgd_demo", "barrage_by_hand", values, known | {"terrain(hex_of_T_34)": "open"})
    log = "\n".join(each.text for each in end.log)
    assert "a vehicle +5" in log and "a platoon −2" in log and "needs 23 or more" in log
    assert "the hex of T-34" in log and "T 34" not in log


def test_a_rolls_question_names_the_step_that_called_for_it(desk):
    seen = step.walk(desk, Draft(book="ffgd_demo", flow="land_round", values={"modifier": "6"}))
    assert seen.question.title.startswith("2d10 plus the modifier must reach 16")


def test_a_fortification_is_asked_for_by_its_kind_and_no_name_hex_or_counter_is(desk):
    known = {"firer.counter.range": "3", "firer.counter.he": "9", "target.counter.defence": "20"}
    known |= {"target.inside": "yes", "target.inside.work": "pillbox", "terrain(hex_of_target)": "open"}
    known |= {"hexmates(firer,target)": "[B]", "B.counter.defence": "20"}
    screens, end = walked(desk, "ffgd_demo", "fire_at_unit", {}, known)
    assert not [word for screen in screens for word in screen if word.endswith((".hex", ".counter", ".facing"))]
    assert any("fortification 5" in each.text or "fortification 8" in each.text for each in end.log)
    assert end.counters["target"]["inside.work"] == "pillbox"


def test_a_buildings_cover_is_that_of_its_own_chart(desk):
    for book, cover in ("ffgd", "the cover of a building"), ("ffgd_demo", "3"):
        project = Project(book)
        grid = enum_grid(Contents(project.book, project.checked, ["Terrain"]), "Terrain")
        (building,) = (each for each in grid.rows if each.keys == ("building",))
        assert building.cells[grid.columns.index("cover")].text == cover
