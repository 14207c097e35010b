"""The GTS rulebooks as a player meets them: at the table, and over whole games."""

import random
from fractions import Fraction

import pytest

import rulesdsl
from rulesdsl.analysis.examples import run_examples
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

# How many statements the summary makes under each topic.
TOPICS = {
    "die": 2, "points": 10, "command": 6, "tq": 4, "stack": 5, "los": 8, "range": 6, "results": 11, "turn": 15,
    "chit": 12, "activate": 7, "direct": 4, "divisional": 10, "formation": 6, "park": 8, "contact": 3, "move": 24,
    "column": 5, "mount": 5, "entrench": 4, "engineer": 4, "build": 9, "rearguard": 4, "fire": 7, "rally": 6,
    "opfire": 8,
}  # fmt: skip
FARMS = ("0702", "0704", "0706")


@pytest.fixture(scope="module")
def demo():
    return rulesdsl.load("gts_demo")


def test_every_statement_of_the_summary_is_cited_and_reached(cli):
    statements = {f"{topic}.{n}" for topic, count in TOPICS.items() for n in range(1, count + 1)}
    assert set(cli("test", "gts", "--json").json["cited"]) == statements


@pytest.mark.parametrize("stack", ["gts_combat+gts_overstack", "gts_demo+gts_markers_stay+gts_overstack"])
def test_stacked_layers_keep_or_retire_every_example_beneath_them(cli, stack):
    report = cli("test", stack, "--inherited", "--json").json
    assert report["failures"] == []
    assert report["passed"] > 100


def test_a_fire_result_needs_only_troop_quality_and_command(cli):
    # 7 fails the S? check; 2 passes the check that turns S into C.
    words = "target.tq=5", "hit=S?", "in_command=no", "--rolls", "7,2", "--answers", "yes", "--json"
    target = cli("run", "gts", "suffer", *words).json["units"]["target"]
    assert (target["cohesion"], target["suppressed"], target["steps"]) == (1, False, 2)


def test_a_troop_quality_check_needs_only_troop_quality_and_command(cli):
    assert cli("run", "gts", "tq_check", "unit.tq=5", "in_command=no", "--rolls", "3", "--json").json["result"] is True


def test_the_chances_of_a_threatened_unit_are_as_worked_by_hand():
    """TQ 6, in command with no CP, always trying to turn S into C."""
    book, chances = rulesdsl.load("gts"), {}
    for first in range(10):
        for second in range(10):
            run = book.start("suffer", {"target.tq": 6, "hit": "S?", "in_command": True, "target.division.cp": 0})
            for answer in (first, True, second):
                if run.waiting:
                    run.answer(answer)
            outcome = run.units["target"]["cohesion"], run.units["target"]["suppressed"]
            chances[outcome] = chances.get(outcome, 0) + Fraction(1, 100)
    assert chances == {(0, False): Fraction(7, 10), (1, False): Fraction(21, 100), (0, True): Fraction(9, 100)}


def test_out_of_command_a_suppression_asks_only_what_the_player_can_see():
    run = rulesdsl.load("gts").start("suffer", {"hit": "S?"}, table=True)
    for topic, answer in [("in command", "no"), ("d10", 7), ("TQ", 5), ("S into C", "no"), ("suppressed", "no")]:
        assert topic in run.waiting.prompt
        run.answer(answer)
    assert run.waiting is None


@pytest.mark.parametrize("flowchart", ["direct_fire", "indirect_fire", "opportunity_fire", "single_assault"])
def test_an_attack_can_be_stepped_with_no_map_and_the_owners_crt(flowchart):
    """Every roll is a 0, which passes and hits, and the owner's chart says E."""
    values = {"trigger": "moves_in_zone"} if flowchart == "opportunity_fire" else {}
    run = rulesdsl.load("gts_combat").start(flowchart, values, table=True)
    said = {"CRT": "E", "spotter": "yes", "assault rating": 4}
    while waiting := run.waiting:
        known = [answer for topic, answer in said.items() if topic in waiting.prompt]
        run.answer([*known, *waiting.defaults, *waiting.options, "no" if "yes" in waiting.expects else 1][0])
    assert run.units["defender" if flowchart == "single_assault" else "target"]["removed"]


def at_random(waiting, chance):
    if waiting.kind == "selection":
        return chance.sample(waiting.options, chance.randint(waiting.low, waiting.high))
    return chance.choice(waiting.options)


def idly(waiting, chance):
    return [] if waiting.kind == "selection" else None if None in waiting.options else waiting.options[0]


def for_the_farms(waiting, chance):
    def gap(label):
        return min(abs(int(label[:2]) - int(farm[:2])) + abs(int(label[2:]) - int(farm[2:])) for farm in FARMS)

    if waiting.kind == "selection":
        return at_random(waiting, chance)
    if waiting.prompt.startswith("Enter a hex"):
        return min(waiting.options, key=gap)
    if waiting.flowchart == "Order.move":
        return "enter" if "enter" in waiting.options and not waiting.prompt.endswith(FARMS) else idly(waiting, chance)
    if waiting.flowchart == "activate_units":
        return waiting.options[0]
    return next((each for each in ("fire", "move") if each in waiting.options), idly(waiting, chance))


def winner(demo, seed, **players):
    run, chance = demo.start("game", scenario=demo.scenario("intro"), seed=seed), random.Random(seed)
    while waiting := run.waiting:
        if waiting.kind in ("roll", "draw"):
            run.roll()
        else:
            run.answer(players[waiting.side](waiting, chance))
    assert run.refused is None
    return run.result


@pytest.mark.parametrize(("keen", "aimless"), [("allied", "german"), ("german", "allied")])
def test_the_side_that_makes_for_the_farms_beats_random_play(demo, keen, aimless):
    assert [winner(demo, seed, **{keen: for_the_farms, aimless: at_random}) for seed in range(2)] == [keen, keen]


def test_nobody_wins_by_doing_nothing(demo):
    assert winner(demo, 1, allied=idly, german=idly) is None


MODULE = """\
rulebook module extends gts
amend enum Role: paratroops
example:
    let unit = new Company(tq=5, role=paratroops, division=new Division())
    expect foot_infantry(unit) == {}
"""
ROW = "amend table counts_as:\n    | role | counts as |\n    | paratroops | infantry |\n"


@pytest.mark.parametrize(("row", "is_infantry", "warnings"), [("", "false", 1), (ROW, "true", 0)])
def test_a_new_role_is_warned_of_until_it_is_said_what_it_counts_as(row, is_infantry, warnings):
    text = MODULE.format(is_infantry) + row
    module = Project("module.rules", Memory({"module.rules": text}, DISK))
    assert ["none for `paratroops`" in each.message for each in module.loaded.diagnostics] == [True] * warnings
    assert not run_examples(module).failed
