"""Finds the root of the rulebook that a file belongs to, and the `.rules` files of a workspace."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from rulesdsl.project.files import SUFFIX, Files
from rulesdsl.project.find import MOST_ENTRIES, header_names, rules_files

_MOST_LEVELS = 4  # between a file and the folder that holds its rulebook's header
_NOT_RULES = ("node_modules", "site-packages", "__pycache__")


def root_of(files: Files, path: str) -> str:
    """The nearest folder that has one header in and beneath it, or else the file alone."""
    if os.path.basename(path).startswith(".") or not path.endswith(SUFFIX):  # no folder counts such a file
        return path
    folders = [str(each) for each in PurePath(path).parents[:_MOST_LEVELS]]
    if own := header_names(files, path, deep=False):
        return folders[0] if _is_rulebook(files, folders[0]) and _has_parts(files, folders[0], own[0]) else path
    for folder in folders:
        if header_names(files, folder, deep=False):
            return folder if _is_rulebook(files, folder) else path
    return path


def _is_rulebook(files: Files, folder: str) -> bool:
    return len(header_names(files, folder, deep=False)) == 1 and len(header_names(files, folder, deep=True)) == 1


def _has_parts(files: Files, folder: str, name: str) -> bool:
    """Whether the folder is the root, not its one file. It matters, since bases are looked for beside the root."""
    return os.path.basename(folder) == name or len(rules_files(files, folder)) > 1


def files_in(folders: Iterable[str]) -> Iterator[str]:
    """The `.rules` files of a workspace. The search is bounded, since that may be somebody's home."""
    for folder in folders:
        for parent, inner, names in itertools.islice(os.walk(folder), MOST_ENTRIES):
            inner[:] = sorted(name for name in inner if not name.startswith(".") and name not in _NOT_RULES)
            found = (name for name in sorted(names) if name.endswith(SUFFIX) and not name.startswith("."))
            yield from (os.path.realpath(os.path.join(parent, name)) for name in found)


def is_part(path: str, root: str) -> bool:
    """Would a rulebook with this root read the file as one of its own?"""
    if not PurePath(path).is_relative_to(root):
        return False
    return path.endswith(SUFFIX) and not any(name.startswith(".") for name in PurePath(path).relative_to(root).parts)
