"""Changes to the position in words: what has happened, and what to do to the counters."""

import collections
import enum
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import Number, simplest
from rulesdsl.book.schema import Form, Schema, Slot
from rulesdsl.book.types import KindType, ListOf, Plain
from rulesdsl.book.vocabulary import NEGATED, Verb
from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Home, Value, cell_home
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, Absent, owner_kind
from rulesdsl.play.telling.sayer import Sayer, Setting, World
from rulesdsl.wording.phrases import Phrase, Plural
from rulesdsl.wording.voice import UNKNOWN

_MOST_LISTED = 8


class Notice(enum.Enum):
    """How much of it a player gets."""

    TOLD = enum.auto()
    FOLDED = enum.auto()  # into the working
    HIDDEN = enum.auto()


def notice_of(schema: Schema, slot: Slot, kind: str | None) -> Notice:
    """Unless its words say otherwise, what lasts only for an action is folded, and so is what expires unnamed."""
    if (hides := schema.hides(slot, kind)) is not None:
        return Notice.HIDDEN if hides else Notice.TOLD
    subjects, vocabulary = schema.subjects_of(slot, kind), schema.vocabulary
    if not slot.until or any(vocabulary.sayings(each, verb) for each in subjects for verb in (Verb.CHANGES, Verb.SET)):
        return Notice.TOLD
    end = schema.signatures.get(slot.until)
    is_passing = (end and end.form in (Form.MENU, Form.ACTION)) or not (slot.about.title or slot.about.cites)
    return Notice.FOLDED if is_passing else Notice.TOLD


def is_bookkeeping(fact: Fact, world: RunWorld) -> bool:
    kind = owner_kind(world, fact.cell)
    slot = world.base.schema.slot_at(fact.cell, kind) if fact.arguments is None else None
    return slot is not None and notice_of(world.base.schema, slot, kind) is Notice.HIDDEN


def tacit_answer(fact: Fact, world: RunWorld) -> Value | Absent:
    """To bookkeeping, which a player cannot be expected to know, or to a field whose question is "".

    It is the declared start. A record that has none is its owner's own.
    """
    schema, kind = world.base.schema, owner_kind(world, fact.cell)
    slot = schema.slot_at(fact.cell, kind) if fact.arguments is None else None
    if slot is None:
        return ABSENT
    questions = (schema.vocabulary.text(each, Verb.ASKS) for each in schema.subjects_of(slot, kind))
    if next((each for each in questions if each is not None), None) != "":
        return fact.default if is_bookkeeping(fact, world) else ABSENT
    is_record = isinstance(fact.type, KindType) and not schema.kinds[fact.type.name].placed
    return fact.word if is_record and fact.default is ABSENT else fact.default


@attrs.frozen
class Change:
    cell: Cell
    old: Value | Absent
    new: Value
    world: World  # just after it
    is_new_unit: bool = False  # `cell` is then its `removed`, and `new` is its hex, if it has one

    @property
    def owner(self) -> str:
        return str(self.cell[1])


@attrs.frozen
class Move:
    """Of units that go together. An end is None off the map, and the start is ABSENT if nobody has said."""

    units: tuple[str, ...]
    start: Value | Absent
    end: Value


@attrs.frozen
class Plainly:
    """A change that has no words, to one owner or to several alike."""

    slot: Slot
    owners: tuple[str, ...]
    old: Value | Absent
    new: Value


def net(changes: Iterable[Change]) -> list[Change]:
    """Each cell once. What befalls a unit as it is made or removed goes without saying."""
    by_cell: dict[Cell, Change] = {}
    for change in changes:
        first = by_cell.get(change.cell)
        if first and first.is_new_unit:
            del by_cell[change.cell]  # it has come and gone
        else:
            by_cell[change.cell] = attrs.evolve(change, old=first.old) if first else change
    made = {each.owner for each in by_cell.values() if each.is_new_unit}
    gone = {each.owner for each in by_cell.values() if each.cell[0] == REMOVED and each.new is True}
    found = []
    for change in by_cell.values():
        if change.is_new_unit:
            placed = by_cell.get((HEX, change.owner))
            found.append(attrs.evolve(change, new=placed.new if placed else None, world=(placed or change).world))
        elif cell_home(change.cell) == Home.UNIT and change.cell[0] != REMOVED and change.owner in made | gone:
            continue
        elif change.old != change.new and not (
            change.cell[0] == REMOVED and not change.new and _is_placed(change, by_cell)
        ):
            found.append(change)
    return found


def _is_placed(change: Change, changes: dict[Cell, Change]) -> bool:
    return (HEX, change.owner) in changes


