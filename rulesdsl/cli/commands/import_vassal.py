"""`rulesdsl import vassal`: a VASSAL module, as a rulebook's folder."""

import collections
import os
import re
from collections.abc import Iterator, Sequence

import click

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.report import printable
from rulesdsl.base.shell import command_line
from rulesdsl.book.schema import Kind, Schema
from rulesdsl.cli import options, output
from rulesdsl.cli.file_output import write_files
from rulesdsl.cli.new_folders import as_argument, filled, name_from, refuse_if_taken, refuse_if_within, template
from rulesdsl.cli.sheet_layers import checked_layer
from rulesdsl.cli.vassal_report import report_lines
from rulesdsl.formats.imports.vassal.archive import Archive, Unreadable
from rulesdsl.formats.imports.vassal.counters import Box, Names, sort_pieces
from rulesdsl.formats.imports.vassal.folder import Folder
from rulesdsl.formats.imports.vassal.module import Module, read_module
from rulesdsl.formats.imports.vassal.titles import as_words
from rulesdsl.formats.spreadsheets.layer_text import TracedText
from rulesdsl.formats.text_files import MOST_BYTES, no_such_file, too_large, unreadable
from rulesdsl.formats.typed_values import pick
from rulesdsl.project.files import DISK, SUFFIX, Memory
from rulesdsl.project.project import FIRST_SCENARIO, Project
from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.wording.values import name_text, quoted

_REPORT = "import-report.txt"
_RULES = "vassal.rules"
_CLEAR = "clear_markers"
_LEAST_STACK = 3
_BUILT_IN = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest", "player")


@click.command("vassal")
@click.argument("file", metavar="FILE.vmod")
@click.option("-o", "--output", "folder", metavar="FOLDER", required=True, help="A new folder to write.")
@click.option("--extends", "base", metavar="BOOK", help="Make it a module of this series. Default: rules of its own.")
@click.option("--kind", metavar="KIND", help="With --extends, the kind of the counters. Default: the most detailed.")
@click.option(
    "--side",
    "told",
    multiple=True,
    callback=options.pairs,
    metavar="NAME=SIDE",
    help="Whose the pieces of a tab or prototype are, or one piece. With no SIDE, they are markers.",
)
@options.no_colour
def command(file: str, folder: str, base: str | None, kind: str | None, told: dict[str, str]) -> None:
    """A VASSAL module's maps, counters and set-ups, as a game."""
    refuse_if_taken(folder, "FOLDER")
    name, series = name_from(os.path.basename(os.path.abspath(folder))), Project(base) if base else None
    path = os.path.join(folder, name + SUFFIX)
    if series:
        refuse_if_within(series, path, "FOLDER")
        _kind(series.schema, kind)
    elif kind:
        raise RulesError(Diagnostic("`--kind` is one of the kinds of a series", fix="add `--extends`, or leave it out"))
    try:
        with open(file, "rb") as packed:
            module = read_module(Archive(packed))
            taken = _names_in(series.schema) if series else [*re.findall(r"\w+", _code_of_template()), *_BUILT_IN]
            box = sort_pieces(module, series.schema.sides.members if series else (), told, [*taken, *RESERVED, _CLEAR])
            scenarios = _scenario_names(box, taken)
            rules, schema = _rules(module, box, scenarios, series, path)
            made = Folder(module, box, schema, _kind(schema, kind))
            made.fill([f"{each}.yaml" for each in scenarios])
    except Unreadable as error:
        raise Code.BAD_FILE.error(printable(f"`{file}` {error}"), fix="give the `.vmod` of a game with hexes") from None
    except OSError as error:
        raise RulesError(
            no_such_file(file) if isinstance(error, FileNotFoundError) else unreadable(file, error)
        ) from None
    for each, data in made.files.items():
        if each.endswith(".yaml") and len(data) > MOST_BYTES:
            raise RulesError(too_large(each))
    report = [printable(line) for line in report_lines(module, box, made, series is None)]
    files = {**made.files, name + SUFFIX: rules.encode(), _REPORT: "\n".join([*report, ""]).encode(errors="replace")}
    write_files({os.path.join(folder, *each.split("/")): data for each, data in files.items()}, force=False)
    for line in report:
        output.say(line)
    place = as_argument(folder)
    output.say()
    output.say(f"This is kept in {os.path.join(folder, _REPORT)}. Next: {command_line('serve', place)}")


