"""What a compiled program says of each pool and hand, so that exact odds can merge those that it cannot tell apart.

Nothing here is run in play. `book/analysis/pool_readers` says what it means. Each function is given by its name in
the code, and takes a world, the captured values, the size of each pool, and then arguments of its own.
"""

import attrs

from rulesdsl.book.analysis.pool_readers.folds import Fold


@attrs.frozen
class RoundsCode:
    rounds: str  # it gives each round, with the index of each place
    places: tuple[tuple[int, bool], ...]  # the pool of each, and whether it is counted from the lowest


@attrs.frozen
class ReaderCode:
    fold: Fold
    total: int
    term: str  # it takes a list for each pool; or with `rounds`, the round and the item at each place
    rounds: RoundsCode | None


@attrs.frozen
class Reading:
    """It goes with the block that takes the first roll or draw."""

    pools: int
    readers: tuple[ReaderCode, ...]
    captured: tuple[int, ...]  # places in that block's frame
    deal: tuple[int, int] | None  # for a hand: the places of the list that its loop goes over, and of its counter
    reads_world: bool
    may_be_shown: bool
