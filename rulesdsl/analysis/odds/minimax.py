"""Solves a stochastic game: one side maximises the mean payoff, the others minimise it. An endless run pays 0.

Components are solved from the ends back. One with a loop is solved by strategy iteration: fix the maximiser's
answers, find the minimisers' best reply, improve the maximiser's, and repeat. Each improvement is strict and there are
finitely many strategies, so it ends, and with exact values.

Comparing options cannot show that a side would gain by never leaving a loop, since an answer that stays has the same
value as the state it is given in. So when no option is better, a side also looks for a *trap*: states that are worth
less than 0 to it, and that it can keep the run inside. With no better option and no trap, its strategy is optimal.

A `together` block at which both sides choose counts as one state, and is solved as a matrix game. Within a loop its
value need not be a fraction, so that is refused.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.graph import Graph, Row
from rulesdsl.analysis.odds.markov_chains import NOWHERE, mean_of, settle
from rulesdsl.analysis.odds.simultaneous import Simultaneous
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.graphs import components


class Minimax:
    """`values` has the mean payoff of every state, and `picks` the state that each fork's best answer leads to.

    The first fork of a block in `simultaneous` has no pick, and `mixes` has the weights of where it leads.
    """

    def __init__(self, graph: Graph, payoffs: Mapping[int, Fraction], side: str | None, budget: Budget) -> None:
        self._rows = graph.rows
        self._budget = budget
        # At the table a decision may have no known side; it is then taken to be the asker's own.
        self._signs = {state: 1 if fork.pause.side in (side, None) else -1 for state, fork in graph.forks.items()}
        self.values = {NOWHERE: Fraction(0), **payoffs}
        self.picks: dict[int, int] = {}
        self.simultaneous: dict[int, Simultaneous] = {}
        self.mixes: dict[int, Row] = {}
        for group in components([0], functools.partial(self._successors, graph)):
            state = group[0]
            if len(group) > 1 or state in self._successors(graph, state):
                self._refuse_repeats(graph, group)
                self._solve_loop(group)
            elif state in self.simultaneous:
                self.values[state], self.mixes[state] = self.simultaneous[state].solve(self.values)
            elif state in self._signs:
                self.picks[state] = self._best(state)
                self.values[state] = self.values[self.picks[state]]
            elif graph.rows[state]:
                self.values[state] = mean_of(graph.rows[state], self.values)

    def _successors(self, graph: Graph, state: int) -> Collection[int]:
        if state not in self.simultaneous and state in graph.forks and graph.forks[state].unrevealed:
            block = Simultaneous(graph, self._signs, state, self._budget)
            if block.is_contested:
                self.simultaneous[state] = block
        return self.simultaneous[state].leaves if state in self.simultaneous else graph.rows[state]

    def _refuse_repeats(self, graph: Graph, group: list[int]) -> None:
        if repeated := [state for state in group if state in self.simultaneous]:
            raise RulesError(
                Diagnostic(
                    "best play cannot be worked out exactly, since the sides may choose together again and again",
                    graph.forks[repeated[0]].pause.site.span,
                    fix="fix the answers of one side, or ask for the odds of a single round",
                )
            )

    def _best(self, state: int) -> int:
        """The first of the best: a row keeps the order of the options."""
        return (max if self._signs[state] > 0 else min)(self._rows[state], key=self.values.__getitem__)

    def _solve_loop(self, group: list[int]) -> None:
        forks = [state for state in group if state in self._signs]
        self.picks |= {state: next(iter(self._rows[state])) for state in forks}
        while True:
            rows = {state: {self.picks[state]: 1} if state in self._signs else self._rows[state] for state in group}
            settle(rows, self.values, self._budget)
            if not (self._improve(group, forks, -1) or self._improve(group, forks, 1)):
                break
        self._break_ties(group, forks)

    def _improve(self, group: list[int], forks: list[int], sign: int) -> bool:
        own = [state for state in forks if self._signs[state] == sign]
        better = {state: best for state in own if self.values[best := self._best(state)] != self.values[state]}
        if own and not better:
            trap = self._trap([state for state in group if sign * self.values[state] < 0], sign)
            better = {state: next(to for to in self._onward(state) if to in trap) for state in own if state in trap}
        self.picks |= better
        return bool(better)

    def _onward(self, state: int) -> list[int]:
        """Where a state may lead, if nobody gives anything away."""
        row = self._rows[state]
        return [to for to in row if self.values[to] == self.values[state]] if state in self._signs else list(row)

    def _trap(self, region: list[int], sign: int) -> set[int]:
        """The largest part of a region that one side can keep the run in, while the others lose nothing by staying."""
        # The maximiser's answers are fixed while the minimisers look for their reply.
        onward = {
            state: [self.picks[state]] if sign < 0 < self._signs.get(state, 0) else self._onward(state)
            for state in region
        }
        needed = {state: len(to) if self._signs.get(state) == sign else 1 for state, to in onward.items()}
        escape = _Attractor(onward, needed)
        escape.add({to for targets in onward.values() for to in targets if to not in onward})
        return onward.keys() - escape.found

    def _break_ties(self, group: list[int], forks: list[int]) -> None:
        """Take the first best answer, except where that would go round for ever and another would not."""
        tied = {state: self._onward(state) for state in forks}
        self.picks |= {state: options[0] for state, options in tied.items()}
        # A side that gains by stalling may take any of its best answers, so the other must be ready for all of them.
        stalls = {state for state in forks if self._signs[state] * self.values[state] < 0}
        ending = self._able_to_leave(group, tied, stalls)
        stuck = [state for state in forks if state not in stalls]
        while stuck := [state for state in stuck if state not in ending.found]:
            self._budget.spend(len(stuck) // 8)
            ways_out = ((state, to) for state in reversed(stuck) for to in tied[state] if to in ending.found)
            state, way_out = next(ways_out, (None, 0))
            if state is None:
                break
            self.picks[state] = way_out
            ending.add([state])

    def _able_to_leave(self, group: list[int], tied: Mapping[int, list[int]], stalls: set[int]) -> "_Attractor":
        """The states from which the present picks can leave the loop, whichever best answer is taken in `stalls`."""
        onward = {
            state: tied[state] if state in stalls else [self.picks[state]] if state in tied else list(self._rows[state])
            for state in group
        }
        ending = _Attractor(onward, {state: len(onward[state]) if state in stalls else 1 for state in group})
        # A loop that is never left has one value throughout, so a step to another value is a way out as well.
        ending.add(to for state in group for to in self._rows[state] if to not in onward)
        ending.add(state for state in group if any(self.values[to] != self.values[state] for to in onward[state]))
        return ending


class _Attractor:
    """Mutable. A state is found once `needed` of the states that it leads to are."""

    def __init__(self, onward: Mapping[int, Collection[int]], needed: dict[int, int]) -> None:
        self._needed = needed
        self._sources = defaultdict(list)
        for state, targets in onward.items():
            for target in targets:
                self._sources[target].append(state)
        self.found: set[int] = set()

    def add(self, states: Iterable[int]) -> None:
        pending = list(states)
        while pending:
            state = pending.pop()
            if state not in self.found:
                self.found.add(state)
                for source in self._sources[state]:
                    self._needed[source] -= 1
                    if self._needed[source] == 0:
                        pending.append(source)
