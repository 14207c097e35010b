"""Rulebooks as a git revision has them: `v1.0:rulebooks/core`.

A revision is mounted as a folder called `v1.0:`, so that paths which lead from its files to bases and scenarios stay
inside it, and messages say which revision they are about. Every other path is on the disk.
"""

import functools
import os
import posixpath
import subprocess
from typing import NamedTuple

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.formats.text import MOST_BYTES, no_such_file, too_large
from rulesdsl.project.files import DISK, Found, is_listed
from rulesdsl.project.find import BUNDLED, named, near_miss
from rulesdsl.project.project import Project

_LINK = "120000"
_MOST_LINKS = 40


class _Blob(NamedTuple):
    mode: str
    id: str
    size: int


def _git(*arguments: str) -> bytes | None:
    """None if git says no. Raises RulesError if there is no git."""
    try:
        done = subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError:
        raise RulesError(Diagnostic("reading a revision needs `git`", fix="install git, or name a folder")) from None
    except ValueError:  # an argument that no command line can hold
        return None
    return done.stdout if done.returncode == 0 else None


class Revision:
    """The files of one revision of the repository around the working folder. Raises RulesError."""

    def __init__(self, name: str) -> None:
        self.mount = f"{name}:"
        prefix = _git("rev-parse", "--show-prefix")
        if prefix is None:
            message = f"`{name}` would be a git revision, but the working folder is in no repository that git will read"
            raise RulesError(Diagnostic(message, fix="run the command inside the repository, or check the path"))
        self.prefix = os.fsdecode(prefix).removesuffix("\n")  # from the top of the repository to the working folder
        # Only the id of the tree goes to any other command, and a name that git could take for an option goes nowhere.
        tree = None if name.startswith(("-", "^")) else _git("rev-parse", "--verify", "--quiet", f"{name}^{{tree}}")
        listed = tree and _git("ls-tree", "-r", "-z", "--long", "--full-tree", tree.decode().strip())
        if listed is None:
            raise RulesError(Diagnostic(f"git has no revision `{name}`", fix="name a tag, a branch or a commit"))
        self._blobs: dict[str, _Blob] = {}
        self._folders: dict[str, set[str]] = {"": set()}
        for line in filter(None, os.fsdecode(listed).split("\0")):
            facts, _, path = line.partition("\t")
            mode, sort, id_, size = facts.split()
            if sort == "blob":
                self._blobs[path] = _Blob(mode, id_, int(size) if size.isdecimal() else 0)
                self._enter(path)
        self._content = functools.cache(lambda id_: _git("cat-file", "blob", id_))

    def _enter(self, path: str) -> None:
        while path:
            path, name = posixpath.split(path)
            self._folders.setdefault(path, set()).add(name)

    def _is_mounted(self, path: str) -> bool:
        return (path.replace(os.sep, "/") + "/").startswith(f"{self.mount}/")

    def _resolve(self, path: str) -> str | None:
        """From the top of the repository, through links. None if it leads outside."""
        pending = path.replace(os.sep, "/").removeprefix(self.mount).split("/")[::-1]
        walked: list[str] = []
        links = 0
        while pending:
            part = pending.pop()
            blob = self._blobs.get("/".join([*walked, part]))
            if part == "..":
                if not walked:
                    return None
                walked.pop()
            elif blob and blob.mode == _LINK:
                target = os.fsdecode(self._content(blob.id) or b"/")
                links += 1
                if target.startswith("/") or links > _MOST_LINKS:
                    return None
                pending += target.split("/")[::-1]
            elif part not in ("", "."):
                walked.append(part)
        return "/".join(walked)

    def find(self, path: str) -> Found:
        if not self._is_mounted(path):
            return DISK.find(path)
        inner = self._resolve(path)
        return Found.FOLDER if inner in self._folders else Found.FILE if inner in self._blobs else Found.NOTHING

    def identity(self, path: str) -> str:
        if not self._is_mounted(path):
            return DISK.identity(path)
        inner = self._resolve(path)
        return path if inner is None else f"{self.mount}/{inner}"

    def listing(self, folder: str) -> tuple[str, ...]:
        if not self._is_mounted(folder):
            return DISK.listing(folder)
        inner = self._resolve(folder)
        names = () if inner is None else sorted(self._folders.get(inner, ()))
        return tuple(name for name in names if is_listed(name, self.find(f"{folder}/{name}") is Found.FOLDER))

    def read(self, path: str) -> bytes:
        if not self._is_mounted(path):
            return DISK.read(path)
        blob = self._blobs.get(self._resolve(path) or "")
        if blob and blob.size > MOST_BYTES:
            raise RulesError(too_large(path))
        content = self._content(blob.id) if blob else None
        if content is None:
            raise RulesError(no_such_file(path))
        return content

    def path_of(self, written: str) -> str | None:
        """As in git, a path starts from the top of the repository, or from the working folder after `./` or `../`."""
        here = written.split("/")[0] in (".", "..")
        for start in [self.prefix] if here else ["", self.prefix]:
            inner = self._resolve(f"{self.mount}/{start}{written}")
            if inner in self._folders or inner in self._blobs:
                return f"{self.mount}/{inner}"
        return None


def open_project(spec: str) -> Project:
    """As `Project(spec)`, but `REVISION:PATH` and `REVISION:PATH+PATH` are read from git. Raises RulesError."""
    name, colon, paths = spec.partition(":")
    on_disk = any(DISK.find(path) is not Found.NOTHING for path in (spec, spec.split("+")[0]))
    if not (name and colon) or on_disk or os.path.splitdrive(spec)[0]:
        return Project(spec)
    revision = Revision(name)
    if whole := revision.path_of(paths):
        return Project(whole, revision)
    parts = [part.removeprefix(revision.mount) for part in paths.split("+")]
    found = [revision.path_of(part) for part in parts]
    for part, path in zip(parts, found, strict=True):
        # A bundled name may join a revision's layer, but alone it would pass today's rules off as that revision's.
        if path is None and not (any(found) and named(DISK, BUNDLED, part)):
            fix = (
                near_miss(revision, f"{revision.mount}/{part}", part) or "give its path from the top of the repository"
            )
            raise RulesError(Diagnostic(f"revision `{name}` has no `{part}`", fix=fix))
    return Project("+".join(path or part for part, path in zip(parts, found, strict=True)), revision)
