"""Takes some pools or a whole deal in one step, and follows one fall of each class that the rules can tell apart."""

from collections.abc import Hashable, Iterator
from typing import Any

from rulesdsl.analysis.odds.budget import Budget, TooBig
from rulesdsl.analysis.odds.graph import End
from rulesdsl.analysis.odds.outcomes import faces_of
from rulesdsl.analysis.odds.pool_classes import Pools, Source, classes
from rulesdsl.analysis.odds.pool_statistics import Statistic, Unreadable
from rulesdsl.analysis.odds.walker import Branching, Point, Rules, Walker, forget_if_full
from rulesdsl.engine.machine import call
from rulesdsl.engine.pauses import Draw, Frame, Roll
from rulesdsl.engine.readings import Reading
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import Changes

Falls = list[tuple[tuple[Any, ...], int]]  # the answers to this pause and the next ones, and their weight


def falls(walker: Walker, frame: Frame, changes: Changes, pause: Branching) -> Falls | None:
    """None if the pause must be taken by itself, and by all its results."""
    rules = walker.rules
    reading = rules.readings.get(frame[0])
    sources = reading and _sources(walker, reading, frame, changes, pause)
    if not (reading and sources):
        return None
    captured = tuple([frame[place] for place in reading.captured])
    key: Hashable = frame[0], captured, sources
    if reading.reads_world or key not in rules.falls:
        forget_if_full(rules.falls)
        found = call(rules.program, walker.load(changes), _sorted, rules, frame[0], captured, sources)
        rules.falls[key] = [(pools[0], weight) for pools, weight in found] if found and reading.deal else found
    kept: Falls | None = rules.falls[key]
    return kept


def reached(walker: Walker, frame: Frame, changes: Changes, found: Falls) -> Iterator[tuple[Point | End, int]]:
    walker.rules.budget.spend(len(found) * len(found[0][0]))
    for (first, *rest), weight in found:
        state = walker.follow(frame, first, changes)
        for answer in rest:
            if isinstance(state, Point):
                state = walker.follow(state.frame, answer, state.changes)
        yield state, weight


def _sorted(
    world: RunWorld, rules: Rules, block: int, captured: tuple[Any, ...], sources: tuple[Source, ...]
) -> list[tuple[Pools, int]] | None:
    statistic = Statistic(rules.program, rules.readings[block], world, captured, [each.size for each in sources])
    budget, found = Budget(rules.budget.limit), None
    try:
        found = classes(sources, statistic, budget)
    except TooBig:  # so little merges that listing the falls may be the cheaper way
        rules.readings = {number: each for number, each in rules.readings.items() if number != block}
        return None
    except Unreadable:
        pass
    rules.charge(world)
    rules.budget.spend(budget.spent)
    return found


def _sources(walker: Walker, reading: Reading, frame: Frame, changes: Changes, pause: Branching) -> tuple[Source, ...]:
    if reading.deal:
        size, is_first = len(frame[reading.deal[0]]), frame[reading.deal[1]] == 1
        if not is_first or (isinstance(pause, Draw) and len(pause.items) < size):
            return ()
        return (Source(_in_order(walker.rules.outcomes(pause)), size, isinstance(pause, Draw)),)
    sources = []
    while isinstance(pause, Roll):
        sources.append(Source(tuple(faces_of(pause)), pause.count, False))
        if len(sources) == reading.pools:
            return tuple(sources)
        following = walker.follow(frame, (pause.faces[0],) * pause.count, changes)  # any fall leads to the same roll
        if isinstance(following, End) or walker.pause is None:
            break
        (frame, changes, _), pause = following, walker.pause
    return ()


def _in_order(faces: list[tuple[Any, int]]) -> tuple[tuple[Any, int], ...]:
    return tuple(sorted(faces, reverse=True) if all(type(face) is int for face, _ in faces) else faces)
