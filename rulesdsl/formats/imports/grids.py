"""A map that was typed into a spreadsheet, a cell for each hex."""

import functools
from collections.abc import Callable, Mapping, Sequence

from rulesdsl.base import notices
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.words import closest
from rulesdsl.formats.imports.ground import Ground, Legend, Survey, board_for
from rulesdsl.formats.sheet_cells import CellError, SheetFaults, filled, refuse_turned
from rulesdsl.formats.sheets import Sheet, column_letters
from rulesdsl.kernel.hexes import Layout

_Numbering = dict[int, int]  # from a row or column of the sheet to that of the map
_MOST_NOTES = 20  # above the grid, and below it
_SHORTEST_NOTE = 4  # characters; anything shorter is taken for a code
_NUMBER_THEM = "number the map's columns along its top and its rows down its side, or name the terrain of a hex there"


def read_grid(sheet: Sheet, legend: Legend, codes: Mapping[str, Ground], layout: Layout) -> tuple[Survey, list[str]]:
    """The map, and the titles and notes around it. Raises RulesError."""

    @functools.cache
    def read(text: str) -> Ground:
        try:
            return legend.read(text, codes)
        except CellError as error:
            is_code = len(text) < _SHORTEST_NOTE and not legend.member(text)
            raise CellError(
                error.message, f"say what it means: `--code {text}=TERRAIN`" if is_code else error.fix
            ) from None

    used = [row for row in range(len(sheet.rows)) if filled(sheet, row)]
    notes = _notes(sheet, used, read, legend) + _notes(sheet, used[::-1], read, legend)[::-1]
    body = [row for row in used if row not in notes]
    if not body:
        raise RulesError(Diagnostic(f"{sheet.place}: no grid of terrain was found", fix="give each hex a cell"))
    faults = SheetFaults()
    columns, rows = _by_rulers(sheet, body, faults) or _by_position(sheet, body, notes)
    width, height = max(columns.values()), max(rows.values(), default=0)
    board_for(width, height, sheet.place)
    hexes = {}
    for row, down in rows.items():
        for column in filled(sheet, row):
            try:
                refuse_turned(sheet, row, column)
                if column in columns:
                    hexes[columns[column], down] = read(sheet.rows[row][column])
            except CellError as error:
                faults.add(sheet.at(row, column), error.message, error.fix)
    faults.finish()
    return Survey(width, height, layout, hexes), [next(filter(None, sheet.rows[row])) for row in dict.fromkeys(notes)]


def _notes(sheet: Sheet, rows: Sequence[int], read: Callable[[str], Ground], legend: Legend) -> list[int]:
    """The rows at one end that hold a single text which is no terrain, nor a slip for one."""
    found = []
    for row in rows[:_MOST_NOTES]:
        text, *others = filter(None, sheet.rows[row])
        if others or len(text) < _SHORTEST_NOTE or closest(text, legend.in_hexes):
            break
        try:
            read(text)
            break
        except CellError:
            found.append(row)
    return found


def _by_rulers(sheet: Sheet, body: Sequence[int], faults: SheetFaults) -> tuple[_Numbering, _Numbering] | None:
    """If the first row numbers the columns. The column before those, if there is one, may number the rows."""
    top, heads = body[0], filled(sheet, body[0])
    texts = [sheet.rows[top][column] for column in heads]
    if len(heads) > 2 and _run(texts) is None:  # a word in the corner
        heads, texts = heads[1:], texts[1:]
    numbers = _run(texts)
    if numbers is None or len(heads) < 2:
        return None
    columns, side = dict(zip(heads, numbers, strict=True)), heads[0] - 1
    numbered = side >= 0 and any(sheet.cell(row, side) for row in body[1:])
    if not numbered and (numbers[0] != 1 or heads != filled(sheet, top)):
        return None
    if numbers[0] < 1:
        faults.add(sheet.at(top, heads[0]), "a map's columns count from 1", "number them again")
    rows = _numbered_rows(sheet, body[1:], side, faults) if numbered else _in_turn(sheet, body[1:], heads, top + 1)
    for row in body[1:]:
        for column in filled(sheet, row):
            if column not in columns and not (numbered and column == side):
                faults.add(sheet.at(row, column), "this cell is under no column's number", "move or clear it")
    faults.finish()
    return columns, rows


def _run(texts: Sequence[str]) -> list[int] | None:
    """As numbers, if they count up by one, in digits or from A."""
    if [text.upper() for text in texts] == list(map(column_letters, range(len(texts)))):
        return list(range(1, len(texts) + 1))
    first = parse_number(texts[0])
    numbers = list(range(first, first + len(texts))) if isinstance(first, int) else []
    return numbers if numbers == list(map(parse_number, texts)) else None


def _numbered_rows(sheet: Sheet, body: Sequence[int], side: int, faults: SheetFaults) -> _Numbering:
    rows: dict[int, int] = {}
    for row in body:
        number = parse_number(sheet.cell(row, side))
        if not isinstance(number, int) or number < 1:
            faults.add(sheet.at(row, side), "this row has no number", "number the map's rows from 1")
        elif rows.setdefault(number, row) != row:
            faults.add(sheet.at(row, side), f"row {number} is given twice", "keep one of them")
    return {row: number for number, row in rows.items()}


def _by_position(sheet: Sheet, body: Sequence[int], notes: Sequence[int]) -> tuple[_Numbering, _Numbering]:
    used = sorted({column for row in body for column in filled(sheet, row)})
    for rows in (body, body[1:]):
        if len(rows) > 1 and _run([sheet.cell(row, used[0]) for row in rows]) == list(range(1, len(rows) + 1)):
            message = (
                f"{sheet.at(rows[0], used[0])}: the rows seem to be numbered, but the columns do not count 1, 2, 3"
            )
            raise RulesError(Diagnostic(message, fix="number every column, or add a terrain if these are elevations"))
    top = max((row + 1 for row in notes if row < body[0]), default=0)
    if _is_full(sheet, body, used):
        return {column: number for number, column in enumerate(used, 1)}, _in_turn(sheet, body, used, top)
    if used[0]:
        message = f"{sheet.place}: column A is empty, so it could be a margin or the map's first column"
        raise RulesError(Diagnostic(message, fix=_NUMBER_THEM))
    for row in notes:
        notices.warn(f"{sheet.place}, row {row + 1}: this names no terrain, so it is kept as a comment")
    return {column: column + 1 for column in range(used[-1] + 1)}, _in_turn(sheet, body, used, top)


def _is_full(sheet: Sheet, body: Sequence[int], columns: Sequence[int]) -> bool:
    """Whether every hex is named, so that an empty row is only a gap. Staggered rows may be one hex short."""
    return all(sheet.cell(row, column) for row in body for column in columns[:-1] or columns)


def _in_turn(sheet: Sheet, body: Sequence[int], columns: Sequence[int], top: int) -> _Numbering:
    if body and not _is_full(sheet, body, columns) and (empty := set(range(top, body[-1])) - set(body)):
        message = f"{sheet.place}, row {min(empty) + 1}: this is empty, so it could be a gap or a row of the map"
        raise RulesError(Diagnostic(message, fix=_NUMBER_THEM))
    return {row: number for number, row in enumerate(body, 1)}
