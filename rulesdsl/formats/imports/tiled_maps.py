"""Reads a Tiled hexagonal map: its layers of tile numbers, and what its tilesets say of each tile."""

import array
import base64
import bisect
import io
import os
import struct
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats.imports.tiled_files import MOST_DEPTH, Record, read_record
from rulesdsl.formats.imports.tiled_properties import Classes
from rulesdsl.formats.text_files import read_source

MOST_LAYERS = 200
MOST_TILESETS = 50
MOST_CELLS = 2_000_000  # in all layers together, painted or not
_UNREAD = {"properties": "properties", "offsetx": "offset", "offsety": "offset"}
_WITHOUT_FLIPS = 0x0FFFFFFF  # the top four bits of a cell flip and turn its tile


@attrs.frozen
class Chunk:
    x: int
    y: int
    width: int
    tiles: Sequence[int]  # row by row; 0 where nothing is painted


@attrs.frozen
class TileLayer:
    names: tuple[str, ...]  # of the groups that it is in, then its own
    visible: bool
    chunks: Sequence[Chunk]
    unread: Sequence[str] = ()  # what else it or its groups have, that may bear on the map

    def painted(self) -> Iterator[tuple[int, int, int]]:
        """Each x and y with its tile."""
        for chunk in self.chunks:
            for place, tile in enumerate(chunk.tiles):
                if tile:
                    yield chunk.x + place % chunk.width, chunk.y + place // chunk.width, tile


@attrs.frozen
class Tile:
    where: str = ""  # in its tileset, for a person to find it
    class_: str = ""
    properties: Sequence[tuple[str, str]] = ()  # name and value, those inside others included


@attrs.frozen
class TiledMap:
    record: Record
    size: tuple[int, int] | None  # None if it is infinite
    by_rows: bool  # whether rows are shifted, not columns
    shifts_odd: bool  # counting from 0, as Tiled does
    layers: Sequence[TileLayer]  # lowest first
    objects: Sequence[str]  # the names of the layers that hold objects
    images: Sequence[str]  # and of those that are pictures


def read_tiled(path: str) -> TiledMap:
    """Raises RulesError."""
    record = read_record(read_source(path), "the map")
    orientation, axis, index = (record.text(key) for key in ("orientation", "staggeraxis", "staggerindex"))
    if not orientation:
        record.called("this").refuse("is not a Tiled map", "name a `.tmx`, `.tmj` or `.json` map, not a tileset")
    if orientation != "hexagonal":
        record.refuse(f"is {orientation}, not hexagonal", "in Tiled, set its Orientation to Hexagonal (Staggered)")
    if axis not in ("x", "y", "") or index not in ("odd", "even", ""):
        record.refuse("has a stagger axis that is not `x` or `y`, or a stagger index that is not `odd` or `even`")
    size = None if record.flag("infinite", False) else (record.number("width"), record.number("height"))
    walk = _Walk(record)
    walk.visit(record, (), (), visible=True)
    return TiledMap(record, size, axis != "x", index != "even", walk.layers, walk.objects, walk.images)


class _Walk:
    """Mutable. Collects the layers in all groups, and counts against the limits before it unpacks anything."""

    def __init__(self, map_: Record) -> None:
        self._map = map_
        self.layers: list[TileLayer] = []
        self.objects: list[str] = []
        self.images: list[str] = []
        self._count = self._cells = 0

    def visit(self, group: Record, outer: tuple[str, ...], unread: tuple[str, ...], visible: bool) -> None:
        for each in group.records("layers", "a layer"):
            names = (*outer, each.text("name"))
            layer = each.called(f"layer `{names[-1]}`")
            self._count += 1
            if self._count > MOST_LAYERS:
                self._map.refuse(f"has more than the limit of {MOST_LAYERS} layers", "merge or remove some")
            if len(names) > MOST_DEPTH:
                layer.refuse(f"is nested more than {MOST_DEPTH} deep", "take it out of its groups")
            shown, sort = visible and layer.flag("visible", True), layer.text("type")
            its = (*unread, *(what for key, what in _UNREAD.items() if layer.has(key)))
            if sort == "group":
                self.visit(layer, names, its, shown)
            elif sort == "imagelayer":
                self.images.append(names[-1])
            elif sort == "objectgroup" and layer.fields.get("objects"):
                self.objects.append(names[-1])
            elif sort == "tilelayer":
                parts = layer.records("chunks", f"a chunk of {layer.what}") if "chunks" in layer.fields else [layer]
                self.layers.append(TileLayer(names, shown, [self._chunk(part, layer) for part in parts], its))

    def _chunk(self, part: Record, layer: Record) -> Chunk:
        if part is layer and self._map.flag("infinite", False) and not part.fields.get("data"):
            return Chunk(0, 0, 1, ())
        width, height = part.number("width"), part.number("height")
        if width < 1 or height < 1:
            part.refuse("has a width or a height of less than 1")
        self._cells += width * height
        if self._cells > MOST_CELLS:
            self._map.refuse(f"has more than the limit of {MOST_CELLS:,} cells in its layers", "make it smaller")
        tiles = array.array("L", (cell & _WITHOUT_FLIPS for cell in _cells(part, layer, width * height)))
        if len(tiles) != width * height:
            has = "more" if len(tiles) > width * height else f"{len(tiles):,}"
            part.refuse(f"is {width} by {height}, so it should have {width * height:,} cells, but it has {has}")
        return Chunk(part.number("x", 0), part.number("y", 0), width, tiles)


