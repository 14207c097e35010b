"""Rearranges a set-up at random, so that games from it reach parts of the map that the fighting seldom does."""

from collections.abc import Callable

import attrs

from rulesdsl.engine.dice import Dice
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.world import HEX

_TRIES = 5


def scattered(setup: Setup, dice: Dice, is_legal: Callable[[Setup], bool]) -> Setup:
    """Each stack goes to an empty hex of a terrain that some unit was set up in. The same setup if none is legal."""
    board = setup.board
    places = {cell: str(hex_) for cell, hex_ in setup.cells.items() if cell[0] == HEX and hex_}
    if board is None or not places:
        return setup
    grounds = {board.hex_terrains.get(each) for each in places.values()}
    for _ in range(_TRIES):
        free = [each for each in board.hexes if board.hex_terrains.get(each) in grounds]
        moves = {each: free.pop(dice.below(len(free))) for each in dict.fromkeys(places.values())}
        found = attrs.evolve(setup, cells={**setup.cells, **{cell: moves[each] for cell, each in places.items()}})
        if is_legal(found):
            return found
    return setup
