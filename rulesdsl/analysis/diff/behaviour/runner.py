"""Runs one routine of one version a *stretch* at a time: from its start or an answer to the next decision or end."""

import collections
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour import aspects
from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion
from rulesdsl.analysis.diff.behaviour.stops import Lens
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.odds import outcomes
from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.explore import Explorer
from rulesdsl.analysis.odds.graph import NEVER, End, Fate
from rulesdsl.analysis.odds.markov_chains import NOWHERE, absorb
from rulesdsl.analysis.odds.walker import NO_CHANGES, WORK_PER_EFFORT, NeedsFact, Rules
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Parameter, Signature
from rulesdsl.book.types import Plain
from rulesdsl.engine import errors
from rulesdsl.engine.faults import Asking, NeedsMap, OverBudget, Refusing
from rulesdsl.engine.pauses import Decision, Frame, Selection
from rulesdsl.engine.runtime.watch_record import CUT, TOLD, TRAIL
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value
from rulesdsl.kernel.world import ABSENT, Changes, Unsupplied
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.project.project import RUNNABLE

LIMITS = Limits(states=20_000, work=300_000, depth=200)  # for one situation
OPEN = End(Fate.REFUSED, "left open", frozenset())  # of a chart's cell, or of a judgement


class AtDecision(NamedTuple):
    """A state at a decision."""

    frame: Frame
    changes: Changes
    offer: Hashable  # who decides, and among what


Stretch = dict[End | AtDecision, Fraction]


class Subject(NamedTuple):
    """What is compared: one aspect of one thing."""

    thing: Thing
    signatures: tuple[Signature | None, Signature | None]  # None for the start of a slot, and for the invariants
    aspect: Aspect = Aspect.WHOLE
    doubted: tuple[tuple[int, ...], ...] = ((), ())  # the places of each version's invariants that may be no other's
    conditions: tuple[str, ...] = ()  # for each version, those invariants as one expression in its own names

    @property
    def runs(self) -> bool:
        return (
            self.aspect in (Aspect.WHOLE, Aspect.CLUES)
            and self.signatures[1] is not None
            and self.signatures[1].form in RUNNABLE
        )

    @property
    def has_result(self) -> bool:
        return self.signatures[1] is not None and self.signatures[1].result is not Plain.NOTHING

    @property
    def parameters(self) -> list[tuple[Parameter, Parameter]]:
        """Those that both versions have."""
        old, new = (signature.parameters if signature else () for signature in self.signatures)
        return [(before, after) for after in new for before in old if before.name == after.name]


class Runner:
    """Mutable. It keeps the summaries of calls from one situation to the next, since they go by what was read."""

    def __init__(
        self,
        versions: Sequence[LoweredVersion],
        index: int,
        subject: Subject,
        lens: Lens,
        setup: Setup,
        choices: Choices | None = None,
    ) -> None:
        self.version = version = versions[index]
        self.other = versions[1 - index]
        self.lens = lens
        self._doubted = subject.doubted[index]
        self.subject = subject
        self.base = version.program.base_world(setup, LIMITS)
        self._rules = Rules(version.program, self.base, choices or Choices(), free=not choices, keeps_failures=True)
        self._explorer = Explorer(self._rules)
        self.pauses: dict[AtDecision, Decision | Selection] = {}
        self.spent = 0
        self.left_off = False  # in this situation, at a point where the players take over
        self.cut = False  # in this situation, the record of what is shown grew too long to keep

    def reset(self, states: int = LIMITS.states) -> None:
        """Start on another situation, with a new budget."""
        self.renew(states)
        self.pauses.clear()
        self.left_off = self.cut = False

    def renew(self, states: int = LIMITS.states) -> None:
        self.spent += self._rules.budget.spent
        self._rules.budget = Budget(states)

    @property
    def effort(self) -> int:
        return self.spent + self._rules.budget.spent

    def first(self, arguments: Mapping[str, Value], base: Mapping[Cell, Any], changes: Changes) -> Stretch:
        if self.subject.runs:
            return self.onward(self.version.program.entry(self.subject.thing.name, arguments), None, changes, base)
        return {self._value(arguments, base): Fraction(1)}

    def onward(self, frame: Frame, value: Value, changes: Changes, base: Mapping[Cell, Any]) -> Stretch:
        graph, budget = self._explorer.stretch(frame, value, changes, base), self._rules.budget
        budget.spend(8)
        weights = absorb(graph.rows, budget) if len(graph.rows) > 1 or graph.rows[0] else {0: 1}
        total, found = sum(weights.values()), Stretch()
        for state in sorted(weights):  # in the order met, which is what `bisimulation` pairs them by
            reached: End | AtDecision
            if fork := graph.forks.get(state):
                reached = AtDecision(fork.frame, fork.changes, _offer(fork.pause))
                self.pauses.setdefault(reached, fork.pause)
            else:
                reached = NEVER if state == NOWHERE else graph.ends[state]
                self.left_off |= reached.fate is Fate.BY_HAND
            self.cut |= (TOLD, CUT) in reached.changes or (TRAIL, CUT) in reached.changes
            found[reached] = found.get(reached, 0) + Fraction(weights[state], total)
        return found

    def answers(self, waiting: AtDecision) -> dict[Hashable, Value]:
        """Each answer, by a key that does not depend on the order of the options."""
        pause = self.pauses[waiting]
        answers = [answer for answer, _ in outcomes.of_choice(pause, self._rules.budget)]
        if isinstance(pause, Decision):
            return {answer: answer for answer in answers}
        return {_bag(answer): answer for answer in answers if isinstance(answer, tuple)}

    def _value(self, arguments: Mapping[str, Value], base: Mapping[Cell, Any]) -> End:
        program, thing, world = self.version.program, self.subject.thing, RunWorld(self.base, base)
        world.memo = program.shelving.new_memo()
        try:
            if thing.sort is Sort.START:
                start = self.base.starts.get((thing.owner, thing.name))
                return End(Fate.RETURNED, start(world), NO_CHANGES) if start else OPEN
            match self.subject.aspect:
                case Aspect.GUARDS:
                    return aspects.guards(program, world, thing.name, arguments, self.lens)
                case Aspect.QUESTION:
                    return aspects.question(program, world, thing.name, arguments)
                case Aspect.INVARIANTS:
                    return aspects.invariants(program, world, self._doubted, self.lens)
            value = program.function(thing.name)(world, *program.arguments(thing.name, arguments))
            return End(Fate.RETURNED, value, NO_CHANGES)
        except Asking as asking:
            if asking.fact.cell[0] == Home.FACT + thing.name:
                return OPEN
            raise NeedsFact(errors.explain(asking, program, world, None), asking.fact) from None
        except (NeedsMap, OverBudget, RecursionError, Unsupplied) as error:
            raise errors.explain(error, program, world, None) from None
        except Refusing as refusing:
            return End(Fate.REFUSED, refusing.refusal.reason, NO_CHANGES)
        except errors.STOPS as error:
            return End(Fate.FAILED, errors.as_fault(error, world).message, NO_CHANGES)
        finally:
            self.spent += 4 + (LIMITS.work - world.fuel) // WORK_PER_EFFORT


def _bag(items: Sequence[Value]) -> Hashable:
    return frozenset(collections.Counter(items).items())


def _offer(pause: Decision | Selection) -> Hashable:
    if isinstance(pause, Decision):
        return pause.side, frozenset((type(option) is bool, option) for option in pause.options)
    return pause.side, _bag(pause.options), pause.low, pause.high


def passed(arguments: Mapping[str, Any]) -> dict[str, Value]:
    return {name: value for name, value in arguments.items() if value is not ABSENT}
