"""Parses Tiled's XML and JSON files into one kind of record.

The XML is rearranged into the shape of the JSON, so that one reader serves both. Libraries for Tiled unpack layers
without a bound and cannot say where a fault is, which is why this is done here.
"""

import json
from collections.abc import Iterator
from typing import Any, NoReturn
from xml.parsers import expat

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Source, Span

MOST_ELEMENTS = 250_000
MOST_DEPTH = 32
_SAVE_AGAIN = "open it in Tiled, and save it again"
_LAYERS = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
_LISTS = {
    "item": "items",
    "tileset": "tilesets",
    "tile": "tiles",
    "chunk": "chunks",
    "property": "properties",
    "object": "objects",
}


class _Element(dict[str, Any]):
    """An XML element's attributes, to which its children are added. It is mutable."""

    __slots__ = ("line",)
    line: int


@attrs.frozen
class Record:
    """An object of the file. Whatever is asked of it is there and of the right sort, or RulesError is raised."""

    fields: dict[str, Any]
    source: Source
    what: str  # for messages

    def refuse(self, problem: str, fix: str = _SAVE_AGAIN) -> NoReturn:
        if not isinstance(self.fields, _Element):
            raise Code.BAD_FILE.error(f"{self.source.name}: {self.what} {problem}", fix=fix)
        raise Code.BAD_FILE.error(f"{self.what} {problem}", _line(self.source, self.fields.line), fix=fix)

    def called(self, what: str) -> "Record":
        return attrs.evolve(self, what=what)

    def text(self, key: str) -> str:
        value = self.fields.get(key, "")
        if not isinstance(value, str):
            self.refuse(f"has a `{key}` that is no text")
        return value

    def number(self, key: str, default: int | None = None) -> int:
        value = self.fields.get(key, default)
        if value is None:
            self.refuse(f"has no `{key}`")
        if (
            not isinstance(value, str | int)
            or not (digits := str(value).removeprefix("-")).isdecimal()
            or len(digits) > 10
        ):
            self.refuse(f"has a `{key}` that is no whole number of up to 10 digits")
        return int(value)

    def flag(self, key: str, default: bool) -> bool:
        return self.fields.get(key, default) not in (False, "0", "false")

    def has(self, key: str) -> bool:
        """Whether it is there and is neither empty nor 0."""
        return self.fields.get(key) not in (None, "", "0", 0, [], {})

    def records(self, key: str, what: str) -> Iterator["Record"]:
        values = self.fields.get(key, [])
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            self.refuse(f"has `{key}` that are not a list of objects")
        return (Record(each, self.source, what) for each in values)


def read_record(source: Source, what: str) -> Record:
    """Raises RulesError."""
    is_xml = source.text.lstrip().startswith("<")
    return Record(_XmlReader(source).read() if is_xml else _read_json(source), source, what)


def _line(source: Source, line: int) -> Span:
    lines = source.text.split("\n", line)[:line]
    start = sum(len(each) + 1 for each in lines[:-1])
    return Span(source, start + len(lines[-1]) - len(lines[-1].lstrip()), start + len(lines[-1]))


def _read_json(source: Source) -> dict[str, Any]:
    try:
        document = json.loads(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, min(error.pos + 1, len(source.text)))
        raise Code.BAD_FILE.error(f"this is neither XML nor JSON: {error.msg}", span, fix=_SAVE_AGAIN) from None
    except (RecursionError, ValueError):
        message = f"`{source.name}` is nested too deep, or holds a number of thousands of digits"
        raise Code.BAD_FILE.error(message, fix=_SAVE_AGAIN) from None
    if not isinstance(document, dict):
        raise Code.BAD_FILE.error(f"`{source.name}` is not one of Tiled's files", fix=_SAVE_AGAIN)
    return document


class _XmlReader:
    """Mutable. Builds the shape of Tiled's JSON from the events of an XML parser."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = lambda text: self._texts[-1].append(text)
        self._open: list[_Element] = []
        self._texts: list[list[str]] = []
        self._count = 0
        self._root = _Element()

    def read(self) -> dict[str, Any]:
        try:
            self._parser.Parse(self._source.text, True)
        except expat.ExpatError as error:
            self._refuse(f"this is not valid XML: {expat.ErrorString(error.code)}")
        return self._root

    def _refuse(self, message: str) -> NoReturn:
        span = _line(self._source, self._parser.CurrentLineNumber)
        raise Code.BAD_FILE.error(message, span, fix=_SAVE_AGAIN) from None

    def _doctype(self, _name: str, _system: str | None, _public: str | None, declares: bool) -> None:
        if declares:
            self._refuse("this declares XML entities, which Tiled never does and which are not read")

    def _start(self, _tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MOST_ELEMENTS:
            self._refuse(f"the file has more than the limit of {MOST_ELEMENTS:,} XML elements")
        if len(self._open) == MOST_DEPTH:
            self._refuse(f"this is nested more than {MOST_DEPTH} deep")
        element = _Element(attributes)
        element.line = self._parser.CurrentLineNumber
        self._open.append(element)
        self._texts.append([])

    def _end(self, tag: str) -> None:
        element, text = self._open.pop(), "".join(self._texts.pop())
        if not self._open:
            self._root = element
            return
        parent = self._open[-1]
        if tag in ("data", "chunk") and "chunks" not in element:
            tiles = element.pop("tiles", [])
            element["data"] = text if text.strip() or isinstance(tiles, str) else [t.get("gid", "0") for t in tiles]
        if tag in ("property", "item"):
            element.setdefault("value", text)
        if tag in ("data", "properties"):
            parent.update(element)
        elif tag == "image":
            parent["image"] = element.get("source", "")
        elif key := "layers" if tag in _LAYERS else _LISTS.get(tag):
            if tag in _LAYERS:
                element["type"] = _LAYERS[tag]
            if not isinstance(parent.setdefault(key, []), list):
                self._refuse(f"`{key}` is no attribute of Tiled's")
            parent[key].append(element)
