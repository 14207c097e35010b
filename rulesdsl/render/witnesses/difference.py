"""Words for what is different in a witness: another value, other happenings, or other odds."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.diff.witnesses.seen_by_players import Effect, Happening, Odds, Sight
from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain
from rulesdsl.book.vocabulary import NEGATED, Verb
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import KIND, REMOVED, owner_kind, peek
from rulesdsl.play.telling.changes import Change, ChangeTeller, Notice
from rulesdsl.play.telling.sayer import Sayer, Setting
from rulesdsl.render.chances import decimal, percent
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, in_sentence
from rulesdsl.wording.witness_phrases import WitnessPhrase

_MOST_HAPPENINGS = 2
_MOST_OPTIONS = 4


@attrs.frozen
class DifferenceTeller:
    effect: Effect
    sayer: Sayer
    world: RunWorld

    @property
    def _voice(self) -> Voice:
        return self.sayer.voice

    def sentences(self, rule: str, is_flowchart: bool) -> list[str]:
        """`rule` is what they are about. Bookkeeping is told only if nothing else differs."""
        voice, odds = self._voice, self.effect.odds
        if not is_flowchart:  # so it has one answer in each version
            was, now = (self._briefly(_certain(odds, chance)[0]) for chance in (_before, _now))
            return [voice.topic(rule, voice.say(WitnessPhrase.WAS_AND_IS, old=was, new=now))]
        shown = [each for each in odds if not self._is_bookkeeping(each.happening)] or odds
        if not all(each.is_certain for each in shown[:_MOST_HAPPENINGS]):
            return [voice.topic(rule, voice.statements(map(self._chance, shown[:_MOST_HAPPENINGS])))]
        both = _certain(shown, _before), _certain(shown, _now)
        old, new = map(self._together, both)
        if old == new:  # words that do not say by how much
            old, new = (voice.aside(old, voice.series(map(self._new_value, each))) for each in both)
        if old and new:
            return [rule, voice.say(WitnessPhrase.BEFORE, old=old), voice.say(WitnessPhrase.NOW, new=new)]
        if (until := self.effect.until) and all(each.sight is Sight.CELL for each in (both[0] or both[1])[:1]):
            phrase = WitnessPhrase.NO_LONGER_BY if old else WitnessPhrase.ALREADY_BY
            return [rule, voice.say(phrase, asked=self._told(until), old=old, new=new)]
        return [rule, voice.say(WitnessPhrase.ONLY_BEFORE if old else WitnessPhrase.ONLY_NOW, old=old, new=new)]

    def _new_value(self, happening: Happening) -> str:
        voice, cell = self._voice, happening.subject
        kind = owner_kind(self.world, cell) if happening.sight is Sight.CELL else None
        slot = voice.schema.slot_at(cell, kind) if happening.sight is Sight.CELL else None
        value = slot and voice.value(happening.value, slot.type)
        return voice.say(Phrase.KEY, name=voice.noun(slot, kind), value=value) if slot else ""

    def _together(self, happenings: Sequence[Happening]) -> str:
        voice, options = self._voice, [each for each in happenings if each.sight is Sight.OFFERED]
        told = [self._told(each) for each in happenings if each.sight is not Sight.OFFERED]
        if options:
            names = [voice.value(each.value, each.type) for each in options]
            if len(names) > _MOST_OPTIONS + 1:
                more = voice.say(Phrase.AND_MORE, count=len(names) - _MOST_OPTIONS)
                names = [voice.series([*names[:_MOST_OPTIONS], more])]
            question = voice.value(options[0].subject, Plain.TEXT)
            told[1:] = [voice.say(WitnessPhrase.OFFERED, question=question, options=voice.listed(names))]
        return voice.statements(told[:_MOST_HAPPENINGS])

    def _chance(self, odds: Odds) -> str:
        old, new = _percents(odds.old, odds.new)
        phrase = WitnessPhrase.CHANCE_OF_RESULT if odds.happening.sight is Sight.RESULT else WitnessPhrase.CHANCE
        return self._voice.say(phrase, happening=self._briefly(odds.happening), old=old, new=new)

    def _briefly(self, happening: Happening) -> str:
        """A result is its mere value."""
        if happening.sight is not Sight.RESULT:
            return self._told(happening)
        signature, result = self._voice.schema.signatures[self.effect.routine], happening.value
        setting = Setting({**self.effect.circumstances.arguments, "result": result}, lambda: self.world)
        is_test = isinstance(result, bool) and signature.form is Form.DEFINE
        if is_test and (worded := self.sayer.say(signature.name, Verb.HOLDS, setting, "" if result else NEGATED)):
            return self._voice.say(WitnessPhrase.QUOTED, text=worded)
        return self.sayer.result(signature, setting)

    def _told(self, happening: Happening) -> str:
        voice, (sight, subject, value, type_) = self._voice, happening
        if sight is Sight.CELL:
            teller = ChangeTeller(self.sayer)
            return voice.statements(teller.told(each) for _, each in teller.happenings([self._change(happening)]))
        text = voice.value(subject, Plain.TEXT)
        match sight:
            case Sight.RESULT:
                return voice.say(WitnessPhrase.RESULT, result=self._briefly(happening))
            case Sight.REFUSED:
                return voice.aside(in_sentence(voice.say(Phrase.NOT_ALLOWED)), text)
            case Sight.ASKED:
                return voice.say(WitnessPhrase.ASKED, side=voice.value(value, voice.schema.sides), question=text)
            case Sight.OFFERED:
                return voice.say(WitnessPhrase.OFFERED, question=text, options=voice.value(value, type_))
            case Sight.TOLD | Sight.BY_HAND:
                return voice.say(WitnessPhrase.TOLD, text=text)
        return voice.say(WitnessPhrase[sight.name])

    def _is_bookkeeping(self, happening: Happening) -> bool:
        if happening.sight is not Sight.CELL:
            return False
        return ChangeTeller(self.sayer).notice(self._change(happening)) is not Notice.TOLD or not self._told(happening)

    def _change(self, happening: Happening) -> Change:
        cell, after = happening.subject, RunWorld(self.world.base, self.world)
        after[cell] = happening.value
        if cell[0] == KIND:
            return Change((REMOVED, cell[1]), True, None, lambda: after, is_new_unit=True)
        return Change(cell, peek(self.world, cell), happening.value, lambda: after)


def _certain(odds: Sequence[Odds], chance: Callable[[Odds], Fraction]) -> list[Happening]:
    """What always happens in one version alone."""
    return [each.happening for each in odds if each.is_certain and chance(each)]


def _before(odds: Odds) -> Fraction:
    return odds.old


def _now(odds: Odds) -> Fraction:
    return odds.new


def _percents(old: Fraction, new: Fraction) -> tuple[str, str]:
    """Whole numbers, unless those would hide the difference or look like a certainty."""
    whole = [decimal(each * 100, 0) for each in (old, new)]
    if whole[0] == whole[1] or any(
        0 < each < 1 and it in ("0", "100") for each, it in zip((old, new), whole, strict=True)
    ):
        return percent(old), percent(new)
    return f"{whole[0]}%", f"{whole[1]}%"
