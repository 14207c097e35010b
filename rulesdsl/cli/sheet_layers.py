"""Makes a layer from spreadsheets' cells, and checks it before anything is written."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rulesdsl.base.diagnostics import Diagnostic, RulesError, errors_in
from rulesdsl.base.report import printable
from rulesdsl.formats.spreadsheets.layer_text import TracedText, traced
from rulesdsl.project.files import DISK, Memory, is_listed, path_from
from rulesdsl.project.project import Project
from rulesdsl.wording.values import name_text, quoted


def checked_layer(base: Project, path: str, title: str, body: Sequence[TracedText]) -> tuple[str, list[Diagnostic]]:
    """The text of a layer that is to stand at `path`, and the errors that it brings. Raises RulesError.

    Within the rulebook's own folder it is one more of that rulebook's files, and so has no header.
    """
    is_part = is_part_of(base, path)
    pieces = [TracedText(f"# {printable(title)}\n" if is_part else _header(base, path, title)), *body]
    text = "".join(piece.text for piece in pieces)
    loaded = Project(base.spec if is_part else path, Memory({path: text}, DISK)).loaded
    errors = [fault for fault in errors_in(loaded.diagnostics) if fault not in loaded.unread]
    ours = {each for each in errors if each.span and os.path.abspath(each.span.source.name) == os.path.abspath(path)}
    return text, [*traced([each for each in errors if each in ours], pieces), *(e for e in errors if e not in ours)]


def is_part_of(base: Project, path: str) -> bool:
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(base.spec))
    return os.path.isdir(base.spec) and is_inside and is_listed(os.path.basename(path), is_folder=False)


def _header(base: Project, path: str, title: str) -> str:
    specs = [base.spec] if os.path.exists(base.spec) else base.spec.split("+")
    _refuse_inside(path, specs)
    name = re.sub(r"\W", "_", Path(path).stem)
    if any(layer.name == name for layer in base.schema.layers):
        name += "_layer"
    return f"rulebook {name_text(name)} {quoted(title)} extends {', '.join(_extended(it, path) for it in specs)}\n"


def _refuse_inside(path: str, specs: Sequence[str]) -> None:
    for spec in specs:
        if os.path.exists(spec) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(spec)):
            message = f"`{path}` would be part of `{spec}`, but a layer stands apart from the rulebook that it extends"
            raise RulesError(Diagnostic(message, fix="give `-o` a new file beside the rulebook"))


def _extended(spec: str, layer: str) -> str:
    if not os.path.exists(spec):
        return name_text(spec)
    return quoted(path_from(os.path.dirname(layer) or os.curdir, spec))
