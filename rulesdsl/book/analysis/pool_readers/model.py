"""Readers, as checked code."""

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.pool_readers.folds import Fold


@attrs.frozen
class Place:
    """An item of a sorted pool that a term reads, as `local`."""

    pool: int
    ascending: bool
    index: code.Expr
    local: code.Local


@attrs.frozen
class Rounds:
    """There is a term for each `local` in `source`, and it reads these places."""

    local: code.Local
    source: code.Expr
    places: tuple[Place, ...]


@attrs.frozen
class Reader:
    """With no `rounds` there is a term for each die, in which its pool is a list of that die alone."""

    fold: Fold
    term: code.Expr
    rounds: Rounds | None
    total: int  # readers that share this number are added together


@attrs.frozen
class Readers:
    """Of one pool, or of several that are rolled one after another."""

    pools: tuple[code.Local, ...]
    sizes: tuple[code.Local, ...]  # stand for the count of each
    captured: tuple[code.Local, ...]  # the flowchart's own locals that the terms read, as they are at the first roll
    readers: tuple[Reader, ...]
    is_dealt: bool  # an item at a time, by a loop
    reads_world: bool
    may_be_shown: bool  # a pool may still be in use at a decision
