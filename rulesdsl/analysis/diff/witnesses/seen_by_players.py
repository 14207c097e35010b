"""The data model of a witness as a player is told it: the things that matter, the answers, and the odds."""

import enum
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from rulesdsl.book.types import Plain, Type
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Value


class Sight(enum.Enum):
    """What sort of thing is seen to happen, in the order in which players care."""

    RESULT = enum.auto()
    ALLOWED = enum.auto()  # an action is on offer
    REFUSED = enum.auto()
    FAILED = enum.auto()
    ENDLESS = enum.auto()
    OPEN = enum.auto()  # a chart has no value there
    CELL = enum.auto()
    ASKED = enum.auto()
    OFFERED = enum.auto()
    BY_HAND = enum.auto()
    TOLD = enum.auto()


class Happening(NamedTuple):
    sight: Sight
    subject: Any = None  # a cell, or the text that is shown
    value: Value = None  # a result, a cell's new value, the side that is asked, or an option
    type: Type = Plain.UNKNOWN  # of a result or an option


class Odds(NamedTuple):
    happening: Happening
    old: Fraction
    new: Fraction

    @property
    def is_certain(self) -> bool:
        """It always happens in one version, and never in the other."""
        return abs(self.old - self.new) == 1


class Answer(NamedTuple):
    prompt: str
    value: Value
    type: Type


class MapMark(NamedTuple):
    place: str  # a hex or a hexside
    what: str | int  # a terrain, or a height


@attrs.frozen
class Circumstances:
    """Ten things at most, besides the arguments."""

    position: Setup  # all of it
    arguments: Mapping[str, Value]
    cells: tuple[tuple[Cell, Value], ...] = ()
    marks: tuple[MapMark, ...] = ()
    facts: tuple[tuple[str, tuple[Value, ...], Value], ...] = ()  # name, arguments, answer
    in_scenario: bool = False  # the rest is as the scenario has it, whose title the position bears


@attrs.frozen
class Effect:
    routine: str
    is_known_to_players: bool  # it is a rule with a title or a number, and no helper or table
    circumstances: Circumstances
    answers: tuple[Answer, ...]  # after which the odds hold
    at_random: bool  # there are decisions, which the odds take as made at random
    odds: tuple[Odds, ...]
    until: Happening | None = None  # the question that both versions ask next; what differs may be only its timing
