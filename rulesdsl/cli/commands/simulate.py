"""`rulesdsl simulate`: estimates odds or balance by playing many times."""

import contextlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import click

from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulation.counts import Failures, StudyCounts
from rulesdsl.analysis.simulation.intervals import CONFIDENCE
from rulesdsl.analysis.simulation.schedule import Alone, Crew, CrewLost, Halted, Hopeless, conduct
from rulesdsl.analysis.simulation.trials import FailedRun, RefusedRun
from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.cli import options, output, reader, story_output
from rulesdsl.cli.odds_options import MEASURE_HELP, show_lines, study_options
from rulesdsl.cli.progress import progress_bar
from rulesdsl.cli.simulation_plan import SimulationPlan
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.program import Start
from rulesdsl.engine.worlds import TracedWorld
from rulesdsl.play.bots.declarations import has_score
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.session import Session
from rulesdsl.play.telling.lines import Pace
from rulesdsl.render.chances import warning_text
from rulesdsl.render.estimates import document
from rulesdsl.render.simulation import StudyResults, comparison_lines, sheet_table, shown_table

_CountsByRow: TypeAlias = Mapping[tuple[str, ...], StudyCounts]

_RUNS, _THOUGHTFUL_RUNS = 10_000, 100
_MOST_JOBS = 1_024


@click.command("simulate")
@study_options(click.option("--of", multiple=True, metavar="EXPR", help=f"{MEASURE_HELP} It can be repeated."))
@click.option("--bot", "bots", multiple=True, metavar="SIDE[=KIND]", help="A bot plays SIDE: lookahead, or random.")
@click.option("--against", metavar="OTHER", help="Compare with another version of the rules, on the same dice.")
@click.option(
    "-n",
    "runs",
    type=click.IntRange(1),
    metavar="N",
    help=f"Runs of each situation. Default: {_RUNS:,}, or {_THOUGHTFUL_RUNS} if a bot looks ahead.",
)
@click.option("--jobs", type=click.IntRange(1, _MOST_JOBS), metavar="N", help="Play in so many processes.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this dask scheduler.")
@click.option("--show", type=click.IntRange(0), metavar="NUMBER", help="Play only that run, and tell what happens.")
@options.seed
def command(
    runs: int | None, jobs: int | None, cluster: str | None, show: int | None, seed: int | None, **planned: Any
) -> int:
    """Estimate odds, or a game's balance, by playing many times.

    If FLOW is `game` and the rulebook has a `score`, look-ahead bots play every side, unless --choose or --choices is
    given. NAME=3..7 or NAME=a,b gives a table with a row for each combination. Ctrl-C prints what has been counted.
    """
    if cluster is not None and jobs is not None:
        raise click.UsageError("give only one of --jobs and --cluster")
    if cluster is not None and not cluster.strip():
        raise click.UsageError("--cluster needs an address")
    if show is not None:
        if seed is None:
            raise click.UsageError("--show needs the --seed of the study")
        return _show(SimulationPlan(traced=True, **planned), seed, show)
    return _study(planned, fresh_seed() if seed is None else seed, runs, _crew(jobs or 1, cluster))


def _study(
    planned: Mapping[str, Any], seed: int, runs: int | None, hiring: contextlib.AbstractContextManager[Crew]
) -> int:
    """The crew starts first, so that it loads while the rules are being read."""
    with hiring as crew:
        plan = SimulationPlan(traced=False, **planned)
        if plan.looks_ahead and not has_score(plan.study.program.schema):
            reader_warnings.warn(
                "the rulebook has no `score(side)`, so the bot sees only a victory that is at hand", code=Code.USAGE
            )
        runs = runs or (_THOUGHTFUL_RUNS if plan.looks_ahead else _RUNS)
        plan.expect(runs)
        rows, stop = _play(plan, seed, runs, crew)
    faults = _failures(plan, rows, seed) + _why(stop)
    if rows:
        _report(plan, rows, seed, runs, stop, faults)
    elif not faults:
        click.echo(f"No {'game' if plan.whole else 'run'} had finished.", err=True)
    if faults and not (rows and plan.study.as_json):
        raise RulesError(*faults)
    return 2 if faults else 130 if stop else 1 if _all_refused(rows) else 0


def _all_refused(rows: _CountsByRow) -> bool:
    tallies = (counts.tallies[0] for row_counts in rows.values() for counts in row_counts.versions)
    return all(tally.refusals.total() == tally.runs for tally in tallies)


def _crew(jobs: int, cluster: str | None) -> contextlib.AbstractContextManager[Crew]:
    if cluster is not None:
        from rulesdsl.analysis.simulation.cluster import Cluster

        return contextlib.closing(Cluster(cluster))
    if jobs > 1:
        from rulesdsl.analysis.simulation.local_pool import Jobs

        return contextlib.closing(Jobs(jobs))
    return contextlib.nullcontext(Alone())


