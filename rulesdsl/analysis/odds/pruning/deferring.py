"""Lists whose items are not yet decided.

A loop that rolls for each unit and adds the result to a list makes a state for every combination of them, though the
loop that reads the list may need only one at a time. So outcomes that differ only in the last items of lists are kept
as one. Those items go into a cell of their own, which holds their chances until it is read, and then what was drawn.
Being a cell, it is forgotten like any other once nothing will read it again.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

import attrs

from rulesdsl.engine.pauses import Frame
from rulesdsl.kernel.values import Cell, Home, Value

DEFERRED = Home.KERNEL + "deferred"


@attrs.frozen(cache_hash=True)
class Undecided:
    chances: tuple[tuple[tuple[Value, ...], int], ...]  # the items, and their weight


@attrs.frozen
class _Later:
    cell: Cell
    part: int


@attrs.frozen(cache_hash=True)
class _Deferred:
    """A list as a state holds it."""

    items: tuple[Any, ...]


class MustDraw(BaseException):  # nothing that the machine calls may take it for a fault
    def __init__(self, cell: Cell, undecided: Undecided) -> None:
        self.cell, self.undecided = cell, undecided


class NeededWhole(BaseException):
    """Something was asked of a list other than its length, one item, or to be made longer."""


class _Lazy:
    """A list as the machine is given it."""

    __slots__ = ("cells", "items")

    def __init__(self, items: tuple[Any, ...], cells: Mapping[Cell, Any]) -> None:
        self.items, self.cells = items, cells

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Value:
        if type(index) is not int:
            raise NeededWhole
        item = self.items[index]
        if type(item) is _Later:
            if type(held := self.cells[item.cell]) is Undecided:
                raise MustDraw(item.cell, held)
            item = held[item.part]
        return item  # type: ignore[no-any-return]

    def __add__(self, more: object) -> "_Lazy":
        if type(more) is not tuple:
            raise NeededWhole
        return _Lazy(self.items + more, self.cells)

    def _refuse(self, *_: object) -> NoReturn:
        raise NeededWhole

    __iter__ = __eq__ = __ne__ = __hash__ = __radd__ = __repr__ = __getattr__ = _refuse
    __class__ = property(_refuse)  # which `isinstance` looks at


def _mapped(frame: Frame, kind: type, change: Callable[[Any], Any]) -> Frame:
    chain = []
    while frame is not None:
        chain.append(frame)
        frame = frame[1]
    for each in reversed(chain):
        frame = (each[0], frame, *[change(value) if type(value) is kind else value for value in each[2:]])
    return frame


def to_run(frame: Frame, cells: Mapping[Cell, Any]) -> Frame:
    return _mapped(frame, _Deferred, lambda held: _Lazy(held.items, cells))


def to_keep(frame: Frame) -> Frame:
    return _mapped(frame, _Lazy, lambda lazy: _Deferred(lazy.items))


def decided(frame: Frame, cells: Mapping[Cell, Any]) -> Frame:
    """With ordinary lists. Raises MustDraw."""
    return _mapped(
        frame, _Deferred, lambda held: tuple(map(_Lazy(held.items, cells).__getitem__, range(len(held.items))))
    )


def cells_used(frame: Frame | None) -> Iterator[Cell]:
    while frame is not None:
        for value in frame[2:]:
            if type(value) is _Deferred:
                yield from (item.cell for item in value.items if type(item) is _Later)
        frame = frame[1]


class Outline(NamedTuple):
    """A frame, parted into the last items of its lists and all the rest."""

    rest: Hashable
    lasts: dict[int, Value]  # by place in the frame


def outline(frame: Frame) -> Outline:
    rest, lasts = list(frame), {}
    for place, value in enumerate(frame[2:], 2):
        items = value.items if type(value) is _Deferred else value if type(value) is tuple else ()
        if items and type(items[-1]) is not _Later:
            rest[place], lasts[place] = items[:-1], items[-1]
    return Outline((*rest, *lasts), lasts)


def deferred(frame: Frame, places: list[int]) -> tuple[Frame, Cell]:
    """With the last items of the lists at these places in a cell that it does not use yet."""
    used, slots = set(cells_used(frame)), list(frame)
    cell = next(cell for number in range(len(used) + 1) if (cell := (DEFERRED, number)) not in used)
    for part, place in enumerate(places):
        items = slots[place].items if type(slots[place]) is _Deferred else slots[place]
        slots[place] = _Deferred((*items[:-1], _Later(cell, part)))
    return tuple(slots), cell
