"""The on-disk cache, in the user's cache folder. A missing, damaged or unwritable entry only costs time.

Entries hold code, and the folder may be shared or come with a download. So each is signed with a key that is kept
elsewhere and that only its user can read, and what anybody else writes there counts as damaged.
"""

import contextlib
import hmac
import os
from pathlib import Path

import platformdirs

_KEY_BYTES = 32


def folder() -> Path:
    if chosen := os.environ.get("RULESDSL_CACHE"):
        return Path(chosen)
    return platformdirs.user_cache_path("rulesdsl", appauthor=False)


def read(name: str) -> bytes | None:
    """What this user's `write` stored under this name, if it is still whole."""
    try:
        seal, _, content = (folder() / name).read_bytes().partition(b"\n")
        return content if hmac.compare_digest(seal, _seal(name, content)) else None
    except OSError:
        return None


def write(name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):
        _write_privately(folder() / name, _seal(name, content) + b"\n" + content)


def _seal(name: str, content: bytes) -> bytes:
    return hmac.digest(_key(), name.encode() + b"\n" + content, "sha256").hex().encode()


def _key() -> bytes:
    path = platformdirs.user_state_path("rulesdsl", appauthor=False) / "cache-key"
    with contextlib.suppress(FileNotFoundError):
        if len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    _write_privately(path, key := os.urandom(_KEY_BYTES))
    return key


def _write_privately(path: Path, content: bytes) -> None:
    """The file appears whole or not at all, so that several processes may share the folder."""
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}.tmp")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
