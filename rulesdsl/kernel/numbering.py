"""How a printed map numbers its hexes: in digits or letters, from any corner, on the slant, and sheet by sheet.

A *place* is a column and a row of the whole map, counted from 1 at its top left. Geometry knows only places. What a
label prints are its *numbers*, in which A counts as 1.
"""

import enum
import itertools
import re
import string
from collections.abc import Iterator
from typing import TypeAlias

import attrs

from rulesdsl.kernel.hexes import Layout

Place: TypeAlias = tuple[int, int]

HIGHEST_NUMBER = 9999
_MOST_LETTERS = 8
_ALPHABET = string.ascii_uppercase


class Style(enum.StrEnum):
    NUMBERS = "numbers"
    LETTERS = "letters"  # Z, AA, BB
    ALPHABET = "alphabet"  # Z, AA, AB

    @property
    def span(self) -> range:
        """The numbers that it can write."""
        highest = len(_ALPHABET) * _MOST_LETTERS if self is Style.LETTERS else HIGHEST_NUMBER
        return range(0 if self is Style.NUMBERS else 1, highest + 1)

    def write(self, number: int, width: int = 1) -> str:
        if self is Style.NUMBERS:
            return f"{number:0{width}}"
        laps, letter = divmod(number - 1, len(_ALPHABET))
        if self is Style.LETTERS:
            return _ALPHABET[letter] * (laps + 1)
        return (self.write(laps) if laps else "") + _ALPHABET[letter]

    def read(self, text: str) -> int | None:
        """Case and padding are forgiven."""
        if not re.fullmatch("[0-9]{1,8}" if self is Style.NUMBERS else "[A-Za-z]{1,8}", text):
            return None
        if self is Style.NUMBERS:
            number = int(text)
        else:
            letters = [_ALPHABET.index(each) + 1 for each in text.upper()]
            if self is Style.LETTERS:
                number = letters[0] + len(_ALPHABET) * (len(letters) - 1) if len(set(letters)) == 1 else 0
            else:
                number = sum(each * len(_ALPHABET) ** power for power, each in enumerate(reversed(letters)))
        return number if number in self.span else None


class Slant(enum.StrEnum):
    """The way that the hexes with one number run: a row followed to the right, or a column followed down."""

    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"


@attrs.frozen
class Axis:
    """The numbering of the columns, or of the rows."""

    style: Style = Style.NUMBERS
    first: int = 1  # at the corner where the numbering starts
    backwards: bool = False  # from the right, or from the bottom
    slant: Slant | None = None  # only for rows of flat-topped hexes, and columns of pointed ones


@attrs.frozen
class Numbering:
    columns: Axis = Axis()
    rows: Axis = Axis()


@attrs.frozen
class MapSheet:
    """A rectangle of hexes with labels of its own."""

    columns: int
    rows: int
    labels: str | None = None  # a pattern; None for the usual one
    numbering: Numbering = Numbering()
    at: Place = (1, 1)  # of its top left hex
    prefix: str = ""
    suffix: str = ""

    def places(self) -> Iterator[Place]:
        left, top = self.at
        return itertools.product(range(left, left + self.columns), range(top, top + self.rows))

    def corners(self) -> Iterator[Place]:
        left, top = self.at
        return itertools.product((left, left + self.columns - 1), (top, top + self.rows - 1))

    def numbers(self, place: Place, layout: Layout) -> tuple[int, int]:
        across, down = self.numbering.columns, self.numbering.rows
        start = self.at[0] + across.backwards * (self.columns - 1), self.at[1] + down.backwards * (self.rows - 1)

        def count(axis: Axis, index: int) -> int:
            steps = _line(place, index, axis.slant, layout) - _line(start, index, axis.slant, layout)
            return axis.first + (-steps if axis.backwards else steps)

        return count(across, 0), count(down, 1)


def _line(place: Place, index: int, slant: Slant | None, layout: Layout) -> int:
    """What the hexes of one column (`index` 0) or row (1) have in common. It grows to the right, or downwards."""
    if slant is None:
        return place[index]
    axial = layout.axial(*place)
    return sum(axial) if slant in (Slant.UP, Slant.LEFT) else axial[index]
