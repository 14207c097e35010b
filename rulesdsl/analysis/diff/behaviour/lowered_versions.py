"""Lowers the slice of each version that the comparison needs, and collects the constants in it."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.diff.dependencies import INVARIANTS, Sort, Thing
from rulesdsl.analysis.diff.observed.editions import Edition
from rulesdsl.analysis.diff.observed.shown_texts import changed
from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Table
from rulesdsl.book.types import Plain, without_none
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.program import Mode, Program

# A source is decoded text, so no author's prompt holds half of a surrogate pair.
_OPENLY, _PRIVATELY = "\ud800", "\ud801"


class LoweredVersion:
    def __init__(self, things: Edition, needed: Iterable[Thing], stops_to_speak: bool = False) -> None:
        """With `stops_to_speak` each `say` is a decision, so that a loop that speaks has no more states than one that
        does not. Versions that are alike so are alike, but not the other way round."""
        self._stops_to_speak = stops_to_speak
        self.things = things
        self.book = things.book
        self.schema = things.book.schema
        self._needed = list(needed)
        self._mentioned: dict[Thing, set[int | str]] = {}

    @functools.cached_property
    def program(self) -> Program:
        starts = [thing for thing in self.things.all if thing.sort is Sort.START]
        routines = self.things.routines_for([*self._needed, *starts])
        if any(map(self.things.secrets.always_put, routines)):  # that may be due to any caller
            routines = dict(self.book.routines)
        if self._stops_to_speak:
            routines = {name: changed(routine, self._as_decision) for name, routine in routines.items()}
        invariants = self.book.invariants if INVARIANTS in self._needed else ()
        part = attrs.evolve(self.book, routines=routines, examples=(), invariants=invariants)
        return Program(lower_book(part, Mode(watched=True)))

    def _as_decision(self, _: object, node: Any) -> Any:
        if not isinstance(node, code.Say):
            return node
        span, sides = node.span, self.schema.sides
        prompt = code.Shown((_PRIVATELY if node.to else _OPENLY, node.text), span=span, type=Plain.TEXT)
        side = node.to or code.Literal(sides.members[0], span=span, type=sides)
        return code.Evaluate(code.Ask(side, prompt, span=span, type=Plain.BOOL), span=span)

    def numbers_in(self, thing: Thing) -> set[int]:
        """The numbers that a thing mentions, however indirectly, rounded down."""
        return {each for each in self._mentioned_by(thing) if isinstance(each, int)}

    def texts_in(self, thing: Thing) -> set[str]:
        """Likewise, but for those that it only shows."""
        return {each for each in self._mentioned_by(thing) if isinstance(each, str)}

    def _mentioned_by(self, thing: Thing) -> set[int | str]:
        used = self.things.closure([thing])
        self._mentioned |= {each: set(self._mentions(each)) for each in used if each not in self._mentioned}
        return set().union(*(self._mentioned[each] for each in used))

    def _mentions(self, thing: Thing) -> Iterator[int | str]:
        routine = self.book.routines.get(thing.name) if thing.sort is Sort.ROUTINE else None
        for node in code.walk(self.book.invariants if thing == INVARIANTS else routine or ()):
            if isinstance(node, code.Literal) and isinstance(node.value, int | Fraction):
                yield math.floor(node.value)
            elif isinstance(node, code.Literal) and node.type is Plain.TEXT:
                yield str(node.value)
        if isinstance(routine, Table):
            yield from map(math.floor, cuts(routine))
            texts = [without_none(each.type) is Plain.TEXT for each in routine.signature.parameters]
            keys = (each for entry in routine.entries for each in itertools.compress(entry.keys, texts))
            yield from (value for each in keys for value in each.values if isinstance(value, str))


def cuts(table: Table, place: int | None = None) -> list[Number]:
    """The ends of the bands of one key of a table, or of all."""
    keys = (keys for entry in table.entries for index, keys in enumerate(entry.keys) if place in (None, index))
    return sorted({end for each in keys for band in each.bands for end in (band.low, band.high) if end is not None})
