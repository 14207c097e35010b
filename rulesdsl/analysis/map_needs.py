"""Finds, from the call graph, which flowcharts need a map and which can be stepped without one."""

from rulesdsl.book.analysis.call_graph import map_uses, mapless_graph
from rulesdsl.book.model import Book
from rulesdsl.project.project import RUNNABLE


def map_needs(book: Book) -> dict[str, str | None]:
    """For each flowchart, why some path through it needs a map; None if none does."""
    calls = mapless_graph(book)
    needs: dict[str, str | None] = {}
    for group in calls.groups(book.routines):
        own = (f"`{name}` uses `{use}`, with no `asks`" for name in group for use in map_uses(calls.nodes[name]))
        inherited = (need for name in group for callee in calls.callees[name] if (need := needs.get(callee)))
        needs |= dict.fromkeys(group, next(own, None) or next(inherited, None))
    return {name: needs[name] for name, signature in book.schema.signatures.items() if signature.form in RUNNABLE}
