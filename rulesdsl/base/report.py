"""Renders a diagnostic for a terminal: place, source excerpt, cause and fix."""

import itertools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Protocol

import attrs

from rulesdsl.base.columns import columns
from rulesdsl.base.source import Source, Span

_WINDOW = 140  # characters of one source line shown at once
_LEAD = 40  # of those, how many come before the first mark when a line is cut
_MOST_PROSE = 1_000  # characters in one line of a message, which may quote a user's text
_TAB = 4
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of several scripts
_HIDDEN = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_BOLD, _RED, _YELLOW, _BLUE, _GREEN = "1", "1;31", "1;33", "34", "1;32"


class _Label(Protocol):
    @property
    def span(self) -> Span: ...
    @property
    def text(self) -> str: ...


class Reportable(Protocol):
    """What is printed of a `Diagnostic`. Its module imports this one, so that an error can print itself."""

    @property
    def severity(self) -> str: ...
    @property
    def message(self) -> str: ...
    @property
    def span(self) -> Span | None: ...
    @property
    def label(self) -> str: ...
    @property
    def others(self) -> Sequence[_Label]: ...
    @property
    def within(self) -> str: ...
    @property
    def notes(self) -> Sequence[str]: ...
    @property
    def fix(self) -> str: ...


def printable(text: str, *, keep_lines: bool = False) -> str:
    """Spell out whatever would steer a terminal or not be seen: `\\x1b`, `\\u202e`, and `\\n` unless it is kept."""
    if text.isprintable():
        return text
    return "".join(char if keep_lines and char == "\n" else _visible(char) for char in text)


def render(diagnostic: Reportable, colour: bool = False, headline: bool = True) -> str:
    """The whole report, without a final newline."""
    marks = [_Mark(other.span, other.text, primary=False) for other in diagnostic.others]
    if diagnostic.span:
        marks.insert(0, _Mark(diagnostic.span, diagnostic.label, primary=True))
    pen = _Pen(
        colour=colour,
        accent=_RED if diagnostic.severity == "error" else _YELLOW,
        margin=max((len(str(mark.span.line)) for mark in marks), default=1),
    )
    heading = f"{pen.ink(f'{diagnostic.severity}:', pen.accent)} {pen.ink(_prose(diagnostic.message, 2), _BOLD)}"
    lines = [heading] if headline else []
    within = f"in {diagnostic.within}" if diagnostic.within else ""
    for place, source in enumerate(dict.fromkeys(mark.span.source for mark in marks)):
        if place:
            lines.append(pen.ruled())
        lines += _excerpt(source, [mark for mark in marks if mark.span.source == source], "" if place else within, pen)
    notes = [within, *diagnostic.notes] if within and not marks else diagnostic.notes
    footer = [_prose(note, pen.margin + 3) for note in notes]
    if diagnostic.fix:
        footer.append(f"{pen.ink('fix:', _GREEN)} {_prose(diagnostic.fix, pen.margin + 3)}")
    if marks and footer:
        lines.append(pen.ruled())
    return "\n".join([*lines, *(pen.ruled(note, rule="=") for note in footer)])


@attrs.frozen
class _Mark:
    span: Span
    text: str
    primary: bool


@attrs.frozen
class _Underline:
    """A mark, placed in terminal columns."""

    left: int
    right: int
    mark: _Mark


