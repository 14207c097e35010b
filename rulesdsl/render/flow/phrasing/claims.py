"""A condition in words, and the ways to make one from words that are already phrased."""

from collections.abc import Iterable
from typing import NamedTuple

from rulesdsl.render.flow.phrasing.scope import Scope
from rulesdsl.wording.rule_phrases import RulePhrase as P


class Claim(NamedTuple):
    """A condition in words. `asked` may be the question of its denial, and then it is `swapped`."""

    holds: str
    denied: str
    asked: str
    swapped: bool = False

    def negated(self) -> "Claim":
        return Claim(self.denied, self.holds, self.asked, not self.swapped)

    def stated(self, truth: bool) -> str:
        return self.holds if truth else self.denied


def claim_that(scope: Scope, holds: str, denied: str = "") -> Claim:
    return Claim(holds, denied or scope.say(P.NOT, condition=holds), scope.say(P.ASK, condition=holds))


def claim_in_forms(scope: Scope, holds: P, denied: P, asked: P, **holes: str) -> Claim:
    return Claim(scope.say(holds, **holes), scope.say(denied, **holes), scope.say(asked, **holes))


def claim_is(scope: Scope, a: str, b: str) -> Claim:
    return claim_in_forms(scope, P.IS, P.NOT_IS, P.ASK_IS, a=a, b=b)


def alternatives(scope: Scope, items: Iterable[str]) -> str:
    *first, last = items
    return scope.say(P.OR, first=scope.voice.series(first), second=last) if first else last
