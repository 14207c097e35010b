"""Picks which of the owner's pictures a counter or a marker shows. A page asks for one by its key, never by a path."""

from collections.abc import Mapping
from typing import Any

from rulesdsl.book.schema import Schema, Slot
from rulesdsl.kernel.setup import FLIPPERS, Art, ArtFile, Setup
from rulesdsl.kernel.values import Value
from rulesdsl.wording.voice import UNKNOWN


def art_files(setup: Setup) -> dict[str, ArtFile]:
    return {_key(subject, at): file for subject, art in setup.art.items() for at, file in enumerate(art.files)}


def unit_art(schema: Schema, setup: Setup, known: Mapping[str, Any]) -> str | None:
    """`known` is the unit as its viewer sees it. Art could give away a field that is hidden, so then there is none."""
    subject = next((each for each in (known["id"], *schema.lineage(known["kind"])) if each in setup.art), None)
    if subject is None:
        return None
    art, slots = setup.art[subject], schema.kinds[known["kind"]].slots
    if any(_is_hidden(known.get(name)) for name, slot in slots.items() if slot.kind and not slot.marker):
        return None
    if art.values is not None:
        return _by_value(subject, art, known.get(art.field or "", UNKNOWN))
    turns = next((known[name] for name in FLIPPERS if name in known), 0) if len(art.files) > 1 else 0
    if not art.files or _is_hidden(turns):
        return None
    return _key(subject, min(max(turns, 0), len(art.files) - 1) if isinstance(turns, int) else 0)


def marker_art(setup: Setup, slot: Slot, value: Value) -> str | None:
    art = setup.art.get(slot.key)
    if art is None or _is_hidden(value):
        return None
    if art.values is not None:
        return _by_value(slot.key, art, value)
    return None if value is False or value is None else _key(slot.key, 0)


def _is_hidden(value: Any) -> bool:
    return any(map(_is_hidden, value)) if isinstance(value, tuple) else bool(value == UNKNOWN)


def _by_value(subject: str, art: Art, value: Value) -> str | None:
    return _key(subject, art.values.index(value)) if art.values and value in art.values else None


def _key(subject: str, face: int) -> str:
    return f"{subject}/{face:d}"
