"""The terrain of an imported map: its model, and a parser for texts like `woods+ruin 2`."""

import collections
import functools
import itertools
import re
from collections.abc import Iterable, Mapping

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import loosely, narrow
from rulesdsl.book.schema import Enum, Placement, Schema
from rulesdsl.formats.spreadsheets.cells import CellError
from rulesdsl.formats.typed_values import pick
from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Axis

OFF = "off"  # for a place where the map has no hex
POINTS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")


@attrs.frozen
class Ground:
    terrain: str | None = None
    features: frozenset[str] = frozenset()
    elevation: int | None = None
    sides: frozenset[tuple[str, str]] = frozenset()  # each terrain on a hexside, with its point of the compass
    is_off: bool = False

    def under(self, upper: "Ground") -> "Ground":
        elevation = self.elevation if upper.elevation is None else upper.elevation
        features, sides = self.features | upper.features, self.sides | upper.sides
        return Ground(upper.terrain or self.terrain, features, elevation, sides, self.is_off or upper.is_off)


@attrs.frozen
class SurveyedMap:
    """A whole imported map, whatever format it came from."""

    columns: int
    rows: int
    layout: Layout
    hexes: Mapping[tuple[int, int], Ground]  # by column and row, from 1
    axes: tuple[Axis | None, Axis | None] = (None, None)  # how the columns and the rows are numbered, if that was said

    def without_empty(self) -> "SurveyedMap":
        places = itertools.product(range(1, self.columns + 1), range(1, self.rows + 1))
        return attrs.evolve(self, hexes={at: self.hexes.get(at, Ground(is_off=True)) for at in places})


@attrs.frozen(slots=False)
class Legend:
    """Reads names of terrain by a rulebook's chart."""

    chart: Enum

    @classmethod
    def of(cls, schema: Schema) -> "Legend":
        """Raises RulesError."""
        if schema.terrain is None:
            fix = "declare a `terrain` chart with a row for each terrain of the map"
            raise Code.BAD_FILE.error("the rulebook has no terrain chart", fix=fix)
        return cls(schema.terrain)

    @functools.cached_property
    def in_hexes(self) -> list[str]:
        return [name for name in self.chart.type.members if self.chart.placements[name] is not Placement.HEXSIDE]

    @functools.cached_property
    def _by_loose_name(self) -> dict[str, str]:
        counts = collections.Counter(map(loosely, self.chart.type.members))
        return {key: name for name in self.chart.type.members if (key := loosely(name)) and counts[key] == 1}

    def member(self, word: str) -> str | None:
        return pick(word, self.chart.placements) or (
            None if "-" in word[:1] else self._by_loose_name.get(loosely(word))
        )

    def read(self, text: str, codes: Mapping[str, Ground] | None = None) -> Ground:
        """A terrain, any features and an elevation, as in `woods+ruin 2`. Raises CellError."""
        codes = codes or {}
        ground = Ground()
        for word in self._words(text, codes):
            more = codes.get(word.casefold()) or self._one(word)
            if ground.terrain and more.terrain not in (None, ground.terrain):
                fix = "keep one, or make the other a `feature` in the chart"
                raise CellError(f"a hex cannot be both `{ground.terrain}` and `{more.terrain}`", fix)
            if ground.elevation is not None and more.elevation is not None:
                raise CellError(f"`{text}` has two elevations", "keep one whole number")
            ground = ground.under(more)
        if ground.is_off and ground != Ground(is_off=True):
            raise CellError(f"a hex that is `{OFF}` the map has nothing in it", "keep one or the other")
        return ground

    def _words(self, text: str, codes: Mapping[str, Ground]) -> Iterable[str]:
        """A name may itself hold a space or a sign, so a text is cut only as far as it must be."""

        def cut(part: str, *patterns: str) -> list[str]:
            if not patterns or part.casefold() in codes or self.member(part):
                return [part] if part else []
            return [word for each in re.split(patterns[0], part) for word in cut(each.strip(), *patterns[1:])]

        return cut(narrow(text).strip(), r"[+,;/&、\n]", r"\s+(?=\W?\d+$)", r"\s+")

    def _one(self, word: str) -> Ground:
        name = self.member(word)
        if name is None and isinstance(height := parse_number(word), int):
            return Ground(elevation=height)
        if name is None and word.casefold() == OFF:
            return Ground(is_off=True)
        if name is None and (on_sides := self._on_sides(word)):
            return on_sides
        if name is None:
            fix = did_you_mean(word, self.in_hexes) or f"use {listing(self.in_hexes, 'or')}"
            raise CellError(f"the terrain chart has no `{word[:60]}`", fix)
        if self.chart.placements[name] is Placement.HEXSIDE:
            fix = f"say which, as in `{name}:ne:se`, or list them in the scenario: `{name}: [0101-0102]`"
            raise CellError(f"`{name}` lies on hexsides, not in hexes", fix)
        return Ground(name) if self.chart.placements[name] is Placement.HEX else Ground(features=frozenset([name]))

    def _on_sides(self, word: str) -> Ground | None:
        """`stream:n:ne`"""
        head, *points = word.split(":")
        name = self.member(head)
        if name is None or self.chart.placements[name] is not Placement.HEXSIDE:
            return None
        if stray := [each for each in points if each.casefold() not in POINTS]:
            raise CellError(f"`{stray[0][:60]}` is no side of a hex", f"use {listing(POINTS, 'or')}")
        return Ground(sides=frozenset((name, each.casefold()) for each in points))


def board_for(columns: int, rows: int, place: str) -> Board:
    """Raises RulesError if no map can be so large."""
    try:
        return Board(columns, rows)
    except MapError as error:
        raise Code.BAD_FILE.error(f"{place}: {error.message}", fix="keep only the part that is played on") from None
