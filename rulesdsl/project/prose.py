"""Finds and reads the prose of each layer, and holds the rules' citations to it."""

import os
from collections.abc import Iterable, Iterator, Mapping

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Source
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.formats.prose.passages import Passages, stack_passages, versions_of
from rulesdsl.formats.prose.sections import sections_of
from rulesdsl.project.files import PROSE, SUFFIX, Files, Found, is_prose, joined, source_of
from rulesdsl.project.find import files_beneath
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk


def read_passages(files: Files, roots: Mapping[str, str]) -> Passages:
    """`roots` has the file or folder of each layer, bases first. A file that cannot be read is a warning."""
    faults: list[Diagnostic] = []
    layers = [sections_of(list(_sources(files, root, faults)), layer) for layer, root in roots.items()]
    return stack_passages(layers, (attrs.evolve(each, severity=Severity.WARNING) for each in faults))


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
    for path in paths:
        try:
            yield source_of(files, path)
        except RulesError as error:
            faults += error.diagnostics


def prose_faults(passages: Passages, layers: Iterable[LayerText]) -> list[Diagnostic]:
    """All warnings. Only a layer that has some passages is expected to have one for each of its citations."""
    written = {version.layer for passage in passages.values() for version in versions_of(passage)}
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
