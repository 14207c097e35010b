"""A game played at the host's own screen, alone or in a hot seat.

The page is sent one view only: that of the lone player, or in a hot seat that of the side that must act, once somebody
has said that they are that side. Until then it gets what every side may see.
"""

from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.formats import saves
from rulesdsl.formats.companions import Act, Proposal
from rulesdsl.play.breakdowns import correct, try_correction
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.workbench.play.amendments import typed_words
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.open_game import OpenGame
from rulesdsl.workbench.play.place import Place
from rulesdsl.workbench.play.queries import QUERIES
from rulesdsl.workbench.play.remarks import request_text, undo_text
from rulesdsl.workbench.play.replies import GameSeen
from rulesdsl.workbench.reader import Interpreter


class OneScreen(Place):
    def __init__(self, table: OpenGame, move: Move, interpreter: Interpreter) -> None:
        super().__init__(table, move, interpreter)
        # A screen that only watches must not have us roll for a player who throws their own dice.
        self.seats.own_dice = move.own_dice or (self.seats.own_dice and move.do in ("look", *QUERIES))
        self._sit()

    @property
    def viewer(self) -> str | None:
        return self.seats.viewer

    def _sit(self) -> None:
        seats, table = self.seats, self.table
        if seats.hands_over:
            seats.viewer = table.holder
            table.holder = side if self.game.waiting and (side := seats.next_viewer()) in seats.people else PUBLIC
            seats.viewer = table.holder if self.move.viewer == table.holder else PUBLIC

    def _play_on(self, seconds: float) -> bool:
        try:
            return self.table.play_on(seconds, at_screen=self.viewer)
        finally:
            self._sit()

    def _act(self) -> str:
        move, table = self.move, self.table
        asking, table.asking = table.asking, None
        if asking and move.agreed and self.viewer == PUBLIC:
            self.seats.viewer = asking[0]
        match move.do:
            case "undo":
                return self._undo()
            case "edit":
                return self._edit(typed_words(self.window, move.text or ""))
            case "refuse":
                if asking and len(self.seats.people) > 1:
                    table.note(table.remark(Act.REFUSED, "", proposal=asking[1]))
            case "cancel":
                table.cancel(self.window, self.seats.side, move.text)
            case _:
                table.answer(self.window, move)
        return ""

    def _leaving(self) -> str | None:
        """While the screen is nobody's, an undo is that of the player who has just left it."""
        return self.seats.last_chooser() if self.viewer == PUBLIC and not self.window.view.request() else None

    def _proposal(self, words: tuple[str, ...] | None) -> Proposal:
        side = self.seats.side or self.seats.last_chooser() or next(iter(self.seats.people), "")
        return Proposal(side, len(self.game.moments), words)

    def _ask(self, proposal: Proposal) -> None:
        self.table.asking = self.viewer, proposal
        if self.seats.hands_over:  # the other player must be able to look at the screen
            self.seats.viewer = PUBLIC

    def _undo(self) -> str:
        seats = self.seats
        seats.viewer = self._leaving() or seats.viewer
        plan = self._planned(seats.undo_plan())
        if plan.barrier and not self.move.agreed:
            self._ask(self._proposal(None))
            return undo_text(self.window, plan, seats.consent_question(plan))
        self.table.go_back(plan)
        return ""

    def _edit(self, words: tuple[str, ...]) -> str:
        proposal, is_shared = self._proposal(words), len(self.seats.people) > 1
        if is_shared and not self.move.agreed:
            try_correction(self.window.view, words)
            self._ask(proposal)
            return request_text(self.window, proposal)
        agreed = self.table.remark(Act.AGREED, "", proposal=proposal)
        correct(self.window.view, words)
        if is_shared:
            self.table.note(agreed)
        return ""

    def _chosen_at(self) -> int | None:
        """Against the computer. After an undo nothing is news."""
        if len(self.seats.people) != 1 or not self.seats.bots:
            return None
        for index, moment in reversed(list(enumerate(self.game.moments))):
            if moment.taken_back:
                break
            if isinstance(move := moment.move, saves.Chosen) and move.side == self.viewer and not move.standing:
                return index
        return None

    def _since(self) -> int | None:
        index = self._chosen_at()
        return None if index is None else self.window.teller.chronicle.start_of(index)

    def _seen(self, busy: bool = False, faults: Sequence[Diagnostic] = ()) -> GameSeen:
        holder = self.table.holder
        hand_to = holder if self.seats.hands_over and holder != self.viewer else ""
        return attrs.evolve(super()._seen(busy, faults), hand_to=hand_to, leaving=self._leaving())
