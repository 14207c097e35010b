"""`rulesdsl check`: reports a rulebook's errors and warnings."""

import click

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Diagnostic, Severity, errors_in
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Span
from rulesdsl.cli import options, output
from rulesdsl.project.project import Project
from rulesdsl.project.prose import prose_faults
from rulesdsl.project.revisions import open_project


@click.command("check")
@options.book
@click.option("--table", is_flag=True, help="Also list the flowcharts that can be stepped with no map.")
@click.option("--words", is_flag=True, help="Also list what a player could still be shown as code.")
@options.together(options.as_json, options.no_colour)
def command(book: str, table: bool, words: bool, as_json: bool) -> int:
    """Find the faults in a rulebook, its scenarios and its prose."""
    project = open_project(book)
    heard: list[Diagnostic] = []
    with reader_warnings.listening(heard.append):
        diagnostics = list(dict.fromkeys([*_faults(project), *heard]))
    mapless: dict[str, str | None] = {}
    if table and project.loaded.book:
        from rulesdsl.analysis.map_needs import map_needs

        mapless = map_needs(project.book)
    errors = errors_in(diagnostics)
    warnings = [each for each in diagnostics if each.severity is Severity.WARNING]
    unworded = _unworded(project) if words and not errors else []
    if as_json:
        found = {"errors": errors, "warnings": warnings, **({"words": unworded} if words else {})}
        steppable = [name for name, need in mapless.items() if need is None]
        needs = {name: need for name, need in mapless.items() if need}
        output.emit(found | ({"table": steppable, "needs_map": needs} if table else {}))
    else:
        output.diagnose(diagnostics)
        for name, need in mapless.items():
            output.say(f"{name}: {need or 'can be stepped with no map'}", dim=bool(need))
        for each in unworded:
            print(output.styled(f"{each['subject']}: {each['why']}") + output.styled(f"  {each['place']}", dim=True))
            output.say(f"  fix: {each['fix']}", dim=True)
        summary = f"{book}: {counted(len(errors), 'error')}, {counted(len(warnings), 'warning')}"
        if words and not errors:
            summary += f", {counted(len(unworded), 'thing')} that a player could be shown as code"
        output.say(summary, fg="red" if errors else "green")
    return 1 if errors else 0


def _unworded(project: Project) -> list[dict[str, str]]:
    from rulesdsl.analysis.unworded import unworded

    scenarios = {name: project.scenario(name) for name in project.schema.scenarios}
    return [
        {"subject": each.subject, "why": each.why, "fix": each.fix, "place": _place(each.span)}
        for each in unworded(project.book, scenarios)
    ]


def _place(span: Span | None) -> str:
    return f"{span.source.name}:{span.line}" if span else ""


def _faults(project: Project) -> list[Diagnostic]:
    loaded = project.loaded
    if loaded.book is None:
        return list(loaded.diagnostics)
    in_scenarios = loaded.scenario_faults(project.files)
    in_prose = prose_faults(project.passages, loaded.order.layers or ())
    return [*loaded.diagnostics, *in_scenarios, *in_prose, *project.translations.faults()]
