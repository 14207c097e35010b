"""Executes statements and whole routines, with what must happen on every way out of a step."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final

import attrs

from rulesdsl.analysis.diff.symbolic import arithmetic, builtins
from rulesdsl.analysis.diff.symbolic.expressions import Expressions
from rulesdsl.analysis.diff.symbolic.scope import (
    BREAK,
    CANCEL,
    CONTINUE,
    END_OF_HANDLER,
    RETURN,
    Version,
    assigned,
)
from rulesdsl.analysis.diff.symbolic.states import State
from rulesdsl.analysis.diff.symbolic.terms import (
    FALSE,
    NONE,
    TRUE,
    NoProof,
    Term,
    all_of,
    among,
    any_of,
    constant,
    either,
    equal,
    first_of,
    function,
    negation,
    spend,
    unequal,
)
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Define, Flowchart, Menu, Modifiers, Routine, Step, Table, steps_of
from rulesdsl.book.schema import Form
from rulesdsl.book.tables.keys import Band, Keys
from rulesdsl.book.types import Plain, Type, without_none

_NEXT_STEP: Final = -1_000_000  # the number of a local of ours, in steps that a `goto` makes a loop of
_COMBINED: Final = {
    Combine.SUM: arithmetic.plus,
    Combine.PRODUCT: arithmetic.times,
    Combine.MAX: arithmetic.greater,
    Combine.MIN: arithmetic.lesser,
}


class Executor(Expressions):
    """Executes one call of one routine. `callers` are those that are being followed, and end with its own name."""

    def __init__(self, version: Version, state: State, callers: tuple[str, ...] = ()) -> None:
        super().__init__(version, state)
        self._callers = callers
        self._places: dict[str, int] = {}
        self._in_handler = False
        self._step_is_a_call = False  # the log has then just shown the step, so the call in it tells nobody more

    def result_of(self, name: str, arguments: Sequence[Term]) -> Term:
        routine = self.book.routines[name]
        if name not in self._callers and self.version.follows(name, len(self._callers)):
            return self._follow(name, arguments)
        self.version.leaves(name)
        if isinstance(routine, Flowchart):
            self.state = self.state.after_pause(("call", name), *arguments)
            return function("answer", routine.signature.result, self.state.trace)
        summary = self.version.summary(name)
        inputs = self.seen_through(summary.reads), *arguments
        self.may_stop(name, summary, *inputs)
        return function(("result", name), routine.signature.result, *inputs)

    def _follow(self, name: str, arguments: Sequence[Term]) -> Term:
        routine, outer = self.book.routines[name], self.state
        self.version.relies_on(name)
        if isinstance(routine, Flowchart) and not self._step_is_a_call:
            self.log(("enter", name), *arguments)
        locals_ = {each.local.number: value for each, value in zip(routine.inputs, arguments, strict=True)}
        callee = Executor(self.version, attrs.evolve(self.state, guard=TRUE, locals=locals_), (*self._callers, name))
        result = callee.run(routine)
        self.reads |= callee.reads
        self.state = attrs.evolve(callee.state, guard=outer.guard, locals=outer.locals, result=outer.result)
        return result

    def run(self, routine: Routine) -> Term:
        """Its result, once its parameters are held. For a menu, that is the result of `do`."""
        signature = routine.signature
        match routine:
            case Modifiers():
                return self._modifiers(routine)
            case Table():
                return self._table(routine)
            case Define(body=body):
                self.block(body or ())
                self._return(NONE)
            case Flowchart() | Menu():
                self._places = {step.name: place for place, step in enumerate(steps_of(routine))}
                self._flowchart(routine) if isinstance(routine, Flowchart) else self._menu(routine)
        if CANCEL in self.exits:
            self.land(CANCEL)
            self._return(
                FALSE if signature.form in (Form.ACTION, Form.MENU) or signature.result is Plain.BOOL else NONE
            )
        self.land(RETURN)
        if self.exits:
            raise NoProof("it jumps into a step that it has left")
        return self.state.result

    # Modifier lists and tables

    def _modifiers(self, modifiers: Modifiers) -> Term:
        combine, some = _COMBINED[modifiers.combine], FALSE
        whole = neutral = constant(1 if modifiers.combine is Combine.PRODUCT else 0)
        for line in modifiers.lines:
            applies = self.truth(line.condition)
            amount = self.fork(applies, functools.partial(self._number, line.amount), lambda: neutral)
            if modifiers.combine in (Combine.SUM, Combine.PRODUCT):
                whole = combine(whole, amount)
            else:
                whole, some = (
                    either(applies, either(some, combine(whole, amount), amount), whole),
                    any_of(some, applies),
                )
        return whole

    def _number(self, node: code.Expr) -> Term:
        return arithmetic.numeric(self.value(node), node.type)

    def _table(self, table: Table) -> Term:
        """A chart gives its open cells as a value of their own."""
        keys = [(self.state.locals[each.local.number], each.local.type) for each in table.inputs]
        cases = [
            (all_of(*(_covers(each, *key) for each, key in zip(entry.keys, keys, strict=True))), constant(entry.value))
            for entry in table.entries
        ]
        if table.signature.fact:
            return first_of(cases, function("left open", None))
        self.fail_if(negation(any_of(*(covered for covered, _ in cases))))
        return first_of(cases[:-1], cases[-1][1]) if cases else NONE

    # Statements

    def block(self, block: Sequence[code.Stmt]) -> None:
        for statement in block:
            if self.state.guard is not FALSE:
                spend()
                self._statement(statement)

    def _statement(self, node: code.Stmt) -> None:
        match node:
            case code.Let(local, value):
                self.hold(local.number, self.value(value))
            case code.Assign():
                self._assign(node)
            case code.If(branches, otherwise):
                self._if(branches, otherwise)
            case code.For(local, source, body):
                over = local, self.value(source)
                self.loop(lambda: self.block(body), assigned(body), self.is_observable(body), over)
            case code.While():
                self.loop(lambda: self._turn(node), assigned(node), self.is_observable(node))
            case code.Break() | code.Continue():
                self.jump(BREAK if isinstance(node, code.Break) else CONTINUE)
            case code.Goto(step):
                self.jump(self._way_to(step))
            case code.Return() if self._in_handler:
                self.jump(END_OF_HANDLER)
            case code.Return(result):
                self._return(self.value(result) if result else self._plain_result)
            case code.Cancel():
                self.jump(CANCEL)
            case code.Remove(unit):
                self.log("remove", removed := self.value(unit))
                self.state = self.state.changed(("remove", without_none(unit.type)), removed)
            case code.Say(text, to):
                self.note("say", *self.each([to, text]))
            case code.Require():
                self._require(node, "refuse")
            case code.Secretly(side, body):
                self._pause("secret", self.value(side))
                with self._closing(lambda: self._pause("no longer secret"), when_cancelled=True):
                    self.block(body)
            case code.Together():
                self._together(node)
            case code.Evaluate(value):
                self.value(value)
            case _:
                raise NoProof(f"only an example can hold {type(node).__name__}")

    def _together(self, node: code.Together) -> None:
        """What its loops store is not followed: the trace has every target and answer, and the world follows that."""
        looped = {_key_of(line) for line in node.lines if not any(line is each for each in node.body)}
        if None in looped or not looped.isdisjoint(map(_key_of, node.body)):
            raise NoProof("the order in which a `together` block stores its answers is not modelled")
        numbers = {id(line): number for number, line in enumerate(node.lines)}
        sealed = [self._sealed(each, numbers) for each in node.body]
        self._pause("reveal")
        for line, terms in zip(node.body, sealed, strict=True):
            if isinstance(line, code.Let | code.Assign):
                owner, *indexes, answer = terms
                if isinstance(line.value, code.Fit):
                    self.fail_if(negation(builtins.fits(answer, line.value.into, line.value.value.type)))
                if isinstance(line, code.Let):
                    self.hold(line.local.number, answer)
                else:
                    self._store(line, owner, indexes, answer)

    def _sealed(self, node: code.Stmt, numbers: Mapping[int, int], in_loop: bool = False) -> list[Term]:
        """For a line, the owner and the indexes of its place, and its answer."""
        if isinstance(node, code.For):

            def turn() -> None:
                for each in node.body:
                    self._sealed(each, numbers, True)

            self.loop(turn, {}, True, (node.local, self.value(node.source)))
            return []
        assert isinstance(node, code.Let | code.Assign)
        decision = code.decision_of(node)
        target = [self.owner_of(node.place), *self.each(node.indexes)] if isinstance(node, code.Assign) else [NONE]
        if in_loop and isinstance(node, code.Assign) and isinstance(node.place, code.Read):
            into = node.value.into if isinstance(node.value, code.Fit) else None
            self.note(("to store", numbers[id(node)], node.place.slot.key, into), *target)
        self._pause(f"sealed {self.version.always_puts(decision)}", self.value(decision.side))
        return [*target, self.value(decision)]

    def _assign(self, node: code.Assign) -> None:
        self._store(node, self.owner_of(node.place), self.each(node.indexes), self.value(node.value))

    def _store(self, node: code.Assign, owner: Term, indexes: Sequence[Term], value: Term) -> None:
        if indexes:
            items = self.held_in(node.place, owner)
            self.fail_if(function("has no such place", Plain.BOOL, items, *indexes))
            value = function("with item", None, items, value, *indexes)
        self.write(node.place, owner, value)

    def _if(self, branches: Sequence[code.Branch], otherwise: code.Block) -> None:
        if not branches:
            self.block(otherwise)
            return
        first = branches[0]
        self.fork(
            self.truth(first.condition), lambda: self.block(first.body), lambda: self._if(branches[1:], otherwise)
        )

    def _turn(self, node: code.While) -> None:
        self.jump_if(negation(self.truth(node.condition)), BREAK)
        self.block(node.body)

    def _pause(self, event: str, *arguments: Term) -> None:
        self.state = self.state.after_pause(event, *arguments)

    def guards(self, lines: Sequence[code.Require]) -> None:
        """These only keep an action off its menu, where a `require` in a define that they call ends the run."""
        for line in lines:
            self._require(line, "not offered")

    def _require(self, line: code.Require, event: str) -> None:
        def refuse() -> None:
            reason = self.value(line.reason)
            self.note(event, self.state.position(), reason)
            self.fail_if(TRUE)

        self.fork(self.truth(line.condition), lambda: None, refuse)

    def _return(self, result: Term) -> None:
        self.state = attrs.evolve(self.state, result=result)
        self.jump(RETURN)

    @property
    def _plain_result(self) -> Term:
        return TRUE if self.book.routines[self._callers[-1]].signature.form is Form.ACTION else NONE

    # Flowcharts

    def _flowchart(self, flowchart: Flowchart) -> None:
        self._judge_afresh((flowchart.opening, flowchart.body))
        with self._expiry():
            self.block(flowchart.opening)
            with self._handlers(flowchart):
                self._steps(flowchart.body, flowchart.steps)
                self._return(self._plain_result)

    def _menu(self, menu: Menu) -> None:
        with self._expiry(), self._handlers(menu):
            self._pause("the action")
            self._return(function("answer", Plain.BOOL, self.state.trace))

    def _way_to(self, step: str) -> str:
        return f"goto {self._places[step]}"

    def _steps(self, body: code.Block, steps: Sequence[Step]) -> None:
        self.block(body)
        if not _goes_back(steps):
            self._in_turn(steps)
            return
        ways = [self._way_to(step.name) for step in steps]

        def note_next_step() -> None:
            """Gather the paths that are bound for one of these steps."""
            for place, way in enumerate(ways):
                if way in self.exits:
                    self.exits[way] = self.exits[way].holding(_NEXT_STEP, constant(place))
                    self.land(way)

        def turn() -> None:
            for place, way in reversed(list(enumerate(ways))):
                self.jump_if(equal(self.state.locals[_NEXT_STEP], constant(place)) if place else TRUE, way)
            self._in_turn(steps)
            self.hold(_NEXT_STEP, constant(0))
            self.jump(BREAK)
            note_next_step()

        self.hold(_NEXT_STEP, constant(0))
        note_next_step()
        self.loop(turn, {**assigned(tuple(steps)), _NEXT_STEP: Plain.INT}, True)

    def _in_turn(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self.land(self._way_to(step.name))
            self._enter(step, functools.partial(self._step, step))

    def _enter(self, step: Step, run: Callable[[], None]) -> None:
        if self.state.guard is not FALSE:
            self._judge_afresh((step.guard, step.body))
            self.fork(self.truth(step.guard), run, lambda: None)

    def _step(self, step: Step) -> None:
        with self._expiry(step), self._handlers(step):
            self._log_entry(step)
            self._step_is_a_call = _is_one_call(step)
            self._steps(step.body, step.phases)
            self._step_is_a_call = False

    def _handler(self, handler: Step) -> None:
        outer, self._in_handler = self._in_handler, True
        with self._expiry(handler):
            self._log_entry(handler)
            self.block(handler.body)
        self._in_handler = outer
        self.land(END_OF_HANDLER)

    def _log_entry(self, step: Step) -> None:
        self.log(("enter", len(self._callers), self._places[step.name]))

    def _judge_afresh(self, own_code: object) -> None:
        if needed := self.version.judgements_in(own_code):
            self.state = self.state.changed(("judge afresh", needed))

    # Closers

    @contextlib.contextmanager
    def _closing(self, close: Callable[[], None], when_cancelled: bool) -> Iterator[None]:
        with self.catching() as ends:
            yield
        falling = self.state
        for way, state in ends.items():
            self.state = state
            if when_cancelled or way != CANCEL:
                close()
            self.jump(way)
        self.state = falling
        if falling.guard is not FALSE:
            close()

    @contextlib.contextmanager
    def _handlers(self, host: Flowchart | Menu | Step) -> Iterator[None]:
        def run(handlers: Sequence[Step]) -> None:
            for handler in handlers:
                self._enter(handler, functools.partial(self._handler, handler))

        run(host.before)
        with self._closing(lambda: run(host.after), False) if host.after else contextlib.nullcontext():
            yield

    def _expiry(self, step: Step | None = None) -> contextlib.AbstractContextManager[None]:
        anchor = f"{self._callers[-1]}.{step.name}" if step else self._callers[-1]
        slots = frozenset((slot.key, slot.kind) for slot in self.book.schema.expiring_at(anchor))

        def expire() -> None:
            self.state = self.state.changed(("expire", slots))

        return self._closing(expire, when_cancelled=True) if slots else contextlib.nullcontext()


def _is_one_call(step: Step) -> bool:
    """With no result, and with only locals for arguments. A side's log leaves out those that may hold a secret."""
    match step.body, step.phases:
        case (code.Evaluate(code.Call(type=Plain.NOTHING) as call),), ():
            return passes_only_locals(call)
    return False


