"""Writes a site into its folder. It replaces only what an earlier site put there."""

import contextlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing

RECORD = "rulesdsl-site.json"  # it lists the site's files


def published_in(folder: str) -> list[str]:
    """The files of the site there; none if it is new, or has only hidden files such as `.git`. Raises RulesError."""
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Code.SYSTEM.error(f"`{folder}` cannot hold a site: {error.strerror}", fix="name a new folder") from None
    if all(name.startswith(".") for name in names):
        return []
    with contextlib.suppress(OSError, ValueError, RecursionError):
        match json.loads(Path(folder, RECORD).read_bytes()):
            case {"files": [*files]} if all(isinstance(each, str) and _is_inside(folder, each) for each in files):
                return files
    raise Code.USAGE.error(f"`{folder}` holds files, and is not a published site", fix="name a new or empty folder")


def write_site(folder: str, files: Mapping[str, bytes]) -> None:
    """In their order. Raises RulesError."""
    old = published_in(folder)
    if others := [f"`{name}`" for name in files if name not in old and os.path.lexists(Path(folder, name))]:
        message = f"the site would overwrite {listing(others)} in `{folder}`, which it did not put there"
        raise Code.USAGE.error(message, fix="move what is yours, or name a new folder")
    try:
        _record(folder, {*old, *files})  # so that one that is cut short can be written again
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        _remove(folder, set(old) - set(files))
        _record(folder, files)
    except OSError as error:
        raise Code.SYSTEM.error(f"`{error.filename or folder}` cannot be written: {error.strerror}") from None


def _is_inside(folder: str, name: str) -> bool:
    return Path(folder).resolve() in Path(folder, name).resolve().parents


def _record(folder: str, names: Collection[str]) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, RECORD).write_text(json.dumps({"files": sorted(names)}, indent=1) + "\n", encoding="utf-8")


def _remove(folder: str, names: Iterable[str]) -> None:
    for path in (Path(folder, name) for name in names):
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it is not empty
            path.parent.rmdir()
