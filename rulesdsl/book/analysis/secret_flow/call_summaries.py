"""Interprocedural summaries: the taint at each flowchart's entry and exit, joined over all its calls."""

import collections
from typing import NamedTuple

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.analysis.secret_flow.owners import Owners, SideTerm
from rulesdsl.book.analysis.secret_flow.pure_code import Readings
from rulesdsl.book.analysis.secret_flow.taint import UNTAINTED, Taint, joined, unknown_to
from rulesdsl.book.model import Flowchart, Menu


class Context(NamedTuple):
    """A flowchart is followed apart for its calls in the open and for those inside a `secret` block."""

    routine: str
    private: bool


@attrs.frozen
class FlowState:
    """The analysis's abstract state at a point in the code."""

    control: Taint = UNTAINTED  # what decides whether the run comes here
    private: bool = False
    audience: SideTerm | None = None  # of the `secret` block, if it can be told
    block: tuple[str, Span] | None = None  # its routine and first line; of several, the first that was met
    has_turn: bool = False  # the audience is sure to have been asked, and nobody else since


class CallSummaries:
    """Mutable, and it only ever grows. It also keeps the worklist of flowcharts to be followed again."""

    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self.owners = Owners(
            readings.schema.sides, readings.routines, readings.graph, readings.routine_facts, by_calls=True
        )
        self.flow = SecretFlow()
        self.worked: set[str] = set()  # pure routines that are called where a secret is at hand
        self.entries: dict[Context, FlowState] = {}
        self.held: dict[str, dict[int, Taint]] = collections.defaultdict(dict)  # by routine and local
        self.repeats: dict[int, Taint] = {}  # by loop: what decides whether it goes round again
        self._results: dict[Context, Taint] = {}
        self._losing_turn: set[Context] = set()
        self._callers: dict[Context, dict[Context, None]] = collections.defaultdict(dict)
        self._pending: dict[Context, None] = {}

    def next(self) -> Context | None:
        context = next(iter(self._pending), None)
        if context:
            del self._pending[context]
        return context

    def again(self, routine: str) -> None:
        self._pending |= dict.fromkeys(
            each for private in (False, True) if (each := Context(routine, private)) in self.entries
        )

    def enter(self, context: Context, state: FlowState | None = None, caller: Context | None = None) -> None:
        state = state or FlowState()
        known = self.entries.get(context)
        if known:
            audience = known.audience if known.audience == state.audience else None
            control = joined(known.control, state.control)
            state = attrs.evolve(known, control=control, audience=audience, has_turn=known.has_turn and state.has_turn)
        if state != known:
            self.entries[context] = state
            self._pending[context] = None
        if caller:
            self._callers[context][caller] = None

    def pass_over(self, context: Context) -> bool:
        """Skip a flowchart and queue its callees, if it holds nothing that could leak. Whether it did."""
        name, routines = context.routine, self.readings.routines
        facts = self.readings.routine_facts[name]
        callees = [each for each in self.readings.callees(name) if isinstance(routines[each], Flowchart | Menu)]
        taint = [*self.held[name].values(), *(self.result(Context(each, False)) for each in callees)]
        if context.private or facts.is_private or self.readings.meets_secret(name) or unknown_to(None, joined(*taint)):
            return False
        for callee in callees:
            self.enter(Context(callee, False), None, context)
        return True

    def hold(self, routine: str, local: int, taint: Taint) -> bool:
        """Add taint to a local. Whether it gained any."""
        held = self.held[routine]
        before = held.get(local, UNTAINTED)
        held[local] = joined(before, taint)
        return len(held[local]) > len(before)

    def result(self, context: Context) -> Taint:
        return self._results.get(context, UNTAINTED)

    def keeps_turn(self, context: Context) -> bool:
        return context not in self._losing_turn

    def leave(self, context: Context, result: Taint, has_turn: bool) -> None:
        before = self.result(context)
        self._results[context] = joined(before, result)
        loses = context.private and not has_turn and self.keeps_turn(context)
        if loses:
            self._losing_turn.add(context)
        if loses or len(self._results[context]) > len(before):
            self._pending |= self._callers[context]
