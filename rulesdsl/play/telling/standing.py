"""A standing answer in words, which say just what it covers."""

import attrs

from rulesdsl.book.types import KindType, Plain, Type, innermost
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.answers import answer_type
from rulesdsl.play.standing_answers import StandingAnswer, counters_in, own_units, scopes
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Setting
from rulesdsl.wording.messages import Quotation, message_of
from rulesdsl.wording.preview_phrases import PreviewPhrase as P
from rulesdsl.wording.voice import Voice, capitalised


@attrs.frozen
class StandingTold:
    step: str  # by which it is cancelled
    question: str  # with "any unit" or "any hex" for whatever may differ
    answer: str
    units: tuple[str, ...]  # the ids of those that it is limited to
    text: str  # all of that, and how long it lasts


def in_force(narrator: Narrator, side: str | None) -> list[StandingTold]:
    assert narrator.view is not None
    return [told(narrator, each) for each in narrator.view.game.now.game.standing if each.side == side]


def proposed(narrator: Narrator, answer: Value, until: str | None = None, narrow: bool = True) -> StandingTold:
    """What `Game.always` would make of an answer to the waiting choice."""
    assert narrator.view is not None
    pause = narrator.view.request()
    assert isinstance(pause, Decision | Selection)
    return told(
        narrator, StandingAnswer(pause, answer, until, own_units(pause, narrator.view.world()) if narrow else ())
    )


def told(narrator: Narrator, standing: StandingAnswer) -> StandingTold:
    assert narrator.view is not None
    voice, pause, world = narrator.voice, standing.asked, narrator.view.world
    if standing.answer is None:
        answer = QuestionTeller(narrator.sayer).decline(pause, Setting({}, world))
    else:
        answer = voice.value(standing.answer, answer_type(pause))
    question, answer = _question(standing, voice), capitalised(answer)
    units = tuple(dict.fromkeys(it for _, each in standing.fixed for it in counters_in(each, world(), pause.side)))
    terms = [voice.say(P.ONLY_FOR, units=voice.listed(map(voice.unit, units)))] if units else []
    if standing.until:
        terms.append(voice.say(P.UNTIL_END, scope=scope_name(narrator, standing.until)))
    else:
        terms.append(voice.say(P.UNTIL_CANCELLED))
    text = voice.aside(voice.say(P.ALWAYS, answer=answer, question=question), voice.series(terms))
    return StandingTold(pause.site.name, question, answer, units, voice.sentence(text))


def limits(narrator: Narrator) -> list[str]:
    """The flowcharts and phases in progress that a player knows of, from the innermost out, short of the whole game."""
    assert narrator.view is not None
    game, hides = narrator.view.game, narrator.voice.schema.vocabulary.hides
    return [each for each in scopes(game.start, game.machine.chain())[:-1] if "@" not in each and not hides(each)]


def scope_name(narrator: Narrator, scope: str) -> str:
    phases = narrator.view.game.start.phases.get(scope) if narrator.view else None
    return narrator.voice.title(scope, phases[-1].about if phases else None)


def _question(standing: StandingAnswer, voice: Voice) -> str:
    prompt, kept = message_of(standing.prompt), dict(standing.fixed)
    if isinstance(prompt, Quotation) and prompt.values:
        holes = [
            (value, type_) if place in kept else (voice.say(_any(type_)), Plain.TEXT)
            for place, (value, type_) in enumerate(zip(prompt.values, prompt.types, strict=True))
        ]
        prompt = Quotation(prompt.id, tuple(value for value, _ in holes), tuple(type_ for _, type_ in holes))
    return capitalised(voice(prompt))


def _any(type_: Type) -> P:
    inner = innermost(type_)
    return P.ANY_UNIT if isinstance(inner, KindType) else P.ANY_HEX if inner is Plain.HEX else P.ANY_VALUE
