"""Runs jobs in a pool of worker processes, for the workbench and for `simulate --jobs`.

A job is a function of a worker's state and a request. A worker does one at a time. Asked to cancel, it interrupts
itself, which keeps its state; if it does not come back soon, it is killed. A death costs only the job in hand.

Workers are plain subprocesses, each a fresh interpreter in a process group of its own, so that none hears Ctrl-C even
while it starts. The pools of `multiprocessing`, pebble and loky can stop a running job only by killing its worker.
"""

import _thread
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import IO, Any, Generic, NoReturn, TypeVar

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, own_failure
from rulesdsl.base.garbage_collection import collect_seldom

State = TypeVar("State")
Asked = TypeVar("Asked")
Found = TypeVar("Found")

WORKER_PROGRAM = "from rulesdsl.base.pool import work; work()"
_CANCEL = None  # sent in place of a job
_PATIENCE = 2.0  # seconds that a worker is given to cancel
_WORTH_WAITING = 0.3  # seconds, for a worker that is being cancelled and has its state ready
_BEAT = 0.02


class Cancelled(BaseException):
    """Nobody is waiting for the answer any more."""


class WorkerDied(RulesError):
    def __init__(self) -> None:
        message = "the process that was working this out has died; it may have run out of memory"
        super().__init__(Diagnostic(message, fix="try again, or ask for less", code=Code.SYSTEM))


class Pool(Generic[State]):
    """Mutable, and safe to use from many threads. Each worker calls `setup` once, for its state."""

    def __init__(self, setup: Callable[[], State], most: int, most_idle: int) -> None:
        self._setup, self._most, self._most_idle = setup, most, most_idle
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, threading.Event] = {}
        self._closed = False
        self._lock = threading.Lock()

    def fill(self) -> None:
        """Starts workers before any is needed. Raises OSError."""
        with self._lock:
            while len(self._idle) < self._most_idle:
                self._idle.append(_Worker(self._setup))

    def run(self, job: Callable[[State, Asked], Found], request: Asked, unwanted: threading.Event) -> Found:
        """Raises RulesError, Cancelled once `unwanted` is set or the pool closed, or OSError if no worker can start."""
        worker = self._hire(unwanted)
        try:
            found: Found | BaseException = worker.ask((job, request), unwanted)
        except BaseException:
            worker.kill()
            raise
        finally:
            self._release(worker)
        if isinstance(found, BaseException):
            raise found
        return found

    def close(self) -> None:
        with self._lock:
            workers, self._idle, self._closed = [*self._idle, *self._busy], [], True
        for worker in workers:
            worker.kill()

    def _hire(self, unwanted: threading.Event) -> "_Worker":
        deadline = time.monotonic() + _WORTH_WAITING
        while True:
            with self._lock:
                if self._closed or unwanted.is_set():
                    raise Cancelled
                while self._idle and not self._idle[-1].is_alive:
                    self._idle.pop().kill()
                soon_free = time.monotonic() < deadline and any(each.is_set() for each in self._busy.values())
                is_ready = bool(self._idle) and (self._idle[-1].has_worked or not soon_free)
                if is_ready or not (soon_free or len(self._busy) >= self._most):
                    worker = self._idle.pop() if self._idle else _Worker(self._setup)
                    self._busy[worker] = unwanted
                    return worker
            time.sleep(_BEAT)

    def _release(self, worker: "_Worker") -> None:
        with self._lock:
            del self._busy[worker]
            if worker.is_alive:
                self._idle.append(worker)
            spare, self._idle = self._idle[: -self._most_idle], self._idle[-self._most_idle :]
        for each in spare:
            each.kill()


class _Worker:
    """Mutable. One process, as the pool sees it."""

    def __init__(self, setup: Callable[[], object]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", WORKER_PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # so that it finds this very rulesdsl
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.has_worked = False  # until it has, its state has nothing ready
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()  # on Windows, a pipe cannot be read with a timeout
        self._send(setup)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, message: object, unwanted: threading.Event) -> Any:
        """What the job returned or raised. If this itself raises, the worker is of no more use."""
        self.has_worked = True
        self._send(message)
        while not unwanted.is_set():
            with contextlib.suppress(queue.Empty):
                return self._reply(_BEAT)
        self._send(_CANCEL)
        try:
            return self._reply(_PATIENCE)
        except queue.Empty:
            raise Cancelled from None

    def kill(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        data = pickle.dumps(message)
        with contextlib.suppress(OSError, ValueError):  # it has died, as `_read` will tell
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _reply(self, seconds: float) -> Any:
        reply = self._replies.get(timeout=seconds)
        if isinstance(reply, WorkerDied):
            raise reply
        return reply

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, contextlib.suppress(Exception):  # a pickle cut short can raise anything
            while True:
                self._replies.put(pickle.load(pipe))
        self._replies.put(WorkerDied())


def work() -> NoReturn:
    """The program of a worker. It ends when its input does, even in the middle of a job."""
    collect_seldom()
    requests, replies = _private_pipes()
    jobs, unwanted = queue.SimpleQueue[Any](), threading.Event()
    busy = False  # no Event: the signal handler could find its lock held by the very code that it interrupts

    def interrupt(_signal: int, frame: FrameType | None) -> None:
        nonlocal busy
        if not (busy and unwanted.is_set()):  # it is late
            return
        if _is_importing(frame):
            _thread.start_new_thread(_interrupt_soon, ())
        else:
            busy = False
            raise Cancelled

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=_listen, args=(requests, jobs, unwanted), daemon=True).start()
    setup = jobs.get()
    state = setup()
    while True:
        job, request = jobs.get()
        try:
            busy = True
            outcome = Cancelled() if unwanted.is_set() else _outcome(job, state, request)
            busy = False
        except Cancelled:
            outcome = Cancelled()
        try:
            replies.write(pickle.dumps(outcome))
            replies.flush()
        except OSError:
            os._exit(0)


def _is_importing(frame: FrameType | None) -> bool:
    """A package whose import is cut short lacks its modules ever after, which would spoil every later job."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _interrupt_soon() -> None:
    time.sleep(_BEAT)
    _thread.interrupt_main()


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Takes standard input and output for the pool alone, so that nothing that a job prints or starts touches them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _listen(requests: IO[bytes], jobs: "queue.SimpleQueue[Any]", unwanted: threading.Event) -> None:
    try:
        while True:
            if (message := pickle.load(requests)) is _CANCEL:
                unwanted.set()
                _thread.interrupt_main()
            else:
                unwanted.clear()
                jobs.put(message)
    finally:
        os._exit(0)


def _outcome(job: Callable[[Any, Any], object], state: object, request: object) -> object:
    try:
        return job(state, request)
    except RulesError as error:
        return RulesError(*error.diagnostics)  # a subclass may not survive pickling
    except Exception as error:
        return RulesError(own_failure(error))
