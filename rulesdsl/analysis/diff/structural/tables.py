"""The diff of two tables, by the value that each combination of keys gives, however their rows are written.

The keys of each parameter are cut into *slices*, within which no heading of either table starts or ends. The tables
are then split by the first parameter's slices, those by the second's, and so on, which stops wherever both have the
same entries left. On the way back, slices with the same difference are joined into bands again.
"""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rulesdsl.analysis.diff.changes import TableDiff, TableDiffRow
from rulesdsl.base.numbers import format_number, format_odds
from rulesdsl.book.model import Table, TableEntry
from rulesdsl.book.schema import About
from rulesdsl.book.tables.axes import merged
from rulesdsl.book.tables.keys import Band, Keys
from rulesdsl.book.types import EnumType, Faces, Maybe, Plain, Range, Type, is_numeric, is_whole, without_none
from rulesdsl.kernel.values import Value
from rulesdsl.wording.values import option_word

_MOST_WORK = 2_000_000  # entries put into slices
_MOST_SHOWN = 3_000  # cells in a grid


class CellContent(NamedTuple):
    """What a cell holds."""

    value: str
    title: str
    cites: tuple[str, ...]

    @property
    def about(self) -> About:
        return About(title=self.title, cites=self.cites)


class CellReading(NamedTuple):
    keys: tuple[str, ...]
    old: CellContent | None
    new: CellContent | None


Ranks: TypeAlias = tuple[int, ...]  # of entries in their table


class TooIntricate(Exception):
    """The tables have more combinations of keys than can be gone through."""


def comparable(old: Table, new: Table) -> bool:
    def sorts(table: Table) -> list[str]:
        types = (without_none(each.type) for each in table.signature.parameters)
        return ["number" if is_numeric(each) else str(each) for each in types]

    return sorts(old) == sorts(new)


class _Slices:
    """Those of one parameter: the numbers first, in order, then the other values."""

    def __init__(self, types: Sequence[Type], keys: Sequence[Keys]) -> None:
        inner = [without_none(each) for each in types]
        self.whole = all(map(is_whole, inner))
        self.odds = sorted({band.printed for each in keys for band in each.bands if band.printed is not None})
        self.bands = self._cut(inner, keys) if is_numeric(inner[0]) else []
        self.samples = [band.sample for band in self.bands]
        values: list[Value] = []
        for each in reversed(inner):
            values += each.members if isinstance(each, EnumType) else (False, True) if each is Plain.BOOL else ()
        values += [value for each in keys for value in each.values]
        if any(isinstance(each, Maybe) for each in types):
            values.append(None)
        self.values = list(dict.fromkeys(values))
        self.places = {value: len(self.bands) + place for place, value in enumerate(self.values)}
        others = [True] if inner[0] in (Plain.TEXT, Plain.DIE) else []  # one more slice, for all that no key names
        # For each version, whether each slice is of its parameter's type.
        self.held = [[_holds(each, key) for key in (*self.samples, *self.values)] + others for each in types]
        self.count = len(self.held[0])

    def _cut(self, types: Sequence[Type], keys: Sequence[Keys]) -> list[Band]:
        bands = [band for each in keys for band in each.bands]
        bands += [Band(each.low, each.high) for each in types if isinstance(each, Range)]
        bands += [Band(face, face) for each in types if isinstance(each, Faces) for face in each.faces]
        slices = _cut_integers(bands) if self.whole else _cut_numbers(bands)
        return [band for band in slices if any(_holds(each, band.sample) for each in types)]

    def covered(self, keys: Keys, version: int) -> Iterator[int]:
        """`*` does not reach what the other version cannot be asked, so that a new member changes no table."""
        if keys.rest:
            return (place for place in range(self.count) if self.held[0][place] and self.held[1][place])
        places = [self.places[value] for value in keys.values]
        for band in keys.bands:
            first = 0 if band.low is None else bisect.bisect_left(self.samples, band.low)
            last = len(self.samples) if band.high is None else bisect.bisect_right(self.samples, band.high)
            places += [place for place in range(first, last) if band.covers(self.samples[place])]
        return (place for place in dict.fromkeys(places) if self.held[version][place])

    def label(self, places: Sequence[int]) -> str:
        if len(places) == self.count > 1:
            return "any"
        runs = merged((place, place) for place in places if place < len(self.bands))
        words = [self._text(self.bands[first], self.bands[last]) for first, last in runs]
        rest = [place - len(self.bands) for place in places if place >= len(self.bands)]
        return ", ".join(words + [option_word(self.values[at]) if at < len(self.values) else "other" for at in rest])

    def _text(self, first: Band, last: Band) -> str:
        """Odds go by the columns that are printed."""
        whole = Band(first.low, last.high, first.low_open, last.high_open)
        columns = [format_odds(each) for each in self.odds if whole.covers(each)]
        return " to ".join(dict.fromkeys(columns[:1] + columns[-1:])) or _band_text(first, last)


