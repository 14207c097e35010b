"""Converts the results of `simulate` to tables of chances, and words the significance tests between two versions."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.measure import LENGTH, Measure
from rulesdsl.analysis.outcome_words import OutcomeWords
from rulesdsl.analysis.simulation.counts import Outcome, StudyCounts
from rulesdsl.analysis.simulation.intervals import wilson
from rulesdsl.analysis.simulation.significance import Comparison, compare, lead, sides_of
from rulesdsl.analysis.simulation.tallies import Tally
from rulesdsl.analysis.simulation.trials import RefusedRun
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.report import printable
from rulesdsl.render.bars import aligned
from rulesdsl.render.chances import Case, Chance, Chances, decimal, interval_text, mean_text, outward, percent
from rulesdsl.render.odds import estimated_table, in_words, labels_of, refusal_label

_MOST_LISTED = 24  # values of a number, in a game's text or chart; beyond that its mean and range say more


@attrs.frozen
class StudyResults:
    names: Sequence[str]  # of what is swept
    studies: Mapping[tuple[str, ...], StudyCounts]
    books: Sequence[str]  # as `StudyCounts.versions`
    whole: bool
    words: OutcomeWords | None = None  # for a player

    @property
    def noun(self) -> str:
        return "game" if self.whole else "run"

    def measure(self, place: int) -> Measure:
        measure = next(iter(self.studies.values())).versions[0].measures[place]
        return self.words.spoken(measure) if self.words else measure

    def sides(self, place: int) -> tuple[str, ...]:
        """Those that can win, if this measure is a game's result."""
        return sides_of(self.measure(place)) if self.whole else ()


def shown_table(results: StudyResults, place: int, title: str) -> Chances:
    """For text or a chart, with its verdicts."""
    table = _table(results, place, title)
    cases, noted = iter(table.cases), []
    for study in results.studies.values():
        for counts in reversed(study.versions):
            noted.append(attrs.evolve(next(cases), notes=tuple(_remarks(results, place, counts.tallies[place]))))
        if study.pairings:
            verdict = _verdict_text(results, place, compare(study, place))
            noted[-1] = attrs.evolve(noted[-1], notes=(*noted[-1].notes, *verdict))
    return attrs.evolve(table, cases=tuple(noted))


def sheet_table(results: StudyResults, place: int) -> Chances:
    """In full, and with a third row for each difference."""
    table = _table(results, place, results.measure(place).name, in_full=True)
    if len(results.books) == 1:
        return table
    cases: list[Case] = []
    for at, (row, study) in enumerate(results.studies.items()):
        cases += [*table.cases[2 * at : 2 * at + 2], _difference(results, place, row, compare(study, place))]
    return attrs.evolve(table, cases=tuple(cases))


def _table(results: StudyResults, place: int, title: str, in_full: bool = False) -> Chances:
    against, measure = len(results.books) > 1, results.measure(place)
    rows = [
        ((*row, book) if against else row, counts.tallies[place])
        for row, study in results.studies.items()
        for book, counts in zip(results.books[::-1], study.versions[::-1], strict=True)
    ]
    most = 0 if measure == LENGTH else _MOST_LISTED if results.whole and not in_full else None
    names = [*results.names, "rules"] if against else results.names
    table = estimated_table(title, names, measure, rows, results.sides(place), most)
    return in_words(table, results.words, own=against) if results.words else table


def _labels(results: StudyResults, place: int, comparison: Comparison) -> dict[Outcome, str]:
    values = [each for each in comparison.shifts if not isinstance(each, RefusedRun)]
    labels = labels_of(results.measure(place), values)
    return {
        each: refusal_label(results.measure(place), each.reason) if isinstance(each, RefusedRun) else labels[each]
        for each in comparison.shifts
    }


def _difference(results: StudyResults, place: int, row: tuple[str, ...], comparison: Comparison) -> Case:
    labels = _labels(results, place, comparison)
    chances = {
        labels[outcome]: Chance(shift.change, shift.gained - shift.lost, shift.interval)
        for outcome, shift in comparison.shifts.items()
    }
    return Case((*row, "difference"), chances, *comparison.mean or ())


