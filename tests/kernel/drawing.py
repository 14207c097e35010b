"""A map as it is drawn, with corners and centres on whole numbers: the oracle for the kernel's geometry.

It shares nothing with the kernel. A flat-topped hex is 4 wide and 2 high here, which distorts angles but keeps
straight lines, crossings and proportions.
"""

import itertools
from fractions import Fraction

from rulesdsl.kernel.hexes import Layout

LAYOUTS = [layout.value for layout in Layout]
FLAT_TOP = [(-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0)]
POINTED_TOP = [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]


def centre(layout, label):
    column, row = int(label[:2]), int(label[2:])
    parity = 0 if layout.startswith("even") else 1
    if "columns" in layout:
        return 3 * column, 2 * row + (column % 2 == parity)
    return 2 * column + (row % 2 == parity), 3 * row


def corners(layout, label):
    """Clockwise on the page, where y grows downwards."""
    x, y = centre(layout, label)
    return [(x + dx, y + dy) for dx, dy in (FLAT_TOP if "columns" in layout else POINTED_TOP)]


def touch(layout, a, b):
    return len(set(corners(layout, a)) & set(corners(layout, b))) == 2


def clip(layout, label, a, b):
    """The part of the line from a to b that lies in the closed hex, as (from, to); None if it has no length."""
    start, end = centre(layout, a), centre(layout, b)
    low, high = Fraction(0), Fraction(1)
    outline = corners(layout, label)
    for p, q in itertools.pairwise([*outline, outline[0]]):
        at_start, at_end = ((q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for x, y in (start, end))
        if at_start < 0 and at_end < 0:
            return None
        if at_start < 0:
            low = max(low, Fraction(at_start, at_start - at_end))
        if at_end < 0:
            high = min(high, Fraction(at_start, at_start - at_end))
    return (low, high) if low < high else None
