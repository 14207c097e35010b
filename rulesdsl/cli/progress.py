"""A bar that shows how far long work has come, if somebody is watching."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[..., None]]:
    """It gives a function to call as work is done, with how much if that is more than 1."""
    if not sys.stderr.isatty():
        yield lambda done=1: None
        return
    from rich import progress
    from rich.console import Console

    counters = progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), progress.TextColumn("left")
    columns = progress.TextColumn(label), progress.BarColumn(), *counters
    # A game can take minutes, so the pace is judged over a long time.
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=3600) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done=1: bar.advance(task, done)
