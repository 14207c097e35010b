"""Reads and writes the keys of a map that say which hexes it has and how they are labelled."""

import functools
import re
from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.base.typography import plain
from rulesdsl.book.types import EnumType, Range
from rulesdsl.formats.place_lists import as_ranges
from rulesdsl.formats.typed_values import WordError, normal, read_member
from rulesdsl.formats.yaml_reader import Reader, ShapeReader
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word
from rulesdsl.kernel.board import MOST_LINES, MOST_SHEETS, Board, MapError
from rulesdsl.kernel.gazetteer import pattern_of
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import HIGHEST_NUMBER, Axis, MapSheet, Numbering, Place, Slant, Style

GRID_KEYS = ("columns", "rows", "layout", "labels", "numbering", "sheets")
_SIZE = ("columns", "rows")
_POSITIONS = ("at", "right_of", "below")
_SHEET_KEYS = ("name", *_SIZE, "labels", "numbering", "prefix", "suffix", *_POSITIONS, "overlap")
_ENDS = {"columns": ("left", "right"), "rows": ("top", "bottom")}
_SLANTS = {"columns": (Slant.LEFT, Slant.RIGHT), "rows": (Slant.UP, Slant.DOWN)}
_LINES = Range(1, MOST_LINES)
_LABELS_FIX = "write a C for each digit of the column and an R for each of the row, as in `CCRR` or `CC.RR`"
_SMALLER = "use only the part of the map that is played on"


def read_bare_board(reader: Reader, sections: Mapping[str, Node], span: Span) -> Board | None:
    """The map with nothing on it. None if any of these keys is at fault."""
    faults = reader.fault_count
    layout = Layout(_choice(reader, sections, "layout", tuple(Layout)))
    if "sheets" in sections:
        sheets = _sheets(reader, sections)
        return _joined(reader, sheets, layout, sections["sheets"].span) if reader.fault_count == faults else None
    sheet = _sheet(reader, sections, span, "`map`")
    if reader.fault_count > faults:
        return None
    blamed, fix = sections["columns"], _SMALLER
    try:
        board = Board(sheet.columns, sheet.rows, layout)
        if "numbering" in sections:
            blamed, fix = sections["numbering"], "compare `layout` and `numbering` with the corners of the printed map"
            board = Board(sheet.columns, sheet.rows, layout, numbering=sheet.numbering)
        if sheet.labels is not None:
            blamed, fix = sections["labels"], _LABELS_FIX
            board = attrs.evolve(board, labels=sheet.labels)
    except MapError as error:
        reader.fault(error.message, blamed.span, fix)
        return None
    return board


def grid_keys(board: Board) -> dict[str, Any]:
    """The keys that give a map just these hexes and labels, as plain data and without what goes without saying."""
    keys: dict[str, Any] = {} if board.sheets else {"columns": board.columns, "rows": board.rows}
    if board.layout is not Layout.EVEN_COLUMNS_LOW:
        keys["layout"] = str(board.layout)
    if board.sheets:
        keys["sheets"] = [_sheet_keys(each, board.layout) | {"at": list(each.at)} for each in board.sheets]
    else:
        keys |= _sheet_keys(board.all_sheets[0], board.layout)
    if board.omitted:
        whole = attrs.evolve(board, omitted=frozenset())
        keys["omit"] = as_ranges(filter(None, (whole.at(*place) for place in board.omitted)), whole)
    return keys


def _sheet_keys(sheet: MapSheet, layout: Layout) -> dict[str, Any]:
    axes = {"columns": sheet.numbering.columns, "rows": sheet.numbering.rows}
    keys = {
        "columns": sheet.columns,
        "rows": sheet.rows,
        "labels": sheet.labels != pattern_of(attrs.evolve(sheet, labels=None), layout) and sheet.labels,
        "numbering": {name: axis_keys(name, axis) for name, axis in axes.items() if axis != Axis()},
        "prefix": sheet.prefix,
        "suffix": sheet.suffix,
    }
    return {key: value for key, value in keys.items() if value}


def axis_keys(name: str, axis: Axis) -> dict[str, str]:
    """Of the `columns` or the `rows`."""
    keys = {
        "style": axis.style is not Style.NUMBERS and axis.style,
        "first": axis.first != 1 and axis.style.write(axis.first),
        "from": axis.backwards and _ENDS[name][1],
        "slant": axis.slant,
    }
    return {key: str(value) for key, value in keys.items() if value}


def _choice(shapes: ShapeReader, parts: Mapping[str, Node], key: str, members: tuple[str, ...]) -> str:
    """The first member, unless another is written."""
    type_ = EnumType(key, tuple(map(str, members)))
    chosen = shapes.word(parts[key], f"`{key}`", lambda text: read_member(text, type_)) if key in parts else None
    return chosen or members[0]


def _whole(reader: Reader, node: Node | None, within: Range, what: str) -> int:
    """The least that it may be, if it is missing or at fault."""
    number = node and reader.value(node, within, what)
    return number if isinstance(number, int) else within.low


def _sheet(reader: Reader, parts: Mapping[str, Node], span: Span, what: str) -> MapSheet:
    if lacking := [f"`{key}`" for key in _SIZE if key not in parts]:
        reader.fault(f"{what} lacks {listing(lacking)}", span, "give its size, as in `columns: 6` and `rows: 5`")
    columns, rows = (_whole(reader, parts.get(key), _LINES, f"`{key}`") for key in _SIZE)
    labels = reader.word(parts["labels"], "`labels`", normal) if "labels" in parts else None
    axes = reader.sections(parts.get("numbering"), "`numbering`", _SIZE)
    return MapSheet(columns, rows, labels, Numbering(*(read_axis(reader, axes.get(key), key) for key in _SIZE)))


