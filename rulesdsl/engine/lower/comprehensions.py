"""Lowers each pure comprehension to a function of plain loops, which takes the world and the locals that it reads.

A loop over a short list that is known beforehand, such as an enum's members, is written out once for each item.
"""

import ast
from collections.abc import Callable, Iterator, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import local_name
from rulesdsl.engine.lower.scope import LoweringScope
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent

Lines = list[ast.stmt]

_FOUND = "found"
_MOST_LOOPS = 16  # in one function: Python nests no more than 20
_MOST_WRITTEN_OUT = 200  # nodes, over all the copies of a loop's body


def items(scope: LoweringScope, listed: code.Comprehension) -> ast.expr:
    def add() -> Lines:
        if rest := _overflow(listed):
            return [py.do(py.method(py.name(_FOUND), "extend", items(scope, rest)))]
        return [py.do(py.method(py.name(_FOUND), "append", scope.lower(listed.item)))]

    loops = _loops(scope, listed, listed.clauses[:_MOST_LOOPS], add)
    result = ast.Return(scope.module.call(tuple, py.name(_FOUND)))
    return _called(scope, listed, [py.assign(_FOUND, ast.List([], ast.Load())), *loops, result])


def search(scope: LoweringScope, listed: code.Comprehension, sought: bool) -> ast.expr:
    """`any` seeks an item that is true, and `all` one that is false. The first such item settles it."""

    def test() -> Lines:
        rest = _overflow(listed)
        found = search(scope, rest, sought) if rest else _inner_search(scope, listed.item) or scope.lower(listed.item)
        return [py.when(found if sought else py.negation(found), [ast.Return(py.constant(sought))])]

    loops = _loops(scope, listed, listed.clauses[:_MOST_LOOPS], test)
    return _called(scope, listed, [*loops, ast.Return(py.constant(not sought))])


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
    return scope.loop(clause.local, clause.source, weight, body())


def _called(scope: LoweringScope, listed: code.Comprehension, body: Lines) -> ast.expr:
    free = [name for name in free_locals(listed) if name not in scope.known]
    function = scope.module.define(free, scope.all_placed(listed, body))
    return py.call(py.name(function), py.world(), *map(py.name, free))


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


def free_locals(root: object) -> list[str]:
    """The locals that some code reads and does not itself introduce."""
    read: set[str] = set()
    bound: set[str] = set()
    for node in code.walk(root):
        if isinstance(node, code.Variable):
            read.add(local_name(node.local))
        elif isinstance(node, code.Comprehension):
            bound.update(local_name(clause.local) for clause in node.clauses)
        elif isinstance(node, code.Lambda):
            bound.update(map(local_name, node.parameters))
    return sorted(read - bound)
