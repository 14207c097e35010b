"""Keeps what was made of the latest text of each file, so that a process reads it once however often it is named.

Hundreds of examples use one scenario, `diff` loads a base under both versions, and the workbench loads every layer
again when one file is saved.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from rulesdsl.base.source import Source

Made = TypeVar("Made")

_MOST_FILES = 1_000


def read_once(read: Callable[[Source], Made]) -> Callable[[Source], Made]:
    """`read` must be pure, and nobody may change what it gives. An error is not kept."""

    @functools.wraps(read)
    def again(source: Source) -> Made:
        made: Made = _reader_of(read, source.name)(source)
        return made

    return again


def forget_files() -> None:
    """For whoever measures a cold load."""
    _reader_of.cache_clear()


@functools.lru_cache(maxsize=_MOST_FILES)
def _reader_of(read: Callable[[Source], Any], _name: str) -> Callable[[Source], Any]:
    return functools.lru_cache(maxsize=2)(read)  # the two sides of a diff, but not all the edits of a long day
