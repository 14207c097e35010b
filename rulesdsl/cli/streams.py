"""Makes the standard streams behave alike on every system."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator

from rulesdsl.base import shell


class ReaderGone(Exception):
    """The other end of the pipe has been closed."""


def prepare() -> None:
    """A file or a pipe is UTF-8 in any locale. A terminal that lacks a character must not stop a game."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            has_own = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if has_own else encoding, errors="replace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


@contextlib.contextmanager
def watching_the_reader() -> Iterator[None]:
    """Raises ReaderGone. Windows reports a closed pipe as an invalid argument that names no file."""
    try:
        yield
    except OSError as error:
        if not (error.errno == errno.EPIPE or (shell.WINDOWS and error.errno == errno.EINVAL and not error.filename)):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        raise ReaderGone from None
