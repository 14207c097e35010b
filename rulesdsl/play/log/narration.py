"""Events as the lines of a log. A front end prints each line's message, and decides how its tone looks."""

import collections
import enum
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from rulesdsl.book.schema import Form, Schema, Signature
from rulesdsl.book.types import KindType, ListOf, Plain
from rulesdsl.engine import events, pauses
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, HEX, REMOVED, Absent
from rulesdsl.play.questions.answers import answer_type, only_total
from rulesdsl.wording.messages import (
    Argument,
    CellName,
    Heading,
    InCell,
    Joined,
    Message,
    OfType,
    Signed,
    message,
    message_of,
    named_values,
)
from rulesdsl.wording.phrases import Phrase

_LONGEST_LISTS = 8  # items, before and after together, for which a change shows both lists whole


class Tone(enum.Enum):
    FLOWCHART = enum.auto()
    STEP = enum.auto()
    ANSWER = enum.auto()
    DETAIL = enum.auto()
    CHANGE = enum.auto()
    SAID = enum.auto()
    REFUSAL = enum.auto()


@attrs.frozen
class LogLine:
    depth: int
    tone: Tone
    message: Argument
    cites: tuple[str, ...] = ()
    event: events.Event | None = None  # that it tells of


def heading(site: Site) -> Heading:
    return Heading(site.name, site.about.title)


def change(cell: Cell, old: Value | Absent, new: Value) -> Message:
    key, owner = cell
    unit, name = OfType(owner, KindType("")), CellName(cell)
    if key == REMOVED:
        return message(Phrase.REMOVED if new else Phrase.BACK_IN_PLAY, unit=unit)
    if key == HEX and new is None:
        return (
            message(Phrase.LEFT_MAP, unit=unit)
            if old is ABSENT
            else message(Phrase.LEFT_HEX, unit=unit, hex=InCell(old, cell))
        )
    if old is ABSENT:
        return message(Phrase.SET, cell=name, new=InCell(new, cell))
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) + len(new) > _LONGEST_LISTS:
        return _list_change(cell, old, new)
    return message(Phrase.CHANGED, cell=name, old=InCell(old, cell), new=InCell(new, cell))


def _list_change(cell: Cell, old: tuple[Value, ...], new: tuple[Value, ...]) -> Message:
    before, after = collections.Counter(old), collections.Counter(new)
    gained, lost = tuple((after - before).elements()), tuple((before - after).elements())
    if gained:
        phrase = Phrase.GAINED_AND_LOST if lost else Phrase.GAINED
    else:
        phrase = Phrase.LOST if lost else Phrase.REORDERED
    return message(phrase, cell=CellName(cell), gained=InCell(gained, cell), lost=InCell(lost, cell), count=len(new))


def reversal(cell: Cell, old: Value | Absent, new: Value) -> Message:
    """What undoing a change does. At the table, a value may have been overwritten without ever being asked for."""
    return message(Phrase.RESTORED, cell=CellName(cell)) if old is ABSENT else change(cell, new, old)


def narrate(recorded: Iterable[events.Event], schema: Schema, depth: int = 0) -> Iterator[LogLine]:
    """`depth` is the number of flowcharts in progress before the first event."""
    judged: set[tuple[str, Value]] = set()  # a fact is told once in a step, however often it is read
    for event in recorded:
        if isinstance(event, events.Judged):
            if (event.prompt, event.value) in judged:
                continue
            judged.add((event.prompt, event.value))
        elif isinstance(event, events.Called | events.Entered | events.Changed):
            judged.clear()
        depth -= isinstance(event, events.Returned)
        if depth or not isinstance(event, events.Returned):  # the run's own result is told with its ending
            for line in _lines(event, schema.signatures.get(event.site.routine)):
                yield LogLine(line.depth + 2 * depth, line.tone, line.message, line.cites, event)
        depth += isinstance(event, events.Called)


def nesting(recorded: Iterable[events.Event]) -> int:
    """How many more flowcharts are in progress after these events than before."""
    return sum(isinstance(event, events.Called) - isinstance(event, events.Returned) for event in recorded)


