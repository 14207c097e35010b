"""`rulesdsl test`: runs a rulebook's examples."""

from typing import Any

import click

from rulesdsl.analysis.examples import CoverageGap, ExampleResult, Report, run_examples
from rulesdsl.base.diagnostics import RulesError, errors_in
from rulesdsl.base.limits import Limits
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.cli import options, output
from rulesdsl.project.revisions import open_project


@click.command("test")
@options.book
@click.option("--inherited", is_flag=True, help="Also run the examples of the rulebooks that it extends.")
@click.option("--only", default="", metavar="TEXT", help="Only examples with this in their title, or citing it.")
@click.option("--coverage", is_flag=True, help="List the steps, branches, rows and lines that no example reaches.")
@options.together(options.limits, options.as_json, options.no_colour)
def command(book: str, inherited: bool, only: str, coverage: bool, limits: Limits, as_json: bool) -> int:
    """Run a rulebook's examples."""
    project = open_project(book)
    if project.loaded.unread:  # the examples that name those scenarios' units are left out of the book
        raise RulesError(*errors_in(project.loaded.diagnostics))
    report = run_examples(project, inherited, limits, only)
    if as_json:
        output.emit(_document(report, coverage))
    else:
        _print(report, coverage)
    return 1 if report.failed else 0


def _document(report: Report, coverage: bool) -> dict[str, Any]:
    document = {
        "passed": len(report.outcomes) - len(report.failed),
        "failed": len(report.failed),
        "cited": report.cited,
        "failures": [
            {"example": outcome.example.about.title, **output.plain(failure)}
            for outcome in report.failed
            for failure in outcome.failures
        ],
        "retired": [
            {"example": example.about.title, "by": retired.about.layer, "reason": retired.reason}
            for example in report.retired
            if (retired := example.retired)
        ],
    }
    gaps = {"coverable": len(report.coverable), "unreached": [_gap(gap) for gap in report.gaps()]} if coverage else {}
    return document | gaps


def _gap(gap: CoverageGap) -> dict[str, Any]:
    span = gap.site.span
    place = {"file": span and span.source.name, "line": span and span.line}
    return {"kind": gap.site.role, "name": gap.site.name, **place, "reason": gap.excuse or None}


def _name(outcome: ExampleResult) -> str:
    about = outcome.example.about
    return str(about) or f"the example at {about.span}"


def _print(report: Report, coverage: bool) -> None:
    for example in report.retired:
        assert example.retired is not None
        output.say(f"retired by {example.retired.about.layer}: {example.about}: {example.retired.reason}", dim=True)
    for outcome in report.failed:
        output.say(f"FAILED {_name(outcome)}", fg="red", bold=True)
        output.diagnose(outcome.failures)
    if coverage:
        gaps = report.gaps()
        for gap in gaps:
            span = gap.site.span
            what = f"unreached, since {gap.excuse}" if gap.excuse else "not reached"
            output.say(f"{span}: {gap.site.role} of `{gap.site.name}` {what}", dim=bool(gap.excuse))
        reached, excused = len(report.coverable) - len(gaps), sum(bool(gap.excuse) for gap in gaps)
        output.say(f"{reached} of {len(report.coverable)} places reached; {excused} more have a stated reason")
    passed = len(report.outcomes) - len(report.failed)
    summary = f"{counted(passed, 'example')} passed, {len(report.failed)} failed"
    if report.retired:
        summary += f", {len(report.retired)} retired"
    output.say(
        f"{summary}; {counted(len(report.cited), 'rule')} cited and reached", fg="red" if report.failed else "green"
    )
