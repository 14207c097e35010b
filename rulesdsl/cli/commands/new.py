"""`rulesdsl new`: starts a rulebook or a layer from a template."""

import os
import re
import string
import unicodedata
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.shell import command_line
from rulesdsl.book.model import Book, Table
from rulesdsl.cli import options, output
from rulesdsl.cli.file_output import write_files
from rulesdsl.cli.sheet_layers import checked_layer
from rulesdsl.formats.spreadsheets.layer_text import TracedText
from rulesdsl.project.files import DISK, PROSE, SUFFIX, Memory
from rulesdsl.project.find import BUNDLED, named, roots_of
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.wording.values import name_text, quoted

_LONGEST_NAME = 100


@click.command("new")
@click.argument("folder", metavar="NAME")
@click.option("--extends", "base", metavar="BOOK", help="Make a layer on this rulebook, not a game of its own.")
@options.no_colour
def command(folder: str, base: str | None) -> int:
    """Make a folder with a small rulebook to start from."""
    _refuse_if_taken(folder)
    words = os.path.basename(os.path.abspath(folder))
    name, title = _name_from(words), re.sub(r"[_\s-]+", " ", words).strip()
    title, rules, scenario = title[0].upper() + title[1:], name + SUFFIX, f"{FIRST_SCENARIO}.yaml"
    heading = re.sub(r"[^\w ]", r"\\\g<0>", title)
    if base is None:
        texts = {rules: _filled("game.rules", name=name, title=quoted(title)), scenario: _filled("game.yaml")}
    else:
        texts = dict(zip((rules, scenario), _layer(Project(base), os.path.join(folder, rules), title), strict=False))
    texts[PROSE] = _filled("game.md" if base is None else "layer.md", heading=heading)
    files = Memory({os.path.join(folder, file): text for file, text in texts.items()}, DISK)
    book = Project(os.path.join(folder, rules), files).book
    texts["README.md"] = _filled("README.md", name=name, heading=heading, commands="\n".join(_next_steps(book, ".")))
    write_files({os.path.join(folder, file): text.encode() for file, text in texts.items()}, force=False)
    output.say(f"Made the rulebook {name} in {folder}: {listing(texts)}. Next:")
    for line in _next_steps(book, os.path.join(os.curdir, folder) if folder[0] == "-" else folder):
        output.say(f"  {line}")
    return 0


def _refuse_if_taken(folder: str) -> None:
    if not folder.strip() or not folder.isprintable() or len(Path(folder).name.encode()) > _LONGEST_NAME:
        fix = "give a short name, such as `my_game`"
        raise RulesError(Diagnostic("NAME is empty, too long, or holds a control character", fix=fix))
    if folder.endswith(SUFFIX):
        raise RulesError(Diagnostic("NAME is that of a folder", fix=f"leave out `{SUFFIX}`"))
    if os.path.lexists(folder) and not _is_empty(folder):
        raise RulesError(Diagnostic(f"`{folder}` is there already", fix="choose another NAME; nothing is overwritten"))


def _is_empty(folder: str) -> bool:
    try:
        return not os.listdir(folder)
    except OSError:
        return False


def _name_from(words: str) -> str:
    """A name that needs no backticks."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", words).lower()).strip("_")
    if not name:
        raise RulesError(Diagnostic(f"`{words}` has no letter or digit", fix="give a name such as `my_game`"))
    if named(DISK, BUNDLED, name):
        fix = f"to build on it: rulesdsl new my_{name} --extends {name}"
        raise RulesError(Diagnostic(f"`{name}` is the name of a bundled rulebook", fix=fix))
    return name if name_text(name) == name else f"game_{name}"


def _filled(template: str, /, **fields: str) -> str:
    text = resources.files(__package__).joinpath("templates", f"{template}.in").read_text(encoding="utf-8")
    return string.Template(text).substitute(fields)


def _layer(base: Project, path: str, title: str) -> Iterator[str]:
    """Its rules and, if the base has a game but nowhere to start it, a scenario."""
    schema, name, folder = base.schema, Path(path).stem, Path(path).parent
    for root in roots_of(DISK, base.spec, os.curdir):
        if folder.resolve().is_relative_to(Path(root).resolve()):
            message = f"`{folder}` would lie inside `{root}`, and so become part of that rulebook"
            raise RulesError(Diagnostic(message, fix="make it beside that folder"))
    if any(layer.name == name for layer in schema.layers):
        raise RulesError(Diagnostic(f"`{base.spec}` already has a layer called `{name}`", fix="choose another NAME"))
    needs_scenario = GAME in schema.signatures and FIRST_SCENARIO not in schema.scenarios
    body = _filled("layer.rules", name=name)
    if needs_scenario:
        body += _filled("scenario.rules")
    text, faults = checked_layer(base, path, title, [TracedText(body)])
    if faults:
        notes = tuple(fault.message for fault in faults)
        raise RulesError(Diagnostic(f"`{name}` clashes with `{base.spec}`", notes=notes, fix="choose another NAME"))
    yield text
    if needs_scenario:
        kind = next((name for name, each in schema.kinds.items() if each.placed), "Kind")
        yield _filled("layer.yaml", kind=kind, side=schema.sides.members[0])


def _next_steps(book: Book, folder: str) -> list[str]:
    """Nobody is there to read an open chart to `fuzz`, so it is offered only when there is none."""
    has_game = GAME in book.routines
    is_open = any(isinstance(each, Table) and not each.entries for each in book.routines.values())
    offered = [
        ("check {}", "find faults", True),
        ("test {}", "run the examples", True),
        ("chart {}", "list the charts that are yours to fill", is_open),
        ("step {}", "walk through a flowchart", True),
        ("serve {}", "do that and more in a browser", True),
        ("play {}", "play it", has_game),
        ("fuzz {} -n 10", "look for errors in random games", has_game and not is_open),
        ("doc {} -o aids.html", "write player aids", True),
        ("doc {} --rulebook -o rulebook.html", "write the rulebook", True),
        ("diff {}", "compare it with its base", len(book.schema.layers) > 1),
    ]
    commands = {
        command_line(*(word.format(folder) for word in words.split())): why
        for words, why, applies in offered
        if applies
    }
    return [f"{words:{max(map(len, commands))}}  # {why}" for words, why in commands.items()]
