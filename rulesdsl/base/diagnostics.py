"""The one record in which every fault reaches a user."""

import enum
import os
from collections.abc import Iterable

import attrs

from rulesdsl.base.report import render
from rulesdsl.base.source import Span


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"


@attrs.frozen
class Label:
    """A second place that bears on a fault, in the same file or another."""

    span: Span
    text: str


@attrs.frozen
class Diagnostic:
    """Place, cause, consequence and fix, in the author's words."""

    message: str
    span: Span | None = None
    label: str = attrs.field(default="", kw_only=True)  # stands under the underlined source
    others: tuple[Label, ...] = attrs.field(default=(), kw_only=True)
    notes: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    fix: str = attrs.field(default="", kw_only=True)
    within: str = attrs.field(default="", kw_only=True)  # the rule around the place: `"Fire table" @2.1`
    severity: Severity = attrs.field(default=Severity.ERROR, kw_only=True)

    def to_json(self) -> dict[str, object]:
        return {
            "message": self.message,
            "file": self.span.source.name if self.span else None,
            "line": self.span.line if self.span else None,
            "column": self.span.column if self.span else None,
            "notes": list(self.notes),
            "fix": self.fix or None,
        }


class RulesError(Exception):
    """Bad input, a rulebook that does not check, or a run that went wrong."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(render(diagnostic) for diagnostic in self.diagnostics)


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity is Severity.ERROR]


def own_failure(error: Exception) -> Diagnostic:
    """What a user is shown in place of a traceback. With RULESDSL_DEBUG set, it raises the error again."""
    if os.environ.get("RULESDSL_DEBUG"):
        raise error
    fix = "please report it, with this command and its files; RULESDSL_DEBUG=1 shows where it happened"
    return Diagnostic(f"rulesdsl itself failed ({type(error).__name__}: {error})", fix=fix)
