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
from rulesdsl.book.schema import Signature
from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.formats.save_files import SaveFile, Unsaved
from rulesdsl.formats.saves import Sources
from rulesdsl.formats.typed_values import WordError, split_words
from rulesdsl.kernel.board import MapError
from rulesdsl.play.game import Game
from rulesdsl.play.log import digest
from rulesdsl.play.questions.question import FromCup, OneOf, SomeOf, Throw
from rulesdsl.play.seats import Seats
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.values import option_word
from rulesdsl.workbench import controls, logs, map_scene
from rulesdsl.workbench.sight_lines import SightLine, sight, sight_rules

_SLICE = 0.25  # seconds of the bots' play between two looks at the game
_EVENTS_TOLD = 4_000
_EVENTS_COMPARED = 500


@attrs.frozen(kw_only=True)
class Move:
    game: str  # the name of its save
    do: str = "look"
    text: str | None = None  # an answer, or None to have us roll or draw; or the words of an edit
    at: str = ""  # the position that the page was showing
    viewer: str = ""  # who says that they are looking
    own_dice: bool = False
    agreed: bool = False
    whole_log: bool = False
    drawn: str = ""
    ends: tuple[str, ...] = ()  # of a sight line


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
    title: str
    layers: Sequence[str]
    bots: Mapping[str, str]
    viewer: str | None
    hand_to: str  # in a hot seat, the side that should be looking
    busy: bool  # the bots have more to do
    question: controls.QuestionCard | None
    sequences: Sequence[Sequence[PhaseSeen]]
    log: Sequence[logs.LogEntry]
    log_is_cut: bool
    scene: map_scene.Scene
    standing: Sequence[StandingSeen]
    verdict: str | None
    faults: Sequence[logs.Problem]
    notes: Sequence[str]
    stale: bool | None = None  # the page was behind, so its move was not made
    barrier: str | None = None  # what the players must agree to, before an undo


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

    def handle(self, move: Move) -> GameSeen | SightLine:
        """Raises RulesError, and then the game is as it was, unless that is Unsaved."""
        # A screen that only watches must not have us roll for a player who throws their own dice.
        self.seats.own_dice = move.own_dice or (self.seats.own_dice and move.do in ("look", "sight"))
        self._seat(move.viewer)
        if move.do == "sight":
            return self._sight(move.ends)
        if move.do not in ("look", "on"):
            if move.at != self._position(self._question()):
                return attrs.evolve(self._seen(move, False), stale=True)
            if move.do == "undo" and (barrier := self._undo(move.agreed)):
                return attrs.evolve(self._seen(move, False), barrier=barrier)
            if move.do != "undo":
                self._move(move)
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
        return self._seen(move, busy, faults)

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

    def _move(self, move: Move) -> None:
        game, view = self.game, self.seats.view
        question = view.question()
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

    def _undo(self, agreed: bool) -> str:
        """What the players must first agree to take back, if anything."""
        seats = self.seats
        if agreed and self._undoer and seats.viewer == PUBLIC:
            seats.viewer = self._undoer
        plan, self._undoer = seats.undo_plan(), None
        if plan is None:
            raise _refusal("there is nothing to take back")
        if plan.barrier and not agreed:
            if seats.hands_over:  # the other player must be able to look at the screen
                self._undoer, seats.viewer = seats.viewer, PUBLIC
            return in_english(seats.consent_question(plan))
        self.game.go_back(plan.index, agreed=plan.barrier is not None)
        return ""

    @functools.cached_property
    def _sight_rules(self) -> list[Signature]:
        return sight_rules(self.game.start.project.book)

    def _sight(self, ends: tuple[str, ...]) -> SightLine:
        board = self.game.world.board
        if board is None or len(ends) != 2:
            raise _refusal("a sight line needs two hexes of a map")
        try:
            return sight(self.game.start.program, self.seats.view.world(), board, self._sight_rules, ends)
        except MapError as error:
            raise _refusal(error.message) from None

    def _question(self) -> controls.QuestionCard | None:
        question = None if self.seats.bot_is_asked else self.seats.view.question()
        return controls.card(question) if question else None

    def _position(self, question: controls.QuestionCard | None) -> str:
        """So that a page which is behind cannot answer a question that it has not seen. It tells nothing hidden."""
        view = self.seats.view
        # An undo and another move can leave the history as long as it was.
        lately = digest.digest(self.game.start, view.tail(_EVENTS_COMPARED), answers=True)
        seen = repr([view.length(), [in_english(each.message) for each in lately], question])
        return hashlib.sha256(seen.encode()).hexdigest()[:16]

    def _seen(self, move: Move, busy: bool, faults: Sequence[Diagnostic] = ()) -> GameSeen:
        game, seats, view = self.game, self.seats, self.seats.view
        start, failure, question = game.start, digest.failure(game), self._question()
        told = view.history() if move.whole_log else view.tail(_EVENTS_TOLD)
        standing = (each for each in game.now.game.standing if each.side == seats.side and seats.viewer != PUBLIC)
        return GameSeen(
            at=self._position(question),
            title=start.base.setup.title,
            layers=[layer.about.title or layer.name for layer in start.program.schema.layers],
            bots=dict(seats.bots),
            viewer=seats.viewer,
            hand_to=self._holder if seats.hands_over and self._holder != seats.viewer else "",
            busy=busy,
            question=question,
            sequences=_sequences(view),
            log=[logs.line(each) for each in digest.digest(start, told, answers=True)],
            log_is_cut=len(told) < view.length(),
            scene=map_scene.scene(start.program, view.world(), view.markers(), move.drawn, self._tallied),
            standing=[StandingSeen(each.site.name, each.prompt, option_word(each.answer)) for each in standing],
            verdict=in_english(verdict) if (verdict := digest.verdict(game)) else None,
            faults=logs.faults(failure.diagnostics if failure else faults),
            notes=self.notes,
        )


def _sequences(view: View) -> list[list[PhaseSeen]]:
    """The phases of each sequence in progress, from the outermost in."""
    phases, latest = view.game.start.phases, view.last_phases()
    routines = [site.routine for site in reversed(view.game.machine.chain())] if view.game.waiting else []

    def phases_of(routine: str) -> Iterator[PhaseSeen]:
        for name, (*around, phase) in phases.items():
            if name == f"{routine}.{phase.name}":
                current = any(each is phase for each in phases[latest[routine].name])
                yield PhaseSeen(
                    phase.about.title or phase.name.replace("_", " "), phase.about.cites, len(around), current
                )

    return [list(phases_of(routine)) for routine in dict.fromkeys(routines) if routine in latest]
