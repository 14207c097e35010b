import itertools
import math
import pickle

import pytest

from rulesdsl.kernel.board import Board, MapError
from tests.kernel.drawing import LAYOUTS, centre, touch

every_layout = pytest.mark.parametrize("layout", LAYOUTS)


def steps_from(board, start):
    steps = {start: 0}
    queue = [start]
    for here in queue:
        for there in board.hexes:
            if there not in steps and touch(board.layout, here, there):
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def degrees(layout, a, b):
    """Clockwise from direction 0, on true hexagons."""
    (x, y), (far_x, far_y) = centre(layout, a), centre(layout, b)
    across, up = far_x - x, y - far_y
    if "columns" in layout:
        return math.degrees(math.atan2(across, up * math.sqrt(3)))
    return math.degrees(math.atan2(across * math.sqrt(3), up)) - 30


@pytest.mark.parametrize(
    ("layout", "around", "apart"),
    [
        ("even-columns-low", "0102 0103 0201 0203 0302 0303", 2),
        ("odd-columns-low", "0101 0102 0201 0203 0301 0302", 1),
        ("even-rows-right", "0102 0201 0203 0301 0302 0303", 2),
        ("odd-rows-right", "0101 0102 0103 0201 0203 0302", 1),
    ],
)
def test_the_stagger_decides_which_hexes_touch(layout, around, apart):
    board = Board(4, 4, layout)
    assert board.neighbors("0202") == tuple(around.split())
    assert board.distance("0101", "0202") == apart


@every_layout
def test_neighbours_share_two_corners_in_the_drawing(layout):
    board = Board(6, 5, layout)
    for here in board.hexes:
        assert board.neighbors(here) == tuple(there for there in board.hexes if touch(layout, here, there))


@every_layout
@pytest.mark.parametrize("size", [(5, 4), (1, 5), (5, 1), (1, 1)])
def test_distance_and_within_agree_with_counting_steps(layout, size):
    board = Board(*size, layout)
    for start in board.hexes:
        steps = steps_from(board, start)
        assert {there: board.distance(start, there) for there in board.hexes} == steps
        for reach in [*range(-2, 11), 10**100, -(10**100)]:
            assert board.within(start, reach) == tuple(sorted(there for there in steps if steps[there] <= reach))


@every_layout
def test_bearing_agrees_with_a_protractor(layout):
    board = Board(7, 7, layout)
    for a, b in itertools.permutations(board.hexes, 2):
        twelfths = round(degrees(layout, a, b) / 30, 6) % 12
        assert board.bearing(a, b) == math.floor(twelfths) + math.ceil(twelfths)


@every_layout
def test_angle_agrees_with_a_protractor(layout):
    board = Board(7, 7, layout)
    for a, b in itertools.product(set(board.hexes) - {"0403"}, repeat=2):
        turn = (degrees(layout, "0403", a) - degrees(layout, "0403", b)) % 360
        assert board.angle(a, "0403", b) == math.floor(round(min(turn, 360 - turn), 6))


@every_layout
def test_directions_go_clockwise_and_stop_at_the_edge(layout):
    board = Board(4, 4, layout)
    for here in board.hexes:
        drawn = {round(degrees(layout, here, there) / 60) % 6: there for there in board.neighbors(here)}
        assert [board.toward(here, way) for way in range(6)] == [drawn.get(way) for way in range(6)]


def test_hexes_are_ranked_by_column_then_row():
    board = Board(2, 3)
    assert board.hexes == ("0101", "0102", "0103", "0201", "0202", "0203")
    assert [board.rank(label) for label in board.hexes] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("board", "last"),
    [
        (Board(99, 12), "9912"),
        (Board(100, 12), "10012"),
        (Board(3, 100), "03100"),
        (Board(12, 5, labels="CC.RR"), "12.05"),
        (Board(12, 5, labels="RRCC"), "0512"),
        (Board(12, 11, labels="C.R"), "12.11"),
        (Board(2, 3, labels="NCCRR"), "N0203"),
    ],
)
def test_every_label_reads_back(board, last):
    assert board.hexes[-1] == last
    assert [board.rank(label) for label in board.hexes] == list(range(board.columns * board.rows))


def test_map_order_is_not_the_order_of_the_labels_as_text():
    board = Board(12, 12, labels="C.R")
    assert board.hexside("10.1", "9.1") == "9.1-10.1"
    assert board.neighbors("9.1") == ("8.1", "9.2", "10.1")


@pytest.mark.parametrize("pattern", ["", "CC", "CCCC", "CC.CC", "CC-RR", "CC RR", "CR", "CC0RR", "{C}{R}"])
def test_a_pattern_whose_labels_would_not_read_back_is_refused(pattern):
    with pytest.raises(MapError, match="no pattern"):
        Board(12, 12, labels=pattern)


@pytest.mark.parametrize("label", ["0501", "0105", "0001", "101", "00101", "01.01", "", "０１０１", "0101\n"])
def test_every_question_about_a_hex_off_the_map_is_refused(label):
    board = Board(4, 4, default_terrain="open")
    assert label not in board
    of_one = [board.hex, board.rank, board.terrain, board.features, board.elevation, board.neighbors]
    of_two = [board.distance, board.crossing, board.hexside, board.bearing, board.line, board.crossed]
    questions = [(ask, label) for ask in of_one] + [(board.within, label, 99), (board.toward, label, 0)]
    questions += [(ask, *pair) for ask in of_two for pair in ((label, "0101"), ("0101", label))]
    for ask, *arguments in questions:
        with pytest.raises(MapError, match="runs from 0101 to 0404"):
            ask(*arguments)


def test_a_hexside_is_the_same_from_either_hex():
    board = Board(4, 4, hexside_terrains={"0302-0303": ("stream", "wall")})
    assert board.hexside("0303", "0302") == "0302-0303"
    assert board.side_hexes("0303-0302") == ("0302", "0303")
    assert board.crossing("0303", "0302") == board.side_terrains("0302-0303") == ("stream", "wall")
    assert board.crossing("0301", "0302") == ()


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda board: board.crossing("0101", "0202"), "do not touch"),
        (lambda board: board.hexside("0101", "0101"), "both of these"),
        (lambda board: board.side_hexes("0101"), "not a hexside"),
        (lambda board: board.bearing("0101", "0101"), "to itself"),
        (lambda board: board.angle("0101", "0101", "0202"), "to itself"),
        (lambda board: board.toward("0101", 6), "0..5"),
        (lambda board: board.terrain("0101"), "no terrain"),
        (lambda board: Board(0, 4), "1 to 999"),
        (lambda board: Board(999, 999), "limit is 100,000"),
    ],
)
def test_misuse_gives_its_cause(ask, cause):
    with pytest.raises(MapError, match=cause):
        ask(Board(4, 4))


def test_a_board_pickles_without_what_it_has_worked_out():
    board = Board(9, 9, "odd-rows-right", default_terrain="open", elevations={"0203": 2})
    fresh = pickle.dumps(board)
    around = [board.neighbors(label) for label in board.hexes]
    assert pickle.dumps(board) == fresh
    copy = pickle.loads(fresh)
    assert copy == board and hash(copy) == hash(board)
    assert [copy.neighbors(label) for label in copy.hexes] == around
