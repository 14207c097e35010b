"""The terminal's one loop: read a line, decide whether it is an answer or a command, and carry it out."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.fixes import Fix, Suggestion, did_you_mean
from rulesdsl.base.typography import WIDE_SPACE, narrow
from rulesdsl.cli import output, reader
from rulesdsl.cli.remedies import AT_A_PROMPT, with_flags
from rulesdsl.cli.repl.console import Completions
from rulesdsl.cli.repl.prompts import Move, Prompt
from rulesdsl.formats.typed_values import WordError
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T

Subject = TypeVar("Subject")  # what the commands act on


class Quit(Exception):
    """The player has left."""


def leave(*_: object) -> None:
    raise Quit


@attrs.frozen
class Command(Generic[Subject]):
    name: str
    argument: str  # as `help` shows it; empty if it takes none
    summary: T
    act: Callable[[Subject, str], None]  # may raise RulesError or WordError, which is told to the player
    completions: Callable[[Subject], Iterable[str]] = lambda subject: ()
    short: str = attrs.field(default="", kw_only=True)  # it yields to any answer that fits
    aliases: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    sigil: str = attrs.field(default="", kw_only=True)  # a line that starts with it is its argument
    yields: bool = attrs.field(default=False, kw_only=True)  # to any answer that fits, in every form


def list_commands(commands: Sequence[Command[Subject]]) -> None:
    usages = [f"{each.name} {each.argument}".strip() for each in commands]
    for usage, command in zip(usages, commands, strict=True):
        padded = output.styled(usage.ljust(max(map(len, usages))), bold=True)
        print("", *filter(None, [command.short, padded, output.styled(reader.say(command.summary))]), sep="  ")


@attrs.frozen
class Turn:
    """One place at which the player types."""

    line: str  # what stands before the cursor, already styled
    prompt: Prompt[Move] | None = None
    on_enter: Move | None = None  # for an empty line that answers nothing; it ends the turn
    on_other: Callable[[str], None] | None = None  # where nothing is asked, for a line that is no command
    indent: str = ""


@attrs.frozen
class Repl(Generic[Subject]):
    subject: Subject
    commands: Sequence[Command[Subject]]
    read: Callable[[Turn, Completions], str | None]  # None at the end of input
    position: Callable[[], object]  # a turn lasts until this changes
    fatal: type[RulesError]  # any other is only a complaint

    def take(self, turn: Turn) -> bool:
        """Read lines until one ends the turn. False if the input ends first. Raises Quit."""
        before = self.position()
        while self.position() == before:
            text = self.read(turn, lambda typed: self._completions(turn.prompt, typed))
            if text is None:
                return False
            try:
                move = self._interpret(turn, text)
                move()
                if move is turn.on_enter:
                    break
            except self.fatal:
                raise
            except WordError as error:
                _complain(error.message, error.fix, turn.indent)
            except RulesError as error:
                for diagnostic in error.diagnostics:
                    _complain(diagnostic.message, with_flags(diagnostic, AT_A_PROMPT).fix, turn.indent)
        return True

    def misspelt_command(self, text: str) -> Fix:
        """A fix, if the line starts with something close to a command."""
        return did_you_mean(text.partition(" ")[0], (each.name for each in self.commands))

    def _interpret(self, turn: Turn, text: str) -> Move:
        """Raises WordError if the text means nothing here."""
        if move := self._as_command(turn.prompt, text):
            return move
        if turn.prompt:
            try:
                return turn.prompt.read(text)
            except WordError as error:
                if text or not turn.on_enter:
                    misspelt = "" if isinstance(error.fix, Suggestion) else self.misspelt_command(text)
                    raise WordError(error.message, misspelt or error.fix) from None
        if turn.on_enter and not text:
            return turn.on_enter
        if on_other := turn.on_other:
            return lambda: on_other(text)
        raise WordError(
            reader.say(T.NO_COMMAND, typed=text[:60]), self.misspelt_command(text) or reader.say(T.HELP_LISTS_THEM)
        )

    def _as_command(self, prompt: Prompt[Move] | None, text: str) -> Move | None:
        """A listed option outranks a command, and any answer that fits its short form. A slash outranks all."""
        word, _, argument = text.replace(WIDE_SPACE, " ").removeprefix("/").partition(" ")
        word = narrow(word)  # as it comes from an East Asian keyboard
        command, argument = self._find(word), argument.strip()
        if command is None:
            command, argument = next((it for it in self.commands if it.sigil and word.startswith(it.sigil)), None), text
        if command is None:
            return None
        if not text.startswith("/"):
            if argument and (not command.argument or (prompt and prompt.takes_sentences)):
                return None
            if prompt and (
                command.yields or prompt.lists(narrow(text)) or (word == command.short and not prompt.searches)
            ):
                with contextlib.suppress(WordError):
                    return prompt.read(text)
        return lambda: command.act(self.subject, argument)

    def _find(self, word: str) -> Command[Subject] | None:
        return next((each for each in self.commands if word and word in (each.name, each.short, *each.aliases)), None)

    def _completions(self, prompt: Prompt[Move] | None, typed: str) -> Iterator[str]:
        words = typed.removeprefix("/").split()
        if words and (command := self._find(words[0])) and command.argument:
            yield from command.completions(self.subject)
            return
        if prompt:
            yield from prompt.labels or prompt.words
        if not words:
            yield from (each.name for each in self.commands)


def _complain(message: str, fix: Fix, indent: str) -> None:
    output.say(f"{indent}! " + reader.statements([message, fix]), fg="red")
