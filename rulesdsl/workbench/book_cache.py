"""A cache of loaded rulebooks and their scenarios. Each stays loaded while its files are unchanged."""

import contextlib
import functools
import os

import attrs

from rulesdsl.analysis.preconditions import Guards
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.engine.program import Program
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.scenario_links import LinkedSource
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.files import Files, source_of
from rulesdsl.project.manifest import Recorder
from rulesdsl.project.other_versions import base_of
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import linked, scenario_source
from rulesdsl.project.translations import Translations
from rulesdsl.render.counter_art import art_files
from rulesdsl.workbench.digests import digest_of
from rulesdsl.workbench.languages import Translation, negotiated, translation
from rulesdsl.workbench.reader import Interpreter, Reader
from rulesdsl.workbench.served_books import ServedBooks, is_current

BASE = " (its base)"  # after a key, it stands for what that rulebook extends

_MOST_OPEN = 32  # each search of the home page goes through all that are served
_MOST_LOOSE = 40


def _yaml_names(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder or os.curdir) if name.endswith((".yaml", ".yml")))[
            :_MOST_LOOSE
        ]
    except OSError:
        return []


@attrs.frozen
class ScenarioOffer:
    """A scenario that a page can pick."""

    title: str
    source: Source | None
    setup: Setup | RulesError


class LoadedBook:
    """One version of a rulebook and of its scenarios, faults and all."""

    def __init__(self, spec: str, files: Files) -> None:
        self.files = files
        recorder = Recorder(files)
        self.project = Project(spec, recorder)
        self.scenarios: dict[str, ScenarioOffer] = {}
        self.faults: tuple[Diagnostic, ...] = ()
        self.passages = Passages()
        self._guards: dict[Program, Guards] = {}
        self._beside: dict[str, Source] = {}  # the YAML files in the rulebook's folder
        self._listed: dict[str, list[str]] = {}  # that folder, with their names; a manifest lists only rules
        self._translations = Translations(recorder, {})
        self._translated: dict[str, Translation] = {}
        try:
            self._translations = self.project.translations
            self.scenarios = self._declared()
            self._read_beside()
            self.scenarios |= self._loose()
            self.passages = self.project.passages  # read now, so that an edit to the prose is noticed
        except RulesError as error:
            self.faults = error.diagnostics
        self.languages = self._translations.languages()
        self._note_catalogues()
        self.manifest = recorder.manifest()

    @functools.cached_property
    def version(self) -> str:
        return digest_of(self.manifest.answers)

    def is_current(self) -> bool:
        same_names = all(_yaml_names(folder) == names for folder, names in self._listed.items())
        return same_names and self.languages == self._translations.languages() and is_current(self.manifest, self.files)

    def translation(self, language: str) -> Translation:
        """One that is not on offer is English."""
        tag = negotiated([language], self.languages)
        if tag not in self._translated:
            self._translated[tag] = translation(self._translations, tag)
        return self._translated[tag]

    def interpreter(self, reader: Reader) -> Interpreter:
        return Interpreter(reader.author, self.translation(reader.language).catalogue)

    def _note_catalogues(self) -> None:
        """So that an edit to one is noticed. It is parsed only if somebody wants it."""
        for locale in self.languages:
            for _, path in self._translations.paths(locale):
                with contextlib.suppress(RulesError):
                    self._translations.files.read(path)

    def guards(self, program: Program) -> Guards:
        """They are kept, since every move of a walk asks."""
        if program not in self._guards:
            self._guards[program] = Guards(self.project.book, program)
        return self._guards[program]

    def setup(self, scenario: str) -> Setup:
        """Raises RulesError."""
        if self.faults:
            raise RulesError(*self.faults)
        if scenario and scenario not in self.scenarios:
            with contextlib.suppress(KeyError):  # a file that was on offer until an edit broke it
                read_scenario(self._beside[scenario], self.project.schema)
            raise Code.UNKNOWN_NAME.error(f"there is no scenario `{scenario[:80]}`", fix="pick one from the list")
        setup = self.scenarios[scenario].setup if scenario else Setup()
        if isinstance(setup, RulesError):
            raise RulesError(*setup.diagnostics)
        return setup

    def _declared(self) -> dict[str, ScenarioOffer]:
        schema, offers = self.project.schema, {}
        for name, declared in schema.scenarios.items():
            source = None
            try:
                source = scenario_source(schema, name, self.project.files)
                setup = read_scenario(source, schema)
                offers[name] = ScenarioOffer(declared.about.title or setup.title or name, source, setup)
            except RulesError as error:
                offers[name] = ScenarioOffer(declared.about.title or name, source, error)
        return offers

    def _loose(self) -> dict[str, ScenarioOffer]:
        """Files beside the rules that no declaration names, if they fit the rules."""
        declared = {os.path.abspath(offer.source.name) for offer in self.scenarios.values() if offer.source}
        sources = [*(offer.source for offer in self.scenarios.values()), *self._beside.values()]
        shared = {os.path.abspath(it.name) for each in sources if isinstance(each, LinkedSource) for it in each.linked}
        offers = {}
        for name, source in self._beside.items():
            if (path := os.path.abspath(source.name)) not in declared:
                with contextlib.suppress(RulesError):
                    setup = read_scenario(source, self.project.schema)
                    if path in shared and not (setup.board and setup.units):  # a counter mix, or only a map
                        continue
                    offers[name] = ScenarioOffer(setup.title or name, source, setup)
        return offers

    def _read_beside(self) -> None:
        span = self.project.schema.layers[-1].about.span
        folder = os.path.dirname(span.source.name if span else "")
        self._listed[folder] = _yaml_names(folder)
        for name in self._listed[folder]:
            with contextlib.suppress(RulesError):
                source = source_of(self.project.files, os.path.join(folder, name))
                self._beside[name] = linked(self.project.files, source)


class BookCache:
    """Mutable."""

    def __init__(self, served: ServedBooks) -> None:
        self.served = served
        self._open: dict[str, LoadedBook] = {}  # the latest used at the end

    def open(self, key: str) -> LoadedBook:
        """Raises RulesError if there is no such key."""
        loaded = self._open.get(key)
        if loaded is None or not (self.served.is_fixed or loaded.is_current()):
            loaded = LoadedBook(self._spec_of(key), self.files_of(key))
            loaded.project.caches_programs = not self.served.is_fixed  # a published site has no disk
        others = [each for each in self._open.items() if each[0] != key]
        self._open = {**dict(others[1 - _MOST_OPEN :]), key: loaded}
        return loaded

    def files_of(self, key: str) -> Files:
        return self.served.locate(key.removesuffix(BASE))[1]

    def _spec_of(self, key: str) -> str:
        if not key.endswith(BASE):
            return self.served.locate(key)[0]
        self.files_of(key)  # it refuses the base of a base, and so any longer chain
        return base_of(self.open(key.removesuffix(BASE)).project).spec

    def pictures(self, key: str, scenario: str) -> dict[str, str]:
        """The paths that a scenario names: of its art by their keys, and of its map's picture by the empty key."""
        offer = self.open(key).scenarios.get(scenario)
        if not (offer and offer.source and isinstance(offer.setup, Setup)):
            return {}
        named = {"": offer.setup.backdrop, **art_files(offer.setup)}
        return {art: os.path.join(os.path.dirname(offer.source.name), it.file) for art, it in named.items() if it}
