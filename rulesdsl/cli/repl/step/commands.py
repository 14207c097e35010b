"""What a player can type at any prompt. To add a command, add a row to COMMANDS."""

from collections.abc import Callable, Iterable

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.cli import output, reader
from rulesdsl.cli.repl.loop import Command, leave, list_commands
from rulesdsl.cli.repl.rule_text import rule_command
from rulesdsl.cli.repl.step import inspection, odds
from rulesdsl.cli.repl.step.stepper import EVERY_STEP, NO_STEP, Stepper, by_hand
from rulesdsl.engine.pauses import AtStep, Draw, Roll
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.answers import units_of


def _paced(pace: Callable[[int], int]) -> Callable[[Stepper, str], None]:
    """`pace` is given the number of flowcharts in progress."""

    def act(stepper: Stepper, _: str) -> None:
        pause, wanted = stepper.waiting, pace(stepper.depth)
        if stepper.over:
            raise RulesError(Diagnostic("the run is over", fix="`undo` goes back, and `quit` leaves"))
        if isinstance(pause, AtStep):
            stepper.pass_step(wanted)
            return
        stepper.set_pace(wanted)
        if isinstance(pause, Roll | Draw):
            stepper.answer(ABSENT)
        elif by_hand(pause):
            stepper.answer(None)
        else:
            output.say("That will take effect once this is answered.", dim=True)

    return act


def _break(stepper: Stepper, argument: str) -> None:
    breaks = stepper.breaks
    verb, _, step = argument.partition(" ")
    if verb == "clear" and step:
        output.say(f"No longer stopping at {breaks.clear(step.strip())}.")
    elif verb == "clear":
        output.say(f"Cleared {counted(len(breaks.names), 'break')}.")
        breaks.names.clear()
    elif argument:
        output.say(f"Stopping at {breaks.add(argument)}.")
    else:
        output.say(f"Stopping at {', '.join(breaks.names)}." if breaks.names else "No breaks; `break STEP` sets one.")


def _undo(stepper: Stepper, argument: str) -> None:
    most = len(stepper.earlier)
    if argument not in ("", "all") and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise RulesError(Diagnostic(f"cannot undo `{argument[:60]}`", fix="write `undo`, `undo 3` or `undo all`"))
    if not most:
        raise RulesError(Diagnostic("there is nothing to undo"))
    stops = most if argument == "all" else min(most, int(argument or 1))
    changes = stepper.undo(stops)
    output.say("Back at the start." if stops == most else f"Back {counted(stops, 'prompt')}.", bold=True)
    for change in changes:
        output.say(f"* {change}" if reader.is_author() else f"  {change}", fg="yellow")
    stepper.retell_place()


def _auto(stepper: Stepper, _: str) -> None:
    stepper.rolls_for_player = not stepper.rolls_for_player
    output.say("Dice and draws are now " + ("made for you." if stepper.rolls_for_player else "asked for."))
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
    output.say("At a roll, type your dice or press Enter. At a menu, type a number or a name.")
    output.say("If a command's word is also an answer, the answer wins; `/next` is always the command.")


NEXT = Command("next", "", "Carry out this step (also Enter)", _paced(lambda depth: depth), short="n")

COMMANDS: tuple[Command[Stepper], ...] = (
    NEXT,
    Command(
        "into", "", "Stop at the very next step, even in a called flowchart", _paced(lambda _: EVERY_STEP), short="i"
    ),
    Command("out", "", "Finish this flowchart", _paced(lambda depth: depth - 1), short="o"),
    Command("continue", "", "Stop only for questions and breaks", _paced(lambda _: NO_STEP), short="c"),
    Command(
        "break",
        "[clear] [STEP]",
        "Always stop at a step; alone, list such steps",
        _break,
        lambda stepper: ("clear", *stepper.breaks.possible),
        short="b",
    ),
    Command("undo", "[N|all]", "Go back a prompt, or several", _undo, lambda _: ("all",), short="u"),
    Command("show", "[EXPR]", "Work out an expression; alone, list what is known", inspection.show, _names, short="s"),
    Command("odds", "[best] [EXPR]", "The chances from here, and for each answer", odds.show_odds, _names, short="%"),
    Command("where", "", "Show the steps in progress", lambda stepper, _: inspection.where(stepper), short="w"),
    rule_command(lambda stepper: stepper.plan.project, short="r"),
    Command("auto", "", "Have every die rolled for you, or stop that", _auto, short="a"),
    Command("author", "", "Switch between the game's words and the names in the rules", reader.toggle, yields=True),
    Command("help", "", "Show this list", _help, short="h", aliases=("?",)),
    Command("quit", "", "Leave", leave, short="q"),
)
