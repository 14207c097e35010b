"""Games whose secrets or dice once got out: by a skipped question, an undo or a correction."""

import json
import re
from pathlib import Path

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats import saves
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.saves.reopening import resume
from rulesdsl.play.seats import Seats
from rulesdsl.play.undo import Barrier, plan_undo
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from tests.games import game_of, typed

BOOKS = Path(__file__).parent / "secrets"


def game_in(name, *settings, **options):
    return game_of(Project(str(BOOKS / f"{name}.rules")), *settings, **options)


def log_of(game, side):
    return [in_english(line.message) for line in narrate(View(game, side).history(), game.start.program.schema)]


@pytest.mark.parametrize("hand", ["[decoy]", "[ambush]"])
def test_a_side_is_asked_whatever_a_secret_made_of_its_options(hand):
    assert game_in("skipped_choice", f"hand.red={hand}").waiting.side == "red"


def test_a_table_row_is_shown_once_its_secrets_are_said():
    game = typed(game_in("revealed"), 1, 1, 4)
    assert any(re.match(r"CRT.*row 2, column 4-6 → 2", line) for line in log_of(game, PUBLIC))


def test_a_guard_that_reads_the_enemys_secrets_is_warned_of_and_cannot_be_unseen(cli, tmp_path):
    assert any(
        "shapes the options" in each["message"] for each in cli("check", BOOKS / "h.rules", "--json").json["warnings"]
    )
    done = cli("play", BOOKS / "h.rules", "--bot", "blue=random", "--save", tmp_path / "g", typed=["jump", "back"])
    assert "going back would cross something that was revealed" in done.out


@pytest.mark.parametrize("mine", ["0102", "0303"])
def test_finding_no_mine_is_learning_something_too(mine):
    text = """
    sides red, blue
    unit Squad
    secret unit Mine
    scenario intro: "map.yaml"
    sequence game():
        phase move:
            let place = ask red "Where to?" as Hex
            for mine in units_in(place, Mine):
                if mine.side == blue: say "A mine!"
            ask red "Go on?"
    """
    ground = f"map: {{columns: 3, rows: 3}}\nunits:\n  - {{id: m, kind: Mine, side: blue, hex: '{mine}'}}"
    game = typed(game_of(text, map=ground), "0102")
    assert plan_undo(View(game, "red"), "red", ["red"]).barrier is Barrier.REVEAL


# Undo

DICE = """
sides red, blue
state cup: list of Int = 1..1000
flowchart attack(): roll 8 of d100
flowchart scout(): roll 8 of d100
flowchart pick(): draw from cup
flowchart plot(side: Side):
    secret side: roll 8 of d100
sequence game():
    phase fight:
        for side in [red, red, blue, blue]:
            match choose side "What?" from (1..5):
                1: attack()
                2: scout()
                3: pick()
                4: plot(side)
                else: pass
        goto fight
"""


def thrown(game, order):
    typed(game, order).throw()
    return game.now.move


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize("order", [1, 3, 4])
def test_the_same_decision_gets_the_same_dice_whatever_is_rolled_between(order, seed):
    game = game_of(DICE, seed=seed)
    first = thrown(game, order)
    game.go_back(0)
    assert thrown(game, order) == first
    game.go_back(0)
    thrown(game, 2)
    assert thrown(game, order) == first


def test_dice_taken_back_go_neither_to_the_other_side_nor_to_a_later_turn():
    game = game_of(DICE, seed=None)
    first = thrown(game, 1)
    game.go_back(0)
    assert thrown(typed(game, 5, 5), 1) != first
    assert thrown(typed(game, 5), 1) != first


def reopened(game, lines):
    header = saves.Header(game.start.terms, saves.Sources(("test",), {}))
    save = saves.parse_save("game", saves.header_line(header) + saves.entry_lines(lines))
    again, slips = resume(game.start, save.entries, lines.extend, save.detours)
    assert not slips
    return again


def test_leaving_and_coming_back_buys_no_roll_and_keeps_the_log():
    lines = []
    game = game_of(DICE, seed=None, record=lines.extend)
    first, second = thrown(game, 1), thrown(game, 2)
    game.go_back(2, agreed=True)
    third = thrown(game, 3)
    game.go_back(0, agreed=True)
    game = reopened(game, lines)
    assert (thrown(game, 1), thrown(game, 2)) == (first, second)
    game.go_back(2)
    assert thrown(game, 3) == third
    told = [line for line in log_of(game, "blue") if "taken back" in line]
    assert len(told) == 3 and str(max(second.faces)) in told[0] and str(third.item) in told[1]
    assert log_of(reopened(game, lines), "blue") == log_of(game, "blue")


def test_the_log_tells_of_a_secret_roll_only_to_its_side():
    game = game_of(DICE)
    thrown(game, 4)
    game.go_back(0, agreed=True)
    assert "Already seen" in log_of(game, "red")[-1]
    told = "A choice is taken back by agreement. A secret roll, draw or message may have been seen by red."
    assert log_of(game, "blue")[-1] == told


OTHER_DICE = """
sides red, blue
sequence game():
    phase only:
        match choose red "Which?" from [1, 2, 3]:
            1: roll d100
            2: roll 3 of d100
            3: roll d2
        ask red "Done?"
"""


def test_another_roll_made_in_its_place_has_the_same_luck():
    for _ in range(10):
        game, faces = game_of(OTHER_DICE, seed=None), []
        for order in 1, 2, 3:
            faces.append(typed(game, order).throw())
            game.go_back(0)
        assert faces[1][0] == faces[0][0] and faces[2][0] == (1 if faces[0][0] <= 50 else 2)


