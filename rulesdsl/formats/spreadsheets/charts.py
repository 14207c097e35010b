"""Writes open charts as sheets to fill in, and reads filled sheets back as the rows of a layer."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NoReturn

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.typography import loosely, narrow
from rulesdsl.book.model import Table
from rulesdsl.book.schema import Signature
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.types import Type, values_of
from rulesdsl.formats.spreadsheets.cells import (
    CellError,
    SheetFaults,
    check_writable,
    filled,
    spelt,
    warn_of_rows_above,
)
from rulesdsl.formats.spreadsheets.layer_text import TracedText
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import Value, to_text

_MOST_COLUMNS = 40
_MOST_ROWS = 5_000
_ROWS_FOR_BANDS = 3
_RESULT = "result"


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
    header = [*names[:-2], f"{names[-2]} \\ {names[-1]}", *map(_cell, columns)] if columns else [*names, _RESULT]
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
    if banded:
        notes.append(
            f"Write your chart's own bands under {listing(banded)}, such as <=2, 3..5, 6+; add rows as needed."
        )
    return Sheet(signature.name, [*([note, *[""] * (len(header) - 1)] for note in notes if note), header, *rows])


@attrs.frozen
class ChartHeader:
    """Where a chart lies in a sheet."""

    chart: Signature
    top: int
    left: int  # the first key's column
    grid: bool  # whether the last key runs along the top
    result: int | None = None  # the column of the results, if it is no grid

    @property
    def beyond(self) -> int:
        """The first column after the keys."""
        return self.left + len(self.chart.parameters) - self.grid


class NoChart(RulesError):
    """A sheet has neither the name nor the keys of any chart."""


def headers_in(sheet: Sheet, charts: Sequence[Signature]) -> list[ChartHeader]:
    """The charts that a sheet fills: by its first line, or else its name, and by its headings. Raises RulesError."""
    named, keyed = _named_charts(sheet, charts), _keyed_headers(sheet, charts)
    by_column = [
        attrs.evolve(each, result=column) for each in keyed if (column := _own_column(sheet, each)) is not None
    ]
    if len(named) == 1 and not any(each.chart is named[0] for each in by_column):
        header = _with_its_results(
            sheet, _header(sheet, named[0]) or _no_header(sheet, named[0]), by_column, named=True
        )
        found = [header, *(each for each in by_column if each.top == header.top and not header.grid)]
    elif by_column:
        found = by_column
    elif len(keyed) == 1:
        found = [_with_its_results(sheet, keyed[0], (), named=False)]
    else:
        fix = f"name the sheet, or its column of results, after one: {listing((each.name for each in charts), 'or')}"
        fault = Diagnostic(f"{sheet.place}: it is not clear which chart this fills", fix=fix, code=Code.BAD_FILE)
        raise (RulesError if keyed else NoChart)(fault)
    _refuse_shared(sheet, found)
    _warn_of_the_rest(sheet, found)
    return found


def _named_charts(sheet: Sheet, charts: Sequence[Signature]) -> list[Signature]:
    """The one chart that the sheet's first lines name, or else those that its own name does."""
    tops = itertools.islice(filter(None, (next(filter(None, row), "") for row in sheet.rows)), 3)
    said = {top.casefold().removeprefix("chart ").strip() for top in tops}
    titled = [each for each in charts if each.name.casefold() in said]
    return titled if len(titled) == 1 else [each for each in charts if loosely(each.name) == loosely(sheet.name)]


def _keyed_headers(sheet: Sheet, charts: Sequence[Signature]) -> list[ChartHeader]:
    """A header for each chart whose keys start a row of the sheet."""
    keyed = [header for each in charts if (header := _header(sheet, each))]
    # Where one chart's keys start another's, the longer header is meant: its further keys are no results.
    most = {each.top: len(each.chart.parameters) for each in sorted(keyed, key=lambda each: len(each.chart.parameters))}
    return [each for each in keyed if len(each.chart.parameters) == most[each.top]]


def _no_header(sheet: Sheet, chart: Signature) -> NoReturn:
    fix = f"start a row with {listing([each.name for each in chart.parameters] or [_RESULT])}, as the blank sheet does"
    raise Code.BAD_FILE.error(f"{sheet.place}: no header of chart `{chart.name}` was found", fix=fix)


def _header(sheet: Sheet, chart: Signature) -> ChartHeader | None:
    names = [loosely(each.name) for each in chart.parameters]
    for number, row in enumerate(sheet.rows):
        first = next((column for column, cell in enumerate(row) if cell), 0)
        cells = [list(map(loosely, re.split(r"[\\/¥]", narrow(cell)))) for cell in row[first : first + len(names) + 1]]
        if not names and cells[:1] == [[_RESULT]]:
            return ChartHeader(chart, number, first, grid=False)
        for grid in (True, False):
            keys = cells[: len(names) - grid]
            if keys and [part for cell in keys for part in cell] == names:
                return ChartHeader(chart, number, first, grid)
    return None


def _headed(sheet: Sheet, header: ChartHeader, *words: str) -> list[int]:
    """The columns after the keys that have one of these headings; all of them, if none is given."""
    wanted = set(map(loosely, words)) - {""}
    columns = (column for column in filled(sheet, header.top) if column >= header.beyond)
    return [column for column in columns if not wanted or loosely(sheet.cell(header.top, column)) in wanted]


