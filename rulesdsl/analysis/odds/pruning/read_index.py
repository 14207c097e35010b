"""Results that hold in every packed world which agrees with their own on the cells that they read.

Work that is deterministic reads the same cells until it meets a different value, so results form a decision tree. Each
node of it branches on all the cells that everything under it has read. The tree only finds a candidate, which is then
tested, so a result is never given for a world that it does not fit.
"""

from collections.abc import Iterator, Mapping
from typing import Any

Entry = tuple[int, int, Any]  # the cells read, the world, and the result


class _Node:
    __slots__ = ("branches", "cells", "mask")

    def __init__(self, cells: int, mask: int) -> None:
        self.cells, self.mask = cells, mask
        self.branches: dict[int, Any] = {}  # nodes and entries


class ReadIndex:
    """Mutable. `masks` gives the bits in a world of a set of cells."""

    __slots__ = ("_masks", "_root", "_strays")

    def __init__(self, masks: Mapping[int, int]) -> None:
        self._masks = masks
        self._root: Any = None
        self._strays: dict[int, Entry] = {}  # those that have no place in the tree, by their very world

    def find(self, world: int) -> Entry | None:
        found = self._root
        while type(found) is _Node:
            found = found.branches.get(world & found.mask)
        if found and not (world ^ found[1]) & self._masks[found[0]]:
            return found  # type: ignore[no-any-return]
        return self._strays.get(world) if self._strays else None

    def add(self, entry: Entry) -> None:
        self._root = self._with(self._root, entry)

    def _with(self, held: Any, entry: Entry) -> Any:
        if held is None:
            return entry
        cells, world, _ = entry
        is_node = type(held) is _Node
        common = cells & (held.cells if is_node else held[0])
        if is_node and (common == held.cells or not held.mask & ~self._masks[common]):
            held.cells, key = common, world & held.mask
            held.branches[key] = self._with(held.branches.get(key), entry)
            return held
        node = _Node(common, self._masks[common])
        samples = (next(_entries(each)) for each in held.branches.values()) if is_node else [held]
        if not any((world ^ each[1]) & node.mask for each in samples):
            self._strays[world] = entry
            return held
        for each in (*_entries(held), entry):
            key = each[1] & node.mask
            node.branches[key] = self._with(node.branches.get(key), each)
        return node


def _entries(held: Any) -> Iterator[Entry]:
    if type(held) is _Node:
        for each in held.branches.values():
            yield from _entries(each)
    else:
        yield held
