"""The questions before a run can start: which flowchart, and with what."""

from collections.abc import Callable, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.typography import narrow
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import EnumType
from rulesdsl.cli import reader
from rulesdsl.cli.remedies import with_flags
from rulesdsl.cli.repl.prompts import OptionList, Prompt
from rulesdsl.formats.settings import Missing, Situation
from rulesdsl.formats.typed_values import WordError, bare
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.parameters import parameter_prompt
from rulesdsl.play.questions.question import Question, QuestionKind, any_value
from rulesdsl.play.telling.questions import spoken
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.voice import Voice

_MOST_FLOWCHARTS = 15
_FOR_PLAYERS = T.WHICH_PROCEDURE, T.WHICH_PROCEDURE_WITH, T.NO_PROCEDURE
_FOR_AUTHORS = T.WHICH_FLOWCHART, T.WHICH_FLOWCHART_WITH, T.NO_FLOWCHART


@attrs.frozen
class FlowchartSearch:
    """Part of a name or title, which more than one flowchart has."""

    text: str


def flowchart_prompt(
    project: Project, mapless: bool, search: str, voice: Voice | None
) -> Prompt[Signature | FlowchartSearch]:
    """With a `voice` it is for a player, who is offered the rulebook's groups until they search."""
    options, keywords, offered = _flowcharts(project, mapless, voice)
    found = _matching(options, keywords, search) if search or not offered else offered
    menu = OptionList(tuple(found if found is offered else found[:_MOST_FLOWCHARTS]))
    names = tuple(option.word for option in options)
    which, which_with, none_has = _FOR_PLAYERS if voice else _FOR_AUTHORS

    def read(text: str) -> Signature | FlowchartSearch:
        name = bare(menu.word(text))
        if name in names:
            return project.flowchart(name)
        titled = [each for each in options if narrow(each.label).casefold() == name.casefold()]
        matches = (titled[:1] or _matching(options, keywords, name)) if name else found
        if len(matches) == 1:
            return project.flowchart(matches[0].word)
        if not matches:
            near = did_you_mean(text, (each.shown for each in options))
            raise WordError(reader.say(none_has, typed=text[:60]), near)
        if not (name or search):
            raise WordError(reader.say(T.NEEDS_AN_ANSWER), reader.say(T.GIVE_A_PROCEDURE))
        return FlowchartSearch(name)

    text = reader.say(which_with if search else which, search=search)
    total = len(options if found is offered else found)
    hint = reader.say(T.NUMBER_OR_SEARCH if total > len(menu.options) else T.NUMBER_OR_NAME, count=total)
    labels = tuple(each.label for each in menu.options if each.label)
    return Prompt(text, read, "Enter" if len(options) == 1 else hint, menu, names, searches=True, labels=labels)


def _flowcharts(
    project: Project, mapless: bool, voice: Voice | None
) -> tuple[list[Option], dict[str, str], list[Option]]:
    """All of them, the other words that each goes by, and those that are in a group."""
    from rulesdsl.analysis.flowchart_index import flowchart_options, procedures

    map_note = reader.say(T.MAY_NEED_SCENARIO)
    if voice is None:
        return flowchart_options(project.book, project.flowcharts(), mapless, map_note), {}, []
    found = procedures(project.book, project.flowcharts(), mapless, voice)
    options = [
        Option(each.name, map_note if each.needs_map else "", each.cites, label=each.title, group=each.group)
        for each in found
    ]
    return options, {each.name: each.search for each in found}, [it for it in options if it.group and not it.note]


def _matching(options: Sequence[Option], keywords: Mapping[str, str], search: str) -> list[Option]:
    def found_in(option: Option) -> bool:
        known = [option.word, option.label, option.group, keywords.get(option.word, ""), in_english(option.note)]
        haystack = narrow(" ".join([*known, *(f"@{cite}" for cite in option.cites)])).casefold()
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
    voice: Voice | None,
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
    prompt = parameter_prompt(schema, signature, found.setup.units, wanted, voice)
    question = Question(QuestionKind.PARAMETER, prompt, wants, read)
    return spoken(question, voice) if voice else question
