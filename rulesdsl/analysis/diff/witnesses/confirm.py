"""Confirms a counterexample by running it afresh on both versions, and makes a `Witness` of it.

The search's own situation is never trusted. It is written out as words and a scenario, those are read back as any
command would read them, and both versions are compared afresh on what was read.
"""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import attrs

from rulesdsl.analysis.diff.behaviour.beliefs import insight
from rulesdsl.analysis.diff.behaviour.compare import Observation, TooManyDecisions, VersionRun, Way, alike, walk, ways
from rulesdsl.analysis.diff.behaviour.findings import Invocation, Shift, Witness
from rulesdsl.analysis.diff.behaviour.search_scenarios import saved
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import WALKS, Trials
from rulesdsl.analysis.diff.lockstep import word_of
from rulesdsl.analysis.diff.witnesses import example
from rulesdsl.analysis.diff.witnesses.effect_size import label_of, shifts_between, summary_of
from rulesdsl.analysis.diff.witnesses.write_out import CommandWords, Writer, WrittenSituation, in_brief, written_out
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.numbers import format_number
from rulesdsl.base.source import Source
from rulesdsl.book.types import Plain
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.pauses import Decision
from rulesdsl.engine.runtime.watch_record import Watch
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, is_named
from rulesdsl.kernel.world import ABSENT, HEX, peek
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.play.start import situation as read_situation
from rulesdsl.wording.values import Rename, Unspellable, name_text, option_word, place, unchanged

_MOST_POLICIES = 8
_AT_RANDOM = Choices(random=True), "with every decision made at random"


@attrs.frozen
class Names:
    """What commands call the two versions, and how the old one spells what has been renamed."""

    specs: tuple[str, str]
    to_old: Callable[..., str]  # of a name, and optionally the routine whose parameters are meant
    effort: str  # as the front end calls it

    def within(self, routine: str) -> Rename:
        return lambda name: self.to_old(name, routine)

    def invocations(
        self,
        verb: str,
        subjects: Sequence[str],
        commands: Sequence[CommandWords],
        flags: Sequence[Sequence[str]] = ((), ()),
    ) -> tuple[Invocation, ...]:
        """Each argument has the old version's part, then the new one's."""
        return tuple(
            Invocation(verb, spec, subject, command.words, scenario_path(command), tuple(own))
            for spec, subject, command, own in zip(self.specs, subjects, commands, flags, strict=True)
        )


def scenario_path(command: CommandWords) -> str | None:
    return command.path or (saved(command.text) if command.text else None)


class _Account(NamedTuple):
    """How the versions differ, and the command that shows it."""

    summary: str
    shifts: tuple[Shift, ...] = ()
    policy: str = ""
    verb: str = "eval"
    choices: Choices = Choices()  # that the commands must give
    cells: tuple[Cell, ...] = ()  # that `odds` must measure, if the result alone shows nothing
    with_result: bool = False  # no one cell shows it, so they are measured together with the result
    answers: tuple[Value, ...] = ()

    def flags(self, step: Rename, cell: Callable[[Cell], str]) -> list[str]:
        """For the version that spells steps and cells so."""
        flags = [
            word for name, answer in self.choices.by_step.items() for word in ("--choose", f"{step(name)}={answer}")
        ]
        if self.answers:
            flags += ["--answers", ",".join(word_of(each, step) for each in self.answers)]
        if self.choices.random:
            flags += ["--choices", "random"]
        if self.with_result:
            holes = " ".join(f"{{{each}}}" for each in ("result", *map(cell, self.cells)))
            return [*flags, "--of", f'"{holes}"']
        return [*flags, "--of", cell(self.cells[0])] if self.cells else flags


def witness_of(trials: Trials, situation: LazySituation, names: Names) -> Witness | None:
    """None if the difference is not there when the written-out situation is run."""
    # Only a scenario can say what a unit is called.
    ways = [Writer.with_scenario] if trials.reads_ids else [Writer.plainly, Writer.with_scenario]
    for way in ways:
        with contextlib.suppress(Unspellable, RulesError):
            written = written_out(situation, trials.subject, trials.is_worked_out_fact)
            if witness := _confirmed(trials, written, way, names):
                return witness
    return None


