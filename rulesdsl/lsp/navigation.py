"""Hover, go to definition and find references."""

import os
from collections.abc import Iterable, Mapping

from lsprotocol import types

from rulesdsl.base.source import Source, Span
from rulesdsl.base.typography import as_name
from rulesdsl.book.editor.glossary import Term
from rulesdsl.book.schema import About
from rulesdsl.book.tree_queries import place_of
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.formats.prose.sections import Passage
from rulesdsl.lsp.builtins import FIELDS, FUNCTIONS
from rulesdsl.lsp.snapshot import BookSnapshot, name_at, namesakes
from rulesdsl.lsp.tokens import token_at, tokens_around
from rulesdsl.lsp.workspace import OpenBook, Workspace
from rulesdsl.project.files import Found, beside
from rulesdsl.render.markdown_text import escaped, fence_for
from rulesdsl.render.prose.text import as_markdown
from rulesdsl.syntax import tree
from rulesdsl.syntax.incremental import PieceMap
from rulesdsl.syntax.tokens import Token

_AFTER_A_DOT = ("field", "marker", "column", "action", "member", "step", "phase", "handler")


def definitions(workspace: Workspace, source: Source, offset: int) -> list[Span]:
    """A use leads to the version in force, and the name of an override or amendment to what it changes."""
    if cited := _cited_at(workspace, source, offset):
        return [cited[1].heading]
    snapshot = workspace.snapshot_of(source.name)
    if (span := snapshot.name_under(source.name, offset)) is None:
        return _file_named(workspace, source, offset) or _guessed(snapshot, source, offset)
    return snapshot.loose.get(span) or [_declaration(snapshot, span)]


def hover(workspace: Workspace, source: Source, offset: int) -> tuple[Span, types.MarkupContent] | None:
    passages = _passages(workspace, source)
    if cited := _cited_at(workspace, source, offset):
        return cited[0], _with_passages(markdown(cited[0].text, f"in {cited[1].layer}"), passages, [cited[1].id])
    snapshot = workspace.snapshot_of(source.name)
    span = snapshot.name_under(source.name, offset)
    if span:
        targets = [span] if span in snapshot.terms else snapshot.loose.get(span) or [_declaration(snapshot, span)]
    else:
        span, before = _word_at(source, offset)
        if span and before and before.kind == "." and (field := FIELDS.get(span.text)):
            return span, markdown(f"{span.text}: {field[0]}", field[1])
        if span and (built_in := FUNCTIONS.get(span.text)) and source.text.startswith("(", span.end):
            return span, markdown(built_in.heading(span.text), built_in.meaning)
        targets = _guessed(snapshot, source, offset)
    terms = (term for each in targets if (term := _term_for(snapshot, each)))
    term = next(terms, None)
    if not (span and term):
        return None
    return span, _with_passages(markdown(term.heading, _caption(term.about)), passages, term.about.cites)


def references(workspace: Workspace, source: Source, offset: int, *, declarations: bool) -> list[Span]:
    snapshot = workspace.snapshot_of(source.name)
    span = snapshot.name_under(source.name, offset) or next(iter(_guessed(snapshot, source, offset)), None)
    if span is None:
        return []
    spans, books = everywhere(workspace, snapshot, span)
    snapshots = [book.snapshot(workspace.files()) for book in books]
    spans |= {word for each in snapshots for word, meant in each.loose.items() if not spans.isdisjoint(meant)}
    kept = (each for each in spans if declarations or not any(each in snapshot.terms for snapshot in snapshots))
    return sorted(kept, key=lambda each: (each.source.name, each.start))


def everywhere(workspace: Workspace, snapshot: BookSnapshot, span: Span) -> tuple[set[Span], list[OpenBook]]:
    """The places that name the same thing, in all the rulebooks that can see it, and those rulebooks."""
    spans, books, files = namesakes(span, [snapshot]), list[OpenBook](), workspace.files()
    while (wider := workspace.books_with({each.source.name for each in spans})) != books:
        books = wider
        spans |= namesakes(span, [snapshot, *(book.snapshot(files) for book in books)])
    return spans, books


def markdown(heading: str, prose: str) -> types.MarkupContent:
    """A heading as a code block, and prose escaped so that it can neither end the block nor link to anything."""
    fence = fence_for(heading)
    return types.MarkupContent(
        types.MarkupKind.Markdown, f"{fence}rules\n{heading}\n{fence}\n{escaped(prose)}".rstrip()
    )


def _passages(workspace: Workspace, source: Source) -> Passages:
    return workspace.book_of(source.name).passages(workspace.files())


def _cited_at(workspace: Workspace, source: Source, offset: int) -> tuple[Span, Passage] | None:
    token = token_at(source, offset)
    if token and token.kind == "CITATION" and (passage := _passages(workspace, source).get(as_name(token.text[1:]))):
        return Span(source, token.start, token.end), passage
    return None


