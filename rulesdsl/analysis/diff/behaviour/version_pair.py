"""Two books made ready to be compared: what has changed in them, what that touches, and how each is run."""

import functools
from collections.abc import Callable, Set

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.declarations import OTHER_SITUATIONS
from rulesdsl.analysis.diff.behaviour.findings import Doubt
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion
from rulesdsl.analysis.diff.behaviour.runner import Subject
from rulesdsl.analysis.diff.behaviour.stops import Lens
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.analysis.diff.dependencies import INVARIANTS, Sort, Thing
from rulesdsl.analysis.diff.fingerprints import fingerprint
from rulesdsl.analysis.diff.observed.editions import editions
from rulesdsl.analysis.diff.structural.source_text import one_line
from rulesdsl.analysis.diff.symbolic.prover import Prover
from rulesdsl.base.graphs import components
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Form, Signature
from rulesdsl.project.project import RUNNABLE


class VersionPair:
    def __init__(self, original: Book, aligned: Book, new: Book) -> None:
        """`aligned` is the original in the new version's names."""
        self.books = aligned, new
        self.editions = editions(original, aligned, new)
        self.old, self.new = self.editions.old, self.editions.new
        self.bottom_up = list(components(self.new.all | self.old.all, self.uses))
        self.changed = {thing for cycle in self.bottom_up for thing in cycle if self._has_changed(thing)}
        self.touched = set(self.changed)
        for cycle in self.bottom_up:
            if any(used in self.touched for thing in cycle for used in (thing, *self.uses(thing))):
                self.touched.update(cycle)
        self.in_step: set[Thing] = set()  # proved symbolically so far, and so to take their dice in the same order
        self.versions = [LoweredVersion(things, self.touched) for things in (self.old, self.new)]
        self._stopping = [LoweredVersion(things, self.touched, stops_to_speak=True) for things in (self.old, self.new)]

    def uses(self, thing: Thing) -> tuple[Thing, ...]:
        return self.new.uses(thing) + self.old.uses(thing)

    def is_proved(self, effort: int = 1) -> bool:
        """Whether all that the two share is unchanged or proved the same symbolically, with nothing run."""
        prover, same = Prover(self.old, self.new, effort), set[Thing]()
        for group in self.bottom_up:
            used = (each for thing in group if thing in self.touched for each in self.uses(thing) if each not in group)
            if self.changed.isdisjoint(group) and same.issuperset(used):
                same.update(group)
            else:
                same |= prover.same_among(group, self.changed, same.__contains__)
            if any(thing not in same and thing in self.old.all and thing in self.new.all for thing in group):
                return False
        return not (self.editions.misspelt or self.editions.renumbered)

    def is_called(self, thing: Thing) -> bool:
        """By another rule of the new version."""
        return thing in self._called

    @functools.cached_property
    def _called(self) -> set[Thing]:
        return {used for thing in self.new.all for used in self.new.uses(thing) if used != thing}

    def _has_changed(self, thing: Thing) -> bool:
        return self.old.fingerprint(thing) != self.new.fingerprint(thing) or not self.same_parameters(thing)

    def same_parameters(self, thing: Thing) -> bool:
        routines = [each.book.routines.get(thing.name) for each in (self.old, self.new) if thing.sort is Sort.ROUTINE]
        return len({tuple(p.name for p in each.signature.parameters) for each in routines if each}) < 2

    @functools.cached_property
    def _lens(self) -> Lens:
        both = self.old, self.new
        forking = {name for each in both for name in each.book.routines if each.secrets.forks_on(name)}
        return Lens(self.editions.steady, any(each.secrets.any for each in both), forking)

    def trials(self, subject: Subject, trusted: Callable[[Thing], bool], stops_to_speak: bool = False) -> Trials:
        return Trials(self._stopping if stops_to_speak else self.versions, subject, trusted, self._lens)

    def subject(self, thing: Thing, same: Set[Thing] = frozenset()) -> Subject | Doubt | None:
        """If it cannot be run in both versions: a doubt, or None where something else will show that."""
        if thing == INVARIANTS:
            return self._invariants(same)
        if thing.sort is Sort.START:
            return Subject(thing, (None, None)) if thing in self.old.all and thing in self.new.all else None
        old, new = (each.book.schema.signatures.get(thing.name) for each in (self.old, self.new))
        if thing.sort is not Sort.ROUTINE or old is None or old.form is Form.MENU:
            return None
        if new is None:
            called = any(thing in self.old.uses(each) for each in self.old.all if each != thing)
            if old.form in (Form.FLOWCHART, Form.SEQUENCE) and not called:
                return Doubt(thing.name, "it is gone, and nothing called it, so there is nothing to compare it with")
            return None
        if not _called_alike(old, new):
            return Doubt(thing.name, f"it is called in another way, {OTHER_SITUATIONS}")
        return Subject(thing, (old, new))

    def _invariants(self, same: Set[Thing]) -> Subject:
        books = self.old.book, self.new.book
        shared = set.intersection(
            *(
                {fingerprint(each) for each in things.book.invariants if things.used_in(each) <= same}
                for things in (self.old, self.new)
            )
        )
        doubted = tuple(
            tuple(n for n, each in enumerate(book.invariants) if fingerprint(each) not in shared) for book in books
        )
        lines = [
            [one_line(book.invariants[n].condition) for n in places]
            for book, places in zip(books, doubted, strict=True)
        ]
        conditions = tuple(
            each[0] if len(each) == 1 else " and ".join(map("({})".format, each)) or "true" for each in lines
        )
        return Subject(INVARIANTS, (None, None), Aspect.INVARIANTS, doubted, conditions)


def _called_alike(old: Signature, new: Signature) -> bool:
    """Whether one call, with arguments by name, can suit both versions."""
    if (old.form in RUNNABLE) != (new.form in RUNNABLE) or new.form is Form.MENU:
        return False
    shared = {each.name for each in old.parameters} & {each.name for each in new.parameters}
    return all(each.optional for each in (*old.parameters, *new.parameters) if each.name not in shared)
