"""Building the graph of a run.

A called flowchart is not explored as part of its caller. Its *summary*, the weight of each way it can end, is worked
out by itself on a base that notes what is read. It is then reused wherever the arguments and those cells are the
same, whatever else differs.
"""

import collections
from collections.abc import Iterable, Mapping
from typing import Any

from rulesdsl.analysis.odds import recursion
from rulesdsl.analysis.odds.chains import NOWHERE, absorb
from rulesdsl.analysis.odds.graph import NEVER, End, Fate, Fork, Graph, Row
from rulesdsl.analysis.odds.walker import Deciding, Parting, Point, Rules, Walker, size
from rulesdsl.engine.pauses import Decision, Frame, Selection
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import Changes, peek

Summary = list[tuple[End, int]]


class _Reentered(Exception):
    """A summary needs itself."""

    def __init__(self, key: Frame) -> None:
        self.key = key


class _Memo:
    """Mutable. The summaries of one call, as a tree: each node reads one cell, and branches on its value."""

    __slots__ = ("branches", "cell", "summary")

    def __init__(self) -> None:
        self.cell: Cell | None = None
        self.branches: dict[Any, _Memo] = {}
        self.summary: Summary | None = None

    def find(self, world: Mapping[Cell, Any]) -> Summary | None:
        node: _Memo | None = self
        while node and node.cell:
            node = node.branches.get(peek(world, node.cell))
        return node.summary if node else None

    def keep(self, read: Mapping[Cell, Any], summary: Summary) -> None:
        node = self
        for cell, value in read.items():
            if node.summary or node.cell not in (None, cell):
                return  # it was read in another order this time; to forget is always safe
            node.cell = cell
            node = node.branches.setdefault(value, _Memo())
        if node.cell is None:
            node.summary = summary


class Explorer:
    """Mutable. It keeps the summaries of one calculation."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._memos: dict[Frame, _Memo] = collections.defaultdict(_Memo)
        self._in_progress: set[Frame] = set()
        self._recursive: set[int] = set()

    def graph(self, frame: Frame, base: Mapping[Cell, Any], value: Value = None, pause: Parting | None = None) -> Graph:
        """From a frame that is about to be run with `value`, or that is waiting at `pause`."""
        walker = Walker(self.rules, base)
        walker.pause = pause
        return self._explore(
            walker, Point(frame, frozenset(), None) if pause else walker.follow(frame, value, frozenset())
        )

    def stretch(self, frame: Frame, value: Value, changes: Changes, base: Mapping[Cell, Any]) -> Graph:
        """Only as far as the next forks, which are left without rows and options."""
        walker = Walker(self.rules, base)
        return self._explore(walker, walker.follow(frame, value, changes), halts=True)

    def _explore(self, walker: Walker, first: Point | End, halts: bool = False) -> Graph:
        graph, budget = Graph([], {}, {}), self.rules.budget
        numbers: dict[Point | End, int] = {}
        pending: list[tuple[Point, Parting | None, int]] = []

        def number(reached: Point | End) -> int:
            found = numbers.get(reached)
            if found is None:
                found = numbers[reached] = len(graph.rows)
                graph.rows.append({})
                budget.hold(size(reached))
                if isinstance(reached, End):
                    graph.ends[found] = reached
                else:
                    pending.append((reached, walker.pause, found))
            return found

        number(first)
        follow = walker.follow
        for point, pause, state in pending:  # breadth first, so that a shallow fault is met before any limit
            frame, changes, _ = point
            row: Row = graph.rows[state]
            if pause is None:
                for reached, weight in self._after_call(walker, frame, changes):
                    target = number(reached)
                    row[target] = row.get(target, 0) + weight
                continue
            if halts and self.rules.free and isinstance(pause, Decision | Selection):
                graph.forks[state] = Fork(pause, frame, changes, ())
                continue
            outcomes = self.rules.outcomes(pause)
            budget.spend(len(outcomes))
            if self.rules.free and isinstance(pause, Decision | Selection):
                if self.rules.calls:
                    raise Deciding
                options = tuple((answer, number(follow(frame, answer, changes))) for answer, _ in outcomes)
                graph.forks[state] = Fork(pause, frame, changes, options)
                row |= {target: 1 for _, target in options}
                continue
            for value, weight in outcomes:
                target = number(follow(frame, value, changes))
                row[target] = row.get(target, 0) + weight
        return graph

    def _after_call(self, walker: Walker, callee: Frame, changes: Changes) -> Iterable[tuple[Point | End, int]]:
        """Lazily, since `walker.pause` belongs to the point that was given last."""
        summary = None if callee[0] in self.rules.deciding else self._summary(callee, walker.load(changes))
        if summary is None:
            yield walker.follow(self.rules.in_place(callee), None, changes), 1
            return
        self.rules.budget.spend(len(summary))
        for end, weight in summary:
            if end.fate is Fate.RETURNED:
                yield walker.follow(callee[1], end.value, changes, end.changes), weight
            elif end.fate is Fate.NEVER:
                yield end, weight
            else:
                yield end._replace(changes=frozenset((dict(changes) | dict(end.changes)).items())), weight

    def _summary(self, callee: Frame, world: Mapping[Cell, Any]) -> Summary | None:
        """None if the callee turns out to hold a fork."""
        rules, entry = self.rules, callee[0]
        key = entry, None, *callee[2:]
        if summary := self._memos[key].find(world):
            return summary
        if key in self._in_progress:
            raise _Reentered(key)
        rules.check_depth(2)
        walker = Walker(rules, world)
        self._in_progress.add(key)
        rules.calls.append(callee)
        try:
            summary = self._work_out(walker, key)
        except Deciding:
            rules.deciding.add(entry)
            if len(rules.calls) > 1:
                raise
            return None
        finally:
            self._in_progress.remove(key)
            rules.calls.pop()
        self._memos[key].keep(walker.base.log, summary)
        return summary

    def _work_out(self, walker: Walker, key: Frame) -> Summary:
        if key[0] not in self._recursive:
            try:
                return endings(self._explore(walker, walker.follow(key, None, frozenset())), self.rules)
            except _Reentered as reentered:
                if reentered.key != key:
                    raise
                self._recursive.add(key[0])
        return recursion.summarise(walker, key)


def endings(graph: Graph, rules: Rules, rows: list[Row] | None = None, start: int = 0) -> Summary:
    """The weight of each end, by the graph's own rows or by others in their place."""
    weights = absorb(rows or graph.rows, rules.budget, start)
    return [(NEVER if state == NOWHERE else graph.ends[state], weight) for state, weight in weights.items()]
