"""State-space exploration: builds the graph of a run, with memoised summaries of calls.

A called flowchart is not explored as part of its caller. Its *summary*, the weight of each way it can end, is worked
out by itself on a base that notes what is read. It is then reused wherever the arguments and those cells are the
same, whatever else differs.
"""

import collections
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from rulesdsl.analysis.odds import pools, recursion
from rulesdsl.analysis.odds.graph import NEVER, End, Fate, Fork, Graph, Row
from rulesdsl.analysis.odds.markov_chains import NOWHERE, absorb
from rulesdsl.analysis.odds.outcomes import Weighted
from rulesdsl.analysis.odds.walker import Branching, Deciding, Point, Reads, Rules, Walker, forget_if_full, size
from rulesdsl.engine.pauses import Decision, Frame, Selection
from rulesdsl.engine.sites import Role
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import Changes, peek

Summary = list[tuple[End, int]]

SEVERAL_CELLS = 3

_RETURNED = Fate.RETURNED


class Outgrown(Exception):
    """There are more states than the explorer has patience for, and they differ in their cells."""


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


class _States:
    """Mutable. It numbers the states of one graph as they are reached, and makes their rows."""

    def __init__(self, walker: Walker) -> None:
        self.graph = Graph([], {}, {})
        self.pending: list[tuple[Point, Branching | None, int]] = []
        self._walker, self._budget = walker, walker.rules.budget
        self._numbers: dict[Point | End, int] = {}
        self._led: dict[Hashable, int] = {}  # where a return, or a way out of a block, was seen to lead

    def number(self, reached: Point | End) -> int:
        """`reached` must be what the walker gave last, since its `pause` belongs to that."""
        rows = self.graph.rows
        found = self._numbers.setdefault(reached, len(rows))
        if found == len(rows):
            rows.append({})
            self._budget.hold(size(reached))
            if isinstance(reached, Point):
                self.pending.append((reached, self._walker.pause, found))
            else:
                self.graph.ends[found] = reached
        return found

    def row(self, reached: Iterable[tuple[Point | End, int]]) -> Row:
        row: Row = {}
        for state, weight in reached:
            target = self.number(state)
            row[target] = row.get(target, 0) + weight
        return row

    def after_call(self, callee: Frame, changes: Changes, summary: Summary | None) -> Row:
        walker, led = self._walker, self._led
        row: Row = {}
        if summary is None:
            return {self.number(walker.follow(walker.rules.in_place(callee), None, changes)): 1}
        self._budget.spend(len(summary))
        forget_if_full(led)
        caller, overlays = callee[1], walker.overlays
        for (fate, value, more), weight in summary:
            both = (overlays.get((changes, more)) or walker.overlaid(changes, more)) if more else changes
            if fate is not _RETURNED:
                target = self.number(NEVER if fate is Fate.NEVER else End(fate, value, both))
            elif not (target := led.get(onward := (caller, value, both), 0)):
                target = led[onward] = self.number(walker.follow(*onward))
            row[target] = row.get(target, 0) + weight
        return row

    def fork(self, pause: Decision | Selection, frame: Frame, changes: Changes, answers: Weighted) -> Fork:
        walker, options, unrevealed = self._walker, [], []
        for answer, _ in answers:
            walker.world.revealed = pause.site.role is not Role.SEALED
            reached = walker.follow(frame, answer, changes)
            options.append((answer, self.number(reached)))
            if not (walker.world.revealed or isinstance(reached, End)):
                unrevealed.append(answer)
        return Fork(pause, frame, changes, tuple(options), frozenset(unrevealed))

    def after_chance(self, frame: Frame, changes: Changes, outcomes: Weighted) -> Row:
        follow, led = self._walker.follow, self._led
        row: Row = {}
        self._budget.spend(len(outcomes))
        if ways := self._walker.ways(frame, outcomes, changes):
            forget_if_full(led)
            for way, (value, weight) in ways.items():
                if not (target := led.get(onward := (way, changes), 0)):
                    target = led[onward] = self.number(follow(frame, value, changes))
                row[target] = row.get(target, 0) + weight
        else:
            for value, weight in outcomes:
                target = self.number(follow(frame, value, changes))
                row[target] = row.get(target, 0) + weight
        return row


