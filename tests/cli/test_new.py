import re
import shlex
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES


@pytest.fixture
def cli(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return cli


def is_sound(cli, folder):
    checked, tested = cli("check", folder, "--json").json, cli("test", folder, "--json").json
    return checked == {"errors": [], "warnings": []} and (tested["passed"], tested["failed"]) == (1, 0)


def test_a_new_game_is_sound_and_every_next_step_works(cli):
    """`serve` never returns, and tests/web tries it."""
    made = cli("new", "games/My Game")
    steps = [shlex.split(line, comments=True)[1:] for line in made.lines[1:]]
    assert [words[0] for words in steps] == ["check", "test", "step", "serve", "play", "fuzz", "doc", "doc"]
    assert is_sound(cli, "games/My Game") and cli("fmt", "--check", "games").status == 0
    assert [cli(*words, typed=["quit"]).status for words in steps if words[0] != "serve"] == [0] * 7
    assert "rulesdsl fuzz . -n 10" in Path("games/My Game/README.md").read_text()


@pytest.mark.parametrize(
    ("folder", "name"),
    [("My Game-2", "my_game_2"), ("1944", "game_1944"), ("roll", "game_roll"), ("日本", "日本"), ('a"{b}$c', "a_b_c")],
)
def test_an_odd_name_becomes_a_plain_one(cli, folder, name):
    assert cli("new", folder).status == 0
    assert Path(folder, f"{name}.rules").exists() and is_sound(cli, folder)


@pytest.mark.parametrize(
    ("folder", "why"),
    [
        ("", "empty"),
        ("a\nb", "control"),
        ("!!!", "no letter"),
        ("x.rules", "folder"),
        ("gts", "--extends gts"),
        ("x" * 300, "long"),
    ],
)
def test_a_name_that_will_not_do_is_refused(cli, folder, why):
    done = cli("new", folder)
    assert done.status == 2 and why in done.err and list(Path().iterdir()) == []


def test_nothing_is_overwritten_but_an_empty_folder_will_do(cli):
    Path("mine").mkdir()
    assert cli("new", "mine").status == 0
    Path("mine/mine.rules").write_text("my work")
    assert cli("new", "mine").status == cli("new", "mine/mine.rules/x").status == 2
    assert Path("mine/mine.rules").read_text() == "my work"


def test_a_layer_on_a_path_plays_and_can_itself_be_extended(cli):
    cli("new", "deep/first", "--extends", EXAMPLES / "duel.rules")
    cli("new", "second", "--extends", "deep/first")
    assert 'extends "../deep/first"' in Path("second/second.rules").read_text()
    assert is_sound(cli, "second") and cli("fuzz", "second", "-n", 2).status == cli("fmt", "--check", ".").status == 0
    assert "inside" in cli("new", "second/third", "--extends", "second").err
    assert "already has a layer" in cli("new", "first", "--extends", "second").err


def test_a_layer_on_a_series_with_open_charts_is_sent_to_fill_them(cli):
    made = cli("new", "mine", "--extends", "ffgd_core")
    assert "chart" in re.findall(r"rulesdsl (\w+)", made.out) and "fuzz" not in made.out
    assert is_sound(cli, "mine") and Path("mine/intro.yaml").exists()


def test_a_base_that_is_missing_leaves_nothing_behind(cli):
    assert "did you mean `gts`" in cli("new", "mine", "--extends", "gst").err and not Path("mine").exists()
