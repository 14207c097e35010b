"""Sorts the falls of some pools into classes by their statistic, without listing them.

The sweep goes through the faces in order, and says how many of a pool's dice show each: a *run*. It keeps the pools
in step, so that a round can be worked out as soon as its last place is known, and it remembers an item only while a
round still needs it. Falls that agree on all that, and on the statistic so far, go on as one.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.pool_statistics import Gain, Place, Round, Statistic
from rulesdsl.kernel.values import Value

Pools = tuple[tuple[Value, ...], ...]

# For each pool the face that it has come to, and where that run ends; then the items that are remembered.
_State = tuple[tuple[int, ...], tuple[int, ...], tuple[Value, ...]]
_Classes = dict[int, list[Any]]  # statistic -> [weight, the runs of one fall as a linked list]

_MERGES_PER_EFFORT = 12


class Source(NamedTuple):
    faces: Sequence[tuple[Value, int]]  # each with its copies; the highest first, if they have an order
    size: int
    is_drawn: bool  # so a copy cannot come up twice


class _Face(NamedTuple):
    values: list[tuple[Value, int]]  # several, if nothing tells them apart
    copies: int
    gain: Gain
    left: int  # the copies of later faces


def classes(sources: Sequence[Source], statistic: Statistic, budget: Budget) -> list[tuple[Pools, int]]:
    """One fall of each class, with the weight of them all. Raises Unreadable or TooBig."""
    return _Sweep(sources, statistic, budget).classes()


class _Sweep:
    def __init__(self, sources: Sequence[Source], statistic: Statistic, budget: Budget) -> None:
        self._sources, self._budget = sources, budget
        self._sizes = [source.size for source in sources]
        rounds = statistic.rounds()
        turned = [Round(tuple((it, self._sizes[it] - 1 - at) for it, at in places), gain) for places, gain in rounds]
        self._upward = _remembered(turned) < _remembered(rounds)
        self._plan(turned if self._upward else rounds)
        placed = {pool for places, _ in rounds for pool, _ in places}
        self._faces = [
            self._faces_of(source, statistic.of_faces(pool, [face for face, _ in source.faces]), pool not in placed)
            for pool, source in enumerate(sources)
        ]
        self._passed: dict[Any, tuple[int, int, tuple[Value, ...]]] = {}

    def _plan(self, rounds: Sequence[Round]) -> None:
        """At each index: the rounds that can be worked out, and the places that are needed after it."""
        needed = _last_needed(rounds)
        self._horizon = 1 + max(needed.values(), default=-1)
        self._budget.spend(len(rounds) + _remembered(rounds))
        self._due: list[list[Round]] = [[] for _ in range(self._horizon)]
        self._kept: list[list[Place]] = [[] for _ in range(self._horizon + 1)]
        for each in rounds:
            self._due[max(at for _, at in each.places)].append(each)
        for place, last in needed.items():
            for at in range(place[1], last):
                self._kept[at + 1].append(place)

    def _faces_of(self, source: Source, gains: Sequence[Gain], merges: bool) -> list[_Face]:
        alike: dict[Any, tuple[Gain, list[tuple[Value, int]]]] = {}
        for at, (face, gain) in enumerate(zip(source.faces, gains, strict=True)):
            alike.setdefault(gain if merges else at, (gain, []))[1].append(face)
        faces, left = [], sum(copies for _, copies in source.faces)
        for gain, values in reversed(alike.values()) if self._upward else alike.values():
            copies = sum(each for _, each in values)
            left -= copies
            faces.append(_Face(values, copies, gain, left))
        return faces

    def classes(self) -> list[tuple[Pools, int]]:
        count = len(self._sizes)
        layer: dict[_State, _Classes] = {((-1,) * count, (0,) * count, ()): {0: [1, None]}}
        done: _Classes = {} if any(self._sizes) else layer.popitem()[1]
        while layer:
            following: dict[_State, _Classes] = {}
            held = 0
            for state, before in layer.items():
                moves = 0
                for onward, add, flags, ways, run in self._moves(*state):
                    moves += 1
                    after = done if onward is None else following.setdefault(onward, {})
                    held -= len(after)
                    for statistic, (weight, runs) in before.items():
                        if (found := after.get(key := (statistic + add) | flags)) is None:
                            after[key] = [weight * ways, (run, runs)]
                        else:
                            found[0] += weight * ways
                    held += len(after)
                self._budget.spend(moves // 2 + moves * len(before) // _MERGES_PER_EFFORT)
                self._budget.hold(max(0, max(held, len(done)) - self._budget.states))  # the most at one time
            layer = following
        self._budget.spend(len(done) * sum(self._sizes) // 16)
        return [(self._fall(runs), weight) for weight, runs in done.values()]

    def _moves(
        self, faces: tuple[int, ...], ends: tuple[int, ...], memory: tuple[Value, ...]
    ) -> Iterator[tuple[_State | None, int, int, int, tuple[int, int, int]]]:
        """Each length of the next run of the pool that lags: where it leads, what it gains, and in how many ways."""
        sizes, horizon = self._sizes, self._horizon
        lagging = sorted((end, pool) for pool, end in enumerate(ends) if end < sizes[pool])
        (start, pool), others = lagging[0], lagging[1][0] if lagging[1:] else horizon
        number, size = faces[pool] + 1, sizes[pool]
        _, copies, (each_adds, each_sets), later = self._faces[pool][number]
        faces, left, is_drawn = (*faces[:pool], number, *faces[pool + 1 :]), size - start, self._sources[pool].is_drawn
        lengths = (
            range(max(0, left - later), min(left, copies) + 1) if is_drawn else range(0 if later else left, left + 1)
        )
        head, tail, at, add, flags = ends[:pool], ends[pool + 1 :], start, 0, 0
        for length in lengths:
            end = start + length
            known = min(horizon, others, end if end < size else horizon)
            while at < known:
                more, set_, memory = self._passed.get((at, faces, memory)) or self._pass(at, faces, memory)
                at, add, flags = at + 1, add + more, flags | set_
            ways = math.comb(copies, length) if is_drawn else math.comb(left, length) * copies**length
            onward = (faces, (*head, end, *tail), memory) if end < size or lagging[1:] else None
            yield onward, add + length * each_adds, flags | each_sets if length else flags, ways, (pool, number, length)

    def _pass(self, at: int, faces: tuple[int, ...], memory: tuple[Value, ...]) -> tuple[int, int, tuple[Value, ...]]:
        """Go past an index at which every pool's face is known."""
        items = dict(zip(self._kept[at], memory, strict=True))
        for pool, number in enumerate(faces):
            items[pool, at] = self._faces[pool][number].values[0][0]
        add = flags = 0
        for places, gain in self._due[at]:
            more, set_ = gain(tuple([items[place] for place in places]))
            add, flags = add + more, flags | set_
        self._budget.spend(3 + 3 * len(self._due[at]))  # for the memory, too
        passed = self._passed[at, faces, memory] = add, flags, tuple([items[place] for place in self._kept[at + 1]])
        return passed

    def _fall(self, runs: Any) -> Pools:
        pools: list[list[Any]] = [[] for _ in self._sources]
        while runs:
            (pool, number, length), runs = runs
            for value, copies in self._faces[pool][number].values:
                taken = min(length, copies) if self._sources[pool].is_drawn else length
                pools[pool] += [value] * taken
                length -= taken
        return tuple(
            tuple(pool if source.is_drawn else sorted(pool, reverse=True))
            for pool, source in zip(pools, self._sources, strict=True)
        )


def _last_needed(rounds: Sequence[Round]) -> dict[Place, int]:
    needed: dict[Place, int] = {}
    for places, _ in rounds:
        last = max(at for _, at in places)
        needed |= {place: max(last, needed.get(place, 0)) for place in places}
    return needed


def _remembered(rounds: Sequence[Round]) -> int:
    return sum(last - at for (_, at), last in _last_needed(rounds).items())
