"""How often the look-ahead bot beats the random one, and how long it thinks; as a row, beside release 1.

python -m benchmarks.bot [BOOK] [GAMES FOR EACH SIDE] [SCENARIO]
"""

import collections
import json
import statistics
import sys
import time

from benchmarks.ratios import Ratio, faster
from benchmarks.release_1 import release_1, today, today_on_old_rules
from rulesdsl.engine.pauses import Draw, Ended, Roll
from rulesdsl.formats.saves import Terms
from rulesdsl.play.bots.answering import LOOKAHEAD, RANDOM, bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.project.project import Project

# Release 1 has this module too, with the same `play`. This prints the bot's lead in wins, and its mean time.
_FOUR_GAMES = """
import gc
from benchmarks.bot import Project, choose_scenario, play
gc.set_threshold(100_000)
project, thinking, lead = Project("gts_demo"), [], 0
for side in project.schema.sides.members:
    results = [play(project, choose_scenario(project, None), side, seed, thinking) for seed in range(4)]
    lead += 2 * results.count(side) + results.count(None) - len(results)
print([lead, sum(thinking) / len(thinking)])
"""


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


def ratios() -> list[Ratio]:
    engines = release_1(), today_on_old_rules(), today()
    rounds = [[json.loads(engine.python("-c", _FOUR_GAMES).output) for engine in engines] for _ in range(2)]
    old, ours, current = map(min, *rounds)
    assert ours[0] >= old[0], "the bot wins less often than it did"
    return [
        Ratio("the look-ahead bot's mean decision, by release 1's rules", "release 1", ours[1], old[1], faster(3)),
        Ratio("by today's rules", "release 1", current[1], old[1], faster(1)),
    ]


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
