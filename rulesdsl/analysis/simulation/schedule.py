"""The batch scheduler: hands runs to a `Crew` of workers, a bounded window at a time, and counts them in order."""

import collections
import contextlib
import functools
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeAlias

import attrs

from rulesdsl.analysis.simulation.counts import StudyCounts
from rulesdsl.analysis.simulation.trials import Batch, FailedRun, Trial, ends_study, play_batch
from rulesdsl.base.diagnostics import RulesError

Awaited: TypeAlias = Callable[[], Batch]  # waits for a batch that has been handed out
Order: TypeAlias = Callable[[range], Awaited]  # hands one out

LARGEST_BATCH = 10_000
_GROWTH = 4  # from one batch to the next, in case the first few runs were quick by luck


class Crew(Protocol):
    """The workers that play batches: this process, a local pool or a cluster."""

    seconds: float  # that a batch should take: enough to be worth sending, and little to lose

    @property
    def window(self) -> int:
        """How many batches may be in flight: enough that the others keep busy while one worker has a long game."""

    def brief(self, trials: Sequence[Trial], seed: int) -> Order: ...


class Alone:
    """This process, as a crew."""

    seconds = 0.1
    window = 1

    def brief(self, trials: Sequence[Trial], seed: int) -> Order:
        return lambda numbers: functools.partial(play_batch, trials, seed, numbers)


class CrewLost(RulesError):
    """The crew cannot go on. What has been counted is sound."""


class Hopeless(Exception):
    """So many games have failed that the study is given up."""


class Halted(Exception):
    """A run failed in a way that leaves nothing to report."""

    def __init__(self, counts: StudyCounts, version: int, number: int, failed: FailedRun) -> None:
        self.counts, self.version, self.number, self.failed = counts, version, number, failed


@attrs.define
class _Row:
    """Mutable. One situation of a sweep."""

    trials: Sequence[Trial]
    counts: StudyCounts
    size: int = 1  # of the next batch


def conduct(
    rows: Iterable[tuple[Sequence[Trial], StudyCounts]],
    seed: int,
    runs: int,
    crew: Crew,
    advance: Callable[[int], None],
) -> None:
    """Fill each row's counts. Raises Halted, Hopeless, CrewLost and KeyboardInterrupt, and always leaves them sound."""
    flying: collections.deque[tuple[_Row, range, Awaited]] = collections.deque()

    def land() -> None:
        row, numbers, awaited = flying.popleft()
        batch = awaited()
        with _uninterrupted():
            _count(row, batch)
        fitting = int(len(numbers) * crew.seconds / max(batch.seconds, 1e-9))
        row.size = max(1, min(fitting, max(row.size, len(numbers) * _GROWTH), LARGEST_BATCH))
        advance(len(numbers))

    for trials, counts in rows:
        row, order, given = _Row(trials, counts), crew.brief(trials, seed), 0
        while given < runs:
            # Towards the end batches shrink, so that all workers finish together.
            numbers = range(given, given + min(row.size, -((given - runs) // crew.window)))
            flying.append((row, numbers, order(numbers)))
            given = numbers.stop
            while len(flying) >= crew.window:
                land()
    while flying:
        land()


def _count(row: _Row, batch: Batch) -> None:
    for alike in batch.alike:
        failures = [(version, each) for version, each in enumerate(alike.finishes) if isinstance(each, FailedRun)]
        for version, failed in failures:
            if ends_study(row.trials[version], failed):
                raise Halted(row.counts, version, alike.first, failed)
        row.counts.add(alike)
        if failures and row.counts.is_hopeless:
            raise Hopeless


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts Ctrl-C off, since half a batch would be just the outcomes that came up first in it."""
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt
