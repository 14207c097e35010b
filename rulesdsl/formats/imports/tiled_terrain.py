"""Converts the tiles of a Tiled map to the terrain of its hexes."""

import collections
import contextlib
import functools
import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import loosely
from rulesdsl.formats.imports.hex_terrain import Ground, Legend, SurveyedMap, board_for
from rulesdsl.formats.imports.tiled_maps import Tile, TiledMap, TileLayer, read_tiles
from rulesdsl.formats.spreadsheets.cells import CellError
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.hexes import Layout

MOST_TILES = 5_000  # different ones, in use
_SHOWN = 3  # hexes for each tile
_MOST_NOTED = 20
_TERRAIN, _ELEVATION = "terrain", "elevation"  # the properties that are known by name
_NUMBERS = re.compile(r"(\d{1,10})(?:(?:-|\.\.)(\d{1,10}))?")


@attrs.frozen
class Use:
    """A tile that is painted somewhere."""

    number: int  # as the map's layers have it, without flips
    tile: Tile
    count: int
    hexes: Sequence[str]  # the first few
    ground: Ground | None  # None if nothing says what it is
    unread: Sequence[str]  # what its tileset says of it to no effect

    @property
    def says(self) -> str:
        words = [self.tile.class_, *(f"{name}={value}" for name, value in self.tile.properties if value)]
        return ", ".join(filter(None, words))


@attrs.frozen
class Painting:
    """The chosen layers, placed on a board."""

    board: Board
    origin: tuple[int, int]  # Tiled's x and y of the top left hex
    layers: Sequence[TileLayer]
    uses: Mapping[int, Use]

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """Each column and row with its tile, lowest layer first."""
        return _placed(self.layers, self.origin)


def read_painting(map_: TiledMap, legend: Legend, named: Mapping[str, Ground], layers: Sequence[str]) -> Painting:
    """`named` is by tiles' numbers, or by a name that their tileset gives them. Raises RulesError."""
    chosen = _chosen(map_, layers)
    left, top, right, bottom = _extent(map_, chosen)
    board = board_for(right - left + 1, bottom - top + 1, map_.record.source.name)
    board = attrs.evolve(board, layout=_layout(map_, top if map_.by_rows else left))
    counts: collections.Counter[int] = collections.Counter()
    hexes: dict[int, list[str]] = collections.defaultdict(list)
    for column, row, tile in _placed(chosen, (left, top)):
        counts[tile] += 1
        if counts[tile] <= _SHOWN:
            hexes[tile].append(str(board.at(column, row)))
            if len(counts) > MOST_TILES:
                map_.record.refuse(f"uses more than the limit of {MOST_TILES:,} different tiles", "use fewer")
    tiles = read_tiles(map_, sorted(counts))
    told = _told(named, tiles)
    uses = {
        number: Use(
            number,
            tile,
            counts[number],
            hexes[number],
            _ground(tile, told.get(number), legend),
            _unread(tile, told.get(number), legend),
        )
        for number, tile in tiles.items()
    }
    return Painting(board, (left, top), chosen, uses)


def survey_of(painting: Painting, name: str, omit_empty: bool = False) -> SurveyedMap:
    """A higher layer's terrain and elevation win, and features add up. Raises RulesError if a tile is unexplained."""
    if unknown := [use for use in painting.uses.values() if use.ground is None]:
        notes = [_summary(use) for use in unknown[:_MOST_NOTED]]
        numbers = listing(str(use.number) for use in unknown)
        message = f"{name}: nothing says which terrain {'tiles' if unknown[1:] else 'tile'} {numbers} should be"
        first = unknown[0].number
        fix = f"add `--tile {first}=TERRAIN` for each, or `--tile {first}=` to leave one out; `--list` tells more"
        raise Code.BAD_FILE.error(message, notes=tuple(notes), fix=fix)
    _warn_of_unread(painting, name)
    hexes: dict[tuple[int, int], Ground] = {}
    for column, row, tile in painting.cells():
        ground, beneath = painting.uses[tile].ground or Ground(), hexes.get((column, row))
        hexes[column, row] = ground if beneath is None or beneath is ground else beneath.under(ground)
    board = painting.board
    if (bare := board.columns * board.rows - len(hexes)) and not omit_empty:
        fix = "to leave them off the map, add `--omit-empty`"
        unpainted = counted(bare, "hex", "hexes")
        reader_warnings.warn(f"{name}: nothing is painted in {unpainted}, so the default terrain is there", fix)
    survey = SurveyedMap(board.columns, board.rows, board.layout, hexes)
    return survey.without_empty() if omit_empty else survey


