"""Wraps the body of a pure function in a look at its shelf of the memo."""

import ast
from collections.abc import Sequence

from rulesdsl.book.code import Local
from rulesdsl.book.types import list_depth
from rulesdsl.engine.lower import inline_checks
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.kernel.world import ABSENT

_SHELF, _KEY, _RESULT = "shelf", "key", "result"


def remembered(
    module: Module, shelf: int, inputs: Sequence[Local], body: list[ast.stmt], tells: bool = False
) -> list[ast.stmt]:
    """Code that `tells` may leave events in a trace, so it is run whenever anybody is listening."""
    parts = [_paid_for(module, each) for each in inputs]
    held: ast.expr = py.item(py.attribute(py.world(), "memo"), py.constant(shelf))
    if tells and module.mode.traced:
        held = ast.IfExp(py.attribute(py.world(), "listening"), ast.Dict([], []), held)
    absent = module.shared(ABSENT, lambda: ABSENT)
    looked = [
        py.assign(_KEY, parts[0] if len(parts) == 1 else py.pack(parts)),
        py.assign(_SHELF, held),
        py.assign(_RESULT, py.method(py.name(_SHELF), "get", py.name(_KEY), absent)),
        py.when(py.compare(py.name(_RESULT), ast.IsNot(), absent), [ast.Return(py.name(_RESULT))]),
    ]
    hidden = ast.ExceptHandler(
        module.helper(TypeError), None, [py.assign(_SHELF, ast.Dict([], [])), py.assign(_KEY, absent)]
    )
    return [ast.Try(looked, [hidden], [], []), *_keeping([*body, ast.Return(None)])]


def _paid_for(module: Module, local: Local) -> ast.expr:
    """A list is gone through to be looked up."""
    value = py.name(local_name(local))
    if not list_depth(local.type):
        return value
    return ast.BoolOp(ast.And(), [value, inline_checks.scanned(module, py.name(local_name(local)))])


def _keeping(lines: list[ast.stmt]) -> list[ast.stmt]:
    """The lines, with each result put on the shelf as it is returned."""
    kept: list[ast.stmt] = []
    for line in lines:
        if isinstance(line, ast.Return):
            targets = [py.target(_RESULT), ast.Subscript(py.name(_SHELF), py.name(_KEY), ast.Store())]
            keep = ast.Assign(list(targets), line.value or py.constant(None))
            return [
                *kept,
                py.on_line(line.lineno, keep) if hasattr(line, "lineno") else keep,
                ast.Return(py.name(_RESULT)),
            ]
        for holder in line.cases if isinstance(line, ast.Match) else [line]:
            for field in ("body", "orelse"):
                if inner := getattr(holder, field, None):
                    setattr(holder, field, _keeping(inner))
        kept.append(line)
    return kept
