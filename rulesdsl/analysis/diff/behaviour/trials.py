"""The differential test harness: runs both versions of one subject in a generated situation, and compares them."""

import functools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.beliefs import insight
from rulesdsl.analysis.diff.behaviour.compare import TooManyDecisions, VersionRun, Way, alike, walk, ways
from rulesdsl.analysis.diff.behaviour.domains import (
    NEEDS_MAP,
    Candidate,
    Domain,
    Domains,
    LedDomains,
    around,
    nearest_zero,
)
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion, cuts
from rulesdsl.analysis.diff.behaviour.runner import LIMITS, Runner, Subject, passed
from rulesdsl.analysis.diff.behaviour.situations import (
    PARAMETER,
    Base,
    Choices,
    Impossible,
    LazySituation,
    Restart,
    SearchScenario,
)
from rulesdsl.analysis.diff.behaviour.stops import Lens
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.symbolic.prover import Lead
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.base.diagnostics import Code
from rulesdsl.book.model import Define, Table
from rulesdsl.book.schema import Parameter
from rulesdsl.book.types import Plain, is_fractional, is_whole
from rulesdsl.engine.errors import STOPS, RunError
from rulesdsl.engine.faults import NeedsMap
from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.runtime.watch_record import Watch
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import cell_name
from rulesdsl.kernel.world import ABSENT, peek
from rulesdsl.play.policies.scripted import Choices as Policy

Result = TypeVar("Result")

WALKS = 4
TOO_BIG = "a single situation has too many states or decisions to work out"
SHOWN_OTHERWISE = "it shows the players something in another order or in other words, which may tell them more or less"
OTHER_CLUES = "it throws other dice or takes other steps near a secret, which may give more or less of it away"
BY_HAND = "it reaches something that the players do or type by hand"
TOO_LONG = "it can show the players too much between two decisions to compare"
NOT_MODELLED = frozenset([SHOWN_OTHERWISE, OTHER_CLUES, BY_HAND, TOO_LONG])  # doubts that leave no situation untried
_MOST_TRIES = 3  # with words, once that has had too many states
_EFFORT_PER_TRIAL = 40
_EFFORT_PER_BELIEF = 20
_MOST_RESTARTS = 40


class _Unmapped(Board):
    """Enough of a map for a fact's body to be run rather than asked, as long as it never looks at it."""

    def __init__(self) -> None:
        pass

    def __getattribute__(self, name: str) -> Any:
        raise NeedsMap(f"`{name}`")


