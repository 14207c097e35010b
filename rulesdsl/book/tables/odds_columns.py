"""Stretches each heading of an `Odds` key as far as the next, so that a look-up rounds down to a column."""

import bisect
from collections.abc import Iterable

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book.tables.keys import Band, Keys


class OddsColumns:
    def __init__(self, headings: Iterable[Keys], is_whole: bool) -> None:
        """Unless the table `is_whole`, it may have columns beyond these, so its ends stay as they are written."""
        self._starts = sorted({_start(band) for keys in headings for band in keys.bands})
        self._is_whole = is_whole

    def stretched(self, keys: Keys) -> Keys:
        return attrs.evolve(keys, bands=tuple(map(self._band, keys.bands)))

    def _band(self, band: Band) -> Band:
        start, place = _start(band), bisect.bisect_left(self._starts, _start(band))
        low = None if band.low is None or (self._is_whole and place == 0) else start
        if band.high is None or (self._is_whole and start == self._starts[-1]):
            return Band(low, None, printed=start)
        if start == self._starts[-1]:
            return Band(low, start, printed=start)
        return Band(low, self._starts[place + 1], high_open=True, printed=start)


def _start(band: Band) -> Number:
    start = band.high if band.low is None else band.low
    assert start is not None
    return start
