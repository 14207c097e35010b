"""Runs the rules on from a roll in thought, once for each way that it can fall."""

import collections
import itertools
import math
from collections.abc import Container, Iterator, Mapping

import attrs

from rulesdsl.engine import events
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Event, Returned
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import AtStep, Fact, Manual, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld, TracedWorld
from rulesdsl.kernel.values import Value
from rulesdsl.play.history import Registers
from rulesdsl.play.views.hidden_world import UNSEEN

Faces = tuple[int, ...]  # or, for dice that are added, their total alone

_MOST_FALLS = 210  # as of two twenty-sided dice
_MOST_STEPS = 40


@attrs.frozen
class Future:
    """As far as the end of the flowchart that rolls, or the next roll or decision."""

    events: tuple[Event, ...]
    world: RunWorld
    returned: Returned | None
    is_known: bool  # or else it was cut short by a fact, a secret or an error
    needs: Fact | None  # that cut it short before anything else had happened
    lacks: Fact | None = None  # that cut it short before anything had changed, perhaps some steps on
    task: str = ""  # the step that is then to be done by hand

    def get_world(self) -> RunWorld:
        return self.world


def falls(roll: Roll) -> dict[Faces, int]:
    """Each that the rules can tell apart, with the number of ways to throw it. Empty if there are too many."""
    faces = collections.Counter(roll.faces)
    if roll.pool:
        if math.comb(len(faces) + roll.count - 1, roll.count) > _MOST_FALLS:
            return {}
        return {each: _ways(each, faces) for each in itertools.combinations_with_replacement(sorted(faces), roll.count)}
    totals = collections.Counter({0: 1})
    for _ in range(roll.count):
        if len(totals) * len(faces) > _MOST_FALLS**2 or roll.count > _MOST_FALLS:
            return {}
        earlier, totals = totals, collections.Counter()
        for (total, ways), (face, times) in itertools.product(earlier.items(), faces.items()):
            totals[total + face] += ways * times
    return {(total,): totals[total] for total in sorted(totals)} if len(totals) <= _MOST_FALLS else {}


def _ways(fall: Faces, faces: Mapping[int, int]) -> int:
    orders = math.factorial(len(fall)) // math.prod(map(math.factorial, collections.Counter(fall).values()))
    return orders * math.prod(faces[face] for face in fall)


def future(
    program: Program, beneath: RunWorld, registers: Registers, roll: Roll, faces: Faces, facts: Mapping[str, Value]
) -> Future:
    """`facts` are the answers, by their words, that the players gave once it had been rolled."""
    world = TracedWorld(beneath.base, beneath)
    machine = Machine(program, world, registers.frame)
    machine.depth, stop, is_known = registers.depth, None, True
    try:
        machine.answer(roll, faces)
        for _ in range(_MOST_STEPS):
            stop = machine.advance(stepping=True)
            if _end_of_flowchart(world.trace):
                break
            if isinstance(stop, Fact) and stop.word in facts:
                machine.answer(stop, facts[stop.word])
            elif not isinstance(stop, AtStep):
                break
    except (RunError, *UNSEEN):
        stop, is_known = None, False
    if end := _end_of_flowchart(world.trace):
        returned = world.trace[end]
        assert isinstance(returned, events.Returned)
        for event in reversed(world.trace[end:]):
            if isinstance(event, events.Changed):
                world.revert(event)
        return Future(tuple(world.trace[1:end]), world, returned, True, None)
    has_gone_on = any(isinstance(event, events.Entered | events.Called) for event in world.trace)
    lacks = stop if isinstance(stop, Fact) and not any(_writes(world.trace)) else None
    is_known = is_known and not isinstance(stop, Fact)
    task = stop.prompt if isinstance(stop, Manual) else ""
    return Future(tuple(world.trace[1:]), world, None, is_known, None if has_gone_on else lacks, lacks, task)


def _writes(trace: list[Event]) -> Iterator[events.Changed]:
    return (event for event in trace if isinstance(event, events.Changed) and not event.quiet)


def _end_of_flowchart(trace: list[Event]) -> int:
    """The place of its `Returned`, or 0."""
    depth = 1
    for place, event in enumerate(trace):
        depth += isinstance(event, events.Called) - isinstance(event, events.Returned)
        if not depth:
            return place
    return 0


def fact_wanted_first(
    program: Program, world: RunWorld, registers: Registers, roll: Roll, given: Container[str] = ()
) -> Fact | None:
    """A fact that the rules would ask for at once after most falls, and so may as well be asked before the roll.

    Or one whose answer has been `given` early, if it is all that keeps some fall's outcome from being told.
    """
    ways = falls(roll)
    futures = [future(program, world, registers, roll, faces, {}) for faces in ways]
    if at_hand := next((each.lacks for each in futures if each.lacks and each.lacks.word in given), None):
        return at_hand
    needed = [each.needs for each in futures if each.needs]
    for word, times in collections.Counter(fact.word for fact in needed).most_common(1):
        if times > 1 and 2 * times >= len(ways):
            return next(fact for fact in needed if fact.word == word)
    return None
