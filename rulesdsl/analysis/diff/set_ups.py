"""Compares all the scenarios of two versions, so that a change which several of them share is told once."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.analysis.diff.observed.scenarios import SetUpChange, SetUpPart, in_new_names, same_file, set_up_changes
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.schema import ScenarioName
from rulesdsl.engine.errors import STOPS
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.program import Mode, Program
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import name_of, to_json
from rulesdsl.kernel.world import ABSENT
from rulesdsl.project.project import Project


@attrs.frozen
class SetUpErrata:
    changes: Mapping[SetUpChange, tuple[str, ...]]  # each with the scenarios that have it
    setups: Mapping[str, tuple[Setup, Setup]]  # of those that were read: old and new, both in the new version's names
    originals: Mapping[str, Setup]  # the old ones, in their own names
    added: tuple[ScenarioName, ...]
    removed: tuple[ScenarioName, ...]
    unreadable: tuple[ScenarioName, ...]  # they were edited, and a version cannot set them up

    def to_json(self) -> list[dict[str, Any]]:
        return [{**_as_json(change), "scenarios": list(names)} for change, names in self.changes.items()]


def _as_json(change: SetUpChange) -> dict[str, Any]:
    return {
        "part": str(change.part),
        "owner": to_json(change.owner),
        "name": (change.key if change.part is SetUpPart.FACT else name_of(change.key)) or None,
        "change": "added" if change.old is ABSENT else "removed" if change.new is ABSENT else "changed",
        "old": None if change.old is ABSENT else to_json(change.old),
        "new": None if change.new is ABSENT else to_json(change.new),
        "values": {name_of(key): to_json(value) for key, value in change.given},
    }


def compare_set_ups(old: Project, new: Project, versions: Versions) -> SetUpErrata:
    @functools.cache
    def programs() -> tuple[Program, Program]:
        aligned = Program(lower_book(versions.old, Mode())) if versions.renames else old.program(Mode())
        return aligned, new.program(Mode())

    before, after = old.schema.scenarios, new.schema.scenarios
    pairs = dict(_counterparts(before, after))
    # A file that is not edited sets up another map only if the terrain of bare ground is another.
    charts = (
        each.schema.terrain and [*each.schema.terrain.placements.items()] for each in (versions.old, versions.new)
    )
    reads_alike = next(charts) == next(charts)
    changes: dict[SetUpChange, tuple[str, ...]] = {}
    setups, originals, unreadable = {}, {}, []
    for name, was in pairs.items():
        is_untouched = name == was and same_file(old, new, name)
        if is_untouched and reads_alike:
            continue
        try:
            originals[name] = old.scenario(was)
            both = in_new_names(originals[name], old.book, versions.old), new.scenario(name)
            found = list(set_up_changes(*(it.base_world(each) for it, each in zip(programs(), both, strict=True))))
        except (RulesError, *STOPS):
            unreadable += [] if is_untouched else [after[name]]
            continue
        setups[name] = both
        changes |= {each: (*changes.get(each, ()), name) for each in found}
    added = tuple(each for name, each in after.items() if name not in pairs)
    removed = tuple(each for name, each in before.items() if name not in pairs.values())
    return SetUpErrata(changes, setups, originals, added, removed, tuple(unreadable))


def _counterparts(old: Mapping[str, ScenarioName], new: Mapping[str, ScenarioName]) -> Iterator[tuple[str, str]]:
    """The new name and the old of each scenario that both have. Players know one by its title."""
    gone = {each.about.title: name for name, each in old.items() if name not in new and each.about.title}
    for name, each in new.items():
        if name in old or each.about.title in gone:
            yield name, name if name in old else gone.pop(each.about.title)
