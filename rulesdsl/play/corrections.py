"""A position by name: reading it from a save, correcting it, and keeping it in a checkpoint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.book.schema import Form, Signature, Slot
from rulesdsl.book.types import ListOf, Maybe, MenuType, Plain, Type
from rulesdsl.engine.events import Changed
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime import facts, units
from rulesdsl.engine.sites import Role
from rulesdsl.engine.worlds import NOWHERE, RunWorld
from rulesdsl.formats.saves import Checkpoint
from rulesdsl.formats.settings import apply_settings
from rulesdsl.formats.typed_values import WordError, describe, read_member, read_place, read_value
from rulesdsl.kernel.values import Cell, Deed, Home, Passage, Value, to_json, to_text
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, peek
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.start import lacking
from rulesdsl.play.views.position import is_named

_PASSAGE: tuple[Type, ...] = ListOf(Plain.HEX), Maybe(Plain.HEXSIDE), Plain.BOOL, Plain.NUMBER
_HOMES = {"state": Home.STATE, "unit": Home.UNIT, "hex": Home.HEX, "hexside": Home.HEXSIDE}
_HOME_WORDS = {home.value: word for word, home in _HOMES.items()}


def slot_at(world: RunWorld, cell: Cell) -> Slot | None:
    return world.base.slot_of(cell, world[KIND, cell[1]] if cell[0][0] == Home.UNIT else None)


def from_json(data: Any, type_: Type, world: RunWorld, known: Mapping[str, str]) -> Value:
    """The inverse of `to_json`. `known` has each unit's kind. Raises WordError."""
    schema = world.base.schema
    match type_, data:
        case Maybe(inner), _:
            return None if data is None else from_json(data, inner, world, known)
        case ListOf(item), list():
            return tuple(from_json(each, item, world, known) for each in data)
        case Plain.TEXT, str():
            return str(data)
        case ((Plain.NOTHING | Plain.NONE), None):
            return None
        case MenuType(menu), {"kind": kind, "arguments": list(arguments)} if f"{menu}.{kind}" in schema.signatures:
            types = [each.type for each in schema.signatures[f"{menu}.{kind}"].parameters]
            if len(types) == len(arguments):
                pairs = zip(arguments, types, strict=True)
                return Deed(menu, kind, tuple(from_json(*pair, world, known) for pair in pairs))
        case Plain.PASSAGE, {"hexes": _, "hexside": _, "spine": _, "fraction": _}:
            parts = zip(Passage._fields, _PASSAGE, strict=True)
            values: list[Any] = [from_json(data[name], part, world, known) for name, part in parts]
            return Passage(*values)
        case _, bool() | int() | str() if not isinstance(type_, ListOf):
            return read_value(to_text(data), type_, schema, world.board, known)
    raise WordError(f"must be {describe(type_)}")


def put(world: RunWorld, cell: Cell, value: Value) -> None:
    """Write as a rule would, so that stacks and expiry stay right."""
    key, owner = cell
    slot = slot_at(world, cell)
    if key == HEX:
        world.place(str(owner), None if value is None else str(value))
    elif key == REMOVED and value:
        world.remove(str(owner), world.base.schema.kinds[world[KIND, owner]].placed)
    elif slot and slot.until:
        start = world.base.declared_start(cell, world[KIND, owner] if slot.kind else None)
        units.write_expiring(world, key, owner, value, start)
    else:
        world[cell] = value


def forget_facts(world: RunWorld, charts: bool = True) -> None:
    """What is printed on a chart does not change with the position, but it may have been misread."""
    signatures = world.base.schema.signatures
    kept = () if charts else [facts.answers_cell(name) for name, each in signatures.items() if each.form is Form.CHART]
    for cell in [cell for cell in world if cell[0][0] == Home.FACT and cell not in kept]:
        world[cell] = ()


def forget_places(world: RunWorld) -> None:
    """With the map on the table, a unit's hex is asked for again after the players have had their hands on it."""
    for cell in [cell for cell in world if cell[0] == HEX and peek(world.base, cell) is ABSENT]:
        world.record(Changed(NOWHERE, cell, world.pop(cell), None, quiet=True))


