"""Running to the end with the rolls and answers of a command line, for `run` and `eval`."""

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.cli import asking
from rulesdsl.engine import errors
from rulesdsl.engine.events import Answered
from rulesdsl.engine.pauses import Decision, Draw, Fact, Roll, Selection
from rulesdsl.play.policy import Choices, Script
from rulesdsl.play.run import Run


def finish(run: Run, script: Script, choices: Choices) -> None:
    """Raises RunError."""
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


def seed_used(run: Run, script: Script, choices: Choices) -> int | None:
    """The seed, if anything was left to it."""
    asked = [event.pause for event in run.events() if isinstance(event, Answered) and not event.forced]
    rolled = script.rolls is None and any(isinstance(pause, Roll | Draw) for pause in asked)
    chose = choices.random and any(isinstance(pause, Decision | Selection) for pause in asked)
    return run.seed if rolled or chose else None


def with_seed(error: RulesError, seed: int | None) -> RulesError:
    """A run that went wrong can be repeated only if its seed is known."""
    if seed is None:
        return error
    note = f"`--seed {seed}` repeats this run."
    return RulesError(*(attrs.evolve(fault, notes=(*fault.notes, note)) for fault in error.diagnostics))
