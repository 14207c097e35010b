"""`diff` of a one-line tidying, beside loading both versions: `python -m benchmarks tidying`.

Both sides are whole processes with no cache, timed by the processor. The baseline loads and checks the two versions.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.ratios import Ratio, best_times, within
from rulesdsl.project.files import DISK
from rulesdsl.project.find import roots_of

LOAD = """import sys
from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.project.project import Project
collect_seldom()
books = [Project(each).book for each in sys.argv[1:]]"""
TIDYINGS = {
    "a define of gts_combat": ("gts_combat", "hexes <= 1", "hexes < 2"),
    "a step of tcs": ("tcs", "roll 2d6 >= 8", "roll 2d6 > 7"),
}


def python(*arguments: object) -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "RULESDSL_CACHE": cache}
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, env=environment)


def ratio(place: str, book: str, was: str, now: str) -> Ratio:
    (old,) = roots_of(DISK, book, ".")
    with tempfile.TemporaryDirectory() as folder:
        new = Path(shutil.copytree(old, Path(folder, book)))
        path = next(each for each in sorted(new.glob("*.rules")) if was in each.read_text(encoding="utf-8"))
        path.write_text(path.read_text(encoding="utf-8").replace(was, now, 1), encoding="utf-8")
        times = best_times(
            lambda: python("-m", "rulesdsl", "diff", old, new),  # its status is 0 only for `same`
            lambda: python("-c", LOAD, old, new),
            rounds=3,
            clock=lambda: sum(os.times()[2:4]),
        )
    return Ratio(f"`diff` of a tidying in {place}", "loading both versions", *times, within(2))


def ratios() -> list[Ratio]:
    return [ratio(place, *each) for place, each in TIDYINGS.items()]