def _confirmed(
    trials: Trials, written: WrittenSituation, way: Callable[[Writer], CommandWords], names: Names
) -> Witness | None:
    subject, name = written.subject, written.subject.thing.name
    to_old = names.within(name)
    old_command, command = way(Writer(written, 0, to_old)), way(Writer(written, 1))
    # The old version is run in the new one's names, and an expression's units can be read back only from a scenario.
    to_run = way if subject.runs else Writer.with_scenario
    concrete = _Concrete(trials, written, [to_run(Writer(written, index)) for index in (0, 1)])
    runs = concrete.runs()
    account = concrete.account(runs)
    if account is None:
        return None
    old_id = Writer(written, 0, to_old).path if old_command.text is None else unchanged
    flags = [
        account.flags(names.to_old, lambda cell: place(cell, lambda unit: name_text(old_id(unit)), to_old)),
        account.flags(unchanged, lambda cell: place(cell, name_text)),
    ]
    subjects = [old_command.expression or names.to_old(name), command.expression or name]
    brief, cites = in_brief(written), subject.signatures[1].about.cites if subject.signatures[1] else ()
    title = f"{name}: {brief}" if brief else name
    return Witness(
        name=subject.thing.label,
        flowchart=name if subject.runs else None,
        expression=command.expression,
        args=command.words,
        scenario=scenario_path(command),
        scenario_text=None if command.path else command.text,
        situation=brief,
        summary=account.summary,
        policy=account.policy,
        shifts=account.shifts,
        answers=tuple(map(word_of, account.answers)),
        invocations=names.invocations(account.verb, subjects, [old_command, command], flags),
        example=example.example_for(written, runs, title, cites, next(iter(trials.ways), None)),
    )


class _Concrete:
    """Both versions, on what their own readers make of the words."""

    def __init__(self, trials: Trials, written: WrittenSituation, commands: Sequence[CommandWords]) -> None:
        self._trials, self._written = trials, written
        self._found = []
        for index, (version, command) in enumerate(zip(trials.versions, commands, strict=True)):
            setup = written.scenario.filed or written.scenario.setup
            if written.scenario.path is None:
                setup = read_scenario(Source("witness", command.text), version.schema) if command.text else Setup()
            words = [*command.words, *([] if written.subject.runs else Writer(written, index).arguments())]
            found = read_situation(version.schema, trials.subject.signatures[index], setup, words)
            if found.missing:
                raise Unspellable
            self._found.append(found)

    def runs(self, choices: Choices | None = None) -> list[VersionRun]:
        trials = self._trials
        runners = [trials.runner(index, found.setup, choices) for index, found in enumerate(self._found)]
        runs = [VersionRun(each, found.arguments, each.base) for each, found in zip(runners, self._found, strict=True)]
        for run in runs:
            run.begin()  # a start fills itself as it is read, so only now does it hold the cells that matter
        for cell in filter(is_named, {*runners[0].base, *runners[1].base}):
            values = [peek(runner.base, cell) for runner in runners]
            if values[0] != values[1] and all(runner.base.slot_of(cell) for runner in runners):
                for run, value in zip(runs, values, strict=True):
                    run.shown[cell] = value
        return runs

    def account(self, runs: list[VersionRun]) -> _Account | None:
        """How they differ, in the plainest terms that show it; None if they do not."""
        if not self._written.subject.runs:
            return None if alike(runs) else _Account(" → ".join(label_of(run, next(iter(run.first))) for run in runs))
        for watch in (each for each in Watch if each <= self._trials.watch):
            for run in runs:
                run.runner.renew()
            watched = [run.watching(watch) for run in runs]
            if account := _by_knowledge(watched) if watch is Watch.CLUES else self._by_play(watched, watch):
                return account
        return None

    def _by_play(self, runs: list[VersionRun], watch: Watch) -> _Account | None:
        if self._trials.ways:
            return _by_walking(runs, self._trials.ways)
        if self._trials.at_random:
            return None if watch else self._by_odds([_AT_RANDOM], decides=True)
        try:
            if alike(runs):
                return None
            decisions = [run.decisions() for run in runs]
        except (TooManyDecisions, RunError):  # they may well part before the point that could not be reached
            decisions = None
        if decisions is not None and not watch:
            policies = self._policies(runs) if any(decisions) else [(Choices(random=True), "")]
            if account := self._by_odds(policies, any(decisions)):
                return account
        if account := _by_walking(runs, ways(WALKS if decisions is None else 30)):
            return account
        moved = "a side decides knowing more in one version than in the other, as when a roll moves across a decision"
        return None if decisions is None else _Account(moved, verb="step")

    def _by_odds(self, policies: Iterable[tuple[Choices, str]], decides: bool) -> _Account | None:
        for choices, policy in policies:
            try:
                runs = self.runs(choices)
            except RulesError:
                continue
            if shifts := shifts_between(runs, [run.first for run in runs]):
                account = _Account(summary_of(shifts), shifts, policy, "odds", choices if decides else Choices())
                if any(run.runner.left_off for run in runs):
                    return account._replace(verb="step")
                return self._with_measure(account, runs)
        return None

    def _policies(self, runs: list[VersionRun]) -> Iterator[tuple[Choices, str]]:
        """A yes or no for each step reads best, and can be given if both versions have the steps."""
        pauses = [pause for run in runs for pause in run.runner.pauses.values()]
        steps = list(dict.fromkeys(pause.site.name for pause in pauses))
        shared = all(step in version.program.compiled.deciding for version in self._trials.versions for step in steps)
        if shared and all(isinstance(pause, Decision) and pause.type is Plain.BOOL for pause in pauses):
            for answers in itertools.islice(itertools.product(("yes", "no"), repeat=len(steps)), _MOST_POLICIES):
                by_step = dict(zip(steps, answers, strict=True))
                yield (
                    Choices(by_step),
                    "answering " + listing(f"{answer} at {step}" for step, answer in by_step.items()),
                )
        yield _AT_RANDOM

    def _with_measure(self, account: _Account, runs: list[VersionRun]) -> _Account:
        """`odds` counts the result if there is one, so a difference in the world alone has to be pointed out."""
        chances = [run.chances(run.first) for run in runs]
        if not self._written.subject.has_result or _differ(chances, None):
            return account
        cells = sorted({cell for each in chances for outcome in each for cell, _ in outcome.world}, key=str)
        named = [cell for cell in cells if all(run.runner.base.slot_of(cell) for run in runs) and cell[0] != HEX]
        if telling := next((cell for cell in named if _differ(chances, cell)), None):
            return account._replace(cells=(telling,))
        together = tuple(cell for cell in named if cell_home(cell) in (Home.STATE, Home.UNIT))
        return account._replace(cells=together, with_result=True)


