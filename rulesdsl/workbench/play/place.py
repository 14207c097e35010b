"""A place from which a game is played or watched. It decides whose view a page gets, and what the page may do."""

import abc
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.formats.companions import Act
from rulesdsl.formats.save_files import Unsaved
from rulesdsl.play.breakdowns import breakdown
from rulesdsl.play.log import digest
from rulesdsl.play.undo import Undo
from rulesdsl.play.views.side_view import asked_of
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import phrased
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.digests import digest_of
from rulesdsl.workbench.play import game_log
from rulesdsl.workbench.play.game_log import Inset, Log
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.open_game import OpenGame
from rulesdsl.workbench.play.orders import orders_seen
from rulesdsl.workbench.play.queries import QUERIES
from rulesdsl.workbench.play.remarks import remark_place, remark_text, resignation_text
from rulesdsl.workbench.play.replies import BreakdownSeen, GameSeen, sequences_seen, standing_offers, standing_seen
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.reader import Interpreter

_SLICE = 0.25  # seconds of the bots' play between two looks at the game
_MOST_NEWS = 20_000  # events that are told unasked to a player who has been away


class Place(abc.ABC):
    """It serves one request."""

    def __init__(self, table: OpenGame, move: Move, interpreter: Interpreter) -> None:
        self.table, self.move, self.interpreter = table, move, interpreter
        self.game, self.seats = table.game, table.seats

    @property
    @abc.abstractmethod
    def viewer(self) -> str | None: ...

    @abc.abstractmethod
    def _act(self) -> str:
        """Makes the move, or gives what must first be agreed to. Raises RulesError."""

    @property
    def window(self) -> Window:
        return self.table.window(self.viewer, self.interpreter)

    def handle(self) -> object:
        """Raises RulesError, and then the game is as it was, unless that is Unsaved."""
        do = self.move.do
        if self.move.whole_log or do == "past":
            self.game.read_skipped()
        if do in QUERIES:
            return QUERIES[do](self.window, self.move)
        if do not in ("look", "on"):
            if self.move.at != self._position():
                return attrs.evolve(self._seen(), stale=True)
            if barrier := self._act():
                return attrs.evolve(self._seen(), barrier=barrier)
            self.game.machine.pauses = 0
        busy, faults = False, list[Diagnostic]()
        try:
            busy = self._play_on(0 if do == "look" else _SLICE)
        except Unsaved:
            raise
        except RulesError as error:  # the move stands, and the players must see the game to take it back
            faults += error.diagnostics
        self.table.save_file.settle()
        return self._seen(busy, faults)

    def mark(self) -> str:
        """It changes when what the viewer sees does, and not otherwise, since a page is woken by it."""
        remarks = sum(each.act is not Act.MESSAGE or self.viewer != PUBLIC for each in self.table.companion.remarks)
        is_on, has_failed = self.game.waiting is not None, digest.failure(self.game) is not None
        return digest_of((self._position(), self.viewer, self.awaited(), remarks, is_on, has_failed))

    def awaited(self) -> list[str]:
        if self.game.waiting is None or self.table.companion.resigned:
            return []
        return [side for side in self.seats.people if asked_of(self.game) in (None, side)]

    def verdict(self) -> str | None:
        window, verdict = self.window, digest.verdict(self.game)
        if side := self.table.companion.resigned:
            return resignation_text(window, side)
        return ((window.narrator and window.narrator.verdict()) or in_english(verdict)) if verdict else None

    def _position(self) -> str:
        return self.table.window(self.viewer).position()

    def _play_on(self, seconds: float) -> bool:
        return self.table.play_on(seconds)

    def _planned(self, plan: Undo | None) -> Undo:
        if plan is None:
            raise Code.USAGE.error(phrased(self.interpreter.catalogue, Phrase.NOTHING_TO_TAKE_BACK, {}))
        return plan

    # What is sent

    @property
    def _shows_source(self) -> bool:
        """Whether a run-time error is sent whole."""
        return self.move.reader.author

    def _insets(self) -> Iterator[Inset]:
        window = self.window
        for each in self.table.companion.remarks:
            if text := remark_text(window, each):
                tone = "message" if each.act is Act.MESSAGE else "remark"
                yield remark_place(window, each), logs.LogEntry(0, tone, text, ())

    def _chosen_at(self) -> int | None:
        """The moment of the viewer's last choice, if the log is to find where their news begin."""
        return None

    def _since(self) -> int | None:
        """How much of the log the viewer had seen when they last moved, if there is more."""
        return None

    def _log_start(self) -> int:
        usual, since = game_log.usual_start(self.window), self._since()
        return usual if since is None else max(min(usual, since), usual - _MOST_NEWS)

    def _log(self) -> Log:
        """A page looks often, so the log is kept until there is more to tell."""
        window, start = self.window, 0 if self.move.whole_log else self._log_start()
        made_from, kept = (self.game.now, self.table.companion, start), self.table.told.get(window)
        if kept is None or kept[0] != made_from:
            log = game_log.log_of(window, start, len(window.teller.chronicle.seen), self._insets(), self._chosen_at())
            kept = self.table.told[window] = made_from, log
        return kept[1]

    def _question(self) -> controls.QuestionCard | None:
        question = None if self.seats.bot_is_asked else self.window.view.question()
        if question is None:
            return None
        card, previews = controls.card(question, self.window.narrator), self.window.previews()
        if previews is None or self.window.narrator is None:
            return card
        return controls.with_costs(card, previews.costs(), previews.finished())

    def _breakdown(self, fault: Diagnostic) -> BreakdownSeen:
        told = breakdown(self.game, self.viewer, fault)
        return BreakdownSeen(self.window.say(told.phrase, rule=told.rule), told.cause)

    def _seen(self, busy: bool = False, faults: Sequence[Diagnostic] = ()) -> GameSeen:
        game, window, interpreter, log = self.game, self.window, self.interpreter, self._log()
        faults = failure.diagnostics if (failure := digest.failure(game)) else faults
        own = asked_of(game) if self.viewer is None else self.viewer
        question = self._question()
        previews = window.previews() if question else None
        return GameSeen(
            at=self._position(),
            mark=self.mark(),
            author=self.move.reader.author,
            title=interpreter.title(game.start.base.setup.title),
            heading=window.heading(),
            layers=[interpreter.title(each.about.title) or each.name for each in game.start.program.schema.layers],
            bots=dict(self.seats.bots),
            viewer=self.viewer,
            awaited=self.awaited(),
            busy=busy,
            question=question,
            orders=orders_seen(previews, self.table.plans.halted(own)) if previews else None,
            may_stand=standing_offers(window) if previews else None,
            sequences=sequences_seen(window),
            log=log.entries,
            log_is_cut=log.is_cut or game.unread is not None,
            since=self._since() if any(each.tone == "since" for each in log.entries) else None,
            tables=log.tables,
            scene=window.scene(self.move.drawn),
            standing=[standing_seen(window, each) for each in game.now.game.standing if each.side == own],
            verdict=self.verdict(),
            faults=logs.faults(faults if self._shows_source else ()),
            breakdown=self._breakdown(faults[0]) if faults else None,
            notes=self.table.notes,
        )
