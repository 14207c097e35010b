"""Gives each row of a counter list a name that no other has."""

import collections
import itertools
from collections.abc import Collection, Mapping, Sequence

from rulesdsl.base import reader_warnings
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import as_name, loosely
from rulesdsl.formats.imports.list_sheets import Listing
from rulesdsl.formats.spreadsheets.cells import CellError, SheetFaults, member_named, refuse_date_cell
from rulesdsl.formats.typed_values import bare

_UNNAMED = "unnamed"
_FORMATIONS = ("side", "nation", "nationality", "army", "corps", "division", "brigade", "regiment", "formation")
_STAND_INS = str.maketrans('#"|`\n', "＃＂｜｀ ")  # which `pick` takes for the signs themselves


def writable(text: str) -> str:
    """With a full-width sign for each that a table's cell cannot hold."""
    return text.translate(_STAND_INS)


def read_names(each: Listing, column: int, members: Collection[str], faults: SheetFaults) -> dict[int, str]:
    """By row. A name that is missing or shared takes its formation's in front, and failing that a number behind."""
    sheet, printed = each.sheet, {}
    for row in each.rows:
        try:
            refuse_date_cell(sheet, row, column)
            printed[row] = _cleaned(sheet.cell(row, column))
        except CellError as error:
            faults.add(sheet.at(row, column), error.message, error.fix)
    counts = collections.Counter(printed.values())
    doubtful = [row for row, name in printed.items() if not name or counts[name] > 1]
    formations = _formation_columns(each, column, {row: printed[row] for row in doubtful})
    names = printed | {row: _qualified(each, row, formations, printed[row]) for row in doubtful}
    names = {row: (member_named(name, members) if members else None) or name for row, name in names.items()}
    taken, firsts = set(names.values()), dict[str, int]()
    numbers = collections.defaultdict[str, "itertools.count[int]"](lambda: itertools.count(2))
    numbered = []
    for row, name in names.items():
        if firsts.setdefault(name, row) == row:
            continue
        if name in members and f"{name} (2)" not in members:
            faults.add(sheet.at(row, column), f"`{name}` is already in row {firsts[name] + 1}", "give each one row")
        names[row] = next(new for number in numbers[name] if (new := f"{name} ({number})") not in taken)
        numbered.append(row)

    def tell(rows: Sequence[int], why: str, fix: str) -> None:
        if rows:
            place = sheet.among([(row, column) for row in rows])
            reader_warnings.warn(f"{place}: {why}, so it is called `{names[rows[0]]}`", fix)

    tell([row for row in doubtful if not printed[row]], "this counter has no name", "fill it in, or clear the row")
    shared = [row for row in doubtful if printed[row] and names[row] != printed[row]]
    fix = "to choose the names, add a column `name`; if it is a back, add a column `face` that says `back`"
    tell(sorted({*shared, *(row for row in numbered if printed[row])}), "another counter has this name", fix)
    return names


def _cleaned(text: str) -> str:
    return writable(as_name(bare(" ".join(text.split()))))


def _qualified(each: Listing, row: int, columns: Sequence[int], name: str) -> str:
    return " ".join(filter(None, [*(_cleaned(each.sheet.cell(row, it)) for it in columns), name or _UNNAMED]))


def _formation_columns(each: Listing, naming: int, names: Mapping[int, str]) -> list[int]:
    """Of the columns that name a formation or have words before the name, the fewest that tell these rows apart."""
    sheet = each.sheet
    columns = [
        column
        for column, heading in each.headings.items()
        if column != naming
        and (
            loosely(heading) in _FORMATIONS
            or (column < naming and any(parse_number(sheet.cell(row, column) or "0") is None for row in names))
        )
    ][-len(_FORMATIONS) :]

    def told_apart(by: Sequence[int]) -> int:
        return len({(name, *(sheet.cell(row, it) for it in by)) for row, name in names.items()})

    most = told_apart(columns)
    for column in list(columns):
        if columns[1:] and told_apart(fewer := [it for it in columns if it != column]) == most:
            columns = fewer
    return columns
