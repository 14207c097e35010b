"""Parses the text of a table cell by the type of its column."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.numbers import Number, comma_fix, parse_number, parse_odds
from rulesdsl.base.source import Span
from rulesdsl.base.typography import FRACTIONS, narrow, plain
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tables.keys import Band, Keys
from rulesdsl.book.tree_queries import some_of
from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, Plain, Type, is_numeric, is_whole, without_none
from rulesdsl.book.typing.compatibility import UNKNOWN, holds
from rulesdsl.kernel.values import Value
from rulesdsl.syntax import tree

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = rf"[+-]?(?:\d+ )?[\d./]*[\d{FRACTIONS}]"
_SPAN = re.compile(rf"({_NUMBER})\s*(?:\.\.|[-~…])\s*({_NUMBER})")
_HALF_OPEN = re.compile(rf"(>?)\s*({_NUMBER})\s*(?:\.\.|…)\s*(<?)\s*({_NUMBER})")
_ODDS = re.compile(r"(<=|≤|≦|>=|≥|≧)?\s*(.*?)\s*(\+)?")
_ONWARD = re.compile(rf"({_NUMBER})\s*\+")
_BEYOND = re.compile(rf"(<=|>=|[<>≤≥≦≧])\s*({_NUMBER})")
_LONGEST_BAND = 200  # characters; keeps the patterns above quick


class BadCell(Exception):
    """The cell's fault has been reported."""


def pieces(cell: tree.Cell, separator: str, most: int = -1) -> Iterator[tree.Cell]:
    """Split a cell, keeping each piece's place. Its text may be shorter than its source, being in NFC."""
    start = cell.span.start
    source = narrow(cell.span.text)
    for text, written in zip(cell.text.split(separator, most), source.split(separator, most), strict=False):
        first = start + len(written) - len(written.lstrip())
        yield tree.Cell(text.strip(), span=Span(cell.span.source, first, first + len(written.strip())))
        start += len(written) + len(separator)


def even_rows(rows: Sequence[tree.Row], faults: Faults) -> list[tree.Row]:
    """The rows under the header that are as wide as it is. The others are reported."""
    header = rows[0]
    for row in rows[1:]:
        if len(row.cells) != len(header.cells):
            short = len(row.cells) < len(header.cells)
            faults.error(
                Code.TABLE,
                f"this row has {counted(len(row.cells), 'cell')}, but the header has {len(header.cells)}",
                row.span,
                "too few cells" if short else "too many cells",
                others=[Label(header.span, "the header")],
                fix="add what is missing, or check for a lost `|`." if short else "check for a stray `|`.",
            )
    return [row for row in rows[1:] if len(row.cells) == len(header.cells)]


def can_be_cell(type_: Type) -> bool:
    inner = without_none(type_)
    return can_be_key(inner.item if isinstance(inner, ListOf) else inner)


def can_be_key(type_: Type) -> bool:
    inner = without_none(type_)
    return is_numeric(inner) or isinstance(inner, EnumType) or inner in (Plain.BOOL, Plain.TEXT, Plain.DIE, UNKNOWN)


def report_column_type(type_: Type, span: Span, faults: Faults) -> None:
    fix = "use numbers, Bool, Text, dice or an enum; or write a `define` instead."
    faults.error(Code.TABLE, f"a table cell cannot hold `{type_}`", span, "not a type that a cell can spell", fix=fix)


