"""Source texts, and spans within them."""

import bisect
import functools
from collections.abc import Mapping

import attrs


@attrs.frozen
class Source:
    """A file or a command-line argument. `name` is what diagnostics call it, and lines end in a bare newline."""

    name: str
    text: str = attrs.field(repr=False)

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self.text.split("\n")[:-1]:
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def line_text(self, line: int) -> str:
        start = self.line_start(line)
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


@attrs.frozen
class Span:
    """The characters of a source from offset `start` up to, but without, `end`."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def __reduce__(self) -> tuple[type["Span"], tuple[Source, int, int]]:
        """Quicker to unpickle than attrs' way, and cached rules hold tens of thousands."""
        return Span, (self.source, self.start, self.end)


def edited(source: Source, edits: Mapping[Span, str]) -> str:
    """Its text, with each of these spans replaced. They may not overlap."""
    text = source.text
    for span in sorted(edits, key=lambda each: -each.start):
        text = text[: span.start] + edits[span] + text[span.end :]
    return text
