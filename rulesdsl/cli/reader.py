"""Who is reading the terminal: a player, who gets the game's words, or an author, who gets the names in the rules."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rulesdsl.cli import output
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase
from rulesdsl.wording.voice import Voice, phrased

if TYPE_CHECKING:
    from rulesdsl.book.schema import Schema
    from rulesdsl.engine.program import Program
    from rulesdsl.formats.prose.passages import Passages
    from rulesdsl.play.session import Session
    from rulesdsl.play.telling.narrator import Narrator
    from rulesdsl.play.telling.sayer import Sayer, World
    from rulesdsl.play.views.side_view import View
    from rulesdsl.project.project import Project

Command = TypeVar("Command", bound=Callable[..., Any])

_AS_AUTHOR = "rulesdsl.as_author"
_LANGUAGE = "rulesdsl.language"
_CATALOGUE = "rulesdsl.catalogue"


def _noting(key: str) -> Callable[[click.Context, click.Parameter, object], None]:
    return lambda context, _parameter, given: context.meta.update({key: given})


language = click.option(
    "--language",
    envvar="RULESDSL_LANGUAGE",
    metavar="CODE",
    expose_value=False,
    callback=_noting(_LANGUAGE),
    help="Use the translations into this language, such as ja.",
)


def options(command: Command) -> Command:
    """The flags of every command that tells of a game."""
    return click.option(
        "--author/--player",
        envvar="RULESDSL_AUTHOR",
        expose_value=False,
        callback=_noting(_AS_AUTHOR),
        help="Show the names in the rules, in place of the game's words.",
    )(language(command))


def take_up(project: "Project") -> "Project":
    """From here on the reader is told things with this rulebook's translations. Raises RulesError."""
    meta = click.get_current_context().meta
    if wanted := meta.get(_LANGUAGE):
        meta[_CATALOGUE] = project.translations.catalogue(wanted)
    return project


def catalogue() -> Catalogue:
    context = click.get_current_context(silent=True)
    found: Catalogue = context.meta.get(_CATALOGUE, UNTRANSLATED) if context else UNTRANSLATED
    return found


def credit() -> None:
    """Say whose translation this is."""
    for each in catalogue().credits:
        output.say(say(TerminalPhrase.TRANSLATION, credit=each), dim=True)


def is_author() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(_AS_AUTHOR))


def toggle(*_: object) -> None:
    click.get_current_context().meta[_AS_AUTHOR] = not is_author()
    output.say("Now showing " + ("the names in the rules." if is_author() else "the game's words."))


def say(phrase: Phrase | TerminalPhrase, **holes: object) -> str:
    """A phrase of ours that needs no rulebook."""
    return phrased(catalogue(), phrase, holes)


def voice(schema: "Schema") -> Voice:
    return Voice(schema, catalogue=catalogue())


def passages(project: "Project") -> "Passages":
    return project.passages.translated(catalogue().gettext)


def narrator(session: "Session", view: "View | None" = None) -> "Narrator":
    from rulesdsl.play.telling.narrator import Narrator

    return Narrator(session, view, catalogue())


def sayer(program: "Program", world: "World", routine: str = "") -> "Sayer":
    """For where there is no session. `routine` is the flowchart that will be run."""
    from rulesdsl.play.telling.unit_names import sayer_for

    return sayer_for(program, world, catalogue(), routine)