def comparison_lines(results: StudyResults, place: int, title: str) -> Iterator[str]:
    table = _table(results, place, title)
    yield printable(title)
    for at, (row, study) in enumerate(results.studies.items()):
        old, new = table.cases[2 * at : 2 * at + 2]
        change = _difference(results, place, row, comparison := compare(study, place))
        if row:
            yield ""
            yield printable(table.heading(attrs.evolve(old, swept=old.swept[:-1])))
        rows = [["", *results.books[::-1], "difference"]]
        for outcome in table.outcomes:
            if outcome in old.chances or outcome in new.chances:
                cells = (_rate(case.chance(outcome)) for case in (old, new))
                rows.append([outcome, *cells, _points(change.chances.get(outcome))])
        if old.mean is not None or new.mean is not None:
            rows.append(["mean", *(mean_text(attrs.evolve(each, extent=None), table) for each in (old, new, change))])
        yield from aligned(rows)
        yield from (f"  {line}" for line in attrs.evolve(table, cases=(old, new)).omissions())
        for book, counts in zip(results.books[::-1], study.versions[::-1], strict=True):
            yield from (printable(f"  {book}: {line}") for line in _remarks(results, place, counts.tallies[place]))
        yield from (printable(f"  {line}") for line in _verdict_text(results, place, comparison))


def _rate(chance: Chance | None) -> str:
    return f"{percent(chance.p, False)} ({interval_text(chance.interval)})" if chance else "-"


def _points(chance: Chance | None) -> str:
    if chance is None or chance.interval is None:
        return ""
    change, low, high = (decimal(each * 100, 2) for each in (chance.p, *outward(chance.interval, 4)))
    change, low, high = (each if each[0] == "-" or each == "0" else f"+{each}" for each in (change, low, high))
    return f"{change} points ({low} to {high})"


def _p_text(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"


def _remarks(results: StudyResults, place: int, tally: Tally) -> Iterator[str]:
    if tally.failed and tally.mean():
        yield f"The mean leaves out {counted(tally.failed, 'game')} that failed."
    found = lead(tally, sides := results.sides(place))
    if found is None:
        if len(sides) > 1 and not tally.failed:
            yield "No game had a winner."
        return
    verdict = "that lead is beyond chance" if found.beyond_chance else "that could be chance"
    share = f"{found.wins:,} of {counted(found.decided, 'decided game')} ({interval_text(found.interval)})"
    side = results.words.sayer.voice.side(found.side) if results.words else found.side
    yield f"{side} won {share}: {verdict} ({_p_text(found.p)})."


def _verdict_text(results: StudyResults, place: int, comparison: Comparison) -> Iterator[str]:
    noun, runs = results.noun, comparison.runs
    if not comparison.differing:
        most = decimal(outward(wilson(0, runs), 4)[1] * 100, 2)
        yield f"No {noun} of {runs:,} came out differently; in the long run up to {most}% might."
        return
    first = f"the first is number {comparison.first}"
    yield f"{comparison.differing:,} of {counted(runs, noun)} came out differently; {first}."
    if comparison.mean and comparison.beyond_chance:
        yield f"The difference is beyond chance: the mean is {'higher' if comparison.mean[0] > 0 else 'lower'}."
    elif comparison.mean:
        yield "The difference in the mean could be chance."
    elif comparison.p is None:
        yield "There are too many values to say whether that is beyond chance."
    elif comparison.beyond_chance:
        labels = _labels(results, place, comparison)
        moved = (
            f"{'more' if shift.change > 0 else 'less'} {labels[outcome]}"
            for outcome, shift in comparison.shifts.items()
            if shift.beyond_chance
        )
        yield f"The difference is beyond chance ({_p_text(comparison.p)}): {listing(moved)}."
    else:
        yield f"The difference could be chance ({_p_text(comparison.p)})."
