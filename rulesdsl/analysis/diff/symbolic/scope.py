"""What every part of the executor shares: the state, forks, jumps and loops."""

import abc
import contextlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Final, NamedTuple, Protocol

import attrs

from rulesdsl.analysis.diff.symbolic import lists
from rulesdsl.analysis.diff.symbolic.accumulators import accumulated
from rulesdsl.analysis.diff.symbolic.states import State, merged
from rulesdsl.analysis.diff.symbolic.terms import (
    FALSE,
    NONE,
    TRUE,
    Binder,
    NoProof,
    Sort,
    Term,
    all_of,
    bound,
    cast,
    constant,
    either,
    equal,
    first_of,
    function,
    listed,
    negation,
    part,
    unequal,
    variable,
)
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import Plain, Type

# The ways out of a piece of code. There is also one for each step that a `goto` leads to.
BREAK, CONTINUE, RETURN, CANCEL, END_OF_HANDLER = "break", "continue", "return", "cancel", "end of handler"
_STOP: Final = "stop"


class Summary(NamedTuple):
    """Of pure code that is not followed."""

    may_fail: bool
    reads: frozenset[str]  # the keys of slots
    may_refuse: bool = False  # which, unlike an error, shows its reason and the position


class Version(Protocol):
    """One version of the rules, and how far the executor is to follow its calls."""

    book: Book

    def follows(self, name: str, depth: int) -> bool:
        """Whether to execute a routine that is called, `depth` calls down."""

    def leaves(self, name: str) -> None:
        """Told of each call that is left uninterpreted. Raises NoProof if it may differ between the versions."""

    def summary(self, subject: str | Slot) -> Summary:
        """Of a routine, or of a slot's start."""

    def relies_on(self, subject: str | code.Expr) -> None:
        """Told of each routine or default that is executed. Raises NoProof if it uses a changed declaration."""

    def may_refuse(self, root: object) -> bool:
        """Whether some code may reach a `require` in a define."""

    def is_near_a_secret(self) -> bool:
        """Whether the log of steps, calls and writes may give one away."""

    def always_puts(self, decision: code.Node) -> bool: ...

    def judgements_in(self, root: object) -> tuple[str, ...]: ...


def acts(root: object) -> bool:
    """Whether some code may add to the trace or change the world."""
    return any(
        code.has_effect(node)
        or isinstance(node, code.Say | code.Remove | code.Require | code.Secretly)
        or (isinstance(node, code.Assign) and isinstance(node.place, code.Read))
        for node in code.walk(root)
    )


def assigned(root: object) -> dict[int, Type]:
    """The locals that some code may change, by number."""
    found = {}
    for node in code.walk(root):
        match node:
            case code.Assign(code.Variable(local)) | code.Draw(code.Variable(local)):
                found[local.number] = local.type
    return found


