"""`rulesdsl eval`: evaluates an expression."""

import click

from rulesdsl.base.limits import Limits
from rulesdsl.base.source import Source
from rulesdsl.cli import asking, options, output, scripted_run
from rulesdsl.engine.program import Mode
from rulesdsl.kernel.values import to_text
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.policies.scripted import Script, read_choices
from rulesdsl.play.start import start_expression
from rulesdsl.play.views import position
from rulesdsl.project.revisions import open_project


# Unknown options are let through, since an expression may start with a minus sign.
@click.command("eval", context_settings={"ignore_unknown_options": True})
@options.together(options.book, click.argument("expr"), options.settings, options.scenario, options.seed)
@options.together(options.rolls, options.answers, options.choose, options.choices)
@click.option("--explain", is_flag=True, help="Show the modifiers, table cells and steps behind the value.")
@options.together(options.limits, options.as_json, options.no_colour)
def command(
    book: str,
    expr: str,
    settings: tuple[str, ...],
    scenario: str | None,
    seed: int | None,
    rolls: list[str] | None,
    answers: list[str] | None,
    choose: tuple[str, ...],
    choices: str | None,
    explain: bool,
    limits: Limits,
    as_json: bool,
) -> int:
    """Work out an expression. A scenario's units go by their ids."""
    if stray := next((word for word in (expr, *settings) if word.startswith("--") and word[2:3].isalpha()), None):
        raise click.NoSuchOption(stray, ctx=click.get_current_context())
    project = open_project(book)
    project.caches_checked = True
    program = project.program(Mode(traced=True))
    found = asking.whole_situation(program.schema, None, project.scenario(scenario), settings)
    start = start_expression(project, program, Source("EXPR", expr), found.setup, limits)
    script, policy = Script(rolls, answers), read_choices(start.program, choose, choices == "random", flag="--choose")
    run, used = scripted_run.run_through(start, seed, script, policy, tells=explain and not as_json)
    if as_json:
        trace = list(position.trace(run.events())) if explain else None
        extras = {"refused": run.refused, "seed": used, "trace": trace}
        output.emit({"value": run.result} | {key: value for key, value in extras.items() if value is not None})
    else:
        if explain:
            output.tell(narrate(run.events(), project.schema))
        output.say(to_text(run.result) if run.refused is None else f"Refused: {run.refused}")
        if used is not None:
            click.echo(f"Seed: {used}", err=True)
    return 0 if run.refused is None else 1
