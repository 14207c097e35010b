"""What a side is shown: of the world, of what has happened, and of the question that waits.

This is the only place that decides it. The invariant: two games that differ only in what a side may not see give
that side equal views, now and of every earlier moment. A viewer is a side, PUBLIC for what every side sees, or None
for a referee, who sees everything.
"""

import copy
import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, Final, NoReturn

import attrs

from rulesdsl.book.schema import Schema, Slot
from rulesdsl.engine import events
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.pauses import Choice, Decision, Draw, Entry, Fact, Request, Roll, Selection
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import AUDIENCE, NOWHERE, BaseWorld, RunWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel import world as kernel
from rulesdsl.kernel.values import Cell, Deed, Home, Passage, Value, cell_home, home_of, is_named
from rulesdsl.kernel.world import HEX, KIND, REMOVED, SIDE, peek
from rulesdsl.play.corrections import Editor, slot_at
from rulesdsl.play.game import Game
from rulesdsl.play.log.narration import Tone, narrate
from rulesdsl.play.moments import Moment, TakenBack
from rulesdsl.play.questions.answers import read_answer, units_of
from rulesdsl.play.questions.question import Question, question_for
from rulesdsl.play.views import position
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Joined, Message, message
from rulesdsl.wording.phrases import Phrase

PUBLIC: Final = ""
UNKNOWN: Final = "?"  # how a hidden value is written

_MOMENTS_PER_BOOKMARK = 64
_MOST_NEWS = 8


class Unseen(Exception):
    """Code that ran on a side's view needed something hidden."""


class _Hidden:
    """It stands for a value in a side's world. It can be moved about, but any use of it raises Unseen."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Unseen

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = __iter__ = __len__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __index__ = __getitem__ = _refuse
    __str__ = __getattr__ = _refuse


HIDDEN: Final[Any] = _Hidden()
UNSEEN = (Unseen, TypeError)  # Python's own functions refuse HIDDEN without asking it


def written(value: Any) -> Any:
    """Something read from a side's world, alone or in a dictionary, made fit to print."""
    if type(value) is dict:
        return {name: written(each) for name, each in value.items()}
    return UNKNOWN if value is HIDDEN else tuple(map(written, value)) if type(value) is tuple else value


def _is_hidden_unit(schema: Schema, kind: str | None, owner: Value, side: str) -> bool:
    return kind is not None and owner != side and schema.kinds[kind].secret


def _is_hidden_slot(
    slot: Slot | None, cell: Cell, side: str, schema: Schema, side_of: Callable[[Value], Value]
) -> bool:
    if slot is None or not slot.secret:
        return False
    if slot.home is Home.UNIT:
        return side_of(cell[1]) != side
    return not (slot.per == schema.sides and cell[1] == side)


def _blanked(value: Any, blank: Any) -> Any:
    """All that is left of a secret: for a list, its length."""
    return (blank,) * len(value) if type(value) is tuple else blank


def _without(value: Any, is_hidden: Callable[[str], bool], blank: Any) -> Any:
    """A value with hidden units left out of its lists, and blanked elsewhere."""
    if isinstance(value, str):
        return blank if is_hidden(value) else value
    if isinstance(value, Deed):
        return value._replace(arguments=tuple(_without(each, is_hidden, blank) for each in value.arguments))
    if isinstance(value, tuple) and not isinstance(value, Passage):
        kept = (each for each in value if not (isinstance(each, str) and is_hidden(each)))
        return tuple(_without(each, is_hidden, blank) for each in kept)
    return value


# The world


