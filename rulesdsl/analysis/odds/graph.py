"""The state graph of a run, with weighted transitions. States are numbered, and state 0 is the start."""

import enum
from typing import NamedTuple, TypeAlias

import attrs

from rulesdsl.engine.pauses import Decision, Frame, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import Changes

# Next state -> weight. A row's weights count only against each other, so a row can be scaled at will.
Row: TypeAlias = dict[int, int]


class Fate(enum.IntEnum):  # ends are hashed often, and a plain Enum does that slowly
    RETURNED = enum.auto()
    REFUSED = enum.auto()
    FAILED = enum.auto()  # by a run-time error, for an explorer that keeps those
    BY_HAND = enum.auto()  # at something that only a person can do or type, for such an explorer too
    NEVER = enum.auto()


class End(NamedTuple):
    fate: Fate
    value: Value  # the result, the reason for a refusal, or the error's message
    changes: Changes  # may hold a cell that was written with the value it had


NEVER = End(Fate.NEVER, None, frozenset())


@attrs.frozen
class Fork:
    """A decision that no policy settles."""

    pause: Decision | Selection
    frame: Frame
    changes: Changes
    options: tuple[tuple[Value, int], ...]  # each answer, and the state it leads to
    unrevealed: frozenset[Value] = frozenset()  # the answers that lead on within the same `together` block


@attrs.frozen
class Graph:
    rows: list[Row]  # empty for an end; for a fork, every option with the same weight
    ends: dict[int, End]
    forks: dict[int, Fork]
