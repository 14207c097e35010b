"""Non-termination detection for random games: tells a long game from an endless one.

The limit on pauses counts work as well as moves, so a game with costly moves meets it long before its end. Such a
game plays on for a while. One that is given up is reported at the innermost part of the rules that it never left,
since the place where it happened to be stopped is as likely as not an innocent one.
"""

from collections.abc import Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import Remedy
from rulesdsl.engine import errors
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.sites import Site

_MOST_PERIODS = 10


class GivenUp(errors.RunError):
    """No move went wrong; there were just too many."""


class Overtime:
    """Mutable: it counts the pauses of one game, in place of `Machine.count_pause`."""

    def __init__(self, machine: Machine, patient: bool) -> None:
        self._machine, self._limit = machine, machine.world.base.limits.pauses
        self._most_periods = _MOST_PERIODS if patient else 1
        self._moves = self._periods = 0
        self._never_left: list[Site] | None = None  # from the outermost in

    def count_pause(self) -> None:
        """Raises GivenUp."""
        machine = self._machine
        self._moves += 1
        if self._periods or machine.pauses > self._limit // 2:  # what came before a loop is no part of it
            self._narrow(machine.chain()[::-1])
        try:
            machine.count_pause()
        except errors.RunError:
            self._periods += 1
            if self._periods == self._most_periods or self._moves > self._limit:
                chain = reversed(self._never_left or machine.chain()[:-2:-1])
                raise GivenUp(errors.located(self._fault(), chain).diagnostics[0]) from None
            machine.pauses = 0

    def _narrow(self, chain: Sequence[Site]) -> None:
        shared = []
        for kept, now in zip(self._never_left or chain, chain, strict=False):
            if kept is not now:
                shared += self._around(kept, now)
                break
            shared.append(kept)
        self._never_left = shared

    def _around(self, one: Site, other: Site) -> list[Site]:
        """The step or else the flowchart that holds two places."""
        signature = self._machine.program.schema.signatures.get(one.routine)
        if one.name == other.name and one.step:
            return [Site(one.about.span, one.routine, one.step, one.about, declared=one.declared)]
        is_shared = signature and one.routine == other.routine
        return [Site(signature.about.span, one.routine, None, signature.about)] if signature and is_shared else []

    def _fault(self) -> Fault:
        more = self._limit * self._periods * _MOST_PERIODS
        return Fault(
            f"the game had not ended after {self._moves - 1:,} rolls and decisions; it may be endless, or only long",
            Remedy.ALLOW_LONGER_GAME.given(more=more),
            Code.LIMIT,
        )
