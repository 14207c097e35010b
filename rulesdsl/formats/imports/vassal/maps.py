"""Joins the boards of a set-up into one of our maps, and finds the numbering that gives their hexes the same labels."""

import itertools
import math
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import attrs

from rulesdsl.formats.imports.vassal.archive import Budget, Unreadable
from rulesdsl.formats.imports.vassal.boards import Grid, Hex, Lattice, ModuleBoard, Point
from rulesdsl.formats.imports.vassal.pictures import Stamp
from rulesdsl.formats.typed_values import normal
from rulesdsl.kernel.board import MOST_SHEETS, Board, MapError
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Axis, MapSheet, Numbering, Place, Slant, Style

_Spot: TypeAlias = tuple[int, int]  # a line of the lattice, and a step along it

_SLACK = 0.3  # of a hex: how far a centre may lie from the lattice of the whole map
# Four fifths of a hex is on one side of a cut that passes this far from its centre, in lines and in steps.
_FOUR_FIFTHS = 0.3, 1 - math.sqrt(0.55)
_LONGEST_MARK = 3  # anything longer beside a label is the name of a zone, and is not printed in the hex
_COST_OF_A_HEX = 50  # in steps


class Laid(NamedTuple):
    """A board on the table."""

    board: ModuleBoard
    corner: Point
    is_reversed: bool

    def on_map(self, point: Point) -> Point:
        x, y = (self.board.size[0] - point[0], self.board.size[1] - point[1]) if self.is_reversed else point
        return self.corner[0] + x, self.corner[1] + y


@attrs.frozen
class _Patch:
    """The hexes of one grid, on the lattice of the whole map."""

    board: str
    grid: Grid
    hexes: Mapping[_Spot, Hex]


@attrs.frozen(kw_only=True, eq=False)
class JoinedMap:
    name: str
    board: Board  # the whole rectangle, with no hex omitted
    lattice: Lattice
    labels: Mapping[_Spot, str]  # of the hexes that there are
    margin: frozenset[str]  # those of them that the edge of the picture cuts short
    locations: Mapping[tuple[str, str], str]  # by a board's name, or none, and VASSAL's name for the hex
    areas: Mapping[str, Sequence[str]]
    pins: tuple[Point, Point]
    pictures: Sequence[Stamp]
    size: Point
    notes: Sequence[str]

    def hex_at(self, point: Point) -> str | None:
        return self.labels.get(self.lattice.nearest(point))


@attrs.frozen
class _Frame:
    """One of the two ways to count the spots of a lattice as columns and rows."""

    is_sideways: bool
    raises_odd: bool  # an odd line's hex goes with the even line's that is half a hex further on
    start: _Spot

    @classmethod
    def around(cls, spots: Sequence[_Spot], is_sideways: bool, raises_odd: bool) -> "_Frame":
        start = min(line for line, _ in spots), min(step + (raises_odd and line % 2) for line, step in spots)
        return cls(is_sideways, raises_odd, start)

    @property
    def layout(self) -> Layout:
        shifts_even = (self.start[0] % 2 == 0) != self.raises_odd
        return next(it for it in Layout if it.by_rows == self.is_sideways and it.shifts_even == shifts_even)

    def place(self, spot: _Spot) -> Place:
        line, step = spot[0] - self.start[0] + 1, spot[1] + (self.raises_odd and spot[0] % 2) - self.start[1] + 1
        return (step, line) if self.is_sideways else (line, step)

    def spot(self, place: Place) -> _Spot:
        line, step = place[::-1] if self.is_sideways else place
        line += self.start[0] - 1
        return line, step + self.start[1] - 1 - (self.raises_odd and line % 2)


