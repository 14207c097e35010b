"""The resource budget of an exact calculation, which bounds both its time and its memory."""

from typing import NoReturn

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.fixes import Remedy
from rulesdsl.engine.errors import RunError

_EFFORT_PER_STATE = 6


class TooBig(RunError):
    def __init__(self, cause: str, limit: str = "", allowed: int = 0) -> None:
        """`limit` names the one to raise, if that would help, and `allowed` is where it stands."""
        fix = Remedy.ESTIMATE_OR_RAISE_LIMIT.given(limit=limit, more=allowed * 5) if limit else Remedy.ESTIMATE.given()
        super().__init__(Diagnostic(f"too big for exact odds: {cause}", fix=fix, code=Code.LIMIT), limit="states")


class Budget:
    """Mutable. One unit of `effort` is about the cost of following one outcome of one roll."""

    def __init__(self, states: int) -> None:
        self.limit = states
        self.states = 0
        self.effort_left = states * _EFFORT_PER_STATE

    @property
    def spent(self) -> int:
        return self.limit * _EFFORT_PER_STATE - self.effort_left + self.states

    def spend(self, effort: int) -> None:
        self.effort_left -= effort
        if self.effort_left < 0:
            self.exceeded(f"it takes more work than {self.limit:,} ordinary states would")

    def hold(self, states: int) -> None:
        self.states += states
        if self.states > self.limit:
            self.exceeded(f"there are more than {self.limit:,} states")

    def exceeded(self, cause: str) -> NoReturn:
        raise TooBig(cause, "states", self.limit)
