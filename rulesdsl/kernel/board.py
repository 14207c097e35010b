"""A map: its hexes, what is printed on them, and how they lie to each other.

A hex is its label, and a hexside is its two labels in map order (by column, then row), joined by `-`. A board never
changes. It works out each hex's place and neighbours on first use, so its size costs nothing until it is walked.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import attrs

from rulesdsl.kernel.hexes import STEPS, Axial, Layout, clock, degrees_between, length, minus, plus
from rulesdsl.kernel.labels import Labels, labels_from, usual_pattern
from rulesdsl.kernel.sight import stretches
from rulesdsl.kernel.values import Passage

MOST_LINES = 999  # columns, and rows
MOST_HEXES = 100_000

K = TypeVar("K")
V = TypeVar("V")


class MapError(Exception):
    """A question that the map cannot answer. The caller knows where it was asked."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class _Memo(dict[K, V]):
    """A function's results, read at the speed of a plain dict once they are known. It is mutable."""

    __slots__ = ("_work_out",)

    def __init__(self, work_out: Callable[[K], V]) -> None:
        self._work_out = work_out

    def __missing__(self, key: K) -> V:
        value = self[key] = self._work_out(key)
        return value


# With slots, attrs would serve the cached properties through `__getattr__`, which slows every read of every attribute.
@attrs.frozen(slots=False, getstate_setstate=True)
class Board:
    """The mappings hold only what differs from bare, level ground, and list terrains in the chart's order."""

    columns: int
    rows: int
    layout: Layout = attrs.field(default=Layout.EVEN_COLUMNS_LOW, converter=Layout)
    labels: str = attrs.field(kw_only=True)  # a pattern: see Labels
    default_terrain: str | None = attrs.field(default=None, kw_only=True)
    hex_terrains: Mapping[str, str] = attrs.field(factory=dict, kw_only=True, hash=False)
    hex_features: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)
    hexside_terrains: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)
    elevations: Mapping[str, int] = attrs.field(factory=dict, kw_only=True, hash=False)
    areas: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)  # each in map order

    @labels.default
    def _usual_labels(self) -> str:
        return usual_pattern(self.columns, self.rows)

    def __attrs_post_init__(self) -> None:
        if not (1 <= self.columns <= MOST_LINES and 1 <= self.rows <= MOST_LINES):
            raise MapError(f"a map has 1 to {MOST_LINES} columns, and 1 to {MOST_LINES} rows")
        if self.columns * self.rows > MOST_HEXES:
            raise MapError(f"this map has {self.columns * self.rows:,} hexes, and the limit is {MOST_HEXES:,}")
        self._label(1, 1)  # refuses a bad pattern now, not at the first question

    @functools.cached_property
    def hexes(self) -> tuple[str, ...]:
        """All of them, in map order."""
        return tuple(itertools.starmap(self._label, itertools.product(_from_one(self.columns), _from_one(self.rows))))

    @functools.cached_property
    def adjacent(self) -> Mapping[str, tuple[str, ...]]:
        """`neighbors` as a look-up, for inner loops. It fills as it is read, so it cannot be listed."""
        return _Memo(self._find_neighbors)

    @functools.cached_property
    def across_terrain(self) -> Mapping[str, tuple[str, ...]]:
        """For each hex that has terrain on a side, the neighbours beyond such sides."""
        beside = {label for side in self.hexside_terrains for label in side.split("-")}
        return {here: tuple(it for it in self.adjacent[here] if self.crossing(here, it)) for here in beside}

    @functools.cached_property
    def across_bare(self) -> Mapping[str, tuple[str, ...]]:
        """The other neighbours, as a look-up like `adjacent`."""
        marked, adjacent = self.across_terrain, self.adjacent
        return _Memo(
            lambda at: tuple(it for it in adjacent[at] if it not in marked[at]) if at in marked else adjacent[at]
        )

    @functools.cached_property
    def terrains(self) -> Mapping[str, str]:
        """`terrain` as such a look-up."""
        return _Memo(self.terrain)

    @functools.cached_property
    def crossings(self) -> Mapping[str, Mapping[str, tuple[str, ...]]]:
        """`crossing` as such a look-up, by one hex and then the other."""
        return _Memo(lambda a: _Memo(lambda b: self.hexside_terrains.get(self.hexside(a, b), ())))

    def __contains__(self, label: str) -> bool:
        place = self._spelling.read(label)
        return place is not None and self._holds(*place)

    def hex(self, text: str) -> str:
        """`text`, once it is known to be a hex of this map."""
        self._places[text]
        return text

    def column_and_row(self, label: str) -> tuple[int, int]:
        place = self._spelling.read(label)
        if place is None or not self._holds(*place):
            first, last = self._label(1, 1), self._label(self.columns, self.rows)
            raise MapError(f"there is no hex `{label}` on the map, which runs from {first} to {last}")
        return place

    def column(self, label: str) -> int:
        return self._ranks[label] // self.rows + 1

    def row(self, label: str) -> int:
        return self._ranks[label] % self.rows + 1

    def edge(self, which: str) -> tuple[str, ...]:
        """The first or last row or column. North is the first row, and west the first column."""
        return self._edges[which]

    def rank(self, label: str) -> int:
        """The hex's index in `hexes`."""
        return self._ranks[label]

    def in_order(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(labels, key=self._order))

    def terrain(self, label: str) -> str:
        found = self.hex_terrains.get(label)
        if found is not None:
            return found
        self._places[label]
        if self.default_terrain is None:
            raise MapError(f"hex {label} has no terrain, since no terrain chart has a row that is on `hex`")
        return self.default_terrain

    def features(self, label: str) -> tuple[str, ...]:
        return self.hex_features.get(self.hex(label), ())

    def elevation(self, label: str) -> int:
        return self.elevations.get(self.hex(label), 0)

    def distance(self, a: str, b: str) -> int:
        places = self._places
        (q, r), (other_q, other_r) = places[a], places[b]
        return length((other_q - q, other_r - r))

    def neighbors(self, label: str) -> tuple[str, ...]:
        return self.adjacent[label]

    def within(self, label: str, reach: int) -> tuple[str, ...]:
        """The hexes at most `reach` away, in map order."""
        column, row = self.column_and_row(label)
        if reach >= self.columns + self.rows:
            return self.hexes
        centre, axial = self._places[label], self.layout.axial
        box = itertools.product(_around(column, reach, self.columns), _around(row, reach, self.rows))
        near = (at for at in itertools.starmap(axial, box) if length(minus(at, centre)) <= reach)
        return tuple(filter(None, map(self._names.__getitem__, near)))

    def toward(self, label: str, direction: int) -> str | None:
        """The next hex that way, if it is on the map. Directions are 0..5, clockwise."""
        if not 0 <= direction < len(STEPS):
            raise MapError("a direction is 0..5")
        return self._names[plus(self._places[label], STEPS[(direction + self.layout.first_step) % 6])]

    def bearing(self, a: str, b: str) -> int:
        """0..23, clockwise from direction 0: a multiple of 4 along a row of hexes, even along a spine, else odd."""
        offset = minus(self._places[b], self._places[a])
        if a == b:
            raise MapError(f"there is no bearing from hex {a} to itself")
        return (clock(offset) - 4 * self.layout.first_step) % 24

    def angle(self, a: str, at: str, b: str) -> int:
        """Between the straight lines from `at` to each of the others, in whole degrees."""
        lines = [minus(self._places[end], self._places[at]) for end in (a, b)]
        if at in (a, b):
            raise MapError(f"there is no line from hex {at} to itself, and so no angle")
        return degrees_between(*lines)

    def hexside(self, a: str, b: str) -> str:
        if b not in self.adjacent[a]:
            apart = self.distance(a, b)
            raise MapError(
                f"hexes {a} and {b} do not touch, so they share no hexside: they are {apart} apart"
                if apart
                else f"a hexside lies between two hexes, but both of these are {a}"
            )
        return f"{a}-{b}" if self._ranks[a] < self._ranks[b] else f"{b}-{a}"

    def side_hexes(self, side: str) -> tuple[str, str]:
        """The two hexes of a hexside, in map order whichever way round it is written."""
        if side.count("-") != 1:
            raise MapError(f"`{side}` is not a hexside, which is two hexes joined by `-`")
        first, second = self.hexside(*side.split("-")).split("-")
        return first, second

    def side_terrains(self, side: str) -> tuple[str, ...]:
        return self.crossing(*self.side_hexes(side))

    def crossing(self, a: str, b: str) -> tuple[str, ...]:
        """The terrains on the hexside between two hexes."""
        return self.crossings[a][b]

    def line(self, a: str, b: str) -> tuple[Passage, ...]:
        """The hexes that the line between two centres passes through, from `a`, without the ends.

        Along a spine, one passage holds both hexes; at the map's edge it holds one, and names no hexside. A hex
        touched only at a corner is not met. `fraction` is the middle of the part inside the hex, or along the side.
        """
        origin = self._places[a]
        passages = []
        for stretch in stretches(minus(self._places[b], origin))[1:-1]:
            met = self._on_map(origin, stretch.hexes)
            side = "-".join(met) if len(met) == 2 else None
            passages.append(Passage(met, side, len(stretch.hexes) == 2, (stretch.start + stretch.end) / 2))
        return tuple(passages)

    def crossed(self, a: str, b: str) -> tuple[Passage, ...]:
        """The hexsides by which that line goes from each hex to the next, those of the ends included.

        Where it enters or leaves a spine it meets two at one `fraction`, the left one first. So no line slips through
        an unbroken wall. The side that it runs along is not cut, and is in `line`.
        """
        origin = self._places[a]
        passages = []
        for behind, ahead in itertools.pairwise(stretches(minus(self._places[b], origin))):
            for pair in itertools.product(behind.hexes, ahead.hexes):
                if len(met := self._on_map(origin, pair)) == 2:
                    passages.append(Passage(met, "-".join(met), False, ahead.start))
        return tuple(passages)

    @functools.cached_property
    def _edges(self) -> Mapping[str, tuple[str, ...]]:
        hexes, rows = self.hexes, self.rows
        return {"north": hexes[::rows], "east": hexes[-rows:], "south": hexes[rows - 1 :: rows], "west": hexes[:rows]}

    @functools.cached_property
    def _spelling(self) -> Labels:
        spelling = labels_from(self.labels, self.columns, self.rows)
        if spelling is None:
            raise MapError(f"`{self.labels}` is no pattern for the labels of a {self.columns} by {self.rows} map")
        return spelling

    @functools.cached_property
    def _places(self) -> dict[str, Axial]:
        """Reading it is also the cheapest check that a hex is on the map."""
        return _Memo(lambda label: self.layout.axial(*self.column_and_row(label)))

    @functools.cached_property
    def _names(self) -> Mapping[Axial, str | None]:
        return _Memo(self._find_name)

    @functools.cached_property
    def _order(self) -> Callable[[str], int] | None:
        """The usual labels are padded and have the column first, so they sort as text."""
        return None if self.labels == usual_pattern(self.columns, self.rows) else self._ranks.__getitem__

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return _Memo(lambda label: self._rank_at(*self.column_and_row(label)))

    def _holds(self, column: int, row: int) -> bool:
        return 1 <= column <= self.columns and 1 <= row <= self.rows

    def _label(self, column: int, row: int) -> str:
        return self._spelling.write(column, row)

    def _find_name(self, at: Axial) -> str | None:
        column, row = self.layout.column_and_row(at)
        if not self._holds(column, row):
            return None
        label = self._label(column, row)
        self._places[label], self._ranks[label] = at, self._rank_at(column, row)  # spares reading the label back
        return label

    def _rank_at(self, column: int, row: int) -> int:
        return (column - 1) * self.rows + row - 1

    def _find_neighbors(self, label: str) -> tuple[str, ...]:
        return self._on_map(self._places[label], STEPS)

    def _on_map(self, origin: Axial, offsets: tuple[Axial, ...]) -> tuple[str, ...]:
        """The labels of those that are, in map order."""
        names, (q, r) = self._names, origin
        return self.in_order(filter(None, [names[q + across, r + down] for across, down in offsets]))


def _from_one(count: int) -> range:
    return range(1, count + 1)


def _around(middle: int, reach: int, count: int) -> range:
    return range(max(1, middle - reach), min(count, middle + reach) + 1)
