"""The conversation: show where the session stands, read a line, and decide whether it is an answer or a command."""

from collections.abc import Callable, Iterator

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.words import did_you_mean
from rulesdsl.book.types import Plain
from rulesdsl.cli import output, running
from rulesdsl.cli.stepper import opening
from rulesdsl.cli.stepper.commands import COMMANDS, NEXT, QUIT, Command, Quit, find_command
from rulesdsl.cli.stepper.console import Console
from rulesdsl.cli.stepper.questions import Answer, Prompt, prompt_for
from rulesdsl.cli.stepper.session import NO_STEP, Misgiven, Session
from rulesdsl.engine import errors
from rulesdsl.engine.pauses import AtStep
from rulesdsl.formats.words import WordError
from rulesdsl.play.narration import heading

Move = Callable[[], None]

_NAMES = [command.name for command in COMMANDS]


def converse(session: Session, console: Console) -> int:
    """Gives the exit status. Raises RulesError if the command line's rolls or answers do not fit."""
    try:
        session.go_on()
        while _take_turn(session, console):
            pass
        if not console.person and isinstance(session.waiting, AtStep):
            session.pass_step(NO_STEP, heed_breaks=False)
            _report(session)
    except Quit:
        pass
    except Misgiven:
        output.tell_last(session.take_lines())
        raise
    return _leave(session)


def _take_turn(session: Session, console: Console) -> bool:
    """Read lines until one moves the session. False if the input ends first."""
    _report(session)
    prompt, indent = _prompt(session), output.indentation(2 * session.now.indent)
    if prompt:
        prompt.introduce(indent)
    line = prompt.line(indent) if prompt else _bare_prompt(session, console, indent)
    place = len(session.earlier)
    while len(session.earlier) == place:
        text = console.read(line, lambda typed: _completions(session, prompt, typed), prompt is not None)
        if text is None:
            return False
        try:
            _interpret(session, prompt, text)()
        except Misgiven:
            raise
        except WordError as error:
            _complain(Diagnostic(error.message, fix=error.fix), indent)
        except RulesError as error:
            for diagnostic in error.diagnostics:
                _complain(diagnostic, indent)
    return True


def _prompt(session: Session) -> Prompt[Move] | None:
    """The question that is waiting, if one is. Reading an answer to it changes nothing until the move is made."""
    plan, now, run, pause = session.plan, session.now, session.run, session.waiting
    if session.over or isinstance(pause, AtStep):
        return None
    if run and pause:
        return _moving(prompt_for(pause, run.world), session.answer)
    if now.signature is None:
        flowcharts = opening.flowchart_prompt(plan.project, plan.table and not plan.setup.board, now.search)
        return _moving(flowcharts, lambda choice, _: session.choose(choice))
    found, wanted = session.situation(), session.missing()
    assert wanted is not None
    names_units = plan.table and not plan.setup.units
    asked = opening.parameter_prompt(plan.program.schema, now.signature, found, wanted, names_units, session.situation)
    return _moving(asked, lambda word, _: session.add_word(word))


def _moving(prompt: Prompt[Answer], give: Callable[[Answer, str], None]) -> Prompt[Move]:
    def read(text: str) -> Move:
        answer = prompt.read(text)
        return lambda: give(answer, text)

    return Prompt(prompt.text, read, prompt.hint, prompt.menu, prompt.words, prompt.cites, prompt.searches)


def _bare_prompt(session: Session, console: Console, indent: str) -> str:
    if session.over:
        return output.styled("(undo, or Enter to leave) " if console.person else "end> ", dim=True)
    return indent + output.styled("(Enter for next, or help) " if console.person else "step> ", dim=True)


