"""One step of the machine from a place in a packed world: where it may lead, and what it reads and writes."""

import enum
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from rulesdsl.analysis.odds import pools
from rulesdsl.analysis.odds.explore import Explorer, Outgrown, Summary
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.analysis.odds.pruning import deferring
from rulesdsl.analysis.odds.pruning.packing import Packing, Unpacked, Write
from rulesdsl.analysis.odds.walker import LOOP_HEAD, NO_CHANGES, Branching, Point, Walker, size
from rulesdsl.engine import errors
from rulesdsl.engine.pauses import Frame
from rulesdsl.kernel.world import Changes

# A callee is walked as part of its caller once one summary of it takes LARGEST_SUMMARY states, or once several have
# each taken many and been little used.
LARGEST_SUMMARY = 10_000
_SEVERAL, _MANY, _LITTLE = 8, 60, 4


class Kind(enum.Enum):
    RESUME = enum.auto()  # the frame is to be run with a value
    LOOP = enum.auto()  # likewise, at the head of a loop
    CALL = enum.auto()
    CHANCE = enum.auto()
    END = enum.auto()


class Place:
    """A state less its world. There is one object for each."""

    __slots__ = ("defers", "finished", "frame", "kind", "outline", "pause", "steps", "stretches", "what")

    def __init__(self, kind: Kind, frame: Frame, what: Any, pause: Branching | None) -> None:
        self.kind, self.frame, self.pause = kind, frame, pause
        self.what = what  # the value to run with, all that matters of the pause, or the fate and its value
        self.defers = kind is not Kind.END and any(deferring.cells_used(frame))
        # What the other modules keep for it.
        self.steps: Any = None
        self.stretches: Any = None
        self.finished: Any = None
        self.outline: deferring.Outline | None = None


class Step(NamedTuple):
    edges: list[tuple[int, Place, Write]]
    total: int  # of their weights
    draws: bool  # it only decides some items, so that it can be tried again


class Steps:
    """Mutable."""

    def __init__(self, explorer: Explorer, packing: Packing) -> None:
        self.rules, self.packing = explorer.rules, packing
        self.places: dict[Hashable, Place] = {}
        self._explorer = explorer
        self._in_line: set[int] = set()

    def place(self, kind: Kind, frame: Frame, what: Any, pause: Branching | None = None) -> Place:
        key = kind, frame, what
        if (found := self.places.get(key)) is None:
            self.rules.budget.hold(size(Point(frame, NO_CHANGES, what)))
            found = self.places[key] = Place(kind, frame, what, pause)
        return found

    def work_out(self, place: Place, world: int) -> tuple[int, Step]:
        """With the cells that it reads."""
        walker = Walker(self.rules, Unpacked(self.packing, world))
        try:
            edges, draws = self._edges(walker, place), False
        except deferring.MustDraw as must:
            writes = [(weight, frozenset([(must.cell, items)])) for items, weight in must.undecided.chances]
            edges, draws = [(weight, place, self.packing.write(write)) for weight, write in writes], True
        self.rules.budget.spend(len(edges) + len(walker.base.log) // 8)
        return self.packing.cells(walker.base.log), Step(edges, sum([edge[0] for edge in edges]), draws)

    def _edges(self, walker: Walker, place: Place) -> list[tuple[int, Place, Write]]:
        if not place.defers:
            return self._merged(self._outcomes(walker, place, place.frame, plain=True))
        try:
            frame = place.frame if place.kind is Kind.CALL else deferring.to_run(place.frame, walker.base)
            return self._merged(self._outcomes(walker, place, frame, plain=False))
        except (deferring.NeededWhole, TypeError):
            walker.world.depth = 0
            return self._merged(self._outcomes(walker, place, deferring.decided(place.frame, walker.base), plain=True))

    def _merged(self, outcomes: Iterator[tuple[int, Place, Changes]]) -> list[tuple[int, Place, Write]]:
        weights: dict[tuple[Place, Changes], int] = {}
        for weight, place, changes in outcomes:
            weights[place, changes] = weights.get((place, changes), 0) + weight
        return [(weight, place, self.packing.write(changes)) for (place, changes), weight in weights.items()]

    def _outcomes(
        self, walker: Walker, place: Place, frame: Frame, plain: bool
    ) -> Iterator[tuple[int, Place, Changes]]:
        if place.kind is Kind.CALL:
            yield from self._call(walker, frame)
            return
        log = walker.base.log
        # Each round that rolls or reads a deferred item ends at the head of its loop. The other rounds just go on.
        walker.halts = _always if place.kind is not Kind.LOOP else lambda: not plain and _has_deferred(log)
        for reached, weight in self._followed(walker, place, frame, plain):
            if isinstance(reached, End):
                yield weight, self._end(reached), reached.changes
                continue
            kind = Kind.LOOP if reached.what is LOOP_HEAD else Kind.CHANCE if walker.pause else Kind.CALL
            kept = reached.frame if plain else deferring.to_keep(reached.frame)
            yield weight, self.place(kind, kept, reached.what, walker.pause), reached.changes

    def _followed(self, walker: Walker, place: Place, frame: Frame, plain: bool) -> Iterator[tuple[Point | End, int]]:
        if place.pause is None:
            yield walker.follow(frame, place.what if place.kind is Kind.RESUME else None, NO_CHANGES), 1
            return
        halts, walker.halts = walker.halts, None  # a deal goes round its loop
        if falls := pools.falls(walker, frame, NO_CHANGES, place.pause):
            yield from pools.reached(walker, frame, NO_CHANGES, falls)
            return
        walker.halts, outcomes = halts, self.rules.outcomes(place.pause)
        self.rules.budget.spend(len(outcomes))
        ways = walker.ways(frame, outcomes, NO_CHANGES) if plain else None
        for value, weight in ways.values() if ways else outcomes:
            yield walker.follow(frame, value, NO_CHANGES), weight

    def _end(self, end: End) -> Place:
        return self.place(Kind.END, (), (end.fate, end.value))

    def _call(self, walker: Walker, callee: Frame) -> Iterator[tuple[int, Place, Changes]]:
        summary = self._summary(walker, callee)
        if summary is None:
            yield 1, self.place(Kind.RESUME, self.rules.in_place(callee), None), NO_CHANGES
            return
        for end, weight in summary:
            returns = end.fate is Fate.RETURNED
            yield weight, self.place(Kind.RESUME, callee[1], end.value) if returns else self._end(end), end.changes

    def _summary(self, walker: Walker, callee: Frame) -> Summary | None:
        """None if the callee is to be walked in line, as one that has called itself never is."""
        explorer, program, entry = self._explorer, self.rules.program, callee[0]
        own, *outer = (site.routine for site in errors.callers(program, callee))
        made, states, used = explorer.costs[entry]
        if made >= _SEVERAL and states > made * _MANY and used < made * _LITTLE:
            self._in_line.add(entry)
        if entry in self._in_line and own not in outer:
            return None
        block, _, *arguments = deferring.decided((entry, None, *callee[2:]), walker.base)
        explorer.be_patient(None if own in outer else LARGEST_SUMMARY)
        try:
            return explorer.summary((block, callee[1], *arguments), walker.base)
        except Outgrown:
            self._in_line.add(entry)
            return None


def _always() -> bool:
    return True


def _has_deferred(cells: Any) -> bool:
    return any(cell[0] == deferring.DEFERRED for cell in cells)
