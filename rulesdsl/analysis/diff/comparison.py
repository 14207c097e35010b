"""Compares two versions of a rulebook: what changed, a verdict on each change, and one on them all."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.case import Case
from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.changes import Change, WordingChange
from rulesdsl.analysis.diff.errata import Errata, find_errata, list_differences
from rulesdsl.analysis.diff.groups.judging import judge_groups
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.schema import Form
from rulesdsl.project.project import Project

_PURE = (Form.CONST, Form.DEFINE, Form.MODIFIERS, Form.TABLE, Form.CHART)


@attrs.frozen
class Comparison:
    old: Project
    new: Project
    versions: Versions
    errata: Errata
    groups: tuple[Group, ...]
    findings: Findings  # of all the changes together

    @functools.cached_property
    def group_of(self) -> Mapping[Change | WordingChange, Group]:
        """An example's change is in none."""
        return {each: group for group in self.groups for part in (group.changes, group.wording) for each in part}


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
    differences = list_differences(old, new, versions)
    case = Case(old, new, versions.old, versions.renames.to_old, scenarios, effort, effort_name)
    groups, findings = judge_groups(case, differences)
    errata = find_errata(old, new, versions, differences, layers, set(_harmless_to_examples(groups, case.real)))
    return Comparison(old, new, versions, errata, tuple(groups), findings)


def _harmless_to_examples(groups: Iterable[Group], pair: VersionPair) -> Iterator[Change]:
    """A flowchart that plays the same may yet fail an example, by the order of its dice or the words of a reason."""
    for group in (each for each in groups if each.verdict is ChangeVerdict.SAME):
        things = (thing for each in group.changes if each.noun not in _PURE for thing in each.things)
        shared = {thing for thing in things if thing in pair.old.all and thing in pair.new.all}
        if all(each.noun in _PURE for each in group.changes) or (
            shared and shared <= pair.in_step and not group.wording
        ):
            yield from group.changes
