"""Confidence intervals and tests, from counts. Each is checked against published values in the tests."""

import math
import statistics
from collections.abc import Callable

CONFIDENCE = 0.95
_Z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_MANY_DEGREES = 100  # from here on, a series gives Student's t to nine places


def wilson(count: int, runs: int) -> tuple[float, float]:
    """Wilson's score interval for the chance behind a count. It holds up for rare outcomes and few runs."""
    middle = (count + _Z**2 / 2) / (runs + _Z**2)
    half = _Z * math.sqrt(count * (runs - count) / runs + _Z**2 / 4) / (runs + _Z**2)
    return 0.0 if count == 0 else middle - half, 1.0 if count == runs else middle + half


def tango(gained: int, lost: int, pairs: int) -> tuple[float, float]:
    """Tango's score interval for the change in a chance, from the pairs of runs that gained and lost the outcome.

    It is the paired twin of Wilson's: it never leaves -1..1, and has a width even if no pair differs.
    """

    def high(gained: int, lost: int) -> float:
        def fits(change: float) -> bool:
            linear = (2 * pairs - gained + lost) * change - gained - lost
            root = math.sqrt(max(0.0, linear**2 + 8 * pairs * lost * change * (1 - change)))
            losing = (root - linear) / (4 * pairs)  # the likeliest chance of a loss, were this the true change
            return (gained - lost - pairs * change) ** 2 <= _Z**2 * pairs * (2 * losing + change * (1 - change))

        return _last(fits, (gained - lost) / pairs, 1.0)

    return -high(lost, gained), high(gained, lost)


def student(degrees: int) -> float:
    """How many standard errors the interval of a mean reaches to each side."""
    if degrees < _MANY_DEGREES:
        return math.sqrt(degrees) * math.tan(_last(lambda angle: _within(angle, degrees) < CONFIDENCE, 0, math.pi / 2))
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / degrees**power for power, term in enumerate(terms, 1))


def _within(angle: float, degrees: int) -> float:
    """The chance that |t| is under √degrees × tan(angle), which for whole degrees is a finite sum."""
    odd = degrees % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def at_least(count: int, runs: int, chance: float) -> float:
    """The binomial tail: how often so many runs, or more, have an outcome with this chance."""
    if count <= 0 or count > runs:
        return float(count <= 0)
    if count < runs * chance:  # terms are added from the largest down, so it is the other tail that can be summed
        return 1 - at_least(runs - count + 1, runs, 1 - chance)
    ways = math.lgamma(runs + 1) - math.lgamma(count + 1) - math.lgamma(runs - count + 1)
    total, term = 0.0, math.exp(ways + count * math.log(chance) + (runs - count) * math.log1p(-chance))
    while total + term > total:
        total += term
        term *= (runs - count) / (count + 1) * chance / (1 - chance)
        count += 1
    return total


def _last(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Where something that holds at `low` stops holding."""
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return high
