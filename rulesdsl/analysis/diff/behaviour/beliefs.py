"""Compares belief states, to find whether a side knows more in one version than in the other.

Two versions can have the same chances of everything, and still differ in what a side can work out: it may have seen
the die that decides the matter in one, and another die in the other. So each side is followed through both versions,
with every decision made at random. Its *belief* is the chance of each state, given all that it has seen. States of the
two versions are matched by their classes in `compare`, and at each stop both must give the same chance of each belief.

This can show a difference. That there is none is shown by the strict comparison, in which the clues themselves agree.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.compare import VersionRun, classes_of
from rulesdsl.analysis.diff.behaviour.runner import AtDecision
from rulesdsl.analysis.odds.graph import End
from rulesdsl.engine.runtime.watch_record import ASKED, CUT, TOLD, TRAIL, Clue, Seen
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, is_named
from rulesdsl.kernel.world import HEX, KIND, peek
from rulesdsl.play.views.hidden_world import world_seen, written

_DEEPEST = 8  # decisions
_MOST_STATES = 3_000  # in all the beliefs at one depth

Belief = dict[End | AtDecision, Fraction]  # it sums to the chance of having seen just this


class Insight(NamedTuple):
    """`side` knows otherwise after so many decisions."""

    side: str
    decisions: int
    sureness: tuple[Fraction, Fraction]  # in each version: the chance that its best guess at the state is right


class _Unmodelled(Exception):
    """Who sees something cannot be told from the record."""


def insight(runs: Sequence[VersionRun]) -> Insight | None:
    """For runs that watch clues. Raises TooManyDecisions."""
    classes = classes_of(runs)
    for viewer in runs[1].runner.version.schema.sides.members if classes else ():
        assert classes
        courses = [_Viewer(run, viewer).beliefs() for run in runs]
        try:
            for depth, both in enumerate(zip(*courses, strict=False)):
                old, new = (_by_class(beliefs, of) for beliefs, of in zip(both, classes, strict=True))
                if old != new:
                    return Insight(viewer, depth, (_sureness(old), _sureness(new)))
        except _Unmodelled:
            continue
    return None


def _by_class(
    beliefs: list[Belief], of: Mapping[End | AtDecision, int]
) -> dict[frozenset[tuple[int, Fraction]], Fraction]:
    found = defaultdict[frozenset[tuple[int, Fraction]], Fraction](Fraction)
    for belief in beliefs:
        total, grouped = sum(belief.values()), defaultdict[int, Fraction](Fraction)
        for state, chance in belief.items():
            grouped[of[state]] += chance / total
        found[frozenset(grouped.items())] += total
    return found


def _sureness(beliefs: Mapping[frozenset[tuple[int, Fraction]], Fraction]) -> Fraction:
    right = sum(chance * max(p for _, p in belief) for belief, chance in beliefs.items())
    return Fraction(right) / sum(beliefs.values())


class _Viewer:
    """Tracks one side's beliefs through one version."""

    def __init__(self, run: VersionRun, name: str) -> None:
        self._run, self._name = run, name
        self._views: dict[End | AtDecision, Hashable] = {}

    def beliefs(self) -> Iterator[list[Belief]]:
        """All that it may hold at the first stop, then at the second, and so on."""
        beliefs = self._split([(None, state, chance) for state, chance in self._run.first.items()])
        for _ in range(_DEEPEST):
            if not beliefs or sum(map(len, beliefs)) > _MOST_STATES:
                return
            yield beliefs
            beliefs = [each for belief in beliefs for each in self._split(list(self._onward(belief)))]

    def _onward(self, belief: Belief) -> Iterator[tuple[Hashable, End | AtDecision, Fraction]]:
        for state, chance in belief.items():
            if isinstance(state, AtDecision):
                answers = self._run.runner.answers(state)
                for key, answer in answers.items():
                    own = (key,) if self._is_asked(state) else None
                    for reached, p in self._run.after(state, key, answer).items():
                        yield own, reached, chance * p / len(answers)

    def _split(self, ways: Sequence[tuple[Hashable, End | AtDecision, Fraction]]) -> list[Belief]:
        found = defaultdict[Hashable, Belief](lambda: defaultdict(Fraction))
        for answer, state, chance in ways:
            if state not in self._views:
                self._views[state] = self._view(state)
            found[answer, self._views[state]][state] += chance
        return list(found.values())

    def _is_asked(self, state: AtDecision) -> bool:
        return self._run.runner.pauses[state].side == self._name

    def _view(self, state: End | AtDecision) -> Hashable:
        """All that the viewer sees of one stretch."""
        cells: dict[Cell, Any] = dict(state.changes)
        if CUT in (cells.get(TOLD), cells.get(TRAIL)):
            raise _Unmodelled
        world = RunWorld(self._run.runner.base, self._run.base)
        world.update(cells)
        seen, before = world_seen(world, self._name), world_seen(RunWorld(world.base, self._run.base), self._name)
        shown = {cell: written(peek(seen, cell)) for cell in cells if is_named(cell) or cell[0] in (KIND, HEX)}
        position = frozenset(
            (cell, value)
            for cell, value in shown.items()
            if (cell[0] == KIND or not isinstance(cell[1], str) or (KIND, cell[1]) not in cells or seen[KIND, cell[1]])
            and value != written(peek(before, cell))
        )
        told = tuple(text for to, text in cells.get(TOLD, ()) if to in (None, self._name))
        clues = tuple(each for each in cells.get(TRAIL, ()) if self._notices(each, world, seen))
        if isinstance(state, End):
            return state.fate, position, told, clues
        asked = (state.offer, cells.get(ASKED)) if self._is_asked(state) else self._run.runner.pauses[state].side
        return asked, position, told, clues

    def _notices(self, clue: Seen, world: RunWorld, seen: RunWorld) -> bool:
        if clue.audience not in (None, self._name):
            return False
        if clue.clue is Clue.WRITE:
            return bool(written(peek(seen, clue.source)) == peek(world, clue.source))
        if clue.clue is Clue.DRAW and clue.audience is None:
            if clue.source is None:  # from a local, which may or may not hold a secret
                raise _Unmodelled
            slot = world.base.slot_of(clue.source, world[KIND, clue.source[1]])
            return not (slot and slot.secret)
        return True
