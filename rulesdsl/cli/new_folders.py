"""What the commands that start a rulebook's folder share: its name, its place, and templates for its files."""

import os
import re
import string
import unicodedata
from importlib import resources
from pathlib import Path

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.project.files import DISK, SUFFIX
from rulesdsl.project.find import BUNDLED, named, roots_of
from rulesdsl.project.project import Project
from rulesdsl.wording.values import name_text

_LONGEST_NAME = 100


def refuse_if_taken(folder: str, word: str) -> None:
    """`word` is what the command's usage calls it."""
    if not folder.strip() or not folder.isprintable() or len(Path(folder).name.encode()) > _LONGEST_NAME:
        fix = "give a short name, such as `my_game`"
        raise RulesError(Diagnostic(f"{word} is empty, too long, or holds a control character", fix=fix))
    if folder.endswith(SUFFIX):
        raise RulesError(Diagnostic(f"{word} is that of a folder", fix=f"leave out `{SUFFIX}`"))
    if os.path.lexists(folder) and not _is_empty(folder):
        raise RulesError(
            Diagnostic(f"`{folder}` is there already", fix=f"choose another {word}; nothing is overwritten")
        )


def _is_empty(folder: str) -> bool:
    try:
        return not os.listdir(folder)
    except OSError:
        return False


def name_from(words: str) -> str:
    """A name that needs no backticks."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", words).lower()).strip("_")
    if not name:
        raise RulesError(Diagnostic(f"`{words}` has no letter or digit", fix="give a name such as `my_game`"))
    if named(DISK, BUNDLED, name):
        fix = f"to build on it: rulesdsl new my_{name} --extends {name}"
        raise RulesError(Diagnostic(f"`{name}` is the name of a bundled rulebook", fix=fix))
    return name if name_text(name) == name else f"game_{name}"


def refuse_if_within(base: Project, path: str, word: str) -> None:
    """`path` is that of a layer on `base`."""
    schema, name, folder = base.schema, Path(path).stem, Path(path).parent
    for root in roots_of(DISK, base.spec, os.curdir):
        if folder.resolve().is_relative_to(Path(root).resolve()):
            message = f"`{folder}` would lie inside `{root}`, and so become part of that rulebook"
            raise RulesError(Diagnostic(message, fix="make it beside that folder"))
    if any(layer.name == name for layer in schema.layers):
        raise RulesError(Diagnostic(f"`{base.spec}` already has a layer called `{name}`", fix=f"choose another {word}"))


def as_argument(folder: str) -> str:
    """So that no command takes it for a flag."""
    return os.path.join(os.curdir, folder) if folder.startswith("-") else folder


def template(name: str) -> str:
    return resources.files("rulesdsl.cli.commands").joinpath("templates", f"{name}.in").read_text(encoding="utf-8")


def filled(name: str, /, **fields: str) -> str:
    return string.Template(template(name)).substitute(fields)