def _play(plan: SimulationPlan, seed: int, runs: int, crew: Crew) -> tuple[_CountsByRow, BaseException | None]:
    """The rows that have any runs, and what cut the study short. Raises RulesError if nothing is worth reporting."""
    while True:
        # Each row is made once now and once in its turn, so that a fault in the last one costs nobody an evening.
        rows = {row: StudyCounts(plan.trials(row)) for row in plan.study.sweep.rows()}
        stop: BaseException | None = None
        try:
            with progress_bar("playing" if plan.whole else "simulating", runs * len(rows)) as advance:
                conduct(((plan.trials(row), row_counts) for row, row_counts in rows.items()), seed, runs, crew, advance)
        except (KeyboardInterrupt, Hopeless, CrewLost) as reason:
            stop = reason
        except Halted as halt:
            row = next(row for row, row_counts in rows.items() if row_counts is halt.counts)
            failed = halt.failed
            again = f"This is run {halt.number}. To see it: {plan.command(halt.version, row, seed, halt.number)}"
            notes = [] if failed.unanswered else [again]
            error = RunError(_noted(plan, halt.version, failed, *notes))
            plan.study.recover(row, NeedsFact(error, failed.fact) if failed.fact else error)
            continue
        return {row: row_counts for row, row_counts in rows.items() if row_counts.runs}, stop


def _noted(plan: SimulationPlan, version: int, failed: FailedRun, *notes: str) -> Diagnostic:
    return attrs.evolve(failed.diagnostic, notes=(*failed.diagnostic.notes, *plan.version_note(version), *notes))


def _failures(plan: SimulationPlan, rows: _CountsByRow, seed: int) -> list[Diagnostic]:
    """One for each reason in each version, however many rows it strikes."""
    firsts: dict[tuple[int, Hashable], tuple[tuple[str, ...], Failures]] = {}
    totals = Counter[tuple[int, Hashable]]()
    for row, row_counts in rows.items():
        for version, counts in enumerate(row_counts.versions):
            for reason, failures in counts.failures.items():
                firsts.setdefault((version, reason), (row, failures))
                totals[version, reason] += failures.runs
    faults = []
    for (version, reason), (row, failures) in firsts.items():
        what = f"{counted(totals[version, reason], 'game')} {'ran past the limit' if reason is None else 'failed here'}"
        again = f"To see it: {plan.command(version, row, seed, failures.first)}"
        faults.append(_noted(plan, version, failures.failed, f"{what}; the first is number {failures.first}.", again))
    return faults


def _why(stop: BaseException | None) -> list[Diagnostic]:
    if isinstance(stop, Hopeless):
        message = "the study was given up, since over a tenth of its games fail"
        return [Diagnostic(message, fix="mend those first", code=Code.RUN_TIME)]
    return list(stop.diagnostics) if isinstance(stop, RulesError) else []


def _report(
    plan: SimulationPlan,
    rows: _CountsByRow,
    seed: int,
    runs: int,
    stop: BaseException | None,
    faults: Sequence[Diagnostic],
) -> None:
    study = plan.study
    findings = StudyResults(study.sweep.names, rows, plan.books, plan.whole, study.outcome_words)
    cautions = study.cautions(study.measure)
    if study.as_json:
        common: dict[str, Any] = {"seed": seed, "confidence": CONFIDENCE, "interrupted": stop is not None}
        common |= {"bots": plan.kinds} if plan.kinds else {}
        common |= {"errors": faults} if faults else {}
        study.emit({row: document(row_counts, plan.asked) for row, row_counts in rows.items()}, cautions, **common)
        return
    measures = next(iter(rows.values())).versions[0].measures
    if study.as_csv:
        study.show(cautions, *(sheet_table(findings, place) for place in range(len(measures))))
        return
    # A game opens with who won it and how long it took.
    places = sorted(range(len(measures)), key=lambda place: place < plan.asked and not measures[place].is_result)
    made = counted(sum(row_counts.runs for row_counts in rows.values()) if stop else runs, findings.noun)
    made += " before an interruption" if stop else ""
    remarks = *plan.remarks(), f"estimated from {made}", f"seed {seed}", f"{CONFIDENCE:.0%} intervals"
    titles = [
        study.title(*remarks, measure=measures[places[0]]),
        *(findings.measure(place).title for place in places[1:]),
    ]
    if study.in_words and len(plan.books) > 1:
        show_lines(*(comparison_lines(findings, place, title) for place, title in zip(places, titles, strict=True)))
        for caution in cautions:
            output.say(warning_text(caution))
    else:
        study.show(
            cautions, *(shown_table(findings, place, title) for place, title in zip(places, titles, strict=True))
        )


def _show(plan: SimulationPlan, seed: int, number: int) -> int:
    if plan.study.sweep.axes or not plan.study.in_words:
        raise click.UsageError("--show tells one run in words, so it takes no sweep, --json, --csv or --svg")
    faults, status = [], 0
    for version, trial in enumerate(plan.trials(())):
        if len(plan.books) > 1:
            output.say(f"Under {plan.books[version]}:", bold=True)
        finish = trial.play(seed, number, world := TracedWorld(trial.base))
        if reader.is_author() or isinstance(finish, FailedRun):
            lines = list(narrate(world.trace, trial.program.schema))
            (output.tell_last if isinstance(finish, FailedRun) and finish.endless else output.tell)(lines)
        else:
            session = Session.retracing(Start(trial.program, trial.base, trial.frame), world.trace)
            story = reader.narrator(session).story(pace=Pace.STORY if plan.whole else Pace.STEPS)
            story_output.tell(story, depth=plan.whole)
        if isinstance(finish, FailedRun):
            faults.append(_noted(plan, version, finish))
        elif isinstance(finish, RefusedRun):
            status = 1
        else:
            for measure, value in zip(trial.counted, finish, strict=True):
                shown = plan.studies[version].spoken(measure)
                output.say(f"{shown.title}: {shown.text(value)}", bold=True)
    if faults:
        raise RulesError(*faults)
    return status
