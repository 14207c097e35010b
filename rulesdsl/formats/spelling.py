"""Names and values as they are written in rules."""

import re
from collections.abc import Callable

from rulesdsl.base.typography import FRACTIONS
from rulesdsl.book.types import EnumType, KindType, ListOf, Plain, Type, without_none
from rulesdsl.kernel.values import Cell, Deed, Home, Passage, Value, to_text
from rulesdsl.syntax.tokens import RESERVED

_PLAIN_NAME = re.compile(rf"[^\W\d{FRACTIONS}]\w*\??")

Rename = Callable[[str], str]


class Unspellable(Exception):
    """A value has no plain spelling in rules."""


def unchanged(name: str) -> str:
    return name


def name_text(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) and name not in RESERVED else f"`{name}`"


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\{}]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def literal(value: Value, type_: Type, unit: Callable[[str], str], rename: Rename = unchanged) -> str:
    """For a place where the type is known, so that members need no prefix. `unit` spells a unit."""
    match value, without_none(type_):
        case Deed() | Passage(), _:
            raise Unspellable
        case tuple(), ListOf(item):
            return f"[{', '.join(literal(each, item, unit, rename) for each in value)}]"
        case str(), KindType():
            return unit(value)
        case str(), EnumType() | Plain.DIE:
            return name_text(rename(value))
        case str(), Plain.HEX:
            return f"hex({quoted(value)})"
        case str(), Plain.HEXSIDE:
            return f"hexside({', '.join(f'hex({quoted(each)})' for each in value.split('-'))})"
        case str(), _:
            return quoted(value)
    return to_text(value)


def place(cell: Cell, unit: Callable[[str], str], rename: Rename = unchanged) -> str:
    key, owner = cell
    name = name_text(rename(key[1:]))
    if key[0] == Home.STATE:
        return name if owner is None else f"{name}[{name_text(rename(str(owner)))}]"
    type_ = {Home.HEX.value: Plain.HEX, Home.HEXSIDE.value: Plain.HEXSIDE}.get(key[0], KindType(""))
    return f"{literal(owner, type_, unit)}.{name}"
