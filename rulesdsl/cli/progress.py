"""Shows a progress bar on a terminal while long work is done."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

import click

_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"
_PATIENCE = 1  # seconds


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[..., None]]:
    """It gives a function to call as work is done, with how much if that is more than 1."""
    watched = sys.stderr.isatty()
    try:
        with click.progressbar(
            length=total, label=label, hidden=not watched, show_pos=True, width=0, file=sys.stderr
        ) as bar:
            yield lambda done=1: bar.update(done)
    finally:
        if watched:
            click.echo(_ERASE_LINE_ABOVE, nl=False, err=True)


@contextlib.contextmanager
def progress_when_slow(label: str) -> Iterator[Callable[[int, int], None]]:
    """It gives a function to call with how much is done, and of how much. Quick work shows no bar."""
    due, shown = time.monotonic() + _PATIENCE, 0
    bar: Callable[..., None] | None = None

    def update(done: int, total: int) -> None:
        nonlocal bar, shown
        if bar is None and time.monotonic() > due:
            bar = stack.enter_context(progress_bar(label, total))
        if bar and done > shown:
            bar(done - shown)
            shown = done

    with contextlib.ExitStack() as stack:
        yield update
