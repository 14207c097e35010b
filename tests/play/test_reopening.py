"""A long game opens from a late checkpoint, and is then the game that a replay from its start gives."""

import contextlib
import random

import pytest

from rulesdsl.engine.pauses import Decision
from rulesdsl.formats import save_files, saves
from rulesdsl.play.bots.answering import RANDOM
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.saves import reopening
from rulesdsl.play.saves.packed_rules import pack
from rulesdsl.play.seats import Seats
from rulesdsl.project.project import Project
from rulesdsl.wording.catalogue import UNTRANSLATED
from rulesdsl.workbench.play.open_game import OpenGame
from rulesdsl.workbench.play.replies import sequences_seen
from rulesdsl.workbench.reader import Interpreter
from tests.books import project_of

RAIDS = """
    sides red, blue
    state turn: Int = 1
    state loot: Int per Side = 0
    secret state hoard: Int per Side = 0
    define is_dry() -> Bool asks "Is it dry?":
        return true
    sequence game() -> maybe Side:
        phase raid:
            for side in every(Side):
                if ask side "Raid?": loot[side] += roll d6
                secret side: hoard[side] += roll d20
        phase rest if turn < 30:
            turn += 1
            goto raid
        phase count: return red if loot[red] > loot[blue] else blue
"""


@pytest.fixture(autouse=True)
def _every_game_is_long(monkeypatch):
    monkeypatch.setattr(reopening, "_FEWEST_SKIPPED", 1)
    monkeypatch.setattr(reopening, "_FEWEST_READ", 10)


def bots(game):
    return Seats(game, dict.fromkeys(game.start.program.schema.sides.members, RANDOM), own_dice=False)


def saved(project, path, moves, meddle=lambda game: None):
    terms = saves.Terms(choose_scenario(project, None), seed=4)
    with contextlib.closing(save_files.create(str(path), saves.Header(terms, pack(project)))) as file:
        game = Game(start_game(project, terms), file.add)
        for _ in range(moves):
            meddle(game)
            assert bots(game).move_unasked()
    game.journal.record = lambda entries: None
    return game


def reopened(game, path):
    late, slips = reopening.resume_late(game.start, save_files.read_save(str(path)), str(path), lambda entries: None)
    assert slips == []
    return late


def the_rest(game):
    seats, first = bots(game), len(game.moments)
    while seats.move_unasked():
        pass
    return [(moment.move, moment.sequel) for moment in game.moments[first:]], game.world.changes(), game.result


def shown(game, side):
    window = OpenGame(game, None, None, []).window(side, Interpreter(False, UNTRANSLATED))
    question = window.narrator.question()
    return window.heading(), sequences_seen(window), window.scene(""), question and question.prompt


@pytest.mark.parametrize(("book", "moves"), [("gts_demo", 120), ("tcs_demo", 70), ("ffgd_demo", 120)])
def test_a_demo_looks_and_goes_on_as_it_would_have(book, moves, tmp_path):
    game = saved(Project(book), tmp_path / "game.jsonl", moves)
    late = reopened(game, tmp_path / "game.jsonl")
    assert late.unread and len(late.moments) == len(game.moments)
    assert len(late.events()) < len(game.events())
    for side in game.start.program.schema.sides.members:
        assert shown(late, side) == shown(game, side)
    assert the_rest(late)[0] == the_rest(game)[0]


def test_secret_rolls_standing_answers_and_undos_are_kept(tmp_path):
    rng = random.Random(1)

    def meddle(game):
        moment = len(game.moments)
        if isinstance(game.waiting, Decision) and not any(
            each.side == game.waiting.side for each in game.now.game.standing
        ):
            game.always(True, None)
        elif moment == 30:
            game.lift("red", None)
        elif moment > 5 and rng.random() < 0.1:
            game.go_back(moment - 3)

    game = saved(project_of(RAIDS), tmp_path / "game.jsonl", 130, meddle)
    late = reopened(game, tmp_path / "game.jsonl")
    assert late.unread and len(late.now.game.standing) == 2
    assert late.now.game == game.now.game
    assert the_rest(late) == the_rest(game)


def test_the_early_moves_are_read_when_they_are_asked_for(tmp_path):
    game = saved(project_of(RAIDS), tmp_path / "game.jsonl", 100)
    late = reopened(game, tmp_path / "game.jsonl")
    assert late.events() != game.events()
    late.read_skipped()
    assert late.unread is None and late.events() == game.events()


def test_an_undo_can_go_back_past_the_checkpoint(tmp_path):
    game = saved(project_of(RAIDS), tmp_path / "game.jsonl", 100)
    late, file, _, _ = reopening.reopen(str(tmp_path / "game.jsonl"))
    with contextlib.closing(file):
        for each in (game, late):
            seats = Seats(each, {"blue": RANDOM}, own_dice=False)
            for _ in range(8):
                each.go_back(seats.undo_plan().index)
    assert late.unread is None and late.world.changes() == game.world.changes()
    assert reopened(game, tmp_path / "game.jsonl").world.changes() == game.world.changes()


def test_a_game_in_which_a_fact_was_given_is_read_whole(tmp_path):
    game = saved(
        project_of(RAIDS), tmp_path / "game.jsonl", 100, lambda it: len(it.moments) == 3 and it.edit(["is_dry=no"])
    )
    assert reopened(game, tmp_path / "game.jsonl").unread is None


def test_a_limit_is_raised_on_a_saved_game_for_good(cli, write_book, tmp_path):
    book = write_book(
        "sides red, blue\nstate n: Int = 0\nsequence game() -> maybe Side:\n    phase toil:\n"
        '        if ask red "Begin?":\n            for each in 1..900: n += 1\n        if ask red "Stop?": return red\n'
        "        return none\n"
    )
    save = tmp_path / "game.jsonl"
    assert "--limit work=" in cli("play", book, "--save", save, "--limit", "work=500", typed=["yes"]).err
    assert f"{save} --limit work=5000`" in cli("play", save, "--player").out
    assert "can only be raised" in cli("play", save, "--limit", "work=400").err
    assert cli("play", save, "--limit", "work=2000000", typed=["yes"]).status == 0
    assert cli("replay", save, "--json").json["result"] == "red"
