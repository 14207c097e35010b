"""The disk cache of compiled programs and of checked rules, which lasts between commands.

An entry is found by what was asked for, and used only if the engine and every file it was made from are unchanged.
"""

import contextlib
import hashlib
import io
import os
import pickle
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rulesdsl.base import disk_cache
from rulesdsl.engine.program import Compiled, Mode
from rulesdsl.project.engine_version import engine_stamp
from rulesdsl.project.manifest import Manifest

if TYPE_CHECKING:
    from rulesdsl.book.check import Checked


def recall(spec: str, mode: Mode) -> tuple[Manifest, Compiled] | None:
    return _recall(_entry("program", spec, mode), Manifest.is_current)


def recall_for(spec: str, manifest: Manifest, mode: Mode) -> Compiled | None:
    """If it was made from the same files as `manifest`, which need not be those on the disk."""
    found = _recall(_entry("program", spec, mode), lambda stored: stored.answers == manifest.answers)
    return found and found[1]


def remember(spec: str, manifest: Manifest, compiled: Compiled) -> None:
    _remember(_entry("program", spec, compiled.mode), manifest, lambda: pickle.dumps(compiled))


def recall_checked(spec: str, manifest: Manifest) -> "Checked | None":
    """As much as expressions need, if it was made from the same files as `manifest`."""
    found = _recall(_entry("checked", spec), lambda stored: stored.answers == manifest.answers)
    return found and found[1]


def remember_checked(spec: str, manifest: Manifest, checked: "Checked") -> None:
    entry = _entry("checked", spec)
    if not _recall(entry, lambda stored: stored.answers == manifest.answers, load=False):
        _remember(entry, manifest, checked.pickled_for_expressions)


def _entry(kind: str, spec: str, *asked: object) -> str:
    folder = "" if os.path.isabs(spec) else os.getcwd()
    return f"{kind}-" + hashlib.sha256(ascii((folder, spec, *asked)).encode()).hexdigest()[:32]


def _recall(entry: str, fits: Callable[[Manifest], bool], load: bool = True) -> tuple[Manifest, Any] | None:
    stored = disk_cache.read(entry)
    if stored is None or not stored.startswith(engine_stamp()):
        return None
    try:
        stream = io.BytesIO(stored.removeprefix(engine_stamp()))
        manifest = pickle.load(stream)
        return (manifest, load and pickle.load(stream)) if fits(manifest) else None
    except Exception:  # made with another release of a library, say: pickle can then raise anything
        return None


def _remember(entry: str, manifest: Manifest, pickled: Callable[[], bytes]) -> None:
    with contextlib.suppress(RecursionError):  # a long chain of declarations may be too deep for pickle
        disk_cache.write(entry, engine_stamp() + pickle.dumps(manifest) + pickled())
