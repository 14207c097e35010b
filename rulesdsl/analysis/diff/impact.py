"""Change impact analysis: the flowcharts, actions and examples that depend on a change."""

import functools
from collections import defaultdict
from collections.abc import Iterable

import attrs

from rulesdsl.analysis.diff.dependencies import Sort, Thing, Things
from rulesdsl.base import graphs
from rulesdsl.book.model import Book, Example, Flowchart
from rulesdsl.book.schema import Form


@attrs.frozen
class Touched:
    flowcharts: tuple[str, ...] = ()  # sequences too
    actions: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


class Dependents:
    """The dependency graph with its edges reversed."""

    def __init__(self, book: Book) -> None:
        self.things = Things(book)

    @functools.cached_property
    def _users(self) -> dict[Thing, list[Thing]]:
        users = defaultdict(list)
        for thing in self.things.all:
            for used in self.things.uses(thing):
                users[used].append(thing)
        return users

    @functools.cached_property
    def _examples(self) -> list[tuple[Example, set[Thing]]]:
        return [(example, self.things.used_in(example.body)) for example in self.things.book.examples]

    def of(self, things: Iterable[Thing]) -> set[Thing]:
        """Those things, and all that use them however indirectly."""
        return graphs.reached(self._users, things)

    def routines(self, reached: set[Thing], *forms: Form) -> tuple[str, ...]:
        book = self.things.book
        names = (thing.name for thing in reached if thing.sort is Sort.ROUTINE and thing.name in book.schema.signatures)
        flowing = (name for name in names if isinstance(book.routines[name], Flowchart))
        return tuple(sorted(name for name in flowing if book.schema.signatures[name].form in forms))

    def examples(self, reached: set[Thing]) -> list[Example]:
        return [example for example, used in self._examples if not reached.isdisjoint(used)] if reached else []
