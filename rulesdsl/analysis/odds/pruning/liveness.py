"""Builds the graph depth first, and finds for each state the cells that are live: read later, before being written.

A state that agrees with a finished one on those has the same future, faults included, and is not walked. States whose
rows come out the same are then one node. The states of a cycle are finished together, as in Tarjan's algorithm.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rulesdsl.analysis.odds.explore import Explorer
from rulesdsl.analysis.odds.graph import End, Fate, Graph, Row
from rulesdsl.analysis.odds.pruning.deferring import DEFERRED
from rulesdsl.analysis.odds.pruning.packing import EVERY_CELL, Packing, Unpacked
from rulesdsl.analysis.odds.pruning.read_index import Entry, ReadIndex
from rulesdsl.analysis.odds.pruning.steps import Kind, Place, Steps
from rulesdsl.analysis.odds.pruning.stretches import Edge, Stretches
from rulesdsl.analysis.odds.walker import Branching, size
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import Changes

_EDGES_PER_EFFORT = 4
_BITS_OF_A_STATE = 4_000


def pruned_graph(
    explorer: Explorer,
    score: Callable[[RunWorld, Value], Value],
    frame: Frame,
    base: Mapping[Cell, Any],
    value: Value,
    pause: Branching | None,
) -> tuple[Graph, int]:
    """As `Explorer.graph`, with the number of its start. An end holds its score in place of its result and changes."""
    steps = Steps(explorer, Packing(base, explorer.rules.budget.effort_left))
    search = _Search(steps, score)
    try:
        first = steps.place(Kind.CHANCE, frame, None, pause) if pause else steps.place(Kind.RESUME, frame, value)
        return search.graph, search.node_of(first)
    finally:
        for place in steps.places.values():  # they lead to each other, and the collector is paused
            place.steps = place.stretches = place.finished = None


class _Open:
    """Mutable. A state that is being walked, or that waits for the rest of its cycle."""

    __slots__ = ("edges", "index", "live", "lowest", "node", "place", "row", "unwritten", "weight", "world")

    def __init__(self, place: Place, world: int, stretch: Entry, index: int) -> None:
        self.place, self.world, self.live = place, world, stretch[0]
        self.edges: Iterator[Edge] = iter(stretch[2])
        self.index = self.lowest = index  # among those that are open, and the first of them that it leads back to
        self.row: Row = {}
        self.node: int | None = None  # it is given one early if it is in a cycle
        self.weight = self.unwritten = 0  # of the edge by which it was reached


class _Search:
    def __init__(self, steps: Steps, score: Callable[[RunWorld, Value], Value]) -> None:
        self.graph = Graph([], {}, {})
        self._rules, self._packing, self._score = steps.rules, steps.packing, score
        self._stretches = Stretches(steps)
        self._open: dict[tuple[Place, int], _Open] = {}  # in the order in which they were met
        self._nodes: dict[tuple[Any, ...], int] = {}  # by row, or by end

    def node_of(self, first: Place) -> int:
        path = [self._begin(first, 0)]
        while True:
            state = path[-1]
            if onward := self._go_on(state):
                path.append(onward)
                continue
            node = self._finish(path.pop())
            if not path:
                return node
            caller = path[-1]
            caller.row[node] = caller.row.get(node, 0) + state.weight
            caller.live |= state.live & state.unwritten
            if state.lowest < state.index:
                caller.lowest = min(caller.lowest, state.lowest)

    def _begin(self, place: Place, world: int) -> _Open:
        stretch, budget = self._stretches.of(place, world), self._rules.budget
        budget.hold(1 + world.bit_length() // _BITS_OF_A_STATE)
        budget.spend(1 + len(stretch[2]) // _EDGES_PER_EFFORT)
        state = self._open[place, world] = _Open(place, world, stretch, len(self._open))
        return state

    def _go_on(self, state: _Open) -> _Open | None:
        """Through its edges, as far as one that leads to a new state."""
        world, row, live = state.world, state.row, state.live
        for weight, place, fields, flips, unwritten in state.edges:
            after = (world | fields) ^ flips
            found = place.finished and place.finished.find(after)
            if found or (place.kind is Kind.END and (found := self._end(place, after))):
                live, node = live | found[0] & unwritten, found[2]
            elif earlier := self._open.get((place, after)):
                state.lowest, node = min(state.lowest, earlier.index), self._numbered(earlier)
            else:
                state.live, onward = live, self._begin(place, after)
                onward.weight, onward.unwritten = weight, unwritten
                return onward
            row[node] = row.get(node, 0) + weight
        state.live = live
        return None

    def _numbered(self, state: _Open) -> int:
        if state.node is None:
            state.node = len(self.graph.rows)
            self.graph.rows.append(state.row)
        return state.node

    def _finish(self, state: _Open) -> int:
        if state.lowest < state.index:
            return self._numbered(state)
        if state.node is None:
            self._open.popitem()
            self._keep(state.place, (state.live, state.world, node := self._node_for(state.row)))
            return node
        cycle = [self._open.popitem()[1] for _ in range(len(self._open) - state.index)]
        for each in cycle:  # each leads to all the others
            state.live |= each.live
        for each in cycle:
            self._keep(each.place, (state.live, each.world, each.node))
        return state.node

    def _keep(self, place: Place, entry: Entry) -> None:
        place.finished = place.finished or ReadIndex(self._packing.masks)
        place.finished.add(entry)

    def _node_for(self, row: Row) -> int:
        if len(row) == 1:
            return next(iter(row))
        targets, divisor = sorted(row), math.gcd(*row.values())
        weights = [row[target] // divisor for target in targets]
        node = self._nodes.setdefault((*targets, *weights), len(self.graph.rows))
        if node == len(self.graph.rows):
            self.graph.rows.append(dict(zip(targets, weights, strict=True)))
        return node

    def _end(self, place: Place, world: int) -> Entry:
        (fate, value), reads = place.what, 0
        if fate is Fate.RETURNED:
            last = _Measured(self._rules.base, self._packing, world)
            value, reads = self._score(last, value), last.reads()
        end = End(fate, value, frozenset())
        node = self._nodes.setdefault(end, len(self.graph.rows))
        if node == len(self.graph.rows):
            self.graph.rows.append({})
            self.graph.ends[node] = end
        self._rules.budget.hold(size(end))
        self._keep(place, entry := (reads, world, node))
        return entry


class _Measured(RunWorld):
    """The last world of a run. It notes what the measure reads, which is everything if it asks what has changed."""

    __slots__ = ("_is_whole", "_packing", "_unpacked", "_world")

    def __init__(self, base: BaseWorld, packing: Packing, world: int) -> None:
        super().__init__(base, packing.beneath)
        self._packing, self._world, self._unpacked, self._is_whole = packing, world, Unpacked(packing, world), False

    def __missing__(self, cell: Cell) -> Any:
        return self.setdefault(cell, self._unpacked[cell])

    def changes(self) -> Changes:
        self._is_whole = True
        self.update(pair for pair in self._packing.changes(self._world) if pair[0][0] != DEFERRED)
        return super().changes()

    def reads(self) -> int:
        if not self._is_whole:
            return self._packing.cells(self._unpacked.log)
        return EVERY_CELL & ~self._packing.cells(cell for cell in self._packing.fields if cell[0] == DEFERRED)
