"""Finds the scenario that a command line or an example names. It needs neither the parser nor the checker."""

from collections.abc import Iterable, Iterator

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.fixes import Suggestion, did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import About, Schema
from rulesdsl.formats.scenario import check_mix, read_scenario
from rulesdsl.formats.scenario_links import LinkedSource, link
from rulesdsl.formats.typed_values import bare
from rulesdsl.kernel.setup import ArtFile, Backdrop, Setup
from rulesdsl.project.files import DISK, Files, Found, beside, placed, source_of

IMAGE_KINDS = ("png", "jpg", "jpeg", "webp", "gif", "svg")

_MOST_ART_FAULTS = 5


def find_scenario(schema: Schema, name_or_path: str, files: Files = DISK) -> Setup:
    """The scenario declared with this name, or else the file at this path. Raises RulesError."""
    return read_scenario(scenario_source(schema, name_or_path, files), schema)


def example_scenario(schema: Schema, using: str, about: About, files: Files = DISK) -> Setup:
    """For an example's `using`: a declared name, or else a path from the example's file. Raises RulesError."""
    return read_scenario(used_source(schema, using, about, files), schema)


def scenario_source(schema: Schema, name_or_path: str, files: Files = DISK) -> Source:
    """The text that `find_scenario` reads. Raises RulesError."""
    if declared := schema.scenarios.get(bare(name_or_path)):
        return _written(declared.path, declared.about.span, files)
    if files.find(name_or_path) is not Found.NOTHING:
        return linked(files, source_of(files, name_or_path))
    names = list(schema.scenarios)
    fix = did_you_mean(name_or_path, names)
    if files.find(f"{name_or_path}.yaml") is Found.FILE:
        fix = Suggestion(f"{name_or_path}.yaml")
    choices = f"use {listing(names, 'or')}, or the path of a scenario file" if names else "check the file's path"
    raise Code.UNKNOWN_NAME.error(f"there is no scenario or file called `{name_or_path}`", fix=fix or choices)


def linked(files: Files, source: Source) -> LinkedSource:
    """With the map and the counters that it names."""
    return link(source, lambda holder, path: source_of(files, beside(files, holder, path)))


def scenario_faults(schema: Schema, usings: Iterable[tuple[str, About]], files: Files = DISK) -> list[Diagnostic]:
    """Every fault in the declared scenarios and in those that examples use, for `check`."""
    faults: list[Diagnostic] = []
    read: set[str] = set()
    for using, about in [*((each.name, each.about) for each in schema.scenarios.values()), *usings]:
        try:
            source = used_source(schema, using, about, files)
            if source.name not in read:
                read.add(source.name)
                faults += _picture_faults(read_scenario(source, schema), source, files)
                check_mix(source, schema)
        except RulesError as error:
            faults += error.diagnostics
    return list(dict.fromkeys(faults))


def _picture_faults(setup: Setup, source: Source, files: Files) -> Iterator[Diagnostic]:
    """Only warnings: a scenario travels without its owner's pictures, and plays the same."""
    if backdrop := setup.backdrop:
        yield from _picture_fault("map image", backdrop, "The map is drawn without it.", source, files)
    art = dict.fromkeys(file for each in setup.art.values() for file in each.files)
    faults = [it for file in art for it in _picture_fault("picture", file, "A plain counter is drawn.", source, files)]
    if len(faults) > _MOST_ART_FAULTS:
        more = f"{counted(len(faults) - 1, 'other picture')} cannot be drawn either."
        faults = [attrs.evolve(faults[0], notes=(*faults[0].notes, more))]
    yield from faults


def _picture_fault(what: str, named: Backdrop | ArtFile, note: str, source: Source, files: Files) -> list[Diagnostic]:
    path = beside(files, source, named.file)
    if path.rpartition(".")[2].lower() not in IMAGE_KINDS:
        message, fix = f"the {what} `{named.file}` is of a kind that is not drawn", "save it as "
        fix += listing(IMAGE_KINDS, "or")
    elif files.find(path) is not Found.FILE:
        message, fix = f"there is no {what} `{path}`", "a path starts from the folder of this file"
    else:
        return []
    return [Diagnostic(message, named.span, notes=(note,), fix=fix, severity=Severity.WARNING, code=Code.BAD_FILE)]


def used_source(schema: Schema, using: str, about: About, files: Files) -> Source:
    declared = schema.scenarios.get(using)
    return _written(declared.path, declared.about.span, files) if declared else _written(using, about.span, files)


def _written(path: str, span: Span | None, files: Files) -> Source:
    try:
        return linked(files, source_of(files, beside(files, span.source, path) if span else path))
    except RulesError as error:
        raise RulesError(*placed(error, span)) from None
