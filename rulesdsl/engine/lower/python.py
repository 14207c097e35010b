"""Constructors for Python `ast` nodes. An author's text only ever enters one through `constant`."""

import ast
import itertools
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

Located = TypeVar("Located", ast.expr, ast.stmt)

WORLD = "W"


def name(identifier: str) -> ast.expr:
    return ast.Name(identifier, ast.Load())


def world() -> ast.expr:
    return name(WORLD)


def constant(value: Any) -> ast.expr:
    return ast.Constant(value)


def call(function: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(function, list(arguments), [])


def attribute(owner: ast.expr, identifier: str) -> ast.expr:
    return ast.Attribute(owner, identifier, ast.Load())


def method(owner: ast.expr, identifier: str, *arguments: ast.expr) -> ast.expr:
    return call(attribute(owner, identifier), *arguments)


def item(owner: ast.expr, key: ast.expr) -> ast.expr:
    return ast.Subscript(owner, key, ast.Load())


def pack(items: Iterable[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def cell(key: str, owner: ast.expr | None) -> ast.expr:
    return pack([constant(key), owner or constant(None)])


def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator], [right])


def is_none(value: ast.expr) -> ast.expr:
    return compare(value, ast.Is(), constant(None))


def is_some(value: ast.expr) -> ast.expr:
    return compare(value, ast.IsNot(), constant(None))


def negation(value: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), value)


def target(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Store())


def assign(identifier: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([target(identifier)], value)


def unpack(identifiers: Sequence[str], value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Tuple([target(each) for each in identifiers], ast.Store())], value)


def store(key: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Subscript(world(), key, ast.Store())], value)


def set_on_world(identifier: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Attribute(world(), identifier, ast.Store())], value)


def lower_on_world(identifier: str, amount: int | ast.expr) -> ast.stmt:
    less = constant(amount) if isinstance(amount, int) else amount
    return ast.AugAssign(ast.Attribute(world(), identifier, ast.Store()), ast.Sub(), less)


def do(value: ast.expr) -> ast.stmt:
    return ast.Expr(value)


def when(condition: ast.expr, body: Sequence[ast.stmt], otherwise: Sequence[ast.stmt] = ()) -> ast.stmt:
    return ast.If(condition, suite(body), list(otherwise))


def suite(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    return list(body) or [ast.Pass()]


def spend(work: int | ast.expr) -> list[ast.stmt]:
    spent = compare(attribute(world(), "fuel"), ast.Lt(), constant(0))
    return [lower_on_world("fuel", work), when(spent, [do(method(world(), "exhausted"))])]


def _arguments(parameters: Sequence[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(each) for each in parameters], None, [], [], None, [])


def lambda_(parameters: Sequence[str], body: ast.expr) -> ast.expr:
    return ast.Lambda(_arguments(parameters), body)


def function(identifier: str, parameters: Sequence[str], body: Sequence[ast.stmt]) -> ast.stmt:
    """A function whose first parameter is the world."""
    fields: dict[str, Any] = {"decorator_list": [], "type_params": []}  # the last is needed from Python 3.12
    return ast.FunctionDef(identifier, _arguments([WORLD, *parameters]), suite(body), **fields)


def on_line(line: int, node: Located) -> Located:
    if not hasattr(node, "lineno"):
        node.lineno = line
    return node


def fill_lines(root: ast.AST) -> None:
    """Give each node without a line that of its parent."""
    pending: list[tuple[Any, int]] = [(root, 1)]
    while pending:
        node, line = pending.pop()
        if node._attributes:
            node.lineno = node.end_lineno = line = getattr(node, "lineno", line)
            node.col_offset = node.end_col_offset = 0
        for field in node._fields:  # `ast.iter_child_nodes` would take a sixth of the time of loading a rulebook
            part = getattr(node, field, None)
            if type(part) is list:
                pending += zip(part, itertools.repeat(line))
            elif isinstance(part, ast.AST) and field != "ctx":
                pending.append((part, line))


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    found = (each for node in nodes for each in ast.walk(node))
    return {each.id for each in found if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
