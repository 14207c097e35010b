"""The set of arguments that one heading of a table covers: values, and bands of numbers."""

from fractions import Fraction

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.kernel.values import Value


@attrs.frozen
class Band:
    """Numbers from `low` to `high`. None is no end; an end is open only for a Number key, as in `<3`."""

    low: Number | None
    high: Number | None
    low_open: bool = False
    high_open: bool = False
    printed: Number | None = attrs.field(default=None, eq=False)  # the odds that head it, if its key is `Odds`

    @property
    def sample(self) -> Number:
        """A number in it."""
        low, high = self.low, self.high
        if self.printed is not None:
            return self.printed
        if low is not None and not self.low_open:
            return low
        if high is not None and not self.high_open:
            return high
        if low is None or high is None:
            return low + 1 if low is not None else high - 1 if high is not None else 0
        return Fraction(low + high, 2)

    def covers(self, number: Number) -> bool:
        above = self.low is None or number > self.low or (number == self.low and not self.low_open)
        below = self.high is None or number < self.high or (number == self.high and not self.high_open)
        return above and below


@attrs.frozen
class Keys:
    values: tuple[Value, ...] = ()  # all but numbers: a single number is a Band
    bands: tuple[Band, ...] = ()
    rest: bool = False  # `*`

    def covers(self, value: Value) -> bool:
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            return self.rest or any(band.covers(value) for band in self.bands)
        return self.rest or value in self.values
