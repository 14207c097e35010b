"""The points at which a game has waited, and what was taken back at each."""

import collections
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Event
from rulesdsl.engine.pauses import Draw, Ended, Frame, Manual, Refusal, Roll
from rulesdsl.formats import saves
from rulesdsl.play.answers import Question
from rulesdsl.play.standing import Standing

Stop: TypeAlias = Question | Ended | Refusal | RunError


@attrs.frozen
class Place:
    """The machine's registers."""

    frame: Frame
    value: Any = None
    depth: int = 1
    asked_from: Frame | None = None


@attrs.frozen(eq=False)
class Moment:
    move: saves.Move | None  # what led here; None at the start, and after a jump to a checkpoint
    sequel: tuple[saves.Entry, ...]  # what followed by itself: forced answers, checkpoints, the end
    events: tuple[Event, ...]
    stop: Stop
    place: Place
    audience: str | None = None  # the side of the `secret` block that it waits in
    suspended: tuple[tuple[Place, Manual], ...] = ()  # the manual steps that wait for a flowchart run aside
    standing: tuple[Standing, ...] = ()
    throws: Mapping[str | None, int] = attrs.field(factory=dict)  # rolls and draws so far, by who may see them
    taken_back: "tuple[TakenBack, ...]" = ()  # by the undos that came back here, or to what followed from here


@attrs.frozen
class TakenBack:
    moments: tuple[Moment, ...]
    agreed: bool
    lead: tuple[Moment, ...] = ()  # those that led to them, if a later undo took these back too


def occasions(moments: Sequence[Moment]) -> Iterator[Hashable | None]:
    """For each moment that waits for a roll or a draw, what makes that the same one when it is come to again.

    That is the top-level phase, the side that chose last, the step, the dice, and how many such came before. So no
    other roll can use up one that was taken back, and the other side is never dealt it.
    """
    checkpoints, chooser, waiting = 0, None, None
    made = collections.Counter[Hashable]()
    for moment in moments:
        if isinstance(moment.move, saves.Rolled | saves.Drawn):
            made[waiting] += 1
        elif isinstance(moment.move, saves.Chosen):
            chooser = moment.move.side
        checkpoints += sum(isinstance(entry, saves.Checkpoint) for entry in moment.sequel)
        if isinstance(stop := moment.stop, Roll | Draw):
            thrown = str(stop) if isinstance(stop, Roll) else stop.source
            waiting = checkpoints, chooser, moment.audience, stop.site.name, thrown
        yield (waiting, made[waiting]) if isinstance(stop, Roll | Draw) else None
