"""What is known of a counter, as words that can be kept and given again: `tq` is `5`, and `counter.defence` is `23`."""

from collections.abc import Callable, Iterator

from rulesdsl.book.schema import Schema, Slot
from rulesdsl.book.types import KindType, Plain, innermost
from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, cell_name
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, Absent, peek
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.changes import Notice, notice_of
from rulesdsl.wording.values import option_word

_DEEPEST = 2  # records within records


def counters_in(world: RunWorld) -> list[str]:
    """Its units, without records, or any that stands for a field of another: `target.bunker` is part of `target`."""
    kinds, units = world.base.schema.kinds, units_of(world)
    return [unit for unit, kind in units.items() if kinds[kind].placed and unit.rpartition(".")[0] not in units]


def part_of(fact: Fact, counters: list[str]) -> tuple[str, str] | None:
    """The counter that a fact is a field or marker of, and its name there."""
    if fact.arguments is not None or cell_home(fact.cell) != Home.UNIT:
        return None
    owner = str(fact.cell[1])
    unit = max((each for each in counters if f"{owner}.".startswith(f"{each}.")), key=len, default=None)
    return None if unit is None else (unit, f"{owner}.{cell_name(fact.cell)}".removeprefix(f"{unit}."))


def as_it_stands(world: RunWorld, unit: str) -> dict[str, str] | None:
    """All that has been said of it, with what has happened since. None if it has been removed."""
    if peek(world, (REMOVED, unit)) is True:
        return None
    return dict(_parts(world.base.schema, unit, lambda cell: peek(world, cell), lambda each: world[KIND, each]))


def as_printed(world: RunWorld, unit: str) -> dict[str, str]:
    """Of one at the start of a scenario, without its markers and its secrets."""
    schema = world.base.schema

    def printed(cell: Cell) -> Value | Absent:
        slot = schema.slot_at(cell, world[KIND, cell[1]])
        return ABSENT if slot is None or slot.marker or slot.secret else peek(world, cell)

    return dict(_parts(schema, unit, printed, lambda each: world[KIND, each]))


def _parts(
    schema: Schema,
    unit: str,
    read: Callable[[Cell], Value | Absent],
    kind_of: Callable[[str], str | None],
    depth: int = 0,
) -> Iterator[tuple[str, str]]:
    kind = kind_of(unit)
    for slot in schema.kinds[kind].slots.values() if kind else ():
        value = read((slot.key, unit))
        if value is ABSENT or slot.key in (HEX, REMOVED) or notice_of(schema, slot, kind) is not Notice.TOLD:
            continue
        if value in (None, ()) or _travels(slot):
            yield slot.name, option_word(value)
            continue
        is_own = value == f"{unit}.{slot.name}"
        is_record = isinstance(slot.type, KindType) and not schema.kinds[slot.type.name].placed
        if is_own and not is_record:
            yield slot.name, str(value)
        if (is_own or is_record) and depth < _DEEPEST:
            inner = _parts(schema, str(value), read, kind_of, depth + 1)
            yield from ((f"{slot.name}.{name}", text) for name, text in inner)


def _travels(slot: Slot) -> bool:
    """A hex or another unit means nothing in the next procedure."""
    item = innermost(slot.type)
    return not isinstance(item, KindType) and item not in (Plain.HEX, Plain.HEXSIDE)
