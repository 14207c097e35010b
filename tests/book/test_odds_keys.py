"""Odds as a table's key, half-open bands, and shifts along a table's own headings."""

from fractions import Fraction

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.project.load import load_text
from tests.books import project_of, value_of

CRT = """
table crt(odds: Odds) -> Text:
    | odds | result |
    | 1:3  | a      |
    | 1:1  | b      |
    | 1.5:1 | c     |
    | 7:1+ | d      |
"""
DASHED = CRT.replace("1:3", "1-3").replace("1:1 ", "1-1 ").replace("1.5:1", "3-2").replace("7:1", "7-1")
STARTS = [Fraction(1, 3), 1, Fraction(3, 2), 7]


@pytest.mark.parametrize("table", [CRT, DASHED, CRT.replace("1:3", "<=1:3").replace("7:1+", "7:1")])
def test_odds_are_rounded_down_and_shifted_as_by_hand(table):
    cases = [(a, d, n) for a in (0, 1, 2, 3, 7, 14, 30) for d in (1, 2, 4) for n in (-9, -1, 0, 1, 2)]
    calls = ", ".join(f"crt(shift({a} / {d}, {n}))" if n else f"crt({a} / {d})" for a, d, n in cases)
    places = [max(0, sum(start <= Fraction(a, d) for start in STARTS) - 1) + n for a, d, n in cases]
    assert value_of(project_of(table), f"[{calls}]") == tuple("abcd"[max(0, min(3, each))] for each in places)


@pytest.mark.parametrize("table", [CRT, DASHED])
def test_odds_in_another_type_of_key_are_told_what_to_declare(table):
    faults = load_text("rulebook t" + table.replace("Odds", "Number")).diagnostics
    assert any("type `Odds`" in each.fix for each in faults)


def test_a_rulebooks_own_odds_hide_ours():
    own = "enum Odds: `1-2`, `1-1`\ntable t(odds: Odds) -> Int:\n    | odds | n |\n    | 1-2 | 1 |\n    | 1-1 | 2 |\n"
    assert value_of(project_of(own), "t(shift(`1-2`, 1))") == 2


def test_a_layer_can_put_in_a_column():
    book = project_of(CRT + "amend table crt:\n    | odds | result |\n    | 3:1 | x |\n")
    assert value_of(book, "[crt(2), crt(3), crt(6), crt(shift(2, 1)), crt(shift(2, 2))]") == tuple("cxxxd")


BANDS = """
table t(n: Number) -> Int:
    | n     | r |
    | <1    | 0 |
    | 1..<2 | 1 |
    | 2     | 2 |
    | >2..3 | 3 |
    | >3    | 4 |
table whole(n: Int) -> Int:
    | n      | r |
    | <=-2   | 0 |
    | -1..<2 | 1 |
    | 2-4    | 2 |
    | 5+     | 3 |
"""


def test_half_open_bands_leave_no_gap_and_can_be_shifted_along():
    book = project_of(BANDS)
    assert value_of(book, "[t(n / 2) for n in 1..7]") == (0, 1, 1, 2, 3, 3, 4)
    assert value_of(book, "[t(shift(n / 2, 1)) for n in 1..7]") == (1, 2, 2, 3, 4, 4, 4)
    assert value_of(book, "[t(shift(n / 2, -1)) for n in 1..7]") == (0, 0, 0, 1, 2, 2, 3)
    assert value_of(book, "[whole(shift(n, 1)) for n in [-9, 1, 2, 9]]") == (1, 2, 3, 3)


@pytest.mark.parametrize(
    ("table", "fix"),
    [
        ("chart t(n: Int) -> Int", "a key for the shifts"),
        ("table t(n: Int) -> Int:\n    | n | r |\n    | 1 | 1 |\n    | * | 2 |", "one number or one band"),
        ("define t(n: Int) -> Int: return n", "within the call"),
    ],
)
def test_a_shift_with_no_columns_to_go_by_is_an_error(table, fix):
    (fault,) = load_text(f"rulebook a\n{table}\nflowchart f() -> Int: return t(shift(1, 1))\n").diagnostics
    assert fix in fault.fix


FIGHT = CRT + "flowchart fight(odds: Odds) -> Text:\n    return crt(shift(odds, 1))\n"


def test_a_column_that_repeats_its_neighbour_changes_where_a_shift_lands():
    comparison = compare(project_of(FIGHT), project_of(FIGHT.replace("    | 7:1+", "    | 2:1 | c |\n    | 7:1+")))
    assert comparison.findings.verdict == "differs" and comparison.findings.witnesses[0].name == "fight"


def test_diff_names_a_cell_by_its_odds():
    (change,) = compare(project_of(CRT), project_of(CRT.replace("| c ", "| x "))).errata.changes
    assert [(each.what, each.old, each.new) for each in change.details] == [("odds 3:2", "c", "x")]


def test_a_player_types_and_reads_odds_as_a_ratio(cli, write_book):
    outcome = cli("step", write_book(FIGHT), "fight", "odds=7:4", "--player", typed=["c"])
    assert "3:2, shifted +1, is 7:1" in outcome.lines and "Fight: d." in outcome.lines


@pytest.mark.parametrize("total", ["sum([odds, odds])", "path_cost(a, b, (x, y) => odds)"])
def test_a_total_of_odds_is_no_whole_number(total):
    rule = "define f(odds: Odds, a: Hex, b: Hex) -> maybe {}: return " + total
    assert project_of(rule.format("Number")).book
    with pytest.raises(RulesError, match="Number"):
        assert project_of(rule.format("Int")).book
