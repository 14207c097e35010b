"""Converts a spreadsheet's cell to the source text of a value of the expected type.

A spreadsheet changes what is typed: letter case, points into commas, bands and odds into dates and times. What can be
put back is put back, and what could be read in two ways is refused.
"""

import functools
import math
import re
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import Fix
from rulesdsl.base.numbers import format_number
from rulesdsl.base.typography import loosely, plain
from rulesdsl.book.types import EnumType, ListOf, Maybe, Plain, Type, is_numeric, without_none
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.spreadsheets.tabs import recurring
from rulesdsl.formats.typed_values import pick

MOST_FAULTS = 50
TICKS = frozenset(["yes", "y", "true", "x", "✓", "✔", "☑", "wahr", "vrai", "verdadero"])
CROSSES = frozenset(["no", "n", "false", "-", "☐", "falsch", "faux", "falso"])
_PROHIBITED = frozenset(["p", "prohibited", "not allowed", "impassable"])
_SHIFT = re.compile(r"([0-9]+) ?(?:L|R|left|right|←|→)", re.IGNORECASE)
_OR_BEYOND = re.compile(
    r"(.*\d) *(?:or|and|&) +(?:(less|lower|fewer|under|below)|more|higher|greater|over|above|up)", re.I
)
_FROM_TO = re.compile(r"(?<=\d) +to +(?=[+-]?\d)", re.IGNORECASE)
_HEADER_WITHIN = 100  # rows
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    r"\d{4}([-/.])(?P<a>\d\d?)\1(?P<b>\d\d?)(?:[ T].*)?|(?P<c>\d\d?)([-/.])(?P<d>\d\d?)\5(?:\d\d){1,2}(?: .*)?"
    r"|(?P<e>\d\d?)[-. /]+(?P<f>[^\W\d]{3,9})\.?(?:[- ]\d{2,4})?|(?P<g>[^\W\d]{3,9})\.?[- ](?P<h>\d\d?)(?:, \d{4})?"
    r"|(?:\d{4}年)?(?P<i>\d\d?)月(?P<j>\d\d?)日"
)
_SURELY_A_DATE = re.compile(rf"\b20\d\d\b|月|(?i:^\d+-(?:{'|'.join(_MONTHS)})$|^(?:{'|'.join(_MONTHS)})-\d+$)")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::00)?(?: ?[AP]M)?")
_DAY_COUNTS = range(40_000, 55_000)  # as a date of these decades shows once its cell is formatted as a number
_FAILED = re.compile(r"#(?:N/A|[A-Z/0]{3,}[!?])")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{1,2}")
_WITH_COMMA = re.compile(r"(?<=\d),(?=\d)")
_MAY_BE_THOUSANDS = re.compile(r"(?<!\d)(?<!\d[.,])[1-9]\d{0,2}([.,])\d{3}(?!\d|[.,]\d)")
_SLASHED = re.compile(r"(?<![\d/.])([0-9]{1,20})/(0*[1-9][0-9]{0,19})(?![\d/.])")
_GAP = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])")  # between the words of a name
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


class CellError(Exception):
    def __init__(self, message: str, fix: Fix = "") -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


class SheetFaults:
    """Gathers faults by their cells. It is mutable."""

    def __init__(self) -> None:
        self._faults: dict[Diagnostic, None] = {}

    def add(self, place: str, message: str, fix: Fix = "") -> None:
        if len(self._faults) == MOST_FAULTS:
            raise RulesError(
                *self._faults, Diagnostic(f"stopped after {MOST_FAULTS} faults; there are more", code=Code.LIMIT)
            )
        self._faults[Diagnostic(f"{place}: {message}", fix=fix, code=Code.BAD_FILE)] = None

    def finish(self) -> None:
        if self._faults:
            raise RulesError(*self._faults)


