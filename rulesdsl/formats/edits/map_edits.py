"""Writes what has been painted into a map's files. A word of a list that is still true stays as it was written.

What is new goes into the map that the others are made `from`, so that every scenario on it gains it. What is taken
away goes from whichever map gives it.
"""

import collections
from collections.abc import Collection, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Placement, Schema
from rulesdsl.book.types import Plain
from rulesdsl.formats.edits.facts import YES, Fact, Facts, Part, Rewrites
from rulesdsl.formats.place_lists import as_chains, as_ranges, read_hexes, read_hexsides
from rulesdsl.formats.scenario_links import outline_of
from rulesdsl.formats.scenario_map import read_map
from rulesdsl.formats.typed_values import WordError, bare, read_member, read_value
from rulesdsl.formats.yaml_patches import Lines, Patch, entry_at, in_brackets, patched, scalar
from rulesdsl.formats.yaml_reader import Reader, ShapeReader
from rulesdsl.formats.yaml_tree import Node, Word, read_outline
from rulesdsl.kernel.board import Board

MAP_PARTS = (Part.GROUND, Part.HAS, Part.HEIGHT, Part.OFF)

_Changes = dict[str, "Lines | Patch | None"]


def uncropped(board: Board) -> Board:
    return attrs.evolve(board, omitted=frozenset())


def map_facts(board: Board) -> dict[Fact, str]:
    facts = {Fact(Part.GROUND, at): it for at, it in board.hex_terrains.items() if it != board.default_terrain}
    for places in (board.hex_features, board.hexside_terrains):
        facts |= {Fact(Part.HAS, at, name): YES for at, names in places.items() for name in names}
    facts |= {Fact(Part.HEIGHT, at): str(height) for at, height in board.elevations.items() if height}
    return facts | {Fact(Part.OFF, at): YES for at in uncropped(board).hexes if at not in board}


def edit_map(scenario: Source, schema: Schema, board: Board, changes: Facts, rewrites: Rewrites) -> None:
    """`board` is that of the scenario. Raises RulesError."""
    painting = _Painting(schema, uncropped(board), changes)
    layers: list[_Layer] = []
    for node in reversed(list(_maps(entry_at(outline_of(scenario), "map")))):
        layers.append(_Layer(node, painting, layers[-1] if layers else None))
    for layer in layers:
        if patch := layer.patch([each for each in layers if each is not layers[0]]):
            source = layer.node.span.source
            for key in reversed(_keys_to(layer.node)):
                patch = {key: patch}
            rewrites.put(source, patched(rewrites.latest(source), patch))