def join(laid: Sequence[Laid], steps: Budget) -> JoinedMap:
    """Raises Unreadable."""
    name = " + ".join(each.board.name for each in laid)
    grids = [(each, grid, hexes) for each in laid for grid, hexes in each.board.grids]
    if not grids:
        raise Unreadable("has no hex with its centre on the picture")
    steps.spend(_COST_OF_A_HEX * sum(len(hexes) for _, _, hexes in grids))
    holder, main, hexes = max(grids, key=lambda each: len(each[2]))
    lattice = attrs.evolve(main.lattice, origin=main.lattice.turned(holder.on_map(hexes[0].centre)))
    patches, notes = list[_Patch](), list[str]()
    for each, grid, hexes in grids:
        spots = {lattice.nearest(each.on_map(it.centre)): it for it in hexes}
        astray = max(math.dist(lattice.centre(*spot), each.on_map(it.centre)) for spot, it in spots.items())
        if grid is main or (len(spots) == len(hexes) and astray <= _SLACK * lattice.along):
            patches.append(_Patch(each.board.name, grid, spots))
        else:
            notes.append(
                f"{len(hexes):,} hexes of `{each.board.name}` are left out: their grid does not line up with the rest."
            )
    spots_in_all = [spot for patch in patches for spot in patch.hexes]
    frames = [_Frame.around(spots_in_all, lattice.is_sideways, raises_odd) for raises_odd in (False, True)]
    frame, board = next(_as_printed(patches, frames), None) or _renumbered(spots_in_all, frames)
    labels = {spot: label for spot in spots_in_all if (label := board.at(*frame.place(spot)))}
    areas: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}  # zones whose names a scenario reads alike are one area
    locations: dict[tuple[str, str], str] = {}
    for patch in reversed(patches):
        for spot, it in patch.hexes.items():
            locations[patch.board, it.location] = locations["", it.location] = labels[spot]
            if zone := spellings.setdefault(normal(it.zone), it.zone.strip()):
                areas.setdefault(zone, []).append(labels[spot])
    return JoinedMap(
        name=name,
        board=board,
        lattice=lattice,
        labels=labels,
        margin=_margin(laid, lattice, labels),
        locations=locations,
        areas=areas,
        pins=(lattice.centre(*frame.spot((1, 1))), lattice.centre(*frame.spot((board.columns, board.rows)))),
        pictures=[Stamp(it.board.picture, *_middle(it), it.is_reversed) for it in laid if it.board.picture],
        size=(max(it.corner[0] + it.board.size[0] for it in laid), max(it.corner[1] + it.board.size[1] for it in laid)),
        notes=[*notes, *_changed_labels(name, patches, labels)],
    )


def _margin(laid: Sequence[Laid], lattice: Lattice, labels: Mapping[_Spot, str]) -> frozenset[str]:
    """Boards that are made to be joined have none: their half hexes are played in."""
    if len(laid) > 1 or not laid[0].board.picture:
        return frozenset()
    insets = lattice.turned((lattice.across * _FOUR_FIFTHS[0], lattice.along * _FOUR_FIFTHS[1]))
    bounds = [(inset, size - inset) for inset, size in zip(insets, laid[0].board.size, strict=True)]
    cut = frozenset(
        label
        for spot, label in labels.items()
        if not all(low <= at <= high for at, (low, high) in zip(lattice.centre(*spot), bounds, strict=True))
    )
    return cut if len(cut) < len(labels) else frozenset()


def _middle(laid: Laid) -> Point:
    return laid.on_map((laid.board.size[0] / 2, laid.board.size[1] / 2))


def _changed_labels(name: str, patches: Sequence[_Patch], labels: Mapping[_Spot, str]) -> Iterator[str]:
    if not all(patch.grid.is_numbered for patch in patches):
        yield f"The module does not number the hexes of `{name}`, so they count from the top left."
        return
    theirs = {
        spot: it.grid.spelt(each.numbers, it.grid.format) for it in patches[::-1] for spot, each in it.hexes.items()
    }
    if changed := [spot for spot in sorted(labels) if labels[spot] != theirs[spot]]:
        example = f"`{theirs[changed[0]]}` is {labels[changed[0]]}"
        yield f"{len(changed):,} hexes of `{name}` cannot be labelled just as in the module: {example}."


def _renumbered(spots: Sequence[_Spot], frames: Sequence[_Frame]) -> tuple[_Frame, Board]:
    sizes = {frame: tuple(map(max, zip(*map(frame.place, spots), strict=True))) for frame in frames}
    frame = min(frames, key=lambda each: math.prod(sizes[each]))
    try:
        return frame, Board(sizes[frame][0], sizes[frame][1], frame.layout)
    except MapError as error:
        raise Unreadable(f"is too large: {error.message}") from None


