"""Games as the server holds them."""

import contextlib
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.reader import PLAYER
from rulesdsl.workbench.saved_games import NewGame, Revisit, Saved
from rulesdsl.workbench.served_books import served_books
from tests.replies import AUTHOR, as_sent


@pytest.fixture
def saved(folder):
    games = Saved(served_books([]), ".")
    yield games
    games.close()


class Screen:
    """One page, which keeps all that it is sent."""

    def __init__(self, saved, viewer="", game=None, reader=AUTHOR, **terms):
        self.saved, self.viewer, self.reader, self.sent = saved, viewer, reader, []
        self.game = game or saved.begin(NewGame(seed=1, **{"book": "ford.rules", "scenario": "intro", **terms})).game
        self.do("look")

    def do(self, do, text=None, **more):
        at = self.sent[-1]["at"] if self.sent else ""
        move = Move(game=self.game, do=do, text=text, at=at, viewer=self.viewer, reader=self.reader, **more)
        self.sent.append(as_sent(self.saved.move(move)))
        return self.do("on") if self.sent[-1]["busy"] else self.sent[-1]

    def play(self, *answers):
        self.do("look")
        return [self.do("answer", answer) for answer in answers][-1]


@pytest.mark.parametrize("reader", [AUTHOR, PLAYER])
def test_blue_is_sent_the_same_whatever_red_keeps_secret(saved, reader):
    told = []
    for mine, hand in [("0301", "[ambush]"), ("0201", "[barrage]")]:
        red = Screen(saved, "red", reader=reader, more=f"hand.red={hand}")
        blue = Screen(saved, "blue", red.game, reader)
        red.play(mine)
        blue.play("0402")
        red.play("none")
        blue.play("blues")
        blue.do("undo")
        blue.do("look", whole_log=True)
        saved.close()
        Screen(Saved(served_books([]), "."), "blue", red.game).saved.close()
        saved = Saved(served_books([]), ".")
        told.append((json.dumps(blue.sent), json.dumps(red.sent)))
    saved.close()
    assert told[0][0] == told[1][0]
    assert told[0][1] != told[1][1]


def test_claiming_the_side_that_is_not_to_play_shows_only_what_is_public(saved):
    red = Screen(saved, "red")
    seen = red.play("0301")
    assert (seen["viewer"], seen["handTo"], seen["question"]) == ("", "blue", None)
    assert "Mine" not in json.dumps(seen)
    with pytest.raises(RulesError, match="not waiting"):
        red.do("answer", "0402")


def test_against_the_bot_no_claim_shows_its_side(saved):
    seen = Screen(saved, "blue", seats={"blue": "random"}).play("0301")
    assert seen["viewer"] == "red"
    assert [unit["hex"] for unit in seen["scene"]["units"] if unit["kind"] == "Mine"] == ["0301"]


def test_a_page_that_is_behind_cannot_answer(saved):
    first = Screen(saved, seats={"blue": "random"})
    second = Screen(saved, game=first.game)
    first.play("0301")
    seen = second.do("answer", "reds")
    assert seen["stale"] and seen["question"]["prompt"] == "Which squad acts?"


def test_undo_past_the_other_sides_move_needs_agreement(saved):
    screen = Screen(saved, seats={"blue": "random"})
    screen.play("0301")
    question = screen.do("undo")["barrier"]
    assert question.startswith("That would take back the other side's decision. Already seen: drawn from deck: ")
    assert "Mine" not in question  # laying one's own mine is no news
    assert screen.do("undo", agreed=True)["question"]["prompt"] == "Where do you lay your mine?"


def test_in_a_hot_seat_consent_is_asked_on_a_screen_with_no_secrets(saved):
    red = Screen(saved, "red", more="hand.red=[ambush]")
    red.play("0301")
    Screen(saved, "blue", red.game).play("0402")
    assert "ambush" in json.dumps(red.do("look"))
    asked = red.do("undo")
    assert asked["barrier"] and "ambush" not in json.dumps(asked) and "Mine_red" not in json.dumps(asked)
    red.viewer = asked["viewer"]
    assert red.do("undo", agreed=True)["handTo"] == "red"
    red.viewer = "red"
    assert red.do("look")["question"]["prompt"] == "Where do you lay your mine?"


def test_a_standing_answer_is_given_until_it_is_cancelled(saved):
    screen = Screen(saved, seats={"blue": "random"})
    screen.play("0301", "scouts", "move", "0203")
    seen = screen.do("always", "none")
    assert (seen["question"]["prompt"], seen["standing"][0]["prompt"]) == ("Which squad acts?", "Play dash?")
    assert screen.do("cancel", seen["standing"][0]["step"])["standing"] == []


