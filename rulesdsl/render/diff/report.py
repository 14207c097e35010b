"""Builds the document model of a diff report: the verdict first, then what changed, and what that touches."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Verdict
from rulesdsl.analysis.diff.broken_examples import Breakage
from rulesdsl.analysis.diff.changes import Change, How, WordingChange
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.errata import VersionTitle
from rulesdsl.analysis.diff.groups.model import ChangeVerdict
from rulesdsl.analysis.diff.impact import Touched
from rulesdsl.analysis.diff.stale_layers import LayerReview
from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.lists_and_plurals import cited, counted, listing
from rulesdsl.base.source import Span
from rulesdsl.book.schema import About
from rulesdsl.project.find import BUNDLED
from rulesdsl.render.diff.blocks import (
    Block,
    Bullets,
    Edit,
    Inline,
    Line,
    Page,
    Paragraph,
    ReportCard,
    ReportSection,
    Rows,
    Style,
)
from rulesdsl.render.diff.headings import VERDICTS, heading_of, named, titled
from rulesdsl.render.diff.verdicts import VerdictTeller

_MEANINGS = {
    Verdict.SAME: "The two versions play alike in every situation.",
    Verdict.DIFFERS: "The two versions do not play alike.",
    Verdict.UNKNOWN: "No difference in play was found, but none is ruled out.",
}
_TALLIED = {
    ChangeVerdict.DIFFERS: ("changes play", "change play"),
    ChangeVerdict.UNKNOWN: ("is unknown", "are unknown"),
    ChangeVerdict.SAME: ("is proved harmless", "are proved harmless"),
}
_MOST_NAMES = 8
_MOST_FAULTS = 3
_NOTHING = (Inline("—", Style.ASIDE),)


def page_of(comparison: Comparison, whole: bool, published: bool = False) -> Page:
    """Unless `whole`, long lists are cut short.

    What is `published` is read elsewhere: it opens with the changes, and names no file of the cache.
    """
    errata, most = comparison.errata, None if whole else _MOST_NAMES
    play = ReportSection("What it does to play", tuple(VerdictTeller(comparison, most, published).blocks()))
    changed = ReportSection("What changed", tuple(_changes(comparison, most)))
    sections = (
        *((changed, play) if published else (play, changed)),
        ReportSection("Examples that now fail", tuple(_breakage(errata.breakage))),
        *(ReportSection(f"Beneath the layer {layer.name}", tuple(_layer(layer))) for layer in errata.layers),
        ReportSection("Wording", tuple(_wording(errata.wording))),
        ReportSection("Examples, invariants and scenarios", tuple(_supporting(errata.supporting))),
    )
    versions = (*_version_title(errata.old), Inline(" → "), *_version_title(errata.new))
    verdict, filled = comparison.findings.verdict, tuple(each for each in sections if each.blocks)
    summary = tuple(attrs.evolve(each, blocks=()) for each in play.blocks if isinstance(each, ReportCard))
    title = f"Errata: {errata.new.title}"
    return Page(title, versions, verdict, _MEANINGS[verdict], _tally(comparison), filled, summary)


def _version_title(title: VersionTitle) -> Line:
    spec = Inline(title.spec.replace(":/", ":"), Style.NAME)
    return (spec, Inline(f" (version {title.version})")) if title.version else (spec,)


def _tally(comparison: Comparison) -> str:
    errata = comparison.errata
    hows = Counter(change.how for change in errata.changes)
    parts = [", ".join(f"{hows[how]:,} {how}" for how in How if hows[how]) or "No rule changed"]
    refilled = sum(each.other_values for each in errata.wording)
    if refilled:
        parts.append(f"{counted(refilled, 'text')} with other values")
    if reworded := len(errata.wording) - refilled:
        parts.append(f"{counted(reworded, 'change')} of wording")
    if run := errata.breakage.run:
        parts.append(f"{counted(run, 'example')} run, {len(errata.breakage.broken) or 'none'} now failing")
    verdicts = Counter(each.verdict for each in comparison.groups if each.findings)
    judged = listing(f"{n:,} {_TALLIED[each][n > 1]}" for each in ChangeVerdict if (n := verdicts[each]))
    return "; ".join(parts) + (f". Judged apart, {judged}." if verdicts.total() > 1 else ".")


def _changes(comparison: Comparison, most: int | None) -> Iterator[Block]:
    errata = comparison.errata
    outlines = {outline.name: outline for outline in errata.outlines}
    hosts = list(dict.fromkeys(change.host or change.name for change in errata.changes))
    ranks = {host: rank for rank, host in enumerate(hosts)}
    changes = sorted(errata.changes, key=lambda change: (ranks[change.host or change.name], change.host is not None))
    for change, following in zip(changes, [*changes[1:], None], strict=False):
        if outline := outlines.pop(change.host or change.name, None):
            yield outline
        # The steps of one flowchart touch the same things, which are told after the last of them.
        touched = errata.touched[change]
        repeated = following and change.host and following.host == change.host and errata.touched[following] == touched
        blocks = (*_what(change), *(() if repeated else _touches(touched, most)))
        verdict = Inline(f" ({VERDICTS[comparison.group_of[change].verdict]})", Style.ASIDE)
        yield ReportCard((*heading_of(change), verdict), blocks, change.how, change.name)


def _value(text: str | None, style: Style) -> Line:
    return (Inline(text, style),) if text else _NOTHING


def _what(change: Change) -> Iterator[Block]:
    if change.grid:
        yield change.grid
    if change.details:
        yield _details(change)
    if change.old != change.new and not change.told:
        yield Edit(change.old, change.new)


def _details(change: Change) -> Rows:
    has_cites = any(detail.cites for detail in change.details)
    rows = []
    for detail in change.details:
        cells = [(Inline(detail.what),), _value(detail.old, Style.OLD), _value(detail.new, Style.NEW)]
        if has_cites:
            cells.append((Inline(cited(detail.cites), Style.CITE),))
        rows.append(tuple(cells))
    return Rows(("", "was", "now", "rule") if has_cites else ("", "was", "now"), tuple(rows))


def _touches(touched: Touched, most: int | None) -> Iterator[Block]:
    lines = [
        (Inline(f"{counted(len(names), noun)}: "), *named(names, most))
        for noun, names in (("flowchart", touched.flowcharts), ("action", touched.actions))
        if names
    ]
    if touched.examples:
        few = len(touched.examples) if most is None else 2
        titles = named([f"“{title}”" for title in touched.examples], few, Style.PLAIN)
        lines.append((Inline(f"{counted(len(touched.examples), 'example')}: "), *titles))
    if lines:
        yield Bullets(tuple(lines), "Touches")


def place_of(span: Span) -> str:
    """A sheet that is published should not tell where the bundled rulebooks are installed."""
    return f"{span.source.name.removeprefix(BUNDLED + os.sep)}:{span.line}"


def _faults(faults: Sequence[Diagnostic]) -> Bullets:
    lines, faults = [], list(dict.fromkeys(faults))
    for fault in faults[:_MOST_FAULTS]:
        span = fault.span
        place = [Inline(f"{place_of(span)} ", Style.ASIDE)] if span else []
        source = [Inline(span.source.line_text(span.line).strip(), Style.NAME), Inline(": ")] if span else []
        lines.append((*place, *source, Inline("; ".join([fault.message, *fault.notes]))))
    if len(faults) > _MOST_FAULTS:
        lines.append((Inline(f"and {len(faults) - _MOST_FAULTS:,} more"),))
    return Bullets(tuple(lines))


def _breakage(breakage: Breakage) -> Iterator[Block]:
    for each in breakage.broken:
        note = "passed before" if each.passed else "new, and fails"
        note += "" if each.carried else "; the new version has edited, dropped or retired it"
        yield ReportCard(_example(each.title, each.about, note), (_faults(each.failures),))


def _example(title: str, about: About, note: str) -> Line:
    return Inline("example"), *titled(title, about.cites), Inline(f" ({note})", Style.ASIDE)


def _layer(layer: LayerReview) -> Iterator[Block]:
    if not layer.stale:
        yield Paragraph((Inline("Nothing that it builds on has changed, and it still applies."),))
    for each in layer.stale:
        state = "its base changed" if each.applies else "no longer applies"
        heading = Inline(f"{each.what} "), Inline(each.name, Style.NAME), Inline(f": {state} ")
        blocks: list[Block] = []
        if each.changes:
            blocks.append(Bullets(tuple((Inline(f"{change.how} "), *heading_of(change)) for change in each.changes)))
        if each.faults:
            blocks.append(_faults(each.faults))
        yield ReportCard((*heading, Inline(place_of(each.span), Style.ASIDE)), tuple(blocks))


def _wording(wording: Sequence[WordingChange]) -> Iterator[Block]:
    rows = []
    for each in wording:
        what = f" {each.what}, with other values" if each.other_values else f" {each.what}"
        subject = Inline(each.name, Style.NAME), Inline(what)
        rows.append((subject, _value(each.old, Style.PLAIN), _value(each.new, Style.PLAIN)))
    if rows:
        yield Rows(("", "was", "now"), tuple(rows))


def _supporting(changes: Iterable[Change]) -> Iterator[Block]:
    lines = []
    for change in changes:
        texts = [Inline(text, style) for text, style in ((change.old, Style.OLD), (change.new, Style.NEW)) if text]
        shown = [inline for mark, text in zip((": ", " → "), texts, strict=False) for inline in (Inline(mark), text)]
        lines.append((Inline(f"{change.how} {change.noun}"), *titled(change.name, change.about.cites), *shown))
    if lines:
        yield Bullets(tuple(lines))
