"""The types of the language."""

import enum
from typing import TypeAlias

import attrs

from rulesdsl.kernel.values import Value


class Plain(enum.Enum):
    BOOL = "Bool"
    INT = "Int"
    NUMBER = "Number"
    ODDS = "Odds"  # a Number that is read and shown as a ratio
    TEXT = "Text"
    HEX = "Hex"
    HEXSIDE = "Hexside"
    DIE = "Die"
    PASSAGE = "Passage"
    NONE = "none"  # of the literal `none`
    NOTHING = "nothing"  # the result of a flowchart without `->`
    UNKNOWN = "unknown"  # of the items of `[]`, and of whatever already has an error; it fits every type

    def __str__(self) -> str:
        return self.value


@attrs.frozen
class Range:
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


@attrs.frozen
class Faces:
    """A die's name used as a type: a whole number that is one of its faces."""

    die: str
    faces: tuple[int, ...]  # ascending, each once

    def __str__(self) -> str:
        return self.die


@attrs.frozen
class EnumType:
    """An enum, a terrain chart, `Side`, `Direction`, or the kinds of action in a menu."""

    name: str
    members: tuple[str, ...]  # in their order, after every layer

    def __str__(self) -> str:
        return self.name


@attrs.frozen
class KindType:
    """A reference to a unit or record of this kind, or of one that descends from it."""

    name: str

    def __str__(self) -> str:
        return self.name


@attrs.frozen
class MenuType:
    """An action of a menu; `action` is known once `is` or `match` has narrowed it."""

    name: str
    action: str | None = None

    def __str__(self) -> str:
        return f"{self.name}.{self.action}" if self.action else self.name


@attrs.frozen
class ListOf:
    item: "Type"

    def __str__(self) -> str:
        return f"list of {self.item}"


@attrs.frozen
class Maybe:
    inner: "Type"  # never itself a Maybe

    def __str__(self) -> str:
        return f"maybe {self.inner}"


Type: TypeAlias = Plain | Range | Faces | EnumType | KindType | MenuType | ListOf | Maybe

DIRECTION = EnumType("Direction", ("north", "northeast", "southeast", "south", "southwest", "northwest"))
EDGE = EnumType("Edge", ("north", "east", "south", "west"))


def without_none(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Maybe) else type_


def innermost(type_: Type) -> Type:
    """What is left without any `maybe` or `list of`."""
    while isinstance(type_, ListOf | Maybe):
        type_ = type_.item if isinstance(type_, ListOf) else type_.inner
    return type_


def holds_units_or_hexes(type_: Type) -> bool:
    """A record counts as a unit here, since only the schema tells them apart."""
    inner = innermost(type_)
    return isinstance(inner, KindType) or inner is Plain.HEX


def list_depth(type_: Type) -> int:
    inner = without_none(type_)
    return 1 + list_depth(inner.item) if isinstance(inner, ListOf) else 0


def is_whole(type_: Type) -> bool:
    return type_ is Plain.INT or isinstance(type_, Range | Faces)


def is_fractional(type_: Type) -> bool:
    return type_ is Plain.NUMBER or type_ is Plain.ODDS


def is_numeric(type_: Type) -> bool:
    return is_fractional(type_) or is_whole(type_)


def values_of(type_: Type, most: int) -> tuple[Value, ...] | None:
    """Every value of a type, yes before no and `none` last; None if they are endless, or a range has over `most`."""
    match type_:
        case Plain.BOOL:
            return True, False
        case EnumType(_, members):
            return members
        case Faces(_, faces):
            return faces
        case Range(low, high) if high - low < most:
            return tuple(range(low, high + 1))
        case Maybe(inner) if (listed := values_of(inner, most)) is not None:
            return *listed, None
    return None
