"""Narrows a long `every(Kind)` to the units that can pass a test of a field, or of their distance from a hex.

The rule's own test is still made of those, so an index need only leave none out. If it cannot be built or asked
without a fault or a question, all the units are tested, and the rule meets that where it would have.
"""

from collections.abc import Callable
from typing import Any

from rulesdsl.engine.memo import GRIDS, NO_MEMO, RECORDS, UNITS
from rulesdsl.engine.runtime.searches import attempt
from rulesdsl.engine.runtime.values import ITEMS_PER_UNIT, Items
from rulesdsl.engine.unit_grid import UnitGrid
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import HEX

FEWEST_UNITS = 24  # that are worth an index


def with_field(world: RunWorld, units: Items, kind: str, key: str, wanted: Callable[..., Any], *inputs: Any) -> Items:
    """`wanted` gives the value from the `inputs`."""

    def narrowed() -> Items:
        shelf = world.memo.resting_on(frozenset([key, UNITS if world.base.schema.kinds[kind].placed else RECORDS]))
        if (index := shelf.get(kind)) is None:
            world.spend(len(units) // 2)
            lists: dict[Any, list[str]] = {}
            for unit in units:
                lists.setdefault(world[key, unit], []).append(unit)
            index = shelf[kind] = {value: tuple(each) for value, each in lists.items()}
        found: Items = index.get(wanted(world, *inputs), ())
        return found

    return _or_all(world, units, narrowed)


def near(world: RunWorld, units: Items, kind: str, circle: Callable[..., Any], *inputs: Any) -> Items:
    """`circle` gives the hex and the distance from the `inputs`."""
    board = world.board

    def narrowed() -> Items:
        assert board is not None
        (centre, reach), shelf = circle(world, *inputs), world.memo[GRIDS]
        if (grid := shelf.get(kind)) is None:
            world.spend(len(units))
            placed = ((unit, hex_) for unit in units if (hex_ := world[HEX, unit]) is not None)
            standing = ((world.order(unit), unit, *board.axial(hex_)) for unit, hex_ in placed)
            grid = shelf[kind] = UnitGrid.of(world.base.schema.family(kind), standing)
        world.spend(4 + len(grid.squares) // ITEMS_PER_UNIT**2)
        found: Items = grid.near(board.axial(centre), min(reach // 1, board.columns + board.rows))
        return found

    return _or_all(world, units, narrowed) if board else units


def _or_all(world: RunWorld, units: Items, narrowed: Callable[[], Items]) -> Items:
    found: Items | None = None if world.memo is NO_MEMO else attempt(world, narrowed)
    return units if found is None else found
