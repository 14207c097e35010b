"""Declares unit kinds, records, their fields, markers and state."""

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book.layers.computed_fields import fields_of
from rulesdsl.book.layers.stack import Symbol, Written, title_of
from rulesdsl.book.layers.steps import find_host, report_no_step
from rulesdsl.book.schema import Kind, Slot
from rulesdsl.book.symbol_table import SlotEntry, SymbolTable
from rulesdsl.book.tree_queries import about, place_of, word_for
from rulesdsl.book.types import EnumType, KindType, Maybe, Plain, Type
from rulesdsl.book.typing.compatibility import UNKNOWN, widened
from rulesdsl.kernel.values import Home
from rulesdsl.syntax import tree

MOST_GENERATIONS = 32
_BUILT_IN: dict[Home, tuple[str, ...]] = {
    Home.UNIT: ("id", "side", "hex", "on_map", "removed"),
    Home.HEX: ("terrain", "features", "elevation"),
    Home.HEXSIDE: ("hexes", "terrains"),
}


def declare_kinds(symtab: SymbolTable) -> None:
    parents = {symbol.name: _parent(symtab, symbol) for symbol in symtab.stack.of_sort(tree.Kind)}
    for name in parents:
        lineage = [name]
        while (parent := parents[lineage[-1]]) is not None:
            if parent in lineage or len(lineage) >= MOST_GENERATIONS:
                _report_lineage(symtab, lineage[lineage.index(parent) :] if parent in lineage else lineage, parent)
                parents[lineage[-1] if parent in lineage else name] = None
                break
            lineage.append(parent)
    for name, parent in parents.items():
        lineage = [name]
        while (above := parents[lineage[-1]]) is not None:
            lineage.append(above)
        symtab.lineages[name] = tuple(lineage)
        symtab.fields[name] = {}
        if parent:
            symtab.children[parent].append(name)


def _report_lineage(symtab: SymbolTable, kinds: list[str], parent: str) -> None:
    circular = kinds[0] == parent
    symtab.faults.error(
        Code.CYCLE,
        f"`{kinds[0]}` descends from itself" if circular else f"`{kinds[0]}` has too many ancestors",
        place_of(symtab.stack.symbols[kinds[0]].node),
        " is ".join([*kinds, parent]) if circular else f"the most is {MOST_GENERATIONS - 1}",
        fix="remove one `is`.",
    )


def _parent(symtab: SymbolTable, symbol: Symbol) -> str | None:
    node = symbol.node
    assert isinstance(node, tree.Kind)
    if node.parent is None:
        return None
    parent = symtab.named_type(node.parent, symbol.last.layer)
    if isinstance(parent, KindType):
        if node.is_record and symtab.is_placed(parent.name):
            message = f"record `{symbol.name}` cannot descend from `{parent}`, which has a place on the map"
            symtab.faults.error(
                Code.DECLARATION, message, node.parent.span, "a unit kind", fix=f"write `unit {symbol.name}`."
            )
        return parent.name
    if parent is not UNKNOWN:
        message = f"`{parent}` is not a unit kind or a record"
        symtab.faults.error(
            Code.TYPE_MISMATCH, message, node.parent.span, "cannot be a parent", fix="name one, or remove the `is`."
        )
    return None


def declare_slots(symtab: SymbolTable) -> None:
    """Parents come before children, so that a clash of names is blamed on the child."""
    _declare_built_in_fields(symtab)
    markers: dict[str | Plain | None, list[Symbol]] = {}
    for symbol in symtab.stack.of_sort(tree.Marker):
        markers.setdefault(_marker_owner(symtab, symbol), []).append(symbol)
    kinds = sorted(symtab.lineages, key=lambda kind: len(symtab.lineages[kind]))
    owners: list[str | Plain] = [*kinds, Plain.HEX, Plain.HEXSIDE]
    for owner in owners:
        if isinstance(owner, str):
            _declare_fields(symtab, symtab.stack.symbols[owner])
        for symbol in markers.get(owner, []):
            _add(symtab, owner, _variable(symtab, symbol, owner))
    for symbol in symtab.stack.of_sort(tree.State):
        symtab.states[symbol.name] = _variable(symtab, symbol, None)