def test_two_bots_finish_a_game_that_the_terminal_can_replay(cli, saved, folder):
    screen = Screen(saved, seats={"red": "random", "blue": "random"})
    assert screen.sent[-1]["verdict"] in cli("replay", folder / screen.game).out


def test_a_game_is_replayed_under_edited_rules_into_a_new_save(saved, folder):
    screen, path = Screen(saved, seats={"blue": "random"}), folder / "ford.rules"
    screen.play("0301", "scouts", "move", "0203", "none")
    before, revisit = (folder / screen.game).read_bytes(), Revisit("ford.rules", screen.game)
    assert as_sent(saved.origin(revisit)) == {"book": "ford.rules", "scenario": "intro", "edited": False}
    path.write_text(
        path.read_text().replace("    step enter:", '    require place != hex("0203") else "mud"\n    step enter:')
    )
    assert saved.origin(revisit).edited
    seen = Screen(saved, game=saved.replay(revisit).game).sent[-1]
    assert "only this far" in seen["notes"][0]
    assert next(unit["hex"] for unit in seen["scene"]["units"] if unit["id"] == "scouts") != "0203"
    assert (folder / screen.game).read_bytes() == before


@pytest.mark.parametrize("scenario", ["north", "south"])
def test_a_game_is_traced_to_its_own_scenario_when_another_has_a_file_of_the_same_name(folder, scenario):
    rules = "rulebook fronts\nsides red, blue\nstate turns: Int = 0\n"
    for name, turns in [("north", 1), ("south", 2)]:
        (folder / name).mkdir()
        (folder / name / "setup.yaml").write_text(f"title: The {name}\nstate:\n  turns: {turns}\n")
        rules += f'scenario {name} "{name}": "{name}/setup.yaml"\n'
    (folder / "fronts.rules").write_text(f'{rules}sequence game():\n    phase only:\n        manual "Fight"\n')
    with contextlib.closing(Saved(served_books([]), ".")) as saved:
        revisit = Revisit("fronts.rules", saved.begin(NewGame(book="fronts.rules", scenario=scenario)).game)
        assert as_sent(saved.origin(revisit)) == {"book": "fronts.rules", "scenario": scenario, "edited": False}
        (folder / scenario / "setup.yaml").write_text(f"title: The {scenario}\nstate:\n  turns: 9\n")
        assert as_sent(saved.origin(revisit)) == {"book": "fronts.rules", "scenario": scenario, "edited": True}


def test_where_a_replay_stops_gives_away_no_secret(saved, folder):
    screen, path = Screen(saved, "red"), folder / "ford.rules"
    screen.play("0301")
    path.write_text(path.read_text().replace("from neighbors(crossing_point)", 'from [hex("0101"), hex("0102")]'))
    seen = Screen(saved, "blue", saved.replay(Revisit("ford.rules", screen.game)).game).sent[-1]
    assert seen["notes"] and "0301" not in seen["notes"][0]


def test_standing_answers_wait_until_their_side_has_sat_down(saved):
    red = Screen(saved, "red")
    blue = Screen(saved, "blue", red.game)
    red.play("0301")
    blue.play("0402")
    red.play("scouts", "move", "0203")
    assert [each["prompt"] for each in red.do("always", "none")["standing"]] == ["Play dash?"]
    assert blue.do("look")["standing"] == []


def begin(folder, rules, **terms):
    (folder / "own.rules").write_text(f"rulebook own\n{rules}")
    saved = Saved(served_books([]), ".")
    return Screen(saved, book="own.rules", scenario="", **terms)


def test_nobody_can_take_the_seat_of_a_bot_among_several_people(folder):
    rules = """sides a, b, c
secret state code: Int per Side = 4711
sequence game():
    phase bid:
        for side in [c, a]: ask side "Bid?"
"""
    screen = begin(folder, rules, viewer="c", seats={"c": "random"})
    screen.saved.close()
    assert screen.sent[0]["busy"] and "4711" not in json.dumps(screen.sent)


DICE = """sequence game():
    phase throw:
        while ask player "Throw?": roll d6
"""


def test_a_second_screen_does_not_roll_for_one_who_throws_their_own_dice(folder):
    screen = begin(folder, DICE)
    assert screen.do("answer", "yes", own_dice=True)["question"]["kind"] == "roll"
    for _ in ("at once", "after a restart"):
        assert Screen(screen.saved, game=screen.game).sent[-1]["question"]["kind"] == "roll"
        screen.saved.close()
        screen.saved = Saved(served_books([]), ".")
    assert screen.do("on")["question"]["kind"] == "decision"
    screen.saved.close()


