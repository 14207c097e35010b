"""The waiting question as its player sees it: its prompt, with what the view knows of each option."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.cli.repl.prompts import OptionList, Prompt, prompt_for
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import Absent
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, OneOf, QuestionKind, SomeOf
from rulesdsl.play.views import summaries
from rulesdsl.play.views.side_view import View

MOST_REFUSALS = 3  # that are explained under a menu without being asked for
_MOST_NOTED = 30


def prompt_of(view: View) -> Prompt[Value | Absent] | None:
    question = view.question()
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
        options = tuple(_noted(view, each, wants.type, units) for each in options)
    return attrs.evolve(prompt, menu=OptionList(options, refused if len(refused) <= MOST_REFUSALS else ()))


def _noted(view: View, option: Option, type_: Type, units: Mapping[str, Mapping[str, Any]]) -> Option:
    inner = without_none(type_)
    if inner is Plain.HEX:
        return attrs.evolve(option, note=summaries.hex_note(view, option.word, units))
    if isinstance(inner, KindType) and option.word in units:
        return attrs.evolve(option, note=summaries.unit_note(view, units[option.word]))
    return option
