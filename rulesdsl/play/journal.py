"""A session's moves as entries of a save, by name, so that they can be played again under any version of the rules."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from rulesdsl.engine.events import Answered, Event
from rulesdsl.engine.pauses import Draw, Ended, Fact, Manual, Request, Roll
from rulesdsl.formats import saves
from rulesdsl.kernel.values import to_json
from rulesdsl.play.history import Stop

Recorder: TypeAlias = Callable[[Sequence[saves.Entry | saves.Undone]], None]


class Journal:
    """Mutable. It hands each moment's entries to `record` before anybody is shown the outcome."""

    def __init__(self, record: Recorder = lambda entries: None) -> None:
        self.record = record
        self.lengths: list[int] = []  # at each moment, in entries that are in force
        self._checkpoints: list[tuple[int, saves.Checkpoint]] = []  # each with the number of events before it

    def entry_for(self, request: Request, answer: Any, forced: bool = False, by_standing: bool = False) -> saves.Move:
        step = request.site.name
        match request:
            case Roll():
                return saves.Rolled(step, str(request), answer)
            case Draw():
                return saves.Drawn(step, request.source, to_json(answer))
            case Fact():
                return saves.Told(step, request.word, to_json(answer))
            case Manual():
                return saves.Done(step, request.prompt, to_json(answer))
        return saves.Chosen(step, request.side, request.prompt, to_json(answer), forced, by_standing)

    def note(self, checkpoint: saves.Checkpoint, after: int) -> None:
        """It comes after so many events of the moment that is being made."""
        self._checkpoints.append((after, checkpoint))

    def add(self, move: saves.Move | None, events: Sequence[Event], stop: Stop) -> tuple[saves.Entry, ...]:
        """Record a moment, and give the entries that followed its move."""
        placed: list[tuple[int, saves.Entry]] = [*self._checkpoints]
        self._checkpoints.clear()
        for place, event in enumerate(events):
            if isinstance(event, Answered) and event.forced and not isinstance(event.pause, Roll):
                placed.append((place, self.entry_for(event.pause, event.answer, forced=True)))
        sequel = [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]
        if isinstance(stop, Ended):
            sequel.append(saves.Finished(to_json(stop.result)))
        entries = [move, *sequel] if move else sequel
        self.record(entries)
        self.lengths.append(len(entries) + (self.lengths[-1] if self.lengths else 0))
        return tuple(sequel)

    def abandon(self) -> None:
        """Forget the moment that was being made."""
        self._checkpoints.clear()

    def go_back(self, index: int, agreed: bool) -> None:
        self.record([saves.Undone(self.lengths[-1] - self.lengths[index], agreed)])
        del self.lengths[index + 1 :]

    def fork(self) -> "Journal":
        """It records nothing, until it is given a `record` of its own."""
        twin = Journal()
        twin.lengths = [*self.lengths]
        return twin
