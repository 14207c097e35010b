"""The hexes that a game is fought for, so that a map can mark them."""

from rulesdsl.book.types import ListOf, Plain
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import peek
from rulesdsl.play.views.hidden_world import written

OBJECTIVES = "objectives"


def objectives_seen(world: RunWorld) -> list[str]:
    """Those of any state of that name, a library's too, that lists hexes. `world` holds what the viewer may see."""
    found: list[str] = []
    for name, slot in world.base.schema.states.items():
        if name.rpartition(".")[2] == OBJECTIVES and slot.type == ListOf(Plain.HEX) and world.board:
            for owner in slot.per.members if slot.per else [None]:
                held = written(peek(world, (slot.key, owner)))
                found += [each for each in held if each in world.board] if isinstance(held, tuple) else []
    return list(dict.fromkeys(found))
