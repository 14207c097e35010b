"""What `step` says between the player's lines: what has happened, the next question, and how the run came out."""

import functools

from rulesdsl.book.types import Plain
from rulesdsl.cli import output, reader, scripted_run
from rulesdsl.cli.repl.console import Console
from rulesdsl.cli.repl.loop import Quit, Repl, Turn, leave
from rulesdsl.cli.repl.prompts import Move, Prompt, prompt_for
from rulesdsl.cli.repl.step import start_questions
from rulesdsl.cli.repl.step.commands import COMMANDS, NEXT
from rulesdsl.cli.repl.step.stepper import NO_STEP, Stepper, UnfitScript
from rulesdsl.engine.pauses import AtStep
from rulesdsl.formats.typed_values import WordError
from rulesdsl.play.log.narration import heading
from rulesdsl.wording.english import in_english
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def converse(stepper: Stepper, console: Console) -> int:
    """Gives the exit status. Raises RulesError if the command line's rolls or answers do not fit."""
    repl = Repl(
        stepper,
        COMMANDS,
        lambda turn, completions: console.read(turn.line, completions, turn.prompt is not None),
        lambda: (len(stepper.earlier), reader.is_author()),
        UnfitScript,
    )
    try:
        stepper.go_on()
        while repl.take(_next_turn(repl, console.person)):
            pass
        if not console.person and isinstance(stepper.waiting, AtStep):
            stepper.pass_step(NO_STEP, heed_breaks=False)
            _report(stepper)
    except Quit:
        pass
    except UnfitScript:
        stepper.tell(last_only=True)
        raise
    return _leave(stepper)


def _next_turn(repl: Repl[Stepper], is_person: bool) -> Turn:
    stepper = repl.subject
    _report(stepper)
    prompt, indent = _prompt(stepper), stepper.indent
    if prompt:
        prompt.introduce(indent)
        return Turn(prompt.line(indent), prompt, indent=indent)
    if stepper.over:
        line = output.styled(reader.say(T.ENTER_TO_LEAVE) + " " if is_person else "end> ", dim=True)
        return Turn(line, None, leave, functools.partial(_too_late, repl), indent)
    line = indent + output.styled(reader.say(T.ENTER_FOR_NEXT) + " " if is_person else "step> ", dim=True)
    return Turn(line, None, lambda: NEXT.act(stepper, ""), functools.partial(_answer_ahead, repl), indent)


def _prompt(stepper: Stepper) -> Prompt[Move] | None:
    """The question that is waiting, if one is."""
    plan, now = stepper.plan, stepper.now
    if stepper.over or isinstance(stepper.waiting, AtStep):
        return None
    if question := stepper.question():
        return prompt_for(question).then(stepper.answer)
    voice = None if reader.is_author() else stepper.sayer().voice
    if now.signature is None:
        mapless = plan.table and not plan.setup.board
        flowcharts = start_questions.flowchart_prompt(plan.project, mapless, now.search, voice)
        return flowcharts.then(lambda choice, _: stepper.choose(choice))
    found, wanted = stepper.situation(), stepper.missing()
    assert wanted is not None
    names_units = plan.table and not plan.setup.units
    asked = start_questions.parameter_question(
        plan.program.schema, now.signature, found, wanted, names_units, stepper.situation, voice
    )
    return prompt_for(asked).then(lambda word, _: stepper.add_word(str(word)))


def _too_late(repl: Repl[Stepper], text: str) -> None:
    fix = repl.misspelt_command(text.removeprefix("/")) or reader.say(T.HELP_LISTS_COMMANDS)
    raise WordError(reader.say(T.NO_COMMAND_AND_OVER, typed=text[:60]), fix)


def _answer_ahead(repl: Repl[Stepper], text: str) -> None:
    """At a step, an answer to the next question goes on to that question. Otherwise nothing moves."""
    stepper = repl.subject
    pace = stepper.depth
    stepper.pass_step(NO_STEP, heed_breaks=False)
    prompt = _prompt(stepper)
    if prompt is None:
        stepper.undo(1)
        raise WordError(
            reader.say(T.NO_COMMAND, typed=text[:60]), repl.misspelt_command(text) or reader.say(T.HELP_LISTS_COMMANDS)
        )
    try:
        move = prompt.read(text)
    except WordError as error:
        stepper.undo(1)
        message = reader.say(T.NO_COMMAND_OR_ANSWER, typed=text[:60], question=prompt.text)
        reason = reader.statements([error.message, error.fix])
        raise WordError(message, repl.misspelt_command(text) or reason) from None
    stepper.tell()
    indent = stepper.indent
    prompt.introduce(indent)
    print(prompt.line(indent) + output.styled(text))
    stepper.set_pace(pace)
    move()


def _report(stepper: Stepper) -> None:
    """Tell what has happened since the last prompt, and how the run ended if it has."""
    session, now = stepper.session, stepper.now
    seed = stepper.plan.seed if now.seeded else None
    if now.error:
        stepper.tell(last_only=True)
        output.fail(scripted_run.with_seed(now.error, seed).diagnostics, False)
        return
    stepper.tell()
    if session and now.signature and stepper.over:
        scripted_run.summarise(session, now.signature.result is not Plain.NOTHING, seed)


def _leave(stepper: Stepper) -> int:
    session, now = stepper.session, stepper.now
    if now.error:
        return 2
    if session and stepper.over:
        scripted_run.check_all_used(session, now.script)
        return 0 if session.refused is None else 1
    prompt = _prompt(stepper)
    stopped = reader.say(T.STOPPED_BEFORE)
    if session and stepper.narrator:
        here = session.machine.chain()[0]
        place = in_english(heading(here)) if reader.is_author() else stepper.narrator.place(here)
        stopped = reader.say(T.STOPPED_IN, place=place)
    output.say()
    waiting = prompt and reader.say(T.WAITING_FOR, stopped=stopped, question=prompt.text)
    output.say(waiting or reader.say(Phrase.SENTENCE, text=stopped), bold=True)
    if session:
        scripted_run.list_changes(session, stepper.plan.seed if now.seeded else None)
    return 0
