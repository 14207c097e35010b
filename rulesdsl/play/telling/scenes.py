"""Gathers a run's events into scenes: one for each call, within that of its caller."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import attrs

from rulesdsl.engine import events, pauses
from rulesdsl.kernel.world import REMOVED
from rulesdsl.play.telling.changes import Change
from rulesdsl.play.telling.chronicle import Seen
from rulesdsl.play.telling.sayer import World

_DEEPEST = 40  # scenes within scenes; any further in are told as part of the one around them


@attrs.define
class Scene:
    call: Seen | None
    resumed: bool = False  # it began before the events that are being told
    parts: "list[Seen | Scene]" = attrs.field(factory=list)
    end: Seen | None = None

    def rolls(self, itself: bool = False) -> bool:
        return any(not itself and each.rolls() if isinstance(each, Scene) else is_roll(each) for each in self.parts)


def is_roll(seen: Seen) -> bool:
    return isinstance(seen.event, events.Answered) and isinstance(seen.event.pause, pauses.Roll)


def scenes_of(history: Sequence[Seen]) -> Scene:
    open_ = [Scene(None, True)]
    for call in list(history[0].calls())[:_DEEPEST][::-1] if history else ():
        open_[-1].parts.append(inner := Scene(call, True))
        open_.append(inner)
    for seen in history:
        if isinstance(seen.event, events.Called):
            if len(open_) <= _DEEPEST:
                open_[-1].parts.append(inner := Scene(seen))
                open_.append(inner)
        elif not isinstance(seen.event, events.Returned):
            open_[-1].parts.append(seen)
        elif seen.call and seen.call is open_[-1].call:
            open_.pop().end = seen
    return open_[0]


def changes_in(history: Iterable[Seen], world_at: Callable[[int], World]) -> Iterator[Change]:
    for seen in history:
        match seen.event:
            case events.Changed(_, cell, old, new):
                yield Change(cell, old, new, world_at(seen.time))
            case events.Made(_, unit):
                yield Change((REMOVED, unit), True, False, world_at(seen.time), is_new_unit=True)
