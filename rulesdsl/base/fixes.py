"""The fixes that diagnostics offer: a sentence, a spelling suggestion, or data that each front end words itself."""

import enum
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.lists_and_plurals import closest


@attrs.frozen
class Suggestion:
    """The word that was probably meant."""

    word: str

    def __str__(self) -> str:
        return f"did you mean `{self.word}`?"


class Remedy(enum.Enum):
    """A fix that each front end offers in its own way. The value is its wording where a front end has none."""

    GIVE_MAP = "give a scenario that has one"
    ASK_OR_GIVE_MAP = 'give `{routine}`, or a define that calls it, an `asks "…"` question; or start from a map'
    START_FROM_SCENARIO = "if it is a unit of a scenario, start from that, such as `{scenario}`; otherwise declare it."
    RAISE_LIMIT = "{hint}; if the rule really needs more, raise the `{limit}` limit to {more}"
    ALLOW_LONGER_GAME = "look for a loop here that never ends; if the game is only long, allow it {more} pauses"
    ESTIMATE = "ask for an estimate instead"
    ESTIMATE_OR_RAISE_LIMIT = "ask for an estimate instead, or raise the `{limit}` limit to {more}"
    ANSWER = "give an answer for step `{step}`"
    ANSWER_OR_RANDOM = "give an answer for step `{step}`, or have decisions made at random"
    ANSWER_RANDOM_OR_BEST = "say how it is decided: by an answer for step `{step}`, at random, or as is best for a side"
    OR_GIVE_BOT = "{otherwise}; or give `{side}` a bot"
    GIVE_AIM = "give one, such as `result == red`"
    EVALUATE = "evaluate `{name}(…)` as an expression"

    def given(self, **facts: object) -> "Advice":
        return Advice(self, tuple(facts.items()))


Wording: TypeAlias = Mapping[Remedy, str]


@attrs.frozen
class Advice:
    """A remedy, with what goes in the holes of its wording."""

    remedy: Remedy
    facts: tuple[tuple[str, object], ...]

    def worded(self, wording: Wording) -> str:
        facts = {name: fact.worded(wording) if isinstance(fact, Advice) else fact for name, fact in self.facts}
        return wording.get(self.remedy, self.remedy.value).format(**facts)

    def __str__(self) -> str:
        return self.worded({})


Fix: TypeAlias = str | Suggestion | Advice  # an empty text is no fix


def did_you_mean(word: str, candidates: Iterable[str]) -> Fix:
    """A suggestion, or no fix if no candidate is close."""
    match = closest(word, candidates)
    return Suggestion(match) if match else ""
