"""Reads a user's file and decodes it as text, and encodes new text for it as it was saved."""

import codecs
import functools
import os
import re
import stat

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.source import Source, Span

MOST_BYTES = 4_000_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LEGACY = {"cp1252": "Windows-1252", "cp932": "Shift-JIS"}  # nothing in a file says which, so they bring a warning
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}
_SAVE_AS_UTF8 = "save the file again, choosing UTF-8 as its encoding"


@attrs.frozen
class Decoded:
    text: str  # with no byte order mark, and with lines that end in a bare newline
    encoding: str  # the codec that writes it back, with a byte order mark if it had one
    warnings: tuple[Diagnostic, ...] = ()
    newline: str = "\n"  # as the file had it
    is_big_endian: bool = False  # by its byte order mark

    def encode(self, text: str) -> bytes:
        """New text for the file, saved as it was, or as UTF-8 if it has a letter that a legacy encoding lacks."""
        text = text.replace("\n", self.newline)
        if self.is_big_endian:  # Python's `utf-16` and `utf-32` write in the machine's order
            return f"\ufeff{text}".encode(f"{self.encoding}-be", errors="replace")
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode(errors="replace")


def read_source(path: str | os.PathLike[str]) -> Source:
    """The file as a source named by its path. Raises RulesError."""
    name = os.fspath(path)
    return as_source(read_bytes(name), name)


def as_source(data: bytes, path: str) -> Source:
    """A warning about the encoding goes to whoever listens for notices. Raises RulesError."""
    decoded = decode(data, path)
    reader_warnings.post(decoded.warnings)
    return Source(path, decoded.text)


def read_bytes(path: str) -> bytes:
    """At most one byte over the limit, so that `decode` can tell and an endless file ends."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            raise Code.SYSTEM.error(f"`{path}` is a folder, not a file", fix="name a file inside it")
        if not stat.S_ISREG(mode):  # opening a pipe or a terminal could wait for ever
            raise Code.SYSTEM.error(f"`{path}` is not an ordinary file", fix="copy its text into a file")
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # the last, for a name that no file can have
        raise RulesError(no_such_file(path)) from None
    except OSError as error:
        raise RulesError(unreadable(path, error)) from None


def no_such_file(path: str) -> Diagnostic:
    return Diagnostic(f"there is no file `{path}`", fix="check its name and folder", code=Code.UNKNOWN_NAME)


def unreadable(path: str, error: OSError) -> Diagnostic:
    return Diagnostic(f"`{path}` cannot be read: {(error.strerror or str(error)).lower()}", code=Code.SYSTEM)


def unwritable(path: str, error: OSError) -> Diagnostic:
    return Diagnostic(f"`{path}` cannot be written: {(error.strerror or str(error)).lower()}", code=Code.SYSTEM)


def too_large(path: str) -> Diagnostic:
    return Diagnostic(f"`{path}` is larger than the limit for one file, {MOST_BYTES:,} bytes", code=Code.LIMIT)


def decode(data: bytes, path: str) -> Decoded:
    """In any of the encodings that editors and spreadsheets save in, with any system's line ends. Raises RulesError."""
    if len(data) > MOST_BYTES:
        raise RulesError(too_large(path))
    encoding = _recall_encoding(data)
    try:
        raw = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise RulesError(_undecodable(data, encoding, error, path)) from None
    if "\0" in raw:
        raise RulesError(_not_text(path))
    text = _with_bare_newlines(raw)
    warnings = (_guessed(Source(path, text), _LEGACY[encoding]),) if encoding in _LEGACY else ()
    newline = "\r\n" if "\r\n" in raw else "\r" if "\r" in raw and "\n" not in raw else "\n"
    is_big_endian = encoding in _BIG_ENDIAN and data.startswith(_BIG_ENDIAN[encoding])
    return Decoded(text, encoding, warnings, newline, is_big_endian)


def encoding_of(data: bytes) -> str:
    """UTF-8, if no encoding fits."""
    import chardet  # slow to load, and a rulebook from the cache needs no decoding

    found = chardet.detect(data, include_encodings=[*_UNICODE, *_LEGACY], max_bytes=len(data) + 1, compat_names=False)
    encoding = found["encoding"]
    if encoding in (None, "ascii") or (encoding in _LEGACY and _is_damaged_utf8(data)):
        return "utf-8"
    return str(encoding)


_recall_encoding = functools.lru_cache(128)(encoding_of)  # an editor has every file read again at each key


def _is_damaged_utf8(data: bytes) -> bool:
    """Whether it is UTF-8 with something pasted in. No one reading of that is right, so it must be refused."""
    words = [word for word in data.decode(errors="replace").split() if not word.isascii()]
    return 2 * sum("\ufffd" in word for word in words) <= len(words)


def _with_bare_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guessed(source: Source, encoding: str) -> Diagnostic:
    first = re.search(r"[^\0-\x7f]+", source.text)
    return Diagnostic(
        f"`{source.name}` is not UTF-8, so it was read as {encoding}",
        Span(source, *first.span()) if first else None,
        label="check that this is what you wrote",
        fix=_SAVE_AS_UTF8,
        severity=Severity.WARNING,
        code=Code.BAD_FILE,
    )


def _undecodable(data: bytes, encoding: str, error: UnicodeDecodeError, path: str) -> Diagnostic:
    if b"\0" in data:
        return _not_text(path)
    start = error.start + len(data) - len(error.object)  # the error does not count a byte order mark
    at = len(_with_bare_newlines(data[:start].decode(encoding, errors="replace")))
    source = Source(path, _with_bare_newlines(data.decode(encoding, errors="replace")))
    return Diagnostic(
        f"`{path}` is not in one encoding that can be read",
        Span(source, at, min(at + 1, len(source.text))),
        label=f"the byte 0x{data[start]:02X} is not {_LEGACY.get(encoding, 'UTF-8')}",
        fix=f"type this character again, and {_SAVE_AS_UTF8}",
        code=Code.BAD_FILE,
    )


def _not_text(path: str) -> Diagnostic:
    note = "It may be a workbook, a word processor's document or a picture, or it was cut short."
    message = f"`{path}` is not a text file"
    return Diagnostic(message, notes=(note,), fix="save it as plain text, in UTF-8", code=Code.BAD_FILE)
