"""The dependency graph of a rulebook's declarations, with a fingerprint for each.

Each thing has a fingerprint, which holds all that it says itself, and the things that it *uses*. If neither its
fingerprint nor that of anything it uses, however indirectly, differs between two versions, then it behaves alike in
both. The verdict `same` rests on that, so a new construct that reads anything by name must be added to `_used_by`.
"""

import enum
import functools
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rulesdsl.analysis.diff.fingerprints import fingerprint, type_fingerprint
from rulesdsl.base.graphs import components
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import actions_of, callee_of
from rulesdsl.book.model import Book, Flowchart, Menu, Routine, steps_of
from rulesdsl.book.schema import Form, Slot
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, Plain, Type


class Sort(enum.StrEnum):
    ROUTINE = "routine"  # a menu's is only its own lines and handlers
    MENU = "menu"  # a menu with all its actions
    SLOT = "slot"  # its type, secrecy and expiry
    START = "start"  # a slot's initial value
    ENUM = "enum"  # its members, in order
    ATTRIBUTE = "attribute"  # one column of an enum
    DIE = "die"
    KIND = "kind"
    INVARIANTS = "invariants"  # all of them, as one


class Thing(NamedTuple):
    """A node of the graph: a declaration, or a part of one that can change by itself."""

    sort: Sort
    name: str  # for a slot or a start, the slot's key
    owner: str | None = None  # the kind that declares a slot, or an attribute's enum

    @property
    def label(self) -> str:
        """As a reader knows it: `fire`, `Squad.steps`."""
        name = self.name[1:] if self.sort in (Sort.SLOT, Sort.START) else self.name
        return f"{self.owner}.{name}" if self.owner else name


INVARIANTS = Thing(Sort.INVARIANTS, "invariants")


