"""What a side is shown: of the world, of what has happened, and of the question that waits.

Only this package decides it. The invariant: two games that differ only in what a side may not see give
that side equal views, now and of every earlier moment. A viewer is a side, PUBLIC for what every side sees, or None
for a referee, who sees everything.
"""

import itertools
from collections.abc import Iterable, Sequence

import attrs

from rulesdsl.book.types import ListOf, Plain
from rulesdsl.engine import events
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.pauses import Choice, Decision, Draw, Entry, Fact, Request, Roll, Selection
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import NOWHERE, RunWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Cell, Home, Value, home_of
from rulesdsl.kernel.world import KIND, SIDE, peek
from rulesdsl.play.corrections import Editor, slot_at
from rulesdsl.play.game import Game
from rulesdsl.play.history import Moment, TakenBack
from rulesdsl.play.log.narration import LogLine, Tone, narrate
from rulesdsl.play.questions.answers import only_total, read_answer, units_of
from rulesdsl.play.questions.question import Question, question_for
from rulesdsl.play.views.event_filter import EventFilter
from rulesdsl.play.views.hidden_world import markers_seen, world_seen
from rulesdsl.play.views.visibility import PUBLIC, is_hidden_slot
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Argument, Joined, Message, OfType, message, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import UNKNOWN

_MOMENTS_PER_BOOKMARK = 64
_MOST_NEWS = 8


