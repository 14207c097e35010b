"""Copies a rulebook so that it stands alone: each layer is a folder, and no path in it leads anywhere else.

The copy has just the files that the rulebook uses, as UTF-8, and tells nothing of where they were.
"""

import contextlib
import itertools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source, Span, edited
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.formats.yaml_patches import entry_at
from rulesdsl.formats.yaml_reader import ShapeReader
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, read_outline
from rulesdsl.project.files import PROSE, SUFFIX, Found, Memory, beside, source_of
from rulesdsl.project.find import BUNDLED
from rulesdsl.project.project import Project
from rulesdsl.project.prose import library_prose, prose_files
from rulesdsl.project.scenarios import linked
from rulesdsl.project.translations import OURS
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk
from rulesdsl.wording.values import name_text
from rulesdsl.workbench.book_cache import LoadedBook

_SHELF = "rulebooks"  # as in a checkout, so that the copies are the bundled rulebooks of the engine beside them
_LONGEST_NAME = 80


@attrs.frozen
class BookCopy:
    key: str  # what a page calls it
    roots: Sequence[str]  # the folder of each layer that BOOK named
    texts: Mapping[str, str]  # by path

    def project(self) -> Project:
        return Project("+".join(self.roots), Memory(self.texts))


def copy_of(loaded: LoadedBook) -> BookCopy:
    """The rulebook must have no errors. Raises RulesError."""
    return _Copier(loaded).copy()


class _Copier:
    def __init__(self, loaded: LoadedBook) -> None:
        self._loaded, self._files, self._order = loaded, loaded.project.files, loaded.project.loaded.order
        self._texts: dict[str, str] = {}
        self._scenarios: dict[str, str] = {}  # the place of each, by its identity
        self._libraries: dict[str, str] = {}  # likewise, by its path
        self._folders: dict[str, str] = {}
        for layer in self._order.roots:
            self._folders[layer] = _free_path(_SHELF, layer, self._folders.values())

    def copy(self) -> BookCopy:
        layers = self._order.layers or ()
        for layer in layers:
            self._copy_layer(layer)
        self._copy_loose_scenarios(layers[-1])
        self._copy_catalogues()
        return BookCopy("+".join(self._order.own), [self._folders[each] for each in self._order.own], self._texts)

    def _place(self, layer: str, path: str) -> str:
        root = self._order.roots[layer]
        inner = os.path.relpath(path, root) if self._files.find(root) is Found.FOLDER else os.path.basename(path)
        return posixpath.join(self._folders[layer], inner.replace(os.sep, "/").lstrip("."))

    def _copy_layer(self, layer: LayerText) -> None:
        for file in layer.files:
            place = self._place(layer.name, file.source.name).removesuffix(SUFFIX) + SUFFIX
            folder = posixpath.dirname(place)
            edits = {
                span: ", ".join(f'"{posixpath.relpath(each, folder)}"' for each in targets)
                for span, targets in self._paths_in(layer, file)
            }
            self._texts[place] = edited(file.source, edits | dict(_libraries_by_name(layer, file)))
        theirs = {it for each in self._order.libraries for it in library_prose(self._files, each.path)}
        for path in (each for each in prose_files(self._files, self._order.roots[layer.name]) if each not in theirs):
            self._texts[self._place(layer.name, path)] = source_of(self._files, path).text
        for library in layer.all_libraries():
            self._copy_library(library, posixpath.join(self._folders[layer.name], "libraries"))

    def _copy_library(self, library: LayerText, folder: str) -> None:
        """In the rulebook's own folder it is found by its name, which then stands in place of any path."""
        (file,), path = library.files, library.files[0].source.name
        if path not in self._libraries:
            self._libraries[path] = _free_path(folder, os.path.basename(path), self._libraries.values())
        place = posixpath.join(folder, posixpath.basename(self._libraries[path]))
        self._texts[place] = edited(file.source, dict(_libraries_by_name(library, file)))
        for prose in library_prose(self._files, path):
            self._texts[f"{place.removesuffix(SUFFIX)}.{PROSE}"] = source_of(self._files, prose).text

    def _paths_in(self, layer: LayerText, file: tree.File) -> Iterator[tuple[Span, list[str]]]:
        """Each stretch that names other files, with where they are in the copy."""
        for node in walk(file):
            match node:
                case tree.Header(extends=[*bases]) if bases:
                    whole = Span(file.source, bases[0].span.start, bases[-1].span.end)
                    yield whole, [self._folders[each] for each in layer.bases]
                case tree.Scenario(path=written) | tree.Example(using=tree.Plain() as written):
                    if written.text not in self._loaded.project.schema.scenarios or isinstance(node, tree.Scenario):
                        yield written.span, [self._copy_scenario(layer, beside(self._files, file.source, written.text))]

    def _copy_scenario(self, layer: LayerText, path: str) -> str:
        identity = self._files.identity(path)
        if identity not in self._scenarios:
            folder = posixpath.join(self._folders[layer.name], "scenarios")
            place = self._scenarios[identity] = _free_path(folder, os.path.basename(path), self._scenarios.values())
            self._texts[place] = self._without_picture(linked(self._files, source_of(self._files, path)))
        return self._scenarios[identity]

    def _copy_loose_scenarios(self, last: LayerText) -> None:
        """They are offered because they lie beside the last header."""
        assert last.header
        folder = posixpath.dirname(self._place(last.name, last.header.span.source.name))
        for name, offer in self._loaded.scenarios.items():
            if offer.source and name not in self._loaded.project.schema.scenarios:
                self._texts[posixpath.join(folder, name)] = self._without_picture(offer.source)

    def _without_picture(self, scenario: Source) -> str:
        """Pictures stay with their owner, and so do their paths. A shared map or mix is written in."""
        scenario = standalone(scenario)
        with contextlib.suppress(RulesError):  # only an example uses it, and that will say what is wrong
            outline = read_outline(scenario)
            paths = [*_pictures(entry_at(outline, "map")), *_art(outline)]
            return edited(scenario, dict.fromkeys(paths, "unpublished.png"))
        return scenario.text

    def _copy_catalogues(self) -> None:
        """A bundled layer may have two for a language: its own, and over that one in the working folder."""
        translations = self._loaded.project.translations
        for layer, path in dict.fromkeys(it for each in self._loaded.languages for it in translations.paths(each)):
            name = ".".join(os.path.basename(path).split(".")[-2:])
            if layer in self._libraries:
                self._texts[f"{self._libraries[layer].removesuffix(SUFFIX)}.{name}"] = source_of(self._files, path).text
            elif layer != OURS:
                is_overlay = path == f"{layer}.{name}" and os.path.dirname(self._order.roots[layer]) == BUNDLED
                place = path if is_overlay else posixpath.join(self._folders[layer], name)
                self._texts[place] = source_of(self._files, path).text


