"""Reads the `map:` section of a scenario file: its grid, terrain, elevations, areas, markers and image."""

from collections.abc import Iterator
from fractions import Fraction

import attrs

from rulesdsl.base.diagnostics import Label
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.base.typography import plain
from rulesdsl.book.schema import Placement
from rulesdsl.book.types import EnumType, Plain, Range
from rulesdsl.formats.typed_values import bare, normal, read_member, read_place
from rulesdsl.formats.yaml_reader import Reader
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word
from rulesdsl.kernel.board import MOST_LINES, Board, MapError
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.setup import Backdrop
from rulesdsl.kernel.values import Cell, Value

_KEYS = ("columns", "rows", "layout", "labels", "terrain", "elevation", "areas", "markers", "image")
_LAYOUTS = EnumType("layout", tuple(layout.value for layout in Layout))
_LABELS_FIX = "write a C for each digit of the column and an R for each of the row, as in `CCRR` or `CC.RR`"


def read_map(reader: Reader, node: Node) -> dict[Cell, Value]:
    """Give the reader its backdrop and, unless the grid is at fault, its board. Return the markers on the map."""
    sections = reader.sections(node, "`map`", _KEYS)
    reader.has_map = True
    reader.board = _grid(reader, sections, node.span)
    reader.backdrop = _backdrop(reader, sections["image"]) if "image" in sections else None
    terrains = _terrains(reader, sections.get("terrain"))
    elevations = dict(_elevations(reader, sections.get("elevation")))
    areas = dict(_areas(reader, sections.get("areas")))
    if reader.board:
        chart = reader.schema.terrain
        grounds = (name for name in chart.type.members if chart.placements[name] is Placement.HEX) if chart else None
        reader.board = attrs.evolve(
            reader.board,
            default_terrain=next(grounds, None) if grounds else None,
            hex_terrains={label: names[0] for label, names in terrains[Placement.HEX].items()},
            hex_features=terrains[Placement.FEATURE],
            hexside_terrains=terrains[Placement.HEXSIDE],
            elevations=elevations,
            areas={name: reader.board.in_order(hexes) for name, hexes in areas.items()},
        )
    return dict(_markers(reader, sections.get("markers")))


def _grid(reader: Reader, sections: dict[str, Node], span: Span) -> Board | None:
    if lacking := [f"`{key}`" for key in ("columns", "rows") if key not in sections]:
        reader.fault(f"`map` lacks {listing(lacking)}", span, "give its size, as in `columns: 6` and `rows: 5`")
    columns, rows = (
        reader.value(sections[key], Range(1, MOST_LINES), f"`{key}`") if key in sections else None
        for key in ("columns", "rows")
    )
    layout: str | None = Layout.EVEN_COLUMNS_LOW
    if "layout" in sections:
        layout = reader.word(sections["layout"], "`layout`", lambda text: read_member(text, _LAYOUTS))
    if not (isinstance(columns, int) and isinstance(rows, int) and layout):
        return None
    try:
        board = Board(columns, rows, Layout(layout))
    except MapError as error:
        reader.fault(error.message, sections["columns"].span, "use only the part of the map that is played on")
        return None
    if "labels" not in sections:
        return board
    pattern = reader.word(sections["labels"], "`labels`", normal)
    try:
        return None if pattern is None else attrs.evolve(board, labels=pattern)
    except MapError as error:
        reader.fault(error.message, sections["labels"].span, _LABELS_FIX)
        return None


def _backdrop(reader: Reader, node: Node) -> Backdrop | None:
    if isinstance(node, Word) and node.blank:
        return None
    parts = reader.sections(node, "`image`", ("file", "first", "last")) if isinstance(node, Pairs) else {"file": node}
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
    return Backdrop(file, first, last, parts["file"].span) if file else None


def _pixel(reader: Reader, node: Node, key: str) -> tuple[Fraction, Fraction] | None:
    if not isinstance(node, Items) or len(node.items) != 2:
        reader.fault(f"`{key}` must be two numbers", node.span, f"write `{key}: [x, y]`, in pixels across and down")
        return None
    x, y = (reader.value(item, Plain.NUMBER, f"each half of `{key}`") for item in node.items)
    return (Fraction(x), Fraction(y)) if isinstance(x, int | Fraction) and isinstance(y, int | Fraction) else None


def _terrains(reader: Reader, node: Node | None) -> dict[Placement, dict[str, tuple[str, ...]]]:
    """For each placement, the terrains in each place, in the chart's order."""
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
            if place := _place(reader, item, name, placement is Placement.HEXSIDE):
                here = found[placement].setdefault(place, {})
                if placement is Placement.HEX and here and name not in here:
                    _two_grounds(reader, place, here, name, item.span)
                else:
                    here.setdefault(name, item.span)
    order = {name: rank for rank, name in enumerate(chart.type.members)} if chart else {}
    return {
        placement: {place: tuple(sorted(names, key=order.__getitem__)) for place, names in places.items()}
        for placement, places in found.items()
    }


def _two_grounds(reader: Reader, place: str, here: dict[str, Span], name: str, span: Span) -> None:
    ((other, first),) = here.items()
    fix = "a hex has one terrain that is on `hex`: keep one, or make the other a `feature` in the chart"
    reader.fault(f"hex {place} is both `{other}` and `{name}`", span, fix, also=Label(first, f"`{other}` here"))


def _elevations(reader: Reader, node: Node | None) -> Iterator[tuple[str, int]]:
    for key, value in reader.entries(node, "`elevation`").values():
        label = _place(reader, key, "elevation", on_hexside=False)
        height = reader.value(value, Plain.INT, "an elevation")
        if label and isinstance(height, int):
            yield label, height


def _areas(reader: Reader, node: Node | None) -> Iterator[tuple[str, set[str]]]:
    for key, places in reader.entries(node, "`areas`").values():
        hexes = (_place(reader, item, key.text, on_hexside=False) for item in reader.items(places))
        yield key.text, set(filter(None, hexes))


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
            on_hexside = name in on_hexsides and (name not in on_hexes or "-" in plain(where.span.text))
            slot = on_hexsides[name] if on_hexside else on_hexes[name]
            place = _place(reader, where, name, on_hexside)
            if place is None:
                continue
            if value is None and slot.type is not Plain.BOOL:
                reader.fault(f"`{name}` needs a value in {place}", where.span, f"write `{name}: {{{place}: …}}`")
            elif value is not None and seen.setdefault(place, where.span) != where.span:
                reader.repeated(f"`{name}` of {place}", where.span, seen[place])
            else:
                yield (slot.key, place), True if value is None else reader.value(value, slot.type, f"`{name}`")


def _place(reader: Reader, node: Node, name: str, on_hexside: bool) -> str | None:
    if isinstance(node, Word) and node.text and ("-" in plain(node.text)) != on_hexside:
        if on_hexside:
            message, fix = "lies on hexsides, but this is a hex", "write the two hexes beside it, joined by `-`"
        else:
            message, fix = "lies in hexes, but this is a hexside", "list each hex by itself, with commas between"
        reader.fault(f"`{name}` {message}", node.span, fix)
        return None
    type_ = Plain.HEXSIDE if on_hexside else Plain.HEX
    return reader.word(node, f"each place of `{name}`", lambda text: read_place(normal(text), type_, reader.board))
