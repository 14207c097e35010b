"""Values and cells in words, in three styles.

| style  | a value                   | a cell      | as in              |
|--------|---------------------------|-------------|--------------------|
| text   | `kernel.values.to_text`   |             | `say "{x}"`        |
| typed  | `option_word`, `as_words` | `cell_word` | `able.pinned=yes`  |
| source | `literal`                 | `place`     | `hex("0101").fire` |

The first is the language's own conversion, whose result a rule can read, so it stands with the values.
"""

import re
from collections.abc import Callable
from fractions import Fraction

from rulesdsl.base.typography import FRACTIONS
from rulesdsl.book.types import EnumType, KindType, ListOf, Plain, Type, without_none
from rulesdsl.kernel.values import Cell, Deed, Home, Passage, Value, home_of, name_of, to_text
from rulesdsl.syntax.keywords import RESERVED

_PLAIN_NAME = re.compile(rf"[^\W\d{FRACTIONS}]\w*\??")

Rename = Callable[[str], str]


class Unspellable(Exception):
    """A value has no plain spelling in rules."""


def unchanged(name: str) -> str:
    return name


def option_word(option: Value) -> str:
    """An answer as it is offered and typed."""
    return ("yes" if option else "no") if isinstance(option, bool) else to_text(option)


def as_words(value: object, rename: Callable[[str], str] = str) -> str:
    """A Python value as a player would type it, so that one reader checks both. `rename` is given each name in it."""
    if value is None or isinstance(value, int | Fraction | Deed | Passage):
        return to_text(value)
    if isinstance(value, list | tuple):
        return f"[{','.join(as_words(each, rename) for each in value)}]"
    return rename(str(value))


def cell_word(cell: Cell) -> str:
    """How a cell is written on a command line."""
    key, owner = cell
    if home_of(key) == Home.STATE:
        return name_of(key) if owner is None else f"{name_of(key)}.{to_text(owner)}"
    return f"{to_text(owner)}.{name_of(key)}"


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
    name = name_text(rename(name_of(key)))
    if home_of(key) == Home.STATE:
        return name if owner is None else f"{name}[{name_text(rename(str(owner)))}]"
    type_ = {Home.HEX.value: Plain.HEX, Home.HEXSIDE.value: Plain.HEXSIDE}.get(home_of(key), KindType(""))
    return f"{literal(owner, type_, unit)}.{name}"