def _warn_of_unread(painting: Painting, name: str) -> None:
    tiles: dict[str, list[str]] = collections.defaultdict(list)
    for use in painting.uses.values():
        for what in dict.fromkeys(use.unread):
            tiles[what].append(str(use.number))
    for what, numbers in list(tiles.items())[:_MOST_NOTED]:
        message = f"{name}: in {'tiles' if numbers[1:] else 'tile'} {listing(numbers)}, {what} is left out"
        reader_warnings.warn(
            message, f"only a hex's terrain and `elevation` are read; say all that it is with `--tile {numbers[0]}=…`"
        )
    if len(tiles) > _MOST_NOTED:
        reader_warnings.warn(
            f"{name}: {len(tiles) - _MOST_NOTED:,} more properties are left out", "`--list` shows them all"
        )
    for layer in painting.layers:
        for what in layer.unread:
            reader_warnings.warn(f"{name}: layer `{layer.names[-1]}` is read without its {what}")


def _summary(use: Use) -> str:
    return f"Tile {use.number} is in {counted(use.count, 'hex', 'hexes')}, such as {use.hexes[0]}. {use.says}".strip()


def _placed(layers: Sequence[TileLayer], origin: tuple[int, int]) -> Iterator[tuple[int, int, int]]:
    return ((x - origin[0] + 1, y - origin[1] + 1, tile) for layer in layers for x, y, tile in layer.painted())


def _chosen(map_: TiledMap, wanted: Sequence[str]) -> list[TileLayer]:
    name, names = map_.record.source.name, dict.fromkeys(each for layer in map_.layers for each in layer.names)
    for each in wanted:
        if each not in names:
            fix = did_you_mean(each, names) or f"its layers of tiles are {listing(f'`{n}`' for n in names) or 'none'}"
            raise Code.UNKNOWN_NAME.error(f"{name}: there is no layer of tiles called `{each}`", fix=fix)
    if wanted:
        return [layer for layer in map_.layers if not set(layer.names).isdisjoint(wanted)]
    for layer in map_.layers:
        if not layer.visible:
            reader_warnings.warn(
                f"{name}: the hidden layer `{layer.names[-1]}` is left out", "choose layers with `--layer`"
            )
    for each in map_.objects:
        reader_warnings.warn(
            f"{name}: the objects of layer `{each}` are left out", "only tiles are read; add the rest by hand"
        )
    for each in map_.images:
        reader_warnings.warn(
            f"{name}: the picture of layer `{each}` is left out", "to draw it, give the map an `image`"
        )
    return [layer for layer in map_.layers if layer.visible]


