"""`simulate --jobs 2` beside `--jobs 1`, as whole processes with a warm cache. It needs two idle cores.

Processor time, of the command and all its children, shows on a busy machine too what a second job costs: starting
the workers, sending the rules, and merging. Within 2 / 1.7 of one job's, it leaves room for the target.
"""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.ratios import Ratio, faster, within

STUDY = ["simulate", "gts_demo", "game", "--choices", "random", "--seed", "1", "--json"]
GAMES = 2_000
ROUNDS = 2


def _timed(cache: str, games: int, jobs: int) -> tuple[float, float, bytes]:
    """Wall time, processor time and output."""
    command = [sys.executable, "-m", "rulesdsl", *STUDY, "-n", str(games), "--jobs", str(jobs)]
    before, began = os.times(), time.perf_counter()
    done = subprocess.run(command, env=os.environ | {"RULESDSL_CACHE": cache}, stdout=subprocess.PIPE, check=True)
    wall, after = time.perf_counter() - began, os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return wall, used, done.stdout


def ratios() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as cache:
        _timed(cache, 1, 2)
        runs = [_timed(cache, GAMES, jobs) for _ in range(ROUNDS) for jobs in (1, 2)]
    walls, used, outputs = zip(*runs, strict=True)
    assert len(set(outputs)) == 1, "the results depend on the number of jobs"
    work = f"`simulate --jobs 2`, {GAMES} random games of gts_demo"
    return [
        Ratio(work, "`--jobs 1`", min(walls[1::2]), min(walls[::2]), faster(1.7)),
        Ratio("the same, in processor time", "`--jobs 1`", min(used[1::2]), min(used[::2]), within(1.17)),
    ]
