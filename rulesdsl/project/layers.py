"""Parses a rulebook and all that it extends, and sorts the layers: bases first, left to right, each once."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, Label, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.read_once import read_once
from rulesdsl.base.source import Source, Span
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.project.files import Files, Found, beside, folder_around, placed, source_of
from rulesdsl.project.find import BUNDLED, STANDARD, library_named, named, near_miss, rulebooks_in, rules_files
from rulesdsl.project.libraries import LibraryShelf, library_header
from rulesdsl.project.manifest import UsedLibrary
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_file

MOST_DEPTH = 100  # of layers that extend one another

Parse: TypeAlias = Callable[[Source], tuple[tree.File, list[Diagnostic]]]

parse_once: Parse = read_once(parse_file)


@attrs.frozen
class LayerOrder:
    layers: tuple[LayerText, ...] | None  # None if any could not be found or put in order
    own: tuple[str, ...]  # the layers that were asked for, not just extended
    diagnostics: tuple[Diagnostic, ...]
    roots: Mapping[str, str]  # the file or folder of each layer, in their order

    @property
    def libraries(self) -> tuple[UsedLibrary, ...]:
        return tuple(each for layer in self.layers or () for each in _libraries_of(layer))

    @property
    def files(self) -> list[tree.File]:
        """Those of the layers and of their libraries."""
        return [file for layer in self.layers or () for each in (*layer.all_libraries(), layer) for file in each.files]


def _libraries_of(layer: LayerText) -> Iterator[UsedLibrary]:
    uses = (node for node in layer.declarations() if isinstance(node, tree.Use) and node.cites)
    cited = {layer.libraries[each.span].name for use in uses for each in use.imports}
    for each in layer.all_libraries():
        yield UsedLibrary(layer.name, each.files[0].source.name, each.name in cited)


def stack_layers(files: Files, roots: Sequence[str], parse: Parse = parse_once) -> LayerOrder:
    walk = _Walk(files, parse, len(roots) > 1)
    own = [walk.visit(root, None) for root in roots]
    layers = tuple(layer for layer in walk.done.values() if layer)
    asked = tuple(dict.fromkeys(filter(None, own)))
    places = {layer.name: walk.root_of(layer.name) for layer in layers}
    return LayerOrder(layers if walk.whole else None, asked, tuple(walk.diagnostics), places)


@attrs.frozen
class _Opened:
    """A layer whose bases are still being visited."""

    name: str
    via: Span | None  # the `extends` that led to it


class _Walk:
    """Mutable. A depth-first search along `extends`, keyed by the identity of each layer's file or folder."""

    def __init__(self, files: Files, parse: Parse, has_several_roots: bool) -> None:
        self._has_several_roots = has_several_roots
        self.files = files
        self.parse = parse
        self.diagnostics: list[Diagnostic] = []
        self.whole = True
        self.done: dict[str, LayerText | None] = {}
        self._open: dict[str, _Opened] = {}
        self._names: dict[str, tuple[str, Span]] = {}  # -> the layer's root, and its name in its header
        self._shelf = LibraryShelf(files, self._parse_file, self._refuse)

    def visit(self, root: str, via: Span | None) -> str | None:
        """The layer's name, once it and its bases are in `done`."""
        identity = self.files.identity(root)
        if identity in self._open:
            self._refuse(self._cycle(identity, via))
            return None
        if identity not in self.done:
            layer = self._layer(root, identity, via)
            self.done[identity] = layer
        known = self.done[identity]
        return known.name if known else None

    def root_of(self, name: str) -> str:
        return self._names[name][0]

    def _layer(self, root: str, identity: str, via: Span | None) -> LayerText | None:
        if len(self._open) == MOST_DEPTH:
            message = f"layers extend one another more than {MOST_DEPTH} deep"
            self._refuse(Diagnostic(message, via, fix="merge some", code=Code.LIMIT))
            return None
        parsed = self._parse(root, via)
        if parsed is None:
            return None
        libraries = [file for file in parsed if library_header(file)]
        if len(libraries) == len(parsed) == 1:
            return self._library_alone(parsed[0], root, via)
        parsed = tuple(file for file in parsed if not library_header(file)) or parsed
        headers: list[tree.Header | tree.Broken] = [header for file in parsed for header in _headers(file)]
        if len(headers) != 1:
            self._refuse(_many_headers(root, headers) if headers else _no_header(root, parsed, via))
            return None
        (header,) = headers
        name = header.name.text if header.name else _name_for(root)
        self._claim(name, root, (header.name or header).span)
        used = self._shelf.used_by(parsed, libraries, folder_around(self.files, root))
        if isinstance(header, tree.Broken):
            # Without its bases, every use of one of their names would be a further, false error.
            self.whole &= not re.search(r"\bext", header.span.text)
            return LayerText(name, parsed, None, (), used)
        self._open[identity] = _Opened(name, via)
        bases = [self.visit(path, base.span) for base in header.extends if (path := self._locate(base, root))]
        del self._open[identity]
        return LayerText(name, parsed, header, tuple(dict.fromkeys(filter(None, bases))), used)

    def _library_alone(self, file: tree.File, root: str, via: Span | None) -> LayerText | None:
        """It can be checked and tested by itself, but nothing is stacked on it."""
        library = self._shelf.library_in(file, via)
        if library and library.header and not (via or self._has_several_roots):
            self._claim(library.name, root, library.header.name.span)
            return library
        if library:
            message, fix = f"`{library.name}` is a library, and no rulebook", f"bring it in with `use {library.name}`"
            self._refuse(Diagnostic(message, via, fix=fix, code=Code.LAYER))
        return None

    def _parse(self, root: str, via: Span | None) -> tuple[tree.File, ...] | None:
        paths: list[str] = []
        try:
            paths = rules_files(self.files, root)
            if not paths:
                message = f"the folder `{root}` holds no `.rules` file"
                self._refuse(Diagnostic(message, via, fix="check the path", code=Code.LAYER))
        except RulesError as error:
            self._refuse(*placed(error, via))
        parsed = [file for path in paths if (file := self._parse_file(path, via))]
        return tuple(parsed) if paths and len(parsed) == len(paths) else None

    def _parse_file(self, path: str, via: Span | None) -> tree.File | None:
        try:
            file, faults = self.parse(source_of(self.files, path))
        except RulesError as error:
            self._refuse(*placed(error, via))
            return None
        self.diagnostics += faults
        return file

    def _claim(self, name: str, root: str, span: Span) -> None:
        other, first = self._names.setdefault(name, (root, span))
        if other != root:
            self._refuse(
                Diagnostic(
                    f"two different rulebooks are both called `{name}`",
                    span,
                    others=(Label(first, "the other one"),),
                    notes=(f"One is `{other}` and the other is `{root}`.",),
                    fix="rename one, or make every `extends` lead to the same one",
                    code=Code.DUPLICATE,
                )
            )

    def _locate(self, base: tree.Name | tree.Plain, root: str) -> str | None:
        if isinstance(base, tree.Name):
            return self._by_name(base, folder_around(self.files, root))
        path = beside(self.files, base.span.source, base.text)
        if self.files.find(path) is not Found.NOTHING:
            return path
        fix = near_miss(self.files, path, base.text) or "a path starts from the folder of this file"
        if named(self.files, BUNDLED, base.text):
            fix = f"for the bundled rulebook, leave off the quotes: `extends {base.text}`"
        self._refuse(Diagnostic(f"there is no rulebook at `{path}`", base.span, fix=fix, code=Code.UNKNOWN_NAME))
        return None

    def _by_name(self, base: tree.Name, folder: str) -> str | None:
        found = named(self.files, folder, base.text) or named(self.files, BUNDLED, base.text)
        if not found and base.text in self._names:  # brought in by a path, further to the left
            found = [self._names[base.text][0]]
        if len(found) == 1:
            return found[0]
        if found:
            paths = listing((f"`{path}`" for path in found), "or")
            message, fix = f"`{base.text}` could be {paths}", "write the path of the one you mean, in quotes"
            self._refuse(Diagnostic(message, base.span, fix=fix, code=Code.LAYER))
            return None
        known = [each for where in (folder, BUNDLED) for each in rulebooks_in(self.files, where)]
        called = next((name for path, name in known if _name_for(path) == base.text), None)
        fix = f"the one with that file name has the header `rulebook {called}`: use that name" if called else ""
        if any(library_named(self.files, where, base.text) for where in (folder, STANDARD)):
            fix = f"`{base.text}` is a library: bring it in on a line of its own, with `use {base.text}`"
        self._refuse(
            Diagnostic(
                f"there is no rulebook called `{base.text}` to extend",
                base.span,
                notes=(f"No file or folder in `{folder}` has a header with that name, and no bundled rulebook has.",),
                fix=fix
                or did_you_mean(base.text, [name for _, name in known])
                or 'if it is somewhere else, give its path: `extends "../folder"`',
                code=Code.UNKNOWN_NAME,
            )
        )
        return None

    def _cycle(self, identity: str, via: Span | None) -> Diagnostic:
        ring = list(self._open.values())[list(self._open).index(identity) :]
        names = [f"`{each.name}`" for each in ring]
        steps = [(each.via, f"{name} extends `{each.name}`") for name, each in zip(names, ring[1:], strict=False)]
        return Diagnostic(
            f"{names[0]} extends itself" + (f", through {listing(names[1:])}" if names[1:] else ""),
            via,
            label=f"{names[-1]} extends {names[0]}",
            others=tuple(Label(span, text) for span, text in steps if span),
            notes=("A base is applied before the layers that extend it, so none of these could come first.",),
            fix="remove one `extends`, or move what they share into a base of its own"
            if names[1:]
            else "remove it from `extends`, or give this layer a name of its own",
            code=Code.LAYER,
        )

    def _refuse(self, *faults: Diagnostic) -> None:
        self.diagnostics += faults
        self.whole = False