def _extent(map_: TiledMap, layers: Sequence[TileLayer]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, all included. An infinite map is cropped to what is painted."""
    xs, ys = set[int](), set[int]()
    for x, y, _ in (cell for layer in layers for cell in layer.painted()):
        xs.add(x)
        ys.add(y)
    if not xs:
        map_.record.refuse("has no painted tile in any layer that is read", "paint its terrain on a layer of tiles")
    if map_.size is None:
        return min(xs), min(ys), max(xs), max(ys)
    if min(min(xs), min(ys)) < 0 or max(xs) >= map_.size[0] or max(ys) >= map_.size[1]:
        map_.record.refuse(f"is {map_.size[0]} by {map_.size[1]}, but has tiles beyond that")
    return 0, 0, map_.size[0] - 1, map_.size[1] - 1


def _layout(map_: TiledMap, first: int) -> Layout:
    """`first` is Tiled's number for what becomes column or row 1. Cropping may make it odd, or negative."""
    shifts_first = (first % 2 == 1) == map_.shifts_odd
    if map_.by_rows:
        return Layout.ODD_ROWS_RIGHT if shifts_first else Layout.EVEN_ROWS_RIGHT
    return Layout.ODD_COLUMNS_LOW if shifts_first else Layout.EVEN_COLUMNS_LOW


def _told(named: Mapping[str, Ground], tiles: Mapping[int, Tile]) -> dict[int, Ground]:
    """The ground that `--tile` gives each tile. Later options win, so that an exception may follow a range."""
    told: dict[int, Ground] = {}
    for words, ground in named.items():
        for word in (each.strip() for each in words.split(",")):
            if run := _NUMBERS.fullmatch(word):
                found = [number for number in tiles if int(run[1]) <= number <= int(run[2] or run[1])]
            else:
                found = [number for number, tile in tiles.items() if loosely(word) in map(loosely, _names(tile))]
            if not found:
                reader_warnings.warn(
                    f"`--tile` names `{word}`, but the map uses no such tile", "`--list` shows those that it uses"
                )
            told |= dict.fromkeys(found, ground)
    return told


def _names(tile: Tile) -> list[str]:
    """What may be the name of a terrain. A property that is true names itself."""
    values = (name if value == "true" else value for name, value in tile.properties if parse_number(value) is None)
    return [each for each in (tile.class_, *values) if each and each != "false"]


def _values(tile: Tile, wanted: str) -> list[str]:
    return [value for name, value in tile.properties if loosely(name) == wanted and value]


def _level(tile: Tile) -> Ground:
    """Empty unless it has one elevation, and that is a whole number."""
    height, *others = set(map(parse_number, _values(tile, _ELEVATION))) or {None}
    return Ground(elevation=height if isinstance(height, int) and not others else None)


def _unread(tile: Tile, told: Ground | None, legend: Legend) -> list[str]:
    """The class and properties of a tile that have no effect. `--tile` stands in for all but the elevation."""
    if told is not None:
        lost = told != Ground() and told.elevation is None and _level(tile) == Ground()
        return [f"the elevation `{value}`" for value in _values(tile, _ELEVATION) if lost]
    ground = _ground(tile, None, legend) or Ground()
    read = {ground.terrain, *ground.features} - {None}
    unread = []
    if tile.class_ and legend.member(tile.class_) not in read:
        unread.append(f"the class `{tile.class_}`")
    for name, value in tile.properties:
        is_read = loosely(name) in (_TERRAIN, _ELEVATION) or legend.member(name if value == "true" else value) in read
        if not is_read and value not in ("", "false"):
            unread.append(f"the property `{name}`" if parse_number(value) is not None else f"`{name}={value[:60]}`")
    return unread


def _ground(tile: Tile, told: Ground | None, legend: Legend) -> Ground | None:
    level = _level(tile)
    if told is not None:
        return told if told == Ground() else level.under(told)
    if _values(tile, _ELEVATION) and level == Ground():
        return None
    stated = "+".join(_values(tile, _TERRAIN))
    known = [name for each in _names(tile) if (name := legend.member(each)) in legend.in_hexes]
    # A tile that only gives a height is understood, but one whose class is not in the chart is not.
    if stated or known or (level != Ground() and not _names(tile)):
        with contextlib.suppress(CellError):
            features = [legend.read(name) for name in known if not stated or not legend.read(name).terrain]
            grounds = [*features, *([legend.read(stated)] if stated else [])]
            if len({each.terrain for each in grounds} - {None}) <= 1:
                return functools.reduce(Ground.under, grounds, level)
    return None
