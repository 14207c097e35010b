"""Computes the size and outline of each kind of node, with its words fitted inside."""

import functools
import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.render.flow.model import DiagramNode, DiagramText, NodeKind
from rulesdsl.render.flow.text_metrics import LEADING, TextRow, wrapped

Corner = tuple[float, float]

SLANT = 10  # of the sides of a choice, a manual step and a loop
ICON = 22  # the room that a die takes beside the words

_WIDEST_ROW = 210
_MARGINS = {NodeKind.PLAIN: 9, NodeKind.CALL: 16, NodeKind.ROLL: 9 + ICON / 2}
_FLATTEST = 3.4  # a diamond is at most this many times wider than it is high


@attrs.frozen
class Shape:
    rows: tuple[TextRow, ...]
    width: int  # both even, so that a line can meet the middle
    height: int


def _even(length: float) -> int:
    return 2 * int(length / 2 + 1)


def shape_of(node: DiagramNode) -> Shape:
    if node.kind is NodeKind.TEST:
        return _diamond(node.texts)
    if node.kind in (NodeKind.START, NodeKind.END, NodeKind.STOP):  # rounded
        return boxed(node.texts, _WIDEST_ROW - 40, 13, 6)
    return boxed(node.texts, _WIDEST_ROW, _MARGINS.get(node.kind, 8 + SLANT), 6)


def boxed(texts: Sequence[DiagramText], room: float, across: float, down: float) -> Shape:
    """The narrowest box that needs no more rows than the widest would."""
    rows = wrapped(texts, lambda _: room)
    for narrower in range(int(room) - 10, 50, -10) if len(rows) > len(texts) else ():
        tighter = wrapped(texts, functools.partial(_same, narrower))
        if len(tighter) > len(rows):
            break
        rows = tighter
    return Shape(tuple(rows), _even(max(row.width for row in rows) + 2 * across), _even(len(rows) * LEADING + 2 * down))


def _same(room: float, _: int) -> float:
    return room


@functools.lru_cache(maxsize=4096)
def _diamond(texts: tuple[DiagramText, ...]) -> Shape:
    """Rows are shorter toward the tips. Of the diamonds that hold them, this is about the smallest."""
    fewest = len(wrapped(texts, lambda _: 260))
    found = (shape for count in range(fewest, fewest + 4) for shape in _diamonds(texts, count))
    return min(
        found, key=lambda shape: shape.width + 1.9 * shape.height, default=_around(wrapped(texts, lambda _: 260))
    )


def _diamonds(texts: Sequence[DiagramText], count: int) -> Iterator[Shape]:
    for height in (count * LEADING * 1.5 + 10, count * LEADING * 2 + 6):
        for width in range(80, 400, 16):
            rows = wrapped(texts, functools.partial(_room, width, height, count))
            if len(rows) <= count:
                yield _around(rows)
                break


def _room(width: float, height: float, count: int, row: int) -> float:
    return width * (1 - _reach(count, min(row, count - 1)) / height)


def _reach(count: int, row: int) -> float:
    """Twice the distance from the middle of a diamond to the far side of a row."""
    return (abs(2 * row + 1 - count) + 0.8) * LEADING


def _around(rows: Sequence[TextRow]) -> Shape:
    def fitting(height: float) -> Shape:
        width = max((row.width + 8) / (1 - _reach(len(rows), number) / height) for number, row in enumerate(rows))
        return Shape(tuple(rows), _even(max(width, 72)), _even(max(height, width / _FLATTEST)))

    heights = itertools.islice(itertools.count(max(40, len(rows) * LEADING + 12), 4 + len(rows)), 24)
    return min(map(fitting, heights), key=lambda shape: shape.width + 1.9 * shape.height)


def corners(kind: NodeKind, shape: Shape) -> list[Corner] | None:
    """From its middle; None for a rectangle."""
    x, y = shape.width / 2, shape.height / 2
    outlines = {
        NodeKind.TEST: [(0, -y), (x, 0), (0, y), (-x, 0)],
        NodeKind.LOOP: [(SLANT - x, -y), (x - SLANT, -y), (x, 0), (x - SLANT, y), (SLANT - x, y), (-x, 0)],
        NodeKind.CHOICE: [(SLANT - x, -y), (x, -y), (x - SLANT, y), (-x, y)],
        NodeKind.MANUAL: [(-x, -y), (x, -y), (x - SLANT, y), (SLANT - x, y)],
    }
    return outlines.get(kind)


def half_width(kind: NodeKind, shape: Shape) -> float:
    """From its middle to where a level line meets it."""
    slant = SLANT if kind in (NodeKind.CHOICE, NodeKind.MANUAL) else 0
    return (shape.width - slant) / 2
