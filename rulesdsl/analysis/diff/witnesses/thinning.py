"""Delta debugging."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def thin(items: Sequence[Item], only: Callable[[Sequence[Item]], bool]) -> Sequence[Item]:
    """Leave out all, then halves, and so on to single items, wherever `only` takes the rest. Gives what is left."""
    size = len(items)
    while size and items:
        start = 0
        while start < len(items):
            if only(kept := [*items[:start], *items[start + size :]]):
                items = kept
            else:
                start += size
        size = (min(size, len(items)) + 1) // 2 if size > 1 else 0
    return items
