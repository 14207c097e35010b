"""Graphs of calls and steps, walked without recursion, since a rulebook may chain thousands of them."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def reached(graph: Mapping[N, Iterable[N]], starts: Iterable[N]) -> set[N]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        for successor in graph.get(pending.pop(), ()):
            if successor not in seen:
                seen.add(successor)
                pending.append(successor)
    return seen


def components(graph: Mapping[N, Collection[N]]) -> Iterator[list[N]]:
    """The strongly connected components, each after all that it leads to. Edges that leave the graph are ignored.

    This is the path-based method: `open_nodes` holds what is not yet in a component, and `borders` the places in
    it where a component may start.
    """
    place: dict[N, int] = {}
    done: set[N] = set()
    open_nodes: list[N] = []
    borders: list[int] = []
    path: list[tuple[N, Iterator[N]]] = []

    def enter(node: N) -> None:
        place[node] = len(open_nodes)
        borders.append(len(open_nodes))
        open_nodes.append(node)
        path.append((node, iter(graph[node])))

    for root in graph:
        if root not in place:
            enter(root)
        while path:
            node, successors = path[-1]
            for successor in successors:
                if successor in done or successor not in graph:
                    continue
                if successor not in place:
                    enter(successor)
                    break
                while borders[-1] > place[successor]:
                    borders.pop()
            else:
                path.pop()
                if borders[-1] == place[node]:
                    component = open_nodes[borders.pop() :]
                    del open_nodes[place[node] :]
                    done.update(component)
                    yield component
