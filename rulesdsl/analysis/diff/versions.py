"""Two versions of a rulebook, with the old one rewritten in the new one's names."""

import functools

import attrs

from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.renames.detect import Renames, align, find_renames
from rulesdsl.analysis.diff.renames.names import DeclaredName, declared
from rulesdsl.book.model import Book


class Versions:
    def __init__(self, original: Book, new: Book) -> None:
        self.original = original
        self.new = new
        self.renames: Renames = find_renames(original, new)
        self.old = align(original, self.renames)

    @functools.cached_property
    def _originals(self) -> dict[DeclaredName, DeclaredName]:
        return {self.renames.to_new(name): name for name in declared(self.original)} if self.renames else {}

    def was(self, name: DeclaredName) -> DeclaredName:
        """What the old version itself calls it."""
        return self._originals.get(name, name)

    def named(self, name: DeclaredName, change: Change) -> list[Change]:
        """The change with its old name, or nothing if it is neither an edit nor a rename."""
        was = self.was(name)
        renamed = was.text != name.text and change.how is How.CHANGED
        if not (renamed or change.edited):
            return []
        if not change.edited:
            change = attrs.evolve(change, old=None, new=None, grid=None)
        return [attrs.evolve(change, old_name=str(was), how=How.RENAMED if renamed else change.how)]