def _own_column(sheet: Sheet, header: ChartHeader) -> int | None:
    """The one that is headed by the chart's name or title."""
    chart = header.chart
    return None if header.grid else _only(sheet, header, _headed(sheet, header, chart.name, chart.about.title))


def _only(sheet: Sheet, header: ChartHeader, columns: Sequence[int]) -> int | None:
    if columns[1:]:
        message = f"{sheet.at(header.top, columns[1])}: this is a second column for chart `{header.chart.name}`"
        raise Code.BAD_FILE.error(message, fix="keep one, or give the other another heading")
    return next(iter(columns), None)


def _with_its_results(sheet: Sheet, header: ChartHeader, others: Sequence[ChartHeader], named: bool) -> ChartHeader:
    """Finds the column of results where none bears the chart's name. In a `named` sheet, a lone column will do."""
    if header.grid:
        return header
    name, free = header.chart.name, [each for each in _headed(sheet, header) if all(each != o.result for o in others)]
    if (column := _only(sheet, header, _headed(sheet, header, _RESULT))) is not None:
        return attrs.evolve(header, result=column)
    headings = listing(f"`{sheet.cell(header.top, each)}`" for each in free)
    if not named or len(free) != 1:
        message = f"{sheet.place}, row {header.top + 1}: no column is headed `{name}` or `{_RESULT}`"
        notes = (f"After the keys there is {headings}.",) if free else ()
        raise Code.BAD_FILE.error(message, notes=notes, fix="give that heading to the column with the results")
    message = f"{sheet.at(header.top, free[0])}: {headings} is taken for the results of chart `{name}`"
    reader_warnings.warn(message, f"head the right column `{name}`")
    return attrs.evolve(header, result=free[0])


def _refuse_shared(sheet: Sheet, headers: Sequence[ChartHeader]) -> None:
    for one, other in itertools.combinations(headers, 2):
        if one.top != other.top or one.result == other.result:
            message = f"{sheet.place}: this has headers for both `{one.chart.name}` and `{other.chart.name}`"
            raise Code.BAD_FILE.error(message, fix="give each chart a sheet, or a column headed by its name")


def _warn_of_the_rest(sheet: Sheet, headers: Sequence[ChartHeader]) -> None:
    first = min(headers, key=lambda each: each.beyond)
    sheet.warn_of_formatting()
    warn_of_rows_above(sheet, first.top, "left out")
    used = {column for each in headers for column in (*range(each.left, each.beyond), each.result)}
    for column in () if first.grid else (each for each in _headed(sheet, first) if each not in used):
        message = f"{sheet.at(first.top, column)}: the column `{sheet.cell(first.top, column)}` is left out"
        reader_warnings.warn(message, "to fill a chart with these keys from it, head it with that chart's name")
    if margin := [(row, column) for row, column in _filled(sheet, first.top, 0) if column < first.left]:
        reader_warnings.warn(f"{sheet.among(margin)}: this is to the left of the chart's keys, so it is left out")


def filled_rows(sheet: Sheet, header: ChartHeader) -> list[list[TracedText]]:
    """The header and rows of an `amend table`; none if nothing is filled in. Raises RulesError with every fault."""
    chart, top, left, grid = header.chart, header.top, header.left, header.grid
    names, types = [each.name for each in chart.parameters], [each.type for each in chart.parameters]
    width, faults = header.beyond - left, SheetFaults()

    def traced(row: int, column: int, type_: Type, key: bool = True) -> TracedText:
        try:
            if not sheet.cell(row, column):
                fix = "write the key, or `*` for all that no other row has"
                raise CellError("this key is empty, though its row is filled in", fix)
            return TracedText(check_writable(spelt(sheet, row, column, type_, key=key)), sheet.at(row, column))
        except CellError as error:
            faults.add(sheet.at(row, column), error.message, error.fix)
            return TracedText("")

    cells = []
    for row, column in _filled(sheet, top, header.beyond):
        if not sheet.cell(top, column):
            faults.add(sheet.at(row, column), "this cell is under no heading", "move or clear it")
        elif grid or column == header.result:
            cells.append((row, column))
    rows = {row: [traced(row, left + key, types[key]) for key in range(width)] for row in dict(cells)}
    columns = {column: traced(top, column, types[-1]) for column in sorted({column for _, column in cells}) if grid}
    values = {each: traced(*each, chart.result, key=False) for each in cells}
    faults.finish()
    if not cells:
        return []
    if grid and len(cells) == len(rows) * len(columns):
        headings = [*map(TracedText, names[:-2]), TracedText(f"{names[-2]} \\ {names[-1]}"), *columns.values()]
        return [headings, *([*keys, *(values[row, column] for column in columns)] for row, keys in rows.items())]
    listed = ([*rows[row], *([columns[column]] if grid else []), values[row, column]] for row, column in cells)
    return [[*map(TracedText, names), TracedText(_RESULT)], *listed]


def _filled(sheet: Sheet, top: int, first: int) -> Iterator[tuple[int, int]]:
    for number, row in enumerate(sheet.rows[top + 1 :], top + 1):
        if row != sheet.rows[top]:  # a long sheet may repeat its header
            yield from ((number, column) for column in range(first, len(row)) if row[column])
