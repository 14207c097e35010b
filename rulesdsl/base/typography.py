"""Normalises the characters that word processors and East Asian keyboards put in place of plain ones.

Each table maps one character to one, so an offset in a translated text is an offset in the text as it was written.
"""

import re
import unicodedata

SPACES = "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
WIDE_SPACE = "\u3000"
DASHES = "‐‑‒–—―−﹣－"
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
WIDE = "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uffef"  # as in a character class

_NEVER_FIRST = r"、。，．・：；？！）」』】〕…～ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々?!),.:;%\]"
_NEVER_LAST = r"（「『【〔～(\["
# Where a line may be broken with no space: beside a wide character, but not inside a word in katakana.
WIDE_BREAK = rf"(?:(?<=[{WIDE}])|(?<=\S)(?=[{WIDE}]))(?<![{_NEVER_LAST}])(?![ {_NEVER_FIRST}])(?!(?<=[ァ-ヺー])[ァ-ヺ])"
# The better of those places: where a Japanese phrase is likely to start, which is after kana or punctuation.
PHRASE_BREAK = rf"{WIDE_BREAK}(?:(?<=[、。：，])|(?=[（「])|(?<=[ぁ-ん・？！）」])(?![ぁ-ん]))"

_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
# A name or a cell could not be written again if it held one of these four.
_NARROW = {code: char for code, char in _FULL_WIDTH.items() if char not in '`"|#'}
_PLAIN = (
    _FULL_WIDTH
    | dict.fromkeys(map(ord, SPACES), " ")
    | dict.fromkeys(map(ord, DASHES), "-")
    | dict.fromkeys(map(ord, "‘’‚"), "'")
    | dict.fromkeys(map(ord, "“”„"), '"')
    | {ord(odd): usual for odd, usual in zip("×÷⁄∕、〜", "*///,~", strict=True)}
)


def narrow(text: str) -> str:
    """With full-width letters, digits and signs as their ordinary selves."""
    return text if text.isascii() else text.translate(_NARROW)


def plain(text: str) -> str:
    """Narrow, and with ordinary spaces, dashes, quotes and signs too."""
    return text if text.isascii() else text.translate(_PLAIN)


def as_name(text: str) -> str:
    """One spelling for a name, however wide its letters and whichever way its accents were composed."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_NARROW))


def loosely(text: str) -> str:
    """What is left of a heading when case, spacing and punctuation count for nothing."""
    return re.sub(r"[\W_]+", "", as_name(text)).casefold()
