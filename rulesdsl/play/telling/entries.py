"""The entries of a log, and their tidying: moves are joined, working is folded, and empty headings are dropped."""

import enum
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.engine.events import Entered, Event
from rulesdsl.kernel.world import REMOVED
from rulesdsl.play.telling.changes import Change, ChangeTeller, Move
from rulesdsl.play.telling.mentions import Mention, untagged


class Tone(enum.Enum):
    HEADING = enum.auto()
    STEP = enum.auto()
    DEED = enum.auto()  # who does what
    TALLY = enum.auto()  # modifiers, added up
    ROLL = enum.auto()
    MOVE = enum.auto()
    CHANGE = enum.auto()
    RESULT = enum.auto()
    SAID = enum.auto()
    REFUSAL = enum.auto()
    NOTE = enum.auto()  # working that has not been folded


@attrs.frozen
class Note:
    """A line of working."""

    text: str
    cites: tuple[str, ...] = ()
    event: Event | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Entry:
    text: str  # while it is being arranged, empty for a deed that has been told already
    tone: Tone
    cites: tuple[str, ...] = ()
    working: tuple[Note, ...] = ()
    depth: int = 0
    moment: int = attrs.field(default=0, eq=False)  # of the session, at which it began
    event: Event | None = attrs.field(default=None, eq=False)  # that it tells of
    move: Move | None = None
    change: Change | None = attrs.field(default=None, eq=False)
    beneath: "tuple[Entry, ...]" = ()  # until it is arranged
    mentions: tuple[Mention, ...] = attrs.field(default=(), eq=False)


def with_mentions(entry: Entry) -> Entry:
    """Of one that was told by a `tagging` voice."""
    text, mentions = untagged(entry.text)
    working = tuple(attrs.evolve(each, text=untagged(each.text)[0]) for each in entry.working)
    return attrs.evolve(entry, text=text, mentions=mentions, working=working)


def folded(entry: Entry) -> Entry:
    return attrs.evolve(entry, tone=Tone.NOTE)


def under_its_move(entries: list[Entry], teller: ChangeTeller) -> list[Entry]:
    """Those of one action. If all its moves are the legs of one, that comes first, with all else beneath it."""
    legs = [each for each in entries if each.tone is Tone.MOVE]
    whole = legs[0] if legs else None
    for leg in legs[1:]:
        whole = whole and _joined(whole, leg, teller)
    if whole is None or len(legs) == len(entries):
        return entries
    return [attrs.evolve(whole, beneath=(*whole.beneath, *(each for each in entries if each.tone is not Tone.MOVE)))]


def arranged(entries: Sequence[Entry], teller: ChangeTeller, unfolded: bool) -> list[Entry]:
    """In the order that they are read, each with its depth."""
    if unfolded:
        return list(_without_repeats(_flat(entries, 0)))
    told, _ = _folded(entries, teller, has_head=False)
    return _without_empty_headings(_flat(told, 0))


def _flat(entries: Iterable[Entry], depth: int) -> Iterator[Entry]:
    for entry in entries:
        if entry.text:
            yield attrs.evolve(entry, depth=depth, beneath=())
        yield from _flat(entry.beneath, depth + 1)


def _without_repeats(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A fact is told once, however often it is read, until something else happens."""
    told: set[str] = set()
    for entry in entries:
        if entry.tone is not Tone.NOTE:
            told.clear()
        elif entry.text in told:
            continue
        told.add(entry.text)
        yield entry


def _folded(entries: Sequence[Entry], teller: ChangeTeller, has_head: bool) -> tuple[list[Entry], list[Note]]:
    """Working goes with what it leads to; what leads to nothing goes to the head, or else to the entry before it."""
    told: list[Entry] = []
    notes: list[Note] = []
    for entry in entries:
        if entry.tone is Tone.NOTE:
            note = Note(entry.text, entry.cites, entry.event)
            if told and not notes and told[-1].tone is not Tone.HEADING and _leads_to(told[-1], entry):
                told[-1] = _with(told[-1], [note])
            else:
                notes.append(note)
        elif entry.tone is Tone.HEADING:
            told.append(entry)
            notes = notes if has_head else []
        else:
            beneath, own = _folded(entry.beneath, teller, has_head=True)
            entry = attrs.evolve(
                entry, beneath=tuple(beneath), working=tuple(dict.fromkeys([*notes, *entry.working, *own]))
            )
            notes = []
            if told and (joined := _joined(told[-1], entry, teller)):
                told[-1] = joined
            else:
                _add(told, entry, teller)
    if told and not has_head and told[-1].tone is not Tone.HEADING:
        told[-1] = _with(told[-1], notes)
    return told, notes


def _leads_to(entry: Entry, note: Entry) -> bool:
    """A roll has the working that comes of it, and the line of a step has that of the step."""
    return isinstance(entry.event, Entered) or (entry.tone is Tone.ROLL and note.moment == entry.moment)


def _add(told: list[Entry], entry: Entry, teller: ChangeTeller) -> None:
    """In a run of changes, steps lost one by one are told as one loss, and not at all if the unit is then removed."""
    for place in reversed(range(len(told))):
        earlier, change = told[place], entry.change
        if not (change and earlier.change and earlier.tone is entry.tone is Tone.CHANGE):
            break
        if whole := teller.added_up(earlier.change, change):
            entry = attrs.evolve(entry, change=whole[0], text=teller.sayer.voice.sentence(whole[1]))
        elif not (_removes(change, earlier.change) and teller.is_counted(earlier.change)):
            continue
        entry = _with(attrs.evolve(entry, working=told.pop(place).working), entry.working)
    told.append(entry)


def _removes(change: Change, earlier: Change) -> bool:
    return change.new is True and change.cell == (REMOVED, earlier.owner)


def _with(entry: Entry, notes: Iterable[Note]) -> Entry:
    return attrs.evolve(entry, working=tuple(dict.fromkeys([*entry.working, *notes])))


def _joined(first: Entry, second: Entry, teller: ChangeTeller) -> Entry | None:
    """Two legs of one move, or the moves of two units that go together."""
    one, two = first.move, second.move
    if not (one and two and first.tone is second.tone is Tone.MOVE):
        return None
    if one.units == two.units and one.end == two.start and one.end is not None:
        move = attrs.evolve(one, end=two.end)
    elif (one.start, one.end) == (two.start, two.end):
        move = attrs.evolve(one, units=tuple(dict.fromkeys([*one.units, *two.units])))
    else:
        return None
    text = teller.sayer.voice.sentence(teller.move(move))
    return _with(attrs.evolve(first, text=text, move=move, beneath=(*first.beneath, *second.beneath)), second.working)


def _without_empty_headings(entries: Iterable[Entry]) -> list[Entry]:
    """Nor is a heading repeated with no other between."""
    kept: list[Entry] = []
    waiting, last = None, ""
    for entry in entries:
        if entry.tone is Tone.HEADING:
            waiting = entry
            continue
        if waiting and waiting.text != last:
            kept.append(waiting)
            last = waiting.text
        kept.append(entry)
        waiting = None
    return [*kept, waiting] if waiting and waiting.text != last else kept


def entry_as_json(entry: Entry) -> dict[str, object]:
    working = [{"text": note.text, "cites": list(note.cites)} for note in entry.working]
    tone = entry.tone.name.lower()
    return {"text": entry.text, "kind": tone, "depth": entry.depth, "cites": list(entry.cites), "working": working}
