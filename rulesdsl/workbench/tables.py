"""A table as a page shows it, beside the line of a log that reads it."""

import re
from collections.abc import Sequence

import attrs

from rulesdsl.book.model import Book, Table, TableEntry
from rulesdsl.book.types import EnumType, Plain, Type, innermost
from rulesdsl.render.aids.players_words import PlayersWords
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.voice import Voice, spaced

_MOST_CELLS = 1_000


@attrs.frozen
class TableShown:
    keys: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]  # each opens with its heading
    # The same headings, as a line of the log names them:
    column_ids: Sequence[str]
    row_ids: Sequence[str]


def _printed(entry: TableEntry) -> str:
    """A cell holds its result, or else the rolls that give the result of its row or column."""
    return entry.span.source.text[entry.span.start : entry.span.end].strip()


def _cells_before(entry: TableEntry) -> int:
    """In its row. Some of them may be blank, and so have no entry."""
    text, start = entry.span.source.text, entry.span.start
    return text.count("|", text.rfind("\n", 0, start) + 1, start)


def grid(book: Book, name: str, voice: Voice | None) -> TableShown | None:
    """A table as it is printed; None if it is too big to show."""
    table = book.routines.get(name)
    if not isinstance(table, Table) or len(table.entries) > _MOST_CELLS:
        return None
    signature = table.signature
    entries = sorted(table.entries, key=lambda entry: (entry.about.layer != signature.about.layer, entry.span.start))
    cells = {(entry.row, entry.column): _printed(entry) for entry in reversed(table.entries)}
    rows = list(dict.fromkeys(entry.row for entry in entries))
    across = sorted(entries, key=lambda entry: (entry.about.layer != entries[0].about.layer, _cells_before(entry)))
    columns = list(dict.fromkeys(entry.column for entry in across))
    keys = [each.type for each in signature.parameters]
    terms = [voice.term(name, each.name) if voice else spaced(each.name) for each in signature.parameters]

    def shown(printed: str, *types: Type) -> str:
        return _in_words(printed, types, PlayersWords(book, voice)) if voice else printed

    def line(row: str) -> list[str]:
        held = (shown(cells.get((row, column), ""), signature.result, *keys) for column in columns)
        return [shown(row, *keys, signature.result), *held]

    unkeyed = voice.say(AidPhrase.RESULT) if voice else ""  # heads the one column of a table with one key
    return TableShown(
        keys=voice.series(terms) if voice else ", ".join(terms),
        columns=[shown(column, *reversed(keys), signature.result) or unkeyed for column in columns],
        rows=list(map(line, rows)),
        column_ids=columns,
        row_ids=rows,
    )


def _in_words(printed: str, types: Sequence[Type], words: PlayersWords) -> str:
    """A heading may hold several keys. Each is taken for the first of the `types` that it could be."""

    def fits(part: str, type_: Type) -> bool:
        inner = innermost(type_)
        if isinstance(inner, EnumType):
            return any(word in inner.members for word in re.findall(r"\w+", part))
        return inner is Plain.TEXT and part.startswith('"')

    parts = [printed] if printed.startswith(('"', "[")) else printed.split(", ")
    said = (words.written(part, next((it for it in types if fits(part, it)), Plain.INT)) for part in parts if part)
    return words.voice.series(said)
