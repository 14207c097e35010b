"""The game state: a mutable overlay of cells on a fixed base.

A world is a dictionary that starts empty and fills itself from what lies beneath it, one cell at a time. So making,
copying and comparing one cost in proportion to what the rules touch, however large the scenario. The same hook tells
an analysis what was read, and lets a player at the table be asked for a cell only when it matters.
"""

import enum
import itertools
from collections.abc import Container, Mapping
from typing import Any, Final, TypeAlias

from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Cell, Home, Value, cell_home

SIDE = Home.UNIT + "side"
HEX = Home.UNIT + "hex"
REMOVED = Home.UNIT + "removed"

KIND = Home.KERNEL + "kind"  # of a unit
ORDER = Home.KERNEL + "order"  # a unit's place in the order of creation
ROSTER = Home.KERNEL + "roster"  # for a kind: the scenario's units of it or its descendants. It never changes
CREATED: Final = (Home.KERNEL + "created", None)  # how many units have been made since the start
NEWCOMER = Home.KERNEL + "newcomer"  # for 0, 1, 2…: the id of that one
CENSUS: Final = (Home.KERNEL + "census", None)  # how many units the scenario has
SERIAL = Home.KERNEL + "serial"  # for a kind: the last number used in an id
STACK = Home.KERNEL + "stack"  # for a hex: the units in it, in order of creation

Changes: TypeAlias = frozenset[tuple[Cell, Value]]


class Absent(enum.Enum):
    """In place of a value that nobody has given. `None` will not do, since it is a value."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT


class Unsupplied(Exception):
    """A cell was read that has no value yet."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell


def peek(cells: Mapping[Cell, Any], cell: Cell) -> Any:
    """The value of a cell, or ABSENT; nobody is asked for it."""
    try:
        return cells[cell]
    except Unsupplied:
        return ABSENT


def owner_kind(cells: Mapping[Cell, Any], cell: Cell) -> str | None:
    """That of the unit or record whose cell it is; None for any other cell."""
    return cells[KIND, cell[1]] if cell_home(cell) == Home.UNIT else None


class World(dict[Cell, Any]):
    """Mutable. Read and write it as a dictionary, but move, make and remove units through its methods."""

    __slots__ = ("beneath", "board")

    def __init__(self, beneath: Mapping[Cell, Any], board: Board | None) -> None:
        self.beneath = beneath
        self.board = board

    def __missing__(self, cell: Cell) -> Any:
        return self.setdefault(cell, self.beneath[cell])

    def changes(self) -> Changes:
        """The cells that differ from what lies beneath. Two worlds on one base are equal if these are."""
        beneath = self.beneath
        unsure = itertools.filterfalse(beneath.items().__contains__, self.items())  # it may not have been read yet
        return frozenset([item for item in unsure if peek(beneath, item[0]) != item[1]])

    def created(self) -> list[str]:
        return [self[NEWCOMER, number] for number in range(self[CREATED])]

    def units_in(self, hex_: str, family: Container[str]) -> tuple[str, ...]:
        return tuple([unit for unit in self[STACK, hex_] if self[KIND, unit] in family])

    def new_id(self, kind: str) -> str:
        while True:
            self[SERIAL, kind] += 1
            unit = f"{kind}_{self[SERIAL, kind]}"
            if self[KIND, unit] is None:  # a scenario may have used the id already
                return unit

    def enrol(self, unit: str, kind: str) -> None:
        self[KIND, unit] = kind
        self[ORDER, unit] = self[CENSUS] + self[CREATED]
        self[NEWCOMER, self[CREATED]] = unit
        self[CREATED] += 1

    def order(self, unit: str) -> Any:
        return self[ORDER, unit]

    def place(self, unit: str, hex_: str | None) -> None:
        """Put a unit in a hex, which brings it back into play, or lift it off the map."""
        if self.board is not None:
            old = self[HEX, unit]
            if old is not None:
                left = self[STACK, old]
                self[STACK, old] = () if left == (unit,) else tuple(filter(unit.__ne__, left))
            if hex_ is not None:
                met = self[STACK, hex_]
                self[STACK, hex_] = tuple(sorted((*met, unit), key=self.order)) if met else (unit,)
        self[HEX, unit] = hex_
        if hex_ is not None:
            self[REMOVED, unit] = False

    def remove(self, unit: str, placed: bool) -> None:
        self[REMOVED, unit] = True
        if placed:
            self.place(unit, None)
