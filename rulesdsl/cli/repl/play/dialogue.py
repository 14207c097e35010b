"""What `play` says between the players' lines: what has happened, and the question, put to whoever it is for."""

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.loop import Quit, Repl, Turn, leave
from rulesdsl.cli.repl.play import inspection
from rulesdsl.cli.repl.play.commands import COMMANDS
from rulesdsl.cli.repl.play.prompts import MOST_REFUSALS, prompt_of, refused_of
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.engine.pauses import Decision, Entry, Manual, Selection
from rulesdsl.formats.save_files import Unsaved
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.log import digest
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def converse(screen: Screen) -> None:
    """Until the players leave. Raises Quit, or RulesError if the game cannot go on without them."""
    game = screen.game
    repl = Repl(
        screen,
        COMMANDS,
        lambda turn, completions: screen.read(turn.line, completions),
        lambda: (game.now, screen.own_dice, reader.is_author()),
        Unsaved,
    )
    while True:
        screen.play_on()
        screen.tell()
        if game.waiting is None:
            repl.take(_conclusion(screen))
        elif not screen.hands_over or (viewer := screen.next_viewer()) == screen.viewer:
            repl.take(_question(screen))
        elif screen.viewer == PUBLIC:
            screen.hand_to(viewer)
        else:
            repl.take(_hand_over(screen, viewer))


def _conclusion(screen: Screen) -> Turn:
    if failure := digest.failure(screen.game):
        output.fail(failure.diagnostics, False)
    else:
        output.say()
        verdict = in_english(digest.verdict(screen.game) or "") if reader.is_author() else screen.narrator.verdict()
        story_output.line(verdict or "", bold=True)
    if not screen.people:
        raise Quit
    return Turn(output.styled(reader.say(T.LOOK_AROUND) + " ", dim=True), on_enter=leave)


def _hand_over(screen: Screen, side: str) -> Turn:
    words = reader.say(T.FOR_EVERYBODY) if side == PUBLIC else reader.say(T.MUST_PLAY, side=screen.side_name(side))
    line = output.styled(f"{words} ", bold=True)
    return Turn(line, on_enter=lambda: screen.hand_to(side))


def _question(screen: Screen) -> Turn:
    view, game = screen.view, screen.game
    prompt, request = prompt_of(screen), view.request()
    assert prompt is not None
    if screen.map_is_due():
        inspection.show_map(screen)
    if isinstance(request, Decision | Selection | Entry | Manual):
        output.say()
        if not reader.is_author():
            screen.head(screen.narrator.heading())
        elif phase := view.phase():
            output.say(f"[{' > '.join(phase)}]", fg="cyan")
    prompt.introduce("")
    if isinstance(request, Decision) and len(request.refused) > MOST_REFUSALS:
        names = [each.shown for each in refused_of(screen)]
        if reader.is_author():
            output.say(f"  not {listing(names, 'or', 6)}: `why` gives the reasons", dim=True)
        else:
            output.say("  " + reader.say(T.MORE_NOT_ALLOWED, count=len(names)), dim=True)

    def give(answer: Value | Absent, _: str) -> None:
        if answer is ABSENT:
            game.throw()
        else:
            game.answer(answer)

    return Turn(prompt.line(""), prompt.then(give), on_enter=lambda: None)  # Enter alone shows the question again
