"""A group of edits with its verdict, which is what an errata sheet calls one erratum."""

import enum

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.changes import Change, WordingChange


class ChangeVerdict(enum.StrEnum):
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
    cites: tuple[str, ...] = ()
    findings: Findings | None = None  # None if no rule and no value changed; the best witness is first

    @property
    def verdict(self) -> ChangeVerdict:
        return ChangeVerdict(self.findings.verdict) if self.findings else ChangeVerdict.WORDING