@attrs.frozen
class CellReader:
    """Its methods raise BadCell."""

    symtab: SymbolTable
    layer: str

    def value(self, cell: tree.Cell, type_: Type) -> Value:
        text = cell.text
        if type_ is UNKNOWN:
            raise BadCell
        if isinstance(type_, Maybe):
            absent = plain(text) in ("no", "-") or (text == "none" and not self._is_member(text, type_))
            return None if absent else self.value(cell, type_.inner)
        if isinstance(type_, ListOf):
            empty = text in ("", "-") or (plain(text) == "-" and not self._is_member(text, type_.item))
            return () if empty else tuple(self.value(piece, type_.item) for piece in pieces(cell, ","))
        if type_ is Plain.TEXT:  # no name, so its full-width characters stay
            return text if cell.span.text.isascii() else unicodedata.normalize("NFC", cell.span.text.strip())
        return self._scalar(cell, type_)

    def keys(self, cell: tree.Cell, type_: Type) -> Keys:
        if cell.text == "*":
            return Keys(rest=True)
        values, bands = [], []
        inner = without_none(type_)
        for piece in [cell] if self._is_member(cell.text, type_) else pieces(cell, ","):
            absent = inner is not type_ and plain(piece.text) in ("no", "-", "none")
            if is_numeric(inner) and piece.text and not absent:
                bands.append(self._odds_band(piece) if inner is Plain.ODDS else self._band(piece, inner))
            else:
                values.append(self.value(piece, type_))
        return Keys(tuple(values), tuple(bands))

    def _scalar(self, cell: tree.Cell, type_: Type) -> Value:
        """A member, die, truth value or number."""
        text = cell.text
        if not text:
            raise self._bad("this cell is empty", cell, f"`{type_}` is needed", "fill it in.")
        if isinstance(type_, EnumType):
            return self._member(cell, type_)
        if type_ is Plain.DIE:
            return self._die(cell)
        if type_ is Plain.BOOL and text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        if type_ is Plain.BOOL:
            raise self._bad(f"`{text}` is not a Bool", cell, "neither true nor false", "write `yes` or `no`.")
        number = self._number(text, cell, type_)
        if isinstance(number, int) and not holds(type_, number):
            fix = "check the printed chart, or widen the column's type."
            raise self._bad(f"{text} is not in `{type_}`", cell, "out of range", fix)
        return number

    def _is_member(self, text: str, type_: Type) -> bool:
        inner = without_none(type_)
        return isinstance(inner, EnumType) and text in self.symtab.entry_of(inner).members

    def _member(self, cell: tree.Cell, type_: EnumType) -> str:
        entry = self.symtab.entry_of(type_)
        member = cell.text if cell.text in entry.members else _typeset_otherwise(cell.text, type_)
        if self.symtab.has_member(entry, member, self.layer):
            self.symtab.refer(cell.span, None, entry.members[member].span)
            return member
        if entry.symbol and entry.symbol.name in self.symtab.faults.excused:
            raise BadCell
        fix = _none_fix(cell, type_) or f"write one of {some_of(type_.members, 'or')}."
        name = tree.Name(cell.text, span=cell.span)
        self.symtab.faults.unknown(f"`{type_}` has no member `{cell.text}`", name, type_.members, fix=fix)
        raise BadCell

    def _die(self, cell: tree.Cell) -> str:
        name = tree.Name(cell.text, span=cell.span)
        found = self.symtab.find_type(name, self.layer)
        if isinstance(found, Faces):
            return found.die
        if found is not UNKNOWN:
            fix = "name a die, such as `d6`."
            self.symtab.faults.unknown(f"there is no die `{cell.text}`", name, self.symtab.dice, fix=fix)
        raise BadCell

    def _number(self, text: str, cell: tree.Cell, type_: Type) -> Number:
        number = parse_odds(text) if type_ is Plain.ODDS else parse_number(text)
        if number is None and type_ is Plain.ODDS:
            raise self._bad(
                f"`{cell.text[:40]}` is not odds", cell, "no ratio", "write it like `3:1`, `1.5:1` or `3-2`."
            )
        if number is None:
            fix = _none_fix(cell, type_) or comma_fix(text) or "write it like `3`, `-1`, `1.5` or `3/2`."
            raise self._bad(f"`{cell.text[:40]}` is not a number", cell, f"`{type_}` is needed", fix)
        if is_whole(type_) and not isinstance(number, int):
            fix = "round it, or give the column the type `Number`."
            raise self._bad(f"{text} is not a whole number", cell, f"`{type_}` is needed", fix)
        return number

    def _odds_band(self, cell: tree.Cell) -> Band:
        """Where it starts, and whether it is written as an end column. `rows` stretches it to the next."""
        spelt = _ODDS.fullmatch(plain(cell.text)[:_LONGEST_BAND])
        assert spelt
        odds, is_lowest = self._number(spelt[2], cell, Plain.ODDS), spelt[1] in ("<=", "≤", "≦")
        return Band(None, odds) if is_lowest else Band(odds, None if spelt[1] or spelt[3] else odds)

    def _band(self, cell: tree.Cell, type_: Type) -> Band:
        text = plain(cell.text) if len(cell.text) <= _LONGEST_BAND else ""
        if spelt := _SPAN.fullmatch(text):
            low, high = (self._number(end, cell, type_) for end in spelt.groups())
            if low > high:
                fix = f"write `{spelt[2]}..{spelt[1]}`; or, if these are odds, give the key the type `Odds`."
                raise self._bad(f"`{text}` covers nothing", cell, "high to low", fix)
            return Band(low, high)
        if spelt := _HALF_OPEN.fullmatch(text):
            low, high = (self._number(end, cell, type_) for end in (spelt[2], spelt[4]))
            above = _beyond(spelt[1] or ">=", low, whole=is_whole(type_))
            below = _beyond(spelt[3] or "<=", high, whole=is_whole(type_))
            if low >= high:
                raise self._bad(f"`{text}` covers nothing", cell, "high to low", "put the lower number first.")
            return attrs.evolve(above, high=below.high, high_open=below.high_open)
        if spelt := _ONWARD.fullmatch(text):
            return Band(self._number(spelt[1], cell, type_), None)
        if spelt := _BEYOND.fullmatch(text):
            return _beyond(spelt[1], self._number(spelt[2], cell, type_), whole=is_whole(type_))
        if parse_number(cell.text) is None:
            fix = "write it like `3`, `1-2`, `-3..-1`, `7+`, `<=3`, `1, 4` or `*`."
            if parse_odds(text.removesuffix("+")) is not None:
                fix = "if these are odds, give the key the type `Odds`."
            raise self._bad(f"`{cell.text[:40]}` is not a number or a band of numbers", cell, "not a key", fix)
        number = self._number(cell.text, cell, type_)
        return Band(number, number)

    def _bad(self, message: str, cell: tree.Cell, label: str, fix: str) -> BadCell:
        self.symtab.faults.error(Code.TABLE, message, cell.span, label, fix=fix)
        return BadCell()


def _typeset_otherwise(text: str, type_: EnumType) -> str:
    """The one member that differs only in its sort of dash, quote or space, or else the text."""
    alike = _by_plain_spelling(type_).get(plain(text), ())
    return alike[0] if len(alike) == 1 else text


@functools.lru_cache(maxsize=32)
def _by_plain_spelling(type_: EnumType) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    for member in type_.members:
        members.setdefault(plain(member), []).append(member)
    return members


def _beyond(sign: str, end: Number, *, whole: bool) -> Band:
    step = 1 if whole and sign in ("<", ">") else 0
    if sign in ("<", "<=", "≤", "≦"):
        return Band(None, end - step, high_open=sign == "<" and not whole)
    return Band(end + step, None, low_open=sign == ">" and not whole)


def _none_fix(cell: tree.Cell, type_: Type) -> str:
    absent = plain(cell.text) in ("no", "-", "none")
    return f"to allow none, give the column the type `maybe {type_}`." if absent else ""
