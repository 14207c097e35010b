"""The table of probabilities, exact or estimated, that all odds renderers take, and their number formatting."""

import functools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import format_number, round_half_up
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import phrased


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
    margin: Fraction | None = None  # of an estimated mean; 0 if all the runs gave one value, which bounds nothing
    extent: tuple[str, str] | None = None  # the least and the greatest value, where `chances` does not list them
    notes: tuple[str, ...] = ()
    omitted: tuple[OddsPhrase, ...] = ()  # the kinds of run that the mean leaves out
    unseen: Chance | None = None  # the estimate for an outcome that only other cases have

    def chance(self, outcome: str) -> Chance | None:
        return self.chances.get(outcome, self.unseen)


@attrs.frozen
class Chances:
    title: str
    names: tuple[str, ...]  # of what is swept
    outcomes: tuple[str, ...]  # of all the cases, in order
    cases: tuple[Case, ...]
    exact: bool
    conditions: tuple[str, ...] = ()  # what the title leaves out, and a saved copy must keep
    cautions: tuple[str, ...] = ()
    between: str = "="  # a swept name and its value
    catalogue: Catalogue = UNTRANSLATED

    def say(self, phrase: OddsPhrase | Phrase, **holes: object) -> str:
        return phrased(self.catalogue, phrase, holes)

    def kinds(self, omitted: Iterable[OddsPhrase]) -> str:
        """Of run. There are no more than two."""
        return functools.reduce(lambda one, other: self.say(Phrase.PAIR, first=one, last=other), map(self.say, omitted))

    def heading(self, case: Case) -> str:
        return (" " if self.between == "=" else ", ").join(
            map(self.between.join, zip(self.names, case.swept, strict=False))
        )

    def uncertainty(self) -> str:
        """How far out the least certain chance may be; nothing for exact odds."""
        if self.exact:
            return ""
        chances = (chance for case in self.cases for chance in case.chances.values())
        gaps = [abs(end - float(chance.p)) for chance in chances for end in chance.interval or ()]
        if not gaps:
            return self.say(OddsPhrase.ESTIMATE)
        points = decimal(Fraction(math.ceil(max(gaps) * 1000), 10), 1)
        return self.say(OddsPhrase.ESTIMATE_WITHIN, points=points)

    def notes(self) -> list[str]:
        """Of all the cases, each with what it is about."""
        return [f"{self.heading(case)}: {note}" if self.names else note for case in self.cases for note in case.notes]

    def omissions(self) -> list[str]:
        """For where the means stand in a column, with no room for this beside each."""
        kinds = dict.fromkeys(kind for case in self.cases for kind in case.omitted)
        return [self.say(OddsPhrase.MEANS_LEAVE_OUT, runs=self.kinds(kinds))] if kinds else []


def tallest(tables: Iterable[Chances]) -> Fraction:
    """The chance that sets the scale of bars that stand together."""
    chances = (chance.p for table in tables for case in table.cases for chance in case.chances.values())
    return max(chances, default=Fraction(0)) or Fraction(1)


def warning_text(caution: str, catalogue: Catalogue = UNTRANSLATED) -> str:
    return phrased(catalogue, OddsPhrase.WARNING, {"caution": caution})


def decimal(number: Fraction, places: int) -> str:
    """Rounded, without trailing zeros."""
    scaled = round_half_up(abs(number) * 10**places)
    whole, part = divmod(scaled, 10**places)
    digits = f".{part:0{places}}".rstrip("0") if part else ""
    sign = "-" if number < 0 and scaled > 0 else ""
    return f"{sign}{format_number(whole)}{digits}"


def rounded_up(number: Fraction, places: int) -> Fraction:
    return Fraction(math.ceil(number * 10**places), 10**places)


def outward(interval: tuple[float, float], places: int) -> tuple[Fraction, Fraction]:
    """An interval rounded outward, so that it still holds all that it did."""
    return -rounded_up(-Fraction(interval[0]), places), rounded_up(Fraction(interval[1]), places)


def percent(p: Fraction, exact: bool = True) -> str:
    """`≈` marks whatever is rounded or estimated, and only a certainty is ever 0% or 100%."""
    hundredths = p * 10_000
    if 0 < hundredths < 1:
        return "<0.01%"
    if 9_999 < hundredths < 10_000:
        return ">99.99%"
    return f"{'' if exact and hundredths.denominator == 1 else '≈'}{decimal(p * 100, 2)}%"


def interval_text(interval: tuple[float, float] | None) -> str:
    return "{}–{}%".format(*(decimal(end * 100, 2) for end in outward(interval, 4))) if interval else ""


def mean_text(case: Case, table: Chances, longest: int = 40) -> str:
    if case.mean is None:
        return ""
    rounded, whole = decimal(case.mean, 3), format_number(case.mean)
    if not table.exact:
        mean = f"≈{rounded} {_margin_text(case.mean, case.margin, table)}"
        return table.say(OddsPhrase.EXTENT, mean=mean, low=case.extent[0], high=case.extent[1]) if case.extent else mean
    near = f"{'' if (case.mean * 1000).denominator == 1 else '≈'}{rounded}"
    return whole if whole == rounded else near if len(whole) > longest else f"{whole} ({near})"


def _margin_text(mean: Fraction, margin: Fraction | None, table: Chances) -> str:
    """It takes in the rounding of the mean, so that what is shown holds the whole interval."""
    if not margin:
        return table.say(OddsPhrase.MARGIN_UNKNOWN if margin is None else OddsPhrase.NO_SPREAD)
    slip = abs(mean - Fraction(round_half_up(mean * 1000), 1000))
    return f"± {decimal(rounded_up(margin + slip, 3), 3)}"


def mean_in_full(case: Case, table: Chances) -> str:
    text = mean_text(case, table)
    return table.say(OddsPhrase.LEAVING_OUT, mean=text, runs=table.kinds(case.omitted)) if case.omitted else text
