"""The position as it stands, in words: units, hexes and the state. Bookkeeping is left out."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.book.schema import Slot
from rulesdsl.book.types import Plain
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.kernel.values import Value
from rulesdsl.play.telling.changes import Notice, notice_of
from rulesdsl.play.views.position import notable_fields
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised

Known = Mapping[str, Any]  # a unit, as `views.position` gives it


@attrs.frozen
class StatusTeller:
    voice: Voice
    base: BaseWorld

    def unit(self, known: Known) -> str:
        """Where it is, and what is worth knowing of it."""
        return self.voice.series([self.place(known), *self.notable(known)])

    def place(self, known: Known) -> str:
        """A record has none."""
        if known["removed"]:
            return self.voice.say(Phrase.OUT_OF_PLAY)
        if "hex" not in known:
            return ""
        return self.voice.hex(known["hex"]) if known["hex"] else self.voice.say(Phrase.OFF_MAP)

    def notable(self, known: Known) -> list[str]:
        """Its markers, what has changed since the start, and a record's numbers."""
        return self.fields(known["kind"], notable_fields(self.base, known), denials=True)

    def card(self, known: Known) -> list[str]:
        """All that is known of it, but for what is as the rules would have it if nobody said."""
        kind, slots = known["kind"], self.base.schema.shown_slots(known["kind"])
        starts = {
            name: self.base.declared_start((slots[name].key, known["id"]), kind) for name in known if name in slots
        }
        return self.fields(kind, {name: known[name] for name, start in starts.items() if known[name] != start})

    def fields(self, kind: str, values: Known, denials: bool = False) -> list[str]:
        """Without `denials`, what is false, none or empty goes unsaid."""
        slots = self.base.schema.shown_slots(kind)
        shown = ((slots[name], value) for name, value in values.items() if name in slots and slots[name].kind)
        return [
            self.setting(slot, value, kind)
            for slot, value in shown
            if self.is_shown(slot, kind) and (denials or not (value is False or value in (None, ())))
        ]

    def setting(self, slot: Slot, value: Value, kind: str | None = None) -> str:
        voice, name = self.voice, self.voice.noun(slot, kind)
        if isinstance(value, bool):
            return name if value else voice.say(Phrase.KEY_DENIED, name=name)
        said = voice.value(value, slot.type)
        return voice.say(Phrase.KEY, name=name, value=said) if isinstance(value, int) else voice.topic(name, said)

    def is_shown(self, slot: Slot, kind: str | None = None) -> bool:
        return notice_of(self.base.schema, slot, kind) is Notice.TOLD

    def hex(self, label: str, markers: Mapping[str, Mapping[str, Value]], units: Mapping[str, Known]) -> str:
        """Its terrain, its markers and who is in it."""
        voice, board, schema = self.voice, self.base.setup.board, self.base.schema
        if board is None or label not in board:
            return ""
        terrains = [*([board.terrain(label)] if board.default_terrain else []), *board.features(label)]
        parts = [self.terrain(each) for each in terrains]
        if height := board.elevation(label):
            parts.append(voice.say(Phrase.ELEVATION, height=voice.value(height, Plain.INT)))
        marked = ((schema.hex_markers.get(name), places[label]) for name, places in markers.items() if label in places)
        parts += [self.setting(slot, value) for slot, value in marked if slot and self.is_shown(slot)]
        return voice.series([*parts, *(voice.unit(unit) for unit, known in units.items() if known.get("hex") == label)])

    def terrain(self, name: str) -> str:
        chart = self.base.schema.terrain
        return self.voice.value(name, chart.type if chart else Plain.UNKNOWN)

    def state(self, values: Known) -> Iterator[tuple[str, str]]:
        """Each name, and its value, unless that is empty."""
        voice = self.voice
        for name, held in values.items():
            slot = self.base.schema.states[name]
            if not self.is_shown(slot):
                continue
            noun = capitalised(voice.noun(slot))
            for member, value in held.items() if isinstance(held, dict) else [("", held)]:
                if value in (None, ()):
                    continue
                whose = voice.member(slot.per, member) if slot.per else ""
                yield voice.aside(noun, whose), voice.value(value, slot.type)

    def markers(self, markers: Mapping[str, Mapping[str, Value]]) -> Iterator[tuple[str, str]]:
        """Each hex or hexside that has one, and what it has."""
        schema = self.base.schema
        for name, places in markers.items():
            slot, type_ = (
                (schema.hex_markers[name], Plain.HEX)
                if name in schema.hex_markers
                else (schema.hexside_markers[name], Plain.HEXSIDE)
            )
            for place, value in places.items() if self.is_shown(slot) else ():
                yield capitalised(self.voice.value(place, type_)), self.setting(slot, value)
