"""Replaces a file atomically, so that a user's work is never half written."""

import contextlib
import os
import shutil
import tempfile

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats.text_files import unwritable


def replace_file(path: str, data: bytes) -> None:
    """The file is the old one or the new one at every moment. A link stays a link. Raises RulesError."""
    if not os.access(os.path.realpath(path), os.W_OK):
        raise Code.SYSTEM.error(f"`{path}` is read-only", fix="make it writable, or work on a copy")
    _write(path, os.path.realpath(path), data, keeps_mode=True)


def write_private(path: str, data: bytes) -> None:
    """As `replace_file`, for a file of our own. It need not exist, and only its owner may read it."""
    _write(path, os.path.abspath(path), data, keeps_mode=False)


def _write(path: str, target: str, data: bytes, keeps_mode: bool) -> None:
    draft = None
    try:
        handle, draft = tempfile.mkstemp(prefix=".", dir=os.path.dirname(target))
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if keeps_mode:
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise RulesError(unwritable(path, error)) from None
    finally:
        if draft:
            with contextlib.suppress(OSError):
                os.unlink(draft)
