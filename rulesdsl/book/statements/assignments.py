"""Type-checks `let`, `=`, `+=` and `-=`."""

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.expressions.access import attribute_as_declared, per_state
from rulesdsl.book.expressions.names import find_state, report_per
from rulesdsl.book.expressions.operators import combine
from rulesdsl.book.scope import Scope
from rulesdsl.book.tree_queries import quoted
from rulesdsl.book.types import KindType, ListOf, Maybe, MenuType, Plain, Type, innermost, is_numeric, without_none
from rulesdsl.book.typing import narrowing
from rulesdsl.book.typing.compatibility import UNKNOWN, may_be_none, widened
from rulesdsl.kernel.world import REMOVED
from rulesdsl.syntax import tree


def check_let(scope: Scope, node: tree.Let, *, layer: str = "", shared: bool = False) -> code.Let:
    if node.type:
        type_ = scope.symtab.resolve(node.type, scope.layer)
        value = scope.need(node.value, type_, f"`{node.name.text}`")
    else:
        value = scope.infer(node.value)
        type_ = widened(value.type)
        if type_ is not UNKNOWN and innermost(type_) in (UNKNOWN, Plain.NONE):
            example = "maybe Int" if type_ is Plain.NONE else "list of Int"
            fix = f"say what it will hold, as in `let {node.name.text}: {example} = …`."
            message = f"the type of `{node.name.text}` cannot be told from {quoted(value.span)}"
            scope.faults.error(Code.TYPE_MISMATCH, message, node.name.span, "a type is needed", fix=fix)
            type_ = UNKNOWN
    local = scope.declare(node.name, type_, layer=layer, shared=shared)
    scope.facts = narrowing.forget_local(scope.facts, local)
    _learn_from(scope, code.Variable(local, span=node.name.span, type=type_), value.type)
    return code.Let(local, value, span=node.span)


def _learn_from(scope: Scope, place: code.Place, stored: Type) -> None:
    inner = without_none(stored)
    if may_be_none(stored) or place.type is UNKNOWN:
        return
    known = inner if isinstance(inner, KindType | MenuType) else without_none(place.type)
    if known != place.type:
        scope.facts = scope.knowing(scope.facts, place, known)


def check_assign(scope: Scope, node: tree.Assign) -> list[code.Stmt]:
    found = _target(scope, node.target)
    if found is None:
        scope.skim([node.value])
        return []
    place, indexes, wanted = found
    if isinstance(place, code.Read):
        scope.effect(f"change {quoted(place.span)}", node.span)
    holder = f"`{place.slot.name if isinstance(place, code.Read) else place.local.name}`"
    holder = f"an item of {holder}" if indexes else holder
    old = _current(scope, place, indexes, node) if node.operator != "=" else None
    calm = scope.disturbances
    value = scope.infer(node.value, wanted)
    disturbed = scope.disturbances != calm
    lets: list[code.Stmt] = []
    pinned = place
    if disturbed or (old and code.has_effects((place, *indexes))):
        if isinstance(place, code.Read) and place.owner:
            pinned = attrs.evolve(place, owner=_pin(scope, place.owner, lets))
        indexes = [_pin(scope, index, lets) for index in indexes]
    if old:
        old = _with_parts(old, pinned, indexes)
        value = combine(scope, Operator(node.operator[0]), old, value, node.span)
        if node.operator == "-=" and isinstance(old.type, ListOf) and value.type is not UNKNOWN:
            value = attrs.evolve(value, type=old.type)
    value = scope.coerce(value, wanted, holder)
    if indexes and disturbed:
        scope.present(scope.narrowed(place), "an index needs a list")
    if isinstance(place, code.Read):
        scope.forget_computed(node.span)
    if not indexes:
        _note_store(scope, place, value.type, node, aimed=not lets)
    return [*lets, code.Assign(pinned, value, tuple(indexes), span=node.span)]


def _note_store(scope: Scope, place: code.Place, stored: Type, node: tree.Assign, *, aimed: bool) -> None:
    """`aimed` is false if the place as written may no longer be the one that was stored to."""
    if isinstance(place, code.Variable):
        scope.facts = narrowing.forget_local(scope.facts, place.local)
        if place.local.number in scope.skippable:
            scope.facts = narrowing.learn(scope.facts, narrowing.has_value(place.local), Plain.BOOL)
    else:
        bit = scope.writes.slot_bit(place.slot.key)
        if not isinstance(stored, ListOf) and not is_numeric(stored) and stored not in (Plain.TEXT, Plain.BOOL):
            scope.disturb(lambda: bit, node.span)
        owner = place.owner and narrowing.path_of(place.owner, scope.writes)
        aimed = aimed and not (owner and owner.depends & bit)  # as in `a.next.next = b`, where `a.next` may be `a`
    if aimed:
        _learn_from(scope, place, stored)