def _pictures(map_: Node | None) -> Iterator[Span]:
    """The path of a map's picture, and those of the maps beneath it."""
    if isinstance(map_, Pairs):
        entries = {name: entry.value for name, entry in ShapeReader().entries(map_, "`map`").items()}
        image = entries.get("image")
        file = ShapeReader().sections(image, "`image`", ["file"]).get("file") if isinstance(image, Pairs) else image
        if isinstance(file, Word) and not file.blank:
            yield file.span
        yield from _pictures(entries.get("from"))


def _art(node: Node | None) -> Iterator[Span]:
    """The paths in the `art` of a scenario, and of the mixes that are written into it."""
    if isinstance(node, Items):
        yield from itertools.chain.from_iterable(map(_art, node.items))
    elif node:
        yield from _values(entry_at(node, "art"))
        yield from _art(entry_at(node, "counters"))


def _values(node: Node | None) -> Iterator[Span]:
    if isinstance(node, Word):
        yield node.span
    elif node:
        for each in node.items if isinstance(node, Items) else (value for _, value in node.pairs):
            yield from _values(each)


def _libraries_by_name(layer: LayerText, file: tree.File) -> Iterator[tuple[Span, str]]:
    for node in walk(file):
        if isinstance(node, tree.Import) and isinstance(node.library, tree.Plain):
            yield node.library.span, name_text(layer.libraries[node.span].name)


def _free_path(folder: str, name: str, taken: Iterable[str]) -> str:
    """It needs no escapes in a rulebook, and holds no `+`."""
    plain = re.sub(r"[^\w.-]|^\.", "_", name)[-_LONGEST_NAME:].lstrip(".")
    used = {each.casefold() for each in taken}
    names = itertools.chain([plain], (f"{number}_{plain}" for number in itertools.count(2)))
    return next(path for each in names if (path := posixpath.join(folder, each)).casefold() not in used)