def _with_passages(content: types.MarkupContent, passages: Passages, cites: Iterable[str]) -> types.MarkupContent:
    parts = [content.value]
    for passage in (passages[cite] for cite in cites if cite in passages):
        heading = escaped(f"{passage.id} {passages.title(passage)}".rstrip())
        parts += [f"**{heading}**", as_markdown(passages.body(passage))]
    return types.MarkupContent(content.kind, "\n\n".join(filter(None, parts)))


def _caption(about: About) -> str:
    words = " ".join(filter(None, [about.title, *(f"@{cite}" for cite in about.cites)]))
    return " — ".join(filter(None, [words, about.layer and f"in {about.library or about.layer}"]))


def _declaration(snapshot: BookSnapshot, span: Span) -> Span:
    target = snapshot.targets.get(span, span)
    if span.text != "base" or name_at(target) == "base":
        return target
    versions = (
        each for symbol in snapshot.symbol_table.stack.symbols.values() for each in symbol.versions if each.replaces
    )
    for version in versions:
        whole = snapshot.place(version.node.span)
        if version.replaces and whole.source == span.source and whole.start <= span.start < whole.end:
            return snapshot.place(place_of(version.replaces.node))
    return target


def _term_for(snapshot: BookSnapshot, span: Span) -> Term | None:
    """A step or member that a layer has replaced is described under the name that stands now."""
    return snapshot.terms.get(span) or next(
        (snapshot.terms[each] for each in namesakes(span, [snapshot]) if each in snapshot.terms), None
    )


def _word_at(source: Source, offset: int) -> tuple[Span | None, Token | None]:
    """A name, and the token before it."""
    before = None
    for token in tokens_around(source, offset):
        if token.kind == "NAME" and token.start <= offset <= token.end:
            return Span(source, token.start, token.end), before
        before = token
    return None, None


def _guessed(snapshot: BookSnapshot, source: Source, offset: int) -> list[Span]:
    """The declarations that a name may mean, by spelling alone, for a line that the checker has not read."""
    word, before = _word_at(source, offset)
    if word is None or source.name not in snapshot.files:
        return []
    name, pieced = name_at(word), snapshot.files[source.name]
    home = next(each for each in pieced.homes.values() if each.start <= word.start < each.end)
    unread = any(fault.span and pieced.homes[fault.span.source] == home for fault in pieced.faults)
    named = {span: term for span, term in snapshot.terms.items() if term.name == name} if unread else {}
    if before and before.kind == ".":
        return [span for span, term in named.items() if term.sort in _AFTER_A_DOT]
    return _likeliest(named, word, home) or _in_broken_declarations(snapshot, name)


def _likeliest(named: Mapping[Span, Term], word: Span, home: Span) -> list[Span]:
    """The last that comes before the word in `home`, its own declaration; or else the last global one, if any."""
    near = [span for span in named if span.source == word.source and home.start <= span.start <= word.start]
    shared = [span for span, term in named.items() if term.sort == "member" or not (term.owner or term.sort == "local")]
    return sorted(near, key=lambda span: span.start)[-1:] or shared[-1:]


def _in_broken_declarations(snapshot: BookSnapshot, name: str) -> list[Span]:
    """Where a declaration that does not parse seems to declare this name."""
    nodes = (node for each in snapshot.files.values() for node in each.salvaged.declarations)
    names = (each for node in nodes if isinstance(node, tree.Broken) for each in (node.name, *node.members))
    return [snapshot.place(each.span) for each in names if each and each.text == name]


def _file_named(workspace: Workspace, source: Source, offset: int) -> list[Span]:
    """The top of the base or scenario whose path is written here."""
    pieced, files = workspace.parsed(source.name), workspace.files()
    place = PieceMap(pieced.homes).span
    nodes = [each.declaration if isinstance(each, tree.Override) else each for each in pieced.salvaged.declarations]
    written = [base for header in pieced.file.headers for base in header.extends]
    written += [it.library for each in nodes if isinstance(each, tree.Use) for it in each.imports]
    written += [each.path for each in nodes if isinstance(each, tree.Scenario)]
    written += [each.using for each in nodes if isinstance(each, tree.Example) and each.using]
    for each in written:
        if isinstance(each, tree.Plain) and place(each.span).start <= offset < place(each.span).end:
            path = beside(files, source, each.text)
            if files.find(path) is Found.FILE:
                return [Span(Source(path, ""), 0, 0)]
            snapshot = workspace.snapshot_of(source.name)
            inside = (each.file for name, each in snapshot.files.items() if name.startswith(os.path.join(path, "")))
            return [snapshot.place(header.name.span) for file in inside for header in file.headers]
    return []
