"""A session's history: a moment for each point at which it has waited. They never change, so forks share them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import attrs

from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Event
from rulesdsl.engine.pauses import AtStep, Ending, Frame, Manual, Request, Roll

if TYPE_CHECKING:  # only a whole game has these, and `run` is quicker to start without them
    from rulesdsl.formats import saves
    from rulesdsl.play.standing_answers import StandingAnswer

Stop: TypeAlias = Request | AtStep | Ending | RunError


class Registers(NamedTuple):
    """All that a paused run holds besides its world."""

    frame: Frame
    value: Any
    depth: int
    asked_from: Frame | None
    fuel: int
    dice: int


@attrs.frozen
class GameState:
    """What is kept from one moment to the next, beside the rules. Only a whole game has more than `put_off`."""

    put_off: Roll | None = None  # the machine waits for this, but a fact that it will need is being asked for first
    suspended: tuple[tuple[Registers, Manual], ...] = ()  # the manual steps that wait for a flowchart run aside
    standing: "tuple[StandingAnswer, ...]" = ()
    throws: Mapping[str | None, int] = attrs.field(factory=dict)  # rolls and draws so far, by who may see them


@attrs.frozen(eq=False, repr=False)
class Moment:
    events: tuple[Event, ...]  # since the moment before; every write is among them, with the value that it replaced
    stop: Stop
    registers: Registers
    audience: str | None  # the side of the `secret` block that it waits in
    move: "saves.Move | None" = None  # the journal's entry for what led here; none at the start or at a checkpoint
    sequel: "tuple[saves.Entry, ...]" = ()  # and for what followed by itself: forced answers, checkpoints, the end
    game: GameState = GameState()
    taken_back: "tuple[TakenBack, ...]" = ()  # by the undos that came back here, or to what followed from here


@attrs.frozen
class TakenBack:
    moments: tuple[Moment, ...]
    agreed: bool
    lead: tuple[Moment, ...] = ()  # those that led to them, if a later undo took these back too
