"""Plays batches of numbered runs of a `Trial`: one situation under one version of the rules."""

import contextlib
import functools
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import attrs

from rulesdsl.analysis.measure import LENGTH, Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulation.players import Bots, Players, Unanswered
from rulesdsl.analysis.simulation.runs import Shortcut, play_out
from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Form
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine, call
from rulesdsl.engine.pauses import Ending, Fact, Frame, Refusal
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.play.policies.scripted import Choices


@attrs.frozen
class RefusedRun:
    reason: str


@attrs.frozen
class FailedRun:
    diagnostic: Diagnostic
    endless: bool = False
    unanswered: bool = False  # the study is at fault, not the rules: it has no answer to something that they ask
    fact: Fact | None = attrs.field(default=None, eq=False)  # that something, if the user could be asked for it


Finish: TypeAlias = tuple[Value, ...] | RefusedRun | FailedRun  # the first has a value for each of `Trial.counted`


@attrs.frozen(slots=False, eq=False)
class Trial:
    program: Program
    setup: Setup
    limits: Limits
    frame: Frame
    measures: tuple[Measure, ...]
    choices: Choices
    bots: Bots
    whole: bool  # it is a whole game, which has a length, and whose failure does not end the study
    shortcut: Shortcut | None = None

    @property
    def counted(self) -> tuple[Measure, ...]:
        return (*self.measures, LENGTH) if self.whole else self.measures

    @functools.cached_property
    def base(self) -> BaseWorld:
        """With every const worked out. Or the first run to read one would pay for it, and a bot that counts its work
        would play differently according to which runs this process had played before."""
        program = self.program
        base = program.base_world(self.setup, self.limits)
        for name, signature in program.schema.signatures.items():
            if signature.form is Form.CONST:
                with contextlib.suppress(RunError):  # the runs that read it will say so
                    call(program, RunWorld(base), program.function(name))
        return base

    def finish(self, seed: int, number: int) -> Finish:
        """As `play`, for a run that nobody will look into."""
        if self.shortcut and (ended := self.shortcut.run(self.base, self.frame, Dice.seeded(seed, number))):
            with contextlib.suppress(RunError):  # a measure has failed
                return self._counted(*ended, ended[1].decisions)
        return self.play(seed, number, RunWorld(self.base))

    def _counted(self, ending: Ending, world: RunWorld, decisions: int) -> Finish:
        if isinstance(ending, Refusal):
            return RefusedRun(ending.reason)
        values = [measure.of(world, ending.result) for measure in self.measures]
        return (*values, decisions) if self.whole else tuple(values)

    def play(self, seed: int, number: int, world: RunWorld) -> Finish:
        machine, dice = Machine(self.program, world, self.frame), Dice.seeded(seed, number)
        try:
            if self.whole or self.bots.kinds:
                players = Players(machine, self.choices, self.bots, seed, number)
                return self._counted(players.play_out(dice), world, players.decisions)
            return self._counted(play_out(machine, self.choices, dice), world, 0)
        except NeedsFact as need:
            return FailedRun(need.diagnostics[0], unanswered=True, fact=need.fact)
        except RunError as error:
            endless = machine.pauses > world.base.limits.pauses or (error.limit is not None and world.fuel < 0)
            return FailedRun(error.diagnostics[0], endless, isinstance(error, Unanswered))


class Alike(NamedTuple):
    """Runs that finished in the same way, under each version of the rules."""

    finishes: tuple[Finish, ...]
    first: int
    runs: int


@attrs.frozen
class Batch:
    """In the order of their first runs. A failed run stands alone, after every earlier run and before every later."""

    alike: list[Alike]
    seconds: float


def ends_study(trial: Trial, finish: Finish) -> bool:
    return isinstance(finish, FailedRun) and (finish.unanswered or not trial.whole)


def play_batch(trials: Sequence[Trial], seed: int, numbers: range) -> Batch:
    for trial in trials:
        _ = trial.base  # made before the clock starts
    began, alike, seen = time.perf_counter(), list[Alike](), dict[tuple[Finish, ...], list[int]]()
    for number in numbers:
        finishes = tuple([trial.finish(seed, number) for trial in trials])
        if known := seen.get(finishes):
            known[1] += 1
        elif FailedRun not in map(type, finishes):
            seen[finishes] = [number, 1]
        else:
            alike += [*_listed(seen), Alike(finishes, number, 1)]
            seen.clear()
            if any(map(ends_study, trials, finishes)):
                break
    return Batch(alike + _listed(seen), time.perf_counter() - began)


def _listed(seen: Mapping[tuple[Finish, ...], list[int]]) -> list[Alike]:
    return [Alike(finishes, first, runs) for finishes, (first, runs) in seen.items()]
