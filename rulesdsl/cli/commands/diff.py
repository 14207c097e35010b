"""`rulesdsl diff`: compares two versions of a rulebook."""

import sys
from collections.abc import Sequence

import attrs
import click

from rulesdsl.analysis.diff.behaviour.findings import Verdict
from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.cli import options, output
from rulesdsl.project.other_versions import base_of, in_place
from rulesdsl.project.project import Project
from rulesdsl.project.revisions import open_project
from rulesdsl.render.diff.html import html
from rulesdsl.render.diff.json_report import document
from rulesdsl.render.diff.markdown import markdown
from rulesdsl.render.diff.report import page_of
from rulesdsl.render.diff.terminal import terminal_lines


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@click.option("--layer", "layers", multiple=True, metavar="LAYER", help="List its overrides whose base has changed.")
@click.option("--scenario", "scenarios", multiple=True, metavar="FILE", help="Also look for differences from here.")
@click.option("--effort", type=click.IntRange(1, 1_000_000), default=1, metavar="N", help="Search N times as long.")
@click.option("--at", metavar="PATH", help="For git difftool: OLD and NEW are partial copies, to be read at PATH.")
@click.option("--game", metavar="SAVE", help="Instead, name the first moment at which that game would have changed.")
@click.option("--all", "whole", is_flag=True, help="Cut no list short.")
@click.option("--markdown", "as_markdown", is_flag=True, help="Print an errata sheet.")
@click.option("--html", "as_html", is_flag=True, help="Print one self-contained web page.")
@options.together(options.as_json, options.no_colour)
def command(
    old: str,
    new: str | None,
    layers: Sequence[str],
    scenarios: Sequence[str],
    effort: int,
    at: str | None,
    game: str | None,
    whole: bool,
    as_markdown: bool,
    as_html: bool,
    as_json: bool,
) -> int:
    """Tell what changed between two versions, and its effect on play.

    Each is a BOOK, or REVISION:PATH for one in git. A layer on its own is compared with its base. The exit status
    is 0 only if the two are proved to play the same.
    """
    if as_markdown + as_html + as_json > 1:
        raise click.UsageError("give only one of --markdown, --html and --json")
    before, after = _projects(old, new, at)
    if game is not None:
        if as_markdown or as_html or layers or scenarios:
            raise click.UsageError("--game goes with no other kind of report but --json")
        from rulesdsl.cli.saved_game_diff import report_turning  # only this needs all that plays a game

        return report_turning(game, before, after, Versions(before.book, after.book), as_json)
    for scenario in scenarios:
        after.scenario(scenario)  # a mistaken name is an error even if no search needs it
    comparison = compare(before, after, tuple(map(open_project, layers)), scenarios, effort, "`--effort`")
    errata, findings = comparison.errata, comparison.findings
    if at is not None:  # no command line can name git's copies, and PATH is only one of the two versions
        findings = attrs.evolve(findings, witnesses=tuple(attrs.evolve(w, invocations=()) for w in findings.witnesses))
    if as_json:
        output.emit(document(errata, findings))
    elif as_html or as_markdown:
        page = page_of(errata, findings, whole or as_html, published=True)
        text = html(page, after.passages.with_dropped(before.passages)) if as_html else markdown(page)
        sys.stdout.buffer.write(text.encode())  # a file is UTF-8 in any locale
    else:
        print("\n".join(terminal_lines(page_of(errata, findings, whole), output.styled, whole)))
    return 0 if findings.verdict is Verdict.SAME else 1


def _projects(old: str, new: str | None, at: str | None) -> tuple[Project, Project]:
    if new is not None:
        return (open_project(old), open_project(new)) if at is None else in_place(old, new, at)
    if at is not None:
        raise click.UsageError("--at needs both OLD and NEW")
    layer = open_project(old)
    return base_of(layer), layer
