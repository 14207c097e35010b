"""Prints the best answer to each decision that best play can reach."""

import collections
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.odds.query import EARLIER, BestAnswer
from rulesdsl.analysis.outcome_words import OutcomeWords
from rulesdsl.base.numbers import format_number
from rulesdsl.base.report import printable
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.types import Plain
from rulesdsl.kernel.values import Value
from rulesdsl.play.telling.sayer import titles_at
from rulesdsl.render.bars import aligned
from rulesdsl.render.chances import decimal
from rulesdsl.wording.catalogue import UNTRANSLATED
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import as_words, option_word
from rulesdsl.wording.voice import phrased, spaced

_MOST_SITUATIONS = 40
_MOST_MEANS = 6
_CALLERS = "called from"
_DECISIONS = (code.Ask, code.Choose, code.ChooseSome, code.ChooseAction)


class AsWritten:
    """How an author is told."""

    def say(self, phrase: OddsPhrase, **holes: object) -> str:
        return phrased(UNTRANSLATED, phrase, holes)

    def payoffs(self) -> str:
        return "These means count true as 1, and false, none, a refusal and never ending as 0."

    def decision(self, advice: BestAnswer) -> str:
        cites = "".join(f" @{cite}" for cite in advice.site.about.cites)
        return f'{advice.side}, at "{advice.prompt}" ({advice.site.name}{cites}):'

    def callers(self, advice: BestAnswer) -> str:
        return " > ".join(advice.callers)

    def name(self, name: str) -> str:
        return name

    def value(self, name: str, value: Value) -> str:
        return option_word(value)

    def answer(self, advice: BestAnswer, answer: Value) -> str:
        return option_word(answer)


@attrs.frozen
class InWords(AsWritten):
    words: OutcomeWords
    book: Book

    def say(self, phrase: OddsPhrase, **holes: object) -> str:
        return self.words.voice.say(phrase, **holes)

    def payoffs(self) -> str:
        return self.say(OddsPhrase.PAYOFFS)

    def decision(self, advice: BestAnswer) -> str:
        """A question with holes differs from one situation to the next, so its step stands for it."""
        voice, node = self.words.voice, self._node(advice)
        prompt = node.prompt.value if node and isinstance(node.prompt, code.Literal) else None
        asked = voice.translated(prompt) if isinstance(prompt, str) else voice.path(titles_at(advice.site, voice))
        return voice.topic(voice.side(advice.side or ""), asked) + "".join(f" @{it}" for it in advice.site.about.cites)

    def callers(self, advice: BestAnswer) -> str:
        return self.words.voice.path(spaced(each.rpartition(".")[2]) for each in advice.callers)

    def name(self, name: str) -> str:
        return self.say(OddsPhrase.OWN_EARLIER) if name == EARLIER else self.words.name(name)

    def value(self, name: str, value: Value) -> str:
        if name == EARLIER:
            return self.words.voice.value(value, Plain.UNKNOWN)
        return str(value) if name == _CALLERS else self.words.value(name, as_words(value))

    def answer(self, advice: BestAnswer, answer: Value) -> str:
        voice, node = self.words.voice, self._node(advice)
        if answer is None:
            return voice.say(Phrase.PASS)
        return voice.value(answer, node.type if node and not isinstance(node, code.ChooseAction) else Plain.UNKNOWN)

    def _node(self, advice: BestAnswer) -> code.Decision | None:
        nodes = code.walk(self.book.routines.get(advice.site.routine, ()))
        return next((each for each in nodes if isinstance(each, _DECISIONS) and each.span == advice.site.span), None)


def advice_lines(advice: Sequence[BestAnswer], told: AsWritten) -> Iterator[str]:
    """For each decision, its best answer in each situation. Only what differs between situations is shown."""
    groups = collections.defaultdict(list)
    for each in advice:
        groups[each.site, each.side].append(each)
    has_means = False
    for group in groups.values():
        yield printable(told.decision(group[0]))
        if len(group) > 1 and len({each.answer for each in group}) == 1 and not any(each.mix for each in group):
            yield printable("  " + told.say(OddsPhrase.ALWAYS, answer=told.answer(group[0], group[0].answer)))
        else:
            has_means = True
            yield from _by_situation(group, told)
    if any(each.mix for each in advice):
        yield told.say(OddsPhrase.MIXED)
    if has_means:
        yield told.payoffs()


def _by_situation(group: Sequence[BestAnswer], told: AsWritten) -> Iterator[str]:
    situations = [{_CALLERS: told.callers(each), **each.situation} for each in group]
    names = dict.fromkeys(name for each in situations for name in each)
    varying = [name for name in names if len({each.get(name) for each in situations}) > 1]
    ordered = sorted(zip(group, situations, strict=True), key=lambda pair: _order(pair[1], varying))
    rows = [
        [
            *(told.value(name, situation[name]) if name in situation else "" for name in varying),
            ", ".join(f"{told.answer(each, answer)} ({format_number(share)})" for answer, share in each.mix)
            or told.answer(each, each.answer),
            _means(each, told),
        ]
        for each, situation in ordered[:_MOST_SITUATIONS]
    ]
    yield from aligned(
        [[*map(told.name, varying), told.say(OddsPhrase.ANSWER), told.say(OddsPhrase.MEAN_AFTER)], *rows]
    )
    if len(ordered) > len(rows):
        yield printable("  " + told.say(OddsPhrase.MORE_SITUATIONS, count=f"{len(ordered) - len(rows):,}"))


def _order(situation: Mapping[str, Value], names: Sequence[str]) -> list[tuple[int | Fraction, str]]:
    values = (situation.get(name) for name in names)
    return [(value, "") if isinstance(value, int | Fraction) else (0, option_word(value)) for value in values]


def _means(advice: BestAnswer, told: AsWritten) -> str:
    shown = [
        f"{told.answer(advice, answer)} {'' if (mean * 10_000).denominator == 1 else '≈'}{decimal(mean, 4)}"
        for answer, mean in advice.means[:_MOST_MEANS]
    ]
    return ", ".join([*shown, "…"] if len(advice.means) > len(shown) else shown)
