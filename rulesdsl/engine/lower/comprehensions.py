"""Lowers each pure comprehension to a function of plain loops, which takes the world and the locals that it reads.

A loop over a short list that is known beforehand, such as an enum's members, is written out once for each item.
"""

import ast
import enum
from collections.abc import Callable, Iterator, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form
from rulesdsl.book.types import list_depth
from rulesdsl.engine.lower import inline_checks, unit_loops
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import local_name
from rulesdsl.engine.lower.scope import LoweringScope, free_locals
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent

Lines = list[ast.stmt]

_FOUND, _SOURCE = "found", "source"
_MOSTLY_EMPTY = (Native.UNITS_IN, Native.CROSSING, Native.FEATURES)
_MOST_LOOPS = 16  # in one function: Python nests no more than 20
_MOST_WRITTEN_OUT = 200  # nodes, over all the copies of a loop's body


class Goal(enum.Enum):
    """What is made of the items."""

    LIST = enum.auto()
    ANY = enum.auto()  # the first item that is true settles it
    ALL = enum.auto()  # and here the first that is false
    SUM = enum.auto()  # of whole numbers


GOALS = {Native.ANY: Goal.ANY, Native.ALL: Goal.ALL, Native.SUM: Goal.SUM}
_IF_EMPTY = {Goal.LIST: (), Goal.ANY: False, Goal.ALL: True, Goal.SUM: 0}


def called(scope: LoweringScope, listed: code.Comprehension, goal: Goal) -> ast.expr:
    """The call of a function of its loops. Most stacks and hexsides are empty, and for those no call is made."""
    module, first = scope.module, listed.clauses[0].source
    is_hoisted = isinstance(first, code.Builtin) and first.native in _MOSTLY_EMPTY
    parts = (listed.item, listed.clauses[0].condition, listed.clauses[1:]) if is_hoisted else listed
    bound = {local_name(clause.local) for clause in listed.clauses}
    free = [name for name in free_locals(parts) if name not in scope.known and name not in bound]

    def define() -> str:
        with scope.apart():
            scope.ready |= {id(first): _SOURCE} if is_hoisted else {}
            return module.define([_SOURCE] * is_hoisted + free, scope.all_placed(listed, _lines(scope, listed, goal)))

    function = py.name(
        define() if scope.known else module.once(("loops", id(listed), goal), lambda: (listed, define()))[1]
    )
    inputs = list(map(scope.variable, free))
    if not is_hoisted:
        return py.call(function, py.world(), *inputs)
    empty = py.constant(_IF_EMPTY[goal])
    return inline_checks.if_any(scope.lower(first), lambda x: py.call(function, py.world(), x, *inputs), empty)


def returned(scope: LoweringScope, node: code.Expr) -> Lines | None:
    """The lines that return its value, if it is a comprehension that then needs no function of its own."""
    match node:
        case code.Comprehension(_, (_,)) if list_depth(node.type) == 1:
            return scope.all_placed(node, _lines(scope, node, Goal.LIST))
        case code.Builtin(Native.ANY | Native.ALL, (code.Comprehension(_, (_,)) as listed,)):
            return scope.all_placed(listed, _lines(scope, listed, GOALS[node.native]))
    return None


def _lines(scope: LoweringScope, listed: code.Comprehension, goal: Goal) -> Lines:
    found = py.name(_FOUND)

    def take() -> Lines:
        rest = _overflow(listed)
        if goal is Goal.LIST:
            item = called(scope, rest, goal) if rest else scope.lower(listed.item)
            return [py.do(py.method(found, "extend" if rest else "append", item))]
        item = called(scope, rest, goal) if rest else _inner_search(scope, listed.item) or scope.lower(listed.item)
        if goal is Goal.SUM:
            return [ast.AugAssign(py.target(_FOUND), ast.Add(), item)]
        return [py.when(item if goal is Goal.ANY else py.negation(item), [ast.Return(py.constant(goal is Goal.ANY))])]

    loops = _loops(scope, listed, listed.clauses[:_MOST_LOOPS], take)
    if goal is Goal.LIST:
        return [py.assign(_FOUND, ast.List([], ast.Load())), *loops, ast.Return(scope.module.call(tuple, found))]
    if goal is Goal.SUM:
        return [py.assign(_FOUND, py.constant(0)), *loops, ast.Return(found)]
    return [*loops, ast.Return(py.constant(_IF_EMPTY[goal]))]


def _inner_search(scope: LoweringScope, node: code.Expr) -> ast.expr | None:
    """A plain search of a known list, as `or` or `and`. The search around it has paid."""
    match node:
        case code.Builtin(Native.ANY | Native.ALL, (code.Comprehension(test, (code.Clause(_, _, None) as clause,)),)):
            if len(known := _few_known(scope, clause, test)) > 1:
                tests = [scope.lower(test) for _ in _each_bound(scope, clause.local, known)]
                return ast.BoolOp(ast.Or() if node.native is Native.ANY else ast.And(), tests)
    return None


def _overflow(listed: code.Comprehension) -> code.Comprehension | None:
    return attrs.evolve(listed, clauses=rest) if (rest := listed.clauses[_MOST_LOOPS:]) else None


def _loops(
    scope: LoweringScope, listed: code.Comprehension, clauses: Sequence[code.Clause], innermost: Callable[[], Lines]
) -> Lines:
    if not clauses:
        return innermost()
    clause, weight = clauses[0], scope.module.summary.of(listed).weight

    def body() -> Lines:
        inner = _loops(scope, listed, clauses[1:], innermost)
        return [py.when(scope.lower(clause.condition), inner)] if clause.condition else inner

    if known := _few_known(scope, clause, (listed.item, listed.clauses[1:], clause.condition)):
        payment = scope.all_placed(clause.source, py.spend(len(known) * weight))
        return [*payment, *(line for _ in _each_bound(scope, clause.local, known) for line in body())]
    return scope.loop(clause.local, clause.source, weight, body(), unit_loops.source(scope, clause))


def _each_bound(scope: LoweringScope, local: code.Local, values: tuple[Value, ...]) -> Iterator[None]:
    """Whatever is lowered in the loop over this has each value in turn in place of the local."""
    scope.copies *= len(values)
    for value in values:
        scope.known[local_name(local)] = value
        yield
    del scope.known[local_name(local)]
    scope.copies //= len(values)


def _few_known(scope: LoweringScope, clause: code.Clause, body: object) -> tuple[Value, ...]:
    """The items of a loop that is worth writing out; otherwise none."""
    if scope.module.mode.covered:  # reading the list is then part of what is covered
        return ()
    values = _known(scope, clause.source, through_constants=True)
    if not isinstance(values, tuple):
        return ()
    size = sum(1 for _ in code.walk(body))
    return values if scope.copies * len(values) * size <= _MOST_WRITTEN_OUT else ()


def _known(scope: LoweringScope, node: code.Expr, through_constants: bool = False) -> Value | Absent:
    match node:
        case code.Literal(value):
            return value
        case code.Variable(local):
            return scope.known.get(local_name(local), ABSENT)
        case code.ListOfItems(parts):
            values = tuple(each for part in parts if (each := _known(scope, part)) is not ABSENT)
            return values if len(values) == len(parts) else ABSENT
        case code.Call(name) if through_constants:
            match scope.module.book.routines[name]:
                case Define(body=(code.Return(given),)) as define if given and define.signature.form is Form.CONST:
                    return _known(scope, given)
    return ABSENT
