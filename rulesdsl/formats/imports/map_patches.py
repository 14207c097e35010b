"""Puts an imported map into a scenario: under its labels, as a whole map or as one of its sheets."""

import itertools
from collections.abc import Mapping

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.schema import Placement
from rulesdsl.formats.imports.hex_terrain import POINTS, Ground, Legend, SurveyedMap, board_for
from rulesdsl.formats.place_lists import as_ranges
from rulesdsl.formats.scenario_grid import axis_keys, read_axis
from rulesdsl.formats.typed_values import normal, pick
from rulesdsl.formats.yaml_patches import Lines, Patch, entry_at, in_brackets, scalar
from rulesdsl.formats.yaml_reader import ShapeReader
from rulesdsl.formats.yaml_tree import Node, Pairs, Word
from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Axis, MapSheet, Numbering, Place, Slant, Style

_AXES = ("columns", "rows")
_OFF = Ground(is_off=True)


def map_in(root: Node) -> Node | None:
    """The keys of a scenario's map, or of a map's own file. Raises RulesError if the map lies in another file."""
    node = root if any(entry_at(root, key) for key in ("columns", "sheets", "from")) else entry_at(root, "map")
    if shared := node if isinstance(node, Word) else entry_at(node, "from"):
        raise Code.BAD_FILE.error("this map is kept in another file", shared.span, fix="give `-o` the map's own file")
    return node


def numbering_in(map_: Node | None) -> Numbering:
    """Raises RulesError."""
    shapes = ShapeReader()
    numbering = Numbering(*(read_axis(shapes, entry_at(map_, "numbering", name), name) for name in _AXES))
    shapes.finish()
    return numbering


def map_patch(imported: SurveyedMap, legend: Legend, scenario: Node) -> Patch:
    """Hexsides, features, elevations and omitted hexes stay as they are if the import has none. Raises RulesError."""
    map_ = map_in(scenario)
    before = numbering_in(map_)
    numbering = Numbering(imported.axes[0] or before.columns, imported.axes[1] or before.rows)
    board = _labelled(imported, numbering, map_)
    size: dict[str, Lines | Patch | None] = {
        "columns": Lines(str(imported.columns)),
        "rows": Lines(str(imported.rows)),
        "layout": Lines(imported.layout),
    }
    if numbering != before:
        axes = {"columns": axis_keys("columns", numbering.columns), "rows": axis_keys("rows", numbering.rows)}
        written = (f"{name}: {{{', '.join(map(': '.join, keys.items()))}}}" for name, keys in axes.items() if keys)
        size["numbering"] = Lines("", list(written)) if any(axes.values()) else None
    patch = size | _contents(_by_label(imported.hexes, board), board, legend, map_)
    return patch if map_ is scenario else {"map": patch}


