"""All that can be observed of one thing, as terms. Two versions are the same if each of their terms is."""

from collections.abc import Callable, Iterator, Sequence

from rulesdsl.analysis.diff.symbolic import lists
from rulesdsl.analysis.diff.symbolic.scope import Version
from rulesdsl.analysis.diff.symbolic.statements import Executor
from rulesdsl.analysis.diff.symbolic.states import State
from rulesdsl.analysis.diff.symbolic.terms import NONE, Term, constant, either, function, listed, negation
from rulesdsl.book import code
from rulesdsl.book.model import Define, Flowchart, Invariant, Menu
from rulesdsl.book.schema import Form
from rulesdsl.book.types import MenuType
from rulesdsl.engine.lower.guards import early_and_late, stages_of


def started(version: Version, name: str | None = None) -> Executor:
    """In any position and, for a routine, with any arguments."""
    state = State(function("world", None), function("trace", None))
    if name is None:
        return Executor(version, state)
    run, routine = Executor(version, state, (name,)), version.book.routines[name]
    for index, each in enumerate(routine.inputs):
        run.hold(each.local.number, function(("parameter", index), each.local.type))
    if isinstance(routine, Menu):
        run.hold(routine.this.number, function("this", MenuType(name)))
    return run


def _ending(run: Executor, work: Callable[[Executor], Term | None]) -> Term:
    """An error is an error, whatever its message and whatever it leaves behind."""
    result, state = work(run) or NONE, run.state
    return either(state.stopped, listed(state.trace), listed(state.trace, state.position(), result))


def of_expression(version: Version, node: code.Expr, name: str | None = None) -> Term:
    return _ending(started(version, name), lambda run: run.value(node))


def of_invariant(version: Version, invariant: Invariant) -> Term:
    def reason(run: Executor) -> Term:
        return run.fork(run.truth(invariant.condition), lambda: None, lambda: run.value(invariant.reason))

    return _ending(started(version), reason)


def of_routine(version: Version, name: str) -> Iterator[Term]:
    routine = version.book.routines[name]
    version.relies_on(name)
    yield _ending(started(version, name), lambda run: run.run(routine))
    yield from (of_expression(version, each.default, name) if each.default else NONE for each in routine.inputs)
    if isinstance(routine, Define) and routine.signature.fact:
        yield listed(
            constant(routine.body is None), of_expression(version, routine.asks, name) if routine.asks else NONE
        )
    if isinstance(routine, Menu):
        yield _ending(started(version, name), lambda run: _menu_guards(run, early_and_late(routine)))
    if isinstance(routine, Flowchart) and routine.signature.form is Form.ACTION:
        yield _ending(started(version, name), lambda run: _action_guards(run, routine))


def _menu_guards(run: Executor, stages: Sequence[Sequence[code.Require]]) -> None:
    for lines in stages:
        run.guards(lines)
        run.note("stage")


def _action_guards(run: Executor, action: Flowchart) -> None:
    """A player puts an action together one argument at a time, and each line is tested as soon as it can be."""
    shared = len(run.book.routines[action.signature.name.rpartition(".")[0]].inputs)
    first, *later = stages_of(action, shared)
    run.guards(first)
    for parameter, lines in zip(action.inputs[shared:], later, strict=True):
        (options,) = run.each([parameter.source])
        run.note("options", options)
        run.fail_if(negation(lists.contains(options, run.state.locals[parameter.local.number])))
        run.guards(lines)
