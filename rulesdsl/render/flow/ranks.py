"""Layered layout, ranking: sorts a diagram into rows of cells, and finds the cells that each edge runs through.

A chart reads downward. Every step has rows of its own, so that its frame is a band across the page. A fork leaves
by its bottom and by one side, and what is only a short way off that side stands beside it, in its cell. An edge that
passes a row has a narrow cell there, a *lane*, which it shares with the others that go to the same place. The arms of
a long `match` are *rungs*: each leaves one upright line, and goes across through its label.
"""

import collections
import enum
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import attrs

from rulesdsl.render.flow.model import Diagram, DiagramNode, DiagramText, Edge, Frame, NodeKind, TextTone
from rulesdsl.render.flow.shapes import Shape, boxed, shape_of

# A `match` with more arms than this, or more that have something to do, is drawn as a ladder.
_MOST_ABREAST, _MOST_BUSY_ABREAST = 8, 3


class Part(enum.StrEnum):
    LEFT = "l"
    MAIN = "m"
    RIGHT = "r"


class _Lane(NamedTuple):
    target: str
    back: bool


@attrs.define(eq=False)
class LayoutCell:
    """Mutable. It holds a node, a tag or a lane."""

    rank: int
    node: DiagramNode | None = None
    tag: Shape | None = None  # the label of an arm
    lane: Hashable = None  # the same in every row that the lane passes
    beside: DiagramNode | None = None
    elbows: set[Part] = attrs.Factory(set)  # where a line turns, beside the node or tag

    @property
    def is_rung(self) -> bool:
        return self.tag is not None and bool(self.elbows)

    @property
    def goes_back(self) -> bool:
        return isinstance(self.lane, _Lane) and self.lane.back


@attrs.frozen
class Port:
    cell: LayoutCell
    part: Part = Part.MAIN


@attrs.frozen
class Course:
    """`ports` run from the source to the target, one to a row, but for a turn upward in the source's row."""

    edge: Edge
    ports: tuple[Port, ...]
    sideways: bool  # it leaves its source by a side
    back: bool

    @property
    def is_level(self) -> bool:
        """It only goes across to the node beside its source."""
        return self.sideways and not self.back and self.ports[0].cell is self.ports[-1].cell

    @property
    def arrives_level(self) -> bool:
        return self.back or self.ports[-1].part is Part.RIGHT

    @property
    def lane(self) -> Hashable:
        return _Lane(self.edge.target, self.back)


@attrs.frozen
class RankedGrid:
    cells: tuple[LayoutCell, ...]
    courses: tuple[Course, ...]
    frames: tuple[tuple[Frame, ...], ...]  # around each row
    shapes: dict[str, Shape]

    def width_at(self, port: Port) -> int:
        cell = port.cell
        node = {Part.MAIN: cell.node, Part.RIGHT: cell.beside}.get(port.part)
        return self.shapes[node.id].width if node else cell.tag.width if cell.tag else 0


def grid_of(diagram: Diagram) -> RankedGrid:
    return _Ranking(diagram).grid()


