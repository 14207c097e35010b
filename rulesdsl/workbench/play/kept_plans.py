"""The plans that are under way in an open game. A side has one at most, which goes on whenever it is asked."""

import json
from collections.abc import Callable, Mapping

import attrs
import cattrs

from rulesdsl.formats.companions import KeptPlan
from rulesdsl.play.previews.plans import Plan, Status, carry_out
from rulesdsl.play.seats import Seats
from rulesdsl.play.views.side_view import asked_of
from rulesdsl.workbench.play.window import Window


class KeptPlans:
    """Mutable. A plan's place is kept by the moment, since a long game reopens without its early events."""

    def __init__(self, seats: Seats, window_of: Callable[[str | None], Window]) -> None:
        self._seats, self._game, self._window_of = seats, seats.game, window_of
        self._first = 0  # the moment that the latest plan's first answer leads to
        self.kept: Mapping[str, KeptPlan] = {}  # by side

    def begin(self, plan: Plan, viewer: str | None) -> None:
        self._keep(plan, viewer, is_halted=False)
        self._first = len(self._game.moments)

    def take_back(self) -> None:
        """After an undo."""
        self.kept = {}
        self._seats.planned = {each for each in self._seats.planned if each < len(self._game.moments)}

    def drop(self, side: str | None) -> None:
        self.kept = {each: kept for each, kept in self.kept.items() if each != (side or "")}

    def halted(self, side: str | None) -> Plan | None:
        kept = self.kept.get(side or "")
        return self._plan(kept) if kept and kept.is_halted else None

    def go_on(self, play_on: Callable[[], None]) -> bool:
        """With that of the side that is asked. Gives whether the game has moved. Raises RulesError."""
        side, before = asked_of(self._game), len(self._game.moments)
        kept = self.kept.get(side or "")
        if kept is None or kept.is_halted:
            return False
        self.drop(side)
        if plan := self._plan(kept):
            progress = carry_out(plan, self._window_of(kept.viewer).view, play_on)
            if progress.rest:
                self._keep(progress.rest, kept.viewer, progress.status is Status.HALTED)
        self._seats.planned |= set(range(before, len(self._game.moments))) - {self._first}
        return len(self._game.moments) > before

    def _keep(self, plan: Plan, viewer: str | None, is_halted: bool) -> None:
        view = self._window_of(viewer).view
        text = json.dumps(cattrs.unstructure(attrs.evolve(plan, seen=0, undos=0)))
        kept = KeptPlan(text, viewer, len(view.game.moments), view.length() - plan.seen, is_halted)
        self.kept = {**self.kept, plan.side or "": kept}

    def _plan(self, kept: KeptPlan) -> Plan | None:
        """None if it is damaged, or is from further on than the save."""
        window = self._window_of(kept.viewer)
        try:
            plan = cattrs.structure(json.loads(kept.plan), Plan)
        except (ValueError, TypeError, cattrs.BaseValidationError):
            return None
        if kept.moment > len(window.game.moments):
            return None
        seen = window.teller.chronicle.start_of(kept.moment) - kept.short
        return attrs.evolve(plan, seen=seen, undos=len(window.view.undos()))