def _interpret(session: Session, prompt: Prompt[Move] | None, text: str) -> Move:
    """Raises WordError if the text means nothing here."""
    word, _, argument = text.removeprefix("/").partition(" ")
    command, argument = find_command(word), argument.strip()
    if command and (command.argument or not argument):
        obey = _obeying(session, command, argument)
        try:
            return prompt.read(text) if prompt and _may_answer(prompt, command, text) else obey
        except WordError:
            return obey
    if prompt:
        return _answering(prompt, text)
    if not text:
        return _obeying(session, QUIT if session.over else NEXT, "")
    if session.over:
        raise WordError(f"`{text[:60]}` is not a command, and the run is over", _command_fix(word))
    return lambda: _answer_ahead(session, text)


def _may_answer(prompt: Prompt[Move], command: Command, text: str) -> bool:
    """A listed option outranks a command, and any other answer its abbreviation. A search outranks nothing."""
    return text in prompt.words or (text.partition(" ")[0] == command.short and not prompt.searches)


def _obeying(session: Session, command: Command, argument: str) -> Move:
    return lambda: command.act(session, argument)


def _answering(prompt: Prompt[Move], text: str) -> Move:
    try:
        return prompt.read(text)
    except WordError as error:
        slip = "" if "did you mean" in error.fix else did_you_mean(text.partition(" ")[0], _NAMES)
        raise WordError(error.message, slip or error.fix) from None


def _command_fix(word: str) -> str:
    return did_you_mean(word, _NAMES) or "`help` lists the commands"


def _answer_ahead(session: Session, text: str) -> None:
    """At a step, an answer to the next question goes on to that question. Otherwise nothing moves."""
    pace = session.depth
    session.pass_step(NO_STEP, heed_breaks=False)
    prompt = _prompt(session)
    try:
        if prompt is None:
            raise WordError(f"`{text[:60]}` is not a command")
        move = prompt.read(text)
    except WordError as error:
        session.undo(1)
        message = f'`{text[:60]}` is no command, and no answer to the next question, "{prompt.text}"' if prompt else ""
        slip = did_you_mean(text.partition(" ")[0], _NAMES)
        reason = "; ".join(filter(None, [error.message, error.fix])) if prompt else "`help` lists the commands"
        raise WordError(message or error.message, slip or reason) from None
    output.tell(session.take_lines())
    indent = output.indentation(2 * session.now.indent)
    prompt.introduce(indent)
    print(prompt.line(indent) + output.styled(text))
    session.set_pace(pace)
    move()


def _completions(session: Session, prompt: Prompt[Move] | None, typed: str) -> Iterator[str]:
    words = typed.removeprefix("/").split()
    if words and (command := find_command(words[0])) and command.argument:
        yield from command.completions(session)
        return
    yield from prompt.words if prompt else ()
    yield from () if words else _NAMES


def _complain(diagnostic: Diagnostic, indent: str) -> None:
    output.say(f"{indent}! " + "; ".join(filter(None, [diagnostic.message, diagnostic.fix])), fg="red")


def _report(session: Session) -> None:
    """Tell what has happened since the last prompt, and how the run ended if it has."""
    run, now = session.run, session.now
    if now.error:
        output.tell_last(session.take_lines())
        output.fail(running.with_seed(now.error, session.plan.seed if now.seeded else None).diagnostics, False)
        return
    output.tell(session.take_lines())
    if run and now.signature and session.over:
        running.summarise(run, now.signature.result is not Plain.NOTHING, run.seed if now.seeded else None)


def _leave(session: Session) -> int:
    run, now = session.run, session.now
    if now.error:
        return 2
    if run and session.over:
        if run.refused is None and (leftover := now.script.leftover()):
            raise errors.located(leftover, [step] if (step := run.last_step()) else [])
        return 0 if run.refused is None else 1
    prompt = _prompt(session)
    place = f"in {heading(run.machine.chain()[0])}" if run else "before the start"
    output.say()
    output.say(f"Stopped {place}" + (f", waiting for: {prompt.text}" if prompt else "."), bold=True)
    if run:
        running.list_changes(run, run.seed if now.seeded else None)
    return 0
