"""Measures and wraps text without a font, so that a diagram is the same on every machine.

The widths are those of Helvetica and its look-alikes, rounded up into a few groups.
"""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

import attrs

from rulesdsl.base.typography import PHRASE_BREAK, WIDE_BREAK
from rulesdsl.render.flow.model import DiagramText, TextTone

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
SIZES = {TextTone.TITLE: 12.5, TextTone.TEXT: 12.0, TextTone.SAID: 12.0, TextTone.NOTE: 10.5}
LEADING = 15

_GROUPS = {"ijl'‘’|": 0.23, " \xa0.,:;!ftI/\\[]": 0.28, 'r-()‹›“”"`{}*': 0.35, "cksvxyzJ": 0.5, "mM%": 0.86, "W@": 1.0}
_GROUPS |= {"w": 0.73, "+=<>×−≤≥≠": 0.6}
_EMS = {letter: width for letters, width in _GROUPS.items() for letter in letters}
_LONGEST_PIECE = 132
_BOLD = 1.09
# A row is broken at the first of these places that gives short enough pieces.
_BREAKS = (
    re.compile(rf"(?<= )(?![=≠<>≤≥] )(?!(?<=[=≠<>≤≥] )\d)|{PHRASE_BREAK}"),
    re.compile(WIDE_BREAK),
    re.compile(r"(?<=[(\[ ])"),
    re.compile(r"(?<=[.\xa0])"),
    re.compile(""),
)
_UNPRINTABLE = ("Cc", "Cs", "Cn", "Zl", "Zp")


@attrs.frozen
class TextRow:
    """One line of print."""

    words: str
    tone: TextTone
    continued: bool = False  # it carries on from the row above

    @property
    def width(self) -> float:
        return width_of(self.words, self.tone)


def without_controls(words: str) -> str:
    """Without control characters, which XML cannot hold and a terminal would obey."""
    return (
        words if words.isprintable() else "".join(" " if unicodedata.category(c) in _UNPRINTABLE else c for c in words)
    )


@functools.cache
def _em(letter: str) -> float:
    if letter in _EMS:
        return _EMS[letter]
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.72 if letter.isupper() else 0.56 if letter.isascii() else 0.66


def width_of(words: str, tone: TextTone) -> float:
    return sum(map(_em, words)) * SIZES[tone] * (_BOLD if tone is TextTone.TITLE else 1)


def wrapped(texts: Iterable[DiagramText], room: Callable[[int], float]) -> list[TextRow]:
    """`room` gives the width of each row, by its number."""
    rows: list[TextRow] = []
    for text in texts:
        line, used, first = "", 0.0, len(rows)
        for piece, inked, whole in _pieces(text):
            if line and used + inked > room(len(rows)):
                rows.append(TextRow(line.rstrip(), text.tone, len(rows) > first))
                line, used = "", 0
            line, used = line + piece, used + whole
        rows.append(TextRow(line.rstrip(), text.tone, len(rows) > first))
    return rows


@functools.lru_cache(maxsize=256)
def _pieces(text: DiagramText) -> list[tuple[str, float, float]]:
    """What is never broken across rows, with its width without and with the space after it."""
    pieces = (each.replace("\xa0", " ") for each in _split(without_controls(text.words), text.tone, 0))
    return [(each, width_of(each.rstrip(), text.tone), width_of(each, text.tone)) for each in pieces]


def _split(words: str, tone: TextTone, level: int) -> Iterator[str]:
    for piece in filter(None, _BREAKS[level].split(words)):
        yield from _split(piece, tone, level + 1) if width_of(piece.rstrip(), tone) > _LONGEST_PIECE else [piece]
