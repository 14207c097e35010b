"""The Play tool's open games. Each is its save file, so a restart loses nothing, and `rulesdsl play` can go on.

A page is sent one view only: that of the lone player, or in a hot seat that of the side that must act, once somebody
has said that they are that side. Until then it gets what every side may see.
"""

import functools
import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.fixes import Fix
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import ListOf
from rulesdsl.engine.pauses import Decision, Draw, Roll, Selection
from rulesdsl.formats.save_files import SaveFile, Unsaved
from rulesdsl.formats.saves import Sources
from rulesdsl.formats.typed_values import WordError, split_words
from rulesdsl.kernel.board import MapError
from rulesdsl.play.game import Game
from rulesdsl.play.history import Moment
from rulesdsl.play.log import digest
from rulesdsl.play.questions.question import FromCup, OneOf, SomeOf, Throw
from rulesdsl.play.seats import Seats
from rulesdsl.play.standing_answers import StandingAnswer
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import Voice, phrased
from rulesdsl.workbench import controls, logs, map_scene
from rulesdsl.workbench.reader import PLAYER, Interpreter, Reader
from rulesdsl.workbench.sight_lines import SightLine, sight, sight_rules
from rulesdsl.workbench.tables import TableShown

_SLICE = 0.25  # seconds of the bots' play between two looks at the game
_EVENTS_TOLD = 4_000
_EVENTS_NARRATED = 1_500
_EVENTS_COMPARED = 500


@attrs.frozen(kw_only=True)
class Move:
    game: str  # the name of its save
    book: str = ""  # whose translations it is told with
    do: str = "look"
    text: str | None = None  # an answer, or None to have us roll or draw; or the words of an edit
    at: str = ""  # the position that the page was showing
    viewer: str = ""  # who says that they are looking
    own_dice: bool = False
    agreed: bool = False
    whole_log: bool = False
    drawn: str = ""
    ends: tuple[str, ...] = ()  # of a sight line
    reader: Reader = PLAYER


@attrs.frozen
class PhaseSeen:
    title: str
    cites: Sequence[str]
    depth: int
    current: bool


@attrs.frozen
class StandingSeen:
    step: str
    prompt: str
    answer: str


@attrs.frozen(kw_only=True)
class GameSeen:
    at: str  # tells this position from any other that the viewer can see
    author: bool  # whom it is written for
    title: str
    heading: str  # of the part of the game that is in progress
    layers: Sequence[str]
    bots: Mapping[str, str]
    viewer: str | None
    hand_to: str  # in a hot seat, the side that should be looking
    busy: bool  # the bots have more to do
    question: controls.QuestionCard | None
    sequences: Sequence[Sequence[PhaseSeen]]
    log: Sequence[logs.LogEntry]
    log_is_cut: bool
    tables: Mapping[str, TableShown | None]
    scene: map_scene.Scene
    standing: Sequence[StandingSeen]
    verdict: str | None
    faults: Sequence[logs.Problem]
    notes: Sequence[str]
    stale: bool | None = None  # the page was behind, so its move was not made
    barrier: str | None = None  # what the players must agree to, before an undo


@attrs.frozen
class _Log:
    entries: Sequence[logs.LogEntry]
    is_cut: bool
    tables: Mapping[str, TableShown | None] = attrs.field(factory=dict)


class _Story:
    """Mutable. A game as one viewer is told it. A page looks often, so the log is kept until the game moves."""

    def __init__(self, narrator: Narrator, book: Book) -> None:
        self.narrator, self._book = narrator, book
        self._kept: tuple[Moment, bool, _Log] | None = None

    def log(self, whole: bool) -> _Log:
        now = self.narrator.session.now
        if not (self._kept and self._kept[0] is now and self._kept[1] == whole):
            self._kept = now, whole, self._told(whole)
        return self._kept[2]

    def _told(self, whole: bool) -> _Log:
        narrator, seen = self.narrator, self.narrator.chronicle.seen
        history = seen if whole else seen[-_EVENTS_NARRATED:]
        entries = list(map(logs.entry, narrator.tell(history)))
        return _Log(entries, len(history) < len(seen), logs.tables_read(self._book, entries, narrator.voice))


def _refusal(message: str, fix: Fix = "") -> RulesError:
    return RulesError(Diagnostic(message, fix=fix))


