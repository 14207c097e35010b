"""Handlers that list the served rulebooks, and one rulebook's flowcharts, scenarios, diagrams or errors."""

import contextlib
import os
import re
from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.analysis.flowchart_index import flowchart_options
from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.play.bots.lookahead import has_score
from rulesdsl.project.files import source_of
from rulesdsl.project.find import BUNDLED, roots_of, rules_files
from rulesdsl.project.manifest import Manifest
from rulesdsl.project.project import FIRST_SCENARIO, GAME
from rulesdsl.project.prose import prose_faults
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.svg import svg
from rulesdsl.syntax.parser import parse_file
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.served_books import ServedBooks

_HEADER = re.compile(r"^rulebook\s.*", re.MULTILINE)


@attrs.frozen
class Wanted:
    book: str
    flow: str = ""
    scenario: str = ""


@attrs.frozen
class ServedBook:
    key: str
    title: str
    bundled: bool


@attrs.frozen
class BookList:
    books: Sequence[ServedBook]
    given: Sequence[str]  # the keys of those named on the command line


@attrs.frozen
class LayerTitle:
    title: str
    version: str


@attrs.frozen
class FlowchartEntry:
    name: str
    title: str
    cites: Sequence[str]
    needs_map: bool


@attrs.frozen
class ScenarioEntry:
    name: str
    title: str


@attrs.frozen
class BookVersion:
    """All that there is to tell of a rulebook that has errors."""

    version: str
    errors: Sequence[logs.Problem]


@attrs.frozen(kw_only=True)
class BookContents(BookVersion):
    warnings: Sequence[logs.Problem]
    layers: Sequence[LayerTitle]
    sides: Sequence[str]
    flowcharts: Sequence[FlowchartEntry]
    scenarios: Sequence[ScenarioEntry]
    first_scenario: str
    is_game: bool
    has_score: bool
    passages: Mapping[str, str]  # the title of each, by id


@attrs.frozen
class Picture:
    svg: str


def contents_of(served: ServedBooks) -> BookList:
    books = [ServedBook(key, _title(served, key), spec.startswith(BUNDLED)) for key, spec in served.books.items()]
    return BookList(books, served.given)


def _title(served: ServedBooks, key: str) -> str:
    """From the header's line alone, since parsing every rulebook would take seconds."""
    with contextlib.suppress(RulesError):
        spec, files = served.locate(key)
        for path in rules_files(files, roots_of(files, spec, os.curdir)[-1]):
            if line := _HEADER.search(source_of(files, path).text):
                return "".join(it.title.text for it in parse_file(Source(path, line[0]))[0].headers if it.title)
    return ""


def catalog(cache: BookCache, wanted: Wanted) -> tuple[BookVersion, Manifest]:
    loaded = cache.open(wanted.book)
    contents = BookVersion(loaded.version, logs.faults(loaded.faults)) if loaded.faults else _contents(loaded)
    return contents, loaded.manifest


def _contents(loaded: LoadedBook) -> BookContents:
    project, passages = loaded.project, loaded.passages
    book, needs = project.book, map_needs(project.book)
    schema, order = book.schema, flowchart_options(book, project.flowcharts(), mapless=True)
    signatures = [schema.signatures[option.word] for option in order]
    return BookContents(
        loaded.version,
        errors=[],
        warnings=logs.faults([*project.loaded.diagnostics, *prose_faults(passages, project.loaded.order.layers or ())]),
        layers=[LayerTitle(each.about.title or each.name, each.version) for each in schema.layers],
        sides=schema.sides.members,
        flowcharts=[FlowchartEntry(it.name, it.about.title, it.about.cites, bool(needs[it.name])) for it in signatures],
        scenarios=[ScenarioEntry(name, offer.title) for name, offer in loaded.scenarios.items()],
        first_scenario=FIRST_SCENARIO if FIRST_SCENARIO in loaded.scenarios else "",
        is_game=GAME in schema.signatures,
        has_score=has_score(schema),
        passages={cite: passages.title(each) for cite, each in passages.items()},
    )


def diagram(cache: BookCache, wanted: Wanted) -> Picture:
    project = cache.open(wanted.book).project
    name = wanted.flow if wanted.flow in project.book.routines else project.flowchart(wanted.flow).name
    return Picture(svg(diagram_of(project.book, name), project.passages))


def backdrop(cache: BookCache, wanted: Wanted) -> str | None:
    return cache.backdrop(wanted.book, wanted.scenario)
