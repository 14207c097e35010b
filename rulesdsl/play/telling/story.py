"""A run's events as the entries of a log: who did what to whom, and what came of it.

Calls are first gathered into scenes. A scene has a line of its own if its words give it one, or if it is an action or
rolls dice; what happens in it then stands beneath that line. All that is only working is folded into a nearby entry.
"""

import enum
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import attrs

from rulesdsl.book.schema import About, Form, Schema, Signature
from rulesdsl.book.types import KindType, ListOf, Plain, Type, without_none
from rulesdsl.book.vocabulary import Verb, text_key
from rulesdsl.engine import events, pauses
from rulesdsl.engine.sites import Role, Site
from rulesdsl.kernel.world import REMOVED
from rulesdsl.play.telling.changes import Change, ChangeTeller, Move, Notice, net
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.entries import Entry, Note, Tone, arranged, folded, under_its_move
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.rolls import RollTeller
from rulesdsl.play.telling.sayer import Sayer, World, routine_of, subjects_at
from rulesdsl.play.telling.working import WorkingTeller
from rulesdsl.wording.messages import Quotation, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import UNKNOWN, capitalised

_DEEPEST = 40  # scenes within scenes; any further in are told as part of the one around them


@attrs.define
class Scene:
    call: Seen | None
    resumed: bool = False  # it began before the events that are being told
    parts: "list[Seen | Scene]" = attrs.field(factory=list)
    end: Seen | None = None

    def rolls(self, itself: bool = False) -> bool:
        return any(not itself and each.rolls() if isinstance(each, Scene) else is_roll(each) for each in self.parts)


def is_roll(seen: Seen) -> bool:
    return isinstance(seen.event, events.Answered) and isinstance(seen.event.pause, pauses.Roll)


def scenes_of(history: Sequence[Seen]) -> Scene:
    open_ = [Scene(None, True)]
    for call in list(history[0].calls())[:_DEEPEST][::-1] if history else ():
        open_[-1].parts.append(inner := Scene(call, True))
        open_.append(inner)
    for seen in history:
        if isinstance(seen.event, events.Called):
            if len(open_) <= _DEEPEST:
                open_[-1].parts.append(inner := Scene(seen))
                open_.append(inner)
        elif not isinstance(seen.event, events.Returned):
            open_[-1].parts.append(seen)
        elif seen.call and seen.call is open_[-1].call:
            open_.pop().end = seen
    return open_[0]


class Pace(enum.Enum):
    STORY = enum.auto()  # the working is folded
    STEPS = enum.auto()  # every step and all its working, as it happens