def passes_only_locals(call: code.Call) -> bool:
    return all(isinstance(each.value, code.Variable) for each in call.arguments)


def _goes_back(steps: Sequence[Step]) -> bool:
    passed = set()
    for step in steps:
        passed.add(step.name)
        if any(isinstance(node, code.Goto) and node.step in passed for node in code.walk(step)):
            return True
    return False


def _covers(keys: Keys, key: Term, type_: Type) -> Term:
    if keys.rest:
        return TRUE
    bands = [_within(band, arithmetic.numeric(key, without_none(type_))) for band in keys.bands]
    is_number = TRUE if without_none(type_) is type_ else unequal(key, NONE)
    return any_of(among(key, keys.values), all_of(is_number, any_of(*bands)))


def _within(band: Band, number: Term) -> Term:
    tests = []
    if band.low is not None:
        tests.append((arithmetic.less if band.low_open else arithmetic.at_most)(constant(band.low), number))
    if band.high is not None:
        tests.append((arithmetic.less if band.high_open else arithmetic.at_most)(number, constant(band.high)))
    return all_of(*tests)


def _key_of(line: code.Stmt) -> str | None:
    """Of the slot that it assigns."""
    return line.place.slot.key if isinstance(line, code.Assign) and isinstance(line.place, code.Read) else None
