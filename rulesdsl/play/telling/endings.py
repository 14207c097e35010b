"""How a run came out: what happened, what to do to the counters, and who won."""

from collections.abc import Callable, Iterable

import attrs

from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import Plain, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import events
from rulesdsl.engine.pauses import Ended, Refusal
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.session import Session
from rulesdsl.play.telling.changes import Change, ChangeTeller, Notice, net
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Sayer, Setting, World, subjects_at
from rulesdsl.play.telling.scenes import changes_in
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import capitalised


@attrs.frozen
class Ending:
    """Or, while a run still waits, where it has got to."""

    happened: tuple[str, ...]
    on_the_table: tuple[str, ...]  # what to do to the counters
    cites: tuple[str, ...] = ()
    is_refusal: bool = False


@attrs.frozen
class EndingTeller:
    sayer: Sayer
    chronicle: Chronicle

    @property
    def session(self) -> Session:
        return self.chronicle.session

    def ending(self, last_result: Callable[[], list[str]]) -> Ending:
        """Of a flowchart: what has happened since its start, less bookkeeping; or else the log's `last_result`."""
        sayer, chronicle, stop = self.sayer, self.chronicle, self.session.now.stop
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
        if not happened:
            happened = last_result() if isinstance(stop, Ended) else []
            happened += [] if table else [voice.say(Phrase.NOTHING_CHANGES)]
        return Ending(tuple(map(voice.sentence, happened)), table, cites)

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
        teller, back = ChangeTeller(sayer), [_undone(each, earlier) for each in changes]
        unknown = [teller.restoration(each) for each, undone in zip(changes, back, strict=True) if undone is None]
        return tuple(map(sayer.voice.sentence, [*teller.instructions([*filter(None, back)]), *unknown]))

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
        steps = (each.event.site for each in reversed(self.chronicle.seen) if isinstance(each.event, events.Entered))
        last = next(steps, None)
        reason = voice.title(subjects_at(last)[0], last.about) if last and last.about.title else ""
        return voice.sentence(voice.aside(capitalised(outcome), reason))

    def _net(self, history: Iterable[Seen], world: World) -> list[Change]:
        teller = ChangeTeller(self.sayer)
        changes = net(changes_in(history, lambda _: world))
        return [each for each in changes if teller.notice(each) is Notice.TOLD]

    def _end(self, world: World) -> tuple[Signature | None, Setting]:
        call = self.chronicle.outermost()
        if call is None:
            return None, Setting({}, world)
        setting = attrs.evolve(self.chronicle.setting(self.chronicle.now, call), world=world)
        return self.session.start.program.schema.signatures[call.event.site.routine], setting.knowing(
            result=self.session.result
        )


def _undone(change: Change, earlier: World) -> Change | None:
    if change.is_new_unit:
        return Change(change.cell, False, True, change.world)
    return None if change.old is ABSENT else Change(change.cell, change.new, change.old, earlier)
