"""Finds names that flow into a Text value. There a rename is a change, and a unit's id is one more input."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.analysis.diff.observed.shown_texts import Marked, changed, holes_of, with_actions
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, MenuType, Plain, Type, without_none


def _inner_types(book: Book, type_: Type, seen: frozenset[str] = frozenset()) -> Iterator[Type]:
    """All whose names may be in the text of such a value."""
    match type_:
        case ListOf(inner) | Maybe(inner):
            yield from _inner_types(book, inner, seen)
        case MenuType(name) if name not in seen:
            yield type_
            for key in with_actions(book, name):
                for parameter in book.routines[key].signature.parameters:
                    yield from _inner_types(book, parameter.type, seen | {name})
        case _:
            yield type_


def _type_of(value: code.Expr) -> Type:
    return MenuType(value.menu) if isinstance(value, code.MenuOf) else value.type


def reading_ids(version: Marked) -> set[str]:
    """The routines that turn a unit into a Text value; "" for an invariant or a start that does."""
    return {
        name
        for name, values in version.spelt.items()
        if any(isinstance(each, KindType) for value in values for each in _inner_types(version.book, _type_of(value)))
    }


class OldNames:
    """What the old version itself calls things. `aligned` is that book in the new names, in the same order."""

    def __init__(self, original: Book, aligned: Book) -> None:
        self._original, self._aligned = original, aligned
        was, now = original.schema, aligned.schema
        self.kinds = dict(zip(now.kinds, was.kinds, strict=True))
        self._routines = dict(zip(aligned.routines, original.routines, strict=True))
        enums = zip(
            (now.sides, *(e.type for e in now.enums.values())),
            (was.sides, *(e.type for e in was.enums.values())),
            strict=True,
        )
        self.members = {new.name: dict(zip(new.members, old.members, strict=True)) for new, old in enums}
        self.dice = dict(zip(now.dice, was.dice, strict=True))

    def respelt(self, type_: Type) -> bool:
        """Whether a value of this type may read otherwise in the old names."""
        return any(map(self._respelt, _inner_types(self._aligned, type_)))

    def _respelt(self, type_: Type) -> bool:
        schema = self._aligned.schema
        match type_:
            case EnumType(name) if name in self.members:
                return _renames(self.members[name])
            case EnumType(name) if (menu := name.removesuffix(".kind")) in self._routines:
                return self._respelt(MenuType(menu))
            case KindType(name):  # a unit that a rule makes is named after its kind and, if it is secret, its side
                family = schema.family(name)
                secret = any(schema.kinds[each].secret for kind in family for each in schema.lineage(kind))
                return any(self.kinds[each] != each for each in family) or (secret and self._respelt(schema.sides))
            case MenuType(name):
                return any(
                    self._heading(self._aligned, key) != self._heading(self._original, self._routines[key])
                    for key in with_actions(self._aligned, name)[1:]
                )
        return type_ is Plain.DIE and _renames(self.dice)

    @staticmethod
    def _heading(book: Book, action: str) -> list[str]:
        return [action.rpartition(".")[2], *(each.name for each in book.routines[action].signature.parameters)]


def _renames(names: Mapping[str, str]) -> bool:
    return any(new != old for new, old in names.items())


def in_old_spelling(old: Marked, names: OldNames) -> tuple[Marked, list[str]]:
    """The aligned book, made to spell members as the old one did; and the routines in which that could not be done."""
    routines, unsure = dict(old.book.routines), []
    called = {node.name for node in code.walk(tuple(routines.values())) if isinstance(node, code.Call)}
    only_drawn = set(old.book.schema.looks) - called
    for name, values in old.spelt.items():
        affected = [value for value in values if names.respelt(_type_of(value))]
        if not affected or name in only_drawn:
            continue
        if name and all(_members(value, names) for value in affected):
            routines[name] = _respelt(routines[name], {id(value) for value in affected}, names)
        else:
            unsure.append(name)
    return attrs.evolve(old, book=attrs.evolve(old.book, routines=routines)), unsure


def _members(value: code.Expr, names: OldNames) -> Mapping[str, str]:
    type_ = without_none(value.type)
    return names.members.get(type_.name, {}) if isinstance(type_, EnumType) else {}


def _respelt(routine: Any, holes: set[int], names: OldNames) -> Any:
    def spelling(hole: code.Expr) -> code.Expr:
        span = hole.span
        text: code.Expr = code.Format((hole,), span=span, type=Plain.TEXT)
        for new, old in _members(hole, names).items():
            if new != old:
                member = code.Literal(new, span=span, type=without_none(hole.type))
                test = code.Binary(code.Operator.EQUAL, hole, member, span=span, type=Plain.BOOL)
                text = code.Conditional(
                    test, code.Literal(old, span=span, type=Plain.TEXT), text, span=span, type=Plain.TEXT
                )
        return text

    def change(was: Any, now: Any) -> Any:
        if not isinstance(was, code.Format) or holes.isdisjoint(map(id, holes_of(was))):
            return now
        parts = zip(was.parts, now.parts, strict=True)
        return attrs.evolve(now, parts=tuple(spelling(new) if id(old) in holes else new for old, new in parts))

    return changed(routine, change)
