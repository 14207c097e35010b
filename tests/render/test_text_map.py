import itertools

import pytest

from rulesdsl.kernel.board import Board
from rulesdsl.kernel.hexes import Layout
from rulesdsl.render.text_map import Counter, text_map, window_for


def drawn(board, counters=(), width=200, centre=None):
    return text_map(board, window_for(board, width, 99, centre), counters, ["red", "blue"])


def centre_of(lines, label):
    (found,) = [(line.index(label) + len(label) / 2, row + 1) for row, line in enumerate(lines) if label in line]
    return found


@pytest.mark.parametrize("layout", Layout)
def test_hexes_touch_in_the_drawing_exactly_if_they_touch_in_the_rules(layout):
    board = Board(4, 4, layout)
    lines, _ = drawn(board)
    for a, b in itertools.combinations(board.hexes, 2):
        (x, y), (other_x, other_y) = centre_of(lines, a), centre_of(lines, b)
        assert ((x - other_x) ** 2 + (2 * (y - other_y)) ** 2 <= 9**2) == (b in board.neighbors(a))


@pytest.mark.parametrize("layout", Layout)
def test_a_hexside_is_marked_between_its_two_hexes(layout):
    for other in Board(3, 3, layout).neighbors("0202"):
        side = Board(3, 3, layout).hexside("0202", other)
        lines, key = drawn(Board(3, 3, layout, hexside_terrains={side: ("wall",)}))
        marks = [(x + 0.5, y) for y, line in enumerate(lines) for x, each in enumerate(line) if each == "="]
        x, y = (sum(axis) / len(marks) for axis in zip(*marks, strict=True))
        centres = {label: centre_of(lines, label) for label in Board(3, 3).hexes}
        nearest = sorted(centres, key=lambda label: (centres[label][0] - x) ** 2 + 4 * (centres[label][1] - y) ** 2)
        assert set(nearest[:2]) == {"0202", other}
        assert key == ["= wall hexside"]


def test_every_unit_has_a_tag_of_its_own_in_the_key():
    names = ["able", "abel", "Ab", "歩兵", "12"]
    lines, key = drawn(Board(5, 1), [Counter(name, "red", f"0{n}01") for n, name in enumerate(names, 1)])
    tags = [entry.split()[0] for entry in key[0].removeprefix("red: ").split(", ")]
    assert len(set(tags)) == len(names)
    assert all(tag in "".join(lines) for tag in tags)


@pytest.mark.parametrize("layout", Layout)
def test_a_large_map_is_cut_to_the_terminal_around_a_hex(layout):
    lines, _ = drawn(Board(120, 5, layout), width=80, centre="10003")
    assert max(map(len, lines)) <= 80
    assert "10003" in "".join(lines)