def read_axis(shapes: ShapeReader, node: Node | None, name: str) -> Axis:
    if isinstance(node, Word) and not node.blank:
        parts: Mapping[str, Node] = {"style": node}
    else:
        parts = shapes.sections(node, f"the numbering of `{name}`", ("style", "first", "from", "slant"))
    style = Style(_choice(shapes, parts, "style", tuple(Style)))
    read = functools.partial(_first, style=style, slants="slant" in parts)
    first = shapes.word(parts["first"], "`first`", read) if "first" in parts else None
    slant = Slant(_choice(shapes, parts, "slant", _SLANTS[name])) if "slant" in parts else None
    backwards = _choice(shapes, parts, "from", _ENDS[name]) == _ENDS[name][1]
    return Axis(style, 1 if first is None else first, backwards, slant)


def _first(text: str, style: Style, slants: bool) -> int:
    """On a slant, the corner may lie beyond the map."""
    word = plain(normal(text))
    is_negative = slants and style is Style.NUMBERS and word.startswith("-")
    number = style.read(word[is_negative:])
    if number is not None:
        return -number if is_negative else number
    if style is Style.NUMBERS:
        fix = "for letters, add `style: letters` (Z, AA, BB) or `style: alphabet` (Z, AA, AB)"
        raise WordError(f"must be 0..{HIGHEST_NUMBER}, not `{text[:20]}`", fix if text.isalpha() else "")
    raise WordError(f"must be letters such as A or {style.write(28)}, not `{text[:20]}`")


def _sheets(reader: Reader, sections: Mapping[str, Node]) -> list[MapSheet]:
    for key in (each for each in _SIZE if each in sections):
        reader.fault(f"a map of `sheets` has no `{key}` of its own", sections[key].span, "give each sheet its size")
    shared = {key: sections[key] for key in ("labels", "numbering") if key in sections}
    nodes = reader.items(sections["sheets"])
    if not 1 <= len(nodes) <= MOST_SHEETS:
        reader.fault(f"a map has 1 to {MOST_SHEETS} sheets, not {len(nodes):,}", sections["sheets"].span)
        return []
    sheets: list[MapSheet] = []
    named: dict[str, tuple[MapSheet, Span]] = {}
    for node in nodes:
        if not isinstance(node, Pairs):
            reader.fault("this is not a sheet", node.span, "write each as `- {name: A, columns: 30, rows: 20}`")
            continue
        parts = shared | reader.sections(node, "a sheet", _SHEET_KEYS)
        name = reader.word(parts["name"], "`name`", normal) if "name" in parts else None
        marks: list[str] = [key for key in ("prefix", "suffix") if key in parts] or ["name"] * ("name" in parts)
        written = {key: reader.word(parts[key], f"`{key}`", _mark) or "" for key in marks}
        sheet = attrs.evolve(
            _sheet(reader, parts, node.span, "this sheet"),
            at=_position(reader, parts, named, sheets[-1] if sheets else None),
            prefix=written.get("name") or written.get("prefix", ""),
            suffix=written.get("suffix", ""),
        )
        sheets.append(sheet)
        if name and named.setdefault(name, (sheet, node.span))[0] is not sheet:
            reader.repeated(f"the sheet `{name}`", node.span, named[name][1], "give each sheet a name of its own")
    return sheets


def _mark(text: str) -> str:
    mark = normal(text)
    if not re.fullmatch(r"[\w./]{0,8}", mark) or ".." in mark:
        fix = 'it is part of each label; give the sheet a shorter `prefix`, or `prefix: ""` for none'
        raise WordError("must be at most 8 letters, digits, `.`, `_` or `/`", fix)
    return mark


def _position(
    reader: Reader, parts: Mapping[str, Node], named: Mapping[str, tuple[MapSheet, Span]], before: MapSheet | None
) -> Place:
    """Unless it says otherwise, a sheet lies to the right of the one before."""
    key, *others = [each for each in _POSITIONS if each in parts] or [""]
    if others:
        reader.fault(f"a sheet cannot have both `{key}` and `{others[0]}`", parts[others[0]].span, "keep one of them")
    if "overlap" in parts and (key == "at" or before is None):
        fix = "leave it out; sheets overlap wherever they cover the same hexes"
        reader.fault("`overlap` is for a sheet that is put beside an earlier one", parts["overlap"].span, fix)
    node = parts.get(key)
    if node and key == "at":
        if isinstance(node, Items) and len(node.items) == 2:
            column, row = (_whole(reader, item, _LINES, "each half of `at`") for item in node.items)
            return column, row
        reader.fault("`at` must be two numbers", node.span, "write `at: [column, row]`, from 1 at the map's top left")
    elif node and (name := reader.word(node, f"`{key}`", normal)) is not None:
        before = named[name][0] if name in named else None
        if before is None:
            reader.fault(
                f"no sheet before this one is named `{name}`", node.span, "list that sheet first, with a `name`"
            )
    if before is None:
        return 1, 1
    size = before.rows if key == "below" else before.columns
    step = size - _whole(reader, parts.get("overlap"), Range(0, size - 1), "`overlap`")
    return (before.at[0], before.at[1] + step) if key == "below" else (before.at[0] + step, before.at[1])


def _joined(shapes: ShapeReader, sheets: list[MapSheet], layout: Layout, span: Span) -> Board | None:
    try:
        return Board.of_sheets(sheets, layout)
    except MapError as error:
        fix = "check each sheet's size, `labels` and `numbering`; a `name` tells its labels from those of the others"
        shapes.fault(error.message, span, fix)
        return None
