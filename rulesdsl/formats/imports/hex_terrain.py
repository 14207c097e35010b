"""The terrain of an imported map: its model, a parser for texts like `woods+ruin 2`, and the patch to a scenario."""

import collections
import functools
import re
from collections.abc import Iterable, Mapping

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import loosely, narrow
from rulesdsl.book.schema import Enum, Placement, Schema
from rulesdsl.formats.imports.scenario_edits import Lines, Patch, entry_at, in_brackets, scalar
from rulesdsl.formats.spreadsheets.cells import CellError
from rulesdsl.formats.typed_values import normal, pick
from rulesdsl.formats.yaml_tree import Node, Pairs, Word
from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.hexes import Layout


@attrs.frozen
class Ground:
    terrain: str | None = None
    features: frozenset[str] = frozenset()
    elevation: int | None = None

    def under(self, upper: "Ground") -> "Ground":
        elevation = self.elevation if upper.elevation is None else upper.elevation
        return Ground(upper.terrain or self.terrain, self.features | upper.features, elevation)


@attrs.frozen
class SurveyedMap:
    """A whole imported map, whatever format it came from."""

    columns: int
    rows: int
    layout: Layout
    hexes: Mapping[tuple[int, int], Ground]  # by column and row, from 1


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
        if name is None:
            fix = did_you_mean(word, self.in_hexes) or f"use {listing(self.in_hexes, 'or')}"
            raise CellError(f"the terrain chart has no `{word[:60]}`", fix)
        if self.chart.placements[name] is Placement.HEXSIDE:
            fix = f"leave it out, and list its hexsides in the scenario: `{name}: [0101-0102]`"
            raise CellError(f"`{name}` lies on hexsides, not in hexes", fix)
        return Ground(name) if self.chart.placements[name] is Placement.HEX else Ground(features=frozenset([name]))


def board_for(columns: int, rows: int, place: str) -> Board:
    """Raises RulesError if no map can be so large."""
    try:
        return Board(columns, rows)
    except MapError as error:
        raise Code.BAD_FILE.error(f"{place}: {error.message}", fix="keep only the part that is played on") from None


def map_patch(imported: SurveyedMap, legend: Legend, scenario: Node) -> Patch:
    """Hexsides stay as they are, and so do features and elevations if the import has none. Raises RulesError."""
    label = _labels(imported, entry_at(scenario, "map", "labels"))
    placements = legend.chart.placements
    default = next((name for name in legend.in_hexes if placements[name] is Placement.HEX), None)
    places: dict[str, list[str]] = {name: [] for name in legend.in_hexes}
    heights = []
    for at, ground in sorted(imported.hexes.items()):
        for name in {ground.terrain or "", *ground.features} - {"", default}:
            places[name].append(label[at])
        if ground.elevation:
            heights.append(f"{label[at]}: {ground.elevation}")
    has_features = any(ground.features for ground in imported.hexes.values())
    before = entry_at(scenario, "map", "terrain")
    keys = [normal(key.text) for key, _ in before.pairs if isinstance(key, Word)] if isinstance(before, Pairs) else []
    spellings = {pick(key, placements): key.strip("`") for key in keys}
    terrain = {
        spellings.get(name, name): in_brackets(list(map(scalar, found))) if found else None
        for name, found in places.items()
        if has_features or placements[name] is Placement.HEX
    }
    size = {
        "columns": Lines(str(imported.columns)),
        "rows": Lines(str(imported.rows)),
        "layout": Lines(imported.layout),
    }
    elevation = {"elevation": in_brackets(heights, "{}") if heights else None}
    has_elevations = any(ground.elevation is not None for ground in imported.hexes.values())
    return {"map": {**size, "terrain": terrain, **(elevation if has_elevations else {})}}


def _labels(imported: SurveyedMap, pattern: Node | None) -> dict[tuple[int, int], str]:
    board = Board(imported.columns, imported.rows)
    if isinstance(pattern, Word):
        try:
            board = attrs.evolve(board, labels=normal(pattern.text))
        except MapError as error:
            raise Code.BAD_FILE.error(error.message, pattern.span, fix="widen the pattern, or remove it") from None
    return {(column, row): board.hexes[(column - 1) * board.rows + row - 1] for column, row in imported.hexes}
