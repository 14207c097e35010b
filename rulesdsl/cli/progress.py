"""Shows a progress bar on a terminal while long work is done."""

import contextlib
import sys
from collections.abc import Callable, Iterator

import click

_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"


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
