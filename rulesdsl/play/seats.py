"""Assigns each side of a game to a person or a bot, and makes the moves that need nobody."""

from collections.abc import Container, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.schema import Schema
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Manual, Roll, Selection
from rulesdsl.formats import saves
from rulesdsl.play.bots.answering import BOTS, LOOKAHEAD, bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.history import Moment
from rulesdsl.play.policies.random_answers import needs_players
from rulesdsl.play.undo import Undo, barrier_when_apart, consent_question, offers_in_passing, plan_undo
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.messages import Joined

PERSON = "person"


def check_side(schema: Schema, side: str) -> None:
    """Raises RulesError."""
    if side not in (sides := schema.sides.members):
        fix = did_you_mean(side, sides) or f"use {listing(sides, 'or')}"
        raise Code.UNKNOWN_NAME.error(f"the game has no side `{side}`", fix=fix)


def read_seats(schema: Schema, saved: Mapping[str, str], words: Sequence[str]) -> dict[str, str]:
    """Which sides are played by which bots, after `SIDE[=KIND]` words. Raises RulesError."""
    seats, kinds = dict(saved), [*BOTS, PERSON]
    for word in words:
        side, _, kind = word.partition("=")
        seats[side] = kind or LOOKAHEAD
    for side, kind in seats.items():
        check_side(schema, side)
        if kind not in kinds:
            raise Code.UNKNOWN_NAME.error(f"there is no bot called `{kind}`", fix=f"use {listing(kinds, 'or')}")
    return {side: kind for side, kind in seats.items() if kind != PERSON}


class Seats:
    """Mutable."""

    def __init__(self, game: Game, bots: Mapping[str, str], own_dice: bool) -> None:
        self.game = game
        self.bots = bots
        self.own_dice = own_dice
        self.people = [side for side in game.start.program.schema.sides.members if side not in bots]
        self.hands_over = len(self.people) > 1 and game.start.has_secrets
        self.viewer = self.people[0] if len(self.people) == 1 else PUBLIC if self.hands_over else None
        self.planned: set[int] = set()  # the moments that a plan led to after its first answer, which one undo passes
        self._views: dict[str | None, View] = {}

    def view_of(self, viewer: str | None) -> View:
        if viewer not in self._views:
            self._views[viewer] = View(self.game, viewer)
        return self._views[viewer]

    @property
    def view(self) -> View:
        return self.view_of(self.viewer)

    @property
    def side(self) -> str | None:
        """On whose behalf a command is given."""
        return self.viewer or asked_of(self.game)

    @property
    def bot_is_asked(self) -> bool:
        pause = self.game.waiting
        return isinstance(pause, Decision | Selection | Entry) and pause.side in self.bots

    def next_viewer(self) -> str:
        """In a hot seat. What is done by hand is done together; a roll or a fact is left to whoever is looking."""
        together = isinstance(self.game.waiting, Manual)
        return asked_of(self.game) or (PUBLIC if together else self.viewer or PUBLIC)

    def move_unasked(self) -> bool:
        """Make one move. False if a person is needed, or the game has stopped. Raises RulesError."""
        game, pause = self.game, self.game.waiting
        if pause is None:
            return False
        game.machine.count_pause()
        if isinstance(pause, Roll | Draw) and not self._throws_by_hand(game.now):
            game.throw()
        elif isinstance(pause, Decision | Selection | Entry) and pause.side in self.bots:
            game.answer(bot_answer(game, self.bots[str(pause.side)]))
        elif isinstance(pause, Decision | Selection) and (
            standing := next((each for each in reversed(game.now.game.standing) if each.answers(pause)), None)
        ):
            game.answer(standing.answer, by_standing=True)
        elif isinstance(pause, Fact | Manual) and asked_of(game) in (*self.bots, *([] if self.people else [None])):
            raise needs_players(game.start.project.book, pause)
        else:
            return False
        return True

    def _throws_by_hand(self, moment: Moment) -> bool:
        """Only at a real table is there a real cup to keep a secret draw from the one who types it."""
        start, pause = self.game.start, moment.stop
        hidden = isinstance(pause, Draw) and pause.site.span in start.secrets.telling and not start.terms.table
        return self.own_dice and bool(self.people) and moment.audience not in self.bots and not hidden

    def undo_plan(self) -> Undo | None:
        """Which of another player's decisions came last may be a secret, so then only one's own are taken back."""
        return self._plan_undo(self.view, self.side, [self.side] if self.hands_over else self.people)

    def undo_plan_apart(self, side: str) -> Undo | None:
        """For a player with a screen of their own."""
        plan = self._plan_undo(self.view_of(side), side, [side], passes_offers=len(self.people) > 1)
        if plan is None or plan.barrier or len(self.people) == 1:
            return plan
        return attrs.evolve(plan, barrier=barrier_when_apart(self.game.moments[plan.index + 1 :], side))

    def read_skipped(self) -> None:
        """A terminal overrides this, to show how far the reading has come."""
        self.game.read_skipped()

    def _plan_undo(
        self, view: View, side: str | None, sides: Container[str | None], passes_offers: bool = False
    ) -> Undo | None:
        def back_past(planned: set[int]) -> Undo | None:
            offers = offers_in_passing(self.game) if passes_offers else set()
            return plan_undo(view, side, sides, self._throws_by_hand, planned | offers)

        whole = back_past(self.planned) if self.planned else None
        plan = whole if whole and not whole.barrier else back_past(set())
        if plan is None and self.game.unread:
            self.read_skipped()
            return back_past(set())
        return plan

    def last_chooser(self) -> str | None:
        """The person who last decided something."""
        moves = (each.move for each in reversed(self.game.moments))
        sides = (each.side for each in moves if isinstance(each, saves.Chosen) and not each.standing)
        return next((side for side in sides if side in self.people), None)

    def consent_question(self, undo: Undo) -> Joined:
        """The other player reads it too, so it tells only what both have seen."""
        return consent_question(self.view_of(PUBLIC) if self.hands_over else self.view, undo, self.own_dice)
