"""The result of comparing behaviour: a verdict, with its witnesses and doubts."""

import enum
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.diff.witnesses.seen_by_players import Effect
from rulesdsl.base.numbers import format_number
from rulesdsl.base.shell import command_line


class Verdict(enum.StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


class Reach(enum.StrEnum):
    """Where a call such as a witness's was seen to be made."""

    GAME = "game"
    EXAMPLE = "example"
    REARRANGED = "rearranged"  # a game whose units began elsewhere
    UNSEEN = "unseen"


@attrs.frozen
class Shift:
    """The chance of one outcome in each version."""

    outcome: str
    old: Fraction
    new: Fraction


@attrs.frozen
class Extent:
    """Known only if every situation was tried. Situations that differ in nothing that is read count as one."""

    affected: int
    tried: int
    largest: Shift | None = None  # for a flowchart, with its decisions made at random
    largest_at: tuple[str, ...] = ()  # the words of that situation


@attrs.frozen
class Invocation:
    """How to see a witness in one version, spelt in that version's names."""

    verb: str  # `eval`, `odds` or `step`
    book: str
    subject: str  # a flowchart or an expression
    settings: tuple[str, ...]  # `name=value` words
    scenario: str | None
    flags: tuple[str, ...]

    @property
    def command(self) -> str:
        scenario = ("--scenario", self.scenario) if self.scenario else ()
        return command_line(self.verb, self.book, self.subject, *self.settings, *scenario, *self.flags)


@attrs.frozen(kw_only=True)
class Witness:
    """A situation in which the versions differ. Exactly one of `flowchart` and `expression` is set."""

    name: str  # of the declaration
    flowchart: str | None = None
    expression: str | None = None
    args: tuple[str, ...] = ()  # `name=value` words, in the new version's names
    scenario: str | None = None  # the path of the scenario that the words apply to
    scenario_text: str | None = None  # its content, if it was made for this witness
    situation: str = ""  # for people: "tq 5, cohesion 2, S?"
    summary: str = ""  # for people, one line: "nothing changes 3/5 → 1/2", or "-1 → -2"
    policy: str = ""  # how the decisions behind `shifts` are answered, in words; empty if there are none
    shifts: tuple[Shift, ...] = ()  # the outcomes whose chance differs, largest shift first
    invocations: tuple[Invocation, ...] = ()  # for the old version, then the new
    example: str | None = None  # to paste: it passes in the new version, and fails in the old
    extent: Extent | None = None
    answers: tuple[str, ...] = ()  # as typed: those after which the versions part
    reach: Reach | None = None  # None if no rule calls it, so that any situation can be asked for
    fails: bool = False  # one version stops with an error
    effect: Effect | None = None  # of its own group of edits, were that the only change

    @property
    def rank(self) -> tuple[bool, ...]:
        """The best to show has the lowest."""
        return self.reach is Reach.UNSEEN, self.fails, self.flowchart is None

    @property
    def commands(self) -> tuple[str, ...]:
        return tuple(each.command for each in self.invocations)

    def to_json(self) -> dict[str, Any]:
        subject = {"flowchart": self.flowchart} if self.flowchart else {"expression": self.expression}
        plain = ("scenario", "scenario_text", "situation", "summary", "policy", "example")
        extent = self.extent and {
            "affected": self.extent.affected,
            "tried": self.extent.tried,
            "largest": self.extent.largest and {**_shift(self.extent.largest), "args": list(self.extent.largest_at)},
        }
        return {
            "name": self.name,
            **subject,
            "args": list(self.args),
            **{key: getattr(self, key) or None for key in plain},
            "shifts": [_shift(each) for each in self.shifts],
            "commands": list(self.commands),
            "extent": extent,
            "answers": list(self.answers),
            "reached": self.reach and str(self.reach),
        }


def _shift(shift: Shift) -> dict[str, str]:
    return {"outcome": shift.outcome, "old": format_number(shift.old), "new": format_number(shift.new)}


@attrs.frozen
class Doubt:
    """Something that is neither shown to differ nor proved the same."""

    name: str
    reason: str
    searched: str = ""  # "412 situations, on 6 maps"

    def to_json(self) -> dict[str, str]:
        return attrs.asdict(self)


@attrs.frozen
class Findings:
    """`differs` if there is any witness; otherwise `unknown` if there is any doubt; otherwise `same`."""

    witnesses: tuple[Witness, ...] = ()  # flowcharts first
    doubts: tuple[Doubt, ...] = ()
    proved: tuple[str, ...] = ()  # what a change touches, but behaves the same in every situation

    @staticmethod
    def of(found: Iterable[Witness | Doubt]) -> "Findings":
        both = list(found)
        witnesses = tuple(each for each in both if isinstance(each, Witness))
        return Findings(witnesses, tuple(each for each in both if isinstance(each, Doubt)))

    def __add__(self, other: "Findings") -> "Findings":
        witnesses = sorted((*self.witnesses, *other.witnesses), key=lambda witness: witness.rank)
        doubts, proved = dict.fromkeys(self.doubts + other.doubts), dict.fromkeys(self.proved + other.proved)
        return Findings(tuple(witnesses), tuple(doubts), tuple(proved))

    @property
    def against(self) -> tuple[Witness | Doubt, ...]:
        return *self.witnesses, *self.doubts

    @property
    def verdict(self) -> Verdict:
        return Verdict.DIFFERS if self.witnesses else Verdict.UNKNOWN if self.doubts else Verdict.SAME
