"""Random games of examples/tic_tac_toe.rules, beside OpenSpiel's `python_tic_tac_toe`.

Both sides pick among the empty squares with the same dice, so game number n is the same game on each.
"""

from collections import Counter

import open_spiel.python.games.tic_tac_toe  # noqa: F401 (importing it registers the game)
import pyspiel

from benchmarks.ratios import Ratio, best_times, faster
from benchmarks.runs import ROOT, Runs, runs_of
from rulesdsl.engine.dice import Dice
from rulesdsl.project.project import Project

GAMES = 200
WINNERS = {1: "crosses", -1: "noughts", 0: None}  # by the first player's return


def in_rules() -> Runs:
    return runs_of(Project(str(ROOT / "examples" / "tic_tac_toe.rules")), "game")


def in_open_spiel() -> pyspiel.Game:
    return pyspiel.load_game("python_tic_tac_toe")


def winner(game: pyspiel.Game, dice: Dice) -> str | None:
    state = game.new_initial_state()
    while not state.is_terminal():
        squares = state.legal_actions()
        state.apply_action(squares[dice.below(len(squares))])
    return WINNERS[state.returns()[0]]


def ratios() -> list[Ratio]:
    runs, game = in_rules(), in_open_spiel()
    ours, theirs = best_times(
        lambda: runs.tally(0, GAMES), lambda: Counter(winner(game, Dice.seeded(0, number)) for number in range(GAMES))
    )
    beside = "OpenSpiel's python_tic_tac_toe"
    return [Ratio("a random game of tic-tac-toe", beside, ours / GAMES, theirs / GAMES, faster(5))]
