"""Inlined fast paths for the commonest run-time checks, so that the usual case costs no call.

Each has the shape `x if fine(x := value) else helper(x)`, and means exactly what its helper in `runtime` means. One
scratch name serves them all, since it is read straight after it is set.
"""

import ast
from collections.abc import Callable

from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module
from rulesdsl.engine.memo import RECORD_ROSTERS, UNIT_ROSTERS
from rulesdsl.engine.runtime import maps, units, values
from rulesdsl.kernel.world import ABSENT, HEX, KIND, STACK

_SCRATCH, _UNIT = "x", "unit"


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


def product_unless_zero(left: ast.expr, right: ast.expr) -> ast.expr:
    """`right` must be such that nobody could tell that it was not worked out."""
    return if_any(left, lambda x: ast.BinOp(x, ast.Mult(), right), py.constant(0))


def fit_range(module: Module, number: ast.expr, low: int, high: int, holder: str) -> ast.expr:
    rest = map(py.constant, (low, high, holder))
    return _unless(
        lambda x: _between(low, x, py.constant(high + 1)), number, lambda x: module.call(values.fit_range, x, *rest)
    )


def scanned(module: Module, items: ast.expr, *, long: Callable[..., object] = values.scanned) -> ast.expr:
    return if_long(module, items, values.ITEMS_PER_UNIT, lambda x: module.run(long, x))


def not_empty(module: Module, items: ast.expr, name: str) -> ast.expr:
    def fine(x: ast.expr) -> ast.expr:
        return _between(1, module.call(len, x), py.constant(values.ITEMS_PER_UNIT))

    return _unless(fine, items, lambda x: module.run(values.not_empty, x, py.constant(name)))


def sized(module: Module, items: ast.expr) -> ast.expr:
    """Of a list that holds no lists."""
    return if_long(module, items, values.ITEMS_PER_UNIT, lambda x: module.run(values.sized, x, py.constant(1)))


def if_long(module: Module, items: ast.expr, least: int, slow: Callable[[ast.expr], ast.expr]) -> ast.expr:
    return _unless(lambda x: py.compare(module.call(len, x), ast.Lt(), py.constant(least)), items, slow)


def if_any(items: ast.expr, then: Callable[[ast.expr], ast.expr], otherwise: ast.expr) -> ast.expr:
    return ast.IfExp(ast.NamedExpr(py.target(_SCRATCH), items), then(py.name(_SCRATCH)), otherwise)


def is_kind(module: Module, unit: ast.expr, kind: str) -> ast.expr:
    named = py.item(py.world(), py.cell(KIND, py.name(_SCRATCH)))
    return _is_some_and(unit, py.compare(named, ast.In(), module.family(kind)))


def is_action(deed: ast.expr, kind: str | None) -> ast.expr:
    if kind is None:
        return py.is_some(deed)
    return _is_some_and(deed, py.compare(py.attribute(py.name(_SCRATCH), "kind"), ast.Eq(), py.constant(kind)))


def _is_some_and(value: ast.expr, test: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), [py.is_some(ast.NamedExpr(py.target(_SCRATCH), value)), test])


def every(module: Module, kind: str) -> ast.expr:
    shelf = py.constant(UNIT_ROSTERS if module.schema.kinds[kind].placed else RECORD_ROSTERS)
    known = py.method(py.item(py.attribute(py.world(), "memo"), shelf), "get", py.constant(kind))
    return ast.BoolOp(ast.Or(), [known, module.run(units.every, shelf, py.constant(kind), module.family(kind))])


def units_in(module: Module, hex_: ast.expr, kind: str) -> ast.expr:
    """Not for the table. Most hexes are empty, and in many games every unit on the map is of the kind."""
    stack = py.item(py.world(), py.cell(STACK, hex_))
    if any(each.placed and name not in module.schema.family(kind) for name, each in module.schema.kinds.items()):
        narrowed = module.run(units.of_kinds, py.name(_SCRATCH), module.family(kind))
        stack = ast.BoolOp(ast.And(), [ast.NamedExpr(py.target(_SCRATCH), stack), narrowed])
    return ast.BoolOp(ast.And(), [board(module, "`units_in`"), stack])


def looked_up(module: Module, table: ast.expr, arguments: ast.expr, unless: list[ast.expr]) -> ast.stmt:
    """Return a cell of a table that has been read before."""
    absent = module.shared(ABSENT, lambda: ABSENT)
    known = ast.NamedExpr(py.target(_SCRATCH), py.method(py.attribute(table, "known"), "get", arguments, absent))
    tests = [*map(py.negation, unless), py.compare(known, ast.IsNot(), absent)]
    return py.when(ast.BoolOp(ast.And(), tests) if unless else tests[0], [ast.Return(py.name(_SCRATCH))])


def item_at(module: Module, items: ast.expr, index: ast.expr) -> ast.expr:
    if not isinstance(items, ast.Name):
        return module.call(values.item_at, items, index)
    if isinstance(index, ast.Constant) and index.value == 0:
        return ast.IfExp(items, py.item(items, index), module.call(values.item_at, items, index))
    length = module.call(len, items)
    return py.item(
        items, _unless(lambda x: _between(0, x, length), index, lambda x: module.call(values.item_at, items, x))
    )


def is_on_map(unit: ast.expr) -> ast.expr:
    """Not for the table, where a unit's hex may be unknown."""
    return py.is_some(py.item(py.world(), py.cell(HEX, unit)))


def hex_of(module: Module, unit: ast.expr) -> ast.expr:
    named = unit if isinstance(unit, ast.Name) else py.name(_UNIT)
    read = py.item(py.world(), py.cell(HEX, unit if named is unit else ast.NamedExpr(py.target(_UNIT), unit)))
    return _unless(py.is_some, read, lambda _: module.run(units.hex_of, named))


def board(module: Module, what: str) -> ast.expr:
    return ast.BoolOp(ast.Or(), [py.attribute(py.world(), "board"), module.run(maps.board, py.constant(what))])


def paid_for(module: Module, items: ast.expr, weight: int) -> tuple[list[ast.stmt], ast.expr]:
    """As `values.metered`: the lines that pay for a loop, and the list for the loop that must come next."""
    count = module.call(len, py.name(_SCRATCH))
    work = count if weight == 1 else ast.BinOp(count, ast.Mult(), py.constant(weight))
    return [py.assign(_SCRATCH, items), *py.spend(work)], py.name(_SCRATCH)
