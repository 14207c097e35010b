"""The exceptions that generated code raises. The machine gives each its place and its chain of steps."""

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.fixes import Fix, Remedy
from rulesdsl.base.limits import Limits
from rulesdsl.base.source import Span
from rulesdsl.engine.pauses import Fact, Refusal


class Fault(Exception):
    """A run-time error."""

    def __init__(self, message: str, fix: Fix = "", code: Code = Code.RUN_TIME) -> None:
        self.message = message
        self.fix = fix
        self.code = code

    def diagnostic(self, span: Span | None = None) -> Diagnostic:
        return Diagnostic(self.message, span, fix=self.fix, code=self.code)


class DeadEnd(Fault):
    """A decision or a draw has no possible answer."""

    def __init__(self, message: str, fix: Fix = "") -> None:
        super().__init__(message, fix, Code.DEAD_END)


class NeedsMap(Fault):
    """Something was read that only a map can tell."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} needs a map", Remedy.GIVE_MAP.given(), Code.NEEDS_MAP)


class OverBudget(Fault):
    """A limit was reached. Unlike other faults, this says nothing certain about the rules."""

    def __init__(self, limit: str, limits: Limits, what: str, hint: str) -> None:
        self.limit, allowed = limit, getattr(limits, limit)
        fix = Remedy.RAISE_LIMIT.given(hint=hint, limit=limit, more=allowed * 10)
        super().__init__(what.format(f"{allowed:,}"), fix, Code.LIMIT)


class Asking(Exception):
    """A fact is needed. The block that needs it has written nothing yet, and is run again once it is known."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class Refusing(Exception):
    """A `require` failed."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal
