"""Imports a map that was typed into a spreadsheet, with a cell for each hex."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import closest
from rulesdsl.base.numbers import parse_number
from rulesdsl.formats.imports.grid_rulers import Ruler, counting, read_rulers
from rulesdsl.formats.imports.hex_terrain import OFF, Ground, Legend, SurveyedMap, board_for
from rulesdsl.formats.spreadsheets.cells import CellError, SheetFaults, filled, refuse_date_cell
from rulesdsl.formats.spreadsheets.sheets import MOST_CELLS, Sheet, column_letters
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Axis

_Numbering = dict[int, int]  # from a row or column of the sheet to that of the map
_MOST_NOTES = 20  # above the grid, and below it
_FEWEST_STAGGERED = 6  # hexes; fewer may lie in every other cell by chance
_SHORTEST_NOTE = 4  # characters; anything shorter is taken for a code
_A_GAP = "this is empty, so it is taken for a gap and is no part of the map"
_NUMBER_THEM = "number the map's columns along its top and its rows down its side, or name the terrain of a hex there"


def read_grid(
    sheet: Sheet, legend: Legend, codes: Mapping[str, Ground], layout: Layout
) -> tuple[SurveyedMap, list[str]]:
    """The map, and the titles and notes around it. Raises RulesError."""

    @functools.cache
    def read(text: str) -> Ground:
        try:
            return legend.read(text, codes)
        except CellError as error:
            is_code = len(text) < _SHORTEST_NOTE and not legend.member(text)
            raise CellError(
                error.message,
                f"say what it means: `--code {text}=TERRAIN`, or `={OFF}` for no hex" if is_code else error.fix,
            ) from None

    sheet.warn_of_formatting()
    sheet = _with_bands(sheet, read)
    used = [row for row in range(len(sheet.rows)) if filled(sheet, row)]
    notes = _notes(sheet, used, read, legend) + _notes(sheet, used[::-1], read, legend)[::-1]
    body = [row for row in used if row not in notes]
    if not body:
        raise Code.BAD_FILE.error(f"{sheet.place}: no grid of terrain was found", fix="give each hex a cell")
    faults = SheetFaults()
    across, side = _rulers(sheet, body, notes, read)
    columns, rows = across.places, side.places
    width, height = max(columns.values()), max(rows.values(), default=0)
    board_for(width, height, sheet.place)
    _refuse_staggered(sheet, columns, rows)
    hexes = {}
    for row, down in rows.items():
        for column in filled(sheet, row):
            try:
                refuse_date_cell(sheet, row, column)
                if column in columns:
                    hexes[columns[column], down] = read(sheet.rows[row][column])
            except CellError as error:
                faults.add(sheet.at(row, column), error.message, error.fix)
    faults.finish()
    _warn_of_notes(sheet, (row for row in notes if len("".join(sheet.rows[row]).split()) == 1))  # it may be a terrain
    if coloured := [(row, column) for row, column in sheet.tab.coloured if not sheet.cell(row, column)]:
        message = f"{sheet.among(coloured)}: this is coloured but empty, and colours are not read"
        reader_warnings.warn(message, "write the terrain in each cell that has one")
    return SurveyedMap(width, height, layout, hexes, (across.axis, side.axis)), [
        next(filter(None, sheet.rows[row])) for row in dict.fromkeys(notes)
    ]


def _with_bands(sheet: Sheet, read: Callable[[str], Ground]) -> Sheet:
    """Spreads each merged range that has its row to itself and names a terrain, since that is no title."""
    rows, room = list(sheet.rows), MOST_CELLS
    for left, top, right, bottom in sheet.tab.merged:
        if top == bottom and filled(sheet, top) == [left] and _reads(sheet.cell(top, left), read):
            if (room := room - right) < 0:
                raise Code.LIMIT.error(f"{sheet.place} has more than the limit of {MOST_CELLS:,} cells")
            rows[top] = [""] * left + [sheet.cell(top, left)] * (right + 1 - left)
    return attrs.evolve(sheet, rows=rows)


def _reads(text: str, read: Callable[[str], Ground]) -> bool:
    try:
        read(text)
    except CellError:
        return False
    return True


def _refuse_staggered(sheet: Sheet, columns: _Numbering, rows: _Numbering) -> None:
    """Hexes drawn as bricks of two merged cells, or in every other cell, would make a map of twice the size."""
    cells = [(row, column) for row in rows for column in filled(sheet, row) if column in columns]
    bricks = [each for each in sheet.tab.merged if each.right - each.left + each.bottom - each.top == 1]
    starts = [(each.top, each.left) for each in bricks] if 2 * len(bricks) >= len(cells) else cells
    chequered = len({(row + column) % 2 for row, column in starts}) == 1 and len({row % 2 for row, _ in starts}) == 2
    if chequered and len(starts) >= max(_FEWEST_STAGGERED, 0.4 * len(rows) * len(columns)):
        message = f"{sheet.place}: the cells seem to be shifted like hexes, so that each hex takes up two"
        fix = "give each hex one cell, and say with `--layout` which are shifted; or fill in the empty cells"
        raise Code.BAD_FILE.error(message, fix=fix)


def _notes(sheet: Sheet, rows: Sequence[int], read: Callable[[str], Ground], legend: Legend) -> list[int]:
    """The rows at one end that hold a single text which is no terrain, nor a slip for one."""
    found = []
    for row in rows[:_MOST_NOTES]:
        text, *others = filter(None, sheet.rows[row])
        if others or len(text) < _SHORTEST_NOTE or closest(text, legend.in_hexes) or _reads(text, read):
            break
        found.append(row)
    return found


def _rulers(
    sheet: Sheet, body: Sequence[int], notes: Sequence[int], read: Callable[[str], Ground]
) -> tuple[Ruler, Ruler]:
    found = read_rulers(sheet, body, lambda text: _reads(text, read))
    if found is None:
        across, down = _by_position(sheet, body, notes)
        return Ruler(across), Ruler(down)
    (columns, rows), (top, *below) = found, body
    if rows:
        return columns, rows
    heads = list(columns.places)
    if _holds_only_numbers(sheet, body):
        message = f"{sheet.at(top, heads[0])}: this row is taken for the columns' numbers, and not for elevations"
        reader_warnings.warn(message, "if it is a row of the map, number the columns above it")
    return columns, Ruler(_in_turn(sheet, below, heads, top + 1))


def _holds_only_numbers(sheet: Sheet, rows: Iterable[int]) -> bool:
    return all(parse_number(text) is not None for row in rows for text in filter(None, sheet.rows[row]))


def _by_position(sheet: Sheet, body: Sequence[int], notes: Sequence[int]) -> tuple[_Numbering, _Numbering]:
    used = sorted({column for row in body for column in filled(sheet, row)})
    for rows in (body, body[1:]):
        if len(rows) > 1 and _counts_from_one([sheet.cell(row, used[0]) for row in rows]):
            message = (
                f"{sheet.at(rows[0], used[0])}: the rows seem to be numbered, but the columns do not count 1, 2, 3"
            )
            raise Code.BAD_FILE.error(message, fix="number every column, or add a terrain if these are elevations")
    _refuse_other_rulers(sheet, body, used)
    top = max((row + 1 for row in notes if row < body[0]), default=0)
    if _is_full(sheet, body, used):
        for column in sorted(set(range(used[0], used[-1])) - set(used))[:1]:
            reader_warnings.warn(f"{sheet.place}, column {column_letters(column)}: {_A_GAP}", _NUMBER_THEM)
        return {column: number for number, column in enumerate(used, 1)}, _in_turn(sheet, body, used, top)
    if used[0]:
        message = f"{sheet.place}: column A is empty, so it could be a margin or the map's first column"
        raise Code.BAD_FILE.error(message, fix=_NUMBER_THEM)
    _warn_of_notes(sheet, notes)
    return {column: column + 1 for column in range(used[-1] + 1)}, _in_turn(sheet, body, used, top)


def _counts_from_one(texts: Sequence[str]) -> bool:
    axis = counting(texts)
    return axis is not None and axis == Axis(axis.style)


def _warn_of_notes(sheet: Sheet, notes: Iterable[int]) -> None:
    for row in notes:
        reader_warnings.warn(f"{sheet.place}, row {row + 1}: this names no terrain, so it is kept as a comment")


def _refuse_other_rulers(sheet: Sheet, body: Sequence[int], used: Sequence[int]) -> None:
    """Refuses an edge of bare numbers that count up or down beside names of terrain: it may be a ruler or a slope."""
    if _holds_only_numbers(sheet, body):
        return
    edges = [[(row, column) for column in used] for row in (body[0], body[-1])]
    edges += [[(row, column) for row in body] for column in (used[0], used[-1])]
    for edge in edges:
        texts = [sheet.cell(*each) for each in edge[parse_number(sheet.cell(*edge[0])) is None :]]
        if len(texts) > 1 and parse_number(texts[0]) is not None and counting(texts):
            message = (
                f"{sheet.at(*edge[-len(texts)])}: `{texts[0]}` to `{texts[-1]}` could number the map, or be elevations"
            )
            fix = "number the map both along its top and down its left side; or add a terrain to each elevation"
            raise Code.BAD_FILE.error(message, fix=fix)


def _is_full(sheet: Sheet, body: Sequence[int], columns: Sequence[int]) -> bool:
    """Whether every hex is named, so that an empty row is only a gap. Staggered rows may be one hex short."""
    return all(sheet.cell(row, column) for row in body for column in columns[:-1] or columns)


def _in_turn(sheet: Sheet, body: Sequence[int], columns: Sequence[int], top: int) -> _Numbering:
    if body and not _is_full(sheet, body, columns) and (empty := set(range(top, body[-1])) - set(body)):
        message = f"{sheet.place}, row {min(empty) + 1}: this is empty, so it could be a gap or a row of the map"
        raise Code.BAD_FILE.error(message, fix=_NUMBER_THEM)
    if body and (gaps := set(range(body[0], body[-1])) - set(body)):
        reader_warnings.warn(f"{sheet.place}, row {min(gaps) + 1}: {_A_GAP}", _NUMBER_THEM)
    return {row: number for number, row in enumerate(body, 1)}
