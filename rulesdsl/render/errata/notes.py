"""Puts the maintainer's own notes on a sheet. They are Markdown, under headings that are rule numbers or names."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, Severity
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Source, Span
from rulesdsl.base.typography import as_name
from rulesdsl.formats.prose.markdown import ID, Part, block_tokens, parse, parse_line, plain_text
from rulesdsl.render.errata.model import Entry, Sheet

_FIRST_WORD = re.compile(rf"[@＠§\[(]?\s*({ID})")


@attrs.frozen
class _Note:
    heading: str
    level: int
    span: Span  # of its heading
    text: tuple[Part, ...]


def with_notes(sheet: Sheet, source: Source) -> tuple[Sheet, list[Diagnostic]]:
    """The text above the first note opens the sheet. There is a warning for each note that matches nothing."""
    opening, notes = _read(source)
    opening = sheet.opening + opening
    entries, warnings, title = [*sheet.errata, *sheet.wording, *sheet.tidied], [], sheet.title
    for note in notes:
        if (place := _place_of(note.heading, entries)) is not None:
            entries[place] = attrs.evolve(entries[place], note=entries[place].note + note.text)
        elif note is notes[0] and note.level == 1 and not re.match(r"[@＠§\[(]|\d+[.．]\d", note.heading):
            title, opening = note.heading or title, opening + note.text
        else:
            warnings.append(_unmatched(note, entries))
    rest = iter(entries)
    errata, wording, tidied = (
        tuple(itertools.islice(rest, len(it))) for it in (sheet.errata, sheet.wording, sheet.tidied)
    )
    return attrs.evolve(sheet, title=title, opening=opening, errata=errata, wording=wording, tidied=tidied), warnings


def _read(source: Source) -> tuple[tuple[Part, ...], list[_Note]]:
    headings = list(_headings(source))
    starts = [*(span.start for _, _, span in headings), len(source.text)]
    notes = [
        _Note(*each, parse(source.text[each[2].end : end])) for each, end in zip(headings, starts[1:], strict=True)
    ]
    return parse(source.text[: starts[0]]), notes


def _headings(source: Source) -> Iterator[tuple[str, int, Span]]:
    for token, inline in itertools.pairwise(block_tokens(source.text)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            first, last = token.map[0] + 1, token.map[1]
            span = Span(source, source.line_start(first), source.line_start(last) + len(source.line_text(last)))
            yield plain_text(parse_line(inline.content)).strip(), int(token.tag[1]), span


def _key(name: str) -> str:
    return " ".join(as_name(name).casefold().replace("_", " ").split()).rstrip(".:")


def _place_of(heading: str, entries: Sequence[Entry]) -> int | None:
    """By its own number or title, or else by that of something in it. Words after a number are the author's own."""
    first = _FIRST_WORD.match(heading)
    number = _key(first[1]) if first else None
    is_number = bool(number and re.search(r"[\d.]", number)) or heading.startswith(("@", "＠"))
    tests: tuple[Callable[[Entry], bool], ...] = (
        lambda it: number == _key(it.cite) or _key(heading) == _key(it.title),
        lambda it: not {_key(heading), number if is_number else None}.isdisjoint(map(_key, it.names)),
    )
    return next((place for test in tests for place, each in enumerate(entries) if heading and test(each)), None)


def _unmatched(note: _Note, entries: Sequence[Entry]) -> Diagnostic:
    known = list(dict.fromkeys(each.cite or each.title for each in entries))
    fix = did_you_mean(note.heading, [each.title for each in entries])
    fix = fix or (f"head it with {listing(known, 'or')}" if known else "")
    message = f"the note `{note.heading}` matches nothing on the sheet, so it is left out"
    return Diagnostic(message, note.span, fix=fix, severity=Severity.WARNING, code=Code.UNKNOWN_NAME)
