"""Corrects a position by hand, from `name=value` words, as far as the player who does so may see it."""

from collections.abc import Callable, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.book.schema import Form, Signature, Slot
from rulesdsl.engine.events import Changed
from rulesdsl.engine.runtime import facts, units
from rulesdsl.engine.worlds import NOWHERE, RunWorld
from rulesdsl.formats.settings import apply_settings
from rulesdsl.kernel.values import (
    Cell,
    Home,
    Value,
    cell_home,
    home_of,
    is_named,
    name_of,
)
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, owner_kind, peek
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.start import lacking


def slot_at(world: RunWorld, cell: Cell) -> Slot | None:
    return world.base.slot_of(cell, owner_kind(world, cell))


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
    for cell in [cell for cell in world if cell_home(cell) == Home.FACT and cell not in kept]:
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
        name = f"{name_of(key)}.{owner}" if home_of(key) == Home.STATE else f"{owner}.{name_of(key)}"
        message = (
            f"`{name_of(key) if owner is None else name}` bears on a secret that is not yours, so you cannot correct it"
        )
        raise RulesError(Diagnostic(message, fix="if it is the other side's, they can do so in their turn"))
    if found.missing:
        raise lacking(found.missing)
    changed = {cell: value for cell, value in found.setup.cells.items() if cells.get(cell, ABSENT) != value}
    return Correction(changed, found.setup.given, found.arguments)
