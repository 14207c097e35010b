"""The call graph of a rulebook's routines.

`callee_of` says what counts as a call, for every analysis. One `CallGraph` then serves three views of a rulebook: all
of its code, the code that runs when there is no map, and the pure code alone.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.graphs import components
from rulesdsl.book import code
from rulesdsl.book.analysis.map_forks import assuming
from rulesdsl.book.code import Native
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Routine, Table
from rulesdsl.book.types import KindType, ListOf, Maybe, MenuType

_NEED_A_MAP = {
    Native.ELEVATION, Native.NEIGHBORS, Native.WITHIN, Native.CROSSING, *code.SEARCHES,
    Native.TOWARD, Native.BEARING, Native.LINE, Native.CROSSED, Native.HEXSIDE, Native.SIDE_HEXES, Native.SIDE_TERRAINS,
    Native.ANGLE, Native.COLUMN, Native.ROW, Native.EDGE, Native.AREA,
}  # fmt: skip


def callee_of(node: code.Node) -> str | None:
    """The routine that this very node calls, or the menu that it uses."""
    match node:
        case code.Call(name) | code.MenuOf(name):
            return name
        case code.Do(subject) | code.Builtin(Native.REFUSAL, (subject,)):
            match subject:
                case code.MenuOf(menu) | code.Typed(type=MenuType(menu) | Maybe(MenuType(menu))):
                    return menu
    return None


def callees_in(nodes: Iterable[code.Node]) -> Iterator[str]:
    return filter(None, map(callee_of, nodes))


def actions_of(menu: Menu) -> list[str]:
    return [f"{menu.signature.name}.{action}" for action in menu.actions]


@attrs.frozen
class _Vertex:
    nodes: Sequence[code.Node]
    callees: Sequence[str]


def _vertex(part: object, callee: Callable[[code.Node], str | None] = callee_of, more: Iterable[str] = ()) -> _Vertex:
    nodes = list(code.walk(part.inputs if isinstance(part, Table) else part))
    actions = actions_of(part) if isinstance(part, Menu) else ()
    return _Vertex(nodes, [*filter(None, map(callee, nodes)), *actions, *more])


class CallGraph:
    """By name: each routine's nodes, and its callees in the order written. A menu calls its actions."""

    def __init__(self, vertices: Mapping[str, _Vertex]) -> None:
        self.nodes = {name: vertex.nodes for name, vertex in vertices.items()}
        self.callees = {name: vertex.callees for name, vertex in vertices.items()}

    @functools.cached_property
    def callers(self) -> Mapping[str, set[str]]:
        """Those that call each routine, apart from itself."""
        found: dict[str, set[str]] = {name: set() for name in self.callees}
        for name, callees in self.callees.items():
            for callee in set(callees) - {name}:
                found[callee].add(name)
        return found

    def groups(self, starts: Iterable[str]) -> Iterator[list[str]]:
        """All that can be reached, callees first. Routines that call each other come together."""
        return components(starts, self.callees.__getitem__)

    def is_cycle(self, group: list[str]) -> bool:
        """Whether the routines of a group can call themselves."""
        return len(group) > 1 or group[0] in self.callees[group[0]]

    def reached(self, *starts: str) -> list[str]:
        return [name for group in self.groups(starts) for name in group]

    def nodes_reached(self, *starts: str) -> Iterator[code.Node]:
        return (node for name in self.reached(*starts) for node in self.nodes[name])


def call_graph(routines: Mapping[str, Routine], memo: Memo | None = None) -> CallGraph:
    """With the `memo` of earlier checks, only the routines that have changed are walked."""
    memo = memo or Memo()
    return CallGraph({name: memo.of(_vertex, routine) for name, routine in routines.items()})


# With no map


def mapless_graph(book: Book) -> CallGraph:
    """A define that has `asks` is put as a question, so its body is never run; nor is what needs `has_map()`."""

    def run(routine: Routine) -> Routine:
        if isinstance(routine, Define) and routine.asks:
            return attrs.evolve(routine, body=None)
        return assuming(routine, has_map=False)

    return call_graph({name: run(routine) for name, routine in book.routines.items()})


def map_uses(nodes: Iterable[code.Node], listed: Callable[[str], bool] = lambda kind: False) -> Iterator[str]:
    """The calls that table mode cannot ask about. `listed` tells the kinds whose members are all known."""
    for node in nodes:
        match node:
            case code.Builtin(Native.EVERY, type=ListOf(KindType(kind))) if not listed(kind):
                yield f"every({kind})"
            case code.Builtin(Native.EVERY_HEX):
                yield "every(Hex)"
            case code.Builtin(native) if native in _NEED_A_MAP:
                yield native.removeprefix("side_")


# Pure code alone


def pure_graph(book: Book, called_by: object = None) -> CallGraph:
    """No flowchart is in it, and a menu only fills in its defaults.

    It gains a vertex for what each menu offers, and one for the start values of each kind. Given some code that it is
    `called_by`, it has only what that code can come to.
    """
    parts: dict[str, tuple[object, list[str]]] = {}
    for name, routine in book.routines.items():
        if isinstance(routine, Menu):
            parts[name], parts[offers(name)] = (routine.inputs, []), (guards_of(book, routine), [])
        elif not isinstance(routine, Flowchart):
            parts[name] = routine, []
    for kind in book.schema.kinds.values():
        own = (slot for slot in kind.slots.values() if kind.parent is None or slot.kind == kind.name)
        parts[_starts(kind.name)] = tuple(map(book.start_of, own)), [_starts(kind.parent)] if kind.parent else []
    wanted = list(parts) if called_by is None else list(_vertex(called_by, pure_callee_of).callees)
    vertices: dict[str, _Vertex] = {}
    for name in wanted:
        if name not in vertices:
            vertices[name] = _vertex(parts[name][0], pure_callee_of, parts[name][1])
            wanted += vertices[name].callees
    return CallGraph(vertices)


def pure_callee_of(node: code.Node) -> str | None:
    match node:
        case code.Call(effect=True) | code.Do():
            return None
        case code.ChooseAction():
            return offers(node.menu.menu)
        case code.Builtin(Native.REFUSAL, (subject,)):
            return offers(code.menu_of(subject))
        case code.New(kind):
            return _starts(kind)
    return callee_of(node)


def guards_of(book: Book, menu: Menu) -> tuple[object, ...]:
    """The code that decides what a menu offers."""
    actions = (book.routines[name] for name in actions_of(menu))
    return menu.requires, *((action.inputs, action.requires) for action in actions if isinstance(action, Flowchart))


def offers(menu: str) -> str:
    """The vertex of the pure graph for a menu's guards."""
    return f"offers\n{menu}"


def _starts(kind: str) -> str:
    return f"starts\n{kind}"
