"""Layered graph layout: runs its steps, and gives every box, line and frame its place in pixels from the top left.

Lines are upright in the rows and level in the channels between them. Headings stand in a margin on the left.
"""

import itertools
from collections.abc import Hashable, Sequence

import attrs

from rulesdsl.render.flow.columns import columns_of
from rulesdsl.render.flow.model import Diagram, DiagramNode, Edge, Frame
from rulesdsl.render.flow.ranks import Course, Part, Port, RankedGrid, grid_of
from rulesdsl.render.flow.shapes import Corner, Shape, half_width
from rulesdsl.render.flow.text_metrics import LEADING, TextRow, wrapped
from rulesdsl.render.flow.tracks import Across, Tracks, crossings, tracks_of

INSET = 8  # of a frame inside another, and of a heading inside its frame

_HEADING = 132
_BORDER = 6
_TRACK = 8
_ARROW = 17  # from the last track of a channel to the next row


@attrs.frozen
class Box:
    node: DiagramNode
    shape: Shape
    x: float  # of its middle
    y: float


@attrs.frozen
class Polyline:
    edge: Edge
    corners: tuple[Corner, ...]
    sideways: bool
    tag: tuple[Shape, Corner] | None


@attrs.frozen
class FrameBox:
    frame: Frame
    heading: tuple[TextRow, ...]
    depth: int
    top: float
    bottom: float


@attrs.frozen
class DiagramLayout:
    width: float
    height: float
    margin: float  # the width of the headings' column
    boxes: tuple[Box, ...]
    lines: tuple[Polyline, ...]
    frame_boxes: tuple[FrameBox, ...]
    cuts: tuple[tuple[float, bool], ...]  # where a page may end, and whether that is between steps


def layout_of(diagram: Diagram) -> DiagramLayout:
    grid = grid_of(diagram)
    columns = columns_of(grid)
    margin = _HEADING + INSET * (max(map(len, grid.frames)) + 1) if any(grid.frames) else 0
    extents = [(x, grid.width_at(port) / 2) for port, x in columns.items()]
    shift = margin + _BORDER + INSET - min(x - half for x, half in extents)
    across, tracks = tracks_of(grid, {port: round(x + shift) for port, x in columns.items()})
    width = max(x + half for x, half in extents) + shift + _BORDER + INSET * max(1, *map(len, grid.frames))
    rows = _Rows(grid, tracks)
    boxes = [
        Box(node, grid.shapes[node.id], across[Port(cell, part)], rows.middles[cell.rank])
        for cell in grid.cells
        for node, part in ((cell.node, Part.MAIN), (cell.beside, Part.RIGHT))
        if node
    ]
    by_id = {box.node.id: box for box in boxes}
    lines = tuple(_line(course, by_id, across, rows) for course in grid.courses)
    frame_boxes = tuple(sorted(rows.frame_boxes, key=lambda box: (box.top, box.depth)))
    return DiagramLayout(round(width), rows.height, margin, tuple(boxes), lines, frame_boxes, tuple(rows.cuts))


class _Rows:
    """The heights of all rows, tracks and frames, worked out in one pass down the page."""

    def __init__(self, grid: RankedGrid, tracks: Tracks) -> None:
        self._tracks = tracks
        self._open: list[FrameBox] = []  # each as high as its heading needs, so far
        self._first_tracks: list[float] = []
        self.middles: list[float] = []
        self.frame_boxes: list[FrameBox] = []
        self.cuts: list[tuple[float, bool]] = []
        self.height: float = _BORDER
        heights, labelled = _row_heights(grid), {it.ports[0].cell.rank for it in grid.courses if it.edge.label}
        for rank, frames in enumerate(grid.frames):
            self._change_frames(frames)
            if rank:
                self.height += _ARROW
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
            box = self._open.pop()
            self.height = max(self.height + _BORDER, box.bottom)
            self.frame_boxes.append(attrs.evolve(box, bottom=self.height))
        if self._open and changed:
            self.height = max(self.height, self._open[-1].bottom)
        if self.middles and (not self._open or self.height >= self._open[-1].bottom):
            self.cuts.append((self.height + 3, changed))
        for frame in frames[kept:]:
            self.height = max(self.height + _BORDER, self._open[-1].bottom if self._open else 0)
            heading = tuple(wrapped(frame.heading, lambda _: _HEADING))
            bottom = self.height + len(heading) * LEADING + 2 * _BORDER
            self._open.append(FrameBox(frame, heading, len(self._open), self.height, bottom))


def _row_heights(grid: RankedGrid) -> list[int]:
    heights = [0] * len(grid.frames)
    for cell in grid.cells:
        shapes = [cell.tag, *(grid.shapes[node.id] for node in (cell.node, cell.beside) if node)]
        heights[cell.rank] = max([heights[cell.rank], *(shape.height for shape in shapes if shape)])
    return heights


def _line(course: Course, boxes: dict[str, Box], across: Across, rows: _Rows) -> Polyline:
    source, target, first = boxes[course.edge.source], boxes[course.edge.target], course.ports[0]
    side = half_width(source.node.kind, source.shape) * (-1 if first.part is Part.LEFT else 1)
    corners = [(source.x + side, source.y) if course.sideways else (source.x, source.y + source.shape.height / 2)]
    if course.sideways and not course.is_level:
        corners.append((across[first], source.y))
    turns = {(one, other): rows.track(channel, net) for channel, net, one, other in crossings(course)}
    for one, other in itertools.pairwise(course.ports[: -1 if course.arrives_level and not course.back else None]):
        if abs(across[one] - across[other]) > 1:
            y = turns.get((one, other), rows.middles[one.cell.rank])
            corners += [(corners[-1][0], y), (across[other], y)]
    if course.arrives_level:
        corners += [(corners[-1][0], target.y), (target.x - half_width(target.node.kind, target.shape), target.y)]
    else:
        corners.append((corners[-1][0], target.y - target.shape.height / 2))
    tags = (
        (it.cell.tag, (across[it], rows.middles[it.cell.rank]))
        for it in course.ports
        if it.cell.tag and it.part is Part.MAIN
    )
    return Polyline(
        course.edge, tuple(corner for corner, _ in itertools.groupby(corners)), course.sideways, next(tags, None)
    )
