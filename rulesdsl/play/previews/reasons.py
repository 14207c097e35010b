"""Why a unit cannot move, or an enemy cannot be attacked: the most telling of the rules' refusals, in words."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.engine.events import Answered, Called, Event
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.play.previews.approaches import Obstacle
from rulesdsl.play.previews.attacks import Target
from rulesdsl.play.previews.imagination import Line, Pick, action_of, begins_phase, is_menu
from rulesdsl.play.previews.replies import Reason
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Sayer
from rulesdsl.wording.messages import Message, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.preview_phrases import PreviewPhrase as P

_MOST_EXPLAINED = 3  # units, of those that cannot attack
_MOST_SHOWN = 2  # of the nearest unit's reasons, if they are equally telling


@attrs.frozen
class _Refused:
    action: str
    why: str
    cites: tuple[str, ...]
    rank: tuple[bool, ...]  # the higher, the more telling


@attrs.frozen
class ReasonTeller:
    sayer: Sayer

    def against_moving(self, unit: str, obstacles: Sequence[Obstacle]) -> str:
        """Of those against the actions that could move it, one about the unit itself, and for the plainest action."""
        name, signatures = self.sayer.voice.unit(unit), self.sayer.program.schema.signatures
        told = [(self._refusal(each), each.action) for each in obstacles]
        return min(told, key=lambda it: (name not in it[0], len(signatures[it[1]].parameters)))[0]

    def against_choosing(self, unit: str, present: Line, lately: Sequence[Event], is_of_units: bool) -> str:
        """For a unit that the waiting decision does not offer."""
        pause, voice, teller = present.stop, self.sayer.voice, QuestionTeller(self.sayer)
        assert isinstance(pause, Decision | Selection)
        if why := isinstance(pause, Decision) and dict(pause.refused).get(unit):
            return teller.refusal(why, present.setting())
        if is_of_units and _was_chosen(unit, pause, lately):
            return voice.say(P.WAS_CHOSEN)
        question = teller.prompt(pause, present.setting())
        return voice.say(P.IS_NOT_AN_ANSWER if is_of_units else P.ANSWER_FIRST, question=question)

    def against_attacking(self, obstacles: Sequence[Obstacle], target: Target) -> tuple[Reason, ...]:
        """By the nearest units. What a nearer unit has said already is minor."""
        voice, reasons, said = self.sayer.voice, list[Reason](), set[str]()
        for unit in list(dict.fromkeys(each.unit for each in obstacles))[:_MOST_EXPLAINED]:
            own = sorted(self._for_each_action(obstacles, unit, target), key=lambda it: it.rank, reverse=True)
            telling = [each for each in own if each.rank == own[0].rank][: 1 if reasons else _MOST_SHOWN]
            for each in own:
                why = voice.say(P.NOT_ALLOWED, action=voice.title(each.action), reason=each.why)
                text = voice.sentence(voice.topic(unit and voice.unit(unit), why if each.action else each.why))
                reasons.append(Reason(text, each.cites, is_minor=each not in telling or why in said))
                said |= {why} if each in telling else set()
        return tuple(dict.fromkeys(reasons))

    def _for_each_action(self, obstacles: Sequence[Obstacle], unit: str, target: Target) -> Iterator[_Refused]:
        own = [self._refused(each, target) for each in obstacles if each.unit == unit]
        for action in dict.fromkeys(each.action for each in own):
            yield max((each for each in own if each.action == action), key=lambda it: it.rank)

    def _refused(self, obstacle: Obstacle, target: Target) -> _Refused:
        """The most telling is of an attack that the unit could make on something else, or is about this target."""
        voice, said = self.sayer.voice, message_of(obstacle.refusal.reason)
        is_no_option = isinstance(said, Message) and said.id is Phrase.CANNOT_BE_CHOSEN
        why = voice.say(P.OUT_OF_REACH) if is_no_option else self._refusal(obstacle)
        menu, names = obstacle.line.stop, (target.hex, *map(voice.unit, target.units))
        is_open = is_menu(menu) and any(action_of(menu, it) == obstacle.action for it in menu.options)
        rank = any(name in why for name in names), is_open, any(map(str.isdigit, why)), not is_no_option
        return _Refused(obstacle.action, why, obstacle.refusal.site.about.cites, rank)

    def _refusal(self, obstacle: Obstacle) -> str:
        return QuestionTeller(self.sayer).refusal(obstacle.refusal, obstacle.line.setting())


def _was_chosen(unit: str, pause: Pick, lately: Sequence[Event]) -> bool:
    """At this same question, since its flowchart or phase began."""
    for event in reversed(lately):
        if event.site.routine == pause.site.routine and (type(event) is Called or begins_phase(event)):
            break
        if type(event) is Answered and event.site.name == pause.site.name and event.answer == unit:
            return True
    return False
