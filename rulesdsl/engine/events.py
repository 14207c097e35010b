"""The events that a traced run records. The trace is also the undo log: each write is in it, with the old value."""

from typing import TypeAlias

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.engine.pauses import Choice, Draw, Fact, Manual, Refusal, Roll
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import Absent


@attrs.frozen
class Called:
    site: Site
    arguments: tuple[Value, ...]


@attrs.frozen
class Returned:
    site: Site
    result: Value


@attrs.frozen
class Entered:
    """A step, phase or handler."""

    site: Site


@attrs.frozen
class Answered:
    """For a Roll, `answer` is the faces in the order thrown."""

    site: Site
    pause: Roll | Draw | Choice | Manual | Fact
    answer: Value
    forced: bool = False
    assumed: bool = False  # a fact's usual answer was taken without asking


@attrs.frozen
class Modified:
    """A modifier list, with the lines that applied; each line's label is the title of its site."""

    site: Site
    arguments: tuple[Value, ...]
    lines: tuple[tuple[Site, Number], ...]
    total: Number


@attrs.frozen
class LookedUp:
    site: Site  # of the row
    arguments: tuple[tuple[str, Value], ...]
    row: str
    column: str
    value: Value


@attrs.frozen
class Judged:
    """A fact that was given, or worked out from the map."""

    site: Site
    arguments: tuple[Value, ...]
    prompt: str
    value: Value
    given: bool = False


@attrs.frozen
class Shifted:
    site: Site
    start: str
    by: int
    end: str


@attrs.frozen
class Said:
    site: Site
    text: str
    to: str | None


@attrs.frozen
class Made:
    site: Site
    unit: str
    kind: str


@attrs.frozen
class Changed:
    site: Site
    cell: Cell
    old: Value | Absent
    new: Value
    quiet: bool = False  # bookkeeping, or part of another event; only undo cares


@attrs.frozen
class Refused:
    site: Site
    refusal: Refusal


@attrs.frozen
class Passed:
    """The way through a flowchart, for drawing it. It is never told, and it can give away a secret.

    The site's span is that of a condition, or of a `for`, which holds if it has another item. With None for `holds`,
    a statement or condition that may pause is about to be worked out.
    """

    site: Site
    holds: bool | None


Event: TypeAlias = (
    Called | Returned | Entered | Answered | Modified | LookedUp | Judged | Shifted | Said | Made | Changed | Refused
    | Passed
)  # fmt: skip
