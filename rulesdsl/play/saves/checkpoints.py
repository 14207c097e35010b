"""Writes a whole position into a save at each top-level phase, and restores a game from one."""

from rulesdsl.book.types import Plain
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Role
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.saves import Checkpoint
from rulesdsl.formats.typed_values import WordError, read_member, read_place
from rulesdsl.kernel.values import Home, home_of, name_of, to_json, to_text
from rulesdsl.kernel.world import ABSENT, HEX, KIND, peek
from rulesdsl.play.corrections import put, slot_at
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.saves.values import from_json

_HOMES = {"state": Home.STATE, "unit": Home.UNIT, "hex": Home.HEX, "hexside": Home.HEXSIDE}
_HOME_WORDS = {home.value: word for word, home in _HOMES.items()}


def checkpoint(program: Program, world: RunWorld, frame: Frame, phase: str) -> Checkpoint:
    made = {unit: world[KIND, unit] for unit in world.created()}
    values = [
        (_HOME_WORDS[home_of(key)], None if owner is None else to_text(owner), name_of(key), to_json(value))
        for (key, owner), value in world.changes()
        if home_of(key) in _HOME_WORDS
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
