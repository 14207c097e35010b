"""A game's log as one viewer is told it, with the players' remarks in their places."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.kernel.world import ABSENT, SIDE, peek
from rulesdsl.play.log import digest
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench import logs
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.tables import TableShown

_EVENTS_TOLD = 4_000
_EVENTS_NARRATED = 1_500
_FEWEST_NEWS = 3  # lines

Inset: TypeAlias = tuple[int, logs.LogEntry]  # a line, and how many of the events that were seen come before it


@attrs.frozen
class Log:
    entries: Sequence[logs.LogEntry]
    is_cut: bool
    tables: Mapping[str, TableShown | None]


def usual_start(window: Window) -> int:
    return max(0, len(window.teller.chronicle.seen) - (_EVENTS_NARRATED if window.narrator else _EVENTS_TOLD))


def log_of(window: Window, start: int, end: int, insets: Iterable[Inset] = (), chosen_at: int | None = None) -> Log:
    """Of a stretch of the events that the viewer has seen.

    Given the moment of their last choice, a line marks where the others' doings begin after it.
    """
    entries, told = list[logs.LogEntry](), start
    for place, line in sorted(insets, key=lambda inset: inset[0]):
        if start <= place <= end:
            entries += (*_told(window, told, place), line)
            told = place
    entries += _told(window, told, end, chosen_at)
    tables = logs.tables_read(window.game.start.project.book, entries, window.voice) if window.narrator else {}
    return Log(entries, start > 0, tables)


def _told(window: Window, start: int, end: int, chosen_at: int | None = None) -> Iterable[logs.LogEntry]:
    history = window.teller.chronicle.seen[start:end]
    if not history:
        return ()
    if window.narrator:
        story = window.narrator.tell(history)
        lines = list(map(logs.entry, story))
        if chosen_at is not None and (place := _start_of_news(window, story, chosen_at)) is not None:
            lines.insert(place, since_line(window))
        return lines
    return map(logs.line, digest.digest(window.game.start, [each.event for each in history], answers=True))


def since_line(window: Window) -> logs.LogEntry:
    return logs.LogEntry(0, "since", window.say(SeatPhrase.SINCE), ())


def _start_of_news(window: Window, story: Sequence[Entry], chosen_at: int) -> int | None:
    """The first heading or deed of the enemy's from that moment on.

    None if no enemy unit has done anything, in a game with units; or if so little follows that it is all in sight.
    """
    world = window.world()

    def is_enemys(entry: Entry) -> bool:
        doer = next((each.unit for each in entry.mentions if each.unit), None)
        is_deed = doer is not None and entry.tone in (Tone.DEED, Tone.MOVE)
        return is_deed and peek(world, (SIDE, doer)) not in (window.side, None, ABSENT)

    later = {place: each for place, each in enumerate(story) if each.moment >= chosen_at and not each.depth}
    if units_of(world) and not any(map(is_enemys, later.values())):
        return None
    first = next((place for place, each in later.items() if each.tone is Tone.HEADING or is_enemys(each)), len(story))
    return first if sum(each.tone is not Tone.HEADING for each in story[first:]) >= _FEWEST_NEWS else None
