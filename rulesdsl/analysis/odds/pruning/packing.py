"""Worlds as whole numbers, and sets of cells as bits.

A cell is given a field when it is first written, and a code for each value as that comes up. Code 0 is the value that
it has beneath, so the world that a walk starts from is 0, and a number keeps its meaning as fields are added.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from rulesdsl.analysis.odds.walker import Reads
from rulesdsl.engine import errors
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, Unsupplied, peek

EVERY_CELL = -1

_MOST_CACHED = 20_000


class Write(NamedTuple):
    cells: int
    fields: int  # all their bits in a world
    codes: int

    def then(self, later: "Write") -> "Write":
        return Write(self.cells | later.cells, self.fields | later.fields, later.done_to(self.codes))

    def done_to(self, world: int) -> int:
        return (world | self.fields) ^ self.fields | self.codes


NO_WRITE = Write(0, 0, 0)


class _Field(NamedTuple):
    shift: int
    values: list[Any]
    codes: dict[Any, int]


class _Masks(dict[int, int]):
    """For a set of cells, the bits of their fields."""

    def __init__(self) -> None:
        self.fields: list[tuple[int, int]] = []

    def __missing__(self, cells: int) -> int:
        mask = self[cells] = sum([field for cell, field in self.fields if cell & cells])
        return mask


class _Bits(dict[Cell, int]):
    def __missing__(self, cell: Cell) -> int:
        bit = self[cell] = 1 << len(self)
        return bit


class Packing:
    """Mutable. No cell may take more than `most` values."""

    def __init__(self, beneath: Mapping[Cell, Any], most: int) -> None:
        self.beneath = beneath
        self.masks = _Masks()
        self.fields: dict[Cell, _Field] = {}
        self._width = most.bit_length() | 1  # odd, so that the fields fall apart in Python's hash
        self.ones = (1 << self._width) - 1
        self._bits = _Bits()
        self._writes: dict[frozenset[tuple[Cell, Any]], Write] = {}

    def cells(self, cells: Iterable[Cell]) -> int:
        return sum(map(self._bits.__getitem__, cells))

    def write(self, changes: frozenset[tuple[Cell, Any]]) -> Write:
        if (found := self._writes.get(changes)) is None:
            cells = fields = codes = 0
            for cell, value in changes:
                shift, values, known = self.fields.get(cell) or self._new_field(cell)
                if value not in known:
                    known[value] = len(values)
                    values.append(value)
                cells, fields, codes = (
                    cells | self._bits[cell],
                    fields | self.ones << shift,
                    codes | known[value] << shift,
                )
            if len(self._writes) > _MOST_CACHED:
                self._writes.clear()
            found = self._writes[changes] = Write(cells, fields, codes)
        return found

    def _new_field(self, cell: Cell) -> _Field:
        try:
            value = self.beneath[cell]
        except errors.STOPS:  # if it is ever read, that will stop the run
            value = ABSENT
        field = self.fields[cell] = _Field(len(self.fields) * self._width, [value], {value: 0})
        self.masks.fields.append((self._bits[cell], self.ones << field.shift))
        self.masks.clear()
        return field

    def changes(self, world: int) -> Iterator[tuple[Cell, Value]]:
        for cell, (shift, values, _) in self.fields.items():
            if code := world >> shift & self.ones:
                yield cell, values[code]


class Unpacked(Reads):
    """A packed world, as a base that remembers what has been read from it."""

    def __init__(self, packing: Packing, world: int) -> None:
        self._packing, self._world = packing, world
        self.log: dict[Cell, Any] = {}

    def __missing__(self, cell: Cell) -> Any:
        packing = self._packing
        if (field := packing.fields.get(cell)) and (code := self._world >> field[0] & packing.ones):
            value = field[1][code]
        else:
            value = peek(packing.beneath, cell)
        self.log[cell] = value
        if value is ABSENT:
            raise Unsupplied(cell)
        self[cell] = value
        return value
