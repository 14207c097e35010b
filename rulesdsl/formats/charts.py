"""Open charts as sheets to fill in, and filled sheets as the text of a layer."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.typography import loosely, narrow
from rulesdsl.base.words import listing
from rulesdsl.book.keys import Keys
from rulesdsl.book.model import Table
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import Type, values_of
from rulesdsl.formats.layer_text import Piece
from rulesdsl.formats.sheet_cells import CellError, SheetFaults, check_writable, spelt
from rulesdsl.formats.sheets import Sheet
from rulesdsl.formats.words import describe
from rulesdsl.kernel.values import Value, to_text

_MOST_COLUMNS = 40
_MOST_ROWS = 5_000
_ROWS_FOR_BANDS = 3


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


def blank_sheet(table: Table) -> Sheet:
    """The chart as it would be printed, with whatever cells are known already."""
    signature = table.signature
    names, axes = [each.name for each in signature.parameters], [keys_of(each.type) for each in signature.parameters]
    columns = axes[-1] if len(axes) > 1 and axes[-1] and len(axes[-1]) <= _MOST_COLUMNS else None
    header = [*names[:-2], f"{names[-2]} \\ {names[-1]}", *map(_cell, columns)] if columns else [*names, "result"]
    down = axes[:-1] if columns else axes
    banded = [name for name, axis in zip(names, down, strict=False) if axis is None]
    rows = []
    for keys in itertools.islice(itertools.product(*(axis or [""] * _ROWS_FOR_BANDS for axis in down)), _MOST_ROWS):
        tails = [[column] for column in columns] if columns else [[]]
        rows.append([*map(_cell, keys), *("" if banded else _held(table, [*keys, *tail]) for tail in tails)])
    notes = [
        f"chart {signature.name}",
        str(signature.about),
        f"Each cell: {describe(signature.result)}. An empty cell stays open.",
    ]
    notes += [
        f"Write your chart's own bands under {listing(banded)}, such as <=2, 3..5, 6+; add rows as needed."
    ] * bool(banded)
    return Sheet(signature.name, [*([note, *[""] * (len(header) - 1)] for note in notes if note), header, *rows])


def chart_named(sheet: Sheet, charts: Sequence[Signature]) -> Signature:
    """By the sheet's first line, or else its name, or else its header. Raises RulesError."""
    tops = itertools.islice(filter(None, (next(filter(None, row), "") for row in sheet.rows)), 3)
    said = {top.casefold().removeprefix("chart ").strip() for top in tops}
    for fits in (
        [each for each in charts if each.name.casefold() in said],
        [each for each in charts if each.name.casefold() == sheet.name.casefold()],
        [each for each in charts if _header(sheet, each) is not None],
    ):
        if len(fits) == 1:
            return fits[0]
    fix = f"name the sheet after one: {listing((each.name for each in charts), 'or')}"
    raise RulesError(Diagnostic(f"{sheet.place}: it is not clear which chart this fills", fix=fix))


def _header(sheet: Sheet, chart: Signature) -> tuple[int, int, bool] | None:
    """The header's row and first column, and whether it is that of a grid."""
    names = [loosely(each.name) for each in chart.parameters]
    for number, row in enumerate(sheet.rows):
        first = next((column for column, cell in enumerate(row) if cell), 0)
        cells = [list(map(loosely, re.split(r"[\\/¥]", narrow(cell)))) for cell in row[first : first + len(names) + 1]]
        if not names and cells[:1] == [["result"]]:
            return number, first, False
        for grid in (True, False):
            keys = cells[: len(names) - grid]
            if keys and [part for cell in keys for part in cell] == names:
                return number, first, grid
    return None


def filled_rows(sheet: Sheet, chart: Signature) -> list[list[Piece]]:
    """The header and rows of an `amend table`; none if nothing is filled in. Raises RulesError with every fault."""
    found = _header(sheet, chart)
    names = [each.name for each in chart.parameters]
    if found is None:
        fix = f"start a row with {listing([*names] or ['result'])}, as the blank sheet does"
        raise RulesError(Diagnostic(f"{sheet.place}: no header of chart `{chart.name}` was found", fix=fix))
    top, left, grid = found
    width, faults, types = len(names) - grid, SheetFaults(), [each.type for each in chart.parameters]

    def piece(row: int, column: int, type_: Type, key: bool = True) -> Piece:
        try:
            if not sheet.cell(row, column):
                fix = "write the key, or `*` for all that no other row has"
                raise CellError("this key is empty, though its row is filled in", fix)
            return Piece(check_writable(spelt(sheet, row, column, type_, key=key)), sheet.at(row, column))
        except CellError as error:
            faults.add(sheet.at(row, column), error.message, error.fix)
            return Piece("")

    filled = []
    for row, column in _filled(sheet, top, left + width):
        if not sheet.cell(top, column):
            faults.add(sheet.at(row, column), "this cell is under no heading", "move or clear it")
        elif grid or column == left + width:
            filled.append((row, column))
    rows = {row: [piece(row, left + key, types[key]) for key in range(width)] for row in dict(filled)}
    columns = {column: piece(top, column, types[-1]) for column in sorted({column for _, column in filled}) if grid}
    values = {each: piece(*each, chart.result, key=False) for each in filled}
    faults.finish()
    if not filled:
        return []
    if grid and len(filled) == len(rows) * len(columns):
        header = [*map(Piece, names[:-2]), Piece(f"{names[-2]} \\ {names[-1]}"), *columns.values()]
        return [header, *([*keys, *(values[row, column] for column in columns)] for row, keys in rows.items())]
    listed = ([*rows[row], *([columns[column]] if grid else []), values[row, column]] for row, column in filled)
    return [[*map(Piece, names), Piece("result")], *listed]


def _filled(sheet: Sheet, top: int, first: int) -> Iterator[tuple[int, int]]:
    for number, row in enumerate(sheet.rows[top + 1 :], top + 1):
        if row != sheet.rows[top]:  # a long sheet may repeat its header
            yield from ((number, column) for column in range(first, len(row)) if row[column])
