"""The author's report and its JSON, with what the sheet is also made from: set-ups, passages, and warnings on them."""

from collections.abc import Iterator
from typing import Any

import attrs

from rulesdsl.analysis.diff.changes import how_of
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.passages import OutOfStep, out_of_step, section_changes
from rulesdsl.analysis.diff.set_ups import compare_set_ups
from rulesdsl.render.diff.blocks import Block, Bullets, Inline, Page, Paragraph, ReportCard, ReportSection, Style
from rulesdsl.render.diff.json_report import document
from rulesdsl.render.diff.report import page_of, place_of
from rulesdsl.render.errata.set_ups import SetUpTeller

_MOST_LINES = 40


def warnings_of(comparison: Comparison) -> list[OutOfStep]:
    return out_of_step(comparison, section_changes(comparison.old.passages, comparison.new.passages))


def authors_page(comparison: Comparison, *, whole: bool, published: bool = False) -> Page:
    """Unless `whole`, long lists are cut short."""
    page = page_of(comparison, whole, published)
    sections = (
        ReportSection("Counters, maps and set-ups", tuple(_set_ups(comparison, whole))),
        ReportSection("Passages", tuple(_passages(comparison, whole))),
    )
    return attrs.evolve(page, sections=(*page.sections, *(each for each in sections if each.blocks)))


def authors_document(comparison: Comparison) -> dict[str, Any]:
    old, new = comparison.old, comparison.new
    sections = section_changes(old.passages, new.passages)
    return document(comparison) | {
        "set_ups": compare_set_ups(old, new, comparison.versions).to_json(),
        "passages": [each.to_json() for each in sections],
        "out_of_step": [each.to_json() for each in out_of_step(comparison, sections)],
    }


def _bullets(lines: list[tuple[Inline, ...]], whole: bool) -> Bullets:
    if whole or len(lines) <= _MOST_LINES + 1:
        return Bullets(tuple(lines))
    rest = Inline(f"… and {len(lines) - _MOST_LINES:,} more, which --all lists", Style.ASIDE)
    return Bullets((*lines[:_MOST_LINES], (rest,)))


def _set_ups(comparison: Comparison, whole: bool) -> Iterator[Block]:
    for each in SetUpTeller(comparison).lists():
        heading = Inline(f"{each.topic.value} of "), Inline(", ".join(each.scenarios), Style.NAME)
        yield ReportCard(heading, (_bullets([(Inline(line),) for line in each.lines], whole),))


def _passages(comparison: Comparison, whole: bool) -> Iterator[Block]:
    lines: list[tuple[Inline, ...]] = []
    sections = section_changes(comparison.old.passages, comparison.new.passages)
    for each in sections:
        cite = [Inline(f"@{each.cite}", Style.CITE), Inline(" ")] if each.cite else []
        lines.append((Inline(f"{how_of(each.old, each.new)} "), *cite, Inline(each.latest.title or "(no title)")))
    if lines:
        yield _bullets(lines, whole)
    for warning in (each.warning for each in out_of_step(comparison, sections)):
        assert warning.span
        place = Inline(f" ({place_of(warning.span)})", Style.ASIDE)
        yield Paragraph((Inline(f"warning: {warning.message}"), place))
