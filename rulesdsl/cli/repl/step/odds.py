"""The stepper's `odds` command: the exact chances from where a run stands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.step.stepper import Stepper
from rulesdsl.formats.typed_values import describe
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.questions.question import OneOf
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.values import option_word

_SETTING = re.compile(r"[^\s=<>!(]+(\([^=]*\))?=[^=]+")  # `name=value`, as against `a==b` or `a<=b`


class _Asked(NamedTuple):
    words: list[str]  # as typed, without those in `supposed`
    supposed: list[str]  # `name=value`
    best_for: str | None
    measure: str | None


def _read(argument: str, sides: Sequence[str], deciding: str | None) -> _Asked:
    supposed = list(filter(_SETTING.fullmatch, argument.split()))
    words = [word for word in argument.split() if word not in supposed]
    match words:
        case ["best", side, *rest] if side in sides:
            best_for: str | None = side
        case ["best", *rest]:
            best_for = deciding or sides[0]
        case [*rest]:
            best_for = None
    return _Asked(words, supposed, best_for, " ".join(rest) or None)


def show_odds(stepper: Stepper, argument: str) -> None:
    """Raises RulesError."""
    from rulesdsl.analysis.measure import WHAT_CHANGED, read_measure
    from rulesdsl.analysis.odds.from_session import MOST_ANSWERS, prospects
    from rulesdsl.analysis.odds.walker import NeedsFact
    from rulesdsl.analysis.odds_warnings import of_best_play
    from rulesdsl.analysis.outcome_words import WHAT_HAPPENS, OutcomeWords
    from rulesdsl.analysis.preconditions import Guards
    from rulesdsl.cli.odds_options import show_bars
    from rulesdsl.render.chances import warning_text
    from rulesdsl.render.odds import exact_table

    session, plan, signature = stepper.session, stepper.plan, stepper.now.signature
    if session is None or signature is None or stepper.waiting is None:
        raise RulesError(Diagnostic(reader.say(T.RUN_IS_OVER if stepper.over else T.NOT_STARTED)))
    asked = _read(argument, plan.program.schema.sides.members, getattr(stepper.waiting, "side", None))
    side, text = asked.best_for, asked.measure
    arguments, units = stepper.situation().arguments, units_of(session.world)
    measure = read_measure(
        plan.project, plan.program, session.world.base, signature, arguments, text, units, origin="--of"
    )
    choices, answers = (
        attrs.evolve(plan.choices, random=side is None),
        dict(it.partition("=")[::2] for it in asked.supposed),
    )
    words = None if reader.is_author() else OutcomeWords(stepper.sayer(), session.world, signature, arguments)
    changes = WHAT_HAPPENS if words else WHAT_CHANGED
    measure = changes if measure is WHAT_CHANGED else measure
    try:
        found = prospects(session, measure, choices, side, answers, changes if text is None and side is None else None)
    except NeedsFact as need:
        command = " ".join(["odds", *asked.words, *asked.supposed, f"{need.fact.word}=…"])
        fix = reader.say(T.TYPE_THIS, command=command, expected=describe(need.fact.type))
        asks = stepper.narrator.question_for(need.fact).prompt if words and stepper.narrator else need.fact.prompt
        raise Code.UNANSWERED.error(reader.say(T.ODDS_DEPEND, question=asks), fix=fix) from None
    words = words and attrs.evolve(words, world=found.world)
    voice = words.voice if words else reader.voice(plan.program.schema)
    policy = voice.say(T.LATER_AT_RANDOM)
    if side:
        policy = voice.say(Phrase.BEST_PLAY_FOR, side=voice.side(side) if words else side)
    question = stepper.question()
    labels = (
        {each.word: each.shown for each in question.wants.options}
        if question and isinstance(question.wants, OneOf)
        else {}
    )
    for counted, rows in found.tables:
        each = words.spoken(counted) if words else counted
        named = {
            tuple(labels.get(word) or (words.value("", word) if words else word) for word in row): it
            for row, it in rows.items()
        }
        title = voice.say(T.FROM_HERE, title=each.title, policy=policy)
        table = exact_table(title, [] if () in rows else [voice.say(OddsPhrase.ANSWER)], each, named)
        show_bars(attrs.evolve(table, between=voice.say(Phrase.TOPIC, topic="", comment="")) if words else table)
    objection = Guards(plan.project.book, plan.program).objection(signature, session.world.base, arguments)
    cautions = of_best_play(
        plan.project, signature.name, measure, found.tables[0][1].values(), voice, stepper.waiting.site
    )
    for caution in [objection.told(voice if words else None), *cautions] if objection else cautions:
        output.say(warning_text(caution, voice.catalogue))
    remarks = [f"{fact.word}={option_word(value)}" for fact, value in found.assumed]
    if found.cut_short:
        remarks = [*remarks, voice.say(T.FIRST_ANSWERS, count=MOST_ANSWERS)]
    if words and found.assumed:
        supposed = voice.statements(
            words.setting(f"{fact.word}={option_word(it)}") for fact, it in found.assumed if it != fact.word
        )
        remarks = remarks[len(found.assumed) :]
        story_output.line(
            " ".join([voice.say(T.SUPPOSING, facts=supposed) if supposed else "", *remarks]).strip(), dim=True
        )
    elif remarks:
        output.say(f"Supposing {' '.join(remarks)}. Add such words to `odds` to suppose otherwise.", dim=True)