def sheet_patch(imported: SurveyedMap, legend: Legend, scenario: Node, board: Board, name: str | None) -> Patch:
    """For a `board` of joined sheets: the one with this name, or all as one. The rest is kept. Raises RulesError."""
    map_ = map_in(scenario)
    nodes = ShapeReader().items(entry_at(map_, "sheets"))
    names = {it.text: at for at, node in enumerate(nodes) if isinstance(it := entry_at(node, "name"), Word)}
    choose = f"say which sheet it is, with `--sheet`: {listing(names, 'or')}" if names else "give the sheets names"
    if name is None:
        sheet, span, what, fix = MapSheet(board.columns, board.rows), nodes[0].span, "the joined map", choose
    elif found := pick(name, names):
        sheet, span, what = board.sheets[names[found]], nodes[names[found]].span, f"sheet `{found}`"
        fix = "change the one or the other"
    else:
        raise Code.UNKNOWN_NAME.error(f"the map has no sheet `{name}`", fix=did_you_mean(name, names) or choose)
    if (imported.columns, imported.rows) != (sheet.columns, sheet.rows):
        sizes = f"{sheet.columns} by {sheet.rows} hexes, and the import is {imported.columns} by {imported.rows}"
        raise Code.BAD_FILE.error(f"{what} is {sizes}", span, fix=fix)
    own = sheet.numbering.columns, sheet.numbering.rows
    for key, axis, wanted, count in zip(_AXES, imported.axes, own, (sheet.columns, sheet.rows), strict=True):
        if name and axis and _headings(axis, count) != _headings(wanted, count):
            raise Code.BAD_FILE.error(f"{what} does not number its {key} as the import's headings do", span, fix=fix)
    left, top = sheet.at
    whole = attrs.evolve(board, omitted=frozenset())
    new = _by_label({(left + x - 1, top + y - 1): it for (x, y), it in imported.hexes.items()}, whole)
    covered = {label for label in itertools.starmap(whole.at, sheet.places()) if label}
    has_features = any(each.features for each in new.values())
    has_heights = any(each.elevation is not None for each in new.values())
    hexes = {}
    for label in whole.hexes:
        old, ground = _ground_of(board, label), new.get(label, Ground())
        if label in covered and not old.is_off and not ground.is_off:
            features = ground.features if has_features else old.features
            height = (ground.elevation or 0) if has_heights else old.elevation
            hexes[label] = attrs.evolve(ground, features=features, elevation=height)
        else:
            hexes[label] = _OFF if ground.is_off else old
    kept = {side: it for side, it in board.hexside_terrains.items() if not covered.issuperset(side.split("-"))}
    patch = _contents(hexes, whole, legend, map_, kept)
    return patch if map_ is scenario else {"map": patch}


def slanted(imported: SurveyedMap, slant: Slant, place: str) -> SurveyedMap:
    """Each cell is the hex that its headings name, so the rectangle of cells is a parallelogram. Raises RulesError."""
    index, layout = int(slant in (Slant.UP, Slant.DOWN)), imported.layout
    if layout.by_rows == bool(index):
        meant = Layout.EVEN_COLUMNS_LOW if index else Layout.EVEN_ROWS_RIGHT
        message = f"with the layout {layout}, the {_AXES[index]} cannot slant `{slant}`"
        raise Code.BAD_VALUE.error(message, fix=f"give another `--slant`, or `--layout {meant}`")
    axes = [each or Axis() for each in imported.axes]
    forwards = [Axis(slant=slant) if at == index else Axis() for at in (0, 1)]
    probe = MapSheet(1, 1, numbering=Numbering(*forwards))

    def moved(cell: Place, by: int = 0) -> Place:
        along = 2 * cell[index] - probe.numbers(cell, layout)[index] + by
        return (cell[0], along) if index else (along, cell[1])

    cells = itertools.product(range(1, imported.columns + 1), range(1, imported.rows + 1))
    present = {cell: ground for cell in cells if not (ground := imported.hexes.get(cell, Ground())).is_off}
    if not present:
        return imported
    shift = 1 - min(moved(cell)[index] for cell in present)
    hexes = {moved(cell, shift): ground for cell, ground in present.items()}
    size = [imported.columns, imported.rows]
    size[index] = max(at[index] for at in hexes)
    board_for(size[0], size[1], place)
    # Any hex tells how the corner where the numbering starts must be numbered.
    cell, flat = next(iter(present)), MapSheet(imported.columns, imported.rows, numbering=Numbering(*axes))
    axes[index] = attrs.evolve(axes[index], slant=slant, first=0)
    counted = MapSheet(size[0], size[1], numbering=Numbering(*axes)).numbers(moved(cell, shift), layout)
    axes[index] = attrs.evolve(axes[index], first=flat.numbers(cell, layout)[index] - counted[index])
    if axes[index].first < 1 and axes[index].style is not Style.NUMBERS:
        message = f"{place}: on this slant, the corner of the map would be lettered before A"
        raise Code.BAD_FILE.error(
            message, fix="check `--slant`, and write `off` in each cell that is no hex of the map"
        )
    return SurveyedMap(size[0], size[1], layout, hexes, (axes[0], axes[1])).without_empty()


