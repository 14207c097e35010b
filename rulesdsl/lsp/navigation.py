"""Hover, definition and references."""

import os
import re

from lsprotocol import types

from rulesdsl.base.source import Source, Span
from rulesdsl.book.editor.glossary import Term
from rulesdsl.book.schema import About
from rulesdsl.book.tree_queries import place_of
from rulesdsl.lsp.builtins import FIELDS, FUNCTIONS
from rulesdsl.lsp.snapshot import BookSnapshot, name_at, namesakes
from rulesdsl.lsp.tokens import tokens_around
from rulesdsl.lsp.workspace import OpenBook, Workspace
from rulesdsl.project.files import Found, beside
from rulesdsl.syntax import tree
from rulesdsl.syntax.incremental import PieceMap
from rulesdsl.syntax.tokens import Token

_AFTER_A_DOT = ("field", "marker", "column", "action", "member", "step", "phase", "handler")


def definitions(workspace: Workspace, source: Source, offset: int) -> list[Span]:
    """A use leads to the version in force, and the name of an override or amendment to what it changes."""
    view = workspace.view_of(source.name)
    if (span := view.name_under(source.name, offset)) is None:
        return _file_named(workspace, source, offset) or _guessed(view, source, offset)
    return view.loose.get(span) or [_declaration(view, span)]


def hover(workspace: Workspace, source: Source, offset: int) -> tuple[Span, types.MarkupContent] | None:
    view = workspace.view_of(source.name)
    span = view.name_under(source.name, offset)
    if span:
        targets = [span] if span in view.terms else view.loose.get(span) or [_declaration(view, span)]
    else:
        span, before = _word_at(source, offset)
        if span and before and before.kind == "." and (field := FIELDS.get(span.text)):
            return span, markdown(f"{span.text}: {field[0]}", field[1])
        if span and (built_in := FUNCTIONS.get(span.text)) and source.text.startswith("(", span.end):
            return span, markdown(built_in.heading(span.text), built_in.meaning)
        targets = _guessed(view, source, offset)
    terms = (term for each in targets if (term := _term_for(view, each)))
    term = next(terms, None)
    return (span, markdown(term.heading, _caption(term.about))) if span and term else None


def references(workspace: Workspace, source: Source, offset: int, *, declarations: bool) -> list[Span]:
    view = workspace.view_of(source.name)
    span = view.name_under(source.name, offset) or next(iter(_guessed(view, source, offset)), None)
    if span is None:
        return []
    spans, books = everywhere(workspace, view, span)
    views = [book.view(workspace.files()) for book in books]
    spans |= {word for each in views for word, meant in each.loose.items() if not spans.isdisjoint(meant)}
    kept = (each for each in spans if declarations or not any(each in view.terms for view in views))
    return sorted(kept, key=lambda each: (each.source.name, each.start))


def everywhere(workspace: Workspace, view: BookSnapshot, span: Span) -> tuple[set[Span], list[OpenBook]]:
    """The places that name the same thing, in all the rulebooks that can see it, and those rulebooks."""
    spans, books, files = namesakes(span, [view]), list[OpenBook](), workspace.files()
    while (wider := workspace.books_with({each.source.name for each in spans})) != books:
        books = wider
        spans |= namesakes(span, [view, *(book.view(files) for book in books)])
    return spans, books


def markdown(heading: str, prose: str) -> types.MarkupContent:
    """An author's words stay words: they can neither end the block nor bring in a link or an image."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", heading))])
    escaped = re.sub(r"[\\`*_\[\]<>&#|~!]", r"\\\g<0>", " ".join(prose.split("\n")))
    return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}rules\n{heading}\n{fence}\n{escaped}".rstrip())


def _caption(about: About) -> str:
    words = " ".join(filter(None, [about.title, *(f"@{cite}" for cite in about.cites)]))
    return " — ".join(filter(None, [words, about.layer and f"in {about.layer}"]))


def _declaration(view: BookSnapshot, span: Span) -> Span:
    target = view.targets.get(span, span)
    if span.text != "base" or name_at(target) == "base":
        return target
    versions = (each for symbol in view.catalog.stack.symbols.values() for each in symbol.versions if each.replaces)
    for version in versions:
        whole = view.place(version.node.span)
        if version.replaces and whole.source == span.source and whole.start <= span.start < whole.end:
            return view.place(place_of(version.replaces.node))
    return target


def _term_for(view: BookSnapshot, span: Span) -> Term | None:
    """A step or member that a layer has replaced is described under the name that stands now."""
    return view.terms.get(span) or next(
        (view.terms[each] for each in namesakes(span, [view]) if each in view.terms), None
    )


def _word_at(source: Source, offset: int) -> tuple[Span | None, Token | None]:
    """A name, and the token before it."""
    before = None
    for token in tokens_around(source, offset):
        if token.kind == "NAME" and token.start <= offset <= token.end:
            return Span(source, token.start, token.end), before
        before = token
    return None, None


def _guessed(view: BookSnapshot, source: Source, offset: int) -> list[Span]:
    """By spelling alone, for a line that the checker has not read."""
    word, before = _word_at(source, offset)
    if word is None or source.name not in view.files:
        return []
    name, pieced = name_at(word), view.files[source.name]
    home = next(each for each in pieced.homes.values() if each.start <= word.start < each.end)
    unread = any(fault.span and pieced.homes[fault.span.source] == home for fault in pieced.faults)
    named = {span: term for span, term in view.terms.items() if term.name == name} if unread else {}
    if before and before.kind == ".":
        return [span for span, term in named.items() if term.sort in _AFTER_A_DOT]
    near = [span for span in named if span.source == source and home.start <= span.start <= word.start]
    shared = [span for span, term in named.items() if term.sort == "member" or not (term.owner or term.sort == "local")]
    lost = (
        node for each in view.files.values() for node in each.salvaged.declarations if isinstance(node, tree.Broken)
    )
    return (
        sorted(near, key=lambda span: span.start)[-1:]
        or shared[-1:]
        or [view.place(each.span) for node in lost for each in (node.name, *node.members) if each and each.text == name]
    )


def _file_named(workspace: Workspace, source: Source, offset: int) -> list[Span]:
    """The top of the base or scenario whose path is written here."""
    pieced, files = workspace.parsed(source.name), workspace.files()
    place = PieceMap(pieced.homes).span
    nodes = [each.declaration if isinstance(each, tree.Override) else each for each in pieced.salvaged.declarations]
    written = [base for header in pieced.file.headers for base in header.extends]
    written += [each.path for each in nodes if isinstance(each, tree.Scenario)]
    written += [each.using for each in nodes if isinstance(each, tree.Example) and each.using]
    for each in written:
        if isinstance(each, tree.Plain) and place(each.span).start <= offset < place(each.span).end:
            path = beside(files, source, each.text)
            if files.find(path) is Found.FILE:
                return [Span(Source(path, ""), 0, 0)]
            view = workspace.view_of(source.name)
            inside = (each.file for name, each in view.files.items() if name.startswith(os.path.join(path, "")))
            return [view.place(header.name.span) for file in inside for header in file.headers]
    return []
