"""Layered layout, channel routing: gives each level stretch of a line a track, in the *channel* below its row.

Lines that meet in a channel are a *net*, and share a track. Nets that overlap get tracks of their own.
"""

import collections
import itertools
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.render.flow.ranks import Course, Part, Port, RankedGrid

Across: TypeAlias = Mapping[Port, float]
Tracks: TypeAlias = dict[int, dict[Hashable, int]]  # for each channel, the track of each net, counted from the top

_NEAR = 4  # lines closer than this look like one
_NUDGE = 5
_TRIES = 2


@attrs.frozen
class _Net:
    uppers: tuple[Port, ...]
    lowers: tuple[Port, ...]
    left: float
    right: float


def crossings(course: Course) -> Iterator[tuple[int, Hashable, Port, Port]]:
    """Each channel that a course runs along, by the row above it, with the name of its net there."""
    forking = course.edge.arm  # until it reaches its label, an arm shares a track with the other arms
    for one, other in itertools.pairwise(() if course.is_level else course.ports):
        if not (one.cell is other.cell and course.edge.arm and one.cell.is_rung):
            yield min(one.cell.rank, other.cell.rank), one if forking else other, one, other
        forking = forking and not (other.cell.tag and other.part is Part.MAIN)


def tracks_of(grid: RankedGrid, across: Across) -> tuple[Across, Tracks]:
    """Where two lanes change places, no order of tracks keeps them apart, so one is moved aside a little."""
    for tries_left in range(_TRIES, -1, -1):
        channels = _nets(grid, across)
        tracks = {channel: _stacked(nets, across) for channel, nets in channels.items()}
        clashing = [
            port
            for channel, nets in channels.items()
            for above, below in itertools.combinations(tracks[channel], 2)
            for port in _clashes(nets[above], nets[below], across)
        ]
        runs = {(port.cell.lane, across[port]) for port in clashing if port.cell.lane}
        if not (runs and tries_left):
            break
        across = {port: x + _NUDGE if (port.cell.lane, x) in runs else x for port, x in across.items()}
    return across, tracks


def _nets(grid: RankedGrid, across: Across) -> dict[int, dict[Hashable, _Net]]:
    found: dict[tuple[int, Hashable], dict[Port, None]] = collections.defaultdict(dict)
    for course in grid.courses:
        for channel, net, one, other in crossings(course):
            if abs(across[one] - across[other]) > 1:
                found[channel, net] |= dict.fromkeys([one, other])
    channels: dict[int, dict[Hashable, _Net]] = collections.defaultdict(dict)
    for (channel, net), ports in found.items():
        uppers, lowers = (tuple(it for it in ports if it.cell.rank == rank) for rank in (channel, channel + 1))
        places = [across[port] for port in ports]
        channels[channel][net] = _Net(uppers, lowers, min(places) - _NEAR, max(places) + _NEAR)
    return channels


def _clashes(above: _Net, below: _Net, across: Across) -> Iterator[Port]:
    """For each place where the two would run on top of each other, a port that could move: a lane, if there is one."""
    for lower, upper in itertools.product(above.lowers, below.uppers):
        if abs(across[lower] - across[upper]) < _NEAR:
            yield lower if lower.cell.lane else upper


def _stacked(nets: Mapping[Hashable, _Net], across: Across) -> dict[Hashable, int]:
    """From the top down. A net goes above another if fewer lines then cross, and must if they would clash."""

    def cost(above: _Net, below: _Net) -> int:
        crossed = sum(below.left < across[port] < below.right for port in above.lowers)
        crossed += sum(above.left < across[port] < above.right for port in below.uppers)
        # A lane can be moved aside afterwards, so a clash at one is the lesser fault.
        return crossed + max((100 if port.cell.lane else 200 for port in _clashes(above, below, across)), default=0)

    costs = {(one, other): cost(nets[one], nets[other]) for one in nets for other in nets}
    tracks: dict[Hashable, int] = {}
    while waiting := [name for name in nets if name not in tracks]:
        name = min(waiting, key=lambda one: sum(max(0, costs[one, it] - costs[it, one]) for it in waiting))
        overlapping = (it for it in tracks if nets[it].left < nets[name].right and nets[name].left < nets[it].right)
        tracks[name] = max((tracks[it] + 1 for it in overlapping), default=0)
    return tracks
