"""The taint lattice: which secrets a value depends on, whose they are, and how it came by them."""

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


class TaintLabel(NamedTuple):
    hold: Hold
    owner: SideTerm | None  # who is sure to know it


class SecretSource(NamedTuple):
    name: str
    span: Span


Taint: TypeAlias = Mapping[TaintLabel, SecretSource]
UNTAINTED: Taint = {}


def joined(*taints: Taint) -> Taint:
    found = UNTAINTED
    for taint in taints:
        if not taint.keys() <= found.keys():
            found = {**taint, **found} if found else taint
    return found


def held_as(hold: Hold, taint: Taint) -> Taint:
    """The taint of what depends on this more loosely. What was only picked stays so, and what was told drops out."""
    return {
        TaintLabel(max(hold, label.hold), label.owner): source
        for label, source in taint.items()
        if label.hold is not Hold.TOLD
    }


def told(taint: Taint) -> Taint:
    return {
        TaintLabel(Hold.TOLD, None): source for label, source in taint.items() if label.hold in (Hold.READ, Hold.TOLD)
    }


def reowned(taint: Taint, owner_for: Callable[[SideTerm | None], SideTerm | None]) -> Taint:
    if not taint:
        return taint
    return {TaintLabel(label.hold, owner_for(label.owner)): source for label, source in taint.items()}


def is_withheld(taint: Taint) -> bool:
    """Whether the views must not show it."""
    return any(label.hold is not Hold.TOLD for label in taint)


def unknown_to(side: SideTerm | None, taint: Taint) -> SecretSource | None:
    """A secret in the taint that this side may not know. For None, any secret."""
    secrets = ((label, source) for label, source in taint.items() if label.hold <= Hold.INFERRED)
    return next((source for label, source in secrets if side is None or label.owner != side), None)
