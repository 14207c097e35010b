"""The player's view at the terminal, and `check --words`."""

import re

import pytest

from tests.code_words import code_in
from tests.play.test_telling import ADVANCE, MAP, NAMES, RULES, WORDS

BOOK = RULES + WORDS


@pytest.fixture
def book(write_book, tmp_path):
    (tmp_path / "map.yaml").write_text(MAP + NAMES)
    return write_book(BOOK)


def test_the_players_view_is_the_default_and_the_authors_one_flag_away(cli, book, monkeypatch):
    monkeypatch.delenv("RULESDSL_AUTHOR")
    arguments = "run", book, "fire", "firer=first_rifles", "target=mg", "--scenario", "intro", "--rolls", "5,6,6"
    told = cli(*arguments)
    assert told.lines[-3:] == ["MG Section is pinned. @3.1", "On the table", "Place a Pinned marker on MG Section."]
    assert not code_in(told.out)
    assert "mg.pinned: no → yes" in cli(*arguments, "--author").lines
    document = cli(*arguments, "--json").json
    assert document["happened"] == ["MG Section is pinned."] and document["units"]["mg"]["pinned"] is True


def test_step_takes_labels_and_undo_says_what_to_put_back(cli, book):
    typed = ["first rifles", "MG Section", "c", "5", "6 6", "undo", "author", "where"]
    out = cli("step", book, "fire", "--scenario", "intro", "--player", typed=typed).out
    before, _, after = out.partition("author")
    assert "1–3 no effect · 4–5 a pin · 6 kill" in before and "Rolls 12 (6 and 6): fails." in before
    assert "Take the mark off MG Section: pinned." in before and not code_in(
        before.replace("step>", "").replace("end>", "")
    )
    assert "(fire.throw)" in after


def test_play_tells_a_game_and_replay_tells_it_again_with_its_working(cli, book, tmp_path):
    save = tmp_path / "game.jsonl"
    typed = ["why", "units", "units MG Section", "state", "map", *map(str, ADVANCE[:-1]), "log", "Halt"]
    played = cli("play", book, "--own-dice", "--save", save, "--player", typed=typed)
    assert "Shoot is not allowed: MG Section is 3 hexes off; come within 2 @3.2" in played.lines
    assert "MG Section: 0402" in played.lines and "Morale 7" in played.lines and "Both hold on." in played.lines
    assert played.lines.count("MG Section fires at First rifles. @3") == 2  # as it happened, and in the log
    replayed = cli("replay", save, "--player")
    assert "First rifles moves from 0102 to The Mill (0302) (2 MP). @2" in replayed.lines
    assert "Fire table" not in replayed.out and "Fire table" in cli("replay", save, "--player", "--full").out
    document = cli("replay", save, "--json").json
    assert document["verdict"] == "Both hold on." and document["log"][2]["text"] == "MG Section fires at First rifles."


def test_bots_are_told_as_replay_tells_them(cli, book, tmp_path):
    for seed in range(4):
        save = tmp_path / f"{seed}.jsonl"
        played = cli(
            "play", book, "--bot", "red=random", "--bot", "blue=random", "--seed", seed, "--save", save, "--player"
        )
        told = [line for line in cli("replay", save, "--player").out.splitlines() if line.startswith("  ")]
        assert [line for line in played.out.splitlines() if line.startswith("  ")] == told


def test_step_offers_the_marked_procedures_and_finds_one_by_its_search_words(cli, write_book, tmp_path):
    (tmp_path / "map.yaml").write_text(MAP)
    book = write_book(BOOK + 'words check: group "Morale", search "nerve, rout"\n')
    out = cli("step", book, "--player", typed=["nerve"]).out
    assert "1) Morale check" in out and "2)" not in out and "Stopped in Morale check" in out


