"""The one way a user's file becomes text."""

import codecs
import os
import stat

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source, Span

MOST_BYTES = 4_000_000
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_SAVE_AS_UTF8 = "save the file again, choosing UTF-8 as its encoding"


def read_source(path: str | os.PathLike[str]) -> Source:
    """The file as a source named by its path. Raises RulesError."""
    name = os.fspath(path)
    return decode(name, read_bytes(name))


def read_bytes(path: str) -> bytes:
    """At most one byte over the limit, so that `decode` can tell and an endless file ends."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            raise RulesError(Diagnostic(f"`{path}` is a folder, not a file", fix="name a file inside it"))
        if not stat.S_ISREG(mode):  # opening a pipe or a terminal could wait for ever
            raise RulesError(Diagnostic(f"`{path}` is not an ordinary file", fix="copy its text into a file"))
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # the last, for a name that no file can have
        raise RulesError(no_such_file(path)) from None
    except OSError as error:
        raise RulesError(unreadable(path, error)) from None


def no_such_file(path: str) -> Diagnostic:
    return Diagnostic(f"there is no file `{path}`", fix="check its name and folder")


def unreadable(path: str, error: OSError) -> Diagnostic:
    return Diagnostic(f"`{path}` cannot be read: {(error.strerror or str(error)).lower()}")


def decode(name: str, data: bytes) -> Source:
    """UTF-8, with or without a byte order mark, and with any system's line ends. Raises RulesError."""
    if len(data) > MOST_BYTES:
        raise RulesError(Diagnostic(f"`{name}` is larger than the limit for one file, {MOST_BYTES:,} bytes"))
    if data.startswith(_WIDE_MARKS) or b"\0" in data:
        note = "It is in UTF-16 or UTF-32, or it is not a text file at all."
        raise RulesError(Diagnostic(f"`{name}` is not UTF-8 text", notes=(note,), fix=_SAVE_AS_UTF8))
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return Source(name, data.decode())
    except UnicodeDecodeError as error:
        at = len(data[: error.start].decode())
        span = Span(Source(name, data.decode(errors="replace")), at, at + 1)
        label = f"the byte 0x{data[error.start]:02X} is from another encoding"
        raise RulesError(Diagnostic(f"`{name}` is not UTF-8 text", span, label=label, fix=_SAVE_AS_UTF8)) from None
