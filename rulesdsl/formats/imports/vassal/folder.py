"""Lays out what a module gives as files: its maps, its counter mix, its scenarios and their pictures.

Every path is made of our own words and of `Names`, so none can lead out of the folder.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.book.schema import Kind, Schema
from rulesdsl.formats.imports.vassal.counters import Box, Counter, Names, Scenario
from rulesdsl.formats.imports.vassal.maps import JoinedMap
from rulesdsl.formats.imports.vassal.module import Module
from rulesdsl.formats.imports.vassal.pictures import Picture, Stamp
from rulesdsl.formats.imports.vassal.titles import as_words, told_apart
from rulesdsl.formats.imports.vassal.values import Valuer
from rulesdsl.formats.place_lists import as_ranges
from rulesdsl.formats.scenario_grid import grid_keys
from rulesdsl.formats.yaml_patches import in_brackets, scalar

MIX = "counters/mix.yaml"


class Folder:
    """Mutable: `files` grows as its parts are added."""

    def __init__(self, module: Module, box: Box, schema: Schema, kind: Kind) -> None:
        self._module, self._box, self._schema, self.kind = module, box, schema, kind
        self._file_names = {folder: Names() for folder in ("maps", "counters/art", "charts")}
        self._pictures: dict[tuple[str, bytes], str] = {}
        self._maps: dict[JoinedMap, str] = {}
        self._states: dict[str, str] = {}  # stand-ins for those that have no start
        self.valuer = Valuer(
            schema, kind, Names([*schema.sides.members, *(it.id for it in (*box.units, *box.markers))])
        )
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []

    def fill(self, scenario_files: Sequence[str]) -> None:
        """Raises RulesError."""
        for each in self._module.maps:
            self._maps[each] = f"maps/{self._file_names['maps'].new(each.name, 'map')}.yaml"
            self._write(self._maps[each], self._map(each))
        self._write(MIX, self._mix())
        for path, scenario in zip(scenario_files, self._box.scenarios, strict=True):
            self._write(path, self._scenario(scenario))
        for title, name in self._module.charts:
            if picture := self._module.gallery.standalone(name):
                self._picture("charts", title or name, picture)
        self.notes += self._not_brought()

    def _write(self, path: str, lines: Iterable[str]) -> None:
        self.files[path] = "".join(f"{line}\n" for line in lines).encode(errors="replace")

    def _picture(self, folder: str, words: str, picture: Picture) -> str:
        """Its name in that folder."""
        if (folder, picture.data) not in self._pictures:
            name = self._pictures[folder, picture.data] = f"{self._file_names[folder].new(words, 'art')}.{picture.kind}"
            self.files[f"{folder}/{name}"] = picture.data
        return self._pictures[folder, picture.data]

    def _map(self, map_: JoinedMap) -> Iterator[str]:
        board, present = map_.board, self._module.hexes_of(map_)
        for key, value in grid_keys(board).items():
            yield from (
                ["sheets:", *(f"  - {_flow(it)}" for it in value)] if key == "sheets" else [f"{key}: {_flow(value)}"]
            )
        if absent := [each for each in board.hexes if each not in present]:
            yield from _listed("omit", as_ranges(absent, board))
        areas = {name: kept for name, it in map_.areas.items() if (kept := present & set(it))}
        if areas:
            yield "areas:"
            yield from (f"  {line}" for name, it in areas.items() for line in _listed(name, as_ranges(it, board)))
        parts = map_.pictures
        is_whole = len(parts) == 1 and (2 * parts[0].x, 2 * parts[0].y) == map_.size
        parts = (
            parts if is_whole or not parts else [Stamp(""), *parts]
        )  # so that one board among blanks keeps its place
        if parts and (picture := self._module.gallery.collage(parts, (0, 0, *map_.size))):
            first, last = ([f"{each:.1f}".removesuffix(".0") for each in pin] for pin in map_.pins)
            file = self._picture("maps", f"{map_.name[:30]} picture", picture)
            yield f"image: {_flow({'file': file, 'first': first, 'last': last})}"

    def _mix(self) -> Iterator[str]:
        box, units, group = self._box, list[str](), None
        for each in box.units:
            if each.groups != group and (group := each.groups):
                units.append("  # " + "".join(it if it.isprintable() else " " for it in " / ".join(group))[:200])
            known = {"id": scalar(each.id), "kind": scalar(self.kind.name), "side": scalar(str(each.side))}
            units.append(_entry(known, self.valuer.fields(each)))
        self._states = {
            slot.name: self.valuer.stand_in(slot, self._schema.sides.members[0])
            for slot in self._schema.states.values()
            if not slot.has_start
        }
        if stand_ins := self.valuer.stands_in:
            yield f"# The module does not give {listing(stand_ins, most=40)}. What is here for those only stands in."
        records = [_entry({key: it.pop(key) for key in ("id", "kind")}, it) for it in map(dict, self.valuer.records)]
        yield from ["records:", *records] if records else []
        yield from ["units:", *units]
        yield "names:"
        named = [each for each in box.units if each.piece.name]
        titles = told_apart([as_words(each.piece.name) for each in named])
        yield from (f"  {scalar(each.id)}: {scalar(title)}" for each, title in zip(named, titles, strict=True))
        yield "art:"
        art: dict[int, list[str]] = {}
        for each in (*box.units, *box.markers):
            if id(each.piece) not in art:
                art[id(each.piece)] = self._art(each)
            if files := art[id(each.piece)]:
                yield f"  {scalar(each.id)}: {_flow(files if len(files) > 1 else files[0])}"

    def _art(self, counter: Counter) -> list[str]:
        files = []
        for place, face in enumerate(counter.piece.faces if counter.side else counter.piece.faces[:1]):
            if not (picture := self._module.gallery.counter(face)):
                break
            ending = ("", " back")[place] if place < 2 else f" face {place + 1}"
            files.append(f"art/{self._picture('counters/art', counter.id[:30] + ending, picture)}")
        return files

    def _scenario(self, scenario: Scenario) -> Iterator[str]:
        yield f"title: {scalar(scenario.title.strip() or 'Set-up')}"
        if not scenario.markers:
            yield f"map: {scalar(self._maps[scenario.map])}"
        else:
            places: dict[str, dict[str, None]] = {}
            for each in scenario.markers:
                places.setdefault(each.counter.id, {})[str(each.hex)] = None
            yield from ("map:", f"  from: {scalar(self._maps[scenario.map])}", "  markers:")
            yield from (f"    {line}" for name, hexes in places.items() for line in _listed(name, list(hexes)))
        yield f"counters: {MIX}"
        yield "units:"
        for each in scenario.units:
            place = {"hex": scalar(each.hex)} if each.hex else {}
            yield _entry({"id": scalar(each.counter.id)}, place | self.valuer.turned(each.face))
        if self._states:
            yield "state:  # The module does not give these. They only stand in."
            for name, value in self._states.items():
                per = self._schema.states[name].per
                value = "{" + ", ".join(f"{scalar(it)}: {value}" for it in per.members) + "}" if per else value
                yield f"  {scalar(name)}: {value}"

    def _not_brought(self) -> Iterator[str]:
        box = self._box
        for each in box.scenarios:
            if aside := sum(not it.hex for it in each.units):
                yield f"Where {counted(aside, 'counter')} of `{each.title}` start: in no hex, so off the map."
        placed = (it for each in box.scenarios for it in each.units)
        if turned := sum(bool(it.face and not self.valuer.turned(it.face)) for it in placed):
            lack = f"`{self.kind.name}` has no `flipped`, `reduced` or `lost`"
            yield f"That {counted(turned, 'counter')} start turned over, since {lack}."
        if hidden := sum(each.piece.can_hide for each in box.units):
            yield f"The masking or hiding of {counted(hidden, 'counter')}. Both sides see them."
        if backs := sum(len(each.piece.faces) > 1 for each in box.markers):
            yield f"The backs of {counted(backs, 'marker')}."
        if missing := [f"`{os.path.basename(each)}`" for each in self._module.gallery.missing]:
            yield f"Pictures that are missing, damaged or of a kind that a browser does not show: {listing(missing)}."


def _flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_flow, value))}]" if isinstance(value, list) else scalar(str(value))


def _listed(key: str, words: Sequence[str]) -> list[str]:
    lines = in_brackets(list(map(scalar, words)))
    return [f"{scalar(key)}: {lines.first}", *(f"  {line}" for line in lines.beneath)]


def _entry(known: Mapping[str, str], fields: Mapping[str, str]) -> str:
    """The values are YAML already."""
    keys = (scalar(f"`{name}`" if name in ("id", "kind") else name) for name in fields)
    pairs = [*known.items(), *zip(keys, fields.values(), strict=True)]
    return "  - {" + ", ".join(f"{key}: {value}" for key, value in pairs) + "}"
