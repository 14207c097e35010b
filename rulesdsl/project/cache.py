"""The disk cache of compiled programs, which lasts between commands.

An entry is found by what was asked for, and used only if the engine and every file it was made from are unchanged.
"""

import functools
import hashlib
import importlib.util
import os
import pickle
from pathlib import Path

from rulesdsl.base.bundled import GRAMMAR
from rulesdsl.engine.program import Compiled, Mode
from rulesdsl.project.manifest import Manifest
from rulesdsl.syntax import cache


@functools.cache
def engine_version() -> bytes:
    """A digest of our own source and of Python's bytecode format, so that no change can be forgotten.

    Line endings are no part of it, since git may give each machine of a cluster its own.
    """
    digest = hashlib.sha256(importlib.util.MAGIC_NUMBER + GRAMMAR.read_bytes().replace(b"\r\n", b"\n"))
    for folder, inner, names in os.walk(Path(__file__).parent.parent):  # every command pays for this, so no `rglob`
        inner[:] = sorted(set(inner) - {"__pycache__", "data"})
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(file.read().replace(b"\r\n", b"\n"))
    return digest.digest()


def _entry(spec: str, mode: Mode) -> str:
    return "program-" + hashlib.sha256(ascii((os.getcwd(), spec, mode)).encode()).hexdigest()[:32]


def recall(spec: str, mode: Mode) -> tuple[Manifest, Compiled] | None:
    stored = cache.read(_entry(spec, mode))
    if stored is None or not stored.startswith(engine_version()):
        return None
    try:
        manifest, compiled = pickle.loads(stored.removeprefix(engine_version()))
    except Exception:  # made with another release of a library, say: pickle can then raise anything
        return None
    return (manifest, compiled) if isinstance(compiled, Compiled) and manifest.is_current() else None


def remember(spec: str, manifest: Manifest, compiled: Compiled) -> None:
    cache.write(_entry(spec, compiled.mode), engine_version() + pickle.dumps((manifest, compiled)))
