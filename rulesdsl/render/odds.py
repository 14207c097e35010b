"""Converts exact odds and simulation tallies to tables of chances."""

import collections
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import Odds
from rulesdsl.analysis.outcome_words import OutcomeWords
from rulesdsl.analysis.simulation.tallies import OTHER_REASONS, Tally, is_number, rate
from rulesdsl.kernel.values import Value
from rulesdsl.render.chances import Case, Chance, Chances
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import capitalised, phrased

Amount = TypeVar("Amount")


def _catalogue(measure: Measure) -> Catalogue:
    return measure.spelling.catalogue if measure.spelling else UNTRANSLATED


def _say(measure: Measure, phrase: OddsPhrase) -> str:
    return phrased(_catalogue(measure), phrase, {})


def labels_of(measure: Measure, values: Iterable[Value]) -> dict[Value, str]:
    """Two values can read the same, such as `none` and the text "none"; each still needs a label of its own."""
    texts = {value: measure.text(value) for value in measure.in_order(set(values))}
    if spelling := measure.spelling:
        times = collections.Counter(texts.values())
        texts |= {value: f"{text} ({spelling.plainly(value)})" for value, text in texts.items() if times[text] > 1}
    labels, seen = {}, collections.Counter[str]()
    for value, text in texts.items():
        seen[text] += 1
        labels[value] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return labels


def refusal_label(measure: Measure, reason: str) -> str:
    return measure.spelling.refusal(reason) if measure.spelling else f"(refused: {reason})"


def in_words(table: Chances, words: OutcomeWords, own: int = 0) -> Chances:
    """With what is swept in the game's words. The last `own` of its names are no settings, and stay as they are."""
    settings = table.names[: len(table.names) - own]
    names = (*(capitalised(words.name(name)) for name in settings), *table.names[len(settings) :])
    cases = (
        attrs.evolve(case, swept=(*map(words.value, settings, case.swept), *case.swept[len(settings) :]))
        for case in table.cases
    )
    return attrs.evolve(
        table, names=names, cases=tuple(cases), between=words.voice.say(Phrase.TOPIC, topic="", comment="")
    )


def _labelled(
    measure: Measure, labels: Mapping[Value, str], outcomes: Mapping[Value, Amount], refusals: Mapping[str, Amount]
) -> dict[str, Amount]:
    found = {label: outcomes[value] for value, label in labels.items() if value in outcomes}
    return found | {refusal_label(measure, reason): amount for reason, amount in refusals.items()}


def _table(
    title: str, names: Sequence[str], measure: Measure, labels: Mapping[Value, str], cases: list[Case], exact: bool
) -> Chances:
    outcomes = dict.fromkeys([*labels.values(), *(outcome for case in cases for outcome in case.chances)])
    return Chances(title, tuple(names), tuple(outcomes), tuple(cases), exact, catalogue=_catalogue(measure))


def exact_table(title: str, names: Sequence[str], measure: Measure, rows: Mapping[tuple[str, ...], Odds]) -> Chances:
    labels = labels_of(measure, (value for odds in rows.values() for value in odds.outcomes))
    cases = []
    for swept, odds in rows.items():
        chances = _labelled(measure, labels, odds.outcomes, odds.refusals) | (
            {_say(measure, OddsPhrase.NEVER_ENDS): odds.never} if odds.never else {}
        )
        kinds = [
            kind for kind, some in ((OddsPhrase.REFUSALS, odds.refusals), (OddsPhrase.ENDLESS_RUNS, odds.never)) if some
        ]
        omitted = () if odds.mean is None else tuple(kinds)
        cases.append(Case(swept, {label: Chance(p) for label, p in chances.items()}, odds.mean, omitted=omitted))
    return _table(title, names, measure, labels, cases, exact=True)


def estimated_table(
    title: str,
    names: Sequence[str],
    measure: Measure,
    rows: Mapping[tuple[str, ...], Tally] | Sequence[tuple[tuple[str, ...], Tally]],
    always: Sequence[Value] = (),
    most: int | None = None,
) -> Chances:
    """`always` are listed even if no run had them. A number with more than `most` values gets only its mean."""
    tallies = list(rows.items() if isinstance(rows, Mapping) else rows)
    values = {*always, *(value for _, tally in tallies for value in tally.outcomes)}
    listed = most is None or (most > 0 and (len(values) <= most or not all(map(is_number, values))))
    labels = labels_of(measure, values if listed else ())
    others, failed = _say(measure, OddsPhrase.OTHER_VALUES), _say(measure, OddsPhrase.FAILED)
    cases = []
    for swept, tally in tallies:
        chances, extent = {}, None
        if listed:
            counts = _labelled(measure, labels, dict.fromkeys(always, 0) | tally.outcomes, tally.refusals)
            counts |= {label: n for label, n in ((others, tally.others), (failed, tally.failed)) if n}
            for label, n in counts.items():
                interval = rate(n, tally.runs, 0 if label == failed else tally.failed)
                chances[label] = Chance(Fraction(n, tally.runs), n, interval)
        elif tally.outcomes and not tally.others:
            in_order = measure.in_order(tally.outcomes)
            extent = measure.text(in_order[0]), measure.text(in_order[-1])
        mean, margin = tally.mean() or (None, None)
        omitted = (OddsPhrase.REFUSALS,) if tally.refusals and mean is not None else ()
        cases.append(Case(swept, chances, mean, margin, extent, omitted=omitted, unseen=_unseen(tally)))
    return _table(title, names, measure, labels, cases, exact=False)


def _unseen(tally: Tally) -> Chance | None:
    """An outcome that did not come up is not impossible. If some values went uncounted, it may even have."""
    if not tally.runs or tally.others or OTHER_REASONS in tally.refusals:
        return None
    return Chance(Fraction(0), 0, rate(0, tally.runs, tally.failed))
