"""The diff of two set-up positions, unit by unit and hex by hex."""

import enum
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.analysis.diff.observed.names_in_texts import OldNames
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import EnumType, ListOf, Plain, Type, without_none
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import NAMESAKE, Setup
from rulesdsl.kernel.values import Cell, Home, Value, home_of, name_of
from rulesdsl.kernel.world import ABSENT, Absent, peek
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import scenario_source


class SetUpPart(enum.StrEnum):
    """What a `SetUpChange` is a change of. Each says what its owner is, and then its values."""

    MAP = "map"  # none; its columns and rows
    LAYOUT = "layout"  # none; the layout and the pattern of the labels
    OUTLINE = "outline"  # none; the hexes that the other version omits
    TERRAIN = "terrain"  # a hex; a member
    FEATURES = "features"  # a hex; members
    ELEVATION = "elevation"  # a hex; a number
    HEXSIDE = "hexside"  # a hexside; members
    AREA = "area"  # its name; hexes
    UNIT = "unit"  # a unit or record; its kind
    ORDER = "order"  # a kind with no parent; the units of it that both versions have
    VALUE = "value"  # that of the cell; what its slot holds
    FACT = "fact"  # its arguments, or None for any; its answer
    NAME = "name"  # a unit, hex or side; what players call it


@attrs.frozen
class SetUpChange:
    """One thing that two scenarios set up otherwise, in the new version's names. One that lacks it has ABSENT."""

    part: SetUpPart
    owner: Value
    old: Value | Absent
    new: Value | Absent
    key: str = ""  # of the slot, or the name of the fact
    kind: str | None = None  # of the owner, if it is a unit
    given: tuple[tuple[str, Value], ...] = ()  # for a unit that only one version has: its cells, by key
    name: str = ""  # the scenario's name for the owner, since two scenarios may use one id for different things

    @property
    def cell(self) -> Cell:
        return self.key, self.owner


def same_file(old: Project, new: Project, name: str) -> bool:
    try:
        return len({standalone(scenario_source(each.schema, name, each.files)).text for each in (old, new)}) == 1
    except RulesError:
        return False


def in_new_names(setup: Setup, original: Book, aligned: Book) -> Setup:
    return setup if aligned is original else _Translation(original, aligned).setup(setup)


class _Translation:
    def __init__(self, original: Book, aligned: Book) -> None:
        names, self._was, self._now = OldNames(original, aligned), original.schema, aligned.schema
        self._kinds, self._dice = _inverse(names.kinds), _inverse(names.dice)
        self._members = {enum: _inverse(members) for enum, members in names.members.items()}

    def setup(self, setup: Setup) -> Setup:
        cells: dict[Cell, Value] = {}
        for (key, owner), value in setup.cells.items():
            slot = self._slot(key, setup.units.get(str(owner)))
            cells[slot.key, self._value(owner, slot.per) if slot.per else owner] = self._value(value, slot.type)
        given = {}
        for (name, asked), answer in setup.given.items():
            fact = dict(zip(self._was.signatures, self._now.signatures.values(), strict=True))[name]
            asked = asked and tuple(self._value(v, p.type) for v, p in zip(asked, fact.parameters, strict=True))
            given[fact.name, asked] = self._value(answer, fact.result)
        units = {unit: self._kinds[kind] for unit, kind in setup.units.items()}
        sides = self._members.get(self._now.sides.name, {})
        names = {owner if owner in units else sides.get(owner, owner): name for owner, name in setup.names.items()}
        return Setup(setup.title, setup.board and self._board(setup.board), units, cells, given, names=names)

    def _slot(self, key: str, kind: str | None) -> Slot:
        was = self._was.slots_in(home_of(key), kind)
        now = self._now.slots_in(home_of(key), kind and self._kinds[kind])
        return dict(zip(was, now.values(), strict=True))[name_of(key)]

    def _value(self, value: Any, type_: Type) -> Any:
        match value, without_none(type_):
            case tuple(), ListOf(item):
                return tuple(self._value(each, item) for each in value)
            case str(), EnumType(name):
                return self._members.get(name, {}).get(value, value)
            case str(), Plain.DIE:
                return self._dice.get(value, value)
        return value

    def _board(self, board: Board) -> Board:
        if self._now.terrain is None:
            return board
        one, several = self._now.terrain.type, ListOf(self._now.terrain.type)
        return attrs.evolve(
            board,
            default_terrain=self._value(board.default_terrain, one),
            hex_terrains={at: self._value(each, one) for at, each in board.hex_terrains.items()},
            hex_features={at: self._value(each, several) for at, each in board.hex_features.items()},
            hexside_terrains={at: self._value(each, several) for at, each in board.hexside_terrains.items()},
        )


def _inverse(names: Mapping[str, str]) -> dict[str, str]:
    return {old: new for new, old in names.items()}


