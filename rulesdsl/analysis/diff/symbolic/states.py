"""The state of a symbolic run, over all the paths that lead to one point.

The *trace* is all that has happened so far: each roll, announcement, decision and call is a function of the trace
before it, and whatever it gives back is a function of the trace after it. So two runs have the same trace only if the
same things happened in the same order. Writes wait in a log for each slot until someone can see the position, so that
writes to different slots may change places.
"""

import functools
from collections.abc import Collection, Hashable, Mapping
from typing import Final

import attrs

from rulesdsl.analysis.diff.symbolic.terms import (
    EMPTY,
    FALSE,
    NONE,
    TRUE,
    Op,
    Term,
    all_of,
    any_of,
    cast,
    either,
    equal,
    function,
    listed,
    sort_of,
)
from rulesdsl.book.types import Type

EVERYTHING: Final = "*"  # stands among the keys of slots


@attrs.frozen
class State:
    world: Term
    trace: Term
    guard: Term = TRUE  # whether this point is reached, from the start of its routine or of one turn of its loop
    stopped: Term = FALSE  # by an error or a refusal. The trace then stays as it is, and the rest means nothing
    writes: Mapping[str, Term] = attrs.field(factory=dict)  # by key: EMPTY, or the owner, the value and the log before
    locals: Mapping[int, Term] = attrs.field(factory=dict)
    result: Term = NONE  # while a `return` is on its way out

    def given(self, condition: Term) -> "State":
        return attrs.evolve(self, guard=all_of(self.guard, condition))

    def stopping(self, condition: Term) -> "State":
        return self if condition is FALSE else attrs.evolve(self, stopped=any_of(self.stopped, condition))

    def holding(self, number: int, value: Term) -> "State":
        return attrs.evolve(self, locals={**self.locals, number: value})

    def position(self, keys: Collection[str] = (EVERYTHING,)) -> Term:
        """The world, as far as it can be told by reading these slots."""
        world = self.world
        for key, log in sorted(self.writes.items()):
            if key in keys or EVERYTHING in keys:
                world = either(equal(log, EMPTY), world, function(("written", key), None, world, log))
        return world

    def read(self, key: str, type_: Type, owner: Term) -> Term:
        @functools.cache
        def latest(log: Term) -> Term:
            if log is EMPTY:
                return function(("cell", key), type_, self.world, owner)
            if log.op is Op.LIST:
                written, value, earlier = log.arguments
                return either(equal(written, owner), cast(value, sort_of(type_)), latest(earlier))
            condition, then, otherwise = log.arguments
            return either(condition, latest(then), latest(otherwise))

        return latest(self.writes.get(key, EMPTY))

    def written(self, key: str, owner: Term, value: Term) -> "State":
        return attrs.evolve(self, writes={**self.writes, key: listed(owner, value, self.writes.get(key, EMPTY))})

    def changed(self, how: Hashable, *arguments: Term) -> "State":
        """After a change to the world that may touch any cell."""
        return attrs.evolve(self, world=function(how, None, self.position(), *arguments), writes={})

    def after(self, event: Hashable, *arguments: Term) -> "State":
        """For an event that neither shows the position nor changes it."""
        trace = function(("event", event), None, self.trace, *arguments)
        return attrs.evolve(self, trace=either(self.stopped, self.trace, trace))

    def after_pause(self, event: Hashable, *arguments: Term) -> "State":
        """For an event at which the position may be seen, and changed in any way."""
        state = self.after(event, self.position(), *arguments)
        return attrs.evolve(state, world=function("resumed", None, state.trace), writes={})


def merged(one: State, other: State, choice: Term | None = None) -> State:
    """Of two states that are never both reached. `choice` holds in the first and not in the second."""
    if one.guard is FALSE or other.guard is FALSE:
        return other if one.guard is FALSE else one
    pick = functools.partial(either, choice or one.guard)
    writes, locals_ = one.writes, one.locals
    if writes is not other.writes:
        writes = {key: pick(writes.get(key, EMPTY), other.writes.get(key, EMPTY)) for key in {**writes, **other.writes}}
    if locals_ is not other.locals:
        locals_ = {key: pick(value, other.locals[key]) for key, value in locals_.items() if key in other.locals}
    return State(
        pick(one.world, other.world),
        pick(one.trace, other.trace),
        any_of(one.guard, other.guard),
        pick(one.stopped, other.stopped),
        writes,
        locals_,
        pick(one.result, other.result),
    )