CARDS = """
sides red, blue
secret state deck: list of Int = [1, 2, 3]
secret state hand: list of Int per Side = []
sequence game():
    phase only:
        if ask red "Draw?":
            secret red: hand[red] += [draw from deck]
        ask blue "Pass?"
        ask red "Done?"
"""


def test_with_ones_own_dice_undo_gets_past_a_draw_that_we_made():
    seats = Seats(typed(game_of(CARDS), "yes"), {"blue": "random"}, own_dice=True)
    while seats.move_unasked():
        pass
    assert seats.game.waiting.prompt == "Done?" and seats.undo_plan().index == 0


def test_the_other_player_is_told_all_that_an_undo_crosses():
    seats = Seats(typed(game_of(CARDS), "yes"), {}, own_dice=False)
    seats.game.throw()
    typed(seats.game, "yes")
    seats.viewer = "red"
    assert in_english(seats.consent_question(seats.undo_plan())) == (
        "That would take back a draw. It would also take back the other side's decision. "
        "A secret roll, draw or message may have been seen by red."
    )


def test_the_question_the_log_and_the_replay_say_what_was_seen(cli, tmp_path):
    save = tmp_path / "game"
    done = cli("play", BOOKS / "undo.rules", "--save", save, typed=["yes", "undo", "yes", "yes"])
    rolls = [entry for entry in map(json.loads, save.read_text().splitlines()) if entry.get("kind") == "roll"]
    assert len(rolls) == 2 and rolls[0] == rolls[1]
    seen = f"Already seen: a roll of {rolls[0]['faces'][0]}."
    assert f"{seen} The same roll" in done.out and f"” {seen}" in done.out
    assert any("taken back by agreement" in line and line.endswith(seen) for line in cli("replay", save).lines)


# Corrections

HIDDEN = """
sides red, blue
secret state hand: list of Int per Side = []
secret state deck: list of Int = []
unit Marker:
    secret conceals: Int = 0
    size: Int = 0
scenario intro: "map.yaml"
sequence game():
    phase wait: ask red "Go on?"
"""
MARKERS = """
map: {columns: 3, rows: 3}
units:
  - {id: own, kind: Marker, side: red, hex: 0101}
  - {id: theirs, kind: Marker, side: blue, hex: 0303}
"""


@pytest.mark.parametrize("word", ["theirs.conceals=1", "hand.blue=[]", "hand.blue=[1]", "deck=[]", "theirs.side=red"])
def test_no_side_corrects_anothers_secrets_and_the_answer_is_one_whatever_they_hold(word):
    answers = set()
    for secrets in [], ["theirs.conceals=1", "hand.blue=[1]", "deck=[2]"]:
        game = game_of(HIDDEN, *secrets, map=MARKERS)
        with pytest.raises(RulesError, match="not yours") as refusal:
            game.edit([word], View(game, "red").editor())
        answers.add(str(refusal.value))
        assert len(game.moments) == 1
    assert len(answers) == 1


@pytest.mark.parametrize("word", ["own.conceals=0", "own.conceals=1", "hand.red=[]", "theirs.size=2", "own.side=blue"])
def test_a_side_corrects_what_it_sees_and_the_other_is_always_told(word):
    game = game_of(HIDDEN, map=MARKERS)
    game.edit([word], View(game, "red").editor())
    assert "The position is corrected by hand." in log_of(game, "blue")


def test_a_correction_is_not_the_other_sides_to_take_back_as_its_own():
    rules = (
        'sides red, blue\nstate n: Int = 0\nflowchart game():\n    ask blue "A?"\n    ask red "B?"\n    ask blue "C?"\n'
    )
    game = typed(game_of(rules), "yes")
    game.edit(["n=1"])
    assert plan_undo(View(typed(game, "yes"), "blue"), "blue", ["blue"]).index == 0
    assert plan_undo(View(game, "red"), "red", ["red"]).index == 2


REACTION = """
sides red, blue
enum Card: rally, rush
state gun: Int = 0
secret state hand: list of Card per Side = []
flowchart react():
    let card = may choose red "React?" from hand[red]
    if card != none: hand[red] -= [card]
sequence game():
    phase only:
        gun = choose red "Which gun?" from [1, 2]
        react()
        if roll d6 > gun and ask blue "Flee?": react()
        gun = choose red "Which now?" from [1, 2]
"""


@pytest.mark.parametrize(("hand", "answer"), [("[]", "none"), ("[rally]", "none"), ("[rally]", "rally")])
def test_apart_an_undo_passes_an_offer_within_ones_own_choice_whatever_the_hand_held(hand, answer):
    game = typed(game_of(REACTION, f"hand.red={hand}"), 1, answer, 6)
    seats = Seats(game, {}, own_dice=False)

    def goes_back_to():
        return game.moments[seats.undo_plan_apart("red").index].stop.prompt

    assert goes_back_to() == "Which gun?"
    typed(game, "yes", "none")
    assert goes_back_to() == "React?"  # this one came of blue's choice, which is not red's to take back


def test_the_log_names_the_question_that_an_undo_goes_back_to_only_for_the_side_that_was_asked():
    game = typed(game_of(REACTION), 2)
    game.go_back(0)
    assert log_of(game, "red")[-1] == "The game is taken back to “Which gun?”"
    assert log_of(game, "blue")[-1] == "A choice is taken back."
