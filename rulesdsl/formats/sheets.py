"""Spreadsheets as rows of text, from and to CSV and XLSX."""

import csv
import datetime
import io
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.report import printable
from rulesdsl.formats.text import read_bytes, read_source

MOST_CELLS = 200_000  # in one file
_MOST_UNPACKED = 100_000_000  # bytes
_LONGEST_TAB = 31
_RISKY = re.compile(r"\s*[=+\-@＝＋－＠\d]")  # a formula, a date such as 3/2, or a label that would lose its 0
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]*[1-9])?")


@attrs.frozen
class Sheet:
    name: str  # of the tab, or of a CSV file without its ending
    rows: Sequence[Sequence[str]]
    place: str = ""  # for messages
    dates: frozenset[tuple[int, int]] = frozenset()  # the row and column of each cell that holds a date

    def at(self, row: int, column: int) -> str:
        """As a spreadsheet calls a cell, from indexes that start at 0."""
        letters, number = "", column + 1
        while number:
            number, digit = divmod(number - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return f"{self.place}, cell {letters}{row + 1}"


def inert(text: str) -> str:
    """A cell of CSV that a spreadsheet takes for neither a formula nor a date: an apostrophe marks it as text."""
    text = printable(text)
    return f"'{text}" if _RISKY.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def is_workbook(path: str) -> bool:
    return path.lower().endswith(".xlsx")


def read_sheets(path: str) -> list[Sheet]:
    """Raises RulesError."""
    return list(_read_workbook(path)) if is_workbook(path) else [_read_csv(path)]


def _read_csv(path: str) -> Sheet:
    text = read_source(path).text
    try:
        # csv.Sniffer is misled by title rows and empty cells. The right separator is the one that gives most cells.
        tries = [list(csv.reader(io.StringIO(text), delimiter=mark)) for mark in ",;\t"]
    except csv.Error as error:
        raise RulesError(Diagnostic(f"`{path}` cannot be read as CSV: {error}")) from None
    rows = max(tries, key=lambda found: sum(len(row) > 1 for row in found) * MOST_CELLS + sum(map(len, found)))
    if sum(map(len, rows)) > MOST_CELLS:
        raise _too_large(path)
    name = os.path.splitext(os.path.basename(path))[0]
    return Sheet(name, [[cell.strip().removeprefix("'") for cell in row] for row in rows], path)


def _too_large(path: str) -> RulesError:
    return RulesError(Diagnostic(f"`{path}` has more than the limit of {MOST_CELLS:,} cells"))


def _read_workbook(path: str) -> Iterator[Sheet]:
    import openpyxl

    data, cells = io.BytesIO(read_bytes(path)), 0
    try:
        if sum(member.file_size for member in zipfile.ZipFile(data).infolist()) > _MOST_UNPACKED:
            raise _too_large(path)
        for tab in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            rows, dates = list[list[str]](), set[tuple[int, int]]()
            for row in tab.iter_rows(values_only=True):
                if (cells := cells + 1 + len(row)) > MOST_CELLS:
                    raise _too_large(path)
                dates |= {(len(rows), column) for column, value in enumerate(row) if isinstance(value, datetime.date)}
                rows.append([_text_of(value) for value in row])
            yield Sheet(tab.title, rows, f"{path}, sheet `{tab.title}`", frozenset(dates))
    except RulesError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise RulesError(
            Diagnostic(f"`{path}` is not a readable XLSX workbook", fix="save it again, or as CSV")
        ) from None


def _text_of(value: object) -> str:
    if isinstance(value, float):  # to the 15 digits that a spreadsheet shows, so that 0.07 is 7/100
        return f"{Decimal(f'{value:.15g}'):f}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value).strip()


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
