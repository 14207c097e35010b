"""Renames the names that a rulebook has gained, where they clash with those of a layer written earlier.

A rulebook lists what it has gained under `added`. Where another layer declares one of those names, the rulebook gives
way: in it, and in every layer that does not build on the declaring one, the name is spelt otherwise throughout. An
added name means nothing else in its rulebook, so to respell it changes no rule.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, cast

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk

T = TypeVar("T")

_PIECE = re.compile(r"[\w?]+(?: +[\w?]+)*")  # of a cell, between its commas, colons and backslashes
_NAMED = (
    tree.Const, tree.Die, tree.Enum, tree.EnumTable, tree.Kind, tree.Field, tree.Marker, tree.State, tree.Scenario,
    tree.Define, tree.Modifiers, tree.Table, tree.Chart, tree.Flowchart, tree.Menu, tree.Action, tree.Handler,
    tree.Step, tree.Let, tree.Parameter, tree.For, tree.ForClause,
)  # fmt: skip


@attrs.frozen
class Declared:
    name: tree.Name
    is_local: bool
    is_computed: bool = False  # a computed field, which a layer replaces by declaring it again


def respell_clashes(layers: Sequence[LayerText], faults: Faults, memo: Memo) -> Sequence[LayerText]:
    """The layers, with each added name that another layer declares respelt. It warns of each."""
    additions = [(layer, word) for layer in layers for word in _added_names(layer)]
    if not additions:
        return layers
    declared = {layer.name: _by_name(layer, memo) for layer in layers}
    bases = _ancestry(layers)
    spellings: dict[str, dict[str, str]] = {layer.name: {} for layer in layers}
    for owner, word in additions:
        own = declared[owner.name].get(word.text)
        if own is None:
            fix = faults.suggestion(word.text, declared[owner.name]) or "take it off the list."
            message = f"`{owner.name}` declares no `{word.text}`"
            faults.warn(Code.UNKNOWN_NAME, message, word.span, "listed as added", fix=fix)
            continue
        rivals = _rivals(own, declared, bases[owner.name])
        spelling = _unused_spelling(f"{owner.name}_{word.text}", declared)
        for theirs in rivals.values():
            _warn(faults, theirs.name, own.name, owner.name, spelling)
        for layer in spellings if rivals else ():
            if owner.name in bases[layer] and bases[layer].isdisjoint(rivals):
                spellings[layer][word.text] = spelling
    return [
        attrs.evolve(
            each, files=respelt(each.files, spellings[each.name]), spellings={**each.spellings, **spellings[each.name]}
        )
        for each in layers
    ]


def _rivals(own: Declared, declared: Mapping[str, Mapping[str, Declared]], ancestry: set[str]) -> dict[str, Declared]:
    """By layer, the declarations that clash with an added name. `ancestry` is that of the layer that added it."""
    return {
        layer: theirs
        for layer, names in declared.items()
        if layer not in ancestry and (theirs := names.get(own.name.text))
        if own.is_local or not theirs.is_local  # a local may hide any name but another local
        if not (own.is_computed and theirs.is_computed)
    }


def _unused_spelling(spelling: str, declared: Mapping[str, Mapping[str, Declared]]) -> str:
    while any(spelling in names for names in declared.values()):
        spelling = f"_{spelling}"
    return spelling


def declared_names(declaration: tree.Declaration) -> tuple[Declared, ...]:
    """What a declaration names, inside it too. What it overrides or amends it does not declare."""
    replaced = declaration.declaration if isinstance(declaration, tree.Override) else getattr(declaration, "step", None)
    replaced = None if isinstance(declaration, tree.InsertStep) else replaced
    return tuple(each for node in walk(declaration) if node is not replaced for each in _declared_by(node))


def _declared_by(node: tree.Node) -> Iterator[Declared]:
    if isinstance(node, _NAMED):
        is_local = isinstance(node, tree.Let | tree.Parameter | tree.For | tree.ForClause)
        yield Declared(node.name, is_local, isinstance(node, tree.Field) and node.formula is not None)
    if isinstance(node, tree.Sides | tree.Enum | tree.AmendEnum):
        yield from (Declared(name, False) for name in (node.names if isinstance(node, tree.Sides) else node.members))
    if isinstance(node, tree.EnumTable) or (isinstance(node, tree.AmendRows) and node.keyword in ("enum", "terrain")):
        columns = [cell for row in node.rows[:1] for cell in row.cells[1:] if ":" in cell.text]
        for cell in [*columns, *(row.cells[0] for row in node.rows[1:] if row.cells)]:
            yield Declared(tree.Name(cell.text.partition(":")[0].strip(), span=cell.span), False)


def _added_names(layer: LayerText) -> list[tree.Name]:
    lists = (node for file in layer.files for node in file.declarations if isinstance(node, tree.Added))
    return [word for node in lists for word in node.words if isinstance(word, tree.Name)]


def _by_name(layer: LayerText, memo: Memo) -> dict[str, Declared]:
    """The first declaration of each name, which is a local only if all of them are. An example's locals are its own."""
    nodes = (node for file in layer.files for node in file.declarations if not isinstance(node, tree.Example))
    found: dict[str, Declared] = {}
    for each in sorted((each for node in nodes for each in memo.of(declared_names, node)), key=lambda it: it.is_local):
        found.setdefault(each.name.text, each)
    return found


def _ancestry(layers: Sequence[LayerText]) -> dict[str, set[str]]:
    """Each layer with all that it extends."""
    found: dict[str, set[str]] = {}
    for layer in layers:
        found[layer.name] = {layer.name}.union(*(found.get(base, ()) for base in layer.bases))
    return found


def _warn(faults: Faults, theirs: tree.Name, own: tree.Name, owner: str, spelling: str) -> None:
    faults.warn(
        Code.LAYER,
        f"`{owner}` has gained a `{own.text}` of its own",
        theirs.span,
        "this one works as it always has",
        others=[Label(own.span, f"this one goes by `{spelling}` meanwhile")],
        note="The two are kept apart. If both are for the same rule, it may now be applied twice.",
        fix=f"rename this one; or remove it, and use or `override` the one in `{owner}`.",
    )


def respelt(part: T, spellings: Mapping[str, str]) -> T:
    """Files, or any part of one."""
    value: Any = part
    if not spellings:
        return part
    if isinstance(value, tuple):
        value = tuple(respelt(each, spellings) for each in value)
    elif isinstance(value, tree.Name):
        value = attrs.evolve(value, text=spellings.get(value.text, value.text))
    elif isinstance(value, tree.Cell):
        value = attrs.evolve(value, text=_PIECE.sub(lambda word: spellings.get(word[0], word[0]), value.text))
    elif isinstance(value, tree.Node) and not isinstance(value, tree.Header):
        fields = attrs.asdict(value, recurse=False)
        value = attrs.evolve(value, **{key: respelt(each, spellings) for key, each in fields.items() if key != "span"})
    return cast(T, value)