class Scope(abc.ABC):
    """Mutable. Executes all the paths of a routine at once, and merges them wherever they meet."""

    def __init__(self, version: Version, state: State) -> None:
        self.version = version
        self.book = version.book
        self.state = state
        self.exits: dict[str, State] = {}  # the paths that have jumped, and not yet landed
        self.reads: set[str] = set()

    @abc.abstractmethod
    def value(self, node: code.Expr) -> Term: ...

    def truth(self, node: code.Expr | None) -> Term:
        return cast(self.value(node), Sort.BOOL) if node else TRUE

    def fail_if(self, condition: Term) -> None:
        self.state = self.state.stopping(condition)

    def may_stop(self, name: Hashable, summary: Summary, *inputs: Term) -> None:
        """In pure code that is not followed."""
        if summary.may_fail:
            stops = function(("fails", name), Plain.BOOL, *inputs)
            if summary.may_refuse:
                self.fork(stops, lambda: self.note(("stops in", name), self.state.position(), *inputs), lambda: None)
            self.fail_if(stops)

    def note(self, event: Hashable, *arguments: Term) -> None:
        self.state = self.state.after(event, *arguments)

    def log(self, event: Hashable, *arguments: Term) -> None:
        """For what only a reader of the log can tell has happened."""
        if self.version.is_near_a_secret():
            self.note(event, *arguments)

    def is_observable(self, root: object) -> bool:
        return acts(root) or self.version.may_refuse(root)

    def hold(self, number: int, value: Term) -> None:
        self.state = self.state.holding(number, value)

    def seen_through(self, keys: frozenset[str]) -> Term:
        """The position, for pure code that reads these slots."""
        self.reads |= keys
        return self.state.position(keys) if keys else NONE

    def fork(self, condition: Term, then: Callable[[], Term | None], otherwise: Callable[[], Term | None]) -> Term:
        if condition in (TRUE, FALSE):
            return (then() if condition is TRUE else otherwise()) or NONE
        before, values, ends, jumped = self.state, [], [], False
        for holds, arm in ((condition, then), (negation(condition), otherwise)):
            self.state = start = before.given(holds)
            values.append(arm() or NONE)
            ends.append(self.state)
            jumped |= self.state.guard is not start.guard
        state = merged(ends[0], ends[1], condition)
        self.state = state if jumped else attrs.evolve(state, guard=before.guard)
        return either(condition, *values)

    def apart(self, work: Callable[[], Term]) -> tuple[Term, Term]:
        """The value of pure code that may never be run, and whether it would fail."""
        before, self.state = self.state, attrs.evolve(self.state, guard=TRUE, stopped=FALSE)
        value = work()
        if self.state.trace is not before.trace:
            raise NoProof("a search or a cost may be refused")
        fails, self.state = self.state.stopped, before
        return value, fails

    # Jumps

    def jump(self, way: str) -> None:
        if self.state.guard is not FALSE:
            self.exits[way] = merged(self.exits[way], self.state) if way in self.exits else self.state
            self.state = self.state.given(FALSE)

    def jump_if(self, condition: Term, way: str) -> None:
        self.fork(condition, lambda: self.jump(way), lambda: None)

    def land(self, way: str) -> None:
        if way in self.exits:
            self.state = merged(self.exits.pop(way), self.state)

    @contextlib.contextmanager
    def catching(self) -> Iterator[dict[str, State]]:
        """Gives the jumps that are made inside it, which then go no further."""
        outer, self.exits = self.exits, {}
        yield self.exits
        self.exits = outer

    # Loops

    def loop(
        self,
        turn: Callable[[], None],
        sets: dict[int, Type],
        acting: bool,
        over: tuple[code.Local, Term] | None = None,
    ) -> None:
        """One turn is executed from any state. It may set the locals in `sets`, and do more only if it is `acting`."""
        before = self.state
        carried = [number for number in sorted(sets) if number in before.locals]

        def contents(state: State) -> list[Term]:
            return [*([state.trace, state.position()] if acting else []), *(state.locals[it] for it in carried)]

        def holding(values: Sequence[Term]) -> State:
            state = attrs.evolve(before, trace=values[0], world=values[1], writes={}) if acting else before
            return attrs.evolve(state, locals={**state.locals, **dict(zip(carried, values[2 * acting :], strict=True))})

        item = variable(over[0].type if over else None)
        variables = [variable(type_) for type_ in (*[None, None] * acting, *map(sets.get, carried))]
        self.state = attrs.evolve(holding(variables), guard=TRUE, stopped=FALSE)
        if over:
            self.hold(over[0].number, item)
        with self.catching() as ends:
            turn()
            self.jump(CONTINUE)
        if over and variables and not acting and ends.keys() == {CONTINUE}:
            fails = lists.Each(item, ends[CONTINUE].stopped)
            if totals := accumulated(over[1], fails, variables, contents(before), contents(ends[CONTINUE])):
                self.state = holding(totals).stopping(lists.exists(over[1], fails))
                return
        searching = over is not None and not variables

        def ending(way: str, state: State) -> Term:
            going = listed(constant(way), state.result if way == RETURN else NONE, *contents(state))
            stopping = listed(constant(_STOP), NONE, *contents(state)[:acting])
            return either(state.stopped, stopping, NONE if searching and way == CONTINUE else going)

        *cases, (_, last) = [(state.guard, ending(way, state)) for way, state in ends.items()]
        body, items = first_of(cases, last), over[1] if over else NONE
        if searching:
            end = lists.first_answer(items, lists.Each(item, body))
        else:
            end = bound(Binder.LOOP, [item, *variables], items, listed(*contents(before)), body)

        def ended(way: str) -> Term:
            return all_of(unequal(end, NONE), equal(part(end, 0), constant(way)))

        after = holding([function("kept", each.type, part(end, place)) for place, each in enumerate(variables, 2)])
        self.state = attrs.evolve(after, trace=either(before.stopped, before.trace, after.trace))
        if not over or any(state.stopped is not FALSE for state in ends.values()):  # never to end is an error too
            self.fail_if(ended(_STOP))
        for way in sorted(ends.keys() - {BREAK, CONTINUE}):
            kept = self.state.result
            self.state = attrs.evolve(self.state, result=part(end, 1) if way == RETURN else kept)
            self.jump_if(ended(way), way)
            self.state = attrs.evolve(self.state, result=kept)
