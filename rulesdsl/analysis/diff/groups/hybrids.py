"""Hybrids: the new version with some of its edits undone, which is what those edits are judged against.

A hybrid keeps the new version's types, and all that it has added. So an edit of code or of a value can be undone, and
an edit of a type or of a rule's parameters cannot.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import attrs

from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.dependencies import Sort, Thing, Things
from rulesdsl.analysis.diff.fingerprints import fingerprint, type_fingerprint
from rulesdsl.analysis.diff.structural.edited_code import rewritten
from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu, Routine, Step, steps_of
from rulesdsl.book.schema import Form

Host: TypeAlias = Flowchart | Menu
Holder = TypeVar("Holder", bound=Flowchart | Menu | Step)


class Misfit(Exception):
    """A step of one version reads a local, or goes to a step, that the other lacks."""


def routine_key(change: Change) -> str | None:
    """Of the one routine that it alters, if it is such a change."""
    keys = [thing.name for thing in change.things if thing.sort is Sort.ROUTINE]
    return keys[0] if len(keys) == 1 else None


def step_name(change: Change) -> str:
    return change.name.removeprefix(f"{change.host}.")


def step_in(book: Book, change: Change) -> Step | None:
    host = book.routines.get(routine_key(change) or "")
    steps = steps_of(host) if change.host and isinstance(host, Flowchart | Menu) else ()
    return next((step for step in steps if step.name == step_name(change)), None)


class Hybrids:
    def __init__(self, old: Book, new: Book, changes: Iterable[Change]) -> None:
        """`old` is in the new version's names."""
        self._old, self._new = old, new
        self._by_host: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            if change.host and (key := routine_key(change)):
                self._by_host[key].append(change)

    def can_undo(self, change: Change) -> bool:
        if change.host:
            return True
        if change.how is How.ADDED:  # it stays, unused
            return change.noun != Form.ACTION and not any(thing.sort is Sort.KIND for thing in change.things)
        return all(map(self._is_replaceable, change.things))

    def _is_replaceable(self, thing: Thing) -> bool:
        books = self._old, self._new
        match thing.sort:
            case Sort.ROUTINE:
                old, new = (book.routines.get(thing.name) for book in books)
                if old and new:
                    return _interface(old) == _interface(new)
                return old is not None and old.signature.form not in (Form.MENU, Form.ACTION)
            case Sort.ATTRIBUTE:
                columns = [book.schema.enums[str(thing.owner)].attributes.get(thing.name) for book in books]
                return len({each and (type_fingerprint(each.type), *each.values) for each in columns}) == 1
            case Sort.START:
                return all((thing.owner, thing.name) in book.starts for book in books)
        return False

    def is_detachable(self, change: Change) -> bool:
        """Whether an edit of a step can be made, or not made, whatever is done to the rest of its flowchart."""
        key = routine_key(change) or ""
        hosts = [book.routines.get(key) for book in (self._old, self._new)]
        old, new = hosts
        if not (isinstance(old, Flowchart | Menu) and isinstance(new, Flowchart | Menu)):
            return False
        steps = [step_in(book, change) for book in (self._old, self._new)]
        if steps[1] is None or _has_twins(new, steps[1]):
            return False
        if steps[0] is None:
            jumps = (node.step for node in code.walk(new) if isinstance(node, code.Goto))
            return not (steps[1].phases or steps[1].before or steps[1].after or steps[1].name in jumps)
        try:
            _grafted(old, steps[1], new)
            _grafted(new, steps[0], old)
        except Misfit:
            return False
        return not (change.details or _has_twins(old, steps[0]))

    def without(self, changes: Collection[Change]) -> Book:
        """They must be whole groups, of changes that can be undone."""
        old, book = self._old, self._new
        things = {thing for change in changes for thing in change.things}
        routines, enums, starts = dict(book.routines), dict(book.schema.enums), dict(book.starts)
        for thing in things:
            owner = str(thing.owner)
            if thing.sort is Sort.ROUTINE and thing.name in old.routines:
                routines[thing.name] = self._routine(thing.name, changes)
            elif thing.sort is Sort.ATTRIBUTE and thing.name in (was := old.schema.enums[owner].attributes):
                enums[owner] = attrs.evolve(
                    enums[owner], attributes={**enums[owner].attributes, thing.name: was[thing.name]}
                )
            elif thing.sort is Sort.START:
                starts[thing.owner, thing.name] = old.starts[thing.owner, thing.name]
        # What the old code calls comes back with it: a rule that was removed, or one that `base` reached.
        called = (each.name for each in Things(old).closure(things) if each.sort is Sort.ROUTINE)
        routines |= {
            name: old.routines[name] for name in sorted(called) if name in old.routines and name not in routines
        }
        signatures = {name: each for name, each in old.schema.signatures.items() if name in routines}
        schema = attrs.evolve(
            book.schema,
            enums=enums,
            terrain=book.schema.terrain and enums[book.schema.terrain.type.name],
            dice={**old.schema.dice, **book.schema.dice},
            signatures={**signatures, **book.schema.signatures},
        )
        return attrs.evolve(book, schema=schema, routines=routines, starts=starts)

    def _routine(self, key: str, undone: Collection[Change]) -> Routine:
        old, new = self._old.routines[key], self._new.routines.get(key)
        kept = [each for each in self._by_host[key] if each not in undone]
        own = [each for each in undone if Thing(Sort.ROUTINE, key) in each.things]
        if not (isinstance(old, Flowchart | Menu) and isinstance(new, Flowchart | Menu)):
            return old
        if all(each.host and self.is_detachable(each) for each in own):
            return self._with_steps(new, own, self._old, old)
        return self._with_steps(old, kept, self._new, new)

    def _with_steps(self, host: Host, changes: Sequence[Change], donor_book: Book, donor: Host) -> Host:
        for change in changes:
            step = step_in(donor_book, change)
            host = _grafted(host, step, donor) if step else _replaced(host, step_name(change), None)
        return host


