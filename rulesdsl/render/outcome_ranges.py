"""Bins outcomes into so few bands that each has a colour of its own in a stacked bar."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import Number, parse_number
from rulesdsl.render.chances import Case, Chance, Chances
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase

MOST_BANDS = 8
_BESIDE_NUMBERS = 3  # bands kept for `none`, refusals and the like


def banded(table: Chances) -> Chances:
    """Numbers are gathered into ranges. Of other outcomes the likeliest stay, and the rest make one band."""
    if len(table.outcomes) <= MOST_BANDS:
        return table
    numbers = _numbers(table.outcomes)
    words = table.outcomes[len(numbers) :]
    room = min(len(words), max(_BESIDE_NUMBERS, MOST_BANDS - len(numbers)))
    bands = _ranges(table, numbers, MOST_BANDS - room) | _likeliest(table, words, room)
    names = tuple(dict.fromkeys(bands.values()))
    return attrs.evolve(table, outcomes=names, cases=tuple(_gathered(case, bands, names) for case in table.cases))


def _numbers(outcomes: Sequence[str]) -> Sequence[str]:
    """Those that the outcomes start with, if they rise."""
    numbers: list[Number] = []
    for outcome in outcomes:
        if (number := parse_number(outcome)) is None:
            break
        numbers.append(number)
    return outcomes[: len(numbers)] if numbers == sorted(numbers) else ()


def _ranges(table: Chances, numbers: Sequence[str], room: int) -> dict[str, str]:
    bands: dict[str, str] = {}
    size = math.ceil(len(numbers) / room) if numbers else 1
    for start in range(0, len(numbers), size):
        run = numbers[start : start + size]
        bands |= dict.fromkeys(run, table.say(Phrase.FROM_TO, low=run[0], high=run[-1]) if len(run) > 1 else run[0])
    return bands


def _likeliest(table: Chances, words: Sequence[str], room: int) -> dict[str, str]:
    if len(words) <= room:
        return {word: word for word in words}
    peaks = dict.fromkeys(words, Fraction(0))
    for case in table.cases:
        for word in peaks.keys() & case.chances.keys():
            peaks[word] = max(peaks[word], case.chances[word].p)
    kept = set(sorted(words, key=lambda word: -peaks[word])[: room - 1])
    rest = [word for word in words if word not in kept]
    others = table.say(OddsPhrase.OTHER_OUTCOMES, count=f"{len(rest):,}")
    return {word: word for word in words if word in kept} | dict.fromkeys(rest, others)


def _gathered(case: Case, bands: Mapping[str, str], names: Sequence[str]) -> Case:
    """A sum of estimates is left with no interval, since those of its parts do not add up."""
    chances: dict[str, Chance] = {}
    for outcome, chance in case.chances.items():
        if held := chances.get(band := bands[outcome]):
            count = None if held.count is None or chance.count is None else held.count + chance.count
            chances[band] = Chance(held.p + chance.p, count)
        else:
            chances[band] = chance
    return attrs.evolve(case, chances={band: chances[band] for band in names if band in chances})
