"""The `rule` command, which `step` and `play` share."""

from collections.abc import Callable

from rulesdsl.base.citations import nearest
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.base.typography import as_name
from rulesdsl.cli import reader
from rulesdsl.cli.repl.loop import Command, Subject
from rulesdsl.project.project import Project
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


def rule_command(project_of: Callable[[Subject], Project], short: str = "") -> Command[Subject]:
    return Command(
        "rule",
        "ID",
        T.HELP_RULE,
        lambda subject, argument: _print_rule(project_of(subject), argument),
        lambda subject: project_of(subject).passages,
        short=short,
        sigil="@",
        yields=True,
    )


def _print_rule(project: Project, argument: str) -> None:
    from rulesdsl.cli.passages import print_passages  # most sessions never load the Markdown parser

    passages, wanted = reader.passages(project), as_name(argument).removeprefix("/").replace("@", " ").split()
    if not passages:
        raise RulesError(Diagnostic(reader.say(T.NO_TEXT_HERE), fix=reader.say(T.WRITE_THE_TEXT)))
    if not wanted:
        raise RulesError(
            Diagnostic(reader.say(T.RULE_NEEDS_ID), fix=reader.say(T.WRITE_SAY, command=f"rule {next(iter(passages))}"))
        )
    for cite in wanted:
        if not (found := passages.under(cite)):
            near = reader.alternatives(cited([each]) for each in nearest(cite, passages))
            raise Code.UNKNOWN_NAME.error(
                reader.say(T.HAS_NO_TEXT, rule=cite[:60]), fix=near and reader.say(T.DID_YOU_MEAN, names=near)
            )
        print_passages(passages, found)
