"""Builds the other version that a diff needs: the bases of a layer, or a rulebook with some files replaced."""

import os
from collections.abc import Mapping

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.project.files import DISK, Files, Found, beside, folder_around, is_listed, source_of
from rulesdsl.project.find import BUNDLED, named, roots_of, rules_files
from rulesdsl.project.project import Project
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_file


def base_of(layer: Project) -> Project:
    """What a layer extends; for `a+b+c`, `a+b`. Raises RulesError."""
    files, roots = layer.files, roots_of(layer.files, layer.spec, os.curdir)
    if len(roots) > 1:
        return Project(layer.spec.rpartition("+")[0], files)
    span = layer.book.schema.layers[-1].about.span
    assert span
    (header,) = parse_file(span.source)[0].headers
    if not header.extends:
        message = f"`{header.name.text}` extends nothing, so there is no base to compare it with"
        raise RulesError(Diagnostic(message, span, fix="name two versions: `rulesdsl diff OLD NEW`"))
    return Project("+".join(_spec_of(layer, base, roots[0]) for base in header.extends), files)


def _spec_of(layer: Project, base: tree.Name | tree.Plain, root: str) -> str:
    files = layer.files
    if isinstance(base, tree.Plain):
        return beside(files, base.span.source, base.text)
    found = named(files, folder_around(files, root), base.text) or named(files, BUNDLED, base.text)
    if not found:  # a base further to the left brings it in, and so has it already
        header = next(each.about.span for each in layer.book.schema.layers if each.name == base.text)
        assert header
        return rulebook_around(header.source.name, files)
    bundled = named(files, BUNDLED, base.text) == found and files.find(base.text) is Found.NOTHING
    return base.text if bundled else found[0]


@attrs.frozen
class Overlay:
    """The disk, with some files read from elsewhere."""

    swapped: Mapping[str, str | None]  # by absolute path, where its content is; None if it is not to be seen

    def find(self, path: str) -> Found:
        whole = os.path.abspath(path)
        if whole in self.swapped:
            return Found.FILE if self.swapped[whole] else Found.NOTHING
        return Found.FOLDER if self._inside(path) else DISK.find(path)

    def identity(self, path: str) -> str:
        return DISK.identity(path)

    def listing(self, folder: str) -> tuple[str, ...]:
        names = {*self._inside(folder), *(DISK.listing(folder) if DISK.find(folder) is Found.FOLDER else ())}
        found = ((name, self.find(os.path.join(folder, name))) for name in sorted(names))
        return tuple(
            name for name, sort in found if sort is not Found.NOTHING and is_listed(name, sort is Found.FOLDER)
        )

    def read(self, path: str) -> bytes:
        return DISK.read(self.swapped.get(os.path.abspath(path)) or path)

    def _inside(self, folder: str) -> set[str]:
        prefix = os.path.join(os.path.abspath(folder), "")
        present = (path for path, source in self.swapped.items() if source and path.startswith(prefix))
        return {path.removeprefix(prefix).split(os.sep)[0] for path in present}


def in_place(old: str, new: str, path: str) -> tuple[Project, Project]:
    """Two versions of a rulebook, from the partial copies that `git difftool` makes. Raises RulesError.

    Two files stand for the file at `path`. Two folders hold what differs in the working folder, and `path` is a book.
    """
    if DISK.find(old) is Found.FOLDER and DISK.find(new) is Found.FOLDER:
        before, after = _files_in(old), _files_in(new)
        hidden: dict[str, str | None] = dict.fromkeys([*before, *after])
        return Project(path, Overlay(hidden | before)), Project(path, Overlay(hidden | after))
    overlays = [
        Overlay({os.path.abspath(path): None if copy in (os.devnull, "/dev/null") else copy}) for copy in (old, new)
    ]
    first, second = (Project(rulebook_around(path, overlay), overlay) for overlay in overlays)
    return first, second


def _files_in(folder: str) -> dict[str, str | None]:
    paths = (os.path.join(inner, name) for inner, _, names in os.walk(folder) for name in names)
    return {os.path.abspath(os.path.relpath(path, folder)): path for path in paths}


def rulebook_around(path: str, files: Files) -> str:
    """The nearest folder above a file that is one rulebook, or else the file itself."""
    folder = path
    while (above := os.path.dirname(folder) or os.curdir) != folder:
        folder = above
        headers = {each: len(parse_file(source_of(files, each))[0].headers) for each in rules_files(files, folder)}
        if sum(headers.values()) == 1 and (len(headers) > 1 or not headers.get(os.path.normpath(path))):
            return folder
        if any(headers.values()):
            break
    return path
