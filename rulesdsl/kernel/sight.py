"""Line of sight: the hexes and spines on the straight line between two hex centres.

The line is `t * goal` for t from 0 to 1. A point `p` lies in the hex centred on `c` while `dot(step, p - c) <= 1`
for all six steps, so the line leaves a hex by the side whose bound it reaches first. If it reaches two at once it is
at a corner, and goes on into the neighbour it leans to; if it leans to neither, it runs along the side they share.
Nothing is nudged or rounded, so the way back meets the same hexes.
"""

import functools
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.kernel.hexes import STEPS, Axial, dot, plus


class Stretch(NamedTuple):
    """A part of a line that has some length: inside one hex, or along a spine between two."""

    hexes: tuple[Axial, ...]  # of two, the one on the viewer's left comes first
    start: Fraction
    end: Fraction


@functools.lru_cache(maxsize=4096)
def stretches(goal: Axial) -> tuple[Stretch, ...]:
    """The line from `(0, 0)` to `goal`, the end hexes included. Each stretch starts where the last one ends."""
    exits = _exits(goal)
    found = []
    here, entered = (0, 0), Fraction(0)
    while here != goal:
        leaving, steps = _way_out(here, exits)
        found.append(Stretch((here,), entered, leaving))
        if len(steps) == 2:
            across = plus(*steps)
            entered = leaving + Fraction(2, dot(across, goal))  # a side is a third of the way to the next centre
            found.append(Stretch((plus(here, steps[0]), plus(here, steps[1])), leaving, entered))
            here = plus(here, across)
        else:
            here, entered = plus(here, steps[0]), leaving
    return (*found, Stretch((goal,), entered, Fraction(1)))


@functools.lru_cache(maxsize=4096)
def middles(goal: Axial) -> tuple[tuple[tuple[Axial, ...], Fraction], ...]:
    """The hexes of each stretch but the two ends, and how far along the line its middle is."""
    return tuple((each.hexes, (each.start + each.end) / 2) for each in stretches(goal)[1:-1])


def _exits(goal: Axial) -> list[tuple[Axial, int]]:
    """The steps that make headway, from left to right, each with how much."""
    headway = [dot(step, goal) for step in STEPS]
    first = next((side for side in range(6) if headway[side - 1] <= 0 < headway[side]), 0)
    return [(STEPS[side % 6], headway[side % 6]) for side in range(first, first + 3) if headway[side % 6] > 0]


def _way_out(here: Axial, exits: list[tuple[Axial, int]]) -> tuple[Fraction, list[Axial]]:
    """When the line leaves a hex, and the step to the next; or both steps that flank a spine."""
    ranked = [((Fraction(1 + dot(step, here), headway), -headway), step) for step, headway in exits]
    best = min(rank for rank, _ in ranked)
    return best[0], [step for rank, step in ranked if rank == best]
