"""Reads the `map:` section of a scenario file: what is on the map, and what a scenario lays over a shared one."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias, TypeVar

import attrs

from rulesdsl.base.diagnostics import Label
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import Placement
from rulesdsl.book.types import Plain
from rulesdsl.formats.place_lists import names_hexsides
from rulesdsl.formats.scenario_grid import GRID_KEYS, read_bare_board
from rulesdsl.formats.scenario_links import path_from_scenario
from rulesdsl.formats.typed_values import bare, read_member
from rulesdsl.formats.yaml_reader import Reader
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Backdrop
from rulesdsl.kernel.values import Cell, Value

_KEYS = ("from", *GRID_KEYS, "omit", "only", "names", "terrain", "elevation", "areas", "markers", "image")
_IMAGE_KEYS = ("file", "first", "last", "pins")

V = TypeVar("V")
_Pixel: TypeAlias = tuple[Fraction, Fraction]


def read_map(reader: Reader, node: Node, scenario: Source) -> dict[Cell, Value]:
    """Give the reader its backdrop and, unless the grid is at fault, its board. Return the markers on the map."""
    reader.has_map = True
    if isinstance(node, Word) and not node.blank:
        fix = "give its `columns` and `rows` beneath, or the path of a map's file, as in `maps/east.yaml`"
        reader.fault(f"`{node.text[:60]}` is no map that can be read here", node.span, fix)
        return {}
    sections = reader.sections(node, "`map`", _KEYS)
    markers: dict[Cell, Value] = {}
    if "from" in sections:
        markers = read_map(reader, sections["from"], scenario)
        for key in (each for each in GRID_KEYS if each in sections):
            fix = "leave it out; `only` and `omit` take a part of that map"
            reader.fault(f"`{key}` is settled by the map that this one is made `from`", sections[key].span, fix)
    else:
        reader.board = read_bare_board(reader, sections, node.span)
    if "image" in sections:
        reader.backdrop = _backdrop(reader, sections["image"], scenario)
    _crop(reader, sections)
    name_places(reader, dict(_names(reader, sections.get("names"))))
    _add_areas(reader, sections.get("areas"))
    _lay(reader, sections)
    return _on(reader.board, markers) | dict(_markers(reader, sections.get("markers")))


def name_places(reader: Reader, names: Mapping[str, str]) -> None:
    if reader.board and names:
        reader.board = attrs.evolve(reader.board, place_names={**reader.board.place_names, **names})


def _crop(reader: Reader, sections: Mapping[str, Node]) -> None:
    """Takes hexes off the board, with all that a map beneath has put on them."""
    keys = [key for key in ("only", "omit") if key in sections]
    listed = {key: set(_all_hexes(reader, sections[key], key)) for key in keys}
    if not (listed and (board := reader.board)):
        return
    gone = listed.get("omit", set()) | (set(board.hexes) - listed["only"] if "only" in listed else set())
    if len(gone) == len(board.hexes):
        reader.fault("this leaves the map with no hexes", sections[keys[-1]].span, "keep those that are in play")
        reader.board = None
        return

    def kept(places: Mapping[str, V]) -> dict[str, V]:
        return {place: value for place, value in places.items() if gone.isdisjoint(place.split("-"))}

    reader.board = attrs.evolve(
        board,
        omitted=board.omitted | frozenset(map(board.column_and_row, gone)),
        place_names=kept(board.place_names),
        hex_terrains=kept(board.hex_terrains),
        hex_features=kept(board.hex_features),
        hexside_terrains=kept(board.hexside_terrains),
        elevations=kept(board.elevations),
        areas={name: tuple(each for each in hexes if each not in gone) for name, hexes in board.areas.items()},
    )


def _on(board: Board | None, markers: Mapping[Cell, Value]) -> dict[Cell, Value]:
    return {cell: it for cell, it in markers.items() if board and all(at in board for at in str(cell[1]).split("-"))}


def _add_areas(reader: Reader, node: Node | None) -> None:
    areas = {key.text: _all_hexes(reader, hexes, key.text) for key, hexes in reader.entries(node, "`areas`").values()}
    if areas and (board := reader.board):
        ordered = {name: board.in_order(set(hexes)) for name, hexes in areas.items()}
        reader.board = attrs.evolve(board, areas={**board.areas, **ordered})


def _lay(reader: Reader, sections: Mapping[str, Node]) -> None:
    """A hex's terrain and height replace those beneath. Features and hexsides' terrains add to them."""
    terrains = _terrains(reader, sections.get("terrain"))
    elevations = dict(_elevations(reader, sections.get("elevation")))
    if not (board := reader.board):
        return
    chart = reader.schema.terrain
    order = {name: rank for rank, name in enumerate(chart.type.members)} if chart else {}

    def added(beneath: Mapping[str, tuple[str, ...]], placement: Placement) -> dict[str, tuple[str, ...]]:
        both = {place: {*beneath.get(place, ()), *names} for place, names in terrains[placement].items()}
        return {**beneath, **{place: tuple(sorted(names, key=order.__getitem__)) for place, names in both.items()}}

    reader.board = attrs.evolve(
        board,
        default_terrain=next((name for name in order if chart and chart.placements[name] is Placement.HEX), None),
        hex_terrains={**board.hex_terrains, **{at: next(iter(it)) for at, it in terrains[Placement.HEX].items()}},
        hex_features=added(board.hex_features, Placement.FEATURE),
        hexside_terrains=added(board.hexside_terrains, Placement.HEXSIDE),
        elevations={**board.elevations, **elevations},
    )


def _backdrop(reader: Reader, node: Node, scenario: Source) -> Backdrop | None:
    if isinstance(node, Word) and node.blank:
        return None
    parts = reader.sections(node, "`image`", _IMAGE_KEYS) if isinstance(node, Pairs) else {"file": node}
    if "file" not in parts:
        reader.fault("`image` lacks `file`", node.span, "name the picture, as in `file: scan.jpg`")
        return None
    file = reader.word(parts["file"], "the image's file", str.strip)
    if ("first" in parts) != ("last" in parts):
        fix = "give the centres of both the top left and the bottom right hex, or of neither"
        reader.fault(f"`image` lacks `{'last' if 'first' in parts else 'first'}`", node.span, fix)
    first, last = (_pixel(reader, parts[key], key) if key in parts else None for key in ("first", "last"))
    if first and last and (last[0] < first[0] or last[1] < first[1]):
        fix = "`first` is the top left hex, and pixels count from the picture's top left corner"
        reader.fault("`last` lies above or to the left of `first`", parts["last"].span, fix)
    if "pins" in parts and (first or last):
        reader.fault("`image` has `pins` as well as `first` and `last`", parts["pins"].span, "keep one or the other")
    elif "pins" in parts:
        first, last = _pinned_ends(reader, parts["pins"]) or (None, None)
    span = parts["file"].span
    return Backdrop(path_from_scenario(file, span, scenario), first, last, span) if file else None


def _pinned_ends(reader: Reader, node: Node) -> tuple[_Pixel, _Pixel] | None:
    """`first` and `last`, from the pixels of any two hexes."""
    entries, board = reader.entries(node, "`pins`").values(), reader.board
    fix = "give two hexes that are far apart, both across and down, as in `pins: {0101: [52, 48], 0605: [502, 516]}`"
    if len(entries) != 2:
        reader.fault("`pins` must be two hexes", node.span, fix)
        return None
    (a, at_a), (b, at_b) = (
        (reader.value(key, Plain.HEX, "a pin"), _pixel(reader, it, key.text)) for key, it in entries
    )
    if not (board and isinstance(a, str) and isinstance(b, str) and at_a and at_b):
        return None
    places = board.column_and_row(a), board.column_and_row(b), (1, 1), (board.columns, board.rows)
    ends = []
    for (one, other, *corners), start, end in zip(
        zip(*map(board.layout.centre, places), strict=True), at_a, at_b, strict=True
    ):
        if (other - one) * (end - start) <= 0:
            reader.fault(f"{a} and {b} cannot lie at these pixels, which count from the top left", node.span, fix)
            return None
        ends.append([start + (end - start) * (corner - one) / (other - one) for corner in corners])
    (left, right), (top, bottom) = ends
    return (left, top), (right, bottom)


def _pixel(reader: Reader, node: Node, key: str) -> _Pixel | None:
    if not isinstance(node, Items) or len(node.items) != 2:
        reader.fault(f"`{key}` must be two numbers", node.span, f"write `{key}: [x, y]`, in pixels across and down")
        return None
    x, y = (reader.value(item, Plain.NUMBER, f"each half of `{key}`") for item in node.items)
    return (Fraction(x), Fraction(y)) if isinstance(x, int | Fraction) and isinstance(y, int | Fraction) else None


def _terrains(reader: Reader, node: Node | None) -> dict[Placement, dict[str, dict[str, Span]]]:
    """For each placement, the terrains in each place, with where each is written."""
    chart = reader.schema.terrain
    entries = reader.entries(node, "`terrain`")
    found: dict[Placement, dict[str, dict[str, Span]]] = {placement: {} for placement in Placement}
    for key, places in entries.values():
        if chart is None:
            fix = "declare a `terrain` chart with a row for it, or leave it out"
            reader.fault(f"the map has `{key.text}`, but the rulebook has no terrain chart", key.span, fix)
            continue
        name = reader.word(key, "a terrain", lambda text: read_member(text, chart.type))
        if name is None:
            continue
        placement = chart.placements[name]
        for item in reader.items(places):
            clashes = []
            for place in _places(reader, item, name, placement is Placement.HEXSIDE):
                here = found[placement].setdefault(place, {})
                if placement is Placement.HEX and here and name not in here:
                    clashes.append(place)
                else:
                    here.setdefault(name, item.span)
            for place in clashes[:1]:
                _two_grounds(reader, place, found[placement][place], name, item.span)
    return found


def _two_grounds(reader: Reader, place: str, here: dict[str, Span], name: str, span: Span) -> None:
    ((other, first),) = here.items()
    fix = "a hex has one terrain that is on `hex`: keep one, or make the other a `feature` in the chart"
    reader.fault(f"hex {place} is both `{other}` and `{name}`", span, fix, also=Label(first, f"`{other}` here"))


def _elevations(reader: Reader, node: Node | None) -> Iterator[tuple[str, int]]:
    """A later entry wins, so that a hilltop can follow its slopes."""
    for key, value in reader.entries(node, "`elevation`").values():
        labels = _places(reader, key, "elevation", on_hexside=False)
        if isinstance(height := reader.value(value, Plain.INT, "an elevation"), int):
            yield from ((label, height) for label in labels)


def _names(reader: Reader, node: Node | None) -> Iterator[tuple[str, str]]:
    for key, value in reader.entries(node, "`names`").values():
        labels = _places(reader, key, "names", on_hexside=False)
        if name := reader.word(value, f"the name of `{key.text}`", str.strip):
            yield from ((label, name) for label in labels)


def _all_hexes(reader: Reader, node: Node, name: str) -> list[str]:
    return [label for item in reader.items(node) for label in _places(reader, item, name, on_hexside=False)]


def _markers(reader: Reader, node: Node | None) -> Iterator[tuple[Cell, Value]]:
    on_hexes, on_hexsides = reader.schema.hex_markers, reader.schema.hexside_markers
    for key, places in reader.entries(node, "`markers`").values():
        name = bare(key.text)
        if name not in on_hexes and name not in on_hexsides:
            reader.unknown(f"there is no marker `{name}` on hexes or hexsides", key, [*on_hexes, *on_hexsides])
            continue
        pairs: list[tuple[Node, Node | None]] = [(item, None) for item in reader.items(places)]
        if isinstance(places, Pairs):
            pairs = list(reader.entries(places, f"`{name}`").values())
        seen: dict[str, Span] = {}
        for where, value in pairs:
            # One name may be a marker of both kinds.
            on_hexside = name in on_hexsides and (name not in on_hexes or names_hexsides(where.span.text, reader.board))
            slot = on_hexsides[name] if on_hexside else on_hexes[name]
            if not (found := _places(reader, where, name, on_hexside)):
                continue
            if value is None and slot.type is not Plain.BOOL:
                reader.fault(f"`{name}` needs a value in {found[0]}", where.span, f"write `{name}: {{{found[0]}: …}}`")
            elif value and (again := [at for at in found if seen.setdefault(at, where.span) != where.span]):
                reader.repeated(f"`{name}` of {again[0]}", where.span, seen[again[0]])
            else:
                held = True if value is None else reader.value(value, slot.type, f"`{name}`")
                yield from (((slot.key, place), held) for place in found)


def _places(reader: Reader, node: Node, name: str, on_hexside: bool) -> Sequence[str]:
    """All that one word stands for. With the grid at fault, none."""
    board = reader.board
    if board is None:
        return ()
    is_range = isinstance(node, Word) and on_hexside and (".." in node.text or "…" in node.text)
    if isinstance(node, Word) and node.text and not is_range and names_hexsides(node.text, board) != on_hexside:
        if on_hexside:
            message, fix = "lies on hexsides, but this is a hex", "write the two hexes beside it, joined by `-`"
        else:
            message = "lies in hexes, but this is a hexside"
            fix = "list each hex by itself, with commas between, or write a range with `..`"
        reader.fault(f"`{name}` {message}", node.span, fix)
        return ()
    return reader.places(node, f"each place of `{name}`", on_hexside)
