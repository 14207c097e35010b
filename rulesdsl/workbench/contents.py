"""Handlers that list the served rulebooks, and one rulebook's flowcharts, scenarios, diagrams or errors."""

import contextlib
import functools
import os
from collections.abc import Mapping, Sequence

import attrs
from babel import Locale

from rulesdsl.analysis.flowchart_index import flowchart_options, procedures
from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.formats.po_files import locale_named, read_po
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.bots.declarations import has_score
from rulesdsl.project.files import DISK, Files, source_of
from rulesdsl.project.find import BUNDLED, roots_of, rules_files
from rulesdsl.project.manifest import Manifest
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.project.prose import prose_faults
from rulesdsl.project.translations import OURS, Translations
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.svg import svg
from rulesdsl.syntax.parser import parse_file
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import BookCache, LoadedBook, ScenarioOffer
from rulesdsl.workbench.languages import negotiated
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.served_books import ServedBooks
from rulesdsl.workbench.shelves import HEADER, Shelf, shelves_of

_MOST_TITLES = 64


@attrs.frozen
class Wanted:
    book: str
    flow: str = ""
    scenario: str = ""
    reader: Reader = PLAYER


@attrs.frozen
class ServedBook:
    key: str
    title: str
    bundled: bool
    shelf: Shelf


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
    group: str = ""  # if any flowchart has one, those without are helpers
    search: str = ""  # other words that it goes by


@attrs.frozen
class ScenarioEntry:
    name: str
    title: str
    side_names: Mapping[str, str]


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
    side_names: Mapping[str, str]  # with no scenario
    flowcharts: Sequence[FlowchartEntry]
    scenarios: Sequence[ScenarioEntry]
    first_scenario: str
    is_game: bool
    has_score: bool
    passages: Mapping[str, str]  # the title of each, by id


@attrs.frozen
class Picture:
    svg: str


@attrs.frozen
class _Cover:
    """A rulebook's last layer, from its header's line alone, since parsing every rulebook would take seconds."""

    name: str
    title: str
    translations: Translations

    def title_in(self, language: str) -> str:
        locale = locale_named(negotiated([language], self.translations.languages()))
        with contextlib.suppress(RulesError):
            for layer, path in self.translations.paths(locale):
                if layer != OURS and self.title:
                    return _translated(source_of(self.translations.files, path).text, locale, self.title)
        return self.title


@functools.lru_cache(maxsize=_MOST_TITLES)
def _translated(catalogue: str, locale: Locale, text: str) -> str:
    return read_po(Source("", catalogue), locale).compiled().gettext(text)


@attrs.frozen
class Header:
    name: str
    title: str
    root: str


def header_of(files: Files, spec: str) -> Header | None:
    """That of a rulebook's last layer, from its line alone. Raises RulesError."""
    root = roots_of(files, spec, os.curdir)[-1]
    for path in rules_files(files, root):
        if line := HEADER.search(source_of(files, path).text):
            for header in parse_file(Source(path, line[0]))[0].headers:
                return Header(header.name.text, header.title.text if header.title else "", root)
    return None


def _cover(served: ServedBooks, key: str) -> _Cover:
    with contextlib.suppress(RulesError):
        spec, files = served.locate(key)
        if header := header_of(files, spec):
            return _Cover(header.name, header.title, Translations(files, {header.name: header.root}))
    return _Cover("", "", Translations(DISK, {}))


def key_for(served: ServedBooks, name: str, preferred: str) -> str:
    """Of a served rulebook whose last layer has this name; empty if there is none."""
    keys = sorted(served.books, key=lambda key: key != preferred)
    return next((key for key in keys if name and _cover(served, key).name == name), "")


def contents_of(served: ServedBooks, language: str = "") -> BookList:
    shelves = shelves_of(served)
    books = [
        ServedBook(key, _cover(served, key).title_in(language), spec.startswith(BUNDLED), shelves[key])
        for key, spec in served.books.items()
    ]
    return BookList(books, served.given)


def catalog(cache: BookCache, wanted: Wanted) -> tuple[BookVersion, Manifest]:
    loaded = cache.open(wanted.book)
    if loaded.faults:
        return BookVersion(loaded.version, logs.faults(loaded.faults)), loaded.manifest
    return _contents(loaded, wanted.reader), loaded.manifest


def _flowcharts(project: Project, voice: Voice | None) -> list[FlowchartEntry]:
    book = project.book
    if voice:
        found = procedures(book, project.flowcharts(), True, voice)
        return [FlowchartEntry(it.name, it.title, it.cites, it.needs_map, it.group, it.search) for it in found]
    needs, order = map_needs(book), flowchart_options(book, project.flowcharts(), mapless=True)
    signatures = [book.schema.signatures[option.word] for option in order]
    return [FlowchartEntry(it.name, it.about.title, it.about.cites, bool(needs[it.name])) for it in signatures]


def _contents(loaded: LoadedBook, reader: Reader) -> BookContents:
    project, interpreter = loaded.project, loaded.interpreter(reader)
    schema, passages = project.schema, loaded.passages.translated(interpreter.catalogue.gettext)

    def side_names(offer: ScenarioOffer | None) -> dict[str, str]:
        voice = interpreter.voice(schema, offer.setup.names if offer and isinstance(offer.setup, Setup) else None)
        return {side: voice.side(side) if voice else side for side in schema.sides.members}

    return BookContents(
        loaded.version,
        errors=[],
        warnings=logs.faults(
            [*project.loaded.diagnostics, *prose_faults(loaded.passages, project.loaded.order.layers or ())]
        ),
        layers=[LayerTitle(interpreter.title(each.about.title) or each.name, each.version) for each in schema.layers],
        sides=schema.sides.members,
        side_names=side_names(None),
        flowcharts=_flowcharts(project, interpreter.voice(schema)),
        scenarios=[
            ScenarioEntry(name, interpreter.title(offer.title), side_names(offer))
            for name, offer in loaded.scenarios.items()
        ],
        first_scenario=FIRST_SCENARIO if FIRST_SCENARIO in loaded.scenarios else "",
        is_game=GAME in schema.signatures,
        has_score=has_score(schema),
        passages={cite: passages.title(each) for cite, each in passages.items()},
    )


def diagram(cache: BookCache, wanted: Wanted) -> Picture:
    loaded = cache.open(wanted.book)
    project, interpreter = loaded.project, loaded.interpreter(wanted.reader)
    name = wanted.flow if wanted.flow in project.book.routines else project.flowchart(wanted.flow).name
    voice = interpreter.voice(project.schema)
    passages = project.passages.translated(interpreter.catalogue.gettext)
    return Picture(svg(diagram_of(project.book, name, author=voice is None, voice=voice), passages))


def pictures(cache: BookCache, wanted: Wanted) -> dict[str, str]:
    return cache.pictures(wanted.book, wanted.scenario)
