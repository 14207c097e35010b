"""Parameter sweeps: parses `name=3..7` and `name=a,b` into one situation for each combination."""

import itertools
import math
import re
from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.formats.typed_values import split

MOST_ROWS = 10_000
_RANGE = re.compile(r"\s*([+-]?\d{1,18})\.\.([+-]?\d{1,18})\s*")


@attrs.frozen
class Sweep:
    fixed: tuple[str, ...]
    axes: tuple[tuple[str, tuple[str, ...]], ...]  # each swept name, with its values as typed

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.axes]

    def rows(self) -> list[tuple[str, ...]]:
        """The last name changes fastest. With nothing swept there is one row, which is empty."""
        return list(itertools.product(*(values for _, values in self.axes)))

    def swept(self, row: Sequence[str]) -> list[str]:
        return [f"{name}={value}" for name, value in zip(self.names, row, strict=True)]


def read_sweep(words: Sequence[str]) -> Sweep:
    """Commas inside brackets or double quotes sweep nothing. Raises RulesError."""
    fixed, axes = [], []
    for word in words:
        name = split(word, "=")[0]
        parts = split(word[len(name) + 1 :], ",")
        if len(parts) > 1 or _RANGE.fullmatch(parts[0]):
            axes.append((name, tuple(dict.fromkeys(value for part in parts for value in _values(word, part)))))
        else:
            fixed.append(word)
    if math.prod(len(values) for _, values in axes) > MOST_ROWS:
        raise _too_many()
    return Sweep(tuple(fixed), tuple(axes))


def _values(word: str, part: str) -> list[str]:
    ends = _RANGE.fullmatch(part)
    if not ends:
        return [part.strip()]
    low, high = int(ends[1]), int(ends[2])
    if low > high:
        raise RulesError(
            Diagnostic(f"`{word}` sweeps nothing, since {low} is above {high}", fix=f"write `{high}..{low}`")
        )
    if high - low >= MOST_ROWS:
        raise _too_many()
    return [str(number) for number in range(low, high + 1)]


def _too_many() -> RulesError:
    return Code.LIMIT.error(f"a sweep can have at most {MOST_ROWS:,} rows", fix="sweep fewer values at a time")
