"""The pauses that a run can wait at (rolls, decisions, facts), and the ways in which it can end."""

import enum
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book.types import Type
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Cell, Deed, Home, Value, cell_name, home_of
from rulesdsl.kernel.world import ABSENT, Absent

# (number of the block to run, the caller's frame or None, *the locals still needed)
Frame: TypeAlias = tuple[Any, ...]


def frames_from(frame: Frame | None) -> Iterator[Frame]:
    """A frame, and then its callers' from the innermost out."""
    while frame is not None:
        yield frame
        frame = frame[1]


class Signal(enum.IntEnum):
    """Why a block handed back control. It returns (signal, the frame to go on with, payload)."""

    JUMP = 0
    LOOP = 1  # a jump to the head of a loop: every cycle passes through one, or through a call or a roll
    CALL = 2  # the frame is the callee's
    RETURN = 3  # the frame is the caller's, and the payload the result
    PAUSE = 4  # the payload is a Pause; the frame is run with the answer


# Pauses are made in the inner loop, so they are spared the cost of `frozen`; nothing changes them.
@attrs.define
class Roll:
    """`count` dice. The rules get their sum or, for a pool, the list of them, highest first."""

    site: Site = attrs.field(repr=False)
    die: str
    faces: tuple[int, ...]
    count: int
    pool: bool

    def value_of(self, faces: tuple[int, ...]) -> Value:
        return tuple(sorted(faces, reverse=True)) if self.pool else sum(faces)

    def __str__(self) -> str:
        return f"{self.count} of {self.die}" if self.pool else f"{self.count if self.count != 1 else ''}{self.die}"


@attrs.define
class Draw:
    """One of `items`, each as likely as the next."""

    site: Site = attrs.field(repr=False)
    source: str  # the name of the list
    items: tuple[Value, ...]
    type: Type
    cell: Cell | None  # where the list is kept, unless it is a local


@attrs.frozen
class Refusal:
    site: Site = attrs.field(repr=False)
    reason: str
    draft: Deed | None = attrs.field(default=None, eq=False, repr=False)  # the action, as far as it had been chosen


@attrs.define
class Decision:
    """One of `options`. `side` is None at the table, when the run has had no need to learn it."""

    site: Site = attrs.field(repr=False)
    side: str | None
    prompt: str
    options: tuple[Value, ...]
    type: Type
    secret: bool = False  # the options depend on a secret, so even a single one is put to the player
    refused: Sequence[tuple[Value, Refusal]] = ()  # what a menu does not offer, and why
    draft: Deed | None = attrs.field(default=None, eq=False, repr=False)  # from a menu: what has been chosen so far

    @property
    def forced(self) -> bool:
        return len(self.options) == 1 and not self.secret


@attrs.define
class Selection:
    """From `low` to `high` of `options`, kept in their order."""

    site: Site = attrs.field(repr=False)
    side: str | None
    prompt: str
    options: tuple[Value, ...]
    type: Type  # of one option
    low: int
    high: int
    secret: bool = False

    @property
    def forced(self) -> bool:
        return (self.high == 0 or self.low == len(self.options)) and not self.secret


@attrs.define
class Entry:
    """A value that a side types in, of a type with too many values to list."""

    site: Site = attrs.field(repr=False)
    side: str | None
    prompt: str
    type: Type


@attrs.define
class Manual:
    """Something the players do by hand. The answer is None unless `type` asks for a value."""

    site: Site = attrs.field(repr=False)
    prompt: str
    type: Type


@attrs.define
class Fact:
    """Something true of the position or a chart, which only the players can see. It is nobody's choice."""

    site: Site = attrs.field(repr=False)
    word: str  # what gives it on a command line: `target.tq`, `in_range(target)`
    prompt: str
    type: Type
    cell: Cell  # where the answer is kept
    arguments: tuple[Value, ...] | None = None  # of a question; None if the cell is a field, marker or state
    default: Value | Absent = ABSENT

    @property
    def is_about_the_map(self) -> bool:
        """It stands in for a built-in function, such as `distance`."""
        return home_of(cell_name(self.cell)) == Home.KERNEL


@attrs.define
class AtStep:
    """The run is about to carry out a step. Only a traced program pauses here."""

    site: Site


@attrs.define
class ExampleScript:
    """An example's `rolls` or `answers`."""

    site: Site
    rolls: bool
    values: tuple[Value, ...]


@attrs.define
class Expectation:
    """An example's `expect`, with the value of each side of a comparison."""

    site: Site
    holds: bool
    sides: tuple[tuple[str, Value], ...]


@attrs.define
class Forecast:
    """What an example expects of a decision that is still to come."""

    site: Site
    claim: str  # a `book.code.Claim`
    values: tuple[Value, ...]


@attrs.define
class Attempt:
    """An example expects a refusal. Answered `true`, the run makes the attempt and ends; otherwise it goes on."""

    site: Site
    reason: str  # words that the refusal must hold


@attrs.define
class ExpectedChance:
    """An example expects a chance. Answered `true`, the run ends with whether the thing happened."""

    site: Site
    chance: Number


@attrs.define(unsafe_hash=True)
class Ended:
    result: Value


Choice: TypeAlias = Decision | Selection | Entry
FromExample: TypeAlias = ExampleScript | Expectation | Forecast | Attempt | ExpectedChance
Request: TypeAlias = Roll | Draw | Choice | Manual | Fact  # what has an answer
Pause: TypeAlias = Request | AtStep | FromExample
Ending: TypeAlias = Ended | Refusal
