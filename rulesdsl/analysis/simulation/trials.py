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
from rulesdsl.analysis.simulation.runs import play_out
from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Form
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine, call
from rulesdsl.engine.pauses import Fact, Frame, Refusal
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

    def play(self, seed: int, number: int, world: RunWorld) -> Finish:
        machine, dice = Machine(self.program, world, self.frame), Dice.seeded(seed, number)
        try:
            if self.whole or self.bots.kinds:
                players = Players(machine, self.choices, self.bots, seed, number)
                ending = players.play_out(dice)
                length = (players.decisions,) if self.whole else ()
            else:
                ending, length = play_out(machine, self.choices, dice), ()
            if isinstance(ending, Refusal):
                return RefusedRun(ending.reason)
            return (*[measure.of(world, ending.result) for measure in self.measures], *length)
        except NeedsFact as need:
            return FailedRun(need.diagnostics[0], unanswered=True, fact=need.fact)
        except RunError as error:
            endless = machine.pauses > self.limits.pauses or (error.limit is not None and world.fuel < 0)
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
    bases = [(trial, trial.base) for trial in trials]
    began, alike, seen = time.perf_counter(), list[Alike](), dict[tuple[Finish, ...], list[int]]()
    for number in numbers:
        finishes = tuple([trial.play(seed, number, RunWorld(base)) for trial, base in bases])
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
