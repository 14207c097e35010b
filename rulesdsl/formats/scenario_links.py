"""Follows the paths by which a scenario shares a map and a counter mix with others.

What a path leads to may also be written in its place. So the linked files are grafted into the scenario's own tree,
each word still with its span, and the readers need open no file.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.formats.typed_values import normal
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, read_outline

MOST_LINKS = 32
_PLAIN = re.compile(r"\w[\w./-]*|~|<<")

Opener: TypeAlias = Callable[[Source, str], Source]  # from the file that holds a path, and the path. Raises RulesError


@attrs.frozen
class LinkedSource(Source):
    """A scenario's file, with all that it names."""

    linked: tuple[Source, ...]
    outline: Node | tuple[Diagnostic, ...] = attrs.field(eq=False, repr=False)  # or why there is none
    grafts: tuple[tuple[Span, Node], ...] = attrs.field(eq=False, repr=False)  # each path in it, and what that means


def link(source: Source, open_file: Opener) -> LinkedSource:
    """Faults are kept for whoever reads it."""
    linker = _Linker(open_file)
    outline: Node | tuple[Diagnostic, ...]
    try:
        outline = _with(read_outline(source), {"map": linker.map, "counters": linker.counters})
    except RulesError as error:
        outline = tuple(error.diagnostics)
    return LinkedSource(source.name, source.text, tuple(linker.opened), outline, tuple(linker.grafts.items()))


def outline_of(source: Source) -> Node:
    """With what it names in place of each path, if it was linked. Raises RulesError."""
    outline = source.outline if isinstance(source, LinkedSource) else read_outline(source)
    if isinstance(outline, tuple):
        raise RulesError(*outline)
    return outline


def standalone(source: Source) -> Source:
    """A scenario that means the same and names no other, for a save or a site to hold."""
    if not (isinstance(source, LinkedSource) and source.grafts):
        return source
    text = source.text
    for span, node in sorted(source.grafts, key=lambda graft: -graft[0].start):
        anchor = re.match(r"(&\S+\s+)?", span.text)
        text = text[: span.start + (anchor.end() if anchor else 0)] + "".join(in_one_line(node)) + text[span.end :]
    return Source(source.name, text)


def path_from_scenario(path: str, written: Span, scenario: Source) -> str:
    """A path that is written in a linked file, as it would be written in the scenario."""
    if written.source.name == scenario.name or os.path.isabs(path):
        return path
    whole = os.path.join(os.path.dirname(written.source.name), path)
    try:
        return os.path.relpath(whole, os.path.dirname(scenario.name) or os.curdir).replace(os.sep, "/")
    except ValueError:  # it is on another drive
        return whole


class _Linker:
    """Mutable."""

    def __init__(self, open_file: Opener) -> None:
        self._open_file = open_file
        self._depth = 0
        self.opened: list[Source] = []
        self.grafts: dict[Span, Node] = {}

    def map(self, node: Node) -> Node:
        return self._follow(node, self._map_in) if _is_path(node) else _with(node, {"from": self.map})

    def counters(self, node: Node) -> Node:
        if isinstance(node, Items):
            return attrs.evolve(node, items=tuple(map(self.counters, node.items)))
        return self._follow(node, lambda root: root) if _is_path(node) else node

    def _map_in(self, root: Node) -> Node:
        """The file holds a map's keys, or is a scenario with a `map`."""
        pairs = root.pairs if isinstance(root, Pairs) else ()
        return self.map(next((value for key, value in pairs if _name(key) == "map"), root))

    def _follow(self, path: Node, take: Callable[[Node], Node]) -> Node:
        assert isinstance(path, Word)
        if len(self.opened) == MOST_LINKS:
            circles = len({each.text for each in self.opened}) < len(self.opened) and self._depth > 1
            cause = "these maps are made from each other in a circle" if circles else None
            message = cause or f"a scenario may name at most {MOST_LINKS} other files"
            raise Code.BAD_FILE.error(message, path.span, fix="name a file that gives its map's size itself" * circles)
        try:
            self.opened.append(self._open_file(path.span.source, path.text.strip()))
        except RulesError as error:
            fix = "a path starts from the folder of this file"
            faults = (
                it if it.span else attrs.evolve(it, span=path.span, fix=it.fix or fix) for it in error.diagnostics
            )
            raise RulesError(*faults) from None
        root = read_outline(self.opened[-1])
        if isinstance(root, Word):
            fix = "name a YAML file; `rulesdsl import` makes one from a spreadsheet"
            raise Code.BAD_FILE.error(f"`{path.text}` holds no map and no counters", path.span, fix=fix)
        self._depth += 1
        node = take(root)
        self._depth -= 1
        if not self._depth:
            self.grafts[path.span] = node
        return node


def _is_path(node: Node) -> bool:
    return isinstance(node, Word) and bool(re.search(r"\.[A-Za-z]\w*\s*\Z|/", node.text))


def _name(key: Node) -> str:
    return normal(key.text) if isinstance(key, Word) else ""


def _with(node: Node, changes: dict[str, Callable[[Node], Node]]) -> Node:
    if not isinstance(node, Pairs):
        return node
    pairs = tuple((key, changes[_name(key)](value) if _name(key) in changes else value) for key, value in node.pairs)
    return attrs.evolve(node, pairs=pairs)


def in_one_line(node: Node) -> Iterator[str]:
    if isinstance(node, Word):
        is_plain = not node.quoted and (not node.text or _PLAIN.fullmatch(node.text))
        quoted = json.dumps(node.text, ensure_ascii=not node.text.isprintable())
        yield node.text if is_plain else quoted
    elif isinstance(node, Items):
        yield "["
        for place, item in enumerate(node.items):
            yield ", " * bool(place) + ("".join(in_one_line(item)) or "~")
        yield "]"
    else:
        yield "{"
        for place, (key, value) in enumerate(node.pairs):
            yield ", " * bool(place)
            yield from (*in_one_line(key), ": ", *in_one_line(value))
        yield "}"
