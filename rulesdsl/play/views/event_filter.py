"""Filters a game's events down to those that one side sees, with the secrets in them blanked."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import attrs

from rulesdsl.engine import events
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Selection
from rulesdsl.engine.worlds import AUDIENCE, NOWHERE
from rulesdsl.kernel.values import Cell, Home, Value, cell_home
from rulesdsl.kernel.world import KIND, SIDE, peek
from rulesdsl.play.game import Game
from rulesdsl.play.views.visibility import blanked, is_hidden_slot, is_hidden_unit, without_hidden
from rulesdsl.wording.voice import UNKNOWN

_Seen = TypeVar("_Seen", bound=Event)


class EventFilter:
    """Mutable. It is given every event of a game in order, and passes on what its side sees."""

    def __init__(self, game: Game, side: str) -> None:
        self._game_start, self._side = game.start, side
        self._start, self._schema = game.start.base, game.start.program.schema
        self._cells: dict[Cell, Value] = {}  # kinds and sides, as they were at the time
        self._audience: Value = None
        self._decider: str | None = None  # of the latest decision
        self._meanwhile: dict[Cell, Changed] = {}  # what another side's `secret` block has changed in the open

    def fork(self) -> "EventFilter":
        twin = copy.copy(self)
        twin._cells, twin._meanwhile = dict(self._cells), dict(self._meanwhile)
        return twin

    def see(self, happened: Iterable[Event]) -> Iterator[Event]:
        made: list[events.Made] = []
        for event in happened:
            if isinstance(event, Changed) and event.cell[0] in (KIND, SIDE):
                self._cells[event.cell] = event.new
            if isinstance(event, Changed) and event.quiet and event.cell != AUDIENCE:
                continue
            # A new unit's side is written after it is made.
            yield from (each for each in made if not self._hides(each.unit))
            made = [event] if isinstance(event, events.Made) and self._audience in (None, self._side) else []
            if isinstance(event, Changed):
                yield from self._change(event)
            elif not isinstance(event, events.Made) and (seen := self._other(event)):
                yield _or_itself(event, seen) if isinstance(event, events.Called | events.Returned) else seen
        yield from (each for each in made if not self._hides(each.unit))

    def _read(self, cell: Cell) -> Any:
        return self._cells[cell] if cell in self._cells else peek(self._start, cell)

    def _hides(self, unit: Value) -> bool:
        kind = self._read((KIND, unit))
        return kind is not None and is_hidden_unit(self._schema, kind, self._read((SIDE, unit)), self._side)

    def _is_secret(self, cell: Cell) -> bool:
        slot = self._start.slot_of(cell, self._read((KIND, cell[1])) if cell_home(cell) == Home.UNIT else None)
        return is_hidden_slot(slot, cell, self._side, self._schema, lambda unit: self._read((SIDE, unit)))

    def _scrub(self, value: Any) -> Any:
        return without_hidden(value, self._hides, UNKNOWN)

    def _change(self, event: Changed) -> Iterator[Changed]:
        cell = event.cell
        if cell == AUDIENCE:
            self._audience = event.new
            if event.new in (None, self._side):  # only the net effect shows, in an order that tells nothing
                net, self._meanwhile = self._meanwhile, {}
                yield from (net[each] for each in sorted(net, key=str) if net[each].old != net[each].new)
            return
        if cell_home(cell) == Home.UNIT and self._hides(cell[1]):
            return
        if self._is_secret(cell):
            old, new = blanked(event.old, UNKNOWN), blanked(event.new, UNKNOWN)
        else:
            old, new = self._scrub(event.old), self._scrub(event.new)
        if self._audience not in (None, self._side):
            first = self._meanwhile[cell].old if cell in self._meanwhile else old
            self._meanwhile[cell] = Changed(NOWHERE, cell, first, new)
        elif old != new:
            yield _or_itself(event, Changed(event.site, cell, old, new))

    def _other(self, event: Event) -> Event | None:
        match event:
            case events.Said(to=str(to)):
                return event if to == self._side else None
            case events.Answered(pause=Decision() | Selection() | Entry() as pause):
                self._decider = pause.side
                return attrs.evolve(event, pause=self.offered(pause)) if pause.side == self._side else None
        return self._in_the_open(event) if self._audience in (None, self._side) else None

    def _in_the_open(self, event: Event) -> Event | None:
        secrets, routine = self._game_start.secrets, event.site.routine
        match event:
            case events.Called(_, arguments):
                signature = self._schema.signatures.get(routine)
                if signature is None:
                    return events.Called(event.site, ())
                hidden = ((routine, each.name) in secrets.locals for each in signature.parameters)
                pairs = zip(hidden, arguments, strict=False)
                return events.Called(
                    event.site, tuple(UNKNOWN if is_hidden else self._scrub(it) for is_hidden, it in pairs)
                )
            case events.Returned(_, result):
                return events.Returned(event.site, UNKNOWN if routine in secrets.results else self._scrub(result))
            case events.Answered(_, Draw() as draw, item):
                unseen = draw.site.span in secrets.telling and self._audience is None
                return events.Answered(
                    event.site, attrs.evolve(draw, items=()), UNKNOWN if unseen else self._scrub(item)
                )
            case events.Answered(pause=Fact() as fact):
                return None if routine in secrets.workings or not self._may_know(fact) else event
            case events.Modified() | events.LookedUp() | events.Judged():
                return None if routine in secrets.workings or self._scrub(event.arguments) != event.arguments else event
            case events.Shifted():
                return None if routine in secrets.workings else event
            case events.Refused() if self._decider not in (None, self._side):  # of an action being put together
                return None
        return event

    def _may_know(self, fact: Fact) -> bool:
        if fact.arguments is not None:
            return bool(self._scrub(fact.arguments) == fact.arguments)
        return not (cell_home(fact.cell) == Home.UNIT and self._hides(fact.cell[1])) and not self._is_secret(fact.cell)

    def offered(self, pause: Decision | Selection | Entry) -> Decision | Selection | Entry:
        """Not even the reason why a hidden unit cannot be chosen may show that it is there."""
        if not isinstance(pause, Decision):
            return pause
        return attrs.evolve(pause, refused=tuple(each for each in pause.refused if self._scrub(each[0]) == each[0]))


def _or_itself(event: _Seen, seen: _Seen) -> _Seen:
    """An event with nothing blanked is passed on as the same object, by which its time in the game can be found."""
    return event if seen == event else seen
