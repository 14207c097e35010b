"""`rulesdsl import`: a subcommand for each format that can be imported."""

import os
from collections.abc import Mapping

import attrs
import click

from rulesdsl.base import reader_warnings
from rulesdsl.base.columns import columns, padded
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity, errors_in
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.source import Source
from rulesdsl.base.typography import narrow
from rulesdsl.cli import options, output
from rulesdsl.cli.commands import import_vassal
from rulesdsl.cli.import_output import TargetScenario, deliver
from rulesdsl.cli.sheet_layers import checked_layer
from rulesdsl.formats.imports.counters import read_mix
from rulesdsl.formats.imports.grids import read_grid
from rulesdsl.formats.imports.hex_terrain import OFF, Ground, Legend
from rulesdsl.formats.imports.map_patches import map_in, numbering_in, slanted
from rulesdsl.formats.imports.rosters import Setting, read_roster
from rulesdsl.formats.imports.tiled_maps import read_tiled
from rulesdsl.formats.imports.tiled_terrain import Painting, read_painting, survey_of
from rulesdsl.formats.scenario import read_cast, read_mix_kinds
from rulesdsl.formats.scenario_links import outline_of
from rulesdsl.formats.scenario_map import read_map
from rulesdsl.formats.spreadsheets.cells import CellError
from rulesdsl.formats.spreadsheets.sheets import Sheet, read_sheets
from rulesdsl.formats.typed_values import pick
from rulesdsl.formats.yaml_patches import entry_at, patched
from rulesdsl.formats.yaml_reader import Reader
from rulesdsl.formats.yaml_tree import Word
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Slant
from rulesdsl.project.files import DISK
from rulesdsl.project.load import load_book, load_schema
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import linked

_tab = click.option("--tab", metavar="NAME", help="The tab of a workbook to read.")
_column = click.option(
    "--column",
    "renamed",
    multiple=True,
    callback=options.pairs,
    metavar="HEADING=NAME",
    help="What a column stands for. With no NAME, it is kept as comments.",
)
_part_of_map = options.together(
    click.option("--omit-empty", is_flag=True, help="Leave hexes with nothing in them off the map."),
    click.option("--sheet", "part", metavar="NAME", help="Which of the map's joined sheets this is."),
)
_destination = options.together(
    click.option("-o", "--output", "path", metavar="FILE", help="Write this file, and not the standard output."),
    click.option("--force", is_flag=True, help="Replace what is there already; in a scenario, only this part."),
    options.no_colour,
)


@click.group("import")
def command() -> None:
    """Bring in spreadsheets, Tiled maps and VASSAL modules."""


command.add_command(import_vassal.command)


@command.command()
@options.together(options.book, click.argument("sheet"))
@click.option("--enum", metavar="NAME", help="The enum to amend or declare. Default: the one with these columns.")
@options.together(_column, _tab, _destination)
def counters(
    book: str, sheet: str, enum: str | None, renamed: dict[str, str], tab: str | None, path: str | None, force: bool
) -> None:
    """A counter mix in a spreadsheet, as a layer."""
    project = Project(book)
    mix = read_mix(_one_sheet(sheet, tab), project.schema, enum, renamed)
    # What is printed is likely to be saved in the working folder, so its base is named from there.
    place = path or f"{project.schema.layers[-1].name}_counters.rules"
    text, faults = checked_layer(project, place, f"Counters from {os.path.basename(sheet)}", mix.pieces)
    if faults:
        raise RulesError(*faults)
    deliver(text, path, force, f"{counted(mix.members, 'row')} of `{mix.enum}`")


@command.command()
@options.together(options.book, click.argument("sheets", nargs=-1, required=True, metavar="SHEET..."))
@click.option("--kind", metavar="KIND", help="The kind of each unit whose row names none.")
@options.together(_column, _tab, _destination)
def units(
    book: str,
    sheets: tuple[str, ...],
    kind: str | None,
    renamed: dict[str, str],
    tab: str | None,
    path: str | None,
    force: bool,
) -> None:
    """An order of battle in a spreadsheet, as the units of a scenario."""
    schema, scenario = load_schema(book), TargetScenario.at(path)
    scenario.refuse_to_replace(force, "units")
    reader, map_ = Reader(schema), entry_at(outline_of(linked(DISK, scenario.source)), "map")
    if map_:
        read_map(reader, map_, scenario.source)
    records = read_cast(linked(DISK, Source(scenario.source.name, patched(scenario.source, {"units": None}))))
    casts = records, read_mix_kinds(linked(DISK, scenario.source))
    setting = Setting(
        schema, reader.board, *({id_: it for id_, it in each.items() if it in schema.kinds} for each in casts)
    )
    roster = read_roster([each for file in sheets for each in _sheets(file, tab)], setting, kind, renamed)
    if roster.placed and not map_:
        fix = "add `map:` to the scenario, or import one into it"
        reader_warnings.warn("the scenario has no map yet, so the units' hexes are not checked", fix)
    scenario.write({"units": roster.lines}, (), schema, counted(roster.units, "unit"))
    if path:
        _warn_of_lost_units(book)


def _warn_of_lost_units(book: str) -> None:
    """The rules were sound but for the units that their examples name, so any error now is about one of those."""
    loaded = load_book(book)
    note = "Until this example is changed or removed, the rulebook does not check."
    reader_warnings.post(
        attrs.evolve(fault, severity=Severity.WARNING, notes=(*fault.notes, note))
        for fault in errors_in(loaded.diagnostics)
        if fault not in loaded.unread
    )


