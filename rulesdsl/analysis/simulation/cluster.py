"""Plays a study's batches on a dask.distributed cluster, whose scheduler gives a dead worker's batches to another."""

import contextlib
import functools
import importlib
import logging
import platform
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulesdsl.analysis.simulation.schedule import Awaited, CrewLost, Order
from rulesdsl.analysis.simulation.serialise import Packer, another_version, batch_in, deadly, serve
from rulesdsl.analysis.simulation.trials import Batch, Trial
from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.project.engine_version import engine_version

PATIENCE = 10.0  # seconds, for the scheduler to answer

_BATCHES_PER_THREAD = 4
_RECOUNT = 2.0  # seconds between looks at how many workers there are


class Cluster:
    """Mutable. Raises RulesError if it cannot be used."""

    seconds = 0.5

    def __init__(self, address: str) -> None:
        self._address, self._packer = address, Packer()
        self._dask = _library()
        self._threads, self._counted_at = 0, -_RECOUNT
        try:
            with warnings.catch_warnings(action="ignore"):  # about versions; those that matter are checked below
                self._client = self._dask.Client(address, timeout=PATIENCE, set_as_default=False)
        except Exception as error:  # a bad address, or something else listening there, can raise almost anything
            note = () if isinstance(error, OSError) else (f"dask says: {error}",)
            fix = "give the address that `dask scheduler` prints, such as `tcp://HOST:8786`"
            raise Code.SYSTEM.error(f"no dask scheduler answers at `{address}`", notes=note, fix=fix) from None
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    @property
    def window(self) -> int:
        return max(1, self._recount()) * _BATCHES_PER_THREAD

    def brief(self, trials: Sequence[Trial], seed: int) -> Order:
        request = self._packer.pack(trials, seed)

        def order(numbers: range) -> Awaited:
            with self._in_touch():
                future = self._client.submit(serve, request(numbers), pure=False)
            return functools.partial(self._awaited, future, numbers)

        return order

    def close(self) -> None:
        """The scheduler then forgets whatever has not begun."""
        with contextlib.suppress(OSError):
            self._client.close(timeout=PATIENCE)

    def _check(self) -> None:
        """A worker that joins later is checked by `serve`."""
        ours = platform.python_version()
        for worker, theirs in self._of_workers(platform.python_version).items():
            if str(theirs).split(".")[:2] != ours.split(".")[:2]:
                message = f"the worker at {worker} has Python {theirs}, and this is Python {ours}"
                raise Code.SYSTEM.error(message, fix="use the same minor version of Python everywhere")
        fix = "install this version of `rulesdsl[cluster]` there, and start it again"
        for worker, version in self._of_workers(engine_version).items():
            if isinstance(version, Exception):
                raise Code.SYSTEM.error(f"the worker at {worker} cannot load rulesdsl: {version}", fix=fix)
            if version != engine_version():
                raise RulesError(another_version(f"the worker at {worker}"))
        with self._in_touch():
            try:
                self._client.run_on_scheduler(engine_version)
            except ImportError as error:  # it unpacks every task that it is given
                raise Code.SYSTEM.error(f"the scheduler cannot load rulesdsl: {error}", fix=fix) from None

    def _of_workers(self, function: Callable[[], object]) -> dict[str, object]:
        with self._in_touch():
            answers = self._client.run(function, on_error="return")
        return {worker: each for worker, each in sorted(answers.items()) if not isinstance(each, OSError)}  # it died

    def _recount(self) -> int:
        if time.monotonic() >= self._counted_at + _RECOUNT:
            with self._in_touch():
                self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
            if not self._threads:
                reader_warnings.warn(
                    "the cluster has no workers, so the study waits for one",
                    "start one, or press Ctrl-C",
                    code=Code.SYSTEM,
                )
        return self._threads

    def _awaited(self, future: Any, numbers: range) -> Batch:
        while True:
            with self._in_touch():
                try:
                    return batch_in(future.result(_RECOUNT))
                except self._dask.KilledWorker:
                    raise deadly(numbers) from None
                except TimeoutError:
                    self._recount()

    @contextlib.contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except RulesError:
            raise
        except Exception as error:
            fix = "look at the logs of its scheduler and workers"
            note = f"dask says: {type(error).__name__}: {error}".splitlines()[0]
            message = f"the cluster at `{self._address}` failed"
            raise CrewLost(Diagnostic(message, notes=(note,), fix=fix, code=Code.SYSTEM)) from None


def _library() -> Any:
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        fix = 'install it, as the extra `cluster` does: pip install "dask[distributed]"'
        raise Code.SYSTEM.error("`--cluster` needs dask.distributed, which is not installed", fix=fix) from None
    for name in ("distributed", "distributed.client", "tornado"):  # they log tracebacks for what is reported here
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    return distributed
