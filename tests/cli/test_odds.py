"""`odds` and `simulate` on the command line, and `odds` while stepping. The chances are worked out by hand."""

import csv
import io
import xml.etree.ElementTree as xml

import pytest

from rulesdsl.cli.main import invoke

SUFFER = ("fire_results.rules", "suffer", "--choose", "convert=yes")
HOSTILE = 'flowchart f() -> Text:\n    return ["=1+1", "</text><script>", "3/2"][roll d3 - 1]\n'


def test_odds_are_given_as_fractions(cli):
    found = cli("odds", *SUFFER, "target.tq=5", "hit=S?", "--of", "target.cohesion", "--json").json
    assert found["outcomes"] == [{"value": 0, "p": "19/25"}, {"value": 1, "p": "6/25"}]
    assert (found["mean"], found["never"]) == ("6/25", "0")


def test_with_no_result_the_measure_is_what_changed(cli):
    assert cli("odds", *SUFFER, "target.tq=6", "hit=S?", "--json").json["outcomes"] == [
        {"value": {}, "p": "7/10"},
        {"value": {"target.cohesion": 1}, "p": "21/100"},
        {"value": {"target.suppressed": True}, "p": "9/100"},
    ]


def test_a_sweep_has_a_row_for_each_combination(cli):
    found = cli("odds", *SUFFER, "target.tq=3..4", "hit=S?,S", "--of", "target.suppressed", "--json").json
    assert [(row["args"], row["outcomes"][0]["p"]) for row in found["rows"]] == [
        (["target.tq=3", "hit=S?"], "9/25"),
        (["target.tq=3", "hit=S"], "3/5"),
        (["target.tq=4", "hit=S?"], "1/4"),
        (["target.tq=4", "hit=S"], "1/2"),
    ]


def test_a_sweep_as_a_sheet(cli):
    out = cli("odds", *SUFFER, "target.tq=3..4", "hit=S", "--of", "target.suppressed", "--csv").out
    assert list(csv.reader(io.StringIO(out))) == [
        ["target.tq", "p(true)", "exact(true)", "p(false)", "exact(false)"],
        ["3", "0.6", "3 in 5", "0.4", "2 in 5"],
        ["4", "0.5", "1 in 2", "0.5", "1 in 2"],
    ]


@pytest.mark.parametrize(
    "words",
    [("target.tq=5", "hit=S?"), ("target.tq=3..5", "hit=S?,S"), ("target.tq=5", "hit=S", "--of", "target.cohesion")],
    ids=["one", "sweep", "mean"],
)
def test_the_layout_in_a_terminal(cli, snapshot, words):
    assert cli("odds", *SUFFER, *words).out == snapshot


def test_the_bars_of_a_chart_are_as_long_as_the_chances(cli):
    chart = xml.fromstring(cli("odds", *SUFFER, "target.tq=3,4", "hit=S", "--of", "target.suppressed", "--svg").out)
    bars = {bar[0].text: float(bar.get("width")) for bar in chart.iterfind("{*}rect") if len(bar)}
    assert bars["true: 3/5 (60%)"] / bars["false: 2/5 (40%)"] == 1.5


def test_an_authors_text_stays_text(cli, write_book):
    book = write_book(HOSTILE + "flowchart g(t: Text) -> Int:\n    return 1\n")
    chart = xml.fromstring(cli("odds", book, "f", "--svg").out)
    assert "</text><script>" in [each.text for each in chart.iterfind("{*}text")]
    assert [row[0] for row in csv.reader(io.StringIO(cli("odds", book, "g", "t==1+1,3/2", "--csv").out))] == [
        "t",
        "'=1+1",
        "'3/2",
    ]


def test_best_play_gives_its_advice(cli):
    arguments = (
        "odds",
        "fire_results.rules",
        "suffer",
        "target.tq=5",
        "hit=S",
        "--best",
        "allied",
        "--of",
        "not target.suppressed",
    )
    (advice,) = cli(*arguments, "--json").json["advice"]
    assert (advice["step"], advice["answer"]) == ("convert", True)
    assert advice["options"] == [{"answer": True, "mean": "3/5"}, {"answer": False, "mean": "0"}]
    assert "yes     yes 0.6, no 0" in cli(*arguments).out


def test_a_fact_can_be_swept(cli):
    rows = cli("odds", "gts", "tq_check", "unit.tq=5", "in_command=yes,no", "--json").json["rows"]
    assert [row["outcomes"][0]["p"] for row in rows] == ["3/5", "1/2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("fire_results.rules", "suffer", "target.tq=5", "hit=S"), "suffer.convert"),
        ((*SUFFER, "target.tq=8..12", "hit=S"), "must be 0..9"),
        ((*SUFFER, "target.tq=7..3", "hit=S"), "sweeps nothing"),
        (("fire_results.rules", "suffer", "--choose", "covnert=yes"), "no step named"),
        (("duel.rules", "game", "--best", "green"), "must be red or blue"),
        (("duel.rules", "game", "--limit", "states=50"), "too big for exact odds"),
        (("gts", "tq_check", "unit.tq=5"), "in command"),
    ],
)
def test_what_cannot_be_answered_is_an_error(cli, arguments, message):
    outcome = cli("odds", *arguments, "--json")
    assert outcome.status == 2
    assert message in outcome.json["errors"][0]["message"]


def test_a_simulation_is_repeatable_and_its_intervals_hold_the_odds(cli):
    arguments = ("simulate", "craps.rules", "pass_line", "-n", 4000, "--seed", 3)
    found = cli(*arguments, "--json").json
    assert found == cli(*arguments, "--json").json
    won, lost = found["outcomes"]
    assert won["count"] + lost["count"] == 4000
    assert won["low"] < 244 / 495 < won["high"] < won["low"] + 0.032  # 2 × 1.96 × √(0.25 / 4000) is 0.031
    assert "estimated from 4,000 runs" in cli(*arguments).out


def test_odds_while_stepping_are_given_for_each_answer(cli):
    typed = ["continue", "odds target.suppressed", "yes", "odds target.cohesion"]
    lines = [" ".join(line.split()) for line in cli("step", *SUFFER[:2], "target.tq=5", "hit=S", typed=typed).lines]
    for start in ("yes 2/5 (40%) 3/5 (60%)", "no 1 (100%) -", "1 3/5 60%"):
        assert any(line.startswith(start) for line in lines), start


def test_odds_at_the_table_ask_to_be_told_what_they_depend_on(cli):
    out = cli("step", "gts", "tq_check", typed=["odds", "odds in_command=no unit.tq=3"]).out
    assert "the odds depend on" in out
    assert "3/10" in out


def test_a_sheet_is_utf8_in_any_locale(write_book, monkeypatch):
    book = write_book("enum Result: 命中\nflowchart fire() -> Result: return 命中")
    monkeypatch.setattr("sys.stdout", stdout := io.TextIOWrapper(io.BytesIO(), "cp1252", "replace"))
    assert invoke(["odds", str(book), "fire", "--csv"]) == 0
    assert stdout.buffer.getvalue().decode().startswith("p(命中),")
