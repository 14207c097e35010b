"""Whole games at the size of real ones, beside the same with a tenth of the counters; and reopening such a game.

Each game is played by random bots under the default limits, in a process of its own, as `play` plays it: traced, and
saved as it goes. The small scenario's figures are the medians of three games.

python -m benchmarks.full_size BOOK ACROSS DOWN SEED SAVE
"""

import itertools
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.ratios import Ratio, within
from benchmarks.release_1 import today
from benchmarks.tiles import tiled
from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.engine.pauses import Choice, Ended
from rulesdsl.formats import save_files, saves
from rulesdsl.play.bots.answering import RANDOM
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import start_game
from rulesdsl.play.saves.packed_rules import pack
from rulesdsl.play.seats import Seats
from rulesdsl.project.project import Project

# Each with the tiles of the large scenario and of the small, and what the large one holds.
GAMES = (("gts_demo", (3, 4), (1, 1), "1,200 GTS counters", "100"), ("tcs_demo", (4, 5), (1, 2), "340 TCS units", "34"))
SMALL_GAMES = 3


def play(book: str, across: int, down: int, seed: int, path: str) -> list[float]:
    """The time from each decision to the next."""
    project = Project(book)
    terms = saves.Terms(tiled(book, across, down), seed=seed)
    game = Game(start_game(project, terms), save_files.create(path, saves.Header(terms, pack(project))).add)
    seats = Seats(game, dict.fromkeys(project.schema.sides.members, RANDOM), own_dice=False)
    times = [time.process_time()]
    while seats.move_unasked():
        times += [time.process_time()] * isinstance(game.waiting, Choice)
    assert isinstance(game.now.stop, Ended), game.now.stop
    return [after - before for before, after in itertools.pairwise(times)]


def _played(book: str, tiles: tuple[int, int], seed: int, save: Path) -> tuple[float, float, float]:
    """The mean decision, the worst, and the peak of memory."""
    done = today().python("-m", "benchmarks.full_size", book, *map(str, tiles), str(seed), str(save))
    mean, worst = json.loads(done.output)
    return mean, worst, done.peak


def _reopening(folder: Path, save: Path) -> Ratio:
    """The save is cut off halfway between its last long phase's checkpoint and the next."""
    header, *lines = save.read_bytes().splitlines(keepends=True)
    places = [place for place, line in enumerate(lines) if line.startswith(b'{"kind":"checkpoint"')]
    phases = list(itertools.pairwise(places))
    longest = max(end - start for start, end in phases)
    start, end = next((start, end) for start, end in reversed(phases) if end - start > longest / 4)
    late, scenario = folder / "late.jsonl", folder / "scenario.yaml"
    late.write_bytes(b"".join([header, *lines[: (start + end) // 2]]))
    scenario.write_text(json.loads(header)["terms"]["scenario"]["text"], encoding="utf-8")
    starting = ["play", "gts_demo", "--scenario", str(scenario), "--save"]
    rounds = [
        (today().rulesdsl("play", str(late)).seconds, today().rulesdsl(*starting, str(folder / f"{n}.jsonl")).seconds)
        for n in range(2)
    ]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return Ratio("reopening that GTS game in the middle of its last turn", "starting it", ours, theirs, within(1.5))


def ratios() -> list[Ratio]:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        for book, large, small, work, few in GAMES:
            save = Path(scratch, f"{book}.jsonl")
            ours = _played(book, large, 5, save)
            games = [_played(book, small, 5 + n, Path(scratch, f"{book}_{n}.jsonl")) for n in range(SMALL_GAMES)]
            mean, worst, peak = map(statistics.median, zip(*games, strict=True))
            found += [
                Ratio(f"a game with {work}: the mean decision", f"with {few}", ours[0], mean, within(3)),
                Ratio("the worst decision", f"with {few}", ours[1], worst, within(10)),
                Ratio("memory", f"with {few}", ours[2], peak, within(10), "bytes"),
            ]
            found += [_reopening(Path(scratch), save)] if book == "gts_demo" else []
    return found


if __name__ == "__main__":
    collect_seldom()
    book_, across_, down_, seed_, path_ = sys.argv[1:]
    decisions = play(book_, int(across_), int(down_), int(seed_), path_)
    print(json.dumps([statistics.mean(decisions), max(decisions)]))