def set_up_changes(old: BaseWorld, new: BaseWorld) -> Iterator[SetUpChange]:
    """A value that one gives and the other leaves to the rules is no change, if it comes to the same."""
    before, after = old.setup, new.setup
    names = {**before.names, **after.names}
    for change in (*_maps(before.board, after.board), *_units(old, new), *_values(old, new), *_texts(before, after)):
        yield attrs.evolve(change, name=names.get(change.owner, "")) if isinstance(change.owner, str) else change


def _maps(old: Board | None, new: Board | None) -> Iterator[SetUpChange]:
    if old == new:
        return
    was, now = ((each.columns, each.rows) if each else ABSENT for each in (old, new))
    if was != now:
        yield SetUpChange(SetUpPart.MAP, None, was, now)
    if old is None or new is None:
        return
    if (old.layout, old.labels, old.numbering, old.sheets) != (new.layout, new.labels, new.numbering, new.sheets):
        yield SetUpChange(SetUpPart.LAYOUT, None, (str(old.layout), old.labels), (str(new.layout), new.labels))
    elif old.omitted != new.omitted:
        places = sorted(old.omitted ^ new.omitted)
        gone, come = (tuple(filter(None, itertools.starmap(each.at, places))) for each in (old, new))
        if gone or come:
            yield SetUpChange(SetUpPart.OUTLINE, None, gone, come)
    yield from _hexes(old, new)
    yield from _hexsides(old, new)
    for name in {**old.areas, **new.areas}:
        if (before := old.areas.get(name, ABSENT)) != (after := new.areas.get(name, ABSENT)):
            yield SetUpChange(SetUpPart.AREA, name, before, after)


def _hexes(old: Board, new: Board) -> Iterator[SetUpChange]:
    """Of a new hex, only what is more than bare ground."""
    readings: dict[SetUpPart, tuple[Callable[[Board, str], Value], Value]] = {
        SetUpPart.TERRAIN: (lambda board, at: board.hex_terrains.get(at, board.default_terrain), new.default_terrain),
        SetUpPart.FEATURES: (Board.features, ()),
        SetUpPart.ELEVATION: (Board.elevation, 0),
    }
    before = set(old.hexes)
    for part, (read, bare) in readings.items():
        for label in new.hexes:
            was, now = read(old, label) if label in before else ABSENT, read(new, label)
            if now != (bare if was is ABSENT else was):
                yield SetUpChange(part, label, was, now)


def _hexsides(old: Board, new: Board) -> Iterator[SetUpChange]:
    def terrains(board: Board, a: str, b: str) -> Value | Absent:
        return board.crossing(a, b) if a in board and b in board.neighbors(a) else ABSENT

    for hexside in {**old.hexside_terrains, **new.hexside_terrains}:
        was, now = (terrains(each, *hexside.split("-")) for each in (old, new))
        if was != now and now is not ABSENT:
            yield SetUpChange(SetUpPart.HEXSIDE, hexside, was, now)


def _units(old: BaseWorld, new: BaseWorld) -> Iterator[SetUpChange]:
    before, after = old.setup.units, new.setup.units
    for unit, kind in {**before, **after}.items():
        if before.get(unit) == after.get(unit):
            continue
        holder = new if unit in after else old
        keys = (
            () if unit in before and unit in after else (each.key for each in holder.schema.kinds[kind].slots.values())
        )
        given = tuple((key, holder.setup.cells[key, unit]) for key in keys if (key, unit) in holder.setup.cells)
        yield SetUpChange(SetUpPart.UNIT, unit, before.get(unit, ABSENT), after.get(unit, ABSENT), "", kind, given)
    for root in (name for name, kind in new.schema.kinds.items() if kind.parent is None):
        kept = {unit for unit, kind in after.items() if unit in before and kind in new.schema.family(root)}
        was, now = (tuple(unit for unit in units if unit in kept) for units in (before, after))
        if was != now:
            yield SetUpChange(SetUpPart.ORDER, root, was, now)


def _values(old: BaseWorld, new: BaseWorld) -> Iterator[SetUpChange]:
    """A slot that is gone is a change of the rules, and the cells of a new unit come with that unit."""
    for cell in {**old.setup.cells, **new.setup.cells}:
        key, owner = cell
        is_units = home_of(key) == Home.UNIT
        if not new.slot_of(cell) or (is_units and owner not in old.setup.units):
            continue
        was, now = peek(old, cell) if old.slot_of(cell) else ABSENT, peek(new, cell)
        if was != now:
            yield SetUpChange(SetUpPart.VALUE, owner, was, now, key, new.setup.units[str(owner)] if is_units else None)


def _texts(old: Setup, new: Setup) -> Iterator[SetUpChange]:
    for question in {**old.given, **new.given}:
        if (was := old.given.get(question, ABSENT)) != (now := new.given.get(question, ABSENT)):
            yield SetUpChange(SetUpPart.FACT, question[1], was, now, question[0])
    for owner in {**old.names, **new.names}:
        was, now = old.names.get(owner) or ABSENT, new.names.get(owner) or ABSENT
        if was != now and (owner in old.units) == (owner in new.units):
            yield SetUpChange(SetUpPart.NAME, owner.removeprefix(NAMESAKE), was, now, kind=new.units.get(owner))
