"""An index of a session's events as one viewer saw them: the call that each was in, and the world at that time."""

import bisect
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from rulesdsl.book.schema import Form
from rulesdsl.engine import events
from rulesdsl.engine.events import Event
from rulesdsl.engine.pauses import Decision
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell
from rulesdsl.kernel.world import ABSENT, KIND, ORDER, Unsupplied
from rulesdsl.play.history import Moment
from rulesdsl.play.session import Session
from rulesdsl.play.telling.sayer import Setting, World, arguments_of
from rulesdsl.play.views.hidden_world import world_seen
from rulesdsl.wording.voice import UNKNOWN


@attrs.frozen(eq=False)
class Seen:
    event: Event
    time: int  # how many events the whole run had had, this one included
    moment: int
    call: "Seen | None"  # the `Called` that it is inside; for a `Returned`, the one that it ends
    phase: Site | None  # the last that was entered in that call
    was_just_asked: bool = False  # its question is still on the reader's screen

    def calls(self) -> "Iterator[Seen]":
        """From the innermost out."""
        call = self.call
        while call:
            yield call
            call = call.call


@attrs.frozen
class _Place:
    """How far the index had come at the start of a moment."""

    seen: int = 0
    time: int = 0
    call: Seen | None = None
    phase: Site | None = None


class Chronicle:
    """Mutable. It follows the session through moves and undos, at the cost of what is new."""

    def __init__(self, session: Session, seen_at: Callable[[int], Sequence[Event]], side: str | None) -> None:
        self.session, self.side, self._seen_at = session, side, seen_at
        self.seen: list[Seen] = []
        self._moments: list[Moment] = []
        self._places = [_Place()]
        self._writes: dict[Cell, list[tuple[int, events.Changed]]] = {}
        self._made: set[str] = set()  # the units that the rules have made, as against those that the players named

    def catch_up(self) -> None:
        moments, kept = self.session.moments, min(len(self._moments), len(self.session.moments))
        while kept and moments[kept - 1] is not self._moments[kept - 1]:
            kept -= 1
        for event in (event for moment in self._moments[kept:] for event in moment.events):
            if isinstance(event, events.Changed):
                self._writes[event.cell].pop()
        del self._moments[kept:], self._places[kept + 1 :], self.seen[self._places[-1].seen :]
        for index in range(kept, len(moments)):
            self._add(index, moments[index])

    def _add(self, index: int, moment: Moment) -> None:
        _, start, call, phase = attrs.astuple(self._places[-1], recurse=False)
        times = {}
        for time, event in enumerate(moment.events, start + 1):
            times[id(event)] = time
            if isinstance(event, events.Changed):
                self._writes.setdefault(event.cell, []).append((time, event))
            elif isinstance(event, events.Made):
                self._made.add(event.unit)
        time = start
        for event in filter(_is_told, self._seen_at(index)):
            time = times.get(id(event), time)  # what has been blanked is put with what came before it
            if isinstance(event, events.Entered) and event.site.role is Role.PHASE:
                phase = event.site
            if isinstance(event, events.Called) and UNKNOWN in event.arguments:
                event = self._as_chosen(event)
            seen = Seen(event, time, index, call, phase)
            self.seen.append(seen)
            if isinstance(event, events.Called):
                call, phase = seen, None
            elif isinstance(event, events.Returned):
                ended = next((each for each in seen.calls() if each.event.site.routine == event.site.routine), None)
                call, phase = (ended.call, ended.phase) if ended else (call, phase)
        self._moments.append(moment)
        self._places.append(_Place(len(self.seen), start + len(moment.events), call, phase))

    def _as_chosen(self, called: events.Called) -> events.Called:
        """A view blanks the arguments of an action that may be secret, even for the side that has just chosen them."""
        for seen in reversed(self.seen):
            match seen.event:
                case events.Answered(pause=Decision(draft=draft), answer=answer) if draft:
                    chosen = (*draft.arguments, answer)
                    is_it = f"{draft.menu}.{draft.kind}" == called.site.routine and len(chosen) == len(called.arguments)
                    return events.Called(called.site, chosen) if is_it else called
                case events.Answered() | events.Returned():
                    break
        return called

    def outermost(self) -> Seen | None:
        """The call that the run started with, or the action that its menu went on to."""
        signatures = self.session.start.program.schema.signatures
        calls = (each for each in self.seen if isinstance(each.event, events.Called))
        return next((it for it in calls if signatures[it.event.site.routine].form is not Form.MENU), None)

    def start_of(self, moment: int) -> int:
        """Its place in `seen`."""
        return self._places[min(moment, len(self._moments))].seen

    def of_moment(self, moment: int) -> list[Seen]:
        return self.seen[self.start_of(moment) : self.start_of(moment + 1)]

    def end_of(self, moment: int) -> Seen:
        """A stand-in for an event at the point where the run waited."""
        place = self._places[moment + 1]
        return Seen(events.Passed(self.session.world.at, None), place.time, moment, place.call, place.phase)

    @property
    def now(self) -> Seen:
        return self.end_of(len(self._moments) - 1)

    def world_at(self, time: int) -> World:
        base = self.session.world.base
        return functools.cache(lambda: world_seen(RunWorld(base, _Past(self, time)), self.side))

    def setting(self, seen: Seen, call: Seen | None = None) -> Setting:
        """At the time of an event, with the arguments of a call: by default the one that it is inside."""
        call, signatures = call or seen.call, self.session.start.program.schema.signatures
        if call is None:
            return Setting({}, self.world_at(seen.time))
        assert isinstance(call.event, events.Called)
        names = arguments_of(signatures.get(call.event.site.routine), call.event.arguments)
        return Setting(names, self.world_at(seen.time), self.world_at(call.time))

    def value_at(self, cell: Cell, time: int) -> Any:
        writes = self._writes.get(cell, ())
        later = bisect.bisect_right(writes, time, key=lambda write: write[0])
        if later == len(writes):
            return self.session.world[cell]
        change = writes[later][1]
        if cell[0] in (KIND, ORDER) and cell[1] not in self._made:  # it was named later, and was there all along
            return change.new
        if change.old is not ABSENT:
            return change.old
        if change.quiet:  # the players were asked for it later, and it was true all along
            return change.new
        raise Unsupplied(cell)


class _Past(dict[Cell, Any]):
    def __init__(self, chronicle: Chronicle, time: int) -> None:
        self._chronicle, self._time = chronicle, time

    def __missing__(self, cell: Cell) -> Any:
        return self._chronicle.value_at(cell, self._time)


def _is_told(event: Event) -> bool:
    """A call of what an `override` replaced is told as part of the call of its replacement."""
    if isinstance(event, events.Called | events.Returned):
        return event.site.routine == event.site.declared
    return not (isinstance(event, events.Passed) or (isinstance(event, events.Changed) and event.quiet))
