"""From a situation in which two versions seemed to differ, to a witness that has been run on both.

The search's own situation is never trusted. It is written out as words and a scenario, those are read back as any
command would read them, and both versions are compared afresh on what was read.
"""

import itertools
import random
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import attrs

from rulesdsl.analysis.diff.depends import Sort
from rulesdsl.analysis.diff.play import samples
from rulesdsl.analysis.diff.play.cases import Case, Wording, Writer, case_of, in_brief
from rulesdsl.analysis.diff.play.compare import Outcome, Side, TooManyDecisions, alike, walk
from rulesdsl.analysis.diff.play.findings import Extent, Shift, Witness
from rulesdsl.analysis.diff.play.search import Search
from rulesdsl.analysis.diff.play.situations import Situation
from rulesdsl.analysis.diff.play.stages import saved
from rulesdsl.analysis.diff.play.subjects import OPEN, Runner, Stretch, Waiting
from rulesdsl.analysis.diff.play.trials import WALKS, Trials, settled
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.numbers import format_number
from rulesdsl.base.source import Source
from rulesdsl.base.words import listing
from rulesdsl.book.types import Plain
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.pauses import Decision
from rulesdsl.engine.runtime.facts import cell_word
from rulesdsl.engine.runtime.watching import ROLLED_FOR, TOLD
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.spelling import Rename, Unspellable, name_text, place
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, to_text
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, Changes, peek
from rulesdsl.play.answers import option_word
from rulesdsl.play.policy import Choices
from rulesdsl.play.situations import situation as read_situation

_MOST_SHIFTS = 8
_MOST_POLICIES = 8


@attrs.frozen
class Names:
    """What commands call the two versions, and how the old one spells what has been renamed."""

    specs: tuple[str, str]
    to_old: Callable[..., str]  # of a name, and optionally the routine whose parameters are meant

    def within(self, routine: str) -> Rename:
        return lambda name: self.to_old(name, routine)

    def commands(
        self, verb: str, subjects: Sequence[str], wordings: Sequence[Wording], flags: Sequence[str] = ()
    ) -> tuple[str, ...]:
        lines = []
        for spec, subject, wording in zip(self.specs, subjects, wordings, strict=True):
            path = scenario_path(wording)
            lines.append(
                shlex.join(
                    ["rulesdsl", verb, spec, subject, *wording.words, *["--scenario", path or ""] * bool(path), *flags]
                )
            )
        return tuple(lines)


def scenario_path(wording: Wording) -> str | None:
    return wording.path or (saved(wording.text) if wording.text else None)


class _Account(NamedTuple):
    summary: str
    shifts: tuple[Shift, ...] = ()
    policy: str = ""
    verb: str = "eval"
    flags: tuple[str, ...] = ()


def witness_of(trials: Trials, situation: Situation, names: Names) -> Witness | None:
    """None if the difference is not there when the written-out situation is run."""
    for way in (Writer.plainly, Writer.with_scenario):
        try:
            case = case_of(situation, trials.subject, trials.is_worked_out_fact)
            wording, old_wording = way(Writer(case, 1)), way(Writer(case, 0, names.within(trials.subject.thing.name)))
            concrete = _Concrete(
                trials,
                case,
                [(way if case.subject.runs else Writer.with_scenario)(Writer(case, side)) for side in (0, 1)],
            )
            sides = concrete.sides()
            account = concrete.account(sides)
        except (Unspellable, RulesError):
            continue
        if account is None:
            continue
        name, brief, signature = trials.subject.thing.name, in_brief(case), trials.subject.signatures[1]
        subjects = [old_wording.expression or names.to_old(name), wording.expression or name]
        cites = signature.about.cites if signature else ()
        return Witness(
            name=name
            if trials.subject.thing.sort is Sort.ROUTINE
            else ".".join(filter(None, [trials.subject.thing.owner, name[1:]])),
            flowchart=name if trials.subject.runs else None,
            expression=wording.expression,
            args=wording.words,
            scenario=scenario_path(wording),
            scenario_text=None if wording.path else wording.text,
            situation=brief,
            summary=account.summary,
            policy=account.policy,
            shifts=account.shifts,
            commands=names.commands(account.verb, subjects, [old_wording, wording], account.flags),
            example=samples.example_for(case, sides, f"{name}: {brief}" if brief else name, cites),
        )
    return None


