"""A rulebook of several files that is named by the one with its header."""

from pathlib import Path

import pytest

import rulesdsl

HEAD = "game/game.rules"


@pytest.fixture
def write(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_(path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-16")

    write_(HEAD, "rulebook game\nflowchart go() -> Int: return 1\n")
    return write_


@pytest.mark.parametrize("part", ["charts.rules", "more/charts.rules"])
def test_the_folder_is_named_even_if_a_part_came_after_the_rules_were_cached(cli, write, part):
    before = cli("run", HEAD, "go")
    write(f"game/{part}", "flowchart more(): pass\n")
    after, checked = cli("run", HEAD, "go"), cli("check", HEAD, "--json")
    assert (before.err, after.status, after.out) == ("", 0, before.out) and "its folder, `game`" in after.err
    assert checked.status == 0 and [f"`{part}`" in each["message"] for each in checked.json["warnings"]] == [True]
    assert cli("check", "game", "--json").json["warnings"] == []


def test_so_it_is_for_a_base_and_through_the_api(cli, write):
    write("game/charts.rules", "flowchart more(): pass\n")
    write("house.rules", f'rulebook house extends "{HEAD}"\n')
    assert "its folder, `game`" in cli("run", "house.rules", "go").err
    with pytest.warns(UserWarning, match="its folder, `game`"):
        assert rulesdsl.load(HEAD).flowcharts == ["go"]


@pytest.mark.parametrize("others", [{"a": "library a"}, {"a": "", "b": "rulebook b"}, {"a": "", "b/b": "rulebook b"}])
def test_a_library_is_no_part_and_a_folder_of_several_rulebooks_is_not_offered(cli, write, others):
    for name, text in others.items():
        write(f"game/{name}.rules", text)
    assert cli("check", HEAD, "--json").json["warnings"] == []
