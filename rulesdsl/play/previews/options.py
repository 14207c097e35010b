"""What each option of the waiting decision costs, and how far each leads towards the dice."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.book.types import is_numeric, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, HEX, Absent
from rulesdsl.play.previews.attacks import likely_subsets, variants_of
from rulesdsl.play.previews.chances import Branch, Extent
from rulesdsl.play.previews.costs import Payment, Tariff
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
from rulesdsl.play.questions.answers import is_an_offer
from rulesdsl.play.standing_answers import particulars

_MOST_CHOICES = 3  # that are looked through, for what an option costs
_MOST_WEIGHED = 12  # options of each of them


@attrs.frozen
class Outlook:
    """What an option leads to at once."""

    least_paid: Sequence[Payment]
    may_cost_more: bool  # by a choice that is part of it
    is_finished: bool  # it leads only to its own menu, in which every action is drastic


def outlook(imagination: Imagination, tariff: Tariff, option: Value) -> Outlook:
    pause = imagination.present.stop
    assert pause is not None
    first = _followed(imagination, Branch(imagination.present, Extent(pause, option)), option)
    bills = _bills(imagination, tariff, first, _MOST_CHOICES)
    least, varies = next(bills), False
    for bill in bills:
        if not least:
            break
        amounts = [sum(each.amount for each in it) for it in (bill, least)]
        least, varies = bill if amounts[0] < amounts[1] else least, varies or amounts[0] != amounts[1]
    return Outlook(least, varies, _is_finished(imagination, first.line))


def _is_finished(imagination: Imagination, line: Line) -> bool:
    menu, vocabulary = line.stop, imagination.program.schema.vocabulary
    if not (imagination.is_own(menu) and is_menu(menu) and line.answer in particulars(menu)) or net_writes([line]):
        return False
    return all(vocabulary.sayings(action_of(menu, each), Verb.DRASTIC) for each in menu.options if each is not None)


def _followed(imagination: Imagination, at: Branch, answer: Value) -> Branch:
    """Past whatever the other side may decline, and past any offer that comes up in the course of it."""
    extent, is_path = at.extent, type(answer) is tuple and isinstance(at.line.stop, Decision)

    def watch(event: Event, machine: Machine) -> bool:
        has_arrived = is_path and type(event) is Changed and event.cell[0] == HEX
        return has_arrived or extent.watch(event, machine)

    def let_pass(stop: Stop, machine: Machine) -> Value | Absent:
        is_aside = is_an_offer(stop) and machine.depth > imagination.present.machine.depth
        return ABSENT if (imagination.is_own(stop) and not is_aside) or extent.is_over_at(stop) else declining(stop)

    return Branch(imagination.follow(at.line, answer, let_pass, watch, unchecked=is_path), extent)


def _bills(imagination: Imagination, tariff: Tariff, at: Branch, choices: int) -> Iterator[list[Payment]]:
    paid, pause = tariff.payments(at.line.since()), at.line.stop
    answers = _further(pause, bool(at.extent.action)) if imagination.is_own(pause) and choices and not paid else ()
    if not answers or at.is_over or imagination.is_spent:
        yield paid
        return
    for each in answers:
        yield from _bills(imagination, tariff, _followed(imagination, at, each), choices - 1)


def _further(pause: Pick, is_in_action: bool) -> Sequence[Value]:
    """The answers to try, if the choice is only a detail of the one before it."""
    if isinstance(pause, Selection):
        return likely_subsets(pause)[::-1] if pause.low == 0 else ()
    if pause.draft:
        return pause.options if pause.draft.kind and len(pause.options) <= _MOST_WEIGHED else ()
    if declining(pause) is ABSENT:
        return pause.options[:_MOST_WEIGHED] if is_numeric(without_none(pause.type)) else ()
    return [False] if is_in_action and declining(pause) is False else ()


def declarations(imagination: Imagination, option: Value) -> list[Branch]:
    """An option with each of its targets, as far as the dice."""
    pause = imagination.present.stop
    assert pause is not None
    if is_declining(option) and option is not False:
        return []
    branches = [Branch(imagination.present, Extent(pause, option)).given(imagination, option, declines=False)]
    for _ in range(_MOST_CHOICES):
        branches = [after for each in branches for after in _with_argument(imagination, each)][:_MOST_WEIGHED]
    return [variant for each in branches for variant in variants_of(imagination, each)]


def _with_argument(imagination: Imagination, branch: Branch) -> list[Branch]:
    pause = branch.line.stop
    if not (isinstance(pause, Decision) and pause.draft and pause.draft.kind and imagination.is_own(pause)):
        return [branch]
    return [branch.given(imagination, each, declines=False) for each in pause.options[:_MOST_WEIGHED]]
