"""Processes that do the thinking, so that a long computation holds nobody up and can be stopped.

A job is a function of a `Desk` and a request, and changes nothing. A worker does one at a time. Asked to cancel, it
interrupts itself, which keeps its rulebooks loaded; if it does not come back soon, it is killed.
"""

import _thread
import multiprocessing
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from rulesdsl.base.collector import collect_seldom
from rulesdsl.base.diagnostics import Diagnostic, RulesError, own_failure
from rulesdsl.web.desk import Desk
from rulesdsl.web.shelf import Shelf

Asked = TypeVar("Asked")
Found = TypeVar("Found")
_Pipe: TypeAlias = Any  # its class depends on the platform

_MOST_WORKERS = 8
_MOST_IDLE = 2
_PATIENCE = 2.0  # seconds that a worker is given to cancel
_BEAT = 0.02


class Cancelled(BaseException):
    """Nobody is waiting for the answer any more."""


def _work(pipe: _Pipe, shelf: Shelf) -> None:
    collect_seldom()
    desk, jobs = Desk(shelf), queue.SimpleQueue[Any]()
    unwanted = threading.Event()
    busy = False  # no Event: the signal handler could find its lock held by the very code that it interrupts

    def listen() -> None:
        try:
            while True:
                if (job := pipe.recv()) is None:
                    unwanted.set()
                    _thread.interrupt_main()
                else:
                    unwanted.clear()
                    jobs.put(job)
        except (EOFError, OSError):
            os._exit(0)  # the server has gone

    def interrupt(*_: object) -> None:
        nonlocal busy
        if busy and unwanted.is_set():  # otherwise it is late, or is a Ctrl-C meant for the server
            busy = False
            raise Cancelled

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, request = jobs.get()
        try:
            busy = True
            outcome = None if unwanted.is_set() else _outcome(function, desk, request)
            busy = False
        except Cancelled:
            outcome = None
        pipe.send(outcome)


def _outcome(function: Callable[[Desk, Any], Any], desk: Desk, request: Any) -> tuple[Any, tuple[Diagnostic, ...]]:
    try:
        return function(desk, request), ()
    except RulesError as error:
        return None, error.diagnostics
    except Exception as error:
        return None, (own_failure(error),)


class _Worker:
    def __init__(self, shelf: Shelf) -> None:
        context = multiprocessing.get_context("spawn")  # the server has threads, which do not survive a fork
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, shelf), daemon=True)
        self._process.start()
        theirs.close()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    """Mutable, and safe to use from many threads."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, threading.Event] = {}
        self._lock = threading.Lock()

    def run(self, job: Callable[[Desk, Asked], Found], request: Asked, unwanted: threading.Event) -> Found:
        """Raises RulesError, or Cancelled once `unwanted` is set."""
        worker, outcome, sound = self._hire(unwanted), None, False
        try:
            worker.pipe.send((job, request))
            while not (worker.pipe.poll(_BEAT) or unwanted.is_set()):
                pass
            if not worker.pipe.poll():
                worker.pipe.send(None)
            if worker.pipe.poll(_PATIENCE):
                outcome, sound = worker.pipe.recv(), True
        except (EOFError, OSError):
            message = "the process that was working this out has died; it may have run out of memory"
            raise RulesError(Diagnostic(message, fix="try again, or ask for less")) from None
        finally:
            self._release(worker, sound)
        if outcome is None:
            raise Cancelled
        found: Found = outcome[0]
        if outcome[1]:
            raise RulesError(*outcome[1])
        return found

    def _hire(self, unwanted: threading.Event) -> _Worker:
        began = time.monotonic()
        while not unwanted.is_set():
            with self._lock:
                # One that is being cancelled has its rulebooks loaded, so it is worth a short wait.
                soon_free = any(each.is_set() for each in self._busy.values()) and time.monotonic() < began + 0.3
                if self._idle or not (soon_free or len(self._busy) >= _MOST_WORKERS):
                    worker = self._idle.pop() if self._idle else _Worker(self._shelf)
                    self._busy[worker] = unwanted
                    return worker
            time.sleep(_BEAT)
        raise Cancelled

    def _release(self, worker: _Worker, sound: bool) -> None:
        with self._lock:
            self._busy.pop(worker, None)
            self._idle += [worker] * sound
            spare = [*self._idle[:-_MOST_IDLE], *[worker] * (not sound)]
            del self._idle[:-_MOST_IDLE]
        for each in spare:
            each.kill()

    def close(self) -> None:
        with self._lock:
            workers, self._idle = [*self._idle, *self._busy], []
        for worker in workers:
            worker.kill()