def _lines(event: events.Event, signature: Signature | None) -> Iterator[LogLine]:
    """`signature` is that of the routine in which the event happened."""
    site, cites = event.site, event.site.about.cites
    is_menu = signature is not None and signature.form is Form.MENU  # the action that follows says it all
    match event:
        case events.Called(_, arguments) if not is_menu:
            yield LogLine(0, Tone.FLOWCHART, _call(site, signature, arguments), cites)
        case events.Entered():
            yield LogLine(-1, Tone.STEP, heading(site), cites)
        case events.Returned(_, result) if signature and signature.result is not Plain.NOTHING and not is_menu:
            yield LogLine(
                0,
                Tone.DETAIL,
                message(Phrase.RETURNED, flowchart=_title(site), result=OfType(result, signature.result)),
            )
        case events.Answered(pause=pause):
            yield LogLine(0, Tone.ANSWER, _answered(event), cites if isinstance(pause, pauses.Fact) else ())
        case events.Said(_, text, to):
            yield LogLine(
                0, Tone.SAID, message(Phrase.SAID_TO, side=to, text=message_of(text)) if to else message_of(text)
            )
        case events.Made(_, unit, kind):
            yield LogLine(0, Tone.CHANGE, message(Phrase.MADE, unit=OfType(unit, KindType(kind)), kind=kind))
        case events.Changed(_, cell, old, new, False):
            yield LogLine(0, Tone.CHANGE, change(cell, old, new))
        case events.Refused(_, refusal):
            yield LogLine(0, Tone.REFUSAL, message(Phrase.REFUSED, reason=message_of(refusal.reason)), cites)
        case _:
            yield from _working(event, signature)


def _working(event: events.Event, signature: Signature | None) -> Iterator[LogLine]:
    name, cites = _title(event.site), event.site.about.cites
    match event:
        case events.Modified(_, _, lines, total):
            yield LogLine(
                0,
                Tone.DETAIL,
                message(Phrase.MODIFIERS if lines else Phrase.NO_MODIFIERS, name=name, total=Signed(total)),
                cites,
            )
            for line, amount in lines:
                yield LogLine(
                    1,
                    Tone.DETAIL,
                    message(Phrase.MODIFIER, amount=Signed(amount), label=line.about.title),
                    line.about.cites,
                )
        case events.LookedUp(_, arguments, row, column, value) if signature:
            keys = Joined(named_values(signature, [argument for _, argument in arguments]))
            phrase, found = Phrase.TABLE_CELL if column else Phrase.TABLE_ROW, OfType(value, signature.result)
            yield LogLine(
                0, Tone.DETAIL, message(phrase, table=name, keys=keys, row=row, column=column, value=found), cites
            )
        case events.Judged(_, _, prompt, value, given) if signature:
            phrase, found = Phrase.GIVEN if given else Phrase.WORKED_OUT, OfType(value, signature.result)
            yield LogLine(0, Tone.DETAIL, message(phrase, question=message_of(prompt), answer=found), cites)
        case events.Shifted(_, start, by, end):
            yield LogLine(0, Tone.DETAIL, message(Phrase.SHIFTED, start=start, by=Signed(by), end=end))


def _title(site: Site) -> str:
    return site.about.title or site.routine


def _call(site: Site, signature: Signature | None, arguments: tuple[Value, ...]) -> Argument:
    if not (signature and arguments and signature.parameters):
        return heading(site)
    named = zip(signature.parameters, arguments, named_values(signature, arguments), strict=False)
    given = tuple(parameter.name if parameter.name == value else both for parameter, value, both in named)
    return message(Phrase.CALLED, flowchart=heading(site), arguments=Joined(given))


def _answered(event: events.Answered) -> Message:
    pause = event.pause
    if isinstance(pause, pauses.Roll):
        return _rolled(pause, event.answer)
    answer = OfType(event.answer, answer_type(pause))
    if isinstance(pause, pauses.Draw):
        return message(Phrase.DRAWN, cup=pause.source, item=answer)
    if isinstance(pause, pauses.Manual) and pause.type is Plain.NOTHING:
        return message(Phrase.DONE_BY_HAND, task=message_of(pause.prompt))
    told = message(Phrase.ANSWERED, question=message_of(pause.prompt), answer=answer)
    if isinstance(pause, pauses.Choice) and pause.side:
        told = message(Phrase.BY_SIDE, side=pause.side, what=told)
    if event.forced or event.assumed:
        return message(Phrase.ONLY_OPTION if event.forced else Phrase.ASSUMED, answered=told)
    return told


def _rolled(roll: pauses.Roll, faces: Any) -> Message:
    if only_total(roll, faces):
        return message(Phrase.ROLLED_TOTAL, dice=str(roll), total=faces[0])
    if len(faces) > 1 and not roll.pool:
        return message(Phrase.ROLLED_SUM, dice=str(roll), faces=Joined(faces, " + "), total=sum(faces))
    return message(
        Phrase.ROLLED,
        dice=str(roll),
        outcome=OfType(roll.value_of(faces), ListOf(Plain.INT) if roll.pool else Plain.INT),
    )
