"""A side channel for warnings about how a file was read.

Files are read deep inside loads, imports and comparisons, whose results have no room for a warning. So the reader
posts it, and whoever can show it listens. With no listener, as in a worker process, it is dropped.
"""

import contextlib
import contextvars
from collections.abc import Callable, Iterable, Iterator

from rulesdsl.base.diagnostics import Code, Diagnostic, Severity
from rulesdsl.base.fixes import Fix

Listener = Callable[[Diagnostic], None]

_LISTENER: contextvars.ContextVar[Listener | None] = contextvars.ContextVar("listener", default=None)


def post(warnings: Iterable[Diagnostic]) -> None:
    if listener := _LISTENER.get():
        for warning in warnings:
            listener(warning)


def warn(message: str, fix: Fix = "", code: Code = Code.BAD_FILE) -> None:
    post([Diagnostic(message, fix=fix, severity=Severity.WARNING, code=code)])


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Only the innermost listener hears, and it hears each warning once."""
    heard: set[Diagnostic] = set()

    def once(warning: Diagnostic) -> None:
        if warning not in heard:
            heard.add(warning)
            listener(warning)

    token = _LISTENER.set(once)
    try:
        yield
    finally:
        _LISTENER.reset(token)