class _Concrete:
    """Both versions, on what their own readers make of the words."""

    def __init__(self, trials: Trials, case: Case, wordings: Sequence[Wording]) -> None:
        self._trials, self._case = trials, case
        self._found = []
        for side, (version, wording) in enumerate(zip(trials.versions, wordings, strict=True)):
            setup = case.stage.setup
            if case.stage.path is None:
                setup = read_scenario(Source("witness", wording.text), version.schema) if wording.text else Setup()
            words = [*wording.words, *([] if case.subject.runs else Writer(case, side).arguments())]
            found = read_situation(version.schema, trials.subject.signatures[side], setup, words)
            if found.missing:
                raise Unspellable
            self._found.append(found)

    def sides(self, choices: Choices | None = None) -> list[Side]:
        trials = self._trials
        runners = [
            Runner(each, trials.subject, found.setup, choices)
            for each, found in zip(trials.versions, self._found, strict=True)
        ]
        sides = [
            Side(runners[side], runners[1 - side], self._found[side].arguments, runners[side].start) for side in (0, 1)
        ]
        for side in sides:
            assert side.first
        for cell in [
            cell for cell in {*runners[0].start, *runners[1].start} if cell[0][0] not in (Home.KERNEL, Home.FACT)
        ]:
            values = [peek(runner.start, cell) for runner in runners]
            if values[0] != values[1] and all(runner.start.slot_of(cell) for runner in runners):
                for side, value in zip(sides, values, strict=True):
                    side.shown[cell] = value
        return sides

    def account(self, sides: list[Side]) -> _Account | None:
        """How they differ, in the plainest terms that show it; None if they do not."""
        if not self._case.subject.runs:
            return (
                None if alike(sides) else _Account(" → ".join(_label(side, next(iter(side.first))) for side in sides))
            )
        try:
            if alike(sides):
                return None
            decisions = [side.decisions() for side in sides]
        except (TooManyDecisions, RunError):  # they may well part before the point that could not be reached
            decisions = None
        if decisions is not None and (account := self._by_odds(sides, any(decisions))):
            return account
        for seed in range(WALKS if decisions is None else 30):
            for side in sides:
                side.runner.renew()
            try:
                parting = walk(sides, random.Random(seed))
            except RunError:
                continue
            if parting:
                shifts = shifts_between(sides, parting.stretches)
                after = f"after the answers {', '.join(map(option_word, parting.answers))}" if parting.answers else ""
                return _Account(_summary(shifts), shifts, after, "step")
        moved = "a side decides knowing more in one version than in the other, as when a roll moves across a decision"
        return None if decisions is None else _Account(moved, verb="step")

    def _by_odds(self, free: list[Side], decides: bool) -> _Account | None:
        for choices, policy, flags in self._policies(free) if decides else [(Choices(random=True), "", ())]:
            try:
                sides = self.sides(choices)
            except RulesError:
                continue
            stretches = [side.first for side in sides]
            if shifts := shifts_between(sides, stretches):
                if any(side.runner.left_off for side in sides):
                    return _Account(_summary(shifts), shifts, policy, "step", flags)
                return _Account(_summary(shifts), shifts, policy, "odds", (*flags, *self._measure(sides)))
        return None

    def _policies(self, sides: list[Side]) -> Iterator[tuple[Choices, str, tuple[str, ...]]]:
        """A yes or no for each step reads best, and can be given if both versions have the steps."""
        pauses = [pause for side in sides for pause in side.runner.pauses.values()]
        steps = list(dict.fromkeys(pause.site.name for pause in pauses))
        shared = all(step in version.program.compiled.deciding for version in self._trials.versions for step in steps)
        if shared and all(isinstance(pause, Decision) and pause.type is Plain.BOOL for pause in pauses):
            for answers in itertools.islice(itertools.product(("yes", "no"), repeat=len(steps)), _MOST_POLICIES):
                by_step = dict(zip(steps, answers, strict=True))
                flags = tuple(word for step, answer in by_step.items() for word in ("--choose", f"{step}={answer}"))
                yield (
                    Choices(by_step),
                    "answering " + listing(f"{answer} at {step}" for step, answer in by_step.items()),
                    flags,
                )
        yield Choices(random=True), "with every decision made at random", ("--choices", "random")

    def _measure(self, sides: list[Side]) -> tuple[str, ...]:
        """`odds` counts the result if there is one, so a difference in the world alone has to be pointed out."""
        signature = self._case.subject.signatures[1]
        chances = [side.chances(side.first) for side in sides]

        if signature is None or signature.result is Plain.NOTHING or _differ(chances, None):
            return ()
        cells = sorted({cell for each in chances for outcome in each for cell, _ in outcome.world}, key=str)
        named = [cell for cell in cells if all(side.runner.start.slot_of(cell) for side in sides) and cell[0] != HEX]
        if telling := next((cell for cell in named if _differ(chances, cell)), None):
            return "--of", place(telling, name_text)
        holes = ["{" + place(cell, name_text) + "}" for cell in named if cell[0][0] in (Home.STATE, Home.UNIT)]
        return "--of", '"' + " ".join(["{result}", *holes]) + '"'


