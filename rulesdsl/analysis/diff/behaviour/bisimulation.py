"""A bisimulation proof of sameness, one stretch at a time, so that its cost is a sum and not a product.

A *claim* is a pair of frames, one from each version, and an answer: "run from here on any one world, they are alike".
To check it, both are run in every situation as far as the next decision. Endings must have equal chances. Decisions
must have equal chances, offers and worlds; the frames that meet there become new claims, for any world at all. If every
claim holds, the claims together are a bisimulation.

Claiming more than is needed can fail where the versions are the same, so a failure shows nothing.
"""

import functools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.compare import VersionRun
from rulesdsl.analysis.diff.behaviour.runner import AtDecision, Stretch
from rulesdsl.analysis.diff.behaviour.search import BARE, Agenda
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, Choices, LazySituation
from rulesdsl.analysis.diff.behaviour.trials import Trials, settled
from rulesdsl.analysis.diff.witnesses.write_out import atoms
from rulesdsl.analysis.odds.graph import End
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.runtime.watch_record import Watch
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import KIND, Changes


class Obligation(NamedTuple):
    """A claim that has to be checked."""

    frames: tuple[Frame, Frame]
    answers: tuple[Value, Value]
    audience: Changes
    units: tuple[tuple[str, str], ...]  # those that the frames hold


def prove(trials: Trials, effort: int) -> bool:
    stop = trials.effort + effort
    # None is the start. Each has some arguments, which it ignores.
    obligations: dict[Obligation | None, Choices] = {None: {}}
    pending: list[Obligation | None] = [None]
    while pending:
        obligation, agenda = pending.pop(), Agenda()
        while agenda:
            situation = trials.situation(
                BARE, {**obligations[obligation], **agenda.take()}, units=dict(obligation.units if obligation else ())
            )
            following = trials.attempt(situation, functools.partial(_check, situation, obligation, trials.watch))
            if following is None or situation.doubts or agenda.overflowed or trials.effort > stop:
                return False
            agenda.add(situation)
            arguments = {
                each: option._replace(units=()) for each, option in situation.chosen.items() if each[0] == PARAMETER
            }
            for each in following:
                if each not in obligations:
                    obligations[each] = arguments
                    pending.append(each)
    return True


def _check(
    situation: LazySituation, obligation: Obligation | None, watch: Watch, runs: list[VersionRun]
) -> list[Obligation] | None:
    runs = [run.watching(watch) for run in runs]
    stretches = [
        run.runner.onward(
            obligation.frames[place], obligation.answers[place], obligation.audience | run.watch, run.base
        )
        if obligation
        else run.first
        for place, run in enumerate(runs)
    ]

    def groups() -> list[dict[Hashable, Stretch]]:
        return [_by_outcome(run, stretch) for run, stretch in zip(runs, stretches, strict=True)]

    def agree() -> bool:
        old, new = ({outcome: sum(each.values()) for outcome, each in found.items()} for found in groups())
        return old == new

    if not settled(situation, runs, agree):
        return None
    old, new = groups()
    return [
        each
        for outcome in old
        for pair in _paired(old[outcome], new[outcome])
        for each in _obligations(situation, runs, pair)
    ]


def _by_outcome(run: VersionRun, stretch: Stretch) -> dict[Hashable, Stretch]:
    found: dict[Hashable, Stretch] = defaultdict(dict)
    for reached, chance in stretch.items():
        found[run.outcome(reached, strict=True)][reached] = chance
    return found


def _paired(old: Stretch, new: Stretch) -> Iterator[tuple[AtDecision, AtDecision]]:
    """A coupling of two distributions of equal weight. Any is sound; this one fits if dice keep their order."""
    others, owed = iter(new.items()), Fraction(0)
    other: End | AtDecision | None = None
    for one, chance in old.items():
        while chance:
            if not owed:
                other, owed = next(others)
            shared = min(chance, owed)
            chance, owed = chance - shared, owed - shared
            if isinstance(one, AtDecision) and isinstance(other, AtDecision):
                yield one, other


def _obligations(
    situation: LazySituation, runs: Sequence[VersionRun], pair: tuple[AtDecision, AtDecision]
) -> Iterator[Obligation]:
    old, new = (run.runner.answers(waiting) for run, waiting in zip(runs, pair, strict=True))
    kinds: Mapping[Any, Any] = situation.units | {unit: kind for (key, unit), kind in pair[0].changes if key == KIND}
    audience = frozenset(item for item in pair[0].changes if item[0] == AUDIENCE and item[1])
    frames = pair[0].frame, pair[1].frame
    for key, answer in old.items():
        held = sorted({each for each in atoms((frames, answer)) if each in kinds})
        yield Obligation(frames, (answer, new[key]), audience, tuple((unit, kinds[unit]) for unit in held))
