"""Log lines, tables and diagnostics as a page shows them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.report import render
from rulesdsl.book.model import Book, Table, TableEntry
from rulesdsl.engine.events import Event, LookedUp
from rulesdsl.play.log.narration import LogLine, narrate
from rulesdsl.wording.english import in_english

_MOST_FAULTS = 50
_MOST_CELLS = 1_000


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


@attrs.frozen
class LogEntry:
    depth: int
    tone: str
    text: str
    cites: Sequence[str]
    cell: tuple[str, str, str] | None = None  # the table, row and column that it reads
    part: int | None = None  # in a walk: how many answers came before it
    back: int | None = None  # on the first line after an answer: how many to keep, to go back to that question


@attrs.frozen
class TableShown:
    keys: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]  # each opens with its heading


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
    for told in narrate(events, book.schema, depth):
        event = told.event
        yield (
            attrs.evolve(line(told), cell=(event.site.routine, event.row, event.column))
            if isinstance(event, LookedUp)
            else line(told)
        )


def _printed(entry: TableEntry) -> str:
    """A cell holds its result, or else the rolls that give the result of its row or column."""
    return entry.span.source.text[entry.span.start : entry.span.end].strip()


def _cells_before(entry: TableEntry) -> int:
    """In its row. Some of them may be blank, and so have no entry."""
    text, start = entry.span.source.text, entry.span.start
    return text.count("|", text.rfind("\n", 0, start) + 1, start)


def grid(book: Book, name: str) -> TableShown | None:
    """A table as it is printed; None if it is too big to show."""
    table = book.routines.get(name)
    if not isinstance(table, Table) or len(table.entries) > _MOST_CELLS:
        return None
    entries = sorted(
        table.entries, key=lambda entry: (entry.about.layer != table.signature.about.layer, entry.span.start)
    )
    cells = {(entry.row, entry.column): _printed(entry) for entry in reversed(table.entries)}
    rows = list(dict.fromkeys(entry.row for entry in entries))
    across = sorted(entries, key=lambda entry: (entry.about.layer != entries[0].about.layer, _cells_before(entry)))
    columns = list(dict.fromkeys(entry.column for entry in across))
    keys = [parameter.name.replace("_", " ") for parameter in table.signature.parameters]
    return TableShown(
        ", ".join(keys), columns, [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
    )
