"""Decides by partition refinement whether two versions behave alike in one situation.

They do if they are *bisimilar*: the same chances of each ending and of each kind of next decision, and alike again
after every answer. The decisions of both are put in classes by what they offer, and a class is split whenever an answer
takes its members to different chances of the classes, until none splits. Comparing only the chances at the end would
miss a roll moved across a decision, which changes what the player knows when deciding.
`stops` says what counts at a decision or an ending.

When there are too many decisions to list, a random walk gives both versions the same answers and compares what comes
next. It can show a difference, but never that there is none.
"""

import collections
import copy
import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.runner import OPEN, AtDecision, Runner, Stretch
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.runtime.watch_record import RECORD, WATCH, Watch
from rulesdsl.engine.worlds import HOLDERS
from rulesdsl.kernel import world as kernel
from rulesdsl.kernel.values import Cell, Home, Value, home_of
from rulesdsl.kernel.world import Changes, peek

_MOST_DECISIONS = 200  # to list, in each version
_LONGEST_WALK = 60
_WIDEST_BELIEF = 40
_DERIVED = (HOLDERS, kernel.STACK, kernel.ORDER, kernel.SERIAL, kernel.NEWCOMER, WATCH[0])


class TooManyDecisions(Exception):
    pass


class Observation(NamedTuple):
    """An ending, or the next decision, as far as it counts."""

    what: Hashable  # a Fate, or what is offered
    value: Value
    world: Changes


class VersionRun:
    """Mutable. One version in one situation. `known` gives a cell's value without making anything depend on it."""

    def __init__(
        self,
        runner: Runner,
        arguments: Mapping[str, Value],
        base: Mapping[Cell, Any],
        known: Callable[[Cell], Any] | None = None,
    ) -> None:
        self.runner, self.arguments, self.base = runner, arguments, base
        self._known = known or (lambda cell: peek(base, cell))
        self.shown: dict[Cell, Value] = {}  # cells that count even if unchanged, since the versions start them apart
        self.written: set[Cell] = set()
        self.watch: Changes = frozenset()  # what tells the program how much to record
        self._after: dict[tuple[AtDecision, Hashable], Stretch] = {}
        self._first: Stretch | None = None

    def watching(self, watch: Watch) -> "VersionRun":
        """The same, run afresh with more recorded."""
        if not watch:
            return self
        twin = copy.copy(self)
        twin.watch, twin._after, twin._first = frozenset([(WATCH, watch)]), {}, None
        return twin

    @property
    def first(self) -> Stretch:
        return self.begin() if self._first is None else self._first

    def begin(self) -> Stretch:
        """Run as far as the first decisions."""
        self._first = self.runner.first(self.arguments, self.base, self.watch)
        return self._first

    def after(self, waiting: AtDecision, key: Hashable, answer: Value) -> Stretch:
        if (waiting, key) not in self._after:
            changes = frozenset(item for item in waiting.changes if item[0] not in RECORD)
            self._after[waiting, key] = self.runner.onward(waiting.frame, answer, changes, self.base)
        return self._after[waiting, key]

    def world(self, changes: Changes, strict: bool) -> dict[Cell, Any]:
        """What is different, and what was shown. A cell written but never read may still hold the value it had."""
        kept: dict[Cell, Any] = dict(self.shown)
        kinds = {owner: str(value) for (key, owner), value in changes if key == kernel.KIND}
        for cell, value in changes:
            key, owner = cell
            if home_of(key) == Home.FACT or key in _DERIVED:
                continue
            if cell in RECORD:
                if value and (counted := self.runner.lens.record(cell, value, strict)):
                    kept[cell] = counted
            elif home_of(key) == Home.KERNEL:
                if value:
                    kept[cell] = value
            elif owner in kinds:
                start = self.runner.base
                if self.runner.other.schema.slot_at(cell, kinds[owner]) or value != start.declared_start(
                    cell, kinds[owner]
                ):
                    kept[cell] = value
            elif cell in kept or value != self._known(cell):
                self.written.add(cell)
                kept[cell] = value
        return kept | self._order_made(changes, kinds) if kinds else kept

    def _order_made(self, changes: Changes, kinds: Mapping[Value, str]) -> dict[Cell, Any]:
        """No list can hold kinds with no ancestor in common, so nothing can tell which of those was made first."""
        made = sorted((place, unit) for (key, place), unit in changes if key == kernel.NEWCOMER)
        order: dict[Cell, Any] = collections.defaultdict(tuple)
        for _, unit in made:
            *_, root = self.runner.version.schema.lineage(kinds[unit])
            order[kernel.NEWCOMER, root] += (unit,)
        return order

    def _is_seen(self, cell: Cell) -> bool:
        """By any side."""
        schema = self.runner.version.schema
        slot = schema.slot_at(cell, None)
        return not (slot and slot.secret and slot.per != schema.sides)

    def outcome(self, reached: End | AtDecision, strict: bool = False) -> Observation:
        """See `stops` for what `strict` means."""
        if isinstance(reached, End) and reached.fate in (Fate.FAILED, Fate.NEVER):
            return Observation(reached.fate, None, frozenset())
        lens = self.runner.lens
        if self.runner.subject.runs:
            world = self.world(reached.changes, strict)
        else:
            world = dict(reached.changes) if strict else {}
        if isinstance(reached, AtDecision):
            return Observation(
                reached.offer, None, frozenset(item for item in world.items() if strict or self._is_seen(item[0]))
            )
        value: Any = reached.value
        if reached.fate is Fate.BY_HAND:
            value = lens.text(value, strict)
        elif reached.fate is Fate.REFUSED and reached is not OPEN:
            value = lens.reason(value, strict)
        return Observation((reached.fate, type(value) is bool), value, frozenset(world.items()))  # `true` is not 1

    def chances(self, stretch: Stretch) -> dict[Observation, Fraction]:
        return _grouped(stretch, self.outcome)

    def decisions(self) -> dict[AtDecision, dict[Hashable, Stretch]]:
        found: dict[AtDecision, dict[Hashable, Stretch]] = {}
        pending = [self.first]
        while pending:
            for waiting in pending.pop():
                if isinstance(waiting, AtDecision) and waiting not in found:
                    if len(found) >= _MOST_DECISIONS:
                        raise TooManyDecisions
                    answers = self.runner.answers(waiting)
                    found[waiting] = {key: self.after(waiting, key, answer) for key, answer in answers.items()}
                    pending += found[waiting].values()
        return found


