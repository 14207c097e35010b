"""Tells a session to one viewer in the game's words: its log, the question that waits, and how it came out."""

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import attrs

from rulesdsl.book.schema import About, Form, Signature
from rulesdsl.book.types import Plain, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import events
from rulesdsl.engine.pauses import AtStep, Ended, Fact, Refusal, Request, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Home, Value
from rulesdsl.kernel.world import ABSENT, KIND, peek
from rulesdsl.play.questions.question import Question, Throw, question_for
from rulesdsl.play.session import Session
from rulesdsl.play.telling.changes import Change, ChangeTeller, Notice, net
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.play.telling.futures import falls
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.rolls import RollTeller
from rulesdsl.play.telling.sayer import Sayer, Setting, World, routine_of, subjects_at, titles_at
from rulesdsl.play.telling.status import StatusTeller
from rulesdsl.play.telling.story import Pace, Storyteller, changes_in
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised

if TYPE_CHECKING:  # only a whole game has one, and `run` is quicker to start without it
    from rulesdsl.play.views.side_view import View


@attrs.frozen
class Ending:
    """Or, while a run still waits, where it has got to."""

    happened: tuple[str, ...]
    on_the_table: tuple[str, ...]  # what to do to the counters
    cites: tuple[str, ...] = ()
    is_refusal: bool = False


def sayer_for(program: Program, world: World, catalogue: Catalogue = UNTRANSLATED, routine: str = "") -> Sayer:
    """With the names of a world's units.

    A unit is called by the scenario's `names`, its kind's `called`, or a text field `name`. With no scenario, one that
    stands for a parameter of `routine` is called by that parameter's `term`.
    """
    setup, schema = world().base.setup, program.schema
    plain = Sayer(program, Voice(schema, setup.names, catalogue))
    parameters = [each.name for each in schema.signatures[routine].parameters] if routine in schema.signatures else []

    @functools.cache
    def worded(unit: str) -> str | None:
        kind = world()[KIND, unit]
        return (
            plain.say(schema.lineage(kind), Verb.CALLED, Setting({"it": unit}, world)) if kind in schema.kinds else None
        )

    def told_apart(unit: str, kind: str, name: str) -> str | None:
        """Of those made in play that are called alike, the second is "… 2". One that players named keeps that name."""
        stem, _, serial = unit.rpartition("_")
        if unit in setup.units or not (stem.startswith(kind) and serial.isdecimal()):
            return None if setup.board is None and program.compiled.mode.table else name
        earlier = sum(worded(f"{stem}_{each}") == name for each in range(1, int(serial)))
        return f"{name} {earlier + 1}" if earlier else name

    def called(unit: str) -> str | None:
        seen = world()
        kind = seen[KIND, unit]
        if kind not in schema.kinds:
            return None
        if setup.board is None and unit in parameters:
            return plain.voice.worded_term(routine, unit) or plain.voice.say(
                Phrase.THE, noun=plain.voice.term(routine, unit)
            )
        name = peek(seen, (Home.UNIT + "name", unit)) if "name" in schema.kinds[kind].slots else None
        if text := worded(unit):
            return told_apart(unit, kind, text) if schema.kinds[kind].placed else text
        is_text = isinstance(name, str) and schema.kinds[kind].slots["name"].type is Plain.TEXT
        return plain.voice.value(name, Plain.TEXT) if is_text else None

    return Sayer(program, attrs.evolve(plain.voice, called=functools.cache(called)))


