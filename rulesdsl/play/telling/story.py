"""A run's events as the entries of a log: who did what to whom, and what came of it.

A scene has a line of its own if its words give it one, or if it is an action or rolls dice; what happens in it
then stands beneath that line. All that is only working is folded into a nearby entry.
"""

import itertools
from collections.abc import Callable, Sequence

import attrs

from rulesdsl.book.schema import Form, Schema, Signature
from rulesdsl.book.types import KindType, Plain, Type, innermost
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import events, pauses
from rulesdsl.engine.sites import Role
from rulesdsl.play.telling.changes import ChangeTeller
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.entries import Entry, Tone, arranged, folded, under_its_move
from rulesdsl.play.telling.headings import HeadingTeller
from rulesdsl.play.telling.lines import LineTeller, Pace
from rulesdsl.play.telling.rolls import RollTeller
from rulesdsl.play.telling.sayer import Sayer
from rulesdsl.play.telling.scenes import Scene, is_roll, scenes_of
from rulesdsl.wording.voice import UNKNOWN, capitalised


@attrs.frozen
class Storyteller:
    sayer: Sayer
    chronicle: Chronicle
    rolls: RollTeller
    headings: HeadingTeller
    pace: Pace
    sayer_at: Callable[[int], Sayer]  # a unit is called what it was called at the time

    def _as_of(self, seen: Seen) -> "Storyteller":
        sayer = self.sayer_at(seen.time)
        rolls, headings = attrs.evolve(self.rolls, sayer=sayer), attrs.evolve(self.headings, sayer=sayer)
        return attrs.evolve(self, sayer=sayer, rolls=rolls, headings=headings)

    @property
    def lines(self) -> LineTeller:
        return LineTeller(self.sayer, self.chronicle, self.headings, self.pace)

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
            inner += self.lines.entry(self.sayer.say(signature.name, Verb.ENDS, ended), Tone.RESULT, scene.end, site)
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
        menu = schema.signatures[signature.name.rpartition(".")[0]] if signature.form is Form.ACTION else None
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
        heading = self.headings.heading(seen)
        return [attrs.evolve(heading, moment=moment)] if heading else []

    # Events

    def _within(self, scene: Scene) -> list[Entry]:
        entries: list[Entry] = []
        leads_to_roll = scene.call is not None and (scene.rolls() or (not scene.end and self._waits_to_roll()))
        is_with_roll = False  # the modifiers that come next have been told in the line of a roll
        for sort, group in itertools.groupby(scene.parts, _sort):
            parts = list(group)
            seen = [each for each in parts if isinstance(each, Seen)]
            if sort is events.Changed:
                entries += self._as_of(seen[-1]).lines.changes(seen)
            elif sort is events.Modified:
                entries += self._as_of(seen[0]).lines.working(
                    seen, leads_to_roll and not _has_phases(scene), is_with_roll
                )
            for part in parts if sort is None else ():
                if isinstance(part, Scene):
                    entries += (self._as_of(part.call) if part.call else self)._scene(part)
                    is_with_roll = False
                elif is_roll(part):
                    text, is_with_roll = self._as_of(part).rolls.told(part, briefly=part.was_just_asked)
                    entries += self.lines.entry(text, Tone.ROLL, part)
                else:
                    entries += self._as_of(part).lines.event(part)
                    is_with_roll = is_with_roll and not isinstance(part.event, events.Entered)
        return _without_idle_steps(entries, scene) if self.pace is Pace.STEPS else entries


def _without_idle_steps(entries: Sequence[Entry], scene: Scene) -> list[Entry]:
    """Those that are over, and did no more than ask for facts. One that gives a result without a roll did apply."""
    steps = [each.event for each in scene.parts if isinstance(each, Seen) and isinstance(each.event, events.Entered)]
    end = scene.end and scene.end.event
    is_last_over = isinstance(end, events.Returned) and (end.result is None or scene.rolls())
    over = {id(each) for each in (steps if is_last_over else steps[:-1]) if each.site.role is not Role.PHASE}
    news = [each for each in entries if not _is_a_fact(each)]
    idle = {
        id(entry)
        for entry, then in itertools.pairwise([*news, None])
        if entry and entry.tone is Tone.STEP and id(entry.event) in over and (then is None or then.tone is Tone.STEP)
    }
    return [each for each in entries if id(each) not in idle]


def _is_a_fact(entry: Entry) -> bool:
    return isinstance(entry.event, events.Answered) and isinstance(entry.event.pause, pauses.Fact)


def _has_phases(scene: Scene) -> bool:
    return any(isinstance(each, Seen) and each.phase for each in scene.parts)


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
    inner = innermost(type_)
    if isinstance(inner, KindType):
        return schema is None or schema.kinds[inner.name].placed
    return inner is Plain.HEX
