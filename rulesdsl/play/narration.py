"""Events as lines for a player to read. A front end decides how each tone looks."""

import collections
import enum
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from rulesdsl.base.numbers import Number, format_number
from rulesdsl.book.schema import Form, Schema
from rulesdsl.book.types import Plain
from rulesdsl.engine import events, pauses
from rulesdsl.engine.runtime.facts import cell_word
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Cell, Value, to_text
from rulesdsl.kernel.world import ABSENT, HEX, REMOVED, Absent
from rulesdsl.play.answers import only_total, option_word


class Tone(enum.Enum):
    FLOWCHART = enum.auto()
    STEP = enum.auto()
    ANSWER = enum.auto()
    DETAIL = enum.auto()
    CHANGE = enum.auto()
    SAID = enum.auto()
    REFUSAL = enum.auto()


@attrs.frozen
class Line:
    depth: int
    tone: Tone
    text: str
    cites: tuple[str, ...] = ()


def heading(site: Site) -> str:
    """A step by its title, and by the name that commands know it by."""
    return f"{site.about.title} ({site.name})" if site.about.title else site.name


def change_text(cell: Cell, old: Value | Absent, new: Value) -> str:
    key, owner = cell
    if key == REMOVED:
        return f"{to_text(owner)} is {'removed' if new else 'back in play'}"
    if key == HEX and new is None:
        return f"{to_text(owner)} leaves {'the map' if old is ABSENT else to_text(old)}"
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) + len(new) > 8:
        gained, lost = _beyond(new, old), _beyond(old, new)
        parts = [f"{sign} {to_text(items)}" for sign, items in (("+", gained), ("-", lost)) if items]
        return f"{cell_word(cell)}: {' '.join(parts) or 'reordered'}, now {len(new)} in all"
    before = "" if old is ABSENT else f"{option_word(old)} → "
    return f"{cell_word(cell)}: {before}{option_word(new)}"


def reversal_text(cell: Cell, old: Value | Absent, new: Value) -> str:
    """What undoing a change does. At the table, a value may have been overwritten without ever being asked for."""
    return f"{cell_word(cell)}: back to what it was" if old is ABSENT else change_text(cell, new, old)


def _beyond(items: Iterable[Value], others: Iterable[Value]) -> tuple[Value, ...]:
    return tuple((collections.Counter(items) - collections.Counter(others)).elements())


def _signed(amount: Number) -> str:
    return f"{'+' * (amount >= 0)}{format_number(amount)}"


def narrate(recorded: Iterable[events.Event], schema: Schema, depth: int = 0) -> Iterator[Line]:
    """`depth` is the number of flowcharts in progress before the first event."""
    judged: set[tuple[str, Value]] = set()  # a fact is told once in a step, however often it is read
    for event in recorded:
        site = event.site
        if isinstance(event, events.Judged):
            if (event.prompt, event.value) in judged:
                continue
            judged.add((event.prompt, event.value))
        elif isinstance(event, events.Called | events.Entered | events.Changed):
            judged.clear()
        if isinstance(event, events.Called):
            signature = schema.signatures.get(site.routine)
            if not (signature and signature.form is Form.MENU):  # the action that follows says it all
                names = [each.name for each in signature.parameters] if signature else []
                pairs = zip(names, event.arguments, strict=False)
                given = ", ".join(name if name == value else f"{name} = {option_word(value)}" for name, value in pairs)
                yield Line(2 * depth, Tone.FLOWCHART, heading(site) + f": {given}" * bool(given), site.about.cites)
            depth += 1
        elif isinstance(event, events.Entered):
            yield Line(2 * depth - 1, Tone.STEP, heading(site), site.about.cites)
        elif isinstance(event, events.Returned):
            depth -= 1
            signature = schema.signatures.get(site.routine)
            if depth and signature and signature.result is not Plain.NOTHING and signature.form is not Form.MENU:
                yield Line(
                    2 * depth, Tone.DETAIL, f"{site.about.title or site.routine} gives {option_word(event.result)}"
                )
        else:
            yield from (attrs.evolve(line, depth=line.depth + 2 * depth) for line in _lines(event))


def nesting(recorded: Iterable[events.Event]) -> int:
    """How many more flowcharts are in progress after these events than before."""
    return sum(isinstance(event, events.Called) - isinstance(event, events.Returned) for event in recorded)


def _lines(event: events.Event) -> Iterator[Line]:
    site = event.site
    name = site.about.title or site.routine
    match event:
        case events.Answered():
            yield Line(0, Tone.ANSWER, _answered(event), site.about.cites * isinstance(event.pause, pauses.Fact))
        case events.Modified(_, _, lines, total):
            yield Line(0, Tone.DETAIL, f"{name}: {_signed(total) if lines else 'none'}", site.about.cites)
            for line, amount in lines:
                yield Line(1, Tone.DETAIL, f"{_signed(amount)} {line.about.title}", line.about.cites)
        case events.LookedUp(_, arguments, row, column, value):
            keys = ", ".join(f"{key} = {option_word(argument)}" for key, argument in arguments)
            read = f"row {row}" + f", column {column}" * bool(column)
            yield Line(0, Tone.DETAIL, f"{name} ({keys}): {read} → {option_word(value)}", site.about.cites)
        case events.Judged(_, _, prompt, value, given):
            how = "as given" if given else "worked out from the scenario"
            yield Line(0, Tone.DETAIL, f"{prompt} {option_word(value)} ({how})", site.about.cites)
        case events.Shifted(_, start, by, end):
            yield Line(0, Tone.DETAIL, f"{start} shifted {_signed(by)} → {end}")
        case events.Said(_, text, to):
            yield Line(0, Tone.SAID, f"(to {to}) {text}" if to else text)
        case events.Made(_, unit, kind):
            yield Line(0, Tone.CHANGE, f"{unit} is a new {kind}")
        case events.Changed(_, cell, old, new, False):
            yield Line(0, Tone.CHANGE, change_text(cell, old, new))
        case events.Refused(_, refusal):
            yield Line(0, Tone.REFUSAL, f"refused: {refusal.reason}", site.about.cites)


def _answered(event: events.Answered) -> str:
    answer: Any = event.answer
    match event.pause:
        case pauses.Roll() as roll if only_total(roll, answer):
            return f"{roll}: {answer[0]} (only the total was given)"
        case pauses.Roll(pool=False) as roll if len(answer) > 1:
            return f"{roll}: {' + '.join(map(str, answer))} = {sum(answer)}"
        case pauses.Roll() as roll:
            return f"{roll}: {to_text(roll.value_of(answer))}"
        case pauses.Draw(_, source):
            return f"drawn from {source}: {to_text(answer)}"
        case pauses.Manual(_, prompt, Plain.NOTHING):
            return f"by hand: {prompt}"
        case pauses.Fact(_, _, prompt) | pauses.Manual(_, prompt):
            return f"{prompt} {option_word(answer)}{' (assumed)' if event.assumed else ''}"
        case choice:
            side = f"{choice.side}: " if choice.side else ""
            return f"{side}{choice.prompt} {option_word(answer)}" + " (the only option)" * event.forced