def _grouped(stretch: Stretch, label: Callable[[End | AtDecision], Any]) -> dict[Any, Fraction]:
    grouped: dict[Any, Fraction] = {}
    for reached, chance in stretch.items():
        key = label(reached)
        grouped[key] = grouped[key] + chance if key in grouped else chance
    return grouped


def alike(runs: Sequence[VersionRun], strict: bool = False) -> bool:
    """Raises TooManyDecisions."""
    return classes_of(runs, strict) is not None


def classes_of(runs: Sequence[VersionRun], strict: bool = False) -> list[dict[End | AtDecision, int]] | None:
    """For each version, the class of each stop; None if they are not alike. Raises TooManyDecisions."""
    firsts = [run.first for run in runs]
    if not strict and runs[0].chances(firsts[0]) != runs[1].chances(firsts[1]):
        return None
    graphs = [run.decisions() for run in runs]
    numbers: dict[Hashable, int] = {}
    classes = [
        {
            reached: numbers.setdefault(run.outcome(reached, strict), len(numbers))
            for stretch in (first, *(each for answers in graph.values() for each in answers.values()))
            for reached in stretch
        }
        for run, first, graph in zip(runs, firsts, graphs, strict=True)
    ]

    def spread(stretch: Stretch, of: dict[End | AtDecision, int]) -> Hashable:
        return frozenset((each, p.numerator, p.denominator) for each, p in _grouped(stretch, of.__getitem__).items())

    count = 0
    while spread(firsts[0], classes[0]) == spread(firsts[1], classes[1]):
        before, count = (
            count,
            len({of[waiting] for of, graph in zip(classes, graphs, strict=True) for waiting in graph}),
        )
        if count == before:  # no class has split
            return classes
        for of, graph in zip(classes, graphs, strict=True):
            marks = {
                waiting: (of[waiting], frozenset((key, spread(each, of)) for key, each in answers.items()))
                for waiting, answers in graph.items()
            }
            of.update((waiting, numbers.setdefault(mark, len(numbers))) for waiting, mark in marks.items())
    return None


class Divergence(NamedTuple):
    """Answers after which the versions have different chances of what comes next."""

    answers: tuple[Value, ...]
    asked: tuple[Decision | Selection, ...]
    stretches: tuple[Stretch, Stretch]

    @property
    def typed(self) -> tuple[Value, ...]:
        """Those that a player would have to give."""
        return tuple(answer for answer, pause in zip(self.answers, self.asked, strict=True) if not pause.forced)


class Way(NamedTuple):
    """How a walk answers."""

    seed: int
    haste: float  # the chance that it declines, where it can
    script: tuple[Value, ...] = ()  # answers that it gives first, each as soon as it is on offer


def ways(count: int) -> list[Way]:
    """The first declines all that it can. Of the rest, every other one is in a hurry to reach what comes later."""
    return [Way(0, 1), *(Way(seed, 0.4 * (seed % 2)) for seed in range(count))]


def is_passive(answer: Value) -> bool:
    return answer is None or answer is False or answer == ()


def walk(runs: Sequence[VersionRun], way: Way) -> Divergence | None:
    """The same answers to both. What the rules' dice did is not known, so each run is a distribution of states."""
    fate, dice, script = random.Random(way.seed), random.Random(way.seed), list(way.script)
    beliefs, answers, asked = [run.first for run in runs], list[Value](), list[Decision | Selection]()
    for _ in range(_LONGEST_WALK):
        if runs[0].chances(beliefs[0]) != runs[1].chances(beliefs[1]):
            return Divergence(tuple(answers), tuple(asked), (beliefs[0], beliefs[1]))
        waiting = [each for each in beliefs[0] if isinstance(each, AtDecision)]
        if not waiting or len(waiting) > _WIDEST_BELIEF:
            return None
        chosen = fate.choice(waiting)
        offered = list(runs[0].runner.answers(chosen).items())
        passive = [pair for pair in offered if is_passive(pair[1])]
        if scripted := [pair for pair in offered if [pair[1]] == script[:1]]:
            del script[0]
        key, answer = dice.choice(scripted or (passive if passive and dice.random() < way.haste else offered))
        answers.append(answer)
        asked.append(runs[0].runner.pauses[chosen])
        beliefs = [_given(run, belief, runs[0].outcome(chosen), key) for run, belief in zip(runs, beliefs, strict=True)]
    return None


def _given(run: VersionRun, belief: Stretch, decision: Observation, key: Hashable) -> Stretch:
    """What follows an answer, given that this was the decision that came up."""
    there = {each: p for each, p in belief.items() if isinstance(each, AtDecision) and run.outcome(each) == decision}
    following: Stretch = collections.defaultdict(Fraction)
    for waiting, chance in there.items():
        for reached, p in run.after(waiting, key, run.runner.answers(waiting)[key]).items():
            following[reached] += chance * p / sum(there.values())
    return following