class Explorer:
    """Mutable. It keeps the summaries of one calculation."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._memos: dict[Frame, _Memo] = collections.defaultdict(_Memo)
        self._in_progress: set[Frame] = set()
        self._recursive: set[int] = set()
        self._patience = rules.budget.limit
        # By entry block: the summaries made, the states that they took, and how often one was used again.
        self.costs: dict[int, list[int]] = collections.defaultdict(lambda: [0, 0, 0])

    def be_patient(self, states: int | None) -> None:
        """Raise Outgrown after so many more states; with None, never."""
        budget = self.rules.budget
        self._patience = budget.limit if states is None else budget.states + states

    def graph(
        self, frame: Frame, base: Mapping[Cell, Any], value: Value = None, pause: Branching | None = None
    ) -> Graph:
        """From a frame that is about to be run with `value`, or that is waiting at `pause`."""
        walker = Walker(self.rules, Reads(base))
        walker.pause = pause
        return self._explore(
            walker, Point(frame, frozenset(), None) if pause else walker.follow(frame, value, frozenset())
        )

    def stretch(self, frame: Frame, value: Value, changes: Changes, base: Mapping[Cell, Any]) -> Graph:
        """Only as far as the next forks, which are left without rows and options."""
        walker = Walker(self.rules, Reads(base))
        return self._explore(walker, walker.follow(frame, value, changes), halts=True)

    def _explore(self, walker: Walker, first: Point | End, halts: bool = False) -> Graph:
        rules, states = self.rules, _States(walker)
        graph, budget = states.graph, rules.budget
        states.number(first)
        for (frame, changes, _), pause, state in states.pending:  # breadth first, so a shallow fault is met first
            if budget.states > self._patience and len(changes) >= SEVERAL_CELLS:
                raise Outgrown
            if pause is None:
                graph.rows[state] = states.after_call(frame, changes, self._summary_of_call(walker, frame, changes))
            elif frame[0] in rules.readings and (falls := pools.falls(walker, frame, changes, pause)):
                graph.rows[state] = states.row(pools.reached(walker, frame, changes, falls))
            elif not (rules.free and isinstance(pause, Decision | Selection)):
                graph.rows[state] = states.after_chance(frame, changes, rules.outcomes(pause))
            elif halts:
                graph.forks[state] = Fork(pause, frame, changes, ())
            else:
                answers = rules.outcomes(pause)
                budget.spend(len(answers))
                if rules.calls:
                    raise Deciding
                fork = graph.forks[state] = states.fork(pause, frame, changes, answers)
                graph.rows[state] = {target: 1 for _, target in fork.options}
        return graph

    def _summary_of_call(self, walker: Walker, callee: Frame, changes: Changes) -> Summary | None:
        """None if the callee must be explored as part of its caller."""
        call = (callee[0], *callee[2:]), changes
        summary = walker.summaries.get(call)
        if summary is None and callee[0] not in self.rules.deciding:
            summary = self.summary(callee, walker.load(changes))
            if summary is not None:
                forget_if_full(walker.summaries)
                walker.summaries[call] = summary
        return summary

    def summary(self, callee: Frame, world: Mapping[Cell, Any]) -> Summary | None:
        """None if the callee turns out to hold a fork."""
        rules, entry = self.rules, callee[0]
        key = entry, None, *callee[2:]
        costs, before = self.costs[entry], rules.budget.states
        if summary := self._memos[key].find(world):
            costs[2] += 1
            return summary
        if key in self._in_progress:
            raise _Reentered(key)
        rules.check_depth(2)
        walker = Walker(rules, Reads(world))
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
        costs[:2] = costs[0] + 1, costs[1] + rules.budget.states - before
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
