"""Which routines call which, and which of them need a map."""

from collections.abc import Callable, Iterable, Iterator

from rulesdsl.base.graphs import components
from rulesdsl.book import code
from rulesdsl.book.code import Native, menu_of
from rulesdsl.book.model import Book, Define, Menu
from rulesdsl.book.types import KindType, ListOf

_NEED_A_MAP = {
    Native.ELEVATION, Native.NEIGHBORS, Native.WITHIN, Native.CROSSING, Native.PATH_COST, Native.REACHABLE,
    Native.TOWARD, Native.BEARING, Native.LINE, Native.CROSSED, Native.HEXSIDE, Native.SIDE_HEXES, Native.SIDE_TERRAINS,
    Native.ANGLE,
}  # fmt: skip


class Calls:
    """With no map, a define that has `asks` is never run, so it calls nothing."""

    def __init__(self, book: Book, mapless: bool) -> None:
        self.nodes = {
            name: [] if mapless and isinstance(routine, Define) and routine.signature.fact else list(code.walk(routine))
            for name, routine in book.routines.items()
        }
        self.callees = {name: list(named_in(nodes)) for name, nodes in self.nodes.items()}
        for name, routine in book.routines.items():
            if isinstance(routine, Menu):
                self.callees[name] += [f"{name}.{action}" for action in routine.actions]

    def groups(self, starts: Iterable[str]) -> Iterator[list[str]]:
        """All that can be reached, callees first. Routines that call each other come together."""
        return components(starts, self.callees.__getitem__)

    def reached(self, *starts: str) -> list[str]:
        return [name for group in self.groups(starts) for name in group]


def named_in(nodes: Iterable[code.Node]) -> Iterator[str]:
    """The routines that some code calls, and the menus that it uses."""
    for node in nodes:
        match node:
            case code.Call(callee) | code.MenuOf(callee):
                yield callee
            case code.Do(subject) | code.Builtin(Native.REFUSAL, (subject,)):
                yield menu_of(subject)


def map_uses(nodes: Iterable[code.Node], listed: Callable[[str], bool] = lambda kind: False) -> Iterator[str]:
    """The calls that table mode cannot ask about. `listed` tells the kinds whose members are all known."""
    for node in nodes:
        match node:
            case code.Builtin(Native.EVERY, type=ListOf(KindType(kind))) if not listed(kind):
                yield f"every({kind})"
            case code.Builtin(native) if native in _NEED_A_MAP:
                yield native.removeprefix("side_")
