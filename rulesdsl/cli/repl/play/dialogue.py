"""What `play` says between the players' lines: what has happened, and the question, put to whoever it is for."""

import attrs

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.shell import command_line
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.loop import Quit, Repl, Turn, leave
from rulesdsl.cli.repl.play import inspection, orders
from rulesdsl.cli.repl.play.commands import COMMANDS
from rulesdsl.cli.repl.play.prompts import MOST_REFUSALS, prompt_of, question_of, refused_of
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.cli.repl.prompts import Prompt
from rulesdsl.engine.pauses import Decision, Entry, Manual, Selection
from rulesdsl.formats.save_files import Unsaved
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.breakdowns import breakdown
from rulesdsl.play.log import digest
from rulesdsl.play.questions.question import OneOf, Question
from rulesdsl.play.telling import standing
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.preview_phrases import PreviewPhrase
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def converse(screen: Screen) -> None:
    """Until the players leave. Raises Quit, or RulesError if the game cannot go on without them."""
    game = screen.game
    repl = Repl(
        screen,
        COMMANDS,
        lambda turn, completions: screen.read(turn.line, completions),
        lambda: (game.now, screen.viewer, screen.own_dice, reader.is_author()),
        Unsaved,
    )
    while True:
        screen.play_on()
        if orders.go_on(screen):
            continue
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
    failure = digest.failure(screen.game)
    if failure and screen.people and not reader.is_author():
        told = breakdown(screen.game, screen.viewer, failure.diagnostics[0])
        output.say(reader.say(told.phrase, rule=told.rule), bold=True, fg="red")
        for line in filter(None, [told.cause, reader.say(SeatPhrase.WAY_BACK)]):
            output.say(line)
        if failure.limit and screen.save_path:
            raised = f"{failure.limit}={10 * getattr(screen.game.start.base.limits, failure.limit)}"
            command = command_line("play", screen.save_path, "--limit", raised)
            output.say(reader.say(T.LIMIT_REACHED, command=command))
    elif failure:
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
    question = question_of(screen)
    assert question is not None
    if isinstance(request, Decision | Selection):
        for each in standing.in_force(screen.narrator, request.side):
            story_output.line(reader.say(T.STANDING, answer=each.text), dim=True)
        orders.offer_the_rest(screen)
    if question.safe_answer is not None and screen.console.person:
        return _formality(screen, question, prompt)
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
        elif _is_meant(screen, question, answer):
            game.answer(answer)
        else:
            output.say(reader.say(T.NOTHING_DONE))

    return Turn(prompt.line(""), prompt.then(give), on_enter=lambda: None)  # Enter alone shows the question again


def _formality(screen: Screen, question: Question, prompt: Prompt[Value | Absent]) -> Turn:
    """A choice with nothing to pick says why it is put, and takes Enter."""
    safe, options = str(question.safe_answer), getattr(question.wants, "options", ())
    answer = question.read(safe)
    story_output.line(prompt.text, bold=True)
    story_output.line(question.why_asked or reader.say(PreviewPhrase.ONLY_ANSWER), depth=1, dim=True)
    label = reader.series(each.shown for each in options) if answer != () else ""
    line = (reader.say(T.ENTER_FOR, answer=label) if label else reader.say(T.ENTER_TO_PASS)) + " "
    taking = attrs.evolve(prompt, read=lambda typed: prompt.read(typed) if typed else answer)
    return Turn(output.styled(line, bold=True), taking.then(lambda _, __: screen.game.answer(answer)))


def _is_meant(screen: Screen, question: Question, answer: Value) -> bool:
    """A person is asked again before a drastic action, whose number may have been typed by a slip."""
    options = question.wants.options if isinstance(question.wants, OneOf) and screen.console.person else ()
    drastic = next((each for each in options if each.is_drastic and each.value == answer), None)
    return drastic is None or screen.confirms(reader.say(T.ARE_YOU_SURE, option=drastic.shown))
