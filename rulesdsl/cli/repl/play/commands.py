"""What a player can type at any prompt. To add a command, add a row to COMMANDS."""

import re
from collections.abc import Callable, Iterable, Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.loop import Command, leave, list_commands
from rulesdsl.cli.repl.play import inspection, orders
from rulesdsl.cli.repl.play.names import settings_in
from rulesdsl.cli.repl.play.prompts import prompt_of, refused_of
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.cli.repl.prompts import refusal_text
from rulesdsl.cli.repl.rule_text import rule_command
from rulesdsl.engine.events import Changed
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.worlds import NOWHERE
from rulesdsl.formats.typed_values import split_words
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.breakdowns import correct
from rulesdsl.play.log.digest import digest
from rulesdsl.play.log.narration import heading, narrate
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.standing_answers import scopes
from rulesdsl.play.telling import standing
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import message
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T

_LOG_LINES = 30
_BREADTH = re.compile(r"\sfor (this|any)(?: unit)?\s*\Z")


def _map(screen: Screen, argument: str) -> None:
    if argument in ("on", "off"):
        screen.draws_map = argument == "on"
        output.say(reader.say(T.MAP_ON if screen.draws_map else T.MAP_OFF))
    else:
        inspection.show_map(screen, argument)


def _log(screen: Screen, argument: str) -> None:
    if argument not in ("", "all", "full") and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise Code.USAGE.error(reader.say(T.CANNOT_SHOW_LOG, typed=argument[:60]), fix=reader.say(T.HOW_TO_LOG))
    if argument:
        screen.read_skipped()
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
        output.say(reader.say(T.NOT_REFUSED if argument else T.NOTHING_REFUSED, typed=argument[:60]))


def _refused_words(screen: Screen) -> Iterable[str]:
    return [each.shown for each in refused_of(screen)]


def _where(screen: Screen, _: str) -> None:
    view, narrator = screen.view, None if reader.is_author() else screen.narrator
    head = narrator and narrator.heading()
    output.say(head.text if head else " > ".join(view.phase()) or reader.say(T.NO_PHASE), bold=True)
    if view.request() and screen.game.audience in (None, view.side or screen.game.audience):
        for depth, site in enumerate(reversed(screen.game.machine.chain()), 1):
            story_output.line(narrator.place(site) if narrator else in_english(heading(site)), site.about.cites, depth)


def _going_back(with_consent: bool) -> Callable[[Screen, str], None]:
    def act(screen: Screen, _: str) -> None:
        plan, say = screen.undo_plan(), screen.voice or in_english
        if plan is None:
            raise Code.USAGE.error(reader.say(Phrase.NOTHING_TO_TAKE_BACK))
        if plan.barrier and not with_consent:
            raise Code.USAGE.error(
                reader.say(T.WOULD_CROSS, barrier=say(message(plan.barrier.value))), fix=reader.say(T.UNDO_DOES_THAT)
            )
        if plan.barrier and not _agreed(screen, say(screen.consent_question(plan))):
            output.say(reader.say(T.NOTHING_UNDONE))
            return
        screen.game.go_back(plan.index, agreed=plan.barrier is not None)
        screen.rewound()

    return act


def _agreed(screen: Screen, reason: str) -> bool:
    sides = screen.narrator.voice.listed(map(screen.side_name, screen.people))
    question = reader.say(T.DO_THEY_AGREE if len(screen.people) > 1 else T.ALL_THE_SAME, sides=sides)
    with screen.in_public():
        return screen.confirms(f"{reason} {question}")


def _always(screen: Screen, argument: str) -> None:
    game, pause, prompt = screen.game, screen.view.request(), prompt_of(screen)
    around = _scopes(screen)
    if not argument:
        for each in game.now.game.standing:
            if screen.viewer in (None, each.side):
                story_output.line(standing.told(screen.narrator, each).text)
        output.say(reader.say(T.HOW_TO_ALWAYS), dim=True)
        if around:
            names = reader.alternatives(_scope_name(screen, each) for each in around)
            inspection.wrapped(reader.say(T.NAME_CAN_BE, names=names))
        return
    if prompt is None or not isinstance(pause, Decision | Selection):
        raise Code.USAGE.error(reader.say(T.ONLY_A_CHOICE))
    text, limited, name = argument.partition(" until ")
    until = next((each for each in around if name.strip() in (each, each.rpartition(".")[2])), None)
    until = until or next((it for it in around if name.strip().casefold() == _scope_name(screen, it).casefold()), None)
    if limited and until is None:
        fix = did_you_mean(name.strip(), around) or f"use {listing(around, 'or', 30)}"
        raise Code.USAGE.error(reader.say(T.NOT_IN_PROGRESS, typed=name.strip()[:60]), fix=fix)
    breadth = _BREADTH.search(text)
    answer = prompt.read(_BREADTH.sub("", text).strip())
    assert answer is not ABSENT
    # Lines that are piped in were written when a standing answer always covered every unit.
    game.always(answer, until, narrow=breadth[1] == "this" if breadth else screen.console.person)
    story_output.line(reader.say(T.STANDING, answer=standing.told(screen.narrator, game.now.game.standing[-1]).text))