def _cut_integers(bands: Sequence[Band]) -> Iterator[Band]:
    """A slice starts where a band does, and just after one ends."""
    starts = {band.low for band in bands if band.low is not None}
    starts |= {band.high + 1 for band in bands if band.high is not None}
    for low, above in itertools.pairwise([None, *sorted(starts), None]):
        yield Band(low, None if above is None else above - 1)


def _cut_numbers(bands: Sequence[Band]) -> Iterator[Band]:
    """Each end of a band is a slice, and so is each open interval between two."""
    ends = sorted({end for band in bands for end in (band.low, band.high) if end is not None})
    for low, high in itertools.pairwise([None, *ends, None]):
        yield Band(low, high, True, True)
        if high is not None:
            yield Band(high, high)


def _holds(type_: Type, value: Value) -> bool:
    match type_:
        case Maybe(inner):
            return value is None or _holds(inner, value)
        case Range(low, high):
            return isinstance(value, int) and low <= value <= high
        case Faces(_, values) | EnumType(_, values):
            return value in values
    return value is not None and (type_ is not Plain.INT or isinstance(value, int))


def _band_text(first: Band, last: Band) -> str:
    low, high = (None if end is None else format_number(end) for end in (first.low, last.high))
    if low is None:
        return "any" if high is None else f"<{high}" if last.high_open else f"<={high}"
    if high is None:
        return f">{low}" if first.low_open else f"{low}+"
    if first.low_open or last.high_open:
        return f"{'>' if first.low_open else '>='}{low} and {'<' if last.high_open else '<='}{high}"
    return low if low == high else f"{low}..{high}" if low.startswith("-") else f"{low}-{high}"


