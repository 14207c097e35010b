"""Creates and lists units and records, and expires markers."""

from typing import Any

from rulesdsl.engine import expiring_slots
from rulesdsl.engine.events import Made
from rulesdsl.engine.faults import Fault, NeedsMap
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import HOLDERS, RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import CREATED, HEX, KIND, REMOVED, ROSTER, SIDE


def new(world: RunWorld, site: Site, kind: str, fields: tuple[tuple[str, Value], ...], expiring: frozenset[str]) -> str:
    """`fields` has the key and value of every slot, so that a new unit never depends on what lies beneath."""
    world.spend(8 + len(fields))
    # Each side numbers its own secret units, or a gap in the numbers would count the other side's.
    secret = world.base.schema.kinds[kind].secret
    unit = world.new_id(f"{kind}_{dict(fields)[SIDE]}" if secret else kind)
    world.enrol(unit, kind)
    world.record(Made(site, unit, kind))
    for key, value in fields:
        if key != HEX:
            world.write_quietly((key, unit), value)
        if key in expiring:
            _note_holder(world, key, unit, True)
    for key, value in fields:
        if key == HEX:
            world.write_quietly((HEX, unit), None)
            world.place(unit, None if value is None else str(value))
    return unit


def every(world: RunWorld, shelf: int, kind: str, family: frozenset[str]) -> tuple[str, ...]:
    """The units in play of a kind, whose `family` is itself and its descendants."""
    rosters = world.memo[shelf]
    if kind not in rosters:
        rosters[kind] = _in_play(world, kind, family)
    units: tuple[str, ...] = rosters[kind]
    return units


def _in_play(world: RunWorld, kind: str, family: frozenset[str]) -> tuple[str, ...]:
    base, units, made = world.base, world[ROSTER, kind], world[CREATED]
    # At the table the units are on the cardboard, and a list of those we happen to know would mislead.
    if base.table and world.board is None and (base.schema.kinds[kind].placed or not units):
        raise NeedsMap(f"`every({kind})`")
    world.spend((len(units) + made) >> 1)
    found = []
    for unit in units + _newcomers(world, family) if made else units:  # a comprehension costs more for a few units
        if not world[REMOVED, unit]:
            found.append(unit)
    return tuple(found)


def _newcomers(world: RunWorld, family: frozenset[str]) -> tuple[str, ...]:
    return tuple([unit for unit in world.created() if world[KIND, unit] in family])


def of_kinds(world: RunWorld, units: tuple[str, ...], family: frozenset[str]) -> tuple[str, ...]:
    for unit in units:
        if world[KIND, unit] not in family:
            return tuple([each for each in units if world[KIND, each] in family])
    return units


def hex_of(world: RunWorld, unit: str) -> Any:
    hex_ = world[HEX, unit]
    if hex_ is None:
        raise Fault(f"`{unit}` is not on the map, so it has no hex", "test `.on_map` first")
    return hex_


def write_expiring(world: RunWorld, key: str, owner: Value, value: Value, start: Value) -> None:
    world.store((key, owner), value)
    _note_holder(world, key, owner, value != start)


def _note_holder(world: RunWorld, key: str, owner: Value, holds: bool) -> None:
    holders = world[HOLDERS, key]
    if holds != (owner in holders) or len(holders) > expiring_slots.FEW:
        world[HOLDERS, key] = expiring_slots.changed(holders, owner, holds) if holders else (owner,)


def expire(world: RunWorld, key: str, family: frozenset[str] | None, start: Value) -> None:
    """Put a slot back to its start wherever it is set. Kinds outside `family` may have a slot of the same name."""
    if owners := expiring_slots.listed(world[HOLDERS, key]):
        others = []
        for owner in owners:
            if family is None or world[KIND, owner] in family:
                world[key, owner] = start
            else:
                others.append(owner)
        world[HOLDERS, key] = expiring_slots.gathered(others) if others else ()
        world.memo.drop(key)
