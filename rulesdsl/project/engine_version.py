"""Tells one version of rulesdsl from another by its own source, so that no change can be forgotten."""

import functools
import hashlib
import importlib.util
import os
from collections.abc import Iterator
from pathlib import Path

from rulesdsl.base.bundled import GRAMMAR


@functools.cache
def engine_version() -> bytes:
    """The same on every machine of a cluster. Line endings are no part of it, since git may give each its own."""
    return _digest(b"".join(Path(path).read_bytes().replace(b"\r\n", b"\n") for path in _own_files()))


@functools.cache
def engine_stamp() -> bytes:
    """For this installation alone. Every command pays for it, so it goes by sizes and times, as Python's cache does."""
    stamps = [(found.st_size, found.st_mtime_ns) for found in map(os.stat, _own_files())]
    return _digest(ascii((__file__, stamps)).encode())


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(importlib.util.MAGIC_NUMBER + data).digest()


def _own_files() -> Iterator[str]:
    yield str(GRAMMAR)
    for folder, inner, names in os.walk(Path(__file__).parent.parent):
        inner[:] = sorted(set(inner) - {"__pycache__", "data"})
        yield from (f"{folder}{os.sep}{name}" for name in sorted(names) if name.endswith(".py"))
