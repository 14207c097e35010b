"""Converts between LSP's URIs and code-unit positions and our paths and character offsets."""

import os
import re

from lsprotocol import types
from pygls import uris

from rulesdsl.base.source import Source, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_MARK = "\ufeff"


class Positions:
    """Mutable: it remembers how the editor spelt each file, since it may not recognise another spelling."""

    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.home = os.getcwd()  # where a buffer that has no file is taken to lie
        self._uris: dict[str, str] = {}
        self._unfiled: dict[str, str] = {}
        self._marked: set[str] = set()  # the buffers that start with a byte order mark, which sources leave out

    def path(self, uri: str) -> str:
        if uri.startswith("file:") and (path := uris.to_fs_path(uri)) and "\0" not in path:
            return os.path.realpath(path)
        # A hidden name keeps it out of any rulebook in that folder.
        return self._unfiled.setdefault(uri, os.path.join(self.home, f".untitled-{len(self._unfiled) + 1}.rules"))

    def opened(self, uri: str, text: str) -> tuple[str, str]:
        """The path of a buffer, and its text as a file would hold it."""
        path = self.path(uri)
        self._uris[path] = uri
        (self._marked.add if text.startswith(_MARK) else self._marked.discard)(path)
        return path, re.sub("[\ud800-\udfff]", "\ufffd", text.removeprefix(_MARK))

    def uri(self, path: str) -> str:
        return self._uris.get(path) or self._uris.get(os.path.realpath(path)) or uris.from_fs_path(path) or path

    def offset(self, source: Source, position: types.Position) -> int:
        """A position beyond the end of its line, or of the file, is at that end."""
        if position.line >= source.position(len(source.text))[0]:
            return len(source.text)
        codec, size = _CODECS[self.encoding]
        units = max(position.character - self._margin(source, position.line), 0)
        before = source.line_text(position.line + 1).encode(codec)[: units * size].decode(codec, errors="ignore")
        return source.line_start(position.line + 1) + len(before)

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        before = source.text[offset - column + 1 : offset]
        return types.Position(line - 1, self.units(before) + self._margin(source, line - 1))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.source, span.start), self.position(span.source, span.end))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.source.name), self.range(span))

    def units(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec)) // size

    def _margin(self, source: Source, line: int) -> int:
        return self.units(_MARK) if line == 0 and source.name in self._marked else 0
