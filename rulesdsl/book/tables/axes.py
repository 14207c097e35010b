"""Maps the keys of one table parameter to intervals of integers, so that every type is checked alike."""

import bisect
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import Number, format_number
from rulesdsl.book.tables.keys import Band, Keys
from rulesdsl.book.types import EnumType, Faces, Maybe, Plain, Range, Type, is_fractional, is_numeric, without_none
from rulesdsl.kernel.values import Value, to_text

Run: TypeAlias = tuple[int, int]  # positions, both ends included


def merged(runs: Iterable[Run]) -> list[Run]:
    joined: list[Run] = []
    for low, high in sorted(run for run in runs if run[0] <= run[1]):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(high, joined[-1][1]))
        else:
            joined.append((low, high))
    return joined


class Axis:
    """`needed` are the positions that a table must cover.

    A whole number is its own position, and a face, member or text has its index. For a Number, the nth of the
    ends that the keys mention is at 2n + 1, and all that lies between two ends is at the even position between.
    `none` is two past the last, so that it never joins a band.
    """

    def __init__(self, type_: Type, keys: Sequence[Keys]) -> None:
        self.type = inner = without_none(type_)
        self.numeric = is_numeric(inner)
        bands = [band for each in keys for band in each.bands]
        ends = sorted({end for band in bands for end in (band.low, band.high) if end is not None})
        self._points: Sequence[Number] = inner.faces if isinstance(inner, Faces) else ends
        self._values: Sequence[Value] = _values(inner, keys)
        self._places = {value: place for place, value in enumerate(self._values)}
        if isinstance(inner, Range):
            self._whole = (inner.low, inner.high)
        elif inner is Plain.INT:
            self._whole = (int(ends[0]) - 1, int(ends[-1]) + 1) if ends else (0, 0)
        elif is_fractional(inner):
            self._whole = (0, 2 * len(ends))
        else:
            self._whole = (0, len(inner.faces if isinstance(inner, Faces) else self._values) - 1)
        self._none = self._places[None] = self._whole[1] + 2
        needed = self._whole
        if inner in (Plain.INT, Plain.NUMBER, Plain.ODDS) and bands:
            runs = [self._run(band) for band in bands]
            needed = (min(low for low, _ in runs), max(high for _, high in runs))
        for_none = [(self._none, self._none)] if isinstance(type_, Maybe) else []
        self.needed = merged([needed, *for_none])
        self.open = inner in (Plain.TEXT, Plain.DIE)  # no table can name them all

    def runs(self, keys: Keys) -> list[Run]:
        if keys.rest:
            return self.needed
        return merged([*map(self._run, keys.bands), *((self._places[value],) * 2 for value in keys.values)])

    def _run(self, band: Band) -> Run:
        first, last = self._whole
        if is_fractional(self.type):
            low = first if band.low is None else 2 * bisect.bisect_left(self._points, band.low) + 1 + band.low_open
            high = last if band.high is None else 2 * bisect.bisect_left(self._points, band.high) + 1 - band.high_open
        elif isinstance(self.type, Faces):
            low = first if band.low is None else bisect.bisect_left(self._points, band.low)
            high = last if band.high is None else bisect.bisect_right(self._points, band.high) - 1
        else:
            low = first if band.low is None else max(first, int(band.low))
            high = last if band.high is None else min(last, int(band.high))
        return low, high

    def members(self, run: Run) -> list[str]:
        return [to_text(value) for value in self._values[run[0] : run[1] + 1]]

    def spell(self, run: Run) -> str:
        """The keys in a run: `8`, `3..5`, `hit or miss`, `a number between 2 and 3`."""
        low, high = run
        if low == self._none:
            return "none"
        if not self.numeric:
            return listing(self.members(run), "or", most=6)
        if is_fractional(self.type) and (low % 2 == 0 or high % 2 == 0):
            below = self.number(low - 1 + low % 2) if low > 0 else None
            above = self.number(high + 1 - high % 2) if high < self._whole[1] else None
            if below and above:
                return f"a number between {below} and {above}"
            return f"a number below {above}" if above else f"a number above {below}" if below else "any number"
        return self.number(low) if low == high else f"{self.number(low)}..{self.number(high)}"

    def number(self, position: int) -> str:
        if is_fractional(self.type):
            return format_number(self._points[position // 2])
        return format_number(self._points[position] if isinstance(self.type, Faces) else position)

    def is_whole(self, run: Run) -> bool:
        return self.numeric and not is_fractional(self.type) and run[0] != self._none


def _values(type_: Type, keys: Sequence[Keys]) -> Sequence[Value]:
    if isinstance(type_, EnumType):
        return type_.members
    if type_ is Plain.BOOL:
        return (False, True)
    return list(dict.fromkeys(value for each in keys for value in each.values if value is not None)) or [""]