def spelt(sheet: Sheet, row: int, column: int, type_: Type, *, key: bool = False) -> str:
    """A cell as the rules would spell it. A key may be a band or a list. Raises CellError."""
    text, inner = sheet.cell(row, column), without_none(type_)
    if (row, column) in sheet.tab.dates and inner is not Plain.TEXT:
        raise _date_error(text)
    if _FAILED.fullmatch(text):
        raise CellError(f"the formula here has failed, with {text}", "mend it, or type the value")
    if inner is Plain.TEXT or not text:
        return text
    if isinstance(inner, EnumType) and (member := member_named(text, inner.members)):
        return member
    if isinstance(type_, Maybe) and plain(text).casefold() in ("-", "no", "none") and inner is not Plain.BOOL:
        return "none" if not isinstance(inner, EnumType) or "none" not in inner.members else "-"
    if isinstance(type_, Maybe) and is_numeric(inner) and plain(text).casefold() in _PROHIBITED:
        return "none"
    if key and is_numeric(inner) and (band := band_in_signs(text)) != text:
        sheet = sheet.excerpt(band)
    return _spelt_as(sheet, row, column, inner, key)


def band_in_signs(text: str) -> str:
    """`<=2` for "2 or less", `7+` for "7 or more" and `1..3` for "1 to 3"."""
    if beyond := _OR_BEYOND.fullmatch(plain(text)):
        return f"<={beyond[1]}" if beyond[2] else f"{beyond[1]}+"
    return _FROM_TO.sub("..", text)


def _spelt_as(sheet: Sheet, row: int, column: int, type_: Type, key: bool) -> str:
    """A cell that is not empty and is neither `none` nor the name of one member."""
    text = sheet.cell(row, column)
    if isinstance(type_, ListOf):
        if is_numeric(type_.item):
            _refuse_date(plain(text))
            _doubt_thousands(sheet, row, column, listed=True)
            _doubt_division(sheet, row, column)
        return _several(text, type_.item)
    if isinstance(type_, EnumType):
        _refuse_date(plain(text))
        return _several(text, type_) if key else text
    if type_ is Plain.BOOL:
        word = plain(text).casefold()
        return "yes" if word in TICKS or word == "1" else "no" if word in CROSSES or word == "0" else text
    if type_ is Plain.DIE:
        return plain(text).lower() if re.fullmatch(r"D\d+", plain(text)) else text
    if type_ is Plain.ODDS:
        return _spelt_odds(plain(text))
    return _spelt_number(sheet, row, column, type_, key) if is_numeric(type_) else text


def _spelt_odds(text: str) -> str:
    """A spreadsheet takes `3:1` for a time of day, and `1-2` for a date."""
    if re.fullmatch(r"\d+:\d\d(:\d\d)?( ?[AP]M)?", text) and re.search(r":0\d|:.*:|M", text):
        raise CellError(f"`{text}` may be odds that the spreadsheet turned into a time", "format the cell as text")
    _refuse_date(text)
    return _WITH_COMMA.sub(".", text).replace("/", ":")


def _spelt_number(sheet: Sheet, row: int, column: int, type_: Type, key: bool) -> str:
    text = sheet.cell(row, column)
    _refuse_date(plain(text))
    if shift := _SHIFT.fullmatch(plain(text)):
        fix = f"write `-{shift[1]}` or `{shift[1]}`; most rules count a shift to the left as minus"
        raise CellError(f"`{text}` is a shift, but a number with its sign is wanted", fix)
    _doubt_thousands(sheet, row, column, listed=key)
    if not key:  # where `2/1` is how odds are written
        _doubt_division(sheet, row, column)
    number = _key(plain(text), type_) if key else plain_number(text, percent=type_ is Plain.NUMBER)
    if re.fullmatch(r"-?\d{1,20}\.\d{1,40}", number) and (simple := recurring(Decimal(number))):
        reader_warnings.warn(f"{sheet.at(row, column)}: `{text}` is read as {format_number(simple)}")
        return format_number(simple)
    return number


def member_named(text: str, members: Collection[str]) -> str | None:
    """As `pick` has it, or else with its words parted in another way: `Small arms` for `small_arms`."""
    if member := pick(text, members):
        return member
    words = _words(text)
    alike = [each for each in members if _words(each) == words] if words[1:] else []
    return alike[0] if len(alike) == 1 else None


@functools.lru_cache(maxsize=10_000)
def _words(name: str) -> list[str]:
    return _GAP.split(plain(name).casefold())


