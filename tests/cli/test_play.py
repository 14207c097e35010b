import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

KEPT = sorted((Path(__file__).parent.parent / "saves").glob("*.jsonl"))

HANDS = """
sides red, blue
enum Card: ambush, barrage
secret state hand: list of Card per Side = []
state round: Int = 1
sequence game() -> maybe Side:
    phase play "Play":
        let card = may choose red "Play a card?" from hand[red]
        if card != none: say "Red plays {card}"
        if ask blue "Give up?": return red
        if ask blue "Really go on?": round += 1
        goto play
"""

ORDERS = """
enum Move: {members}
state taken: maybe Move = none
{more}
sequence game():
    {first}
    phase order "Orders" @2: taken = choose player "Now?" from [{members}]
    phase rest: manual "Rest"
"""


def orders(write_book, name, members="hold, retreat", more="", first=""):
    return write_book(ORDERS.format(members=members, more=more, first=first), name)


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def saved(cli, write_book, save):
    cli("play", orders(write_book, "old"), "--save", save, typed=["retreat"])
    return save


def blues_screens(out):
    """From each time that blue takes the keyboard to the next time that red does."""
    return [part.partition("red: press Enter")[0] for part in out.split("blue: press Enter")[1:]]


def test_blue_is_shown_the_same_whatever_red_holds_on_joining_resuming_and_undoing(cli, write_book, save):
    book, shown = write_book(HANDS), []
    looks = ["state", "units", "log full", "show hand[red]", "show count(hand[red])", "where", "always", "why"]
    for card in "ambush", "barrage":
        first = cli("play", book, f"hand.red=[{card}]", "--save", save, typed=["", "none", "", "", *looks, "no"])
        second = cli("play", save, typed=["", *looks, "undo", *looks])
        replays = [cli("replay", save, *flags).out for flags in (["--side", "blue"], ["--side", "blue", "--json"], [])]
        shown.append((blues_screens(first.out), second.out, replays))
        assert card in cli("replay", save, "--side", "red", "--json").out
        assert "hand.red = [?]" in second.out and "The game is taken back" in second.out
        save.unlink()
    assert shown[0] == shown[1]


def test_the_keyboard_is_handed_over_only_if_the_book_has_secrets(cli, write_book):
    open_handed = write_book(HANDS.replace("secret state", "state"))
    played = cli("play", open_handed, "hand.red=[ambush]", "--no-save", typed=["ambush", "yes"])
    assert "press Enter when" not in played.out
    assert "The game is over: red wins." in played.lines


def test_undoing_the_other_sides_decision_needs_agreement_and_is_journaled(cli, write_book, save):
    book = write_book(HANDS.replace("secret state", "state"))
    lines = ["ambush", "back", "undo", "no", "undo", "yes"]
    played = cli("play", book, "hand.red=[ambush]", "--save", save, typed=lines)
    assert "! going back would cross the other side's decision; `undo` does that, if both sides agree" in played.lines
    outcomes = ["Nothing is undone.", "The game is taken back by agreement"]
    assert [each for line in played.lines for each in outcomes if each in line] == outcomes
    assert json.loads(save.read_text().splitlines()[-1]) == {"kind": "undo", "lines": 1, "agreed": True}
    assert cli("replay", save, "--json").json["waiting_for"] == "red"


def test_a_standing_answer_survives_a_resume_until_it_is_cancelled(cli, write_book, save):
    book = write_book(HANDS)
    cli("play", book, "--bot", "red", "--save", save, typed=["always no", "yes"])
    resumed = cli("play", save, typed=["yes", "cancel", "yes"])
    assert resumed.out.count("blue: Give up?") == 1 and "Always “No” to “Give up?”" in resumed.out
    assert cli("replay", save, "--json").json["state"]["round"] == 4


def test_a_refusal_is_shown_with_its_reason_and_citation(cli):
    lines = ["0202", "reds", "why fire", "fire", "move", "back", "map"]
    played = cli("play", "ford.rules", "--bot", "blue", "--no-save", "--seed", 1, typed=lines)
    assert "not fire: out of range @5.1" in played.lines
    assert "! `fire` is refused: out of range @5.1" in played.lines
    assert played.out.count("red: Orders for reds?") == 2
    assert "Mine_red_1 0202" in played.out and "Mine_blue" not in played.out


def test_a_hidden_unit_cannot_be_found_by_naming_it(cli, write_book, tmp_path):
    book = write_book('sides red, blue\nsecret unit Mine\nsequence game():\n    phase only: manual "Wait"\n')

    def replies(units):
        (tmp_path / "map.yaml").write_text(f"{{map: {{columns: 2, rows: 2}}, units: [{units}]}}")
        lines = ["units", "map", "units 0101", "units trap", "map trap", "show trap.hex", "edit trap.hex=0102"]
        lines += ["show count(every(Mine))", 'show units_in(hex("0101"), Mine)']
        return cli("play", book, "--scenario", tmp_path / "map.yaml", "--bot", "blue", "--no-save", typed=lines).out

    assert replies("{id: trap, kind: Mine, side: blue, hex: 0101}") == replies("")
    assert "trap.hex = 0101" in replies("{id: trap, kind: Mine, side: red, hex: 0101}")


