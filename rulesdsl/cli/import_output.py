"""Writes what `rulesdsl import` has made: as a file of its own, or as one part of a scenario."""

import os
import sys
from collections.abc import Sequence

import attrs
import click

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Schema
from rulesdsl.cli import output
from rulesdsl.cli.file_output import write_files
from rulesdsl.formats.imports.hex_terrain import Legend, SurveyedMap
from rulesdsl.formats.imports.map_patches import map_in, map_patch, sheet_patch
from rulesdsl.formats.scenario import setup_from
from rulesdsl.formats.scenario_links import outline_of
from rulesdsl.formats.scenario_map import read_map
from rulesdsl.formats.spreadsheets.layer_text import comment
from rulesdsl.formats.text_files import MOST_BYTES, Decoded, decode, read_bytes, too_large
from rulesdsl.formats.yaml_patches import Patch, entry_at, patched
from rulesdsl.formats.yaml_reader import Reader
from rulesdsl.formats.yaml_tree import Node, read_outline
from rulesdsl.project.files import DISK
from rulesdsl.project.scenarios import linked

_NEW_FILE = Decoded("", "utf-8")


def deliver(text: str, path: str | None, force: bool, what: str, like: Decoded = _NEW_FILE) -> None:
    """`like` is the file as it was, whose encoding and line ends are kept if they can be."""
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise RulesError(too_large(path or "the result"))
    if path is None:
        sys.stdout.flush()
        click.echo(text.encode(errors="replace"), nl=False)  # as bytes, so that `>` gives UTF-8 on any system
        return
    write_files({path: like.encode(text)}, force)
    output.say(f"Wrote {what} to {path}.")


@attrs.frozen
class TargetScenario:
    """The file that an import goes into, as it is now. It is empty if it is new, or if there is none."""

    path: str | None
    decoded: Decoded
    source: Source
    outline: Node

    @classmethod
    def at(cls, path: str | None) -> "TargetScenario":
        if path and not path.lower().endswith((".yaml", ".yml")):
            raise RulesError(Diagnostic(f"`{path}` is not a YAML file", fix="give `-o` a name that ends in `.yaml`"))
        decoded = decode(read_bytes(path), path) if path and os.path.lexists(path) else _NEW_FILE
        reader_warnings.post(decoded.warnings)
        source = Source(path or "the result", decoded.text)
        return cls(path, decoded, source, read_outline(source))

    def refuse_to_replace(self, force: bool, *keys: str) -> None:
        if not force and (there := entry_at(self.outline, *keys)):
            fix = "add `--force` to replace that part; the rest of the file is kept"
            has = "units" if keys[0] == "units" else "a map"
            raise RulesError(Diagnostic(f"`{self.path}` has {has} already", there.span, fix=fix))

    def refuse_to_replace_map(self, force: bool) -> None:
        map_ = map_in(self.outline)
        self.refuse_to_replace(
            force, *["map"] * (map_ is not self.outline), "terrain" if entry_at(map_, "sheets") else "columns"
        )

    def write_map(self, survey: SurveyedMap, sheet: str | None, notes: Sequence[str], schema: Schema) -> None:
        legend, map_ = Legend.of(schema), map_in(self.outline)
        if map_ and entry_at(map_, "sheets"):
            read_map(reader := Reader(schema), map_, self.source)
            reader.finish()
            assert reader.board
            if survey.layout.by_rows != reader.board.layout.by_rows:
                message = f"the map's layout is {reader.board.layout}, and that of the import is {survey.layout}"
                raise Code.BAD_FILE.error(message, map_.span, fix="change the one or the other")
            patch = sheet_patch(survey, legend, self.outline, reader.board, sheet)
        elif sheet:
            fix = "list them under `sheets` in the file that `-o` names, each with its `name` and size"
            raise Code.BAD_VALUE.error("`--sheet` needs a map of joined sheets", fix=fix)
        else:
            patch = map_patch(survey, legend, self.outline)
        self.write(patch, notes, schema, _described(survey))

    def write(self, patch: Patch, notes: Sequence[str], schema: Schema, what: str) -> None:
        """A fault in the rest of the scenario is only a warning, since the next import may be what mends it."""
        source = Source(self.source.name, patched(self.source, patch, list(map(comment, notes))))
        try:
            outline = read_outline(source)
        except RulesError as error:
            note = "This is how the file would be after the import, so it has not been changed."
            raise RulesError(*(attrs.evolve(each, notes=(note,)) for each in error.diagnostics)) from None
        deliver(source.text, self.path, True, what, self.decoded)
        try:
            if entry_at(outline, "columns") or entry_at(outline, "sheets"):  # a map's own file
                read_map(reader := Reader(schema), outline, source)
                reader.finish()
            else:
                setup_from(outline_of(linked(DISK, source)), schema, map_to_come=entry_at(outline, "map") is None)
        except RulesError as error:
            reader_warnings.post(attrs.evolve(each, severity=Severity.WARNING) for each in error.diagnostics)


def _described(survey: SurveyedMap) -> str:
    return f"a map of {counted(survey.columns, 'column')} and {counted(survey.rows, 'row')}, {survey.layout},"
