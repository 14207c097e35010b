"""Earlier positions of a game, as one side saw them."""

from collections.abc import Callable, Iterator

from rulesdsl.book.schema import Slot
from rulesdsl.engine.events import Answered, Changed, Entered, Event, Made, Returned
from rulesdsl.engine.pauses import Roll
from rulesdsl.engine.worlds import AUDIENCE, NOWHERE, RunWorld
from rulesdsl.kernel.world import HEX
from rulesdsl.play.corrections import slot_at
from rulesdsl.play.game import Game
from rulesdsl.play.telling.chronicle import Chronicle
from rulesdsl.play.views.side_view import asked_of


def _backwards(game: Game) -> Iterator[Event]:
    return (event for moment in reversed(game.moments) for event in reversed(moment.events))


def world_shown(game: Game, side: str | None) -> RunWorld:
    """The whole world from which a side's view is to be taken.

    Only the net effect of another side's `secret` block is ever seen, so until that ends, this is the world before it.
    """
    if side is None or game.audience in (None, side) or asked_of(game) == side:
        return game.world
    world = game.world.fork()
    for event in _backwards(game):
        if isinstance(event, Changed):
            world.revert(event)
            if event.cell == AUDIENCE and world[AUDIENCE] in (None, side):
                break
    return world


def world_before(chronicle: Chronicle, game: Game, stop: int) -> RunWorld:
    """The whole world as it was at one of the `stops`."""
    world, later = game.world.fork(), chronicle.now.time - chronicle.seen[stop].time + 1
    for _, event in zip(range(later), _backwards(game), strict=False):
        if isinstance(event, Changed):
            world.revert(event)
    return world


def stops(chronicle: Chronicle, game: Game, shows: Callable[[Slot], bool]) -> list[int]:
    """The places in `chronicle.seen` before which the position is worth a look: after a change, or a roll's outcome.

    They go by what the viewer saw alone, and not by where the game waited, which can tell what happened in secret. Each
    is at the start of a step or of a unit's move, since those events are never blanked and so have their true time.
    """
    jump = max(index for index, moment in enumerate(game.moments) if moment.move is None)
    found, has_changed, has_rolled = [], True, False
    for place in range(chronicle.start_of(jump), len(chronicle.seen)):
        event = chronicle.seen[place].event
        is_move = isinstance(event, Changed) and event.cell[0] == HEX and isinstance(event.old, str)
        if has_changed and (isinstance(event, Entered) or (is_move and event.site is not NOWHERE)):
            found.append(place)
            has_changed = has_rolled = False
        if isinstance(event, Answered) and isinstance(event.pause, Roll):
            has_rolled = True
        elif isinstance(event, Made) or (has_rolled and isinstance(event, Returned)):
            has_changed = True
        elif isinstance(event, Changed) and not has_changed:
            slot = slot_at(game.world, event.cell)
            has_changed = slot is not None and shows(slot)
    return found
