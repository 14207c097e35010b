"""Where a player's lines come from: a terminal, or a pipe."""

import sys
from collections.abc import Callable, Iterable
from typing import Protocol

from rulesdsl.cli import output

Completions = Callable[[str], Iterable[str]]  # what may follow the words typed so far


class Console(Protocol):
    person: bool  # somebody is there to be asked

    def read(self, prompt: str, completions: Completions, asking: bool) -> str | None:
        """A line, or None at the end of input. `prompt` is already styled.

        Unless the prompt is `asking` something, it may be left out of the transcript when nothing is typed.
        """


class PlainConsole:
    """Lines from standard input. They are echoed unless a terminal has shown them, so the output is a transcript."""

    def __init__(self) -> None:
        self.person = sys.stdin.isatty()
        self._echoes = not (self.person and sys.stdout.isatty())

    def read(self, prompt: str, completions: Completions, asking: bool) -> str | None:
        shown = asking or self.person
        print(prompt if shown else "", end="", flush=True)
        line = sys.stdin.readline()
        if not line:
            if shown:
                print()
            return None
        text = line.strip()
        if self._echoes and (shown or text):
            print((("" if shown else prompt) + output.styled(text)).rstrip())
        return text
