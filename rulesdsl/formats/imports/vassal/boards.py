"""Reads a board: its picture, its zones, and the hexes of its grids, each with the numbers that VASSAL gives it."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

import attrs

from rulesdsl.formats.imports.vassal.archive import Budget, Unreadable, children, descendants, is_a
from rulesdsl.formats.imports.vassal.pictures import Gallery
from rulesdsl.formats.imports.vassal.sequences import number, split
from rulesdsl.kernel.board import MOST_HEXES
from rulesdsl.kernel.numbering import Style

Point: TypeAlias = tuple[float, float]

_PLAIN = "$gridLocation$"
_SMALLEST_HEX = 4  # pixels
_LONGEST_FORMAT = 200
_COST_OF_A_HEX = 20  # in steps


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)


@attrs.frozen
class Lattice:
    """Where hexes lie. They stand in *lines*, which are columns unless it is sideways, and odd lines are shifted on."""

    origin: Point  # across the lines, and along them
    across: float
    along: float
    is_sideways: bool

    def turned(self, pair: tuple[float, float]) -> Point:
        return (pair[1], pair[0]) if self.is_sideways else pair

    def centre(self, line: int, step: int) -> Point:
        return self.turned((self.origin[0] + line * self.across, self.origin[1] + (step + line % 2 / 2) * self.along))

    def nearest(self, point: Point) -> tuple[int, int]:
        u, v = self.turned(point)
        before = math.floor((u - self.origin[0]) / self.across)
        near = ((line, _nearest((v - self.origin[1]) / self.along - line % 2 / 2)) for line in (before, before + 1))
        return min(near, key=lambda each: math.dist(self.centre(*each), point))


@attrs.frozen
class Count:
    """How lines, or the steps along them, are numbered."""

    style: Style
    width: int
    offset: int

    def of(self, index: int) -> int:
        """A is 1 here, and 0 in VASSAL."""
        return index + self.offset + (self.style is Style.LETTERS)


@attrs.frozen(kw_only=True, eq=False)
class Grid:
    lattice: Lattice
    is_numbered: bool
    counts: tuple[Count, Count]  # VASSAL's column and row, which are the line and the step even if it is sideways
    ends: tuple[int | None, int | None]  # what each is taken from, if it descends
    is_staggered: bool
    is_oblique: bool
    format: str  # with `$column$` and `$row$`

    def numbers(self, line: int, step: int) -> tuple[int, int]:
        step += self.is_staggered and line % 2
        column, row = (
            index if end is None else end - index for index, end in zip((line, step), self.ends, strict=True)
        )
        if self.is_oblique:
            half = math.trunc(column / 2)
            row += half if self.is_staggered else 1 - half
        return self.counts[0].of(column), self.counts[1].of(row)

    def spelt(self, numbers: tuple[int, int], form: str) -> str:
        column, row = (count.style.write(each, count.width) for count, each in zip(self.counts, numbers, strict=True))
        return form.replace("$column$", column).replace("$row$", row)


class Zone:
    """Mutable: it keeps where its outline cuts each row of pixels that it was asked about."""

    def __init__(self, element: Element, steps: Budget) -> None:
        steps.spend(len(element.get("path", "")))
        corners = (split(each, ",") for each in element.get("path", "").split(";") if each)
        self.outline = [(each.whole(0), each.whole(1)) for each in corners] or [(0, 0)]
        xs, ys = zip(*self.outline, strict=True)
        self.box = min(xs), min(ys), max(xs), max(ys)
        self.name = element.get("name", "")
        self.shares_grid = element.get("useParentGrid") == "true"
        self.format = element.get("locationFormat", "$name$")[:_LONGEST_FORMAT].replace("$name$", self.name[:40])
        size = self.box[2] - self.box[0], self.box[3] - self.box[1]
        self.grid = None if self.shares_grid else _grid(element, size, self.format)
        self._cuts: dict[float, list[float]] = {}
        self._steps = steps

    def holds(self, point: Point) -> bool:
        x, y = point
        if not (self.box[0] <= x <= self.box[2] and self.box[1] <= y <= self.box[3]):
            return False
        if y not in self._cuts:
            self._steps.spend(len(self.outline))
            sides = itertools.pairwise([*self.outline, self.outline[0]])
            self._cuts[y] = sorted(a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in sides if (b <= y) != (d <= y))
        return bisect.bisect_right(self._cuts[y], x) % 2 == 1


class Hex(NamedTuple):
    centre: Point
    numbers: tuple[int, int]
    location: str  # as VASSAL reports it
    zone: str  # the name of the one that it is in, if that has no grid of its own


@attrs.frozen(eq=False)
class ModuleBoard:
    name: str
    picture: str
    size: Point
    grids: Sequence[tuple[Grid, Sequence[Hex]]]  # those that have any hexes


def has_hexes(board: Element) -> bool:
    return bool(descendants(board, "HexGrid"))


def read_board(element: Element, gallery: Gallery, steps: Budget) -> ModuleBoard:
    """Raises Unreadable."""
    name = element.get("image", "")
    picture = gallery.find(name) if name else None
    if name and not picture:
        raise Unreadable(f"has no size, since its picture `{name}` is missing or of a kind that is not read")
    size = (picture.width, picture.height) if picture else (number(element.get("width")), number(element.get("height")))
    holder = next(iter(children(element, "ZonedGrid")), element)
    zones, common = [Zone(each, steps) for each in children(holder, "Zone")], _grid(holder, size, _PLAIN)
    grids = [(common, (0, 0, *size)), *((zone.grid, zone.box) for zone in zones)]
    found = [(grid, list(_hexes(grid, grid is common, box, size, zones, steps))) for grid, box in grids if grid]
    return ModuleBoard(element.get("name", ""), name, size, [(grid, hexes) for grid, hexes in found if hexes])


def _grid(holder: Element, size: Point, form: str) -> Grid | None:
    element = next(iter(children(holder, "HexGrid")), None)
    if element is None:
        return None
    along = number(element.get("dy") or element.get("size"), 64)
    across = number(element.get("dx"), along * math.sqrt(3) / 2)
    if min(across, along) < _SMALLEST_HEX:
        raise Unreadable(f"has hexes less than {_SMALLEST_HEX} pixels wide")
    origin = number(element.get("x0")), number(element.get("y0"), 32)
    lattice = Lattice(origin, across, along, element.get("sideways") == "true")
    numbering = next(iter(children(element, "Numbering")), None)
    given = {} if numbering is None else numbering.attrib

    def count(axis: str) -> Count:
        style = Style.LETTERS if given.get(f"{axis}Type", "N").startswith("A") else Style.NUMBERS
        width = min(max(int(number(given.get(f"{axis}Leading"), 1)), 0), 3) + 1
        return Count(style, width if style is Style.NUMBERS else 1, int(number(given.get(f"{axis}Off"), 1)))

    # VASSAL divides the width by the height of a hex, and the other way about, even if the grid is not sideways.
    from_right = _nearest(size[0] / along) if given.get("hDescend") == "true" else None
    from_bottom = _nearest(size[1] / across) if given.get("vDescend") == "true" else None
    halves = ("$column$", "$row$") if given.get("first", "H").startswith("H") else ("$row$", "$column$")
    own = given.get("locationFormat", _PLAIN)[:_LONGEST_FORMAT].replace(_PLAIN, given.get("sep", "")[:9].join(halves))
    whole = form.replace(_PLAIN, own, 1)
    return Grid(
        lattice=lattice,
        is_numbered=numbering is not None,
        counts=(count("h"), count("v")),
        ends=(from_bottom, from_right) if lattice.is_sideways else (from_right, from_bottom),
        is_staggered=numbering is not None and given.get("stagger", "true") == "true",
        is_oblique=numbering is not None and is_a(numbering, "ObliqueHexGridNumbering"),
        format=next(it for it in (whole, own, "".join(halves)) if sorted(re.findall(r"\$\w+\$", it)) == sorted(halves)),
    )


def _hexes(
    grid: Grid, is_common: bool, box: Sequence[float], size: Point, zones: Sequence[Zone], steps: Budget
) -> Iterator[Hex]:
    """Those whose centres are on the picture and under this grid. The first zone that holds a point decides that."""
    lattice = grid.lattice
    left, top, right, bottom = (
        max(box[0], 0) - 1,
        max(box[1], 0) - 1,
        min(box[2], size[0]) + 1,
        min(box[3], size[1]) + 1,
    )
    first, last = lattice.nearest((left, top)), lattice.nearest((right, bottom))
    lines, along = range(first[0] - 1, last[0] + 2), range(first[1] - 1, last[1] + 2)
    if max(len(lines) - 4, 1) * max(len(along) - 4, 1) > MOST_HEXES:
        raise Unreadable(f"has more than the limit of {MOST_HEXES:,} hexes")
    steps.spend(len(lines) * len(along) * (_COST_OF_A_HEX + len(zones)))
    for line, step in itertools.product(lines, along):
        x, y = centre = lattice.centre(line, step)
        if not (left <= x <= right and top <= y <= bottom):
            continue
        zone = next((each for each in zones if each.holds(centre)), None)
        numbers = grid.numbers(line, step) if grid.is_numbered else (1, 1)
        is_ours = (zone is None or zone.shares_grid) if is_common else zone is not None and zone.grid is grid
        if is_ours and all(each in count.style.span for each, count in zip(numbers, grid.counts, strict=True)):
            location = grid.spelt(numbers, grid.format)
            if zone and zone.shares_grid and _PLAIN in zone.format:
                location = zone.format.replace(_PLAIN, location, 1)
            yield Hex(centre, numbers, location, zone.name if zone and zone.shares_grid else "")
