"""Exact numbers, read from and written as text. No float is ever made."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

Number: TypeAlias = int | Fraction

MOST_DIGITS = 1_000
_SPELLING = re.compile(r"[+-]?(?:[0-9]+/0*[1-9][0-9]*|[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")


def simplest(number: Number) -> Number:
    """A whole value as an `int`, which is several times faster to compute with."""
    return number.numerator if number.denominator == 1 else number


def parse_number(text: str) -> Number | None:
    """Read `3`, `+3`, `-1.5` or `3/2`; anything else, or more than MOST_DIGITS digits, is None."""
    plain = "".join(str(unicodedata.decimal(char, char)) for char in text.strip()).replace("−", "-")
    if len(plain) > MOST_DIGITS or not _SPELLING.fullmatch(plain):
        return None
    return simplest(Fraction(plain))


def format_number(number: Number) -> str:
    """Write `3` or `3/2`, however long: Decimal is free of the limit that `str` puts on digits."""
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"


def round_half_up(number: Number) -> int:
    return math.floor(number + Fraction(1, 2))
