"""Tells how two runs in lockstep differ: a row for each thing, with what it was and what it is now."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.lockstep import CellDifference, Parting
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import Plain, Type
from rulesdsl.engine.events import Said
from rulesdsl.engine.pauses import Decision, Draw, Ended, Refusal, Selection
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, HEX, REMOVED, SIDE, Absent, owner_kind
from rulesdsl.play.session import Session
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.sayer import Setting
from rulesdsl.render.witnesses.situation import owner_type
from rulesdsl.wording.english import in_english
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.values import cell_word, option_word
from rulesdsl.wording.voice import Voice, capitalised

_MOST_CELLS = 12
_MOST_OPTIONS = 12
_NOTHING = "—"


@attrs.frozen
class Difference:
    what: str
    old: str
    new: str


@attrs.frozen
class RunTeller:
    """Of one version's run. With no `narrator` it uses the names in the rules, and `voice` only for our own phrases."""

    session: Session
    narrator: Narrator | None
    voice: Voice
    signature: Signature | None  # of what is run, or of what an expression calls
    arguments: dict[str, Value]
    type: Type  # of its result

    def value(self, value: Value, type_: Type) -> str:
        return self.voice.value(value, type_) if self.narrator else option_word(value)

    def cell(self, cell: Cell) -> str:
        voice, kind = self.voice, owner_kind(self.session.world, cell)
        slot = voice.schema.slot_at(cell, kind)
        if not (self.narrator and slot):
            return cell_word(cell)
        owners = owner_type(slot)
        own = {HEX: voice.say(RulePhrase.HEX), SIDE: voice.say(E.SIDE), REMOVED: voice.say(RulePhrase.IN_PLAY)}
        what = own.get(slot.key) or voice.noun(slot, kind)
        return capitalised(voice.topic(voice.value(cell[1], owners) if owners else "", what))

    def content(self, cell: Cell | None, value: Value | Absent) -> str:
        if value is ABSENT:
            return _NOTHING
        if self.narrator and cell and cell[0] == HEX and value is None:
            return self.voice.say(Phrase.OFF_MAP)
        slot = cell and self.voice.schema.slot_at(cell, owner_kind(self.session.world, cell))
        return self.value(value, slot.type if slot else Plain.UNKNOWN)

    def result(self) -> str:
        result, signature = self.session.result, self.signature
        if not (self.narrator and signature):
            return self.value(result, self.type)
        setting = Setting({**self.arguments, "result": result}, lambda: self.session.world)
        return self.narrator.sayer.result(signature, setting)

    def stop(self) -> str:
        voice, stop = self.voice, self.session.now.stop
        if isinstance(stop, Ended):
            return voice.say(E.IT_ENDS)
        if isinstance(stop, Refusal):
            return voice.topic(voice.say(Phrase.NOT_ALLOWED), self.text(stop.reason))
        question = self.narrator.question() if self.narrator else self.session.question()
        if question is None:
            return voice.say(E.IT_FAILS)
        asked = " ".join([*question.lead[:1], in_english(question.prompt)])
        if isinstance(stop, Selection):
            asked = voice.aside(asked, voice.span(range(stop.low, stop.high + 1)))
        return voice.topic(question.who or question.side or "", asked)

    def options(self, options: Sequence[Value]) -> str:
        stop, voice = self.session.now.stop, self.voice
        assert isinstance(stop, Decision | Selection | Draw)
        names = [self.value(each, stop.type) for each in options[:_MOST_OPTIONS]]
        more = [voice.say(Phrase.AND_MORE, count=len(options) - len(names))] if options[_MOST_OPTIONS:] else []
        return voice.series([*names, *more]) or _NOTHING

    def text(self, text: str) -> str:
        return self.voice(message_of(text)) if self.narrator else str(text)

    def said(self, event: Said | None) -> str:
        if event is None:
            return _NOTHING
        voice, text = self.voice, self.text(event.text)
        return voice.say(Phrase.SAID_TO, side=self.value(event.to, voice.schema.sides), text=text) if event.to else text


def differences(parting: Parting, old: RunTeller, new: RunTeller) -> Iterator[Difference]:
    say = new.voice.say
    if parting.in_stop and all(isinstance(each.session.now.stop, Ended) for each in (old, new)):
        yield Difference(say(Phrase.RESULT), old.result(), new.result())
    yield from (_cell(each, old, new) for each in parting.cells[:_MOST_CELLS])
    if rest := parting.cells[_MOST_CELLS:]:
        yield Difference(say(Phrase.AND_MORE, count=len(rest)), "", "")
    if parting.said:
        yield Difference(say(E.IS_SAID), old.said(parting.said[0]), new.said(parting.said[1]))
    if parting.options:
        what = say(E.MORE_IN_CUP if isinstance(new.session.now.stop, Draw) else E.ONLY_ON_OFFER)
        yield Difference(what, old.options(parting.options[0]), new.options(parting.options[1]))
    if parting.in_stop and not all(isinstance(each.session.now.stop, Ended) for each in (old, new)):
        yield Difference(say(E.COMES_NEXT), old.stop(), new.stop())


def _cell(difference: CellDifference, old: RunTeller, new: RunTeller) -> Difference:
    (was, now), values = difference.cells, difference.values
    what = new.cell(now) if now else old.cell(was) if was else ""
    if new.narrator and any(each and each[0] == REMOVED for each in (was, now)):  # its row is "in play"
        values = tuple(not each for each in values)
    return Difference(what, old.content(was, values[0]), new.content(now, values[1]))
