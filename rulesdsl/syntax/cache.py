"""Files in the user's cache folder. One that is missing, damaged or unwritable only costs time."""

import contextlib
import hashlib
import os
from pathlib import Path


def folder() -> Path:
    if chosen := os.environ.get("RULESDSL_CACHE"):
        return Path(chosen)
    import platformdirs  # not needed when the folder is given

    return platformdirs.user_cache_path("rulesdsl", appauthor=False)


def read(name: str) -> bytes | None:
    """What `write` stored under this name, if it is still whole."""
    try:
        seal, _, content = (folder() / name).read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if seal == _seal(name, content) else None


def write(name: str, content: bytes) -> None:
    """The file appears whole or not at all, so that several processes may share the folder."""
    draft = folder() / f"{name}.{os.urandom(8).hex()}.tmp"
    try:
        draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(_seal(name, content) + b"\n" + content)
        draft.replace(draft.with_name(name))
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\n" + content).hexdigest().encode()
