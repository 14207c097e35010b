"""The conversation: tell what has happened, put the question to whoever it is for, and act on the line typed."""

from collections.abc import Callable

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.words import did_you_mean, listing
from rulesdsl.book.types import Plain, without_none
from rulesdsl.cli import output
from rulesdsl.cli.playing import looking
from rulesdsl.cli.playing.commands import COMMANDS, Command, find_command
from rulesdsl.cli.playing.prompts import MOST_REFUSALS, prompt_of
from rulesdsl.cli.playing.sitting import Quit, Sitting
from rulesdsl.cli.stepper.questions import Prompt
from rulesdsl.engine.pauses import Decision, Entry, Manual, Selection
from rulesdsl.formats.saves_on_disk import Unsaved
from rulesdsl.formats.words import WordError
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play import story
from rulesdsl.play.answers import option_word
from rulesdsl.play.views import PUBLIC

_NAMES = [command.name for command in COMMANDS]


def converse(sitting: Sitting) -> None:
    """Until the players leave. Raises Quit, or RulesError if the game cannot go on without them."""
    game = sitting.game
    while True:
        sitting.play_on()
        sitting.tell()
        if game.waiting is None:
            _conclude(sitting)
        elif sitting.hands_over and (viewer := sitting.next_viewer()) != sitting.viewer:
            _hand_over(sitting, viewer)
        else:
            _ask(sitting)


def _conclude(sitting: Sitting) -> None:
    if failure := story.failure(sitting.game):
        output.fail(failure.diagnostics, False)
    else:
        output.say()
        output.say(story.verdict(sitting.game) or "", bold=True, fg="green")
    if not sitting.people:
        raise Quit

    def leave() -> None:
        raise Quit

    _take_lines(sitting, output.styled("(Enter to leave, or look around, or undo) ", dim=True), None, leave)


def _hand_over(sitting: Sitting, side: str) -> None:
    if sitting.viewer == PUBLIC:
        sitting.hand_to(side)
    else:
        who = "The next step is for everybody" if side == PUBLIC else f"Now {side} must play"
        line = output.styled(f"{who}. Press Enter to clear the screen ", bold=True)
        _take_lines(sitting, line, None, lambda: sitting.hand_to(side))


def _ask(sitting: Sitting) -> None:
    view = sitting.view
    prompt, pause = prompt_of(view), view.question()
    assert prompt is not None
    if sitting.map_is_due():
        looking.show_map(view)
    if isinstance(pause, Decision | Selection | Entry | Manual):
        output.say()
        if phase := view.phase():
            output.say(f"[{' > '.join(phase)}]", fg="cyan")
    prompt.introduce("")
    if isinstance(pause, Decision) and len(pause.refused) > MOST_REFUSALS:
        names = listing((option_word(option) for option, _ in pause.refused), "or", 6)
        output.say(f"  not {names}: `why` gives the reasons", dim=True)
    _take_lines(sitting, prompt.line(""), prompt, lambda: None)


def _take_lines(
    sitting: Sitting, line: str, prompt: Prompt[Value | Absent] | None, on_enter: Callable[[], None]
) -> None:
    """Read lines until one changes something, or Enter is pressed where it is no answer."""
    game = sitting.game
    before = game.now, sitting.own_dice
    while (game.now, sitting.own_dice) == before:
        text = sitting.read(line, lambda typed: _completions(sitting, prompt, typed))
        try:
            if not _obey(sitting, prompt, text):
                on_enter()
                return
        except WordError as error:
            slip = "" if "did you mean" in error.fix else did_you_mean(text.partition(" ")[0], _NAMES)
            _complain(error.message, slip or error.fix)
        except Unsaved:
            raise
        except RulesError as error:
            for diagnostic in error.diagnostics:
                _complain(diagnostic.message, diagnostic.fix)


def _obey(sitting: Sitting, prompt: Prompt[Value | Absent] | None, text: str) -> bool:
    """False for an empty line that answers nothing. Raises WordError or RulesError."""
    word, _, argument = text.removeprefix("/").partition(" ")
    command, argument = find_command(word), argument.strip()
    if command and (text.startswith("/") or _is_meant(sitting, prompt, command, text)):
        command.act(sitting, argument)
        return True
    if prompt is None:
        if text:
            raise WordError(f"`{text[:60]}` is not a command", "`help` lists them")
        return False
    try:
        answer = prompt.read(text)
    except WordError:
        if text:
            raise
        return False
    if answer is ABSENT:
        sitting.game.throw()
    else:
        sitting.game.answer(answer)
    return True


def _is_meant(sitting: Sitting, prompt: Prompt[Value | Absent] | None, command: Command, text: str) -> bool:
    """A listed option outranks a command, and so does free text that only starts like one."""
    pause = sitting.game.waiting if prompt else None
    free_text = isinstance(pause, Entry | Manual) and without_none(pause.type) is Plain.TEXT
    if " " in text and (free_text or not command.argument):
        return False
    return not (prompt and text in prompt.words)


def _completions(sitting: Sitting, prompt: Prompt[Value | Absent] | None, typed: str) -> list[str]:
    words, answers = typed.removeprefix("/").split(), prompt.words if prompt else ()
    if words and (command := find_command(words[0])) and command.argument:
        return [*answers] if words == ["always"] else list(command.completions(sitting))
    return [*answers, *(() if words else _NAMES)]


def _complain(message: str, fix: str) -> None:
    output.say("! " + "; ".join(filter(None, [message, fix])), fg="red")
