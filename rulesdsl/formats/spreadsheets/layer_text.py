"""Generated source text with a source map, so that a diagnostic in it can name the spreadsheet cell at fault."""

import bisect
import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.columns import columns
from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.report import printable


@attrs.frozen
class TracedText:
    text: str
    origin: str = ""  # the cell of a sheet that it came from


def comment(text: str) -> str:
    """Any text as a comment on one line, for rules and YAML alike."""
    return f"# {printable(' '.join(text.split()))}"


def table_lines(rows: Sequence[Sequence[TracedText]], remarks: Sequence[str] = ()) -> Iterator[TracedText]:
    """Rows with their columns lined up, each with its remark if it has one."""
    widths = [max(_width(piece.text) for piece in column) for column in zip(*rows, strict=True)]
    for row, remark in itertools.zip_longest(rows, remarks):
        yield TracedText("    |", row[0].origin)
        for each, width in zip(row, widths, strict=True):
            yield TracedText(f" {each.text}{' ' * (width - _width(each.text))} |", each.origin)
        yield TracedText(f"  {comment(remark)}\n" if remark else "\n")


def _width(text: str) -> int:
    """One long cell must not pad every row to its length."""
    return min(columns(text), 60)


def traced(faults: Sequence[Diagnostic], pieces: Sequence[TracedText]) -> Iterator[Diagnostic]:
    """The diagnostics, each with the cell that its text came from in place of its span."""
    ends = list(itertools.accumulate(len(each.text) for each in pieces))
    for fault in faults:
        origin = pieces[min(bisect.bisect_right(ends, fault.span.start), len(ends) - 1)].origin if fault.span else ""
        yield attrs.evolve(fault, message=f"{origin}: {fault.message}", span=None, others=()) if origin else fault
