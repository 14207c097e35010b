"""Who is reading the terminal: a player, who gets the game's words, or an author, who gets the names in the rules."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rulesdsl.cli import output
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import fill

if TYPE_CHECKING:
    from rulesdsl.engine.program import Program
    from rulesdsl.play.session import Session
    from rulesdsl.play.telling.narrator import Narrator
    from rulesdsl.play.telling.sayer import Sayer, World
    from rulesdsl.play.views.side_view import View

Command = TypeVar("Command", bound=Callable[..., Any])

_AS_AUTHOR = "rulesdsl.as_author"


def _note_author(context: click.Context, _parameter: click.Parameter, given: bool) -> None:
    context.meta[_AS_AUTHOR] = given


def options(command: Command) -> Command:
    """The flags of every command that tells of a game."""
    return click.option(
        "--author/--player",
        envvar="RULESDSL_AUTHOR",
        expose_value=False,
        callback=_note_author,
        help="Show the names in the rules, in place of the game's words.",
    )(command)


def is_author() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(_AS_AUTHOR))


def toggle(*_: object) -> None:
    click.get_current_context().meta[_AS_AUTHOR] = not is_author()
    output.say("Now showing " + ("the names in the rules." if is_author() else "the game's words."))


def say(phrase: Phrase, **holes: object) -> str:
    """A phrase of ours that needs no rulebook."""
    return fill(phrase.value, holes)


def narrator(session: "Session", view: "View | None" = None) -> "Narrator":
    from rulesdsl.play.telling.narrator import Narrator

    return Narrator(session, view)


def sayer(program: "Program", world: "World", routine: str = "") -> "Sayer":
    """For where there is no session. `routine` is the flowchart that will be run."""
    from rulesdsl.play.telling.narrator import sayer_for

    return sayer_for(program, world, routine=routine)
