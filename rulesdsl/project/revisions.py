"""Reads rulebooks from a git revision, as in `v1.0:rulebooks/core`, through a virtual file system.

A revision is mounted as a folder called `v1.0:`, so that paths which lead from its files to bases and scenarios stay
inside it, and messages say which revision they are about. Every other path is on the disk.
"""

import functools
import os
import posixpath
import re
from typing import NamedTuple

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.formats.text_files import MOST_BYTES, no_such_file, too_large
from rulesdsl.project.files import DISK, Found, drive_of, is_listed
from rulesdsl.project.find import BUNDLED, named, near_miss
from rulesdsl.project.project import Project

_LINK = "120000"
_MOST_LINKS = 40
_SPEC = re.compile(r"((?:[^:{]|\{[^}]*\})+):(.*)", re.DOTALL)  # a date or a search in braces may hold colons


class _Blob(NamedTuple):
    mode: str
    id: str
    size: int
    repository: tuple[str, ...]  # the options that lead git to the submodule that has it, if one does


def _git(*arguments: str) -> bytes | None:
    """None if git says no. Raises RulesError if there is no git."""
    import subprocess  # slow to load, and most commands name no revision

    try:
        done = subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError:
        raise Code.SYSTEM.error("reading a revision needs `git`", fix="install git, or name a folder") from None
    except ValueError:  # an argument that no command line can hold
        return None
    return done.stdout if done.returncode == 0 else None


class Revision:
    """The files of one revision of the repository around the working folder. Raises RulesError."""

    def __init__(self, name: str) -> None:
        self.name, self.mount = name, f"{name}:"
        prefix = _git("rev-parse", "--show-prefix")
        if prefix is None:
            message = f"`{name}` would be a git revision, but the working folder is in no repository that git will read"
            raise RulesError(Diagnostic(message, fix="run the command inside the repository, or check the path"))
        self.prefix = os.fsdecode(prefix).removesuffix("\n")  # from the top of the repository to the working folder
        self._blobs: dict[str, _Blob] = {}
        self._folders: dict[str, set[str]] = {"": set()}
        self._submodules: dict[str, str] = {}  # the commit of each that has not been looked into
        self._unfetched: list[str] = []
        self._tree = self._tree_now()
        if not (self._tree and self._take("", self._tree, ())):
            raise Code.UNKNOWN_NAME.error(f"git has no revision `{name}`", fix="name a tag, a branch or a commit")
        self._content = functools.cache(lambda blob: _git(*blob.repository, "cat-file", "blob", blob.id))

    def has_moved(self) -> bool:
        """Whether its name has come to mean other files, as `HEAD` does at each commit."""
        return self._tree_now() != self._tree

    def _tree_now(self) -> str:
        # Only the id of the tree goes to any other command, and a name that git could take for an option goes nowhere.
        is_safe = not self.name.startswith(("-", "^"))
        return ((is_safe and _git("rev-parse", "--verify", "--quiet", f"{self.name}^{{tree}}")) or b"").decode().strip()

    def _take(self, folder: str, tree: str, repository: tuple[str, ...]) -> bool:
        listed = _git(*repository, "ls-tree", "-r", "-z", "--long", "--full-tree", tree)
        for line in filter(None, os.fsdecode(listed or b"").split("\0")):
            facts, _, path = line.partition("\t")
            (mode, sort, id_, size), path = facts.split(), posixpath.join(folder, path)
            if sort == "blob":
                self._blobs[path] = _Blob(mode, id_, int(size) if size.isdecimal() else 0, repository)
            else:
                self._submodules[path], self._folders[path] = id_, set()
            self._enter(path)
        return listed is not None

    def _look_into(self, submodule: str) -> None:
        """It is read as the revision pins it, whatever is checked out."""
        repository = "--git-dir", posixpath.join("../" * self.prefix.count("/"), submodule, ".git")
        if not self._take(submodule, self._submodules.pop(submodule), repository):
            self._unfetched.append(submodule)

    def _absent_submodule(self, inner: str | None) -> str | None:
        return next((each for each in self._unfetched if f"{inner}/".startswith(f"{each}/")), None)

    def _insist_on_submodule(self, inner: str | None) -> None:
        if submodule := self._absent_submodule(inner):
            message = f"revision `{self.name}` needs a commit of the submodule `{submodule}` that is not here"
            raise RulesError(Diagnostic(message, fix="run `git submodule update --init`, and `git fetch` inside it"))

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
                target = os.fsdecode(self._content(blob) or b"/")
                links += 1
                if target.startswith("/") or links > _MOST_LINKS:
                    return None
                pending += target.split("/")[::-1]
            elif part not in ("", "."):
                walked.append(part)
                if "/".join(walked) in self._submodules:
                    self._look_into("/".join(walked))
        return "/".join(walked)

    def find(self, path: str) -> Found:
        if not self._is_mounted(path):
            return DISK.find(path)
        inner = self._resolve(path)
        is_file = inner in self._blobs or self._absent_submodule(inner)  # so that reading it says what is wrong
        return Found.FOLDER if inner in self._folders else Found.FILE if is_file else Found.NOTHING

    def identity(self, path: str) -> str:
        if not self._is_mounted(path):
            return DISK.identity(path)
        inner = self._resolve(path)
        return path if inner is None else f"{self.mount}/{inner}"

    def listing(self, folder: str) -> tuple[str, ...]:
        if not self._is_mounted(folder):
            return DISK.listing(folder)
        inner = self._resolve(folder)
        self._insist_on_submodule(inner)
        names = () if inner is None else sorted(self._folders.get(inner, ()))
        return tuple(name for name in names if is_listed(name, self.find(f"{folder}/{name}") is Found.FOLDER))

    def read(self, path: str) -> bytes:
        if not self._is_mounted(path):
            return DISK.read(path)
        inner = self._resolve(path)
        self._insist_on_submodule(inner)
        blob = self._blobs.get(inner or "")
        if blob and blob.size > MOST_BYTES:
            raise RulesError(too_large(path))
        content = self._content(blob) if blob else None
        if content is None:
            raise RulesError(no_such_file(path))
        return content

    def path_of(self, written: str) -> str | None:
        """As in git, a path starts from the top of the repository, or from the working folder after `./` or `../`."""
        here = written.replace(os.sep, "/").split("/")[0] in (".", "..")
        for start in [self.prefix] if here else ["", self.prefix]:
            inner = self._resolve(f"{self.mount}/{start}{written}")
            if inner in self._folders or inner in self._blobs or self._absent_submodule(inner):
                return f"{self.mount}/{inner}"
        return None


def split_revision(spec: str) -> tuple[str, str] | None:
    """The revision and the paths in it; None if the first colon is that of a drive, or of a file on the disk."""
    found = _SPEC.fullmatch(spec)
    if found is None:
        return None
    with_colon = found[1].rpartition("+")[2] + ":" + found[2].partition("+")[0]
    on_disk = any(DISK.find(path) is not Found.NOTHING for path in (spec, spec.split("+")[0], with_colon))
    return None if on_disk or ":" in drive_of(with_colon) else (found[1], found[2])


def open_project(spec: str) -> Project:
    """As `Project(spec)`, but `REVISION:PATH` and `REVISION:PATH+PATH` are read from git. Raises RulesError."""
    if (split := split_revision(spec)) is None:
        return Project(spec)
    name, paths = split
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
            raise Code.UNKNOWN_NAME.error(f"revision `{name}` has no `{part}`", fix=fix)
    return Project("+".join(path or part for part, path in zip(parts, found, strict=True)), revision)
