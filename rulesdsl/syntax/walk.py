"""Traverses a syntax tree without recursion, and enforces the limits on its depth."""

from collections.abc import Iterator

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.source import Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.indentation import too_deep, too_nested

_WITH_BLOCKS = frozenset(
    {tree.If, tree.Match, tree.For, tree.While, tree.Secretly, tree.Together, tree.ReplacedStep, tree.Step}
)
_FIELDS = {
    kind: [field.name for field in attrs.fields(kind) if field.name != "span"]
    for kind in vars(tree).values()
    if isinstance(kind, type) and issubclass(kind, tree.Node)
}


def children(node: tree.Node) -> list[tree.Node]:
    found: list[tree.Node] = []
    for field in _FIELDS[type(node)]:
        value = getattr(node, field)
        if isinstance(value, tree.Node):
            found.append(value)
        elif type(value) is tuple:
            found += value
    return found


def walk(root: tree.Node) -> Iterator[tree.Node]:
    """Every node, each before those inside it."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def shape_fault(root: tree.Node) -> Diagnostic | None:
    """Says where a declaration or expression goes beyond MOST_DEPTH or MOST_NESTING, if it does."""
    # The file is the first level, and a declaration's own body the first block.
    waiting = [(root, 2, 1)]
    while waiting:
        node, depth, nesting = waiting.pop()
        if type(node) in _WITH_BLOCKS:
            nesting += 1
            if nesting > tree.MOST_NESTING:
                return too_nested(Span(node.span.source, node.span.start, node.span.start + 1))
        if depth > tree.MOST_DEPTH:
            return too_deep(node.span)
        if type(node) is not tree.Name:
            waiting += [(child, depth + 1, nesting) for child in children(node)]
    return None
