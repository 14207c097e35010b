"""What a line of play pays, by the rulebook's `costs` words. Without them, it goes by the numbers that change."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book.schema import Slot
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Changed
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Home
from rulesdsl.kernel.world import SIDE, owner_kind, peek
from rulesdsl.play.previews.imagination import Line, is_expiry
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.changes import Change, Notice, notice_of, setting_of
from rulesdsl.play.telling.sayer import Sayer
from rulesdsl.wording.preview_phrases import PreviewPhrase as P
from rulesdsl.wording.voice import figure, signed


def gap(one: Number, other: Number) -> Number:
    return max(one - other, other - one)


@attrs.frozen
class Payment:
    cell: Cell
    old: Number
    new: Number
    line: Line
    place: int  # among its events

    @property
    def amount(self) -> Number:
        return gap(self.old, self.new)

    def world(self) -> RunWorld:
        """As it was just after. By the end of its line, what it was paid from may have been reset."""
        world = RunWorld(self.line.world.base, self.line.world)
        for event in reversed(self.line.events[self.place + 1 :]):
            if type(event) is Changed:
                world[event.cell] = event.old
        return world


class Tariff:
    """Mutable: it remembers which changes are payments."""

    def __init__(self, sayer: Sayer, side: str | None) -> None:
        self._sayer, self._schema, self._side = sayer, sayer.program.schema, side
        self.is_worded = any(clause.verb is Verb.COSTS for clause in self._schema.vocabulary.clauses)
        self._known: dict[tuple[Cell, Number, Number], bool] = {}

    def payments(self, lines: Sequence[Line], unit: str | None = None) -> list[Payment]:
        """Each cell once, with all that was paid from it. Given a `unit`, what its companions pay is left out."""
        found: dict[Cell, Payment] = {}
        for payment in (each for line in lines for each in self._paid_in(line)):
            if earlier := found.get(payment.cell):
                payment = attrs.evolve(payment, old=payment.old - (earlier.new - earlier.old))
            found[payment.cell] = payment
        return [it for (key, owner), it in found.items() if owner == unit or (key, unit) not in found]

    def price(self, lines: Sequence[Line], unit: str | None = None) -> Number:
        """For telling the cheaper of two ways."""
        return sum(each.amount for each in self.payments(lines, unit))

    def told(self, payments: Sequence[Payment]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self._told, payments))))

    def purse(self, world: RunWorld) -> tuple[str, ...]:
        """The numbers that have `costs` words: the side's own, and then those of each of its records."""
        voice = self._sayer.voice

        def held(slots: Iterable[Slot], owner: str | None, kind: str | None) -> str:
            values = ((each, peek(world, (each.key, owner))) for each in slots if self._has_cost_words(each, kind))
            return voice.series(
                f"{voice.noun(slot, kind)} {figure(it)}" for slot, it in values if isinstance(it, Number)
            )

        found = [held((it for it in self._schema.states.values() if it.per == self._schema.sides), self._side, None)]
        for unit, kind in units_of(world).items():
            record = self._schema.kinds[kind]
            if not record.placed and peek(world, (SIDE, unit)) == self._side:
                points = held(record.slots.values(), unit, kind)
                found.append(points and voice.topic(voice.unit(unit), points))
        return tuple(filter(None, found))

    def _has_cost_words(self, slot: Slot, kind: str | None) -> bool:
        return any(self._schema.vocabulary.sayings(each, Verb.COSTS) for each in self._schema.subjects_of(slot, kind))

    def plainly(self, name: str, old: Number, new: Number) -> str:
        if new < old:
            return self._sayer.voice.say(P.USES_UP, name=name, amount=figure(old - new), value=figure(new))
        return self._sayer.voice.say(P.ADDS, name=name, change=signed(new - old))

    def _told(self, payment: Payment) -> str:
        slot, kind = self._slot(payment.cell, payment.line.world)
        assert slot is not None
        worded = self._worded(payment, slot, kind)
        return self.plainly(self._sayer.voice.noun(slot, kind), payment.old, payment.new) if worded is None else worded

    def _worded(self, payment: Payment, slot: Slot, kind: str | None) -> str | None:
        setting = setting_of(Change(payment.cell, payment.old, payment.new, payment.world))
        return self._sayer.say(self._schema.subjects_of(slot, kind), Verb.COSTS, setting)

    def _paid_in(self, line: Line) -> Iterator[Payment]:
        for place, event in enumerate(line.events):
            if type(event) is not Changed or event.quiet or is_expiry(event):
                continue
            old, new = event.old, event.new
            if isinstance(old, Number) and isinstance(new, Number) and not isinstance(new, bool):
                payment, key = Payment(event.cell, old, new, line, place), (event.cell, old, new)
                if key not in self._known:
                    self._known[key] = self._is_a_cost(payment)
                if self._known[key]:
                    yield payment

    def _is_a_cost(self, payment: Payment) -> bool:
        slot, kind = self._slot(payment.cell, payment.line.world)
        if slot is None:
            return False
        owner = peek(payment.line.world, (SIDE, payment.cell[1])) if kind else payment.cell[1]
        if owner != self._side and owner in self._schema.sides.members:
            return False
        if self._has_cost_words(slot, kind):
            return bool(self._worded(payment, slot, kind))
        if owner != self._side and (self.is_worded or slot.home is not Home.STATE):
            return False
        if self.is_worded:
            return payment.new < payment.old and notice_of(self._schema, slot, kind) is Notice.TOLD and not slot.marker
        is_tally = slot.marker or slot.until is not None
        return payment.new < payment.old if not is_tally else payment.new != 0 or not slot.marker

    def _slot(self, cell: Cell, world: RunWorld) -> tuple[Slot | None, str | None]:
        kind = owner_kind(world, cell)
        return self._schema.slot_at(cell, kind), kind
