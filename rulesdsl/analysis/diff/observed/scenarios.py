"""The diff of two set-up positions: their maps, units, cells and given facts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from rulesdsl.analysis.diff.observed.names_in_texts import OldNames
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Schema, Slot
from rulesdsl.book.types import EnumType, ListOf, Plain, Type, without_none
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value, home_of, name_of, to_text
from rulesdsl.kernel.world import ABSENT, HEX, peek
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import scenario_source
from rulesdsl.wording.values import Rename, name_text, place, quoted


class Erratum(NamedTuple):
    """One thing that two scenarios set up otherwise."""

    expression: Callable[[Rename], str] | None  # that shows it, in a version's names
    old: str
    new: str


def same_file(old: Project, new: Project, name: str) -> bool:
    try:
        return len({scenario_source(each.schema, name, each.files).text for each in (old, new)}) == 1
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
        return Setup(setup.title, setup.board and self._board(setup.board), units, cells, given)

    def _slot(self, key: str, kind: str | None) -> Slot:
        was, now = _slots(self._was, home_of(key), kind), _slots(self._now, home_of(key), kind and self._kinds[kind])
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


def _slots(schema: Schema, home: str, kind: str | None) -> Mapping[str, Slot]:
    if home == Home.UNIT:
        return schema.kinds[str(kind)].slots
    return {Home.STATE.value: schema.states, Home.HEX.value: schema.hex_markers}.get(home, schema.hexside_markers)


def errata_between(old: BaseWorld, new: BaseWorld) -> Iterator[Erratum]:
    """A value that one gives and the other leaves to the rules is no erratum, if it comes to the same."""
    yield from _maps(old.setup.board, new.setup.board)
    yield from _rosters(old, new)
    for cell in {**old.setup.cells, **new.setup.cells}:
        if old.slot_of(cell) and new.slot_of(cell) and (was := peek(old, cell)) != (now := peek(new, cell)):
            yield _cell(cell, was, now)
    for name in dict.fromkeys(name for name, _ in old.setup.given.items() ^ new.setup.given.items()):
        yield Erratum(None, "", f"its `given` for `{name[0]}`")


def _cell(cell: Cell, old: Any, new: Any) -> Erratum:
    if cell[0] == HEX and None in (old, new):
        return Erratum(
            lambda _: f"{name_text(str(cell[1]))}.on_map", to_text(old is not None), to_text(new is not None)
        )
    texts = ["not given" if each is ABSENT else to_text(each) for each in (old, new)]
    return Erratum(lambda rename: place(cell, name_text, rename), *texts)


def _rosters(old: BaseWorld, new: BaseWorld) -> Iterator[Erratum]:
    """The order of units can be seen only among those that one list can hold."""
    shared = [kind for kind in new.schema.kinds if kind in old.schema.kinds]
    for kind in sorted(shared, key=lambda kind: len(new.schema.family(kind))):
        was, now = (
            tuple(unit for unit, own in each.setup.units.items() if own in each.schema.family(kind))
            for each in (old, new)
        )
        in_play = [tuple(u for u in units if not each[".removed", u]) for each, units in ((old, was), (new, now))]
        if in_play[0] != in_play[1] and was != now:
            yield Erratum(_every(kind), *map(to_text, in_play))
        elif was != now:
            yield Erratum(None, "", f"its removed units of the kind `{kind}`")
    if any(kind not in shared for each in (old, new) for kind in each.setup.units.values()):
        yield Erratum(None, "", "its units of a kind that only one version has")


def _every(kind: str) -> Callable[[Rename], str]:
    return lambda rename: f"every({name_text(rename(kind))})"


def _maps(old: Board | None, new: Board | None) -> Iterator[Erratum]:
    if old == new:
        return
    before, after = (set(each.hexes if each else ()) for each in (old, new))
    if before != after:
        label = min(before ^ after)
        was, now = ("on the map" if label in each else "not on the map" for each in (before, after))
        yield Erratum(_plainly(f"neighbors({_hex(label)})"), was, now)
    if old is None or new is None:
        return
    shared = [label for label in new.hexes if label in before]
    yield from _hexes(old, new, shared)
    if before == after and (erratum := _adjacency(old, new)):
        yield erratum
        return
    yield from _hexsides(old, new, set(shared))
    if before == after and (old.hexes != new.hexes or old.layout != new.layout):
        yield Erratum(None, "", "the order and layout of its hexes")


def _hexes(old: Board, new: Board, shared: Sequence[str]) -> Iterator[Erratum]:
    readings: dict[str, Callable[[Board, str], Value]] = {
        "{}.terrain": lambda board, at: board.hex_terrains.get(at, board.default_terrain),
        "{}.features": Board.features,
        "{}.elevation": Board.elevation,
    }
    for pattern, read in readings.items():
        for label in shared:
            if (was := read(old, label)) != (now := read(new, label)):
                yield Erratum(_plainly(pattern.format(_hex(label))), to_text(was), to_text(now))


def _adjacency(old: Board, new: Board) -> Erratum | None:
    """For two maps with the same hexes: the first that has other neighbors."""
    for label in new.hexes:
        if (was := old.neighbors(label)) != (now := new.neighbors(label)):
            return Erratum(_plainly(f"neighbors({_hex(label)})"), to_text(was), to_text(now))
    return None


def _hexsides(old: Board, new: Board, shared: set[str]) -> Iterator[Erratum]:
    for hexside in {**old.hexside_terrains, **new.hexside_terrains}:
        was, now = (each.hexside_terrains.get(hexside, ()) for each in (old, new))
        between = hexside.split("-")
        if was != now and shared.issuperset(between):
            yield Erratum(_plainly(f"crossing({', '.join(map(_hex, between))})"), to_text(was), to_text(now))


def _hex(label: str) -> str:
    return f"hex({quoted(label)})"


def _plainly(text: str) -> Callable[[Rename], str]:
    return lambda _: text
