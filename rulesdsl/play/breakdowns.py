"""Run-time errors in a game: what a player is told of one, and refusing a correction that would cause one."""

from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.play.game import Game
from rulesdsl.play.log.digest import failure
from rulesdsl.play.views.side_view import View
from rulesdsl.wording.seat_phrases import SeatPhrase


@attrs.frozen
class Breakdown:
    rule: str  # its title and citations
    cause: str

    @property
    def phrase(self) -> SeatPhrase:
        """It has a hole for the rule."""
        return SeatPhrase.BROKE_DOWN_IN if self.rule else SeatPhrase.BROKE_DOWN


def breakdown(game: Game, side: str | None, fault: Diagnostic) -> Breakdown:
    """The cause may quote any value, and the rule may lie in another side's `secret` block. Each is then empty."""
    if side is None or not game.start.has_secrets:
        return Breakdown(fault.within, fault.message)
    return Breakdown(fault.within if game.audience in (None, side) else "", "")


def try_correction(view: View, words: Sequence[str]) -> None:
    """On a copy of the game. Raises RulesError if the words are wrong, or if the rules would fail at once."""
    trial = view.game.fork()
    trial.edit(words, view.editor())
    if failed := failure(trial):
        told = breakdown(trial, view.side, failed.diagnostics[0])
        raise Code.USAGE.error(
            "the rules could not go on after that correction, so it has not been made",
            notes=tuple(filter(None, (told.rule and f"They would stop in {told.rule}.", told.cause))),
            fix="finish or take back the action in progress, and then correct the position",
        )


def correct(view: View, words: Sequence[str]) -> None:
    """As the viewer. Raises RulesError, and then changes nothing."""
    try_correction(view, words)
    view.game.edit(words, view.editor())
