"""What each option of the waiting decision costs, and how far each leads towards the dice."""

from collections.abc import Iterator, Sequence

from rulesdsl.book.types import is_numeric, without_none
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, HEX, Absent
from rulesdsl.play.previews.attacks import likely_subsets, variants_of
from rulesdsl.play.previews.chances import Branch, Extent
from rulesdsl.play.previews.costs import Payment, Tariff
from rulesdsl.play.previews.imagination import Imagination, Pick, Stop, declining, is_declining

_MOST_CHOICES = 3  # that are looked through, for what an option costs
_MOST_WEIGHED = 12  # options of each of them


def least_paid(imagination: Imagination, tariff: Tariff, option: Value) -> tuple[Sequence[Payment], bool]:
    """And whether it may come to more, by a choice that is part of it."""
    pause = imagination.present.stop
    assert pause is not None
    bills = _bills(imagination, tariff, Branch(imagination.present, Extent(pause, option)), option, _MOST_CHOICES)
    least, varies = next(bills), False
    for bill in bills:
        if not least:
            break
        amounts = [sum(each.amount for each in it) for it in (bill, least)]
        least, varies = bill if amounts[0] < amounts[1] else least, varies or amounts[0] != amounts[1]
    return least, varies


def _bills(
    imagination: Imagination, tariff: Tariff, at: Branch, answer: Value, choices: int
) -> Iterator[list[Payment]]:
    extent, is_path = at.extent, type(answer) is tuple and isinstance(at.line.stop, Decision)

    def watch(event: Event, machine: Machine) -> bool:
        has_arrived = is_path and type(event) is Changed and event.cell[0] == HEX
        return has_arrived or extent.watch(event, machine)

    def let_pass(stop: Stop, _: Machine) -> Value | Absent:
        return ABSENT if imagination.is_own(stop) or extent.is_over_at(stop) else declining(stop)

    line = imagination.follow(at.line, answer, let_pass, watch, unchecked=is_path)
    paid, pause = tariff.payments(line.since()), line.stop
    answers = _further(pause, bool(extent.action)) if imagination.is_own(pause) and choices and not paid else ()
    if not answers or extent.is_over_at(pause) or imagination.is_spent:
        yield paid
        return
    for each in answers:
        yield from _bills(imagination, tariff, Branch(line, extent), each, choices - 1)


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