class OpenGame:
    """One open game. Mutable, and for one thread at a time."""

    def __init__(self, game: Game, save_file: SaveFile, sources: Sources, notes: list[str]) -> None:
        self.game, self.save_file, self.sources, self.notes = game, save_file, sources, notes
        waits_for_dice = len(game.moments) > 1 and isinstance(game.waiting, Roll | Draw)
        self.seats = Seats(game, game.start.terms.bots, own_dice=waits_for_dice)
        self._tallied = map_scene.tallied_fields(game.start.project.book)
        self._holder = PUBLIC  # in a hot seat, the side that a roll or a fact is left to
        self._undoer: str | None = None  # in a hot seat, the side that has last asked for the other's consent
        self._stories: dict[tuple[Interpreter, str | None], _Story | None] = {}

    def handle(self, move: Move, interpreter: Interpreter) -> GameSeen | SightLine:
        """Raises RulesError, and then the game is as it was, unless that is Unsaved."""
        # A screen that only watches must not have us roll for a player who throws their own dice.
        self.seats.own_dice = move.own_dice or (self.seats.own_dice and move.do in ("look", "sight"))
        self._seat(move.viewer)
        if move.do == "sight":
            return self._sight(move.ends, self._voice(interpreter))
        if move.do not in ("look", "on"):
            if move.at != self._position():
                return attrs.evolve(self._seen(move, interpreter, False), stale=True)
            if move.do == "undo" and (barrier := self._undo(move, interpreter)):
                return attrs.evolve(self._seen(move, interpreter, False), barrier=barrier)
            if move.do != "undo":
                self._move(move, interpreter)
            self.game.machine.pauses = 0
        busy, faults = False, list[Diagnostic]()
        try:
            busy = self._play_on(0 if move.do == "look" else _SLICE)
        except Unsaved:
            raise
        except RulesError as error:  # the move stands, and the players must see the game to take it back
            faults += error.diagnostics
        self.save_file.settle()
        self._seat(move.viewer)
        return self._seen(move, interpreter, busy, faults)

    def _story(self, interpreter: Interpreter) -> _Story | None:
        """For whoever is looking now; None for an author."""
        key = interpreter, self.seats.viewer
        if key not in self._stories:
            narrator = interpreter.narrator(self.game, self.seats.view)
            self._stories[key] = _Story(narrator, self.game.start.project.book) if narrator else None
        return self._stories[key]

    def _narrator(self, interpreter: Interpreter) -> Narrator | None:
        return story.narrator if (story := self._story(interpreter)) else None

    def _voice(self, interpreter: Interpreter) -> Voice | None:
        return narrator.voice if (narrator := self._narrator(interpreter)) else None

    def _seat(self, claimed: str) -> None:
        seats = self.seats
        if seats.hands_over:
            seats.viewer = self._holder
            self._holder = side if self.game.waiting and (side := seats.next_viewer()) in seats.people else PUBLIC
            seats.viewer = self._holder if claimed == self._holder else PUBLIC

    def _play_on(self, seconds: float) -> bool:
        """Whether the bots have more to do."""
        until = time.monotonic() + seconds
        while not (self.seats.bot_is_asked and time.monotonic() >= until):
            if not self.seats.move_unasked():
                self.game.machine.pauses = 0  # or the looks of a page that is left open would count as an endless game
                return False
        return True

    def _move(self, move: Move, interpreter: Interpreter) -> None:
        game, view = self.game, self.seats.view
        question = (self._narrator(interpreter) or view).question()
        if move.do == "edit":
            game.edit(split_words(move.text or ""), view.editor())
        elif move.do == "cancel":
            game.lift(self.seats.side, move.text)
        elif move.do not in ("answer", "always") or question is None or self.seats.bot_is_asked:
            raise _refusal("the game is not waiting for that")
        elif move.text is None and isinstance(question.wants, Throw | FromCup):
            game.throw()
        else:
            try:
                value = question.read(move.text or "")
            except WordError as error:
                raise _refusal(error.message, error.fix) from None
            if move.do == "always" and isinstance(question.wants, OneOf | SomeOf):
                game.always(value, None)
            else:
                game.answer(value)

    def _undo(self, move: Move, interpreter: Interpreter) -> str:
        """What the players must first agree to take back, if anything."""
        seats, agreed = self.seats, move.agreed
        if agreed and self._undoer and seats.viewer == PUBLIC:
            seats.viewer = self._undoer
        plan, self._undoer = seats.undo_plan(), None
        if plan is None:
            raise _refusal(phrased(interpreter.catalogue, Phrase.NOTHING_TO_TAKE_BACK, {}))
        if plan.barrier and not agreed:
            if seats.hands_over:  # the other player must be able to look at the screen
                self._undoer, seats.viewer = seats.viewer, PUBLIC
            return (self._voice(interpreter) or in_english)(seats.consent_question(plan))
        self.game.go_back(plan.index, agreed=plan.barrier is not None)
        return ""

    @functools.cached_property
    def _sight_rules(self) -> list[Signature]:
        return sight_rules(self.game.start.project.book)

    def _sight(self, ends: tuple[str, ...], voice: Voice | None) -> SightLine:
        board = self.game.world.board
        if board is None or len(ends) != 2:
            raise _refusal("a sight line needs two hexes of a map")
        try:
            return sight(self.game.start.program, self.seats.view.world(), board, self._sight_rules, ends, voice)
        except MapError as error:
            raise _refusal(error.message) from None

    def _question(self, narrator: Narrator | None) -> controls.QuestionCard | None:
        question = None if self.seats.bot_is_asked else self.seats.view.question()
        return controls.card(question, narrator) if question else None

    def _position(self) -> str:
        """So that a page which is behind cannot answer a question that it has not seen. It tells nothing hidden."""
        view = self.seats.view
        # An undo and another move can leave the history as long as it was.
        lately = digest.digest(self.game.start, view.tail(_EVENTS_COMPARED), answers=True)
        seen = repr([view.length(), [in_english(each.message) for each in lately], self._question(None)])
        return hashlib.sha256(seen.encode()).hexdigest()[:16]

    def _seen(self, move: Move, interpreter: Interpreter, busy: bool, faults: Sequence[Diagnostic] = ()) -> GameSeen:
        game, seats, view = self.game, self.seats, self.seats.view
        start, failure, story = game.start, digest.failure(game), self._story(interpreter)
        narrator, voice = self._narrator(interpreter), self._voice(interpreter)
        log = story.log(move.whole_log) if story else _trace(view, move.whole_log)
        heading, verdict = narrator.heading() if narrator else None, digest.verdict(game)
        standing = (each for each in game.now.game.standing if each.side == seats.side and seats.viewer != PUBLIC)
        return GameSeen(
            at=self._position(),
            author=move.reader.author,
            title=interpreter.title(start.base.setup.title),
            heading=heading.text if heading else "",
            layers=[interpreter.title(layer.about.title) or layer.name for layer in start.program.schema.layers],
            bots=dict(seats.bots),
            viewer=seats.viewer,
            hand_to=self._holder if seats.hands_over and self._holder != seats.viewer else "",
            busy=busy,
            question=self._question(narrator),
            sequences=_sequences(view, voice),
            log=log.entries,
            log_is_cut=log.is_cut,
            tables=log.tables,
            scene=map_scene.scene(start.program, view.world(), view.markers(), move.drawn, voice, self._tallied),
            standing=[_standing(game, each, narrator) for each in standing],
            verdict=((narrator and narrator.verdict()) or in_english(verdict)) if verdict else None,
            faults=logs.faults(failure.diagnostics if failure else faults),
            notes=self.notes,
        )