@attrs.frozen
class ChangeTeller:
    sayer: Sayer

    def notice(self, change: Change) -> Notice:
        slot, _ = self._slot(change)
        return notice_of(self.sayer.program.schema, slot, self._kind(change)) if slot else Notice.HIDDEN

    def is_shown(self, change: Change) -> bool:
        """Its words say so outright, so that even its expiry is told."""
        return any(self.sayer.program.schema.vocabulary.hides(each) is False for each in self._slot(change)[1])

    def is_counted(self, change: Change) -> bool:
        """Its words say by how much it changes, so that they are as true of several changes as of one."""
        vocabulary, subjects = self.sayer.program.schema.vocabulary, self._slot(change)[1]
        return any("change" in it.holes for each in subjects for it in vocabulary.sayings(each, Verb.CHANGES))

    def added_up(self, first: Change, second: Change) -> tuple[Change, str] | None:
        """Two changes of one number in the same direction, as one."""
        old, between, new = first.old, first.new, second.new
        if first.cell != second.cell or between != second.old or not self.is_counted(first):
            return None
        if not (isinstance(old, Number) and isinstance(between, Number) and isinstance(new, Number)):
            return None
        whole = attrs.evolve(second, old=old)
        told = self._happening(whole) if (between - old) * (new - between) > 0 else ""
        return (whole, told) if told and isinstance(told, str) else None

    def happenings(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Move | str]]:
        """Each with the first change that it tells of. Moves are left as data, since several may be told as one."""
        for first, told in _together([(each, self._happening(each)) for each in changes]):
            if isinstance(told, Plainly):
                yield first, self._plainly(first, told)
            elif told:
                yield first, told

    def _happening(self, change: Change) -> Move | Plainly | str:
        voice, (slot, subjects) = self.sayer.voice, self._slot(change)
        if change.is_new_unit:
            phrase = Phrase.IS_PLACED if change.new else Phrase.COMES_INTO_PLAY
            return voice.say(phrase, unit=voice.unit(change.owner), hex=voice.value(change.new, Plain.HEX))
        setting = setting_of(change)
        worded = self.sayer.say(subjects, Verb.CHANGES, setting)
        if worded and change.new is False and change.old is ABSENT:  # it cannot lose what it may never have had
            worded = None
        if worded is None and isinstance(change.new, bool):
            worded = self.sayer.say(subjects, Verb.HOLDS, setting, "" if change.new else NEGATED)
        if worded is not None or slot is None:
            return worded or ""
        if slot.key == HEX:
            return Move((change.owner,), change.old, change.new)
        if slot.key == REMOVED:
            return voice.say(Phrase.IS_REMOVED if change.new else Phrase.BACK_IN_PLAY, unit=voice.unit(change.owner))
        return Plainly(slot, (change.owner,), change.old, change.new)

    def move(self, move: Move) -> str:
        voice = self.sayer.voice
        if move.end is None:
            phrase = Plural.LEAVES_MAP
        elif move.start is None or move.start is ABSENT:
            phrase = Plural.ENTERS_MAP if move.start is None else Plural.MOVES_TO
        else:
            phrase = Plural.MOVES_AND_RETURNS if move.start == move.end else Plural.MOVES
        start, end = (voice.value(None if each is ABSENT else each, Plain.HEX) for each in (move.start, move.end))
        return voice.counted(phrase, len(move.units), units=self._units(move), start=start, end=end)

    def told(self, happening: Move | str) -> str:
        return self.move(happening) if isinstance(happening, Move) else happening

    def instructions(self, changes: Sequence[Change]) -> Iterator[str]:
        """What to do to the counters."""
        for first, told in _together([(each, self._instruction(each)) for each in changes]):
            if isinstance(told, Plainly):
                yield self._to_mark(first, told)
            elif told:
                yield self._to_move(told) if isinstance(told, Move) else told

    def restoration(self, change: Change) -> str:
        """How to take back a change of something whose earlier value nobody has said."""
        voice, (slot, _) = self.sayer.voice, self._slot(change)
        assert slot is not None
        who = self._owners(Plainly(slot, (change.owner,), change.old, change.new))
        return voice.say(Phrase.RESTORED, cell=voice.topic(who, voice.noun(slot, self._kind(change))))

    def _to_mark(self, change: Change, plainly: Plainly) -> str:
        voice, slot = self.sayer.voice, plainly.slot
        if not isinstance(change.new, bool) or slot.home is Home.STATE:
            return voice.say(Phrase.DO_NOTE, change=self._plainly(change, plainly))
        who, what = self._owners(plainly), voice.noun(slot, self._kind(change))
        return voice.say(Phrase.DO_MARK if change.new else Phrase.DO_UNMARK, who=who, what=what)

    def _to_move(self, move: Move) -> str:
        voice = self.sayer.voice
        phrase = Phrase.DO_LIFT if move.end is None else Phrase.DO_PLACE if move.start is None else Phrase.DO_MOVE
        return voice.say(phrase, units=self._units(move), hex=voice.value(move.end, Plain.HEX))

    def _instruction(self, change: Change) -> Move | Plainly | str:
        voice, (slot, subjects) = self.sayer.voice, self._slot(change)
        if change.is_new_unit:
            unit = voice.unit(change.owner)
            return Move((change.owner,), None, change.new) if change.new else voice.say(Phrase.DO_BRING, unit=unit)
        is_blank = change.new in (None, 0, ())
        for verb in (Verb.CLEARED,) if change.new is False else (Verb.CLEARED, Verb.SET) if is_blank else (Verb.SET,):
            if (worded := self.sayer.say(subjects, verb, setting_of(change))) is not None:
                return worded
        if slot is None:
            return ""
        if slot.key == HEX:
            return Move((change.owner,), change.old, change.new)
        if slot.key == REMOVED:
            return voice.say(Phrase.DO_REMOVE if change.new else Phrase.DO_BRING, unit=voice.unit(change.owner))
        return Plainly(slot, (change.owner,), change.old, change.new)

    def _plainly(self, change: Change, plainly: Plainly) -> str:
        voice, slot, old, new = self.sayer.voice, plainly.slot, plainly.old, plainly.new
        who, what = self._owners(plainly), voice.noun(slot, self._kind(change))
        if new is False and old is ABSENT:  # it may never have been so
            return voice.topic(who, voice.say(Phrase.KEY_DENIED, name=what))
        if isinstance(new, bool):
            return voice.topic(who, what if new else voice.say(Phrase.NO_LONGER, what=what))
        if new is None or (new == () and not (isinstance(old, tuple) and len(old) == 1)):
            how = voice.say(Phrase.CLEARED)
        elif isinstance(old, tuple) and isinstance(new, tuple) and old:
            how = self._list_change(old, new, slot)
        elif old is ABSENT or old in (None, (), UNKNOWN):
            how = voice.say(Phrase.NOW, new=self._briefly(new, slot))
        else:
            how = voice.say(Phrase.NOW_AND_WAS, new=voice.value(new, slot.type), old=voice.value(old, slot.type))
        return voice.topic(who, voice.say(Phrase.KEY, name=what, value=how))

    def _list_change(self, old: tuple[Value, ...], new: tuple[Value, ...], slot: Slot) -> str:
        voice, gained, lost = self.sayer.voice, _beyond(new, old), _beyond(old, new)
        parts = [voice.say(Phrase.NOW_WITH, gained=self._briefly(gained, slot))] if gained else []
        parts += [voice.say(Phrase.NOW_WITHOUT, lost=self._briefly(lost, slot))] if lost else []
        return voice.clauses(parts) or voice.say(Phrase.SHUFFLED)

    def _briefly(self, value: Value, slot: Slot) -> str:
        voice = self.sayer.voice
        if (
            not (isinstance(slot.type, ListOf) and isinstance(value, tuple) and len(value) > _MOST_LISTED)
            or UNKNOWN in value
        ):
            return voice.value(value, slot.type)
        first = [voice.value(each, slot.type.item) for each in value[: _MOST_LISTED - 2]]
        return voice.series([*first, voice.say(Phrase.AND_MORE, count=len(value) - len(first))])

    def _units(self, move: Move) -> str:
        return self.sayer.voice.listed(map(self.sayer.voice.unit, move.units))

    def _owners(self, plainly: Plainly) -> str:
        slot, places = plainly.slot, {Home.HEX: Plain.HEX, Home.HEXSIDE: Plain.HEXSIDE}
        type_ = slot.per if slot.home is Home.STATE else places.get(slot.home) or KindType("")
        return self.sayer.voice.value(plainly.owners, ListOf(type_)) if type_ else ""

    def _kind(self, change: Change) -> str | None:
        return change.world()[KIND, change.owner] if cell_home(change.cell) == Home.UNIT else None

    def _slot(self, change: Change) -> tuple[Slot | None, list[str]]:
        schema, kind = self.sayer.program.schema, self._kind(change)
        slot = schema.slot_at(change.cell, kind)
        return slot, schema.subjects_of(slot, kind) if slot else []


