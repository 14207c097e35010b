"""Walks and odds, as the server works them out."""

import json

import attrs
import cattrs
import pytest

from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.odds import OddsForm
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.start_form import StartRequest
from rulesdsl.workbench.walker import Answer, Asked, Walk
from tests.replies import AUTHOR, chances, contents_of, form, study, walk

CHECK = Walk(book="fire_results.rules", flow="tq_check", reader=AUTHOR)


def answered(desk, request, *texts):
    for text in texts:
        found = walk(desk, request)
        earlier = cattrs.structure(found["answers"], list[Answer])
        request = attrs.evolve(
            request, answers=(*earlier, Answer(cattrs.structure(found["question"]["asked"], Asked), text))
        )
    return request


def test_a_roll_that_is_left_to_us_is_recorded_so_that_it_replays(desk):
    found = walk(desk, answered(desk, Walk(book="duel.rules", expression="roll 3d6", reader=AUTHOR), None))
    faces = json.loads(found["answers"][0]["text"])
    assert (len(faces), found["end"]["result"]) == (3, str(sum(faces)))


def test_an_answer_that_does_not_fit_is_explained_and_not_used(desk):
    found = walk(desk, answered(desk, Walk(book="duel.rules", expression="roll d6"), "7"))
    assert (found["parted"], found["used"]) == ("d6 has no face 7; its faces are 1..6", 0)


def test_a_fact_given_for_the_odds_is_not_asked_again(desk):
    request = attrs.evolve(CHECK, values={"unit.in_command": "no"})
    need = chances(desk, request)["needs"]
    request = attrs.evolve(request, answers=(Answer(cattrs.structure(need["asked"], Asked), "5", early=True),))
    (table,) = chances(desk, request)["tables"]
    assert [each["exact"] for each in table["cases"][0]["chances"]] == ["1/2", "1/2"]  # 0..4 pass
    assert walk(desk, answered(desk, request, "4"))["end"]["result"] == "yes"


def test_a_fact_that_is_asked_twice_keeps_both_answers(folder):
    (folder / "twice.rules").write_text("""rulebook twice
state place: maybe Hex = none
define is_seen() -> Bool asks "Is it seen?": return place == none or count(neighbors(place)) > 3
flowchart sneak() -> Bool:
    let before = is_seen()
    place = manual "Where does it go?" as Hex
    return before and not is_seen()
""")
    desk = BookCache(served_books([]))
    found = walk(desk, answered(desk, Walk(book="twice.rules", flow="sneak", reader=AUTHOR), "yes", "0101", "no"))
    assert found["end"]["result"] == "yes"


def test_a_new_scenario_file_is_offered(desk, folder):
    assert "night.yaml" not in desk.open("ford.rules").scenarios
    (folder / "night.yaml").write_text((folder / "ford.yaml").read_text())
    assert "night.yaml" in desk.open("ford.rules").scenarios


def test_not_even_a_title_is_read_through_a_link_that_leads_out(folder):
    (folder.parent / "far.rules").write_text('rulebook far "Far away"\n')
    (folder / "far.rules").symlink_to(folder.parent / "far.rules")
    titles = {each["key"]: each["title"] for each in contents_of(served_books([]))["books"]}
    assert titles["far.rules"] == "" and titles["ford.rules"].startswith("The ford")


def test_the_list_tells_games_that_are_ready_from_series_and_options_through_their_bases(folder):
    (folder / "house.rules").write_text('rulebook house extends "ford.rules"\n')
    shelves = {each["key"]: each["shelf"] for each in contents_of(served_books([]))["books"]}
    expected = {
        "ready": ["ford.rules", "house.rules", "duel.rules", "gts_demo", "tcs_demo", "ffgd_demo"],
        "series": ["gts", "gts_combat", "tcs", "ffgd_core", "ffgd"],
        "option": ["gts_backs", "gts_combat_backs", "gts_overstack", "ffgd_events"],
        "procedures": ["fire_results.rules", "fire_errata.rules"],
    }
    assert {shelf: [key for key in keys if shelves[key] == shelf] for shelf, keys in expected.items()} == expected


def test_it_can_stop_at_every_step(desk):
    request = Walk(book="fire_results.rules", flow="suffer", values={"hit": "E"}, every_step=True)
    steps = [walk(desk, answered(desk, request, *[""] * count))["question"] for count in range(3)]
    assert [each and each["step"] for each in steps] == ["suffer.read", "suffer.eliminated", None]


def test_a_run_time_error_comes_with_what_led_to_it(desk):
    found = walk(desk, answered(desk, Walk(book="duel.rules", expression="6 // (roll d6 - 2)", reader=AUTHOR), "2"))
    assert "zero" in found["faults"][0]["message"]
    assert ([line["text"] for line in found["log"]][-1], found["used"]) == ("d6: 2", 1)


def test_a_scenarios_secrets_count_but_are_shown_only_if_asked_for(desk, folder):
    path = folder / "ford.yaml"
    mined = path.read_text().replace("units:\n", "units:\n  - {id: trap, kind: Mine, hex: 0201}\n")
    path.write_text(mined + "state: {hand: {red: [barrage]}}\n")
    opening = StartRequest(book="ford.rules", flow="hurt", scenario="intro")
    hands = OddsForm(book="ford.rules", flow="hurt", scenario="intro", values={"squad": "reds"}, of="hand[red]")
    for secrets in (False, True):
        found = form(desk, attrs.evolve(opening, secrets=secrets))
        assert (found["hasSecrets"], "trap" in json.dumps(found)) == (True, secrets)
        assert study(desk, attrs.evolve(hands, secrets=secrets))["table"]["outcomes"] == ["Barrage"]
        walked = walk(
            desk, Walk(book="ford.rules", flow="hurt", scenario="intro", values=hands.values, secrets=secrets)
        )
        assert ("trap" in json.dumps(walked["scene"])) == secrets


def test_odds_are_exact_or_estimated(desk):
    request = OddsForm(book="craps.rules", flow="pass_line")
    (won, _), (guess, _) = (
        study(desk, attrs.evolve(request, runs=n))["table"]["cases"][0]["chances"] for n in (0, 2000)
    )
    assert won["exact"] == "244/495"
    assert guess["p"] == pytest.approx(244 / 495, abs=0.08)
