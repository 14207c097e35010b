"""The document model of a diff report. All its strings are plain text, which each printer must escape."""

import difflib
import enum
import itertools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Shift, Verdict
from rulesdsl.analysis.diff.changes import How, StepListDiff, TableDiff
from rulesdsl.analysis.diff.groups.model import ChangeVerdict
from rulesdsl.base.numbers import format_number
from rulesdsl.render.chances import percent

_CONTEXT = 3  # unchanged lines kept on each side of a changed one
_WORDS = re.compile(r"\w+|\s+|.")
_MOST_COMPARED = 2_000  # words in a line; aligning more would take long


class Style(enum.StrEnum):
    PLAIN = "plain"
    NAME = "name"  # code, or a name from it
    CITE = "cite"
    OLD = "old"
    NEW = "new"
    ASIDE = "aside"


class Inline(NamedTuple):
    text: str
    style: Style = Style.PLAIN


Line: TypeAlias = tuple[Inline, ...]


@attrs.frozen
class Paragraph:
    line: Line


@attrs.frozen
class Bullets:
    lines: tuple[Line, ...]
    caption: str = ""


@attrs.frozen
class Rows:
    headings: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]


@attrs.frozen
class OddsTable:
    shifts: tuple[Shift, ...]

    @property
    def table(self) -> Rows:
        rows = (
            ((Inline(each.outcome),), (Inline(chance(each.old)),), (Inline(chance(each.new)),)) for each in self.shifts
        )
        return Rows(("outcome", "was", "now"), tuple(rows))


def chance(p: Fraction) -> str:
    return f"{format_number(p)} ({percent(p)})" if 0 < p < 1 else "always" if p else "never"


@attrs.frozen
class CodeListing:
    """Text to copy. The terminal leaves out one that is `optional`, unless it is asked for everything."""

    caption: str
    text: str
    optional: bool = False


class EditedLine(NamedTuple):
    mark: str  # "-", "+", " ", or "…" for lines left out
    parts: tuple[tuple[str, bool], ...]  # each with whether it is what sets the line apart from its counterpart

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


@attrs.frozen
class Edit:
    old: str | None
    new: str | None

    def lines(self) -> Iterator[EditedLine]:
        old, new = ((text.split("\n") if text else []) for text in (self.old, self.new))
        for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                pairs = [_word_diff(was, now) for was, now in zip(old[a:b], new[c:d], strict=False)]
                for version, (mark, lines) in enumerate((("-", old[a:b]), ("+", new[c:d]))):
                    for line, pair in itertools.zip_longest(lines, pairs):
                        yield EditedLine(mark, pair[version] if pair else ((line, False),))
                continue
            kept = [EditedLine(" ", ((line, False),)) for line in old[a:b]]
            head = _CONTEXT if a or c else 1
            tail = _CONTEXT if b < len(old) or d < len(new) else 0
            if len(kept) > head + tail + 3:
                kept[head : len(kept) - tail] = [EditedLine("…", ())]
            yield from kept


def _word_diff(old: str, new: str) -> tuple[tuple[tuple[str, bool], ...], ...]:
    """Each line in parts, with those marked that the other lacks. Lines with little in common are left whole."""
    was, now = _WORDS.findall(old), _WORDS.findall(new)
    matcher = difflib.SequenceMatcher(None, was, now, autojunk=False)
    if len(was) + len(now) > _MOST_COMPARED or matcher.ratio() < 0.6:
        return ((old, False),), ((new, False),)
    spans = matcher.get_opcodes()
    return (
        tuple(("".join(was[a:b]), tag != "equal") for tag, a, b, _, _ in spans if a < b),
        tuple(("".join(now[c:d]), tag != "equal") for tag, _, _, c, d in spans if c < d),
    )


# Only HTML has room for a `TableDiff` or a `StepListDiff`, and all that they show is also said in other blocks.
Block: TypeAlias = "Paragraph | Bullets | Rows | OddsTable | CodeListing | Edit | TableDiff | StepListDiff | ReportCard"


@attrs.frozen
class ReportCard:
    """One group of edits, witness, change or example."""

    heading: Line
    blocks: tuple[Block, ...]
    how: How | None = None
    key: str = ""  # what a step of a `StepListDiff` links to
    witness: int | None = None  # its place among the witnesses, if it is one
    verdict: ChangeVerdict | None = None  # if it is a group of edits, whose witnesses are cards within it


@attrs.frozen
class ReportSection:
    title: str
    blocks: tuple[Block, ...]


@attrs.frozen
class Page:
    title: str
    versions: Line
    verdict: Verdict
    meaning: str  # of the verdict
    tally: str
    sections: tuple[ReportSection, ...]
    summary: tuple[ReportCard, ...] = ()  # the heading and verdict of each group
