"""Lexes the line around an offset, which works even if the line does not parse."""

from rulesdsl.base.source import Source, Span
from rulesdsl.syntax.tokens import Token, scan_line
from rulesdsl.wording.values import name_text


def line_around(source: Source, offset: int) -> Span:
    line = source.position(offset)[0]
    start = source.line_start(line)
    return Span(source, start, start + len(source.line_text(line)))


def tokens_around(source: Source, offset: int) -> list[Token]:
    line = line_around(source, offset)
    return scan_line(source.text, line.start, line.end)


def token_at(source: Source, offset: int) -> Token | None:
    return next((token for token in tokens_around(source, offset) if token.start <= offset < token.end), None)


def spelt_for(span: Span, name: str) -> str:
    """A name as it must be written there: a table's cells take no backticks, but for the type of a column."""
    row = token_at(span.source, span.start)
    if row and row.kind == "ROW" and ":" not in row.text[: span.start - row.start].rpartition("|")[2]:
        return name
    return name_text(name)