def _interface(routine: Routine) -> object:
    signature = routine.signature
    return type(routine), signature.form, fingerprint(signature), [each.name for each in signature.parameters]


def _has_twins(host: Host, step: Step) -> bool:
    """A handler with several anchors stands once at each."""
    return sum(each.about.span == step.about.span for each in steps_of(host)) > 1


def _grafted(host: Host, step: Step, donor: Host) -> Host:
    """`host` with the guard and the statements of the donor's step of that name. Raises Misfit."""
    stock = next(each for each in steps_of(host) if each.name == step.name)
    lends_locals = any(each.phases and any(code.lets_in(each.body)) for each in (stock, step))
    jumps = {node.step for node in code.walk(step.body) if isinstance(node, code.Goto)}
    if lends_locals or not jumps <= {each.name for each in steps_of(host)}:
        raise Misfit
    theirs, ours = {each.number for each in _outer_locals(donor)}, defaultdict(list)
    for local in _outer_locals(host):
        ours[local.name, type_fingerprint(local.type)].append(local)
    first_free = 1 + code.highest_local(host, _outer_locals(host))

    def rebound(part: Any) -> Any:
        if not isinstance(part, code.Local):
            return part
        if part.number not in theirs:
            return attrs.evolve(part, number=first_free + part.number)
        if len(namesakes := ours[part.name, type_fingerprint(part.type)]) != 1:
            raise Misfit
        return namesakes[0]

    guard, body = rewritten((step.guard, step.body), rebound)
    return _replaced(host, step.name, attrs.evolve(stock, guard=guard, body=body))


def _outer_locals(host: Host) -> list[code.Local]:
    """Those that a step can see without declaring them."""
    opening = (*host.opening, *host.body) if isinstance(host, Flowchart) else ()
    lines = itertools.chain(opening, *(step.body for step in steps_of(host) if step.phases))
    lets = [each.local for each in code.lets_in(lines)]
    return [*(each.local for each in host.inputs), *([host.this] if isinstance(host, Menu) else []), *lets]


def _replaced(holder: Holder, name: str, step: Step | None) -> Holder:
    """With None, the step of that name is taken out."""

    def among(steps: tuple[Step, ...]) -> tuple[Step, ...]:
        found = (step if each.name == name else _replaced(each, name, step) for each in steps)
        return tuple(each for each in found if each)

    lists = {it: among(getattr(holder, it)) for it in ("before", "steps", "phases", "after") if hasattr(holder, it)}
    return attrs.evolve(holder, **lists)  # type: ignore[arg-type]
