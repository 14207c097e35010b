"""Corners of the language and the command line that a first user meets."""

import shutil

import pytest

TWO_FIRES = """
flowchart near() -> Bool:
    step fire: return ask player "Fire?"
flowchart far() -> Bool:
    step fire: return not ask player "Hold?"
flowchart attack() -> Bool:
    step first: return near()
flowchart both() -> Bool:
    step first: return near() and far()
"""


def test_a_step_name_is_ambiguous_only_among_the_flowcharts_that_can_run(cli, write_book):
    book = write_book(TWO_FIRES)
    assert cli("run", book, "attack", "--choose", "fire=yes", "--json").json["result"] is True
    assert cli("odds", book, "far", "--choose", "fire=yes", "--json").json["outcomes"] == [{"value": False, "p": "1"}]
    ambiguous = cli("run", book, "both", "--choose", "fire=yes")
    assert ambiguous.status == 2
    assert "`near.fire`" in ambiguous.err and "`far.fire`" in ambiguous.err


def test_two_answers_for_one_step_are_refused(cli, write_book):
    found = cli("odds", write_book(TWO_FIRES), "near", "--choose", "near.fire=yes", "--choose", "fire=no")
    assert found.status == 2
    assert "two answers" in found.err


@pytest.mark.parametrize("command", [["run"], ["odds"], ["simulate", "-n", 3]])
def test_every_command_answers_no_when_the_rules_always_refuse(cli, write_book, command):
    book = write_book('flowchart rally(able: Bool) -> Int:\n    require able else "unable"\n    return 1\n')
    refused = cli(*command, book, "rally", "able=no", "--json")
    assert (refused.status, refused.json["refused"]) == (1, "unable")
    assert cli(*command, book, "rally", "able=yes").status == 0


def test_the_starting_hex_is_reachable_on_any_budget(cli):
    found = cli(
        "eval", "terrain.rules", 'reachable(hex("0202"), -1, (a, b) => 1)', "--scenario", "terrain.yaml", "--json"
    )
    assert found.json["value"] == ["0202"]


def test_a_change_to_fields_or_members_is_listed_under_their_declaration(cli, write_book):
    text = "enum Mode: fire, {}\nunit Gun:\n    range: Int = {}\n{}define usual() -> Mode: return {}\n"
    old = write_book(text.format("move", 3, "", "move"), "before")
    new = write_book(text.format("march", 4, "    crew: Int = 1\n", "march"), "after")
    changes = cli("diff", old, new, "--json").json["changes"]
    assert {
        (each["name"], each["change"]): [(part["name"], part["change"]) for part in each["parts"]] for each in changes
    } == {
        ("Mode", "changed"): [("Mode.march", "renamed")],
        ("Gun", "changed"): [("Gun.range", "changed"), ("Gun.crew", "added")],
    }


def test_a_copy_without_its_examples_scenario_still_runs_but_neither_checks_nor_tests(cli, tmp_path):
    copy = shutil.copy("terrain.rules", tmp_path)
    assert cli("eval", copy, "field.wheeled", "--json").json["value"] == "5/2"
    assert cli("diff", "terrain.rules", copy, "--json").json["verdict"] == "same"
    checked, tested = cli("check", copy, "--json"), cli("test", copy, "--json")
    assert (checked.status, tested.status) == (1, 2)
    assert checked.json["errors"] == tested.json["errors"]
    assert all("terrain.yaml" in error["message"] for error in checked.json["errors"])


def test_a_short_flowchart_that_keeps_its_steps_is_seen_to_be_renamed(cli, write_book):
    text = "flowchart {}() -> Int:\n    step once: return roll d6\n"
    found = cli("diff", write_book(text.format("throw"), "before"), write_book(text.format("cast"), "after"), "--json")
    assert [(each["name"], each.get("from")) for each in found.json["changes"]] == [("cast", "throw")]
    assert found.json["verdict"] == "same"


def test_only_an_override_changes_the_plain_die_that_a_base_rolls(cli, write_book, tmp_path):
    write_book("flowchart throw() -> Int: return roll d6\n", "core")
    for name, line in ("loaded", "override die d6: 5, 6"), ("own", "die d6: 5, 6"), ("rival", "override die d6: 1"):
        (tmp_path / f"{name}.rules").write_text(f"rulebook {name} extends core\n{line}\n")
    loaded, own, rival = (tmp_path / f"{name}.rules" for name in ("loaded", "own", "rival"))
    assert cli("odds", loaded, "throw", "--json").json["mean"] == "11/2"
    assert cli("odds", own, "throw", "--json").json["mean"] == "7/2"
    assert cli("diff", loaded, "--json").json["verdict"] == "differs"
    assert "both change `d6`" in cli("check", f"{loaded}+{rival}", "--json").json["errors"][0]["message"]
