"""`rulesdsl doc`: writes player aids, flowchart diagrams and the living rulebook."""

import functools
import itertools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.cli import options, output, reader
from rulesdsl.cli.file_output import write_file
from rulesdsl.formats.typed_values import bare
from rulesdsl.project.project import Project
from rulesdsl.project.revisions import open_project

_SUFFIXES = {"html": (".html", ".htm"), "svg": (".svg",), "mermaid": (".mmd", ".mermaid"), "dot": (".dot", ".gv")}
_SOURCES = (".rules", ".yaml", ".yml", ".jsonl")


@click.command("doc")
@options.book
@click.argument("flows", nargs=-1, metavar="[FLOW]...")
@click.option("-o", "--output", "path", metavar="PATH", help="A file, or a folder for several diagrams.")
@click.option("--format", "form", type=click.Choice(list(_SUFFIXES)), help="By default, what PATH ends in, or html.")
@click.option("--rulebook", is_flag=True, help="Write the living rulebook: the text, with its tables and diagrams.")
@click.option("--quick", is_flag=True, help="Write a quick reference of a few pages, in larger type.")
@click.option("--since", metavar="OLD", help="With --rulebook: put change bars on what differs from that version.")
@click.option("--redline", is_flag=True, help="With --since: show the insertions and deletions too.")
@reader.options
@options.no_colour
def command(
    book: str,
    flows: tuple[str, ...],
    path: str | None,
    form: str | None,
    rulebook: bool,
    quick: bool,
    since: str | None,
    redline: bool,
) -> int:
    """Write player aids, diagrams, or the living rulebook."""
    form = _format_of(path, form)
    if rulebook and (flows or form != "html"):
        raise click.UsageError("--rulebook writes the whole book as one web page: give no FLOW, and -o rulebook.html")
    if quick and (rulebook or flows or form != "html"):
        raise click.UsageError("--quick writes the whole series as one web page: give no FLOW, and -o quick.html")
    if since is not None and not rulebook:
        raise click.UsageError("--since marks changes in the living rulebook: add --rulebook")
    if redline and since is None:
        raise click.UsageError("--redline needs a version to compare with: add --since OLD")
    project = reader.take_up(open_project(book))
    if rulebook:
        texts = {f"{_name(project)}_rulebook": _rulebook(project, since, redline)}
    elif quick:
        texts = {f"{_name(project)}_quick": _quick_reference(project)}
    else:
        texts = {_name(project): _aids(project, flows)} if form == "html" else _diagrams(project, flows, form)
    one = len(set(flows)) == 1 or form == "html"
    if path is None:
        if not one or (sys.stdout.isatty() and form == "html"):
            file = "rulebook.html" if rulebook else "aids.html"
            raise click.UsageError(f"say where to write {f'it: -o {file}' if one else 'them: -o FOLDER'}")
        sys.stdout.buffer.write("".join(texts.values()).encode())  # a file is UTF-8 in any locale
        return 0
    paths = _paths(path, form, texts, one)
    for each, text in zip(paths, texts.values(), strict=True):
        write_file(each, text.encode())
    output.say(f"Wrote {paths[0]}." if len(paths) == 1 else f"Wrote {counted(len(paths), 'diagram')} in {path}.")
    return 0


def _format_of(path: str | None, asked: str | None) -> str:
    """Raises RulesError if the path ends as no format does."""
    suffix = Path(path or "").suffix.lower()
    form = asked or next((name for name, suffixes in _SUFFIXES.items() if suffix in suffixes), None)
    if (suffix in _SOURCES or (suffix and not form)) and not _is_folder(path or ""):
        fix = "open the .html file in a browser, and print that" if suffix == ".pdf" else ""
        fix = fix or f"end its name in {listing((each[0] for each in _SUFFIXES.values()), 'or')}"
        raise RulesError(Diagnostic(f"`doc` does not write `{suffix}` files", fix=fix))
    return form or "html"


def _paths(path: str, form: str, names: Iterable[str], one: bool) -> list[str]:
    """The file itself, or one for each name in that folder. Raises RulesError."""
    if one and not _is_folder(path):
        return [path]
    if Path(path).suffix.lower() in _SUFFIXES[form] and not os.path.isdir(path):
        raise RulesError(Diagnostic(f"`{path}` can hold only one diagram", fix="name one FLOW, or give a folder"))
    return [os.path.join(path, stem + _SUFFIXES[form][0]) for stem in _stems(names)]


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) or path.endswith(("/", os.sep))


def _name(project: Project) -> str:
    return project.schema.layers[-1].name


def _rulebook(project: Project, old: str | None, redline: bool) -> str:
    from rulesdsl.render.rulebook.change_bars import Since
    from rulesdsl.render.rulebook.page import living_rulebook

    since = None if old is None else Since(open_project(old), redline)
    return living_rulebook(project, author=reader.is_author(), voice=reader.voice(project.schema), since=since)


def _quick_reference(project: Project) -> str:
    from rulesdsl.render.aids.contents import Contents
    from rulesdsl.render.aids.quick_reference import quick_reference

    return quick_reference(
        Contents(project.book, project.checked, voice=reader.voice(project.schema)), project.passages
    )


def _aids(project: Project, names: Sequence[str]) -> str:
    from rulesdsl.render.aids.contents import Contents, aid_names
    from rulesdsl.render.aids.page import page

    known = aid_names(project.book)
    wanted = [name if name in known else bare(name) for name in names]
    wanted = [found.name if name not in known and (found := project.titled(name)) else name for name in wanted]
    for name in wanted:
        if name not in known:
            fix = did_you_mean(name, known) or (f"there is {listing(known)}" if known else "it has none")
            raise Code.UNKNOWN_NAME.error(f"the rulebook has no flowchart, menu or table `{name}`", fix=fix)
    return page(
        Contents(project.book, project.checked, wanted, author=reader.is_author(), voice=reader.voice(project.schema)),
        project.passages,
    )


def _diagrams(project: Project, flows: Sequence[str], form: str) -> dict[str, str]:
    from rulesdsl.render.flow.diagram import diagram_of
    from rulesdsl.render.flow.mermaid_and_dot import dot, mermaid
    from rulesdsl.render.flow.svg import svg_file

    write = {"mermaid": mermaid, "dot": dot}.get(form) or functools.partial(
        svg_file, passages=reader.passages(project), catalogue=reader.catalogue()
    )
    signatures = [project.flowchart(name) for name in flows] or project.flowcharts()
    if not signatures:
        raise RulesError(Diagnostic("the rulebook has no flowchart to draw", fix="`--format html` prints its tables"))
    author, voice = reader.is_author(), reader.voice(project.schema)
    return {each.name: write(diagram_of(project.book, each.name, author=author, voice=voice)) for each in signatures}


def _stems(names: Iterable[str]) -> Iterator[str]:
    """Names for files, which stay in their folder and differ even where letter case does not count."""
    taken: set[str] = set()
    for name in names:
        plain = re.sub(r"[^\w.]|^\.", "_", name)[:60]
        stems = itertools.chain([plain], (f"{plain}_{number}" for number in itertools.count(2)))
        stem = next(each for each in stems if each.casefold() not in taken)
        taken.add(stem.casefold())
        yield stem
