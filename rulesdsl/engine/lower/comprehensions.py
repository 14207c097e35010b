"""Pure comprehensions, each as a function of plain loops. It takes the world, and the locals that it reads."""

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import local_name

if TYPE_CHECKING:
    from rulesdsl.engine.lower.expressions import Expressions

_FOUND = "found"
_MOST_LOOPS = 16  # in one function: Python nests no more than 20


def items(scope: "Expressions", listed: code.Comprehension) -> ast.expr:
    if rest := _overflow(listed):
        add = py.method(py.name(_FOUND), "extend", items(scope, rest))
    else:
        add = py.method(py.name(_FOUND), "append", scope.lower(listed.item))
    loops = _loops(scope, listed, [py.do(add)])
    result = ast.Return(scope.module.call(tuple, py.name(_FOUND)))
    return _called(scope, listed, [py.assign(_FOUND, ast.List([], ast.Load())), *loops, result])


def search(scope: "Expressions", listed: code.Comprehension, sought: bool) -> ast.expr:
    """`any` seeks an item that is true, and `all` one that is false. The first such item settles it."""
    settle: list[ast.stmt] = [ast.Return(py.constant(sought))]
    rest = _overflow(listed)
    body = [_when(search(scope, rest, sought), sought, settle)] if rest else _judge(scope, listed.item, sought, settle)
    return _called(scope, listed, [*_loops(scope, listed, body), ast.Return(py.constant(not sought))])


def _judge(scope: "Expressions", item: code.Expr, sought: bool, settle: list[ast.stmt]) -> list[ast.stmt]:
    """Run `settle` if the item is as sought. An item that is itself a simple search gets a loop here, not a call."""
    match item:
        case code.Builtin(Native.ANY | Native.ALL as native, (code.Comprehension(test, (_,)) as inner,)):
            seeks = native is Native.ANY
            if seeks == sought:
                return _loops(scope, inner, [_when(scope.lower(test), seeks, settle)])
            return _loops(scope, inner, [_when(scope.lower(test), seeks, [ast.Break()])], settle)
    return [_when(scope.lower(item), sought, settle)]


def _when(test: ast.expr, sought: bool, body: list[ast.stmt]) -> ast.stmt:
    return py.when(test if sought else py.negation(test), body)


def _overflow(listed: code.Comprehension) -> code.Comprehension | None:
    return attrs.evolve(listed, clauses=rest) if (rest := listed.clauses[_MOST_LOOPS:]) else None


def _loops(
    scope: "Expressions", listed: code.Comprehension, body: list[ast.stmt], unbroken: Sequence[ast.stmt] = ()
) -> list[ast.stmt]:
    for clause in reversed(listed.clauses[:_MOST_LOOPS]):
        if clause.condition:
            body = [py.when(scope.lower(clause.condition), body)]
        body = scope.loop(clause.local, clause.source, scope.module.survey.of(listed).weight, body, unbroken)
    return body


def _called(scope: "Expressions", listed: code.Comprehension, body: list[ast.stmt]) -> ast.expr:
    free = free_locals(listed)
    function = scope.module.define(free, scope.all_placed(listed, body))
    return py.call(py.name(function), py.world(), *map(py.name, free))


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
