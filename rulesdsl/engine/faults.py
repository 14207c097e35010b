"""How generated code stops early. The machine gives each of these its place and its chain of steps."""

from rulesdsl.base.limits import Limits
from rulesdsl.engine.pauses import Fact, Refusal


class Fault(Exception):
    """A run-time error."""

    def __init__(self, message: str, fix: str = "") -> None:
        self.message = message
        self.fix = fix


class DeadEnd(Fault):
    """A decision or a draw has no possible answer."""


class NeedsMap(Fault):
    """Something was read that only a map can tell."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} needs a map", "give a scenario that has one, with `--scenario`")


class OverBudget(Fault):
    """A limit was reached. Unlike other faults, this says nothing certain about the rules."""

    def __init__(self, limit: str, limits: Limits, what: str, hint: str) -> None:
        self.limit, allowed = limit, getattr(limits, limit)
        super().__init__(
            what.format(f"{allowed:,}"), f"{hint}; if the rule really needs more, use `--limit {limit}={allowed * 10}`"
        )


class Asking(Exception):
    """A fact is needed. The block that needs it has written nothing yet, and is run again once it is known."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class Refusing(Exception):
    """A `require` failed."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal
