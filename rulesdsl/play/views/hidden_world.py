"""A world as one side sees it: hidden units are absent, and any use of a hidden value raises Unseen."""

from collections.abc import Container
from typing import Any, Final, NoReturn

import attrs

from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel import world as kernel
from rulesdsl.kernel.values import Cell, Home, Value, home_of, is_named
from rulesdsl.kernel.world import HEX, KIND, REMOVED, SIDE, peek
from rulesdsl.play.corrections import slot_at
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.views import position
from rulesdsl.play.views.visibility import blanked, is_hidden_slot, is_hidden_unit, without_hidden
from rulesdsl.wording.voice import UNKNOWN


class Unseen(TypeError):
    """Code that ran on a side's view needed something hidden. To the engine, that is a value that cannot be a key."""


class _Hidden:
    """It stands for a value in a side's world. It can be moved about, but any use of it raises Unseen."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Unseen

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = __iter__ = __len__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __index__ = __getitem__ = _refuse
    __str__ = __getattr__ = _refuse


HIDDEN: Final[Any] = _Hidden()
UNSEEN = (Unseen, TypeError)  # Python's own functions refuse HIDDEN without asking it


def written(value: Any) -> Any:
    """Something read from a side's world, alone or in a dictionary, made fit to print."""
    if type(value) is dict:
        return {name: written(each) for name, each in value.items()}
    return UNKNOWN if value is HIDDEN else tuple(map(written, value)) if type(value) is tuple else value


class HiddenCells(dict[Cell, Any]):
    """What lies beneath a side's world. `dealt` are hidden cells that now hold a guess, and so may be read."""

    def __init__(self, world: RunWorld, side: str, dealt: Container[Cell] = ()) -> None:
        self._world, self._side, self._dealt = world, side, dealt
        self.guessed: list[Cell] = []  # those of `dealt` that have been read
        schema = world.base.schema
        units = units_of(world) if any(kind.secret for kind in schema.kinds.values()) else {}
        self._foreign = {it for it, kind in units.items() if is_hidden_unit(schema, kind, self._side_of(it), side)}
        self.absent = {unit for unit in self._foreign if (HEX, unit) not in dealt and (KIND, unit) not in dealt}
        self._made = [unit for unit in world.created() if unit not in self.absent]

    def _side_of(self, unit: Value) -> Any:
        return peek(self._world, (SIDE, unit))

    def __missing__(self, cell: Cell) -> Any:
        return self.setdefault(cell, self._seen(cell))

    def _seen(self, cell: Cell) -> Any:
        world, (key, owner) = self._world, cell
        if cell == kernel.CREATED:
            return len(self._made)
        if key == kernel.NEWCOMER and isinstance(owner, int):
            return self._made[owner] if owner < len(self._made) else None
        if home_of(key) == Home.FACT:  # they may have been answered in private
            return ()
        if owner in self.absent and (key == KIND or home_of(key) == Home.UNIT):
            return {KIND: None, HEX: None, REMOVED: True}.get(key, HIDDEN)
        if cell in self._dealt:
            self.guessed.append(cell)
        elif (owner in self._foreign and home_of(key) == Home.UNIT and key not in (SIDE, REMOVED)) or (
            is_named(cell) and is_hidden_slot(slot_at(world, cell), cell, self._side, world.base.schema, self._side_of)
        ):
            return blanked(world[cell], HIDDEN)
        return without_hidden(world[cell], self.absent.__contains__, HIDDEN) if self.absent else world[cell]


def world_seen(world: RunWorld, side: str | None, dealt: Container[Cell] = ()) -> RunWorld:
    """A world to read or to play on in thought. It holds only while `world` stays as it is."""
    base = world.base
    if side is None:
        return RunWorld(base, world)
    hidden = HiddenCells(world, side, dealt)
    if hidden.absent:
        units = {unit: kind for unit, kind in base.setup.units.items() if unit not in hidden.absent}
        setup = attrs.evolve(base.setup, units=units, cells={})
        base = BaseWorld(base.schema, base.starts, setup, base.limits, base.table)
    return RunWorld(base, hidden)


def markers_seen(world: RunWorld, side: str | None) -> dict[str, dict[str, Value]]:
    """On hexes and hexsides. A secret one has no owner, so only a referee sees it."""
    schema, seen = world.base.schema, world_seen(world, side)
    slots = {**schema.hex_markers, **schema.hexside_markers}
    return {
        name: {place: written(seen[slots[name].key, place]) for place in places}
        for name, places in position.map_markers(world).items()
        if side is None or not slots[name].secret
    }
