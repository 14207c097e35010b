"""Finds the references to names that lie outside code, which the checker does not record.

An override names what it replaces, and repeats its parameters, members, fields and steps; an amendment, a handler
and `until` name what they attach to; and a table's header names its parameters. Each link leads from such a name to
an earlier declaration of the same thing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from rulesdsl.base.source import Span
from rulesdsl.book.imports.bindings import is_naming
from rulesdsl.book.imports.library import Library
from rulesdsl.book.imports.qualifying import TOP_LEVEL
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.book.layers.stack import Stack, Symbol
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tables.cells import pieces
from rulesdsl.book.tree_queries import nodes_in, place_of
from rulesdsl.syntax import tree

Link: TypeAlias = tuple[Span, Span]
Named: TypeAlias = tree.Name | tree.Cell


def links(symtab: SymbolTable, headers: Sequence[tree.Header]) -> Iterator[Link]:
    stack = symtab.stack
    bases = (base for header in headers for base in header.extends if isinstance(base, tree.Name))
    yield from _chained([*(header.name for header in headers), *bases])
    for symbol in stack.symbols.values():
        parts = [part.node for version in symbol.versions for part in version.parts]
        for names in (_own_name, _parameters, _members, _columns, _opening_lets):
            yield from _chained(name for part in parts for name in names(part))
        for part in parts:
            if isinstance(part, tree.AmendGuards | tree.Action) and (menu := stack.symbols.get(part.menu.text)):
                yield part.menu.span, place_of(menu.node)
    yield from _paths(stack)


def import_links(layer: LayerText) -> Iterator[Link]:
    """From each `use` to its library, and from the bindings that only name things to what they name."""
    own = {node.name.text: node.name for node in layer.declarations() if isinstance(node, (*TOP_LEVEL, tree.Marker))}
    for use in (node for node in layer.declarations() if isinstance(node, tree.Use)):
        for each in use.imports:
            library = Library(layer.libraries[each.span])
            if isinstance(each.library, tree.Name) and library.text.header:
                yield each.library.span, library.text.header.name.span
            for binding in (it for it in use.bindings if is_naming(library, it)):
                yield binding.name.span, place_of({**library.markers, **library.names}[binding.name.text])
                if isinstance(binding.value, tree.Name) and binding.value.text in own:
                    yield binding.value.span, own[binding.value.text].span


def loose_words(symtab: SymbolTable) -> dict[Span, list[Span]]:
    """Each word after `rolls` or `answers` that is read only in play, with the members and actions it may mean."""
    entries = (symtab.sides, *symtab.enums.values(), *symtab.actions.values())
    examples = (version.node for symbol in symtab.stack.of_sort(tree.Example) for version in symbol.versions)
    waiting = [each for node in nodes_in(tuple(examples)) for each in _scripted(node)]
    found = {}
    while waiting:
        node = waiting.pop()
        if isinstance(node, tree.ListOf):
            waiting += node.items
        elif isinstance(node, tree.Name):
            meant = [member.span for entry in entries if (member := entry.members.get(node.text)) and member.span]
            if meant and symtab.references.get(node.span, meant[0]) in meant:
                found[node.span] = meant
    return found


def _scripted(node: tree.Node) -> Sequence[tree.Expr]:
    match node:
        case tree.Rolls(values) | tree.Answers(values) | tree.ExpectChooser(_, values):
            return values
        case tree.ExpectOffered(answer) | tree.ExpectRefused(answer):
            return [answer]
    return ()


def _chained(names: Iterable[Named]) -> Iterator[Link]:
    first: dict[str, Span] = {}
    for name in names:
        if first.setdefault(name.text, name.span) != name.span:
            yield name.span, first[name.text]


def _own_name(node: tree.Node) -> list[Named]:
    name = (node.action or node.menu) if isinstance(node, tree.AmendGuards) else getattr(node, "name", None)
    return [name] if name else []


def _rows(node: tree.Node) -> Sequence[tree.Row]:
    return [row for row in getattr(node, "rows", ()) if row.cells]


def _is_chart(node: tree.Node) -> bool:
    return isinstance(node, tree.EnumTable) or (
        isinstance(node, tree.AmendRows) and node.keyword in ("enum", "terrain")
    )


def _parameters(node: tree.Node) -> list[Named]:
    names: list[Named] = [parameter.name for parameter in getattr(node, "parameters", ())]
    if rows := () if _is_chart(node) else _rows(node):
        cells = rows[0].cells
        corner = next((place for place, cell in enumerate(cells) if "\\" in cell.text), None)
        names += cells[:-1] if corner is None else [*cells[:corner], *pieces(cells[corner], "\\", 1)]
    return names


def _members(node: tree.Node) -> Sequence[Named]:
    if isinstance(node, tree.Kind | tree.AmendKind):
        return [field.name for field in node.fields]
    if isinstance(node, tree.Sides | tree.Enum | tree.AmendEnum):
        return node.names if isinstance(node, tree.Sides) else node.members
    return [row.cells[0] for row in _rows(node)[1:]] if _is_chart(node) else []


def _columns(node: tree.Node) -> list[Named]:
    return [next(pieces(cell, ":", 1)) for row in _rows(node)[:1] for cell in row.cells[1:]] if _is_chart(node) else []


def _opening_lets(node: tree.Node) -> list[Named]:
    """The handlers of a base go on reading these after an override."""
    body = node.body if isinstance(node, tree.Flowchart | tree.Action) else ()
    return [each.name for each in body if isinstance(each, tree.Let)]


def _step_names(steps: Iterable[tree.Step]) -> Iterator[tree.Name]:
    for step in steps:
        yield step.name
        yield from _step_names(step.steps)


def _paths(stack: Stack) -> Iterator[Link]:
    declared: dict[Symbol, list[tree.Name]] = defaultdict(list)
    used: dict[Symbol, list[tree.Name]] = defaultdict(list)
    for symbol in stack.of_sort(tree.Flowchart, tree.Action):
        declared[symbol] += [name for each in symbol.versions for name in _step_names(getattr(each.node, "steps", ()))]
    for path, declares, uses in _attachments(stack):
        first, *inner = path.names
        if (host := stack.symbols.get(first.text)) is None:
            continue
        yield first.span, place_of(host.node)
        if inner and (action := stack.symbols.get(f"{first.text}.{inner[0].text}")):
            host = action
            yield inner.pop(0).span, place_of(action.node)
        declared[host] += declares
        used[host] += [*inner, *uses]
    for host, names in declared.items():
        yield from _chained([*names, *used[host]])


def _attachments(stack: Stack) -> Iterator[tuple[tree.Path, list[tree.Name], list[tree.Name]]]:
    """Each path to a flowchart, menu or step, with the steps that are declared and the others that are named there."""
    for change in stack.step_changes:
        match change.node.declaration if isinstance(change.node, tree.Override) else change.node:
            case tree.Handler() as node:
                yield from ((path, [node.name], []) for path in node.anchors)
            case tree.InsertStep() as node:
                yield node.host, list(_step_names([node.step])), [node.anchor]
            case tree.OverrideStep() as node:
                yield node.host, list(_step_names(node.step.steps)), [node.step.name]
            case tree.DropStep() as node:
                yield node.host, [], [node.name]
    for symbol in stack.of_sort(tree.Marker, tree.State):
        yield from ((until, [], []) for each in symbol.versions if (until := getattr(each.node, "until", None)))
