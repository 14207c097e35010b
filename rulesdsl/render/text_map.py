"""Draws a hex map as ASCII art: labels, terrain, hexsides and units, with a key. It draws only what it is given."""

import itertools
import string
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.kernel.board import Board
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.terminal_phrases import TerminalPhrase
from rulesdsl.wording.voice import phrased

Point: TypeAlias = tuple[int, int]  # across and down, in characters

_EDGE_MARKS = "=~#%&$:"
_MIXED_EDGE = "@"  # several terrains, or one for which no mark is left
_MARKER = "*"
_OBJECTIVE = "!"


@attrs.frozen
class Counter:
    name: str
    side: str
    hex: str


@attrs.frozen
class MapNames:
    """What the reader calls each thing."""

    unit: Callable[[str], str] = str
    side: Callable[[str], str] = str
    terrain: Callable[[str], str] = str
    catalogue: Catalogue = UNTRANSLATED

    def say(self, phrase: TerminalPhrase, **holes: object) -> str:
        return phrased(self.catalogue, phrase, holes)


_AS_WRITTEN = MapNames()


@attrs.frozen
class Window:
    columns: range
    rows: range


def window_for(board: Board, width: int, most_rows: int, centre: str | None) -> Window:
    """As much of the map as fits, around a hex."""
    shape = _Shape.of(board)
    column, row = board.column_and_row(centre or board.hexes[0])

    def around(middle: int, most: int, count: int) -> range:
        first = max(1, min(middle - most // 2, count - most + 1))
        return range(first, min(count, first + most - 1) + 1)

    across = max(1, (width - shape.overhang) // shape.stride)
    return Window(around(column, across, board.columns), around(row, most_rows, board.rows))


@attrs.frozen
class _Shape:
    """Flat-topped hexes are drawn as hexes. Pointed ones are drawn as bricks, which touch in the same way."""

    board: Board
    label: int  # the width of a label

    @classmethod
    def of(cls, board: Board) -> "_Shape":
        longest = max(map(len, board.hexes))
        return cls(board, max(4, longest + longest % 2))

    @property
    def room(self) -> int:
        """For terrain, and for units."""
        return self.label + 2 + self.board.layout.by_rows

    @property
    def stride(self) -> int:
        return self.room + self.board.layout.by_rows

    @property
    def overhang(self) -> int:
        return self.stride // 2 + 1 if self.board.layout.by_rows else 2

    def origin(self, hex_: str) -> Point:
        layout, (column, row) = self.board.layout, self.board.column_and_row(hex_)
        shifted = ((row if layout.by_rows else column) % 2 == 0) == layout.shifts_even
        if layout.by_rows:
            return column * self.stride + shifted * self.stride // 2, row * 4
        return column * self.stride, row * 4 + shifted * 2

    def edges(self) -> dict[Point, dict[Point, str]]:
        """The characters of each side of a hex, by the offset of the hex beyond it."""
        stride, half = self.stride, self.stride // 2
        if self.board.layout.by_rows:
            sides = {(way * stride, 0): {(x, y): "|" for y in (1, 2, 3)} for way, x in ((-1, 0), (1, stride))}
            for (way, xs), (down, y) in itertools.product(
                ((-1, range(1, half)), (1, range(half + 1, stride))), ((-4, 0), (4, 4))
            ):
                sides[way * half, down] = {(x, y): "-" for x in xs}
            return sides
        return {
            (0, -4): {(x, 0): "_" for x in range(2, stride)},
            (0, 4): {(x, 4): "_" for x in range(2, stride)},
            (-stride, -2): {(1, 1): "/", (0, 2): "/"},
            (-stride, 2): {(0, 3): "\\", (1, 4): "\\"},
            (stride, -2): {(stride, 1): "\\", (stride + 1, 2): "\\"},
            (stride, 2): {(stride + 1, 3): "/", (stride, 4): "/"},
        }


def text_map(
    board: Board,
    window: Window,
    counters: Sequence[Counter],
    sides: Sequence[str],
    marked: Collection[str] = (),
    names: MapNames = _AS_WRITTEN,
    objectives: Collection[str] = (),
) -> tuple[list[str], list[str]]:
    """The drawing, and its key. `marked` are the hexes that hold a marker."""
    shape, tags = _Shape.of(board), _tags(counters, sides)
    hexes = board.among(window.columns, window.rows)
    if not hexes:
        return [], []
    stacks: dict[str, list[str]] = defaultdict(list)
    for counter in counters:
        stacks[counter.hex].append(tags[counter.name])
    codes = _codes({name for hex_ in hexes for name in _terrains(board, hex_)})
    marks = _edge_marks(board)
    canvas: dict[Point, str] = {}
    used: dict[str, str] = {}  # what the key must explain
    for hex_ in hexes:
        canvas |= _hexsides(shape, hex_, marks, used, names)
        marker = _OBJECTIVE * (hex_ in objectives) + _MARKER * (hex_ in marked)
        ground = _ground(board, hex_, codes, shape.room - len(marker), used, names) + marker
        canvas |= _centred(shape, hex_, (hex_, ground, _stack(stacks.get(hex_, ()), shape.room)))
    shown = set(hexes)
    if not shown.isdisjoint(objectives):
        used[_OBJECTIVE] = names.say(TerminalPhrase.AN_OBJECTIVE)
    if not shown.isdisjoint(marked):
        used[_MARKER] = names.say(TerminalPhrase.A_MARKER)
    key = [", ".join(f"{sign} {meaning}" for sign, meaning in used.items())] if used else []
    return list(_lines(canvas)), [*key, *_counter_key(counters, sides, tags, shown, names)]


def _edge_marks(board: Board) -> dict[str, str]:
    """A character for each hexside terrain, while they last."""
    terrains = {name for names in board.hexside_terrains.values() for name in names}
    return dict(zip(sorted(terrains), _EDGE_MARKS, strict=False))


def _hexsides(
    shape: _Shape, hex_: str, marks: Mapping[str, str], used: dict[str, str], names: MapNames
) -> dict[Point, str]:
    """The outline of a hex. The marks in it are added to `used`."""
    board, (x, y) = shape.board, shape.origin(hex_)
    beyond = {(at[0] - x, at[1] - y): other for other in board.neighbors(hex_) for at in [shape.origin(other)]}
    drawn = {}
    for offset, characters in shape.edges().items():
        between = board.crossing(hex_, beyond[offset]) if offset in beyond else ()
        mark = ""
        if len(between) == 1 and between[0] in marks:
            mark = marks[between[0]]
            used[mark] = names.say(TerminalPhrase.HEXSIDE_OF, terrain=names.terrain(between[0]))
        elif between:
            mark = _MIXED_EDGE
            used[mark] = names.say(TerminalPhrase.OTHER_HEXSIDE)
        drawn.update({(x + dx, y + dy): mark or plain for (dx, dy), plain in characters.items()})
    return drawn


def _centred(shape: _Shape, hex_: str, texts: Iterable[str]) -> dict[Point, str]:
    """Lines of text inside a hex."""
    x, y = shape.origin(hex_)
    drawn = {}
    for down, text in enumerate(texts, 1):
        left = x + 1 + (shape.room - len(text)) // 2
        drawn.update({(left + index, y + down): character for index, character in enumerate(text)})
    return drawn


def _counter_key(
    counters: Sequence[Counter], sides: Sequence[str], tags: Mapping[str, str], shown: Collection[str], names: MapNames
) -> Iterator[str]:
    """A line for each side that has counters in the hexes that are shown."""
    for side in dict.fromkeys([*sides, *(counter.side for counter in counters)]):
        if own := [each for each in counters if each.side == side and each.hex in shown]:
            yield f"{names.side(side)}: " + ", ".join(
                f"{tags[each.name]} {names.unit(each.name)} {each.hex}" for each in own
            )


def _lines(canvas: Mapping[Point, str]) -> Iterator[str]:
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*canvas, strict=True))
    return ("".join(canvas.get((x, y), " ") for x in xs).rstrip() for y in ys)


def _terrains(board: Board, hex_: str) -> list[str]:
    terrain = board.hex_terrains.get(hex_)
    return [*([terrain] if terrain and terrain != board.default_terrain else []), *board.features(hex_)]


def _ground(board: Board, hex_: str, codes: Mapping[str, str], room: int, used: dict[str, str], names: MapNames) -> str:
    terrains, height = _terrains(board, hex_), board.elevation(hex_)
    if height:
        used["^"] = names.say(TerminalPhrase.ELEVATION)
    suffix = f"^{height}" if height else ""
    if len(terrains) == 1 and (name := names.terrain(terrains[0])).isascii() and len(name + suffix) <= room:
        return name + suffix
    used |= {codes[each]: names.terrain(each) for each in terrains}
    text, room = ",".join(codes[each] for each in terrains), room - len(suffix)
    return (text if len(text) <= room else text[: max(0, room - 1)] + "+") + suffix


def _stack(tags: Sequence[str], room: int) -> str:
    if len(" ".join(tags)) <= room:
        return " ".join(tags)
    if len("".join(tags)) <= room:
        return "".join(tags)
    return f"{tags[0]}+{len(tags) - 1}"[:room]


def _codes(names: Iterable[str]) -> dict[str, str]:
    codes: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(names):
        codes[name] = _abbreviation(name, taken)
    return codes


def _tags(counters: Sequence[Counter], sides: Sequence[str]) -> dict[str, str]:
    """Capitals for the first side, so that the map reads without colour."""
    taken: tuple[set[str], set[str]] = set(), set()
    tags = {}
    for counter in counters:
        first = counter.side == sides[0]
        tag = _abbreviation(counter.name, taken[first])
        tags[counter.name] = tag.upper() if first else tag
    return tags


def _abbreviation(name: str, taken: set[str]) -> str:
    """A letter and one more character, from the name if possible. It is added to `taken`."""
    characters = [each for each in name.lower() if each.isascii() and each.isalnum()]
    letters = [each for each in characters if each.isalpha()][:1]
    seconds = [
        *(each for each in characters[-1:] if each.isdigit()),
        *characters[1:],
        *string.digits,
        *string.ascii_lowercase,
    ]
    pairs = map("".join, itertools.product([*letters, *string.ascii_lowercase], seconds))
    found = next((pair for pair in pairs if pair not in taken), "??")
    taken.add(found)
    return found