def _declare_built_in_fields(symtab: SymbolTable) -> None:
    side = SlotEntry(Slot(Home.UNIT, "side", symtab.sides.type), None)
    removed = SlotEntry(Slot(Home.UNIT, "removed", Plain.BOOL), None)
    place = SlotEntry(Slot(Home.UNIT, "hex", Maybe(Plain.HEX)), None)
    for kind, lineage in symtab.lineages.items():
        if len(lineage) == 1:
            symtab.fields[kind] |= {"side": side, "removed": removed}
        if symtab.is_placed(kind):
            symtab.fields[kind]["hex"] = place


def _marker_owner(symtab: SymbolTable, symbol: Symbol) -> str | Plain | None:
    assert isinstance(symbol.node, tree.Marker)
    owner = symtab.named_type(symbol.node.on, symbol.last.layer)
    if isinstance(owner, KindType):
        return owner.name
    if owner is Plain.HEX or owner is Plain.HEXSIDE:
        return owner
    if owner is not UNKNOWN:
        fix = "put it on a unit kind, a record, `Hex` or `Hexside`; or declare a `state`."
        message = f"a marker cannot lie on `{owner}`"
        symtab.faults.error(Code.DECLARATION, message, symbol.node.on.span, "holds no markers", fix=fix)
    symtab.faults.excused |= {symbol.node.name.text}
    return None


def _declare_fields(symtab: SymbolTable, symbol: Symbol) -> None:
    replaced = {each.node.name.text: each for version in symbol.versions[-2::-1] for each in fields_of(version)}
    with symtab.faults.inside(symbol.name, symbol.node):
        for written in (each for each in fields_of(symbol.last) if not each.node.formula):
            field, layer = written.node, written.layer
            name = field.name.text
            type_ = symtab.resolve(field.type, layer)
            if first := replaced.get(name):
                type_ = _kept(symtab, type_, symtab.resolve(first.node.type, first.layer), field, first.node)
            start = Written(field.default, layer) if field.default else None
            slot = Slot(Home.UNIT, name, type_, symbol.name, has_start=bool(start), secret=field.secret)
            slot = attrs.evolve(slot, about=about(field, layer))
            _add(symtab, symbol.name, SlotEntry(slot, first.layer if first else layer, start))


def _add(symtab: SymbolTable, owner: str | Plain, entry: SlotEntry) -> None:
    slot = entry.slot
    assert slot.about.span is not None
    known = symtab.slot_of(owner, slot.name) if isinstance(owner, str) else None
    if is_built_in(symtab, owner, slot):
        return
    if known:
        symtab.faults.repeated(f"`{owner}.{slot.name}`", slot.about.span, known.slot.about.span)
    else:
        symtab.fields[owner][slot.name] = entry


def is_built_in(symtab: SymbolTable, owner: str | Plain, slot: Slot) -> bool:
    """It is reported, if so."""
    if slot.name not in _BUILT_IN[slot.home]:
        return False
    assert slot.about.span is not None
    message = f"`{slot.name}` is built in, so `{owner}` cannot declare it"
    fix = "remove it, or choose another name."
    symtab.faults.error(Code.DUPLICATE, message, slot.about.span, "a built-in field", fix=fix)
    return True


