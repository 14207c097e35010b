"""Joins steps into stretches, so that only the places where states are likely to meet become states."""

import math
from collections import defaultdict
from collections.abc import Hashable

from rulesdsl.analysis.odds.pruning import deferring
from rulesdsl.analysis.odds.pruning.packing import NO_WRITE, Write
from rulesdsl.analysis.odds.pruning.read_index import Entry, ReadIndex
from rulesdsl.analysis.odds.pruning.steps import Kind, Place, Step, Steps

# The weight and the place. Then for the world, bits to set and bits to flip after that; and the cells not written.
Edge = tuple[int, Place, int, int, int]

_WIDEST = 16  # ways in which a stretch has parted, beyond which it rolls no more
_LONGEST = 8  # steps
_EDGES_PER_EFFORT = 2
_BRANCHING = Kind.CALL, Kind.CHANCE


class Stretches:
    """Mutable. A stretch goes on until it has written a cell, or comes round a loop."""

    def __init__(self, steps: Steps) -> None:
        self._steps, self._packing, self._budget = steps, steps.packing, steps.rules.budget
        self._writes: dict[Write, tuple[int, int, int]] = {}
        self._kept = 0  # edges

    def of(self, place: Place, world: int) -> Entry:
        """Its result is a list of edges."""
        if place.stretches and (found := place.stretches.find(world)):
            return found  # type: ignore[no-any-return]
        if self._kept > self._budget.limit:
            self._forget()
        leaves: list[tuple[Place, Write, int, int]] = []
        reads = self._go(place, world, NO_WRITE, (1, 1), 1, (), leaves)
        common = math.lcm(*{leaf[3] for leaf in leaves})
        weights: dict[tuple[Place, Write], int] = defaultdict(int)
        for to, write, numerator, denominator in leaves:
            weights[to, write] += numerator * (common // denominator)
        if len(weights) > 1:
            self._defer(weights)
        divisor = math.gcd(*weights.values())
        edges = [(weight // divisor, to, *self._for_speed(write)) for (to, write), weight in weights.items()]
        self._budget.spend(1 + len(leaves) // _EDGES_PER_EFFORT)
        self._kept += 2 + len(edges)
        place.stretches = place.stretches or ReadIndex(self._packing.masks)
        place.stretches.add(entry := (reads, world, edges))
        return entry

    def _forget(self) -> None:
        self._kept = 0
        self._writes.clear()
        for place in self._steps.places.values():
            place.steps = place.stretches = None

    def _for_speed(self, write: Write) -> tuple[int, int, int]:
        if (found := self._writes.get(write)) is None:
            self._kept += 4
            found = self._writes[write] = write.fields, write.fields ^ write.codes, ~write.cells
        return found

    def _step(self, place: Place, world: int) -> tuple[int, Step]:
        place.steps = place.steps or ReadIndex(self._packing.masks)
        if found := place.steps.find(world):
            return found[0], found[2]
        reads, step = self._steps.work_out(place, world)
        self._kept += 2 + len(step.edges)
        place.steps.add((reads, world, step))
        return reads, step

    def _go(
        self,
        place: Place,
        world: int,
        before: Write,
        chance: tuple[int, int],
        ways: int,
        passed: tuple[int, ...],
        leaves: list[tuple[Place, Write, int, int]],
        has_written: bool = False,
    ) -> int:
        """Add to `leaves` where a stretch ends that has come so far. It gives the cells that the rest reads."""
        reads, (edges, total, draws) = self._step(place, world)
        reads &= ~before.cells
        ways, passed, total = ways * len(edges), (*passed, place.frame[0]), chance[1] * total
        has_room = ways <= _WIDEST and len(passed) < _LONGEST
        for weight, to, write in edges:
            both = before.then(write) if before.cells and write.cells else write if write.cells else before
            written = has_written or bool(write.cells and not draws)
            if draws or to.kind is Kind.RESUME:
                goes_on = has_room or not draws
            else:
                goes_on = has_room and not written and to.kind in _BRANCHING and to.frame[0] not in passed
            if goes_on:
                after = write.done_to(world)
                reads |= self._go(to, after, both, (chance[0] * weight, total), ways, passed, leaves, written)
            else:
                leaves.append((to, both, chance[0] * weight, total))
        return reads

    def _defer(self, weights: dict[tuple[Place, Write], int]) -> None:
        """Make one outcome of those that differ only in the last items of lists."""
        alike: dict[Hashable, list[tuple[Place, Write]]] = defaultdict(list)
        for to, write in weights:
            if to.kind is Kind.LOOP or to.kind is Kind.CHANCE:
                if to.outline is None:
                    to.outline = deferring.outline(to.frame)
                if to.outline.lasts:
                    alike[to.outline.rest, to.what, write].append((to, write))
        for group in (group for group in alike.values() if len(group) > 1):
            (first, write), shares = group[0], [weights.pop(each) for each in group]
            lasts = [to.outline.lasts for to, _ in group if to.outline]
            places = [place for place in lasts[0] if any(each[place] != lasts[0][place] for each in lasts)]
            divisor = math.gcd(*shares)
            chances = [
                (tuple(map(its.get, places)), share // divisor) for its, share in zip(lasts, shares, strict=True)
            ]
            frame, cell = deferring.deferred(first.frame, places)
            undecided = self._packing.write(frozenset([(cell, deferring.Undecided(tuple(chances)))]))
            weights[self._steps.place(first.kind, frame, first.what, first.pause), write.then(undecided)] += sum(shares)
