"""What has happened, and what has gone wrong, as a page shows it."""

from collections.abc import Iterable, Iterator

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.report import render
from rulesdsl.book.model import Book, Entry, Table
from rulesdsl.engine.events import Event, LookedUp
from rulesdsl.play.narration import Line, narrate
from rulesdsl.web.forms import Json
from rulesdsl.wording.english import in_english

_MOST_FAULTS = 50
_MOST_CELLS = 1_000


def faults(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    listed = list(diagnostics)[:_MOST_FAULTS]
    return [{**each.to_json(), "severity": each.severity, "text": render(each)} for each in listed]


def line(told: Line) -> Json:
    text = in_english(told.message, names=False)  # a page needs no names to type
    return {"depth": told.depth, "tone": told.tone.name.lower(), "text": text, "cites": told.cites}


def lines(book: Book, events: Iterable[Event], depth: int) -> Iterator[Json]:
    """A line that reads a table names the cell."""
    for told in narrate(events, book.schema, depth):
        event = told.event
        yield line(told) | (
            {"cell": [event.site.routine, event.row, event.column]} if isinstance(event, LookedUp) else {}
        )


def _printed(entry: Entry) -> str:
    """A cell holds its result, or else the rolls that give the result of its row or column."""
    return entry.span.source.text[entry.span.start : entry.span.end].strip()


def _cells_before(entry: Entry) -> int:
    """In its row. Some of them may be blank, and so have no entry."""
    text, start = entry.span.source.text, entry.span.start
    return text.count("|", text.rfind("\n", 0, start) + 1, start)


def grid(book: Book, name: str) -> Json | None:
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
    return {
        "keys": ", ".join(keys),
        "columns": columns,
        "rows": [[row, *(cells.get((row, column), "") for column in columns)] for row in rows],
    }
