"""Loads a rulebook: finds, parses and type-checks the BOOK of a command line, and collects every diagnostic."""

import os
from collections.abc import Mapping

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Diagnostic, RulesError, errors_in
from rulesdsl.base.source import Span
from rulesdsl.book.check import Checked, check_book
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Schema
from rulesdsl.formats.scenario import read_cast
from rulesdsl.project.files import DISK, Files, Memory, beside, placed, source_of
from rulesdsl.project.find import roots_of, warn_of_parts_left_out
from rulesdsl.project.layers import LayerOrder, stack_layers
from rulesdsl.project.manifest import Manifest, Recorder
from rulesdsl.project.scenarios import linked, scenario_faults
from rulesdsl.syntax.incremental import PieceMap


@attrs.frozen
class Loaded:
    checked: Checked | None  # None if the layers could not be found or put in order
    diagnostics: tuple[Diagnostic, ...]  # of syntax, layers and checks together, by file and line
    manifest: Manifest
    order: LayerOrder
    unread: tuple[Diagnostic, ...] = ()  # those of the errors that are in examples' scenarios, and not in the rules

    @property
    def own(self) -> tuple[str, ...]:
        """The layers that BOOK names, as against those that they extend."""
        return self.order.own

    @property
    def book(self) -> Book | None:
        """None if there is any error in the rules, even one that the checker could work round."""
        sound = all(fault in self.unread for fault in errors_in(self.diagnostics))
        return self.checked.book if self.checked and sound else None

    def scenario_faults(self, files: Files) -> list[Diagnostic]:
        """Those that are not among its diagnostics. Scenarios can be read only against rules that are sound."""
        if (book := self.book) is None:
            return []
        usings = [(example.starts_from, example.about) for example in book.examples if example.using]
        told = {each.message for each in self.unread}
        return [each for each in scenario_faults(book.schema, usings, files) if each.message not in told]


def load_book(spec: str, start: str | os.PathLike[str] = os.curdir, files: Files = DISK) -> Loaded:
    """`spec` is a path from `start`, a bundled name, or several as `a+b`. Raises RulesError if it names nothing."""
    recorder = Recorder(files)
    warnings: list[Diagnostic] = []
    with reader_warnings.listening(warnings.append):
        order = stack_layers(recorder, roots_of(recorder, spec, os.fspath(start)))
        loaded = check_layers(order, recorder, None, PieceMap({}))
    reader_warnings.post(warnings)
    roots = tuple(order.roots.items())
    manifest = attrs.evolve(loaded.manifest, warnings=tuple(warnings), roots=roots, libraries=order.libraries)
    return attrs.evolve(loaded, diagnostics=(*warnings, *loaded.diagnostics), manifest=manifest)


def check_layers(order: LayerOrder, recorder: Recorder, memo: Memo | None, piece_map: PieceMap) -> Loaded:
    """Check layers that were read through `recorder`."""
    found = tuple(map(piece_map.diagnostic, order.diagnostics))
    if order.layers is None:
        return Loaded(None, found, recorder.manifest(), order)
    casts = _Casts(recorder, memo or Memo())
    checked = check_book(order.layers, casts.of, memo)
    unread = tuple(dict.fromkeys(map(piece_map.diagnostic, casts.faults)))
    names = [file.source.name for file in order.files]
    diagnostics = _in_reading_order([*found, *unread, *map(piece_map.diagnostic, checked.diagnostics)], names)
    return Loaded(checked, diagnostics, recorder.manifest(), order, unread)


def load_schema(spec: str) -> Schema:
    """For a command that rewrites scenarios, so no example is held to the units that they have now.

    Raises RulesError with any other error.
    """
    order = stack_layers(DISK, roots_of(DISK, spec, os.curdir))
    warn_of_parts_left_out(DISK, order.roots.values())
    checked = None if order.layers is None else check_book(order.layers, lambda _span, _path: None)
    if checked is None or checked.book is None or errors_in(order.diagnostics):
        raise RulesError(*errors_in(load_book(spec).diagnostics))
    return checked.book.schema


def load_text(text: str, name: str = "text.rules") -> Loaded:
    """As if the text were in a file of that name, so its bases and scenarios are looked for on the disk."""
    return load_book(name, files=Memory({name: text}, DISK))


class _Casts:
    """Tells the checker the units of each scenario that an example uses. It is mutable: it gathers their faults."""

    def __init__(self, files: Files, memo: Memo) -> None:
        self._files = files
        self._memo = memo
        self._paths: dict[tuple[str, str], str] = {}
        self._read: dict[str, Mapping[str, str] | RulesError] = {}
        self.faults: list[Diagnostic] = []

    def of(self, span: Span, written: str) -> Mapping[str, str] | None:
        key = (span.source.name, written)
        path = self._paths.get(key) or self._paths.setdefault(key, beside(self._files, span.source, written))
        if path not in self._read:
            try:
                source = linked(self._files, source_of(self._files, path))
                self._read[path] = self._memo.under((read_cast, source), lambda: read_cast(source, whole=True))
            except RulesError as error:
                self._read[path] = error
        cast = self._read[path]
        if isinstance(cast, RulesError):
            self.faults += placed(cast, span)
            return None
        return cast


def _in_reading_order(diagnostics: list[Diagnostic], names: list[str]) -> tuple[Diagnostic, ...]:
    ranks = {name: rank for rank, name in enumerate(names)}

    def place(fault: Diagnostic) -> tuple[int, int]:
        return (ranks.setdefault(fault.span.source.name, len(ranks)), fault.span.start) if fault.span else (-1, 0)

    return tuple(sorted(dict.fromkeys(diagnostics), key=place))
