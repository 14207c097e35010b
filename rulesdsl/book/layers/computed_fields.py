"""Turns computed fields into defines, so that every later pass sees a call where the author reads a field.

The formulas for one field are the versions of one symbol, `Kind.field`, where `Kind` is the eldest kind that has it.
They stand in the order in which they replace each other: a parent's before its children's, and of one kind's, a base's
before a layer's. A child's starts with a test of the kind, and hands any other unit on to `base`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rulesdsl.base.source import Span
from rulesdsl.book.layers.stack import DeclarationVersion, Stack, Symbol, Written
from rulesdsl.book.tree_queries import place_of
from rulesdsl.syntax import tree

IT = "it"


class KindFormula(NamedTuple):
    """What one layer says of a computed field for one kind."""

    kind: str
    field: tree.Field
    layer: str


Families: TypeAlias = Mapping[Symbol, Sequence[KindFormula]]  # in the order of the symbol's versions


def fields_of(version: DeclarationVersion) -> list[Written[tree.Field]]:
    holders = [(part.node, part.layer) for part in version.parts if isinstance(part.node, tree.Kind | tree.AmendKind)]
    return [Written(field, layer) for node, layer in holders for field in node.fields]


def define_computed_fields(stack: Stack, lineages: Mapping[str, Sequence[str]]) -> Families:
    """Add their symbols to the stack."""
    own = {kind: list(_formulas_of(stack, stack.symbols[kind])) for kind in lineages}
    names = {kind: {each.field.name.text for each in formulas} for kind, formulas in own.items()}
    gathered = defaultdict(list)
    for kind in sorted(lineages, key=lambda kind: len(lineages[kind])):
        for each in own[kind]:
            name = each.field.name.text
            eldest = next(ancestor for ancestor in reversed(lineages[kind]) if name in names[ancestor])
            gathered[f"{eldest}.{name}"].append(each)
    families = {}
    for key, formulas in gathered.items():
        if known := stack.symbols.get(key):
            stack.faults.repeated(f"`{key}`", formulas[0].field.name.span, place_of(known.node))
            stack.faults.excused.add(formulas[0].field.name.text)
        else:
            stack.symbols[key] = _symbol(stack, key, formulas)
            families[stack.symbols[key]] = formulas
    return families


def _formulas_of(stack: Stack, kind: Symbol) -> Iterator[KindFormula]:
    """They outlast an override of the kind, as defines would, unless that stores a field of the same name."""
    stored = {each.node.name.text for each in fields_of(kind.last) if not each.node.formula}
    in_force = {each.node.name.text for each in fields_of(kind.last) if each.node.formula}
    seen: dict[tuple[str, str], Span] = {}
    fields = (each for version in kind.versions for each in fields_of(version))
    for written in sorted(fields, key=lambda each: stack.ranks[each.layer]):
        name = written.node.name
        if written.node.formula and (name.text in in_force or name.text not in stored):
            if (first := seen.setdefault((name.text, written.layer), name.span)) is name.span:
                yield KindFormula(kind.name, written.node, written.layer)
            else:
                stack.faults.repeated(f"`{kind.name}.{name.text}`", name.span, first)


def _symbol(stack: Stack, key: str, formulas: Sequence[KindFormula]) -> Symbol:
    symbol, eldest = Symbol(key, []), formulas[0].kind
    declared, title, cites = formulas[0].field.type, formulas[0].field.title, formulas[0].field.cites
    for each in formulas:
        field, is_eldest = each.field, each.kind == eldest
        if is_eldest:
            declared, title, cites = field.type, field.title or title, field.cites or cites
        node = tree.Formula(
            tree.Name(key, span=field.name.span),
            (tree.Parameter(_unwritten(IT, field), _kind_type(eldest, field), span=_nowhere(field)),),
            declared,
            None,
            _body(field, None if is_eldest else each.kind),
            field.name.text,
            title=title,
            cites=field.cites or cites,
            span=field.span,
        )
        replaced = symbol.last if symbol.versions else None
        if replaced:
            replaced.name = f"{key}@{len(symbol.versions)}"
        symbol.versions.append(DeclarationVersion(key, node, each.layer, replaced))
        stack.note_change(symbol, f"the `{each.kind}` formula", each.layer, field.name.span)
    return symbol


def _body(field: tree.Field, child: str | None) -> tree.Block:
    assert field.formula is not None
    own, span = tree.Return(field.formula, span=field.formula.span), field.span
    if child is None:
        return (own,)
    it, nowhere = _unwritten(IT, field), _nowhere(field)
    is_child = tree.Is(it, tree.Path((_unwritten(child, field),), span=nowhere), span=span)
    others = tree.Call(_unwritten("base", field), (tree.Argument(None, it, span=nowhere),), span=nowhere)
    return tree.If((tree.Branch(is_child, (own,), span=span),), span=span), tree.Return(others, span=nowhere)


def _kind_type(kind: str, field: tree.Field) -> tree.NamedType:
    return tree.NamedType(_unwritten(kind, field), span=_nowhere(field))


def _unwritten(text: str, field: tree.Field) -> tree.Name:
    return tree.Name(text, span=_nowhere(field))


def _nowhere(field: tree.Field) -> Span:
    """An empty span, which an editor neither links to nor renames."""
    return Span(field.span.source, field.span.end, field.span.end)
