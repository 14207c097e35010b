"""Prints the text of a rule, for `show` and for the `rule` command at a prompt."""

import shutil
from collections.abc import Iterable

from rulesdsl.cli import output, reader
from rulesdsl.formats.prose.passages import Passages, versions_of
from rulesdsl.formats.prose.sections import Passage
from rulesdsl.render.prose.text import as_lines
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T

_WIDEST = 100


def print_passages(passages: Passages, chosen: Iterable[Passage]) -> None:
    """Each is followed by an empty line."""
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST) - 3
    for passage in chosen:
        layers = [version.layer for version in versions_of(passage)]
        history = reader.say(T.REPLACING, layer=layers[0], earlier=layers[1]) if layers[1:] else ""
        heading = f"@{passage.id} {passages.title(passage)}".rstrip()
        print(output.styled(heading, bold=True) + output.styled(history, dim=True))
        for line in as_lines(passages.body(passage), width):
            output.say(line and f"  {line}")
        print()