def _pin(scope: Scope, expr: code.Expr, lets: list[code.Stmt]) -> code.Expr:
    """Work a part of the target out once, and before the value."""
    if isinstance(expr, code.Variable | code.Literal):
        return expr
    local = scope.new_local("", expr.type, None)
    lets.append(code.Let(local, expr, span=expr.span))
    return code.Variable(local, span=expr.span, type=expr.type)


def _as_value(scope: Scope, place: code.Place) -> code.Expr:
    if isinstance(place, code.Variable):
        return scope.infer(tree.Name(place.local.name, span=place.span))
    return scope.narrowed(place)


def _current(scope: Scope, place: code.Place, indexes: list[code.Expr], node: tree.Assign) -> code.Expr:
    """The target as a value, for `+=` and `-=`."""
    expr = _as_value(scope, place)
    for index in indexes:
        item = without_none(expr.type)
        type_ = item.item if isinstance(item, ListOf) else UNKNOWN
        expr = code.Builtin(Native.INDEX, (expr, index), span=node.target.span, type=type_)
    return scope.present(expr, f"`{node.operator}` needs a value to start from")


def _with_parts(old: code.Expr, place: code.Place, indexes: list[code.Expr]) -> code.Expr:
    if isinstance(old, code.Builtin):
        return attrs.evolve(old, arguments=(_with_parts(old.arguments[0], place, indexes[:-1]), indexes[-1]))
    return attrs.evolve(place, type=old.type)


def _target(scope: Scope, node: tree.Expr) -> tuple[code.Place, list[code.Expr], Type] | None:
    """The place, the indexes into it, and the type that is stored there."""
    place: code.Expr | None
    if isinstance(node, tree.Index):
        place = per_state(scope, node)
        if place is None:
            return _item(scope, node)
    elif isinstance(node, tree.Attribute):
        place = attribute_as_declared(scope, node)
    elif isinstance(node, tree.Name) and (local := scope.find_local(node.text)) and local.span:
        scope.refer(node.span, None, local.span)
        place = code.Variable(local, span=node.span, type=local.type)
    elif isinstance(node, tree.Name) and (state := find_state(scope, node)):
        if state.slot.per:
            report_per(scope, state, node.span)
            return None
        place = code.Read(state.slot, None, span=node.span, type=state.slot.type)
    else:
        usual = scope.if_unknown
        if isinstance(node, tree.Name):
            scope.if_unknown = f"a new name is introduced with `let`: write `let {node.text} = …`."
        _report_fixed(scope, scope.infer(node))
        scope.if_unknown = usual
        return None
    if isinstance(place, code.Builtin) and place.native is Native.HEX_OF:
        entry = scope.symtab.slot_of(str(place.arguments[0].type), "hex")
        assert entry is not None
        place = code.Read(entry.slot, place.arguments[0], span=node.span, type=Maybe(Plain.HEX))
    if isinstance(place, code.Variable) or (isinstance(place, code.Read) and place.slot.key != REMOVED):
        return place, [], place.type
    _report_fixed(scope, place)
    return None


def _item(scope: Scope, node: tree.Index) -> tuple[code.Place, list[code.Expr], Type] | None:
    found = _target(scope, node.owner)
    if found is None or found[2] is UNKNOWN:
        scope.skim([node.index])
        return None
    place, indexes, type_ = found
    holder = code.ListOfItems((), span=node.owner.span, type=type_) if indexes else _as_value(scope, place)
    items = scope.present(holder, "an index needs a list")
    index = scope.need(node.index, Plain.INT, "an index")
    if isinstance(items.type, ListOf):
        return place, [*indexes, index], items.type.item
    scope.reject(items, "an index needs a list", "leave out the `[…]`.")
    return None


def _report_fixed(scope: Scope, target: code.Expr) -> None:
    if target.type is UNKNOWN:
        return
    label, fix = "not a local, field, marker or state", "store the value in a `let` or a `state`."
    match target:
        case code.Call(name) if scope.writes.is_computed(name):
            label, fix = "a computed field", "change the fields that it is worked out from."
        case code.Call():
            label, fix = "it never changes", "to change it in play, declare it as a `state`."
        case code.Read():
            label, fix = "it follows from `remove`", "write `remove unit`; giving a unit a hex brings it back."
        case code.Builtin(Native.ON_MAP):
            label, fix = "it follows from `hex`", "assign a hex to `hex`, or `none` to lift the unit off the map."
        case code.Builtin(Native.ID):
            label, fix = "a unit keeps its id", "add a field of your own."
        case code.Builtin(
            Native.TERRAIN | Native.FEATURES | Native.ELEVATION | Native.COLUMN | Native.ROW | Native.SIDE_TERRAINS
        ):
            label, fix = "the map is fixed", "declare a `marker` on `Hex` or `Hexside`."
        case code.AttributeOf():
            label, fix = "a chart is fixed", "keep what changes in a field or a `state`."
    scope.faults.error(Code.MISPLACED, f"{quoted(target.span)} cannot be assigned", target.span, label, fix=fix)