def _trace(view: View, whole: bool) -> _Log:
    told = view.history() if whole else view.tail(_EVENTS_TOLD)
    lines = digest.digest(view.game.start, told, answers=True)
    return _Log(list(map(logs.line, lines)), len(told) < view.length())


def _standing(game: Game, standing: StandingAnswer, narrator: Narrator | None) -> StandingSeen:
    """A player is shown the question that it was given to, and the label that it had there."""
    stops = (each.stop for each in reversed(game.moments) if standing not in each.game.standing)
    pause = next(stops, None)
    if narrator is None or not isinstance(pause, Decision | Selection):
        return StandingSeen(standing.site.name, standing.prompt, option_word(standing.answer))
    question, voice = narrator.question_for(pause), narrator.voice
    labels = {each.value: each.label for each in question.wants.options} if isinstance(question.wants, OneOf) else {}
    answer = labels.get(standing.answer) or voice.value(standing.answer, ListOf(standing.type))
    return StandingSeen(standing.site.name, in_english(question.prompt), answer)


def _sequences(view: View, voice: Voice | None) -> list[list[PhaseSeen]]:
    """The phases of each sequence in progress, from the outermost in."""
    phases, latest = view.game.start.phases, view.last_phases()
    routines = [site.routine for site in reversed(view.game.machine.chain())] if view.game.waiting else []

    def phases_of(routine: str) -> Iterator[PhaseSeen]:
        for name, (*around, phase) in phases.items():
            if name == f"{routine}.{phase.name}":
                current = any(each is phase for each in phases[latest[routine].name])
                title = voice.title(name, phase.about) if voice else phase.about.title or phase.name.replace("_", " ")
                if not (voice and voice.schema.vocabulary.hides(name)):
                    yield PhaseSeen(title, phase.about.cites, len(around), current)

    return [list(phases_of(routine)) for routine in dict.fromkeys(routines) if routine in latest]