def _by_walking(runs: list[VersionRun], tried: Sequence[Way]) -> _Account | None:
    for way in tried:
        for run in runs:
            run.runner.renew()
        with contextlib.suppress(RunError):
            if divergence := walk(runs, way):
                shifts, answers = shifts_between(runs, divergence.stretches), divergence.typed
                after = f"after the answers {', '.join(map(option_word, answers))}" if answers else ""
                return _Account(summary_of(shifts), shifts, after, "step", answers=answers)
    return None


def _by_knowledge(runs: list[VersionRun]) -> _Account | None:
    try:
        found = insight(runs)
    except (TooManyDecisions, RunError):
        return None
    if found is None:
        return None
    when = f"after {counted(found.decisions, 'decision')}" if found.decisions else "before any decision is made"
    old, new = found.sureness
    if old == new:
        return _Account(f"{when}, {found.side} knows other things about what is hidden", verb="step")
    chances = f"its best guess at it is right with a chance of {format_number(old)} → {format_number(new)}"
    summary = f"{when}, {found.side} knows {'more' if new > old else 'less'} of what is hidden: {chances}"
    return _Account(summary, policy=_AT_RANDOM[1] if found.decisions else "", verb="step")


def _differ(chances: Sequence[Mapping[Observation, Fraction]], cell: Cell | None) -> bool:
    """In one cell alone or, for None, in the result."""
    totals: list[dict[object, Fraction]] = [defaultdict(Fraction), defaultdict(Fraction)]
    for total, each in zip(totals, chances, strict=True):
        for outcome, p in each.items():
            total[dict(outcome.world).get(cell, ABSENT) if cell else outcome[:2]] += p
    return totals[0] != totals[1]
