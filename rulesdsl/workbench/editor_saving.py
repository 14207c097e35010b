"""Saves the editor's changes: a three-way merge by facts, checked in memory before any file is touched."""

import os
from collections.abc import Collection, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.formats.edits.chart_edits import amended, amendments, read_grid
from rulesdsl.formats.edits.counter_edits import COUNTER_PARTS
from rulesdsl.formats.edits.facts import Fact, Facts, Part, Rewrites
from rulesdsl.formats.edits.map_edits import MAP_PARTS, edit_map
from rulesdsl.formats.spreadsheets.layer_text import TracedText, traced
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.files import Memory
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.editor_sheet import JOINT, Editable
from rulesdsl.workbench.own_files import check_own, own_folder, root_of, write

_CHARTS = "charts.rules"


@attrs.frozen
class Change:
    fact: str
    was: str
    now: str


@attrs.frozen
class Edits:
    book: str
    scenario: str = ""
    changes: tuple[Change, ...] = ()


@attrs.frozen
class Written:
    files: Sequence[str]  # from the rulebook's folder
    warnings: Sequence[logs.Problem]


def commit(prepared: tuple[Rewrites, Written]) -> Written:
    write(prepared[0])
    return prepared[1]


def prepare(cache: BookCache, edits: Edits) -> tuple[Rewrites, Written]:
    """It changes nothing. Raises RulesError."""
    loaded = cache.open(edits.book)
    folder, editable = own_folder(cache.served, loaded), Editable(loaded, edits.scenario)
    facts, rewrites, warnings = editable.facts(), Rewrites(), list[Diagnostic]()
    changes, board = _merged(edits.changes, facts), editable.setup.board

    def among(parts: Collection[Part]) -> Facts:
        return {fact: text for fact, text in changes.items() if fact.part in parts}

    if (among(MAP_PARTS) and not board) or (among(COUNTER_PARTS) and not editable.roster):
        raise Code.USAGE.error("the scenario no longer has the map or the counters that were edited")
    with reader_warnings.listening(warnings.append):
        if editable.roster:
            editable.roster.edit(among(COUNTER_PARTS), board, rewrites)
        if editable.source and board and among(MAP_PARTS):
            edit_map(editable.source, loaded.project.schema, board, among(MAP_PARTS), rewrites)
        pieces = _edit_charts(loaded, editable, among([Part.CHART]), rewrites)
    for path in rewrites.after:
        check_own(path, folder)
    if rewrites.after:
        after = _checked(loaded, rewrites, pieces)
        _check_effects(facts, Editable(after, edits.scenario).facts(), changes)
    files = [os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/") for path in rewrites.after]
    return rewrites, Written(files, logs.faults(warnings))


def _merged(changes: Sequence[Change], facts: Facts) -> dict[Fact, str]:
    """Those that the files do not have already. Raises RulesError if they have a third value."""
    merged = {}
    for change in changes:
        try:
            part, subject, name = change.fact.split(JOINT)
            fact = Fact(Part(part), subject, name)
            change.now.encode()
        except ValueError:
            raise Code.USAGE.error("this is no change that the editor makes", fix="reload the page") from None
        if facts.get(fact, "") not in (change.was, change.now):
            message = f"`{subject[:40]}` has been edited in the files meanwhile, so nothing was saved"
            raise Code.USAGE.error(message, fix="choose which edit to keep, and save again")
        if facts.get(fact, "") != change.now:
            merged[fact] = change.now
    return merged


def _edit_charts(
    loaded: LoadedBook, editable: Editable, changes: Facts, rewrites: Rewrites
) -> dict[str, list[TracedText]]:
    """Gives each changed file in pieces, which know the cells that they came from."""
    stretches: dict[Source, list[tuple[int, int, list[TracedText]]]] = {}
    sources, root = [file.source for file in editable.rules], root_of(loaded)
    path = os.path.join(root, _CHARTS) if os.path.isdir(root) else root
    usual = next((it for it in sources if os.path.abspath(it.name) == os.path.abspath(path)), Source(path, ""))
    for (_, name, _), text in changes.items():
        if name not in editable.charts:
            raise Code.UNKNOWN_NAME.error(f"the rulebook no longer has the chart `{name[:40]}`")
        rows, own = read_grid(text, editable.charts[name]), amendments(editable.rules, name)
        for old in own:
            source = old.span.source
            stretches.setdefault(source, []).append(amended(source, old, name, rows if old is own[0] else []))
        if rows and not own:
            start, end, new = amended(usual, None, name, rows)
            stretches.setdefault(usual, []).append((start, end, new))
    files = {}
    for source, found in stretches.items():
        pieces, reached = list[TracedText](), 0
        for start, end, new in sorted(found, key=lambda each: each[0]):
            is_crowded = bool(pieces) and not source.text
            pieces += [TracedText("\n" if is_crowded else source.text[reached:start]), *new]
            reached = end
        files[source.name] = [*pieces, TracedText(source.text[reached:])]
        rewrites.put(source, "".join(each.text for each in files[source.name]), is_new=source not in sources)
    return files


def _checked(loaded: LoadedBook, rewrites: Rewrites, pieces: dict[str, list[TracedText]]) -> LoadedBook:
    """The rules, and every scenario that was sound, must still be. Raises RulesError."""
    after = LoadedBook(loaded.project.spec, Memory(rewrites.after, loaded.files))
    by_path = {os.path.abspath(path): each for path, each in pieces.items()}
    faults: list[Diagnostic] = []
    for fault in after.faults:
        own = by_path.get(os.path.abspath(fault.span.source.name)) if fault.span else None
        faults += traced([fault], own) if own else [fault]
    if faults:
        raise RulesError(*faults)
    for name, offer in loaded.scenarios.items():
        if isinstance(offer.setup, Setup):
            after.setup(name)
    return after


def _check_effects(before: Facts, after: Facts, changes: Facts) -> None:
    """YAML's anchors can make one entry stand for several. Raises RulesError if so an edit would reach another."""
    cropped = {fact.subject for fact in changes if fact.part in (Part.OFF, Part.LISTED)}
    for fact in sorted(before.keys() | after.keys()):
        is_meant = fact in changes or fact.part is Part.CHART or not cropped.isdisjoint(fact.subject.split("-"))
        if not is_meant and before.get(fact) != after.get(fact):
            message = f"this would also change `{fact.subject}`, which shares an entry in the file with what was edited"
            raise Code.BAD_FILE.error(message, fix="make this change in the file itself")