def _several(text: str, item: Type) -> str:
    if item is Plain.TEXT:
        return text
    _refuse_date(plain(text))
    if item is Plain.NUMBER:
        _refuse_comma(plain(text))
    parts = [part.strip() for part in re.split("[,，、]", text)]
    members = item.members if isinstance(item, EnumType) else ()
    return ", ".join(member_named(part, members) or part for part in parts)


def _key(text: str, type_: Type) -> str:
    if text.isdecimal() and len(text) == 5 and int(text) in _DAY_COUNTS and not text.endswith("00"):
        fix = f"write the band as `1..2`, or write `{text}..{text}` if this number is meant"
        raise CellError(f"`{text}` may be a band that the spreadsheet turned into a date", fix)
    if "," not in text:
        return plain_number(text, percent=type_ is Plain.NUMBER)
    if type_ is Plain.NUMBER:
        _refuse_comma(text)
    if _THOUSANDS.fullmatch(text):
        raise CellError(f"`{text}` could be one number or a list", "leave out the commas, or put a space after each")
    return text


def plain_number(text: str, *, percent: bool = True) -> str:
    """Without an exponent, marks for thousands, a decimal comma or a per cent sign. Anything else stays as it is."""
    text = plain(text)
    if percent and (share := re.fullmatch(r"([+-]?[0-9]{1,20}(?:[.,][0-9]{1,20})?) ?%", text)):
        return f"{Decimal(share[1].replace(',', '.')).scaleb(-2).normalize():f}"
    if _SCIENTIFIC.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):f}"
    if not _MAY_BE_THOUSANDS.fullmatch(text.lstrip("+-")) and (grouped := _THOUSANDS.fullmatch(text)):
        text = text.replace(grouped[1], "")
    return _WITH_COMMA.sub(".", text) if text.count(",") == 1 else text


def _doubt_thousands(sheet: Sheet, row: int, column: int, listed: bool) -> None:
    """`1,500` is always refused, and `1.500` unless the sheet's decimals have points or nothing tells."""
    text = plain(sheet.cell(row, column))
    if (row, column) in sheet.tab.numbers or not (doubt := _MAY_BE_THOUSANDS.search(text)):
        return
    decimal = doubt[0].replace(",", ".")
    sure = decimal.rstrip("0").rstrip(".") if decimal.endswith("0") else f"{decimal}0"  # without three decimals
    whole, fraction = (text.replace(doubt[0], each) for each in (decimal.replace(".", ""), sure))
    if doubt[1] == "," and listed:
        raise CellError(f"`{text}` could be one number or a list", f"write `{whole}`, or `{text.replace(',', ', ')}`")
    if "," in (doubt[1], sheet.decimal_mark):
        raise CellError(f"`{text}` could be {whole} or {fraction}", f"write `{whole}`, or `{fraction}`")
    if not sheet.decimal_mark or decimal.endswith("00"):  # as thousands often do, and decimals seldom
        message = f"{sheet.at(row, column)}: the point in `{text}` is taken for a decimal point"
        reader_warnings.warn(message, f"write `{whole}` if it marks thousands")


def slashed(sheet: Sheet, row: int, column: int) -> tuple[int, int] | None:
    """The two numbers of a cell typed as `4/2`, which may be a fraction, a pair of values or a designation."""
    found = _SLASHED.fullmatch(plain(sheet.cell(row, column)).lstrip("+-"))
    return (int(found[1]), int(found[2])) if found and (row, column) not in sheet.tab.numbers else None


def is_reduced(above: int, below: int) -> bool:
    """Whether anybody would write a fraction so."""
    return below > 1 and math.gcd(above, below) == 1


def _doubt_division(sheet: Sheet, row: int, column: int) -> None:
    for found in _SLASHED.finditer(plain(sheet.cell(row, column))):
        if not is_reduced(above := int(found[1]), below := int(found[2])):
            number = format_number(Fraction(above, below))
            message = f"{sheet.at(row, column)}: a number is wanted here, so `{found[0]}` is divided, and is {number}"
            reader_warnings.warn(
                message, f"write `{number}` if that is meant; a pair of values needs two columns, or `Text`"
            )


