"""Writing to the terminal. Colour is only ever emphasis, and an author's text can never control the terminal."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

import click

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.report import printable, render
from rulesdsl.cli.remedies import with_flags
from rulesdsl.kernel.values import Deed, Passage, to_json
from rulesdsl.play.log.narration import LogLine, Tone
from rulesdsl.wording.english import in_english

_DEEPEST_INDENT = 20
_LAST_LINES = 30
_LOOKS: dict[Tone, tuple[str, dict[str, Any]]] = {
    Tone.FLOWCHART: ("", {"bold": True}),
    Tone.STEP: ("> ", {"fg": "cyan", "bold": True}),
    Tone.ANSWER: ("", {}),
    Tone.DETAIL: ("", {}),
    Tone.CHANGE: ("* ", {"fg": "yellow"}),
    Tone.SAID: ("", {"fg": "green"}),
    Tone.REFUSAL: ("! ", {"fg": "red"}),
}


def in_colour(stream: TextIO | None = None) -> bool:
    context = click.get_current_context(silent=True)
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or (context and context.color is False):
        return False
    return (stream or sys.stdout).isatty()


def styled(text: str, **style: Any) -> str:
    """Any text made safe to print, in a style if there is colour."""
    return click.style(printable(text), **style) if style and text and in_colour() else printable(text)


def say(text: str = "", **style: Any) -> None:
    print(styled(text, **style))


def cites(ids: Iterable[str]) -> str:
    return styled("".join(f" @{each}" for each in ids), dim=True)


def indentation(depth: int) -> str:
    return "  " * min(depth, _DEEPEST_INDENT)


def tell(lines: Iterable[LogLine]) -> None:
    for line in lines:
        mark, style = _LOOKS[line.tone]
        print(indentation(line.depth) + styled(mark + in_english(line.message), **style) + cites(line.cites))


def tell_last(lines: Sequence[LogLine]) -> None:
    """What led up to an error. An endless loop leaves far more lines than anybody would read."""
    if len(lines) > _LAST_LINES:
        say(f"… {len(lines) - _LAST_LINES:,} earlier lines", dim=True)
    tell(lines[-_LAST_LINES:])


def diagnose(diagnostics: Iterable[Diagnostic], stream: TextIO | None = None) -> None:
    for diagnostic in diagnostics:
        print(render(with_flags(diagnostic), in_colour(stream)), end="\n\n", file=stream)


def fail(diagnostics: Iterable[Diagnostic], as_json: bool) -> None:
    if as_json:
        emit({"errors": list(diagnostics)})
    else:
        sys.stdout.flush()
        print("\n\n".join(render(with_flags(each), in_colour(sys.stderr)) for each in diagnostics), file=sys.stderr)


def plain(value: Any) -> Any:
    """Diagnostics and values of the rules, anywhere inside dictionaries and lists, as JSON has them."""
    if isinstance(value, Diagnostic):
        return with_flags(value).to_json()
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple) and not isinstance(value, Deed | Passage):
        return [plain(each) for each in value]
    return value if isinstance(value, float) else to_json(value)


def emit(document: Mapping[str, Any]) -> None:
    sys.set_int_max_str_digits(0)  # the size of a number is already within `--limit digits`
    print(json.dumps(plain(document), indent=2))
