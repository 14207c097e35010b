"""Serialises batches of runs for another process or machine, which needs none of the rulebook's files.

Every request carries the compiled rules and the scenario. So a worker holds nothing that could be lost with it, and
one that joins late needs no introduction. It remembers only the last rules and row, to spare itself unpacking them.
"""

import functools
import io
import pickle
import threading
import zlib
from collections.abc import Sequence
from typing import Any

import attrs

from rulesdsl.analysis.simulation.schedule import CrewLost
from rulesdsl.analysis.simulation.trials import Batch, Trial, play_batch
from rulesdsl.base.diagnostics import Code, Diagnostic, own_failure
from rulesdsl.engine.program import Program
from rulesdsl.kernel.board import Board
from rulesdsl.project.engine_version import engine_version

_UNPACKED = threading.local()  # a start fills itself as it is read, so a worker's threads cannot share one


class _Pickler(pickle.Pickler):
    """What is `shared` is left out, and goes by its place there."""

    def __init__(self, file: io.BytesIO, shared: Sequence[object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._places = {id(each): place for place, each in enumerate(shared)}

    def persistent_id(self, value: object) -> int | None:
        return self._places.get(id(value))

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Program):
            return Program, (value.compiled,)
        if isinstance(value, Board | Trial):  # without what it has worked out
            return functools.partial(type(value), **attrs.asdict(value, recurse=False)), ()
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: bytes, shared: Sequence[object]) -> None:
        super().__init__(io.BytesIO(zlib.decompress(packed)))
        self._shared = shared

    def persistent_load(self, place: int) -> object:
        return self._shared[place]


def _packed(value: object, shared: Sequence[object] = ()) -> bytes:
    _Pickler(file := io.BytesIO(), shared).dump(value)
    return zlib.compress(file.getvalue())


class Packer:
    """Mutable. What the rows of a sweep have in common is packed once."""

    def __init__(self) -> None:
        self._shared: list[object] = []
        self._rules = b""

    def pack(self, trials: Sequence[Trial], seed: int) -> "functools.partial[bytes]":
        """A function from a batch's numbers to the request for it."""
        parts = (each for trial in trials for each in (trial.program, trial.bots, trial.setup.board))
        shared: list[object] = [each for each in parts if each is not None]
        if list(map(id, shared)) != list(map(id, self._shared)):
            self._shared, self._rules = shared, _packed(shared)
        return functools.partial(_request, self._rules, _packed(list(trials), shared), seed)


def _request(rules: bytes, row: bytes, seed: int, numbers: range) -> bytes:
    return pickle.dumps((engine_version(), rules, row, seed, numbers))


def serve(request: bytes) -> bytes:
    """On a worker. The reply is a batch, or else what went wrong."""
    version, rules, row, seed, numbers = pickle.loads(request)
    if version != engine_version():
        return pickle.dumps(another_version("a worker"))
    try:
        if getattr(_UNPACKED, "rules", None) != rules:
            _UNPACKED.shared, _UNPACKED.rules, _UNPACKED.row = _Unpickler(rules, ()).load(), rules, None
        if _UNPACKED.row != row:
            _UNPACKED.trials, _UNPACKED.row = _Unpickler(row, _UNPACKED.shared).load(), row
        return pickle.dumps(play_batch(_UNPACKED.trials, seed, numbers))
    except Exception as error:
        return pickle.dumps(own_failure(error))


def batch_in(reply: bytes) -> Batch:
    """Raises CrewLost."""
    found: Batch | Diagnostic = pickle.loads(reply)
    if isinstance(found, Diagnostic):
        raise CrewLost(found)
    return found


def another_version(who: str) -> Diagnostic:
    note = "Its results could differ from this machine's."
    fix = "install the same version everywhere, and start the workers again"
    return Diagnostic(f"{who} has another version of rulesdsl, or of Python", notes=(note,), fix=fix, code=Code.SYSTEM)


def deadly(numbers: range) -> CrewLost:
    which = f"run {numbers.start}" if len(numbers) == 1 else f"runs {numbers.start} to {numbers[-1]}"
    fix = "see whether memory is running out; if so, use fewer workers, or lower `--limit items`"
    return CrewLost(Diagnostic(f"every worker that was given {which} died", fix=fix, code=Code.SYSTEM))
