"""Work grows in step with the rules, the units and the moves. It is counted in lines of Python, never timed."""

import collections
import functools
import os
import sys

import pytest

import rulesdsl
from benchmarks import growth
from rulesdsl.engine.events import Changed
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import HOLDERS
from rulesdsl.formats.saves import Terms
from rulesdsl.play.bots.answering import LOOKAHEAD, RANDOM, bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import start_game
from rulesdsl.play.seats import Seats
from rulesdsl.play.views.side_view import View
from tests.books import project_of
from tests.games import game_of, typed

PACKAGE = os.path.dirname(rulesdsl.__file__)


def lines_run(work):
    """By the name of the file that they are in."""
    counts = collections.Counter()

    def note(frame, *_):
        counts[frame.f_code.co_filename] += 1
        return note

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: note if frame.f_code.co_filename.startswith(PACKAGE) else None)
    try:
        work()
    finally:
        sys.settrace(before)
    return collections.Counter({path.removeprefix(PACKAGE): count for path, count in counts.items()})


def test_a_chapter_costs_the_same_to_load_in_a_longer_rulebook():
    growth.loading(1)()
    short, long = (lines_run(growth.loading(chapters)) for chapters in (3, 18))
    for part in (
        "book/layers/stack",
        "book/schema",
        "engine/lower/effect_summary",
        "engine/lower/module",
        "engine/lower/statements",
    ):
        assert 0 < long[f"/{part}.py"] <= 7 * short[f"/{part}.py"], part


def test_a_secret_is_followed_down_a_chain_of_calls_once():
    def lowering(length):
        links = (f'flowchart f{n}(x: Int):\n    choose player "?" from [x]\n    f{n + 1}(x)\n' for n in range(length))
        ends = f"secret state s: Int = 0\nflowchart first(): f0(s)\nflowchart f{length}(x: Int): pass\n"
        return lines_run(lambda: project_of(ends + "".join(links)).program(Mode()))[
            "/book/analysis/secret_flow/expressions.py"
        ]

    assert 0 < lowering(50) <= 10.5 * lowering(5)


LONG = """
sides red, blue
secret state plan: Int per Side = 0
sequence game():
    phase only:
        while true:
            for side in every(Side): plan[side] = choose side "Which?" from [1, 2]
"""


def undo_and_look(game, view):
    game.go_back(len(game.moments) - 2)
    view.history(len(game.moments))


@pytest.mark.parametrize(
    "act",
    [
        lambda game, view: bot_answer(game, RANDOM),
        lambda game, view: bot_answer(game, LOOKAHEAD),
        lambda game, view: view.phase(),
        undo_and_look,
    ],
    ids=["random bot", "look-ahead bot", "phase", "undo"],
)
def test_late_in_a_game_things_cost_what_they_did_early(act):
    costs = []
    for moves in (330, 330 + 640):
        game = typed(game_of(LONG), *[1] * moves)
        view = View(game, "red")
        view.history()
        bot_answer(game, LOOKAHEAD)  # whatever is worked out once
        lines = lines_run(functools.partial(act, game, view))
        costs.append(
            sum(count for path, count in lines.items() if path.startswith("/play/") and "lookahead" not in path)
        )
    assert 0 < costs[1] <= 1.1 * costs[0]


def test_a_trace_of_marking_every_unit_shares_most_of_what_it_keeps():
    def kept(units):
        terms = Terms(scenario=growth.scenario_of(units, turns=1), seed=0)
        game = Game(start_game(project_of(growth.GAME.removeprefix("rulebook grown")), terms))
        seats = Seats(game, {"red": RANDOM, "blue": RANDOM}, own_dice=False)
        while seats.move_unasked():
            pass
        versions = [each.new for each in game.events() if isinstance(each, Changed) and each.cell[0] == HOLDERS]
        parts = {id(part): part for each in versions for part in (each, *each) if isinstance(part, tuple)}
        return sum(map(len, parts.values())) / units

    assert kept(400) < 1.5 * kept(100)
