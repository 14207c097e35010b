"""No figure claims more than is known, and bars that stand together can be compared. Values are worked out by hand."""

import csv
import io
import re
import xml.etree.ElementTree as xml
from fractions import Fraction

import pytest

from rulesdsl.render.bars import bars
from rulesdsl.render.chances import Case, Chance, Chances, interval_text, mean_text
from rulesdsl.render.outcome_ranges import banded
from rulesdsl.render.svg_charts import chart

RULES = """rulebook f
sides red, blue
flowchart gun(n: 1..3) -> Int:
    let jam = roll d6
    require jam > n else "jammed"
    return roll d6
flowchart jackpot(n: 0..1) -> Int:
    return 1000000 if roll d1000 == 1 and roll d1000 == 1 else n
flowchart risk() -> Int:
    if ask red "Gamble?":
        let luck = roll d6
        require luck > 3 else "no go"
        return -3
    return -2
flowchart stuck() -> Int:
    if roll d2 == 1:
        while true: pass
    return 4
flowchart pool(n: 1..3) -> Int:
    return sum(roll n of d20)
"""
SVG = "{http://www.w3.org/2000/svg}"
SAMPLE = ("-n", "2000", "--seed", "1")


@pytest.fixture
def run(cli, tmp_path):
    (book := tmp_path / "f.rules").write_text(RULES)
    return lambda command, *words: cli(command, str(book), *words)


def rows_of(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def table_of(**chances):
    case = Case((), {outcome: Chance(Fraction(p)) for outcome, p in chances.items()})
    return Chances("t", (), tuple(chances), (case,), True)


def test_the_bars_of_a_sweep_share_a_scale(run):
    lines = run("odds", "gun", "n=1..3").out.splitlines()
    assert [line.count("█") for line in lines if "jammed" in line] == [24 // 6, 24 // 3, 24 // 2]


def test_tables_that_stand_together_share_a_scale():
    tables = table_of(a="1/4", b="1/4", c="1/4", d="1/4"), table_of(e="1/2", f="1/2")
    assert [list(bars(each, among=tables))[1].count("█") for each in tables] == [6, 12]
    drawn = [each for each in xml.fromstring(chart(*tables)).iter(f"{SVG}rect") if len(each)]
    assert [float(each.get("width")) for each in drawn] == [260] * 4 + [520] * 2


def test_a_sample_with_no_spread_claims_no_margin(run):
    """Wilson's interval for 2,000 of 2,000 starts at 2000 / 2003.8415 = 0.9980829."""
    words = "simulate", "jackpot", "n=0", *SAMPLE
    for out in run(*words).out, run(*words, "--svg").out:
        assert "margin unknown" in out and "±" not in out and "&#177;" not in out
    assert "99.8–100%" in run(*words).out
    (row,) = rows_of(run(*words, "--csv"))
    assert (row["mean margin"], row["low(0)"]) == ("unknown", "0.998082")
    assert run(*words, "--json").json["mean_margin_known"] is False
    assert run("simulate", "gun", "n=1", *SAMPLE, "--json").json["mean_margin_known"] is True


def test_an_outcome_that_did_not_come_up_is_not_impossible(run):
    """The interval for 0 of 2,000 ends at 3.8415 / 2003.8415 = 0.0019171."""
    words = "simulate", "jackpot", "n=0..1", *SAMPLE
    assert run(*words).out.count("≈0% (0–0.2%)") == 2
    assert rows_of(run(*words, "--csv"))[0]["high(1)"] == "0.001918"


@pytest.mark.parametrize(
    ("interval", "text"),
    [((0.999996, 1.0), "99.99–100%"), ((0.0, 0.000004), "0–0.01%"), ((0.12349, 0.56781), "12.34–56.79%")],
)
def test_an_interval_rounds_outward(interval, text):
    assert interval_text(interval) == text


@pytest.mark.parametrize(
    ("mean", "margin", "text"),
    [("1", "0.0001", "≈1 ± 0.001"), ("1.0004", "0.0009", "≈1 ± 0.002"), ("-2.5", "0.25", "≈-2.5 ± 0.25")],
)
def test_a_margin_as_shown_holds_the_whole_interval(mean, margin, text):
    assert mean_text(Case((), {}, Fraction(mean), Fraction(margin)), Chances("", (), (), (), exact=False)) == text


def test_each_mean_says_what_it_makes_of_a_refusal(run):
    out = run("odds", "risk", "--best", "red").out
    assert "mean -3, leaving out refusals" in out
    assert re.search(r"yes -1\.5, no -2\n.*a refusal and never ending as 0", out)
    assert "mean -3, leaving out refusals" in run("odds", "risk", "--best", "red", "--svg").out
    assert rows_of(run("odds", "risk", "--best", "red", "--csv"))[0]["mean leaves out"] == "refusals"
    assert "mean 4, leaving out runs that never end" in run("odds", "stuck").out
    assert "leaving out refusals" in run("simulate", "gun", "n=1", *SAMPLE).out
    assert "The means leave out refusals." in run("odds", "gun", "n=1..2", "--of", "result // 4").out
    assert "The means leave out refusals." in run("odds", "gun", "n=1..2", "--svg").out
    assert "leav" not in run("odds", "pool", "n=1").out


def test_no_two_outcomes_of_a_picture_share_a_colour(run):
    rects = [
        each for each in xml.fromstring(run("odds", "pool", "n=1..3", "--svg").out).iter(f"{SVG}rect") if len(each)
    ]
    key = {each[0].text: each.get("fill") for each in rects if ":" not in each[0].text}
    assert list(key) == [*(f"{low} to {low + 7}" for low in range(1, 50, 8)), "57 to 60"]
    assert len(set(key.values())) == 8
    assert [each[0].text for each in rects[:3]] == ["1 to 8: 2/5 (40%)", "9 to 16: 2/5 (40%)", "17 to 24: 1/5 (20%)"]


def test_a_refusal_is_never_banded_with_numbers():
    (case,) = banded(table_of(**dict.fromkeys(map(str, range(1, 15)), "1/20"), refused="3/10")).cases
    assert {band: chance.p for band, chance in case.chances.items()} == {
        **{f"{low} to {low + 1}": Fraction(1, 10) for low in range(1, 15, 2)},
        "refused": Fraction(3, 10),
    }


def test_of_many_words_the_likeliest_keep_their_bands():
    (case,) = banded(table_of(**{letter: Fraction(n, 55) for n, letter in enumerate("abcdefghij", 1)})).cases
    assert list(case.chances) == [*"defghij", "(3 other outcomes)"]
    assert case.chances["(3 other outcomes)"].p == Fraction(1 + 2 + 3, 55)
