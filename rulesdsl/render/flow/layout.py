"""Where everything in a diagram stands, in pixels from its top left corner.

Lines are upright in the rows and level in the *channels* between them. In a channel, the lines that meet share a
track, and others that overlap get tracks of their own. Headings stand in a margin on the left.
"""

import collections
import itertools
from collections.abc import Hashable, Iterator, Sequence

import attrs

from rulesdsl.render.flow import wording
from rulesdsl.render.flow.columns import columns_of
from rulesdsl.render.flow.lettering import LEADING, Row, wrapped
from rulesdsl.render.flow.model import Diagram, Edge, Frame, Node, Text, Tone
from rulesdsl.render.flow.ranks import Course, Grid, Part, Port, grid_of
from rulesdsl.render.flow.shapes import Corner, Shape, half_width

INSET = 8  # of a frame inside another, and of a heading inside its frame

_HEADING = 132
_BORDER = 6
_TRACK = 8
_ARROW = 17  # from the last track of a channel to the next row


@attrs.frozen
class Box:
    node: Node
    shape: Shape
    x: float  # of its middle
    y: float


@attrs.frozen
class Line:
    edge: Edge
    corners: tuple[Corner, ...]
    sideways: bool
    tag: tuple[Shape, Corner] | None


@attrs.frozen
class Band:
    frame: Frame
    heading: tuple[Row, ...]
    depth: int
    top: float
    bottom: float


@attrs.frozen
class Layout:
    width: float
    height: float
    margin: float  # the width of the headings' column
    boxes: tuple[Box, ...]
    lines: tuple[Line, ...]
    bands: tuple[Band, ...]
    cuts: tuple[tuple[float, bool], ...]  # where a page may end, and whether that is between steps


def layout_of(diagram: Diagram) -> Layout:
    grid = grid_of(diagram)
    across = columns_of(grid)
    margin = _HEADING + INSET * (max(map(len, grid.frames)) + 1) if any(grid.frames) else 0
    extents = [(x, grid.width_at(port) / 2) for port, x in across.items()]
    shift = margin + _BORDER + INSET - min(x - half for x, half in extents)
    across = {port: round(x + shift) for port, x in across.items()}
    width = max(x + half for x, half in extents) + shift + _BORDER + INSET * max(1, *map(len, grid.frames))
    rows = _Rows(grid, diagram.about.layer, _tracks(grid, across))
    boxes = [
        Box(node, grid.shapes[node.id], across[Port(cell, part)], rows.middles[cell.rank])
        for cell in grid.cells
        for node, part in ((cell.node, Part.MAIN), (cell.beside, Part.RIGHT))
        if node
    ]
    by_id = {box.node.id: box for box in boxes}
    lines = tuple(_line(course, by_id, across, rows) for course in grid.courses)
    bands = tuple(sorted(rows.bands, key=lambda band: (band.top, band.depth)))
    return Layout(round(width), rows.height, margin, tuple(boxes), lines, bands, tuple(rows.cuts))


def _crossings(course: Course) -> Iterator[tuple[int, Hashable, Port, Port]]:
    """Each channel that a course runs along, by the row above it, with a name for the lines that meet there."""
    tagged = course.edge.arm
    for one, other in itertools.pairwise(course.ports):
        yield min(one.cell.rank, other.cell.rank), one if tagged else other, one, other
        tagged = tagged and not other.cell.tag


def _tracks(grid: Grid, across: dict[Port, float]) -> dict[int, dict[Hashable, int]]:
    nets: dict[int, dict[Hashable, set[Port]]] = collections.defaultdict(lambda: collections.defaultdict(set))
    for course in grid.courses:
        for channel, net, one, other in _crossings(course):
            if abs(across[one] - across[other]) > 1 and not _is_beside(course):
                nets[channel][net] |= {one, other}
    return {channel: _stacked(found, channel, across) for channel, found in nets.items()}


def _stacked(nets: dict[Hashable, set[Port]], channel: int, across: dict[Port, float]) -> dict[Hashable, int]:
    """A line goes above another if fewer lines then cross, and must if they would run on top of each other."""
    uppers = {net: [across[port] for port in ports if port.cell.rank == channel] for net, ports in nets.items()}
    lowers = {net: [across[port] for port in ports if port.cell.rank > channel] for net, ports in nets.items()}
    spans = {net: (min(uppers[net] + lowers[net]) - 4, max(uppers[net] + lowers[net]) + 4) for net in nets}

    def cost(above: Hashable, below: Hashable) -> int:
        crossed = sum(spans[below][0] < x < spans[below][1] for x in lowers[above])
        crossed += sum(spans[above][0] < x < spans[above][1] for x in uppers[below])
        return crossed + 100 * any(abs(x - y) < 4 for x in lowers[above] for y in uppers[below])

    tracks: dict[Hashable, int] = {}
    while waiting := [net for net in nets if net not in tracks]:
        net = min(waiting, key=lambda one: sum(max(0, cost(one, it) - cost(it, one)) for it in waiting))
        overlapping = (it for it in tracks if spans[it][0] < spans[net][1] and spans[net][0] < spans[it][1])
        tracks[net] = max((tracks[it] + 1 for it in overlapping), default=0)
    return tracks