def test_free_text_may_start_like_a_command_and_never_reaches_the_terminal_raw(cli, write_book, save):
    book = write_book('state note: Text = ""\nsequence game():\n    phase only: note = ask player "Orders?" as Text\n')
    played = cli("play", book, "--save", save, typed=["run to the \x1b[2Jhill"])
    assert cli("replay", save, "--json").json["state"]["note"] == "run to the \x1b[2Jhill"
    assert "\x1b" not in played.out + cli("replay", save).out


def test_a_table_game_keeps_its_phase_cup_and_points_for_the_next_evening(cli, save):
    cli("play", "duel.rules", "--table", "--save", save, typed=["red_acts", "3 4", "edit strength.red=1"])
    resumed = cli("play", save, typed=["state", "where"])
    assert {"cup = [blue_acts, lull]", "strength.blue = 2", "strength.red = 1"} <= set(resumed.lines)
    assert "Draw all chits but one" in resumed.lines


def test_a_save_opens_under_its_own_rules_and_replays_by_name_under_new_ones(cli, write_book, saved, tmp_path):
    (tmp_path / "old.rules").unlink()
    assert cli("replay", saved, "--json").json["state"] == {"taken": "retreat"}
    new = orders(write_book, "revised", "charge, hold, retreat", "state morale: Int = 4", 'phase hello: say "Hello"')
    replayed = cli("replay", saved, "--rules", new, "--json")
    assert (replayed.status, replayed.json.get("state", replayed.json)) == (0, {"taken": "retreat", "morale": 4})
    stopped = cli("replay", saved, "--rules", orders(write_book, "gone", "charge, hold"))
    assert stopped.status == 1
    assert "the answer `retreat` in `game.order`" in stopped.out


def test_diff_names_the_first_moment_at_which_errata_change_a_game(cli, tmp_path, save):
    cli("play", "duel.rules", "--own-dice", "--save", save, typed=["red_acts", "1 1", "blue_acts", "3 4", "red_acts"])
    duel = Path("duel.rules").read_text()

    def under(old, new):
        (tmp_path / "new.rules").write_text(duel.replace(old, new))
        return cli("diff", "duel.rules", tmp_path / "new.rules", "--game", save, "--json")

    harsher = under("| graze  | 1 ", "| graze  | 2 ")
    moment = harsher.json["moment"]
    assert (harsher.status, moment["moves"], moment["step"]) == (1, 4, "shoot.resolve")
    assert moment["values"] == [{"name": "strength.red", "old": 2, "new": 1}]
    assert under("roll 2d6", "max(2, roll d12)").json["moment"]["moves"] == 1
    for unaffected in under("| hit    | 2 ", "| hit    | 3 "), under("step resolve", "step settle"):
        assert (unaffected.status, unaffected.json["changed"]) == (0, False)


def test_diff_refuses_a_game_that_was_not_played_under_the_old_rules(cli, write_book, saved):
    other = orders(write_book, "other", "charge, hold")
    assert "not played under the old rules" in cli("diff", other, other, "--game", saved).err


