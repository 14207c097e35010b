"""Judges each group of edits by itself, and then all of them together.

A group is compared with the hybrid in which it alone is undone, and has its own share of the effort. The groups that
cannot be undone are compared at once, as the old version against the hybrid that has only them. A witness counts only
if the two real versions show it too, and the verdict on them all is `same` only if that is proved of the real versions.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.diff.behaviour.case import Case
from rulesdsl.analysis.diff.behaviour.findings import Doubt, Findings, Verdict, Witness
from rulesdsl.analysis.diff.behaviour.verdict import Judge
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.errata import Differences
from rulesdsl.analysis.diff.groups.grouping import grouped
from rulesdsl.analysis.diff.groups.hybrids import Hybrids, routine_key
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.analysis.diff.groups.siblings import cancelling
from rulesdsl.book.model import Book
from rulesdsl.project.project import GAME

_FULL_SHARES = 4  # more groups than this divide the effort of so many among them
_LEAST_SHARE = Fraction(1, 12)
_ENTANGLED = "it may be a cause of the difference in `{}`, but cannot be tried apart from other changes"


def judge_groups(case: Case, differences: Differences) -> tuple[list[Group], Findings]:
    """The groups with their findings, and the findings on all of them together."""
    return _Court(case, differences).judged()


class _Court:
    """Mutable: it holds the groups as they are judged, and merges those that turn out to belong together."""

    def __init__(self, case: Case, differences: Differences) -> None:
        self._case, self._real = case, case.real
        self._hybrids = Hybrids(*case.real.books, differences.changes)
        self._groups = grouped(differences, case.real.old, case.real.new, self._hybrids)
        self._pairs: dict[frozenset[Change], VersionPair] = {}
        self._labels = {thing.label: thing for thing in case.real.old.all | case.real.new.all}

    def judged(self) -> tuple[list[Group], Findings]:
        movable = [each for each in self._groups if all(map(self._hybrids.can_undo, each.changes))]
        for siblings in list(cancelling(filter(self._edits, movable), self._is_proved)):
            self._merge(siblings, Findings())
        editing = [each for each in self._groups if self._edits(each)]
        apart = [each for each in editing if all(map(self._hybrids.can_undo, each.changes))]
        if len(apart) == len(editing):  # with all the others undone, the last stands alone
            apart = apart[:-1]
        share = max(_LEAST_SHARE, min(Fraction(1), Fraction(_FULL_SHARES, len(apart) + 1)))
        rest = VersionPair(self._case.old.book, self._real.books[0], self._without(apart)) if apart else self._real
        whole = Judge(self._case, rest, share).findings()
        self._share_out(whole, [each for each in self._groups if each not in apart])
        for group in apart:
            found = Judge(self._case, self._undone([group]), share).findings()
            self._put(group, group.finding(found))
            whole += found
        if apart:
            whole = self._together(whole)
        scenarios = self._case.scenario_findings()
        self._share_out(scenarios, [each for each in self._groups if each.scenario])
        return self._groups, whole + scenarios

    def _edits(self, group: Group) -> bool:
        """Whether it does more than to add what nothing uses."""
        return any(each.edited and not self._is_inert(each) for each in group.changes)

    def _is_inert(self, change: Change) -> bool:
        return change.how is How.ADDED and not change.host and self._hybrids.can_undo(change)

    def _without(self, groups: Sequence[Group]) -> Book:
        return self._hybrids.without({change for group in groups for change in group.changes})

    def _undone(self, groups: Sequence[Group]) -> VersionPair:
        """The hybrid without them, beside the new version."""
        key = frozenset(change for group in groups for change in group.changes)
        if key not in self._pairs:
            hybrid = self._without(groups)
            self._pairs[key] = VersionPair(hybrid, hybrid, self._real.books[1])
        return self._pairs[key]

    def _is_proved(self, groups: Sequence[Group]) -> bool:
        return self._undone(groups).is_proved(self._case.effort)

    def _put(self, old: Group, new: Group) -> None:
        self._groups[self._groups.index(old)] = new

    def _together(self, sum_of_parts: Findings) -> Findings:
        """Edits that are harmless one by one may not be so together, and the other way round."""
        harmless = [each for each in self._groups if self._edits(each) and each.verdict is ChangeVerdict.SAME]
        if not sum_of_parts.witnesses:
            whole = Judge(self._case, self._real).findings()
            if whole.verdict is Verdict.SAME:
                self._merge([each for each in self._groups if each.verdict is ChangeVerdict.UNKNOWN], whole)
            elif whole.witnesses:
                self._merge(self._beneath(whole.witnesses[0].name, self._groups), whole)
            return whole
        movable = [each for each in harmless if all(map(self._hybrids.can_undo, each.changes))]
        if len(movable) > 1:
            joint = Judge(self._case, self._undone(movable)).findings()
            if joint.verdict is not Verdict.SAME:
                self._merge(movable, joint)
                sum_of_parts += joint
        unsettled = (each for each in self._groups if each.verdict in (ChangeVerdict.DIFFERS, ChangeVerdict.UNKNOWN))
        suspect = {thing for group in unsettled for change in group.changes for thing in change.things}
        proved = (name for name in sum_of_parts.proved if suspect.isdisjoint(self._closure(name)))
        return attrs.evolve(sum_of_parts, proved=tuple(dict.fromkeys(proved)))

    def _merge(self, groups: Sequence[Group], findings: Findings) -> None:
        if groups:
            changes, wording = (each.changes for each in groups), (each.wording for each in groups)
            merged = Group.of(sum(changes, ()), sum(wording, ()))
            self._put(groups[0], attrs.evolve(merged, findings=findings))
            self._groups = [each for each in self._groups if each not in groups]

    def _share_out(self, findings: Findings, groups: Sequence[Group]) -> None:
        """Among the groups that were compared at once."""
        shares: dict[Group, list[Witness | Doubt]] = defaultdict(list)
        for found in findings.against:
            causes = self._causes(found.name, groups)
            for group in causes:
                is_sole = len(causes) == 1 or isinstance(found, Doubt)
                shares[group].append(found if is_sole else Doubt(found.name, _ENTANGLED.format(found.name)))
        for group in groups:
            labels = set(self._own_labels(group))
            own = tuple(name for name in findings.proved if name in labels)
            if shares[group] or own:
                self._put(group, group.finding(attrs.evolve(Findings.of(shares[group]), proved=own)))

    def _causes(self, name: str, groups: Sequence[Group]) -> list[Group]:
        """Of a finding about the thing with that name. A rename can matter to whatever spells the name."""
        owners = [each for each in groups if name in self._own_labels(each)]
        renames = [each for each in groups if any(change.how is How.RENAMED for change in each.changes)]
        edited = [each for each in owners if each.findings]
        return edited or self._beneath(name, groups) or owners or renames

    def _own_labels(self, group: Group) -> Iterator[str]:
        if group.scenario:
            yield from (f"scenario {group.scenario}", GAME)
        for change in group.changes:
            yield from (thing.label for thing in change.things)
            yield from (change.name, routine_key(change) or change.name)
            for kind in (each.name for each in change.things if each.sort is Sort.KIND):
                yield from (
                    name for it in self._real.books if kind in it.schema.kinds for name in it.schema.lineage(kind)
                )
        for each in group.wording:
            yield from (each.name, each.name.rpartition(".")[0])

    def _beneath(self, name: str, groups: Sequence[Group]) -> list[Group]:
        """Those that it depends on. What was only added counts if nothing else does."""
        used = self._closure(name)
        found = [each for each in groups if each.findings and not used.isdisjoint(self._things(each))]
        return [each for each in found if self._edits(each) or not each.changes] or found

    def _things(self, group: Group) -> Iterator[Thing]:
        yield from (self._labels[each] for each in self._own_labels(group) if each in self._labels)
        yield from (thing for change in group.changes for thing in change.things)

    def _closure(self, name: str) -> set[Thing]:
        things = [self._labels[name]] if name in self._labels else []
        return self._real.old.closure(things) | self._real.new.closure(things)
