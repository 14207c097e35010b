"""Type-checks calls of built-in functions, and resolves a call to a built-in or a declared routine."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import Suggestion
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.declarations.signatures import CALLABLE
from rulesdsl.book.expressions.access import terrain_type
from rulesdsl.book.expressions.calls import (
    call_action,
    call_routine,
    declared_order,
    find_callee,
    match_arguments,
    menu_of,
)
from rulesdsl.book.expressions.names import is_value, replaced_by
from rulesdsl.book.expressions.operators import infer_all, join_all, number, numeric_type
from rulesdsl.book.schema import Parameter
from rulesdsl.book.scope import Scope, faulty
from rulesdsl.book.tree_queries import noun_for
from rulesdsl.book.types import (
    DIRECTION,
    EDGE,
    EnumType,
    KindType,
    ListOf,
    Maybe,
    MenuType,
    Plain,
    Range,
    Type,
    is_fractional,
    is_numeric,
    without_none,
)
from rulesdsl.book.typing.compatibility import UNKNOWN, list_of, maybe
from rulesdsl.syntax import tree

Nodes: TypeAlias = Sequence[tree.Expr]
Typing: TypeAlias = tuple[Sequence[code.Expr], Type]  # the checked arguments, and the type of the result

_HEX, _INT, _NUMBER = Plain.HEX, Plain.INT, Plain.NUMBER
_TWO_HEXES: Mapping[str, Type] = {"a": _HEX, "b": _HEX}
_FIXED: Mapping[str, tuple[Mapping[str, Type], Type]] = {
    "any": ({"items": ListOf(Plain.BOOL)}, Plain.BOOL),
    "all": ({"items": ListOf(Plain.BOOL)}, Plain.BOOL),
    "floor": ({"x": _NUMBER}, _INT),
    "ceil": ({"x": _NUMBER}, _INT),
    "round": ({"x": _NUMBER}, _INT),
    "has_map": ({}, Plain.BOOL),
    "hex": ({"label": Plain.TEXT}, _HEX),
    "edge": ({"which": EDGE}, ListOf(_HEX)),
    "area": ({"name": Plain.TEXT}, ListOf(_HEX)),
    "distance": (_TWO_HEXES, _INT),
    "neighbors": ({"h": _HEX}, ListOf(_HEX)),
    "within": ({"h": _HEX, "n": _INT}, ListOf(_HEX)),
    "toward": ({"h": _HEX, "d": DIRECTION}, Maybe(_HEX)),
    "rotate": ({"d": DIRECTION, "n": _INT}, DIRECTION),
    "bearing": (_TWO_HEXES, Range(0, 23)),
    "angle": ({"a": _HEX, "at": _HEX, "b": _HEX}, Range(0, 180)),
    "line": (_TWO_HEXES, ListOf(Plain.PASSAGE)),
    "crossed": (_TWO_HEXES, ListOf(Plain.PASSAGE)),
    "hexside": (_TWO_HEXES, Plain.HEXSIDE),
}
_HABITS = {"len": "count", "length": "count", "neighbours": "neighbors", "int": "floor", "sort": "sorted"}


def infer_call(scope: Scope, node: tree.Call, hint: Type | None) -> code.Expr:
    """Only what can be called is looked for, so a local or state named `count` does not hide the function."""
    name = node.callee
    if isinstance(name, tree.Attribute):
        return call_action(scope, name, node)
    values = [argument.value for argument in node.arguments]
    if not isinstance(name, tree.Name):
        scope.reject(scope.infer(name), "only a name can be called", "check for a missing operator or comma.")
    elif callee := (replaced_by(scope) if name.text == "base" else None) or find_callee(scope, name):
        return call_routine(scope, callee, name, node)
    elif name.text in scope.faults.excused:
        pass
    elif name.text in _FIXED or name.text in _VARIED:
        return _call_native(scope, name, node, hint)
    else:
        _report_uncallable(scope, name)
    return faulty(node.span, *scope.skim(values))


def _report_uncallable(scope: Scope, name: tree.Name) -> None:
    text, symbol = name.text, scope.symtab.stack.find(name.text, scope.layer)
    scope.refer(name.span, symbol)
    missing = f"there is no `{text}` to call"
    if symbol and isinstance(symbol.node, tree.Kind):
        message = f"`{text}` is {noun_for(symbol.node)}"
        scope.faults.error(Code.TYPE_MISMATCH, message, name.span, "not callable", fix=f"write `new {text}(…)`.")
    elif symbol or is_value(scope, text):
        fix = "leave out the brackets; an index takes square ones."
        scope.faults.error(Code.TYPE_MISMATCH, f"`{text}` cannot be called", name.span, "not a function", fix=fix)
    elif text == "base":
        fix = "use it in an `override` of a whole declaration, or as a line of its own in an `override step`."
        message = "there is nothing here for `base` to call"
        scope.faults.error(Code.MISPLACED, message, name.span, "nothing is replaced", fix=fix)
    elif text in ("print", "echo"):
        scope.faults.unknown(missing, name, (), fix='to tell the players something, write `say "…"`.')
    elif text in _HABITS:
        scope.faults.unknown(missing, name, (), fix=Suggestion(_HABITS[text]))
    else:
        known = itertools.chain(scope.symtab.stack.named(scope.layer, *CALLABLE), _FIXED, _VARIED)
        scope.faults.unknown(missing, name, known, fix="declare it, as a `define` or a `flowchart`.")


def _call_native(scope: Scope, name: tree.Name, node: tree.Call, hint: Type | None) -> code.Expr:
    native, arguments = Native(name.text), node.arguments
    if native in (Native.MIN, Native.MAX) and len(arguments) > 1 and not any(each.name for each in arguments):
        items = [
            scope.present(each, f"`{native}` needs values")
            for each in infer_all(scope, [a.value for a in arguments], hint)
        ]
        item = join_all(scope, items, f"the arguments of `{native}`")
        gathered = code.ListOfItems(tuple(items), span=node.span, type=list_of(item))
        return code.Builtin(native, (gathered,), span=node.span, type=_extreme_type(scope, gathered, item, native))
    names = list(_FIXED[native][0]) if native in _FIXED else _VARIED[native][0].split()
    parameters = [Parameter(each.rstrip("?"), UNKNOWN, optional=each.endswith("?")) for each in names]
    matched = match_arguments(scope, name, parameters, arguments)
    if matched is None:
        return faulty(node.span)
    with declared_order(scope, matched) as in_order:
        nodes = [value for _, value in in_order]
        if native in _FIXED:
            wanted, type_ = _FIXED[native]
            checked: Sequence[code.Expr] = _fixed(scope, native, nodes, *wanted.values())
        else:
            checked, type_ = _VARIED[native][1](scope, native, nodes, hint)
    if native is Native.EVERY and isinstance(type_, ListOf) and isinstance(type_.item, EnumType):
        return code.Literal(type_.item.members, span=node.span, type=type_)
    if native is Native.EVERY and type_ == ListOf(_HEX):
        native = Native.EVERY_HEX
    elif native is Native.CROSSING:
        type_ = list_of(terrain_type(scope, name))
    elif native is Native.OPPONENT:
        _check_two_sides(scope, name)
    return code.Builtin(native, tuple(checked), span=node.span, type=type_)


def _fixed(scope: Scope, native: Native, nodes: Nodes, *wanted: Type) -> list[code.Expr]:
    checked = []
    for node, type_ in zip(nodes, wanted, strict=False):
        checked.append(scope.coerce(scope.infer(node, type_), type_, f"this argument of `{native}`"))
    return checked


def _check_two_sides(scope: Scope, name: tree.Name) -> None:
    sides = scope.symtab.sides.type.members
    if len(sides) != 2 and "sides" not in scope.faults.excused:
        fix = "declare two, as in `sides red, blue`." if len(sides) < 2 else "write a define that says who is meant."
        label = f"this rulebook has {counted(len(sides), 'side')}: {listing(sides)}"
        scope.faults.error(Code.MISPLACED, "`opponent` needs exactly two sides", name.span, label, fix=fix)


def _count(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    return [scope.items(nodes[0], "`count`")[0]], _INT


def _sum(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], "`sum`")
    if is_numeric(item) or items.type == ListOf(UNKNOWN):
        return [items], _NUMBER if is_fractional(item) else _INT
    return [
        scope.reject(items, "`sum` needs a list of numbers", _sift_fix(item, "to count items, use `count`."))
    ], UNKNOWN


def _sift_fix(item: Type, otherwise: str) -> str:
    return "leave out what is none: `[x for x in … if x != none]`." if isinstance(item, Maybe) else otherwise


def _extreme(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], f"`{native}`", hint)
    return [items], _extreme_type(scope, items, item, native)


def _extreme_type(scope: Scope, items: code.Expr, item: Type, native: Native) -> Type:
    if is_numeric(item) or isinstance(item, EnumType) or item is UNKNOWN:
        return item
    fix = _sift_fix(item, f"say what to compare, as in `{native}(x.size for x in …)`.")
    return scope.reject(items, f"`{native}` needs numbers or members of an enum", fix).type


def _sorted(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], "`sorted`", hint.item if isinstance(hint, ListOf) else None)
    if len(nodes) > 1:
        return [items, _ordered_key(scope, native, nodes[1], item)], items.type
    if _has_order(item):
        return [items], items.type
    need = "`sorted` needs numbers, members, texts, hexes or units"
    return [scope.reject(items, need, _sift_fix(item, "say what to sort by: `sorted(…, x => key)`."))], UNKNOWN


def _has_order(type_: Type) -> bool:
    return is_numeric(type_) or isinstance(type_, EnumType | KindType) or type_ in (Plain.TEXT, _HEX, UNKNOWN)


def _unique(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], "`unique`", hint.item if isinstance(hint, ListOf) else None)
    return [items, *(_key(scope, native, node, item) for node in nodes[1:])], items.type


def _best(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], "`best`", hint)
    return [items, _ordered_key(scope, native, nodes[1], item)], item


def _last(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    items, item = scope.items(nodes[0], "`last`", hint)
    return [items], item


def _key(scope: Scope, native: Native, node: tree.Expr, item: Type) -> code.Expr:
    if not isinstance(node, tree.Lambda) or len(node.parameters) != 1:
        message = f"`{native}` needs what to compare each item by"
        fix = "write it as `x => key`, such as `u => u.strength`."
        scope.faults.error(Code.ARGUMENTS, message, node.span, "not a key of one item", fix=fix)
        return faulty(node.span, *scope.skim([node]))
    return _lambda(scope, node, item, scope.infer)


def _ordered_key(scope: Scope, native: Native, node: tree.Expr, item: Type) -> code.Expr:
    key = _key(scope, native, node, item)
    type_ = key.type
    if _has_order(type_) or type_ is Plain.BOOL or (isinstance(type_, ListOf) and is_numeric(type_.item)):
        return key
    need = f"the key of `{native}` must be a number, member, text, hex, unit, Bool or list of numbers"
    fix = "give something that has an order."
    if isinstance(type_, Maybe):
        fix = "leave out the items whose key is none, or use a define that gives them a value."
    return scope.reject(key.body if isinstance(key, code.Lambda) else key, need, fix)


def _lambda(scope: Scope, node: tree.Lambda, given: Type, check: Callable[[tree.Expr], code.Expr]) -> code.Expr:
    facts = scope.facts
    with scope.nested(), scope.pure("a lambda"):
        parameters = tuple(scope.declare(name, given) for name in node.parameters)
        body = check(node.body)
    scope.facts = facts
    return code.Lambda(parameters, body, span=node.span, type=body.type)


def _numbers(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    checked = [number(scope, scope.infer(node), f"`{native}`") for node in nodes]
    return checked, numeric_type(*checked)


def _shift(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    member = scope.present(scope.infer(nodes[0], hint), "`shift` needs a member")
    if not isinstance(member.type, EnumType):
        fix = "to shift a number along a table's columns, write `shift` within the call: `crt(shift(odds, 1), die)`."
        if member.type is Plain.TEXT:
            fix = "write a member's name between backticks, not quotes."
        member = scope.reject(member, "`shift` needs a member of an enum", fix)
    return [member, *_fixed(scope, native, nodes[1:], _INT)], member.type


def _opponent(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    return _fixed(scope, native, nodes, scope.symtab.sides.type), scope.symtab.sides.type


def _crossing(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    return _fixed(scope, native, nodes, _HEX, _HEX), UNKNOWN


def _type_argument(scope: Scope, node: tree.Expr, need: str, accepts: Callable[[Type], bool]) -> Type:
    type_ = scope.symtab.named_type(node, scope.layer) if isinstance(node, tree.Name) else None
    if type_ is UNKNOWN or (type_ and accepts(type_)):
        return type_
    scope.faults.error(Code.ARGUMENTS, need, node.span, "not one", fix="write the name that it is declared by.")
    return UNKNOWN


def _every(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    def listed(type_: Type) -> bool:
        return isinstance(type_, KindType | EnumType) or type_ is _HEX

    need = "`every` needs a unit kind, a record, an enum, `Side` or `Hex`"
    return [], list_of(_type_argument(scope, nodes[0], need, listed))


def _units_in(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    def placed(type_: Type) -> bool:
        return isinstance(type_, KindType) and scope.symtab.is_placed(type_.name)

    place = _fixed(scope, native, nodes, _HEX)
    return place, list_of(_type_argument(scope, nodes[1], "`units_in` needs a unit kind", placed))


def _trace(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    """A search for a goal."""
    checked = [_end(scope, native, nodes[0]), _end(scope, native, nodes[1]), _cost(scope, native, nodes[2])]
    if native is not Native.PATH_COST:
        return checked, Maybe(ListOf(_HEX) if native is Native.PATH else _HEX)
    inner = without_none(checked[-1].type)
    return checked, maybe(_NUMBER if is_fractional(inner) else UNKNOWN if inner is UNKNOWN else _INT)


def _flood(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    """A search as far as a budget goes."""
    start, budget = _end(scope, native, nodes[0]), scope.infer(nodes[1], _NUMBER)
    wanted = Maybe(_NUMBER) if scope.symtab.fits(budget.type, Maybe(_NUMBER)) else _NUMBER
    checked = [start, scope.coerce(budget, wanted, f"this argument of `{native}`"), _cost(scope, native, nodes[2])]
    return checked, ListOf(_HEX if native is Native.REACHABLE else ListOf(_HEX))


def _end(scope: Scope, native: Native, node: tree.Expr) -> code.Expr:
    """One hex, or any of a list."""
    end = scope.infer(node, _HEX)
    wanted = ListOf(_HEX) if isinstance(without_none(end.type), ListOf) else _HEX
    return scope.coerce(end, wanted, f"this argument of `{native}`")


def _cost(scope: Scope, native: Native, node: tree.Expr) -> code.Expr:
    if not isinstance(node, tree.Lambda) or len(node.parameters) != 2:
        message = f"`{native}` needs the cost of a move from one hex to the next"
        scope.faults.error(
            Code.ARGUMENTS, message, node.span, "not a cost of two hexes", fix="write it as `(a, b) => cost`."
        )
        return faulty(node.span, *scope.skim([node]))
    return _lambda(scope, node, _HEX, lambda body: scope.coerce(scope.infer(body), Maybe(_NUMBER), "a cost"))


def _refusal(scope: Scope, native: Native, nodes: Nodes, hint: Type | None) -> Typing:
    subject = menu_of(scope, nodes[0]) or scope.present(scope.infer(nodes[0]), "`refusal` needs an action")
    if not isinstance(subject.type, MenuType):
        subject = scope.reject(subject, "`refusal` needs an action or a menu", "write `refusal(Menu(…).action(…))`.")
    return [subject], Maybe(Plain.TEXT)


# The names of the parameters, with `?` after one that may be left out.
_VARIED: Mapping[str, tuple[str, Callable[[Scope, Native, Nodes, Type | None], Typing]]] = {
    "count": ("items", _count),
    "sum": ("items", _sum),
    "min": ("items", _extreme),
    "max": ("items", _extreme),
    "sorted": ("items key?", _sorted),
    "unique": ("items key?", _unique),
    "best": ("items key", _best),
    "last": ("items", _last),
    "abs": ("x", _numbers),
    "clamp": ("x low high", _numbers),
    "shift": ("member n", _shift),
    "opponent": ("side", _opponent),
    "crossing": ("a b", _crossing),
    "every": ("kind", _every),
    "units_in": ("h kind", _units_in),
    "path_cost": ("a b cost", _trace),
    "path": ("a goal cost", _trace),
    "nearest": ("a goals cost", _trace),
    "reachable": ("a budget cost", _flood),
    "routes": ("a budget cost", _flood),
    "refusal": ("action", _refusal),
}
