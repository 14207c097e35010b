"""Tables after their amendments. Each expected grid is worked out by hand."""

from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.tables import table_grids

COMBAT = """
table t(strength: Int, die: d6) -> Int:
    | strength \\ die | 1-3 | 4-6 |
    | <=2             | 0   | 1   |
    | 3+              | 1   | 2   |
"""


def grid_of(base, layer=""):
    texts = {"base.rules": f"rulebook base\n{base}", "top.rules": f"rulebook top extends base\n{layer}"}
    project = Project("top.rules", Memory(texts, DISK))
    (grid,) = table_grids(Contents(project.book, project.checked, author=True), "t", project.book.routines["t"])
    rows = [[*row.keys, *(cell.text + "!" * (cell.layer == "top") for cell in row.cells)] for row in grid.rows]
    return [[*grid.down, *grid.columns], *rows]


def test_a_table_in_one_piece_is_shown_as_written():
    assert grid_of(COMBAT) == [["strength", "1-3", "4-6"], ["≤2", "0", "1"], ["3+", "1", "2"]]


def test_an_amendment_splits_the_bands_that_it_cuts():
    assert grid_of(COMBAT, "amend table t:\n  | strength \\ die | 6 |\n  | 5-6 | 9 |") == [
        ["strength", "1–3", "4–5", "6"],
        ["≤2", "0", "1", "1"],
        ["3–4", "1", "2", "2"],
        ["5–6", "1", "2", "9!"],
        ["≥7", "1", "2", "2"],
    ]


def test_a_fractional_key_keeps_its_open_ends():
    base = "table t(x: Number) -> Int:\n  | x | r |\n  | <1.5 | 0 |\n  | >=1.5 | 1 |"
    found = grid_of(base, "amend table t:\n  | x | r |\n  | 3 | 7 |")
    assert found[1:] == [["<1.5", "0"], ["≥1.5 and <3", "1"], ["3", "7!"], [">3", "1"]]


def test_an_open_chart_has_a_blank_for_each_key_and_keeps_what_is_filled():
    base = "enum W: a, b, c\nchart t(w: W, up: Bool) -> maybe Int"
    assert grid_of(base) == [["w", "yes", "no"], ["a", "", ""], ["b", "", ""], ["c", "", ""]]
    filled = grid_of(base, "amend table t:\n  | w | up | r |\n  | a, c | yes | no |")
    assert filled == [["w", "yes", "no"], ["a, c", "–!", ""], ["b", "", ""]]


def test_a_key_without_end_gets_empty_rows_for_the_owners_bands():
    assert grid_of("chart t(n: Int, up: Bool) -> Int") == [["n", "yes", "no"], *[["", "", ""]] * 5]


def test_an_amended_table_keeps_every_digit_and_shows_odds_as_odds():
    base = "table t(x: 1..3) -> {}:\n  | x | r |\n  | 1 | {} |\n  | 2 | {} |\n  | 3 | {} |"
    numbers = grid_of(
        base.format("Number", "123456.5", "1234567.25", "0"), "amend table t:\n  | x | r |\n  | 3 | 2/3 |"
    )
    assert [cell for _, cell in numbers[1:]] == ["123456.5", "1234567.25", "2/3!"]
    odds = grid_of(base.format("Odds", "3:1", "1:2", "1:1"), "amend table t:\n  | x | r |\n  | 3 | 2:3 |")
    assert [cell for _, cell in odds[1:]] == ["3:1", "1:2", "2:3!"]
