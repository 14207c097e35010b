"""Subtyping, joins and widening: which types may stand where."""

import bisect

from rulesdsl.book.types import (
    EnumType,
    Faces,
    KindType,
    ListOf,
    Maybe,
    MenuType,
    Plain,
    Range,
    Type,
    innermost,
    is_fractional,
    is_numeric,
    is_whole,
    without_none,
)

UNKNOWN = Plain.UNKNOWN
MOST_WRAPPERS = 32  # `list of list of …`; types are walked by recursion


def maybe(type_: Type) -> Type:
    return type_ if isinstance(type_, Maybe) or type_ is Plain.NONE or type_ is UNKNOWN else Maybe(type_)


def list_of(item: Type) -> Type:
    """A list of something faulty is faulty too, which leaves `list of unknown` to `[]` alone."""
    return UNKNOWN if item is UNKNOWN else ListOf(item)


def may_be_none(type_: Type) -> bool:
    return isinstance(type_, Maybe) or type_ is Plain.NONE


def wrappers(type_: Type) -> int:
    count = 0
    while isinstance(type_, ListOf | Maybe):
        count, type_ = count + 1, type_.item if isinstance(type_, ListOf) else type_.inner
    return count


def item_of(type_: Type | None) -> Type | None:
    inner = type_ and without_none(type_)
    return inner.item if isinstance(inner, ListOf) else UNKNOWN if inner is UNKNOWN else None


def widened(type_: Type) -> Type:
    """The type that `let` infers."""
    match type_:
        case Range() | Faces():
            return Plain.INT
        case MenuType():
            return MenuType(type_.name)
        case ListOf():
            return ListOf(widened(type_.item))
        case Maybe():
            return Maybe(widened(type_.inner))
        case _:
            return type_


def holds(type_: Type, number: int) -> bool:
    if isinstance(type_, Faces):
        place = bisect.bisect_left(type_.faces, number)
        return type_.faces[place : place + 1] == (number,)
    return not isinstance(type_, Range) or type_.low <= number <= type_.high


def needs_fit(given: Type, wanted: Type) -> bool:
    """Might a value of one type lie outside the ranges or faces of another, which it otherwise fits?"""
    inner, bounds = innermost(given), innermost(wanted)
    if not isinstance(bounds, Range | Faces) or not is_whole(inner) or inner is bounds:
        return False
    if isinstance(inner, Faces):
        ends = inner.faces if isinstance(bounds, Faces) else (inner.faces[0], inner.faces[-1])
        return not all(holds(bounds, face) for face in ends)
    if isinstance(inner, Range) and isinstance(bounds, Range):
        return inner.low < bounds.low or inner.high > bounds.high
    if isinstance(inner, Range) and isinstance(bounds, Faces):
        found = bisect.bisect_right(bounds.faces, inner.high) - bisect.bisect_left(bounds.faces, inner.low)
        return found != inner.high - inner.low + 1
    return True


class TypeRelations:
    """The relations between types, given each kind's lineage: itself, its parent and so on up."""

    def __init__(self) -> None:
        self.lineages: dict[str, tuple[str, ...]] = {}

    def fits(self, given: Type, wanted: Type) -> bool:
        """May one be stored where the other is wanted? Ranges are left to run time."""
        if given is wanted or given is UNKNOWN or wanted is UNKNOWN:
            return True
        match wanted:
            case Maybe():
                return given is Plain.NONE or self.fits(without_none(given), wanted.inner)
            case ListOf():
                return isinstance(given, ListOf) and self.fits(given.item, wanted.item)
            case KindType():
                return isinstance(given, KindType) and wanted.name in self.lineages[given.name]
            case MenuType():
                return given == wanted or (isinstance(given, MenuType) and wanted == MenuType(given.name))
            case EnumType():
                return given == wanted
            case _:
                return is_numeric(given) if is_fractional(wanted) else is_whole(wanted) and is_whole(given)

    def join(self, one: Type, other: Type) -> Type | None:
        """The narrowest type that holds both, if there is one."""
        if one is other or other is UNKNOWN:
            return one
        if one is UNKNOWN:
            return other
        if one is Plain.NONE or other is Plain.NONE:
            return maybe(other if one is Plain.NONE else one)
        if isinstance(one, Maybe) or isinstance(other, Maybe):
            inner = self.join(without_none(one), without_none(other))
            return inner and maybe(inner)
        if isinstance(one, ListOf) and isinstance(other, ListOf):
            item = self.join(one.item, other.item)
            return item and ListOf(item)
        return self._join_scalars(one, other)

    def _join_scalars(self, one: Type, other: Type) -> Type | None:
        if one == other:
            return one
        if isinstance(one, KindType) and isinstance(other, KindType):
            shared = (name for name in self.lineages[one.name] if name in self.lineages[other.name])
            return next(map(KindType, shared), None)
        if isinstance(one, MenuType) and isinstance(other, MenuType) and one.name == other.name:
            return MenuType(one.name)
        if is_numeric(one) and is_numeric(other):
            return Plain.INT if is_whole(one) and is_whole(other) else Plain.NUMBER
        return None
