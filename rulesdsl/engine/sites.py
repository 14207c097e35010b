"""The source locations that a compiled program keeps, for errors, traces and coverage."""

import enum

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.schema import About


class Role(enum.StrEnum):
    CODE = "code"  # a statement or expression
    SEALED = "sealed"  # a decision in a `together` block
    DECLARATION = "declaration"
    STEP = "step"
    PHASE = "phase"
    HANDLER = "handler"
    BRANCH = "branch"
    ROW = "row"
    LINE = "line"  # a modifier that applies, or a `require` that refuses


@attrs.frozen(eq=False)
class Site:
    """`about` is that of the innermost thing around the place that can be cited: a row, a step, a declaration."""

    span: Span | None
    routine: str
    step: str | None
    about: About
    role: Role = Role.CODE
    # The routine's name as declared. What an `override` has replaced shares that, and its words, with its replacement.
    declared: str = attrs.Factory(lambda self: self.routine, takes_self=True)

    @property
    def name(self) -> str:
        """`flow.step`, or the declaration's name outside a step."""
        return f"{self.routine}.{self.step}" if self.step else self.routine

    def describe(self) -> str:
        return " ".join(filter(None, [f"`{self.name}`" if self.name else "", str(self.about)]))
