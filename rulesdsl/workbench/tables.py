"""A table as a page shows it, beside the line of a log that reads it."""

import re
from collections.abc import Sequence

import attrs

from rulesdsl.book.model import Book, Table, TableEntry
from rulesdsl.book.types import EnumType, ListOf, Plain, Type, without_none
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, spaced

_MOST_CELLS = 1_000
_PART = re.compile(r'"(?P<text>[^"]*)"|(?P<low>-?\d+)\.\.(?P<high>-?\d+)|`(?P<quoted>[^`]*)`|(?P<word>\w+)|[*\[\]]')
_LITERALS = {"true": Phrase.YES, "false": Phrase.NO, "none": Phrase.NOTHING, "*": Phrase.ANY_OTHER}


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
        return _in_words(printed, types, voice) if voice else printed

    def line(row: str) -> list[str]:
        held = (shown(cells.get((row, column), ""), signature.result, *keys) for column in columns)
        return [shown(row, *keys, signature.result), *held]

    return TableShown(
        keys=voice.series(terms) if voice else ", ".join(terms),
        columns=[shown(column, *reversed(keys), signature.result) for column in columns],
        rows=list(map(line, rows)),
        column_ids=columns,
        row_ids=rows,
    )


def _in_words(printed: str, types: Sequence[Type], voice: Voice) -> str:
    """A name is taken for a member of the first of the `types` that has it."""
    items = (inner.item if isinstance(inner := without_none(each), ListOf) else inner for each in types)
    enums = [each for each in items if isinstance(each, EnumType)]

    def said(part: re.Match[str]) -> str:
        if part["text"] is not None:
            return voice.translated(part["text"])
        if part["low"]:
            return voice.span([int(part["low"]), int(part["high"])])
        word = part["quoted"] or part[0]
        if enum := next((each for each in enums if word in each.members), None):
            return voice.member(enum, word)
        if word in _LITERALS:
            return voice.say(_LITERALS[word])
        return "" if word in ("[", "]") else voice.value(word, Plain.UNKNOWN)

    return voice.say(Phrase.NOTHING) if printed == "[]" else _PART.sub(said, printed)
