"""Reads a value of a save's JSON back, by its type."""

from collections.abc import Mapping
from typing import Any

from rulesdsl.book.types import ListOf, Maybe, MenuType, Plain, Type
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError, describe, read_value
from rulesdsl.kernel.values import Deed, Passage, Value, to_text

_PASSAGE: tuple[Type, ...] = ListOf(Plain.HEX), Maybe(Plain.HEXSIDE), Plain.BOOL, Plain.NUMBER


def from_json(data: Any, type_: Type, world: RunWorld, known: Mapping[str, str]) -> Value:
    """The inverse of `to_json`. `known` has each unit's kind. Raises WordError."""
    schema = world.base.schema
    match type_, data:
        case Maybe(inner), _:
            return None if data is None else from_json(data, inner, world, known)
        case ListOf(item), list():
            return tuple(from_json(each, item, world, known) for each in data)
        case Plain.TEXT, str():
            return str(data)
        case ((Plain.NOTHING | Plain.NONE), None):
            return None
        case MenuType(menu), {"kind": kind, "arguments": list(arguments)} if f"{menu}.{kind}" in schema.signatures:
            types = [each.type for each in schema.signatures[f"{menu}.{kind}"].parameters]
            if len(types) == len(arguments):
                pairs = zip(arguments, types, strict=True)
                return Deed(menu, kind, tuple(from_json(*pair, world, known) for pair in pairs))
        case Plain.PASSAGE, {"hexes": _, "hexside": _, "spine": _, "fraction": _}:
            parts = zip(Passage._fields, _PASSAGE, strict=True)
            values: list[Any] = [from_json(data[name], part, world, known) for name, part in parts]
            return Passage(*values)
        case _, bool() | int() | str() if not isinstance(type_, ListOf):
            return read_value(to_text(data), type_, schema, world.board, known)
    raise WordError(f"must be {describe(type_)}")
