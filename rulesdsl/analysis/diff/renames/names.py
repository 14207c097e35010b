"""Lists every name that a rulebook declares, and rewrites checked code in other names.

`Renamer` is the one place that knows where checked code holds a name. A new construct that holds one belongs here.
"""

import enum
import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.model import Book, Flowchart, Menu, steps_of
from rulesdsl.book.schema import About, Attribute, ComputedField, Enum, Form, Kind, Schema, Signature, Slot
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, Maybe, MenuType, Plain, Type
from rulesdsl.book.vocabulary import Clause, Verb, Vocabulary
from rulesdsl.kernel.values import Home, Value, home_of, name_of

T = TypeVar("T")


class NameRole(enum.StrEnum):
    ROUTINE = "routine"
    ACTION = "action"
    PARAMETER = "parameter"
    STEP = "step"
    STATE = "state"
    KIND = "kind"
    FIELD = "field"  # markers too
    ENUM = "enum"
    MEMBER = "member"  # sides too
    ATTRIBUTE = "attribute"
    DIE = "die"


class DeclaredName(NamedTuple):
    role: NameRole
    text: str
    owner: "DeclaredName | None" = None

    def __str__(self) -> str:
        return f"{self.owner}.{self.text}" if self.owner else self.text


_PLACES = {Home.HEX: DeclaredName(NameRole.KIND, "Hex"), Home.HEXSIDE: DeclaredName(NameRole.KIND, "Hexside")}


def slot_name(home: str, text: str, kind: str | None) -> DeclaredName:
    """The fields that every unit has are given no owner."""
    if home == Home.STATE:
        return DeclaredName(NameRole.STATE, text)
    return DeclaredName(NameRole.FIELD, text, DeclaredName(NameRole.KIND, kind) if kind else _PLACES.get(Home(home)))


def routine_name(book: Book, key: str) -> DeclaredName:
    if book.routines[key].signature.form is not Form.ACTION:
        return DeclaredName(NameRole.ROUTINE, key)
    dots = (place for place, char in enumerate(key) if char == ".")
    dot = next(place for place in dots if isinstance(book.routines.get(key[:place]), Menu))
    return DeclaredName(NameRole.ACTION, key[dot + 1 :], DeclaredName(NameRole.ROUTINE, key[:dot]))


def parameter_names(book: Book, key: str) -> list[DeclaredName]:
    """Those that an action has from its menu belong to the menu."""
    name = routine_name(book, key)
    shared = len(book.routines[name.owner.text].inputs) if name.owner else 0
    return [
        DeclaredName(NameRole.PARAMETER, each.name, name.owner if place < shared else name)
        for place, each in enumerate(book.routines[key].signature.parameters)
    ]


def declared(book: Book) -> dict[DeclaredName, About]:
    """Owners come before what they own."""
    schema = book.schema
    names = dict.fromkeys(_PLACES.values(), About())
    for each in (Enum(schema.sides), *schema.enums.values()):
        owner = DeclaredName(NameRole.ENUM, each.type.name)
        names[owner] = each.about
        names |= {
            DeclaredName(NameRole.MEMBER, member, owner): each.rows.get(member, About()) for member in each.type.members
        }
        names |= {DeclaredName(NameRole.ATTRIBUTE, column, owner): About() for column in each.attributes}
    names |= {DeclaredName(NameRole.DIE, name): die.about for name, die in schema.dice.items() if die.about.span}
    names |= {DeclaredName(NameRole.KIND, name): kind.about for name, kind in schema.kinds.items()}
    names |= {slot_name(slot.home, slot.name, slot.kind): slot.about for slot in schema.declared_slots}
    for key, routine in sorted(book.routines.items(), key=lambda item: not isinstance(item[1], Menu)):
        name = routine_name(book, key)
        names[name] = routine.signature.about
        names |= dict.fromkeys(parameter_names(book, key), About())
        if isinstance(routine, Flowchart | Menu):
            names |= {DeclaredName(NameRole.STEP, step.name, name): step.about for step in steps_of(routine)}
    return names


