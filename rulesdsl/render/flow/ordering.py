"""Layered layout, crossing reduction: orders the cells of each row by the barycentre heuristic.

It starts from the order in which a flowchart is usually drawn. While lines cross, it sweeps down and up the page,
sorting each row by the mean place of its neighbours in the row before, and then swaps cells that stand side by side
wherever that helps. The best order that it meets is kept.
"""

import collections
import itertools
import statistics
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from rulesdsl.render.flow.ranks import LayoutCell, Part, Port

Links: TypeAlias = dict[tuple[Port, Port], int]  # from the upper port to the lower, with a weight
_Ends: TypeAlias = dict[LayoutCell, list[Port]]  # the far ends of each cell's links to one of the next rows

_SWEEPS = 8
_ASIDE = {Part.LEFT: -0.3, Part.MAIN: 0.0, Part.RIGHT: 0.3}


def ordered_rows(cells: Sequence[LayoutCell], links: Links) -> list[list[LayoutCell]]:
    order = _Order(_in_usual_order(cells), links)
    order.swap_neighbours(on_ties=False)
    best, fewest = [list(row) for row in order.rows], order.crossings()
    for sweep in range(_SWEEPS):
        if not fewest:
            break
        order.sweep(downward=sweep % 2 == 0)
        order.swap_neighbours(on_ties=sweep % 4 >= 2)
        if (crossings := order.crossings()) < fewest:
            best, fewest = [list(row) for row in order.rows], crossings
    return best


def _in_usual_order(cells: Sequence[LayoutCell]) -> list[LayoutCell]:
    """Lanes that go back run on the left and the others on the right, with the longer outside the shorter."""
    lengths = collections.Counter(cell.lane for cell in cells if cell.lane)
    return sorted(cells, key=lambda cell: -lengths[cell.lane] if cell.goes_back else lengths[cell.lane])


class _Order:
    """Mutable. The order of each row, and the links that can cross."""

    def __init__(self, cells: Sequence[LayoutCell], links: Links) -> None:
        self.rows: list[list[LayoutCell]] = [[] for _ in range(max(cell.rank for cell in cells) + 1)]
        self._places: dict[LayoutCell, int] = {}
        self._above: _Ends = collections.defaultdict(list)
        self._below: _Ends = collections.defaultdict(list)
        for cell in cells:
            self._places[cell] = len(self.rows[cell.rank])
            self.rows[cell.rank].append(cell)
        for upper, lower in links:
            self._below[upper.cell].append(lower)
            self._above[lower.cell].append(upper)

    def sweep(self, downward: bool) -> None:
        ends = self._above if downward else self._below
        for row in self.rows if downward else reversed(self.rows):
            linked = sorted(
                (cell for cell in row if ends[cell]), key=lambda cell: statistics.fmean(self._at(ends[cell]))
            )
            row[:] = [linked.pop(0) if ends[cell] else cell for cell in row]
            self._places |= {cell: place for place, cell in enumerate(row)}

    def swap_neighbours(self, on_ties: bool) -> None:
        """A swap on a tie only moves a crossing up or down the page, but may bring it to where it can be undone."""
        improved = True
        while improved:
            improved = False
            for row in self.rows:
                for place in range(len(row) - 1):
                    left, right = row[place : place + 2]
                    now, swapped = self._crossed(left, right), self._crossed(right, left)
                    if swapped < now or (on_ties and swapped == now > 0):
                        row[place : place + 2] = right, left
                        self._places[right], self._places[left] = place, place + 1
                        improved = improved or swapped < now

    def crossings(self) -> int:
        return sum(self._crossed(left, right) for row in self.rows for left, right in itertools.combinations(row, 2))

    def _at(self, ports: Iterable[Port]) -> list[float]:
        return [self._places[port.cell] + _ASIDE[port.part] for port in ports]

    def _crossed(self, left: LayoutCell, right: LayoutCell) -> int:
        """How often the links of two cells of a row cross, if they stand in this order."""
        return sum(
            one > other
            for ends in (self._above, self._below)
            for one, other in itertools.product(self._at(ends[left]), self._at(ends[right]))
        )
