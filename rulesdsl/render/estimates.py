"""Serialises the counts and confidence intervals of `simulate` for one situation, for `--json`."""

import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from rulesdsl.analysis.measure import LENGTH, Measure
from rulesdsl.analysis.simulation.counts import Counts, StudyCounts
from rulesdsl.analysis.simulation.significance import Comparison, compare, lead, sides_of
from rulesdsl.analysis.simulation.tallies import Tally, rate
from rulesdsl.analysis.simulation.trials import RefusedRun
from rulesdsl.base.numbers import format_number

Document: TypeAlias = dict[str, Any]

_LARGEST_FLOAT = Fraction(sys.float_info.max)
_NOISE = 1e-12  # of working in floats


def document(study: StudyCounts, asked: int) -> Document:
    """The first `asked` measures are the user's; a game's result and length may follow."""
    found = _version(study.versions[0], asked)
    if study.pairings:
        measures = study.versions[0].measures
        found["against"] = _version(study.versions[1], asked)
        found["difference"] = _arranged(measures, asked, lambda at: _difference(compare(study, at), measures[at]))
    return found


def _arranged(measures: Sequence[Measure], asked: int, part: Callable[[int], Document]) -> Document:
    found = part(0)
    if asked > 1:
        found["measures"] = [{"name": measures[place].name, **part(place)} for place in range(1, asked)]
    if measures[-1] is LENGTH:
        for place, measure in enumerate(measures):
            if measure.is_result:
                found["result"] = part(place)
        found["decisions"] = part(len(measures) - 1)
    return found


def _version(counts: Counts, asked: int) -> Document:
    found = _arranged(counts.measures, asked, lambda place: _measured(counts.tallies[place], counts.measures[place]))
    tally = counts.tallies[0]
    found["n"] = tally.runs
    if tally.refusals:
        found["refusals"] = [{"reason": reason, **_count(count, tally)} for reason, count in tally.refusals.items()]
    if tally.refusals.total() == tally.runs:
        found["refused"] = "; ".join(tally.refusals)
    if tally.failed:
        found["failed"] = tally.failed
    for measure, results in zip(counts.measures, counts.tallies, strict=True):
        if "result" in found and (ahead := lead(results, sides_of(measure))):
            shares = {"side": ahead.side, "count": ahead.wins, "decided": ahead.decided, **_ends(ahead.interval)}
            found["lead"] = shares | {"p_value": _p(ahead.p), "beyond_chance": ahead.beyond_chance}
    return found


def _measured(tally: Tally, measure: Measure) -> Document:
    values = measure.in_order(tally.outcomes)
    if measure is LENGTH:
        return _mean(tally.mean()) | ({"least": values[0], "most": values[-1]} if values else {})
    outcomes = [{"value": measure.data(value), **_count(tally.outcomes[value], tally)} for value in values]
    return {"outcomes": outcomes, **({"others": tally.others} if tally.others else {}), **_mean(tally.mean())}


def _difference(comparison: Comparison, measure: Measure) -> Document:
    found: Document = {"differing": comparison.differing, "first": comparison.first}
    if measure is not LENGTH:
        found["outcomes"] = [
            ({"reason": outcome.reason} if isinstance(outcome, RefusedRun) else {"value": measure.data(outcome)})
            | {"gained": shift.gained, "lost": shift.lost, **_ends(shift.interval)}
            for outcome, shift in comparison.shifts.items()
        ]
    found |= _mean(comparison.mean) | ({} if comparison.p is None else {"p_value": _p(comparison.p)})
    return found | {"beyond_chance": comparison.beyond_chance}


def _count(count: int, tally: Tally) -> Document:
    return {"count": count, **_ends(rate(count, tally.runs, tally.failed))}


def _ends(interval: tuple[float, float]) -> Document:
    return {"low": _short(interval[0]), "high": _short(interval[1])}


def _short(number: float) -> float:
    """To six places, unless that would make a certainty of it."""
    rounded = round(number, 6)
    return number if rounded in (0, 1) and abs(number - rounded) > _NOISE else rounded


def _p(p: float) -> float:
    return float(f"{p:.4g}")


def _mean(found: tuple[Fraction, Fraction | None] | None) -> Document:
    if found is None:
        return {}
    mean, margin = found
    rounded = None if margin is None else _short(float(min(margin, _LARGEST_FLOAT)))
    return {"mean": format_number(mean), "mean_margin": rounded, "mean_margin_known": bool(margin)}