def _differ(chances: Sequence[Mapping[Outcome, Fraction]], cell: Cell | None) -> bool:
    """In one cell alone or, for None, in the result."""
    totals: list[dict[object, Fraction]] = [defaultdict(Fraction), defaultdict(Fraction)]
    for total, each in zip(totals, chances, strict=True):
        for outcome, p in each.items():
            total[dict(outcome.world).get(cell, ABSENT) if cell else outcome[:2]] += p
    return totals[0] != totals[1]


def shifts_between(sides: Sequence[Side], stretches: Sequence[Stretch]) -> tuple[Shift, ...]:
    labels = {
        side.outcome(each): _label(side, each)
        for side, stretch in zip(sides, stretches, strict=True)
        for each in stretch
    }
    old, new = (side.chances(stretch) for side, stretch in zip(sides, stretches, strict=True))
    shifts = [Shift(label, old.get(each, Fraction(0)), new.get(each, Fraction(0))) for each, label in labels.items()]
    shifts.sort(key=lambda shift: (-abs(shift.old - shift.new), -shift.old, shift.outcome))
    return tuple(shift for shift in shifts if shift.old != shift.new)[:_MOST_SHIFTS]


def _summary(shifts: Sequence[Shift]) -> str:
    return f"{shifts[0].outcome}: {format_number(shifts[0].old)} → {format_number(shifts[0].new)}"


def _label(side: Side, reached: End | Waiting) -> str:
    outcome, subject = side.outcome(reached), side.runner.subject
    if isinstance(reached, Waiting):
        pause = side.runner.pauses[reached]
        asked = f'{pause.side} is asked "{pause.prompt}" ({listing(map(option_word, pause.options), "or", 6)})'
        return ", ".join([*_world_words(outcome.world), asked])
    if reached is OPEN:
        return "left open"
    if reached.fate is not Fate.RETURNED:
        ending = {
            Fate.NEVER: "never ends",
            Fate.BY_HAND: f"by hand: {reached.value}",
            Fate.FAILED: f"error: {reached.value}",
            Fate.REFUSED: f"refused: {reached.value}",
        }
        return ", ".join([ending[reached.fate], *_world_words(outcome.world)])
    if not subject.runs:
        return to_text(reached.value)
    has_result = subject.signatures[1] and subject.signatures[1].result is not Plain.NOTHING
    result = [f"result {to_text(reached.value)}"] if has_result else ["cancelled"] * (reached.value is False)
    return ", ".join([*result, *_world_words(outcome.world)]) or "nothing changes"


def _world_words(world: Changes) -> Iterator[str]:
    cells: Mapping[object, object] = dict(world)
    for cell, value in sorted(world, key=str):
        key, owner = cell
        if cell == TOLD and isinstance(value, tuple):
            yield from (
                f"{each[0] or 'everyone'} is told {to_text(each[1]) if each[1] else 'something'}"
                for each in value
                if isinstance(each, tuple)
            )
        elif cell in (ROLLED_FOR, AUDIENCE):
            yield f"{'a roll' if cell == ROLLED_FOR else 'the decision'} is seen only by {to_text(value)}"
        elif key == KIND:
            yield f"{to_text(owner)} is made"
        elif key == REMOVED and (KIND, owner) not in cells:
            yield f"{to_text(owner)} {'removed' if value else 'back in play'}"
        elif key[0] != Home.KERNEL and not (
            key in (HEX, REMOVED) and not value and (cells.get((REMOVED, owner)) or (KIND, owner) in cells)
        ):
            yield f"{cell_word(cell)} = {option_word(value)}"


def extent_of(search: Search, effort: int) -> Extent | None:
    """How much differs, if every situation has been tried."""
    if not search.covered:
        return None
    trials, stop = search.trials, search.trials.effort + effort
    counted = Extent(len(search.affected), search.tried)
    best: tuple[Shift, Situation] | None = None
    for tried in search.affected if trials.subject.runs else ():
        situation = trials.situation(tried.stage, tried.chosen)

        def largest(sides: list[Side], situation: Situation = situation) -> tuple[Shift, ...]:
            settled(situation, sides, lambda: not [side.chances(side.first) for side in sides])
            return shifts_between(sides, [side.first for side in sides])

        shifts = trials.attempt(situation, largest, at_random=True)
        if shifts is None or trials.effort > stop:
            return counted
        if shifts and (best is None or abs(shifts[0].old - shifts[0].new) > abs(best[0].old - best[0].new)):
            best = shifts[0], situation
    try:
        words = Writer(case_of(best[1], trials.subject, False), 1).plainly().words if best else ()
    except Unspellable:
        words = ()
    return attrs.evolve(counted, largest=best and best[0], largest_at=words)
