"""Writes probability tables as CSV, escaped so that a spreadsheet takes nothing for a formula or a date."""

import csv
import io
import itertools
from collections.abc import Iterator
from fractions import Fraction

from rulesdsl.base.numbers import format_number
from rulesdsl.formats.spreadsheets.sheets import inert
from rulesdsl.render.chances import Case, Chance, Chances, decimal, outward, rounded_up

_PLACES = 12


def sheet(table: Chances, *further: Chances) -> str:
    """A row for each case. Further tables of the same cases add columns, which are headed by their titles."""
    swept = [list(map(inert, row)) for row in (table.names, *(case.swept for case in table.cases))]
    parts = [_columns(table, ""), *(_columns(each, f"{each.title}: ") for each in further)]
    for heading, remarks in (("conditions", table.conditions), ("warning", table.cautions)):
        if remarks:  # in every row, so that sorting and copying rows cannot lose them
            parts.append(iter([[heading], *[[inert("; ".join(remarks))]] * len(table.cases)]))
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(itertools.chain(*row) for row in zip(swept, *parts, strict=True))
    return out.getvalue()


def _columns(table: Chances, prefix: str) -> Iterator[list[str]]:
    """An exact chance is given both rounded and in full, as `4 in 25`."""
    kinds = ("p", "exact") if table.exact else ("estimate", "count", "low", "high")
    has_mean = any(case.mean is not None for case in table.cases)
    means = ["mean", "exact mean" if table.exact else "mean margin"] if has_mean else []
    has_omissions = bool(table.omissions())
    if has_omissions:
        means.append("mean leaves out")
    columns = [f"{kind}({outcome})" for outcome in table.outcomes for kind in kinds]
    yield [inert(prefix + heading) for heading in (*columns, *means)]
    for case in table.cases:
        cells = [cell for outcome in table.outcomes for cell in _cells(case.chance(outcome), table.exact)]
        if has_mean:
            cells += _mean(case, table.exact)
        if has_omissions:
            cells.append("; ".join(each.value for each in case.omitted))
        yield cells


def _ratio(number: Fraction, word: str) -> str:
    return f"{format_number(number.numerator)} {word} {format_number(number.denominator)}"


def _cells(chance: Chance | None, exact: bool) -> Iterator[str]:
    if exact:
        p = chance.p if chance else Fraction(0)
        yield from (decimal(p, _PLACES), _ratio(p, "in"))
    elif chance and chance.interval:
        yield from (decimal(chance.p, _PLACES), str(chance.count))
        yield from (decimal(end, 6) for end in outward(chance.interval, 6))
    else:  # it was not counted
        yield from ("", "", "", "")


def _mean(case: Case, exact: bool) -> tuple[str, str]:
    if case.mean is None:
        return "", ""
    margin = decimal(rounded_up(case.margin, 6), 6) if case.margin else "unknown"
    return decimal(case.mean, _PLACES), inert(_ratio(case.mean, "over")) if exact else margin