@attrs.frozen
class Correction:
    """What some `name=value` words would do to a position."""

    cells: Mapping[Cell, Value]
    given: Mapping[tuple[str, tuple[Value, ...] | None], Value]
    arguments: Mapping[str, Value]

    def apply(self, world: RunWorld) -> None:
        for cell, value in self.cells.items():
            put(world, cell, value)
        for (fact, arguments), answer in self.given.items():
            facts.give(world, fact, arguments, answer)
        forget_facts(world)


@attrs.frozen
class Editor:
    """A player who corrects the position."""

    seen: RunWorld
    may_set: Callable[[Cell], bool]


def read_correction(
    world: RunWorld, words: Sequence[str], signature: Signature | None, editor: Editor | None
) -> Correction:
    """With a `signature`, the words also give its arguments. A referee is no `editor`. Raises RulesError."""
    base = world.base.setup
    cells = {cell: world[cell] for cell in (*base.cells, *world) if is_named(cell)}
    cells = {cell: value for cell, value in cells.items() if editor is None or editor.may_set(cell)}
    setup = attrs.evolve(base, units=units_of(editor.seen if editor else world), cells=cells, given={})
    found = apply_settings(world.base.schema, signature, setup, words)
    if made := [unit for unit in found.setup.units if unit not in setup.units]:
        fix = f"name one that is, as `{made[0]}=ID`"
        raise RulesError(Diagnostic(f"`{made[0]}` would be a unit or record that is not in the game", fix=fix))
    for key, owner in (cell for cell in found.setup.cells if editor and not editor.may_set(cell)):
        name = f"{key[1:]}.{owner}" if key[0] == Home.STATE else f"{owner}.{key[1:]}"
        message = (
            f"`{key[1:] if owner is None else name}` bears on a secret that is not yours, so you cannot correct it"
        )
        raise RulesError(Diagnostic(message, fix="if it is the other side's, they can do so in their turn"))
    if found.missing:
        raise lacking(found.missing)
    changed = {cell: value for cell, value in found.setup.cells.items() if cells.get(cell, ABSENT) != value}
    return Correction(changed, found.setup.given, found.arguments)


def checkpoint(program: Program, world: RunWorld, frame: Frame, phase: str) -> Checkpoint:
    made = {unit: world[KIND, unit] for unit in world.created()}
    values = [
        (_HOME_WORDS[key[0]], None if owner is None else to_text(owner), key[1:], to_json(value))
        for (key, owner), value in world.changes()
        if key[0] in _HOME_WORDS
    ]
    values.sort(key=lambda each: (each[0], each[1] or "", each[2]))
    locals_ = {name: to_json(value) for name, (_, value) in program.locals_of(frame).items()}
    return Checkpoint(phase, tuple(made.items()), tuple(values), locals_)


def restore(program: Program, world: RunWorld, sequence: str, saved: Checkpoint) -> Frame:
    """Put a checkpoint into a fresh world, and give the frame that goes on from it. Raises WordError."""
    for unit, kind in saved.made:
        if kind not in program.schema.kinds or world[KIND, unit] is not None:
            raise WordError(f"there can be no {kind} called `{unit}`")
        world.enrol(unit, kind)
        if program.schema.kinds[kind].placed and peek(world, (HEX, unit)) is ABSENT:
            world[HEX, unit] = None
    known = units_of(world)
    for home, owner, name, data in saved.values:
        cell = _HOMES.get(home, Home.KERNEL) + name, owner
        slot = slot_at(world, cell)
        if slot is None:
            raise WordError(f"the rules have no `{name}`")
        if slot.per:
            read_member(str(owner), slot.per)
        elif slot.home in (Home.HEX, Home.HEXSIDE):
            read_place(str(owner), Plain.HEX if slot.home is Home.HEX else Plain.HEXSIDE, world.board)
        put(world, cell, from_json(data, slot.type, world, known))
    for number, info in program.infos.items():
        if info.site.name == f"{sequence}.{saved.phase}" and info.site.role in (Role.PHASE, Role.STEP):
            kept = (local if local and local[0] in saved.locals else None for local in info.locals)
            values = (from_json(saved.locals[each[0]], each[1], world, known) if each else ABSENT for each in kept)
            return (number, None, *values)
    raise WordError(f"the rules have no phase `{saved.phase}`")
