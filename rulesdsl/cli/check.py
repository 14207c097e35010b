"""`rulesdsl check`."""

import click

from rulesdsl.base.diagnostics import Severity, errors_in
from rulesdsl.base.words import counted
from rulesdsl.cli import options, output
from rulesdsl.project.revisions import open_project
from rulesdsl.project.scenarios import scenario_faults


@click.command("check")
@options.book
@click.option("--table", is_flag=True, help="Also list the flowcharts that can be stepped with no map.")
@options.together(options.as_json, options.no_colour)
def command(book: str, table: bool, as_json: bool) -> int:
    """Find the faults in a rulebook and its scenarios."""
    project = open_project(book)
    diagnostics, checked = list(project.loaded.diagnostics), project.loaded.book
    mapless: dict[str, str | None] = {}
    if checked:
        usings = [(example.scenario or example.using, example.about) for example in checked.examples if example.using]
        told = {each.message for each in project.loaded.unread}
        diagnostics += [each for each in scenario_faults(checked.schema, usings) if each.message not in told]
        if table:
            from rulesdsl.analysis.mapless import map_needs

            mapless = map_needs(checked)
    errors = errors_in(diagnostics)
    warnings = [each for each in diagnostics if each.severity is Severity.WARNING]
    if as_json:
        found = {"errors": [each.to_json() for each in errors], "warnings": [each.to_json() for each in warnings]}
        steppable = [name for name, need in mapless.items() if need is None]
        needs = {name: need for name, need in mapless.items() if need}
        output.emit(found | ({"table": steppable, "needs_map": needs} if table else {}))
    else:
        output.diagnose(diagnostics)
        for name, need in mapless.items():
            output.say(f"{name}: {need or 'can be stepped with no map'}", dim=bool(need))
        summary = f"{book}: {counted(len(errors), 'error')}, {counted(len(warnings), 'warning')}"
        output.say(summary, fg="red" if errors else "green")
    return 1 if errors else 0
