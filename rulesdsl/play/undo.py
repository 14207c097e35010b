"""How far an undo goes, and whether the other side must agree to it."""

import enum
from collections.abc import Container, Iterator

import attrs

from rulesdsl.engine.events import Changed, Said
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.formats import saves
from rulesdsl.play.game import Moment
from rulesdsl.play.named import slot_at
from rulesdsl.play.views import View


class Barrier(enum.StrEnum):
    ROLL = "a roll"
    DRAW = "a draw"
    REVEAL = "something that was revealed"
    OTHER_SIDE = "the other side's decision"


@attrs.frozen
class Undo:
    index: int  # of the moment to go back to
    barrier: Barrier | None  # the first one passed; later ones might tell what the other side did in secret


def plan_undo(view: View, side: str | None, sides: Container[str | None], own_dice: bool = False) -> Undo | None:
    """`side` asks to take back the last thing that a person typed for one of `sides`. None if there is nothing."""
    moments = view.game.moments
    for index in range(len(moments) - 1, 0, -1):
        if moments[index].move is None:  # what lies before a jump to a checkpoint cannot be played on from
            break
        if _typed(moments[index - 1], moments[index], sides, own_dice):
            barriers = (each for later in range(index, len(moments)) for each in _barriers(view, side, later))
            return Undo(index - 1, next(barriers, None))
    return None


def _typed(before: Moment, moment: Moment, sides: Container[str | None], own_dice: bool) -> bool:
    match moment.move:
        case saves.Chosen(side=side, standing=by_standing):
            return (side is None or side in sides) and not by_standing
        case saves.Always() | saves.Lifted():
            return getattr(before.stop, "side", None) in sides
        case saves.Rolled() | saves.Drawn() if not own_dice:
            return False
    return before.audience is None or before.audience in sides


def _barriers(view: View, side: str | None, index: int) -> Iterator[Barrier]:
    game = view.game
    moment = game.moments[index]
    match moment.move:
        case saves.Rolled():
            yield Barrier.ROLL
        case saves.Drawn():
            yield Barrier.DRAW
        case saves.Chosen(side=chooser) if chooser not in (None, side):
            yield Barrier.OTHER_SIDE
    for event in moment.events:
        if isinstance(event, Changed) and event.cell == AUDIENCE and event.new not in (None, side):
            yield Barrier.OTHER_SIDE
    for event in view.at(index):
        if event.site.span in game.stage.veils.telling:
            slot = slot_at(game.world, event.cell) if isinstance(event, Changed) else None
            if isinstance(event, Said) or (slot and not slot.secret and moment.audience is None):
                yield Barrier.REVEAL
