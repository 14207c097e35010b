"""Finds what a player would see of a difference.

An outcome is taken apart into happenings, such as a result or one marker, since the chance of each of those is easier
to take in than the chance of all at once.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.compare import VersionRun, Way, walk, ways
from rulesdsl.analysis.diff.behaviour.runner import OPEN, AtDecision, Stretch
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import Trials, read_written
from rulesdsl.analysis.diff.witnesses.seen_by_players import Answer, Happening, Odds, Sight
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.book.types import Plain
from rulesdsl.engine.runtime.watch_record import TOLD, Watch
from rulesdsl.kernel.values import is_named
from rulesdsl.kernel.world import KIND
from rulesdsl.play.questions.answers import answer_type

_WALKS = 6
_MOST_ODDS = 30
_ENDINGS = {
    Fate.NEVER: Sight.ENDLESS,
    Fate.FAILED: Sight.FAILED,
    Fate.REFUSED: Sight.REFUSED,
    Fate.BY_HAND: Sight.BY_HAND,
}


class Shown(NamedTuple):
    odds: tuple[Odds, ...]
    answers: tuple[Answer, ...] = ()
    at_random: bool = False
    until: Happening | None = None


def shown_in(trials: Trials, situation: LazySituation) -> Shown | None:
    """None for what is no rule, and for a difference that no one happening shows."""
    if trials.subject.signatures[1] is None or trials.subject.aspect is Aspect.CLUES:
        return None
    if trials.subject.runs:
        return _of_a_flowchart(trials, situation, bool(trials.ways) and not trials.subject.has_result)
    odds = trials.attempt(situation, lambda runs: _odds(runs, [run.first for run in runs]))
    return Shown(odds) if odds else None


def shifts_the_result(trials: Trials, situation: LazySituation) -> bool:
    """Whether a flowchart's result has other odds, with every decision made at random."""
    if not trials.subject.has_result:
        return False
    whole = trials.attempt(situation, functools.partial(_to_the_end, situation), at_random=True)
    return whole is not None and any(each.happening.sight is Sight.RESULT for each in whole.odds)


def _of_a_flowchart(trials: Trials, situation: LazySituation, is_long: bool) -> Shown | None:
    """The odds of its result if they differ. Otherwise, those of what comes next where the versions first part."""
    whole = None if is_long else trials.attempt(situation, functools.partial(_to_the_end, situation), at_random=True)
    if whole:
        decides = trials.attempt(situation, lambda runs: any(isinstance(it, AtDecision) for it in runs[1].first))
        whole = whole._replace(at_random=decides is not False)
        if not whole.at_random or any(each.happening.sight is Sight.RESULT for each in whole.odds):
            return whole
    for watch in (Watch.PLAY, Watch.WORDS):
        if parting := trials.attempt(
            situation, functools.partial(_where_they_part, situation, trials.ways or ways(_WALKS), watch)
        ):
            return parting
        if whole:
            break
    return whole


def _to_the_end(situation: LazySituation, runs: list[VersionRun]) -> Shown | None:
    odds = _settled_odds(situation, runs, [run.first for run in runs])
    return Shown(odds) if odds else None


def _where_they_part(
    situation: LazySituation, tried: Sequence[Way], watch: Watch, runs: list[VersionRun]
) -> Shown | None:
    runs = [run.watching(watch) for run in runs]
    walks = (walk(runs, way) for way in tried)
    for found in filter(None, walks):
        if odds := _settled_odds(situation, runs, found.stretches):
            pairs = zip(found.asked, found.answers, strict=True)
            answers = tuple(Answer(it.prompt, value, answer_type(it)) for it, value in pairs if not it.forced)
            return Shown(odds, answers, until=_next_question(runs, found.stretches))
    return None


def _next_question(runs: Sequence[VersionRun], stretches: Sequence[Stretch]) -> Happening | None:
    """If both versions are sure to come to the same one."""
    stops = ((run, each) for run, stretch in zip(runs, stretches, strict=True) for each in stretch)
    pauses = (run.runner.pauses[each] if isinstance(each, AtDecision) else None for run, each in stops)
    asked = {Happening(Sight.ASKED, each.prompt, each.side) if each else None for each in pauses}
    return asked.pop() if len(asked) == 1 else None


def _settled_odds(situation: LazySituation, runs: list[VersionRun], stretches: Sequence[Stretch]) -> tuple[Odds, ...]:
    for run, stretch in zip(runs, stretches, strict=True):
        run.chances(stretch)  # which finds the cells that it writes
    read_written(situation, runs)
    return _odds(runs, stretches)


def _odds(runs: Sequence[VersionRun], stretches: Sequence[Stretch]) -> tuple[Odds, ...]:
    """Of the happenings whose chance differs, the largest shift first."""
    chances: dict[Happening, list[Fraction]] = defaultdict(lambda: [Fraction(0), Fraction(0)])
    for index, (run, stretch) in enumerate(zip(runs, stretches, strict=True)):
        for reached, chance in stretch.items():
            for happening in dict.fromkeys(_happenings(run, reached)):
                chances[happening][index] += chance
    found = [Odds(happening, *both) for happening, both in chances.items() if both[0] != both[1]]
    questions = {each.happening.subject for each in found if each.happening.sight is Sight.ASKED}
    found = [it for it in found if it.happening.sight is not Sight.OFFERED or it.happening.subject not in questions]
    order = list(Sight)
    found.sort(key=lambda each: (order.index(each.happening.sight), -abs(each.old - each.new), -each.new))
    return tuple(found[:_MOST_ODDS])


def _happenings(run: VersionRun, reached: End | AtDecision) -> Iterator[Happening]:
    subject = run.runner.subject
    for cell, value in sorted(run.outcome(reached).world, key=str):
        if is_named(cell) or cell[0] == KIND:
            yield Happening(Sight.CELL, cell, value)
        elif cell == TOLD:
            told: Any = dict(reached.changes)[TOLD]
            yield from (Happening(Sight.TOLD, text) for _, text in told)
    if isinstance(reached, AtDecision):
        pause = run.runner.pauses[reached]
        yield Happening(Sight.ASKED, pause.prompt, pause.side)
        yield from (Happening(Sight.OFFERED, pause.prompt, it, pause.type) for it in pause.options if it is not None)
    elif reached is OPEN:
        yield Happening(Sight.OPEN)
    elif reached.fate is not Fate.RETURNED:
        yield Happening(_ENDINGS[reached.fate], reached.value if reached.fate in (Fate.REFUSED, Fate.BY_HAND) else None)
    elif subject.aspect is Aspect.GUARDS:
        yield Happening(Sight.ALLOWED)
    elif (signature := subject.signatures[1]) and signature.result is not Plain.NOTHING:
        yield Happening(Sight.RESULT, None, reached.value, signature.result)
