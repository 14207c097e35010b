"""The waiting question as its player sees it: its prompt, with what the view knows of each option."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.cli import reader
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.cli.repl.prompts import OptionList, Prompt, prompt_for
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import Absent
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, OneOf, Question, QuestionKind, SomeOf
from rulesdsl.play.telling.status import StatusTeller
from rulesdsl.play.views import summaries
from rulesdsl.play.views.side_view import View
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Spoken
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T

MOST_REFUSALS = 3  # that are explained under a menu without being asked for
_MOST_NOTED = 30


def question_of(screen: Screen) -> Question | None:
    return screen.view.question() if reader.is_author() else screen.narrator.question()


def refused_of(screen: Screen) -> tuple[Option, ...]:
    question = question_of(screen)
    return question.wants.refused if question and isinstance(question.wants, OneOf) else ()


def prompt_of(screen: Screen) -> Prompt[Value | Absent] | None:
    view, question = screen.view, question_of(screen)
    if question is None:
        return None
    prompt, wants = prompt_for(question), question.wants
    if isinstance(wants, AnyValue) and question.kind is not QuestionKind.FACT:
        return attrs.evolve(prompt, takes_sentences=without_none(wants.type) is Plain.TEXT)
    options, refused = prompt.menu.options, prompt.menu.refused
    if not isinstance(wants, OneOf | SomeOf) or not options:
        return prompt
    if len(options) <= _MOST_NOTED:
        units = summaries.units_seen(view)
        status = None if reader.is_author() else screen.narrator.status
        options = tuple(_noted(view, each, wants.type, units, status) for each in options)
        costs = previews.costs() if (previews := screen.previews) else {}
        options = tuple(_with_cost(each, costs.get(each.word, "")) for each in options)
    return attrs.evolve(prompt, menu=OptionList(options, refused if len(refused) <= MOST_REFUSALS else ()))


def _with_cost(option: Option, cost: str) -> Option:
    if not cost:
        return option
    return attrs.evolve(option, note=Spoken(reader.hints([in_english(option.note), reader.say(T.COSTS, cost=cost)])))


def _noted(
    view: View, option: Option, type_: Type, units: Mapping[str, Mapping[str, Any]], status: StatusTeller | None
) -> Option:
    inner, word = without_none(type_), option.end or option.word
    if inner is Plain.HEX or option.end:
        note = status.hex(word, view.markers(), units) if status else summaries.hex_note(view, word, units)
    elif isinstance(inner, KindType) and word in units:
        note = status.unit(units[word]) if status else summaries.unit_note(view, units[word])
    else:
        return option
    return attrs.evolve(option, note=note)
