"""Serialises a situation: as words and a scenario that the commands accept, and as an expression."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.domains import Candidate, Domains, middle_of
from rulesdsl.analysis.diff.behaviour.runner import Subject
from rulesdsl.analysis.diff.behaviour.search_scenarios import scenario_text
from rulesdsl.analysis.diff.behaviour.situations import CROWD, PARAMETER, LazySituation, SearchScenario
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.book.schema import Form, Schema, must_be_supplied
from rulesdsl.book.types import KindType, Range, Type, without_none
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, cell_name, home_of, name_of
from rulesdsl.kernel.world import ABSENT, SIDE
from rulesdsl.wording.values import Rename, Unspellable, as_words, literal, name_text, option_word, unchanged

Spell = Callable[[str], str]  # a unit, as an expression


@attrs.frozen
class WrittenSituation:
    subject: Subject
    schemas: tuple[Schema, Schema]
    scenario: SearchScenario
    units: Mapping[str, str]  # beyond the scenario's
    arguments: Mapping[str, Value]
    cells: Mapping[Cell, Value]  # those that are not as the scenario or the rules have them
    facts: Mapping[tuple[str, tuple[Value, ...]], Value]
    fillers: frozenset[Cell]  # cells that nothing reads, but that a unit must have
    crowded: bool  # it matters which units there are
    mapped: bool  # a bare situation that needs some map, only so that a fact is worked out

    @property
    def schema(self) -> Schema:
        return self.schemas[1]

    def type_of(self, cell: Cell) -> Type:
        kind = self.units.get(str(cell[1])) or self.scenario.setup.units.get(str(cell[1]))
        return next(slot.type for schema in self.schemas[::-1] if (slot := schema.slot_at(cell, kind)))

    def parameter_type(self, name: str) -> Type:
        return next(new.type for _, new in self.subject.parameters if new.name == name)


def written_out(situation: LazySituation, subject: Subject, mapped: bool) -> WrittenSituation:
    """Raises Unspellable if a unit cannot be given all the fields that it needs."""
    old, new = (version.schema for version in situation.versions)
    scenario, given = situation.scenario, {each: option.value for each, option in situation.chosen.items()}
    arguments, cells, facts = {}, dict(scenario.since if scenario.filed else {}), {}
    for variable, value in given.items():
        key, owner = variable
        if value is ABSENT or scenario.setup.cells.get(variable, ABSENT) == value:
            continue
        if key == PARAMETER:
            arguments[str(owner)] = value
        elif home_of(key) == Home.FACT and isinstance(owner, tuple):
            facts[name_of(key), tuple(owner)] = value
        elif home_of(key) in (Home.STATE, Home.UNIT, Home.HEX, Home.HEXSIDE):
            cells[variable] = value
    mentioned = set(atoms((*arguments.values(), *cells.items(), *facts.items())))
    units = {
        unit: kind
        for unit, kind in situation.units.items()
        if unit not in scenario.setup.units and (CROWD in given or unit in mentioned)
    }
    fillers = _fill(old, new, units, cells)
    return WrittenSituation(
        subject, (old, new), scenario, units, arguments, cells, facts, fillers, CROWD in given, mapped and scenario.bare
    )


def atoms(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for each in value:
            yield from atoms(each)
    else:
        yield value


def _fill(old: Schema, new: Schema, units: dict[str, str], cells: dict[Cell, Value]) -> frozenset[Cell]:
    """Add to `cells` the fields that the units must have, and to `units` what those refer to. Gives the cells added."""
    domains, filled, pending = Domains(old, new, set(), set()), set(), list(units)
    for unit in pending:
        for slot in [slot for schema in (new, old) for slot in must_be_supplied(schema.kinds[units[unit]])]:
            if (slot.key, unit) not in cells:
                options = domains.of(slot.type, slot.type, f"{unit}{slot.key}", units, None, True).options
                if not options or options[0].value is ABSENT:
                    raise Unspellable
                usual = middle_of(slot.type) if isinstance(slot.type, Range) else None
                cells[slot.key, unit] = usual if usual and Candidate(usual) in options else options[0].value
                filled.add((slot.key, unit))
                units.update(options[0].units)
                pending += [each for each, _ in options[0].units]
    return frozenset(filled)


@attrs.frozen
class CommandWords:
    words: tuple[str, ...]
    path: str | None = None  # of the scenario, if the user has it
    text: str | None = None  # of the scenario, if there is one
    expression: str | None = None


class Writer:
    """For one version: it leaves out what that version lacks, and can use its own names."""

    def __init__(self, written: WrittenSituation, index: int, rename: Rename = unchanged) -> None:
        self._written = written
        self._index = index
        self._rename = rename
        schema, units = written.schemas[index], {**written.scenario.setup.units, **written.units}
        self._units = units
        self._cells = {cell: v for cell, v in written.cells.items() if schema.slot_at(cell, units.get(str(cell[1])))}

    def plainly(self) -> CommandWords:
        """With no scenario of our own making. Raises Unspellable if words cannot make its units."""
        written = self._written
        if written.mapped or (written.crowded and written.units):
            raise Unspellable
        if written.subject.runs:
            named = [*self._argument_words(), *self._cell_words(self._cells), *self._fact_words(self.path)]
            return CommandWords(tuple(named), written.scenario.path, written.scenario.text)
        apart = {cell: value for cell, value in self._cells.items() if cell[1] not in written.units}
        if not written.units.keys().isdisjoint(atoms(tuple(apart.values()))):
            raise Unspellable
        words = (*self._cell_words(apart), *self._fact_words(self.path, by_unit=False))
        return CommandWords(words, written.scenario.path, written.scenario.text, self._expression(self.inline()))

    def with_scenario(self) -> CommandWords:
        written = self._written
        if not written.scenario.bare:
            return self.plainly()
        text = scenario_text(
            written.units, self._cells, {"columns": 1, "rows": 1} if written.mapped else None, self._rename
        )
        if written.subject.runs:
            return CommandWords((*self.arguments(), *self._fact_words(unchanged)), None, text)
        return CommandWords(tuple(self._fact_words(unchanged)), None, text, self._expression(name_text))

    def arguments(self) -> list[str]:
        """For a scenario that has the units."""
        return [
            f"{self._rename(name)}={self._word(value, unchanged)}" for name, value in self._written.arguments.items()
        ]

    def _argument_words(self) -> Iterator[str]:
        written = self._written
        for unit, kind in written.units.items():
            owner, _, field = unit.rpartition(".")
            reference: Cell = f".{field}", owner  # words make a unit only for a parameter, or for such a field
            if written.arguments.get(unit) == unit:
                type_ = written.parameter_type(unit)
            elif self._cells.get(reference) == unit:
                type_ = written.type_of(reference)
            else:
                raise Unspellable
            if KindType(kind) != without_none(type_):
                yield f"{self.path(unit)}.kind={self._rename(kind)}"
            elif not any(cell[1] == unit for cell in self._cells) and reference not in written.fillers:
                yield f"{self.path(unit)}.side={self._rename(written.schema.sides.members[0])}"  # so that it is made
        for name, value in written.arguments.items():
            if value != name or name not in written.units:
                yield f"{self._rename(name)}={self._word(value, self.path)}"

    def path(self, unit: str) -> str:
        """A unit that words make is named after its parameter and fields, so its id is renamed with them."""
        return ".".join(map(self._rename, unit.split("."))) if unit in self._written.units else unit

    def _word(self, value: Value, id_of: Rename) -> str:
        return as_words(value, lambda name: id_of(name) if name in self._units else self._rename(name))

    def _cell_words(self, cells: Mapping[Cell, Value]) -> Iterator[str]:
        for (key, owner), value in cells.items():
            name = self._rename(name_of(key))
            if home_of(key) != Home.UNIT:
                yield (
                    name
                    + ("" if owner is None else f".{self._rename(str(owner))}")
                    + f"={self._word(value, self.path)}"
                )
            elif value != f"{owner}{key}":
                yield f"{self.path(str(owner))}.{name}={self._word(value, self.path)}"

    def _fact_words(self, id_of: Rename, by_unit: bool = True) -> Iterator[str]:
        written = self._written
        for name in dict.fromkeys(name for name, _ in written.facts):
            answers = {asked: answer for (each, asked), answer in written.facts.items() if each == name}
            if written.schema.signatures[name].form is Form.DEFINE and len(set(answers.values())) == 1:
                only = next(iter(answers.values()))
                yield f"{self._rename(name)}={option_word(only) if isinstance(only, bool) else self._word(only, id_of)}"
                continue
            for asked, answer in answers.items():
                if not by_unit and not written.units.keys().isdisjoint(atoms(asked)):
                    raise Unspellable
                arguments = ",".join(self._word(each, id_of) for each in asked)
                yield f"{self._rename(name)}({arguments})={self._word(answer, id_of)}"

    def inline(self) -> Spell:
        """Spells each unit by making it on the spot."""
        made = set()

        def unit(name: str) -> str:
            if name not in self._written.units:
                return name_text(name)
            if name in made:  # two references to one unit need a name for it
                raise Unspellable
            made.add(name)
            return self.new(name, unit)

        return unit

    def new(self, unit: str, spell: Spell) -> str:
        written = self._written
        fields = [
            f"{name_text(self._rename(cell_name(cell)))}={literal(value, written.type_of(cell), spell, self._rename)}"
            for cell, value in self._cells.items()
            if cell[1] == unit and cell_home(cell) == Home.UNIT
        ]
        return f"new {name_text(self._rename(written.units[unit]))}({', '.join(fields)})"

    def call(self, spell: Spell) -> str:
        written, name = self._written, self._written.subject.thing.name
        signature = written.subject.signatures[1]
        assert signature is not None
        listed, by_name = (
            [],
            [old.name for old, _ in written.subject.parameters] != [p.name for p in signature.parameters],
        )
        for parameter in signature.parameters:
            if parameter.name in written.arguments:
                value = literal(written.arguments[parameter.name], parameter.type, spell, self._rename)
                listed.append(f"{name_text(self._rename(parameter.name))}={value}" if by_name else value)
            else:
                by_name = True
        if signature.form is Form.ACTION:
            shared = sum(
                each.name in written.arguments for each in written.schema.signatures[name.rpartition(".")[0]].parameters
            )
            menu, _, action = map(name_text, self._rename(name).rpartition("."))
            deed = f"{menu}({', '.join(listed[:shared])}).{action}({', '.join(listed[shared:])})"
            return f"refusal({deed})" if written.subject.aspect is Aspect.GUARDS else f"do {deed}"
        callee = self._rename(name)
        callee = ".".join(map(name_text, callee.split(".") if signature.about.library else [callee]))
        return callee if signature.form is Form.CONST else f"{callee}({', '.join(listed)})"

    def _expression(self, spell: Spell) -> str:
        thing = self._written.subject.thing
        if thing.sort is Sort.ROUTINE:
            return self.call(spell)
        if thing.sort is Sort.INVARIANTS:
            return self._written.subject.conditions[self._index]
        return slot_expression(self._written.schemas, thing.name, thing.owner, self._rename)


def slot_expression(schemas: tuple[Schema, Schema], key: str, kind: str | None, rename: Rename = unchanged) -> str:
    """An expression that reads a slot that nobody has set."""
    new = schemas[1]
    name = name_text(rename(name_of(key)))
    if home_of(key) == Home.STATE:
        per = new.states[name_of(key)].per
        return f"{name}[{name_text(rename(per.members[0]))}]" if per else name
    if home_of(key) != Home.UNIT:
        return f'hex("0101").{name}' if home_of(key) == Home.HEX else f'hexside(hex("0101"), hex("0102")).{name}'
    return f"{new_unit(schemas, kind or next(iter(new.kinds)), rename, without=key)}.{name}"


def new_unit(schemas: tuple[Schema, Schema], kind: str, rename: Rename = unchanged, without: str = SIDE) -> str:
    """The simplest expression that makes one."""
    units, cells = {"unit": kind}, dict[Cell, Value]()
    _fill(*schemas, units, cells)
    cells.pop((without, "unit"), None)
    subject = Subject(Thing(Sort.KIND, kind), (None, None))
    written = WrittenSituation(subject, schemas, SearchScenario(), units, {}, cells, {}, frozenset(), False, False)
    return Writer(written, 1, rename).inline()("unit")


def in_brief(written: WrittenSituation) -> str:
    """A situation for people: `tq 5, cohesion 2, S?`."""
    alone = len({cell[1] for cell in written.cells.keys() - written.fillers if cell_home(cell) == Home.UNIT}) == 1
    parts = [
        f"{name} {option_word(value)}" if not isinstance(value, str) or len(written.arguments) > 3 else value
        for name, value in written.arguments.items()
        if value != name
    ]
    for cell, value in written.cells.items():
        key, owner = cell
        if cell not in written.fillers and value != f"{owner}{key}":
            parts.append(_stated(_brief_name(cell, with_unit=not (alone and written.scenario.bare)), value))
    for (fact, asked), answer in written.facts.items():
        name = fact.replace("_", " ")
        if len(written.facts) > 1 or not alone:
            name += f"({', '.join(map(option_word, asked))})"
        parts.append(_stated(name, answer))
    text = ", ".join(parts)
    return text if written.scenario.bare else f"{text} on a scenario"


def _brief_name(cell: Cell, with_unit: bool) -> str:
    name, owner = cell_name(cell).replace("_", " "), cell[1]
    if cell_home(cell) == Home.UNIT:
        return f"{owner}.{name}" if with_unit else name
    return name if owner is None else f"{name} of {owner}"


def _stated(name: str, value: Value) -> str:
    return name if value is True else f"not {name}" if value is False else f"{name} {option_word(value)}"
