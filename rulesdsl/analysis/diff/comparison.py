"""Compares two versions of a rulebook: what changed, a verdict on each change, and one on them all."""

from collections.abc import Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.behaviour.verdict import judge
from rulesdsl.analysis.diff.errata import Errata, find_errata
from rulesdsl.analysis.diff.groups.model import Group
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.project.project import Project


@attrs.frozen
class Comparison:
    old: Project
    new: Project
    versions: Versions
    errata: Errata
    groups: tuple[Group, ...]
    findings: Findings  # of all the changes together


def compare(
    old: Project,
    new: Project,
    layers: Sequence[Project] = (),
    scenarios: Sequence[str] = (),
    effort: int = 1,
    effort_name: str = "effort",
) -> Comparison:
    """`effort` multiplies every allowance, and `effort_name` is what the front end calls it."""
    versions = Versions(old.book, new.book)
    errata = find_errata(old, new, versions, tuple(layers))
    findings = judge(old, new, versions.old, versions.renames.to_old, scenarios, effort, effort_name)
    groups = [Group((each,), cites=each.cites, findings=findings if each.edited else None) for each in errata.changes]
    groups += [
        Group((each,), scenario=each.name, findings=findings) for each in errata.supporting if each.noun == "scenario"
    ]
    groups += [Group(wording=(each,)) for each in errata.wording]
    return Comparison(old, new, versions, errata, tuple(groups), findings)
