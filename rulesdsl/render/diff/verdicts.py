"""The part of a diff report that tells what each group of edits does to play, with its witnesses or its doubts."""

import os
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Extent, Findings, Reach, Verdict, Witness
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.numbers import format_number
from rulesdsl.render.diff.blocks import (
    Block,
    Bullets,
    CodeListing,
    Inline,
    Line,
    OddsTable,
    Paragraph,
    ReportCard,
    Style,
)
from rulesdsl.render.diff.headings import heading_of, named
from rulesdsl.render.diff.in_play import told, worth_telling

_MOST_HEADED = 3  # changes of one group
_MOST_SHIFTS = 4
_LONGEST_SCENARIO = 600  # characters that are shown unasked, where its file can be opened
_REACHES = {
    Reach.GAME: "Seen in a random game.",
    Reach.EXAMPLE: "Seen in an example.",
    Reach.REARRANGED: "Seen in a random game whose units began elsewhere.",
    Reach.UNSEEN: "Made up: no rule was seen to call it so, in any example or random game.",
}


@attrs.frozen
class VerdictTeller:
    comparison: Comparison
    most: int | None  # names in a list; with None, every witness and doubt is told too
    published: bool  # it is read elsewhere, so it names no file of the cache

    def blocks(self) -> Iterator[Block]:
        """The gravest verdicts first. What is only wording has a section of its own."""
        judged = [(each, each.findings) for each in self.comparison.groups if each.findings]
        for group, findings in sorted(judged, key=lambda pair: list(ChangeVerdict).index(pair[0].verdict)):
            yield ReportCard(self._heading(group), tuple(self._told(group, findings)), verdict=group.verdict)
        if (rest := self._unclaimed([findings for _, findings in judged])).against:
            heading = (Inline("the changes together"),)
            yield ReportCard(heading, tuple(self._findings(rest)), verdict=ChangeVerdict(rest.verdict))

    def _unclaimed(self, judged: Sequence[Findings]) -> Findings:
        """The grounds of the overall verdict that no one group bears."""
        whole = self.comparison.findings
        witnesses = tuple(it for it in whole.witnesses if not any(it in each.witnesses for each in judged))
        is_explained = whole.witnesses or any(each.doubts for each in judged)
        return Findings(witnesses, () if is_explained else whole.doubts)

    def _heading(self, group: Group) -> Line:
        if group.scenario:
            return Inline("scenario "), Inline(group.scenario, Style.NAME)
        if not group.changes or len(group.changes) > _MOST_HEADED:
            return named(group.names, self.most)
        return tuple(inline for change in group.changes for inline in (Inline(", with "), *heading_of(change)))[1:]

    def _told(self, group: Group, findings: Findings) -> Iterator[Block]:
        """A scenario's witnesses only repeat, in code, what is told of its counters and map."""
        if group.scenario and findings.witnesses and self.most:
            return iter([Paragraph((Inline("See “Counters, maps and set-ups”, below."),))])
        return self._findings(findings)

    def _findings(self, findings: Findings) -> Iterator[Block]:
        best = worth_telling(findings.witnesses) or list(findings.witnesses[:1])
        others = [each for each in findings.witnesses if each not in best]
        for sentence in filter(None, (told(self.comparison, each) for each in best)):
            yield Paragraph((Inline(sentence),))
        yield from map(self._card, best if self.most else (*best, *others))
        if others and self.most:
            names = named(list(dict.fromkeys(each.name for each in others)), self.most)
            yield Paragraph((Inline(f"--all shows {len(others):,} more, of ", Style.ASIDE), *names))
        if findings.verdict is Verdict.UNKNOWN or (findings.doubts and not self.most):
            yield Paragraph((Inline("Not settled:"),))
            yield Bullets(tuple(_doubts(findings.doubts, self.most)))
        if findings.proved:
            yield Paragraph((Inline("Proved to behave as before: "), *named(findings.proved, self.most)))

    def _card(self, witness: Witness) -> ReportCard:
        name, place = Inline(witness.name, Style.NAME), self.comparison.findings.witnesses.index(witness)
        heading = (name, Inline(f": {witness.situation}")) if witness.situation else (name,)
        if self.published:
            witness = _portable(witness)
        elif self.most and witness.scenario and len(witness.scenario_text or "") > _LONGEST_SCENARIO:
            witness = attrs.evolve(witness, scenario_text=None)
        if self.most:
            witness = attrs.evolve(witness, shifts=witness.shifts[:_MOST_SHIFTS])
        return ReportCard(heading, tuple(_witness(witness)), witness=place)


def _portable(witness: Witness) -> Witness:
    if not (witness.scenario and witness.scenario_text):
        return witness
    name = os.path.basename(witness.scenario)
    invocations = tuple(
        attrs.evolve(each, scenario=name) if each.scenario == witness.scenario else each for each in witness.invocations
    )
    return attrs.evolve(witness, scenario=name, invocations=invocations)


def _doubts(doubts: Iterable[Doubt], most: int | None) -> Iterator[Line]:
    alike: dict[tuple[str, str], list[str]] = {}
    for doubt in doubts:
        alike.setdefault((doubt.reason, doubt.searched), []).append(doubt.name)
    for (reason, searched), names in alike.items():
        line = (*named(names, most), Inline(f": {reason}"))
        yield (*line, Inline(f" (searched {searched})", Style.ASIDE)) if searched else line


def _witness(witness: Witness) -> Iterator[Block]:
    call = [Inline(witness.expression, Style.NAME), Inline(": ")] if witness.expression else []
    if call or (witness.summary and not witness.shifts):  # or else the summary is the first of the shifts
        yield Paragraph((*call, Inline(witness.summary)))
    if witness.shifts:
        yield OddsTable(witness.shifts)
    if witness.policy:
        yield Paragraph((Inline(f"Decisions: {witness.policy}.", Style.ASIDE),))
    if witness.reach:
        yield Paragraph((Inline(_REACHES[witness.reach], Style.ASIDE),))
    if witness.extent:
        yield Paragraph(_extent(witness.extent))
    if witness.scenario_text:
        yield CodeListing(f"The scenario {witness.scenario or 'for it'}", witness.scenario_text.rstrip("\n"))
    elif witness.scenario:
        yield Paragraph((Inline("In the scenario "), Inline(witness.scenario, Style.NAME), Inline(".")))
    if witness.commands:
        yield CodeListing("See it, before and after", "\n".join(witness.commands))
    if witness.example:
        yield CodeListing("An example that only the new version passes", witness.example.rstrip("\n"), optional=True)


def _extent(extent: Extent) -> Line:
    share = Inline(f"{extent.affected:,} of {counted(extent.tried, 'situation')} affected.")
    if (shift := extent.largest) is None:
        return (share,)
    largest = (
        f" Largest shift, deciding at random: {shift.outcome} {format_number(shift.old)} → {format_number(shift.new)}"
    )
    at = [Inline(" at "), Inline(" ".join(extent.largest_at), Style.NAME)] if extent.largest_at else []
    return share, Inline(largest), *at, Inline(".")