class Trials:
    """Mutable. `trusted` tells whether a fact means the same in both versions, so that one answer serves both."""

    def __init__(
        self, versions: Sequence[LoweredVersion], subject: Subject, trusted: Callable[[Thing], bool], lens: Lens
    ) -> None:
        self.versions, self.subject, self._lens = versions, subject, lens
        self._trusted = trusted
        old, new = (version.numbers_in(subject.thing) for version in versions)
        self.reads_ids = any(version.things.reads_ids(subject.thing) for version in versions)
        texts = sorted({text for version in versions for text in version.texts_in(subject.thing)})
        self._domains = Domains(versions[0].schema, versions[1].schema, old | new, old ^ new, texts, self.reads_ids)
        self.watch = Watch.CLUES if subject.aspect is Aspect.CLUES else Watch.WORDS if subject.runs else Watch.PLAY
        self.too_wordy = 0  # how many situations had too many states with words
        self._runners: dict[tuple[int, bool], tuple[SearchScenario, list[Runner]]] = {}
        self.overhead = 0
        self.most_states = LIMITS.states  # in one situation
        self.ways: Sequence[Way] = ()  # if there are any it only walks those, and so can prove nothing
        self.at_random = False  # every decision is left to chance, which proves nothing either

    def follow(self, lead: Lead) -> None:
        self._domains = LedDomains(self.versions[0].schema, self.versions[1].schema, lead)

    @property
    def effort(self) -> int:
        return self.overhead + sum(runner.effort for _, runners in self._runners.values() for runner in runners)

    @property
    def is_worked_out_fact(self) -> bool:
        routines = [version.book.routines.get(self.subject.thing.name) for version in self.versions]
        return self.subject.aspect is Aspect.WHOLE and any(
            isinstance(each, Define) and each.asks is not None and each.body for each in routines
        )

    def situation(
        self,
        scenario: SearchScenario,
        fixed: Choices,
        dice: random.Random | None = None,
        units: Mapping[str, str] | None = None,
    ) -> LazySituation:
        situation = LazySituation(self.versions, self._domains, scenario, fixed, dice, units)
        if self.reads_ids:
            situation.doubts |= dict.fromkeys(["it reads what a unit is called, which can be anything", NEEDS_MAP])
        return situation

    def attempt(
        self, situation: LazySituation, work: Callable[[list[VersionRun]], Result], at_random: bool = False
    ) -> Result | None:
        """None if the situation could not be run; its doubts then say why."""
        for _ in range(_MOST_RESTARTS):
            self.overhead += _EFFORT_PER_TRIAL
            situation.counted = False
            try:
                try:
                    result = work(runs := self._sides(situation, at_random))
                    if any(run.runner.left_off for run in runs):
                        situation.doubts[BY_HAND] = None
                    if any(run.runner.cut for run in runs):
                        situation.doubts[TOO_LONG] = None
                    return result
                except NeedsFact as need:
                    self._answer(situation, need.fact)
            except Restart:
                continue
            except Impossible:
                break
            except RunError as error:
                fault = error.diagnostics[0]
                doubt = NEEDS_MAP if fault.code is Code.NEEDS_MAP else fault.message
                situation.doubts[TOO_BIG if isinstance(error, TooBig) else doubt] = None
                return None
            except STOPS:  # in a default, which is worked out as it is read
                break
        situation.doubts.setdefault("some situations could not be set up")
        return None

    def differs(self, situation: LazySituation) -> bool:
        return bool(self.attempt(situation, lambda runs: self._differs(situation, runs), self.at_random))

    def fails(self, situation: LazySituation) -> bool:
        """Whether a version can stop with an error before its first decision."""
        ends = self.attempt(situation, lambda runs: [end for run in runs for end in run.first])
        return any(isinstance(end, End) and end.fate is Fate.FAILED for end in ends or ())

    def _differs(self, situation: LazySituation, runs: list[VersionRun]) -> bool:
        """With words if they can be afforded, since a rule that announces its dice has many more states with them."""
        watched = [run.watching(self.watch) for run in runs]
        if self.watch is Watch.CLUES:
            return self._tells(situation, watched)
        if self.watch and self.too_wordy < _MOST_TRIES:
            try:
                return self._parts(situation, watched)
            except TooBig:
                self.too_wordy += 1
                self._renew(runs)
        if self.watch:
            situation.doubts[TOO_BIG] = None
        return self._parts(situation, runs)

    def _parts(self, situation: LazySituation, runs: list[VersionRun]) -> bool:
        try:
            if self.ways:
                return _walks_apart(situation, runs, self.ways)
            if not settled(situation, runs, lambda: alike(runs)):
                return True
            if not situation.doubts and not settled(situation, runs, lambda: alike(runs, strict=True)):
                situation.doubts[SHOWN_OTHERWISE] = None
            return False
        except (TooManyDecisions, TooBig):
            situation.doubts[TOO_BIG] = None
            self._renew(runs)
            return not self.ways and _walks_apart(situation, runs, ways(WALKS))

    def _tells(self, situation: LazySituation, runs: list[VersionRun]) -> bool:
        """Whether a side can work out more in one version, though they are alike."""
        try:
            if settled(situation, runs, lambda: alike(runs, strict=True)):
                return False
            situation.doubts[OTHER_CLUES] = None
            self.overhead += _EFFORT_PER_BELIEF * sum(len(run.runner.pauses) + len(run.first) for run in runs)
            return insight(runs) is not None
        except (TooManyDecisions, TooBig):
            self.too_wordy += 1
            situation.doubts[TOO_BIG] = None
            return False

    def _renew(self, runs: Sequence[VersionRun]) -> None:
        for run in runs:
            run.runner.renew(self.most_states)

    def runner(self, index: int, setup: Setup, policy: Policy | None) -> Runner:
        return Runner(self.versions, index, self.subject, self._lens, setup, policy)

    def _sides(self, situation: LazySituation, at_random: bool) -> list[VersionRun]:
        scenario = situation.scenario
        if (id(scenario), at_random) not in self._runners:
            setup = Setup(board=_Unmapped()) if scenario.bare and self.is_worked_out_fact else scenario.setup
            policy = Policy(random=True) if at_random else None
            runners = [self.runner(index, setup, policy) for index in (0, 1)]
            self._runners[id(scenario), at_random] = scenario, runners
        runners = self._runners[id(scenario), at_random][1]
        for runner in runners:
            runner.reset(self.most_states)
        arguments = passed(dict(self._arguments(situation)))
        bases = [Base(situation, index, runner.base) for index, runner in enumerate(runners)]
        return [VersionRun(runners[index], arguments, base, base.known) for index, base in enumerate(bases)]

    def _arguments(self, situation: LazySituation) -> Iterator[tuple[str, Any]]:
        for old, new in self.subject.parameters:
            yield new.name, situation.pick((PARAMETER, new.name), functools.partial(self._domain, situation, old, new))

    def _domain(self, situation: LazySituation, old: Parameter, new: Parameter) -> Domain:
        domain = situation.domain(old.type, new.type, new.name, ABSENT, lead=old.optional and new.optional)
        tables = [version.book.routines[self.subject.thing.name] for version in self.versions]
        if (
            domain.doubt
            and all(isinstance(each, Table) for each in tables)
            and (is_whole(new.type) or is_fractional(new.type))
        ):
            # A table cannot tell apart two keys that lie between the same two ends of bands.
            ends = {
                end
                for each, parameter in zip(tables, (old, new), strict=True)
                if isinstance(each, Table)
                for end in cuts(each, each.signature.parameters.index(parameter))
            }
            if old.type == new.type and isinstance(new.type, Plain):
                keys = nearest_zero(around(sorted(ends), new.type is Plain.INT))
                return Domain(
                    [option for option in domain.options[:1] if option.value is ABSENT] + list(map(Candidate, keys))
                )
        return domain

    def _answer(self, situation: LazySituation, fact: Fact) -> None:
        if fact.arguments is None:
            raise Impossible
        name, variable = cell_name(fact.cell), (fact.cell[0], fact.arguments)
        signatures = [version.schema.signatures.get(name) for version in self.versions]
        old, new = signatures
        if not (old and new and old.fact and new.fact):
            situation.doubts[NEEDS_MAP] = None
            raise Impossible
        if not self._trusted(Thing(Sort.ROUTINE, name)):
            situation.doubts[NEEDS_MAP] = None
        if variable in situation.chosen:
            if situation.constant_facts:
                raise Impossible
            situation.constant_facts = True
            situation.doubts[f"`{name}` is asked again later, when its answer may be another"] = None
        situation.pick(variable, lambda: situation.domain(old.result, new.result, name))


