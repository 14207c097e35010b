"""A table of chances, exact or estimated, ready to be shown in any form."""

import math
from collections.abc import Mapping
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import format_number, round_half_up


@attrs.frozen
class Chance:
    p: Fraction
    count: int | None = None  # these two only for an estimate
    interval: tuple[float, float] | None = None


@attrs.frozen
class Case:
    """One situation."""

    swept: tuple[str, ...]
    chances: Mapping[str, Chance]  # by outcome
    mean: Fraction | None = None
    margin: Fraction | None = None  # of an estimated mean
    extent: tuple[str, str] | None = None  # the least and the greatest value, where `chances` does not list them
    notes: tuple[str, ...] = ()


@attrs.frozen
class Chances:
    title: str
    names: tuple[str, ...]  # of what is swept
    outcomes: tuple[str, ...]  # of all the cases, in order
    cases: tuple[Case, ...]
    exact: bool
    conditions: tuple[str, ...] = ()  # what the title leaves out, and a saved copy must keep
    cautions: tuple[str, ...] = ()

    def heading(self, case: Case) -> str:
        return " ".join(f"{name}={value}" for name, value in zip(self.names, case.swept, strict=True))

    def uncertainty(self) -> str:
        """How far out the least certain chance may be; nothing for exact odds."""
        if self.exact:
            return ""
        chances = (chance for case in self.cases for chance in case.chances.values())
        gaps = [abs(end - float(chance.p)) for chance in chances for end in chance.interval or ()]
        points = decimal(Fraction(math.ceil(max(gaps, default=0) * 1000), 10), 1)
        return (
            "An estimate, not exact odds"
            + f": a chance may be out by {points} percentage points (95% confidence)" * bool(gaps)
            + "."
        )

    def notes(self) -> list[str]:
        """Of all the cases, each with what it is about."""
        return [f"{self.heading(case)}: " * bool(self.names) + note for case in self.cases for note in case.notes]


def warning_text(caution: str) -> str:
    return f"Warning: {caution}."


def decimal(number: Fraction, places: int) -> str:
    """Rounded, without trailing zeros."""
    scaled = round_half_up(abs(number) * 10**places)
    whole, part = divmod(scaled, 10**places)
    digits = f".{part:0{places}}".rstrip("0") if part else ""
    return f"{'-' * (number < 0 and scaled > 0)}{format_number(whole)}{digits}"


def percent(p: Fraction, exact: bool = True) -> str:
    """`≈` marks whatever is rounded or estimated, and only a certainty is ever 0% or 100%."""
    hundredths = p * 10_000
    if 0 < hundredths < 1:
        return "<0.01%"
    if 9_999 < hundredths < 10_000:
        return ">99.99%"
    return f"{'' if exact and hundredths.denominator == 1 else '≈'}{decimal(p * 100, 2)}%"


def interval_text(interval: tuple[float, float] | None) -> str:
    return "{}–{}%".format(*(decimal(Fraction(end) * 100, 2) for end in interval)) if interval else ""


def mean_text(case: Case, exact: bool, longest: int = 40) -> str:
    if case.mean is None:
        return ""
    rounded, whole = decimal(case.mean, 3), format_number(case.mean)
    if not exact:
        margin = "" if case.margin is None else f" ± {decimal(case.margin, 3)}"
        return f"≈{rounded}{margin}" + (", from {} to {}".format(*case.extent) if case.extent else "")
    near = f"{'' if (case.mean * 1000).denominator == 1 else '≈'}{rounded}"
    return whole if whole == rounded else near if len(whole) > longest else f"{whole} ({near})"
