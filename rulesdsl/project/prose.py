"""Finds and reads the prose of each layer, and holds the rules' citations to it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Source
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.formats.prose.passages import Passages, stack_passages, versions_of
from rulesdsl.formats.prose.sections import Passage, sections_of
from rulesdsl.project.files import PROSE, SUFFIX, Files, Found, is_prose, joined, source_of
from rulesdsl.project.find import files_beneath
from rulesdsl.project.manifest import UsedLibrary
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk


def read_passages(files: Files, roots: Mapping[str, str], libraries: Sequence[UsedLibrary] = ()) -> Passages:
    """`roots` has the file or folder of each layer, bases first. A file that cannot be read is a warning.

    A library's passages follow those of the rulebook that first uses it, which may have its own in their place.
    """
    faults: list[Diagnostic] = []
    layers, told = [], set[str]()
    for layer, root in roots.items():
        used = [each for each in libraries if each.layer == layer]
        theirs = {path for each in used for path in library_prose(files, each.path)}
        own = [each for each in _sources(files, root, faults) if each.name not in theirs]
        sections = list(sections_of(own, layer))
        ids = {each.id for each in sections if isinstance(each, Passage)}
        for path in (each.path for each in used if not each.is_cited and each.path not in told):
            more = sections_of(list(_read(files, library_prose(files, path), faults)), layer)
            sections += (each for each in more if not (isinstance(each, Passage) and each.id in ids))
        told.update(each.path for each in used)
        layers.append(sections)
    return stack_passages(layers, (attrs.evolve(each, severity=Severity.WARNING) for each in faults))


def library_prose(files: Files, path: str) -> list[str]:
    return [own] if files.find(own := f"{path.removesuffix(SUFFIX)}.{PROSE}") is Found.FILE else []


def prose_files(files: Files, root: str) -> list[str]:
    """In reading order. A file that has its folder to itself has the folder's `rulebook.md`. Raises RulesError."""
    if files.find(root) is Found.FOLDER:
        paths = [path for path in files_beneath(files, root) if is_prose(path)]
    else:
        folder, name = os.path.split(root)
        shared, own = joined(files, folder, PROSE), f"{root.removesuffix(SUFFIX)}.{PROSE}"
        paths = [path for path in (shared, own) if files.find(path) is Found.FILE]
        if shared in paths and any(it.endswith(SUFFIX) and it != name for it in files.listing(folder or os.curdir)):
            paths.remove(shared)
    return sorted(paths, key=lambda path: (os.path.dirname(path), os.path.basename(path) != PROSE))


def _sources(files: Files, root: str, faults: list[Diagnostic]) -> Iterator[Source]:
    paths = []
    try:
        paths = prose_files(files, root)
    except RulesError as error:
        faults += error.diagnostics
    return _read(files, paths, faults)


def _read(files: Files, paths: Iterable[str], faults: list[Diagnostic]) -> Iterator[Source]:
    for path in paths:
        try:
            yield source_of(files, path)
        except RulesError as error:
            faults += error.diagnostics


def prose_faults(passages: Passages, layers: Iterable[LayerText]) -> list[Diagnostic]:
    """All warnings. Only a layer that has some passages is expected to have one for each of its citations."""
    layers = list(layers)
    borrowed = {it.files[0].source.name.removesuffix(SUFFIX) for layer in layers for it in layer.all_libraries()}
    versions = (version for passage in passages.values() for version in versions_of(passage))
    written = {each.layer for each in versions if each.span.source.name.removesuffix(f".{PROSE}") not in borrowed}
    missing: dict[str, list[tree.Citation]] = {}
    for file in (file for layer in layers if layer.name in written for file in layer.files):
        for node in walk(file):
            if isinstance(node, tree.Citation) and node.rule not in passages:
                missing.setdefault(node.rule, []).append(node)
    return [*passages.faults, *passages.broken_links(), *(_no_passage(passages, *uses) for uses in missing.values())]


def _no_passage(passages: Passages, first: tree.Citation, *others: tree.Citation) -> Diagnostic:
    return Diagnostic(
        f"`@{first.rule}` has no passage, so a player cannot read this rule",
        first.span,
        notes=(f"It is cited in {counted(len(others), 'other place')} too.",) if others else (),
        fix=passages.suggestion(first.rule) or f"write one in the rulebook's prose, under `## @{first.rule} Its title`",
        severity=Severity.WARNING,
        code=Code.UNKNOWN_NAME,
    )
