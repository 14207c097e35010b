"""Single events as lines of a log: steps, answers, changes and working."""

import enum
import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.book.types import Plain
from rulesdsl.book.vocabulary import Verb, text_key
from rulesdsl.engine import events, pauses
from rulesdsl.engine.sites import Role, Site
from rulesdsl.play.questions.answers import answer_type
from rulesdsl.play.questions.routes import route_ends
from rulesdsl.play.telling.changes import Change, ChangeTeller, Move, Notice, net, tacit_answer
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.entries import Entry, Note, Tone
from rulesdsl.play.telling.headings import HeadingTeller
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Sayer, subjects_at
from rulesdsl.play.telling.scenes import changes_in
from rulesdsl.play.telling.working import WorkingTeller
from rulesdsl.wording.messages import Quotation, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import UNKNOWN, capitalised


class Pace(enum.Enum):
    STORY = enum.auto()  # the working is folded
    STEPS = enum.auto()  # every step and all its working, as it happens


@attrs.frozen
class LineTeller:
    sayer: Sayer
    chronicle: Chronicle
    headings: HeadingTeller
    pace: Pace

    def entry(self, text: str | None, tone: Tone, seen: Seen, site: Site | None = None) -> list[Entry]:
        if not text:
            return []
        text = capitalised(text) if tone in (Tone.STEP, Tone.NOTE) else self.sayer.voice.sentence(text)
        return [Entry(text, tone, (site or seen.event.site).about.cites, moment=seen.moment, event=seen.event)]

    def event(self, seen: Seen) -> list[Entry]:
        voice, event, setting = self.sayer.voice, seen.event, self.chronicle.setting(seen)
        match event:
            case events.Entered(site):
                return self._step(site, seen)
            case events.Said(_, text, to):
                said = message_of(text)
                key = text_key(said.id) if isinstance(said, Quotation) else ""
                worded = self.sayer.say(event.site.declared, Verb.SAYS, setting, key)
                told = voice(said) if worded is None else worded
                told = voice.say(Phrase.SAID_TO, side=voice.side(to), text=told) if to and told else told
                return [Entry(voice.sentence(told), Tone.SAID, moment=seen.moment, event=event)] if told else []
            case events.Refused(_, refusal):
                reason = QuestionTeller(self.sayer).refusal(refusal, setting)
                return self.entry(voice.topic(voice.say(Phrase.NOT_ALLOWED), reason), Tone.REFUSAL, seen)
            case events.Answered():
                return self._answer(event, seen)
        return []

    def _step(self, site: Site, seen: Seen) -> list[Entry]:
        voice, subject = self.sayer.voice, subjects_at(site)[0]
        is_hidden = self.sayer.program.schema.vocabulary.hides(subject)
        begins = self.entry(self.sayer.say(subject, Verb.BEGINS, self.chronicle.setting(seen)), Tone.DEED, seen)
        if self.pace is Pace.STEPS:
            return [*self.entry("" if is_hidden else voice.title(subject, site.about), Tone.STEP, seen), *begins]
        return [self.headings.phase(site, seen), *begins] if site.role is Role.PHASE and not is_hidden else begins

    def _answer(self, event: events.Answered, seen: Seen) -> list[Entry]:
        voice, pause, setting = self.sayer.voice, event.pause, self.chronicle.setting(seen)
        questions = QuestionTeller(self.sayer)
        assert not isinstance(pause, pauses.Roll)
        if isinstance(pause, pauses.Draw):
            item, cup = voice.value(event.answer, pause.type), questions.cup(pause, setting)
            is_told = (
                pause.cell and ChangeTeller(self.sayer).notice(Change(pause.cell, (), (), setting.world)) is Notice.TOLD
            )
            tone = Tone.ROLL if is_told and event.answer != UNKNOWN else Tone.NOTE
            return self.entry(voice.say(Phrase.IS_DRAWN, item=item, cup=cup), tone, seen)
        if isinstance(pause, pauses.Fact) and event.answer == tacit_answer(pause, setting.world()):
            return []
        prompt = questions.prompt(pause, setting)
        if isinstance(pause, pauses.Manual) and pause.type is Plain.NOTHING:
            return self.entry(voice.say(Phrase.DONE_BY_HAND, task=prompt), Tone.SAID, seen)
        if event.forced and event.answer in (None, ()):
            return []
        if event.answer is None and isinstance(pause, pauses.Decision):
            answer = questions.decline(pause, setting)
        elif isinstance(pause, pauses.Fact):
            answer = questions.answer(pause, event.answer, setting.world)
        elif isinstance(pause, pauses.Decision) and event.answer in route_ends(pause.options, pause.type):
            answer = voice.route(event.answer)
        else:
            answer = voice.value(event.answer, answer_type(pause))
        told = (
            voice.say(Phrase.ANSWERED, question=prompt, answer=answer)
            if "?" in prompt or "？" in prompt
            else voice.topic(prompt, answer)
        )
        if isinstance(pause, pauses.Choice) and pause.side:
            told = voice.topic(voice.side(pause.side), told)
        if event.forced or event.assumed:
            told = voice.say(Phrase.ONLY_OPTION if event.forced else Phrase.ASSUMED, answered=told)
        return self.entry(told, Tone.SAID if isinstance(pause, pauses.Manual) else Tone.NOTE, seen)

    def changes(self, group: Sequence[Seen]) -> Iterator[Entry]:
        teller, causes = (
            ChangeTeller(self.sayer),
            {each.event.cell: each for each in group if isinstance(each.event, events.Changed)},
        )
        world = self.chronicle.world_at(group[-1].time)
        changes = net(changes_in(group, lambda _: world))
        vocabulary = self.sayer.program.schema.vocabulary
        for notice, alike in itertools.groupby(changes, teller.notice):
            for change, told in teller.happenings(list(alike)) if notice is not Notice.HIDDEN else ():
                seen = causes.get(change.cell, group[0])
                site = seen.event.site
                if site.step and vocabulary.hides(subjects_at(site)[0]):
                    continue
                if site.role is Role.DECLARATION and not teller.is_shown(change):  # it has only expired
                    continue
                tone = Tone.NOTE if notice is Notice.FOLDED else Tone.MOVE if isinstance(told, Move) else Tone.CHANGE
                for entry in self.entry(teller.told(told), tone, seen):
                    yield attrs.evolve(entry, move=told if isinstance(told, Move) else None, change=change)

    def working(self, group: Sequence[Seen], leads_to_roll: bool, is_with_roll: bool) -> Iterator[Entry]:
        working, world = WorkingTeller(self.sayer), self.chronicle.world_at(group[0].time)
        lists = [each.event for each in group if isinstance(each.event, events.Modified)]
        tallies = {id(each.event): each for each in working.tallies(lists) if each.matters}
        for seen in group:
            event, is_shown = seen.event, self.sayer.program.schema.vocabulary.hides(seen.event.site.routine) is False
            if isinstance(event, events.LookedUp | events.Judged | events.Shifted):
                tone = Tone.TALLY if working.finds_a_column(event) else Tone.NOTE
                yield from self.entry(working.note(event, world), tone, seen)
            elif (tally := tallies.get(id(event))) and not (is_with_roll and self.pace is Pace.STEPS):
                is_told = not is_with_roll and (leads_to_roll or is_shown) and working.given(tally, world) != ""
                tone = Tone.TALLY if is_told else Tone.NOTE
                lines = [Note(capitalised(working.line(*line, world)), line[1].about.cites) for line in tally.lines]
                for entry in self.entry(working.total(tally, world), tone, seen):
                    yield attrs.evolve(entry, working=tuple(lines) if tone is Tone.TALLY else ())
