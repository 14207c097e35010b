"""`check`, `test`, `eval` and `run`, as a script would use them."""

import pytest

SUFFER = ("run", "fire_results.rules", "suffer")
THREAT = (*SUFFER, "target.tq=5", "hit=S?")
BOOKS = {"fire_results.rules": 3, "fire_errata.rules": 0, "terrain.rules": 1, "duel.rules": 1}


@pytest.mark.parametrize(("book", "examples"), BOOKS.items())
def test_the_example_rulebooks_check_and_pass(cli, book, examples):
    checked, tested = cli("check", book, "--json"), cli("test", book, "--json")
    assert (checked.status, checked.json["errors"]) == (0, [])
    assert (tested.status, tested.json["passed"], tested.json["failed"]) == (0, examples, 0)


def test_a_layer_runs_its_bases_examples_only_when_asked(cli):
    assert cli("test", "fire_errata.rules", "--inherited", "--json").json["passed"] == 3


def test_a_threat_turned_into_a_cohesion_hit(cli):
    found = cli(*THREAT, "--rolls", "7,2", "--answers", "yes", "--json").json
    assert (found["units"]["target"]["cohesion"], found["units"]["target"]["suppressed"]) == (1, False)
    steps = [event for event in found["trace"] if event["kind"] == "step"]
    entered = ["read", "threatened", "buy", "throw", "convert", "buy", "throw", "cohesion_hit"]
    assert [event["step"] for event in steps] == entered
    assert (steps[3]["flowchart"], steps[3]["cites"]) == ("tq_check", ["tq.2"])


def test_a_cohesion_hit_removes_a_unit_with_no_steps(cli):
    assert cli(*SUFFER, "target.tq=5", "target.steps=0", "hit=C", "--json").json["units"]["target"]["removed"]


def test_a_point_buys_a_check(cli):
    found = cli("run", "fire_results.rules", "tq_check", "unit.tq=0", "cp.allied=2", "--answers", "yes", "--json").json
    assert (found["result"], found["state"]["cp"]["allied"]) == (True, 1)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("field.wheeled", "5/2"),
        ('march(rifles, hex("0403"))', "17/2"),
        ('march(truck, hex("0403"))', "31/2"),
        ('march(truck, hex("0504"))', None),
        ("-2 * 3", -6),
    ],
)
def test_eval_gives_exact_values(cli, expression, value):
    assert cli("eval", "terrain.rules", expression, "--scenario", "terrain.yaml", "--json").json == {"value": value}


def test_eval_may_roll_and_explains_itself(cli):
    outcome = cli("eval", "duel.rules", "fire(1, roll 2d6)", "--rolls", "5,6", "--explain")
    assert outcome.lines == [
        "2d6: 5 + 6 = 11",
        "Fire table (strength = 1, dice = 11): row 1, column 11+ → hit @2.1",
        "hit",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*SUFFER, "target.tq=12", "hit=C"), "`tq` must be 0..9"),
        ((*SUFFER, "target.tq=5", "hit=S", "--answers", "yes", "--rolls", "10"), "d10 has no face 10"),
        ((*THREAT, "--rolls", "7", "--answers", "yes"), "roll of d10 (in step `tq_check.throw`)"),
        ((*THREAT, "--rolls", "1,2"), "too many `--rolls`: the run ended with 2 left over (in step `tq_check.throw`)"),
        ((*THREAT, "cp.allied=1", "--rolls", "7", "--answers", "no"), "too few `--answers`"),
        ((*THREAT, "--rolls", "7", "--answers", "no,no"), "with no left over (in step `suffer.suppress`)"),
        ((*THREAT, "--rolls", "7", "--answers", "maybe"), "`maybe` is not an option"),
        ((*THREAT, "--rolls", "7"), "yes or no (in step `suffer.convert`)"),
        ((*THREAT, "--choose", "throw=yes"), "no step named `throw` holds a decision"),
        ((*SUFFER, "target.tq=5"), "`hit` has no value"),
        (("run", "fire_results.rules", "sufer"), "no flowchart `sufer`"),
        (("run", "fire_results.rules", "tq_modifier"), "no flowchart"),
        (("run", "nowhere.rules", "go"), "nowhere.rules"),
        (("run", "fire_results.rules"), "FLOW"),
        ((*THREAT, "--limit", "speed=3"), "NAME=N"),
        (("eval", "terrain.rules", "1 +"), ""),
        (("eval", "terrain.rules", "1 / 0"), "division by zero"),
        (("eval", "terrain.rules", "1", "--scenaro", "x"), "--scenaro"),
    ],
)  # fmt: skip
def test_bad_input_has_status_two_and_its_message_goes_to_the_right_stream(cli, arguments, message):
    as_json, as_text = cli(*arguments, "--json"), cli(*arguments)
    assert (as_json.status, as_text.status, as_json.err) == (2, 2, "")
    assert message in as_json.json["errors"][0]["message"]
    assert as_text.err.startswith("error: ") and message in as_text.err


