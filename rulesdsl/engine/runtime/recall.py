"""Recalls the results of the defines that go over the map or the units, by the cells that they read.

A shelf is thrown away when any unit moves, but a search far from that unit would find what it found before. So a dear
call that is made a second time is run on a world that notes what it reads, and after that is answered without being
run for as long as those cells hold the same values. That test needs no word of what was written, so it holds across
an undo and between forks. A call whose cells keep changing is noted less and less often.
"""

import contextlib
from collections.abc import Callable, Container, Hashable, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.engine import errors
from rulesdsl.engine.events import Event
from rulesdsl.engine.memo import NO_MEMO, Keys, Memo, Shelf
from rulesdsl.engine.runtime.values import ITEMS_PER_UNIT, Items, scanned
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell

_Known: TypeAlias = tuple[Any, Sequence[Event]]  # a result, and what working it out left in the trace

_LEAST_WORK = 150  # of a result whose cells are worth noting
_LONGEST_WAIT = 31  # calls
_SHORTEST_INDEXED = 64
_MOST_INDEXED = 16
_NO_KEYS: Keys = frozenset()
_INDEXES = "indexes"
_HEARD = object()  # no argument is this


class _Borrowing(Memo):
    """The memo of a world that notes its reads. A result from outside would hide some, so its shelves are its own.

    The lasting ones are borrowed, and what is worked out then rests on each of those as a whole.
    """

    __slots__ = ("borrowed", "lender")

    lender: Memo
    borrowed: list[tuple[Hashable, Shelf]]

    def __missing__(self, name: Hashable) -> Shelf:
        shelf = self[name] = self.lender[name] if name in self.shelving.lasting else {}
        if name in self.shelving.lasting:
            self.borrowed.append((name, shelf))
        return shelf


class _Noting(RunWorld):
    """It starts empty, so that in the end it holds just the cells that were read. Events go to the world beneath."""

    __slots__ = ()

    beneath: RunWorld
    memo: _Borrowing

    def __init__(self, world: RunWorld) -> None:
        super().__init__(world.base, world)
        self.fuel, self.depth, self.listening = world.fuel, world.depth, world.listening
        self.memo = memo = _Borrowing()
        memo.shelving, memo.past, memo.lender, memo.borrowed = world.memo.shelving, world.memo.past, world.memo, []
        if hasattr(world, "reached"):
            self.reached = world.reached

    def record(self, event: Event) -> None:
        if self.listening:
            self.fuel -= 3
            self.beneath.note(event)

    def note(self, event: Event) -> None:
        self.beneath.note(event)

    def mark(self) -> int:
        return self.beneath.mark()

    def since(self, mark: int) -> Sequence[Event]:
        return self.beneath.since(mark)


@attrs.define
class _Past:
    """Mutable. What came of one call when it was last noted."""

    known: _Known | None = None
    cells: Sequence[Cell] = ()
    values: list[Any] = attrs.Factory(list)
    borrowed: Sequence[tuple[Hashable, Shelf]] = ()
    patience: int = 0  # how many calls to let pass, if it proves to be out of date
    wait: int = 0  # how many are still to pass

    def holds_in(self, world: RunWorld) -> bool:
        world.spend(1 + len(self.cells) // ITEMS_PER_UNIT)
        if any(world.memo[name] is not shelf for name, shelf in self.borrowed):
            return False
        try:
            return list(map(world.__getitem__, self.cells)) == self.values
        except (*errors.STOPS, TypeError):  # a cell has no value now, or is hidden
            return False


def recalled(world: RunWorld, name: int, define: Callable[..., Any], *arguments: Any) -> Any:
    """The result of a call that is not on the define's shelf, which has that `name`."""
    memo, fuel = world.memo, world.fuel
    try:
        past = memo.past and memo.past.get((name, arguments, world.listening))
    except TypeError:  # an argument is hidden
        return define(world, *arguments)
    if past:
        return _from_the_past(world, past, define, arguments)
    result = define(world, *arguments)
    if fuel - world.fuel >= _LEAST_WORK and memo is not NO_MEMO:
        with contextlib.suppress(TypeError):
            memo.past[name, arguments, world.listening] = _Past()
    return result


def retold(world: RunWorld, name: int, define: Callable[..., Any], *arguments: Any) -> Any:
    """The result of a call whose events are being kept, so that it must leave them again."""
    shelf, call, mark = world.memo[name], (_HEARD, arguments), world.mark()
    if call in shelf:
        return _told_again(world, shelf[call])
    shelf[call] = recalled(world, name, define, *arguments), world.since(mark)
    return shelf[call][0]


def _told_again(world: RunWorld, known: _Known) -> Any:
    for event in known[1]:
        world.record(event)
    return known[0]


def _from_the_past(world: RunWorld, past: _Past, define: Callable[..., Any], arguments: Items) -> Any:
    if past.known:
        if past.holds_in(world):
            past.patience = 0
            return _told_again(world, past.known)
        past.known, past.wait, past.patience = None, past.patience, min(2 * past.patience + 1, _LONGEST_WAIT)
    if past.wait:
        past.wait -= 1
        return define(world, *arguments)
    noting, mark = _Noting(world), world.mark()
    try:
        past.known = define(noting, *arguments), world.since(mark)
    finally:
        world.fuel = noting.fuel
    past.cells, past.values, past.borrowed = list(noting), list(noting.values()), noting.memo.borrowed
    return past.known[0]


def members(world: RunWorld, items: Items) -> Container[Any]:
    """For `in`. A long list is gone through once, and the second time is made into a set."""
    if len(items) < _SHORTEST_INDEXED:
        return scanned(world, items)
    indexes = world.memo.resting_on(_NO_KEYS).setdefault(_INDEXES, {})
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
