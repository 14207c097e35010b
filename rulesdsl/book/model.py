"""A checked rulebook, with all its layers applied. As in `code`, `==` ignores place and wording."""

import enum
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.code import Block, Expr, Let, Local, Require
from rulesdsl.book.schema import About, Schema, Signature, Slot
from rulesdsl.book.tables.keys import Keys
from rulesdsl.kernel.values import Value


@attrs.frozen
class Input:
    """A parameter as code sees it. Its default may read the parameters before it."""

    local: Local
    default: Expr | None = None
    source: Expr | None = None  # the `from` list of an action's own parameter; filled in for an enum, Bool or range
    has_from: bool = attrs.field(default=False, eq=False)  # the author wrote `source`


@attrs.frozen
class Define:
    """A define, or a const: no inputs, one `return`, and nothing of the world read but the map."""

    signature: Signature
    inputs: tuple[Input, ...]
    body: Block | None  # None for a judgement
    asks: Expr | None = attrs.field(default=None, eq=False)


class Combine(enum.StrEnum):
    SUM = "sum"
    MAX = "max"
    MIN = "min"
    PRODUCT = "product"


@attrs.frozen
class Modifier:
    label: str
    amount: Expr
    condition: Expr | None
    about: About = attrs.field(eq=False)


@attrs.frozen
class Modifiers:
    signature: Signature  # its result is Int if every amount is whole, else Number
    inputs: tuple[Input, ...]
    lines: tuple[Modifier, ...]
    combine: Combine


@attrs.frozen
class TableEntry:
    """One cell of a table."""

    keys: tuple[Keys, ...]  # one for each parameter, in their order
    value: Value
    row: str = attrs.field(eq=False)  # its headings as printed; `column` is empty unless the table is a grid
    column: str = attrs.field(eq=False)
    about: About = attrs.field(eq=False)  # of its row: all the cells of one row share it
    span: Span = attrs.field(eq=False)


@attrs.frozen
class Table:
    """A table or chart. The first entry that matches wins, so amendments come first and `*` last.

    Arguments that no entry matches are an error in a table, and are asked for in a chart.
    """

    signature: Signature
    inputs: tuple[Input, ...]
    entries: tuple[TableEntry, ...]
    rows: tuple[Span, ...] = attrs.field(eq=False, repr=False)  # as written, with headers and amendments


@attrs.frozen
class Step:
    """A step, a phase or a handler. If its guard is false it is passed over, its handlers with it."""

    name: str  # unique among the steps, phases and handlers of its flowchart
    guard: Expr | None
    body: Block
    phases: "tuple[Step, ...]" = ()  # nested in it, and run after its body
    # In the order they run. A handler attached to another is put beside it, so handlers have none of their own.
    before: "tuple[Step, ...]" = ()
    after: "tuple[Step, ...]" = ()
    about: About = attrs.field(default=About(), eq=False)


@attrs.frozen
class Flowchart:
    """A flowchart, sequence or action. It runs `opening`, `before`, `body`, `steps`, then `after`."""

    signature: Signature
    inputs: tuple[Input, ...]
    opening: tuple[Let, ...]  # the `let`s that it starts with, which handlers see
    body: Block  # the other statements before the first step
    steps: tuple[Step, ...]
    before: tuple[Step, ...] = ()
    after: tuple[Step, ...] = ()
    requires: tuple[Require, ...] = ()  # the lines that an action opens with


@attrs.frozen
class Menu:
    signature: Signature
    inputs: tuple[Input, ...]
    this: Local
    requires: tuple[Require, ...]
    actions: tuple[str, ...]  # sorted; each is the routine `Menu.action`
    before: tuple[Step, ...] = ()
    after: tuple[Step, ...] = ()


Routine: TypeAlias = Define | Modifiers | Table | Flowchart | Menu


@attrs.frozen
class Retirement:
    """A layer's declaration that an example of its base no longer holds."""

    reason: str
    about: About


@attrs.frozen
class Example:
    body: Block
    using: str | None  # as written, so it starts from the file of `about.span`
    about: About = attrs.field(eq=False)
    scenario: str | None = None  # for `using name`: `using` is then the path of Schema.scenarios[name], from its file
    retired: Retirement | None = attrs.field(default=None, eq=False)

    @property
    def starts_from(self) -> str:
        """The name of its scenario, or else the path; empty if it has none."""
        return self.scenario or self.using or ""


@attrs.frozen
class Invariant:
    """What must hold whenever a game waits for a player."""

    condition: Expr
    reason: Expr = attrs.field(eq=False)
    about: About = attrs.field(eq=False)


@attrs.frozen
class SayingCode:
    """What one text of a `words` clause works out. No rule ever runs it."""

    inputs: tuple[Local, ...]  # those of `Saying.reads`
    earlier: tuple[tuple[Local, Expr], ...]  # each `before(…)`, and the local that stands for it in the rest
    condition: Expr | None
    holes: tuple[Expr, ...]  # those of `Saying.holes`


@attrs.frozen
class Book:
    schema: Schema
    # What an `override` replaced stays here as `name@layer` if `base(…)` calls it, and is not in the schema.
    routines: Mapping[str, Routine]
    # (declaring kind or None, key) -> start value, for each slot with `has_start`; markers and `side` included
    starts: Mapping[tuple[str | None, str], Expr]
    examples: tuple[Example, ...]
    invariants: tuple[Invariant, ...]
    sayings: tuple[SayingCode, ...] = attrs.field(default=(), eq=False)

    def start_of(self, slot: Slot) -> Expr | None:
        return self.starts.get((slot.kind, slot.key))


def code_by_step(name: str, routine: Flowchart | Menu) -> dict[str, object]:
    """The code of each step, under `name.step`, and under `name` what comes before them."""
    parts: dict[str, object] = {name: (routine.opening, routine.body)} if isinstance(routine, Flowchart) else {}
    return parts | {f"{name}.{step.name}": (step.guard, step.body) for step in steps_of(routine)}


def steps_of(holder: Flowchart | Menu | Step) -> Iterator[Step]:
    """Every step, phase and handler inside, in the order written."""
    inner = holder.steps if isinstance(holder, Flowchart) else holder.phases if isinstance(holder, Step) else ()
    yield from holder.before
    for step in inner:
        yield step
        yield from steps_of(step)
    yield from holder.after