def test_a_no_has_status_one_and_a_broken_book_cannot_be_run(cli, write_book):
    broken = write_book("flowchart go() -> Int:\n    return nothing_here\n", "broken")
    checked = cli("check", broken, "--json")
    assert (checked.status, [(each["line"], each["column"]) for each in checked.json["errors"]]) == (1, [(3, 12)])
    assert [cli(*words).status for words in (("run", broken, "go"), ("test", broken), ("step", broken))] == [2, 2, 2]
    book = write_book('flowchart go():\n    require 1 > 2 else "never"\nexample "Wrong":\n    expect 1 + 1 == 3\n')
    tested, refused = cli("test", book, "--json"), cli("run", book, "go", "--json")
    assert (tested.status, tested.json["failed"]) == (1, 1)
    assert (refused.status, refused.json["refused"]) == (1, "never")


def test_a_shown_seed_repeats_the_run(cli):
    first = cli("run", "duel.rules", "game", "--json").json
    assert cli("run", "duel.rules", "game", "--json", "--seed", first["seed"]).json == first
    assert cli(*THREAT, "--rolls", "1", "--json").json["seed"] is None


def test_an_error_comes_after_the_events_that_led_to_it_and_gives_the_seed(cli, write_book):
    book = write_book('die d1: 0\nflowchart go() -> Number:\n    say "before"\n    return 1 / roll d1\n')
    outcome = cli("run", book, "go", "--seed", 4)
    assert outcome.lines[-2:] == ["before", "d1: 0"] and "`--seed 4` repeats this run" in outcome.err


LOADS = """
state rate: Number = 0
table rates(n: 1..1) -> Number:
    | n | rate |
    | 1 | 0.07 |
define load(tons: Int, rate: Number = 0.07) -> Number:
    return ceil(tons * rate * 2) / 2
"""


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["load(50)"], "7/2"),
        (["load(55)"], 4),
        (["load(50, rates(1))"], "7/2"),
        (["load(50, rate)", "rate=0.07"], "7/2"),
        (["load(50, rate)", "--scenario", "rate.yaml"], "7/2"),
        (["round(5 * 1.1 * 1.1)"], 6),
        (["round(2.5)"], 3),
    ],
)
def test_a_fraction_is_exact_wherever_it_comes_from(cli, write_book, tmp_path, monkeypatch, words, value):
    (tmp_path / "rate.yaml").write_text("state: {rate: 0.07}\n")
    monkeypatch.chdir(tmp_path)
    assert cli("eval", write_book(LOADS), *words, "--json").json["value"] == value


@pytest.mark.parametrize("ending", ["", "  # done", "\n   ", "\n#"])
def test_the_last_line_needs_no_newline(cli, write_book, ending):
    assert cli("eval", write_book(f"define two() -> Int:\n    return 2{ending}"), "two()").out == "2\n"


def test_a_file_of_one_comment_lacks_a_header(cli, tmp_path):
    (path := tmp_path / "bare.rules").write_text("#")
    [error] = cli("check", path, "--json").json["errors"]
    assert "header" in error["message"]


def test_the_list_of_commands_cuts_no_summary_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    listed = cli("--help").out.partition("Commands:")[2]
    assert "serve" in listed and "..." not in listed
