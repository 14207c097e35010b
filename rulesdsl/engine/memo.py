"""What a run remembers of its pure results, so that it pays only for what has changed.

Results lie on *shelves*, one for each define or guard. A shelf is thrown away, never emptied, when a slot that its code
can read is written. So a fork may share its world's shelves: each stays true of both for as long as both hold it.
`runtime/recall.py` keeps the dearest results beyond that, by the very cells that they read.
"""

import collections
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from rulesdsl.kernel.world import HEX

Keys: TypeAlias = frozenset[str]  # of slots
Shelf: TypeAlias = dict[Any, Any]

# These stand among the keys of slots, for which units are in play and which records.
UNITS, RECORDS = "units", "records"
UNIT_ROSTERS, RECORD_ROSTERS = -1, -2  # the shelves of `every`
GRIDS = -3  # and that of the units by where they stand, which a move brings up to date
_BUILT_IN = {UNIT_ROSTERS: frozenset([UNITS]), RECORD_ROSTERS: frozenset([RECORDS]), GRIDS: frozenset([UNITS, HEX])}

_FEW_READERS = 8
_MOST_WORK = 10_000_000  # whose results are held, which bounds the memory that they take
_MOST_RESULTS = 300_000
_LONG_WORK = 10_000  # after which they are counted


class Memo(collections.defaultdict[Hashable, Shelf]):
    """Mutable. Each shelf by its name."""

    __slots__ = ("past", "shelving", "work")

    shelving: "Shelving"
    past: dict[Hashable, Any]  # see `runtime.recall`; forks share it
    work: int

    def fork(self) -> "Memo":
        twin = Memo(dict, self)
        twin.shelving, twin.past, twin.work = self.shelving, self.past, self.work
        return twin

    def resting_on(self, keys: Keys) -> Shelf:
        """A shelf for whatever else depends on those slots alone."""
        if keys not in self.shelving.lasting:
            self.shelving.lasting.add(keys)
            self.shelving.add(keys, keys)
        return self[keys]

    def drop(self, key: str) -> None:
        """That slot has been written."""
        if readers := self.shelving.readers.get(key):
            for name in readers if len(readers) < _FEW_READERS else readers.intersection(self):
                if name in self:
                    del self[name]

    def age(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK or (work > _LONG_WORK and sum(map(len, self.values())) > _MOST_RESULTS):
            self.forget()

    def forget(self) -> None:
        self.clear()
        self.past, self.work = {}, 0


class Shelving:
    """Which shelves a program has, and the slots on which each rests. Mutable: a running program may add more."""

    def __init__(self, shelves: Mapping[int, Keys], lasting: Iterable[int]) -> None:
        self.readers: dict[str, set[Hashable]] = {}
        self.lasting: set[Hashable] = {*_BUILT_IN, *lasting}  # seldom thrown away, or dear to fill
        for name, keys in {**shelves, **_BUILT_IN}.items():
            self.add(name, keys)

    def new_memo(self, sort: type[Memo] = Memo) -> Memo:
        memo = sort(dict)
        memo.shelving, memo.past, memo.work = self, {}, 0
        return memo

    def add(self, name: Hashable, keys: Keys) -> None:
        for key in keys:
            self.readers.setdefault(key, set()).add(name)


class _Forgetful(Memo):
    __slots__ = ()

    def __missing__(self, name: Hashable) -> Shelf:
        return {}

    def fork(self) -> Memo:
        return self


# That of a world which no machine runs, and which may therefore be written to as any dictionary is.
NO_MEMO = Shelving({}, ()).new_memo(_Forgetful)
