"""Edits that belong together are grouped, and each group has its own verdict."""

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.render.diff.json_report import document
from tests.analysis.diff.editing import projects

OLD = """
rulebook skirmish
sides red, blue
const reach = 2 "Reach"
enum Ground:
    | name  | cost: Int |
    | clear | 1         |
    | woods | 2         |
unit Squad:
    steps: 0..3 = 2
define near(hexes: Int) -> Bool:
    return hexes <= 1
define cost(ground: Ground, wet: Bool) -> Int:
    return ground.cost + (1 if wet else 0)
flowchart fire(target: Squad, hexes: 0..4) -> Bool:
    let needed = 4
    step aim:
        if hexes > reach: return false
    step throw:
        if roll d6 < needed: return false
    step loss:
        target.steps = max(0, target.steps - 1)
        return true
"""
TIDY = "hexes <= 1", "hexes < 2"
HELPER = "(1 if wet else 0)", "mud(wet)\ndefine mud(wet: Bool) -> Int:\n    return 1 if wet else 0"
DEARER = "| woods | 2 ", "| woods | 3 "
FARTHER = "reach = 2", "reach = 3"
RETITLED = '"Reach"', '"Range"'


def compared(*edits, old=OLD):
    new = old
    for was, now in edits:
        assert was in new
        new = new.replace(was, now)
    return compare(*projects(new, old))


def verdicts(comparison):
    return {group.names: str(group.verdict) for group in comparison.groups}


def test_each_change_has_its_own_verdict_and_the_whole_has_the_gravest():
    found = compared(TIDY, HELPER, DEARER, FARTHER)
    assert verdicts(found) == {
        ("near",): "same",
        ("cost", "mud"): "same",
        ("Ground",): "differs",
        ("reach",): "differs",
    }
    assert found.findings.verdict == "differs"


def test_a_witness_belongs_to_the_change_that_causes_it():
    by_name = {group.names[0]: group for group in compared(DEARER, FARTHER).groups}
    assert {each.name for each in by_name["Ground"].findings.witnesses} <= {"Ground.cost", "cost"}
    assert {each.name for each in by_name["reach"].findings.witnesses} == {"reach", "fire"}


def test_a_new_title_is_only_wording():
    found = compared(RETITLED, TIDY)
    assert verdicts(found) == {("near",): "same", ("reach",): "wording"} and found.findings.verdict == "same"


def test_two_steps_of_one_flowchart_are_judged_apart():
    found = compared(("hexes > reach", "not hexes <= reach"), ("roll d6 < needed", "roll d6 <= needed"))
    assert verdicts(found) == {("fire.aim",): "same", ("fire.throw",): "differs"}


def test_edits_that_cancel_are_harmless_together():
    found = compared(("let needed = 4", "let needed = 3"), ("roll d6 < needed", "roll d6 <= needed"))
    assert set(verdicts(found).values()) == {"same"} and found.findings.verdict == "same"


@pytest.mark.parametrize(
    ("was", "now"),
    [("true", "false"), ("false", "true")],
    ids=["each is harmless in the old version", "each is harmless in the new version"],
)
def test_edits_that_matter_only_together_are_never_both_harmless(was, now):
    old = f"rulebook pair\nconst a = {was}\nconst b = {was}\nflowchart f() -> Bool:\n    return a or b\n"
    found = compared((f"a = {was}", f"a = {now}"), (f"b = {was}", f"b = {now}"), old=old)
    assert found.findings.verdict == "differs" and "same" not in verdicts(found).values()


def test_json_gives_each_change_a_verdict_and_its_group():
    told = document(compared(HELPER, FARTHER, RETITLED))
    assert {each["name"]: each["verdict"] for each in told["changes"]} == {
        "cost": "same",
        "mud": "same",
        "reach": "differs",
    }
    for change in told["changes"]:
        assert change["name"] in told["groups"][change["group"]]["names"]
    (erratum,) = (each for each in told["groups"] if each["verdict"] == "differs")
    assert {told["witnesses"][place]["name"] for place in erratum["witnesses"]} == {"reach", "fire"}
    assert "from 0% to 50%" in " ".join(erratum["in_play"])  # at 3 hexes, a 4, 5 or 6 now hits


def test_a_field_takes_its_verdict_up_to_its_kind():
    (change,) = document(compared(("steps: 0..3 = 2", "steps: 0..3 = 3")))["changes"]
    assert (change["name"], change["verdict"], change["parts"][0]["verdict"]) == ("Squad", "differs", "differs")
