"""Under every numbering a map must be the same drawing, with the labels that walking across the print would give."""

import itertools
import pickle
import random
import string

import pytest

from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.hexes import Layout
from rulesdsl.kernel.numbering import Axis, MapSheet, Numbering, Slant, Style
from tests.kernel.drawing import LAYOUTS, centre, clip, touch

A_TO_Z = string.ascii_uppercase
SEQUENCES = {  # by number
    Style.NUMBERS: [str(number) for number in range(99)],
    Style.LETTERS: [None, *A_TO_Z, *(each * 2 for each in A_TO_Z)],
    Style.ALPHABET: [None, *A_TO_Z, *("A" + each for each in A_TO_Z)],
}


def drawn(place):
    return "{:02}{:02}".format(*place)


def count(layout, sheet, place, index):
    """Lines from the starting corner, measured on the drawing: a slanted line gains half a hex with each step."""
    axes = sheet.numbering.columns, sheet.numbering.rows
    sizes = sheet.columns, sheet.rows
    corner = [at + (size - 1) * axis.backwards for at, size, axis in zip(sheet.at, sizes, axes, strict=True)]
    lines = place[index] - corner[index]
    if slant := axes[index].slant:
        halves = centre(layout, drawn(place))[index] - centre(layout, drawn(corner))[index]
        steps = place[1 - index] - corner[1 - index]
        lines = (halves + (steps if slant in ("up", "left") else -steps)) // 2
    return axes[index].first + (-lines if axes[index].backwards else lines)


def random_sheet(dice, layout, slant, backwards, **more):
    axes = [
        Axis(dice.choice(list(Style)), dice.choice([1, 2, 25]), way, slant if is_slanted else None)
        for way, is_slanted in zip(backwards, ("rows" in layout, "columns" in layout), strict=True)
    ]
    return MapSheet(dice.randint(2, 4), dice.randint(2, 4), "C.R", Numbering(*axes), **more)


def schemes(layout):
    """Each corner and slant: alone, and joined to a second sheet with hexes left off."""
    slants = [None, *map(Slant, ("left", "right") if "rows" in layout else ("up", "down"))]
    for seed, (slant, *backwards) in enumerate(itertools.product(slants, (False, True), (False, True))):
        dice = random.Random(f"{layout}{seed}")
        one = random_sheet(dice, layout, slant, backwards)
        yield Board(one.columns, one.rows, layout, numbering=one.numbering, labels="C.R"), [one], set()
        at = dice.randint(2, 5), dice.randint(1, 3)
        sheets = [one, random_sheet(dice, layout, slant, backwards[::-1], at=at, prefix="b")]
        whole = Board.of_sheets(sheets, Layout(layout))
        gone = {(dice.randint(1, whole.columns), dice.randint(1, whole.rows)) for _ in range(3)}
        yield Board(whole.columns, whole.rows, layout, sheets=whole.sheets, omitted=frozenset(gone)), sheets, gone


def printed(layout, sheets, gone):
    """By place: each label there, with its numbers."""
    found = {}
    for sheet in sheets:
        styles = sheet.numbering.columns.style, sheet.numbering.rows.style
        for x, y in itertools.product(range(sheet.columns), range(sheet.rows)):
            place = sheet.at[0] + x, sheet.at[1] + y
            numbers = tuple(count(layout, sheet, place, index) for index in (0, 1))
            words = [SEQUENCES[style][it] if it >= 0 else None for style, it in zip(styles, numbers, strict=True)]
            if all(words) and place not in gone:
                found.setdefault(place, []).append((sheet.prefix + ".".join(words), numbers))
    return dict(sorted(found.items()))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_scheme_labels_the_same_drawing(layout):
    plain = Board(9, 9, layout)  # whose geometry is held against the drawing elsewhere
    for board, sheets, gone in schemes(layout):
        labels = printed(layout, sheets, gone)
        name = {drawn(place): each[0][0] for place, each in labels.items()}
        assert board.hexes == tuple(name.values()) == board.in_order(sorted(board.hexes))
        for place, ((label, numbers), *others) in labels.items():
            here = drawn(place)
            assert (board.column(label), board.row(label)) == numbers
            assert all(board.hex(other) == label and other not in board for other, _ in others)
            assert board.neighbors(label) == tuple(name[it] for it in name if touch(layout, here, it))
            assert board.within(label, 2) == tuple(name[it] for it in name if plain.distance(here, it) <= 2)
            assert [board.toward(label, way) for way in range(6)] == [
                name.get(plain.toward(here, way)) for way in range(6)
            ]
            assert all(board.distance(label, name[it]) == plain.distance(here, it) for it in name)
        for which, index, pick in (("west", 1, min), ("east", 1, max), ("north", 0, min), ("south", 0, max)):
            ends = {pick(it for it in labels if it[index] == place[index]) for place in labels}
            assert board.edge(which) == tuple(name[drawn(it)] for it in sorted(ends))
        a, b = min(name), max(name)
        if a != b:
            met = {name[it] for it in name if it not in (a, b) and clip(layout, it, a, b)}
            line = board.line(name[a], name[b])
            assert all(each.hexes for each in line) and {it for each in line for it in each.hexes} == met
        assert pickle.loads(pickle.dumps(board)).hexes == board.hexes


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_range_on_one_sheet_goes_by_the_printed_numbers(layout):
    dice = random.Random(1)
    for board, sheets, gone in itertools.islice(schemes(layout), 0, None, 2):
        numbers = dict(each[0] for each in printed(layout, sheets, gone).values())
        for a, b in (dice.choices(board.hexes, k=2) for _ in range(4)):
            spans = [sorted(pair) for pair in zip(numbers[a], numbers[b], strict=True)]
            inside = [it for it, at in numbers.items() if all(x <= n <= y for n, (x, y) in zip(at, spans, strict=True))]
            assert board.between(board.printed(a), board.printed(b)) == tuple(inside)


def test_lettered_rows_with_slanted_numbers():
    board = Board(12, 12, "even-rows-right", numbering=Numbering(Axis(slant=Slant.LEFT), Axis(Style.LETTERS)))
    assert board.neighbors("E5") == board.in_order(["D4", "D5", "E4", "E6", "F5", "F6"])
    assert board.distance("E6", "J6") == 5


def test_two_hexes_cannot_share_a_label():
    with pytest.raises(MapError, match="`0101`, on sheets 1 and 2"):
        Board.of_sheets([MapSheet(2, 2), MapSheet(2, 2, at=(3, 1))])
    with pytest.raises(MapError, match="both be labelled `110`"):
        Board(12, 12, numbering=Numbering(Axis(first=0), Axis(first=0)), labels="CR")