@functools.cache
def _fields_of(class_: type) -> tuple[str, ...]:
    """Empty for what holds no name, or is no attrs class."""
    return (
        tuple(each.name for each in attrs.fields(class_)) if attrs.has(class_) and class_ not in (Span, About) else ()
    )


class Renamer:
    """Rewrites a book, or a part of it. It is mutable: it notes which routine it is in."""

    def __init__(self, book: Book, rename: Callable[[DeclaredName], str]) -> None:
        self._book = book
        self._rename = rename
        self._host: DeclaredName | None = None
        self._inputs: dict[int, str] = {}
        self.type = functools.cache(self._type)
        self._slot = functools.cache(self._new_slot)

    def book(self) -> Book:
        book = self._book
        routines = {self.key(key): self.routine(key) for key in book.routines}
        signatures = {self.key(key): routines[self.key(key)].signature for key in book.schema.signatures}
        starts = {}
        for (kind, key), start in book.starts.items():
            new_key = home_of(key) + self._rename(slot_name(home_of(key), name_of(key), kind))
            starts[kind and self._kind(kind), new_key] = self.part(start)
        examples, invariants, sayings = self.part((book.examples, book.invariants, book.sayings))
        return Book(self._schema(signatures), routines, starts, examples, invariants, sayings)

    def key(self, key: str) -> str:
        name = routine_name(self._book, key)
        return f"{self._rename(name.owner)}.{self._rename(name)}" if name.owner else self._rename(name)

    def routine(self, key: str) -> model.Routine:
        routine = self._book.routines[key]
        names = [self._rename(name) for name in parameter_names(self._book, key)]
        self._host = routine_name(self._book, key)
        self._inputs = {each.local.number: name for each, name in zip(routine.inputs, names, strict=True)}
        renamed = self.part(routine)
        self._host, self._inputs = None, {}
        return renamed

    def value(self, value: Value, type_: Type) -> Value:
        match type_, value:
            case Maybe(inner), _:
                return self.value(value, inner)
            case ListOf(item), tuple():
                return tuple(self.value(each, item) for each in value)
            case EnumType(name), str(member):
                return self._member(name, member)
            case Plain.DIE, str(die):
                return self._rename(DeclaredName(NameRole.DIE, die))
        return value

    def part(self, part: T) -> T:
        renamed: Any = part
        if isinstance(part, tuple):
            renamed = tuple(map(self.part, part))
        elif isinstance(part, EnumType | KindType | MenuType | Faces | ListOf | Maybe):
            renamed = self.type(part)
        elif isinstance(part, Slot):
            renamed = self._slot(part, part.about)
        elif fields := _fields_of(cast(type, type(part))):
            own = self._names_in(part)
            renamed = type(part)(
                **{name: own[name] if name in own else self.part(getattr(part, name)) for name in fields}
            )
        result: T = renamed
        return result

    def _names_in(self, part: object) -> dict[str, object]:
        """The new values of the fields that hold a name as text."""
        match part:
            case code.Local():
                return {"name": self._inputs.get(part.number, part.name)}
            case code.Literal():
                return {"value": self.value(part.value, part.type)}
            case code.Call():
                return {"name": self.key(part.name)}
            case code.Given():
                return {"fact": self.key(part.fact)}
            case code.MenuOf():
                return {"menu": self.key(part.menu)}
            case code.ActionOf():
                return {"action": self._action(part.menu.menu, part.action)}
            case code.AttributeOf():
                owner = DeclaredName(NameRole.ENUM, part.enum)
                return {
                    "enum": self._rename(owner),
                    "attribute": self._rename(DeclaredName(NameRole.ATTRIBUTE, part.attribute, owner)),
                }
            case code.New():
                slots = self._book.schema.kinds[part.kind].slots
                fields = tuple((self.part(slots[name]).name, self.part(value)) for name, value in part.fields)
                return {"kind": self._kind(part.kind), "fields": fields}
            case code.Goto():
                return {"step": self._rename(DeclaredName(NameRole.STEP, part.step, self._host))}
            case code.Script() | code.ExpectOfDecision():
                return {"values": tuple(map(self._scripted, part.values))}
            case model.Step():
                return {"name": self._rename(DeclaredName(NameRole.STEP, part.name, self._host))}
            case model.Menu():
                return {"actions": tuple(sorted(self._action(str(self._host), each) for each in part.actions))}
            case model.Table():
                return {"entries": tuple(self._entry(entry, part.signature) for entry in part.entries)}
            case Signature():
                parameters = zip(part.parameters, self._inputs.values(), strict=True)
                renamed = tuple(attrs.evolve(self.part(each), name=name) for each, name in parameters)
                return {"name": self.key(part.name), "parameters": renamed}
        return {}

    def _entry(self, entry: model.TableEntry, signature: Signature) -> model.TableEntry:
        keys = tuple(
            Keys(tuple(self.value(value, parameter.type) for value in each.values), each.bands, each.rest)
            for each, parameter in zip(entry.keys, signature.parameters, strict=True)
        )
        return attrs.evolve(entry, keys=keys, value=self.value(entry.value, signature.result))

    def _scripted(self, value: code.Expr) -> code.Expr:
        match value:
            case code.ListOfItems(items):
                return attrs.evolve(value, items=tuple(map(self._scripted, items)))
            case code.Literal(str(word), type=Plain.TEXT):
                kind, _, number = word.rpartition("_")
                if number.isdecimal() and kind in self._book.schema.kinds:
                    return attrs.evolve(value, value=f"{self._kind(kind)}_{number}")
                return attrs.evolve(value, value=self._words.get(word, word))
        return self.part(value)

    @functools.cached_property
    def _words(self) -> Mapping[str, str]:
        """What the bare words of `answers` become. One that could mean several things is left alone."""
        meanings: dict[str, set[str]] = {}
        for name in declared(self._book):
            if name.role in (NameRole.MEMBER, NameRole.ACTION):
                meanings.setdefault(name.text, set()).add(self._rename(name))
        return {word: new.pop() for word, new in meanings.items() if len(new) == 1}

    def _type(self, type_: Type) -> Type:
        match type_:
            case ListOf(item):
                return ListOf(self.type(item))
            case Maybe(inner):
                return Maybe(self.type(inner))
            case EnumType():
                return self._enum_type(type_)
            case KindType(name):
                return KindType(self._kind(name))
            case MenuType(name, action):
                return MenuType(self.key(name), action and self._action(name, action))
            case Faces(die, faces):
                return Faces(self._rename(DeclaredName(NameRole.DIE, die)), faces)
        return type_

    def _enum_type(self, type_: EnumType) -> EnumType:
        members = tuple(self._member(type_.name, member) for member in type_.members)
        if menu := self._menu_of(type_.name):
            return EnumType(f"{self.key(menu)}.kind", tuple(sorted(members)))
        return EnumType(self._rename(DeclaredName(NameRole.ENUM, type_.name)), members)

    def _menu_of(self, enum_: str) -> str | None:
        menu = enum_.removesuffix(".kind")
        return menu if menu != enum_ and isinstance(self._book.routines.get(menu), Menu) else None

    def _member(self, enum_: str, member: str) -> str:
        menu = self._menu_of(enum_)
        return (
            self._action(menu, member)
            if menu
            else self._rename(DeclaredName(NameRole.MEMBER, member, DeclaredName(NameRole.ENUM, enum_)))
        )

    def _action(self, menu: str, action: str) -> str:
        return self._rename(DeclaredName(NameRole.ACTION, action, DeclaredName(NameRole.ROUTINE, menu)))

    def _kind(self, kind: str) -> str:
        return self._rename(DeclaredName(NameRole.KIND, kind))

    def _new_slot(self, slot: Slot, about: About) -> Slot:
        name, kind = self._rename(slot_name(slot.home, slot.name, slot.kind)), slot.kind and self._kind(slot.kind)
        per, until = slot.per and self._enum_type(slot.per), slot.until and self._anchor(slot.until)
        return attrs.evolve(slot, name=name, type=self.type(slot.type), kind=kind, per=per, until=until, about=about)

    def _anchor(self, anchor: str) -> str:
        if anchor in self._book.routines:
            return self.key(anchor)
        host = max((key for key in self._book.routines if anchor.startswith(f"{key}.")), key=len)
        step = DeclaredName(NameRole.STEP, anchor[len(host) + 1 :], routine_name(self._book, host))
        return f"{self.key(host)}.{self._rename(step)}"

    def _schema(self, signatures: Mapping[str, Signature]) -> Schema:
        schema = self._book.schema
        dice = [
            attrs.evolve(die, name=self._rename(DeclaredName(NameRole.DIE, name))) for name, die in schema.dice.items()
        ]
        return attrs.evolve(
            schema,
            sides=self._enum_type(schema.sides),
            enums={each.type.name: each for each in map(self._enum, schema.enums.values())},
            terrain=schema.terrain and self._enum(schema.terrain),
            dice={die.name: die for die in dice},
            kinds={each.name: each for each in map(self._whole_kind, schema.kinds.values())},
            states=self._slots(schema.states),
            hex_markers=self._slots(schema.hex_markers),
            hexside_markers=self._slots(schema.hexside_markers),
            signatures=signatures,
            vocabulary=self._vocabulary(),
            computed={self.key(key): self._computed(key) for key in schema.computed if key in self._book.routines},
        )

    def _computed(self, key: str) -> ComputedField:
        """It is renamed as the define that it is."""
        field = self._book.schema.computed[key]
        kind = self._kind(str(field.slot.kind))
        name, type_ = self.key(key).removeprefix(f"{kind}."), self.type(field.slot.type)
        return attrs.evolve(field, slot=attrs.evolve(field.slot, name=name, type=type_, kind=kind))

    def _vocabulary(self) -> Vocabulary:
        """Its subjects and members follow their declarations. Its texts stay as they were written."""
        names = {str(name): name for name in declared(self._book) if name.role is not NameRole.PARAMETER}

        def renamed(path: str) -> str:
            if path in names and names[path].text == path:  # it may be a library's, and so have a dot of its own
                return self._rename(names[path])
            owner, _, last = path.rpartition(".")
            own = self._rename(names[path]) if path in names else last
            return f"{renamed(owner)}.{own}" if owner else own

        def moved(clause: Clause) -> Clause:
            key = self._member(clause.subject, clause.key) if clause.verb is Verb.MEMBER else clause.key
            return Clause(renamed(clause.subject), clause.verb, key)

        vocabulary = self._book.schema.vocabulary
        return attrs.evolve(vocabulary, clauses={moved(clause): each for clause, each in vocabulary.clauses.items()})

    def _slots(self, slots: Mapping[str, Slot]) -> dict[str, Slot]:
        return {slot.name: slot for slot in map(self.part, slots.values())}

    def _whole_kind(self, kind: Kind) -> Kind:
        parent = kind.parent and self._kind(kind.parent)
        return attrs.evolve(kind, name=self._kind(kind.name), parent=parent, slots=self._slots(kind.slots))

    def _enum(self, chart: Enum) -> Enum:
        def by_member(values: Mapping[str, T]) -> dict[str, T]:
            return {self._member(chart.type.name, member): value for member, value in values.items()}

        attributes = {}
        for column, each in chart.attributes.items():
            values = {member: self.value(value, each.type) for member, value in each.values.items()}
            name = self._rename(DeclaredName(NameRole.ATTRIBUTE, column, DeclaredName(NameRole.ENUM, chart.type.name)))
            attributes[name] = Attribute(self.type(each.type), by_member(values))
        type_ = self._enum_type(chart.type)
        return Enum(type_, attributes, by_member(chart.placements), by_member(chart.rows), chart.about)
