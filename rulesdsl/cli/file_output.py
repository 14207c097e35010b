"""Writing the files that a command makes."""

import os
from collections.abc import Mapping
from pathlib import Path

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.formats.text_files import unwritable


def write_files(files: Mapping[str, bytes], force: bool) -> None:
    """Raises RulesError."""
    if not force and (there := [path for path in files if os.path.lexists(path)]):
        raise RulesError(
            Diagnostic(f"{listing(there)} would be overwritten", fix="choose another place, or add `--force`")
        )
    for path, content in files.items():
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(content)
        except OSError as error:
            raise RulesError(unwritable(path, error)) from None
