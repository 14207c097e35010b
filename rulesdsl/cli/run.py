"""`rulesdsl run`."""

import click

from rulesdsl.base.limits import Limits
from rulesdsl.book.types import Plain
from rulesdsl.cli import asking, options, output, running
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.program import Mode
from rulesdsl.kernel.values import to_text
from rulesdsl.play import position
from rulesdsl.play.narration import change_text, narrate
from rulesdsl.play.policy import Script, read_choices
from rulesdsl.play.run import Run
from rulesdsl.project.project import Project

_LAST_EVENTS = 30  # shown before an error


@click.command("run")
@options.together(options.book, click.argument("flow"), options.settings, options.scenario, options.seed)
@options.together(options.rolls, options.answers, options.choose, options.choices)
@options.together(options.limits, options.as_json, options.no_colour)
def command(
    book: str,
    flow: str,
    settings: tuple[str, ...],
    scenario: str | None,
    seed: int | None,
    rolls: list[str] | None,
    answers: list[str] | None,
    choose: tuple[str, ...],
    choices: str | None,
    limits: Limits,
    as_json: bool,
) -> int:
    """Run a flowchart to its end, and show each step."""
    project = Project(book)
    program = project.program(Mode(traced=True))
    signature = project.flowchart(flow)
    found = asking.whole_situation(program.schema, signature, project.scenario(scenario), settings)
    script, policy = Script(rolls, answers), read_choices(program, choose, choices == "random")
    run = Run(program, program.start(found.setup, limits), program.entry(signature.name, found.arguments), seed)
    try:
        running.finish(run, script, policy)
    except RunError as error:
        if not as_json:
            output.tell(list(narrate(run.events(), program.schema))[-_LAST_EVENTS:])
        raise running.with_seed(error, running.seed_used(run, script, policy)) from None
    used = running.seed_used(run, script, policy)
    if as_json:
        ending = {"result": run.result} | ({} if run.refused is None else {"refused": run.refused})
        world = {"units": run.units, "state": run.state, "markers": position.map_markers(run.world)}
        output.emit({**ending, **world, "seed": used, "trace": run.trace})
    else:
        output.tell(narrate(run.events(), program.schema))
        summarise(run, signature.result is not Plain.NOTHING)
        if used is not None:
            output.say(f"Seed: {used}", dim=True)
    return 0 if run.refused is None else 1


def summarise(run: Run, has_result: bool) -> None:
    output.say()
    if run.refused is not None:
        output.say(f"Refused: {run.refused}", fg="red", bold=True)
    elif has_result:
        output.say(f"Result: {to_text(run.result)}", bold=True)
    changes = [change_text(*change) for change in run.changes()]
    output.say("What changed:" if changes else "Nothing changed.", bold=bool(changes))
    for change in changes:
        output.say(f"  {change}")