class View:
    """One viewer's window on a game, which follows it through moves and undos. Mutable."""

    def __init__(self, game: Game, side: str | None) -> None:
        self.game = game
        self.side = side
        self._filter = EventFilter(game, side or PUBLIC)
        self._moments: list[Moment] = []  # those that it has watched
        self._events: list[Event] = []  # what it saw of them
        self._starts = [0]  # where each moment begins in `_events`, and then where the last one ends
        self._undos: list[tuple[int, events.Said]] = []  # each with the number of its moment
        self._phases: dict[str, Site] = {}
        self._bookmarks: list[tuple[EventFilter, dict[str, Site]]] = []  # so that an undo need not start from the start

    def world(self) -> RunWorld:
        return world_seen(self.game.world, self.side)

    def editor(self) -> Editor | None:
        """A side corrects only what it can see. Nor can it take over a unit, to look at that unit's secrets."""
        world, side = self.game.world, self.side
        if side is None:
            return None
        schema, seen = world.base.schema, self.world()
        known = units_of(seen)

        def may_set(cell: Cell) -> bool:
            key, owner = cell
            if home_of(key) == Home.UNIT and owner not in known:
                return False
            slots = schema.kinds[known[str(owner)]].slots.values() if key == SIDE else [slot_at(world, cell)]
            return not any(
                is_hidden_slot(it, cell, side, schema, lambda unit: peek(world, (SIDE, unit))) for it in slots
            )

        return Editor(seen, may_set)

    def markers(self) -> dict[str, dict[str, Value]]:
        return markers_seen(self.game.world, self.side)

    def history(self, since: int = 0) -> list[Event]:
        """What it has seen from that moment of the game on. Where one moment ends does not show."""
        self._catch_up()
        return self._events[self._starts[min(since, len(self._moments))] :]

    def length(self) -> int:
        """Of the whole history. It counts only what was seen, so it tells no more than the history does."""
        self._catch_up()
        return len(self._events)

    def tail(self, most: int) -> list[Event]:
        """The end of the history, at a cost that does not grow with the game."""
        start = max(0, self.length() - most)
        return self._events[start:]

    def at(self, index: int) -> list[Event]:
        self._catch_up()
        return self._events[self._starts[index] : self._starts[index + 1]]

    def undos(self) -> list[events.Said]:
        """The lines of its history that tell of an undo."""
        self._catch_up()
        return [line for _, line in self._undos]

    def already_seen(self, seen: Iterable[Event]) -> list[Message]:
        """A sentence on what it has learnt from some of its history, if anything: dice, draws and reveals."""
        learnt = (event for event in seen if _is_chance(event) or self.reveals(event))
        lines = narrate(learnt, self.game.start.program.schema)
        news = list(map(_as_news, lines))
        if len(news) > _MOST_NEWS:
            news[_MOST_NEWS:] = [message(Phrase.AND_MORE, count=len(news) - _MOST_NEWS)]
        return [message(Phrase.ALREADY_SEEN, news=Joined(tuple(news), "; "))] if news else []

    def seen_by_undoer(self, before: Moment, taken_back: Sequence[Moment]) -> list[Message]:
        """A sentence, if the side that takes these back has had a look that this viewer has not."""
        side = before.stop.side if isinstance(before.stop, Choice) else before.audience
        if side is None or self.side in (None, side) or not self.game.start.has_secrets:
            return []
        looks = (
            self._is_private_look(earlier, moment, side)
            for earlier, moment in itertools.pairwise([before, *taken_back])
        )
        return [message(Phrase.SEEN_IN_SECRET, side=side)] if any(looks) else []

    def _is_private_look(self, before: Moment, moment: Moment, side: str) -> bool:
        if any(isinstance(event, events.Said) and event.to == side for event in moment.events):
            return True
        if isinstance(before.stop, Draw) and before.audience is None:
            return before.stop.site.span in self.game.start.secrets.telling
        return isinstance(before.stop, Roll | Draw) and before.audience == side

    def reveals(self, event: Event) -> bool:
        """Whether an event that it has seen says a secret, or stores one where all can see it."""
        start, world = self.game.start, self.game.world
        if not start.has_secrets or event.site.span not in start.secrets.telling:
            return False
        if not isinstance(event, Changed):
            return isinstance(event, events.Said)
        slot = slot_at(world, event.cell)
        kind = world[KIND, event.cell[1]] if slot and slot.home is Home.UNIT else None
        return bool(slot and not slot.secret and not (kind and world.base.schema.kinds[kind].secret))

    def last_phases(self) -> dict[str, Site]:
        """For each sequence, the phase that it was last seen to enter. The latest comes last."""
        self._catch_up()
        return dict(self._phases)

    def phase(self) -> list[str]:
        """The titles of the phases in progress, from the outermost in."""
        open_ = {site.routine for site in self.game.machine.chain()}
        site = next((each for each in reversed(self.last_phases().values()) if each.routine in open_), None)
        return [each.about.title or each.name for each in self.game.start.phases[site.name]] if site else []

    def question(self) -> Question | None:
        request, whole = self.request(), self.game.waiting
        if request is None or whole is None:
            return None
        question = question_for(request, self.world())
        if not isinstance(request, Draw) or request.items:
            return question

        def read(text: str) -> Value:
            """The player says what came out of a real cup, and is not told what else is in it."""
            try:
                return read_answer(whole, text, self.game.world)
            except WordError:
                raise WordError(f"`{text[:60]}` is not in `{request.source}`") from None

        return attrs.evolve(question, read=read)

    def request(self) -> Request | None:
        """What the game waits for, unless that is another side's business."""
        pause = self.game.waiting
        if pause is None or self.side is None:
            return pause
        if asked_of(self.game) not in (None, self.side):
            return None
        self._catch_up()
        if isinstance(pause, Draw) and pause.site.span in self.game.start.secrets.telling:
            return attrs.evolve(pause, items=())
        return self._filter.offered(pause) if isinstance(pause, Decision) else pause

    def _catch_up(self) -> None:
        self._drop_undone()
        for moment in self.game.moments[len(self._moments) :]:
            if len(self._moments) == len(self._bookmarks) * _MOMENTS_PER_BOOKMARK:
                self._bookmarks.append((self._filter.fork(), dict(self._phases)))
            self._watch(moment)

    def _drop_undone(self) -> None:
        moments, kept = self.game.moments, min(len(self._moments), len(self.game.moments))
        while kept and moments[kept - 1] is not self._moments[kept - 1]:
            kept -= 1
        if kept < len(self._moments):
            bookmark = kept // _MOMENTS_PER_BOOKMARK
            self._filter, self._phases = self._bookmarks[bookmark]
            kept = bookmark * _MOMENTS_PER_BOOKMARK
            del self._bookmarks[bookmark:], self._moments[kept:], self._starts[kept + 1 :]
            del self._events[self._starts[-1] :]
            self._undos = [each for each in self._undos if each[0] < kept]

    def _watch(self, moment: Moment) -> None:
        start, seen = self.game.start, self._seen(self._filter, [moment])
        undos = [self._told_of(moment, each) for each in moment.taken_back]
        self._undos += [(len(self._moments), line) for line in undos]
        self._moments.append(moment)
        self._events += (*seen, *undos)
        self._starts.append(len(self._events))
        for event in seen:
            if type(event) is events.Entered and event.site.name in start.phases:
                self._phases.pop(event.site.routine, None)
                self._phases[event.site.routine] = event.site

    def _seen(self, event_filter: EventFilter, moments: Iterable[Moment]) -> list[Event]:
        seen = [event for moment in moments for event in moment.events]
        if self.game.start.has_secrets:  # which way a rule went can tell what it read
            seen = [event for event in seen if type(event) is not events.Passed]
        return seen if self.side is None else list(event_filter.see(seen))

    def _told_of(self, moment: Moment, undo: TakenBack) -> events.Said:
        event_filter = self._filter.fork()
        self._seen(event_filter, undo.lead)
        first = self._seen(event_filter, undo.moments[:1])
        news = self.already_seen([*first, *self._seen(event_filter, undo.moments[1:])])
        news += self.seen_by_undoer(undo.lead[-1] if undo.lead else moment, undo.moments)
        return events.Said(NOWHERE, worded(Joined((_taken_back(first, undo.agreed), *news), " ")), None)


