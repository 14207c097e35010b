"""Writes open charts as sheets to fill in."""

import itertools
from collections.abc import Sequence

import attrs

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.model import Book, Table
from rulesdsl.book.schema import Form
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.types import Type, values_of
from rulesdsl.formats.spreadsheets.chart_headings import RESULT
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import Value, to_text

_MOST_COLUMNS = 40
_MOST_ROWS = 5_000
_ROWS_FOR_BANDS = 3


def charts_of(book: Book) -> dict[str, Table]:
    """One that a define has been wrapped round goes by that define's name."""
    found = {}
    for key, table in book.routines.items():
        if isinstance(table, Table) and table.signature.form is Form.CHART:
            name = book.schema.declared_name(key)
            found[name] = attrs.evolve(table, signature=attrs.evolve(table.signature, name=name))
    return found


def keys_of(type_: Type) -> tuple[Value, ...] | None:
    """Every value of a key; None if there are too many to list, so that the owner writes bands."""
    return values_of(type_, _MOST_COLUMNS)


def _held(table: Table, keys: Sequence[Value]) -> str:
    found = next((each for each in table.entries if all(map(Keys.covers, each.keys, keys))), None)
    return "" if found is None else _cell(found.value)


def _cell(value: Value) -> str:
    return "-" if value is None else ", ".join(map(_cell, value)) if type(value) is tuple else to_text(value)


def open_cells(table: Table) -> int | None:
    """How many cells are still empty; None if a key has no end, or there are too many to count."""
    axes = [keys_of(parameter.type) for parameter in table.signature.parameters]
    cells = list(itertools.islice(itertools.product(*(axis or () for axis in axes)), _MOST_ROWS * 4))
    return sum(not _held(table, keys) for keys in cells) if 0 < len(cells) < _MOST_ROWS * 4 else None


def blank_rows(table: Table) -> list[list[str]]:
    """The chart as it would be printed, from its header down, with whatever cells are known already."""
    signature = table.signature
    names, axes = [each.name for each in signature.parameters], [keys_of(each.type) for each in signature.parameters]
    columns = axes[-1] if len(axes) > 1 and axes[-1] and len(axes[-1]) <= _MOST_COLUMNS else None
    header = [*names[:-2], f"{names[-2]} \\ {names[-1]}", *map(_cell, columns)] if columns else [*names, RESULT]
    down = axes[:-1] if columns else axes
    banded = [name for name, axis in zip(names, down, strict=False) if axis is None]
    rows = []
    for keys in itertools.islice(itertools.product(*(axis or [""] * _ROWS_FOR_BANDS for axis in down)), _MOST_ROWS):
        tails = [[column] for column in columns] if columns else [[]]
        rows.append([*map(_cell, keys), *("" if banded else _held(table, [*keys, *tail]) for tail in tails)])
    return [header, *rows]


def fits_blank(table: Table) -> bool:
    """Whether `blank_rows` shows all that is known. It has a most rows, and shows an empty list as an empty cell."""
    return all(_cell(each.value) for each in table.entries) and len(blank_rows(table)) <= _MOST_ROWS


def blank_sheet(table: Table) -> Sheet:
    """Its rows, under notes on how to fill them in."""
    signature, (header, *rows) = table.signature, blank_rows(table)
    banded = [each.name for each in signature.parameters if keys_of(each.type) is None]
    notes = [
        f"chart {signature.name}",
        str(signature.about),
        f"Each cell: {describe(signature.result)}. An empty cell stays open.",
    ]
    if banded:
        notes.append(
            f"Write your chart's own bands under {listing(banded)}, such as <=2, 3..5, 6+; add rows as needed."
        )
    return Sheet(signature.name, [*([note, *[""] * (len(header) - 1)] for note in notes if note), header, *rows])
