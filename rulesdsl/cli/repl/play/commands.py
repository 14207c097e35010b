"""What a player can type at any prompt. To add a command, add a row to COMMANDS."""

from collections.abc import Callable, Iterable

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.fixes import Fix, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.types import ListOf, Type
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.loop import Command, leave, list_commands
from rulesdsl.cli.repl.play import inspection
from rulesdsl.cli.repl.play.prompts import prompt_of, question_of, refused_of
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.cli.repl.prompts import refusal_text
from rulesdsl.cli.repl.rule_text import rule_command
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.formats.typed_values import split_words
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.log.digest import digest
from rulesdsl.play.log.narration import heading, narrate
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.questions.question import OneOf
from rulesdsl.play.standing_answers import StandingAnswer, scopes
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import message, message_of
from rulesdsl.wording.values import option_word

_LOG_LINES = 30


def _refusal(why: str, fix: Fix = "") -> RulesError:
    return RulesError(Diagnostic(why, fix=fix))


def _map(screen: Screen, argument: str) -> None:
    if argument in ("on", "off"):
        screen.draws_map = argument == "on"
        output.say(
            "The map is now drawn " + ("whenever another side has moved." if screen.draws_map else "on request.")
        )
    else:
        inspection.show_map(screen, argument)


def _log(screen: Screen, argument: str) -> None:
    if argument not in ("", "all", "full") and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise _refusal(f"cannot show `{argument[:60]}` of the log", "write `log`, `log 100`, `log all` or `log full`")
    if not reader.is_author():
        story = screen.narrator.story()
        shown = story if argument in ("all", "full") else story[-int(argument or _LOG_LINES) :]
        story_output.tell(shown, working=argument == "full", depth=1)
        return
    start, seen = screen.game.start, screen.view.history()
    lines = list(narrate(seen, start.program.schema) if argument == "full" else digest(start, seen, answers=True))
    output.tell(lines if argument in ("all", "full") else lines[-int(argument or _LOG_LINES) :])


def _why(screen: Screen, argument: str) -> None:
    pause = screen.view.request()
    refused = pause.refused if isinstance(pause, Decision) else ()
    pairs = zip(refused_of(screen), refused, strict=True)
    wanted = [
        (option, why)
        for option, (_, why) in pairs
        if argument.casefold() in ("", option.word.casefold(), option.label.casefold())
    ]
    for option, why in wanted:
        story_output.line(refusal_text(option), option.cites)
        if argument and reader.is_author() and (span := why.site.span):
            name = span.source.name.replace("\\", "/").rpartition("/")[2]
            output.say(f"  {name}:{span.line} │ {span.source.line_text(span.line).strip()}", dim=True)
    if not wanted:
        output.say(f"`{argument[:60]}` is not among what is refused here." if argument else "Nothing is refused here.")


def _refused_words(screen: Screen) -> Iterable[str]:
    return [each.shown for each in refused_of(screen)]


def _where(screen: Screen, _: str) -> None:
    view, narrator = screen.view, None if reader.is_author() else screen.narrator
    head = narrator and narrator.heading()
    output.say(head.text if head else " > ".join(view.phase()) or "No phase has begun.", bold=True)
    if view.request() and screen.game.audience in (None, view.side or screen.game.audience):
        for depth, site in enumerate(reversed(screen.game.machine.chain()), 1):
            story_output.line(narrator.place(site) if narrator else in_english(heading(site)), site.about.cites, depth)


def _going_back(with_consent: bool) -> Callable[[Screen, str], None]:
    def act(screen: Screen, _: str) -> None:
        plan, say = screen.undo_plan(), screen.voice or in_english
        if plan is None:
            raise _refusal("there is nothing to take back")
        if plan.barrier and not with_consent:
            raise _refusal(
                f"going back would cross {say(message(plan.barrier.value))}",
                "`undo` does that, if both sides agree",
            )
        if plan.barrier and not _agreed(screen, say(screen.consent_question(plan))):
            output.say("Nothing is undone.")
            return
        screen.game.go_back(plan.index, agreed=plan.barrier is not None)
        screen.rewound()

    return act


def _agreed(screen: Screen, reason: str) -> bool:
    question = (
        f"Do {listing(map(screen.side_name, screen.people))} agree?"
        if len(screen.people) > 1
        else "Go back all the same?"
    )
    with screen.in_public():
        line = output.styled(f"{reason} {question}", bold=True) + " (yes, no) "
        answer = screen.read(line, lambda _: ["yes", "no"])
    return answer.casefold() in ("y", "yes")


def _always(screen: Screen, argument: str) -> None:
    game, pause, prompt = screen.game, screen.view.request(), prompt_of(screen)
    around = _scopes(screen)
    if not argument:
        for each in game.now.game.standing:
            if screen.viewer in (None, each.side):
                output.say(_standing(screen, each))
        output.say("Write `always ANSWER`, or `always ANSWER until NAME`.", dim=True)
        if around:
            inspection.wrapped(
                f"Here, NAME can be {listing((_scope_name(screen, each) for each in around), 'or', 30)}."
            )
        return
    if prompt is None or not isinstance(pause, Decision | Selection):
        raise _refusal("only a choice among options can have a standing answer")
    text, limited, name = argument.partition(" until ")
    until = next((each for each in around if name.strip() in (each, each.rpartition(".")[2])), None)
    until = until or next((it for it in around if name.strip().casefold() == _scope_name(screen, it).casefold()), None)
    if limited and until is None:
        fix = did_you_mean(name.strip(), around) or f"use {listing(around, 'or', 30)}"
        raise _refusal(f"no flowchart or phase called `{name.strip()[:60]}` is in progress", fix)
    answer = prompt.read(text.strip())
    assert answer is not ABSENT
    question = question_of(screen)
    options = question.wants.options if question and isinstance(question.wants, OneOf) else ()
    shown = next((each.shown for each in options if each.value == answer), None) or _answer(screen, answer, pause.type)
    game.always(answer, until)
    lasting = f"the end of {_scope_name(screen, until)}" if until else "you type `cancel`"
    output.say(f"This is now answered {shown} until {lasting}.")


