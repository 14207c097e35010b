"""Decodes the delimited text in which VASSAL keeps pieces and saved games."""

import io
import math
from collections.abc import Iterator

from rulesdsl.formats.imports.vassal.archive import Archive, Unreadable, text_of

MOST_SAVED = 200_000_000  # bytes
MOST_COMMANDS = 200_000

_OBFUSCATED = b"!VCSK"
_LARGEST = 1_000_000  # no pixel, size or level is beyond this


class Fields(list[str]):
    """The parts of one sequence. Old versions wrote fewer, so one past the end is empty."""

    def at(self, index: int) -> str:
        return self[index] if index < len(self) else ""

    def whole(self, index: int, otherwise: int = 0) -> int:
        return int(number(self.at(index), otherwise))


def number(text: str | None, otherwise: float = 0) -> float:
    try:
        value = float(text or "")
    except ValueError:
        return otherwise
    return value if math.isfinite(value) and abs(value) <= _LARGEST else otherwise


def split(text: str, delimiter: str) -> Fields:
    """A backslash escapes the delimiter, and nothing else. A part may be wrapped in single quotes."""
    fields, pending = Fields(), list[str]()
    *parts, last = text.split(delimiter)
    for part in parts:
        if part.endswith("\\"):
            pending += part[:-1], delimiter
        else:
            fields.append(_unquoted("".join([*pending, part])))
            pending = []
    fields.append(_unquoted("".join([*pending, last])))
    return fields


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text


def unnested(text: str) -> list[str]:
    """A piece's traits, the outermost first.

    Each is paired with all those inside it, and that pair is escaped again. So the tab after the nth trait has n - 1
    backslashes, and one that has more is within a trait.
    """
    traits, pending = list[str](), list[str]()
    *parts, last = text.split("\t")
    for part in parts:
        bare = part.rstrip("\\")
        if len(part) - len(bare) > len(traits):
            pending += bare, "\t"
        else:
            traits.append(_unquoted("".join([*pending, bare])))
            pending = []
    return [*traits, "".join([*pending, last])]


def commands(archive: Archive, name: str) -> Iterator[str]:
    """Those of a saved game in the module. Raises Unreadable."""
    data = archive.read(name, MOST_SAVED)
    if data.startswith(b"PK"):
        inner = Archive(io.BytesIO(data), archive.unpacked)
        if "savedGame" not in inner:
            raise Unreadable("holds no saved game")
        data = inner.read("savedGame", MOST_SAVED)
    if data.startswith(_OBFUSCATED):
        try:
            data = bytes.fromhex(data[len(_OBFUSCATED) :].decode("ascii"))
            data = data[1:].translate(bytes(byte ^ data[0] for byte in range(256)))
        except (ValueError, IndexError):
            raise Unreadable("is damaged") from None
    if b"begin_save" not in data[:1000]:
        raise Unreadable("is not a saved game of a kind that is read")
    if data.count(b"\x1b") > MOST_COMMANDS:
        raise Unreadable(f"has more than the limit of {MOST_COMMANDS:,} commands")
    return (command.rstrip("\\") for command in text_of(data).split("\x1b"))