@attrs.frozen
class Storyteller:
    sayer: Sayer
    chronicle: Chronicle
    rolls: RollTeller
    phases_around: Callable[[Site], Sequence[tuple[str, About]]]  # from the outermost in, by their subjects
    pace: Pace

    def tell(self, history: Sequence[Seen]) -> list[Entry]:
        entries = self._within(scenes_of(history))
        return arranged(entries, ChangeTeller(self.sayer), unfolded=self.pace is Pace.STEPS)

    # Scenes

    def _scene(self, scene: Scene) -> list[Entry]:
        call, schema = scene.call, self.sayer.program.schema
        assert call is not None
        site, inner = call.event.site, self._within(scene)
        signature = schema.signatures.get(site.routine)
        if signature is None or signature.form is Form.MENU:
            return inner
        if schema.vocabulary.hides(signature.name):
            return [each for each in inner if each.tone not in (Tone.NOTE, Tone.STEP, Tone.CHANGE, Tone.MOVE)]
        opening, summary = self.chronicle.setting(call, call), None
        if scene.end and not self._is_outermost(call):
            assert isinstance(scene.end.event, events.Returned)
            ended = self.chronicle.setting(scene.end).knowing(result=scene.end.event.result)
            if not scene.resumed and self.pace is Pace.STORY:
                summary = self.sayer.say(signature.name, Verb.SUMMARY, ended)
            inner += self._entry(self.sayer.say(signature.name, Verb.ENDS, ended), Tone.RESULT, scene.end, site)
        if summary:
            inner = [folded(each) if each.tone is Tone.MOVE else each for each in inner]
        line = summary or self.sayer.say(signature.name, Verb.BEGINS, opening)
        if line is None and signature.form is Form.ACTION and self.pace is Pace.STORY:
            inner = under_its_move(inner, ChangeTeller(self.sayer))
        if line is None and self._deserves_line(scene, signature, inner):
            line = self._plain_line(signature, call)
        if line:
            text = "" if scene.resumed else self.sayer.voice.sentence(line)
            inner = [Entry(text, Tone.DEED, site.about.cites, moment=call.moment, beneath=tuple(inner))]
        return self._under_heading(scene, self.sayer.say(signature.name, Verb.HEADING, opening), inner)

    def _is_outermost(self, call: Seen) -> bool:
        """Its end is told as the run's ending."""
        program, signatures = self.sayer.program, self.sayer.program.schema.signatures
        if not program.site_of(self.chronicle.session.start.frame).routine:  # an example, or an expression
            return False
        return all(signatures[each.event.site.routine].form is Form.MENU for each in call.calls())

    def _deserves_line(self, scene: Scene, signature: Signature, inner: Sequence[Entry]) -> bool:
        if self.pace is Pace.STEPS:
            return bool(signature.about.title) or signature.form is Form.ACTION
        if not scene.end and self.sayer.program.schema.vocabulary.sayings(signature.name, Verb.SUMMARY):
            return False
        if signature.form is Form.ACTION:  # a move speaks for itself
            return not any(each.tone is Tone.MOVE for each in inner)
        has_words = self.sayer.program.schema.vocabulary.sayings(signature.name, Verb.ROLLS)
        is_about_units = any(_is_on_the_table(each.type) for each in signature.parameters)
        rolls = scene.rolls(itself=True) or (not scene.end and self._waits_to_roll(signature))
        return is_about_units and rolls and not has_words

    def _waits_to_roll(self, signature: Signature | None = None) -> bool:
        pause = self.chronicle.session.waiting
        return isinstance(pause, pauses.Roll) and (signature is None or pause.site.routine == signature.name)

    def _plain_line(self, signature: Signature, call: Seen) -> str:
        """Its title, and whom and where it is about."""
        voice, schema, names = self.sayer.voice, self.sayer.program.schema, self.chronicle.setting(call, call).names
        menu = schema.signatures.get(signature.name.rpartition(".")[0])
        own = signature.parameters[len(menu.parameters) :] if menu else ()
        about = [
            voice.value(value, each.type)
            for each in signature.parameters
            if (value := names.get(each.name)) not in (None, (), UNKNOWN) and isinstance(value, str | tuple | int)
            if _is_on_the_table(each.type, schema) or each.type == schema.sides or (each in own and value is not False)
        ]
        return voice.topic(voice.title(signature.name), voice.series(dict.fromkeys(about)))

    def _under_heading(self, scene: Scene, heading: str | None, inner: list[Entry]) -> list[Entry]:
        """After a heading of its own, or its own phases, what follows it is headed again as before."""
        call = scene.call
        assert call is not None
        if heading and not scene.resumed:
            inner = [Entry(capitalised(heading), Tone.HEADING, call.event.site.about.cites, moment=call.moment), *inner]
        if scene.end and self.pace is Pace.STORY and (heading or scene.end.phase):
            inner = [*inner, *self._heading_again(call, scene.end.moment)]
        return inner

    def _heading_again(self, seen: Seen, moment: int) -> list[Entry]:
        heading = self.heading(seen)
        return [attrs.evolve(heading, moment=moment)] if heading else []

    def heading(self, seen: Seen) -> Entry | None:
        """Of the phase, or the flowchart with a heading, that an event is in."""
        for inside in (seen, *seen.calls()):
            setting = self.chronicle.setting(inside)
            if inside.phase:
                return self._phase(inside.phase, inside)
            site = inside.call and inside.call.event.site
            if site and (worded := self.sayer.say(site.routine, Verb.HEADING, setting)):
                return Entry(capitalised(worded), Tone.HEADING, site.about.cites, moment=seen.moment)
        return None

    def _phase(self, site: Site, seen: Seen) -> Entry:
        voice, setting, schema = self.sayer.voice, self.chronicle.setting(seen), self.sayer.program.schema
        worded = self.sayer.say(subjects_at(site)[0], Verb.HEADING, setting)
        if worded is None:
            signature = schema.signatures.get(site.routine)
            given = (
                [setting.names.get(it.name) for it in signature.parameters if it.type == schema.sides]
                if signature
                else []
            )
            sides = [voice.side(each) for each in given if isinstance(each, str)]
            whole = self.sayer.say(subjects_at(site)[-1], Verb.HEADING, setting)
            titles = [voice.title(subject, about) for subject, about in self.phases_around(site)]
            worded = voice.path([whole, titles[-1]] if whole else [*sides, *titles])
        return Entry(capitalised(worded), Tone.HEADING, site.about.cites, moment=seen.moment)

    # Events

    def _within(self, scene: Scene) -> list[Entry]:
        entries: list[Entry] = []
        leads_to_roll = scene.call is not None and (scene.rolls() or (not scene.end and self._waits_to_roll()))
        is_with_roll = False  # the modifiers that come next have been told in the line of a roll
        for sort, group in itertools.groupby(scene.parts, _sort):
            parts = list(group)
            seen = [each for each in parts if isinstance(each, Seen)]
            if sort is events.Changed:
                entries += self._changes(seen)
            elif sort is events.Modified:
                entries += self._working(seen, leads_to_roll and not _has_phases(scene), is_with_roll)
            for part in parts if sort is None else ():
                if isinstance(part, Scene):
                    entries += self._scene(part)
                    is_with_roll = False
                elif is_roll(part):
                    text, is_with_roll = self.rolls.told(part, briefly=part.was_just_asked)
                    entries += self._entry(text, Tone.ROLL, part)
                else:
                    entries += self._event(part)
                    is_with_roll = is_with_roll and not isinstance(part.event, events.Entered)
        return entries

    def _entry(self, text: str | None, tone: Tone, seen: Seen, site: Site | None = None) -> list[Entry]:
        if not text:
            return []
        text = capitalised(text) if tone in (Tone.STEP, Tone.NOTE) else self.sayer.voice.sentence(text)
        return [Entry(text, tone, (site or seen.event.site).about.cites, moment=seen.moment, event=seen.event)]

    def _event(self, seen: Seen) -> list[Entry]:
        voice, event, setting = self.sayer.voice, seen.event, self.chronicle.setting(seen)
        match event:
            case events.Entered(site):
                return self._step(site, seen)
            case events.Said(_, text, to):
                said = message_of(text)
                key = text_key(said.id) if isinstance(said, Quotation) else ""
                worded = self.sayer.say(routine_of(event.site), Verb.SAYS, setting, key)
                told = voice(said) if worded is None else worded
                told = voice.say(Phrase.SAID_TO, side=voice.side(to), text=told) if to and told else told
                return [Entry(voice.sentence(told), Tone.SAID, moment=seen.moment, event=event)] if told else []
            case events.Refused(_, refusal):
                reason = QuestionTeller(self.sayer).refusal(refusal, setting)
                return self._entry(voice.topic(voice.say(Phrase.NOT_ALLOWED), reason), Tone.REFUSAL, seen)
            case events.Answered():
                return self._answer(event, seen)
        return []

    def _step(self, site: Site, seen: Seen) -> list[Entry]:
        voice, subject = self.sayer.voice, subjects_at(site)[0]
        is_hidden = self.sayer.program.schema.vocabulary.hides(subject)
        begins = self._entry(self.sayer.say(subject, Verb.BEGINS, self.chronicle.setting(seen)), Tone.DEED, seen)
        if self.pace is Pace.STEPS:
            return [*self._entry("" if is_hidden else voice.title(subject, site.about), Tone.STEP, seen), *begins]
        return [self._phase(site, seen), *begins] if site.role is Role.PHASE and not is_hidden else begins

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
            return self._entry(voice.say(Phrase.IS_DRAWN, item=item, cup=cup), tone, seen)
        prompt = questions.prompt(pause, setting)
        if isinstance(pause, pauses.Manual) and pause.type is Plain.NOTHING:
            return self._entry(voice.say(Phrase.DONE_BY_HAND, task=prompt), Tone.SAID, seen)
        if event.forced and event.answer in (None, ()):
            return []
        if event.answer is None and isinstance(pause, pauses.Decision):
            answer = questions.decline(pause, setting)
        else:
            answer = voice.value(
                event.answer, ListOf(pause.type) if isinstance(pause, pauses.Selection) else pause.type
            )
        told = (
            voice.say(Phrase.ANSWERED, question=prompt, answer=answer)
            if prompt.endswith(("?", "？"))
            else voice.topic(prompt, answer)
        )
        if isinstance(pause, pauses.Choice) and pause.side:
            told = voice.topic(voice.side(pause.side), told)
        if event.forced or event.assumed:
            told = voice.say(Phrase.ONLY_OPTION if event.forced else Phrase.ASSUMED, answered=told)
        return self._entry(told, Tone.SAID if isinstance(pause, pauses.Manual) else Tone.NOTE, seen)

    def _changes(self, group: Sequence[Seen]) -> Iterator[Entry]:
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
                for entry in self._entry(teller.told(told), tone, seen):
                    yield attrs.evolve(entry, move=told if isinstance(told, Move) else None, change=change)

    def _working(self, group: Sequence[Seen], leads_to_roll: bool, is_with_roll: bool) -> Iterator[Entry]:
        working, world = WorkingTeller(self.sayer), self.chronicle.world_at(group[0].time)
        lists = [each.event for each in group if isinstance(each.event, events.Modified)]
        tallies = {id(each.event): each for each in working.tallies(lists) if each.matters}
        for seen in group:
            event, is_shown = seen.event, self.sayer.program.schema.vocabulary.hides(seen.event.site.routine) is False
            if isinstance(event, events.LookedUp | events.Judged | events.Shifted):
                yield from self._entry(working.note(event, world), Tone.NOTE, seen)
            elif (tally := tallies.get(id(event))) and not (is_with_roll and self.pace is Pace.STEPS):
                is_told = not is_with_roll and (leads_to_roll or is_shown) and working.given(tally, world) != ""
                tone = Tone.TALLY if is_told else Tone.NOTE
                lines = [Note(capitalised(working.line(*line, world)), line[1].about.cites) for line in tally.lines]
                for entry in self._entry(working.total(tally, world), tone, seen):
                    yield attrs.evolve(entry, working=tuple(lines) if tone is Tone.TALLY else ())


def _has_phases(scene: Scene) -> bool:
    return any(isinstance(each, Seen) and each.phase for each in scene.parts)


def changes_in(history: Iterable[Seen], world_at: Callable[[int], World]) -> Iterator[Change]:
    for seen in history:
        match seen.event:
            case events.Changed(_, cell, old, new):
                yield Change(cell, old, new, world_at(seen.time))
            case events.Made(_, unit):
                yield Change((REMOVED, unit), True, False, world_at(seen.time), is_new_unit=True)


def _sort(part: Seen | Scene) -> type | None:
    """Which are told together, if they come together."""
    if isinstance(part, Seen) and isinstance(part.event, events.Changed | events.Made):
        return events.Changed
    if isinstance(part, Seen) and isinstance(
        part.event, events.Modified | events.LookedUp | events.Judged | events.Shifted
    ):
        return events.Modified
    return None


def _is_on_the_table(type_: Type, schema: Schema | None = None) -> bool:
    """A hex, or units. With a schema, records are told from units."""
    inner = without_none(type_)
    if isinstance(inner, KindType):
        return schema is None or schema.kinds[inner.name].placed
    return _is_on_the_table(inner.item, schema) if isinstance(inner, ListOf) else inner is Plain.HEX
