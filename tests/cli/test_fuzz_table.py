"""Rules at the table: `fuzz --table`, `has_map()` and `rejects`."""

import json

import pytest

FALL_BACK = """
unit Squad
flowchart fall_back(squad: Squad) "Fall back":
{}
"""
FORKS = {
    "an early return": '    if not has_map():\n        manual "Move it."\n        return\n'
    "    squad.hex = neighbors(squad.hex)[0]",
    "two arms": '    if has_map(): squad.hex = neighbors(squad.hex)[0]\n    else: manual "Move it."',
    "a step's guard": '    step there "There" if has_map() and squad.on_map: squad.hex = neighbors(squad.hex)[0]\n'
    '    step here "Here" if not has_map(): manual "Move it."',
}
MASS = """
unit Squad:
    carrier: maybe Squad = none
table mass(steps: 0..12) -> Int:
    | steps | mass |
    | *     | 1    |
define steps_near(squad: Squad) -> Int asks "How many steps are with {squad}?"
define depth(squad: Squad) -> Int: return 0 if squad.carrier == none else 1 + depth(squad.carrier)
flowchart crowd(squad: Squad) -> Int: return mass(steps_near(squad))
flowchart ride(squad: Squad) -> Bool: return squad.carrier != none
flowchart reach(squad: Squad, other: Squad) -> Int: return distance(squad.hex, other.hex)
"""
WORDS = """
words steps_near: rejects "a hex holds 0 to 12 steps" if value not in 0..12
words Squad.carrier: rejects "{it} cannot carry itself" if value == it
"""


@pytest.mark.parametrize("fork", FORKS)
def test_what_needs_a_map_is_left_to_the_players_where_there_is_none(cli, write_book, tmp_path, fork):
    book, field = write_book(FALL_BACK.format(FORKS[fork])), tmp_path / "field.yaml"
    field.write_text("map: {columns: 1, rows: 2}\nunits: [{id: able, kind: Squad, hex: 0101}]")
    assert json.loads(cli("check", book, "--table", "--json").out)["table"] == ["fall_back"]
    assert "Move it." in cli("step", book, "fall_back", "--table", typed=["c", "done"]).out
    assert (
        "Able moves from 0101 to 0102"
        in cli("run", book, "fall_back", "squad=able", "--scenario", field, "--player").out
    )
    drawn = cli("doc", book, "fall_back", "--format", "mermaid", "--player").out
    assert "hexes next to" in drawn and "Move it" not in drawn and "lways" not in drawn


def test_a_step_that_a_goto_reaches_outlasts_a_return_before_it(cli, write_book):
    body = """\
    if squad.on_map: goto away
    if {}has_map(): return
    step away "Away": squad.hex = neighbors(squad.hex)[0]"""
    drawn = cli(
        "doc", write_book(FALL_BACK.format(body.format("")), "first"), "fall_back", "--format", "mermaid", "--player"
    )
    assert "hexes next to" in drawn.out
    checked = cli("check", write_book(FALL_BACK.format(body.format("not ")), "second"), "--table", "--json")
    assert checked.json["table"] == []


@pytest.mark.parametrize(("amounts", "verdict"), [((2, 0), "differs"), ((1, 5), "unknown")])
def test_diff_proves_nothing_by_the_arm_that_it_could_run(cli, write_book, amounts, verdict):
    rule = "flowchart f() -> Int: return {} if has_map() else {}\n"
    first, second = write_book(rule.format(1, 0), "first"), write_book(rule.format(*amounts), "second")
    assert json.loads(cli("diff", first, second, "--json").out)["verdict"] == verdict


def test_a_walk_that_fails_is_reported_with_its_answers_until_the_words_reject_them(cli, write_book):
    flags = "--table", "-n", "40", "--seed", "1", "--json"
    found = cli("fuzz", write_book(MASS), *flags)
    (failure,) = json.loads(found.out)["failures"]
    assert (found.status, failure["flowchart"]) == (1, "crowd")
    assert int(failure["answers"][-1]["answer"]) < 0
    mended = cli("fuzz", write_book(MASS + WORDS, "mended"), *flags)
    assert (mended.status, [each["walks"] for each in json.loads(mended.out)["procedures"]]) == (0, [40, 40, 40])


def test_a_walk_that_never_ends_is_a_failure(cli, write_book):
    found = cli("fuzz", write_book("flowchart f():\n    while true: let die = roll d6\n"), "--table", "-n", "1")
    assert found.status == 1 and "had not ended after 2,000 answers" in found.out


def test_a_rejected_answer_is_not_offered_and_is_asked_for_again(cli, write_book):
    book = write_book(MASS + WORDS)
    crowd = cli("step", book, "crowd", "--table", "--player", typed=["-2", "3"])
    assert crowd.status == 0 and "a hex holds 0 to 12 steps" in crowd.out
    ride = cli("step", book, "ride", "squad=able", "--table", "--player", typed=["able", "truck"]).out
    assert "Able cannot carry itself" in ride and "(Able," not in ride
    reach = cli("step", book, "reach", "--table", "--player", typed=["none", "0101", "0101"])
    assert reach.status == 0 and "must be in some hex" in reach.out and "or nothing" not in reach.out


FUSSY = """
define first() -> 1..9 asks "First?"
define second() -> 1..9 asks "Second?"
flowchart fussy() -> Int:
    require first() == 4 else "not four"
    require second() > 6 else "too low"
    return 1 // (second() - 9)
flowchart hopeless(): require first() > 9 else "never"
"""


def test_a_refused_walk_tries_other_answers_and_the_share_left_refused_is_told(cli, write_book):
    """Only 1 in 27 first attempts at `fussy` would get through, and a third of those that do divide by zero."""
    book, flags = write_book(FUSSY), ("--table", "-n", "20", "--seed", "1")
    fussy, hopeless = json.loads(cli("fuzz", book, *flags, "--json").out)["procedures"]
    assert fussy["refused"] <= 4 and fussy["failed"] >= 2 and fussy["retries"] > 20
    assert (hopeless["refused"], hopeless["retries"]) == (20, 20 * 59)
    assert "100.0% refused" in cli("fuzz", book, "hopeless", *flags).out
