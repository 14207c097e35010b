"""A map: its hexes, what is printed on them, and how they lie to each other.

A hex is its label, and a hexside is its two labels in map order, joined by `-`. That order goes by place, whatever is
printed: down each column, from the left. A board never changes. It works out each hex's place and neighbours on first
use, so its size costs nothing until it is walked.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import attrs

from rulesdsl.base.typography import loosely
from rulesdsl.kernel.gazetteer import Gazetteer, Printed, gazetteer_of, pattern_of
from rulesdsl.kernel.gazetteer import MapError as MapError
from rulesdsl.kernel.hexes import STEPS, Axial, Layout, clock, degrees_between, length, minus, plus
from rulesdsl.kernel.labels import usual_pattern
from rulesdsl.kernel.numbering import MapSheet, Numbering, Place
from rulesdsl.kernel.sight import middles, stretches
from rulesdsl.kernel.values import Passage

MOST_LINES = 999  # columns, and rows
MOST_HEXES = 100_000
MOST_SHEETS = 64

_MOST_KEPT = 8_192  # sight lines, and circles
_LONGEST_KEPT = 30  # hexes
_WIDEST_KEPT = 10
_SMALL = 1_000  # hexes on a map

K = TypeVar("K")
V = TypeVar("V")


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

    columns: int  # of the rectangle that holds every sheet
    rows: int
    layout: Layout = attrs.field(default=Layout.EVEN_COLUMNS_LOW, converter=Layout)
    numbering: Numbering = attrs.field(default=Numbering(), kw_only=True)
    labels: str = attrs.field(kw_only=True)  # a pattern: see Labels
    sheets: tuple[MapSheet, ...] = attrs.field(default=(), kw_only=True)  # if any, they say how hexes are labelled
    omitted: frozenset[Place] = attrs.field(default=frozenset(), kw_only=True)
    place_names: Mapping[str, str] = attrs.field(factory=dict, kw_only=True, eq=False)  # by hex
    default_terrain: str | None = attrs.field(default=None, kw_only=True)
    hex_terrains: Mapping[str, str] = attrs.field(factory=dict, kw_only=True, hash=False)
    hex_features: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)
    hexside_terrains: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)
    elevations: Mapping[str, int] = attrs.field(factory=dict, kw_only=True, hash=False)
    areas: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, kw_only=True, hash=False)  # each in map order

    @labels.default
    def _usual_labels(self) -> str:
        return pattern_of(MapSheet(self.columns, self.rows, None, self.numbering), self.layout)

    def __attrs_post_init__(self) -> None:
        if not (1 <= self.columns <= MOST_LINES and 1 <= self.rows <= MOST_LINES):
            raise MapError(f"a map has 1 to {MOST_LINES} columns, and 1 to {MOST_LINES} rows")
        size = max(self.columns * self.rows, sum(sheet.columns * sheet.rows for sheet in self.sheets))
        if size > MOST_HEXES:
            raise MapError(f"this map has {size:,} hexes, and the limit is {MOST_HEXES:,}")
        if len(self.sheets) > MOST_SHEETS:
            raise MapError(f"this map has {len(self.sheets):,} sheets, and the limit is {MOST_SHEETS}")
        self.at(1, 1)  # refuses bad labels now, not at the first question

    @classmethod
    def of_sheets(cls, sheets: Iterable[MapSheet], layout: Layout = Layout.EVEN_COLUMNS_LOW) -> "Board":
        sheets = tuple(sheets)
        columns, rows = zip(*(corner for sheet in sheets for corner in sheet.corners()), strict=True)
        return cls(max(columns), max(rows), layout, sheets=sheets)

    @property
    def all_sheets(self) -> tuple[MapSheet, ...]:
        return self.sheets or (MapSheet(self.columns, self.rows, self.labels, self.numbering),)

    @functools.cached_property
    def hexes(self) -> tuple[str, ...]:
        """All of them, in map order."""
        return self.among(_from_one(self.columns), _from_one(self.rows))

    def at(self, column: int, row: int) -> str | None:
        """The hex in this place, counted from 1 at the top left, if there is one."""
        label = self._gazetteer.label((column, row))
        return None if (column, row) in self.omitted else label

    def among(self, columns: Iterable[int], rows: Iterable[int]) -> tuple[str, ...]:
        """The hexes in these places."""
        return tuple(filter(None, itertools.starmap(self.at, itertools.product(columns, rows))))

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
    def heights(self) -> Mapping[str, int]:
        """`elevation` as such a look-up."""
        return _Memo(lambda label: self.elevations.get(self.hex(label), 0))

    @functools.cached_property
    def quick_distance(self) -> Callable[[str, str], int]:
        """`distance`, which on a small map is asked of the same few hexes over and over."""
        return (
            functools.lru_cache(8 * _MOST_KEPT)(self.distance) if self.columns * self.rows <= _SMALL else self.distance
        )

    @functools.cached_property
    def all_features(self) -> Mapping[str, tuple[str, ...]]:
        """`features` as such a look-up."""
        return _Memo(self.features)

    @functools.cached_property
    def crossings(self) -> Mapping[str, Mapping[str, tuple[str, ...]]]:
        """`crossing` as such a look-up, by one hex and then the other."""
        return _Memo(lambda a: _Memo(lambda b: self.hexside_terrains.get(self.hexside(a, b), ())))

    def __contains__(self, label: str) -> bool:
        return self._locate(label) is not None

    def hex(self, text: str) -> str:
        """The hex with this label. Where sheets overlap it has two, and goes by that of the first sheet."""
        if self.sheets and (printed := self.printed(text)):
            text = self.at(*printed.place) or text
        self._places[text]
        return text

    def printed(self, label: str) -> Printed | None:
        """What a label on any sheet says, even that of an omitted hex."""
        return self._gazetteer.read(label)

    def respelt(self, text: str) -> str:
        """As the map prints it, if only its case is wrong."""
        spellings = () if self.printed(text) else self._gazetteer.spellings(text)
        return spellings[0] if len(spellings) == 1 else text

    def called(self, name: str) -> tuple[str, ...]:
        """The hexes that have this place name. Case, spacing and punctuation count for nothing."""
        return self._by_name.get(loosely(name), ())

    def column_and_row(self, label: str) -> Place:
        """The hex's place, which `column` and `row` give only if the map is numbered from 1 at the top left."""
        return self._found(label).place

    def column(self, label: str) -> int:
        """As its label prints it; A is 1."""
        return self._numbers[label].column

    def row(self, label: str) -> int:
        return self._numbers[label].row

    def edge(self, which: str) -> tuple[str, ...]:
        """The outermost hex of each column, for north and south, or of each row. North is up, and west is left."""
        return self._edges[which]

    def rank(self, label: str) -> int:
        """A number that grows in map order. On a whole rectangle, it is the hex's index in `hexes`."""
        return self._ranks[label]

    def between(self, a: Printed, b: Printed) -> tuple[str, ...]:
        """The block with these corners, in map order: by their numbers on one sheet, and by place across several."""
        columns, rows = map(_through, a.place, b.place)
        sheet = self.all_sheets[a.sheet]
        if a.sheet != b.sheet or not (sheet.numbering.columns.slant or sheet.numbering.rows.slant):
            return self.among(columns, rows)
        across, down, (left, top) = _through(a.column, b.column), _through(a.row, b.row), sheet.at
        if sheet.numbering.columns.slant:
            columns = _around(a.place[0], len(across) + len(down), left + sheet.columns - 1, left)
        else:
            rows = _around(a.place[1], len(across) + len(down), top + sheet.rows - 1, top)
        numbered = ((place, sheet.numbers(place, self.layout)) for place in itertools.product(columns, rows))
        inside = (place for place, (column, row) in numbered if column in across and row in down)
        return tuple(filter(None, itertools.starmap(self.at, inside)))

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
        return self.heights[label]

    def axial(self, label: str) -> Axial:
        return self._places[label]

    def distance(self, a: str, b: str) -> int:
        places = self._places
        (q, r), (other_q, other_r) = places[a], places[b]
        q, r = q - other_q, r - other_r
        return (abs(q) + abs(r) + abs(q + r)) >> 1  # `length`, which would double the time

    def neighbors(self, label: str) -> tuple[str, ...]:
        return self.adjacent[label]

    def within(self, label: str, reach: int) -> tuple[str, ...]:
        """The hexes at most `reach` away, in map order."""
        return self._circles(label, reach) if reach <= _WIDEST_KEPT else self._circle(label, reach)

    def _circle(self, label: str, reach: int) -> tuple[str, ...]:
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
        touched only at a corner is not met, and nor is anything where the line leaves the map. `fraction` is the middle
        of the part inside the hex, or along the side.
        """
        return self._lines(a, b) if self.distance(a, b) <= _LONGEST_KEPT else self._line(a, b)

    def _line(self, a: str, b: str) -> tuple[Passage, ...]:
        (q, r) = origin = self._places[a]
        names, passages = self._names, []
        for hexes, middle in middles(minus(self._places[b], origin)):
            if len(hexes) == 1:
                if name := names[q + hexes[0][0], r + hexes[0][1]]:
                    passages.append(tuple.__new__(Passage, ((name,), None, False, middle)))  # thrice as quick
            elif met := self._on_map(origin, hexes):
                passages.append(Passage(met, "-".join(met) if len(met) == 2 else None, True, middle))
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
    def _lines(self) -> Callable[[str, str], tuple[Passage, ...]]:
        return functools.lru_cache(_MOST_KEPT)(self._line)

    @functools.cached_property
    def _circles(self) -> Callable[[str, int], tuple[str, ...]]:
        return functools.lru_cache(_MOST_KEPT)(self._circle)

    @functools.cached_property
    def _edges(self) -> Mapping[str, tuple[str, ...]]:
        across, down = _from_one(self.columns), _from_one(self.rows)

        def outermost(lines: Iterable[Iterable[Place]]) -> tuple[str, ...]:
            firsts = (next(filter(None, itertools.starmap(self.at, line)), None) for line in lines)
            return self.in_order(filter(None, firsts))

        return {
            "north": outermost(zip(itertools.repeat(column), down) for column in across),
            "east": outermost(zip(across[::-1], itertools.repeat(row)) for row in down),
            "south": outermost(zip(itertools.repeat(column), down[::-1]) for column in across),
            "west": outermost(zip(across, itertools.repeat(row)) for row in down),
        }

    @functools.cached_property
    def _gazetteer(self) -> Gazetteer:
        return gazetteer_of(self.all_sheets, self.layout)

    @functools.cached_property
    def _by_name(self) -> Mapping[str, tuple[str, ...]]:
        found: dict[str, list[str]] = {}
        for label, name in self.place_names.items():
            found.setdefault(loosely(name), []).append(label)
        return {name: self.in_order(labels) for name, labels in found.items() if name}

    @functools.cached_property
    def _numbers(self) -> Mapping[str, Printed]:
        return _Memo(self._found)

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
        usual = MapSheet(self.columns, self.rows, usual_pattern(self.columns, self.rows))
        return None if self.all_sheets == (usual,) else self._ranks.__getitem__

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return _Memo(lambda label: self._rank_at(*self.column_and_row(label)))

    def _locate(self, label: str) -> Printed | None:
        printed = self.printed(label)
        if printed is None or printed.place in self.omitted or (printed.sheet and self.at(*printed.place) != label):
            return None
        return printed

    def _found(self, label: str) -> Printed:
        if printed := self._locate(label):
            return printed
        if (printed := self.printed(label)) and printed.place in self.omitted:
            raise MapError(f"hex {label} is left off the map")
        first, last = (
            next(filter(None, itertools.starmap(self.at, itertools.product(columns, rows))), None)
            for way in (1, -1)
            for columns, rows in [(_from_one(self.columns)[::way], _from_one(self.rows)[::way])]
        )
        raise MapError(f"there is no hex `{label}` on the map, which runs from {first} to {last}")

    def _find_name(self, at: Axial) -> str | None:
        column, row = self.layout.column_and_row(at)
        if (label := self.at(column, row)) is None:
            return None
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


def _through(a: int, b: int) -> range:
    return range(min(a, b), max(a, b) + 1)


def _around(middle: int, reach: int, last: int, first: int = 1) -> range:
    return range(max(first, middle - reach), min(last, middle + reach) + 1)