def _taken_back(first: Sequence[Event], agreed: bool) -> Message:
    """It names the question, if the viewer saw that answered in the `first` moment that was taken back."""
    match next((each for each in first if isinstance(each, events.Answered)), None):
        case events.Answered(pause=Decision() | Selection() as pause, forced=False) if not _is_an_argument(pause):
            phrase = Phrase.TAKEN_BACK_TO_AGREED if agreed else Phrase.TAKEN_BACK_TO
            return message(phrase, question=message_of(pause.prompt))
    return message(Phrase.TAKEN_BACK_AGREED if agreed else Phrase.TAKEN_BACK)


def _is_an_argument(pause: Decision | Selection) -> bool:
    """Its prompt is not in the rulebook's own words."""
    return isinstance(pause, Decision) and bool(pause.draft and pause.draft.kind)


def _as_news(line: LogLine) -> Argument:
    match line.event:
        case events.Answered(pause=Roll() as roll, answer=tuple() as faces):
            if only_total(roll, faces):
                return message(Phrase.ROLL_OF, outcome=OfType(faces[0], Plain.INT))
            dice = OfType(faces, ListOf(Plain.INT))
            outcome = OfType(roll.value_of(faces), ListOf(Plain.INT) if roll.pool else Plain.INT)
            is_sum = len(faces) > 1 and not roll.pool
            return message(Phrase.ROLL_OF_DICE if is_sum else Phrase.ROLL_OF, outcome=outcome, faces=dice)
    return message(Phrase.QUOTED, text=line.message) if line.tone is Tone.SAID else line.message


def _is_chance(event: Event) -> bool:
    return isinstance(event, events.Answered) and isinstance(event.pause, Roll | Draw) and event.answer != UNKNOWN


def asked_of(game: Game) -> str | None:
    """The side that alone may see the waiting question; None if anybody may answer it."""
    pause, world = game.waiting, game.world
    if isinstance(pause, Decision | Selection | Entry):
        return pause.side
    if isinstance(pause, Fact) and game.audience is None:
        slot = slot_at(world, pause.cell) if pause.arguments is None else None
        for unit in (pause.cell[1], *(pause.arguments or ())):
            kind = world[KIND, unit] if isinstance(unit, str) else None
            if kind and (world.base.schema.kinds[kind].secret or (slot and slot.secret)):
                side = peek(world, (SIDE, unit))
                return side if isinstance(side, str) else None
    return game.audience
