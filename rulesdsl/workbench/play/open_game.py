"""An open game. It is its save and that file's companion, so a restart loses nothing."""

import time

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.engine.pauses import Decision, Draw, Roll
from rulesdsl.formats import companions
from rulesdsl.formats.companions import Act, Companion, Proposal, Remark
from rulesdsl.formats.save_files import SaveFile
from rulesdsl.formats.saves import Sources
from rulesdsl.formats.typed_values import WordError
from rulesdsl.play.game import Game
from rulesdsl.play.needless_choices import skip_needless
from rulesdsl.play.previews.plans import Plan
from rulesdsl.play.questions.question import FromCup, OneOf, SomeOf, Throw
from rulesdsl.play.seats import Seats
from rulesdsl.play.telling import standing
from rulesdsl.play.undo import Undo
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.project.safe_write import write_private
from rulesdsl.wording.catalogue import UNTRANSLATED
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench import map_scene
from rulesdsl.workbench.play import orders
from rulesdsl.workbench.play.amendments import amendments
from rulesdsl.workbench.play.game_log import Log
from rulesdsl.workbench.play.kept_plans import KeptPlans
from rulesdsl.workbench.play.moves import ANSWERS, ORDERS, Move
from rulesdsl.workbench.play.remarks import words_seen
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.reader import Interpreter

PLAIN = Interpreter(author=True, catalogue=UNTRANSLATED)  # for what nobody reads

_MOST_WINDOWS = 24


def _turns_from(halted: Plan, window: Window) -> bool:
    """Whether to answer now is to give up the rest of a move, and not only to deal with what has halted it."""
    pause, previews = window.view.request(), window.previews()
    return bool((isinstance(pause, Decision) and pause.draft) or (previews and previews.resumed(halted)))