def _as_printed(patches: Sequence[_Patch], frames: Sequence[_Frame]) -> Iterator[tuple[_Frame, Board]]:
    """The most faithful first. Labels that would be ambiguous are padded, and then marked with their sheet."""
    if len(patches) > MOST_SHEETS or not all(patch.grid.is_numbered for patch in patches):
        return
    fitted = {frame: [_sheets(patch, frame) for patch in patches] for frame in frames}
    for frame, groups in sorted(fitted.items(), key=lambda each: sum(map(len, each[1]))):
        if not all(groups):
            continue
        sheets = [sheet for group in groups for sheet in group]
        padded = [_padded(group, frame.layout) for group in groups]
        marks = (first + second for first in ("", *string.ascii_uppercase) for second in string.ascii_uppercase)
        marked = [
            attrs.evolve(it, prefix=f"{mark}.") for group, mark in zip(padded, marks, strict=False) for it in group
        ]
        for first, *others in (sheets, list(itertools.chain(*padded)), marked):
            try:
                if others or first.prefix or first.suffix:
                    yield frame, Board.of_sheets([first, *others], frame.layout)
                else:
                    size, labels = (first.columns, first.rows), first.labels or ""
                    yield frame, Board(*size, frame.layout, numbering=first.numbering, labels=labels)
            except MapError:
                continue


def _sheets(patch: _Patch, frame: _Frame) -> list[MapSheet]:
    """One, or else one for each line: a board that is upside down is staggered the other way from its neighbours."""
    if whole := _sheet(patch, frame):
        return [whole]
    lines = itertools.groupby(sorted(patch.hexes.items()), key=lambda each: each[0][0])
    sheets = [_sheet(attrs.evolve(patch, hexes=dict(line)), frame) for _, line in lines]
    return list(filter(None, sheets)) if all(sheets) else []


def _sheet(patch: _Patch, frame: _Frame) -> MapSheet | None:
    """The one whose numbering gives every hex the module's numbers, if there is one."""
    order = -1 if frame.is_sideways else 1
    printed = {frame.place(spot): each.numbers[::order] for spot, each in patch.hexes.items()}
    columns, rows = zip(*printed, strict=True)
    at, counts = (min(columns), min(rows)), patch.grid.counts[::order]
    sheet = MapSheet(max(columns) - at[0] + 1, max(rows) - at[1] + 1, at=at)
    slants: list[tuple[Slant | None, Slant | None]] = [(None, None)]
    slants += [(Slant.LEFT, None), (Slant.RIGHT, None)] if frame.is_sideways else [(None, Slant.UP), (None, Slant.DOWN)]
    place, numbers = next(iter(printed.items()))
    for slant, backwards in itertools.product(slants, itertools.product((False, True), repeat=2)):
        axes = [Axis(counts[axis].style, 0, backwards[axis], slant[axis]) for axis in (0, 1)]
        from_zero = attrs.evolve(sheet, numbering=Numbering(*axes)).numbers(place, frame.layout)
        numbering = Numbering(*(attrs.evolve(axes[axis], first=numbers[axis] - from_zero[axis]) for axis in (0, 1)))
        tried = attrs.evolve(sheet, numbering=numbering)
        if all(tried.numbers(each, frame.layout) == theirs for each, theirs in printed.items()):
            return _with_pattern(tried, patch.grid)
    return None


def _with_pattern(sheet: MapSheet, grid: Grid) -> MapSheet:
    before, first, between, second, after = re.split(r"\$(column|row)\$", grid.format)
    letters = "RC" if grid.lattice.is_sideways else "CR"
    runs = {
        name: letter * count.width for name, letter, count in zip(("column", "row"), letters, grid.counts, strict=True)
    }
    between = between if between in ("", ".", "_", "/") else "."
    prefix, suffix = (re.sub(r"[\W_]", "", mark) for mark in (before, after))
    prefix, suffix = (mark if len(mark) <= _LONGEST_MARK else "" for mark in (prefix, suffix))
    if prefix and not before[-1].isalnum():
        prefix += "."
    return attrs.evolve(sheet, labels=runs[first] + between + runs[second], prefix=prefix, suffix=suffix)


def _padded(sheets: Sequence[MapSheet], layout: Layout) -> list[MapSheet]:
    corners = (sheet.numbers(corner, layout) for sheet in sheets for corner in sheet.corners())
    pattern, numbering = sheets[0].labels or "", sheets[0].numbering
    axes = numbering.columns, numbering.rows
    if all(axis.style is Style.NUMBERS for axis in axes):  # letters show where a number ends
        for letter, most in zip("CR", map(max, zip(*corners, strict=True)), strict=True):
            pattern = re.sub(f"{letter}+", letter * max(pattern.count(letter), len(str(most))), pattern)
    return [attrs.evolve(sheet, labels=pattern) for sheet in sheets]
