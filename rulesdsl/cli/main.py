"""The `rulesdsl` command: it finds the subcommand, and turns every failure into a message and an exit status."""

import contextlib
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError, own_failure
from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.base.shell import unescaped, with_wildcards_expanded
from rulesdsl.cli import output, streams

# Each is the function `command` of the module with its name, which is imported only when it is used.
COMMANDS = (
    *("serve", "publish", "step", "play", "replay", "run", "eval", "odds", "simulate", "diff"),
    *("new", "check", "test", "fuzz", "fmt", "lsp", "doc", "show", "chart", "import", "translate"),
)
_MODULES = {"import": "imports"}  # Python keeps that word for itself


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(
            f"rulesdsl.cli.commands.{_MODULES.get(cmd_name, cmd_name)}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with streams.watching_the_reader():  # or click would exit with status 1, which means "no"
            return super().invoke(ctx)


@click.group(cls=_Commands, name="rulesdsl")
@click.version_option(package_name="rulesdsl")
def cli() -> None:
    """Wargame rules as data.

    BOOK is a .rules file, a folder of them, or the name of a bundled rulebook; A+B stacks layers.
    """


def invoke(arguments: Sequence[str]) -> int:
    """Exit status: 0 fine, 1 the answer is no, 2 bad input or a run-time error."""
    arguments = with_wildcards_expanded(unescaped(arguments))
    as_json = "--json" in arguments
    try:
        with streams.watching_the_reader():
            status = cli.main(arguments, prog_name="rulesdsl", standalone_mode=False)
            sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except RulesError as error:
        faults = error.diagnostics
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        faults = (Diagnostic(error.format_message(), fix=f"see `{context.command_path} --help`" if context else ""),)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except streams.ReaderGone:
        return 141
    except Exception as error:
        faults = (own_failure(error),)
    with contextlib.suppress(streams.ReaderGone), streams.watching_the_reader():
        output.fail(faults, as_json)
    return 2


def main() -> NoReturn:
    collect_seldom()
    streams.prepare()
    status = invoke(sys.argv[1:])
    gc.freeze()  # or Python looks through everything once more as it exits
    sys.exit(status)
