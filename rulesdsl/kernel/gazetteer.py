"""Finds the label of each place on a map, and the place of each label."""

import functools
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import attrs

from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.labels import Labels, labels_from, usual_pattern, writer_from
from rulesdsl.kernel.numbering import MapSheet, Place, Slant


class MapError(Exception):
    """A question that the map cannot answer. The caller knows where it was asked."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Printed(NamedTuple):
    """What a label says, and where it is printed."""

    place: Place
    sheet: int
    column: int
    row: int


class Gazetteer(Protocol):
    def label(self, place: Place) -> str | None:
        """Where sheets overlap, that of the first. None if no sheet is there."""

    def read(self, label: str) -> Printed | None:
        """Of any label that is printed on a sheet, spelt exactly."""

    def spellings(self, text: str) -> Sequence[str]:
        """The labels that differ from it at most in case."""


@functools.lru_cache(maxsize=8)  # a board is copied whenever something is put on it
def gazetteer_of(sheets: tuple[MapSheet, ...], layout: Layout) -> Gazetteer:
    """Raises MapError."""
    first = sheets[0]
    if sheets != (MapSheet(first.columns, first.rows, first.labels),):
        return _Index(sheets, layout)
    pattern = usual_pattern(first.columns, first.rows) if first.labels is None else first.labels
    spelling = labels_from(pattern, first.columns, first.rows)
    if spelling is None:
        raise _no_pattern(first)
    return _Rectangle(first.columns, first.rows, spelling)


def pattern_of(sheet: MapSheet, layout: Layout) -> str:
    if sheet.labels is not None:
        return sheet.labels
    columns, rows = zip(*(sheet.numbers(corner, layout) for corner in sheet.corners()), strict=True)
    return usual_pattern(max(columns), max(rows), sheet.numbering)


@attrs.frozen
class _Rectangle:
    """One sheet, numbered from 1 at the top left. Labels are worked out, so that its size costs nothing."""

    _columns: int
    _rows: int
    _spelling: Labels

    def label(self, place: Place) -> str | None:
        column, row = place
        return self._spelling.write(column, row) if 1 <= column <= self._columns and 1 <= row <= self._rows else None

    def read(self, label: str) -> Printed | None:
        place = self._spelling.read(label)
        if place is None or not (1 <= place[0] <= self._columns and 1 <= place[1] <= self._rows):
            return None
        return Printed(place, 0, *place)

    def spellings(self, text: str) -> Sequence[str]:
        return [each for each in dict.fromkeys((text, text.upper(), text.lower())) if self.read(each)]


class _Index:
    """Any other map. Every label is listed, which also shows that no two hexes share one."""

    def __init__(self, sheets: Sequence[MapSheet], layout: Layout) -> None:
        self._labels: dict[Place, str] = {}
        self._printed: dict[str, Printed] = {}
        for index, sheet in enumerate(sheets):
            _check(sheet, layout)
            write = writer_from(pattern_of(sheet, layout), sheet.numbering)
            if write is None:
                raise _no_pattern(sheet)
            least = sheet.numbering.columns.style.span[0], sheet.numbering.rows.style.span[0]
            for place in sheet.places():
                numbers = sheet.numbers(place, layout)
                if numbers[0] < least[0] or numbers[1] < least[1]:  # the slant has run out of numbers
                    continue
                label = f"{sheet.prefix}{write(*numbers)}{sheet.suffix}"
                self._labels.setdefault(place, label)
                other = self._printed.setdefault(label, Printed(place, index, *numbers))
                if other.place != place:
                    where = "" if other.sheet == index else f", on sheets {other.sheet + 1} and {index + 1}"
                    raise MapError(f"two hexes would both be labelled `{label}`{where}")

    def label(self, place: Place) -> str | None:
        return self._labels.get(place)

    def read(self, label: str) -> Printed | None:
        return self._printed.get(label)

    def spellings(self, text: str) -> Sequence[str]:
        return self._folded.get(text.casefold(), ())

    @functools.cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded: dict[str, list[str]] = {}
        for label in self._printed:
            folded.setdefault(label.casefold(), []).append(label)
        return folded


def _check(sheet: MapSheet, layout: Layout) -> None:
    numbering = sheet.numbering
    slants = ((Slant.LEFT, Slant.RIGHT), ()) if layout.by_rows else ((), (Slant.UP, Slant.DOWN))
    numbers = zip(*(sheet.numbers(corner, layout) for corner in sheet.corners()), strict=True)
    axes = {"columns": numbering.columns, "rows": numbering.rows}
    for (name, axis), allowed, ends in zip(axes.items(), slants, numbers, strict=True):
        if axis.slant and axis.slant not in allowed:
            may = "columns slant, `left` or `right`" if layout.by_rows else "rows slant, `up` or `down`"
            raise MapError(f"with `layout: {layout}`, only {may}")
        if max(ends) not in (span := axis.style.span):
            first, last = axis.style.write(span[0]), axis.style.write(span[-1])
            raise MapError(f"the {name} must be counted within {first} to {last}")


def _no_pattern(sheet: MapSheet) -> MapError:
    return MapError(f"`{sheet.labels}` is no pattern for the labels of a {sheet.columns} by {sheet.rows} map")