def _scope_name(screen: Screen, scope: str) -> str:
    return standing.scope_name(screen.narrator, scope) if screen.voice else scope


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
        raise Code.USAGE.error(reader.say(T.NO_STANDING_ANSWER), fix=reader.say(T.ALWAYS_LISTS_THEM))
    screen.game.lift(screen.side, step)
    output.say(reader.say(T.CANCELLED))


def _edit(screen: Screen, argument: str) -> None:
    if not argument:
        raise Code.USAGE.error(
            "`edit` needs something to set",
            fix="write `edit name=value`, with the names that `state` shows after `author`",
        )
    words = settings_in(screen, argument)
    if len(screen.people) > 1 and screen.console.person and not _consented(screen, words):
        output.say(reader.say(T.NOTHING_CORRECTED))
        return
    correct(screen.view, words)


def _consented(screen: Screen, words: Sequence[str]) -> bool:
    """The other person is shown what both would see of the correction, since its words may hold a secret."""
    trial, asker = screen.game.fork(), screen.side or screen.people[0]
    correct(View(trial, screen.viewer), words)
    narrator = reader.narrator(trial, View(trial, PUBLIC if screen.hands_over else None))
    seen = (each.event for each in narrator.chronicle.of_moment(len(screen.game.moments)))
    made = [each for each in seen if isinstance(each, Changed) and each.site is NOWHERE]
    changes = [narrator.voice(each.message) for each in narrate(made, trial.start.program.schema)]
    with screen.in_public():
        output.say(reader.say(T.WOULD_CORRECT, side=screen.side_name(asker)), bold=True)
        for line in changes or [reader.say(T.NOTHING_IN_THE_OPEN)]:
            story_output.line(line, depth=1)
        others = (screen.side_name(each) for each in screen.people if each != asker)
        return all(screen.confirms(reader.say(T.DOES_AGREE, side=each)) for each in others)


def _run(screen: Screen, argument: str) -> None:
    if not argument:
        raise Code.USAGE.error("`run` needs a flowchart", fix=f"there is {listing(_flowcharts(screen), most=40)}")
    flowchart = split_words(argument)[0]
    parameters = screen.game.start.project.flowchart(flowchart).parameters
    words = settings_in(screen, argument.removeprefix(flowchart), parameters)
    screen.game.run_aside(flowchart, words, screen.view.editor())


def _flowcharts(screen: Screen) -> list[str]:
    return [each.name for each in screen.game.start.project.flowcharts()]


def _dice(screen: Screen, _: str) -> None:
    screen.own_dice = not screen.own_dice
    output.say(reader.say(T.DICE_ASKED if screen.own_dice else T.DICE_MADE))


def _names(screen: Screen) -> Iterable[str]:
    schema, units = screen.game.start.program.schema, units_of(screen.view.world())
    fields = (f"{unit}.{field}" for unit, kind in units.items() for field in schema.kinds[kind].slots)
    return *units, *schema.states, *fields


def _units(screen: Screen) -> Iterable[str]:
    return units_of(screen.view.world())


def _help(screen: Screen, _: str) -> None:
    list_commands(COMMANDS)
    output.say(reader.say(T.HELP_PLAY))
    output.say(reader.say(T.ANSWER_WINS, command="map"))


COMMANDS: tuple[Command[Screen], ...] = (
    Command("move", "[UNIT] [HEX] [via HEX...]", T.HELP_MOVE, orders.move, _units, aliases=("go",), yields=True),
    Command("odds", "[ENEMY|HEX|OPTION]", T.HELP_ODDS_PLAY, orders.odds, orders.enemies, yields=True),
    Command("attack", "ENEMY|HEX", T.HELP_ATTACK, orders.attack, orders.enemies, yields=True),
    Command("map", "[HEX|UNIT|all|on|off]", T.HELP_MAP, _map, _units),
    Command("units", "[UNIT|SIDE|HEX]", T.HELP_UNITS, inspection.show_units, _units),
    Command("state", "", T.HELP_STATE, lambda it, _: inspection.show_state(it)),
    Command("show", "EXPR", T.HELP_SHOW_PLAY, lambda it, text: inspection.show_value(it.view, text), _names),
    Command("log", "[N|all|full]", T.HELP_LOG, _log, lambda _: ("all", "full")),
    Command("why", "[OPTION]", T.HELP_WHY, _why, _refused_words),
    Command("where", "", T.HELP_WHERE_PLAY, _where),
    rule_command(lambda screen: screen.game.start.project),
    Command("back", "", T.HELP_BACK, _going_back(with_consent=False)),
    Command("undo", "", T.HELP_UNDO_PLAY, _going_back(with_consent=True)),
    Command("always", "[ANSWER [until NAME]]", T.HELP_ALWAYS, _always, _answers_and_scopes),
    Command("cancel", "[STEP]", T.HELP_CANCEL, _cancel, _own_standing),
    Command("edit", "NAME=VALUE...", T.HELP_EDIT, _edit, _names),
    Command("run", "FLOW [NAME=VALUE]...", T.HELP_RUN, _run, _flowcharts),
    Command("dice", "", T.HELP_DICE, _dice),
    Command("author", "", T.HELP_AUTHOR, reader.toggle, yields=True),
    Command("help", "", T.HELP_HELP, _help, aliases=("?",)),
    Command("quit", "", T.HELP_QUIT_PLAY, leave, aliases=("q",)),
)
