"""`rulesdsl new`: starts a rulebook or a layer from a template."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.shell import command_line
from rulesdsl.book.model import Book, Table
from rulesdsl.cli import options, output
from rulesdsl.cli.file_output import write_files
from rulesdsl.cli.new_folders import as_argument, filled, name_from, refuse_if_taken, refuse_if_within
from rulesdsl.cli.sheet_layers import checked_layer
from rulesdsl.formats.spreadsheets.layer_text import TracedText
from rulesdsl.project.files import DISK, PROSE, SUFFIX, Memory
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.wording.values import quoted


@click.command("new")
@click.argument("folder", metavar="NAME")
@click.option("--extends", "base", metavar="BOOK", help="Make a layer on this rulebook, not a game of its own.")
@options.no_colour
def command(folder: str, base: str | None) -> int:
    """Make a folder with a small rulebook to start from."""
    refuse_if_taken(folder, "NAME")
    words = os.path.basename(os.path.abspath(folder))
    name, title = name_from(words), re.sub(r"[_\s-]+", " ", words).strip()
    title, rules, scenario = title[0].upper() + title[1:], name + SUFFIX, f"{FIRST_SCENARIO}.yaml"
    heading = re.sub(r"[^\w ]", r"\\\g<0>", title)
    if base is None:
        texts = {rules: filled("game.rules", name=name, title=quoted(title)), scenario: filled("game.yaml")}
    else:
        texts = dict(zip((rules, scenario), _layer(Project(base), os.path.join(folder, rules), title), strict=False))
    texts[PROSE] = filled("game.md" if base is None else "layer.md", heading=heading)
    files = Memory({os.path.join(folder, file): text for file, text in texts.items()}, DISK)
    book = Project(os.path.join(folder, rules), files).book
    texts["README.md"] = filled("README.md", name=name, heading=heading, commands="\n".join(_next_steps(book, ".")))
    write_files({os.path.join(folder, file): text.encode() for file, text in texts.items()}, force=False)
    output.say(f"Made the rulebook {name} in {folder}: {listing(texts)}. Next:")
    for line in _next_steps(book, as_argument(folder)):
        output.say(f"  {line}")
    return 0


def _layer(base: Project, path: str, title: str) -> Iterator[str]:
    """Its rules and, if the base has a game but nowhere to start it, a scenario."""
    schema, name = base.schema, Path(path).stem
    refuse_if_within(base, path, "NAME")
    needs_scenario = GAME in schema.signatures and FIRST_SCENARIO not in schema.scenarios
    body = filled("layer.rules", name=name)
    if needs_scenario:
        body += filled("scenario.rules")
    text, faults = checked_layer(base, path, title, [TracedText(body)])
    if faults:
        notes = tuple(fault.message for fault in faults)
        raise RulesError(Diagnostic(f"`{name}` clashes with `{base.spec}`", notes=notes, fix="choose another NAME"))
    yield text
    if needs_scenario:
        kind = next((name for name, each in schema.kinds.items() if each.placed), "Kind")
        yield filled("layer.yaml", kind=kind, side=schema.sides.members[0])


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
