"""The limit on an exact calculation, which bounds both its time and its memory."""

from typing import NoReturn

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.engine.errors import RunError

_EFFORT_PER_STATE = 6


class TooBig(RunError):
    def __init__(self, cause: str, fix: str = "") -> None:
        fix = "use `rulesdsl simulate` for an estimate" + f", or {fix}" * bool(fix)
        super().__init__(Diagnostic(f"too big for exact odds: {cause}", fix=fix), limit="states")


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
        raise TooBig(cause, f"allow more with `--limit states={self.limit * 5}`")