class _Ranking:
    """Mutable. Gives the nodes their rows in the order written, and then routes the edges."""

    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._nodes = {node.id: node for node in diagram.nodes}
        self._order = {node.id: number for number, node in enumerate(diagram.nodes)}
        self._out: dict[str, list[Edge]] = collections.defaultdict(list)
        self._in: dict[str, list[Edge]] = collections.defaultdict(list)
        for edge in diagram.edges:
            self._out[edge.source].append(edge)
            self._in[edge.target].append(edge)
        forks = (ways for ways in self._out.values() if len(ways) == 2 and not ways[0].arm)
        self._sideways = {self._side_exit(ways) for ways in list(forks)}
        self._ports: dict[str, Port] = {}
        self._tags: dict[Edge, LayoutCell] = {}
        self._lanes: dict[Hashable, LayoutCell] = {}
        self._cells: list[LayoutCell] = []
        self._frames: list[tuple[Frame, ...]] = []

    def grid(self) -> RankedGrid:
        floor = 0
        for node in self._diagram.nodes:
            if node.id not in self._ports:
                floor = floor if self._frames[-1:] == [node.frames] else len(self._frames)
                self._place(node, floor)
        for edge in self._diagram.edges:
            if self._goes_back(edge):
                self._ports[edge.target].cell.elbows.add(Part.LEFT)
        courses = tuple(self._course(edge) for edge in self._diagram.edges)
        shapes = {node.id: shape_of(node) for node in self._diagram.nodes}
        return RankedGrid(tuple(self._cells), courses, tuple(self._frames), shapes)

    def _goes_back(self, edge: Edge) -> bool:
        return self._order[edge.target] <= self._order[edge.source]

    def _heads_loop(self, node: str) -> bool:
        return any(map(self._goes_back, self._in[node]))

    def _owns(self, edge: Edge) -> bool:
        """Whether it is the only way to its target, and stays inside its step."""
        alike = self._nodes[edge.target].frames == self._nodes[edge.source].frames
        return alike and len(self._in[edge.target]) == 1 and not self._goes_back(edge)

    def _is_short(self, edge: Edge) -> bool:
        onward = self._out[edge.target]
        if not self._owns(edge) or len(onward) > 1:
            return False
        return not (onward and self._owns(onward[0]) and self._out[onward[0].target])

    def _side_exit(self, ways: Sequence[Edge]) -> Edge:
        """The bottom is kept for the main line: the body of a loop, or whatever was written next and goes on."""
        first, second = sorted(ways, key=lambda edge: self._order[edge.target])
        if self._nodes[first.source].kind is NodeKind.LOOP:
            return next(edge for edge in ways if edge.done)
        repeats = any(edge.target == first.source for edge in self._out[first.target])
        return first if self._goes_back(first) or (self._is_short(first) and not repeats) else second

    def _new_cell(self, cell: LayoutCell, frames: tuple[Frame, ...]) -> LayoutCell:
        self._frames += [frames] * (cell.rank + 1 - len(self._frames))
        self._cells.append(cell)
        return cell

    def _place(self, node: DiagramNode, floor: int) -> None:
        onward = [edge for edge in self._in[node.id] if not self._goes_back(edge)]
        above = [self._tags.get(edge) or self._ports[edge.source].cell for edge in onward]
        after_loop = any(edge in self._sideways and self._heads_loop(edge.source) for edge in onward)
        if after_loop or any(cell.is_rung for cell in above):
            floor = len(self._frames)  # beside them, it would make the chart wide
        rank = max([floor, *(cell.rank + 1 for cell in above)])
        cell = self._new_cell(LayoutCell(rank, node), node.frames)
        self._ports[node.id] = Port(cell)
        ways = self._out[node.id]
        is_ladder = len(ways) > _MOST_ABREAST or sum(map(self._owns, ways)) > _MOST_BUSY_ABREAST
        for number, edge in enumerate(ways):
            moves_on = edge.done and self._out[edge.target]  # it belongs below the loop, not beside it
            if edge.arm:
                self._tag(edge, rank + 1 + number if is_ladder else rank + 1, is_ladder)
            elif edge in self._sideways and self._is_short(edge) and not moves_on:
                self._put_beside(cell, edge.target)

    def _put_beside(self, cell: LayoutCell, node: str) -> None:
        cell.beside = self._nodes[node]
        self._ports[node] = Port(cell, Part.RIGHT)

    def _tag(self, edge: Edge, rank: int, is_rung: bool) -> None:
        label = boxed([DiagramText(edge.label, TextTone.TITLE)], 110, 7, 1)
        cell = self._tags[edge] = self._new_cell(LayoutCell(rank, tag=label), self._nodes[edge.source].frames)
        if is_rung and self._is_short(edge):
            self._put_beside(cell, edge.target)
        if is_rung:
            cell.elbows = {Part.LEFT} if cell.beside else {Part.LEFT, Part.RIGHT}

    def _arm(self, edge: Edge) -> list[Port]:
        """From below its diamond, as far as the far side of its label."""
        tag, arms = self._tags[edge], self._out[edge.source]
        if not tag.is_rung:
            return [Port(tag)]
        upright = (Port(self._tags[each], Part.LEFT) for each in arms[: arms.index(edge) + 1])
        return [*upright, Port(tag), Port(tag, Part.RIGHT)]

    def _through(self, key: Hashable, ranks: range) -> list[Port]:
        for rank in ranks:
            if (key, rank) not in self._lanes:
                self._lanes[key, rank] = LayoutCell(rank, lane=key)
                self._cells.append(self._lanes[key, rank])
        return [Port(self._lanes[key, rank]) for rank in ranks]

    def _course(self, edge: Edge) -> Course:
        source, target, back = self._ports[edge.source], self._ports[edge.target], self._goes_back(edge)
        sideways, ports = edge in self._sideways, [source]
        if sideways and source.cell is target.cell and not back:
            return Course(edge, (source, target), True, False)
        if sideways:
            part = Part.LEFT if back and Part.LEFT not in source.cell.elbows else Part.RIGHT
            source.cell.elbows.add(part)
            ports = [Port(source.cell, part)]
        ports += self._arm(edge) if edge.arm else []
        if edge.arm and ports[-1] == target:
            return Course(edge, tuple(ports), False, False)
        rank, turns_up = ports[-1].cell.rank, sideways or (edge.arm and ports[-1].cell.is_rung)
        if back:
            lanes = self._through(_Lane(edge.target, back), range(rank - turns_up, target.cell.rank, -1))
            return Course(edge, (*ports, *lanes, Port(target.cell, Part.LEFT)), sideways, True)
        alone = ports == [Port(source.cell)] and target.cell.rank == rank + 2  # not worth a detour to a shared lane
        lanes = self._through(edge if alone else _Lane(edge.target, back), range(rank + 1, target.cell.rank))
        return Course(edge, (*ports, *lanes, target), sideways, False)
