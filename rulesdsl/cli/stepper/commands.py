"""What a player can type at any prompt. To add a command, add a row to COMMANDS."""

from collections.abc import Callable, Iterable

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.words import counted
from rulesdsl.cli import output
from rulesdsl.cli.stepper import chances, looking
from rulesdsl.cli.stepper.session import EVERY_STEP, NO_STEP, Session, by_hand
from rulesdsl.engine.pauses import AtStep, Draw, Roll
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.answers import units_of


class Quit(Exception):
    """The player has left."""


@attrs.frozen
class Command:
    name: str
    short: str
    argument: str  # as `help` shows it; empty if it takes none
    summary: str
    act: Callable[[Session, str], None]  # may raise RulesError, which is told to the player
    completions: Callable[[Session], Iterable[str]] = lambda session: ()


def _paced(pace: Callable[[int], int]) -> Callable[[Session, str], None]:
    """`pace` is given the number of flowcharts in progress."""

    def act(session: Session, _: str) -> None:
        pause, wanted = session.waiting, pace(session.depth)
        if session.over:
            raise RulesError(Diagnostic("the run is over", fix="`undo` goes back, and `quit` leaves"))
        if isinstance(pause, AtStep):
            session.pass_step(wanted)
            return
        session.set_pace(wanted)
        if isinstance(pause, Roll | Draw):
            session.answer(ABSENT)
        elif by_hand(pause):
            session.answer(None)
        else:
            output.say("That will take effect once this is answered.", dim=True)

    return act


def _break(session: Session, argument: str) -> None:
    breaks = session.breaks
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


def _undo(session: Session, argument: str) -> None:
    most = len(session.earlier)
    if argument not in ("", "all") and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise RulesError(Diagnostic(f"cannot undo `{argument[:60]}`", fix="write `undo`, `undo 3` or `undo all`"))
    if not most:
        raise RulesError(Diagnostic("there is nothing to undo"))
    stops = most if argument == "all" else min(most, int(argument or 1))
    changes = session.undo(stops)
    output.say("Back at the start." if stops == most else f"Back {counted(stops, 'prompt')}.", bold=True)
    for change in changes:
        output.say(f"* {change}", fg="yellow")
    session.retell_place()


def _auto(session: Session, _: str) -> None:
    session.rolls_for_player = not session.rolls_for_player
    output.say("Dice and draws are now " + ("made for you." if session.rolls_for_player else "asked for."))
    if session.rolls_for_player and isinstance(session.waiting, Roll | Draw):
        session.answer(ABSENT)


def _names(session: Session) -> Iterable[str]:
    schema, units = session.plan.program.schema, units_of(looking.world_of(session))
    names = looking.names_in_scope(session)
    owners = {name: units[str(value)] for name, (_, value) in names.items() if value in units} | units
    fields = (f"{owner}.{field}" for owner, kind in owners.items() for field in schema.kinds[kind].slots)
    return *names, *units, *schema.states, *schema.signatures, *fields


def _help(session: Session, _: str) -> None:
    output.list_commands([(each.short, each.name, each.argument, each.summary) for each in COMMANDS])
    output.say("At a roll, type your dice or press Enter. At a menu, type a number or a name.")
    output.say("If a command's word is also an answer, the answer wins; `/next` is always the command.")


def _quit(session: Session, _: str) -> None:
    raise Quit


NEXT = Command("next", "n", "", "Carry out this step (also Enter)", _paced(lambda depth: depth))
QUIT = Command("quit", "q", "", "Leave", _quit)

COMMANDS = (
    NEXT,
    Command("into", "i", "", "Stop at the very next step, even in a called flowchart", _paced(lambda _: EVERY_STEP)),
    Command("out", "o", "", "Finish this flowchart", _paced(lambda depth: depth - 1)),
    Command("continue", "c", "", "Stop only for questions and breaks", _paced(lambda _: NO_STEP)),
    Command(
        "break",
        "b",
        "[clear] [STEP]",
        "Always stop at a step; alone, list such steps",
        _break,
        lambda session: ("clear", *session.breaks.possible),
    ),
    Command("undo", "u", "[N|all]", "Go back a prompt, or several", _undo, lambda _: ("all",)),
    Command("show", "s", "[EXPR]", "Work out an expression; alone, list what is known", looking.show, _names),
    Command("odds", "%", "[best] [EXPR]", "The chances from here, and for each answer", chances.show_odds, _names),
    Command("where", "w", "", "Show the steps in progress", lambda session, _: looking.where(session)),
    Command("auto", "a", "", "Have every die rolled for you, or stop that", _auto),
    Command("help", "h", "", "Show this list", _help),
    QUIT,
)


def find_command(word: str) -> Command | None:
    word = "help" if word == "?" else word
    return next((command for command in COMMANDS if word in (command.name, command.short)), None)
