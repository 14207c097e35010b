"""The waiting question as its player sees it: its prompt, with what the view knows of each option."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.cli.repl.prompts import Menu, Prompt, prompt_for
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import Absent
from rulesdsl.play import sights
from rulesdsl.play.options import Option
from rulesdsl.play.question import AnyValue, OneOf, QuestionKind, SomeOf
from rulesdsl.play.views import View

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
        units = sights.units_seen(view)
        options = tuple(_noted(view, each, wants.type, units) for each in options)
    return attrs.evolve(prompt, menu=Menu(options, refused if len(refused) <= MOST_REFUSALS else ()))


def _noted(view: View, option: Option, type_: Type, units: Mapping[str, Mapping[str, Any]]) -> Option:
    inner = without_none(type_)
    if inner is Plain.HEX:
        return attrs.evolve(option, note=sights.hex_note(view, option.word, units))
    if isinstance(inner, KindType) and option.word in units:
        return attrs.evolve(option, note=sights.unit_note(view, units[option.word]))
    return option
