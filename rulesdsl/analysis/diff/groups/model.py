"""A group of edits with its verdict, which is what an errata sheet calls one erratum."""

import enum
from collections.abc import Iterable, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.changes import Change, How, WordingChange


class ChangeVerdict(enum.StrEnum):
    """The gravest first."""

    DIFFERS = "differs"
    UNKNOWN = "unknown"
    SAME = "same"
    WORDING = "wording"


@attrs.frozen(eq=False)
class Group:
    """Edits of which none can be made without the others, such as a new helper and its caller."""

    changes: tuple[Change, ...] = ()  # those that edit come before those that add or remove
    wording: tuple[WordingChange, ...] = ()
    scenario: str | None = None  # the name of the scenario, if that is what changed
    findings: Findings | None = None  # None if no rule and no value changed; the best witness is first

    @staticmethod
    def of(changes: Iterable[Change], wording: Sequence[WordingChange] = (), scenario: str | None = None) -> "Group":
        ordered = sorted(changes, key=lambda change: change.how in (How.ADDED, How.REMOVED) and not change.host)
        is_edit = scenario or any(each.edited for each in ordered) or any(each.other_values for each in wording)
        return Group(tuple(ordered), tuple(wording), scenario, Findings() if is_edit else None)

    @property
    def verdict(self) -> ChangeVerdict:
        return ChangeVerdict(self.findings.verdict) if self.findings else ChangeVerdict.WORDING

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([each.name for each in self.changes] + [each.name for each in self.wording]))

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cite for change in self.changes for cite in change.cites))

    def finding(self, more: Findings) -> "Group":
        return attrs.evolve(self, findings=(self.findings or Findings()) + more)
