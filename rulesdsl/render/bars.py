"""Prints probability distributions as text tables and bar charts, which need no colour."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rulesdsl.base.columns import columns
from rulesdsl.base.numbers import format_number, round_half_up
from rulesdsl.base.report import printable
from rulesdsl.render.chances import (
    Case,
    Chance,
    Chances,
    interval_text,
    mean_in_full,
    mean_text,
    percent,
    tallest,
    warning_text,
)
from rulesdsl.wording.odds_phrases import OddsPhrase

_BAR = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
_SHADES = "█░▓▒▞▚"
_LONGEST_FRACTION = 30
_LONGEST_LABEL = 14


def bars(table: Chances, width: int = 100, among: Sequence[Chances] = ()) -> Iterator[str]:
    """`among` are the tables that are shown with it, and share its scale."""
    yield printable(table.title)
    yield from (printable(warning_text(caution, table.catalogue)) for caution in table.cautions)
    if table.names and len(table.outcomes) <= len(_SHADES):
        for fractions in (True, False):
            lines = list(_grid(table, fractions))
            if max(map(columns, lines[-len(table.cases) :])) <= width:
                break
        yield from lines
        yield from (printable(f"  {note}") for note in (*table.omissions(), *table.notes()))
        hidden = not fractions
    else:
        most = tallest([table, *among])
        scale = Fraction(1) if most > Fraction(1, 3) else 1 / most  # so that the shape of a wide spread can be seen
        for case in table.cases:
            if table.names:
                yield ""
                yield printable(table.heading(case))
            yield from _listed(table, case, scale)
        hidden = False
    if table.exact and (hidden or any(not _fraction(each) for case in table.cases for each in case.chances.values())):
        yield table.say(OddsPhrase.LONG_FRACTIONS)


def aligned(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> Iterator[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        pads = [" " * (width - columns(cell)) for cell, width in zip(row, widths, strict=True)]
        parts = [pad + cell if i in right else cell + pad for i, (cell, pad) in enumerate(zip(row, pads, strict=True))]
        yield ("  " + "  ".join(part for part, width in zip(parts, widths, strict=True) if width)).rstrip()


def _fraction(chance: Chance) -> str:
    short = chance.p.denominator.bit_length() < 4 * _LONGEST_FRACTION
    text = format_number(chance.p) if short else ""
    return text if len(text) <= _LONGEST_FRACTION else ""


def _bar(p: Fraction) -> str:
    full, part = divmod(max(p > 0, round_half_up(p * _BAR * 8)), 8)
    return "█" * full + _EIGHTHS[part].strip()


def _listed(table: Chances, case: Case, scale: Fraction) -> Iterator[str]:
    rows = []
    for outcome, chance in case.chances.items():
        amount = _fraction(chance) if table.exact else f"{chance.count:,}"
        interval = interval_text(chance.interval)
        rows.append([outcome, amount, percent(chance.p, table.exact), interval, _bar(chance.p * scale)])
    yield from aligned(rows, right=(1, 2))
    if case.mean is not None:
        yield printable("  " + table.say(OddsPhrase.MEAN_OF, mean=mean_in_full(case, table)))
    yield from (printable(f"  {note}") for note in case.notes)


def _grid(table: Chances, fractions: bool) -> Iterator[str]:
    shades = dict(zip(table.outcomes, _SHADES, strict=False))
    lettered = any(columns(outcome) > _LONGEST_LABEL for outcome in table.outcomes)
    labels = {outcome: chr(ord("A") + i) if lettered else outcome for i, outcome in enumerate(table.outcomes)}
    if lettered:
        yield from (printable(f"  {shades[outcome]} {labels[outcome]}: {outcome}") for outcome in table.outcomes)
    has_mean = any(case.mean is not None for case in table.cases)
    headings = [f"{shades[each]} {labels[each]}" for each in table.outcomes]
    rows = [[*table.names, *headings, table.say(OddsPhrase.MEAN) if has_mean else "", ""]]
    longest_mean = 16 if fractions else 0
    for case in table.cases:
        cells = [_cell(case.chance(outcome), table.exact, fractions) for outcome in table.outcomes]
        rows.append([*case.swept, *cells, mean_text(case, table, longest_mean), _stack(case, shades)])
    yield from aligned(rows)


def _cell(chance: Chance | None, exact: bool, fractions: bool) -> str:
    if chance is None:
        return "-"
    if not exact:
        return f"{percent(chance.p, False)} ({interval_text(chance.interval)})"
    fraction = _fraction(chance) if fractions else ""
    return f"{fraction} ({percent(chance.p)})" if fraction else percent(chance.p)


def _stack(case: Case, shades: dict[str, str]) -> str:
    bar, total = "", Fraction(0)
    for outcome, shade in shades.items():
        total += case.chances[outcome].p if outcome in case.chances else 0
        bar += shade * (round_half_up(total * 20) - len(bar))
    return bar
