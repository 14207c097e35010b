"""Reads and writes CSV and XLSX files as rows of text."""

import collections
import csv
import functools
import io
import itertools
import os
import re
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.report import printable
from rulesdsl.base.typography import plain
from rulesdsl.formats.spreadsheets.tabs import Merged, Place, Tab
from rulesdsl.formats.text_files import as_source, read_bytes

MOST_CELLS = 200_000  # in one file, counting one more for each row
_SEPARATORS = "\t;,，"  # in order of preference: a comma is the likeliest to be part of a cell
_DECLARED = re.compile(r'"?sep=([^\s"]|\t)"?[,;\t]*\n', re.IGNORECASE)
_ROWS_SAMPLED = 200
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers")
_LONGEST_TAB = 31
_MOST_COMMENTS = 10  # that are quoted
_LONGEST_COMMENT = 120
_RISKY = re.compile(r"\s*[=+\-@＝＋－＠\d]")  # a formula, a date such as 3/2, or a label that would lose its 0
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]*[1-9])?")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_SURELY_DECIMAL = re.compile(r"[+-]?(?:0([.,])\d+|\d+([.,])(?:\d\d?|\d{4,}))%?")


@attrs.frozen(slots=False)
class Sheet:
    name: str  # of the tab, or of a CSV file without its ending
    rows: Sequence[Sequence[str]]
    place: str = ""  # for messages
    separator: str = ""  # of a CSV file
    tab: Tab = attrs.Factory(lambda: Tab(""))  # what a workbook tells beside the texts

    @functools.cached_property
    def decimal_mark(self) -> str:
        """What its separator or its typed numbers suggest: `,` if anything does, else `.`, else nothing."""
        cells = (((row, column), text) for row, each in enumerate(self.rows) for column, text in enumerate(each))
        typed = (_SURELY_DECIMAL.fullmatch(plain(text)) for place, text in cells if place not in self.tab.numbers)
        marks = {found[1] or found[2] for found in typed if found} | {{";": ",", ",": "."}.get(self.separator, "")}
        return "," if "," in marks else "." if "." in marks else ""

    @functools.cached_property
    def merges(self) -> dict[Place, Merged]:
        """The range that each merged cell with a text belongs to."""
        return {
            (row, column): each
            for each in self.tab.merged
            for row in range(each.top, min(each.bottom + 1, len(self.rows)))
            for column in range(each.left, min(each.right + 1, len(self.rows[row])))
            if self.rows[row][column]
        }

    def origin(self, row: int, column: int) -> Place:
        """The cell in which this one's text was typed."""
        merged = self.merges.get((row, column))
        return (merged.top, merged.left) if merged else (row, column)

    def excerpt(self, text: str) -> "Sheet":
        """For reading a part of a cell, or what it stands for, as if that were all that the cell held."""
        return _Excerpt(self.name, self.rows, self.place, self.separator, self.tab, whole=self, text=text)

    def warn_of_formatting(self) -> None:
        """Warns of whatever makes the sheet look other than it is read. Call it only for a sheet that is used."""
        if hidden := " and ".join(word for word in ("rows", "columns") if word[:3] in self.tab.hides):
            reader_warnings.warn(
                f"{self.place} has hidden {hidden}, which are read too", "delete any that should not be"
            )
        if self.tab.rounded:
            held = self.cell(*self.tab.rounded[0])
            message = f"{self.among(self.tab.rounded)}: this is shown rounded, but is read in full, as {held}"
            reader_warnings.warn(message, "type in the number that is meant")
        if self.tab.struck:
            reader_warnings.warn(
                f"{self.among(self.tab.struck)}: this is struck out, but is read", "delete what should not be"
            )
        if self.tab.marked:
            held = self.cell(*self.tab.marked[0])
            message = f"{self.among(self.tab.marked)}: the mark that its format adds is left out, so it is {held}"
            reader_warnings.warn(message, "if the mark matters, type it into the cell")
        if self.tab.styled:
            held = printable(self.cell(*self.tab.styled[0]))
            message = (
                f"{self.among(self.tab.styled)}: a part is raised, lowered or struck out, but it is read as `{held}`"
            )
            reader_warnings.warn(message, "give that part a column of its own, or delete it")
        self._warn_of_attachments()

    def _warn_of_attachments(self) -> None:
        fix = "put whatever matters in a cell"
        commented = sorted(self.tab.comments)
        for place in commented[:_MOST_COMMENTS]:
            text = self.tab.comments[place]
            quoted = text if len(text) <= _LONGEST_COMMENT else f"{text[:_LONGEST_COMMENT]}…"
            reader_warnings.warn(f'{self.at(*place)}: the comment "{printable(quoted)}" is left out', fix)
        if rest := commented[_MOST_COMMENTS:]:
            reader_warnings.warn(f"{self.among(rest)}: the comment is left out", fix)
        if self.tab.links:
            reader_warnings.warn(f"{self.among(self.tab.links)}: the text is read, but its link is left out", fix)
        if self.tab.has_drawings:
            reader_warnings.warn(f"{self.place} has pictures, text boxes or charts, which are left out", fix)

    def among(self, places: Sequence[Place]) -> str:
        first = self.at(*places[0])
        return f"{first} (and {len(places) - 1:,} more)" if len(places) > 1 else first

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def at(self, row: int, column: int) -> str:
        """As a spreadsheet calls a cell, from indexes that start at 0."""
        return f"{self.place}, cell {column_letters(column)}{row + 1}"


