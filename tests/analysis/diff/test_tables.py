import itertools
import random
import re

import pytest

from tests.analysis.diff.editing import BASE, changes, details, edited, errata, layer

ROWS = BASE[BASE.index("    | strength \\ die") : BASE.index("\nflowchart fire")]


def table(*rows):
    return edited(ROWS, "".join(f"    | {row} |\n" for row in rows))


@pytest.mark.parametrize(
    "rows",
    [
        ["strength \\ die | <3 | 3 | 4 | >4", "1 | miss|pin|pin|pin", "2 | miss|pin|pin|pin", "3+ | pin|pin|pin|hit"],
        ["die \\ strength | 3, 4 | <=2", "5+ | hit | pin", "3-4 | pin | pin", "<=2 | pin | miss"],
        ["strength | die | result", "1-2 | <=2 | miss", "3-4 | 5+ | hit", "1-2 | 3+ | pin", "* | <=4 | pin"],
        ["result \\ strength | 1-2 | 3-4", "miss | <=2 | -", "pin | 3+ | <=4", "hit | - | 5+"],
    ],
)
def test_the_same_values_in_another_layout_are_no_change(rows):
    assert changes(table(*rows)) == {}


def test_an_amendment_and_a_rewrite_that_agree_are_no_change():
    amended = BASE + "amend table combat:\n    | strength \\ die | 5+ |\n    | 1-2 | hit |\n"
    assert changes(edited("miss | pin | pin", "miss | pin | hit"), old=amended) == {}


def test_neighbouring_cells_with_one_change_are_one_band():
    new = layer("amend table combat:\n    | strength \\ die | 3 | 4 |\n    | 2 | hit | hit |\n    | 3 | hit | hit |")
    assert details(new, "combat") == [("strength 2-3, die 3-4", "pin", "hit")]


def test_the_grid_holds_the_whole_table():
    grid = errata(edited("miss | pin | pin", "miss | pin | hit")).changes[0].grid
    assert (grid.down, grid.across, grid.columns) == (("strength",), "die", ("<=2", "3-4", "5+"))
    assert grid.rows[0].cells == (("miss", "miss"), ("pin", "pin"), ("pin", "hit"))
    assert [row.headings for row in grid.rows] == [("1-2",), ("3-4",)]


def test_an_end_of_a_band_of_fractions_is_a_cell():
    old, new = (
        f"{BASE}table odds(n: Number) -> Int:\n    | n | r |\n    | {a} | 0 |\n    | {b} | 1 |\n"
        for a, b in (("<1.5", ">=1.5"), ("<=1.5", ">1.5"))
    )
    assert details(new, "odds", old) == [("n 3/2", "1", "0")]


def test_a_new_member_that_a_star_covers_is_no_change_to_the_table():
    old = BASE + "enum Sky: fair, rain\ntable mud(sky: Sky) -> Int:\n    | sky | r |\n    | rain | 1 |\n    | * | 0 |\n"
    assert changes(edited("fair, rain", "fair, rain, snow", "| * | 0", "| fair | 0 |\n    | * | 0", text=old), old) == {
        "Sky": "changed"
    }


def test_filling_a_chart_adds_cells():
    old = BASE + "chart morale(die: luck) -> Bool\n"
    new = layer("amend table morale:\n    | die | r |\n    | 0-1 | yes |")
    assert details(new, "morale", old) == [("die 0-1", None, "yes")]


def random_table(rng):
    def bands():
        cuts = [0, *sorted(rng.sample(range(1, 6), rng.randint(0, 3))), 6]
        return [range(low, high) for low, high in itertools.pairwise(cuts)]

    rows = [(a, b, rng.randint(0, 1)) for a in bands() for b in bands()]
    lines = "".join(f"    | {a[0]}-{a[-1]} | {b[0]}-{b[-1]} | {value} |\n" for a, b, value in rows)
    text = f"rulebook t\ntable t(a: 0..5, b: 0..5) -> Int:\n    | a | b | r |\n{lines}"
    return text, {(x, y): str(value) for a, b, value in rows for x in a for y in b}


def keys_in(label):
    ends = [band.split("-") for band in label.replace("any", "0-5").split(", ")]
    return [key for band in ends for key in range(int(band[0]), int(band[-1]) + 1)]


@pytest.mark.parametrize("seed", range(25))
def test_the_cells_listed_are_those_that_differ_one_by_one(seed):
    rng = random.Random(seed)
    (old, before), (new, after) = random_table(rng), random_table(rng)
    listed = [
        (key, each.old, each.new)
        for change in errata(new, old).changes
        for each in change.details
        for key in itertools.product(*map(keys_in, re.fullmatch("a (.*), b (.*)", each.what).groups()))
    ]
    assert sorted(listed) == sorted((key, before[key], after[key]) for key in before if before[key] != after[key])