def _variable(symtab: SymbolTable, symbol: Symbol, owner: str | Plain | None) -> SlotEntry:
    node, layer, first = symbol.node, symbol.last.layer, symbol.versions[0].node
    assert isinstance(node, tree.Marker | tree.State) and isinstance(first, tree.Marker | tree.State)
    with symtab.faults.inside(node.name.text, node):
        type_ = symtab.resolve(node.type, layer) if node.type else Plain.BOOL
        if first is not node:
            before = symtab.resolve(first.type, symbol.layer) if first.type else Plain.BOOL
            type_ = _kept(symtab, type_, before, node, first)
        home = Home.HEX if owner is Plain.HEX else Home.HEXSIDE if owner is Plain.HEXSIDE else Home.UNIT
        per = _per(symtab, node, layer) if isinstance(node, tree.State) else None
        slot = Slot(
            home if owner else Home.STATE,
            node.name.text,
            UNKNOWN if isinstance(node, tree.State) and node.per and not per else type_,
            owner if isinstance(owner, str) else None,
            per,
            has_start=bool(node.initial or owner),
            marker=bool(owner),
            secret=node.secret,
            about=about(node, layer),
        )
        if node.until:
            slot = attrs.evolve(slot, until=_until(symtab, symbol, node.until, slot))
    return SlotEntry(slot, symbol.layer, Written(node.initial, layer) if node.initial else None, symbol)


def _kept(symtab: SymbolTable, new: Type, old: Type, node: tree.Node, first: tree.Node) -> Type:
    """What is both read and written may change its range in an override, and nothing more."""
    if symtab.fits(new, old) and symtab.fits(old, new):
        return new
    symtab.faults.error(
        Code.LAYER,
        f"an override cannot turn `{old}` into `{new}`",
        place_of(node),
        f"`{new}` here",
        others=[Label(place_of(first), f"`{old}` here")],
        note=f"The base reads and writes this {word_for(node)} as `{widened(old)}`.",
        fix="keep the type, or declare something new beside it.",
    )
    return UNKNOWN


def _per(symtab: SymbolTable, node: tree.State, layer: str) -> EnumType | None:
    if node.per is None:
        return None
    per = symtab.named_type(node.per, layer)
    if isinstance(per, EnumType):
        return per
    if per is not UNKNOWN:
        fix = f"write `marker {node.name.text} on {per}`." if isinstance(per, KindType) else "name `Side` or an enum."
        message = f"`per` takes `Side` or an enum, not `{per}`"
        symtab.faults.error(Code.TYPE_MISMATCH, message, node.per.span, "not an enum", fix=fix)
    return None


def _until(symtab: SymbolTable, symbol: Symbol, path: tree.Path, slot: Slot) -> str | None:
    if not slot.has_start:
        message = f"{title_of(symbol)} has no start value to return to"
        symtab.faults.error(Code.DECLARATION, message, path.span, "it expires here", fix="write `= …` before `until`.")
    target = find_host(symtab.stack, path.names, symbol.last.layer)
    if target is None:
        return None
    symtab.refer(path.names[0].span, None, place_of(target.host.node))
    outline = symtab.outlines[target.host.last]
    steps = {step.name: step for step in outline.all_steps()} if target.inner else {}
    for name in target.inner:
        if name.text not in steps:
            report_no_step(symtab.stack, target.host, name, list(steps))
            return None
    (steps[target.inner[-1].text] if target.inner else outline).expiring.append(slot.key)
    return ".".join([target.host.name, *(name.text for name in target.inner[-1:])])


def kind_of(symtab: SymbolTable, name: str) -> Kind:
    symbol = symtab.stack.symbols[name]
    assert isinstance(symbol.node, tree.Kind)
    slots = {field: entry.slot for field, entry in symtab.slots_of(name).items()}
    slots = {field: slots[field] for field in ("side", "removed", "hex") if field in slots} | slots
    lineage = symtab.lineages[name]
    ancestors = (symtab.stack.symbols[each].node for each in lineage)
    secret = any(isinstance(each, tree.Kind) and each.secret for each in ancestors)
    parent = lineage[1] if len(lineage) > 1 else None
    return Kind(name, parent, symtab.is_placed(name), slots, secret, about(symbol.node, symbol.last.layer))
