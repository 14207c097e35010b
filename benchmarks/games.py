"""Random whole games, as `simulate` plays them, beside release 1.

A game's time is the difference between a long study and a short one, each a whole process with a warm cache.
"""

import json

from benchmarks.ratios import Ratio, faster
from benchmarks.release_1 import Engine, release_1, today, today_on_old_rules

# Each with the speed that is wanted, and how many more games the long study has.
GAMES = (("gts_demo", 2.5, 200), ("tcs_demo", 2.5, 300), ("ffgd_demo", 2.5, 200), ("examples/bridges", 5, 80))
SHORT, ROUNDS = 100, 2


def _study(engine: Engine, book: str, runs: int) -> float:
    done = engine.rulesdsl("simulate", book, "game", "--choices", "random", "--seed", "1", "-n", str(runs), "--json")
    assert sum(outcome["count"] for outcome in json.loads(done.output)["outcomes"]) == runs
    return done.seconds


def ratios() -> list[Ratio]:
    found, engines = [], (release_1(), today_on_old_rules(), today())
    for book, wanted, more in GAMES:
        studies = [(engine, runs) for engine in engines for runs in (SHORT, SHORT + more)]
        rounds = [[_study(engine, book, runs) for engine, runs in studies] for _ in range(ROUNDS)]
        best = list(map(min, zip(*rounds, strict=True)))
        old, ours, current = ((long - short) / more for short, long in zip(best[::2], best[1::2], strict=True))
        found += [
            Ratio(f"a random game of {book}, by release 1's rules", "release 1", ours, old, faster(wanted)),
            Ratio("by today's rules", "release 1", current, old, faster(1)),
        ]
    return found