@command.command()
@options.together(options.book, click.argument("sheet"))
@click.option(
    "--code",
    "codes",
    multiple=True,
    callback=options.pairs,
    metavar="CODE=TERRAIN",
    help="What a code stands for: W=woods.",
)
@click.option(
    "--layout",
    type=click.Choice([each.value for each in Layout]),
    help="Which hexes are shifted. Default: as the scenario has it, or else even-columns-low.",
)
@click.option(
    "--slant",
    type=click.Choice([each.value for each in Slant]),
    help="The way that hexes with one number run, if they are numbered on the diagonal.",
)
@options.together(_part_of_map, _tab, _destination)
def grid(
    book: str,
    sheet: str,
    codes: dict[str, str],
    layout: str | None,
    slant: str | None,
    omit_empty: bool,
    part: str | None,
    tab: str | None,
    path: str | None,
    force: bool,
) -> None:
    """A spreadsheet with a cell for each hex, as a scenario's map."""
    schema, scenario = load_schema(book), TargetScenario.at(path)
    scenario.refuse_to_replace_map(force)
    legend, map_ = Legend.of(schema), map_in(scenario.outline)
    before, numbering = entry_at(map_, "layout"), numbering_in(map_)
    layout = layout or (pick(before.text, list(Layout)) if isinstance(before, Word) else None)
    usual = Layout.EVEN_ROWS_RIGHT if slant in (Slant.LEFT, Slant.RIGHT) else Layout.EVEN_COLUMNS_LOW
    meanings = {narrow(code).casefold(): ground for code, ground in _grounds(codes, legend, "--code").items()}
    survey, notes = read_grid(_one_sheet(sheet, tab), legend, meanings, Layout(layout or usual))
    survey = survey.without_empty() if omit_empty else survey
    if slant := slant or (numbering.columns.slant or numbering.rows.slant if any(survey.axes) else None):
        survey = slanted(survey, Slant(slant), sheet)
    scenario.write_map(survey, part, notes, schema)


@command.command()
@options.together(options.book, click.argument("map_", metavar="MAP"))
@click.option(
    "--tile",
    "tiles",
    multiple=True,
    callback=options.pairs,
    metavar="TILES=TERRAIN",
    help="What tiles stand for: 5=woods, 2,7-9=marsh, Forest=woods+ruin.",
)
@click.option("--layer", "layers", multiple=True, metavar="NAME", help="Read this layer or group. Default: all shown.")
@click.option("--list", "listed", is_flag=True, help="List the tiles that the map uses, and write nothing.")
@options.together(_part_of_map, _destination)
def tiled(
    book: str,
    map_: str,
    tiles: dict[str, str],
    layers: tuple[str, ...],
    listed: bool,
    omit_empty: bool,
    part: str | None,
    path: str | None,
    force: bool,
) -> None:
    """A hexagonal map from the Tiled editor, as the map of a scenario."""
    schema = load_schema(book)
    legend = Legend.of(schema)
    painting = read_painting(read_tiled(map_), legend, _grounds(tiles, legend, "--tile"), layers)
    if listed:
        _list_tiles(painting, legend)
        return
    scenario = TargetScenario.at(path)
    scenario.refuse_to_replace_map(force)
    survey, (x, y) = survey_of(painting, map_, omit_empty), painting.origin
    notes = [f"The top left hex is at x {x}, y {y} in Tiled."] if x or y else []
    scenario.write_map(survey, part, notes, schema)


def _sheets(path: str, tab: str | None) -> list[Sheet]:
    found = [sheet for sheet in read_sheets(path) if any(map(any, sheet.rows))]
    if not found:
        raise RulesError(Diagnostic(f"`{path}` is empty", fix="check that it was saved"))
    names = [sheet.name for sheet in found]
    if tab is not None and pick(tab, names) is None:
        fix = did_you_mean(tab, names) or f"use {listing(names, 'or')}"
        raise Code.UNKNOWN_NAME.error(f"`{path}` has no tab `{tab}` with anything in it", fix=fix)
    return [sheet for sheet in found if tab is None or sheet.name == pick(tab, names)]


def _one_sheet(path: str, tab: str | None) -> Sheet:
    first, *others = found = _sheets(path, tab)
    if others:
        fix = f"choose one with `--tab`: {listing((sheet.name for sheet in found), 'or')}"
        raise RulesError(Diagnostic(f"`{path}` has {len(found)} tabs", fix=fix))
    return first


def _grounds(words: Mapping[str, str], legend: Legend, flag: str) -> dict[str, Ground]:
    found = {}
    for name, text in words.items():
        try:
            found[name] = legend.read(text)
        except CellError as error:
            raise Code.BAD_VALUE.error(f"`{flag} {name}={text}`: {error.message}", fix=error.fix) from None
    return found


def _list_tiles(painting: Painting, legend: Legend) -> None:
    rows = [("tile", "hexes", "such as", "terrain", "in its tileset")]
    for use in painting.uses.values():
        where = f"{use.tile.where}: {use.says}" if use.says else use.tile.where
        rows.append((str(use.number), f"{use.count:,}", " ".join(use.hexes), _spelt(use.ground), where))
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        output.say("  ".join(map(padded, row, widths)).rstrip(), bold=row is rows[0])
    if unknown := [use.number for use in painting.uses.values() if use.ground is None]:
        output.say()
        output.say(f"Say what each `?` is, as in `--tile {unknown[0]}=TERRAIN`: {listing(legend.in_hexes, 'or', 40)}.")


def _spelt(ground: Ground | None) -> str:
    if ground is None:
        return "?"
    height = "" if ground.elevation is None else str(ground.elevation)
    words = [
        ground.terrain,
        *sorted(ground.features),
        *map(":".join, sorted(ground.sides)),
        height,
        OFF * ground.is_off,
    ]
    return "+".join(filter(None, words)) or "left out"
