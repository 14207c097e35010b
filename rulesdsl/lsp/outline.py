"""Document symbols: the declarations of a file and what is nested in them, from its syntax tree alone."""

from collections.abc import Iterator, Sequence

import attrs
from lsprotocol.types import SymbolKind

from rulesdsl.base.source import Span
from rulesdsl.book.tree_queries import about, first_line, word_for
from rulesdsl.syntax import tree
from rulesdsl.syntax.incremental import Pieced, PieceMap

_KINDS = {
    **dict.fromkeys(["const", "die"], SymbolKind.Constant),
    **dict.fromkeys(["sides", "enum", "terrain"], SymbolKind.Enum),
    **dict.fromkeys(["unit", "record"], SymbolKind.Struct),
    **dict.fromkeys(["field", "marker"], SymbolKind.Field),
    **dict.fromkeys(["table", "chart"], SymbolKind.Array),
    **dict.fromkeys(["flowchart", "sequence", "menu"], SymbolKind.Class),
    **dict.fromkeys(["step", "phase", "action"], SymbolKind.Method),
    **dict.fromkeys(["example", "invariant"], SymbolKind.Boolean),
    **dict.fromkeys(["on", "handler"], SymbolKind.Event),
    "rulebook": SymbolKind.Module,
    "library": SymbolKind.Module,
    "use": SymbolKind.Package,
    "member": SymbolKind.EnumMember,
    "state": SymbolKind.Variable,
    "scenario": SymbolKind.File,
}


@attrs.frozen
class OutlineItem:
    name: str
    detail: str  # the words that declare it, its title and its citations
    kind: SymbolKind
    whole: Span
    selected: Span
    inner: "tuple[OutlineItem, ...]"

    def flattened(self, container: str = "") -> "Iterator[tuple[OutlineItem, str]]":
        yield self, container
        for each in self.inner:
            yield from each.flattened(self.name)


def outline(pieced: Pieced) -> list[OutlineItem]:
    piece_map = PieceMap(pieced.homes)
    items = [_item(node, piece_map) for node in (*pieced.file.headers, *pieced.salvaged.declarations)]
    return sorted(items, key=lambda each: each.whole.start)


def _item(outer: tree.Node, piece_map: PieceMap) -> OutlineItem:
    node = outer.declaration if isinstance(outer, tree.Override) else outer
    node = node.step if isinstance(node, tree.OverrideStep | tree.InsertStep) else node
    words = _words(outer, node)
    name, selected = _name(outer, node)
    caption = str(about(node, "")) if isinstance(node, tree.Cited) else ""
    if isinstance(node, tree.Example):
        caption = caption.removeprefix(f'"{name}"').strip()
    return OutlineItem(
        name.strip() or words or "?",
        f"{words} {caption}".strip(),
        _KINDS.get(words.rpartition(" ")[2], SymbolKind.Function),
        piece_map.span(outer.span.to(selected) if selected.end > outer.span.end else outer.span),
        piece_map.span(selected),
        tuple(_item(each, piece_map) for each in _inner(node) if each.span.text),
    )


def _words(outer: tree.Node, node: tree.Node) -> str:
    match outer:
        case tree.Broken():
            return outer.keyword
        case tree.Header():
            return "library" if outer.is_library else "rulebook"
        case tree.Name() | tree.Cell():
            return "member"
        case tree.Override():
            return f"override {word_for(node)}"
    return " ".join(outer.span.text.split(None, 2)[:2]) if isinstance(outer, tree.Change) else word_for(node)


def _name(outer: tree.Node, node: tree.Node) -> tuple[str, Span]:
    match node:
        case tree.Name() | tree.Cell():
            return node.text, node.span
        case tree.Action(menu, name) | tree.AmendGuards(menu, tree.Name() as name):
            return f"{menu.text}.{name.text}", name.span
        case tree.AmendGuards(menu):
            return menu.text, menu.span
        case tree.Example(title=tree.Plain() as title):
            return title.text, title.span
        case tree.Retire(title):
            return title.text, title.span
        case tree.Words(subjects):
            return ", ".join(each.text for each in subjects), subjects[0].span
        case tree.Use(imports):
            return ", ".join((each.alias or each.library).text for each in imports), imports[0].span
        case tree.Added():
            return "added", first_line(node.span)
        case tree.Invariant():
            return node.reason.wording, node.reason.span
    own: tree.Name | None = getattr(node, "name", None)
    if own is None:
        return "", first_line(outer.span)
    host = f"{outer.host.text}." if isinstance(outer, tree.OverrideStep | tree.InsertStep | tree.DropStep) else ""
    return host + own.text, own.span


def _inner(node: tree.Node) -> Sequence[tree.Node]:
    match node:
        case tree.Flowchart() | tree.Action() | tree.Step():
            return node.steps
        case tree.Kind() | tree.AmendKind():
            return node.fields
        case tree.Enum() | tree.AmendEnum():
            return node.members
        case tree.Sides():
            return node.names
        case tree.EnumTable() | tree.AmendRows("enum" | "terrain"):
            return [row.cells[0] for row in node.rows[1:] if row.cells]
    return ()
