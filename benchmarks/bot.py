"""How often the look-ahead bot beats the random one, and how long it thinks.

python -m benchmarks.bot [BOOK] [GAMES FOR EACH SIDE] [SCENARIO]
"""

import collections
import statistics
import sys
import time

from rulesdsl.engine.pauses import Draw, Ended, Roll
from rulesdsl.formats.saves import Terms
from rulesdsl.play.bots.answering import LOOKAHEAD, RANDOM, bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.project.project import Project


def play(project, scenario, side, seed, thinking):
    game = Game(start_game(project, Terms(scenario, seed=seed)))
    while (pause := game.waiting) is not None:
        if isinstance(pause, Roll | Draw):
            game.throw()
            continue
        began = time.process_time()
        answer = bot_answer(game, LOOKAHEAD if pause.side == side else RANDOM)
        thinking += [time.process_time() - began] * (pause.side == side)
        game.answer(answer)
    assert isinstance(game.now.stop, Ended), game.now.stop
    return game.now.stop.result


def main(book="gts_demo", games="20", scenario=None):
    project = Project(book)
    for side in project.schema.sides.members:
        thinking = []
        chosen = choose_scenario(project, scenario)
        results = collections.Counter(play(project, chosen, side, seed, thinking) for seed in range(int(games)))
        lost = results.total() - results[side] - results[None]
        print(
            f"{side}: won {results[side]}, drew {results[None]}, lost {lost} of {games}; {len(thinking):,} decisions, "
            f"mean {statistics.mean(thinking):.3f} s, longest {max(thinking):.2f} s of processor time",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