def _refuse_comma(text: str) -> None:
    if _WITH_COMMA.search(text):
        fix = f"write `{_WITH_COMMA.sub('.', text)}` or `{_WITH_COMMA.sub(', ', text)}`"
        raise CellError(f"`{text}` could be one number or a list of two", fix)


def became_date(sheet: Sheet, row: int, column: int) -> bool:
    """Whether a cell of no known type is a date. `2-4-6` and `1/2/34` are as likely to be a unit's own name."""
    text = plain(sheet.cell(row, column))
    return (row, column) in sheet.tab.dates or (_SURELY_A_DATE.search(text) is not None and _is_date_or_time(text))


def refuse_date_cell(sheet: Sheet, row: int, column: int) -> None:
    """Raises CellError."""
    if became_date(sheet, row, column):
        raise _date_error(sheet.cell(row, column))


def _refuse_date(text: str) -> None:
    if _is_date_or_time(text):
        raise _date_error(text)


def _is_date_or_time(text: str) -> bool:
    date = _DATE.fullmatch(text)
    month = date and (date["f"] or date["g"])
    # A month is known by its name only in English; in other languages, by the shape that spreadsheets give it.
    return bool(_TIME.fullmatch(text) or (date and (not month or month[:3].lower() in _MONTHS or len(month) == 3)))


def _date_error(text: str) -> CellError:
    """The error for a cell that became a date or a time. What was typed is lost, so a band is only suggested."""
    if time := _TIME.fullmatch(text):
        fix = f"format the cell as text, and type it again: perhaps `{int(time[1])}:{int(time[2])}`"
        return CellError(f"the spreadsheet has turned this into a time, {text}", fix)
    date = _DATE.fullmatch(text)
    parts = [part.lower()[:3] for part in date.groupdict().values() if part] if date else []
    ends = sorted(_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in parts if _is_known(part))
    band = f"if it was a band, perhaps `{ends[0]}..{ends[1]}`" if len(ends) == 2 else "write a band as `1..2`"
    fix = f"format the cell as text, and type it again; {band}"
    return CellError(f"the spreadsheet has turned this into a date, {text}", fix)


def _is_known(part: str) -> bool:
    return part in _MONTHS or part.isdecimal()


def check_writable(text: str) -> str:
    """The text, if a table of a rulebook can hold it. Raises CellError."""
    if found := re.search(r'[|#`"\n]', text):
        what = "a line break" if found[0] == "\n" else "a backtick" if found[0] == "`" else f"`{found[0]}`"
        raise CellError(f"a cell of a table cannot hold {what}", "leave it out")
    return text


def filled(sheet: Sheet, row: int) -> list[int]:
    return [column for column, text in enumerate(sheet.rows[row]) if text]


def warn_of_rows_above(sheet: Sheet, top: int, fate: str, start: int = 0) -> None:
    """A title is one text. A row of several above the header may be a part of the table, or another table."""
    if rows := [row for row in range(start, top) if len(set(sheet.rows[row]) - {""}) > 1]:
        place = sheet.among([(row, filled(sheet, row)[0]) for row in rows])
        reader_warnings.warn(f"{place}: this row is above the header in row {top + 1}, so it is {fate}")


def header_row(sheet: Sheet, known: Collection[str]) -> int | None:
    """The row with most of the known headings, which are given loosely. Failing that, the first that is wide."""
    rows = [{loosely(text.partition(":")[0]) for text in row if text} for row in sheet.rows[:_HEADER_WITHIN]]
    widest = max(map(len, rows), default=0)
    wide = next((number for number, row in enumerate(rows) if 2 * len(row) > widest), None)
    best = max(range(len(rows)), key=lambda number: sum(each in known for each in rows[number]), default=None)
    if best is None or wide is None:
        return None
    matches = sum(each in known for each in rows[best])
    # One match in a row of numbers is only a value that is also a heading's word, such as the class `unit`.
    is_data = any(map(str.isdecimal, rows[best])) and not any(map(str.isdecimal, rows[wide]))
    return best if matches > 1 or (matches and 2 * len(rows[best]) > widest and not is_data) else wide
