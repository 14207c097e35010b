"""Evaluates the readers of a pool, and packs all that they see of it into one whole number.

Every reader comes down to counts, sums and flags, each of which has some bits of that number. So a die or a round
has a `Gain`, and the statistic of a pool is the sum of its gains with their flags set.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from rulesdsl.book.analysis.pool_readers.folds import Fold
from rulesdsl.engine.program import Program
from rulesdsl.engine.readings import ReaderCode, Reading
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value

Gain = tuple[int, int]  # to add, and to set
Place = tuple[int, int]  # a pool, and an index from its highest

_LARGEST_TERM = 1 << 22  # each is raised by this, so that none is negative and borrows from the next field
_FIELD = 45  # bits
_WIDEST = 100 * _FIELD  # a statistic that tells so much apart merges little, and would fill the memory


class Unreadable(Exception):
    """A term cannot be worked out for some fall. The rules may never come to it, so only they can tell."""


class Round(NamedTuple):
    places: tuple[Place, ...]
    gain: Callable[[tuple[Value, ...]], Gain]  # from the item at each


class Statistic:
    """Mutable: it gives out fields as values come up."""

    def __init__(
        self, program: Program, reading: Reading, world: RunWorld, captured: Sequence[Value], sizes: Sequence[int]
    ) -> None:
        self._names, self._readers, self._sizes = program.names, reading.readers, sizes
        self._arguments = world, *captured, *sizes
        self._fields: dict[Hashable, int] = {}
        self._width = 0

    def of_faces(self, pool: int, faces: Sequence[Value]) -> list[Gain]:
        """What one die of a pool gains, for each of its faces in their order."""
        adds, flags = [0] * len(faces), [0] * len(faces)
        before, after = [()] * pool, [()] * (len(self._sizes) - pool - 1)
        for reader in (each for each in self._readers if not each.rounds):
            runs, previous = 0, None
            for at, face in enumerate(faces):
                term = self._run(reader.term, *before, (face,), *after)
                if reader.fold is Fold.LIST and term:  # faces that are next to each other can change places unseen
                    runs, previous = runs + (term != previous), term
                    term = pool, runs
                add, flag = self._gain(reader, term)
                adds[at] += add
                flags[at] |= flag
        return list(zip(adds, flags, strict=True))

    def rounds(self) -> list[Round]:
        found = []
        for reader in self._readers:
            for number, (round_, *indexes) in enumerate(self._run(reader.rounds.rounds) if reader.rounds else ()):
                assert reader.rounds
                places = tuple(map(self._place, reader.rounds.places, indexes))
                found.append(Round(places, self._gains_of(reader, number, round_)))
        return found

    def _place(self, counted: tuple[int, bool], index: int) -> Place:
        pool, ascending = counted
        if type(index) is not int or not 0 <= index < self._sizes[pool]:
            raise Unreadable
        return pool, self._sizes[pool] - 1 - index if ascending else index

    def _gains_of(self, reader: ReaderCode, number: int, round_: Value) -> Callable[[tuple[Value, ...]], Gain]:
        known: dict[tuple[Value, ...], Gain] = {}
        values: dict[Value, int] = {}

        def gain(items: tuple[Value, ...]) -> Gain:
            if (found := known.get(items)) is None:
                term = self._run(reader.term, round_, *items)
                if reader.fold is Fold.LIST:  # the round has a field to itself, for the number of its value
                    found = values.setdefault(term, len(values)) << self._field((reader.total, number), _FIELD), 0
                known[items] = found = found or self._gain(reader, term)
            return found

        return gain

    def _run(self, function: str, *arguments: Any) -> Any:
        try:
            return self._names[function](*self._arguments, *arguments)
        except Exception:  # out of its place, a term may even meet a value that its type rules out
            raise Unreadable from None

    def _gain(self, reader: ReaderCode, term: Any) -> Gain:
        if reader.fold is Fold.SUM:
            if abs(term) >= _LARGEST_TERM:
                raise Unreadable
            return (term + _LARGEST_TERM) << self._field(reader.total, _FIELD), 0
        if reader.fold is Fold.NOTHING or term == ():
            return 0, 0
        if reader.fold is Fold.SET:
            return 0, 1 << self._field((reader.total, term), 1)
        return 1 << self._field((reader.total, term), _FIELD), 0

    def _field(self, key: Hashable, width: int) -> int:
        if key not in self._fields:
            self._fields[key] = self._width
            self._width += width
            if self._width > _WIDEST:
                raise Unreadable
        return self._fields[key]
