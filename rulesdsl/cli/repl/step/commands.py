"""What a player can type at any prompt. To add a command, add a row to COMMANDS."""

from collections.abc import Callable, Iterable

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.cli import output, reader
from rulesdsl.cli.repl.loop import Command, leave, list_commands
from rulesdsl.cli.repl.rule_text import rule_command
from rulesdsl.cli.repl.step import inspection, odds
from rulesdsl.cli.repl.step.stepper import EVERY_STEP, NO_STEP, Stepper, by_hand
from rulesdsl.engine.pauses import AtStep, Draw, Roll
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.answers import units_of
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.terminal_phrases import TerminalPlural


def _paced(pace: Callable[[int], int]) -> Callable[[Stepper, str], None]:
    """`pace` is given the number of flowcharts in progress."""

    def act(stepper: Stepper, _: str) -> None:
        pause, wanted = stepper.waiting, pace(stepper.depth)
        if stepper.over:
            raise RulesError(Diagnostic(reader.say(T.RUN_IS_OVER), fix=reader.say(T.UNDO_OR_QUIT)))
        if isinstance(pause, AtStep):
            stepper.pass_step(wanted)
            return
        stepper.set_pace(wanted)
        if isinstance(pause, Roll | Draw):
            stepper.answer(ABSENT)
        elif by_hand(pause):
            stepper.answer(None)
        else:
            output.say(reader.say(T.ONCE_ANSWERED), dim=True)

    return act


def _break(stepper: Stepper, argument: str) -> None:
    breaks = stepper.breaks
    verb, _, step = argument.partition(" ")
    if verb == "clear" and step:
        output.say(reader.say(T.NO_LONGER_STOPPING, step=breaks.clear(step.strip())))
    elif verb == "clear":
        output.say(reader.counted(TerminalPlural.CLEARED, len(breaks.names)))
        breaks.names.clear()
    elif argument:
        output.say(reader.say(T.STOPPING_AT, steps=breaks.add(argument)))
    else:
        output.say(reader.say(T.STOPPING_AT if breaks.names else T.NO_BREAKS, steps=reader.series(breaks.names)))


def _undo(stepper: Stepper, argument: str) -> None:
    most = len(stepper.earlier)
    if argument not in ("", "all") and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise RulesError(Diagnostic(reader.say(T.CANNOT_UNDO, typed=argument[:60]), fix=reader.say(T.HOW_TO_UNDO)))
    if not most:
        raise RulesError(Diagnostic(reader.say(T.NOTHING_TO_UNDO)))
    stops = most if argument == "all" else min(most, int(argument or 1))
    changes = stepper.undo(stops)
    output.say(reader.say(T.BACK_AT_START) if stops == most else reader.counted(TerminalPlural.BACK, stops), bold=True)
    for change in changes:
        output.say(f"* {change}" if reader.is_author() else f"  {change}", fg="yellow")
    stepper.retell_place()


def _auto(stepper: Stepper, _: str) -> None:
    stepper.rolls_for_player = not stepper.rolls_for_player
    output.say(reader.say(T.DICE_MADE if stepper.rolls_for_player else T.DICE_ASKED))
    if stepper.rolls_for_player and isinstance(stepper.waiting, Roll | Draw):
        stepper.answer(ABSENT)


def _names(stepper: Stepper) -> Iterable[str]:
    schema, units = stepper.plan.program.schema, units_of(inspection.world_of(stepper))
    names = inspection.names_in_scope(stepper)
    owners = {name: units[str(value)] for name, (_, value) in names.items() if value in units} | units
    fields = (f"{owner}.{field}" for owner, kind in owners.items() for field in schema.kinds[kind].slots)
    return *names, *units, *schema.states, *schema.signatures, *fields


def _help(stepper: Stepper, _: str) -> None:
    list_commands(COMMANDS)
    output.say(reader.say(T.HELP_STEP))
    output.say(reader.say(T.ANSWER_WINS, command="next"))


NEXT = Command("next", "", T.HELP_NEXT, _paced(lambda depth: depth), short="n")

COMMANDS: tuple[Command[Stepper], ...] = (
    NEXT,
    Command("into", "", T.HELP_INTO, _paced(lambda _: EVERY_STEP), short="i"),
    Command("out", "", T.HELP_OUT, _paced(lambda depth: depth - 1), short="o"),
    Command("continue", "", T.HELP_CONTINUE, _paced(lambda _: NO_STEP), short="c"),
    Command(
        "break",
        "[clear] [STEP]",
        T.HELP_BREAK,
        _break,
        lambda stepper: ("clear", *stepper.breaks.possible),
        short="b",
    ),
    Command("undo", "[N|all]", T.HELP_UNDO_STEP, _undo, lambda _: ("all",), short="u"),
    Command("show", "[EXPR]", T.HELP_SHOW_STEP, inspection.show, _names, short="s"),
    Command("odds", "[best] [EXPR]", T.HELP_ODDS, odds.show_odds, _names, short="%"),
    Command("where", "", T.HELP_WHERE_STEP, lambda stepper, _: inspection.where(stepper), short="w"),
    rule_command(lambda stepper: stepper.plan.project, short="r"),
    Command("auto", "", T.HELP_AUTO, _auto, short="a"),
    Command("author", "", T.HELP_AUTHOR, reader.toggle, yields=True),
    Command("help", "", T.HELP_HELP, _help, short="h", aliases=("?",)),
    Command("quit", "", T.HELP_QUIT_STEP, leave, short="q"),
)
