"""The `rule` command, which `step` and `play` share."""

from collections.abc import Callable

from rulesdsl.base.citations import nearest
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import cited, listing
from rulesdsl.base.typography import as_name
from rulesdsl.cli import reader
from rulesdsl.cli.repl.loop import Command, Subject
from rulesdsl.project.project import Project


def rule_command(project_of: Callable[[Subject], Project], short: str = "") -> Command[Subject]:
    return Command(
        "rule",
        "ID",
        "Read a rule; `@4.2` alone does the same",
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
        raise RulesError(Diagnostic("this rulebook has no text here", fix="its author can write it in `rulebook.md`"))
    if not wanted:
        raise RulesError(Diagnostic("`rule` needs a rule's id", fix=f"write, say, `rule {next(iter(passages))}`"))
    for cite in wanted:
        if not (found := passages.under(cite)):
            near = listing((cited([each]) for each in nearest(cite, passages)), "or")
            raise Code.UNKNOWN_NAME.error(f"`@{cite[:60]}` has no text", fix=near and f"did you mean {near}?")
        print_passages(passages, found)