def _headings(axis: Axis, count: int) -> list[str]:
    written = [axis.style.write(axis.first + step) for step in range(count)]
    return written[::-1] if axis.backwards else written


def _ground_of(board: Board, label: str) -> Ground:
    if label not in board:
        return _OFF
    return Ground(board.hex_terrains.get(label), frozenset(board.features(label)), board.elevations.get(label))


def _labelled(imported: SurveyedMap, numbering: Numbering, map_: Node | None) -> Board:
    pattern, fix = entry_at(map_, "labels"), "change the headings, or the map's `numbering`"
    blamed = entry_at(map_, "numbering")
    try:
        board = Board(imported.columns, imported.rows, imported.layout, numbering=numbering)
        blamed, fix = pattern, "widen the pattern, or remove it"
        return attrs.evolve(board, labels=normal(pattern.text)) if isinstance(pattern, Word) else board
    except MapError as error:
        raise Code.BAD_FILE.error(error.message, blamed.span if blamed else None, fix=fix) from None


def _by_label(hexes: Mapping[Place, Ground], board: Board) -> dict[str, Ground]:
    return {label: ground for at, ground in sorted(hexes.items()) if (label := board.at(*at))}


def _contents(
    hexes: Mapping[str, Ground],
    board: Board,
    legend: Legend,
    map_: Node | None,
    kept_sides: Mapping[str, tuple[str, ...]] | None = None,
) -> dict[str, "Lines | Patch | None"]:
    placements = legend.chart.placements
    default = next((name for name in legend.in_hexes if placements[name] is Placement.HEX), None)
    places: dict[str, list[str]] = {name: [] for name in legend.in_hexes}
    for label, ground in hexes.items():
        for name in {ground.terrain or "", *ground.features} - {"", default}:
            places[name].append(label)
    if not any(ground.features for ground in hexes.values()):
        places = {name: found for name, found in places.items() if placements[name] is Placement.HEX}
    for name, sides in _hexsides(hexes, board).items():
        places[name] = [*dict.fromkeys([*sides, *(side for side, it in (kept_sides or {}).items() if name in it)])]
    before = entry_at(map_, "terrain")
    keys = [normal(key.text) for key, _ in before.pairs if isinstance(key, Word)] if isinstance(before, Pairs) else []
    spellings = {pick(key, placements): key.strip("`") for key in keys}
    patch: dict[str, Lines | Patch | None] = {}
    if off := [label for label, ground in hexes.items() if ground.is_off]:
        if len(off) == len(board.hexes):
            raise Code.BAD_FILE.error("every hex is off the map", fix="give those that are on it a terrain")
        patch["omit"] = in_brackets(list(map(scalar, as_ranges(off, board))))
    patch["terrain"] = {
        spellings.get(name, name): in_brackets(list(map(scalar, found))) if found else None
        for name, found in places.items()
    }
    if any(ground.elevation is not None for ground in hexes.values()):
        heights = [f"{scalar(label)}: {ground.elevation}" for label, ground in hexes.items() if ground.elevation]
        patch["elevation"] = in_brackets(heights, "{}") if heights else None
    return patch


def _hexsides(hexes: Mapping[str, Ground], board: Board) -> dict[str, list[str]]:
    """A side on the map's edge is no hexside, and is passed over. Raises RulesError."""
    compass = [each for each in POINTS if each not in (("n", "s") if board.layout.by_rows else ("e", "w"))]
    found: dict[str, list[str]] = {}
    for label, ground in hexes.items():
        for name, point in sorted(ground.sides):
            if point not in compass:
                message = f"hex {label} has `{name}:{point}`, but no such side with the layout {board.layout}"
                raise Code.BAD_FILE.error(message, fix=f"use {listing(compass, 'or')}, or give another `--layout`")
            beyond = board.toward(label, compass.index(point))
            if beyond and not hexes.get(beyond, ground).is_off:
                found.setdefault(name, []).append(board.hexside(label, beyond))
    return found
