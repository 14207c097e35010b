"""The values that rules compute with, and the cells of the world that hold them.

Every value is immutable, hashable and says what it is by name, never by position: a member, side or die is its
name, a unit its id, a hex its label, a hexside `0302-0303`, and a list is a tuple. So a value means the same in
a save, in JSON, and under another version of the rules.
"""

import enum
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from rulesdsl.base.numbers import format_number


class Passage(NamedTuple):
    """Something a sight line meets."""

    hexes: tuple[str, ...]  # those on the map, in the map's order
    hexside: str | None
    spine: bool  # the line runs exactly along `hexside`; at the map's edge `hexes` then has one hex only
    fraction: int | Fraction  # of the way from one centre to the other


class Deed(NamedTuple):
    """An action of a menu, with all its arguments: the menu's first, then its own."""

    menu: str
    kind: str
    arguments: "tuple[Value, ...]"


Value: TypeAlias = bool | int | Fraction | str | tuple["Value", ...] | Passage | Deed | None
Json: TypeAlias = "bool | int | str | list[Json] | dict[str, Json] | None"

# A slot's key (see Home), and its owner: a unit, a hex, the member in `cp[member]`, or None.
Cell: TypeAlias = tuple[str, Value]


class Home(enum.StrEnum):
    """What a slot belongs to. The value is put before the slot's name to make its key, so keys never collide."""

    STATE = "$"
    UNIT = "."
    HEX = "@"
    HEXSIDE = "|"
    FACT = "?"  # the answers given so far to one question
    KERNEL = "!"  # bookkeeping that follows from other cells


BOOKKEEPING = frozenset([Home.KERNEL.value, Home.FACT.value])


def home_of(key: str) -> str:
    """The value of a key's Home."""
    return key[0]


def name_of(key: str) -> str:
    """Of the slot or the fact that a key stands for."""
    return key[1:]


def cell_home(cell: Cell) -> str:
    return cell[0][0]


def cell_name(cell: Cell) -> str:
    return cell[0][1:]


def is_named(cell: Cell) -> bool:
    """A field, marker or state, as against the engine's bookkeeping."""
    return cell[0][0] not in BOOKKEEPING


def to_json(value: Value) -> Json:
    match value:
        case None | bool() | int() | str():
            return value
        case Fraction():
            return value.numerator if value.denominator == 1 else format_number(value)
        case Passage() | Deed():
            return {name: to_json(part) for name, part in value._asdict().items()}
        case _:
            return [to_json(item) for item in value]


def to_text(value: Value) -> str:
    """A value as `say` shows it, and as a player would type it."""
    match value:
        case None:
            return "none"
        case bool():
            return "true" if value else "false"
        case str():
            return value
        case int() | Fraction():
            return format_number(value)
        case Passage():
            return "/".join(value.hexes)
        case Deed():
            return f"{value.kind}({', '.join(map(to_text, value.arguments))})"
        case _:
            return f"[{', '.join(map(to_text, value))}]"