class OpenGame:
    """Mutable, and for one thread at a time."""

    def __init__(self, game: Game, save_file: SaveFile, sources: Sources, notes: list[str]) -> None:
        self.game, self.save_file, self.sources, self.notes = game, save_file, sources, notes
        waits_for_dice = len(game.moments) > 1 and isinstance(game.waiting, Roll | Draw)
        self.seats = Seats(game, game.start.terms.bots, own_dice=waits_for_dice)
        self.holder = PUBLIC  # in a hot seat, the side that a roll or a fact is left to
        self.asking: tuple[str | None, Proposal] | None = None  # and what awaits consent, after its viewer
        self.told: dict[Window, tuple[object, Log]] = {}  # each window's last log, after what it was made from
        self._tallied = map_scene.tallied_fields(game.start.project.book)
        self._windows: dict[tuple[str | None, Interpreter], Window] = {}
        self._stamp: tuple[int, ...] = ()
        self.companion = Companion()  # as of the last `refresh`
        self.plans = KeptPlans(self.seats, self.window)

    def window(self, side: str | None, interpreter: Interpreter = PLAIN) -> Window:
        if (side, interpreter) not in self._windows:
            if len(self._windows) >= _MOST_WINDOWS:  # each edit of a catalogue makes more
                self._windows, self.told = {}, {}
            self._windows[side, interpreter] = Window(self.seats.view_of(side), interpreter, self._tallied)
        return self._windows[side, interpreter]

    # The companion

    def refresh(self) -> None:
        """The host may have deleted or restored it. Raises RulesError."""
        if (stamp := companions.stamp(companions.path_of(self.save_file.path))) != self._stamp:
            self.companion, self._stamp = companions.read_companion(self.save_file.path), stamp
            self.plans.kept = self.companion.plans

    def keep(self, companion: Companion) -> None:
        """Raises RulesError, and then changes nothing."""
        if companion != self.companion:
            path = companions.path_of(self.save_file.path)
            write_private(path, companions.companion_bytes(companion))
            self.companion, self._stamp = companion, companions.stamp(path)

    def remark(self, act: Act, side: str, text: str = "", proposal: Proposal | None = None) -> Remark:
        window, words, game = self.window(PUBLIC), proposal and proposal.words, self.game
        shown = tuple(words_seen(window, words)) if words else ()
        changes, undos = amendments(window, words, shown) if words else (), len(game.now.taken_back)
        return Remark(act, side, len(game.moments), int(time.time()), text, proposal, shown, changes, undos)

    def note(self, remark: Remark) -> None:
        """One about a proposal closes it."""
        before = self.companion
        proposal = None if remark.proposal or remark.act is Act.RESIGNED else before.proposal
        self.keep(attrs.evolve(before, remarks=(*before.remarks, remark), proposal=proposal))

    # The game

    def answer(self, window: Window, move: Move) -> None:
        """Raises RulesError, and then the game is as it was, unless that is Unsaved."""
        game, question = self.game, (window.narrator or window.view).question()
        if move.do not in ANSWERS or question is None or self.seats.bot_is_asked:
            raise window.refusal(SeatPhrase.NOT_AWAITED)
        if move.do in ORDERS:
            self.plans.begin(orders.plan_for(window, move, self.plans.halted(question.side)), window.side)
            return
        if move.text is None and isinstance(question.wants, Throw | FromCup):
            game.throw()
            return
        try:
            value = question.read(move.text or "")
        except WordError as error:
            raise Code.USAGE.error(error.message, fix=error.fix) from None
        if (halted := self.plans.halted(question.side)) and _turns_from(halted, window):
            self.plans.drop(question.side)
        if move.do == "always" and isinstance(question.wants, OneOf | SomeOf):
            if move.until not in (None, *standing.limits(window.teller)):
                raise window.refusal(SeatPhrase.NOT_AWAITED)
            game.always(value, move.until, narrow=not move.for_any)
        else:
            game.answer(value)

    def cancel(self, window: Window, side: str | None, step: str | None) -> None:
        """A standing answer. Raises RulesError."""
        if not (self.game.waiting and any(each.side == side for each in self.game.now.game.standing)):
            raise window.refusal(SeatPhrase.NOT_AWAITED)
        self.game.lift(side, step)

    def moved_back(self, remark: Remark, plan: Undo) -> Remark:
        """As it will stand after an undo: in its place among the lines that tell of undos."""
        if remark.moment <= plan.index:
            return remark
        passed = sum(len(each.taken_back) for each in self.game.moments[plan.index : remark.moment - 1])
        return attrs.evolve(remark, moment=plan.index + 1, undos=passed + (remark.undos or 0))

    def go_back(self, plan: Undo) -> None:
        """Remarks are never taken back, and the line that tells of the undo is news to everybody."""
        remarks = tuple(self.moved_back(each, plan) for each in self.companion.remarks)
        self.game.go_back(plan.index, agreed=plan.barrier is not None)
        self.plans.take_back()
        before, moments = self.companion, len(self.game.moments)
        seats = {
            side: attrs.evolve(seat, left_at=moments, left_short=1)
            for side, seat in before.seats.items()
            if seat.left_at >= moments
        }
        self.keep(attrs.evolve(before, remarks=remarks, seats={**before.seats, **seats}, proposal=None, plans={}))

    def play_on(self, seconds: float, at_screen: str | None = None) -> bool:
        """Makes the moves that need nobody. Gives whether the bots have more to do. Raises RulesError.

        `at_screen` is the side that has a hot seat's screen to itself.
        """
        until, seats = time.monotonic() + seconds, self.seats

        def move() -> bool:
            return seats.move_unasked() or skip_needless(self.game, lambda it: not seats.hands_over or it == at_screen)

        def up_to_a_bot() -> None:
            while not seats.bot_is_asked and move():
                pass

        try:
            while not (seats.bot_is_asked and time.monotonic() >= until):
                if not (move() or self.plans.go_on(up_to_a_bot)):
                    # Or the looks of a page that is left open would count as an endless game.
                    self.game.machine.pauses = 0
                    return False
            return True
        finally:
            if self.companion.seats:
                self.keep(attrs.evolve(self.companion, plans=self.plans.kept))