class TablePair:
    """Two versions of a table, which must be `comparable`. It is mutable: it counts its work."""

    def __init__(self, old: Table, new: Table) -> None:
        self._new = new
        self._entries = old.entries, new.entries
        self.names = tuple(each.name for each in new.signature.parameters)
        self._slices = [
            _Slices([was.type, now.type], [entry.keys[place] for entry in (*old.entries, *new.entries)])
            for place, (was, now) in enumerate(zip(old.signature.parameters, new.signature.parameters, strict=True))
        ]
        self._known: dict[tuple[int, Ranks, Ranks], list[CellReading]] = {}
        self._work = 0

    def differences(self, wording: bool) -> list[CellReading]:
        """The cells whose values differ; or, with `wording`, those whose rows are only titled or cited otherwise.

        Raises TooIntricate.
        """
        self._known.clear()
        return self._differences(0, *self._everything(), wording)

    def _everything(self) -> tuple[Ranks, Ranks]:
        return tuple(range(len(self._entries[0]))), tuple(range(len(self._entries[1])))

    def _differences(self, depth: int, old: Ranks, new: Ranks, wording: bool) -> list[CellReading]:
        if depth == len(self._slices):
            was, now = self._content(0, old), self._content(1, new)
            if (was and was.value) == (now and now.value):
                return (
                    [CellReading((), was._replace(value=""), now._replace(value=""))]
                    if wording and was and now and was != now
                    else []
                )
            # The old row's citation must not keep two cells with the same change apart.
            return [] if wording else [CellReading((), CellContent(was.value, "", ()) if was and now else was, now)]
        if self._remainder(0, depth, old) == self._remainder(1, depth, new):
            return []
        if (depth, old, new) not in self._known:
            places = defaultdict(list)
            for place, parts in enumerate(self._split(depth, old, new)):
                for cell in self._differences(depth + 1, *parts, wording):
                    places[cell].append(place)
            label = self._slices[depth].label
            found = [cell._replace(keys=(label(each), *cell.keys)) for cell, each in places.items()]
            self._known[depth, old, new] = found
        return self._known[depth, old, new]

    def _remainder(self, version: int, depth: int, ranks: Ranks) -> list[object]:
        entries = self._entries[version]
        return [(entries[rank].keys[depth:], _content_of(entries[rank])) for rank in ranks]

    def _content(self, version: int, ranks: Ranks) -> CellContent | None:
        return _content_of(self._entries[version][ranks[0]]) if ranks else None

    def _split(self, depth: int, old: Ranks, new: Ranks) -> list[tuple[Ranks, Ranks]]:
        slices = self._slices[depth]
        parts: list[tuple[list[int], list[int]]] = [([], []) for _ in range(slices.count)]
        for version, ranks in enumerate((old, new)):
            for rank in ranks:
                for place in slices.covered(self._entries[version][rank].keys[depth], version):
                    parts[place][version].append(rank)
        self._work += sum(1 + len(was) + len(now) for was, now in parts)
        if self._work > _MOST_WORK:
            raise TooIntricate
        return [(tuple(was), tuple(now)) for was, now in parts]

    def grid(self) -> TableDiff | None:
        """Laid out as the new table is, as far as it can be. None if it is too large to look at."""
        if math.prod(each.count for each in self._slices) > _MOST_SHOWN:
            return None
        self._work = 0
        cells = dict(self._cells(0, *self._everything()))
        across = self._across()
        down = [place for place in range(len(self.names)) if place != across]
        tops = [0] if across is None else sorted({keys[across] for keys in cells})
        rows = []
        for side in sorted({tuple(keys[place] for place in down) for keys in cells}):
            keys = [side if across is None else (*side[:across], top, *side[across:]) for top in tops]
            headings = tuple(self._slices[place].label([at]) for place, at in zip(down, side, strict=True))
            rows.append(TableDiffRow(headings, tuple(cells.get(each, (None, None)) for each in keys)))
        names = tuple(self.names[place] for place in down)
        if across is None:
            return TableDiff(names, "", ("result",), tuple(rows))
        return TableDiff(
            names, self.names[across], tuple(self._slices[across].label([top]) for top in tops), tuple(rows)
        )

    def _cells(self, depth: int, old: Ranks, new: Ranks) -> Iterator[tuple[Ranks, tuple[str | None, str | None]]]:
        if not old and not new:
            return
        if depth == len(self._slices):
            was, now = self._content(0, old), self._content(1, new)
            yield (), (was.value if was else None, now.value if now else None)
            return
        for place, parts in enumerate(self._split(depth, old, new)):
            yield from (((place, *keys), cell) for keys, cell in self._cells(depth + 1, *parts))

    def _across(self) -> int | None:
        """The parameter whose keys follow from the headings of the columns."""
        entries = [entry for entry in self._new.entries if entry.column]
        for place in reversed(range(len(self.names))) if entries else ():
            if len({(each.column, each.keys[place]) for each in entries}) == len({each.column for each in entries}):
                return place
        return None


def _content_of(entry: TableEntry) -> CellContent:
    return CellContent(option_word(entry.value), entry.about.title, entry.about.cites)
