"""Logs and diagnostics as a page shows them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.report import render
from rulesdsl.book.model import Book
from rulesdsl.engine.events import Event, LookedUp
from rulesdsl.play.log.narration import LogLine, narrate
from rulesdsl.play.telling.entries import Entry, Note
from rulesdsl.wording.english import in_english
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.tables import TableShown, grid

_MOST_FAULTS = 50


@attrs.frozen
class Problem:
    """A diagnostic. `details` is all but its message, as a terminal shows that."""

    message: str
    notes: Sequence[str]
    fix: str
    severity: str
    code: str
    file: str | None
    line: int | None
    details: str


Cell: TypeAlias = tuple[str, str, str]  # the table, row and column that a line reads


@attrs.frozen
class Working:
    """A line that is folded beneath an entry."""

    text: str
    cites: Sequence[str]
    cell: Cell | None = None


@attrs.frozen
class Named:
    """A unit or a hex that an entry names. `text.slice(start, end)` is its name, as a page counts characters."""

    start: int
    end: int
    unit: str | None = None
    hex: str | None = None


@attrs.frozen
class LogEntry:
    depth: int
    tone: str
    text: str
    cites: Sequence[str]
    cell: Cell | None = None
    part: int | None = None  # in a walk: how many answers came before it
    back: int | None = None  # on the first line after an answer: how many to keep, to go back to that question
    working: Sequence[Working] | None = None
    sheet: int | None = None  # if it only repeats an answer on a sheet: how many answers came before that sheet
    named: Sequence[Named] | None = None


def faults(diagnostics: Iterable[Diagnostic]) -> list[Problem]:
    return [_problem(each) for each in itertools.islice(diagnostics, _MOST_FAULTS)]


def _problem(fault: Diagnostic) -> Problem:
    file, number = (fault.span.source.name, fault.span.line) if fault.span else (None, None)
    return Problem(
        fault.message,
        fault.notes,
        fault.fix,
        fault.severity.value,
        fault.code.value,
        file,
        number,
        render(fault, headline=False),
    )


def line(told: LogLine) -> LogEntry:
    text = in_english(told.message, names=False)  # a page needs no names to type
    return LogEntry(told.depth, told.tone.name.lower(), text, told.cites)


def lines(book: Book, events: Iterable[Event], depth: int) -> Iterator[LogEntry]:
    """A line that reads a table names the cell."""
    return (attrs.evolve(line(told), cell=_cell(told.event)) for told in narrate(events, book.schema, depth))


def entry(told: Entry) -> LogEntry:
    """Of a narrator's story."""
    working = list(map(_working, told.working)) or None
    named = [Named(_width(told.text[: it.start]), _width(told.text[: it.end]), it.unit, it.hex) for it in told.mentions]
    tone = told.tone.name.lower()
    return LogEntry(told.depth, tone, told.text, told.cites, _cell(told.event), working=working, named=named or None)


def _width(text: str) -> int:
    """In UTF-16 code units."""
    return len(text) + sum(each > "\uffff" for each in text)


def _working(note: Note) -> Working:
    return Working(note.text, note.cites, _cell(note.event))


def _cell(event: Event | None) -> Cell | None:
    return (event.site.routine, event.row, event.column) if isinstance(event, LookedUp) else None


def tables_read(book: Book, log: Iterable[LogEntry], voice: Voice | None) -> dict[str, TableShown | None]:
    cells = (cell for each in log for cell in (each.cell, *(note.cell for note in each.working or ())))
    return {name: grid(book, name, voice) for name in dict.fromkeys(cell[0] for cell in cells if cell)}
