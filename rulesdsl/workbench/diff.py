"""The Diff tool's handler: two versions compared, with each witness as a walk under both."""

from collections.abc import Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff import comparison
from rulesdsl.analysis.diff.behaviour.findings import Invocation, Witness
from rulesdsl.analysis.diff.renames.names import NameRole
from rulesdsl.analysis.diff.witnesses.write_out import atoms
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.project.files import DISK
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import scenario_source
from rulesdsl.render.diff.html import report
from rulesdsl.render.diff.in_play import told
from rulesdsl.render.errata.for_authors import authors_page
from rulesdsl.render.errata.html import sheet_element
from rulesdsl.render.errata.sheet import sheet_of
from rulesdsl.render.markup import as_tree
from rulesdsl.render.prose.html import link_citations
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.workbench.book_cache import BASE, BookCache
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.side_by_side import PairedWalk
from rulesdsl.workbench.walker import Walk


@attrs.frozen
class DiffRequest:
    new: str
    old: str = ""  # with none, what `new` extends
    reader: Reader = PLAYER


@attrs.frozen(kw_only=True)
class WitnessWalk(PairedWalk):
    told: str  # what it shows, in the game's words
    summary: str  # the same, for an author
    places: Sequence[str]  # the hexes and units that it is about


@attrs.frozen
class Compared:
    sheet: list[Any]  # the errata sheet: see `as_tree`
    report: list[Any]  # the author's
    witnesses: Sequence[WitnessWalk | None]  # None for one that cannot be walked


def compare(cache: BookCache, request: DiffRequest) -> Compared:
    keys = request.old or request.new + BASE, request.new
    old, new = (cache.open(key).project for key in keys)
    found = comparison.compare(old, new)
    witnesses = list(found.findings.witnesses)  # the report goes by their places here

    def number_of(witness: Witness) -> int | None:
        if witness not in witnesses:
            witnesses.append(witness)
        return witnesses.index(witness) if witness.invocations else None

    catalogue = cache.open(request.new).interpreter(request.reader).catalogue
    sheet = sheet_element(sheet_of(found, catalogue), number_of)
    for_authors = report(authors_page(found, whole=True, published=True))
    for each in (sheet, for_authors):
        link_citations(each, new.passages)
    walks = [_witness_walk(keys, found, each, catalogue) if each.invocations else None for each in witnesses]
    return Compared(as_tree(sheet), as_tree(for_authors), walks)


def _witness_walk(keys: Sequence[str], found: comparison.Comparison, witness: Witness, words: Catalogue) -> WitnessWalk:
    versions = zip(keys, (found.old, found.new), witness.invocations, strict=True)
    old, new = (_walk(key, project, witness, how) for key, project, how in versions)
    renamed = {
        was.text: now.text
        for was, now in found.versions.renames.pairs.items()
        if now.role is not NameRole.PARAMETER or str(now.owner) == witness.flowchart
    }
    summary = f"{witness.name}: {witness.situation}".removesuffix(": ") + f". {witness.summary}"
    where = witness.effect.circumstances if witness.effect else None
    about = atoms((*where.arguments.values(), *(owner for (_, owner), _ in where.cells))) if where else ()
    return WitnessWalk(
        walks=(old, new),
        renamed=renamed,
        script=witness.answers,
        told=told(found, witness, words),
        summary=summary,
        places=[each for each in about if isinstance(each, str)],
    )


def _walk(key: str, project: Project, witness: Witness, how: Invocation) -> Walk:
    files = DISK if witness.scenario_text else project.files
    text = standalone(scenario_source(project.schema, how.scenario, files)).text if how.scenario else ""
    values = dict(word.rpartition("=")[::2] for word in how.settings)
    flow, expression = (how.subject, "") if witness.flowchart else ("", how.subject)
    return Walk(book=key, flow=flow, expression=expression, values=values, text=text, secrets=True, assumes=True)
