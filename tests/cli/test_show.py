import pytest

from rulesdsl.base.citations import falls_under, natural

BASE = """
unit Squad:
    steps: 0..2 = 2 @42.20
enum Kind:
    | name | cost: Int |
    | foot | 1         | @7.1
modifiers aim(squad: Squad) @42.2:
    -1 "moved" @42.2a
    -2 "reduced" if squad.steps < 2
table hits(die: d6, up: Bool) -> Int:
    | die \\ up | no | yes |
    | 1-3      | 0  | 1   | @8.1
    | 4-6      | 1  | 2   | @8.2
flowchart fire(squad: Squad) @5:
    step warn @5.1: say "old warning"
    # Why it is so.
    step throw @42.2.1:
        squad.steps = hits(roll d6 + aim(squad), true)
    step apply @5.3: say "old end"
example "It fires" @5:
    expect true
"""
LAYER = """
amend modifiers aim:
    override -3 "moved" @e.1
amend table hits:
    | die \\ up | no | yes |
    | 1-3      | 5  |     |
    | 4-6      | 6  | 7   |
amend enum Kind:
    | name | cost |
    | foot | 4    |
override step fire.apply @5.3: say "new end"
drop step fire.warn @e.2
"""


@pytest.fixture
def show(cli, write_book, tmp_path, monkeypatch):
    write_book(BASE, "base")
    (tmp_path / "top.rules").write_text(f"rulebook top extends base\n{LAYER}")
    monkeypatch.chdir(tmp_path)
    return lambda book, *words: cli("show", f"{book}.rules", *words)


def test_citations_sort_and_nest_as_in_a_rulebook():
    cites = ["9", "10", "42", "42.2", "42.2.1", "42.2a", "42.2b", "42.3", "42.20", "fire.2", "fire.10", "firepower"]
    assert sorted(set(cites), key=natural) == cites
    assert [cite for cite in cites if falls_under(cite, "42.2")] == ["42.2", "42.2.1", "42.2a", "42.2b"]
    assert [cite for cite in cites if falls_under(cite, "Fire")] == ["fire.2", "fire.10"]


def test_a_citation_finds_the_rules_under_it(show):
    found = show("base", "@42.2", "--json").json["rules"]
    assert [(each["kind"], each["name"], each["line"]) for each in found] == [
        ("modifiers", "aim", 8),
        ("step", "fire.throw", 18),
        ("line", "aim", 9),
    ]
    assert found[1]["passages"][0]["text"].startswith("    # Why it is so.\n    step throw")
    assert show("base", "42.2").out.count('"moved"') == 1


def test_only_the_version_in_force_is_shown(show):
    flowchart = show("top", "fire").out
    assert "new end" in flowchart and "old" not in flowchart and "top.rules:12, in top" in flowchart
    assert '-3 "moved"' in show("top", "aim").out and '-1 "moved"' not in show("top", "aim").out
    assert [show("top", cite).status for cite in ("@5.1", "@42.2a", "@8.2")] == [1, 1, 1]
    assert show("top", "@e.2").lines[0] == "drop fire.warn @e.2"


@pytest.mark.parametrize(("cite", "old", "new"), [("@8.1", "| 0  | 1 ", "| 5  |"), ("@7.1", "| 1    ", "| 4    |")])
def test_a_row_that_is_changed_in_part_is_followed_by_the_change(show, cite, old, new):
    printed = show("top", cite).out
    assert 0 < printed.index(old) < printed.index(new) and "| 6  |" not in printed


@pytest.mark.parametrize(("name", "whole"), [("throw", "fire.throw"), ("steps", "Squad.steps"), ("foot", "Kind.foot")])
def test_a_part_is_found_by_the_end_of_its_name(show, name, whole):
    assert [each["name"] for each in show("base", name, "--json").json["rules"]] == [whole]


def test_examples_are_only_listed(show):
    assert show("base", "@5").lines[-2:] == ["Examples", "It fires (base.rules:21)"]


@pytest.mark.parametrize(
    ("rule", "near"),
    [("@5.2", ["@5.1", "@5.3", "@5"]), ("@42.10", ["@42.2a", "@42.20"]), ("thorw", ["throw"]), ("@", []), ("@99", [])],
)
def test_a_near_miss_gets_suggestions(show, rule, near):
    done = show("base", rule, "--json")
    assert (done.status, done.json) == (1, {"rules": [], "prose": [], "suggestions": near})


def test_a_step_that_base_runs_is_shown_after_its_override(cli, tmp_path):
    (tmp_path / "core.rules").write_text(f"rulebook core\n{BASE}", encoding="utf-8")
    layer = 'rulebook more extends core\noverride step fire.warn:\n    base()\n    say "new warning"\n'
    (tmp_path / "more.rules").write_text(layer, encoding="utf-8")
    shown = cli("show", str(tmp_path / "more.rules"), "fire").out
    assert shown.index("new warning") < shown.index("old warning")
