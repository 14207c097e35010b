"""Converts exact odds and simulation tallies to tables of chances, and prints the best answer to each decision."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import BestAnswer, Odds
from rulesdsl.analysis.simulation.tallies import OTHER_REASONS, Tally, is_number, rate
from rulesdsl.base.report import printable
from rulesdsl.kernel.values import Value
from rulesdsl.render.bars import aligned
from rulesdsl.render.chances import Case, Chance, Chances, decimal
from rulesdsl.wording.values import option_word

Amount = TypeVar("Amount")

_NEVER, _OTHERS, _FAILED = "(never ends)", "(other values)", "(failed)"
_REFUSALS, _ENDLESS = "refusals", "runs that never end"
_MOST_SITUATIONS = 40
_PAYOFFS = "These means count true as 1, and false, none, a refusal and never ending as 0."


def labels_of(measure: Measure, values: Iterable[Value]) -> dict[Value, str]:
    """Two values can read the same, such as `none` and the text "none"; each still needs a label of its own."""
    labels, seen = {}, collections.Counter[str]()
    for value in measure.in_order(set(values)):
        seen[text := measure.text(value)] += 1
        labels[value] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return labels


def refusal_label(reason: str) -> str:
    return f"(refused: {reason})"


def _labelled(
    labels: Mapping[Value, str], outcomes: Mapping[Value, Amount], refusals: Mapping[str, Amount]
) -> dict[str, Amount]:
    found = {label: outcomes[value] for value, label in labels.items() if value in outcomes}
    return found | {refusal_label(reason): amount for reason, amount in refusals.items()}


def _table(title: str, names: Sequence[str], labels: Mapping[Value, str], cases: list[Case], exact: bool) -> Chances:
    outcomes = dict.fromkeys([*labels.values(), *(outcome for case in cases for outcome in case.chances)])
    return Chances(title, tuple(names), tuple(outcomes), tuple(cases), exact)


def exact_table(title: str, names: Sequence[str], measure: Measure, rows: Mapping[tuple[str, ...], Odds]) -> Chances:
    labels = labels_of(measure, (value for odds in rows.values() for value in odds.outcomes))
    cases = []
    for swept, odds in rows.items():
        chances = _labelled(labels, odds.outcomes, odds.refusals) | ({_NEVER: odds.never} if odds.never else {})
        kinds = [kind for kind, some in ((_REFUSALS, odds.refusals), (_ENDLESS, odds.never)) if some]
        omitted = () if odds.mean is None else tuple(kinds)
        cases.append(Case(swept, {label: Chance(p) for label, p in chances.items()}, odds.mean, omitted=omitted))
    return _table(title, names, labels, cases, exact=True)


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
    cases = []
    for swept, tally in tallies:
        chances, extent = {}, None
        if listed:
            counts = _labelled(labels, dict.fromkeys(always, 0) | tally.outcomes, tally.refusals)
            counts |= {label: n for label, n in ((_OTHERS, tally.others), (_FAILED, tally.failed)) if n}
            for label, n in counts.items():
                interval = rate(n, tally.runs, 0 if label == _FAILED else tally.failed)
                chances[label] = Chance(Fraction(n, tally.runs), n, interval)
        elif tally.outcomes and not tally.others:
            in_order = measure.in_order(tally.outcomes)
            extent = measure.text(in_order[0]), measure.text(in_order[-1])
        mean, margin = tally.mean() or (None, None)
        omitted = (_REFUSALS,) if tally.refusals and mean is not None else ()
        cases.append(Case(swept, chances, mean, margin, extent, omitted=omitted, unseen=_unseen(tally)))
    return _table(title, names, labels, cases, exact=False)


def _unseen(tally: Tally) -> Chance | None:
    """An outcome that did not come up is not impossible. If some values went uncounted, it may even have."""
    if not tally.runs or tally.others or OTHER_REASONS in tally.refusals:
        return None
    return Chance(Fraction(0), 0, rate(0, tally.runs, tally.failed))


def advice_lines(advice: Sequence[BestAnswer]) -> Iterator[str]:
    """For each decision, its best answer in each situation. Only what differs between situations is shown."""
    groups = collections.defaultdict(list)
    for each in advice:
        groups[each.site, each.side].append(each)
    has_means = False
    for (site, side), group in groups.items():
        cites = "".join(f" @{cite}" for cite in site.about.cites)
        yield printable(f'{side}, at "{group[0].prompt}" ({site.name}{cites}):')
        situations = [{"called from": " > ".join(each.callers), **each.situation} for each in group]
        names = dict.fromkeys(name for each in situations for name in each)
        varying = [name for name in names if len({each.get(name) for each in situations}) > 1]
        answers = {each.answer for each in group}
        if len(group) > 1 and len(answers) == 1:
            yield printable(f"  always {option_word(group[0].answer)}")
            continue
        has_means = True
        rows = [
            [*(option_word(situation.get(name, "")) for name in varying), option_word(each.answer), _means(each)]
            for each, situation in sorted(
                zip(group, situations, strict=True), key=lambda pair: _order(pair[1], varying)
            )
        ]
        yield from aligned([[*varying, "answer", "mean after each answer"], *rows[:_MOST_SITUATIONS]])
        if len(rows) > _MOST_SITUATIONS:
            yield f"  … and {len(rows) - _MOST_SITUATIONS:,} more situations, which --json lists"
    if has_means:
        yield _PAYOFFS


def _order(situation: Mapping[str, Value], names: Sequence[str]) -> list[tuple[int | Fraction, str]]:
    values = (situation.get(name) for name in names)
    return [(value, "") if isinstance(value, int | Fraction) else (0, option_word(value)) for value in values]


def _means(advice: BestAnswer) -> str:
    shown = [
        f"{option_word(answer)} {'' if (mean * 10_000).denominator == 1 else '≈'}{decimal(mean, 4)}"
        for answer, mean in advice.means[:6]
    ]
    if len(advice.means) > len(shown):
        shown.append("…")
    return ", ".join(shown)
