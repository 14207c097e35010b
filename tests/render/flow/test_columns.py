"""Ordering and placing, beside trying every order and every position."""

import itertools
import random

import pytest

from rulesdsl.render.flow.ordering import ordered_rows
from rulesdsl.render.flow.placing import Gap, Pull, placed
from rulesdsl.render.flow.ranks import LayoutCell, Part, Port


@pytest.mark.parametrize("seed", range(20))
def test_no_positions_are_straighter_than_those_found(seed):
    chance = random.Random(seed)
    rows = [[LayoutCell(0), LayoutCell(0)], [LayoutCell(1), LayoutCell(1)]]
    gaps = [Gap(*row, chance.randint(1, 3)) for row in rows]
    pulls = [Pull(*pair, chance.randint(-2, 2), chance.randint(1, 9)) for pair in itertools.product(*rows)]

    def fits(at):
        return all(at[gap.right] - at[gap.left] >= gap.least for gap in gaps)

    def cost(at):
        return sum(pull.weight * abs(at[pull.other] - at[pull.one] - pull.straight) for pull in pulls)

    cells = [*rows[0], *rows[1]]
    every = (dict(zip(cells, (0, *rest), strict=True)) for rest in itertools.product(range(-8, 9), repeat=3))
    found = placed(gaps, pulls)
    assert fits(found) and cost(found) == min(map(cost, filter(fits, every)))


def test_what_leaves_a_cell_by_its_right_side_stands_on_the_right():
    fork, aside, onward, after_aside, after_onward = (
        LayoutCell(0),
        LayoutCell(1),
        LayoutCell(1),
        LayoutCell(2),
        LayoutCell(2),
    )
    links = [
        (Port(fork, Part.RIGHT), Port(aside)),
        (Port(fork), Port(onward)),
        (Port(aside), Port(after_aside)),
        (Port(onward), Port(after_onward)),
    ]
    rows = ordered_rows([fork, aside, onward, after_aside, after_onward], dict.fromkeys(links, 1))
    assert rows == [[fork], [onward, aside], [after_onward, after_aside]]
