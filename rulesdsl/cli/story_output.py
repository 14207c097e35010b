"""Writes a log, and how a run came out, in the game's words."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rulesdsl.base.columns import wrapped
from rulesdsl.cli import output
from rulesdsl.play.telling.chronicle import Seen
from rulesdsl.play.telling.endings import Ending
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice

STEP_MARK = "▸ "

_LAST_LINES = 30
_LAST_EVENTS = 200
_NARROWEST = 40
_LOOKS: dict[Tone, tuple[str, dict[str, Any]]] = {
    Tone.HEADING: ("", {"fg": "cyan", "bold": True}),
    Tone.STEP: (STEP_MARK, {"fg": "cyan", "bold": True}),
    Tone.DEED: ("", {"bold": True}),
    Tone.CHANGE: ("", {"fg": "yellow"}),
    Tone.RESULT: ("", {"fg": "yellow"}),
    Tone.REFUSAL: ("! ", {"fg": "red"}),
    Tone.NOTE: ("", {"dim": True}),
}


def line(text: str, cites: Sequence[str] = (), depth: int = 0, **style: Any) -> None:
    """On a screen it is wrapped between words."""
    indent = output.indentation(depth)
    room = shutil.get_terminal_size().columns - 1 - len(indent) - 2
    first, *rest = (wrapped(text, room) if sys.stdout.isatty() and room >= _NARROWEST else None) or [text]
    pieces = [indent + output.styled(first, **style), *(f"{indent}  {output.styled(each, **style)}" for each in rest)]
    print("\n".join(pieces) + output.cites(cites))


def tell(entries: Iterable[Entry], working: bool = False, depth: int = 0) -> None:
    """What is not a heading stands `depth` further in. With `working`, each entry is unfolded."""
    for entry in entries:
        mark, style = _LOOKS.get(entry.tone, ("", {}))
        inset = entry.depth + (0 if entry.tone is Tone.HEADING else depth)
        line(mark + entry.text, entry.cites if working else entry.cites[:1], inset, **style)
        for note in entry.working if working else ():
            line(f"· {note.text}", note.cites, inset + 1, dim=True)


def tell_last(narrator: Narrator, history: Sequence[Seen]) -> None:
    """What led up to an error. An endless loop leaves far more than anybody would read."""
    entries = narrator.tell(history[-_LAST_EVENTS:], Pace.STEPS)
    if len(entries) > _LAST_LINES or len(history) > _LAST_EVENTS:
        output.say("…", dim=True)
    tell(entries[-_LAST_LINES:])


def conclude(ending: Ending, voice: Voice) -> None:
    for place, sentence in enumerate(ending.happened, 1):
        cites = ending.cites if place == len(ending.happened) else ()
        line(sentence, cites, bold=True, fg="red" if ending.is_refusal else None)
    if ending.on_the_table:
        output.say(voice.say(Phrase.ON_THE_TABLE), bold=True)
    for instruction in ending.on_the_table:
        line(instruction, depth=1)
