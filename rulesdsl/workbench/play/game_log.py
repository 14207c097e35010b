"""A game's log as one viewer is told it, with the players' remarks in their places."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.play.log import digest
from rulesdsl.workbench import logs
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.tables import TableShown

_EVENTS_TOLD = 4_000
_EVENTS_NARRATED = 1_500

Inset: TypeAlias = tuple[int, logs.LogEntry]  # a line, and how many of the events that were seen come before it


@attrs.frozen
class Log:
    entries: Sequence[logs.LogEntry]
    is_cut: bool
    tables: Mapping[str, TableShown | None]


def usual_start(window: Window) -> int:
    return max(0, len(window.teller.chronicle.seen) - (_EVENTS_NARRATED if window.narrator else _EVENTS_TOLD))


def log_of(window: Window, start: int, end: int, insets: Iterable[Inset] = ()) -> Log:
    """Of a stretch of the events that the viewer has seen."""
    entries, told = list[logs.LogEntry](), start
    for place, line in sorted(insets, key=lambda inset: inset[0]):
        if start <= place <= end:
            entries += (*_told(window, told, place), line)
            told = place
    entries += _told(window, told, end)
    tables = logs.tables_read(window.game.start.project.book, entries, window.voice) if window.narrator else {}
    return Log(entries, start > 0, tables)


def _told(window: Window, start: int, end: int) -> Iterable[logs.LogEntry]:
    history = window.teller.chronicle.seen[start:end]
    if not history:
        return ()
    if window.narrator:
        return map(logs.entry, window.narrator.tell(history))
    return map(logs.line, digest.digest(window.game.start, [each.event for each in history], answers=True))
