"""Replaces a file atomically, so that a user's work is never half written."""

import contextlib
import os
import shutil
import tempfile

from rulesdsl.base.diagnostics import Code


def replace_file(path: str, data: bytes) -> None:
    """The file is the old one or the new one at every moment. A link stays a link. Raises RulesError."""
    target, draft = os.path.realpath(path), None
    if not os.access(target, os.W_OK):
        raise Code.SYSTEM.error(f"`{path}` is read-only", fix="make it writable, or work on a copy")
    try:
        handle, draft = tempfile.mkstemp(prefix=".", dir=os.path.dirname(target))
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise Code.SYSTEM.error(f"`{path}` cannot be written: {(error.strerror or str(error)).lower()}") from None
    finally:
        if draft:
            with contextlib.suppress(OSError):
                os.unlink(draft)