class HiddenCells(dict[Cell, Any]):
    """What lies beneath a side's world. `dealt` are hidden cells that now hold a guess, and so may be read."""

    def __init__(self, world: RunWorld, side: str, dealt: Container[Cell] = ()) -> None:
        self._world, self._side, self._dealt = world, side, dealt
        self.guessed = False  # whether any of `dealt` has been read
        schema = world.base.schema
        units = units_of(world) if any(kind.secret for kind in schema.kinds.values()) else {}
        self._foreign = {it for it, kind in units.items() if _is_hidden_unit(schema, kind, self._side_of(it), side)}
        self.absent = {unit for unit in self._foreign if (HEX, unit) not in dealt and (KIND, unit) not in dealt}
        self._made = [unit for unit in world.created() if unit not in self.absent]

    def _side_of(self, unit: Value) -> Any:
        return peek(self._world, (SIDE, unit))

    def __missing__(self, cell: Cell) -> Any:
        return self.setdefault(cell, self._seen(cell))

    def _seen(self, cell: Cell) -> Any:
        world, (key, owner) = self._world, cell
        if cell == kernel.CREATED:
            return len(self._made)
        if key == kernel.NEWCOMER and isinstance(owner, int):
            return self._made[owner]
        if home_of(key) == Home.FACT:  # they may have been answered in private
            return ()
        if owner in self.absent and (key == KIND or home_of(key) == Home.UNIT):
            return {KIND: None, HEX: None, REMOVED: True}.get(key, HIDDEN)
        if cell in self._dealt:
            self.guessed = True
        elif (owner in self._foreign and home_of(key) == Home.UNIT and key not in (SIDE, REMOVED)) or (
            is_named(cell) and _is_hidden_slot(slot_at(world, cell), cell, self._side, world.base.schema, self._side_of)
        ):
            return _blanked(world[cell], HIDDEN)
        return _without(world[cell], self.absent.__contains__, HIDDEN) if self.absent else world[cell]


def world_seen(world: RunWorld, side: str | None, dealt: Container[Cell] = ()) -> RunWorld:
    """A world to read or to play on in thought. It holds only while `world` stays as it is."""
    base = world.base
    if side is None:
        return RunWorld(base, world)
    veiled = HiddenCells(world, side, dealt)
    if veiled.absent:
        units = {unit: kind for unit, kind in base.setup.units.items() if unit not in veiled.absent}
        setup = attrs.evolve(base.setup, units=units, cells={})
        base = BaseWorld(base.schema, base.starts, setup, base.limits, base.table)
    return RunWorld(base, veiled)


# What has happened


class _Witness:
    """Mutable. It is given every event of a game in order, and passes on what its side sees."""

    def __init__(self, game: Game, side: str) -> None:
        self._game_start, self._side = game.start, side
        self._start, self._schema = game.start.base, game.start.program.schema
        self._cells: dict[Cell, Value] = {}  # kinds and sides, as they were at the time
        self._audience: Value = None
        self._decider: str | None = None  # of the latest decision
        self._meanwhile: dict[Cell, Changed] = {}  # what another side's `secret` block has changed in the open

    def fork(self) -> "_Witness":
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
                yield seen
        yield from (each for each in made if not self._hides(each.unit))

    def _read(self, cell: Cell) -> Any:
        return self._cells[cell] if cell in self._cells else peek(self._start, cell)

    def _hides(self, unit: Value) -> bool:
        kind = self._read((KIND, unit))
        return kind is not None and _is_hidden_unit(self._schema, kind, self._read((SIDE, unit)), self._side)

    def _is_secret(self, cell: Cell) -> bool:
        slot = self._start.slot_of(cell, self._read((KIND, cell[1])) if cell_home(cell) == Home.UNIT else None)
        return _is_hidden_slot(slot, cell, self._side, self._schema, lambda unit: self._read((SIDE, unit)))

    def _scrub(self, value: Any) -> Any:
        return _without(value, self._hides, UNKNOWN)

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
            old, new = _blanked(event.old, UNKNOWN), _blanked(event.new, UNKNOWN)
        else:
            old, new = self._scrub(event.old), self._scrub(event.new)
        if self._audience not in (None, self._side):
            first = self._meanwhile[cell].old if cell in self._meanwhile else old
            self._meanwhile[cell] = Changed(NOWHERE, cell, first, new)
        elif old != new:
            yield Changed(event.site, cell, old, new)

    def _other(self, event: Event) -> Event | None:
        secrets, routine = self._game_start.secrets, event.site.routine
        match event:
            case events.Said(to=str(to)):
                return event if to == self._side else None
            case events.Answered(pause=Decision() | Selection() | Entry() as pause):
                self._decider = pause.side
                return attrs.evolve(event, pause=self.offered(pause)) if pause.side == self._side else None
        if self._audience not in (None, self._side):
            return None
        match event:
            case events.Called(_, arguments):
                signature = self._schema.signatures.get(routine)
                if signature is None:
                    return attrs.evolve(event, arguments=())
                veiled = ((routine, each.name) in secrets.locals for each in signature.parameters)
                pairs = zip(veiled, arguments, strict=False)
                return attrs.evolve(event, arguments=tuple(UNKNOWN if veil else self._scrub(it) for veil, it in pairs))
            case events.Returned(_, result):
                return attrs.evolve(event, result=UNKNOWN if routine in secrets.results else self._scrub(result))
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


