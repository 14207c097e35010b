"""`move`, `odds` and `attack` at the prompt, and what only a person at a terminal is asked."""

import json

import pytest

from rulesdsl.cli.repl import console
from tests.play.test_previews import MAP, SKIRMISH


@pytest.fixture
def play(cli, write_book, tmp_path):
    book, save = write_book(SKIRMISH.replace("GRIT", "false")), tmp_path / "game.jsonl"
    (tmp_path / "map.yaml").write_text(MAP.replace("ROWS", "1").replace("WOODS", ""))

    def run(*typed, flags=("--bot", "blue")):
        played = cli("play", book, "--player", "--seed", 1, "--save", save, *flags, typed=list(typed))
        entries = [json.loads(each) for each in save.read_text().splitlines()[1:]]
        return [each.strip() for each in played.lines], [it for it in entries if it["kind"] != "checkpoint"]

    return run


@pytest.fixture
def person(monkeypatch):
    begin = console.PlainConsole.__init__

    def as_person(self):
        begin(self)
        self.person = True

    monkeypatch.setattr(console.PlainConsole, "__init__", as_person)


def test_a_move_is_shown_first_and_made_only_on_yes(play):
    lines, entries = play("move able", "move bak 0101", "", "move baker to 0101", "yes", "move 0909", "move foe 0101")
    assert {"1) Able Coy.: 0101; costs 1 CP", "1 CP; 2 MP, leaving 2: 0301!", "Baker: 0101"} <= set(lines)
    assert lines.count("Costs 1 CP; 1 MP, leaving 3") == 2 and "Nothing is done." in lines
    assert [each["answer"] for each in entries] == ["baker", "enter", "0101", None]
    assert [each.partition(";")[0] for each in lines if each.startswith("! `")] == [
        "! `0909` is not on the map",
        "! `foe` does not name one of your units",
    ]


def test_odds_of_an_enemy_or_of_the_options_and_an_attack_by_its_number(play):
    lines, entries = play("odds foe", "able", "odds foe", "stop", "attack 0601", "1")
    assert lines.count("44%  Foe is hit") == 3 and "1) Baker: Fire" in lines
    assert [each.get("answer", each["kind"]) for each in entries][2:6] == ["baker", "fire", "foe", "roll"]


def test_a_halted_move_goes_on_with_one_word(play):
    typed = ["", "move able 0401", "yes", "", "", "yes", "1", "", "", "go"]
    lines, entries = play(*typed, flags=["--own-dice"])
    assert "Able Coy. has halted. `go` takes it on to 0401 (1 MP, leaving 1)." in lines
    assert [each["answer"] for each in entries[-3:]] == ["enter", "0401", None]


def test_enter_cannot_pass_a_hand_over_and_whoever_leaves_can_come_back_and_undo(play, person):
    lines, entries = play("", "r", "baker", "enter", "0301", "", "", "", "red", "undo", "yes", flags=[])
    assert not any("Fire at" in each for each in lines)
    assert entries[-1] == {"kind": "undo", "lines": 1, "agreed": True}


def test_a_correction_needs_the_other_persons_yes(play, person):
    lines, entries = play("red", "edit foe.hits=3", "", "edit foe.hits=1", "yes", flags=[])
    assert "Nothing is corrected." in lines and sum(each.startswith("Blue: do you agree?") for each in lines) == 2
    assert [each["words"] for each in entries] == [["foe.hits=1"]]


def test_a_person_confirms_a_drastic_action_and_is_shown_a_standing_answer(play, person):
    lines, entries = play("able", "desert", "", "always stop", "baker")
    assert [each["answer"] for each in entries] == ["able", None, None, "baker"]
    assert sum(each.startswith("Standing answer: Always “Stop”") for each in lines) == 3


def test_an_action_that_no_words_mark_as_an_attack_says_why_it_is_refused(cli, tmp_path):
    flags = "--player", "--seed", 1, "--bot", "blue=random", "--save", tmp_path / "ford.jsonl"
    played = cli("play", "ford.rules", *flags, typed=["0301", "attack blues"])
    assert played.status == 0 and "Blue Rifle Squad is 4 hexes off, and fire reaches 2" in played.out
