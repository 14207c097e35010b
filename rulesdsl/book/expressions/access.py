"""Type-checks `a.b` and `a[i]`: fields, markers, attributes, an action's arguments, and items."""

from collections.abc import Iterable, Mapping

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import Fix
from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.editor.cursor import CURSOR
from rulesdsl.book.expressions.names import enums_with, find_state, is_value, member_of, result_of
from rulesdsl.book.scope import Scope, faulty
from rulesdsl.book.symbol_table import EnumEntry, SlotEntry, SymbolTable
from rulesdsl.book.tree_queries import quoted, some_of
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, MenuType, Plain, Type
from rulesdsl.book.typing.compatibility import UNKNOWN, list_of
from rulesdsl.syntax import tree

# A type of None stands for that of the terrain chart, which differs from book to book.
_OF_UNIT: Mapping[str, tuple[Native, Type | None]] = {
    "id": (Native.ID, Plain.TEXT),
    "hex": (Native.HEX_OF, Plain.HEX),
    "on_map": (Native.ON_MAP, Plain.BOOL),
}
_OF_PLAIN: Mapping[Plain, Mapping[str, tuple[Native, Type | None]]] = {
    Plain.HEX: {
        "terrain": (Native.TERRAIN, None),
        "features": (Native.FEATURES, None),
        "elevation": (Native.ELEVATION, Plain.INT),
        "column": (Native.COLUMN, Plain.INT),
        "row": (Native.ROW, Plain.INT),
    },
    Plain.HEXSIDE: {"hexes": (Native.SIDE_HEXES, ListOf(Plain.HEX)), "terrains": (Native.SIDE_TERRAINS, None)},
    Plain.PASSAGE: {
        "hexes": (Native.PASSAGE_HEXES, ListOf(Plain.HEX)),
        "hexside": (Native.PASSAGE_HEXSIDE, Maybe(Plain.HEXSIDE)),
        "spine": (Native.PASSAGE_SPINE, Plain.BOOL),
        "fraction": (Native.PASSAGE_FRACTION, Plain.NUMBER),
    },
}


def infer_attribute(scope: Scope, node: tree.Attribute, hint: Type | None) -> code.Expr:
    return scope.narrowed(attribute_as_declared(scope, node))


def attribute_as_declared(scope: Scope, node: tree.Attribute) -> code.Expr:
    hint = None
    if isinstance(node.owner, tree.Name) and not is_value(scope, node.owner.text):
        named = scope.symtab.find_type(node.owner, scope.layer)
        if isinstance(named, EnumType):
            if node.name.text == CURSOR:
                scope.faults.sight.wanted = named
            return member_of(scope, scope.symtab.entry_of(named), node.name, node.span)
        having = [each for each in enums_with(scope, node.owner.text) if _column(scope, each, node.name.text)]
        hint = having[0].type if len(having) == 1 else None
    owner = scope.present(scope.infer(node.owner, hint), f"none has no `{node.name.text}`")
    if node.name.text == CURSOR:
        scope.faults.sight.owner = owner.type
    match owner.type:
        case Plain.UNKNOWN:
            return faulty(node.span, owner)
        case KindType(kind):
            return _of_kind(scope, owner, kind, node)
        case EnumType():
            return _of_member(scope, owner, scope.symtab.entry_of(owner.type), node)
        case MenuType():
            return _of_action(scope, owner, owner.type, node)
        case Plain() if owner.type in _OF_PLAIN:
            natives, markers = _OF_PLAIN[owner.type], scope.symtab.fields.get(owner.type, {})
            found = _read(scope, owner, markers.get(node.name.text), node) or _native(scope, owner, natives, node)
            return found or _missing(scope, owner, node, [*natives, *markers])
        case ListOf():
            fix = f"take each item in turn: `[each.{node.name.text} for each in …]`; its length is `count(…)`."
            return _missing(scope, owner, node, (), fix)
        case _:
            return _missing(scope, owner, node, ())


def built_in_fields(symtab: SymbolTable, owner: Type) -> dict[str, Type]:
    """The types of the fields that no rulebook declares, for an editor to show."""
    if isinstance(owner, MenuType):
        return {each.name: each.type for each in symtab.callees[str(owner)].signature.parameters}
    natives = _OF_PLAIN.get(owner, {}) if isinstance(owner, Plain) else _OF_UNIT
    slots = symtab.slots_of(owner.name) if isinstance(owner, KindType) else {}
    return {name: entry.slot.type for name, entry in slots.items()} | {
        name: type_ for name, (_, type_) in natives.items() if type_
    }


def terrain_type(scope: Scope, node: tree.Node) -> Type:
    entry = scope.symtab.terrain
    if entry and entry.symbol and scope.symtab.sees(scope.layer, entry.symbol.layer, entry.symbol.name):
        scope.refer(node.span, entry.symbol)
        return entry.type
    if not scope.faults.excused:
        fix = "declare one: `terrain Terrain:`, with a row for each terrain."
        message = "this rulebook has no terrain chart"
        scope.faults.error(Code.UNKNOWN_NAME, message, node.span, "this reads the terrain", fix=fix)
    return UNKNOWN


def _native(
    scope: Scope, owner: code.Expr, natives: Mapping[str, tuple[Native, Type | None]], node: tree.Attribute
) -> code.Expr | None:
    if node.name.text not in natives:
        return None
    native, type_ = natives[node.name.text]
    if type_ is None:
        type_ = terrain_type(scope, node.name)
        type_ = type_ if native is Native.TERRAIN else list_of(type_)
    return code.Builtin(native, (owner,), span=node.span, type=type_)


