"""The arguments and flags that several commands share."""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import attrs
import click

from rulesdsl.base import reader_warnings
from rulesdsl.base.limits import DEEPEST, Limits
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.cli import output
from rulesdsl.formats.typed_values import split

Command = TypeVar("Command", bound=Callable[..., Any])


_LIMITS_GIVEN = "rulesdsl.limits_given"


def limits_given() -> dict[str, int]:
    """Those that `--limit` named, even at their usual values."""
    return dict(click.get_current_context().meta.get(_LIMITS_GIVEN, {}))


def _limits(context: click.Context, _parameter: click.Parameter, words: Sequence[str]) -> Limits:
    names, changed = list(attrs.fields_dict(Limits)), context.meta.setdefault(_LIMITS_GIVEN, {})
    for word in words:
        name, _, number = word.partition("=")
        digits = number.replace(",", "").replace("_", "")
        if name not in names or not digits.isdecimal() or len(digits) > 18 or int(digits) < 1:
            raise click.BadParameter(f"write NAME=N, where N is 1 or more and NAME is {listing(names, 'or')}")
        changed[name] = int(digits)
    if changed.get("depth", 0) > DEEPEST:
        raise click.BadParameter(f"depth can be at most {DEEPEST:,}")
    return Limits(**changed)


def _words(_context: click.Context, _parameter: click.Parameter, lists: Sequence[str]) -> list[str] | None:
    return [word.strip() for each in lists for word in split(each, ",") if word.strip()] if lists else None


def _no_colour(context: click.Context, _parameter: click.Parameter, given: bool) -> None:
    if given:
        context.color = False


book = click.argument("book")
settings = click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
scenario = click.option("--scenario", metavar="FILE", help="A scenario file, or one that the rulebook names.")
seed = click.option("--seed", type=int, metavar="N", help="The same seed gives the same dice.")
rolls = click.option(
    "--rolls", multiple=True, callback=_words, metavar="3,7", help="One value for each die, and a name for each draw."
)
answers = click.option("--answers", multiple=True, callback=_words, metavar="yes,no", help="One for each decision.")
choose = click.option("--choose", multiple=True, metavar="STEP=ANSWER", help="Answer the decisions in that step.")
choices = click.option("--choices", type=click.Choice(["random"]), help="Answer all other decisions at random.")
limits = click.option(
    "--limit",
    "limits",
    multiple=True,
    callback=_limits,
    metavar="NAME=N",
    help="Change a budget: "
    + ", ".join(f"{name} ({number:,})" for name, number in attrs.asdict(Limits()).items())
    + ".",
)
_plain_text = click.option(
    "--no-color", "--no-colour", is_flag=True, expose_value=False, callback=_no_colour, help="Print plain text."
)


def no_colour(command: Command) -> Command:
    """The flag of every command that prints messages. Among those are the warnings about files, as each is read."""

    @functools.wraps(command)
    def with_warnings(*arguments: Any, **named: Any) -> Any:
        with reader_warnings.listening(lambda warning: output.diagnose([warning], sys.stderr)):
            return command(*arguments, **named)

    return _plain_text(cast(Command, with_warnings))


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def pairs(_context: click.Context, parameter: click.Parameter, words: Sequence[str]) -> dict[str, str]:
    """The callback of a repeated option whose values are written `NAME=MEANING`."""
    parts = [word.rpartition("=") for word in words]
    if not all(name.strip() for name, _, _ in parts):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return {name.strip(): meaning.strip() for name, _, meaning in parts}
