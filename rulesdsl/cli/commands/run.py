"""`rulesdsl run`: runs a flowchart to its end."""

import click

from rulesdsl.base.limits import Limits
from rulesdsl.book.types import Plain
from rulesdsl.cli import asking, options, output, reader, scripted_run, story_output
from rulesdsl.engine.program import Mode
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.policies.scripted import Script, read_choices
from rulesdsl.play.start import start_flowchart
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.views import position
from rulesdsl.project.revisions import open_project


@click.command("run")
@options.together(options.book, click.argument("flow"), options.settings, options.scenario, options.seed)
@options.together(options.rolls, options.answers, options.choose, options.choices)
@options.together(options.limits, reader.options, options.as_json, options.no_colour)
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
    project = reader.take_up(open_project(book))
    program = project.program(Mode(traced=True))
    signature = project.flowchart(flow)
    found = asking.whole_situation(program.schema, signature, project.scenario(scenario), settings)
    script = Script(rolls, answers)
    policy = read_choices(program, choose, choices == "random", (project, signature.name), "--choose")
    start = start_flowchart(program, signature, found, limits)
    run, used = scripted_run.run_through(start, seed, script, policy, tells=not as_json)
    if as_json:
        ending = {"result": run.result} | ({} if run.refused is None else {"refused": run.refused})
        world = {"units": position.units(run.world), "state": position.state(run.world)}
        trace = list(position.trace(run.events()))
        told = reader.narrator(run).ending()
        words = {"happened": told.happened, "on_the_table": told.on_the_table}
        output.emit(
            {**ending, **world, "markers": position.map_markers(run.world), "seed": used, "trace": trace, **words}
        )
    else:
        if reader.is_author():
            output.tell(narrate(run.events(), program.schema))
        else:
            story_output.tell(reader.narrator(run).story(pace=Pace.STEPS))
        scripted_run.summarise(run, signature.result is not Plain.NOTHING, used)
    return 0 if run.refused is None else 1
