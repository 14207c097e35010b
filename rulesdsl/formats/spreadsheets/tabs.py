"""Converts openpyxl's cells to the text that a spreadsheet shows, and records the formatting that is lost."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import attrs

from rulesdsl.base.numbers import format_number

Place: TypeAlias = tuple[int, int]  # a row and a column, from 0

_DATE_TYPES = (datetime.date, datetime.time, datetime.timedelta)
_LITERALS = re.compile(r'"[^"]*"|\\.|_.|\[[^\]]*\]')  # of a number format
_SHOWN_MARK = re.compile(r'"\s*[^"\s][^"]*"|\\\S')  # a literal that is more than space
_AS_FRACTION = re.compile(r"[?#0]\s*/\s*(?:([?#0]+)|([1-9]\d*))")
_FIXED = re.compile(r"[#,]*0+(?:\.([0#]+))?%?")
_DIGITS = 15  # that a spreadsheet keeps
_MOST_DENOMINATOR = 10_000
_UNCOLOURED = ("FFFFFFFF", "00FFFFFF", 0, 9, 64)  # white, by value, by theme or by index


class Merged(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@attrs.define
class Tab:
    """Mutable. One tab of a workbook: its rows of text, and the places whose formatting matters."""

    name: str
    rows: list[list[str]] = attrs.Factory(list)
    dates: set[Place] = attrs.Factory(set)
    numbers: set[Place] = attrs.Factory(set)  # held as numbers, so that their point is surely a decimal one
    rounded: list[Place] = attrs.Factory(list)  # shown as another number than they hold
    marked: list[Place] = attrs.Factory(list)  # shown with a mark or a word that only the format has
    styled: list[Place] = attrs.Factory(list)  # in part raised, lowered or struck out
    coloured: list[Place] = attrs.Factory(list)  # and empty
    struck: list[Place] = attrs.Factory(list)
    comments: dict[Place, str] = attrs.Factory(dict)
    links: list[Place] = attrs.Factory(list)
    has_drawings: bool = False  # pictures, text boxes, shapes or charts
    merged: list[Merged] = attrs.Factory(list)  # those that hold a value
    hides: set[str] = attrs.Factory(set)  # `row` and `col`, if it hides any

    def add(self, cells: Iterable[Any]) -> None:
        """The next row, of openpyxl's cells."""
        texts: list[str] = []
        for column, cell in enumerate(cells):
            place, value = (len(self.rows), column), cell.value
            if isinstance(value, int | float) and not isinstance(value, bool):
                text, as_shown = _number_text(value, cell.number_format or "")
                self.numbers.add(place)
                if not as_shown:
                    self.rounded.append(place)
                if _SHOWN_MARK.search((cell.number_format or "").partition(";")[0]):
                    self.marked.append(place)
            else:
                text = _text_of(value)
            if isinstance(value, _DATE_TYPES):
                self.dates.add(place)
            if getattr(cell, "has_style", False):
                if text and cell.font.strike:
                    self.struck.append(place)
                if not text and _is_coloured(cell.fill):
                    self.coloured.append(place)
            texts.append(text)
        self.rows.append(texts)

    def spread(self, merged: Merged, room: int) -> int:
        """Give every cell of a merged range its value, if there is room, and tell how many it has.

        A range that has its row to itself is as a rule a title, and is left for the reader to spread.
        """
        left, top, right, bottom = merged
        first = self.rows[top] if 0 <= top < len(self.rows) else []
        if left >= len(first) or not first[left]:
            return 1
        self.merged.append(merged)
        if top == bottom and sum(map(bool, first)) == 1:
            return 1
        size = max(1, (bottom - top + 1) * (right + 1))
        if size > room:
            return size
        self.rows.extend([] for _ in range(len(self.rows), bottom + 1))
        for row in self.rows[top : bottom + 1]:
            row += [""] * (right + 1 - len(row))
            row[left : right + 1] = [first[left]] * (right + 1 - left)
        if (top, left) in self.numbers:
            self.numbers.update((row, column) for row in range(top, bottom + 1) for column in range(left, right + 1))
        return max(1, (bottom - top + 1) * (right + 1 - left))


def recurring(number: Decimal) -> Fraction | None:
    """The simple fraction that this is to all the digits of a spreadsheet, if it takes them all: 1/3."""
    if len(number.normalize().as_tuple().digits) < _DIGITS - 1:
        return None
    simple = Fraction(number).limit_denominator(_MOST_DENOMINATOR)
    return simple if abs(simple - Fraction(number)) < Fraction(10) ** (number.adjusted() + 1 - _DIGITS) else None


def _number_text(value: float, format_: str) -> tuple[str, bool]:
    """The text, and whether the cell shows that very number."""
    number = Decimal(f"{value:.{_DIGITS}g}" if isinstance(value, float) else value)  # so that 0.07 is 7/100
    format_ = _LITERALS.sub("", format_).partition(";")[0].strip()
    if over := _AS_FRACTION.search(format_):
        exact = recurring(number) or Fraction(number)
        fits = int(over[2]) % exact.denominator == 0 if over[2] else len(str(exact.denominator)) <= len(over[1])
        return format_number(exact) if fits else f"{number:f}", fits
    if re.fullmatch("00+", format_) and isinstance(value, int) and value >= 0:  # a label, such as 0203
        return str(value).zfill(len(format_)), True
    sign = "%" if format_.endswith("%") else ""
    number = (number * 100).normalize() if sign else number
    fixed = _FIXED.fullmatch(format_)
    if fixed is None:
        return f"{number:f}{sign}", True
    scaled = number.scaleb(len(fixed[1] or ""))
    return f"{number:f}{sign}", scaled == int(scaled)


def _text_of(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value).strip()


def _is_coloured(fill: Any) -> bool:
    return getattr(fill, "patternType", None) == "solid" and fill.fgColor.value not in _UNCOLOURED
