"""Hex geometry on an endless plane, in whole numbers.

A hex is a pair of axial coordinates `(q, r)`. With flat-topped hexes `q` grows to the right and `r` downwards; a map
staggered by rows is the same plane turned 30 degrees anticlockwise. Only `Layout` knows which lines are shifted,
so nothing else can be wrong in every other column.
"""

import enum
import math
from typing import TypeAlias

Axial: TypeAlias = tuple[int, int]

STEPS: tuple[Axial, ...] = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))  # clockwise


class Layout(enum.StrEnum):
    """Which columns or rows, counted from 1, are shifted by half a hex."""

    EVEN_COLUMNS_LOW = "even-columns-low"
    ODD_COLUMNS_LOW = "odd-columns-low"
    EVEN_ROWS_RIGHT = "even-rows-right"
    ODD_ROWS_RIGHT = "odd-rows-right"

    def __init__(self, name: str) -> None:
        self.by_rows = "rows" in name
        self.shifts_even = name.startswith("even")
        # The place in STEPS of direction 0: straight up, or up and to the right where no hex is straight up.
        self.first_step = int(self.by_rows)

    def axial(self, column: int, row: int) -> Axial:
        if self.by_rows:
            return column - (row + self.shifts_even) // 2, row
        return column, row - (column + self.shifts_even) // 2

    def centre(self, place: tuple[int, int]) -> tuple[int, int]:
        """Across and down the page, in half columns and half rows."""
        column, row = place
        is_shifted = (place[self.by_rows] % 2 == 0) == self.shifts_even
        return (2 * column + is_shifted, 2 * row) if self.by_rows else (2 * column, 2 * row + is_shifted)

    def column_and_row(self, at: Axial) -> tuple[int, int]:
        q, r = at
        if self.by_rows:
            return q + (r + self.shifts_even) // 2, r
        return q, r + (q + self.shifts_even) // 2


def plus(a: Axial, b: Axial) -> Axial:
    return a[0] + b[0], a[1] + b[1]


def minus(a: Axial, b: Axial) -> Axial:
    return a[0] - b[0], a[1] - b[1]


def length(offset: Axial) -> int:
    q, r = offset
    return (abs(q) + abs(r) + abs(q + r)) // 2


def dot(a: Axial, b: Axial) -> int:
    """The scalar product, scaled so that a step with itself gives 2."""
    return a[0] * b[0] + a[1] * b[1] + (a[0] + a[1]) * (b[0] + b[1])


def clock(offset: Axial) -> int:
    """0..23 clockwise from STEPS[0]: even exactly on a row of hexes or a spine, odd between. Not for `(0, 0)`."""
    q, r = offset
    sixth = 0
    while not (q >= 0 and q + r < 0):
        q, r, sixth = q + r, -q, sixth + 1  # a sixth of a turn anticlockwise
    ahead, aside = -q - r, q  # so many of STEPS[0], and of STEPS[1]
    return 4 * sixth + (0 if aside == 0 else 1 if aside < ahead else 2 if aside == ahead else 3)


def degrees_between(a: Axial, b: Axial) -> int:
    """0..180, rounded down. Only multiples of 30 can be met exactly, and the rounding keeps those whole."""
    area = abs(a[0] * b[1] - a[1] * b[0])
    return math.floor(round(math.degrees(math.atan2(math.sqrt(3) * area, dot(a, b))), 11))
