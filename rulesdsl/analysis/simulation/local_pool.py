"""Plays a study's batches in a pool of processes on this machine, and plays one again if its process dies."""

import concurrent.futures
import contextlib
import functools
import threading
from collections.abc import Sequence

from rulesdsl.analysis.simulation.schedule import Awaited, CrewLost, Order
from rulesdsl.analysis.simulation.serialise import Packer, batch_in, deadly, serve
from rulesdsl.analysis.simulation.trials import Batch, Trial
from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.pool import Pool, WorkerDied

_BATCHES_PER_JOB = 8
_ATTEMPTS = 4


class Jobs:
    """Mutable. The processes start at once, so that they load while the rules are being read."""

    seconds = 0.1

    def __init__(self, jobs: int) -> None:
        self.window = jobs * _BATCHES_PER_JOB
        self._packer = Packer()
        self._threads = concurrent.futures.ThreadPoolExecutor(jobs)
        self._pool = Pool(_load, most=jobs, most_idle=jobs)
        try:
            self._pool.fill()
        except OSError as error:
            self.close()
            raise _cannot_start(error) from None

    def brief(self, trials: Sequence[Trial], seed: int) -> Order:
        request = self._packer.pack(trials, seed)

        def order(numbers: range) -> Awaited:
            return functools.partial(_awaited, self._threads.submit(self._ask, request(numbers), numbers))

        return order

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)

    def _ask(self, request: bytes, numbers: range) -> bytes:
        for _ in range(_ATTEMPTS):
            try:
                return self._pool.run(_serve, request, threading.Event())
            except WorkerDied:
                continue
            except OSError as error:
                raise _cannot_start(error) from None
        raise deadly(numbers)


def _load() -> None:
    """A worker needs no state, but to find this function it imports all that it will need."""


def _serve(_: None, request: bytes) -> bytes:
    return serve(request)


def _cannot_start(error: OSError) -> CrewLost:
    return CrewLost(Diagnostic(f"cannot start a process: {error.strerror}", fix="use fewer jobs", code=Code.SYSTEM))


def _awaited(future: "concurrent.futures.Future[bytes]") -> Batch:
    while True:
        with contextlib.suppress(TimeoutError):  # on Windows, Ctrl-C cannot break into a wait
            return batch_in(future.result(0.2))