LANES = """state lane: Int = 0
sequence game():
    phase drive:
        lane = choose player "Which lane?" from [1, 2]
        ask player "Overtake?"
"""


def test_with_no_secrets_a_replay_says_why_it_stops(folder):
    screen, path = begin(folder, LANES), folder / "own.rules"
    screen.play("1")
    path.write_text(path.read_text().replace("[1, 2]", "[2, 3]"))
    seen = Screen(screen.saved, game=screen.saved.replay(Revisit("own.rules", screen.game)).game).sent[-1]
    screen.saved.close()
    assert "`1` in `game.drive`, but it is not among the options" in seen["notes"][0]


def test_a_page_is_behind_once_a_move_has_been_replaced_by_another(folder):
    first = begin(folder, LANES)
    first.play("1")
    second = Screen(first.saved, game=first.game)
    first.do("undo")
    first.play("2")
    assert second.do("answer", "yes")["stale"]
    first.saved.close()


def test_a_game_that_its_bot_cannot_go_on_with_is_still_shown(folder):
    rules = """sides a, b
sequence game():
    phase fight:
        ask a "Ready?"
        secret b: manual "Plot a course"
"""
    screen = begin(folder, rules, seats={"b": "random"})
    for seen in (screen.play("yes"), screen.do("look")):
        assert "Plot a course" in seen["faults"][0]["message"]
    assert screen.do("undo", agreed=True)["question"]["prompt"] == "Ready?"
    screen.saved.close()


def test_more_games_than_stay_open_can_be_played_at_once(folder):
    first, usual = begin(folder, DICE), sys.getswitchinterval()
    screens = [first, *(Screen(first.saved, book="own.rules", scenario="") for _ in range(9))]
    sys.setswitchinterval(1e-6)  # so that threads do meet
    try:
        with ThreadPoolExecutor(len(screens)) as pool:
            ends = list(pool.map(lambda screen: screen.play(*["yes"] * 10), screens))
    finally:
        sys.setswitchinterval(usual)
        first.saved.close()
    assert [sum("d6" in line["text"] for line in seen["log"]) for seen in ends] == [10] * 10


def test_in_a_hot_seat_a_correction_is_put_to_both_and_the_answer_is_logged(saved):
    red = Screen(saved, "red")
    words = "hand.red=[ambush] points.red=2"
    asked = red.do("edit", words)
    assert asked["barrier"] == "red asks to correct the position: something that you cannot see, points.red=2."
    red.viewer = asked["viewer"]
    assert red.do("refuse")["log"][-1]["text"].endswith("The players do not agree.")
    red.viewer = "red"
    red.do("look")
    red.viewer = red.do("edit", words)["viewer"]
    assert "ambush" not in json.dumps(red.do("edit", words, agreed=True))
    red.viewer = "red"
    told = [line["text"] for line in red.do("look")["log"]]
    assert "points.red: 0 → 2" in told and any(line.endswith("The players agree.") for line in told)


MARCH = """rulebook march
scenario intro: "march.yaml"
sides red, blue
terrain Ground:
    | name  | on  |
    | clear | hex |
unit Squad
sequence game():
    phase marching "Marching":
        for squad in every(Squad):
            squad.hex = choose squad.side "Where to?" from neighbors(squad.hex)
        goto marching
"""


def test_against_the_computer_the_log_marks_what_it_has_done_and_an_undo_lists_that(folder):
    (folder / "march.rules").write_text(MARCH)
    places = {"able": ("red", "0101"), "foe": ("blue", "0901"), "ogre": ("blue", "0905"), "troll": ("blue", "0909")}
    units = [{"id": name, "kind": "Squad", "side": side, "hex": place} for name, (side, place) in places.items()]
    (folder / "march.yaml").write_text(json.dumps({"map": {"columns": 9, "rows": 9}, "units": units}))
    with contextlib.closing(Saved(served_books([]), ".")) as saved:
        red = Screen(saved, reader=PLAYER, book="march.rules", seats={"blue": "random"})
        assert "since" not in red.sent[-1]
        seen = red.play("0102")
        lines = [each["text"].split(" moves")[0] for each in seen["log"] if each["tone"] != "heading"]
        assert lines == ["Able", "Since your last move", "Foe", "Ogre", "Troll"] and seen["since"]
        heading, first, *_, more, _ = red.do("undo")["barrier"].splitlines()
        assert [heading, first, more] == [
            "This would be taken back:",
            "• Able moves from 0101 to 0102.",
            "• and more (1)",
        ]
        assert "since" not in red.do("undo", agreed=True)
