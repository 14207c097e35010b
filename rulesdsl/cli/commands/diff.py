"""`rulesdsl diff`: compares two versions of a rulebook."""

import shutil
import sys
from collections.abc import Sequence

import attrs
import click

from rulesdsl.analysis.diff.behaviour.findings import Findings, Verdict
from rulesdsl.analysis.diff.comparison import Comparison, compare
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.source import Source
from rulesdsl.cli import options, output, reader
from rulesdsl.formats.text_files import read_source
from rulesdsl.project.other_versions import base_of, in_place
from rulesdsl.project.project import Project
from rulesdsl.project.revisions import open_project
from rulesdsl.render.diff.terminal import terminal_lines
from rulesdsl.render.errata.for_authors import authors_document, authors_page, warnings_of


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@click.option("--layer", "layers", multiple=True, metavar="LAYER", help="List its overrides whose base has changed.")
@click.option("--scenario", "scenarios", multiple=True, metavar="FILE", help="Also look for differences from here.")
@click.option("--effort", type=click.IntRange(1, 1_000_000), default=1, metavar="N", help="Search N times as long.")
@click.option("--at", metavar="PATH", help="For git difftool: OLD and NEW are partial copies, to be read at PATH.")
@click.option("--game", metavar="SAVE", help="Instead, name the first moment at which that game would have changed.")
@click.option("--all", "whole", is_flag=True, help="Cut no list short.")
@click.option("--markdown", "as_markdown", is_flag=True, help="Print an errata sheet for players.")
@click.option("--html", "as_html", is_flag=True, help="Print that sheet as one self-contained web page.")
@click.option("--notes", metavar="FILE", help="Put your own notes on the sheet: Markdown, headed by rule numbers.")
@click.option("--appendix", is_flag=True, help="End the sheet with the author's report: code, commands and impact.")
@reader.language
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
    notes: str | None,
    appendix: bool,
    as_json: bool,
) -> int:
    """Tell what changed between two versions, and its effect on play.

    Each is a BOOK, or REVISION:PATH for one in git. A layer on its own is compared with its base. The exit status
    is 0 only if the two are proved to play the same.
    """
    if as_markdown + as_html + as_json > 1:
        raise click.UsageError("give only one of --markdown, --html and --json")
    if (notes is not None or appendix) and not (as_markdown or as_html):
        raise click.UsageError("--notes and --appendix are for an errata sheet: add --markdown or --html")
    written_notes = None if notes is None else read_source(notes)
    before, after = _projects(old, new, at)
    if game is not None:
        if as_markdown or as_html or layers or scenarios:
            raise click.UsageError("--game goes with no other kind of report but --json")
        from rulesdsl.cli.saved_game_diff import report_turning  # only this needs all that plays a game

        return report_turning(game, before, after, Versions(before.book, after.book), as_json)
    if as_markdown or as_html:
        reader.take_up(after)
    for scenario in scenarios:
        after.scenario(scenario)  # a mistaken name is an error even if no search needs it
    comparison = compare(before, after, tuple(map(open_project, layers)), scenarios, effort, "`--effort`")
    if at is not None:  # no command line can name git's copies, and PATH is only one of the two versions
        comparison = _without_commands(comparison)
    if as_json:
        output.emit(authors_document(comparison))
    elif as_html or as_markdown:
        _print_sheet(comparison, written_notes, as_html, appendix, whole)
    else:
        screen = shutil.get_terminal_size() if sys.stdout.isatty() else None
        print("\n".join(terminal_lines(authors_page(comparison, whole=whole), output.styled, whole, screen)))
    return 0 if comparison.findings.verdict is Verdict.SAME else 1


def _without_commands(comparison: Comparison) -> Comparison:
    def bare(findings: Findings) -> Findings:
        return attrs.evolve(findings, witnesses=tuple(attrs.evolve(it, invocations=()) for it in findings.witnesses))

    groups = tuple(attrs.evolve(each, findings=each.findings and bare(each.findings)) for each in comparison.groups)
    return attrs.evolve(comparison, findings=bare(comparison.findings), groups=groups)


def _print_sheet(comparison: Comparison, notes: Source | None, as_html: bool, appendix: bool, whole: bool) -> None:
    from rulesdsl.render.errata.html import html
    from rulesdsl.render.errata.markdown import markdown
    from rulesdsl.render.errata.notes import with_notes
    from rulesdsl.render.errata.sheet import sheet_of

    sheet = sheet_of(comparison, reader.catalogue())
    sheet, unmatched = with_notes(sheet, notes) if notes else (sheet, [])
    report = authors_page(comparison, whole=whole or as_html, published=True) if appendix else None
    text = (html if as_html else markdown)(sheet, report and attrs.evolve(report, title="Appendix for authors"))
    sys.stdout.buffer.write(text.encode())  # a file is UTF-8 in any locale
    sys.stdout.flush()
    output.diagnose([*(each.warning for each in warnings_of(comparison)), *unmatched], sys.stderr)


def _projects(old: str, new: str | None, at: str | None) -> tuple[Project, Project]:
    if new is not None:
        return (open_project(old), open_project(new)) if at is None else in_place(old, new, at)
    if at is not None:
        raise click.UsageError("--at needs both OLD and NEW")
    layer = open_project(old)
    return base_of(layer), layer