def _walks_apart(situation: LazySituation, runs: Sequence[VersionRun], tried: Sequence[Way]) -> bool:
    return not settled(situation, runs, lambda: not any(walk(runs, way) for way in tried))


def settled(situation: LazySituation, runs: Sequence[VersionRun], agree: Callable[[], bool]) -> bool:
    """Whether the runs agree, once it is known what was in the cells that they wrote without reading."""
    if agree() and not _show_starts(situation, runs):
        return True
    read_written(situation, runs)
    return agree()


def read_written(situation: LazySituation, runs: Sequence[VersionRun]) -> None:
    """A write is a change only if the cell held something else, so the situation must come to say what it held."""
    for cell in sorted(set().union(*(run.written for run in runs)), key=str):
        for run in runs:
            peek(run.base, cell)
    _show_starts(situation, runs)


def _show_starts(situation: LazySituation, runs: Sequence[VersionRun]) -> bool:
    left = [cell for cell, option in situation.chosen.items() if option.value is ABSENT and cell[0] != PARAMETER]
    values = {cell: [peek(run.base, cell) for run in runs] for cell in left if situation.starts_differ(cell)}
    apart = {cell: both for cell, both in values.items() if both[0] != both[1]}
    for place, run in enumerate(runs):
        run.shown = {cell: both[place] for cell, both in apart.items()}
    return bool(apart)
