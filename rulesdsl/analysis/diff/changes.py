"""The data model of a structural diff, which every output format renders."""

import enum
from collections.abc import Iterator
from typing import TypeAlias

import attrs

from rulesdsl.analysis.diff.dependencies import Thing
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book.schema import About


class How(enum.StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    RENAMED = "renamed"


def how_of(old: object, new: object) -> How:
    """For two things that are known to differ, where None is one that is not there."""
    return How.ADDED if old is None else How.REMOVED if new is None else How.CHANGED


@attrs.frozen
class Detail:
    """One cell, line or property. A version that lacks it has None."""

    what: str
    old: str | None
    new: str | None
    cites: tuple[str, ...] = ()

    @property
    def how(self) -> How:
        return how_of(self.old, self.new)


@attrs.frozen
class TableDiffRow:
    headings: tuple[str, ...]
    cells: tuple[tuple[str | None, str | None], ...]  # old and new


@attrs.frozen
class TableDiff:
    """A whole table, in both versions at once."""

    down: tuple[str, ...]  # what each of a row's headings is
    across: str  # what the columns are; empty if they are not keys
    columns: tuple[str, ...]
    rows: tuple[TableDiffRow, ...]


@attrs.frozen(eq=False)
class Change:
    """All that happened to one declaration or step. One that was renamed may have been edited too."""

    name: str  # in the new version, if it is there
    noun: str  # "table", "phase", "marker"
    how: How
    about: About
    old: str | None = None  # source text, laid out alike for both
    new: str | None = None
    details: tuple[Detail, ...] = ()
    things: frozenset[Thing] = frozenset()  # what it alters, in the new version's names
    old_name: str = attrs.field(default=attrs.Factory(lambda self: self.name, takes_self=True))
    host: str | None = None  # the flowchart or menu of a step
    owner: tuple[str, str] | None = None  # the noun and name of what declares a field, member or attribute
    grid: TableDiff | None = None
    told: bool = False  # the details say all that the texts would

    @property
    def edited(self) -> bool:
        return bool(self.things)

    @property
    def cites(self) -> tuple[str, ...]:
        """Its own, and those of what changed in it."""
        return tuple(dict.fromkeys([*self.about.cites, *(cite for each in self.details for cite in each.cites)]))


@attrs.frozen
class WordingChange:
    """A difference in a text, a title or a citation."""

    name: str
    what: str
    old: str
    new: str
    other_values: bool = False  # it is more than a rewording: other things are put into the text


@attrs.frozen
class Stop:
    """A step, phase or handler in a `StepListDiff`."""

    name: str
    noun: str
    about: About
    depth: int
    runs: str  # for a handler: "before throw"
    how: How | None
    moved: bool


@attrs.frozen
class StepListDiff:
    """The steps of both versions of a flowchart in one list, each removed one where it used to be."""

    name: str
    noun: str
    about: About
    stops: tuple[Stop, ...]


Difference: TypeAlias = Change | WordingChange | StepListDiff


def reworded(name: str, old: About, new: About, of: str = "") -> Iterator[WordingChange]:
    """`of` names a line or row inside the declaration."""
    suffix = f" of {of}" if of else ""
    if old.title != new.title:
        yield WordingChange(name, f"title{suffix}", old.title, new.title)
    if set(old.cites) != set(new.cites):
        yield WordingChange(name, f"citation{suffix}", cited(old.cites), cited(new.cites))


def differing(what: str, old: str | None, new: str | None, *, cites: tuple[str, ...] = ()) -> list[Detail]:
    return [Detail(what, old, new, cites)] if old != new else []
