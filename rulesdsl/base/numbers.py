"""Exact numbers, read from and written as text. No float is ever made."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from rulesdsl.base.typography import FRACTIONS, plain

Number: TypeAlias = int | Fraction

MOST_DIGITS = 1_000
_SPELLING = re.compile(r"[+-]?(?:[0-9]+/0*[1-9][0-9]*|[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")
_MIXED = re.compile(r"([+-]?)([0-9]*) +([0-9]+/0*[1-9][0-9]*)")
_SPELT_OUT = {ord(each): " " + plain(unicodedata.normalize("NFKC", each)) for each in FRACTIONS}
_ODDS_SIGN = re.compile("[:-]")


def simplest(number: Number) -> Number:
    """A whole value as an `int`, which is several times faster to compute with."""
    return number.numerator if number.denominator == 1 else number


def parse_number(text: str) -> Number | None:
    """Read `3`, `+3`, `-1.5`, `3/2`, `1½` or `1 1/2`; anything else, or more than MOST_DIGITS digits, is None."""
    spelt = text.strip()
    if len(spelt) > MOST_DIGITS:
        return None
    if not spelt.isascii():
        spelt = "".join(str(unicodedata.decimal(char, char)) for char in plain(spelt)).translate(_SPELT_OUT)
    if _SPELLING.fullmatch(spelt):
        return simplest(Fraction(spelt))
    mixed = _MIXED.fullmatch(spelt)
    if mixed is None or (part := Fraction(mixed[3])) >= 1 or text.strip()[-1].isdecimal() != ("/" in plain(text)):
        return None
    return simplest((int(mixed[2] or 0) + part) * (-1 if mixed[1] == "-" else 1))


def comma_fix(text: str) -> str:
    """The fix for a number that is written with a comma; empty for any other text."""
    found = re.fullmatch(r"([+-]?\d{1,20}),(\d{1,20})", plain(text.strip()))
    if found is None:
        return ""
    thousands = f", or `{found[1]}{found[2]}` if the comma marks thousands" if len(found[2]) == 3 else ""
    return f"write `{found[1]}.{found[2]}`, with a point{thousands}"


def format_number(number: Number) -> str:
    """Write `3` or `3/2`, however long: Decimal is free of the limit that `str` puts on digits."""
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"


def round_half_up(number: Number) -> int:
    return math.floor(number + Fraction(1, 2))


def parse_odds(text: str) -> Number | None:
    """`3:1`, `1.5:1` or `3-2`, as the one divided by the other."""
    halves = _ODDS_SIGN.split(plain(text))
    first, second = map(parse_number, (each.strip() for each in halves)) if len(halves) == 2 else (None, None)
    return None if first is None or not second else simplest(Fraction(first) / second)


def format_odds(odds: Number) -> str:
    return f"{format_number(odds.numerator)}:{format_number(odds.denominator)}"