@attrs.frozen(slots=False, kw_only=True)
class _Excerpt(Sheet):
    whole: Sheet
    text: str

    @functools.cached_property
    def decimal_mark(self) -> str:
        return self.whole.decimal_mark

    def cell(self, row: int, column: int) -> str:
        return self.text


def column_letters(column: int) -> str:
    letters, number = "", column + 1
    while number:
        number, digit = divmod(number - 1, 26)
        letters = chr(ord("A") + digit) + letters
    return letters


def inert(text: str) -> str:
    """A cell of CSV that a spreadsheet takes for neither a formula nor a date: an apostrophe marks it as text."""
    text = printable(text)
    return f"'{text}" if _RISKY.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def is_unread_format(path: str) -> bool:
    return path.lower().endswith(_OTHER_FORMATS)


def is_workbook(path: str) -> bool:
    return path.lower().endswith(".xlsx")


def read_sheets(path: str) -> list[Sheet]:
    """Raises RulesError."""
    if is_unread_format(path):
        raise Code.BAD_FILE.error(f"`{path}` is in a format that is not read", fix="save it as XLSX or CSV")
    data = read_bytes(path)
    if is_workbook(path) or data.startswith(b"PK\3\4"):
        from rulesdsl.formats.spreadsheets.workbooks import read_workbook

        tabs = read_workbook(data, path, MOST_CELLS)
        return [Sheet(tab.name, tab.rows, f"{path}, sheet `{tab.name}`", tab=tab) for tab in tabs]
    return [_read_csv(as_source(data, path).text, path)]


def _read_csv(text: str, path: str) -> Sheet:
    if declared := _DECLARED.match(text):  # a spreadsheet shows no row for this line
        text = text[declared.end() :]
    mark = declared[1] if declared else max(_SEPARATORS, key=lambda each: _fitness(text, each))
    rows: list[list[str]] = []
    cells = 0
    try:
        for row in _split(text.removesuffix("\n") + "\n\0", mark):
            if (cells := cells + 1 + len(row)) > MOST_CELLS + 2:
                raise Code.LIMIT.error(f"`{path}` has more than the limit of {MOST_CELLS:,} cells")
            rows.append([_unguarded(cell.strip()) for cell in row])
    except csv.Error:
        message = f"{path}, row {len(rows) + 1}: a cell has more than {csv.field_size_limit():,} characters"
        raise Code.BAD_FILE.error(message, fix="look for a quote that is never closed") from None
    # The mark that was added at the end has a row to itself, unless an open quote has swallowed it.
    if (last := rows.pop()) != ["\0"]:
        message = f"{Sheet('', (), path).at(len(rows), len(last) - 1)}: the quote that opens this cell is never closed"
        raise Code.BAD_FILE.error(message, fix='close it, and write a quote inside a cell as `""`')
    return Sheet(os.path.splitext(os.path.basename(path))[0], rows, path, mark)


def _split(text: str, mark: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)


def _fitness(text: str, mark: str) -> int:
    """Scores a separator by how many rows it cuts, and cuts alike. csv.Sniffer is misled by titles and blanks."""
    try:
        rows = itertools.islice(filter(None, _split(text, mark)), _ROWS_SAMPLED)
        widths = collections.Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return 0
    return widths.total() + max(widths.values(), default=0)


def _unguarded(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking a text for a number or a formula."""
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell, 1) else cell


def csv_bytes(sheet: Sheet) -> bytes:
    """With a byte order mark, without which some spreadsheets misread UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([inert(cell) for cell in row] for row in sheet.rows)
    return out.getvalue().encode("utf-8-sig")


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    """Every cell is formatted as text, so that a band such as 1-2 does not turn into a date as it is typed."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for sheet in sheets:
        tab = book.create_sheet(re.sub(r"[\\/*?:\[\]]", "_", printable(sheet.name))[: _LONGEST_TAB - 2])
        for number, row in enumerate(sheet.rows, 1):
            for column, text in enumerate(row, 1):
                cell = tab.cell(number, column, printable(text))
                cell.data_type, cell.number_format = "s", "@"
        for column in range(1, max(map(len, sheet.rows)) + 1):
            texts = [row[column - 1] for row in sheet.rows if len(row) >= max(column, 2) and any(row[1:])]
            sizes = tab.column_dimensions[get_column_letter(column)]
            sizes.width, sizes.number_format = 3 + max(6, *map(len, texts), 0), "@"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
