"""What every row of `python -m benchmarks` is made of: a ratio, and a fair way to time its two sides.

A row is a module with `def ratios() -> list[Ratio]`, named in `ROWS` of `__main__.py`.
"""

import contextlib
import gc
import math
import time
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Literal

import attrs

from rulesdsl.base.garbage_collection import collect_seldom

Work = Callable[[], object]


@attrs.frozen
class Target:
    """At least `factor` times `faster` than the baseline, or else at most `factor` times its cost."""

    factor: float
    faster: bool


def faster(factor: float) -> Target:
    return Target(factor, faster=True)


def within(factor: float) -> Target:
    return Target(factor, faster=False)


@attrs.frozen
class Ratio:
    work: str
    beside: str
    ours: float
    baseline: float
    target: Target
    unit: Literal["seconds", "bytes"] = "seconds"

    @property
    def factor(self) -> float:
        """The way round that the target is stated."""
        return self.baseline / self.ours if self.target.faster else self.ours / self.baseline

    @property
    def met(self) -> bool:
        return self.factor >= self.target.factor if self.target.faster else self.factor <= self.target.factor


def best_times(
    *works: Work, rounds: int = 5, seconds: float = 2, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """The shortest time of each work, over at least `rounds` rounds and `seconds` seconds.

    The works take turns, so that a busy moment falls on all alike. The default clock is this process's processor time:
    work in other processes needs another. The collector stays on, as it is for users.
    """
    best = [math.inf] * len(works)
    deadline = time.monotonic() + seconds
    gc.collect()
    gc.freeze()  # or each work would pay for walking over what the others, and earlier rows, have loaded
    try:
        while rounds > 0 or time.monotonic() < deadline:
            rounds -= 1
            for place, work in enumerate(works):
                gc.collect()
                began = clock()
                work()
                best[place] = min(best[place], clock() - began)
    finally:
        gc.unfreeze()
    return best


@contextlib.contextmanager
def collecting_seldom() -> Iterator[None]:
    """Python's collector as the `rulesdsl` command sets it."""
    thresholds = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def peak_bytes(work: Work) -> int:
    """The most memory that the work holds at once, beyond what was there before it."""
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
