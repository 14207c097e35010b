"""What a run remembers between two pauses, so that a rule asked of every unit goes over a large map only once.

A world has a memo only while generated code has it to itself: whoever runs that code opens one, and closes it at the
next pause. Results are filed under the slots that they read, and a write to one of those drops them.
"""

from collections.abc import Callable, Container, Hashable
from typing import Any

from rulesdsl.engine.runtime.values import Items, scanned
from rulesdsl.engine.worlds import RunWorld

Reads = frozenset[str]

_LEAST_WORK = 2_000  # of a result that is worth keeping
_SHORTEST_INDEXED = 64
_MOST_INDEXED = 16
_NO_READS: Reads = frozenset()
_INDEXES = "indexes"


def shelf(world: RunWorld, reads: Reads) -> dict[Hashable, Any]:
    """Where to keep what depends on those slots. With no memo open, or no map, it is thrown away."""
    return {} if world.memo is None or world.board is None else world.memo.setdefault(reads, {})


def outdate(world: RunWorld, written: tuple[str, ...]) -> None:
    memo = world.memo or {}
    for reads in [each for each in memo if not each.isdisjoint(written)]:
        del memo[reads]


def forget_all(world: RunWorld) -> None:
    if world.memo:
        world.memo.clear()


def recalled(world: RunWorld, reads: Reads, define: Callable[..., Any], *arguments: Any) -> Any:
    """Call a define, unless its result is known. One that left events in the trace must leave them again."""
    kept, key = shelf(world, reads), (define, *arguments)
    if key in kept:
        return kept[key]
    fuel, mark = world.fuel, world.mark()
    result = define(world, *arguments)
    if fuel - world.fuel >= _LEAST_WORK and world.mark() == mark:
        kept[key] = result
    return result


def members(world: RunWorld, items: Items) -> Container[Any]:
    """For `in`. A long list is gone through once, and the second time is made into a set."""
    if len(items) < _SHORTEST_INDEXED:
        return scanned(world, items)
    indexes = shelf(world, _NO_READS).setdefault(_INDEXES, {})
    known = indexes.pop(id(items), None)  # each entry holds its list, so that no other can take its id
    if known and known[1]:
        index: frozenset[Any] | None = known[1]
    else:
        scanned(world, items)
        index = frozenset(items) if known else None
    indexes[id(items)] = items, index
    if len(indexes) > _MOST_INDEXED:
        del indexes[next(iter(indexes))]  # the one that was used longest ago
    return index or items