def _headers(file: tree.File) -> list[tree.Header | tree.Broken]:
    broken = [each for each in file.declarations if isinstance(each, tree.Broken) and each.keyword == "rulebook"]
    return [*file.headers, *broken]


def _no_header(root: str, parsed: Sequence[tree.File], via: Span | None) -> Diagnostic:
    source = parsed[0].source
    alone = source.name == root
    header = f'rulebook {_name_for(root)} "Its title"'
    return Diagnostic(
        "this rulebook has no header" if alone else f"no file in `{root}` has a rulebook header",
        Span(source, 0, len(source.line_text(1))),
        others=(Label(via, "extended here"),) if via else (),
        notes=("If the file is one part of a rulebook, name its folder instead.",) if alone else (),
        fix=f"start {'the' if alone else 'one'} file with `{header}`",
        code=Code.DECLARATION,
    )


def _many_headers(root: str, headers: Sequence[tree.Header | tree.Broken]) -> Diagnostic:
    first, second, *more = [(header.name or header).span for header in headers]
    apart = first.source.name != second.source.name
    return Diagnostic(
        f"`{root}` has {counted(len(headers), 'rulebook header')}, and a rulebook has exactly one",
        second,
        label="a second header",
        others=(Label(first, "the first"), *(Label(span, "another") for span in more[:3])),
        notes=("A folder is one rulebook, made of all the `.rules` files in and beneath it.",) if apart else (),
        fix="name one rulebook's own file or folder, or keep one header" if apart else "keep one header",
        code=Code.DUPLICATE,
    )


def _name_for(root: str) -> str:
    """The name that a file or folder suggests."""
    name = re.sub(r"\W", "_", os.path.splitext(os.path.basename(root))[0])
    return name if name.strip("_") and name.isidentifier() else "my_rules"
