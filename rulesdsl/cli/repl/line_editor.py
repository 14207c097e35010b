"""A console with line editing, history and completion."""

import re
import sys
from collections.abc import Iterator

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.shortcuts import CompleteStyle

from rulesdsl.cli import output
from rulesdsl.cli.repl.console import Completions

_LAST_WORD = re.compile(r"[^\s,()\[\]]*\Z")


class _Words(Completer):
    def __init__(self, completions: Completions) -> None:
        self._completions = completions

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        last = _LAST_WORD.search(typed)
        assert last is not None
        start = last[0].casefold()
        for word in dict.fromkeys(self._completions(typed[: last.start()])):
            if word.isprintable() and word.casefold().startswith(start):
                yield Completion(word, -len(last[0]))


class LineEditor:
    person = True

    def __init__(self) -> None:
        self._session: PromptSession[str] = PromptSession(
            erase_when_done=True,
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            color_depth=None if output.in_colour() else ColorDepth.MONOCHROME,
        )

    def read(self, prompt: str, completions: Completions, asking: bool) -> str | None:
        sys.stdout.flush()
        try:
            text = self._session.prompt(ANSI(prompt), completer=_Words(completions)).strip()
        except EOFError:
            return None
        if asking or text:
            print(prompt + output.styled(text))
        return text
