"""The editor's buffers laid over the disk, and an incremental loader for each rulebook that is asked about."""

from collections.abc import Iterable, Mapping

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.source import Source
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.lsp.roots import files_in, is_part, root_of
from rulesdsl.lsp.snapshot import BookSnapshot
from rulesdsl.project.files import DISK, Files, Memory, is_prose, source_of
from rulesdsl.project.find import header_names
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.manifest import Manifest, Recorder
from rulesdsl.project.prose import prose_faults, read_passages
from rulesdsl.project.reloading import Reloaded, Reloader
from rulesdsl.syntax import tree
from rulesdsl.syntax.incremental import Pieced, Pieces


class OpenBook:
    """Mutable: one rulebook, with its latest load for as long as no file that it read has changed."""

    def __init__(self, root: str, pieces: Pieces) -> None:
        self.root = root
        self._reloader = Reloader(root, pieces)
        self._latest: tuple[Reloaded, list[Diagnostic]] | None = None
        self._snapshot: BookSnapshot | None = None
        self._prose: tuple[Passages, Mapping[str, str], Manifest] | None = None  # with what it was read from

    def _load(self, files: Files) -> tuple[Reloaded, list[Diagnostic]]:
        if self._latest is None or not self._latest[0].loaded.manifest.is_current(files):
            noticed: list[Diagnostic] = []
            with reader_warnings.listening(noticed.append):
                self._latest, self._snapshot = (self._reloader.load(files), noticed), None
        return self._latest

    def diagnostics(self, files: Files) -> list[Diagnostic]:
        reloaded, noticed = self._load(files)
        return [*noticed, *reloaded.loaded.diagnostics]

    def scenario_faults(self, files: Files) -> list[Diagnostic]:
        reloaded, noticed = self._load(files)[0], list[Diagnostic]()
        with reader_warnings.listening(noticed.append):
            faults = reloaded.loaded.scenario_faults(files)
        return [*map(reloaded.piece_map.diagnostic, faults), *(each for each in noticed if each.span)]

    def passages(self, files: Files) -> Passages:
        roots = self._load(files)[0].loaded.order.roots
        if self._prose is None or self._prose[1] != roots or not self._prose[2].is_current(files):
            recorder = Recorder(files)
            self._prose = read_passages(recorder, roots), roots, recorder.manifest()
        return self._prose[0]

    def prose_faults(self, files: Files) -> list[Diagnostic]:
        reloaded = self._load(files)[0]
        faults = prose_faults(self.passages(files), reloaded.loaded.order.layers or ()) if reloaded.loaded.book else []
        return list(map(reloaded.piece_map.diagnostic, faults))

    def scenario_files(self, files: Files) -> list[str]:
        reloaded, recorder = self._load(files)[0], Recorder(files)
        reloaded.loaded.scenario_faults(recorder)
        return [path for path in reloaded.loaded.manifest.digests | recorder.manifest().digests if is_scenario(path)]

    def snapshot(self, files: Files) -> BookSnapshot:
        reloaded, _ = self._load(files)
        if self._snapshot is None:
            whole = reloaded.loaded.checked and not any(each.faults for each in reloaded.files.values())
            self._snapshot = BookSnapshot(reloaded) if whole else self.trial(files)
        return self._snapshot

    def trial(self, files: Files) -> BookSnapshot:
        """A snapshot of texts that are only being tried out."""
        return BookSnapshot(self._reloader.load(files, salvaging=True))


class Workspace:
    """Mutable. The open buffers, and the rulebooks that they belong to."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        self.buffers: dict[str, str] = {}
        self._pieces = Pieces()
        self._books: dict[str, OpenBook] = {}
        self._homes: dict[str, str] = {}  # the root of each file, which may take a long search of the disk

    def edit(self, path: str, text: str) -> None:
        headers = header_names(self.files(), path, deep=False) if path in self.buffers else None
        self.buffers[path] = text
        if header_names(self.files(), path, deep=False) != headers:
            self.look_again()

    def look_again(self) -> None:
        """Files or headers may have come or gone."""
        self._homes.clear()

    def files(self, changed: Mapping[str, str] = {}) -> Files:
        return Memory({**self.buffers, **changed}, DISK)

    def source(self, path: str) -> Source:
        """Raises RulesError."""
        return source_of(self.files(), path)

    def parsed(self, path: str) -> Pieced:
        """Raises RulesError."""
        return self._pieces.parse(self.source(path))

    def book_of(self, path: str) -> OpenBook:
        return self._book(self._root(path))

    def snapshot_of(self, path: str) -> BookSnapshot:
        return self.book_of(path).snapshot(self.files())

    def open_books(self) -> list[OpenBook]:
        rules = (path for path in self.buffers if not (is_scenario(path) or is_prose(path)))
        return [self._book(root) for root in self._roots(rules)]

    def close(self, path: str) -> None:
        self.buffers.pop(path, None)
        self.look_again()
        self._books = {book.root: book for book in self.open_books()}

    def known_files(self) -> list[str]:
        """Those of the workspace, and of the open rulebooks with all their layers."""
        layered = (path for book in self.open_books() for path in book.snapshot(self.files()).files)
        return list(dict.fromkeys([*layered, *files_in(self.folders)]))

    def books_with(self, paths: set[str]) -> list[OpenBook]:
        """The rulebooks that hold or extend any of these files. A base is among them in its own right, since what a
        layer replaces is checked only there."""
        return [self._book(root) for root in self._roots(self.known_files()) if not paths.isdisjoint(self._reads(root))]

    def _book(self, root: str) -> OpenBook:
        if root not in self._books:
            self._books[root] = OpenBook(root, self._pieces)
        return self._books[root]

    def _root(self, path: str) -> str:
        if path not in self._homes:
            self._homes[path] = root_of(self.files(), path)
        return self._homes[path]

    def _roots(self, paths: Iterable[str]) -> list[str]:
        roots: list[str] = []
        for path in paths:
            if not any(is_part(path, root) for root in roots):
                roots.append(self._root(path))
        return list(dict.fromkeys(roots))

    def _reads(self, root: str) -> list[str]:
        paths = []

        def parse(source: Source) -> tuple[tree.File, list[Diagnostic]]:
            paths.append(source.name)
            return self._pieces.parse(source).file, []

        stack_layers(self.files(), [root], parse)
        return paths


def is_scenario(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".csv", ".tsv"))
