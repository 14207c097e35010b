"""Orders that are given on the map: what a page is shown of a move or an attack, and the plan that then makes it.

A page only names the unit and the hex. The plan is worked out here again, so none is ever taken from a page.
"""

from collections.abc import Sequence

import attrs

from rulesdsl.play.previews.effects import Odds
from rulesdsl.play.previews.plans import Plan
from rulesdsl.play.previews.previews import Previews
from rulesdsl.play.previews.replies import Answer, Destination, OptionOdds, Reach, Reason, Route
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.window import Window

_MOST_NAMED = 40  # waypoints, or companions


@attrs.frozen
class RouteSeen:
    unit: str
    companions: Sequence[str]
    destination: Destination
    answers: Sequence[Answer]
    warnings: Sequence[str]
    may_stay_open: bool  # the unit could arrive and still have its move in hand
    forgoes: str


@attrs.frozen
class NoRoute:
    why_not: str


@attrs.frozen
class AttackSeen:
    units: Sequence[str]
    title: str
    answers: Sequence[Answer]
    costs: Sequence[str]
    cites: Sequence[str]
    forgoes: str


@attrs.frozen
class AttacksSeen:
    attacks: Sequence[AttackSeen]
    why_not: Sequence[Reason]
    is_complete: bool
    is_in_question: bool


@attrs.frozen
class OptionsOdds:
    options: Sequence[OptionOdds]


@attrs.frozen
class OrdersSeen:
    """While the viewer has a choice to make."""

    own: Sequence[str]
    acting: Sequence[str]
    points: Sequence[str]  # that the side has left to pay with
    halted: RouteSeen | None  # the rest of a move that was interrupted


def _previews(window: Window, move: Move) -> Previews:
    previews = window.previews()
    if previews is None or max(len(move.via), len(move.companions)) > _MOST_NAMED:
        raise window.refusal(SeatPhrase.NOT_AWAITED)
    return previews


def _route(previews: Previews, move: Move, stops: bool) -> Route | None:
    """Always from the whole reach, so that the path that is taken is the one that was drawn."""
    if move.target not in previews.reach(move.unit, move.via, move.companions).destinations:
        return None
    return previews.route(move.unit, move.target, move.via, move.companions, stops)


def _seen(found: Route, may_stay_open: bool = False) -> RouteSeen:
    return RouteSeen(
        found.plan.unit,
        found.companions,
        found.destination,
        found.answers,
        found.warnings,
        may_stay_open,
        found.forgoes,
    )


def orders_seen(previews: Previews, halted: Plan | None) -> OrdersSeen:
    rest = previews.resumed(halted) if halted else None
    return OrdersSeen(previews.own_units(), previews.acting_units(), previews.points(), _seen(rest) if rest else None)


def reach(window: Window, move: Move) -> Reach:
    return _previews(window, move).reach(move.unit, move.via, move.companions)


def route(window: Window, move: Move) -> RouteSeen | NoRoute:
    previews = _previews(window, move)
    whole, left_open = _route(previews, move, True), _route(previews, move, False)
    if whole is None or left_open is None:
        return NoRoute(previews.why_not(move.unit, move.target[:80], move.via, move.companions))
    return _seen(whole, left_open.plan.steps != whole.plan.steps)


def attacks(window: Window, move: Move) -> AttacksSeen:
    found = _previews(window, move).attacks(move.target)
    seen = [AttackSeen(it.units, it.title, it.answers, it.costs, it.cites, it.forgoes) for it in found.attacks]
    return AttacksSeen(seen, found.why_not, found.is_complete, found.is_in_question)


def _attacking(window: Window, move: Move) -> Previews:
    previews = _previews(window, move)
    if not 0 <= move.number < len(previews.attacks(move.target).attacks):
        raise window.refusal(SeatPhrase.NOT_AWAITED)
    return previews


def odds(window: Window, move: Move) -> Odds:
    return _attacking(window, move).odds(move.target, move.number)


def option_odds(window: Window, move: Move) -> OptionsOdds:
    return OptionsOdds(_previews(window, move).option_odds())


def plan_for(window: Window, move: Move, halted: Plan | None) -> Plan:
    """Raises RulesError."""
    if move.do == "attack":
        return _attacking(window, move).attacks(move.target).attacks[move.number].plan
    previews = _previews(window, move)
    found = _route(previews, move, move.stops) if move.do == "go" else previews.resumed(halted) if halted else None
    if found is None:
        raise window.refusal(SeatPhrase.NOT_AWAITED)
    return found.plan
