"""What a page writes beside counters, hexes, markers and tracks: one way for each reader."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import attrs

from rulesdsl.book.schema import Slot
from rulesdsl.book.types import Plain, Type
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.kernel.values import Value
from rulesdsl.play.telling.status import Known, StatusTeller
from rulesdsl.play.views.position import notable_fields
from rulesdsl.render.appearance import marker_by_name
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import UNKNOWN, Voice, capitalised, spaced


@attrs.frozen
class Detail:
    """One of a unit's fields."""

    label: str
    value: str  # empty, if the label says it all
    notable: bool


class Captions(Protocol):
    def unit(self, unit: str) -> str: ...

    def kind(self, kind: str) -> str: ...

    def value(self, value: Value, type_: Type) -> str: ...

    def slot(self, slot: Slot, kind: str | None = None) -> str: ...

    def marker(self, slot: Slot, value: Value, kind: str | None = None) -> str: ...

    def tag(self, text: str) -> str:
        """One that a rulebook's look puts on a counter."""

    def shows(self, slot: Slot, kind: str | None = None) -> bool: ...

    def lists(self, kind: str) -> bool: ...

    def details(self, known: Known) -> Sequence[Detail]: ...


def captions_for(base: BaseWorld, voice: Voice | None) -> Captions:
    return PlayersCaptions(StatusTeller(voice, base)) if voice else AuthorsCaptions(base)


def _fields(base: BaseWorld, known: Known) -> Iterator[tuple[Slot, Value, bool]]:
    """Each with whether it is notable. A marker that is not is left out."""
    notable = notable_fields(base, known)
    for name, slot in base.schema.shown_slots(known["kind"]).items():
        if name in known and slot.kind and (name in notable or not slot.marker):
            yield slot, known[name], name in notable


@attrs.frozen
class AuthorsCaptions:
    base: BaseWorld

    def unit(self, unit: str) -> str:
        return unit

    def kind(self, kind: str) -> str:
        return kind

    def value(self, value: Value, type_: Type) -> str:
        return option_word(value)

    def slot(self, slot: Slot, kind: str | None = None) -> str:
        return spaced(slot.name)

    def marker(self, slot: Slot, value: Value, kind: str | None = None) -> str:
        return marker_by_name(slot, value)

    def tag(self, text: str) -> str:
        return text

    def shows(self, slot: Slot, kind: str | None = None) -> bool:
        return True

    def lists(self, kind: str) -> bool:
        return True

    def details(self, known: Known) -> list[Detail]:
        fields = _fields(self.base, known)
        return [Detail(self.slot(slot), option_word(value), notable) for slot, value, notable in fields]


@attrs.frozen
class PlayersCaptions:
    """Bookkeeping is left out."""

    status: StatusTeller

    def unit(self, unit: str) -> str:
        return capitalised(self.status.voice.unit(unit))

    def kind(self, kind: str) -> str:
        return self.status.voice.kind(kind)

    def value(self, value: Value, type_: Type) -> str:
        return self.status.voice.value(value, type_)

    def slot(self, slot: Slot, kind: str | None = None) -> str:
        return capitalised(self.status.voice.noun(slot, kind))

    def marker(self, slot: Slot, value: Value, kind: str | None = None) -> str:
        return self.status.setting(slot, value, kind)

    def tag(self, text: str) -> str:
        return spaced(self.status.voice.value(text, Plain.TEXT))

    def shows(self, slot: Slot, kind: str | None = None) -> bool:
        return self.status.is_shown(slot, kind)

    def lists(self, kind: str) -> bool:
        schema = self.status.base.schema
        said = map(schema.vocabulary.hides, schema.lineage(kind))
        return not next((each for each in said if each is not None), False)

    def details(self, known: Known) -> list[Detail]:
        """What is false, empty or as the rules would have it if nobody said goes unsaid, unless that is news."""
        base, kind = self.status.base, known["kind"]

        def is_usual(slot: Slot, value: Value) -> bool:
            return value is False or value in (None, (), "", base.declared_start((slot.key, known["id"]), kind))

        return [
            self._detail(slot, value, kind, notable)
            for slot, value, notable in _fields(base, known)
            if self.shows(slot, kind) and (notable or not is_usual(slot, value))
        ]

    def _detail(self, slot: Slot, value: Value, kind: str, notable: bool) -> Detail:
        voice = self.status.voice
        if isinstance(value, bool):
            return Detail(capitalised(self.marker(slot, value, kind)), "", notable)
        said = voice.say(Phrase.UNSEEN) if value == UNKNOWN else voice.value(value, slot.type)
        return Detail(self.slot(slot, kind), said, notable)
