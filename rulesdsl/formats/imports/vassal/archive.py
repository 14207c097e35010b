"""Opens a module's ZIP and its XML, within limits. A name in the archive is only ever a key, and never a path."""

import re
import zipfile
import zlib
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from rulesdsl.base.diagnostics import Code
from rulesdsl.formats.text_files import encoding_of

MOST_ENTRIES = 50_000
MOST_UNPACKED = 500_000_000  # bytes in all, and as many again for the pictures that are made from them
MOST_XML = 64_000_000  # bytes of one file
MOST_ELEMENTS = 500_000
MOST_DEPTH = 64
MOST_STEPS = 20_000_000

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_CONTROL = re.compile(r"&#(?:[0-8]|1[124-9]|2[0-9]|3[01]);")  # Java writes them, though XML forbids it


class Unreadable(Exception):
    """A part of a module that is missing or damaged. Its text completes "it …"."""


class Budget:
    """Mutable: what is left of a limit."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._left, self._what = most, most, what

    def spend(self, amount: int) -> None:
        """Raises RulesError."""
        self._left -= amount
        if self._left < 0:
            raise Code.LIMIT.error(f"the module needs more than the limit of {self._most:,} {self._what}")


class Archive:
    def __init__(self, file: IO[bytes], unpacked: Budget | None = None) -> None:
        """Raises Unreadable, or RulesError past a limit."""
        try:
            self._zip = zipfile.ZipFile(file)
        except _BROKEN:
            raise Unreadable("is no ZIP archive, or only part of one") from None
        self.unpacked = unpacked or Budget(MOST_UNPACKED, "bytes unpacked")
        Budget(MOST_ENTRIES, "files").spend(len(self._zip.filelist))
        self._entries = {_name_of(entry): entry for entry in self._zip.filelist if not entry.filename.endswith("/")}

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, most: int = MOST_UNPACKED) -> bytes:
        """Raises Unreadable, or RulesError past a limit."""
        entry = self._entries.get(name)
        if entry is None:
            raise Unreadable("is not in the module")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
            raise Unreadable("is packed in a way that VASSAL does not read")
        if entry.file_size > most:
            raise Unreadable(f"is larger than the limit, {most:,} bytes")
        self.unpacked.spend(entry.file_size)
        try:
            with self._zip.open(entry) as packed:
                return packed.read(entry.file_size)
        except _BROKEN:
            raise Unreadable("is damaged, or needs a password") from None


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Old versions of Java wrote UTF-8 without saying so."""
    try:
        return entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def text_of(data: bytes) -> str:
    """Old versions wrote in their system's encoding. An escape parts two commands, so it counts as a line end."""
    return data.decode(encoding_of(data.replace(b"\x1b", b"\n")), errors="replace")


def parse_xml(data: bytes, *, namespaces: bool = False) -> Element:
    """Raises Unreadable, or RulesError past a limit."""
    parser, builder = expat.ParserCreate(namespace_separator="}" if namespaces else None), TreeBuilder()
    elements, depth = Budget(MOST_ELEMENTS, "XML elements in one file"), 0

    def qualified(name: str) -> str:
        return "{" + name if "}" in name else name

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        elements.spend(1)
        if (depth := depth + 1) > MOST_DEPTH:
            raise Unreadable(f"is nested more than {MOST_DEPTH} deep, at line {parser.CurrentLineNumber}")
        builder.start(qualified(tag), {qualified(name): value for name, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(qualified(tag))

    def doctype(_name: str, _system: str | None, _public: str | None, declares: bool) -> None:
        if declares:
            refuse("declares XML entities, which are not read")

    def refuse(cause: str) -> NoReturn:
        raise Unreadable(f"{cause}, at line {parser.CurrentLineNumber}") from None

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(_CONTROL.sub("", text_of(data)), True)
    except expat.ExpatError as error:
        refuse(f"is not valid XML ({expat.ErrorString(error.code)})")
    return builder.close()


def is_a(element: Element, *classes: str) -> bool:
    """A tag is a Java class, and a module's own subclass mostly ends as its parent does."""
    return element.tag.endswith(classes)


def children(element: Element, *classes: str) -> list[Element]:
    return [each for each in element if is_a(each, *classes)]


def descendants(element: Element, *classes: str) -> list[Element]:
    return [each for each in element.iter() if is_a(each, *classes)]