def _maps(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = entry_at(node, "from")


def _keys_to(map_: Node) -> list[str]:
    """From the top of its own file."""
    root = read_outline(map_.span.source)
    keys = ["map"] if entry_at(root, "map") else []
    while (found := entry_at(root, *keys)) and found.span.start != map_.span.start:
        keys.append("from")
    return keys


class _Painting:
    """The changes, checked and sorted. Raises RulesError."""

    def __init__(self, schema: Schema, whole: Board, changes: Facts) -> None:
        self.schema, self.whole = schema, whole
        self.placements = schema.terrain.placements if schema.terrain else {}
        self.grounds: dict[str, str] = {}
        self.heights: dict[str, int] = {}
        self.added: dict[str, set[str]] = collections.defaultdict(set)
        self.erased: dict[str, set[str]] = collections.defaultdict(set)
        self.gone: set[str] = set()
        self.back: set[str] = set()
        for fact, value in changes.items():
            try:
                self._note(fact, value)
            except WordError as error:
                raise Code.BAD_VALUE.error(f"what is painted in `{fact.subject[:40]}` {error.message}") from None

    def _note(self, fact: Fact, value: str) -> None:
        name = fact.name if fact.part is Part.HAS else value if fact.part is Part.GROUND else ""
        on = self.placements.get(name)
        if (name or fact.part is Part.HAS) and (on is None or (on is Placement.HEX) != (fact.part is Part.GROUND)):
            raise WordError(f"is `{name[:40]}`, which the terrain chart no longer has there")
        place = str(self.read(fact.subject, Plain.HEXSIDE if on is Placement.HEXSIDE else Plain.HEX))
        if fact.part is Part.GROUND:
            self.grounds[place] = value
        elif fact.part is Part.HEIGHT:
            self.heights[place] = self.height(value or "0")
        elif fact.part is Part.HAS:
            (self.added if value else self.erased)[name].add(place)
        else:
            (self.gone if value else self.back).add(place)

    def read(self, text: str, type_: Plain) -> object:
        return read_value(text, type_, self.schema, self.whole, {})

    def height(self, text: str) -> int:
        height = self.read(text, Plain.INT)
        assert isinstance(height, int)
        return height


class _Layer:
    """One map of a chain, with its board as it is and as it will be cropped."""

    def __init__(self, node: Node, painting: _Painting, beneath: "_Layer | None") -> None:
        reader, whole = Reader(painting.schema), painting.whole
        read_map(reader, node, node.span.source)
        assert reader.board
        self.node, self._painting, self._beneath, self._shapes = node, painting, beneath, ShapeReader()
        omitted = reader.board.omitted | set(map(whole.column_and_row, painting.gone))
        self.old: Board = reader.board
        self.new: Board = attrs.evolve(self.old, omitted=omitted - set(map(whole.column_and_row, painting.back)))
        chart = painting.schema.terrain
        entries = self._shapes.entries(entry_at(node, "terrain"), "").values()
        self._terrains = {read_member(each.key.text, chart.type): each for each in entries if chart}
        self.grounded = {
            place
            for name, each in self._terrains.items()
            if painting.placements[name] is Placement.HEX
            for word in self._words(each.value)
            for place in _places(word, self.old)
        }
        self.heights = self._heights(self.old)

    def patch(self, overlays: Sequence["_Layer"]) -> _Changes:
        patch = self._crop() | self._elevation(overlays)
        areas: _Changes = {}
        for key, hexes in self._shapes.entries(entry_at(self.node, "areas"), "").values():
            if (words := _relisted(self._words(hexes), (self.old, self.new), (), ())) is not None:
                areas[bare(key.text)] = in_brackets(words)
        return patch | {key: it for key, it in (("areas", areas), ("terrain", self._terrain(overlays))) if it}

    def _words(self, node: Node | None) -> list[Word]:
        return [each for each in self._shapes.items(node) if isinstance(each, Word)]

    def _crop(self) -> _Changes:
        painting, beneath, patch = self._painting, self._beneath, _Changes()
        boards = (beneath.old, beneath.new) if beneath else (painting.whole, painting.whole)
        omit, only = (entry_at(self.node, key) for key in ("omit", "only"))
        if (words := _relisted(self._words(omit), boards, () if beneath else painting.gone, painting.back)) is not None:
            patch["omit"] = in_brackets(words) if words else None
        if only and (words := _relisted(self._words(only), boards, painting.back, ())) is not None:
            patch["only"] = in_brackets(words)
        return patch

    def _terrain(self, overlays: Sequence["_Layer"]) -> _Changes:
        painting, patch = self._painting, _Changes()
        covered = {place for each in overlays for place in each.grounded}
        grounds = {
            place: name or (self._beneath and self.old.default_terrain)
            for place, name in painting.grounds.items()
            if (place in self.grounded if self._beneath else place not in covered)
        }
        for name, on in painting.placements.items():
            if on is Placement.HEX:
                added = {place for place, ground in grounds.items() if ground == name}
                erased = grounds.keys() - added
            else:
                added, erased = set() if self._beneath else painting.added[name], painting.erased[name]
            entry = self._terrains.get(name)
            written = self._words(entry.value if entry else None)
            words = _relisted(written, (self.old, self.new), added, erased, on is Placement.HEXSIDE)
            if words is not None:
                patch[bare(entry.key.text) if entry else name] = in_brackets(words) if words else None
        return patch

    def _heights(self, board: Board) -> dict[str, int]:
        entries = self._shapes.entries(entry_at(self.node, "elevation"), "").values()
        pairs = [(key, self._painting.height(it.text)) for key, it in entries if isinstance(it, Word)]
        return {place: height for key, height in pairs for place in _places(key, board)}

    def _elevation(self, overlays: Sequence["_Layer"]) -> _Changes:
        """A later entry wins, so one cannot change alone, and all are written afresh."""
        covered = {place for each in overlays for place in each.heights}
        painted = self._painting.heights.items()
        ours = {at: it for at, it in painted if (at in self.heights if self._beneath else at not in covered)}
        wanted = {at: it for at, it in (self.heights | ours).items() if at in self.new}
        if wanted == self.heights == self._heights(self.new):
            return {}
        entries = [
            f"{scalar(word)}: {height}"
            for height in sorted(set(wanted.values()) - (set() if self._beneath else {0}))
            for word in as_ranges([at for at, it in wanted.items() if it == height], self.new)
        ]
        return {"elevation": in_brackets(entries, "{}") if entries else None}


def _places(word: Word, board: Board, on_hexsides: bool = False) -> set[str]:
    """None, if it names a hex that is off this board."""
    try:
        return set((read_hexsides if on_hexsides else read_hexes)(word.text, board))
    except WordError:
        return set()


def _relisted(
    words: Sequence[Word],
    boards: tuple[Board, Board],
    added: Collection[str],
    erased: Collection[str],
    on_hexsides: bool = False,
) -> list[str] | None:
    """A list that was read on the first board, for the second. None if it can stay as it is."""
    old, new = boards

    def on_map(places: Collection[str]) -> set[str]:
        return {place for place in places if all(each in new for each in place.split("-"))}

    kept, covered, singles, loose = [], set[str](), set[str](), on_map(added)
    is_broken = False
    for word in words:
        places = _places(word, old, on_hexsides)
        wanted = on_map(places).difference(erased)
        reads = places if new.omitted == old.omitted else _places(word, new, on_hexsides)
        if not wanted or on_map(reads) != wanted:
            loose |= wanted
            is_broken = is_broken or bool(places)
        elif len(places) == 1 and word.text in places:
            singles |= places
        else:
            kept.append(scalar(word.text))
            covered |= wanted
    if not (is_broken or loose - covered - singles):
        return None
    return [*kept, *map(scalar, (as_chains if on_hexsides else as_ranges)((loose | singles) - covered, new))]
