"""Random whole games, as `simulate` plays them, beside release 1.

The engines take turns, each time in a new process, and each game is given its best processor time.
"""

import json

from benchmarks.ratios import Ratio, faster
from benchmarks.release_1 import release_1, today, today_on_old_rules

# Each with the speed that is wanted, and how many games are played.
GAMES = (("gts_demo", 2.5, 100), ("tcs_demo", 2.5, 100), ("ffgd_demo", 2.5, 100), ("examples/bridges", 5, 40))
ROUNDS = 3

# Release 1 has `benchmarks.runs` too.
_PLAY = """
import gc, sys, time
from benchmarks.runs import Dice, Project, runs_of
gc.set_threshold(100_000)
runs, times = runs_of(Project(sys.argv[1]), "game", "intro"), []
for number in range(int(sys.argv[2])):
    began = time.process_time()
    runs.one(Dice.seeded(1, number))
    times.append(time.process_time() - began)
print(times)
"""


def ratios() -> list[Ratio]:
    found, engines = [], (release_1(), today_on_old_rules(), today())
    for book, wanted, count in GAMES:
        rounds = [
            [json.loads(it.python("-c", _PLAY, book, str(count)).output) for it in engines] for _ in range(ROUNDS)
        ]
        old, ours, current = (sum(map(min, *times)) / count for times in zip(*rounds, strict=True))
        found += [
            Ratio(f"a random game of {book}, by release 1's rules", "release 1", ours, old, faster(wanted)),
            Ratio("by today's rules", "release 1", current, old, faster(1)),
        ]
    return found
