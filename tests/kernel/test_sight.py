import itertools
from fractions import Fraction

import pytest

from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Passage
from tests.kernel.drawing import LAYOUTS, clip

every_layout = pytest.mark.parametrize("layout", LAYOUTS)


def clipped(board, a, b):
    """Each part of the line with the hexes that hold it, in order. The ring of hexes round the map is included."""
    parts = {}
    for column, row in itertools.product(range(board.columns + 2), range(board.rows + 2)):
        if part := clip(board.layout, f"{column:02}{row:02}", a, b):
            parts.setdefault(part, []).append(f"{column:02}{row:02}")
    return sorted(parts.items())


def backwards(passages):
    return tuple(passage._replace(fraction=1 - passage.fraction) for passage in reversed(passages))


@every_layout
def test_a_line_meets_what_clipping_it_to_each_hexagon_gives(layout):
    board = Board(8, 8, layout)
    for a, b in itertools.product(["0101", "0202", "0801", "0405", "0708"], board.hexes):
        parts = clipped(board, a, b)
        met = []
        for (start, end), labels in parts[1:-1]:
            hexes = tuple(label for label in labels if label in board.hexes)
            met.append(Passage(hexes, "-".join(hexes) if hexes[1:] else None, len(labels) == 2, (start + end) / 2))
        assert board.line(a, b) == tuple(met)
        cut = [
            Passage(tuple(sorted(pair)), "-".join(sorted(pair)), False, at)
            for ((_, at), behind), (_, ahead) in itertools.pairwise(parts)
            for pair in itertools.product(behind, ahead)
            if set(pair) <= set(board.hexes)
        ]
        assert sorted(board.crossed(a, b)) == sorted(cut)
        assert [passage.fraction for passage in board.crossed(a, b)] == [passage.fraction for passage in cut]


@every_layout
def test_looking_back_meets_the_same_in_reverse(layout):
    board = Board(6, 6, layout)
    for a, b in itertools.combinations(board.hexes, 2):
        assert board.line(b, a) == backwards(board.line(a, b))
        assert board.crossed(b, a) == backwards(board.crossed(a, b))


def test_a_line_along_a_spine_reports_both_hexes():
    pair = (Passage(("0202", "0203"), "0202-0203", True, Fraction(1, 2)),)
    assert Board(4, 4).line("0103", "0303") == Board(4, 4).line("0303", "0103") == pair


@every_layout
def test_all_six_spines_report_the_two_hexes_that_flank_them(layout):
    board = Board(7, 7, layout)
    for way in range(6):
        left, right = board.toward("0404", way), board.toward("0404", (way + 1) % 6)
        (passage,) = board.line("0404", board.toward(left, (way + 1) % 6))
        assert passage.spine and set(passage.hexes) == {left, right}


def test_a_spine_on_the_edge_of_the_map_has_one_hex():
    assert Board(4, 4).line("0101", "0301") == (Passage(("0201",), None, True, Fraction(1, 2)),)


def test_a_line_cannot_slip_between_two_hexsides_at_their_corner():
    crossed = [(passage.hexside, passage.fraction * 3) for passage in Board(4, 4).crossed("0103", "0303")]
    assert crossed == [("0103-0202", 1), ("0103-0203", 1), ("0202-0303", 2), ("0203-0303", 2)]


def test_nothing_lies_between_a_hex_and_itself_or_its_neighbour():
    board = Board(4, 4)
    assert board.line("0202", "0202") == board.crossed("0202", "0202") == board.line("0202", "0203") == ()
    assert board.crossed("0203", "0202") == (Passage(("0202", "0203"), "0202-0203", False, Fraction(1, 2)),)