def _standing(screen: Screen, standing: StandingAnswer) -> str:
    end = f"the end of {_scope_name(screen, standing.until)}" if standing.until else "cancelled"
    answer, voice = _answer(screen, standing.answer, standing.type), screen.voice
    if voice:
        return f"{voice(message_of(standing.prompt))} {answer}, until {end}"
    return f'{standing.site.name}: {answer} to "{standing.prompt}", until {end}'


def _answer(screen: Screen, answer: Value, type_: Type) -> str:
    voice = screen.voice
    return voice.value(answer, ListOf(type_) if isinstance(answer, tuple) else type_) if voice else option_word(answer)


def _scope_name(screen: Screen, scope: str) -> str:
    phases, voice = screen.game.start.phases.get(scope), screen.voice
    return voice.title(scope, phases[-1].about if phases else None) if voice else scope


def _scopes(screen: Screen) -> list[str]:
    game = screen.game
    return scopes(game.start, game.machine.chain()) if screen.view.request() else []


def _answers_and_scopes(screen: Screen) -> list[str]:
    prompt = prompt_of(screen)
    return [*(prompt.words if prompt else ()), *_scopes(screen)]


def _own_standing(screen: Screen) -> list[str]:
    return [each.site.name for each in screen.game.now.game.standing if each.side == screen.side]


def _cancel(screen: Screen, argument: str) -> None:
    steps = _own_standing(screen)
    step = next((each for each in steps if argument in (each, each.rpartition(".")[2])), None)
    if not steps or (argument and step is None):
        raise _refusal("you have no such standing answer", "`always` lists them")
    screen.game.lift(screen.side, step)
    output.say("Cancelled.")


def _edit(screen: Screen, argument: str) -> None:
    if not argument:
        raise _refusal(
            "`edit` needs something to set", "write `edit name=value`, with the names that `state` shows after `author`"
        )
    screen.game.edit(split_words(argument), screen.view.editor())


def _run(screen: Screen, argument: str) -> None:
    if not argument:
        raise _refusal("`run` needs a flowchart", f"there is {listing(_flowcharts(screen), most=40)}")
    flowchart, *words = split_words(argument)
    screen.game.run_aside(flowchart, words, screen.view.editor())


def _flowcharts(screen: Screen) -> list[str]:
    return [each.name for each in screen.game.start.project.flowcharts()]


def _dice(screen: Screen, _: str) -> None:
    screen.own_dice = not screen.own_dice
    output.say("Dice and draws are now " + ("asked for." if screen.own_dice else "made for you."))


def _names(screen: Screen) -> Iterable[str]:
    schema, units = screen.game.start.program.schema, units_of(screen.view.world())
    fields = (f"{unit}.{field}" for unit, kind in units.items() for field in schema.kinds[kind].slots)
    return *units, *schema.states, *fields


def _units(screen: Screen) -> Iterable[str]:
    return units_of(screen.view.world())


def _help(screen: Screen, _: str) -> None:
    list_commands(COMMANDS)
    output.say("At a menu, type a number or a name. Enter alone shows the question again.")
    output.say("If a command's word is also an answer, the answer wins; `/map` is always the command.")


COMMANDS: tuple[Command[Screen], ...] = (
    Command("map", "[HEX|UNIT|all|on|off]", "Draw the map", _map, _units),
    Command(
        "units",
        "[UNIT|SIDE|HEX]",
        "List units, or one in full",
        lambda it, text: inspection.show_units(it, text),
        _units,
    ),
    Command("state", "", "Show the state and the map's markers", lambda it, _: inspection.show_state(it)),
    Command("show", "EXPR", "Work out an expression", lambda it, text: inspection.show_value(it.view, text), _names),
    Command("log", "[N|all|full]", "Tell what has happened; `full` adds the working", _log, lambda _: ("all", "full")),
    Command("why", "[OPTION]", "Give the reasons for what is refused", _why, _refused_words),
    Command("where", "", "Show the phase and the steps in progress", _where),
    rule_command(lambda screen: screen.game.start.project),
    Command("back", "", "Go back one choice", _going_back(with_consent=False)),
    Command("undo", "", "Go back, even past a roll, if both agree", _going_back(with_consent=True)),
    Command("always", "[ANSWER [until NAME]]", "Give a standing answer, or list them", _always, _answers_and_scopes),
    Command("cancel", "[STEP]", "Cancel your standing answers", _cancel, _own_standing),
    Command("edit", "NAME=VALUE...", "Correct the position", _edit, _names),
    Command("run", "FLOW [NAME=VALUE]...", "Run a flowchart during a step done by hand", _run, _flowcharts),
    Command("dice", "", "Switch between your own dice and ours", _dice),
    Command("author", "", "Switch between the game's words and the names in the rules", reader.toggle, yields=True),
    Command("help", "", "Show this list", _help, aliases=("?",)),
    Command("quit", "", "Leave; the game is already saved", leave, aliases=("q",)),
)