class Narrator:
    """It follows its session through moves and undos. A game is told only through a side's `view` of it."""

    def __init__(self, session: Session, view: "View | None" = None, catalogue: Catalogue = UNTRANSLATED) -> None:
        self.session, self.view, self._catalogue = session, view, catalogue
        side = view.side if view and view.game.start.has_secrets else None
        self._chronicle = Chronicle(session, view.at if view else lambda index: session.moments[index].events, side)

    @property
    def chronicle(self) -> Chronicle:
        self._chronicle.catch_up()
        return self._chronicle

    @property
    def sayer(self) -> Sayer:
        """As of now: a unit's name can change."""
        chronicle, first = self.chronicle, self._outermost()
        world = chronicle.world_at(chronicle.now.time)
        return sayer_for(self.session.start.program, world, self._catalogue, first.event.site.routine if first else "")

    @property
    def voice(self) -> Voice:
        return self.sayer.voice

    @property
    def status(self) -> StatusTeller:
        return StatusTeller(self.voice, self.session.world.base)

    # The log

    def story(self, since: int = 0, pace: Pace = Pace.STORY, until: int | None = None) -> list[Entry]:
        """From the moment with that index on. While the run waits, it may end with an empty heading."""
        chronicle = self.chronicle
        end = None if until is None else chronicle.start_of(until)
        return self.tell(chronicle.seen[chronicle.start_of(since) : end], pace)

    def tell(self, history: Sequence[Seen], pace: Pace = Pace.STORY) -> list[Entry]:
        """Any stretch of `chronicle.seen`."""
        entries = self._storyteller(pace).tell(history)
        is_bare = self.session.waiting is None and entries and entries[-1].tone is Tone.HEADING
        return entries[:-1] if is_bare else entries

    def heading(self, moment: int | None = None) -> Entry | None:
        """Of the part of the game that is in progress, or was as that moment began."""
        chronicle = self.chronicle
        if moment == 0:
            return None
        return self._storyteller(Pace.STORY).heading(chronicle.now if moment is None else chronicle.end_of(moment - 1))

    def place(self, site: Site) -> str:
        """The titles of a flowchart and of its step."""
        return self.voice.path(titles_at(site, self.voice))

    def is_mid_deed(self, since: int) -> bool:
        """Whether what has happened since that moment would read better if it were told with what comes next."""
        schema = self.session.start.program.schema
        for call in self.chronicle.now.calls():
            name = call.event.site.routine
            is_action = name in schema.signatures and schema.signatures[name].form is Form.ACTION
            if call.moment >= since and (is_action or schema.vocabulary.sayings(name, Verb.SUMMARY)):
                return True
        return [each.tone for each in self.story(since)[-1:]] == [Tone.MOVE]

    def settled(self) -> int:
        """How many moments can be told yet. What came of a roll may hang on facts that are still being asked for."""
        moments = self.session.moments
        for index in reversed(range(1, len(moments))):
            if not isinstance(moments[index].stop, Fact) or any(map(_is_news, moments[index].events)):
                break
            if isinstance(moments[index - 1].stop, Roll):
                return index
        return len(moments)

    def _storyteller(self, pace: Pace) -> Storyteller:
        sayer = self.sayer
        return Storyteller(sayer, self._chronicle, self._rolls(sayer), self._phases_around, pace)

    def _rolls(self, sayer: Sayer) -> RollTeller:
        tainted = self.view.game.start.secrets.locals if self.view and self._chronicle.side is not None else ()
        return RollTeller(sayer, self._chronicle, {routine for routine, _ in tainted}.__contains__)

    def _phases_around(self, site: Site) -> list[tuple[str, About]]:
        path = self.view.game.start.phases.get(site.name, ()) if self.view else ()
        return [(f"{routine_of(site)}.{each.name}", each.about) for each in path] or [
            (subjects_at(site)[0], site.about)
        ]

    # The question

    def question(self) -> Question | None:
        """None if nothing waits, or it is another side's business."""
        asked, pause = (
            (self.view.question(), self.view.request())
            if self.view
            else (self.session.question(), self.session.waiting)
        )
        return self._put(asked, pause) if asked and pause else None

    def question_for(self, pause: Request) -> Question:
        """One that the run has not come to, such as a fact that the odds need."""
        return self._put(question_for(pause, self.view.world() if self.view else self.session.world), pause)

    def _put(self, question: Question, pause: Request | AtStep) -> Question:
        sayer, now = self.sayer, self._chronicle.now
        question = QuestionTeller(sayer).put(question, pause, self._chronicle.setting(now))
        if not (isinstance(pause, Roll) and isinstance(question.wants, Throw)):
            return question
        voice, rolls = sayer.voice, self._rolls(sayer)
        outlook = rolls.outlook(pause, now.moment, list(falls(pause)))
        purpose = rolls.purpose(pause, now) or voice.topic(rolls.roller(now), self.place(pause.site))
        needs = voice.topic(outlook.usual_modifiers, outlook.needs and voice.say(Phrase.IT_NEEDS, needs=outlook.needs))
        wants = attrs.evolve(question.wants, outcomes=rolls.outcomes(pause, outlook.labels))
        return attrs.evolve(
            question, wants=wants, lead=tuple(voice.sentence(each) for each in (purpose, needs) if each)
        )

    # How it came out

    def ending(self) -> Ending:
        """Of a flowchart: what has happened since its start, less bookkeeping."""
        sayer, chronicle, stop = self.sayer, self._chronicle, self.session.now.stop
        voice, teller, world = sayer.voice, ChangeTeller(sayer), chronicle.world_at(chronicle.now.time)
        changes = self._net(chronicle.seen, world)
        table = tuple(map(voice.sentence, teller.instructions(changes)))
        if isinstance(stop, Refusal):
            reason = QuestionTeller(sayer).refusal(stop, chronicle.setting(chronicle.now))
            refused = voice.sentence(voice.topic(voice.say(Phrase.NOT_ALLOWED), reason))
            return Ending((refused,), table, stop.site.about.cites, is_refusal=True)
        signature, setting = self._end(world)
        happened = [teller.told(each) for _, each in teller.happenings(changes)]
        if signature and isinstance(stop, Ended):
            worded = sayer.say(signature.name, Verb.ENDS, setting) or sayer.say(signature.name, Verb.SUMMARY, setting)
            happened = [worded] if worded else [*self._result(sayer, signature, setting, bool(happened)), *happened]
        steps = (each.event.site for each in reversed(chronicle.seen) if isinstance(each.event, events.Changed))
        cites = next(
            (site.about.cites for site in steps if site.about.cites), signature.about.cites if signature else ()
        )
        cites = cites if happened or isinstance(stop, Ended) else ()
        return Ending(tuple(map(voice.sentence, happened or [voice.say(Phrase.NOTHING_CHANGES)])), table, cites)

    def _result(self, sayer: Sayer, signature: Signature, setting: Setting, has_effects: bool) -> list[str]:
        """A bare yes or no is left out where the changes say more."""
        if signature.result is Plain.NOTHING or signature.form is Form.ACTION:
            return []
        worded = sayer.say(signature.name, Verb.GIVES, setting)
        if signature.result is Plain.BOOL and has_effects and not worded:
            return []
        return [sayer.voice.topic(sayer.voice.title(signature.name), sayer.result(signature, setting))]

    def reversal(self, since: int) -> tuple[str, ...]:
        """What to do to the counters, to take back what has happened from that moment on."""
        sayer, chronicle = self.sayer, self.chronicle
        earlier = chronicle.world_at(chronicle.end_of(since - 1).time if since else 0)
        changes = self._net(chronicle.seen[chronicle.start_of(since) :], chronicle.world_at(chronicle.now.time))
        back = [_undone(each, earlier) for each in changes]
        return tuple(map(sayer.voice.sentence, ChangeTeller(sayer).instructions(back)))

    def verdict(self) -> str | None:
        """Who has won a game that has come to its end, and why."""
        sayer, stop, schema = self.sayer, self.session.now.stop, self.session.start.program.schema
        signature, setting = self._end(lambda: self.session.world)  # there are no secrets now
        if not (isinstance(stop, Ended) and signature):
            return None
        voice = sayer.voice
        if worded := sayer.say(signature.name, Verb.ENDS, setting):
            return voice.sentence(worded)
        if without_none(signature.result) == schema.sides:
            outcome = (
                voice.say(Phrase.WINS, side=voice.side(str(stop.result)))
                if stop.result
                else voice.say(Phrase.IS_A_DRAW)
            )
        elif signature.result is Plain.NOTHING:
            return voice.say(Phrase.GAME_OVER)
        else:
            return voice.say(Phrase.GAME_RESULT, result=sayer.result(signature, setting))
        steps = (each.event.site for each in reversed(self._chronicle.seen) if isinstance(each.event, events.Entered))
        last = next(steps, None)
        reason = voice.title(subjects_at(last)[0], last.about) if last and last.about.title else ""
        return voice.sentence(voice.aside(capitalised(outcome), reason))

    def _net(self, history: Iterable[Seen], world: World) -> list[Change]:
        teller = ChangeTeller(self.sayer)
        changes = net(changes_in(history, lambda _: world))
        return [each for each in changes if teller.notice(each) is Notice.TOLD]

    def _outermost(self) -> Seen | None:
        """The call that the run started with, or the action that its menu went on to."""
        signatures = self.session.start.program.schema.signatures
        calls = (each for each in self._chronicle.seen if isinstance(each.event, events.Called))
        return next((it for it in calls if signatures[it.event.site.routine].form is not Form.MENU), None)

    def _end(self, world: World) -> tuple[Signature | None, Setting]:
        call = self._outermost()
        if call is None:
            return None, Setting({}, world)
        setting = attrs.evolve(self._chronicle.setting(self._chronicle.now, call), world=world)
        return self.session.start.program.schema.signatures[call.event.site.routine], setting.knowing(
            result=self.session.result
        )


def _undone(change: Change, earlier: World) -> Change:
    if change.is_new_unit:
        return Change(change.cell, False, True, change.world)
    old: Value = None if change.old is ABSENT else change.old
    return Change(change.cell, change.new, old, earlier)


def _is_news(event: events.Event) -> bool:
    if isinstance(event, events.Changed):
        return not event.quiet
    return isinstance(event, events.Called | events.Returned | events.Entered | events.Said)
