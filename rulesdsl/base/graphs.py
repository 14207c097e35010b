"""Strongly connected components and reachability, without recursion, since a graph may be a long chain."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def components(roots: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]) -> Iterator[list[Vertex]]:
    """Tarjan's algorithm. Each component comes after all those that it leads to."""
    lowest: dict[Vertex, int] = {}
    finished: set[Vertex] = set()
    waiting: list[Vertex] = []
    for root in roots:
        if root in lowest:
            continue
        lowest[root] = len(waiting)
        path = [(root, len(waiting), iter(successors(root)))]
        waiting.append(root)
        while path:
            vertex, place, edges = path[-1]
            for successor in edges:
                if successor not in lowest:
                    lowest[successor] = len(waiting)
                    path.append((successor, len(waiting), iter(successors(successor))))
                    waiting.append(successor)
                    break
                if successor not in finished and lowest[successor] < lowest[vertex]:
                    lowest[vertex] = lowest[successor]
            else:
                path.pop()
                if lowest[vertex] == place:
                    component = waiting[place:]
                    del waiting[place:]
                    finished.update(component)
                    yield component
                elif lowest[vertex] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[vertex]


def components_of(graph: Mapping[Vertex, Iterable[Vertex]]) -> Iterator[list[Vertex]]:
    """The strongly connected components of a whole graph. Edges that leave it are ignored."""
    return components(graph, lambda vertex: (successor for successor in graph[vertex] if successor in graph))


def reached(graph: Mapping[Vertex, Iterable[Vertex]], starts: Iterable[Vertex]) -> set[Vertex]:
    return {vertex for component in components(starts, lambda vertex: graph.get(vertex, ())) for vertex in component}
