"""A record, in the world, of who has been shown what. Only a program lowered for comparison keeps it."""

from typing import Final

from rulesdsl.engine.worlds import AUDIENCE, RunWorld
from rulesdsl.kernel.values import Home, Value

TOLD: Final = (Home.KERNEL + "told", None)  # (side or None, values) for each `say` that is private or tells a secret
ROLLED_FOR: Final = (Home.KERNEL + "rolled_for", None)  # the sides for whom something was rolled in secret
ANNOUNCED: Final = (Home.KERNEL + "announced", None)  # the values of the latest other `say`s

_MOST_ANNOUNCED = 6  # so that a loop that says something still has finitely many states


def said(world: RunWorld, to: str | None, values: tuple[Value, ...], secret: bool) -> None:
    to = to or world[AUDIENCE]
    if to or secret:
        world[TOLD] += ((to, values),)
    else:
        world[ANNOUNCED] = (*world[ANNOUNCED], values)[-_MOST_ANNOUNCED:]


def rolled(world: RunWorld) -> None:
    if side := world[AUDIENCE]:
        world[ROLLED_FOR] = tuple(sorted({side, *world[ROLLED_FOR]}))
