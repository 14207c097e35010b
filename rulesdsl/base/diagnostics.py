"""Diagnostics: the record of an error or warning, its stable code, and the exception that carries it."""

import enum
import os
from collections.abc import Iterable

import attrs

from rulesdsl.base.fixes import Fix, Suggestion
from rulesdsl.base.report import render
from rulesdsl.base.source import Span


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Code(enum.StrEnum):
    """The kind of a fault, for programs to go by. The manual says what each means, and none is ever renamed."""

    SYNTAX = "syntax"
    UNKNOWN_NAME = "unknown-name"
    AMBIGUOUS = "ambiguous"
    DUPLICATE = "duplicate"
    TYPE_MISMATCH = "type-mismatch"
    MAYBE_NONE = "maybe-none"
    ARGUMENTS = "arguments"
    MISPLACED = "misplaced"
    MISSING_RETURN = "missing-return"
    INCOMPLETE_MATCH = "incomplete-match"
    DECLARATION = "declaration"
    CYCLE = "cycle"
    TABLE = "table"
    LAYER = "layer"
    UNREACHABLE = "unreachable"
    UNUSED = "unused"
    SECRET_LEAK = "secret-leak"
    RUN_TIME = "run-time"
    UNANSWERED = "unanswered"
    NEEDS_MAP = "needs-map"
    DEAD_END = "dead-end"
    REFUSED = "refused"
    INVARIANT = "invariant"
    EXAMPLE = "example"
    LIMIT = "limit"
    BAD_FILE = "bad-file"
    BAD_VALUE = "bad-value"
    USAGE = "usage"
    SYSTEM = "system"
    INTERNAL = "internal"

    def error(
        self, message: str, span: Span | None = None, *, fix: Fix = "", notes: tuple[str, ...] = ()
    ) -> "RulesError":
        return RulesError(Diagnostic(message, span, notes=notes, fix=fix, code=self))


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
    advice: Fix = attrs.field(default="", kw_only=True, alias="fix")
    within: str = attrs.field(default="", kw_only=True)  # the rule around the place: `"Fire table" @2.1`
    severity: Severity = attrs.field(default=Severity.ERROR, kw_only=True)
    code: Code = attrs.field(default=Code.USAGE, kw_only=True)

    @property
    def fix(self) -> str:
        return str(self.advice)

    @property
    def suggestion(self) -> str | None:
        """The word that was probably meant."""
        return self.advice.word if isinstance(self.advice, Suggestion) else None

    def to_json(self) -> dict[str, object]:
        return {
            "message": self.message,
            "file": self.span.source.name if self.span else None,
            "line": self.span.line if self.span else None,
            "column": self.span.column if self.span else None,
            "notes": list(self.notes),
            "fix": self.fix or None,
            "code": self.code.value,
            "suggestion": self.suggestion,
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
    """The diagnostic for an internal error, shown in place of a traceback. RULESDSL_DEBUG raises it instead."""
    if os.environ.get("RULESDSL_DEBUG"):
        raise error
    fix = "please report it, with this command and its files; RULESDSL_DEBUG=1 shows where it happened"
    return Diagnostic(f"rulesdsl itself failed ({type(error).__name__}: {error})", fix=fix, code=Code.INTERNAL)