def _code_of_template() -> str:
    return re.sub(r'"[^"\n]*"|#.*', "", template(_RULES))


def _names_in(schema: Schema) -> list[str]:
    members = (member for each in schema.enums.values() for member in each.type.members)
    declared = (
        schema.kinds,
        schema.states,
        schema.signatures,
        schema.scenarios,
        schema.hex_markers,
        schema.hexside_markers,
    )
    return [*schema.sides.members, *members, *(name for each in declared for name in each)]


def _scenario_names(box: Box, taken: Sequence[str]) -> list[str]:
    """The first is the one that `play` starts unless it is told another."""
    names = Names([*RESERVED, *taken, *box.sides, *(each.id for each in box.markers)])
    return [names.new(each.title if place else FIRST_SCENARIO, "scenario") for place, each in enumerate(box.scenarios)]


def _kind(schema: Schema, wanted: str | None) -> Kind:
    kinds = {name: each for name, each in schema.kinds.items() if each.placed}
    if not kinds:
        raise RulesError(Diagnostic("the series has no kind of unit for the counters", fix="leave out `--extends`"))
    if wanted is None:
        return max(kinds.values(), key=lambda each: (not each.secret, len(each.slots)))
    if found := pick(wanted, kinds):
        return kinds[found]
    fix = did_you_mean(wanted, kinds) or f"use {listing(kinds, 'or')}"
    raise Code.UNKNOWN_NAME.error(f"the series has no kind of unit called `{wanted}`", fix=fix)


def _text(words: str) -> str:
    return quoted(printable(" ".join(words[:200].split())))


def _rules(module: Module, box: Box, scenarios: Sequence[str], series: Project | None, path: str) -> tuple[str, Schema]:
    """Raises RulesError."""
    name = os.path.basename(path).removesuffix(SUFFIX)
    title = " ".join(module.title[:200].split()) or name
    titles = (_text(each.title.strip() or "Set-up") for each in box.scenarios)
    declared = "".join(
        f'scenario {name_text(it)} {title}: "{it}.yaml"\n' for it, title in zip(scenarios, titles, strict=True)
    )
    markers = "".join(_markers(box, series))
    if series:
        text, faults = checked_layer(series, path, printable(title), [TracedText(f"\n{declared}{markers}")])
        if faults:
            raise RulesError(*faults)
    else:
        stacks = collections.Counter(
            (at, it.hex) for at, each in enumerate(box.scenarios) for it in each.units if it.hex
        )
        fields = {
            "sides": ", ".join(map(name_text, box.sides)),
            "side_names": ", ".join(f"{name_text(side)} {_text(called)}" for side, called in box.sides.items()),
            "stack": str(max([_LEAST_STACK, *stacks.values()])),
        }
        text = filled(_RULES, name=name, title=_text(title), declarations=declared, **fields) + markers
    unnamed = text.replace(declared, "", 1)  # its scenarios cannot be written until its kinds are known
    return text, Project(path, Memory({path: unnamed}, DISK)).schema


def _markers(box: Box, series: Project | None) -> Iterator[str]:
    if box.markers:
        clear = Names(_names_in(series.schema) if series else ()).new(_CLEAR, "")
        yield "\n# The module's markers. No rule reads them yet.\n"
        yield from (
            f"marker {name_text(it.id)} on Hex {_text(as_words(it.piece.name or it.id))}\n" for it in box.markers
        )
        yield f'\nflowchart {clear}(place: Hex) "Take the markers off a hex":\n'
        yield from (f"    place.{name_text(each.id)} = false\n" for each in box.markers)
