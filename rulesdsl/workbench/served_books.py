"""The rulebooks that a server offers, and the folders that it may read.

A page names a rulebook only by its key here, never by a path. A rulebook names further files itself, so every
read also goes through `Confined`.
"""

import os
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.project.files import DISK, Files, Found
from rulesdsl.project.find import BUNDLED, parts_beside, roots_of, rulebooks_in, warn_of_parts_left_out
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.manifest import Manifest
from rulesdsl.project.revisions import Revision, open_project
from rulesdsl.project.translations import INTERFACE


def is_within(path: str, folders: Sequence[str]) -> bool:
    """Links are followed, so that none leads out."""
    real = os.path.join(DISK.identity(path), "")
    return any(real.startswith(os.path.join(folder, "")) for folder in folders)


def _is_catalogue(path: str) -> bool:
    """One of ours, or one in the working folder, where the translator of a bundled rulebook keeps it."""
    folder, name = os.path.split(DISK.identity(path))
    return name.endswith(".po") and folder in map(DISK.identity, (INTERFACE, os.curdir))


@attrs.frozen
class Confined:
    files: Files
    folders: tuple[str, ...]

    def find(self, path: str) -> Found:
        return self.files.find(path)

    def identity(self, path: str) -> str:
        return self.files.identity(path)

    def listing(self, folder: str) -> tuple[str, ...]:
        return self.files.listing(folder)

    def read(self, path: str) -> bytes:
        in_git = self.files.identity(path) != DISK.identity(path)
        if not (in_git or is_within(path, self.folders) or _is_catalogue(path)):
            fix = "move it beside the rules; for a new base in another folder, run the command again"
            raise RulesError(Diagnostic(f"`{path}` is outside the folders that are served", fix=fix))
        return self.files.read(path)


def is_current(manifest: Manifest, files: Files) -> bool:
    """What was read from a revision never changes, but its name can come to mean another."""
    inner = files.files if isinstance(files, Confined) else files
    return not (isinstance(inner, Revision) and inner.has_moved()) and manifest.is_current(files)


@attrs.frozen
class ServedBooks:
    books: Mapping[str, str]  # key -> BOOK
    given: tuple[str, ...]  # the keys of those named on the command line
    folders: tuple[str, ...]
    is_fixed: bool = False  # their files cannot change, so none is looked at twice

    def locate(self, key: str) -> tuple[str, Files]:
        """Raises RulesError."""
        if key not in self.books:
            raise Code.UNKNOWN_NAME.error(
                f"no rulebook `{key[:80]}` is served here", fix="pick one from the list, or start the server again"
            )
        project = open_project(self.books[key])
        return project.spec, Confined(project.files, self.folders)


def served_books(specs: Sequence[str]) -> ServedBooks:
    """These rulebooks, or else those in the working folder; and the bundled ones. Raises RulesError."""
    books = {spec: spec for spec in specs}
    folders = [folder for spec in specs for folder in _folders_of(spec)]
    if not specs:
        books = {path: path for path in _rulebooks_here()}
        folders = [os.curdir]
    for path, name in rulebooks_in(DISK, BUNDLED):
        books.setdefault(name, path)
    return ServedBooks(books, tuple(specs), tuple(dict.fromkeys(map(DISK.identity, [*folders, BUNDLED]))))


def _rulebooks_here() -> list[str]:
    """The working folder itself, if it is one rulebook of several files: the file with the header is only a part."""
    found = [path for path, _ in rulebooks_in(DISK, os.curdir)]
    return [os.curdir] if len(found) == 1 and parts_beside(DISK, found[0]) else found


def _folders_of(spec: str) -> Iterator[str]:
    """Those that hold the rulebook, its bases and its libraries."""
    project = open_project(spec)
    roots = roots_of(project.files, project.spec, os.curdir)
    order = stack_layers(project.files, roots)
    warn_of_parts_left_out(project.files, order.roots.values())
    files = [file.source.name for file in order.files]
    for path in (*roots, *files):
        if DISK.find(path) is not Found.NOTHING:
            yield path if DISK.find(path) is Found.FOLDER else os.path.dirname(DISK.identity(path))
