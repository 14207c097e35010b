"""Incremental parsing: after an edit, only the top-level declarations that changed are parsed again.

Each declaration is parsed as a source of its own, a *piece*. The spans in its tree count from the start of the piece,
so they stay right wherever it moves, and a `PieceMap` turns them into places in the file for whoever shows them.

The trees and errors are exactly those of `parse_file`. A piece that parses has closed all its brackets and leaves
nothing for error recovery to remember, so the file can be cut after it. One that does not parse may swallow what
follows, so it is joined with that, up to a piece that parses and that no open bracket could take in.
"""

import collections
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import attrs

from rulesdsl.base.diagnostics import Diagnostic, Label
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.indentation import opens_declaration
from rulesdsl.syntax.parser import parse_file, salvage
from rulesdsl.syntax.tokens import scan_line

AT_THE_MARGIN = re.compile(r"^[a-z]", re.MULTILINE)
_VERSIONS_KEPT = 3  # of one file: completion parses texts of its own between two edits


class Piece(Source):
    """Equal only to itself, since a file may hold the same declaration twice."""

    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__


@attrs.frozen
class PieceMap:
    """Where each piece lies in its file."""

    homes: Mapping[Source, Span]

    def span(self, span: Span) -> Span:
        home = self.homes.get(span.source)
        return Span(home.source, home.start + span.start, home.start + span.end) if home else span

    def diagnostic(self, fault: Diagnostic) -> Diagnostic:
        others = tuple(Label(self.span(each.span), each.text) for each in fault.others)
        return attrs.evolve(fault, span=fault.span and self.span(fault.span), others=others)


class _Parsed(NamedTuple):
    file: tree.File
    faults: list[Diagnostic]
    salvaged: tuple[tree.Declaration, ...]


@attrs.frozen
class Pieced:
    """A file, and the same with whatever can be saved of its broken declarations. Their spans are in pieces."""

    file: tree.File
    salvaged: tree.File
    faults: list[Diagnostic]
    homes: Mapping[Source, Span]
    parsed: Mapping[tuple[str, int], _Parsed]  # by text, and by how often that text has come before


class Pieces:
    """Mutable: the latest versions of each file."""

    def __init__(self) -> None:
        self._versions: dict[str, list[Pieced]] = collections.defaultdict(list)

    def parse(self, source: Source) -> Pieced:
        versions = self._versions[source.name]
        found = next((each for each in versions if each.file.source == source), None)
        found = found or _Cutter(source, versions).pieced()
        versions[:] = [found, *(each for each in versions if each is not found)][:_VERSIONS_KEPT]
        return found


class _Cutter:
    """Mutable: it reads one version of a file."""

    def __init__(self, source: Source, earlier: list[Pieced]) -> None:
        self.source = source
        self.earlier = earlier
        self.parsed: dict[tuple[str, int], _Parsed] = {}
        self.counts: collections.Counter[str] = collections.Counter()

    def pieced(self) -> Pieced:
        homes, parts = {}, []
        for start, part in self._parts():
            homes[part.file.source] = Span(self.source, start, start + part.file.span.end)
            parts.append(part)
        file = tree.File(
            tuple(header for part in parts for header in part.file.headers),
            tuple(node for part in parts for node in part.file.declarations),
            tuple(comment for part in parts for comment in part.file.comments),
            span=Span(self.source, 0, len(self.source.text)),
        )
        salvaged = attrs.evolve(file, declarations=tuple(node for part in parts for node in part.salvaged))
        return Pieced(file, salvaged, [fault for part in parts for fault in part.faults], homes, self.parsed)

    def _parts(self) -> Iterator[tuple[int, _Parsed]]:
        text = self.source.text
        cuts = sorted({0, *(match.start() for match in AT_THE_MARGIN.finditer(text)), len(text)})
        faulty: list[tuple[int, _Parsed]] = []
        for start, end in itertools.pairwise(cuts):
            part = self._parse(start, end)
            if part.faults or (faulty and not _ends_any_bracket(part.file.source)):
                faulty.append((start, part))
                continue
            yield from self._joined(faulty, start)
            yield start, part
            faulty = []
        yield from self._joined(faulty, len(text))

    def _joined(self, run: list[tuple[int, _Parsed]], end: int) -> list[tuple[int, _Parsed]]:
        return [(run[0][0], self._parse(run[0][0], end))] if len(run) > 1 else run

    def _parse(self, start: int, end: int) -> _Parsed:
        text = self.source.text[start:end]
        key = (text, self.counts[text])
        self.counts[text] += 1
        part = next((version.parsed[key] for version in self.earlier if key in version.parsed), None)
        if part is None:
            file, faults = parse_file(Piece(self.source.name, text))
            part = _Parsed(file, faults, salvage(file) if faults else file.declarations)
        self.parsed[key] = part
        return part


def _ends_any_bracket(piece: Source) -> bool:
    return opens_declaration(scan_line(piece.text, 0, len(piece.line_text(1))))
