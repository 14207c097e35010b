"""Writing the files that a command makes."""

import os
from collections.abc import Mapping
from pathlib import Path

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.formats.text_files import unwritable
from rulesdsl.project.safe_write import replace_file


def write_files(files: Mapping[str, bytes], force: bool) -> None:
    """A file that is there already may hold somebody's work, so it is never left half written. Raises RulesError."""
    if not force and (there := [path for path in files if os.path.lexists(path)]):
        raise RulesError(
            Diagnostic(f"{listing(there)} would be overwritten", fix="choose another place, or add `--force`")
        )
    for path, content in files.items():
        (replace_file if os.path.isfile(path) else write_file)(path, content)


def write_file(path: str, content: bytes) -> None:
    """For what can be made again. Raises RulesError."""
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content)
    except OSError as error:
        raise RulesError(unwritable(path, error)) from None
