"""Helpers that search syntax trees, and describe their nodes for messages."""

import itertools
from collections.abc import Collection, Iterator
from typing import TypeAlias

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.book.layers.sources import InstanceName, rulebook_of
from rulesdsl.book.schema import About
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk

Trees: TypeAlias = "tree.Node | tuple[Trees, ...] | None"

_MOST_NAMES = 12


def nodes_in(root: Trees) -> Iterator[tree.Node]:
    if isinstance(root, tuple):
        for each in root:
            yield from nodes_in(each)
    elif root is not None:
        yield from walk(root)


def mentions(root: Trees, name: str) -> bool:
    return any(isinstance(node, tree.Name) and node.text == name for node in nodes_in(root))


def about(node: tree.Cited, layer: str, span: Span | None = None) -> About:
    title = node.title.text if node.title else ""
    cites, library = tuple(cite.rule for cite in node.cites), str(layer) if isinstance(layer, InstanceName) else ""
    return About(span or place_of(node), title, cites, rulebook_of(layer), library)


def place_of(node: tree.Node) -> Span:
    """The name of a declaration, or else its first line."""
    name = getattr(node, "name", None)
    return name.span if isinstance(name, tree.Name) else first_line(node.span)


def first_line(span: Span) -> Span:
    end = span.source.text.find("\n", span.start, span.end)
    return span if end < 0 else Span(span.source, span.start, end)


def quoted(span: Span) -> str:
    """Some source for a message: in backticks, on one line and short."""
    words = " ".join(span.source.text[span.start : min(span.end, span.start + 200)].split())
    words = words if len(words) <= 48 else words[:47] + "…"
    return words if words.startswith("`") and words.endswith("`") else f"`{words}`"


def some_of(names: Collection[str], joiner: str = "and") -> str:
    """`` `a`, `b` and `c` ``, at a cost that does not grow with their number."""
    shown = [f"`{name}`" for name in itertools.islice(names, _MOST_NAMES)]
    if len(names) > len(shown):
        shown.append(f"{len(names) - len(shown):,} more")
    return listing(shown, joiner, _MOST_NAMES + 1)


def word_for(node: tree.Node) -> str:
    """The keyword that declares it."""
    match node:
        case tree.Kind():
            return "record" if node.is_record else "unit"
        case tree.EnumTable():
            return "terrain" if node.is_terrain else "enum"
        case tree.Flowchart():
            return "sequence" if node.is_sequence else "flowchart"
        case tree.Formula():
            return "define"
        case tree.Step():
            return "phase" if node.is_phase else "step"
        case _:
            return type(node).__name__.lower()


def noun_for(node: tree.Node) -> str:
    """`a define`, `an enum`, `a modifier list`."""
    word = word_for(node)
    word = {"modifiers": "modifier list", "unit": "unit kind", "terrain": "terrain chart"}.get(word, word)
    return f"an {word}" if word[0] in "aei" else f"a {word}"
