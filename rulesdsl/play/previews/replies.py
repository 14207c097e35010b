"""What a preview tells a front end: plain data, in the game's words."""

from collections.abc import Mapping

import attrs

from rulesdsl.play.previews.effects import Odds
from rulesdsl.play.previews.plans import Plan


@attrs.frozen
class Answer:
    """One that is given for the player."""

    question: str
    answer: str


@attrs.frozen
class Destination:
    hex: str
    path: tuple[str, ...]  # without the hex that it starts in
    spent: str  # one figure to print in the hex, such as its movement points; empty if the move is free
    costs: tuple[str, ...]
    preparation: str  # what the unit must do first, such as changing its formation; empty for most
    hazards: tuple[str, ...]  # the hexes of the path at which it may be interrupted


@attrs.frozen
class Reach:
    unit: str
    destinations: Mapping[str, Destination]  # by hex, the cheapest first
    is_complete: bool  # or else the search ran out of work, and farther hexes are missing
    why_not: str  # if there are none


@attrs.frozen
class Route:
    destination: Destination
    answers: tuple[Answer, ...]  # all but those that pick the unit and its path
    warnings: tuple[str, ...]
    plan: Plan
    companions: tuple[str, ...] = ()  # those that arrive with it, whether or not they were asked along
    forgoes: str = ""  # says which other units can then no longer be chosen, if any


@attrs.frozen
class Attack:
    units: tuple[str, ...]
    title: str  # who, and how
    answers: tuple[Answer, ...]
    costs: tuple[str, ...]
    cites: tuple[str, ...]
    plan: Plan
    forgoes: str = ""  # as for a route


@attrs.frozen
class Reason:
    text: str
    cites: tuple[str, ...] = ()
    is_minor: bool = False  # its unit has a more telling one


@attrs.frozen
class Attacks:
    hex: str
    attacks: tuple[Attack, ...]  # by the nearest units first
    why_not: tuple[Reason, ...]  # for the nearest units' other attacks; never empty if there is no attack
    is_complete: bool
    is_in_question: bool = False  # the waiting decision is about this enemy, as in reaction fire


@attrs.frozen
class OptionOdds:
    word: str  # of the option
    title: str  # with its target, and whatever else is chosen before the dice
    odds: Odds
