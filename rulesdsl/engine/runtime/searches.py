"""Runs the path searches on a run's budget, and shares one flood among many searches for the same goals."""

import functools
from collections.abc import Callable
from typing import Any

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.engine import errors
from rulesdsl.engine.memo import Keys
from rulesdsl.engine.runtime import maps, values
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel import paths
from rulesdsl.kernel.paths import Cost, Ends, Origin, Pricing
from rulesdsl.kernel.values import Value

_SEARCHES: dict[str, Callable[..., Value]] = {
    each.__name__: each for each in (paths.path_cost, paths.path, paths.nearest, paths.reachable, paths.routes)
}
_FEWEST_HEXES = 500  # of a map on which searches are shared


@attrs.frozen(eq=False)
class Search:
    """One call in the rules."""

    name: str  # of the built-in
    weight: int  # the work of pricing one move
    origin: Origin
    reads: Keys  # of its cost
    least: Number = 0  # that a move can cost
    is_whole: bool = False


@attrs.define
class _Goals:
    """Mutable. What is known of the ways to one list of goals, at one cost."""

    moves_left: int  # that single searches may price before a flood would have been cheaper
    flood: paths.Flood | None = None
    has_flooded: bool = False


def search(world: RunWorld, terms: Search, start: Ends, limit: Any, cost: Cost) -> Value:
    """`limit` is the goal or the budget."""
    charge = functools.partial(_pay, world, terms.weight)
    return _run(world, terms, start, limit, Pricing(cost, terms.origin, charge, terms.least, terms.is_whole))


def shared(
    world: RunWorld, terms: Search, start: Ends, goals: values.Items, cost: Cost, inputs: Callable[[], values.Items]
) -> Value:
    """As `search`, for one of many goals. `inputs` gives all that the cost takes from around it."""
    board = world.board
    if board is None or (size := board.columns * board.rows) < _FEWEST_HEXES:
        return search(world, terms, start, goals, cost)
    taken = attempt(world, inputs)
    if taken is None:
        return search(world, terms, start, goals, cost)
    key = terms, *(values.scanned(world, each) if isinstance(each, tuple) else each for each in (goals, *taken))
    fresh = _Goals(size * (3 if terms.origin is Origin.MATTERS else 1))
    known: _Goals = world.memo.resting_on(terms.reads).setdefault(key, fresh)

    def charge(moves: int) -> None:
        known.moves_left -= moves
        _pay(world, terms.weight, moves)

    pricing = Pricing(cost, terms.origin, charge)
    if known.moves_left < 0 and not known.has_flooded:
        known.has_flooded, known.flood = True, attempt(world, lambda: paths.Flood(board, goals, pricing, world.spend))
    if known.flood is None:
        return _run(world, terms, start, goals, pricing)
    values.metered(world, start if isinstance(start, tuple) else (), 1)
    if terms.name == "path_cost":
        return known.flood.cost(start)
    return _run(world, terms, known.flood.best_starts(start), goals, known.flood.downhill(world.spend))


def _pay(world: RunWorld, weight: int, moves: int) -> None:
    world.spend(moves * weight)


def attempt(world: RunWorld, work: Callable[[], Any]) -> Any:
    """For work that the rules did not ask for, which may therefore neither fail nor ask: None if it would."""
    try:
        return world.hushed(work)
    except (*errors.STOPS, TypeError):  # the last is the use of a hidden value
        if world.fuel < 0:
            raise
        return None


def _run(world: RunWorld, terms: Search, start: Ends, limit: Any, pricing: Pricing) -> Value:
    board = world.board or maps.board(world, f"`{terms.name}`")
    for ends in (start, limit):
        if isinstance(ends, tuple):
            values.metered(world, ends, 1)
    allow = [functools.partial(values.allow, world)] if terms.name == "routes" else []
    # The charts read for moves that nobody makes explain nothing.
    return world.hushed(_SEARCHES[terms.name], board, start, limit, pricing, *allow)