DAMAGE = {
    "newer": (lambda text: text.replace('"rulesdsl_save":1', '"rulesdsl_save":2'), "format 2"),
    "garbled line": (lambda text: text.replace('{"kind":"answer"', '{"kind:"answer"'), "damaged at line 3"),
    "wrong type": (lambda text: text.replace('"step":"game.order"', '"step":7'), "damaged at line 3"),
    "unknown entry": (lambda text: text + '{"kind":"teleport"}\n', "damaged at line 5"),
    "too much undone": (lambda text: text + '{"kind":"undo","lines":99}\n', "undoes more"),
    "cut header": (lambda text: text[:60], "damaged at line 1"),
    "empty": (lambda text: "", "not a saved game"),
    "other JSON": (lambda text: '{"name": "x"}\n', "not a saved game"),
    "rules that do not check": (lambda text: text.replace("maybe Move", "maybe Mauve"), "Mauve"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_or_newer_save_is_refused_and_left_as_it_is(cli, saved, damage):
    spoil, message = DAMAGE[damage]
    saved.write_text(spoil(saved.read_text()))
    before = saved.read_bytes()
    for command in "play", "replay":
        found = cli(command, saved, typed=[""])
        assert found.status == 2 and message in found.err
    assert saved.read_bytes() == before


@pytest.mark.parametrize("tail", ['{"kind":"manu', None])
def test_a_torn_last_line_is_ignored_and_play_goes_on_after_it(cli, saved, tail):
    saved.write_text(saved.read_text() + tail if tail else saved.read_text().rstrip())
    before = saved.read_bytes()
    assert cli("play", saved).status == 0 and saved.read_bytes() == before
    cli("play", saved, typed=["done"])
    assert cli("replay", saved, "--json").json["finished"]


def test_an_existing_file_is_never_overwritten(cli, write_book, saved, tmp_path, monkeypatch):
    book, before = orders(write_book, "game"), saved.read_bytes()
    assert "never overwritten" in cli("play", book, "--save", saved).err
    assert saved.read_bytes() == before
    monkeypatch.chdir(tmp_path)
    for answer in "hold", "retreat":
        cli("play", book, typed=[answer])
    os.utime("game-1.jsonl", (0, 0))
    assert cli("replay", "game-1.jsonl", "--json").json["state"] == {"taken": "hold"}
    assert "taken = retreat" in cli("play", book, "--resume", typed=["state"]).lines


def test_a_save_holds_its_layers_but_not_their_neighbours_or_folder_and_unpacks_nothing(cli, tmp_path, monkeypatch):
    folder = tmp_path / "private"
    folder.mkdir()
    (folder / "first.rules").write_text('rulebook core\nsequence game():\n    phase only: manual "Wait"\n')
    (folder / "house.rules").write_text('rulebook house "House (invented)" extends core\n')
    (folder / "diary.rules").write_text("rulebook diary\n")
    path = tmp_path / "game.jsonl"
    assert "House (invented)" in cli("play", folder / "house.rules", "--save", path).lines
    assert "diary" not in path.read_text() and "private" not in path.read_text()
    empty = tmp_path / "empty"
    empty.mkdir()
    monkeypatch.chdir(empty)
    monkeypatch.setenv("RULESDSL_CACHE", str(empty / "cache"))
    assert "The game is over." in cli("play", path, typed=["done"]).lines
    assert not [each for each in empty.rglob("*") if each.is_file() and b"Wait" in each.read_bytes()]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and file locks")
def test_a_kill_loses_no_decision_that_was_made_and_a_save_in_play_is_locked(cli, write_book, save):
    book = write_book('state n: Int = 0\nsequence game():\n    phase only:\n        while ask player "More?": n += 1\n')
    command = [sys.executable, "-m", "rulesdsl", "play", str(book), "--save", str(save)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write("yes\n" * 5)
        process.stdin.flush()
        assert any("n: 4" in line for line in process.stdout)
        assert "being played elsewhere" in cli("play", save).err
        process.send_signal(signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL
    assert "n = 5" in cli("play", save, typed=["state"]).lines


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_game_still_replays_move_for_move_to_its_result(cli, path):
    replayed = cli("replay", path, "--json")
    assert (replayed.status, replayed.json["recoveries"], replayed.json["finished"]) == (0, [], True)
    assert json.loads(path.read_text().splitlines()[-1]) == {"kind": "end", "result": replayed.json["result"]}


def test_a_player_is_told_on_separate_lines_why_the_rules_stopped_and_how_to_go_back(cli, write_book):
    book = write_book('sequence game() -> Int:\n    phase only: return 1 // (0 if ask player "Go?" else 1)\n')
    lines = cli("play", book, "--no-save", "--player", typed=["yes"]).lines
    cause = lines.index("division by zero (in step `game.only`)")
    assert lines[cause + 1].startswith("Nothing is lost")


NAMED = """
scenario intro: "map.yaml"
enum Arm: rifles, guns
unit Squad:
    arm: Arm = guns
    escort: list of Squad = []
flowchart follow(squad: Squad, other: Squad): squad.hex = other.hex
sequence game():
    phase only: manual "Wait"
"""
NAMES = """
map: {columns: 3, rows: 1}
names: {a: Able Coy., b: Rifles, c: Twin, d: Twin, 0301: The Mill}
units: [{id: a, kind: Squad}, {id: b, kind: Squad, hex: 0201}, {id: c, kind: Squad}, {id: d, kind: Squad}]
"""


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("edit Able Coy..hex=The Mill rifles.arm=rifles", ["a.hex=0301", "b.arm=rifles"]),
        ("edit able coy.escort=[Rifles, c] b.escort=Able Coy.", ["a.escort=[b, c]", "b.escort=a"]),
        ("run follow squad=Able Coy. other=Rifles", ["squad=a", "other=b"]),
        ("edit Twin.hex=0101", None),
        ("edit Able.hex=0101", None),
    ],
)
def test_units_and_hexes_are_corrected_by_their_names_and_saved_by_their_ids(cli, write_book, save, typed, words):
    save.with_name("map.yaml").write_text(NAMES)
    played = cli("play", write_book(NAMED), "--save", save, "--player", typed=[typed])
    assert json.loads(save.read_text().splitlines()[-1]).get("words") == words
    assert ("write `c` or `d`" in played.out) == ("Twin" in typed)
