"""Gives a counter's fields their values: from the module where it states them, and otherwise a stand-in."""

import collections
import contextlib
import re
from collections.abc import Iterator

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.typography import loosely
from rulesdsl.book.schema import Kind, Schema, Slot, must_be_supplied
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, Maybe, Plain, Range, Type, is_whole, without_none
from rulesdsl.formats.imports.vassal.counters import Counter, Names
from rulesdsl.formats.imports.vassal.pieces import Piece
from rulesdsl.formats.typed_values import WordError, read_value
from rulesdsl.formats.yaml_patches import scalar
from rulesdsl.kernel.setup import FLIPPERS

# The usual figures of a counter, in the order printed, each with the words that modules and rulebooks have for it.
_FIGURES = (
    ("attack", "att", "af", "attackfactor", "attackstrength", "combat", "cf", "combatfactor", "strength"),
    ("defence", "defense", "def", "df", "defencefactor", "defensefactor", "combat", "cf", "combatfactor", "strength"),
    ("movement", "move", "ma", "mf", "mp", "movementallowance", "movementfactor", "speed", "allowance"),
)
_THREE = re.compile(r"(?<![\d/])(?<!\d-)(\d\d?)-(\d\d?)-(\d\d?)(?![\d/]|-\d)")
_TWO = re.compile(r"(\d\d?)-(\d\d?)")
_BACK = "back_"


class Valuer:
    """Mutable: it makes the `records` that units must refer to, and counts what was `read` and what `stands_in`."""

    def __init__(self, schema: Schema, kind: Kind, names: Names) -> None:
        self._schema, self._kind, self._names = schema, kind, names
        self._made: dict[tuple[str, str], str] = {}
        self._own = [each for each in kind.slots.values() if each.kind and not each.marker]
        self.records: list[dict[str, str]] = []
        self.read: collections.Counter[str] = collections.Counter()
        self.stands_in: collections.Counter[str] = collections.Counter()

    def fields(self, counter: Counter) -> dict[str, str]:
        """As YAML. Raises RulesError."""
        stated = dict(self._stated(counter.piece))
        self.read.update(stated.keys() - {"steps"})
        lacking = [each for each in must_be_supplied(self._kind) if each.name not in stated]
        self.stands_in.update(each.name for each in lacking)
        return stated | {each.name: self.stand_in(each, str(counter.side)) for each in lacking}

    def turned(self, face: int) -> dict[str, str]:
        """What makes a counter show that face, as far as the rules have a way."""
        for slot in (self._kind.slots[name] for name in FLIPPERS if name in self._kind.slots):
            if face and self._fits(text := str(face) if is_whole(slot.type) else "yes", slot.type):
                return {slot.name: text}
        return {}

    def stand_in(self, slot: Slot, side: str) -> str:
        """Raises RulesError."""
        match slot.type:
            case Maybe():
                return "none"
            case ListOf():
                return "[]"
            case Range(low, high):
                return str(min(max(1, low), high))
            case Faces(_, faces):
                return str(faces[0])
            case EnumType(_, members):
                return scalar(side if slot.type == self._schema.sides else members[0])
            case KindType(name):
                return scalar(self._record(self._schema.kinds[name], side))
            case Plain.INT | Plain.NUMBER | Plain.ODDS:
                return "1"
            case Plain.BOOL:
                return "no"
            case Plain.TEXT:
                return '""'
        message = f"`{slot.name}` must be given a {slot.type}, and a module has none to give"
        raise Code.BAD_VALUE.error(message, slot.about.span, fix="give it a start in the rulebook")

    def _record(self, kind: Kind, side: str) -> str:
        if (kind.name, side) not in self._made:
            id_ = self._made[kind.name, side] = self._names.new(f"{side} {kind.name}", "record")
            fields = {each.name: self.stand_in(each, side) for each in must_be_supplied(kind)}
            self.records.append({"id": scalar(id_), "kind": scalar(kind.name), "side": scalar(side), **fields})
        return self._made[kind.name, side]

    def _stated(self, piece: Piece) -> Iterator[tuple[str, str]]:
        properties = {loosely(key): value.strip() for key, value in piece.properties.items()}
        front = _figures(piece, 0) | properties
        back = _figures(piece, 1) if len(piece.faces) > 1 else {}
        for slot in self._own:
            known = back if slot.name.startswith(_BACK) else front
            name = loosely(slot.name.removeprefix(_BACK))
            words = [name, loosely(slot.about.title), *next((each for each in _FIGURES if name in each), ())]
            texts = [properties.get(loosely(slot.name), ""), *(known.get(word, "") for word in words if word)]
            texts += [str(len(piece.faces))] if slot.name == "steps" else []
            if text := next((each for each in texts if each and self._fits(each, slot.type)), None):
                yield slot.name, scalar(text)

    def _fits(self, text: str, type_: Type) -> bool:
        if without_none(type_) in (Plain.HEX, Plain.HEXSIDE) or isinstance(type_, ListOf):
            return False
        with contextlib.suppress(WordError):
            read_value(text, type_, self._schema, None, {})
            return True
        return False


def _figures(piece: Piece, face: int) -> dict[str, str]:
    """From `3-4-6` in any of its texts, or `3-6` as a whole label or property: in a name, that may be a regiment."""
    exact = [] if face else [*piece.labels, *piece.properties.values()]
    texts = [*exact, piece.face_names[face], *([] if face else [piece.name])]
    if three := next(filter(None, map(_THREE.search, texts)), None):
        return {words[0]: figure for words, figure in zip(_FIGURES, three.groups(), strict=True)}
    if two := next(filter(None, map(_TWO.fullmatch, exact)), None):
        return {words[0]: figure for words, figure in zip(_FIGURES, two.group(1, 1, 2), strict=True)}
    return {}
