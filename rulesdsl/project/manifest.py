"""Dependency tracking: records each file query of a load, so that a cached result can be validated cheaply.

The loader learns about files only through `Files`. So if every query that it made gets the same answer now, it would
do the same again. That covers files that did not exist and folders that were searched, as well as those read.
"""

import enum
import hashlib
from typing import TypeAlias, assert_never

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.project.files import DISK, Files, Found

Answer: TypeAlias = str | tuple[str, ...] | None  # None if it could not be read


class FileQuery(enum.StrEnum):
    FIND = "find"
    IDENTITY = "identity"
    LISTING = "listing"
    SHA256 = "sha256"


@attrs.frozen
class UsedLibrary:
    layer: str  # the rulebook that uses it
    path: str
    is_cited: bool  # it goes by that rulebook's rule numbers, and so its own passages are not wanted


@attrs.frozen
class Manifest:
    """Relative paths stay relative, so from another working folder it is not current."""

    answers: tuple[tuple[FileQuery, str, Answer], ...]
    warnings: tuple[Diagnostic, ...] = ()  # about how the files were read, to be repeated with a cached result
    roots: tuple[tuple[str, str], ...] = ()  # each layer, with its file or folder
    libraries: tuple[UsedLibrary, ...] = ()

    @property
    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file that was read, by path."""
        return {path: str(answer) for query, path, answer in self.answers if query is FileQuery.SHA256 and answer}

    def is_current(self, files: Files = DISK) -> bool:
        return all(_ask(files, query, path) == answer for query, path, answer in self.answers)


class Recorder:
    """Mutable. Wraps a `Files`, and records each query with its answer."""

    def __init__(self, files: Files) -> None:
        self._files = files
        # A set in order. A file that changes during the load leaves two answers, and so is never current.
        self._answers: dict[tuple[FileQuery, str, Answer], None] = {}

    def manifest(self) -> Manifest:
        return Manifest(tuple(self._answers))

    def find(self, path: str) -> Found:
        found = self._files.find(path)
        self._answers[FileQuery.FIND, path, found] = None
        return found

    def identity(self, path: str) -> str:
        identity = self._files.identity(path)
        self._answers[FileQuery.IDENTITY, path, identity] = None
        return identity

    def listing(self, folder: str) -> tuple[str, ...]:
        names = None
        try:
            names = self._files.listing(folder)
            return names
        finally:
            self._answers[FileQuery.LISTING, folder, names] = None

    def read(self, path: str) -> bytes:
        data = None
        try:
            data = self._files.read(path)
            return data
        finally:
            self._answers[FileQuery.SHA256, path, None if data is None else _digest(data)] = None


def _ask(files: Files, query: FileQuery, path: str) -> Answer:
    try:
        match query:
            case FileQuery.FIND:
                return files.find(path)
            case FileQuery.IDENTITY:
                return files.identity(path)
            case FileQuery.LISTING:
                return files.listing(path)
            case FileQuery.SHA256:
                return _digest(files.read(path))
            case _:
                assert_never(query)
    except RulesError:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
