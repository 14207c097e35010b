"""Reads a piece from its traits: its name, its properties, and what each of its faces shows."""

import html
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from rulesdsl.formats.imports.vassal.archive import MOST_DEPTH, Budget
from rulesdsl.formats.imports.vassal.pictures import Face, Lettering, Stamp
from rulesdsl.formats.imports.vassal.sequences import Fields, number, split, unnested

MOST_FACES = 12
_LONGEST = 200  # characters of a name, a property or a label
_READ = ("piece", "prototype", "mark", "PROP", "emb", "emb2", "label", "obs", "hide")
_FLIPS = re.compile(
    r"flip|step|reduc|loss|strength|\bback\b|\bside\b|reverse|turn over|retourn|umdreh|裏", re.IGNORECASE
)
_EDGES = {"l": -1, "t": -1, "r": 1, "b": 1}
_LONGEST_TRAIT = 20_000
_COST_OF_A_PIECE = 50  # in steps


class Trait(NamedTuple):
    type: Fields
    state: str


@attrs.frozen(kw_only=True)
class Piece:
    name: str
    slot: str  # the id of the slot that it came from; old versions have none
    faces: tuple[Face, ...]
    face_names: tuple[str, ...]  # what the module calls each, and its picture's name
    showing: int
    pictures: tuple[str, ...]  # those that are its own, whatever is laid over them
    labels: tuple[str, ...]
    properties: Mapping[str, str]
    prototypes: tuple[str, ...]  # all that it draws on
    own_prototypes: tuple[str, ...]
    can_hide: bool
    map: str
    at: tuple[int, int]


@attrs.frozen
class _Layer:
    pictures: Sequence[str]
    names: Sequence[str]
    words: str  # its name and its commands
    offset: tuple[int, int]
    level: int  # from 1; less if it is not shown
    is_optional: bool
    scale: float = 1

    def stamps(self, level: int) -> Face:
        name = self.pictures[level - 1] if 1 <= level <= len(self.pictures) else ""
        return (Stamp(name, *self.offset, scale=self.scale),) if name.strip() else ()


class PieceReader:
    """Mutable: it keeps each prototype once it is expanded."""

    def __init__(self, prototypes: Mapping[str, str], steps: Budget) -> None:
        self._definitions, self._steps = prototypes, steps
        self._expanded: dict[str, list[Trait]] = {}

    def read(self, command: str, name: str = "") -> Piece | None:
        """From `+/id/type/state`. None if that is no piece. `name` serves if it has none."""
        own = self._traits(command)
        if not own or own[-1].type[0] != "piece":
            return None
        *outer, basic = self._with_prototypes(own, 0)
        outer.reverse()
        name, state = _one_line(basic.type.at(4)) or _one_line(name), split(basic.state, ";")
        properties = {key: value[:_LONGEST] for trait in outer for key, value in _properties(trait)}
        known = {**properties, "BasicName": name, "pieceName": name, "PieceName": name}
        layers = {at: _layer(trait, known) for at, trait in enumerate(outer) if trait.type[0] in ("emb", "emb2")}
        lines = {at: it for at, trait in enumerate(outer) if trait.type[0] == "label" and (it := _label(trait, known))}
        base = basic.type.at(3).strip()
        flip = _flip_among(list(layers.values()), base)
        levels = list(range(0 if flip.is_optional else 1, len(flip.pictures) + 1))[:MOST_FACES] if flip else [0]

        def face(level: int) -> Face:
            parts: list[Stamp | Lettering] = [Stamp(base)] if base else []
            for at in sorted(layers.keys() | lines.keys()):
                layer = layers.get(at)
                parts += layer.stamps(level if layer is flip else layer.level) if layer else [lines[at]]
            return tuple(dict.fromkeys(reversed(parts)))[::-1]

        by_level = {level: face(level) for level in levels}
        faces = {each: level for level, each in reversed(by_level.items()) if each} or {(): 0}
        order = sorted(faces, key=faces.__getitem__)
        shown = by_level.get(max(flip.level, 0), ()) if flip else ()
        return Piece(
            name=name,
            slot=state.at(3),
            faces=tuple(order),
            face_names=tuple(_face_name(flip, faces[each], base) for each in order),
            showing=order.index(shown) if shown in order else 0,
            pictures=(base, *(flip.pictures[:MOST_FACES] if flip else ())),
            labels=tuple(line.text for line in lines.values()),
            properties=properties,
            prototypes=_prototypes(outer),
            own_prototypes=_prototypes(own),
            can_hide=any(trait.type[0] in ("obs", "hide") for trait in outer),
            map=state.at(0),
            at=(state.whole(1), state.whole(2)),
        )

    def _traits(self, command: str) -> list[Trait]:
        self._steps.spend(_COST_OF_A_PIECE + (command.count("\t") + command.count("/")) // 10)
        parts = split(command.strip("\n\r "), "/")
        types, states = unnested(parts.at(2)), Fields(unnested(parts.at(3)))
        read = (at for at, type_ in enumerate(types) if type_.partition(";")[0] in _READ)
        return [Trait(split(types[at][:_LONGEST_TRAIT], ";"), states.at(at)[:_LONGEST_TRAIT]) for at in read]

    def _with_prototypes(self, traits: Sequence[Trait], depth: int) -> list[Trait]:
        whole: list[Trait] = []
        for trait in traits:
            more = [trait, *(self._prototype(trait.type.at(1), depth) if trait.type[0] == "prototype" else ())]
            self._steps.spend(len(more) + sum(len(each.type.at(16)) + len(each.state) for each in more) // 50)
            whole += more
        return whole

    def _prototype(self, name: str, depth: int) -> list[Trait]:
        if name not in self._expanded and depth < MOST_DEPTH:
            self._expanded[name] = []  # which is what it holds of itself
            own = [each for each in self._traits(self._definitions.get(name, "")) if each.type[0] != "piece"]
            self._expanded[name] = self._with_prototypes(own, depth + 1)
        return self._expanded.get(name, [])


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text[:_LONGEST]).split())


