"""A roll in words: whose it is, what it is for, what it needs, and what came of it.

What it needs is never taken from a phrase. It is found by running each face.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

import attrs

from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import KindType, ListOf, Plain, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import events
from rulesdsl.engine.pauses import Fact, Roll
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.question import Outcome
from rulesdsl.play.telling.changes import Change, ChangeTeller, Notice, net
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.futures import Faces, Future, falls, future
from rulesdsl.play.telling.sayer import UNTELLABLE, Sayer, Setting, subjects_at, titles_at
from rulesdsl.play.telling.working import WorkingTeller
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import UNKNOWN, figure

Labels: TypeAlias = dict[Faces, str | None]  # None where it cannot be told yet

_MOST_OUTCOMES = 12


@attrs.frozen
class Outlook:
    labels: Labels = attrs.field(factory=dict)
    names_effects: bool = False  # the labels are changes, which a log tells in lines of their own
    needs: str = ""
    modifiers: Mapping[Faces, str] = attrs.field(factory=dict)  # for each fall after which some are added up

    @property
    def usual_modifiers(self) -> str:
        """Unless they depend on the fall."""
        texts = set(self.modifiers.values())
        return texts.pop() if len(texts) == 1 else ""


@attrs.frozen
class RollTeller:
    sayer: Sayer
    chronicle: Chronicle
    holds_secrets: Callable[[str], bool]  # whether a flowchart's locals may

    def purpose(self, roll: Roll, seen: Seen) -> str | None:
        """In the rulebook's own words. A hidden helper with no words for its roll rolls for its caller."""
        said = self.sayer.say(subjects_at(roll.site), Verb.ROLLS, self.chronicle.setting(seen))
        for helper, caller in itertools.pairwise(seen.calls()):
            if said is not None or not self.sayer.program.schema.vocabulary.hides(helper.event.site.declared):
                break
            said = self.sayer.say(caller.event.site.declared, Verb.ROLLS, self.chronicle.setting(seen, caller))
        return said

    def roller(self, seen: Seen) -> str:
        """The first side or unit among the arguments of the nearest call that has one."""
        schema = self.sayer.program.schema
        for call in seen.calls():
            signature = schema.signatures.get(call.event.site.routine)
            names = self.chronicle.setting(seen, call).names
            for parameter in signature.parameters if signature else ():
                inner, value = without_none(parameter.type), names.get(parameter.name)
                item = inner.item if isinstance(inner, ListOf) else inner
                if (item == schema.sides or isinstance(item, KindType)) and isinstance(value, str | tuple) and value:
                    return "" if value == UNKNOWN else self.sayer.voice.value(value, parameter.type)
        return ""

    def told(self, seen: Seen, briefly: bool) -> tuple[str, bool]:
        """A roll that has been made, and whether that tells of the modifiers that were added up after it.

        Told `briefly`, it leaves out what its question has just said.
        """
        voice, event = self.sayer.voice, seen.event
        assert isinstance(event, events.Answered) and isinstance(event.pause, Roll) and isinstance(event.answer, tuple)
        roll, faces = event.pause, tuple(face for face in event.answer if isinstance(face, int))
        fall = tuple(sorted(faces)) if roll.pool else (sum(faces),)
        outlook = Outlook()
        if seen.moment and self.chronicle.session.moments[seen.moment - 1].stop is roll:
            outlook = self.outlook(roll, seen.moment - 1, [fall] if roll.pool else list(falls(roll)) or [fall])
        shown = voice.listed(map(figure, faces))
        if roll.pool or len(faces) == 1:
            rolled = voice.say(Phrase.ROLLS, total=shown)
        else:
            rolled = voice.say(Phrase.ROLLS_DICE, total=figure(sum(faces)), faces=shown)
        outcome = "" if outlook.names_effects else outlook.labels.get(fall) or ""
        outcome = "" if outcome == shown else outcome
        modifiers = outlook.modifiers.get(fall, outlook.usual_modifiers)
        if briefly:
            untold = "" if outlook.usual_modifiers else modifiers
            return voice.aside(voice.topic(rolled, outcome), untold), bool(modifiers)
        purpose = voice.aside(self.purpose(roll, seen) or titles_at(roll.site, voice)[-1], modifiers)
        return voice.topic(purpose, voice.clauses([outlook.needs, rolled, outcome])), bool(modifiers)

    def outcomes(self, roll: Roll, labels: Labels) -> tuple[Outcome, ...]:
        voice, ways = self.sayer.voice, falls(roll)
        named = {fall: label or voice.say(Phrase.IT_DEPENDS) for fall, label in labels.items()}
        by_total = {sum(fall): label for fall, label in sorted(named.items(), key=lambda pair: sum(pair[0]))}
        if all(by_total[sum(fall)] == label for fall, label in named.items()):
            runs = [(label, list(totals)) for label, totals in itertools.groupby(by_total, by_total.__getitem__)]
            return tuple(
                Outcome(
                    voice.series(voice.span(totals) for each, totals in runs if each == label),
                    label,
                    tuple(total for total, each in by_total.items() if each == label),
                )
                for label in dict.fromkeys(by_total.values())
            )
        shares = {label: sum(ways[fall] for fall in named if named[fall] == label) for label in named.values()}
        return tuple(
            Outcome(
                voice.say(Phrase.CHANCE, percent=min(99, max(1, round(Fraction(100 * share, sum(ways.values())))))),
                label,
            )
            for label, share in shares.items()
        )

    def outlook(self, roll: Roll, moment: int, ways: Sequence[Faces]) -> Outlook:
        """From the moment that waited for the roll."""
        chronicle, program = self.chronicle, self.sayer.program
        signature = program.schema.signatures.get(roll.site.declared)
        if not ways or self.holds_secrets(roll.site.routine):
            return Outlook()
        waiting = chronicle.end_of(moment)
        setting, registers = chronicle.setting(waiting), chronicle.session.moments[moment].registers
        facts = dict(self._facts_after(moment + 1))
        futures = {each: future(program, setting.world(), registers, roll, each, facts) for each in ways}
        try:
            return self._read(signature, setting, futures)
        except UNTELLABLE:
            return Outlook()

    def _facts_after(self, moment: int) -> Iterator[tuple[str, Value]]:
        history = self.chronicle.seen
        for seen in map(history.__getitem__, range(self.chronicle.start_of(moment + 1), len(history))):
            if isinstance(seen.event, events.Answered):
                if not isinstance(seen.event.pause, Fact):
                    return
                yield seen.event.pause.word, seen.event.answer

    def _read(self, signature: Signature | None, setting: Setting, futures: Mapping[Faces, Future]) -> Outlook:
        ends = {fall: _at_end(setting, each) for fall, each in futures.items()}
        effects = {fall: self._effects(each, signature, ends[fall]) for fall, each in futures.items()}
        candidates = [self._results(signature, ends, futures), self._cells(futures), effects]
        if signature and signature.result is Plain.BOOL and not self._has_gives(signature):
            candidates.append(candidates.pop(0))  # a bare yes or no says least
        usable = [each for each in candidates if any(each.values()) and len(set(each.values())) <= _MOST_OUTCOMES]
        telling = [each for each in usable if len(set(each.values()) - {None}) > 1]
        whole = (each for each in telling if None not in each.values())  # one that never says "it depends"
        labels = (
            next(whole, None) or next(iter(telling), None) or next((each for each in usable if each is not effects), {})
        )
        modifiers = {fall: self._modifiers(lists, setting) for fall, each in futures.items() if (lists := _lists(each))}
        successes = (
            {fall: self.sayer.succeeds(signature.name, end) if end else None for fall, end in ends.items()}
            if signature
            else {}
        )
        is_action = signature is not None and signature.form is Form.ACTION
        return Outlook(labels, labels is effects, "" if is_action else self._needs(successes), modifiers)

    def _modifiers(self, lists: Sequence[events.Modified], setting: Setting) -> str:
        working = WorkingTeller(self.sayer)
        return self.sayer.voice.series(working.parts(each, setting.world) for each in working.tallies(lists))

    def _has_gives(self, signature: Signature) -> bool:
        return bool(self.sayer.program.schema.vocabulary.sayings(signature.name, Verb.GIVES))

    def _results(
        self, signature: Signature | None, ends: Mapping[Faces, Setting | None], futures: Mapping[Faces, Future]
    ) -> Labels:
        """By what the flowchart gives, if no fall has another roll or decision to come first."""
        if signature is None or signature.result is Plain.NOTHING or signature.form is Form.ACTION:
            return {}
        if any(each.is_known and not each.returned for each in futures.values()):
            return {}
        return {fall: self.sayer.result(signature, end) if end else None for fall, end in ends.items()}

    def _cells(self, futures: Mapping[Faces, Future]) -> Labels:
        """By the first table in which the falls are read differently."""
        working = WorkingTeller(self.sayer)
        read = {fall: [it for it in each.events if isinstance(it, events.LookedUp)] for fall, each in futures.items()}
        for place in range(min(map(len, read.values()))):
            cells = {fall: each[place] for fall, each in read.items()}
            if len({each.arguments for each in cells.values()}) > 1 or len(cells) == 1:
                return {fall: working.looked_up(each, futures[fall].get_world) for fall, each in cells.items()}
        return {}

    def _effects(self, future_: Future, signature: Signature | None, end: Setting | None) -> str | None:
        """What changes; or else what is given, said or left to the players; or else where the rules go on to."""
        voice, teller = self.sayer.voice, ChangeTeller(self.sayer)
        written = (each for each in future_.events if isinstance(each, events.Changed) and not each.quiet)
        changes = net(Change(each.cell, each.old, each.new, future_.get_world) for each in written)
        happenings = teller.happenings([each for each in changes if teller.notice(each) is Notice.TOLD])
        if told := voice.listed(teller.told(each) for _, each in happenings):
            return told
        if signature and end and (given := self.sayer.say(signature.name, Verb.GIVES, end)):
            return given
        said = [each.text for each in future_.events if isinstance(each, events.Said) and each.to is None]
        if future_.is_known and (said := [*said, future_.task] if future_.task else said):
            return voice(message_of(said[0]))
        steps = [each.site for each in future_.events if isinstance(each, events.Entered | events.Called)]
        if future_.returned or not future_.is_known:
            return voice.say(Phrase.NO_EFFECT) if future_.returned else None
        return voice.title(subjects_at(steps[-1])[0], steps[-1].about) if steps else None

    def _needs(self, successes: Mapping[Faces, bool | None]) -> str:
        by_total = {sum(fall): success for fall, success in sorted(successes.items(), key=lambda pair: sum(pair[0]))}
        if None in successes.values() or any(by_total[sum(fall)] != each for fall, each in successes.items()):
            return ""
        runs = [(success, list(totals)) for success, totals in itertools.groupby(by_total, by_total.__getitem__)]
        if len(runs) != 2:
            return ""
        (low_succeeds, low), (_, high) = runs
        good, phrase = (low[::-1], Phrase.NEEDS_AT_MOST) if low_succeeds else (high, Phrase.NEEDS_AT_LEAST)
        return self.sayer.voice.say(phrase if len(good) > 1 else Phrase.NEEDS, total=figure(good[0]))


def _at_end(setting: Setting, future_: Future) -> Setting | None:
    if future_.returned is None:
        return None
    return attrs.evolve(setting, world=future_.get_world).knowing(result=future_.returned.result)


def _lists(future_: Future) -> list[events.Modified]:
    """Those that are added up before the rules go on to anything else."""
    same_step = itertools.takewhile(lambda each: not isinstance(each, events.Entered | events.Called), future_.events)
    return [each for each in same_step if isinstance(each, events.Modified)]
