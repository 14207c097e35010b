"""Draws the parts of a map around some changes, as SVG. The changes stand out in black and white too."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.kernel.board import Board
from rulesdsl.render.appearance import COLOURS, Look, Looks
from rulesdsl.render.errata.model import Figure
from rulesdsl.render.flow.shapes import Corner
from rulesdsl.render.flow.text_metrics import FONT
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.wording.voice import Voice, figure

MARK = "#c2185b"  # the colour of a change, which no terrain has
_RADIUS = 24
_HALF = _RADIUS * math.sqrt(3) / 2  # from the middle of a hex to the middle of a side
_AROUND = 2  # hexes shown on each side of the changes
_MOST_ACROSS = 16  # hexes with changes in one picture, each way
_CROSSING = ("road", "track", "railway", "bridge")  # these run from hex to hex, and the others along the side
_LEGIBLE = 0.8  # the least scale, on a phone

_Place: TypeAlias = tuple[int, int]  # a column and a row


@attrs.frozen
class MapMarks:
    hexes: frozenset[str]
    hexsides: frozenset[str]
    moves: tuple[tuple[str, str], ...]  # from and to


def map_figure(board: Board, marks: MapMarks, looks: Looks, voice: Voice, caption: str) -> Figure | None:
    """None if the map no longer has any of the hexes."""
    beside = (label for side in marks.hexsides for label in side.split("-"))
    places = sorted(board.column_and_row(each) for each in {*marks.hexes, *beside} if each in board)
    moves = [[*map(board.column_and_row, each)] for each in marks.moves if all(it in board for it in each)]
    painter = _Painter(board, marks, looks)
    pictures = tuple(painter.picture(_window(board, each), caption) for each in _clusters(places, moves))
    chart = voice.schema.terrain
    used = [each for each in chart.type.members if each in painter.used] if chart else []
    legend = tuple((painter.swatch(each), voice.member(chart.type, each)) for each in used if chart)
    return Figure(pictures, caption, legend=legend) if pictures else None


def _clusters(places: Iterable[_Place], moves: Iterable[Sequence[_Place]]) -> list[list[_Place]]:
    """Changes share a picture if theirs would overlap, and so do the two ends of a move, as far as there is room."""
    clusters: list[list[_Place]] = []
    ends = [list(each) for each in moves if _is_small(each)]
    taken = {place for each in ends for place in each}
    for more in sorted([*ends, *([place] for place in places if place not in taken)]):
        near = (it for it in clusters if _is_small([*it, *more]) and any(_is_near(a, b) for a in it for b in more))
        if cluster := next(near, None):
            cluster += more
        else:
            clusters.append(more)
    return clusters


def _is_small(places: Sequence[_Place]) -> bool:
    return all(max(axis) - min(axis) < _MOST_ACROSS for axis in zip(*places, strict=True))


def _is_near(a: _Place, b: _Place) -> bool:
    return all(abs(x - y) <= 2 * _AROUND for x, y in zip(a, b, strict=True))


def _window(board: Board, places: Sequence[_Place]) -> list[str]:
    columns, rows = (
        range(max(1, min(axis) - _AROUND), min(count, max(axis) + _AROUND) + 1)
        for axis, count in zip(zip(*places, strict=True), (board.columns, board.rows), strict=True)
    )
    return list(board.among(columns, rows))


def _points(corners: Iterable[Corner]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


def _line(ends: Iterable[Corner], colour: str, width: float, css: str | None = None) -> Element:
    return element(
        "polyline", class_=css, points=_points(ends), stroke=colour, stroke_width=width, stroke_linecap="round"
    )


class _Painter:
    """Mutable: it notes the terrains that it has `used`."""

    def __init__(self, board: Board, marks: MapMarks, looks: Looks) -> None:
        self._board, self._marks, self._looks = board, marks, looks
        self.used: dict[str, Look] = {}
        self._sorts: dict[str, str] = {}

    def _look(self, terrain: str, sort: str) -> Look:
        if terrain not in self.used:
            self.used[terrain], self._sorts[terrain] = self._looks.terrain(terrain), sort
        return self.used[terrain]

    def swatch(self, terrain: str) -> Element:
        colour, sort = self.used[terrain].colour, self._sorts[terrain]
        if sort == "hexside":
            shape = _line([(2, 7), (16, 7)], colour, 3)
        elif sort == "feature":
            shape = element("circle", cx=9, cy=7, r=4.5, fill=colour, stroke="#444")
        else:
            shape = element("rect", x=1, y=1, width=16, height=12, fill=colour, stroke="#888")
        return element("svg", shape, width=18, height=14, aria_hidden="true")

    def picture(self, hexes: Sequence[str], label: str) -> Element:
        shown, marks = set(hexes), self._marks
        xs, ys = zip(*map(self._centre, hexes), strict=True)
        margin = _RADIUS + 3
        left, top = min(xs) - margin, min(ys) - margin
        width, height = max(xs) + margin - left, max(ys) + margin - top
        sides = [(a, b) for a in hexes for b in self._board.neighbors(a) if b in shown and a < b]
        parts: list[Content] = [
            map(self._ground, hexes),
            (self._changed_side(*each) for each in sides if self._board.hexside(*each) in marks.hexsides),
            itertools.starmap(self._hexside, sides),
            (self._outline(each, "none", MARK, 3, "changed") for each in hexes if each in marks.hexes),
            map(self._print, hexes),
            (self._arrow(*each) for each in marks.moves if shown.issuperset(each)),
        ]
        box = f"{left:.1f} {top:.1f} {width:.1f} {height:.1f}"
        size: dict[str, str | int] = {"viewBox": box, "width": round(width), "height": round(height)}
        size["style"] = f"--printed: {width * _LEGIBLE:.0f}px"
        return element("svg", parts, class_="map", role="img", aria_label=label, font_family=FONT, **size)

    def _centre(self, label: str) -> Corner:
        layout = self._board.layout
        q, r = layout.axial(*self._board.column_and_row(label))
        return (_HALF * (2 * q + r), 1.5 * _RADIUS * r) if layout.by_rows else (1.5 * _RADIUS * q, _HALF * (2 * r + q))

    def _outline(self, label: str, fill: str, stroke: str, width: float, css: str | None = None) -> Element:
        (x, y), turn = self._centre(label), math.pi / 6 * self._board.layout.by_rows
        angles = (turn + math.pi / 3 * each for each in range(6))
        corners = _points((x + _RADIUS * math.cos(each), y + _RADIUS * math.sin(each)) for each in angles)
        named = label if css else None
        return element(
            "polygon", class_=css, data_hex=named, points=corners, fill=fill, stroke=stroke, stroke_width=width
        )

    def _ground(self, label: str) -> Element:
        terrain = self._board.hex_terrains.get(label, self._board.default_terrain)
        return self._outline(label, self._look(terrain, "hex").colour if terrain else COLOURS["white"], "#999", 0.6)

    def _print(self, label: str) -> Iterator[Element]:
        """Its label, its features and its height."""
        (x, y), features = self._centre(label), self._board.features(label)
        weight = "bold" if label in self._marks.hexes else None
        text = functools.partial(element, "text", x=x, text_anchor="middle", font_size=9.5, fill="#222")
        yield text(label, y=y - 8, font_weight=weight)
        for place, each in enumerate(features):
            across = x + 10 * place - 5 * (len(features) - 1)
            yield element("circle", cx=across, cy=y + 1, r=4.5, fill=self._look(each, "feature").colour, stroke="#444")
        if height := self._board.elevation(label):
            yield text(f"▲{figure(height)}", y=y + 16)

    def _ends(self, a: str, b: str) -> tuple[Corner, Corner]:
        """Of the side between two hexes."""
        (ax, ay), (bx, by) = self._centre(a), self._centre(b)
        x, y, share = (ax + bx) / 2, (ay + by) / 2, _RADIUS / (4 * _HALF)
        dx, dy = (ay - by) * share, (bx - ax) * share
        return (x - dx, y - dy), (x + dx, y + dy)

    def _hexside(self, a: str, b: str) -> Iterator[Element]:
        for look in (self._look(each, "hexside") for each in self._board.crossing(a, b)):
            is_across = look.style in _CROSSING
            yield _line(map(self._centre, (a, b)) if is_across else self._ends(a, b), look.colour, 3 - is_across)

    def _changed_side(self, a: str, b: str) -> Iterator[Element]:
        """An outline, inside which the terrain shows."""
        yield _line(self._ends(a, b), MARK, 10, "changed")
        yield _line(self._ends(a, b), "#fff", 5)

    def _arrow(self, start: str, end: str) -> Iterator[Element]:
        (ax, ay), (bx, by) = self._centre(start), self._centre(end)
        ay, by = ay + 4, by + 4  # below the labels
        length = math.dist((ax, ay), (bx, by))
        dx, dy = (bx - ax) / length, (by - ay) / length
        neck = bx - 10 * dx, by - 10 * dy
        yield _line([(ax, ay), neck], "#222", 2, "move")
        head = [(bx, by), (neck[0] - 5 * dy, neck[1] + 5 * dx), (neck[0] + 5 * dy, neck[1] - 5 * dx)]
        yield element("polygon", points=_points(head), fill="#222")
