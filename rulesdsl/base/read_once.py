"""Keeps what was made of the latest text of each file, so that a process reads it once however often it is named.

Hundreds of examples use one scenario, `diff` loads a base under both versions, and the workbench loads every layer
again when one file is saved.
"""

import functools
from collections.abc import Callable
from typing import TypeVar

from rulesdsl.base.source import Source

Made = TypeVar("Made")

_MOST_FILES = 500


def read_once(read: Callable[[Source], Made]) -> Callable[[Source], Made]:
    """`read` must be pure, and nobody may change what it gives. An error is not kept."""

    @functools.lru_cache(maxsize=_MOST_FILES)
    def reader_of(_name: str) -> Callable[[Source], Made]:
        return functools.lru_cache(maxsize=2)(read)  # the two sides of a diff, but not all the edits of a long day

    @functools.wraps(read)
    def again(source: Source) -> Made:
        return reader_of(source.name)(source)

    return again
