"""Asking at a terminal for what a command line left out."""

import sys
from collections.abc import Callable, Sequence

import attrs
import click

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.base.report import printable
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.cli import reader
from rulesdsl.cli.remedies import with_flags
from rulesdsl.formats.settings import Situation
from rulesdsl.formats.typed_values import WordError, describe
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.question import AnyValue, Question
from rulesdsl.play.start import lacking, situation
from rulesdsl.wording.english import in_english
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask(prompt: str) -> str:
    """The question goes to standard error, so that standard output can still be piped."""
    click.echo(printable(prompt) + " ", nl=False, err=True)
    line = sys.stdin.readline()
    if not line:
        raise click.Abort
    return line.strip()


def answer_to(question: Question) -> Value:
    """Ask until the answer fits."""
    assert isinstance(question.wants, AnyValue)
    while True:
        try:
            return question.read(_ask(in_english(question.prompt) + reader.say(T.HINT, hint=_expected(question.wants))))
        except WordError as error:
            _complain(Code.BAD_VALUE.error(error.message, fix=error.fix))


def _expected(wants: AnyValue) -> str:
    labels = reader.series(each.label for each in wants.options)
    if wants.is_list and reader.is_translated():
        return reader.hints([labels or wants.hint, reader.say(T.SEVERAL_OR, none=wants.empty_label)])
    return describe(wants.type) if wants.is_list else labels or wants.hint or describe(wants.type)


def _complain(error: RulesError) -> None:
    for fault in error.diagnostics:
        click.echo(printable("  " + reader.statements([fault.message, with_flags(fault).fix])), err=True)


def word_for(schema: Schema, signature: Signature | None, found: Situation, attempt: Callable[[str], object]) -> str:
    """Ask for the first thing that is missing. `attempt` raises RulesError at an unfit `name=value` word."""
    wanted = found.missing[0]
    if not at_terminal():
        raise lacking(found.missing)
    if not (signature and reader.is_translated()):
        label = f"{wanted.title} ({wanted.word})" if wanted.title else wanted.word
        return word_setting(wanted.word, f"{label}? ({describe(wanted.type)})", attempt)
    from rulesdsl.cli.repl.step.start_questions import parameter_question  # most commands never ask

    voice = attrs.evolve(reader.voice(schema), names=found.setup.names)
    return str(answer_to(parameter_question(schema, signature, found, wanted, False, attempt, voice)))


def word_setting(name: str, prompt: str, attempt: Callable[[str], object]) -> str:
    """Ask until the answer makes a `name=value` word that fits."""
    while True:
        word = f"{name}={_ask(prompt)}"
        try:
            attempt(word)
        except RulesError as error:
            _complain(error)
        else:
            return word


def whole_situation(schema: Schema, signature: Signature | None, setup: Setup, words: Sequence[str]) -> Situation:
    """At a terminal, what is missing is asked for; otherwise it is an error."""
    words = list(words)
    while (found := situation(schema, signature, setup, words)).missing:
        words.append(word_for(schema, signature, found, lambda it: situation(schema, signature, setup, [*words, it])))
    return found
