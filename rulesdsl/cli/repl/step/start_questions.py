"""The questions before a run can start: which flowchart, and with what."""

import re
from collections.abc import Callable, Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import EnumType, KindType, without_none
from rulesdsl.cli.remedies import with_flags
from rulesdsl.cli.repl.prompts import OptionList, Prompt
from rulesdsl.engine.runtime.facts import question_about
from rulesdsl.formats.settings import Missing, Situation
from rulesdsl.formats.typed_values import WordError, bare
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import Question, QuestionKind, any_value
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Message, OfType, message
from rulesdsl.wording.phrases import Phrase

_MOST_FLOWCHARTS = 15
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@attrs.frozen
class FlowchartSearch:
    """Part of a name or title, which more than one flowchart has."""

    text: str


def flowchart_prompt(project: Project, mapless: bool, search: str) -> Prompt[Signature | FlowchartSearch]:
    from rulesdsl.analysis.flowchart_index import flowchart_options

    options = flowchart_options(project.book, project.flowcharts(), mapless, "(may need --scenario)")
    found = _matching(options, search)
    menu = OptionList(tuple(found[:_MOST_FLOWCHARTS]))
    names = tuple(option.word for option in options)

    def read(text: str) -> Signature | FlowchartSearch:
        name = bare(menu.word(text))
        if name in names:
            return project.flowchart(name)
        matches = _matching(options, name) if name else found
        if len(matches) == 1:
            return project.flowchart(matches[0].word)
        if not matches:
            raise WordError(f"no flowchart has `{text[:60]}` in its name or title", did_you_mean(text, names))
        if not (name or search):
            raise WordError("this needs an answer", "give a number, a name, or part of a name or title")
        return FlowchartSearch(name)

    text = f"Which flowchart, of those with `{search}`?" if search else "Which flowchart?"
    hidden = len(found) > len(menu.options)
    hint = (
        f"a number, or part of a name or title to search all {len(found)}" if hidden else "a number, or part of a name"
    )
    return Prompt(text, read, "Enter" if len(options) == 1 else hint, menu, names, searches=True)


def _matching(options: Sequence[Option], search: str) -> list[Option]:
    def found_in(option: Option) -> bool:
        haystack = " ".join([option.word, in_english(option.note), *(f"@{cite}" for cite in option.cites)]).casefold()
        return all(word in haystack for word in search.casefold().split())

    return list(filter(found_in, options))


def unsettled_kind(project: Project, signature: Signature, found: Situation, words: Sequence[str]) -> Missing | None:
    """A unit made at the table has its parameter's kind, which will not do if the rules test for a narrower one."""
    schema = project.schema
    named = {word.partition("=")[0] for word in words}
    for parameter, argument in found.arguments.items():
        for unit in argument if isinstance(argument, tuple) else [argument]:
            kind = found.setup.units.get(unit) if isinstance(unit, str) else None
            if kind is None or "kind" in schema.kinds[kind].slots or {f"{unit}.kind", f"{parameter}.kind"} & named:
                continue
            if heirs := schema.family(kind) - {kind}:
                from rulesdsl.analysis.flowchart_index import kinds_tested

                if heirs & kinds_tested(project.book, signature.name):
                    return Missing(f"{unit}.kind", EnumType("", (kind, *sorted(heirs))))
    return None


def parameter_question(
    schema: Schema,
    signature: Signature,
    found: Situation,
    wanted: Missing,
    table: bool,
    attempt: Callable[[str], object],
) -> Question:
    """Its answer is a `name=value` word. `attempt` raises RulesError if such a word will not do."""

    def read(text: str) -> str:
        word = f"{wanted.word}={text}"
        try:
            attempt(word)
        except RulesError as error:
            raise WordError(error.diagnostics[0].message, with_flags(error.diagnostics[0]).advice) from None
        return word

    wants = any_value(wanted.type, schema, found.setup.units, table, wanted.word)
    return Question(QuestionKind.PARAMETER, _question(schema, signature, found, wanted), wants, read)


def _question(schema: Schema, signature: Signature, found: Situation, wanted: Missing) -> Message:
    unit, _, field = wanted.word.rpartition(".")
    if kind := found.setup.units.get(unit):
        slot = schema.kinds[kind].slots.get(field)
        return question_about(slot, unit) if slot else message(Phrase.WHICH_KIND, who=OfType(unit, KindType(kind)))
    name, type_ = wanted.word.replace("_", " "), without_none(wanted.type)
    label = name[0].upper() + name[1:]
    if isinstance(type_, KindType):
        return message(Phrase.WHICH, noun=name)
    if not isinstance(type_, EnumType):
        return message(Phrase.WHAT_IS, what=label)
    noun = " ".join(word.lower() if word.istitle() else word for word in _HUMP.split(type_.name))
    if name.casefold().endswith(noun.casefold()):
        return message(Phrase.WHICH, noun=name)
    alike = [each for each in signature.parameters if without_none(each.type) == type_]
    if len(alike) == 1 and type_ != schema.sides:
        return message(Phrase.WHICH, noun=noun)
    return message(Phrase.LABELLED_WHICH, label=label, noun=noun)
