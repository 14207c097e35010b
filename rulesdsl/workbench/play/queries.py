"""What any page may ask about its game, from any seat. A query changes nothing, and reads only through its window.

To add one, add a row to QUERIES, and any field that it needs to `Move`.
"""

import bisect
import itertools
from collections.abc import Callable, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.kernel.board import MapError
from rulesdsl.play.views.earlier import stops, world_before
from rulesdsl.workbench import logs
from rulesdsl.workbench.captions import captions_for
from rulesdsl.workbench.map_scene import Scene
from rulesdsl.workbench.play import orders
from rulesdsl.workbench.play.game_log import log_of
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.sight_lines import SightLine, sight, sight_rules
from rulesdsl.workbench.tables import TableShown

_EVENTS_RECALLED = 400


@attrs.frozen
class Past:
    stop: int
    stops: int  # the present is the one with this number
    heading: str
    scene: Scene
    log: Sequence[logs.LogEntry]
    tables: Mapping[str, TableShown | None]


def _sight(window: Window, move: Move) -> SightLine:
    start, board = window.game.start, window.game.world.board
    if board is None or len(move.ends) != 2:
        raise Code.USAGE.error("a sight line needs two hexes of a map")
    try:
        return sight(start.program, window.world(), board, sight_rules(start.project.book), move.ends, window.voice)
    except MapError as error:
        raise Code.USAGE.error(error.message) from None


def _past(window: Window, move: Move) -> Past:
    game, chronicle = window.game, window.teller.chronicle
    found = stops(chronicle, game, captions_for(game.world.base, window.voice).shows)
    # Of those that the log does not tell apart, the last stands for all; but the start is always one.
    ends = itertools.pairwise([*found[1:], len(chronicle.seen)])
    places = [*found[:1], *(place for place, following in ends if window.has_lines(place, following))]
    wanted = move.stop + len(places) * (move.stop < 0)
    stop = max(0, min(len(places), wanted if move.since is None else bisect.bisect_right(places, move.since) - 1))
    is_past = stop < len(places)
    end = places[stop] if is_past else len(chronicle.seen)
    log = log_of(window, max(0, end - _EVENTS_RECALLED), end)
    heading = window.narrator and window.narrator.heading_at(chronicle.seen[end - 1]) if end else None
    scene = window.scene(move.drawn, world_before(chronicle, game, end) if is_past else None)
    return Past(
        stop, len(places), heading.text if heading else "", attrs.evolve(scene, faults=()), log.entries, log.tables
    )


QUERIES: Mapping[str, Callable[[Window, Move], object]] = {
    "sight": _sight,
    "past": _past,
    "reach": orders.reach,
    "route": orders.route,
    "attacks": orders.attacks,
    "odds": orders.odds,
    "option_odds": orders.option_odds,
}
