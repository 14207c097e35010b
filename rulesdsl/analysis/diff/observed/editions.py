"""Normalises two books, so that a fingerprint covers all that can be observed of a thing, and no mere wording."""

from collections.abc import Hashable

import attrs

from rulesdsl.analysis.diff.dependencies import Sort, Thing, Things
from rulesdsl.analysis.diff.observed.names_in_texts import OldNames, in_old_spelling, reading_ids
from rulesdsl.analysis.diff.observed.rewording import reworded
from rulesdsl.analysis.diff.observed.secrets import Secrets
from rulesdsl.analysis.diff.observed.shown_texts import Marked, marked
from rulesdsl.book.model import Book
from rulesdsl.wording.messages import Words


class Edition(Things):
    """The dependency graph of one normalised book."""

    def __init__(self, version: Marked, secrets: Secrets) -> None:
        super().__init__(version.book)
        self.secrets = secrets
        self.read_menus = version.read_menus
        self._reading_ids = reading_ids(version)

    def fingerprint(self, thing: Thing) -> Hashable:
        own = super().fingerprint(thing)
        return (own, self.secrets.always_put(thing.name)) if thing.sort is Sort.ROUTINE and own is not None else own

    def reads_ids(self, thing: Thing) -> bool:
        """Whether what it does may depend on what a unit is called."""
        used = self.closure([thing]) if self._reading_ids else ()
        names = (each.name if each.sort is Sort.ROUTINE else "" for each in used if each.sort in _WITH_CODE)
        return not self._reading_ids.isdisjoint(names)


_WITH_CODE = (Sort.ROUTINE, Sort.START, Sort.INVARIANTS)


@attrs.frozen
class Editions:
    old: Edition
    new: Edition
    steady: frozenset[Words]  # see `rewording`
    misspelt: tuple[str, ...]  # the routines that put a changed name into a Text value, in no way that we model
    renumbered: tuple[str, ...]


def editions(original: Book, aligned: Book, new: Book) -> Editions:
    """`aligned` is the original in the new version's names."""
    secrets = Secrets(aligned), Secrets(new)
    before, after, misspelt = marked(aligned), marked(new), list[str]()
    if aligned is not original:
        before, misspelt = in_old_spelling(before, OldNames(original, aligned))
    book, steady, renumbered = reworded(before, after, lambda name: any(each.forks_on(name) for each in secrets))
    return Editions(
        Edition(attrs.evolve(before, book=book), secrets[0]),
        Edition(after, secrets[1]),
        steady,
        tuple(misspelt),
        renumbered,
    )
