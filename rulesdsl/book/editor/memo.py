"""The cache that one check of a rulebook hands on to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

S = TypeVar("S")
T = TypeVar("T")

CHECKS_REMEMBERED = 6


class Memo:
    """Mutable. It forgets whatever the last few checks had no use for."""

    def __init__(self) -> None:
        self.round = 0
        self.bits: dict[str, int] = {}  # of `Writes`: a name keeps its bit, so that two checks' sets can be compared
        self._kept: dict[Hashable, tuple[int, Any]] = {}

    def next_round(self) -> None:
        self.round += 1
        if self.round % CHECKS_REMEMBERED == 0:
            oldest = self.round - CHECKS_REMEMBERED
            self._kept = {key: kept for key, kept in self._kept.items() if kept[0] >= oldest}

    def under(self, key: Hashable, make: Callable[[], T]) -> T:
        kept = self._kept.get(key)
        value: T = kept[1] if kept else make()
        self._kept[key] = (self.round, value)
        return value

    def of(self, function: Callable[[S], T], subject: S) -> T:
        """A pure function of a tree or of checked code. These go by identity, since `==` would walk them."""
        return self.under((function, id(subject)), lambda: (function(subject), subject))[0]  # held, to keep its id
