"""Layered layout, horizontal step: orders and places the cells of each row, for few crossings and straight lines."""

import collections
import itertools
from collections.abc import Iterator

from rulesdsl.render.flow.ordering import Links, ordered_rows
from rulesdsl.render.flow.placing import Gap, Pull, placed
from rulesdsl.render.flow.ranks import LayoutCell, Part, Port, RankedGrid

SIDE_GAP = 40  # between a fork and what stands beside it: room for "done"

_CELL_GAP = 16
_RUNG_GAP = 14
_LANE = 2


def columns_of(grid: RankedGrid) -> dict[Port, float]:
    """How far across the middle of each part of each cell stands."""
    offsets: dict[Port, float] = {}  # from the left of the cell
    widths = dict.fromkeys(grid.cells, 0)
    for cell in grid.cells:
        for part, width in _parts(grid, cell):
            if part:
                offsets[Port(cell, part)] = widths[cell] + width / 2
            widths[cell] += width
    links = _links(grid)
    rows = ordered_rows(grid.cells, links)
    gaps = [Gap(left, right, widths[left] + _CELL_GAP) for row in rows for left, right in itertools.pairwise(row)]
    pulls = [
        Pull(upper.cell, lower.cell, offsets[upper] - offsets[lower], weight)
        for (upper, lower), weight in _with_main_line(grid, links).items()
    ]
    lefts = placed(gaps, pulls)
    return _stretched(grid, {port: lefts[port.cell] + offset for port, offset in offsets.items()})


def _stretched(grid: RankedGrid, across: dict[Port, float]) -> dict[Port, float]:
    """A line that turns beside a node goes straight out to its lane instead, if nothing is in the way."""
    rows = collections.defaultdict(list)
    for port in across:
        rows[port.cell.rank].append(port)
    found = dict(across)
    arrivals = [(it.ports[-1], it.ports[-2], it.lane) for it in grid.courses if it.back]
    departures = [
        (elbow, onward, course.lane)
        for course in grid.courses
        for elbow, onward in itertools.pairwise(course.ports)
        if (elbow.part is Part.RIGHT if elbow.cell.is_rung else course.sideways and elbow is course.ports[0])
    ]
    for elbow, onward, lane in arrivals + departures:
        outward = (found[onward] - found[elbow]) * (1 if elbow.part is Part.RIGHT else -1)
        if elbow.part in elbow.cell.elbows and outward > 0:
            low, high = sorted((found[elbow], found[onward]))
            others = (it for it in rows[elbow.cell.rank] if it.cell is not elbow.cell and it.cell.lane != lane)
            if all(_is_clear(grid, it, found[it], low, high) for it in others):
                found[elbow] = found[onward]
    return found


def _is_clear(grid: RankedGrid, port: Port, x: float, low: float, high: float) -> bool:
    reach = grid.width_at(port) / 2 + 10
    return x + reach < low or x - reach > high


def _parts(grid: RankedGrid, cell: LayoutCell) -> Iterator[tuple[Part | None, int]]:
    if Part.LEFT in cell.elbows:
        yield from ((Part.LEFT, _LANE), (None, _RUNG_GAP if cell.is_rung else SIDE_GAP - 12))
    yield Part.MAIN, grid.width_at(Port(cell)) or _LANE
    if cell.beside or Part.RIGHT in cell.elbows:
        yield from (
            (None, _RUNG_GAP + 8 if cell.is_rung else SIDE_GAP),
            (Part.RIGHT, grid.width_at(Port(cell, Part.RIGHT)) or _LANE),
        )


def _links(grid: RankedGrid) -> Links:
    """Between neighbouring rows, with how much each wants to be straight."""
    links: Links = {}
    for course in grid.courses:
        for one, other in itertools.pairwise(course.ports):
            if one.cell.rank != other.cell.rank:
                upper, lower = sorted((one, other), key=lambda port: port.cell.rank)
                links[upper, lower] = _weight(upper, lower)
    return links


def _with_main_line(grid: RankedGrid, links: Links) -> Links:
    """Adds links that keep the main line straight. Without them it would drift sideways after a loop or a fork."""
    links = dict(links)
    held = {lower for upper, lower in links if upper.part is Part.MAIN and (upper.cell.node or upper.cell.tag)}
    short = {(it.ports[0], it.ports[2]): it.ports[1] for it in grid.courses if len(it.ports) == 3 and not it.back}
    for upper, lower in itertools.pairwise(_main_line(grid, links)):
        if (between := short.get((upper, lower))) and between.cell.lane:
            links[upper, between] = links[between, lower] = 12
        elif lower not in held and not lower.cell.is_rung:
            links[upper, lower] = 8
    return links


def _main_line(grid: RankedGrid, links: Links) -> list[Port]:
    """From the top down, the first node or rung of each row that is not reached only from beside a fork."""
    aside = {lower for upper, lower in links if upper.part is Part.RIGHT and upper.cell.beside}
    aside -= {lower for upper, lower in links if not (upper.part is Part.RIGHT and upper.cell.beside)}
    spine = (Port(cell, Part.LEFT) if cell.is_rung else Port(cell) for cell in grid.cells if cell.node or cell.is_rung)
    firsts = {port.cell.rank: port for port in reversed(list(spine)) if port not in aside}
    return [firsts[rank] for rank in sorted(firsts)]


def _weight(upper: Port, lower: Port) -> int:
    lanes = sum(port.cell.lane is not None for port in (upper, lower))
    if lanes == 2 or (lower.cell.is_rung and lower.part is Part.LEFT):
        return 40
    if upper.part is lower.part is Part.MAIN:
        return 3 if lanes and lower.cell.node else 6 if lanes else 12
    return 3 if lanes else 1