def _is_beside(course: Course) -> bool:
    return course.sideways and not course.back and course.ports[0].cell is course.ports[-1].cell


class _Rows:
    """Goes down the page once, as it is made."""

    def __init__(self, grid: Grid, layer: str, tracks: dict[int, dict[Hashable, int]]) -> None:
        self._layer, self._tracks = layer, tracks
        self._open: list[Band] = []  # each as high as its heading needs, so far
        self._first_tracks: list[float] = []
        self.middles: list[float] = []
        self.bands: list[Band] = []
        self.cuts: list[tuple[float, bool]] = []
        self.height: float = _BORDER
        heights, labelled = _row_heights(grid), {it.ports[0].cell.rank for it in grid.courses if it.edge.label}
        for rank, frames in enumerate(grid.frames):
            self._change_frames(frames)
            self.height += _ARROW * bool(rank)
            self.middles.append(self.height + heights[rank] / 2)
            used = max(tracks.get(rank, {}).values(), default=-1) + 1
            self.height += heights[rank] + (12 if rank in labelled else 4)
            self._first_tracks.append(self.height + _TRACK)
            self.height += used * _TRACK
        self._change_frames(())
        self.height += _BORDER

    def track(self, channel: int, net: Hashable) -> float:
        return self._first_tracks[channel] + _TRACK * self._tracks.get(channel, {}).get(net, 0)

    def _change_frames(self, frames: Sequence[Frame]) -> None:
        kept = sum(
            1 for _ in itertools.takewhile(lambda it: it[0].frame == it[1], zip(self._open, frames, strict=False))
        )
        changed = not kept == len(frames) == len(self._open)
        while len(self._open) > kept:
            band = self._open.pop()
            self.height = max(self.height + _BORDER, band.bottom)
            self.bands.append(attrs.evolve(band, bottom=self.height))
        if self._open and changed:
            self.height = max(self.height, self._open[-1].bottom)
        if self.middles and (not self._open or self.height >= self._open[-1].bottom):
            self.cuts.append((self.height + 3, changed))
        for frame in frames[kept:]:
            self.height = max(self.height + _BORDER, self._open[-1].bottom if self._open else 0)
            heading = tuple(wrapped(heading_of(frame, self._layer), lambda _: _HEADING))
            bottom = self.height + len(heading) * LEADING + 2 * _BORDER
            self._open.append(Band(frame, heading, len(self._open), self.height, bottom))


def heading_of(frame: Frame, layer: str) -> Iterator[Text]:
    """`layer` is that of the flowchart, so that a step from another can say so."""
    about = frame.about
    if frame.hook:
        yield Text("beforehand" if frame.hook == "before" else "afterwards", Tone.NOTE)
    yield Text(wording.title_of(frame.step, about), Tone.TITLE)
    if about.cites:
        yield Text(wording.cited(about.cites), Tone.NOTE)
    if about.layer != layer:
        yield Text(f"from {about.layer}", Tone.NOTE)
    if frame.resets:
        yield Text(f"its end resets: {', '.join(frame.resets)}", Tone.NOTE)


def _row_heights(grid: Grid) -> list[int]:
    heights = [0] * len(grid.frames)
    for cell in grid.cells:
        shapes = [cell.tag, *(grid.shapes[node.id] for node in (cell.node, cell.beside) if node)]
        heights[cell.rank] = max([heights[cell.rank], *(shape.height for shape in shapes if shape)])
    return heights


def _line(course: Course, boxes: dict[str, Box], across: dict[Port, float], rows: _Rows) -> Line:
    source, target, first = boxes[course.edge.source], boxes[course.edge.target], course.ports[0]
    side = half_width(source.node.kind, source.shape) * (-1 if first.part is Part.LEFT else 1)
    corners = [(source.x + side, source.y) if course.sideways else (source.x, source.y + source.shape.height / 2)]
    if not _is_beside(course):
        corners += [(across[first], source.y)] * course.sideways
        for channel, net, one, other in _crossings(course):
            if abs(across[one] - across[other]) > 1:
                corners += [(x, rows.track(channel, net)) for x in (corners[-1][0], across[other])]
    if course.back or _is_beside(course):
        corners += [(corners[-1][0], target.y), (target.x - half_width(target.node.kind, target.shape), target.y)]
    else:
        corners.append((corners[-1][0], target.y - target.shape.height / 2))
    tags = ((it.cell.tag, (across[it], rows.middles[it.cell.rank])) for it in course.ports if it.cell.tag)
    return Line(
        course.edge, tuple(corner for corner, _ in itertools.groupby(corners)), course.sideways, next(tags, None)
    )
