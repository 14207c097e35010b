"""Inlined fast paths for the commonest run-time checks, so that the usual case costs no call.

Each has the shape `x if fine(x := value) else helper(x)`, and means exactly what its helper in `runtime` means. One
scratch name serves them all, since it is read straight after it is set.
"""

import ast
from collections.abc import Callable

from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module
from rulesdsl.engine.runtime import maps, units, values
from rulesdsl.kernel.world import HEX

_SCRATCH = "x"


def _unless(fine: Callable[[ast.expr], ast.expr], value: ast.expr, slow: Callable[[ast.expr], ast.expr]) -> ast.expr:
    return ast.IfExp(fine(ast.NamedExpr(py.target(_SCRATCH), value)), py.name(_SCRATCH), slow(py.name(_SCRATCH)))


def _between(low: int, value: ast.expr, beyond: ast.expr) -> ast.expr:
    return ast.Compare(py.constant(low), [ast.LtE(), ast.Lt()], [value, beyond])


def _is_ordinary(number: ast.expr) -> ast.expr:
    return _between(1 - values.SMALL, number, py.constant(values.SMALL))


def bounded_int(module: Module, number: ast.expr) -> ast.expr:
    return _unless(_is_ordinary, number, lambda x: module.run(values.bounded_int, x))


def bounded_number(module: Module, number: ast.expr) -> ast.expr:
    def fine(x: ast.expr) -> ast.expr:
        whole = py.compare(py.attribute(x, "__class__"), ast.Is(), module.helper(int))
        return ast.BoolOp(ast.And(), [whole, _is_ordinary(py.name(_SCRATCH))])

    return _unless(fine, number, lambda x: module.run(values.bounded_number, x))


def fit_range(module: Module, number: ast.expr, low: int, high: int, holder: str) -> ast.expr:
    rest = map(py.constant, (low, high, holder))
    return _unless(
        lambda x: _between(low, x, py.constant(high + 1)), number, lambda x: module.call(values.fit_range, x, *rest)
    )


def scanned(module: Module, items: ast.expr, *, if_long: Callable[..., object] = values.scanned) -> ast.expr:
    def fine(x: ast.expr) -> ast.expr:
        return py.compare(module.call(len, x), ast.Lt(), py.constant(values.ITEMS_PER_UNIT))

    return _unless(fine, items, lambda x: module.run(if_long, x))


def item_at(module: Module, items: ast.expr, index: ast.expr) -> ast.expr:
    if not isinstance(items, ast.Name):
        return module.call(values.item_at, items, index)
    length = module.call(len, items)
    return py.item(
        items, _unless(lambda x: _between(0, x, length), index, lambda x: module.call(values.item_at, items, x))
    )


def is_on_map(unit: ast.expr) -> ast.expr:
    """Not for the table, where a unit's hex may be unknown."""
    return py.is_some(py.item(py.world(), py.cell(HEX, unit)))


def hex_of(module: Module, unit: ast.expr) -> ast.expr:
    if not isinstance(unit, ast.Name):
        return module.run(units.hex_of, unit)
    return _unless(py.is_some, py.item(py.world(), py.cell(HEX, unit)), lambda _: module.run(units.hex_of, unit))


def board(module: Module, what: str) -> ast.expr:
    return ast.BoolOp(ast.Or(), [py.attribute(py.world(), "board"), module.run(maps.board, py.constant(what))])


def paid_for(module: Module, items: ast.expr, weight: int) -> tuple[list[ast.stmt], ast.expr]:
    """As `values.metered`: the lines that pay for a loop, and the list for the loop that must come next."""
    count = module.call(len, py.name(_SCRATCH))
    work = count if weight == 1 else ast.BinOp(count, ast.Mult(), py.constant(weight))
    return [py.assign(_SCRATCH, items), *py.spend(work)], py.name(_SCRATCH)
