"""Two versions of a rulebook compared, with each witness as a walk for either version."""

import xml.etree.ElementTree as xml
from collections.abc import Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff.errata import find_errata
from rulesdsl.analysis.diff.play.findings import Witness
from rulesdsl.analysis.diff.play.verdict import judge
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.shell import arguments_of
from rulesdsl.project.files import DISK
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import scenario_source
from rulesdsl.render.diff.html import report
from rulesdsl.render.diff.report import page_of
from rulesdsl.web.desk import BASE, Desk
from rulesdsl.web.walks import Walk


@attrs.frozen
class Comparison:
    new: str
    old: str = ""  # with none, what `new` extends


@attrs.frozen
class Compared:
    report: list[Any]  # see `_tree`
    walks: Sequence[Sequence[Walk]]  # for each witness, under the old version and the new


def compare(desk: Desk, request: Comparison) -> Compared:
    keys = request.old or request.new + BASE, request.new
    old, new = (desk.open(key).project for key in keys)
    versions = Versions(old.book, new.book)
    findings = judge(old, new, versions.old, versions.renames.to_old, (), 1)
    page = page_of(find_errata(old, new, versions), findings, whole=True, published=True)
    walks = [
        [_walk(key, project, each, line) for key, project, line in zip(keys, (old, new), each.commands, strict=False)]
        for each in findings.witnesses
    ]
    return Compared(_tree(report(page)), walks)


def _walk(key: str, project: Project, witness: Witness, command: str) -> Walk:
    """The command that shows a witness spells it in its own version's names."""
    _, _, subject, *rest = arguments_of(command)
    flags = next((place for place, word in enumerate(rest) if word.startswith("--")), len(rest))
    text = ""
    if "--scenario" in rest:
        path = rest[rest.index("--scenario") + 1]
        text = scenario_source(project.schema, path, DISK if witness.scenario_text else project.files).text
    values = dict(word.rpartition("=")[::2] for word in rest[:flags])
    flow, expression = (subject, "") if witness.flowchart else ("", subject)
    return Walk(book=key, flow=flow, expression=expression, values=values, text=text, secrets=True, assumes=True)


def _tree(element: xml.Element) -> list[Any]:
    """`[tag, attributes, child…]`, from which the page builds elements without parsing any markup."""
    children = [part for child in element for part in (_tree(child), child.tail)]
    return [element.tag, element.attrib, *filter(None, [element.text, *children])]
