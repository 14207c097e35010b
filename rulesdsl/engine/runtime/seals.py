"""Keeps the answers of a `together` block in its frame, until all can be revealed."""

from typing import Any, NamedTuple

from rulesdsl.book.types import Type
from rulesdsl.engine.events import Said
from rulesdsl.engine.pauses import Choice, Decision, Selection
from rulesdsl.engine.runtime import watch_record
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Deed, Value
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Argument, Heading, Listed, OfType, message, message_of
from rulesdsl.wording.phrases import Phrase


class Offer(NamedTuple):
    options: tuple[Value, ...]
    sizes: tuple[int, int] | None  # the fewest and the most, if several are chosen


class Seal(NamedTuple):
    line: int  # its place among the lines of the block
    side: str
    prompt: str | None  # None if nobody is to read it
    target: tuple[Value, ...]  # the owner of the place, if it has one, and any indexes into it
    answer: Value
    offer: Offer | None  # for a bot to guess from; None unless all can tell what the options were


Seals = tuple[Seal, ...]
Lines = tuple[tuple[Site, Type], ...]  # for each, its decision and the type of the answer


def offer_in(pause: Choice) -> Offer | None:
    if isinstance(pause, Selection):
        return Offer(pause.options, (pause.low, pause.high))
    return Offer(pause.options, None) if isinstance(pause, Decision) and not pause.draft else None


def of_line(seals: Seals, line: int) -> Seals:
    return tuple(each for each in seals if each.line == line)


def are_seals(value: Any) -> bool:
    return type(value) is tuple and bool(value) and type(value[0]) is Seal


def tell(world: RunWorld, lines: Lines, seals: Seals) -> None:
    """In a traced program."""
    for seal in seals:
        world.record(Said(lines[seal.line][0], _announcement(world, lines, seal), None))


def watch(world: RunWorld, lines: Lines, seals: Seals) -> None:
    """In a program that is lowered for `diff`."""
    for seal in seals:
        watch_record.said(world, None, _announcement(world, lines, seal))


def _announcement(world: RunWorld, lines: Lines, seal: Seal) -> str:
    side, answer = OfType(seal.side, world.base.schema.sides), _answer(world, seal.answer, lines[seal.line][1])
    if seal.prompt is None:
        return worded(message(Phrase.REVEALS, side=side, answer=answer))
    return worded(message(Phrase.REVEALS_ANSWER, side=side, prompt=message_of(seal.prompt), answer=answer))


def _answer(world: RunWorld, answer: Value, type_: Type) -> Argument:
    """An action is told with what was picked for it."""
    if not isinstance(answer, Deed):
        return OfType(answer, type_)
    signatures = world.base.schema.signatures
    action, shared = signatures[f"{answer.menu}.{answer.kind}"], len(signatures[answer.menu].parameters)
    picked = [OfType(value, it.type) for value, it in zip(answer.arguments, action.parameters, strict=True)][shared:]
    title = Heading(action.name, action.about.title)
    return message(Phrase.ASIDE, text=title, aside=Listed(tuple(picked))) if picked else title
