"""The two versions, each lowered only as far as the comparison needs."""

import functools
import math
from collections.abc import Iterable
from fractions import Fraction

import attrs

from rulesdsl.analysis.diff.depends import Sort, Thing, Things
from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Table
from rulesdsl.engine.lower.books import lower_book
from rulesdsl.engine.program import Mode, Program
from rulesdsl.play.veils import has_secrets


class Version:
    def __init__(self, things: Things, needed: Iterable[Thing], watched: bool) -> None:
        self.things = things
        self.book = things.book
        self.schema = things.book.schema
        self._needed = list(needed)
        self._watched = watched
        self._mentioned: dict[Thing, set[int]] = {}

    @functools.cached_property
    def program(self) -> Program:
        starts = [thing for thing in self.things.all if thing.sort is Sort.START]
        routines = self.things.routines_for([*self._needed, *starts])
        part = attrs.evolve(self.book, routines=routines, examples=(), invariants=())
        return Program(lower_book(part, Mode(watched=self._watched)))

    def numbers_in(self, thing: Thing) -> set[int]:
        """The numbers that a thing mentions, however indirectly, rounded down."""
        return {number for each in self.things.closure([thing]) for number in self._numbers(each)}

    def _numbers(self, thing: Thing) -> set[int]:
        if thing not in self._mentioned:
            routine = self.book.routines.get(thing.name) if thing.sort is Sort.ROUTINE else None
            found = [node.value for node in code.walk(routine) if isinstance(node, code.Literal)] if routine else []
            if isinstance(routine, Table):
                found += cuts(routine)
            self._mentioned[thing] = {math.floor(each) for each in found if isinstance(each, int | Fraction)}
        return self._mentioned[thing]


def cuts(table: Table, place: int | None = None) -> list[Number]:
    """The ends of the bands of one key of a table, or of all."""
    keys = (keys for entry in table.entries for index, keys in enumerate(entry.keys) if place in (None, index))
    return sorted({end for each in keys for band in each.bands for end in (band.low, band.high) if end is not None})


def keeps_secrets(things: Things, among: Iterable[Thing]) -> bool:
    """Whether any data is secret, or the code that these things use hides something."""
    used = things.closure(among)
    routines = {name: each for name, each in things.book.routines.items() if Thing(Sort.ROUTINE, name) in used}
    return has_secrets(attrs.evolve(things.book, routines=routines))