def _prototypes(traits: Sequence[Trait]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(trait.type.at(1) for trait in traits if trait.type[0] == "prototype"))


def _properties(trait: Trait) -> Iterator[tuple[str, str]]:
    if trait.type[0] == "mark":
        yield from zip(split(trait.type.at(1), ","), split(trait.state, ","), strict=False)
    elif trait.type[0] == "PROP":
        yield trait.type.at(1), trait.state


def _layer(trait: Trait, properties: Mapping[str, str]) -> _Layer:
    fields, level = trait.type, split(trait.state, ";").whole(0, -1)
    if fields[0] == "emb":  # the first form, which ends with a `picture,name` for each level
        levels = [split(each, ",") for each in fields[9:]]
        words, offset = " ".join(map(fields.at, (2, 4, 6))), (fields.whole(7), fields.whole(8))
        is_optional = bool(split(fields.at(1), ";")[0])
        return _Layer([it[0] for it in levels], [it.at(1) for it in levels], words, offset, level, is_optional)
    is_optional = fields.at(26) == "false" if fields.whole(25) else bool(fields.at(3))
    if fields.at(22) == "true":  # its level follows a property
        value = Fields([properties.get(fields.at(23).strip("{}$ "), "")])
        level, is_optional = value.whole(0, fields.whole(24, 1)) - fields.whole(24, 1) + 1, False
    if condition := fields.at(32):  # it shows only while a property is true, or false
        holds = properties.get(condition, "") not in ("", "false", "0")
        level = level if holds == (fields.at(33) != "false") else -1
    words = " ".join(map(fields.at, (19, 1 if is_optional else 19, 4, 7, 23)))
    offset = fields.whole(14), fields.whole(15)
    pictures, names = split(fields.at(16), ","), split(fields.at(17), ",")
    return _Layer(pictures, names, words, offset, level, is_optional, abs(number(fields.at(31))) or 1)


def _flip_among(layers: Sequence[_Layer], base: str) -> _Layer | None:
    """The layer that turns the counter over: it says so, or has the counter's own picture, or one named after that."""
    able = [it for it in layers if any(it.pictures) and len(it.pictures) + it.is_optional > 1]
    stem = re.sub(r"[\W_]*(front|f|a)?$", "", os.path.splitext(base)[0].casefold())

    def is_own(layer: _Layer) -> bool:
        return not base or (len(stem) > 1 and all(it.casefold().startswith(stem) for it in layer.pictures if it))

    ranked = {(bool(_FLIPS.search(it.words)), is_own(it), -at): it for at, it in enumerate(able)}
    best = max(ranked, default=None)
    return ranked[best] if best and any(best[:2]) else None


def _face_name(flip: _Layer | None, level: int, base: str) -> str:
    if not (flip and level):
        return base
    return f"{Fields(flip.names).at(level - 1)} {flip.pictures[level - 1] or base}"


def _label(trait: Trait, properties: Mapping[str, str]) -> Lettering | None:
    """None if it is empty, or is an expression, which is never worked out."""
    fields, text = trait.type, trait.state[: 10 * _LONGEST]
    if text.startswith("{"):
        text = properties.get(text.strip("{} "), "")
    text = re.sub(r"\$([^$]*)\$", lambda name: properties.get(name[1], ""), text)
    if text.lower().startswith("<html"):
        text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
    if not (text := _one_line(text)):
        return None
    down, across, justified_down, justified_across = (_EDGES.get(fields.at(at), 0) for at in (6, 8, 10, 11))
    return Lettering(
        text=text,
        size=fields.whole(3, 10),
        colour=_colour(fields.at(5)) or "#000000",
        background=_colour(fields.at(4)),
        is_bold=fields.whole(14) % 2 == 1,
        anchor=(across, down),
        offset=(fields.whole(9), fields.whole(7)),
        justified=(justified_across, justified_down),
        degrees=fields.whole(15),
    )


def _colour(text: str) -> str | None:
    parts = split(text, ",")
    return "#" + "".join(f"{parts.whole(at) % 256:02x}" for at in range(3)) if len(parts) >= 3 else None
