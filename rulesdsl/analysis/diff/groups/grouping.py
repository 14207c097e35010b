"""Finds which edits belong together.

An edit goes with what was added for it or removed with it, and with any changed type or parameter that it relies on.
The steps of one flowchart stand apart, unless they share a changed local or a line has moved between them.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from rulesdsl.analysis.diff.changes import Change, How, WordingChange
from rulesdsl.analysis.diff.dependencies import INVARIANTS, Sort, Thing, Things
from rulesdsl.analysis.diff.errata import Differences
from rulesdsl.analysis.diff.groups.hybrids import Hybrids, routine_key, step_in
from rulesdsl.analysis.diff.groups.model import Group
from rulesdsl.analysis.diff.structural.source_text import block_text
from rulesdsl.base.graphs import components_of
from rulesdsl.book.model import Flowchart, Menu

Link = tuple[Change, Change]


def grouped(differences: Differences, old: Things, new: Things, hybrids: Hybrids) -> list[Group]:
    """In the order of the changes, and not yet judged. Examples are in none."""
    invariants = [each for each in differences.supporting if INVARIANTS in each.things]
    changes = [*differences.changes, *invariants]
    links = [*_Reliance(changes, old, new, hybrids).links(), *_within_flowcharts(changes, old, new, hybrids)]
    graph: dict[Change, list[Change]] = {change: [] for change in changes}
    for one, other in (*links, *itertools.pairwise(invariants)):
        graph[one].append(other)
        graph[other].append(one)
    places = {change: place for place, change in enumerate(changes)}
    sets = sorted((sorted(each, key=places.__getitem__) for each in components_of(graph)), key=lambda it: places[it[0]])
    wording: dict[str, list[WordingChange]] = defaultdict(list)
    for each in differences.wording:
        wording[each.name].append(each)
    groups = [Group.of(each, list(_own_wording(each, wording))) for each in sets]
    groups += [Group.of([each], scenario=each.name) for each in differences.supporting if each.noun == "scenario"]
    return groups + [Group.of((), each) for each in wording.values()]


def _own_wording(changes: Sequence[Change], wording: dict[str, list[WordingChange]]) -> Iterator[WordingChange]:
    """It is taken out of `wording`. To undo an edit of a whole flowchart is to undo what its steps show, too."""
    for change in changes:
        yield from wording.pop(change.name, ())
    for change in (each for each in changes if each.edited):
        for name in [each for each in wording if each.startswith(f"{change.name}.")]:
            if any(each.other_values for each in wording[name]):
                yield from wording.pop(name)


class _Reliance:
    def __init__(self, changes: Iterable[Change], old: Things, new: Things, hybrids: Hybrids) -> None:
        self._changes = [each for each in changes if each.edited]
        self._old, self._new = old, new
        # What other edits may rely on. An edit of code or of a value is none, since its users work with either version.
        self._fixtures: dict[Thing, Change] = {
            thing: change
            for change in self._changes
            if not change.host and (change.how in (How.ADDED, How.REMOVED) or not hybrids.can_undo(change))
            for thing in change.things
        }
        for change in self._changes:
            for kind in (each.name for each in change.things if each.sort is Sort.KIND):
                own = (Thing(Sort.SLOT, *slot) for slot in {**old.slots, **new.slots} if slot[1] == kind)
                self._fixtures |= {it: change for it in own if change.how in (How.ADDED, How.REMOVED)}

    def links(self) -> Iterator[Link]:
        for change in self._changes:
            was, now = (_used_by(change, things) for things in (self._old, self._new))
            for thing in (was | now) & self._fixtures.keys():
                if not self._comes_with_its_parent(thing, was & now):
                    yield change, self._fixtures[thing]

    def _comes_with_its_parent(self, thing: Thing, always_used: set[Thing]) -> bool:
        """Whatever uses a kind uses all that descend from it, without having been written for them."""
        kinds = {**self._old.book.schema.kinds, **self._new.book.schema.kinds}
        is_new_or_gone = thing.sort is Sort.KIND and self._fixtures[thing].how in (How.ADDED, How.REMOVED)
        return is_new_or_gone and Thing(Sort.KIND, str(kinds[thing.name].parent)) in always_used


def _used_by(change: Change, things: Things) -> set[Thing]:
    """By the part that it changes, in one version."""
    if change.host:
        step = step_in(things.book, change)
        return things.used_in((step.guard, step.body)) if step else set()
    routine = things.book.routines.get(routine_key(change) or "")
    if isinstance(routine, Flowchart | Menu) and change.how not in (How.ADDED, How.REMOVED):
        opening = (routine.opening, routine.body) if isinstance(routine, Flowchart) else ()
        return things.used_in((routine.inputs, routine.requires, opening))
    return {used for thing in change.things for used in things.uses(thing)}


def _within_flowcharts(changes: Iterable[Change], old: Things, new: Things, hybrids: Hybrids) -> Iterator[Link]:
    by_routine: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for thing in (each for each in change.things if each.sort is Sort.ROUTINE):
            by_routine[thing.name].append(change)
    for edits in (each for each in by_routine.values() if len(each) > 1):
        frame = [each for each in edits if not (each.host and hybrids.is_detachable(each))]
        if not all(map(hybrids.can_undo, frame)):
            frame = edits
        elif frame:  # a new step has no place in the old order of steps
            frame += [each for each in edits if each.how is How.ADDED]
        yield from itertools.pairwise(frame)
        lines = {each: [_lines(each, things) for things in (old, new)] for each in edits}
        for one, other in itertools.permutations(edits, 2):
            if (lines[one][0] - lines[one][1]) & (lines[other][1] - lines[other][0]):
                yield one, other


def _lines(change: Change, things: Things) -> Counter[Hashable]:
    step, routine = step_in(things.book, change), things.book.routines.get(routine_key(change) or "")
    opening = (*routine.opening, *routine.body) if isinstance(routine, Flowchart) and not change.host else ()
    return Counter(block_text((line,)) for line in (step.body if step else opening))
