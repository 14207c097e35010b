"""Running to the end with the rolls and answers of a command line, and saying how a run came out."""

from collections.abc import Iterable

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.cli import asking, output, reader, story_output
from rulesdsl.engine import errors
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.events import Answered, Event
from rulesdsl.engine.pauses import Decision, Draw, Fact, Roll, Selection
from rulesdsl.engine.program import Start
from rulesdsl.kernel.values import to_text
from rulesdsl.play.log.narration import change, narrate
from rulesdsl.play.policies.scripted import Choices, Script, finish
from rulesdsl.play.questions.question import question_for
from rulesdsl.play.session import Session
from rulesdsl.wording.english import in_english
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def run_through(
    start: Start, seed: int | None, script: Script, choices: Choices, tells: bool
) -> tuple[Session, int | None]:
    """A finished run, and its seed if anything was left to that. Raises RulesError, and `tells` what led to it."""
    seed = fresh_seed() if seed is None else seed
    session = Session(start, seed)
    try:
        _finish(session, script, choices)
    except errors.RunError as error:
        if tells and not reader.is_author():
            narrator = reader.narrator(session)
            story_output.tell_last(narrator, narrator.chronicle.seen)
        elif tells:
            output.tell_last(list(narrate(session.events(), start.program.schema)))
        raise with_seed(error, seed if _left_to_seed(session.events(), script, choices) else None) from None
    return session, seed if _left_to_seed(session.events(), script, choices) else None


def _finish(session: Session, script: Script, choices: Choices) -> None:
    finish(session, script, choices)
    while isinstance(fact := session.waiting, Fact):
        if not asking.at_terminal():
            raise session.machine.error(errors.unanswered(fact))
        session.answer(
            asking.answer_to(
                question_for(fact, session.world) if reader.is_author() else reader.narrator(session).question_for(fact)
            )
        )
        finish(session, script, choices)
    check_all_used(session, script)


def check_all_used(session: Session, script: Script) -> None:
    """Raises RunError if a run has come to its end with rolls or answers left over."""
    if session.refused is None and (leftover := script.leftover()):
        raise errors.located(leftover, [step] if (step := session.last_step()) else [])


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


def summarise(session: Session, has_result: bool, seed: int | None) -> None:
    output.say()
    if reader.is_author() and session.refused is not None:
        output.say(f"Refused: {session.refused}", fg="red", bold=True)
    elif reader.is_author() and has_result:
        output.say(f"Result: {to_text(session.result)}", bold=True)
    list_changes(session, seed)


def list_changes(session: Session, seed: int | None) -> None:
    if reader.is_author():
        changes = [in_english(change(*each)) for each in session.changes()]
        output.say("What changed:" if changes else "Nothing changed.", bold=bool(changes))
        for text in changes:
            output.say(f"  {text}")
    else:
        narrator = reader.narrator(session)
        story_output.conclude(narrator.ending(), narrator.voice)
    if seed is not None:
        output.say(reader.say(T.SEED, seed=seed), dim=True)