class View:
    """One viewer's window on a game, which follows it through moves and undos. Mutable."""

    def __init__(self, game: Game, side: str | None) -> None:
        self.game = game
        self.side = side
        self._witness = _Witness(game, side or PUBLIC)
        self._moments: list[Moment] = []  # those that it has watched
        self._events: list[Event] = []  # what it saw of them
        self._starts = [0]  # where each moment begins in `_events`, and then where the last one ends
        self._undos: list[tuple[int, events.Said]] = []  # each with the number of its moment
        self._phases: dict[str, Site] = {}
        self._bookmarks: list[tuple[_Witness, dict[str, Site]]] = []  # so that an undo need not start from the start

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
                _is_hidden_slot(it, cell, side, schema, lambda unit: peek(world, (SIDE, unit))) for it in slots
            )

        return Editor(seen, may_set)

    def markers(self) -> dict[str, dict[str, Value]]:
        """On hexes and hexsides. A secret one has no owner, so only a referee sees it."""
        schema, seen = self.game.start.program.schema, self.world()
        slots = {**schema.hex_markers, **schema.hexside_markers}
        return {
            name: {place: written(seen[slots[name].key, place]) for place in places}
            for name, places in position.map_markers(self.game.world).items()
            if self.side is None or not slots[name].secret
        }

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
        news = [message(Phrase.QUOTED, text=it.message) if it.tone is Tone.SAID else it.message for it in lines]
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
        return self._witness.offered(pause) if isinstance(pause, Decision) else pause

    def _catch_up(self) -> None:
        self._drop_undone()
        for moment in self.game.moments[len(self._moments) :]:
            if len(self._moments) == len(self._bookmarks) * _MOMENTS_PER_BOOKMARK:
                self._bookmarks.append((self._witness.fork(), dict(self._phases)))
            self._watch(moment)

    def _drop_undone(self) -> None:
        moments, kept = self.game.moments, min(len(self._moments), len(self.game.moments))
        while kept and moments[kept - 1] is not self._moments[kept - 1]:
            kept -= 1
        if kept < len(self._moments):
            bookmark = kept // _MOMENTS_PER_BOOKMARK
            self._witness, self._phases = self._bookmarks[bookmark]
            kept = bookmark * _MOMENTS_PER_BOOKMARK
            del self._bookmarks[bookmark:], self._moments[kept:], self._starts[kept + 1 :]
            del self._events[self._starts[-1] :]
            self._undos = [each for each in self._undos if each[0] < kept]

    def _watch(self, moment: Moment) -> None:
        start, seen = self.game.start, self._seen(self._witness, [moment])
        undos = [self._told_of(moment, each) for each in moment.taken_back]
        self._undos += [(len(self._moments), line) for line in undos]
        self._moments.append(moment)
        self._events += (*seen, *undos)
        self._starts.append(len(self._events))
        for event in seen:
            if type(event) is events.Entered and event.site.name in start.phases:
                self._phases.pop(event.site.routine, None)
                self._phases[event.site.routine] = event.site

    def _seen(self, witness: _Witness, moments: Iterable[Moment]) -> list[Event]:
        seen = [event for moment in moments for event in moment.events]
        if self.game.start.has_secrets:  # which way a rule went can tell what it read
            seen = [event for event in seen if type(event) is not events.Passed]
        return seen if self.side is None else list(witness.see(seen))

    def _told_of(self, moment: Moment, undo: TakenBack) -> events.Said:
        witness = self._witness.fork()
        self._seen(witness, undo.lead)
        taken_back = message(Phrase.TAKEN_BACK_AGREED if undo.agreed else Phrase.TAKEN_BACK)
        news = self.already_seen(self._seen(witness, undo.moments))
        news += self.seen_by_undoer(undo.lead[-1] if undo.lead else moment, undo.moments)
        return events.Said(NOWHERE, worded(Joined((taken_back, *news), " ")), None)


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
