"""Which flowcharts a player can step with no map, by the rules of table mode."""

from collections.abc import Iterator

from rulesdsl.base.graphs import components
from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Book, Define, Menu
from rulesdsl.book.types import KindType, ListOf
from rulesdsl.engine.lower.survey import menu_of
from rulesdsl.project.project import RUNNABLE

_NEED_A_MAP = {
    Native.ELEVATION, Native.NEIGHBORS, Native.WITHIN, Native.CROSSING, Native.PATH_COST, Native.REACHABLE,
    Native.TOWARD, Native.BEARING, Native.LINE, Native.CROSSED, Native.HEXSIDE, Native.SIDE_HEXES, Native.SIDE_TERRAINS,
}  # fmt: skip


def map_needs(book: Book) -> dict[str, str | None]:
    """For each flowchart, why some path through it needs a map; None if none does."""
    # With no map, a define that has `asks` is never run.
    nodes = {
        name: [] if isinstance(routine, Define) and routine.signature.fact else list(code.walk(routine))
        for name, routine in book.routines.items()
    }
    calls = {name: list(_called(book, name, found)) for name, found in nodes.items()}
    needs: dict[str, str | None] = {}
    for group in components(calls, calls.__getitem__):
        own = (f"`{name}` uses `{use}`, with no `asks`" for name in group for use in _map_uses(nodes[name]))
        inherited = (need for name in group for callee in calls[name] if (need := needs.get(callee)))
        needs |= dict.fromkeys(group, next(own, None) or next(inherited, None))
    return {name: needs[name] for name, signature in book.schema.signatures.items() if signature.form in RUNNABLE}


def _called(book: Book, name: str, nodes: list[code.Node]) -> Iterator[str]:
    if isinstance(menu := book.routines[name], Menu):
        yield from (f"{name}.{action}" for action in menu.actions)
    for node in nodes:
        match node:
            case code.Call(callee) | code.MenuOf(callee):
                yield callee
            case code.Do(deed):
                yield menu_of(deed)


def _map_uses(nodes: list[code.Node]) -> Iterator[str]:
    for node in nodes:
        match node:
            case code.Builtin(Native.EVERY, type=ListOf(KindType(kind))):
                yield f"every({kind})"
            case code.Builtin(native) if native in _NEED_A_MAP:
                yield native.removeprefix("side_")