@attrs.frozen
class _Pen:
    colour: bool
    accent: str
    margin: int  # the width of the widest line number

    def ink(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def marked(self, text: str, mark: _Mark) -> str:
        return self.ink(text, self.accent if mark.primary else _BLUE)

    def ruled(self, text: str = "", *, number: int | None = None, rule: str = "│") -> str:
        gutter = self.ink(f"{number or '':>{self.margin}} {rule}", _BLUE)
        return f"{gutter} {text}".rstrip(" ")


def _visible(char: str) -> str:
    if char in _JOINERS or unicodedata.category(char) not in _HIDDEN:
        return char
    return _ESCAPES.get(char) or char.encode("unicode_escape").decode("ascii")


def _prose(text: str, indent: int) -> str:
    """Further lines are indented, so that none can pass for the start of another report."""
    return f"\n{' ' * indent}".join(_one_line(line) for line in text.split("\n"))


def _one_line(text: str) -> str:
    half = _MOST_PROSE // 2
    return printable(text if len(text) <= _MOST_PROSE else f"{text[:half]}…{text[-half:]}")


def _excerpt(source: Source, marks: list[_Mark], within: str, pen: _Pen) -> Iterator[str]:
    """The marked lines of one file, under the place of the first mark."""
    yield pen.ruled(_one_line(f"{marks[0].span}, {within}" if within else str(marks[0].span)), rule="┌─")
    yield pen.ruled()
    previous = None
    in_order = sorted(marks, key=lambda mark: mark.span.start)
    for number, on_line in itertools.groupby(in_order, key=lambda mark: mark.span.line):
        if previous is not None and number > previous + 1:
            yield pen.ruled(rule="·")
        previous = number
        line = source.line_text(number).removesuffix("\r")
        for first, seen in _windows(line, list(on_line)):
            shown, underlines = _lay_out(line, first, seen)
            yield pen.ruled(shown, number=number)
            yield from (pen.ruled(row) for row in _annotations(underlines, pen))


def _windows(line: str, marks: list[_Mark]) -> list[tuple[int, list[_Mark]]]:
    """Where each showing of a line starts, and the marks in it. A short line is shown once."""
    if len(line) <= _WINDOW:
        return [(0, marks)]
    windows: list[tuple[int, list[_Mark]]] = []
    for mark in marks:
        start = mark.span.column - 1
        if not windows or start >= windows[-1][0] + _WINDOW:
            windows.append((max(0, min(start - _LEAD, len(line) + 1 - _WINDOW)), []))
        windows[-1][1].append(mark)
    return windows


def _lay_out(line: str, first: int, marks: list[_Mark]) -> tuple[str, list[_Underline]]:
    """One window of a line as it is printed, and the columns of its marks."""
    window = line[first : first + _WINDOW]
    shown = "…" if first else ""
    starts = [len(shown)]
    for char in window:
        piece = " " * (_TAB - starts[-1] % _TAB) if char == "\t" else _visible(char)
        shown += piece
        starts.append(starts[-1] + columns(piece))
    underlines = []
    for mark in marks:
        start = min(mark.span.column - 1 - first, len(window))
        end = max(start, min(start + mark.span.end - mark.span.start, len(window)))
        underlines.append(_Underline(starts[start], max(starts[end], starts[start] + 1), mark))
    return shown + ("…" if first + _WINDOW < len(line) else ""), underlines


def _annotations(underlines: list[_Underline], pen: _Pen) -> Iterator[str]:
    """The underlines with the last label beside them, then the other labels from right to left."""
    owners: list[_Mark | None] = [None] * max(underline.right for underline in underlines)
    # The primary mark is drawn last, and a short mark after a long one, so that overlaps hide the least.
    for underline in sorted(underlines, key=lambda each: (each.mark.primary, each.left - each.right)):
        owners[underline.left : underline.right] = [underline.mark] * (underline.right - underline.left)
    row = "".join(
        pen.marked(("^" if mark.primary else "-") * len(list(run)), mark) if mark else " " * len(list(run))
        for mark, run in itertools.groupby(owners)
    )
    waiting = [underline for underline in underlines if underline.mark.text]
    if waiting and waiting[-1].mark is owners[-1]:
        last = waiting.pop().mark
        row += " " + pen.marked(_one_line(last.text), last)
    yield row
    while waiting:
        labelled = waiting.pop()
        row, column = "", 0
        for underline in waiting:
            if column <= underline.left < labelled.left:
                row += " " * (underline.left - column) + pen.marked("│", underline.mark)
                column = underline.left + 1
        yield row + " " * (labelled.left - column) + pen.marked(_one_line(labelled.mark.text), labelled.mark)
