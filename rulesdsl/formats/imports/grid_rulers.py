"""Reads a map's numbering from the headings along the top and down the side of a grid of terrain."""

import itertools
from collections.abc import Callable, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import narrow
from rulesdsl.formats.spreadsheets.cells import SheetFaults, filled
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.kernel.numbering import Axis, Style

_FEWEST_IN_TURN = 3  # headings, before one that is out of turn is taken for a slip


@attrs.frozen
class Ruler:
    """Which of the map's columns, or rows, each of the sheet's is."""

    places: dict[int, int]  # from 1 at the left or the top
    axis: Axis | None = None  # if headings number them


def read_rulers(sheet: Sheet, body: Sequence[int], reads: Callable[[str], bool]) -> tuple[Ruler, Ruler | None] | None:
    """None unless the first row heads the columns. `reads` tells what could be a hex's contents. Raises RulesError."""
    top, *below = body
    columns = _column_ruler(sheet, top)
    if columns is None or columns.axis is None:
        return None
    heads = list(columns.places)
    side = heads[0] - 1
    is_numbered = side >= 0 and any(sheet.cell(row, side) for row in below)
    if columns.axis.first != 1 or columns.axis.backwards:
        corner, is_lettered = sheet.cell(top, side) if is_numbered else "", columns.axis.style is not Style.NUMBERS
        if not is_numbered or (is_lettered and all(reads(sheet.cell(top, each)) for each in heads)):
            return None
        if corner and reads(corner) and (is_lettered or columns.axis.backwards):
            return None
    elif not is_numbered and heads != filled(sheet, top):
        return None
    faults = SheetFaults()
    rows = _row_ruler(sheet, below, side, faults) if is_numbered else None
    for row in below:
        for column in filled(sheet, row):
            if column not in columns.places and not (is_numbered and column == side):
                faults.add(sheet.at(row, column), "this cell is under no column's number", "move or clear it")
    faults.finish()
    return columns, rows


def counting(texts: Sequence[str]) -> Axis | None:
    """The numbering in which these follow each other, one way or the other."""
    for style in Style:
        numbers = [_number(text, style) for text in texts]
        start = numbers[0]
        for step in (1, -1) if start is not None else ():
            if all(number is not None and number - step * place == start for place, number in enumerate(numbers)):
                return Axis(style, min(each for each in numbers if each is not None), step < 0)
    return None


def _number(text: str, style: Style) -> int | None:
    if style is not Style.NUMBERS:
        return style.read(narrow(text))
    number = parse_number(text)
    return number if isinstance(number, int) and number in style.span else None


def _column_ruler(sheet: Sheet, top: int) -> Ruler | None:
    """If the row counts two or more columns. Raises RulesError."""
    heads = filled(sheet, top)
    texts = [sheet.rows[top][column] for column in heads]
    has_corner = len(heads) > 2 and counting(texts) is None
    axis = counting(texts[has_corner:])
    if axis is None and heads[0] and len(heads) > _FEWEST_IN_TURN:
        start = counting(texts[:_FEWEST_IN_TURN])
        if start and start.style is not Style.NUMBERS and start.first == 1:
            slip = max(_in_turn(texts, style) for style in (Style.LETTERS, Style.ALPHABET))
            message = f"{sheet.at(top, heads[slip])}: the columns seem to be lettered, but this is out of turn"
            raise Code.BAD_FILE.error(message, fix="letter every column in turn: Z, AA, BB or Z, AA, AB")
    if axis is None or len(heads) < 2:
        return None
    return Ruler({column: place for place, column in enumerate(heads[has_corner:], 1)}, axis)


def _in_turn(texts: Sequence[str], style: Style) -> int:
    """How many of them go A, B, C."""
    return next(place for place, text in enumerate(texts) if _number(text, style) != place + 1)


def _row_ruler(sheet: Sheet, body: Sequence[int], side: int, faults: SheetFaults) -> Ruler:
    """A row may be skipped. Raises RulesError."""
    texts = [sheet.cell(row, side) for row in body]
    whole = counting(texts)
    style = whole.style if whole else max(Style, key=lambda it: sum(_number(text, it) is not None for text in texts))
    rows: dict[int, int] = {}
    for row, text in zip(body, texts, strict=True):
        number = _number(text, style)
        if number is None:
            faults.add(sheet.at(row, side), "this row has no number", "number or letter every row as the map does")
        elif rows.setdefault(number, row) != row:
            faults.add(sheet.at(row, side), f"row {style.write(number)} is given twice", "keep one of them")
    faults.finish()
    numbers = list(rows)
    step = -1 if numbers[-1] < numbers[0] else 1
    gaps: list[int] = []
    for before, number in itertools.pairwise(numbers):
        if (number - before) * step < 0:
            message = f"row {style.write(number)} is out of order"
            faults.add(sheet.at(rows[number], side), message, "put the rows as the map has them")
            faults.finish()
        gaps += range(before + step, number, step)[:1]
    if gaps:
        message = f"{sheet.place}: the rows' numbers skip {listing(map(style.write, gaps))}"
        fix = "add those rows, or number the others again"
        reader_warnings.warn(f"{message}; the rows left out have the default terrain", fix)
    places = {row: (number - numbers[0]) * step + 1 for number, row in rows.items()}
    return Ruler(places, Axis(style, min(numbers), step < 0))
