"""Sorts rulebooks onto the home page's shelves by their text alone, since checking them all would take many seconds."""

import contextlib
import enum
import os
import re
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.project.files import Files, beside, folder_around, source_of
from rulesdsl.project.find import BUNDLED, named, roots_of, rules_files
from rulesdsl.project.project import GAME
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_file
from rulesdsl.workbench.served_books import ServedBooks

HEADER = re.compile(r"^rulebook\s.*", re.MULTILINE)
_GAME = re.compile(rf"^(?:sequence|flowchart)\s+{GAME}\s*\(", re.MULTILINE)
_SCENARIO = re.compile(r"^scenario\s", re.MULTILINE)
_UNIT = re.compile(r"^(?:secret\s+)?unit\s", re.MULTILINE)


class Shelf(enum.StrEnum):
    READY = "ready"  # a game with a scenario, or with no units to set up
    SERIES = "series"  # a game with none: it has no base, or a ready one is built on it
    OPTION = "option"  # any other layer on such a game
    PROCEDURES = "procedures"  # no whole game


@attrs.frozen
class _Layer:
    identity: str
    has_game: bool
    has_scenario: bool
    has_units: bool


def shelves_of(served: ServedBooks) -> dict[str, Shelf]:
    """By each rulebook's key."""
    stacks = {key: _stack_of(served, key) for key in served.books}
    foundations = {layer.identity for stack in stacks.values() if _is_ready(stack) for layer in stack}
    return {key: _shelf(stack, foundations) for key, stack in stacks.items()}


def _is_ready(stack: Sequence[_Layer]) -> bool:
    is_set_up = any(each.has_scenario for each in stack) or not any(each.has_units for each in stack)
    return is_set_up and any(each.has_game for each in stack)


def _shelf(stack: Sequence[_Layer], foundations: set[str]) -> Shelf:
    if _is_ready(stack):
        return Shelf.READY
    if not any(each.has_game for each in stack):
        return Shelf.PROCEDURES
    return Shelf.SERIES if stack[0].has_game or stack[0].identity in foundations else Shelf.OPTION


def _stack_of(served: ServedBooks, key: str) -> list[_Layer]:
    """From the last layer down, as far as they can be read."""
    stack: list[_Layer] = []
    with contextlib.suppress(RulesError):
        spec, files = served.locate(key)
        _gather(files, reversed(roots_of(files, spec, os.curdir)), stack)
    return stack


def _gather(files: Files, roots: Iterable[str], stack: list[_Layer]) -> None:
    for root in roots:
        if all(each.identity != files.identity(root) for each in stack):
            sources = [source_of(files, path) for path in rules_files(files, root)]
            declares = (any(pattern.search(each.text) for each in sources) for pattern in (_GAME, _SCENARIO, _UNIT))
            stack.append(_Layer(files.identity(root), *declares))
            _gather(files, _bases(files, root, sources), stack)


def _bases(files: Files, root: str, sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        line = HEADER.search(source.text)
        for header in parse_file(Source(source.name, line[0]))[0].headers if line else ():
            for base in header.extends:
                if isinstance(base, tree.Plain):
                    yield beside(files, source, base.text)
                else:
                    yield from named(files, folder_around(files, root), base.text) or named(files, BUNDLED, base.text)
