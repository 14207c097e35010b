"""Measures how much two versions differ: the outcomes whose chances shift, and in how many situations."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.compare import VersionRun
from rulesdsl.analysis.diff.behaviour.findings import Extent, Shift
from rulesdsl.analysis.diff.behaviour.runner import OPEN, AtDecision, Stretch
from rulesdsl.analysis.diff.behaviour.search import Search
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import read_written
from rulesdsl.analysis.diff.witnesses.write_out import Writer, written_out
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import format_number
from rulesdsl.engine.pauses import Decision
from rulesdsl.engine.runtime.watch_record import ROLLED_FOR, TOLD
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.kernel.values import Home, home_of, to_text
from rulesdsl.kernel.world import HEX, KIND, NEWCOMER, REMOVED, Changes
from rulesdsl.wording.values import Unspellable, cell_word, option_word

_MOST_SHIFTS = 8


def shifts_between(runs: Sequence[VersionRun], stretches: Sequence[Stretch]) -> tuple[Shift, ...]:
    labels = {
        run.outcome(each): label_of(run, each) for run, stretch in zip(runs, stretches, strict=True) for each in stretch
    }
    old, new = (run.chances(stretch) for run, stretch in zip(runs, stretches, strict=True))
    shifts = [Shift(label, old.get(each, Fraction(0)), new.get(each, Fraction(0))) for each, label in labels.items()]
    shifts.sort(key=lambda shift: (-abs(shift.old - shift.new), -shift.old, shift.outcome))
    return tuple(shift for shift in shifts if shift.old != shift.new)[:_MOST_SHIFTS]


def summary_of(shifts: Sequence[Shift]) -> str:
    return f"{shifts[0].outcome}: {format_number(shifts[0].old)} → {format_number(shifts[0].new)}"


def label_of(run: VersionRun, reached: End | AtDecision) -> str:
    outcome, subject = run.outcome(reached), run.runner.subject
    if isinstance(reached, AtDecision):
        pause = run.runner.pauses[reached]
        asked = f'{pause.side} is asked "{pause.prompt}" ({listing(map(option_word, pause.options), "or", 6)})'
        refused = pause.refused if isinstance(pause, Decision) and run.watch else ()
        why = [
            f"not {option_word(option)}: {each.reason}"
            for option, each in refused
            if run.runner.lens.reason(each.reason, False)
        ]
        return ", ".join([*_world_words(outcome.world, reached), asked, *why])
    if reached is OPEN:
        return "left open"
    if reached.fate is not Fate.RETURNED:
        ending = {
            Fate.NEVER: "never ends",
            Fate.BY_HAND: f"by hand: {reached.value}" if subject.runs else f'the players are asked "{reached.value}"',
            Fate.FAILED: f"error: {reached.value}",
            Fate.REFUSED: f"refused: {reached.value}",
        }
        return ", ".join([ending[reached.fate], *_world_words(outcome.world, reached)])
    if subject.aspect is Aspect.GUARDS:
        return "on offer"
    if subject.aspect is Aspect.INVARIANTS:
        return "the invariants hold" if reached.value else "an invariant is broken"
    if not subject.runs:
        return to_text(reached.value)
    result = []
    if subject.has_result:
        result.append(f"result {to_text(reached.value)}")
    elif reached.value is False:
        result.append("cancelled")
    return ", ".join([*result, *_world_words(outcome.world, reached)]) or "nothing changes"


def _world_words(world: Changes, reached: End | AtDecision) -> Iterator[str]:
    cells: Mapping[object, object] = dict(world)
    for cell, value in sorted(world, key=str):
        key, owner = cell
        if cell == TOLD:
            told: Any = dict(reached.changes)[TOLD]
            yield from (f'{to or "everyone"} is told "{text}"' for to, text in told)
        elif key == NEWCOMER and isinstance(value, tuple) and len({cells.get((KIND, each)) for each in value}) > 1:
            yield f"made in the order {to_text(value)}"
        elif cell in (ROLLED_FOR, AUDIENCE):
            yield f"{'a roll' if cell == ROLLED_FOR else 'the decision'} is seen only by {to_text(value)}"
        elif key == KIND:
            yield f"{to_text(owner)} is made"
        elif key == REMOVED and (KIND, owner) not in cells:
            yield f"{to_text(owner)} {'removed' if value else 'back in play'}"
        elif home_of(key) != Home.KERNEL and not (
            key in (HEX, REMOVED) and not value and (cells.get((REMOVED, owner)) or (KIND, owner) in cells)
        ):
            yield f"{cell_word(cell)} = {option_word(value)}"


def extent_of(search: Search, effort: int) -> Extent | None:
    """How much differs, if every situation has been tried."""
    if not search.covered:
        return None
    trials, stop = search.trials, search.trials.effort + effort
    counted = Extent(len(search.affected), search.tried)
    best: tuple[Shift, LazySituation] | None = None
    for tried in search.affected if trials.subject.runs else ():
        situation = trials.situation(tried.scenario, tried.chosen)

        shifts = trials.attempt(situation, functools.partial(_first_shifts, situation), at_random=True)
        if shifts is None or trials.effort > stop:
            return counted
        if shifts and (best is None or abs(shifts[0].old - shifts[0].new) > abs(best[0].old - best[0].new)):
            best = shifts[0], situation
    try:
        words = Writer(written_out(best[1], trials.subject, False), 1).plainly().words if best else ()
    except Unspellable:
        words = ()
    return attrs.evolve(counted, largest=best and best[0], largest_at=words)


def _first_shifts(situation: LazySituation, runs: list[VersionRun]) -> tuple[Shift, ...]:
    for run in runs:
        run.chances(run.first)  # which finds the cells that it writes
    read_written(situation, runs)
    return shifts_between(runs, [run.first for run in runs])