def _read(scope: Scope, owner: code.Expr, entry: SlotEntry | None, node: tree.Attribute) -> code.Expr | None:
    if entry is None or not scope.symtab.sees(scope.layer, entry.layer, node.name.text):
        return None
    scope.refer(node.name.span, entry.symbol, entry.slot.about.span)
    return code.Read(entry.slot, owner, span=node.span, type=entry.slot.type)


def _of_kind(scope: Scope, owner: code.Expr, kind: str, node: tree.Attribute) -> code.Expr:
    symtab, name = scope.symtab, node.name.text
    natives = _OF_UNIT if symtab.is_placed(kind) else {"id": _OF_UNIT["id"]}
    if found := _native(scope, owner, natives, node) or _read(scope, owner, symtab.slot_of(kind, name), node):
        return found
    computed = symtab.computed_of(kind, scope.layer)
    if entry := computed.get(name):
        scope.refer(node.name.span, None, entry.slot.about.span)
        type_ = result_of(scope, symtab.callees[entry.symbol.name])
        return code.Call(entry.symbol.name, (code.Argument(0, owner),), effect=False, span=node.span, type=type_)
    if not scope.faults.excused.isdisjoint(symtab.lineages[kind]):
        return faulty(node.span, owner)
    heirs = (each for each in symtab.family(kind) if each != kind)
    having = [each for each in heirs if name in symtab.fields[each] or name in symtab.computed[each]]
    if having:
        return _missing(scope, owner, node, (), f"test it first, with `if {_spelt(owner)} is {having[0]}`.")
    if name in _OF_UNIT:
        return _missing(scope, owner, node, (), f"a record has no place: declare `unit {kind}` instead.")
    seen = [field for field, entry in symtab.slots_of(kind).items() if symtab.sees(scope.layer, entry.layer)]
    return _missing(scope, owner, node, dict.fromkeys([*natives, *seen, *computed]))


def _column(scope: Scope, entry: EnumEntry, name: str) -> Type | None:
    column = entry.attributes.get(name)
    return column.node if column and scope.symtab.sees(scope.layer, column.layer) else None


def _of_member(scope: Scope, owner: code.Expr, entry: EnumEntry, node: tree.Attribute) -> code.Expr:
    if type_ := _column(scope, entry, node.name.text):
        scope.refer(node.name.span, None, entry.columns[node.name.text])
        return code.AttributeOf(entry.type.name, node.name.text, owner, span=node.span, type=type_)
    return _missing(scope, owner, node, [name for name in entry.attributes if _column(scope, entry, name)])


def _of_action(scope: Scope, owner: code.Expr, type_: MenuType, node: tree.Attribute) -> code.Expr:
    callees, kinds = scope.symtab.callees, scope.symtab.actions_of(type_.name)
    if node.name.text == "kind":
        return code.Builtin(Native.KIND, (owner,), span=node.span, type=kinds.type)
    callee = callees[str(type_)]
    for index, parameter in enumerate(callee.signature.parameters):
        if parameter.name == node.name.text:
            scope.refer(node.name.span, None, callee.parameters[index].node.name.span)
            return code.ArgumentOf(owner, index, span=node.span, type=parameter.type)
    for action in () if type_.action else kinds.members:
        if any(each.name == node.name.text for each in callees[f"{type_}.{action}"].signature.parameters):
            return _missing(scope, owner, node, (), f"test it first, with `if {_spelt(owner)} is {action}`.")
    return _missing(scope, owner, node, ["kind", *(each.name for each in callee.signature.parameters)])


def _spelt(expr: code.Expr) -> str:
    return quoted(expr.span).strip("`")


def _missing(scope: Scope, owner: code.Expr, node: tree.Attribute, known: Iterable[str], fix: Fix = "") -> code.Expr:
    names = list(known)
    fix = fix or (f"it has {some_of(names)}." if names else "it has no fields at all.")
    scope.faults.unknown(f"`{owner.type}` has no field `{node.name.text}`", node.name, names, fix=fix)
    return faulty(node.span, owner)


def per_state(scope: Scope, node: tree.Index) -> code.Read | None:
    """`cp[side]`, as declared."""
    state = find_state(scope, node.owner) if isinstance(node.owner, tree.Name) else None
    if state is None or state.slot.per is None:
        return None
    owner = scope.need(node.index, state.slot.per, f"the index of `{state.slot.name}`")
    return code.Read(state.slot, owner, span=node.span, type=state.slot.type)


def infer_index(scope: Scope, node: tree.Index, hint: Type | None) -> code.Expr:
    if read := per_state(scope, node):
        return scope.narrowed(read)
    items, item = scope.items(node.owner, "an index", hint)
    index = scope.need(node.index, UNKNOWN if items.type is UNKNOWN else Plain.INT, "an index")
    _warn_if_negative(scope, items, index)
    return code.Builtin(Native.INDEX, (items, index), span=node.span, type=item)


def _warn_if_negative(scope: Scope, items: code.Expr, index: code.Expr) -> None:
    match index:
        case code.Builtin(Native.NEGATE, (code.Literal(int(back)),)):
            pass
        case code.Literal(int(place)):
            back = -place
        case _:
            return
    if back > 0:
        spelt = _spelt(items)
        fix = f"for the last item, write `last({spelt})`."
        if back > 1:
            fix = f"count back with `{spelt}[count({spelt}) - {back}]`; the last item is `last({spelt})`."
        message = "the places in a list start at 0, so this will stop the run"
        scope.faults.warn(Code.TYPE_MISMATCH, message, index.span, "below 0", fix=fix)
