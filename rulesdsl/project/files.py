"""The virtual file system that rulebooks and scenarios are read through, on the disk or in memory."""

import enum
import os
from collections.abc import Mapping
from typing import Protocol

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.formats.text_files import as_source, no_such_file, read_bytes, unreadable

SUFFIX = ".rules"
PROSE = "rulebook.md"  # the name of a file of prose, or the end of it


class Found(enum.StrEnum):
    NOTHING = "nothing"
    FILE = "file"
    FOLDER = "folder"


class Files(Protocol):
    """A path is absolute, or starts from the working folder, so that it can be shown to a user as it is."""

    def find(self, path: str) -> Found: ...

    def identity(self, path: str) -> str:
        """The same for every path to one file or folder."""

    def listing(self, folder: str) -> tuple[str, ...]:
        """The names of its `.rules` files, prose and folders, sorted, without hidden ones. Raises RulesError."""

    def read(self, path: str) -> bytes:
        """Raises RulesError."""


class Disk:
    def find(self, path: str) -> Found:
        # A link to nowhere counts as a file, so that it is reported rather than passed over.
        return Found.FOLDER if os.path.isdir(path) else Found.FILE if os.path.lexists(path) else Found.NOTHING

    def identity(self, path: str) -> str:
        return path if "\0" in path else os.path.normcase(os.path.realpath(path))

    def listing(self, folder: str) -> tuple[str, ...]:
        try:
            names = os.listdir(folder)
        except OSError as error:
            raise RulesError(unreadable(folder, error)) from None
        return tuple(sorted(name for name in names if is_listed(name, os.path.isdir(os.path.join(folder, name)))))

    def read(self, path: str) -> bytes:
        return read_bytes(path)


DISK: Files = Disk()


def _by_absolute_path(texts: Mapping[str, str]) -> dict[str, str]:
    return {os.path.abspath(path): text for path, text in texts.items()}


@attrs.frozen
class Memory:
    """Texts by their paths, alone or laid over other files as an editor's unsaved buffers are."""

    texts: Mapping[str, str] = attrs.field(converter=_by_absolute_path)
    beneath: Files | None = None

    def find(self, path: str) -> Found:
        if os.path.abspath(path) in self.texts:
            return Found.FILE
        if self._inside(path):
            return Found.FOLDER
        return self.beneath.find(path) if self.beneath else Found.NOTHING

    def identity(self, path: str) -> str:
        return self.beneath.identity(path) if self.beneath else os.path.abspath(path)

    def listing(self, folder: str) -> tuple[str, ...]:
        names = {parts[0] for parts in self._inside(folder) if is_listed(parts[0], len(parts) > 1)}
        if self.beneath and self.beneath.find(folder) is Found.FOLDER:
            names.update(self.beneath.listing(folder))
        return tuple(sorted(names))

    def read(self, path: str) -> bytes:
        text = self.texts.get(os.path.abspath(path))
        if text is not None:
            return text.encode(errors="surrogatepass")
        if self.beneath is None:
            raise RulesError(no_such_file(path))
        return self.beneath.read(path)

    def _inside(self, folder: str) -> list[list[str]]:
        prefix = os.path.join(os.path.abspath(folder), "")
        return [path.removeprefix(prefix).split(os.sep) for path in self.texts if path.startswith(prefix)]


def source_of(files: Files, path: str) -> Source:
    """Raises RulesError."""
    return as_source(files.read(path), path)


def placed(error: RulesError, span: Span | None) -> list[Diagnostic]:
    """The faults of a file, with those that have no place in it put where the file is named."""
    return [fault if fault.span else attrs.evolve(fault, span=span) for fault in error.diagnostics]


def joined(files: Files, folder: str, path: str) -> str:
    """`path` from `folder`, without `.` and `..` unless a link makes them matter."""
    whole = os.path.join(folder, path)
    short = os.path.normpath(whole)
    return short if os.pardir not in whole or files.identity(short) == files.identity(whole) else whole


def path_from(folder: str, path: str) -> str:
    """How a file in `folder` names `path`, on any system. No relative path leads to another drive."""
    whole = os.path.abspath(path)
    same_drive = drive_of(whole) == drive_of(os.path.abspath(folder))
    return (os.path.relpath(path, folder) if same_drive else whole).replace(os.sep, "/")


def drive_of(path: str) -> str:
    return os.path.normcase(os.path.splitdrive(path)[0])


def folder_around(files: Files, root: str) -> str:
    """The folder that holds a rulebook's file or folder, where its bases are looked for by name."""
    return joined(files, root, os.pardir) if files.find(root) is Found.FOLDER else os.path.dirname(root) or os.curdir


def beside(files: Files, source: Source, path: str) -> str:
    """Where a path that is written in a file leads."""
    return joined(files, os.path.dirname(source.name), path)


def is_listed(name: str, is_folder: bool) -> bool:
    return not name.startswith(".") and (is_folder or name.endswith(SUFFIX) or is_prose(name))


def is_prose(path: str) -> bool:
    return f".{os.path.basename(path)}".endswith(f".{PROSE}")
