"""`rulesdsl chart`: writes open charts as sheets, and reads filled sheets into a layer."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import click

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.shell import command_line
from rulesdsl.book.model import Table
from rulesdsl.cli import options, output
from rulesdsl.cli.file_output import write_files
from rulesdsl.cli.sheet_layers import checked_layer, is_part_of
from rulesdsl.formats.spreadsheets import charts, sheets
from rulesdsl.formats.spreadsheets.chart_claims import NoChart
from rulesdsl.formats.spreadsheets.chart_filling import read_charts, reading_key
from rulesdsl.formats.spreadsheets.layer_text import TracedText, table_lines
from rulesdsl.project.project import Project
from rulesdsl.project.revisions import open_project
from rulesdsl.wording.values import name_text


@click.command("chart")
@options.book
@click.argument("names", nargs=-1, metavar="[CHART]...")
@click.option("--blank", metavar="PLACE", help="Write blank sheets: CSV files in a folder, or one .xlsx workbook.")
@click.option("--fill", multiple=True, metavar="SHEET", help="A filled CSV or XLSX file, or a folder of them.")
@click.option(
    "--read",
    "readings",
    multiple=True,
    callback=options.pairs,
    metavar="TEXT=MEANING",
    help="What a heading or cell of the sheets stands for: Leg=foot. With no MEANING, it is left out.",
)
@click.option("-o", "--output", "layer", metavar="FILE", help="What --fill writes, beside BOOK or in its folder.")
@click.option("--force", is_flag=True, help="Replace files that are there already.")
@options.together(options.as_json, options.no_colour)
def command(
    book: str,
    names: tuple[str, ...],
    blank: str | None,
    fill: tuple[str, ...],
    readings: dict[str, str],
    layer: str | None,
    force: bool,
    as_json: bool,
) -> int:
    """List a rulebook's open charts, or fill them from spreadsheets.

    It writes blank sheets for them, and turns filled sheets into a layer.
    """
    if blank and fill:
        raise click.UsageError("give only one of --blank and --fill")
    if readings and not fill:
        raise click.UsageError("--read needs --fill")
    project = Project(book) if fill else open_project(book)  # a layer cannot extend a revision
    tables = _charts(project, names)
    if not (blank or fill):
        _list(book, tables, as_json)
        return 0
    if not tables:
        raise RulesError(Diagnostic(f"`{book}` has no open charts"))
    path = layer or "my_charts.rules"
    files = _blanks(blank, tables) if blank else {path: _layer(project, tables, fill, readings, path).encode()}
    write_files(files, force)
    if as_json:
        output.emit({"written": list(files)})
    else:
        output.say(f"Wrote {listing(files)}.")
        output.say(
            f"Fill in what you have, then: {command_line('chart', book, '--fill', blank)}"
            if blank
            else f"It is part of the rulebook now: {command_line('step', book)}"
            if is_part_of(project, path)
            else f"Use it as BOOK: {command_line('step', path)}"
        )
    return 0


def _charts(project: Project, names: Sequence[str]) -> dict[str, Table]:
    found = charts.charts_of(project.book)
    for name in names:
        if name not in found:
            fix = did_you_mean(name, found) or f"its charts are {listing(found) or 'none'}"
            raise Code.UNKNOWN_NAME.error(f"the rulebook has no chart `{name}`", fix=fix)
    return {name: found[name] for name in names or found}


def _list(book: str, tables: Mapping[str, Table], as_json: bool) -> None:
    empty = {name: charts.open_cells(table) for name, table in tables.items()}
    still = {name: table.signature for name, table in tables.items() if empty[name] != 0}
    if as_json:
        listed = [
            {
                "name": name,
                "title": each.about.title,
                "cites": each.about.cites,
                "keys": {parameter.name: str(parameter.type) for parameter in each.parameters},
                "result": str(each.result),
                "empty": empty[name],
            }
            for name, each in still.items()
        ]
        output.emit({"charts": listed})
        return
    for name, each in still.items():
        print(output.styled(name, bold=True) + output.styled(f"  {each.about.title}") + output.cites(each.about.cites))
        keys = ", ".join(f"{parameter.name}: {parameter.type}" for parameter in each.parameters)
        cells = empty[name]
        partly = "partly filled, in bands" if tables[name].entries else "takes your own bands"
        output.say(f"  ({keys}) -> {each.result}; {partly if cells is None else counted(cells, 'empty cell')}")
    hint = f" For sheets to fill in: {command_line('chart', book, '--blank', 'charts.xlsx')}" if still else ""
    output.say(f"{counted(len(still), 'open chart')}.{hint}")


def _blanks(place: str, tables: Mapping[str, Table]) -> dict[str, bytes]:
    blanks = [charts.blank_sheet(table) for table in tables.values()]
    if sheets.is_workbook(place):
        return {place: sheets.workbook_bytes(blanks)}
    if place.lower().endswith(".csv"):
        if len(blanks) > 1:
            raise RulesError(
                Diagnostic("a CSV file holds one chart", fix="name the chart, or give a folder or an .xlsx")
            )
        return {place: sheets.csv_bytes(blanks[0])}
    return {os.path.join(place, re.sub(r"\W", "_", each.name) + ".csv"): sheets.csv_bytes(each) for each in blanks}


def _layer(
    project: Project, tables: Mapping[str, Table], sources: Sequence[str], readings: Mapping[str, str], path: str
) -> str:
    pieces: list[TracedText] = []
    faults: list[Diagnostic] = []
    signatures = [table.signature for table in tables.values()]
    meanings, texts = {reading_key(text): meaning for text, meaning in readings.items()}, set[str]()
    for source in sources:
        found = [sheet for file in _files(source) for sheet in sheets.read_sheets(file) if any(map(any, sheet.rows))]
        strays: dict[str, Diagnostic] = {}
        for sheet in found:
            texts.update(text for row in sheet.rows for text in row)
            try:
                for name, rows in read_charts(sheet, signatures, is_alone=len(found) == 1, readings=meanings).items():
                    pieces += [TracedText(f"\namend table {name_text(name)}:\n"), *table_lines(rows)]
            except NoChart as error:
                strays[sheet.place] = error.diagnostics[0]
            except RulesError as error:
                faults += error.diagnostics
        if len(strays) == len(found):
            faults += strays.values()
            continue
        for place, fault in strays.items():
            reader_warnings.warn(
                f"{place} has the header of no chart that is being filled, so it is left out", fault.advice
            )
    _check_readings(readings, texts)
    if not (pieces or faults):
        raise RulesError(Diagnostic("no cell is filled in", fix="write your chart's results into the sheets"))
    text, more = checked_layer(project, path, "Charts filled in by their owner", pieces)
    if faults or more:
        raise RulesError(*faults, *more)
    return text


def _check_readings(readings: Collection[str], texts: Collection[str]) -> None:
    there = set(map(reading_key, texts))
    for text in readings:
        if reading_key(text) not in there:
            fix = did_you_mean(text, texts) or "give the whole text of a cell"
            raise Code.UNKNOWN_NAME.error(f"`--read` names `{text}`, but no cell has that text", fix=fix)


def _files(source: str) -> list[str]:
    if not os.path.isdir(source):
        return [source]
    paths = sorted(str(each) for each in Path(source).iterdir() if not each.name.startswith(("~", ".")))
    for path in filter(sheets.is_unread_format, paths):
        reader_warnings.warn(f"`{path}` is in a format that is not read, so it is left out", "save it as XLSX or CSV")
    return [path for path in paths if path.lower().endswith((".csv", ".tsv", ".xlsx"))]
