"""Reads a sheet that lists things: finds its header, and tells its data rows from titles, notes and totals."""

import collections
import itertools
import re
from collections.abc import Collection, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import Number, parse_number
from rulesdsl.base.typography import loosely, plain
from rulesdsl.formats.spreadsheets.cells import SheetFaults, filled, header_row, plain_number, warn_of_rows_above
from rulesdsl.formats.spreadsheets.sheets import MOST_CELLS, Sheet

NAME_WORDS = ("name", "id", "counter", "unit")  # the headings of a column of names, the likeliest first
FRONT_WORDS = frozenset(["front", "frontside", "obverse", "full", "fullstrength", "表"])
BACK_WORDS = frozenset(["back", "backside", "reverse", "reduced", "flipped", "裏"])
_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?|sum|(?:zwischen|gesamt)?summe|gesamt|合計|小計|総計", re.IGNORECASE)


@attrs.frozen
class Listing:
    sheet: Sheet
    top: int  # the header's row
    headings: Mapping[int, str]  # by column, after any renaming; empty for a column that is to be kept as comments
    rows: Sequence[int]  # that list something
    notes: Mapping[int, str]  # the other rows that are not empty
    groups: Mapping[int, str] = attrs.field(factory=dict)  # by column, the heading over its own, such as "Back"

    def remark(self, row: int, columns: Collection[int]) -> str:
        """The cells that have no place in the rules, so that they are not lost."""
        cells = ((self.sheet.cell(self.top, column), self.sheet.cell(row, column)) for column in sorted(columns))
        return "; ".join(f"{heading}: {text}" for heading, text in cells if text)


def read_listing(sheet: Sheet, known: Collection[str], renamed: Mapping[str, str], faults: SheetFaults) -> Listing:
    """`known` are the headings to look for, and `renamed` says what others stand for. Raises RulesError."""
    renamed = {loosely(heading) or heading: meaning for heading, meaning in renamed.items()}
    top = header_row(sheet, {*map(loosely, known), *renamed})
    if top is None:
        raise Code.BAD_FILE.error(f"{sheet.place}: no header was found", fix="give each column a heading")
    groups: dict[int, str] = {}
    if (upper := next((row for row in (top - 1, top) if _is_upper_tier(sheet, row)), None)) is not None:
        groups, top = _groups(sheet, upper), upper + 1
        sheet = _with_one_tier(sheet, upper)
    header = {column: sheet.rows[top][column] for column in filled(sheet, top)}
    headings = {column: renamed.get(loosely(text) or text, text) for column, text in header.items()}
    if len(header) * sum(map(any, sheet.rows)) > MOST_CELLS:
        raise Code.LIMIT.error(f"{sheet.place} has more than the limit of {MOST_CELLS:,} cells, empty ones included")
    sheet.warn_of_formatting()
    warn_of_rows_above(sheet, top, "kept as a comment")
    return Listing(sheet, top, headings, *_rows_and_notes(sheet, top, header, faults), groups)


def _is_upper_tier(sheet: Sheet, row: int) -> bool:
    """Whether the header has two rows, of which this is the first: "Front" and "Back", each over its values."""
    if not 0 <= row < len(sheet.rows) - 1 or not (columns := filled(sheet, row)):
        return False
    lower = [sheet.cell(row + 1, column) for column in range(max(len(sheet.rows[row + 1]), columns[-1] + 2))]
    if any(parse_number(plain_number(text)) is not None for text in lower):
        return False
    spans = any(lower[it] and lower[it + 1] and sheet.cell(row, it + 1) in ("", sheet.cell(row, it)) for it in columns)
    words = {loosely(sheet.cell(row, column)) for column in columns}
    if words <= FRONT_WORDS | BACK_WORDS:
        return any(lower[column] for column in columns)
    is_corner_tall = lower[columns[0]] in ("", sheet.cell(row, columns[0])) and len(words) > 1
    return spans and (is_corner_tall or bool(words & BACK_WORDS))


def _groups(sheet: Sheet, upper: int) -> dict[int, str]:
    """CSV does not say how far a merged heading reached, so it is carried only over headings that are repeated."""
    counts = collections.Counter(map(loosely, sheet.rows[upper + 1]))
    groups, start = {}, None
    for column in range(len(sheet.rows[upper + 1])):
        text, start = sheet.cell(upper + 1, column), column if sheet.cell(upper, column) else start
        if start is None or text in ("", sheet.cell(upper, start)):
            start = None
            continue
        merged = sheet.merges.get((upper, start))
        if column == start or (column <= merged.right if merged else counts[loosely(text)] > 1):
            groups[column] = sheet.cell(upper, start)
    return groups


