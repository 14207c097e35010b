"""Who is reading the terminal: a player, who gets the game's words, or an author, who gets the names in the rules."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rulesdsl.base.fixes import Suggestion
from rulesdsl.cli import output
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase, TerminalPlural
from rulesdsl.wording.voice import Voice, Wording, chained, phrased

if TYPE_CHECKING:
    from rulesdsl.book.schema import Layer, Schema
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


def wanted_language() -> str:
    return str(click.get_current_context().meta.get(_LANGUAGE) or "")


def catalogue() -> Catalogue:
    context = click.get_current_context(silent=True)
    found: Catalogue = context.meta.get(_CATALOGUE, UNTRANSLATED) if context else UNTRANSLATED
    return found


def credit() -> None:
    """Say whose translation this is."""
    for each in catalogue().credits:
        output.say(say(Phrase.TRANSLATION, credit=each), dim=True)


def is_author() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(_AS_AUTHOR))


def is_translated() -> bool:
    """Whether this is a player who is not reading English."""
    return not (is_author() or catalogue().is_english)


def toggle(*_: object) -> None:
    click.get_current_context().meta[_AS_AUTHOR] = not is_author()
    output.say(say(TerminalPhrase.SHOWING_NAMES if is_author() else TerminalPhrase.SHOWING_WORDS))


def say(phrase: Wording, **holes: object) -> str:
    """A phrase of ours that needs no rulebook."""
    return phrased(catalogue(), phrase, holes)


def counted(phrase: TerminalPlural, count: int) -> str:
    return phrased(catalogue(), phrase, {"count": f"{count:,}"}, count)


def series(items: Iterable[str]) -> str:
    return chained(items, lambda first, then: say(Phrase.SERIES, first=first, next=then))


def statements(items: Iterable[object]) -> str:
    """Such as a complaint and its fix. Empty ones are left out."""
    return chained(map(_worded, items), lambda first, then: say(Phrase.STATEMENTS, first=first, then=then))


def hints(items: Iterable[str]) -> str:
    return chained(items, lambda first, then: say(TerminalPhrase.HINTS, first=first, then=then))


def alternatives(items: Iterable[str]) -> str:
    *first, last = list(items) or [""]
    return say(RulePhrase.OR, first=series(first), second=last) if first else last


def _worded(part: object) -> str:
    return say(TerminalPhrase.DID_YOU_MEAN, names=f"`{part.word}`") if isinstance(part, Suggestion) else str(part)


def translated(text: str) -> str:
    """One of the rulebook's texts."""
    return text and catalogue().gettext(text)


def title(layer: "Layer") -> str:
    return " ".join(filter(None, [translated(layer.about.title) or layer.name, layer.version]))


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
