"""Running to the end with the rolls and answers of a command line, and saying how a run came out."""

from collections.abc import Iterable

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.cli import asking, output
from rulesdsl.engine import errors
from rulesdsl.engine.events import Answered, Event
from rulesdsl.engine.pauses import Decision, Draw, Fact, Frame, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import Start
from rulesdsl.kernel.values import to_text
from rulesdsl.play.narration import change_text, narrate
from rulesdsl.play.policy import Choices, Script
from rulesdsl.play.run import Mishap, Run


def run_through(
    program: Program, start: Start, frame: Frame, seed: int | None, script: Script, choices: Choices, tells: bool
) -> tuple[Run, int | None]:
    """A finished run, and its seed if anything was left to that. Raises RulesError, and `tells` what led to it."""
    run = None
    try:
        run = Run(program, start, frame, seed)
        _finish(run, script, choices)
    except errors.RunError as error:
        events = [*(run.events() if run else ()), *(error.events if isinstance(error, Mishap) else ())]
        if tells:
            output.tell_last(list(narrate(events, program.schema)))
        raise with_seed(error, run.seed if run and _left_to_seed(events, script, choices) else None) from None
    return run, run.seed if _left_to_seed(run.events(), script, choices) else None


def _finish(run: Run, script: Script, choices: Choices) -> None:
    run.finish(script, choices)
    while isinstance(fact := run.waiting, Fact):
        if not asking.at_terminal():
            raise run.machine.error(errors.unanswered(fact))
        try:
            run.answer(asking.ask_fact(fact))
        except errors.RunError:
            raise
        except RulesError as error:
            asking.complain(error)
        run.finish(script, choices)
    if run.refused is None and (leftover := script.leftover()):
        raise errors.located(leftover, [step] if (step := run.last_step()) else [])


def _left_to_seed(events: Iterable[Event], script: Script, choices: Choices) -> bool:
    asked = [event.pause for event in events if isinstance(event, Answered) and not event.forced]
    rolled = script.rolls is None and any(isinstance(pause, Roll | Draw) for pause in asked)
    chose = choices.random and any(isinstance(pause, Decision | Selection) for pause in asked)
    return rolled or chose


def with_seed(error: RulesError, seed: int | None) -> RulesError:
    """A run that went wrong can be repeated only if its seed is known."""
    if seed is None:
        return error
    note = f"`--seed {seed}` repeats this run."
    return RulesError(*(attrs.evolve(fault, notes=(*fault.notes, note)) for fault in error.diagnostics))


def summarise(run: Run, has_result: bool, seed: int | None) -> None:
    output.say()
    if run.refused is not None:
        output.say(f"Refused: {run.refused}", fg="red", bold=True)
    elif has_result:
        output.say(f"Result: {to_text(run.result)}", bold=True)
    list_changes(run, seed)


def list_changes(run: Run, seed: int | None) -> None:
    changes = [change_text(*change) for change in run.changes()]
    output.say("What changed:" if changes else "Nothing changed.", bold=bool(changes))
    for change in changes:
        output.say(f"  {change}")
    if seed is not None:
        output.say(f"Seed: {seed}", dim=True)
