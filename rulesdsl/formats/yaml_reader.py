"""Validates a YAML tree against the expected shapes and types, and collects every fault instead of stopping."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, Label, RulesError
from rulesdsl.base.fixes import Fix, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import comma_fix
from rulesdsl.base.source import Span
from rulesdsl.book.schema import Schema
from rulesdsl.book.types import ListOf, Maybe, Plain, Type
from rulesdsl.formats.place_lists import read_hexes, read_hexsides
from rulesdsl.formats.typed_values import WordError, describe, normal, read_value
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, warn_of_cut
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Backdrop
from rulesdsl.kernel.values import Value

MOST_FAULTS = 200
MOST_PLACES = 1_000_000

T = TypeVar("T")


class YamlEntry(NamedTuple):
    key: Word
    value: Node


class ShapeReader:
    """Mutable: it gathers faults. A part at fault is read as empty, or as None."""

    def __init__(self) -> None:
        self._faults: dict[Diagnostic, None] = {}  # a set in order, since an alias repeats its faults too
        self.fault_count = 0  # with those repeats

    def fault(self, message: str, span: Span, fix: Fix = "", *, also: Label | None = None) -> None:
        self.fault_count += 1
        if len(self._faults) == MOST_FAULTS:
            raise RulesError(
                *self._in_order(), Diagnostic(f"stopped after {MOST_FAULTS} faults; there are more", code=Code.LIMIT)
            )
        self._faults[Diagnostic(message, span, fix=fix, others=(also,) if also else (), code=Code.BAD_FILE)] = None

    def repeated(self, what: str, again: Span, first: Span, fix: Fix = "keep one of them") -> None:
        self.fault(f"{what} is given twice", again, fix, also=Label(first, "first given here"))

    def finish(self) -> None:
        if self._faults:
            raise RulesError(*self._in_order())

    def entries(self, node: Node | None, what: str) -> dict[str, YamlEntry]:
        """A mapping by its keys, with those that `<<` brings in. Nothing at all counts as an empty mapping."""
        if node is None or (isinstance(node, Word) and node.blank):
            return {}
        if not isinstance(node, Pairs):
            self.fault(f"{what} must be `key: value` pairs, not {_shape(node)}", node.span, _space_fix(node))
            return {}
        merged: dict[str, YamlEntry] = {}
        own: dict[str, YamlEntry] = {}
        for key, value in node.pairs:
            if not isinstance(key, Word):
                self.fault(f"a key must be one word, not {_shape(key)}", key.span, "give each key its own entry")
            elif key.text == "<<" and not key.quoted:
                for other in self.items(value):
                    merged = self.entries(other, "`<<`") | merged
            elif ":" in key.text and isinstance(value, Word) and not value.span.text:
                self.fault(f"`{key.text}` has no value", key.span, _space_fix(key))
            elif split := _split_by_comma(key, value):
                self.fault(f"the comma cuts `{split.text}` in two", split, comma_fix(split.text))
            elif (name := normal(key.text)) in own:
                self.repeated(f"`{name}`", key.span, own[name].key.span)
            else:
                own[name] = YamlEntry(key, value)
        return merged | own

    def sections(self, node: Node | None, what: str, known: Collection[str]) -> dict[str, Node]:
        """A mapping with fixed keys."""
        entries = self.entries(node, what)
        for name, (key, _) in entries.items():
            if name not in known:
                self.unknown(f"{what} has no key `{name}`", key, known)
        return {name: entry.value for name, entry in entries.items() if name in known}

    def items(self, node: Node | None) -> tuple[Node, ...]:
        """A list. One thing alone counts as a list of one."""
        if node is None or (isinstance(node, Word) and node.blank):
            return ()
        return node.items if isinstance(node, Items) else (node,)

    def word(self, node: Node, what: str, read: Callable[[str], T]) -> T | None:
        """One word, through a function that may raise WordError."""
        if not isinstance(node, Word):
            self.fault(f"{what} must be one value, not {_shape(node)}", node.span)
            return None
        warn_of_cut(node)
        try:
            return read(node.text)
        except WordError as error:
            self.fault(f"{what} {error.message}", node.span, error.fix)
            return None

    def unknown(self, message: str, word: Word, known: Collection[str]) -> None:
        choices = f"use {listing(known, 'or')}" if known else "leave it out, or declare it in the rulebook"
        self.fault(message, word.span, did_you_mean(word.text, known) or choices)

    def _in_order(self) -> list[Diagnostic]:
        return sorted(self._faults, key=lambda it: (it.span.source.name, it.span.start) if it.span else ("", 0))


class Reader(ShapeReader):
    """Also reads typed values, which need the schema and whatever of the scenario has been read so far."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.schema = schema
        self.board: Board | None = None
        self.backdrop: Backdrop | None = None
        self.has_map = False  # true without a board if the map is at fault: then hexes pass unchecked
        self.units: dict[str, str] = {}
        self.faulty: set[str] = set()  # the ids of units at fault, whose mention is no further fault
        self._places = 0

    def places(self, node: Node, what: str, on_hexsides: bool = False) -> Sequence[str]:
        """All that one word stands for, which may be a whole map. With the grid at fault, none."""
        board, read = self.board, read_hexsides if on_hexsides else read_hexes

        def charge(places: int) -> None:
            self._places += places
            if self._places > MOST_PLACES:
                message = f"the scenario's ranges, circles and banks cover more than {MOST_PLACES:,} places"
                raise Code.LIMIT.error(message, node.span, fix="list each hex only for what is in it")

        return (board and self.word(node, what, lambda text: read(text, board, charge))) or ()

    def value(self, node: Node, type_: Type, what: str) -> Value:
        if isinstance(type_, Maybe):
            if isinstance(node, Word) and (node.blank or (node.text == "none" and not node.quoted)):
                return None
            is_area = isinstance(node, Word) and type_.inner == ListOf(Plain.HEX) and "," not in node.text
            if not isinstance(node, Word) or type_.inner is Plain.TEXT or (is_area and not node.quoted):
                return self.value(node, type_.inner, what)
        if type_ == ListOf(Plain.HEX) and self.board:
            return tuple(each for item in self.items(node) for each in self.places(item, f"each item of {what}"))
        if isinstance(type_, ListOf):
            return tuple(self.value(item, type_.item, f"each item of {what}") for item in self.items(node))
        if not isinstance(node, Word):
            self.fault(f"{what} must be {describe(type_)}, not {_shape(node)}", node.span)
            return None
        if type_ is Plain.TEXT or normal(node.text) in self.faulty:
            warn_of_cut(node)
            return node.text
        value = self.word(node, what, lambda text: read_value(text, type_, self.schema, self.board, self.units))
        if value is not None and not self.has_map and _holds_places(type_):
            fix = "add `map:` with its `columns` and `rows`, or leave this out"
            self.fault(f"{what} is `{node.text}`, but the scenario has no map", node.span, fix)
        return value


def _holds_places(type_: Type) -> bool:
    if isinstance(type_, Maybe | ListOf):
        return _holds_places(type_.inner if isinstance(type_, Maybe) else type_.item)
    return type_ in (Plain.HEX, Plain.HEXSIDE)


def _shape(node: Node) -> str:
    if isinstance(node, Word):
        return "a single value"
    return "a list" if isinstance(node, Items) else "`key: value` pairs"


def _split_by_comma(key: Word, value: Node) -> Span | None:
    """In braces, `rate: 1,5` is two entries, and the second has no value."""
    if not (key.text.isdecimal() and isinstance(value, Word) and not value.span.text):
        return None
    start = key.span.start
    before = re.search(r"\d+,\Z", key.span.source.text[max(0, start - 20) : start])
    return attrs.evolve(key.span, start=start - len(before[0])) if before else None


def _space_fix(node: Node) -> str:
    return "put a space after the colon" if isinstance(node, Word) and ":" in node.text else ""
