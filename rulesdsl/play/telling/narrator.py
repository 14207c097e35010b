"""Tells a session to one viewer in the game's words: its log, the question that waits, and how it came out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from rulesdsl.book.schema import About, Form
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import events
from rulesdsl.engine.pauses import AtStep, Fact, Request, Roll
from rulesdsl.engine.sites import Site
from rulesdsl.play.questions.question import Question, Throw, question_for
from rulesdsl.play.session import Session
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.endings import Ending, EndingTeller
from rulesdsl.play.telling.entries import Entry, Tone, with_mentions
from rulesdsl.play.telling.futures import falls
from rulesdsl.play.telling.headings import HeadingTeller
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.mentions import tagging
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.rolls import RollTeller
from rulesdsl.play.telling.sayer import Sayer, subjects_at, titles_at
from rulesdsl.play.telling.status import StatusTeller
from rulesdsl.play.telling.story import Storyteller
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice

if TYPE_CHECKING:  # only a whole game has one, and `run` is quicker to start without it
    from rulesdsl.play.views.side_view import View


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
        return self._sayer_at(self.chronicle.now.time)

    def _sayer_at(self, time: int) -> Sayer:
        start, first, world = self.session.start, self._chronicle.outermost(), self._chronicle.world_at(time)
        site = first.event.site if first else start.program.site_of(start.frame)
        return sayer_for(start.program, world, self._catalogue, site.routine)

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
        entries = list(map(with_mentions, self._storyteller(pace).tell(history)))
        is_bare = self.session.waiting is None and entries and entries[-1].tone is Tone.HEADING
        return entries[:-1] if is_bare else entries

    def heading(self, moment: int | None = None) -> Entry | None:
        """Of the part of the game that is in progress, or was as that moment began."""
        chronicle = self.chronicle
        if moment == 0:
            return None
        return self._headings(self.sayer).heading(chronicle.now if moment is None else chronicle.end_of(moment - 1))

    def heading_at(self, seen: Seen) -> Entry | None:
        return self._headings(self.sayer).heading(seen)

    def place(self, site: Site) -> str:
        """The titles of a flowchart and of its step."""
        return self.voice.path(titles_at(site, self.voice))

    def occasion(self) -> str:
        """The title of the step that called the flowchart in progress, which says what a common check is made for."""
        if self.view:  # in a game, the caller may be another side's secret
            return ""
        hides, voice = self.session.start.program.schema.vocabulary.hides, self.voice
        for site in self.session.machine.chain()[1:]:
            if not hides(site.declared):
                subject = subjects_at(site)[0]
                return voice.title(subject, site.about) if site.step and site.about.title and not hides(subject) else ""
        return ""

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
        def tagging_at(time: int) -> Sayer:
            plain = self._sayer_at(time)
            return attrs.evolve(plain, voice=tagging(plain.voice))

        sayer = tagging_at(self.chronicle.now.time)
        # At the table, a unit may be named only after it has come into the story.
        sayer_at = (lambda _: sayer) if self.session.start.program.compiled.mode.table else tagging_at
        return Storyteller(sayer, self._chronicle, self._rolls(sayer), self._headings(sayer), pace, sayer_at)

    def _headings(self, sayer: Sayer) -> HeadingTeller:
        return HeadingTeller(sayer, self._chronicle, self._phases_around)

    def _rolls(self, sayer: Sayer) -> RollTeller:
        tainted = self.view.game.start.secrets.locals if self.view and self._chronicle.side is not None else ()
        return RollTeller(sayer, self._chronicle, {routine for routine, _ in tainted}.__contains__)

    def _phases_around(self, site: Site) -> list[tuple[str, About]]:
        path = self.view.game.start.phases.get(site.name, ()) if self.view else ()
        return [(f"{site.declared}.{each.name}", each.about) for each in path] or [(subjects_at(site)[0], site.about)]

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
        return EndingTeller(self.sayer, self.chronicle).ending(self._last_result)

    def _last_result(self) -> list[str]:
        return [each.text for each in self.story() if each.tone is Tone.RESULT][-1:]

    def reversal(self, since: int) -> tuple[str, ...]:
        return EndingTeller(self.sayer, self.chronicle).reversal(since)

    def verdict(self) -> str | None:
        return EndingTeller(self.sayer, self.chronicle).verdict()


def _is_news(event: events.Event) -> bool:
    if isinstance(event, events.Changed):
        return not event.quiet
    return isinstance(event, events.Called | events.Returned | events.Entered | events.Said)
