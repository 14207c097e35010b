"""Lowers calls of the built-in functions."""

import ast
import math
from collections.abc import Callable
from typing import Any

from rulesdsl.base.numbers import round_half_up
from rulesdsl.book import code
from rulesdsl.book.code import Native, menu_of
from rulesdsl.book.types import EnumType, KindType, ListOf, Plain, Type, is_whole, list_depth, without_none
from rulesdsl.engine.lower import comprehensions, inline_checks, least_values, path_costs
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.scope import LoweringScope
from rulesdsl.engine.lower.sharing import keys_read
from rulesdsl.engine.runtime import maps, menus, searches, tables, values

_PLAIN: dict[Native, Callable[..., Any]] = {
    Native.COUNT: len,
    Native.ABS: abs,
    Native.FLOOR: math.floor,
    Native.CEIL: math.ceil,
    Native.ROUND: round_half_up,
    Native.CLAMP: values.clamp,
    Native.LAST: values.last,
    Native.ROTATE: maps.rotate,
}
_WITH_WORLD: dict[Native, Callable[..., Any]] = {
    Native.HEX: maps.hex_named,
    Native.AREA: maps.area,
    Native.TOWARD: maps.toward,
}
_MAY_ASK: dict[Native, Callable[..., Any]] = {
    Native.ON_MAP: maps.on_map,
    Native.DISTANCE: maps.distance,
    Native.TERRAIN: maps.terrain,
    Native.FEATURES: maps.features,
}
# Each is the method of Board with the same name.
_ON_BOARD = {
    Native.BEARING, Native.ANGLE, Native.HEXSIDE, Native.SIDE_HEXES,
    Native.SIDE_TERRAINS, Native.COLUMN, Native.ROW, Native.EDGE,
}  # fmt: skip
_ON_BOARD_AT_LENGTH = {Native.WITHIN, Native.LINE, Native.CROSSED}
_BY_KEY: dict[Native, Callable[..., Any]] = {
    Native.UNIQUE: values.unique_by,
    Native.SORTED: values.sorted_by,
    Native.BEST: values.best,
}
_PARTS = {
    Native.PASSAGE_HEXES: "hexes",
    Native.PASSAGE_HEXSIDE: "hexside",
    Native.PASSAGE_SPINE: "spine",
    Native.PASSAGE_FRACTION: "fraction",
    Native.KIND: "kind",
}


def lower(scope: LoweringScope, node: code.Builtin) -> ast.expr:
    module, native = scope.module, node.native
    first = node.arguments[0] if node.arguments else None
    if first and id(first) not in scope.ready:
        if native in (Native.ANY, Native.ALL) and isinstance(first, code.Comprehension):
            return comprehensions.called(scope, first, comprehensions.GOALS[native])
        if native is Native.SUM and is_whole(node.type) and isinstance(first, code.Comprehension):
            return inline_checks.bounded_int(module, comprehensions.called(scope, first, comprehensions.Goal.SUM))
        if native in (Native.MIN, Native.MAX) and isinstance(first, code.ListOfItems) and first.items:
            return _extreme(scope, node, scope.each(first.items) if len(first.items) > 1 else [scope.lower(first)])
    if native is Native.REFUSAL and first:
        return tried(scope, first, menus.reason)
    arguments = scope.each(node.arguments)
    if native in _PLAIN:
        return module.call(_PLAIN[native], *arguments)
    if native in _WITH_WORLD:
        return module.run(_WITH_WORLD[native], *arguments)
    if native in _MAY_ASK and module.mode.table:
        return module.run(_MAY_ASK[native], scope.here(node), *arguments)
    if native in _PARTS:
        return py.attribute(arguments[0], _PARTS[native])
    if native in _ON_BOARD | _ON_BOARD_AT_LENGTH:
        board = inline_checks.board(module, f"`{native.removeprefix('side_')}`")
        result = py.method(board, native.value, *arguments)
        return module.run(values.metered, result, py.constant(1)) if native in _ON_BOARD_AT_LENGTH else result
    if native in _BY_KEY and len(arguments) > 1:
        return _by_key(scope, node, arguments)
    return _special(scope, node, arguments)


def tried(scope: LoweringScope, subject: code.Expr, how: Callable[..., Any]) -> ast.expr:
    """A test of an action, or of a whole menu."""
    deed = scope.draft(subject) if isinstance(subject, code.MenuOf) else scope.lower(subject)
    return scope.module.run(how, scope.module.actions(menu_of(subject)), scope.module.spy_on_action(deed))


def _by_key(scope: LoweringScope, node: code.Builtin, arguments: list[ast.expr]) -> ast.expr:
    key = node.arguments[1]
    terms = [py.constant(scope.module.summary.of(key).weight), py.constant(1 + list_depth(key.type))]
    if node.native is not Native.UNIQUE:
        terms.append(_order(scope, key.type) or py.constant(None))
    return scope.module.run(_BY_KEY[node.native], *arguments, *terms)