def _cells(part: Record, layer: Record, count: int) -> Iterator[int]:
    data, encoding = part.fields.get("data"), layer.text("encoding")
    if isinstance(data, str) and encoding == "base64":
        unpacked = _unpacked(data, part, layer.text("compression"), 4 * (count + 1))
        yield from (cell for (cell,) in struct.iter_unpack("<I", unpacked[: len(unpacked) // 4 * 4]))
        return
    if isinstance(data, str) and encoding == "csv":
        data = data.replace(",", " ").split(None, count + 1)[: count + 1]
    if not isinstance(data, list):
        part.refuse(f"has the encoding `{encoding}`, which is not Tiled's" if data and encoding else "has no cells")
    for place, cell in enumerate(data, 1):
        number = int(cell) if isinstance(cell, str) and cell.isdecimal() and len(cell) <= 10 else cell
        if type(number) is not int or not 0 <= number < 2**32:
            shown = f", but `{cell[:20]}`" if isinstance(cell, str) else ""
            part.refuse(f"has no tile's number in cell {place:,}{shown}")
        yield number


def _unpacked(text: str, part: Record, compression: str, most: int) -> bytes:
    """Never more than `most` bytes, however many the data would give."""
    try:
        packed = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        part.refuse("is not valid base64")
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # with either header
        try:
            unpacked = stream.decompress(packed, most)
        except zlib.error:
            part.refuse(f"is damaged, and cannot be unpacked with {compression}")
        if len(unpacked) < most and not stream.eof:
            part.refuse("is cut short")
        return unpacked
    if compression == "zstd":
        import zstandard

        try:
            return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(most)
        except zstandard.ZstdError:
            part.refuse("is damaged, and cannot be unpacked with zstd")
    if compression:
        part.refuse(f"has the compression `{compression}`, which is not Tiled's")
    return packed[:most]


def read_tiles(map_: TiledMap, numbers: Collection[int]) -> dict[int, Tile]:
    """Only the tilesets that these tiles come from are opened. Raises RulesError."""
    tilesets = {each.number("firstgid"): each for each in map_.record.records("tilesets", "a tileset")}
    if len(tilesets) > MOST_TILESETS:
        map_.record.refuse(f"has more than the limit of {MOST_TILESETS} tilesets", "remove some")
    firsts = sorted(tilesets)
    wanted: dict[int, list[int]] = {}
    for number in numbers:
        if place := bisect.bisect_right(firsts, number):
            wanted.setdefault(firsts[place - 1], []).append(number)
    tiles = dict.fromkeys(numbers, Tile("in no tileset"))
    classes = Classes(map_.record.source.name)
    for first, its in wanted.items():
        tileset = _opened(tilesets[first])
        described = dict(_described(tileset))
        tiles |= {number: _tile(tileset, number - first, described, classes) for number in its}
    return tiles


def _opened(tileset: Record) -> Record:
    written = tileset.text("source")
    if not written:
        return tileset
    path = os.path.normpath(os.path.join(os.path.dirname(tileset.source.name), written.replace("\\", "/")))
    try:
        source = read_source(path)
    except RulesError as error:
        reader_warnings.warn(f"a tileset is left out, so its tiles have no names: {error.diagnostics[0].message}")
        return attrs.evolve(tileset, fields={"name": os.path.basename(path)})
    return read_record(source, "the tileset")


def _described(tileset: Record) -> Iterator[tuple[int, Record]]:
    if not isinstance(tileset.fields.get("tiles"), dict):  # as before Tiled 1.2, when it held no names
        yield from ((each.number("id"), each) for each in tileset.records("tiles", "a tile"))


def _tile(tileset: Record, id_: int, described: Mapping[int, Record], classes: Classes) -> Tile:
    where, across, record = f"{tileset.text('name')}, ID {id_}", tileset.number("columns", 0), described.get(id_)
    if record and (image := record.text("image")):
        where += f", {os.path.basename(image)}"
    elif across > 0:
        where += f" (row {id_ // across + 1}, column {id_ % across + 1})"
    if record is None:
        return Tile(where)
    class_ = record.text("class") or record.text("type")
    return Tile(where, class_, classes.properties(record, class_))
