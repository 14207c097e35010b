"""Units by where they stand, in squares of the plane, so that those near a hex are found without a look at the rest."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from rulesdsl.kernel.hexes import Axial

Standing = tuple[int, str, int, int]  # a unit's place in the order of creation, its id, and its hex's coordinates

_SHIFT = 3  # a square is 8 hexes by 8


def _square(at: Axial) -> Axial:
    return at[0] >> _SHIFT, at[1] >> _SHIFT


class UnitGrid(NamedTuple):
    family: Container[str]  # the kinds that it holds
    squares: Mapping[Axial, tuple[Standing, ...]]

    @classmethod
    def of(cls, family: Container[str], units: Iterable[Standing]) -> "UnitGrid":
        squares: dict[Axial, list[Standing]] = {}
        for each in units:
            squares.setdefault(_square(each[2:]), []).append(each)
        return cls(family, {square: tuple(held) for square, held in squares.items()})

    def moved(self, order: int, unit: str, old: Axial | None, new: Axial | None) -> "UnitGrid":
        squares = dict(self.squares)
        if old:
            squares[_square(old)] = tuple([each for each in squares.get(_square(old), ()) if each[1] != unit])
        if new:
            squares[_square(new)] = (*squares.get(_square(new), ()), (order, unit, *new))
        return UnitGrid(self.family, squares)

    def near(self, centre: Axial, reach: int) -> tuple[str, ...]:
        """Those at most `reach` away, in order of creation."""
        (q, r), squares = centre, self.squares
        across, down = (range((each - reach) >> _SHIFT, ((each + reach) >> _SHIFT) + 1) for each in centre)
        is_small = len(across) * len(down) < len(squares)
        held = [squares.get((a, b), ()) for a in across for b in down] if is_small else squares.values()
        found = [
            each
            for units in held
            for each in units
            if -reach <= (dq := each[2] - q) <= reach
            and -reach <= (dr := each[3] - r) <= reach
            and abs(dq + dr) <= reach
        ]
        found.sort()
        return tuple([each[1] for each in found])