def _special(scope: LoweringScope, node: code.Builtin, arguments: list[ast.expr]) -> ast.expr:
    """The built-ins that need more than one call of a helper."""
    module = scope.module
    match node.native, node.type:
        case Native.NOT, _:
            return py.negation(arguments[0])
        case Native.NEGATE, _:
            return ast.UnaryOp(ast.USub(), arguments[0])
        case Native.HAS_MAP, _:
            return module.run(maps.insist_on_map if module.mode.watched else maps.has_map)
        case Native.ID, _:
            return arguments[0]
        case Native.INDEX, _:
            return inline_checks.item_at(module, *arguments)
        case Native.SUM, type_ if is_whole(type_):
            return inline_checks.bounded_int(module, module.call(sum, inline_checks.scanned(module, *arguments)))
        case Native.SUM, _:
            return module.run(values.total, *arguments)
        case Native.ANY | Native.ALL, _:
            return module.call(any if node.native is Native.ANY else all, inline_checks.scanned(module, *arguments))
        case Native.MIN | Native.MAX, _:
            return _extreme(scope, node, [inline_checks.not_empty(module, arguments[0], node.native.value)])
        case Native.SORTED, ListOf(item):
            return module.run(values.in_order, *arguments, _order(scope, item) or py.constant(None))
        case Native.UNIQUE, type_:
            return module.run(values.unique, *arguments, py.constant(list_depth(type_)))
        case Native.SHIFT, EnumType() as enum:
            return module.run(
                values.shift, scope.here(node), module.value(enum.members), module.ranks(enum), *arguments
            )
        case Native.SHIFT_KEY, type_:
            return module.run(tables.shift_key, scope.here(node), py.constant(type_ is Plain.ODDS), *arguments)
        case Native.OPPONENT, _:
            sides = module.schema.sides.members
            return py.item(module.shared("opponents", lambda: dict(zip(sides, sides[::-1], strict=True))), *arguments)
        case Native.EVERY, ListOf(KindType(kind)):
            return scope.reaching(scope.kind_sites(kind), inline_checks.every(module, kind))
    return _map_query(scope, node, arguments)


def _map_query(scope: LoweringScope, node: code.Builtin, arguments: list[ast.expr]) -> ast.expr:
    """The built-ins that read the map, or where units stand on it."""
    module = scope.module
    match node.native, node.type:
        case Native.HEX_OF, _:
            return inline_checks.hex_of(module, *arguments)
        case Native.ON_MAP, _:
            return inline_checks.is_on_map(*arguments)
        case Native.DISTANCE, _:
            return py.method(inline_checks.board(module, "`distance`"), "quick_distance", *arguments)
        case Native.TERRAIN, _:
            return py.item(py.attribute(inline_checks.board(module, "a hex's terrain"), "terrains"), *arguments)
        case Native.ELEVATION, _:
            return py.item(py.attribute(inline_checks.board(module, "`elevation`"), "heights"), *arguments)
        case Native.NEIGHBORS, _:
            return py.item(py.attribute(inline_checks.board(module, "`neighbors`"), "adjacent"), *arguments)
        case Native.CROSSING, _:
            crossings = py.attribute(inline_checks.board(module, "`crossing`"), "crossings")
            return py.item(py.item(crossings, arguments[0]), arguments[1])
        case Native.FEATURES, _:
            return py.item(py.attribute(inline_checks.board(module, "a hex's features"), "all_features"), *arguments)
        case Native.UNITS_IN, ListOf(KindType(kind)) if not module.mode.table:
            return inline_checks.units_in(module, arguments[0], kind)
        case Native.UNITS_IN, ListOf(KindType(kind)):
            return module.run(maps.units_in, scope.here(node), *arguments, py.constant(kind), module.family(kind))
        case Native.EVERY_HEX, _:
            return py.attribute(inline_checks.board(module, "`every(Hex)`"), "hexes")
        case native, _ if native in code.SEARCHES:
            return _search(scope, node, arguments)
    raise AssertionError(f"no code for {node.native} of type {node.type}")


def _search(scope: LoweringScope, node: code.Builtin, arguments: list[ast.expr]) -> ast.expr:
    module, cost = scope.module, node.arguments[-1]
    traits = module.summary.of(cost)
    # A move that is not priced asks nothing, and reaches nothing.
    least = (
        0 if traits.facts or module.mode.table or module.mode.covered else least_values.least_cost(module.book, cost)
    )
    origin = path_costs.origin_of(module.book, cost)
    terms = searches.Search(
        node.native.value, traits.weight, origin, keys_read(traits), least, is_whole(without_none(cost.type))
    )
    inputs = module.sharing.cost_inputs(node)
    if inputs is None:
        return module.run(searches.search, module.keep(terms), *arguments)
    read = py.pack(_input(scope, each) for each in inputs)
    return module.run(searches.shared, module.keep(terms), *arguments, py.lambda_([], read))


def _input(scope: LoweringScope, node: code.Expr) -> ast.expr:
    """A local or its field, which is not thereby covered."""
    if isinstance(node, code.Read) and node.owner:
        return py.item(py.world(), py.cell(node.slot.key, scope.lower(node.owner)))
    return scope.lower(node)


def _order(scope: LoweringScope, type_: Type) -> ast.expr | None:
    """The key to sort by, unless Python's own order is the right one."""
    if isinstance(type_, EnumType):
        return py.attribute(scope.module.ranks(type_), "get")
    if isinstance(type_, KindType):
        return py.attribute(py.world(), "order")
    return scope.module.run(maps.by_place) if type_ is Plain.HEX else None


def _extreme(scope: LoweringScope, node: code.Builtin, arguments: list[ast.expr]) -> ast.expr:
    key = _order(scope, node.type)
    function = scope.module.helper(min if node.native is Native.MIN else max)
    return ast.Call(function, arguments, [ast.keyword("key", key)] if key else [])
