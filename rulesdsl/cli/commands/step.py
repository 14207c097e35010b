"""`rulesdsl step`: steps through a flowchart at the terminal."""

import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.cli import options, output, reader
from rulesdsl.cli.repl.opening import open_console
from rulesdsl.cli.repl.step.breaks import Breaks
from rulesdsl.cli.repl.step.dialogue import converse
from rulesdsl.cli.repl.step.stepper import EVERY_STEP, NO_STEP, Bookmark, StepOptions, Stepper
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.program import Mode
from rulesdsl.play.policies.scripted import Script, read_choices
from rulesdsl.project.revisions import open_project
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


@click.command("step")
@options.together(options.book, click.argument("flow", required=False), options.settings, options.scenario)
@click.option("--table", is_flag=True, help="Ask for whatever was not given, even with a scenario or from a pipe.")
@click.option("--break", "stops", multiple=True, metavar="STEP", help="Run on to that step, and always stop there.")
@options.together(options.seed, options.rolls, options.answers, options.choose, options.choices)
@options.together(options.limits, reader.options, options.no_colour)
def command(
    book: str,
    flow: str | None,
    settings: tuple[str, ...],
    scenario: str | None,
    table: bool,
    stops: tuple[str, ...],
    seed: int | None,
    rolls: list[str] | None,
    answers: list[str] | None,
    choose: tuple[str, ...],
    choices: str | None,
    limits: Limits,
) -> int:
    """Walk through a flowchart, with your own dice.

    With no scenario, you are asked for what the rules read. With no FLOW, you pick one from a list. Type `help` at
    any prompt.
    """
    if flow and "=" in flow:
        settings, flow = (flow, *settings), None
    project = reader.take_up(open_project(book))
    program = project.program(Mode(traced=True, table=table or scenario is None))
    signature = None if flow is None else project.flowchart(flow)
    if not project.flowcharts():
        raise RulesError(
            Diagnostic("the rulebook has no flowchart to step through", fix="`rulesdsl eval` reads the rest")
        )
    breaks = Breaks(program)
    for step in stops:
        breaks.add(step)
    console = open_console()
    plan = StepOptions(
        project=project,
        program=program,
        setup=project.scenario(scenario),
        choices=read_choices(
            program, choose, choices == "random", (project, signature.name) if signature else None, "--choose"
        ),
        limits=limits,
        seed=fresh_seed() if seed is None else seed,
        assumes=not (console.person or table),
        for_person=console.person,
    )
    first = Bookmark(
        signature=signature, words=settings, script=Script(rolls, answers), pace=NO_STEP if stops else EVERY_STEP
    )
    stepper = Stepper(plan, breaks, first)
    stepper.situation()  # so that a word at fault is reported before anything else is printed
    layer = program.schema.layers[-1]
    title = reader.title(layer)
    output.say(reader.say(T.STEP_WELCOME, title=title) if console.person else title, dim=True)
    reader.credit()
    return converse(stepper, console)
