"""Prints a diff report as lines for a terminal. It reads as well without colour."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from rulesdsl.analysis.diff.behaviour.findings import Verdict
from rulesdsl.analysis.diff.changes import How
from rulesdsl.base.columns import columns, wrapped
from rulesdsl.base.report import printable
from rulesdsl.render.diff.blocks import (
    Block,
    Bullets,
    CodeListing,
    Edit,
    EditedLine,
    Inline,
    Line,
    OddsTable,
    Page,
    Paragraph,
    ReportCard,
    Rows,
    Style,
)
from rulesdsl.render.diff.headings import VERDICTS

_STYLES: dict[Style, dict[str, Any]] = {
    Style.NAME: {"bold": True},
    Style.CITE: {"dim": True},
    Style.ASIDE: {"dim": True},
    Style.OLD: {"fg": "red"},
    Style.NEW: {"fg": "green"},
}
_VERDICTS = {Verdict.SAME: "green", Verdict.DIFFERS: "red", Verdict.UNKNOWN: "yellow"}
_HOWS = {How.ADDED: "green", How.REMOVED: "red", How.CHANGED: "yellow", How.RENAMED: "cyan"}
_MARKS = {"-": "red", "+": "green"}
_WIDEST_TABLE = 110
_MOST_ROWS = 40
_NARROWEST, _DEEPEST_INDENT = 30, 7


class Styled(Protocol):
    def __call__(self, text: str, **style: Any) -> str:
        """The text made safe to print, in a style of `click`."""


def terminal_lines(page: Page, styled: Styled, whole: bool, screen: os.terminal_size | None = None) -> list[str]:
    """Unless `whole`, long tables are cut short, and only the first example to paste is shown.

    On a `screen`, sentences are wrapped, and a report that scrolls ends with its verdicts again.
    """
    printer = _Printer(styled, whole, screen.columns if screen else None)
    verdict = styled(page.verdict, fg=_VERDICTS[page.verdict], bold=True) + styled(f": {page.meaning}")
    lines = [verdict, printer.line(page.versions), styled(page.tally), *_sections(page, printer, styled)]
    if screen and len(lines) > screen.lines:
        lines += ["", verdict, *(f"  {line}" for each in page.summary for line in printer.block(each))]
    return lines


def _sections(page: Page, printer: "_Printer", styled: Styled) -> Iterator[str]:
    for section in page.sections:
        yield from ("", styled(section.title, bold=True, underline=True))
        for place, block in enumerate(section.blocks):
            apart = isinstance(block, ReportCard) or (place and isinstance(section.blocks[place - 1], ReportCard))
            lines = [f"  {line}" if line else "" for line in printer.block(block)]
            if apart and lines:
                yield ""
            yield from lines


class _Printer:
    """It is mutable: it notes whether an optional listing has been shown."""

    def __init__(self, styled: Styled, whole: bool, width: int | None) -> None:
        self._styled, self._whole, self._width = styled, whole, width
        self._offered = False

    def line(self, line: Line) -> str:
        return "".join(self._styled(inline.text, **_STYLES.get(inline.style, {})) for inline in line)

    def block(self, block: Block) -> Iterator[str]:
        styled = self._styled
        match block:
            case ReportCard(heading, blocks, how, verdict=verdict):
                badge = styled(f"{how} ", fg=_HOWS[how]) if how else ""
                badge += styled(f"{VERDICTS[verdict]}: ", fg=_VERDICTS[Verdict(verdict)], bold=True) if verdict else ""
                yield badge + self.line(heading)
                for each in blocks:
                    yield from [""] * isinstance(each, ReportCard)
                    yield from (f"  {line}" if line else "" for line in self.block(each))
            case Paragraph((Inline(text, Style.PLAIN),)) if self._width:
                yield from map(styled, wrapped(text, max(_NARROWEST, self._width - _DEEPEST_INDENT)))
            case Paragraph(line):
                yield self.line(line)
            case Bullets(lines, caption):
                yield from (
                    (styled(f"{caption.lower()} ", dim=True) if caption else "- ") + self.line(each) for each in lines
                )
            case Rows(headings, rows):
                yield from self._rows(headings, rows)
            case OddsTable():
                yield from self._rows(block.table.headings, block.table.rows)
            case CodeListing(caption, text, optional) if self._whole or not (optional and self._offered):
                self._offered |= optional
                yield styled(f"{caption}:", dim=True)
                yield from (f"  {styled(line)}" for line in text.split("\n"))
            case Edit():
                yield from map(self._edited, block.lines())

    def _edited(self, line: EditedLine) -> str:
        colour = {"fg": _MARKS[line.mark]} if line.mark in _MARKS else {}
        parts = ((f"{line.mark} ", False), *((text.expandtabs(4), apart) for text, apart in line.parts))
        return "".join(self._styled(text, **colour, **({"reverse": True} if apart else {})) for text, apart in parts)

    def _rows(self, headings: Sequence[str], rows: Sequence[Sequence[Line]]) -> Iterator[str]:
        shown = rows if self._whole else rows[:_MOST_ROWS]
        table = [[(Inline(each, Style.ASIDE),) for each in headings], *shown]
        widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
        if sum(widths) > _WIDEST_TABLE:
            for first, *rest in shown:
                yield self.line(first)
                for heading, cell in zip(headings[1:], rest, strict=True):
                    if _width(cell):
                        yield f"  {self._styled(heading, dim=True)} {self.line(cell)}"
        else:
            for row in table:
                cells = zip(row, widths, strict=True)
                yield "  ".join(self.line(cell) + " " * (width - _width(cell)) for cell, width in cells).rstrip()
        if len(shown) < len(rows):
            yield self._styled(f"… and {len(rows) - len(shown):,} more, which --all lists", dim=True)


def _width(line: Line) -> int:
    return sum(columns(printable(inline.text)) for inline in line)