def _with_one_tier(sheet: Sheet, upper: int) -> Sheet:
    header = [low or high for high, low in itertools.zip_longest(*sheet.rows[upper : upper + 2], fillvalue="")]
    return attrs.evolve(sheet, rows=[*sheet.rows[:upper], [], header, *sheet.rows[upper + 2 :]])


def _rows_and_notes(
    sheet: Sheet, top: int, header: Mapping[int, str], faults: SheetFaults
) -> tuple[list[int], dict[int, str]]:
    """The rows that list something, and the text of each other row that is neither empty nor the header."""
    rows: list[int] = []
    notes, section = {}, 0  # the place in `rows` of the first since a total
    for row, cells in enumerate(sheet.rows):
        columns = filled(sheet, row)
        if not columns or (row >= top and {column: cells[column] for column in columns} == header):
            continue
        # With few columns, a lone cell is as likely to be a thing with nothing to say of it.
        lone = len(columns) == 1 and columns[0] <= min(header) and len(header) > 2
        if row < top or lone:
            notes[row] = " ".join(dict.fromkeys(filter(None, cells)))
            if row > top:
                reader_warnings.warn(
                    f"{sheet.at(row, columns[0])}: this is alone in its row, so it is kept as a comment"
                )
        elif _is_total(sheet, row, rows, section):
            notes[row], section = " ".join(filter(None, cells)), len(rows)
            message = f"{sheet.at(row, columns[0])}: this row is taken for a total, so it is kept as a comment"
            reader_warnings.warn(message, "if it is not one, write its name in backticks")
        else:
            rows.append(row)
            _check_row(sheet, row, columns, header, faults)
    return rows, notes


def _check_row(sheet: Sheet, row: int, columns: Sequence[int], header: Mapping[int, str], faults: SheetFaults) -> None:
    """`columns` are those that the row fills."""
    if len(columns) == 1 and len(header) == 2 and len(sheet.cell(row, columns[0]).split()) > 2:
        message = f"{sheet.at(row, columns[0])}: this is alone in its row, but is read as one of the list"
        reader_warnings.warn(message, "if it is a note, clear it")
    for column in columns:
        if column not in header:
            fix = "give the column a heading, or clear it; in CSV, a cell that holds a comma needs quotes"
            faults.add(sheet.at(row, column), "this cell is under no heading", fix)


def _is_total(sheet: Sheet, row: int, above: Sequence[int], section: int) -> bool:
    """Whether a row starts with a word like "total", or adds up the rows above and has that word or no name."""
    first, *_ = columns = filled(sheet, row)
    if _TOTAL.fullmatch(plain(sheet.cell(row, first)).rstrip(" :")):
        return True
    if not above:
        return False
    words = sheet.cell(row, first).replace(":", " ").split()
    worded = any(map(_TOTAL.fullmatch, words))
    if not worded and (first <= filled(sheet, above[-1])[0] or len(above) < 2):
        return False
    sums = {column: _amount(sheet, row, column) for column in columns[worded:]}
    if not sums or None in sums.values():
        return False
    runs = (above[section:], above) if worded else (above,)
    return any(all(sum(_amount(sheet, r, c) or 0 for r in run) == sums[c] for c in sums) for run in runs)


def _amount(sheet: Sheet, row: int, column: int) -> Number | None:
    return parse_number(plain_number(sheet.cell(row, column)))


def with_headers(sheets: Sequence[Sheet], known: Collection[str]) -> list[Sheet]:
    """The sheets that have a known heading, which leaves out a tab of notes; all of them if none has."""
    wanted = set(map(loosely, known))
    found = [each for each in sheets if not wanted.isdisjoint(map(loosely, each.rows[header_row(each, wanted) or 0]))]
    for each in sheets if found else ():
        if not any(each is other for other in found):
            reader_warnings.warn(
                f"{each.place} has no heading that is known, so it is left out", "explain one with `--column`"
            )
    return found or list(sheets)


def check_renamed(listings: Sequence[Listing], renamed: Collection[str]) -> None:
    """Raises RulesError if `--column` names a heading that no sheet has."""
    written = dict.fromkeys(each.sheet.cell(each.top, column) for each in listings for column in each.headings)
    for heading in renamed:
        if heading not in written and loosely(heading) not in map(loosely, written):
            fix = did_you_mean(heading, written) or f"the headings are {listing(written)}"
            raise Code.UNKNOWN_NAME.error(f"`--column` names `{heading}`, but no column has that heading", fix=fix)
