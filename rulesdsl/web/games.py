"""The games in progress. Each is its save file, so a restart loses nothing, and `rulesdsl play` can go on with it.

A page is sent one view only: that of the lone player, or in a hot seat that of the side that must act, once somebody
has said that they are that side. Until then it gets what every side may see.
"""

import functools
import hashlib
import json
import threading
import time

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.book.schema import Signature
from rulesdsl.engine.events import Entered, Event
from rulesdsl.engine.pauses import Decision, Draw, Roll, Selection
from rulesdsl.formats.saves import Sources
from rulesdsl.formats.saves_on_disk import Journal
from rulesdsl.formats.words import WordError, split
from rulesdsl.kernel.board import MapError
from rulesdsl.play import story
from rulesdsl.play.answers import option_word, read_answer
from rulesdsl.play.game import Game
from rulesdsl.play.seats import Seats
from rulesdsl.play.views import PUBLIC, View
from rulesdsl.web import forms, logs, scenes
from rulesdsl.web.forms import Json

_SLICE = 0.25  # seconds of the bots' play between two looks at the game
_EVENTS_TOLD = 4_000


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


def _refusal(message: str, fix: str = "") -> RulesError:
    return RulesError(Diagnostic(message, fix=fix))


class Table:
    """One open game. Mutable; whoever uses it holds its `lock`."""

    def __init__(self, game: Game, journal: Journal, sources: Sources, notes: list[str]) -> None:
        self.game, self.journal, self.sources, self.notes = game, journal, sources, notes
        self.seats = Seats(game, game.stage.terms.bots, own_dice=False)
        self.lock = threading.Lock()
        self._tallied = scenes.tallied_fields(game.stage.project.book)
        self._holder = PUBLIC  # in a hot seat, the side that a roll or a fact is left to

    def handle(self, move: Move) -> Json:
        """Raises RulesError, and then the game is as it was."""
        self.seats.own_dice = move.own_dice
        self._seat(move.viewer)
        if move.do == "sight":
            return self._sight(move.ends)
        if move.do not in ("look", "on"):
            if move.at != self._position():
                return self._seen(move, False) | {"stale": True}
            if move.do == "undo" and (barrier := self._undo(move.agreed)):
                return self._seen(move, False) | {"barrier": barrier}
            if move.do != "undo":
                self._move(move)
            self.game.machine.pauses = 0
        try:
            busy = self._play_on(0 if move.do == "look" else _SLICE)
        finally:
            self.journal.settle()
        self._seat(move.viewer)
        return self._seen(move, busy)

    def _seat(self, claimed: str) -> None:
        seats = self.seats
        if seats.hands_over:
            seats.viewer = self._holder
            self._holder = seats.next_viewer() if self.game.waiting else PUBLIC
            seats.viewer = self._holder if claimed == self._holder else PUBLIC

    def _play_on(self, seconds: float) -> bool:
        """Whether the bots have more to do."""
        until = time.monotonic() + seconds
        while not (self.seats.bot_is_asked and time.monotonic() >= until):
            if not self.seats.move_unasked():
                return False
        return True

    def _move(self, move: Move) -> None:
        game, view = self.game, self.seats.view
        pause, whole = view.question(), game.waiting
        if move.do == "edit":
            game.edit([word for word in split(move.text or "", " ") if word], view.world())
        elif move.do == "cancel":
            game.lift(self.seats.side, move.text)
        elif move.do not in ("answer", "always") or pause is None or whole is None or self.seats.bot_is_asked:
            raise _refusal("the game is not waiting for that")
        elif move.text is None and isinstance(pause, Roll | Draw):
            game.throw()
        else:
            unseen_cup = isinstance(pause, Draw) and not pause.items
            try:
                value = read_answer(whole if unseen_cup else pause, move.text or "", view.world())
            except WordError as error:
                raise _refusal(*(["that is not in there"] if unseen_cup else [error.message, error.fix])) from None
            if move.do == "always" and isinstance(pause, Decision | Selection):
                game.always(value, None)
            else:
                game.answer(value)

    def _undo(self, agreed: bool) -> str:
        """What the players must first agree to take back, if anything."""
        plan = self.seats.undo_plan()
        if plan is None:
            raise _refusal("there is nothing to take back")
        if plan.barrier and not agreed:
            return plan.barrier
        self.game.go_back(plan.index, agreed=plan.barrier is not None)
        return ""

    @functools.cached_property
    def _sight_rules(self) -> list[Signature]:
        return scenes.sight_rules(self.game.stage.project.book)

    def _sight(self, ends: tuple[str, ...]) -> Json:
        board = self.game.world.board
        if board is None or len(ends) != 2:
            raise _refusal("a sight line needs two hexes of a map")
        try:
            return scenes.sight(self.game.stage.program, self.seats.view.world(), board, self._sight_rules, ends)
        except MapError as error:
            raise _refusal(error.message) from None

    def _question(self) -> Json | None:
        view = self.seats.view
        pause = None if self.seats.bot_is_asked else view.question()
        return forms.question(pause, view.world()) if pause else None

    def _position(self) -> str:
        """So that a page which is behind cannot answer a question that it has not seen. It tells nothing hidden."""
        seen = json.dumps([len(self.seats.view.history()), self._question()])
        return hashlib.sha256(seen.encode()).hexdigest()[:16]

    def _seen(self, move: Move, busy: bool) -> Json:
        game, seats, view = self.game, self.seats, self.seats.view
        stage, history, failure = game.stage, view.history(), story.failure(game)
        told = history if move.whole_log else history[-_EVENTS_TOLD:]
        return {
            "at": self._position(),
            "title": stage.start.setup.title,
            "layers": [layer.about.title or layer.name for layer in stage.program.schema.layers],
            "bots": dict(seats.bots),
            "viewer": seats.viewer,
            "handTo": self._holder if seats.hands_over and self._holder != seats.viewer else "",
            "busy": busy,
            "question": self._question(),
            "sequences": _sequences(view, history),
            "log": [logs.line(each) for each in story.story(stage, told, answers=True)],
            "logIsCut": len(told) < len(history),
            "scene": scenes.scene(stage.program, view.world(), view.markers(), move.drawn, self._tallied),
            "standing": [
                {"step": each.site.name, "prompt": each.prompt, "answer": option_word(each.answer)}
                for each in game.now.standing
                if each.side == seats.side
            ],
            "verdict": story.verdict(game),
            "faults": logs.faults(failure.diagnostics if failure else ()),
            "notes": self.notes,
        }


def _sequences(view: View, history: list[Event]) -> list[list[Json]]:
    """The phases of each sequence in progress, from the outermost in."""
    phases = view.game.stage.phases
    latest: dict[str, str] = {}
    routines = [site.routine for site in reversed(view.game.machine.chain())] if view.game.waiting else []
    routines = [name for name in dict.fromkeys(routines) if any(each.startswith(f"{name}.") for each in phases)]
    for event in reversed(history):
        if type(event) is Entered and event.site.name in phases and event.site.routine in routines:
            latest.setdefault(event.site.routine, event.site.name)
            if len(latest) == len(routines):
                break
    return [
        [
            {
                "title": path[-1].about.title or path[-1].name.replace("_", " "),
                "cites": path[-1].about.cites,
                "depth": len(path) - 1,
                "current": any(each is path[-1] for each in phases[latest[routine]]),
            }
            for name, path in phases.items()
            if name == f"{routine}.{path[-1].name}"
        ]
        for routine in routines
        if routine in latest
    ]