class Things:
    """The dependency graph of one book."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.slots = {(slot.key, slot.kind): slot for slot in book.schema.slots}
        self._uses: dict[Thing, tuple[Thing, ...]] = {}

    @functools.cached_property
    def all(self) -> dict[Thing, None]:
        """A set, in the order of the book."""
        book, schema = self.book, self.book.schema
        things = [Thing(Sort.ENUM, name) for name in (schema.sides.name, *schema.enums)]
        things += [
            Thing(Sort.ATTRIBUTE, column, name) for name, each in schema.enums.items() for column in each.attributes
        ]
        things += [Thing(Sort.DIE, name) for name in schema.dice] + [Thing(Sort.KIND, name) for name in schema.kinds]
        things += [Thing(sort, *slot) for slot in self.slots for sort in (Sort.SLOT, Sort.START)]
        things += [Thing(Sort.ROUTINE, name) for name in book.routines]
        things += [Thing(Sort.MENU, name) for name, each in book.routines.items() if isinstance(each, Menu)]
        return dict.fromkeys([*things, INVARIANTS])

    def fingerprint(self, thing: Thing) -> Hashable:
        """None for what this version does not have."""
        if thing not in self.all:
            return None
        schema = self.book.schema
        match thing.sort:
            case Sort.ROUTINE:
                return self._routine_fingerprint(thing.name)
            case Sort.MENU:
                return tuple(self.uses(thing))
            case Sort.SLOT:
                slot = self.slots[thing.name, thing.owner]
                return type_fingerprint(slot.type), type_fingerprint(slot.per), slot.secret, slot.until is None
            case Sort.START:
                return ("start", fingerprint(self.book.start_of(self.slots[thing.name, thing.owner])))
            case Sort.ENUM:
                found = schema.enums.get(thing.name)
                return (found.type.members, tuple(found.placements.items())) if found else schema.sides.members
            case Sort.ATTRIBUTE:
                values = schema.enums[str(thing.owner)].attributes[thing.name].values
                return frozenset((member, fingerprint(value)) for member, value in values.items())
            case Sort.DIE:
                return tuple(sorted(schema.dice[thing.name].faces))
            case Sort.KIND:
                kind = schema.kinds[thing.name]
                return kind.parent, kind.placed, kind.secret, schema.family(thing.name)
            case Sort.INVARIANTS:
                return frozenset(map(fingerprint, self.book.invariants))

    def _routine_fingerprint(self, name: str) -> Hashable:
        routine = self.book.routines[name]
        if not isinstance(routine, Flowchart | Menu):
            return fingerprint(routine)
        places = {step.name: place for place, step in enumerate(steps_of(routine))}
        expiry = {(slot.key, slot.kind, places.get(step)) for slot, step in self._expiring(name)}
        own = (
            (routine.inputs, routine.this, routine.requires, routine.before, routine.after)
            if isinstance(routine, Menu)
            else routine
        )
        return fingerprint((routine.signature, own), places), frozenset(expiry)

    def _expiring(self, name: str) -> Iterator[tuple[Slot, str]]:
        for slot in self._mortal:
            if slot.until == name:
                yield slot, ""
            elif str(slot.until).startswith(f"{name}.") and slot.until not in self.book.routines:
                yield slot, str(slot.until).removeprefix(f"{name}.")

    @functools.cached_property
    def _mortal(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.until]

    def uses(self, thing: Thing) -> tuple[Thing, ...]:
        if thing not in self._uses:
            found = dict.fromkeys(self._find_uses(thing)) if thing in self.all else {}
            self._uses[thing] = tuple(each for each in found if each in self.all)
        return self._uses[thing]

    def used_in(self, root: object) -> set[Thing]:
        """What a step, an example or any other piece of code uses directly."""
        return {thing for node in code.walk(root) for thing in self._used_by(node) if thing in self.all}

    def closure(self, things: Iterable[Thing]) -> set[Thing]:
        return {thing for group in components(things, self.uses) for thing in group}

    def routines_for(self, things: Iterable[Thing]) -> dict[str, Routine]:
        """Those that must be lowered to run these things. A menu comes with all its actions, which may use more."""
        menus, kept = [each for each in self.all if each.sort is Sort.MENU], self.closure(things)
        while unfinished := [each for each in menus if each not in kept and Thing(Sort.ROUTINE, each.name) in kept]:
            kept = self.closure([*kept, *unfinished])
        return {name: each for name, each in self.book.routines.items() if Thing(Sort.ROUTINE, name) in kept}

    def _find_uses(self, thing: Thing) -> Iterator[Thing]:
        book = self.book
        match thing.sort:
            case Sort.ROUTINE:
                routine = book.routines[thing.name]
                yield from sorted(self.used_in(routine), key=str)
                for type_ in (routine.signature.result, *(each.type for each in routine.signature.parameters)):
                    yield from self._of_type(type_)
                for slot, _ in self._expiring(thing.name):
                    yield from self._of_slot(slot)
                if routine.signature.form is Form.ACTION:  # it is only ever run through its menu
                    yield Thing(Sort.ROUTINE, thing.name.rpartition(".")[0])
            case Sort.MENU:
                menu = book.routines[thing.name]
                assert isinstance(menu, Menu)
                yield from (Thing(Sort.ROUTINE, name) for name in (thing.name, *actions_of(menu)))
            case Sort.SLOT:
                slot = self.slots[thing.name, thing.owner]
                yield from self._of_type(slot.type)
                yield from self._of_type(slot.per) if slot.per else ()
            case Sort.START:
                yield from sorted(self.used_in((book.start_of(self.slots[thing.name, thing.owner]),)), key=str)
            case Sort.INVARIANTS:
                yield from sorted(self.used_in(book.invariants), key=str)

    def _of_slot(self, slot: Slot) -> Iterator[Thing]:
        yield from (Thing(sort, slot.key, slot.kind) for sort in (Sort.SLOT, Sort.START))

    def _of_type(self, type_: Type) -> Iterator[Thing]:
        match type_:
            case ListOf(inner) | Maybe(inner):
                yield from self._of_type(inner)
            case EnumType(name):
                yield Thing(Sort.ENUM, name)
            case KindType(name):
                yield from (Thing(Sort.KIND, kind) for kind in sorted(self.book.schema.family(name)))

    def _used_by(self, node: code.Node) -> Iterator[Thing]:
        schema = self.book.schema
        if isinstance(node, code.Typed):
            yield from self._of_type(node.type)
        if callee := callee_of(node):
            yield Thing(Sort.ROUTINE if isinstance(node, code.Call) else Sort.MENU, callee)
        match node:
            case code.Given(name):
                yield Thing(Sort.ROUTINE, name)
            case code.Read(slot):
                yield from self._of_slot(slot)
            case code.AttributeOf(enum_, attribute):
                yield Thing(Sort.ATTRIBUTE, attribute, enum_)
            case code.Is(_, what):
                yield from self._of_type(what)
            case code.New(kind):
                yield from (each for slot in schema.kinds[kind].slots.values() for each in self._of_slot(slot))
            case code.Roll(code.Literal(die, type=Plain.DIE)):
                yield Thing(Sort.DIE, str(die))
            case code.Roll():
                yield from (Thing(Sort.DIE, die) for die in schema.dice)
