"""Maps a run's trace onto a diagram, to find the nodes and edges that it has passed.

Each event of one call is a *sighting*: the run was then at one of a few points. Between two sightings it took some
way that passes no gate, or that would have been sighted too. Whatever lies on all such ways is marked. A whole trace
has a gate on every fork, so there is one way and the marks are exact. A side's view of a game with secrets has gates
only at steps, and then no more is marked than is certain.
"""

import collections
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.engine.events import Answered, Called, Changed, Entered, Event, Passed, Refused, Returned, Said
from rulesdsl.engine.pauses import AtStep, Refusal
from rulesdsl.engine.sites import Site
from rulesdsl.render.flow.model import Diagram, place_of

_Points: TypeAlias = frozenset[int]


@attrs.frozen
class Walked:
    """The ids of what has been passed, the headings of steps among the nodes."""

    nodes: frozenset[str] = frozenset()
    edges: frozenset[str] = frozenset()
    current: str | None = None  # None once the flowchart has returned


@attrs.define
class _Call:
    name: str
    events: list[Event]  # its own, and the start of each call that it made
    innermost: bool = False


def walked(diagram: Diagram, events: Iterable[Event], pause: object) -> Walked:
    """For the innermost call of the diagram's flowchart that is in progress, or else the latest that ended.

    `events` are those of a traced run, or of a view of one, and `pause` is what it waits for or how it ended.
    """
    happened = list(events)
    call = _chosen_call(diagram.name, happened)
    if call is None:
        return Walked()
    walk = _Walk(diagram, exact=any(type(event) is Passed for event in happened))
    for event in call.events:
        walk.follow(event)
    if call.innermost and not isinstance(pause, AtStep | Refusal):
        walk.wait_at(getattr(pause, "site", None))
    points = [diagram.points[each] for each in walk.passed]
    nodes, edges = (frozenset(filter(None, ids)) for ids in ([it.node for it in points], [it.edge for it in points]))
    return Walked(nodes, edges, None if isinstance(call.events[-1], Returned) else walk.current)


def _chosen_call(name: str, events: Sequence[Event]) -> _Call | None:
    stack, latest = [_Call("", [])], None
    for event in events:
        routine = event.site.routine
        if isinstance(event, Called):
            stack[-1].events.append(event)
            stack.append(_Call(routine, []))
        elif routine != stack[-1].name and isinstance(event, Entered | Refused):
            # A game that resumed at a checkpoint, or an action that is refused before it starts.
            stack.append(_Call(routine, []))
        if routine == stack[-1].name:
            stack[-1].events.append(event)
            if isinstance(event, Returned) and len(stack) > 1:
                ended = stack.pop()
                latest = ended if ended.name == name else latest
    stack[-1].innermost = True
    return next((call for call in reversed(stack) if call.name == name), latest)


class _Walk:
    """Mutable. Follows the events of one call through the waypoints of a diagram."""

    def __init__(self, diagram: Diagram, exact: bool) -> None:
        self._diagram, self._points, self._exact = diagram, diagram.points, exact
        self._at: _Points = frozenset([0])
        self._started = False
        self._heading: str | None = None
        self._sure = True  # that the run has not left the latest sighting
        self._ways: dict[tuple[_Points, _Points], tuple[_Points, _Points]] = {}
        self.passed = {0}
        index: dict[tuple[str, Hashable], set[int]] = collections.defaultdict(set)
        for number, point in enumerate(diagram.points):
            results = (None, True, False) if point.result is None else (None, point.result)
            keys = [("gate", point.gate), *(("last", it) for it in results if point.last)]
            for key in [*keys, *(("place", it) for it in point.places), *(("call", it) for it in point.calls)]:
                index[key].add(number)
        self._index = {key: frozenset(numbers) for key, numbers in index.items()}

    @property
    def current(self) -> str | None:
        nodes = {self._points[each].node for each in self._at}
        return (nodes.pop() if len(nodes) == 1 and self._sure else None) or self._heading

    def follow(self, event: Event) -> None:
        span, started, self._started = event.site.span, self._started, True
        match event:
            case Called() if not started:
                self._sight(self._at, frozenset([self._diagram.called]))
            case Called(site):
                self._see("call", site.routine)
            case Entered(site):
                targets = self._index.get(("gate", site.step), frozenset())
                if not (started and self._see("gate", site.step)) and targets:
                    self._at, self._sure = targets, True
                    self.passed |= targets if len(targets) == 1 else set()
                self._heading = self._points[min(self._at)].node if targets else self._heading
            case Returned(_, result):
                self._see("last", result if isinstance(result, bool) else None)
            case Refused() if span:
                self._see("gate", place_of(span))
            case Passed(_, bool(holds)) if span:
                self._see("gate", (place_of(span), holds))
            case Passed() if span:
                self._see("place", place_of(span))
            case Answered() if span:
                self._see("place", place_of(span))
            case Said() | Changed() if span and not self._exact:
                self._see("place", place_of(span))

    def wait_at(self, site: Site | None) -> None:
        is_seen = bool(site and site.span and self._see("place", place_of(site.span)))
        self._sure = is_seen or self._exact

    def _see(self, sort: str, key: Hashable) -> bool:
        """Move on to a sighting. One that the diagram does not know, or that cannot be reached, changes nothing."""
        targets = self._index.get((sort, key))
        if not targets:
            return False
        sources = self._at
        if sort == "gate":  # a gate is sighted each time it is passed, so the run has moved
            onward = (each for source in sources for each in self._points[source].following)
            sources = frozenset(each for each in onward if each in targets or not self._is_gate(each))
        return self._sight(sources, targets)

    def _sight(self, sources: _Points, targets: _Points) -> bool:
        key = (sources, targets)
        if key not in self._ways:
            self._ways[key] = self._certain(sources, targets)
        found, certain = self._ways[key]
        if found:
            self._at, self._sure = found, True
            self.passed |= certain
        return bool(found)

    def _certain(self, sources: _Points, targets: _Points) -> tuple[_Points, _Points]:
        """The targets that can be reached, and the points on every way to them."""
        before = self._search(sources, targets, None)
        found = targets.intersection(before)
        way = _way_to(min(found), before) if found else ()
        return found, frozenset(each for each in way if targets.isdisjoint(self._search(sources, targets, each)))

    def _is_gate(self, number: int) -> bool:
        gate = self._points[number].gate
        return isinstance(gate, str) or (self._exact and gate is not None)

    def _search(self, sources: _Points, targets: _Points, avoided: int | None) -> dict[int, int | None]:
        before: dict[int, int | None] = dict.fromkeys(sources - {avoided})
        pending = list(before)
        for number in pending:
            for each in () if number in targets else self._points[number].following:
                if each not in before and each != avoided and (each in targets or not self._is_gate(each)):
                    before[each] = number
                    pending.append(each)
        return before


def _way_to(last: int | None, before: dict[int, int | None]) -> Iterator[int]:
    while last is not None:
        yield last
        last = before[last]
