"""Records, in the world, who has been shown what. Only a program lowered for `diff` does so."""

import enum
from typing import Any, Final, NamedTuple

import attrs

from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.worlds import AUDIENCE, RunWorld
from rulesdsl.kernel.values import Cell, Home, Value


class Watch(enum.IntEnum):
    """How much is recorded. Each level tells more states apart than the one before, and so costs more."""

    PLAY = 0  # only for whom something was rolled in secret
    WORDS = 1  # what is said and asked
    CLUES = 2  # all from which a side might work out a secret


class Clue(enum.StrEnum):
    ROLL = "roll"
    DRAW = "draw"
    WRITE = "write"
    STEP = "step"


class Seen(NamedTuple):
    clue: Clue
    source: Any  # the dice, the cell that is drawn from or written, or the routine that holds the step
    value: Value
    audience: str | None


WATCH: Final = (Home.KERNEL + "watch", None)
ROLLED_FOR: Final = (Home.KERNEL + "rolled_for", None)  # the sides for whom something was rolled in secret
TOLD: Final = (Home.KERNEL + "told", None)  # (side or None, text) for each `say`
ASKED: Final = (Home.KERNEL + "asked", None)  # the waiting prompt, and (option, reason) for each that is refused
TRAIL: Final = (Home.KERNEL + "trail", None)  # of Seen
RECORD: Final = (ROLLED_FOR, TOLD, ASKED, TRAIL)  # all that is kept from one decision to the next

CUT: Final = "cut"  # in place of a list that grew too long, so that a loop still has finitely many states
_LONGEST = 100


def _append(world: RunWorld, cell: Cell, entry: object) -> None:
    if (kept := world[cell]) != CUT:
        world[cell] = (*kept, entry) if len(kept) < _LONGEST else CUT


def said(world: RunWorld, to: str | None, text: str) -> None:
    if world[WATCH]:
        _append(world, TOLD, (to or world[AUDIENCE], text))


def put(world: RunWorld, pause: Decision | Selection) -> Decision | Selection:
    """As in play, even a lone option is put in a `secret` block."""
    if world[WATCH]:
        pause = attrs.evolve(pause, secret=True) if world[AUDIENCE] else pause
        if not pause.forced:
            refused = pause.refused if isinstance(pause, Decision) else ()
            world[ASKED] = pause.prompt, tuple((option, refusal.reason) for option, refusal in refused)
    return pause


def thrown(world: RunWorld, clue: Clue, source: Any, value: Value) -> None:
    if side := world[AUDIENCE]:
        world[ROLLED_FOR] = tuple(sorted({side, *world[ROLLED_FOR]}))
    noticed(world, clue, source, value)


def noticed(world: RunWorld, clue: Clue, source: Any, value: Value) -> Value:
    if world[WATCH] == Watch.CLUES:
        _append(world, TRAIL, Seen(clue, source, value, world[AUDIENCE]))
    return value
