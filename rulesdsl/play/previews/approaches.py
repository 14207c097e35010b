"""Finds the answers that lead from the present decision to something that one unit does.

It knows nothing of a game but the types of its decisions. The unit is picked wherever it is offered, whatever concerns
other units is declined, and each action that the unit has is tried. No way passes a roll, the start of a phase or the
other side's turn, and none gives up an action of the unit's own.
"""

import abc
from collections.abc import Hashable, Iterator, Sequence

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book.types import KindType, ListOf, Plain, Type, is_numeric, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Returned
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Refusal, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, HEX, Absent
from rulesdsl.play.previews.costs import Tariff
from rulesdsl.play.previews.imagination import (
    Imagination,
    Line,
    Pick,
    Stop,
    action_of,
    declining,
    is_declining,
    is_menu,
    net_writes,
)
from rulesdsl.play.questions.answers import in_option_order
from rulesdsl.play.standing_answers import counters_in, particulars

_MOST_ANSWERS = 14  # on one way
_MOST_TRIED = 16  # options of one decision


@attrs.frozen
class Opening:
    """A decision at which the unit does what is sought, and the answers to it that may do so."""

    line: Line
    answers: Sequence[Value]
    preparation: str = ""  # an action that is done first, such as a change of formation


@attrs.frozen
class Obstacle:
    unit: str  # empty if it is no one unit's
    action: str  # empty outside a menu
    refusal: Refusal
    line: Line


@attrs.frozen
class _Trail:
    asked: frozenset[Hashable] = frozenset()
    begun: tuple[tuple[str, Decision], ...] = ()  # each action that has been picked, with its menu
    preparation: str = ""


def item_type(type_: Type) -> Type:
    inner = without_none(type_)
    return without_none(inner.item) if isinstance(inner, ListOf) else inner


def is_of_places(pause: object) -> bool:
    """Its options are hexes, or paths."""
    return isinstance(pause, Decision) and item_type(pause.type) is Plain.HEX


class Approach(abc.ABC):
    def __init__(self, imagination: Imagination, tariff: Tariff, unit: str, companions: Sequence[str] = ()) -> None:
        self.imagination, self.tariff, self.unit, self.companions = imagination, tariff, unit, companions
        self.schema = imagination.program.schema

    @abc.abstractmethod
    def aims(self, line: Line, pause: Pick) -> Sequence[Value]:
        """The options that name where, or at whom, the unit does what is sought."""

    @abc.abstractmethod
    def attempt(self, line: Line, answer: Value) -> tuple[Line, bool]:
        """What an answer leads to, and whether that is what is sought."""

    def may_try(self, action: str) -> bool:
        return not self.schema.vocabulary.sayings(action, Verb.DRASTIC)

    def goes_on_at(self, before: Decision, after: Decision) -> bool:
        """Whether what is sought may be done at a menu that follows an action of the one `before`."""
        return after.site.span == before.site.span

    def openings(self) -> list[Opening]:
        """Those with no preparation first, and then the cheapest, and then those that change least."""

        def rank(opening: Opening) -> tuple[bool, Number, int]:
            lines = opening.line.since()
            changes = len(net_writes(lines)) if opening.preparation else 0
            return bool(opening.preparation), self.tariff.price(lines, self.unit), changes

        return sorted(self._search(self.imagination.present, _Trail()), key=rank)

    def is_of_units(self, pause: Pick) -> bool:
        item = item_type(pause.type)
        return isinstance(item, KindType) and self.schema.kinds[item.name].placed

    def concerns(self, line: Line, pause: Pick) -> set[str]:
        """The side's units that a decision is about."""
        for values in particulars(pause), line.locals().values():
            if named := {unit for each in values for unit in counters_in(each, line.world, pause.side)}:
                return named
        return set()

    def let_pass(self, stop: Stop, _: Machine) -> Value | Absent:
        """The other side may be offered a reaction, and is taken to decline it."""
        return ABSENT if self.imagination.is_own(stop) else declining(stop)

    def _search(self, line: Line, trail: _Trail) -> list[Opening]:
        pause = line.stop
        if not self.imagination.is_own(pause) or len(line.since()) >= _MOST_ANSWERS or self.imagination.is_spent:
            return []
        question = pause.site.span, pause.type, particulars(pause), trail.preparation
        if question in trail.asked and not (self.is_of_units(pause) and not self._naming_unit(line, pause)):
            return []
        if aims := self.aims(line, pause):
            return [Opening(line, aims, trail.preparation)]
        trail = attrs.evolve(trail, asked=trail.asked | {question})
        for answers in self._candidates(line, pause, bool(trail.begun)):
            if found := [opening for answer in answers for opening in self._try(line, answer, trail)]:
                return found
        return []

    def _try(self, line: Line, answer: Value, trail: _Trail) -> list[Opening]:
        after, is_sought = self.attempt(line, answer)
        if is_sought:
            return [Opening(line, [answer], trail.preparation)]
        if after.world[HEX, self.unit] != line.world[HEX, self.unit]:
            return []
        if is_menu(line.stop) and answer is not None:
            trail = attrs.evolve(trail, begun=(*trail.begun, (action_of(line.stop, answer), line.stop)))
        ended = {event.site.routine for event in after.events if type(event) is Returned}
        if done := next((each for each in trail.begun if each[0] in ended), None):
            action, menu = done  # it was something else, and is worth doing only if the same menu is then put again
            if trail.preparation or not (is_menu(after.stop) and self.goes_on_at(menu, after.stop)):
                return []
            trail = attrs.evolve(trail, begun=tuple(it for it in trail.begun if it is not done), preparation=action)
        return self._search(after, trail)

    def _candidates(self, line: Line, pause: Pick, is_in_action: bool) -> Iterator[Sequence[Value]]:
        """In groups. A later group is tried only if nothing has come of those before it."""
        decline = declining(pause)
        nothing, concerned = [] if decline is ABSENT else [decline], self.concerns(line, pause)
        if isinstance(pause, Selection):
            yield from self._selections(pause, nothing)
        elif picks := self._naming_unit(line, pause):
            yield picks
            yield nothing if is_of_places(pause) else []
        elif self.is_of_units(pause) or is_of_places(pause) or (concerned and self.unit not in concerned):
            yield nothing
        elif is_menu(pause):
            yield [each for each in pause.options if each is not None and self.may_try(action_of(pause, each))]
            yield [] if concerned else nothing
        elif pause.type is Plain.BOOL and is_in_action:  # such as whether to pay for a roll
            yield nothing
        else:
            yield nothing
            options = [each for each in pause.options if not is_declining(each)][:_MOST_TRIED]
            if not is_numeric(without_none(pause.type)):
                yield options
                return
            prices = {each: self.tariff.price([self.attempt(line, each)[0]]) for each in options}
            yield from ([each] for each in sorted(options, key=prices.__getitem__))

    def _selections(self, pause: Selection, nothing: Sequence[Value]) -> Iterator[Sequence[Value]]:
        wanted = in_option_order(pause, [self.unit, *self.companions])
        if set(wanted).isdisjoint(self.companions):
            yield nothing
        if wanted and pause.low <= len(wanted) <= pause.high:
            yield [wanted]

    def _naming_unit(self, line: Line, pause: Pick) -> list[Value]:
        """The options that are the unit, its stack or its hex."""
        if is_of_places(pause):
            place, is_first = line.world[HEX, self.unit], not line.before and not self.concerns(line, pause)
            return [place] if is_first and place is not None and place in pause.options else []
        if not self.is_of_units(pause):
            return []
        return [each for each in pause.options if each == self.unit or (type(each) is tuple and self.unit in each)]
