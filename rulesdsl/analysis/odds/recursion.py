"""Solves recursive Markov chains: the odds of a flowchart that calls itself and then goes on.

Its stack has no bound, so stacks cannot be states. Instead the unknowns are P[s, e], the chance that the flowchart in
progress at state s ends in the way e. With c the state in which a callee starts, and s·r the state after it returns r:

    at a roll:   P[s, e] = Σ p(t) × P[t, e]          over the states t that follow
    at a call:   P[s, e] = Σ P[c, r] × P[s·r, e]     over the ways r in which the callee ends

Only unknowns that are above zero are made. They are solved one component at a time. If no product has both factors in
one component, the equations are linear and the answer is exact. Otherwise it is in general irrational.
"""

import math
from collections import defaultdict
from fractions import Fraction

from rulesdsl.analysis.odds import pools
from rulesdsl.analysis.odds.budget import Budget, TooBig
from rulesdsl.analysis.odds.graph import NEVER, End, Fate
from rulesdsl.analysis.odds.walker import Branching, Deciding, Point, Walker, size
from rulesdsl.base.graphs import components
from rulesdsl.engine.pauses import Decision, Frame, Selection

State = Point | End
Unknown = tuple[State, End]
Term = tuple[Fraction, tuple[Unknown, ...]]  # a coefficient, times these unknowns

_ONE = Fraction(1)
_EFFORT_PER_TERM = 4


def summarise(walker: Walker, entry: Frame) -> list[tuple[End, int]]:
    equations = _Equations(walker)
    first = equations.reach(walker.follow(entry, None, frozenset()))
    equations.complete()
    chances = _solve(equations.terms, [(first, end) for end in equations.ends[first]], walker.rules.budget)
    found = {end: chances[first, end] for end in equations.ends[first] if end != NEVER}
    if rest := 1 - sum(found.values()):
        found[NEVER] = Fraction(rest)
    common = math.lcm(*(chance.denominator for chance in found.values()))
    return [(end, int(chance * common)) for end, chance in found.items()]


class _Equations:
    """Mutable. Each new way for a state to end is passed back to the states that lead to it, and to its callers."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._budget = walker.rules.budget
        self.terms: dict[Unknown, list[Term]] = {}
        self.ends: dict[State, list[End]] = {}  # those that have been passed back
        self._sources: dict[State, list[tuple[State, Term]]] = defaultdict(list)
        self._callers: dict[State, list[Point]] = defaultdict(list)
        self._unexplored: list[tuple[Point, Branching | None]] = []
        self._unannounced: list[Unknown] = []

    def reach(self, state: State) -> State:
        if state not in self.ends:
            self.ends[state] = []
            self._budget.hold(size(state))
            if isinstance(state, End):
                self._add((state, state), (_ONE, ()))
            else:
                self._unexplored.append((state, self._walker.pause))
        return state

    def complete(self) -> None:
        while self._unexplored or self._unannounced:
            if self._unexplored:
                self._explore(*self._unexplored.pop())
                continue
            state, end = self._unannounced.pop()
            self.ends[state].append(end)
            for source, (chance, factors) in list(self._sources[state]):
                self._add((source, end), (chance, (*factors, (state, end))))
            for caller in list(self._callers[state]):
                self._return(caller, state, end)

    def _explore(self, point: Point, pause: Branching | None) -> None:
        walker, (frame, changes, _) = self._walker, point
        if pause is None:
            callee = self.reach(walker.follow((frame[0], None, *frame[2:]), None, changes))
            self._callers[callee].append(point)
            for end in self.ends[callee]:
                self._return(point, callee, end)
            return
        if walker.rules.free and isinstance(pause, Decision | Selection):
            raise Deciding
        falls = pools.falls(walker, frame, changes, pause) or [((it,), n) for it, n in walker.rules.outcomes(pause)]
        total = sum(weight for _, weight in falls)
        for state, weight in pools.reached(walker, frame, changes, falls):
            self._link(point, self.reach(state), (Fraction(weight, total), ()))

    def _return(self, caller: Point, callee: State, end: End) -> None:
        after = self._walker.follow(caller.frame[1], end.value, end.changes) if end.fate is Fate.RETURNED else end
        self._link(caller, self.reach(after), (_ONE, ((callee, end),)))

    def _link(self, source: State, target: State, term: Term) -> None:
        self._budget.spend(_EFFORT_PER_TERM)
        self._sources[target].append((source, term))
        for end in self.ends[target]:
            self._add((source, end), (term[0], (*term[1], (target, end))))

    def _add(self, unknown: Unknown, term: Term) -> None:
        self._budget.spend(_EFFORT_PER_TERM)
        if unknown not in self.terms:
            self._budget.hold(1)
            self.terms[unknown] = []
            self._unannounced.append(unknown)
        self.terms[unknown].append(term)


def _solve(terms: dict[Unknown, list[Term]], wanted: list[Unknown], budget: Budget) -> dict[Unknown, Fraction]:
    known: dict[Unknown, Fraction] = {}
    for group in components(wanted, lambda unknown: [each for _, factors in terms[unknown] for each in factors]):
        rows = {unknown: _linear(terms[unknown], known) for unknown in group}
        for pivot in group:
            _substitute(rows, pivot, budget)
        known |= {unknown: row[None] for unknown, row in rows.items()}
    return known


Linear = dict[Unknown | None, Fraction]  # coefficients, with the constant under None


def _linear(terms: list[Term], known: dict[Unknown, Fraction]) -> Linear:
    row: Linear = defaultdict(Fraction)
    for coefficient, factors in terms:
        unsolved = [each for each in factors if each not in known]
        if len(unsolved) > 1:
            raise TooBig(
                "a flowchart can call itself twice on one path, without end, so its odds need not be fractions"
            )
        row[unsolved[0] if unsolved else None] += coefficient * math.prod(known.get(each, _ONE) for each in factors)
    return row


def _substitute(rows: dict[Unknown, Linear], pivot: Unknown, budget: Budget) -> None:
    """Turn x = a·x + rest into x = rest / (1 - a), and put that into every other equation."""
    row = rows[pivot]
    scale = 1 - row.pop(pivot, 0)
    for each in row:
        row[each] /= scale
    budget.spend(len(rows) // 16)
    for other in rows.values():
        if factor := other.pop(pivot, None):
            budget.spend(len(row) * (1 + (factor.denominator.bit_length() >> 9)))
            for each, coefficient in row.items():
                other[each] += factor * coefficient
