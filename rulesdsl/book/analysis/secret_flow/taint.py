"""The marks that a value carries: which secrets it depends on, whose they are, and how it came by them."""

import enum
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from rulesdsl.base.source import Span
from rulesdsl.book.analysis.secret_flow.owners import SideTerm


class Hold(enum.IntEnum):
    READ = enum.auto()  # worked out from what is secret, with no roll, decision or branch between
    INFERRED = enum.auto()  # it depends on a secret in any other way
    PICKED = enum.auto()  # not shown, yet no leak if the rules act on it: an answer given in the open, say
    TOLD = enum.auto()  # it was READ, and everybody knows it now. Release 1 puts decisions on these, so that stays


class Mark(NamedTuple):
    hold: Hold
    owner: SideTerm | None  # who is sure to know it


class SecretSource(NamedTuple):
    name: str
    span: Span


Marks: TypeAlias = Mapping[Mark, SecretSource]
UNMARKED: Marks = {}


def joined(*all_marks: Marks) -> Marks:
    found = UNMARKED
    for marks in all_marks:
        if not marks.keys() <= found.keys():
            found = {**marks, **found} if found else marks
    return found


def held_as(hold: Hold, marks: Marks) -> Marks:
    """The marks of what depends on these more loosely. What was only picked stays so, and what was told drops out."""
    return {
        Mark(max(hold, mark.hold), mark.owner): origin for mark, origin in marks.items() if mark.hold is not Hold.TOLD
    }


def told(marks: Marks) -> Marks:
    return {Mark(Hold.TOLD, None): origin for mark, origin in marks.items() if mark.hold in (Hold.READ, Hold.TOLD)}


def reowned(marks: Marks, owner_for: Callable[[SideTerm | None], SideTerm | None]) -> Marks:
    return {Mark(mark.hold, owner_for(mark.owner)): origin for mark, origin in marks.items()} if marks else marks


def is_withheld(marks: Marks) -> bool:
    """Whether the views must not show it."""
    return any(mark.hold is not Hold.TOLD for mark in marks)


def unknown_to(side: SideTerm | None, marks: Marks) -> SecretSource | None:
    """A secret among them that this side may not know. For None, any secret."""
    secrets = ((mark, origin) for mark, origin in marks.items() if mark.hold <= Hold.INFERRED)
    return next((origin for mark, origin in secrets if side is None or mark.owner != side), None)
