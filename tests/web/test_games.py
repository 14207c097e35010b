"""Games as the server holds them."""

import json

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.web.games import Move
from rulesdsl.web.saved import NewGame, Revisit, Saved
from rulesdsl.web.shelf import stock


@pytest.fixture
def saved(folder):
    games = Saved(stock([]), ".")
    yield games
    games.close()


class Screen:
    """One page, which keeps all that it is sent."""

    def __init__(self, saved, viewer="", game=None, **terms):
        self.saved, self.viewer, self.sent = saved, viewer, []
        self.game = game or saved.begin(NewGame(book="ford.rules", scenario="intro", seed=1, **terms))["game"]
        self.do("on")

    def do(self, do, text=None, **more):
        at = self.sent[-1]["at"] if self.sent else ""
        self.sent.append(self.saved.move(Move(game=self.game, do=do, text=text, at=at, viewer=self.viewer, **more)))
        return self.do("on") if self.sent[-1]["busy"] else self.sent[-1]

    def play(self, *answers):
        self.do("look")
        return [self.do("answer", answer) for answer in answers][-1]


def test_blue_is_sent_the_same_whatever_red_keeps_secret(saved):
    told = []
    for mine, hand in [("0301", "[ambush]"), ("0201", "[barrage]")]:
        red = Screen(saved, "red", more=f"hand.red={hand}")
        blue = Screen(saved, "blue", red.game)
        red.play(mine)
        blue.play("0402")
        red.play("none")
        blue.play("blues")
        blue.do("undo")
        blue.do("look", whole_log=True)
        saved.close()
        Screen(Saved(stock([]), "."), "blue", red.game).saved.close()
        saved = Saved(stock([]), ".")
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
    assert screen.do("undo")["barrier"] == "the other side's decision"
    assert screen.do("undo", agreed=True)["question"]["prompt"] == "Where do you lay your mine?"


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
    assert saved.origin(revisit) == {"scenario": "intro", "edited": False}
    path.write_text(
        path.read_text().replace("    step enter:", '    require place != hex("0203") else "mud"\n    step enter:')
    )
    assert saved.origin(revisit)["edited"]
    seen = Screen(saved, game=saved.replay(revisit)["game"]).sent[-1]
    assert "0203" in seen["notes"][0]
    assert (folder / screen.game).read_bytes() == before
