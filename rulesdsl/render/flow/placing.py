"""Layered layout, coordinate assignment: keeps all gaps and makes links as straight as can be, by min-cost flow.

It finds the least sum of each pull's weight times its distance from being straight. That is the dual of a flow of least
cost, found here by successive shortest paths: a crooked link drags on its two cells with its weight, and such a force
is passed on, through cells that touch and links that are straight, until it meets an opposite one. Where it cannot be
passed on, the cells that it has reached slide together until it can.
"""

import collections
import heapq
import itertools
import math
from collections.abc import Sequence

import attrs

from rulesdsl.render.flow.ranks import LayoutCell


@attrs.frozen
class Gap:
    left: LayoutCell
    right: LayoutCell
    least: float  # from the position of one to that of the other


@attrs.frozen
class Pull:
    one: LayoutCell
    other: LayoutCell
    straight: float  # how far `other` is to the right of `one` when the link is straight
    weight: int


@attrs.define(eq=False)
class _Arc:
    """Mutable. While it has room for more force, `head` is at most `length` to the right of `tail`."""

    tail: LayoutCell
    head: LayoutCell
    length: float
    room: float
    reverse: "_Arc" = attrs.field(init=False)


def placed(gaps: Sequence[Gap], pulls: Sequence[Pull]) -> dict[LayoutCell, float]:
    """The gaps of each row must come from left to right."""
    network = _Network()
    for gap in gaps:
        network.positions[gap.right] = network.positions[gap.left] + gap.least
        network.join(gap.left, gap.right, gap.least, 0, math.inf)
    for pull in pulls:
        network.join(pull.one, pull.other, pull.straight, pull.weight, pull.weight)
    network.settle()
    return network.positions


class _Network:
    """Mutable. The residual network, whose node potentials are the positions of the cells."""

    def __init__(self) -> None:
        self.positions: dict[LayoutCell, float] = collections.defaultdict(float)
        self._arcs: dict[LayoutCell, list[_Arc]] = collections.defaultdict(list)
        self._forces: dict[LayoutCell, float] = collections.defaultdict(float)  # to the left, and not yet passed on

    def join(self, one: LayoutCell, other: LayoutCell, length: float, room: float, room_back: float) -> None:
        there, back = _Arc(one, other, length, room), _Arc(other, one, -length, room_back)
        there.reverse, back.reverse = back, there
        for arc in (there, back):
            self._arcs[arc.tail].append(arc)
            if self._slack(arc) < 0:
                self._pass_on(arc, arc.room)

    def settle(self) -> None:
        for cell in self._arcs:
            while self._forces[cell] > 0:
                path = self._slide(cell)
                force = min(self._forces[cell], -self._forces[path[0].head], *(arc.room for arc in path))
                for arc in path:
                    self._pass_on(arc, force)

    def _slack(self, arc: _Arc) -> float:
        return self.positions[arc.tail] + arc.length - self.positions[arc.head]

    def _pass_on(self, arc: _Arc, force: float) -> None:
        arc.room -= force
        arc.reverse.room += force
        self._forces[arc.tail] -= force
        self._forces[arc.head] += force

    def _slide(self, start: LayoutCell) -> list[_Arc]:
        """Moves cells left until a path with no slack leads to an opposite force, and gives it from its far end."""
        distances, ways = {start: 0.0}, dict[LayoutCell, _Arc]()
        queue: list[tuple[float, int, _Arc]] = []
        cell, turns = start, itertools.count()
        while self._forces[cell] >= 0:
            for arc in self._arcs[cell]:
                if arc.room and arc.head not in distances:
                    heapq.heappush(queue, (distances[cell] + self._slack(arc), next(turns), arc))
            while cell in distances:
                distance, _, arc = heapq.heappop(queue)
                cell = arc.head
            distances[cell], ways[cell] = distance, arc
        for each, distance in distances.items():
            self.positions[each] -= distances[cell] - distance
        path = [ways[cell]]
        while path[-1].tail is not start:
            path.append(ways[path[-1].tail])
        return path
