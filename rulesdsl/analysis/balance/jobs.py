"""A crew of processes on this machine.

They are plain subprocesses, not a `multiprocessing` pool, which is broken for good by one death, and whose children
hear Ctrl-C while they start. Each is a fresh interpreter on every platform, in a process group of its own, and is
looked after by a thread here that starts another if it dies.
"""

import concurrent.futures
import contextlib
import functools
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import TypeAlias

from rulesdsl.analysis.balance.parcels import Packer, batch_in, deadly
from rulesdsl.analysis.balance.schedule import Awaited, CrewLost, Order
from rulesdsl.analysis.balance.trials import Batch, Trial
from rulesdsl.base.diagnostics import Diagnostic

_Process: TypeAlias = "subprocess.Popen[bytes]"

_BATCHES_PER_JOB = 8
_ATTEMPTS = 4


class Jobs:
    """Mutable. The processes start at once, so that they load while the rules are being read."""

    seconds = 0.1

    def __init__(self, jobs: int) -> None:
        self.window = jobs * _BATCHES_PER_JOB
        self._packer = Packer()
        self._threads = concurrent.futures.ThreadPoolExecutor(jobs)
        self._lock = threading.Lock()  # so that nothing is started once `close` has begun
        self._closed = False
        self._living: set[_Process] = set()
        self._idle: queue.SimpleQueue[_Process] = queue.SimpleQueue()
        try:
            for _ in range(jobs):
                self._idle.put(self._start())
        except BaseException:
            self.close()
            raise

    def brief(self, trials: Sequence[Trial], seed: int) -> Order:
        request = self._packer.pack(trials, seed)

        def order(numbers: range) -> Awaited:
            return functools.partial(_awaited, self._threads.submit(self._ask, request(numbers), numbers))

        return order

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._living:
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in list(self._living):
            self._bury(process)

    def _start(self) -> _Process:
        command = [sys.executable, "-P", "-m", "rulesdsl.analysis.balance.worker"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # so that it finds this very rulesdsl
        with self._lock:
            if self._closed:
                raise concurrent.futures.CancelledError
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            except OSError as error:
                raise CrewLost(Diagnostic(f"cannot start a process: {error.strerror}", fix="use fewer jobs")) from None
            self._living.add(process)
        return process

    def _bury(self, process: _Process) -> None:
        with contextlib.suppress(OSError), process:  # which closes its pipes, and waits for it
            process.kill()
        process.wait()
        with self._lock:
            self._living.discard(process)

    def _ask(self, request: bytes, numbers: range) -> bytes:
        process = self._idle.get()
        try:
            for _ in range(_ATTEMPTS):
                assert process.stdin and process.stdout
                try:
                    pickle.dump(request, process.stdin)
                    process.stdin.flush()
                    reply: bytes = pickle.load(process.stdout)
                    return reply
                except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                    self._bury(process)
                    process = self._start()
            raise deadly(numbers)
        finally:
            self._idle.put(process)


def _awaited(future: "concurrent.futures.Future[bytes]") -> Batch:
    while True:
        with contextlib.suppress(TimeoutError):  # on Windows, Ctrl-C cannot break into a wait
            return batch_in(future.result(0.2))
