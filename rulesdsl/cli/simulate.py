"""`rulesdsl simulate`."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import click

from rulesdsl.analysis.intervals import CONFIDENCE
from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import Origin
from rulesdsl.analysis.simulate import simulate
from rulesdsl.analysis.tallies import Tally, rate
from rulesdsl.base.numbers import format_number
from rulesdsl.base.words import counted
from rulesdsl.cli import options
from rulesdsl.cli.studies import Study, shared_options
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.render.odds import estimated_table

_LARGEST_FLOAT = Fraction(sys.float_info.max)


@click.command("simulate")
@shared_options
@click.option("-n", "runs", type=click.IntRange(1), default=10_000, show_default=True, help="Runs of each situation.")
@options.seed
def command(runs: int, seed: int | None, **shared: Any) -> int:
    """Estimate a flowchart's odds by running it many times.

    NAME=3..7 or NAME=a,b gives a table with a row for each combination. Ctrl-C prints what has been counted.
    """
    study = Study(**shared)
    used = fresh_seed() if seed is None else seed
    tallies = {row: Tally() for row in study.sweep.rows()}

    def count(row: tuple[str, ...], origin: Origin, measure: Measure) -> None:
        tallies[row] = Tally()  # afresh, if a fact had to be asked for on the way
        with progress_bar(" ".join(study.sweep.swept(row)), runs) as advance:
            where = origin.program, origin.start, origin.frame
            simulate(*where, measure, study.choices, used, range(runs), tallies[row])
            advance()

    interrupted = False
    try:
        for row in tallies:
            study.work_out(row, functools.partial(count, row))
    except KeyboardInterrupt:
        interrupted = True
    counted_rows = {row: tally for row, tally in tallies.items() if tally.runs}
    if counted_rows and study.as_json:
        documents = {row: _document(tally, study.measure) for row, tally in counted_rows.items()}
        study.emit(documents, seed=used, confidence=CONFIDENCE, interrupted=interrupted)
    elif counted_rows:
        made = (
            f"{sum(each.runs for each in tallies.values()):,} runs before an interruption"
            if interrupted
            else counted(runs, "run")
        )
        title = study.title(f"estimated from {made}", f"seed {used}", f"{CONFIDENCE:.0%} intervals")
        study.show(estimated_table(title, study.sweep.names, study.measure, counted_rows))
    refused = all(sum(tally.refusals.values()) == tally.runs for tally in tallies.values())
    return 130 if interrupted else 1 if refused else 0


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    from rulesdsl.base.report import printable

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    counters = progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, *counters, console=Console(stderr=True), transient=True) as bar:
        task, done = bar.add_task(printable(label) or "simulating", total=total), 0

        def advance() -> None:
            nonlocal done
            done += 1
            if done % max(1, total // 1000) == 0:  # the bar costs more than a short run does
                bar.update(task, completed=done)

        yield advance


def _document(tally: Tally, measure: Measure) -> dict[str, Any]:
    def counts(count: int) -> dict[str, Any]:
        low, high = rate(count, tally.runs)
        return {"count": count, "low": round(low, 6), "high": round(high, 6)}

    values = measure.in_order(tally.outcomes)
    document: dict[str, Any] = {
        "outcomes": [{"value": measure.data(value), **counts(tally.outcomes[value])} for value in values],
        "n": tally.runs,
    }
    if found := tally.mean():
        mean, margin = found
        document |= {
            "mean": format_number(mean),
            "mean_margin": None if margin is None else round(float(min(margin, _LARGEST_FLOAT)), 6),
        }
    if tally.refusals:
        document["refusals"] = [{"reason": reason, **counts(count)} for reason, count in tally.refusals.items()]
    if sum(tally.refusals.values()) == tally.runs:
        document["refused"] = "; ".join(tally.refusals)
    return document
