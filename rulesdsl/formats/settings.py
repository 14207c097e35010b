"""Applies the `name=value` words of a command line to a scenario.

Words may come in any order, though one can depend on another: `target.tq=5` means another unit once `target=rifles`
is known. So short names go first, a word waits while any word that sets a part of its name is unsettled, and one that
fails is tried again for as long as others succeed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import Fix, Suggestion, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import Parameter, Schema, Signature, Slot, must_be_supplied
from rulesdsl.book.types import EnumType, KindType, Plain, Type, without_none
from rulesdsl.formats.typed_values import (
    WordError,
    bare,
    read_arguments,
    read_member,
    read_place,
    read_value,
    split,
    split_call,
    with_article,
)
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value, to_text
from rulesdsl.kernel.world import HEX, REMOVED

_INDEX = re.compile(r"\[([^\[\]]+)\]")  # `cp[red]`, as the rules spell `cp.red`
_ARGUMENT = "parameter"  # a key that no slot has, so that arguments can be kept among the cells

_Path: TypeAlias = tuple[str, ...]


@attrs.frozen
class Missing:
    word: str  # the name to give it by
    type: Type
    title: str = ""


@attrs.frozen
class Situation:
    setup: Setup
    arguments: dict[str, Value]  # only those that were given or made, in the order of the parameters
    missing: tuple[Missing, ...]


def apply_settings(schema: Schema, signature: Signature | None, setup: Setup, words: Sequence[str]) -> Situation:
    """Raises RulesError with a diagnostic for each word at fault."""
    draft = _Draft(schema, signature, setup)
    settings = sorted((_Setting.of(each, schema) for each in words), key=lambda setting: len(setting.path))
    faults = draft.make_parameters(settings) | _settle(draft, settings)
    if faults:
        raise RulesError(*(faults[word] for word in dict.fromkeys(words) if word in faults))
    return draft.situation()


@attrs.frozen
class _Setting:
    word: str
    path: _Path
    arguments: list[str] | None  # of a fact
    text: str | None  # None if the word has no `=`

    @classmethod
    def of(cls, word: str, schema: Schema) -> "_Setting":
        left, *rest = split(word, "=")
        name, arguments = split_call(left)
        path = (name,) if arguments is not None else tuple(map(bare, split(_INDEX.sub(r".\1", left), ".")))
        if (qualified := ".".join(path[:2])) in schema.states or qualified in schema.signatures:  # a library's
            path = (qualified, *path[2:])
        return cls(word, path, arguments, word[len(left) + 1 :] if rest else None)

    def fault(self, message: str, fix: Fix) -> Diagnostic:
        return Diagnostic(
            message, Span(Source("command line", self.word), 0, len(self.word)), fix=fix, code=Code.BAD_VALUE
        )


class _Refused(Exception):
    """As WordError, but the message is a whole sentence."""

    def __init__(self, message: str, fix: Fix = "") -> None:
        self.message = message
        self.fix = fix


def _settle(draft: "_Draft", pending: list[_Setting]) -> dict[str, Diagnostic]:
    while True:
        faults: dict[str, Diagnostic] = {}
        left: list[_Setting] = []
        for setting in pending:
            if any(setting.path[: len(other.path)] == other.path != setting.path for other in left):
                left.append(setting)
                continue
            try:
                draft.apply(setting)
            except _Refused as error:
                faults[setting.word] = setting.fault(error.message, error.fix)
                left.append(setting)
        if len(left) == len(pending):
            return faults
        pending = left


class _Draft:
    """The situation so far. It is mutable, and leaves the scenario that it starts from as it was."""

    def __init__(self, schema: Schema, signature: Signature | None, setup: Setup) -> None:
        self.schema = schema
        self.signature = signature
        self.setup = setup
        self.parameters: Mapping[str, Parameter] = (
            {each.name: each for each in signature.parameters} if signature else {}
        )
        self.facts = {name: each for name, each in schema.signatures.items() if each.fact}
        self.units = dict(setup.units)
        self.cells: dict[Cell, Value] = {}  # what the words have set, arguments included
        self.given: dict[tuple[str, tuple[Value, ...] | None], Value] = {}

    def make_parameters(self, settings: list[_Setting]) -> dict[str, Diagnostic]:
        """Make their units first, so that any word can name them, and so that they are made in a fixed order."""
        faults = {}
        for name, parameter in self.parameters.items():
            type_ = without_none(parameter.type)
            own = [setting for setting in settings if setting.path[0] == name]
            if not isinstance(type_, KindType) or any(len(setting.path) == 1 for setting in own):
                continue
            family = self.schema.family(type_.name)
            needed = not parameter.optional and parameter.type == type_
            if own:
                kind = next((bare(each.text or "") for each in own if self._names_kind(each.path, type_.name)), "")
                try:
                    self.cells[_ARGUMENT, name] = self._make(name, kind if kind in family else type_.name)
                except _Refused as error:
                    faults[own[0].word] = own[0].fault(error.message, error.fix)
            elif needed and name not in self.units and family.isdisjoint(self.setup.units.values()):
                self.cells[_ARGUMENT, name] = self._make(name, type_.name)
        return faults

    def apply(self, setting: _Setting) -> None:
        path, text = setting.path, setting.text
        if text is None or not all(path):
            raise _Refused(f"`{setting.word}` is not a setting", "write `name=value`, with no space around the `=`")
        name = path[0]
        if setting.arguments is not None or (name in self.facts and not self._is_variable(name) and len(path) == 1):
            self._give(name, setting.arguments, text)
            return
        cell, type_, used = self._head(path)
        for depth in range(used, len(path)):
            unit = self._follow(cell, type_, path[:depth])
            if self._names_kind(path[depth - 1 :], self.units[unit]):
                self._confirm_kind(unit, text)
                return
            slot = self._slot(unit, path[depth])
            cell, type_ = (slot.key, unit), slot.type
        what = path[-1] if len(path) > used else ".".join(path)
        self._set(cell, self._read(text, type_, what), ".".join(path))

    def situation(self) -> Situation:
        arguments = {name: self.cells[_ARGUMENT, name] for name in self.parameters if (_ARGUMENT, name) in self.cells}
        cells = {**self.setup.cells, **{cell: value for cell, value in self.cells.items() if cell[0] != _ARGUMENT}}
        # An answer for all arguments replaces the scenario's answers for some.
        kept = {asked: answer for asked, answer in self.setup.given.items() if (asked[0], None) not in self.given}
        setup = attrs.evolve(self.setup, units=self.units, cells=cells, given=kept | self.given)
        return Situation(setup, arguments, tuple(self._missing()))

    def _missing(self) -> Iterator[Missing]:
        for name, parameter in self.parameters.items():
            if not parameter.optional and (_ARGUMENT, name) not in self.cells:
                yield Missing(name, parameter.type)
        for unit in list(self.units)[len(self.setup.units) :]:
            for slot in must_be_supplied(self.schema.kinds[self.units[unit]]):
                if (slot.key, unit) not in self.cells and not isinstance(without_none(slot.type), KindType):
                    yield Missing(f"{unit}.{slot.name}", slot.type, slot.about.title)

    def _is_variable(self, name: str) -> bool:
        return name in self.parameters or name in self.schema.states

    def _head(self, path: _Path) -> tuple[Cell, Type, int]:
        """The cell that a name starts with, its type, and how many parts of the name that took."""
        name = path[0]
        if name in self.parameters:
            return (_ARGUMENT, name), self.parameters[name].type, 1
        if slot := self.schema.states.get(name):
            if slot.per is None:
                return (slot.key, None), slot.type, 1
            return (slot.key, self._member(slot, slot.per, path)), slot.type, 2
        for length in range(len(path) - 1, 0, -1):  # an id may hold dots
            if (unit := ".".join(path[:length])) in self.setup.units:
                return (Home.KERNEL, unit), KindType(self.units[unit]), length
        place = ".".join(path[1:])
        hexes, hexsides = self.schema.hex_markers, self.schema.hexside_markers
        if slot := (hexsides.get(name) or hexes.get(name)) if "-" in place else (hexes.get(name) or hexsides.get(name)):
            try:
                shape = Plain.HEX if slot.home is Home.HEX else Plain.HEXSIDE
                return (slot.key, read_place(place, shape, self.setup.board)), slot.type, len(path)
            except WordError as error:
                raise _Refused(f"the place in `{name}.PLACE=…` {error.message}", error.fix) from None
        raise self._unknown(name)

    def _member(self, slot: Slot, per: EnumType, path: _Path) -> str:
        if len(path) == 1:
            options = listing((f"`{slot.name}.{member}=…`" for member in per.members), "or", 4)
            raise _Refused(f"`{slot.name}` has a value for each {per.name}", f"write {options}")
        try:
            return read_member(path[1], per)
        except WordError as error:
            raise _Refused(f"what follows `{slot.name}.` {error.message}", error.fix) from None

    def _unknown(self, name: str) -> _Refused:
        if name in self.setup.units:
            return _Refused(f"`{name}` is a unit, so it takes no value itself", f"set a field: `{name}.FIELD=…`")
        if name in self.facts:
            return _Refused(f"`{name}` is a fact, so it has no fields", f"write `{name}=…` or `{name}(ARGUMENTS)=…`")
        kinds = {each.name: without_none(each.type) for each in self.parameters.values()}
        fields = [
            f"{owner}.{name}"
            for owner, kind in kinds.items()
            if isinstance(kind, KindType) and name in self.schema.kinds[kind.name].slots
        ]
        known = [*self.parameters, *self.schema.states, *self.facts, *self.setup.units]
        fix = Suggestion(fields[0]) if fields else did_you_mean(name, known)
        if len(fields) > 1:
            fix = f"did you mean {listing((f'`{each}`' for each in fields), 'or')}?"
        parameter = f"a parameter of `{self.signature.name}`, " if self.signature else ""
        message = f"`{name}` is not {parameter}a state, a fact or a unit of the scenario"
        return _Refused(message, fix or (f"use {listing(known, 'or')}" if known else "leave it out"))

    def _follow(self, cell: Cell, type_: Type, path: _Path) -> str:
        """The unit that a cell refers to, made if there is none yet."""
        name, kind = ".".join(path), without_none(type_)
        if not isinstance(kind, KindType):
            raise _Refused(f"`{name}` is not a unit or a record, so it has no fields", f"write `{name}=…`")
        if cell[0] == Home.KERNEL:
            return str(cell[1])
        unit = self.cells.get(cell, self.setup.cells.get(cell))
        if unit is None:
            if cell in self.cells:
                raise _Refused(f"`{name}` is set to none, so it has no fields", "leave out one of the two words")
            unit = self.cells[cell] = self._make(name, kind.name)
        return str(unit)

    def _make(self, unit: str, kind: str) -> str:
        """A scenario's unit that has the id already is taken to be the one meant."""
        found = self.units.setdefault(unit, kind)
        if kind not in self.schema.lineage(found):
            message = f"`{unit}` must be {with_article(kind)}, but the scenario's `{unit}` is {with_article(found)}"
            raise _Refused(message, f"name another with `{unit}=ID`")
        return unit

    def _slot(self, unit: str, name: str) -> Slot:
        kind = self.schema.kinds[self.units[unit]]
        if name in kind.slots:
            return kind.slots[name]
        if computed := [it for it in self.schema.computed_in(kind.name).values() if it.slot.name == name]:
            sources = listing((f"`{unit}.{each}`" for each in sorted(computed[0].reads)), "or")
            instead = f"set {sources or 'what it is worked out from'} instead"
            raise _Refused(f"`{name}` is a computed field, so it cannot be set", instead)
        heirs = sorted(each for each in self.schema.family(kind.name) if name in self.schema.kinds[each].slots)
        fix = did_you_mean(name, kind.slots) or f"use {listing(kind.slots, 'or')}"
        if heirs and unit in self.parameters and unit not in self.setup.units:
            fix = f"{with_article(heirs[0])} has one: add `{unit}.kind={heirs[0]}`"
        raise _Refused(f"`{unit}` is {with_article(kind.name)}, which has no field or marker `{name}`", fix)

    def _names_kind(self, path: _Path, kind: str) -> bool:
        return path[1:] == ("kind",) and "kind" not in self.schema.kinds[kind].slots

    def _confirm_kind(self, unit: str, text: str) -> None:
        kind = self.units[unit]
        if bare(text) != kind:
            made = unit in self.parameters and unit not in self.setup.units
            choices = sorted(self.schema.family(kind)) if made else [kind]
            message = f"the kind of `{unit}` must be {listing(choices, 'or')}, not `{text}`"
            raise _Refused(message, did_you_mean(text, choices))

    def _read(self, text: str, type_: Type, what: str) -> Value:
        try:
            return read_value(self._unit_named(text, type_), type_, self.schema, self.setup.board, self.units)
        except WordError as error:
            raise _Refused(f"`{what}` {error.message}", error.fix) from None

    def _unit_named(self, text: str, type_: Type) -> str:
        """Where a unit is wanted, a parameter's name stands for its unit, unless it is an id itself."""
        cell = (_ARGUMENT, bare(text))
        if isinstance(without_none(type_), KindType) and cell[1] not in self.units and cell in self.cells:
            return to_text(self.cells[cell])
        return text

    def _set(self, cell: Cell, value: Value, name: str) -> None:
        if self.cells.setdefault(cell, value) != value:
            message = f"`{name}` is already set to {to_text(self.cells[cell])} by another word"
            raise _Refused(message, "leave out one of the two words")
        # As in the rules, a hex brings a unit back into play, and a removed unit is in no hex.
        key, unit = cell
        if key in (HEX, REMOVED) and value:
            other = (REMOVED if key == HEX else HEX, unit)
            if self.cells.get(other):
                raise _Refused(f"`{unit}` cannot be both removed and in a hex", "leave out one of the two words")
            if self.setup.cells.get(other):
                self.cells[other] = False if key == HEX else None

    def _give(self, name: str, parts: list[str] | None, text: str) -> None:
        fact = self.facts.get(name)
        if fact is None:
            fix = did_you_mean(name, self.facts) or "only a `chart`, or a `define` with `asks`, can be answered"
            raise _Refused(f"`{name}` is not a fact of the rulebook", fix)
        arguments = None
        if parts is not None:
            named = [self._unit_named(part, each.type) for part, each in zip(parts, fact.parameters, strict=False)]
            try:
                arguments = read_arguments(named + parts[len(named) :], fact, self.schema, self.setup.board, self.units)
            except WordError as error:
                raise _Refused(f"`{name}` {error.message}", error.fix) from None
        answer = self._read(text, fact.result, name)
        if self.given.setdefault((name, arguments), answer) != answer:
            raise _Refused(f"`{name}` is already answered by another word", "leave out one of the two words")