def test_check_lists_what_could_be_shown_as_code(cli, write_book):
    rules = """
enum Column: c7, wide
state came_from: Int = 0
state turn: Int = 0 "Turn (none before the start)"
state tally: Int = 0
flowchart f() -> Bool "Fire":
    require came_from + turn + tally == 0 else "needs came_from"
    say "column {c7} or {wide}"
    step throw: return roll d6 > 3
words tally: hidden
"""
    listed = cli("check", write_book(rules), "--words", "--json")
    assert listed.status == 0
    assert sorted((each["subject"], each["why"]) for each in listed.json["words"]) == [
        ("Column.c7", "it is shown by its name"),
        ("came_from", "it is shown by its name"),
        ("f", "a reason holds “came_from”"),
        ("f", "its roll gives a bare yes or no"),
        ("f.throw", "it is shown by its name"),
        ("turn", "its title holds “none”"),
    ]
    mended = """words Column: c7 "FP 7"
words came_from, f.throw: hidden
words turn: "turn"
words f: refusal "needs came_from" as "move first", gives "hit" if result else "miss"
"""
    assert "0 things that a player could be shown" in cli("check", write_book(rules + mended), "--words").out


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (MAP + "names: {mgs: MG}", "no unit, record, side or hex `mgs`"),
        (MAP + "names: {0909: Far}", "0909"),
        (MAP.replace("morale: 7", "morale: 7, name: MG"), "names: {mg: …}"),
    ],
)
def test_a_name_that_belongs_to_nothing_is_an_error(cli, book, tmp_path, scenario, message):
    (tmp_path / "map.yaml").write_text(scenario)
    outcome = cli("check", book)
    assert outcome.status == 1 and message in outcome.out


def rows_of(outcome):
    return [re.split(r"  +", line)[:3] for line in outcome.lines if "%" in line and "(" not in line[:1]]


def test_odds_name_what_happens_and_leave_out_bookkeeping(cli, book):
    """A pin is 2 faces in 6, and morale 7 less 2 passes 10 rolls in 36."""
    arguments = "odds", book, "fire", "firer=first_rifles", "target=mg", "--scenario", "intro"
    told = cli(*arguments, "--player")
    assert told.lines[0] == "Fire: what happens (firer: First rifles; target: MG Section)"
    assert rows_of(told) == [
        ["No effect", "16/27", "≈59.26%"],
        ["MG Section is pinned", "13/54", "≈24.07%"],
        ["MG Section is eliminated", "1/6", "≈16.67%"],
    ]
    assert cli(*arguments, "--player", "--json").json == cli(*arguments, "--json").json
    assert cli(*arguments, "--player", "--csv").out == cli(*arguments, "--csv").out


def test_a_result_is_called_what_its_flowchart_gives_and_a_sweep_is_in_words(cli, book):
    told = cli("odds", book, "check", "target.morale=7..8", "--player")
    assert "The target's morale" in told.out and "Passes" in told.out and not code_in(told.out)


def test_simulate_tells_one_run_and_names_the_winner(cli, book):
    arguments = "simulate", book, "game", "--choices", "random", "--seed", 3, "--player"
    assert "Draw" in cli(*arguments, "-n", 20).out
    shown = [cli(*arguments, "--show", number).out for number in range(6)]
    assert any("First rifles moves from 0102" in each for each in shown) and not code_in("".join(shown))


def test_the_sheet_for_a_procedure_named_by_its_title_has_what_it_leads_to(cli, write_book):
    book = write_book("""enum Arm:
    | name | code: Text | reach: Int |
    | bow  | zq         | 3          |
define is_far(hexes: Int) -> Bool "The target is far off": return hexes > bow.reach
flowchart steady() -> Bool "Steady the aim": return roll d6 > 2
flowchart shoot(hexes: Int) -> Bool "Shooting (basic game)": return not is_far(hexes) and steady()
flowchart rest() "Resting": pass
words Arm.code: hidden
""")
    sheet = cli("doc", book, "shooting", "--player").out
    assert "Roll d6" in sheet and "The target is far off</b>" in sheet and "reach" in sheet
    assert "Resting" not in sheet and "zq" not in sheet


def test_tens_and_units_can_be_typed_apart(cli, write_book):
    book = write_book("die d22: 11..12, 21..22\nflowchart throw() -> Int: return roll d22\n")
    assert "Result: 21" in cli("step", book, "throw", typed=["2,1"]).out