def _together(told: Iterable[tuple[Change, Move | Plainly | str]]) -> list[tuple[Change, Move | Plainly | str]]:
    """Units that make the same move are told of at once, and so are the owners of the same plain change."""
    groups: dict[object, tuple[Change, Move | Plainly | str]] = {}
    for change, each in told:
        if isinstance(each, str):
            groups[change.cell] = change, each
            continue
        key = (each.start, each.end) if isinstance(each, Move) else (each.slot.key, each.old, each.new)
        first, earlier = groups.setdefault(key, (change, each))
        if isinstance(earlier, Move) and first is not change:
            groups[key] = first, attrs.evolve(earlier, units=(*earlier.units, change.owner))
        elif isinstance(earlier, Plainly) and first is not change:
            groups[key] = first, attrs.evolve(earlier, owners=(*earlier.owners, change.owner))
    return list(groups.values())


def _beyond(items: tuple[Value, ...], others: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple((collections.Counter(items) - collections.Counter(others)).elements())


def setting_of(change: Change) -> Setting:
    old, new = change.old, change.new
    setting = Setting({"it": change.cell[1], "value": new, "old": old}, change.world)
    if isinstance(old, tuple) and isinstance(new, tuple):
        return setting.knowing(gained=_beyond(new, old), lost=_beyond(old, new))
    if isinstance(old, int | Fraction) and isinstance(new, int | Fraction):
        return setting.knowing(change=simplest(abs(Fraction(new - old))))
    return setting
