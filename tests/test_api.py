"""The public API, used only through what `rulesdsl` exports."""

import doctest
from fractions import Fraction

import pytest

import rulesdsl
from tests.conftest import EXAMPLES

SKIRMISH = EXAMPLES.parent / "tests/cli/skirmish.rules"


@pytest.fixture(scope="module")
def fire():
    return rulesdsl.load(EXAMPLES / "fire_results.rules")


def test_the_manuals_session_is_true(monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    failed, attempted = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


def test_a_run_says_what_it_waits_for(fire):
    run = fire.start("suffer", {"target.tq": 5, "hit": "S?"})
    roll = run.waiting
    assert (roll.kind, roll.options, roll.flowchart, roll.step) == ("roll", tuple(range(10)), "tq_check", "throw")
    run.answer(7)
    choice = run.waiting
    assert (choice.kind, choice.side, choice.options, choice.cites) == (
        "decision",
        "allied",
        (True, False),
        ("results.4",),
    )
    run.answer(False)
    assert run.waiting is None and run.units["target"]["suppressed"]
    for late in (run.roll, lambda: run.answer(1)):
        with pytest.raises(rulesdsl.RulesError, match="not waiting"):
            late()


def test_a_fork_has_the_same_dice_and_its_own_future():
    run = rulesdsl.load(EXAMPLES / "duel.rules").start("shoot", {"firer": "red"}, seed=9)
    twin, other = run.fork(), run.fork()
    assert run.roll() == twin.roll()
    other.answer([6, 6])
    assert run.undo() and not run.undo()
    assert (run.state["strength"]["blue"], other.state["strength"]["blue"]) == (3, 1)


def test_a_total_leaves_the_faces_out_of_the_trace():
    run = rulesdsl.load(EXAMPLES / "duel.rules").start("shoot", {"firer": "red"})
    run.answer(9)
    assert [(event["faces"], event["value"]) for event in run.trace if event["kind"] == "roll"] == [(None, 9)]


def test_at_the_table_fields_are_asked_for_with_their_defaults(fire):
    run = fire.start("suffer", {"hit": "1"}, table=True)
    assert (run.waiting.kind, run.waiting.expects, run.waiting.defaults) == ("fact", "0..2", (2,))
    run.answer(1)
    assert run.units["target"]["removed"] and "tq" not in run.units["target"]


def test_every_kind_of_question_is_described_and_answered():
    book = rulesdsl.load(SKIRMISH)
    strike, kinds = book.start("air_strike"), []
    for answer in (None, 2, "Ada"):
        kinds.append(strike.waiting.kind)
        strike.answer(answer)
    assert (kinds, strike.result, strike.state["score"]) == (["manual", "manual", "entry"], "Ada", 2)
    hand = book.start("hand")
    assert (hand.waiting.kind, hand.waiting.low, hand.waiting.high) == ("selection", 1, 2)
    hand.answer(["lull", "ambush"])
    assert hand.result == ("ambush", "lull")
    pull = book.start("pull", {"cup": ["lull"]})
    assert (pull.waiting.kind, pull.roll()) == ("draw", "lull")
    assert book.start("rally", {"squad.morale": 3}).refused == "it is not pinned"


def test_a_scenario_serves_many_runs_and_is_changed_by_none(write_book, tmp_path):
    book = rulesdsl.load(write_book("state n: Number = 0\nflowchart add(x: Number):\n    n += x\n"))
    (path := tmp_path / "one.yaml").write_text("title: One\nstate: {n: 1}\n")
    scenario = book.scenario(path)
    totals = [book.start("add", {"x": x}, scenario=scenario).state["n"] for x in (Fraction(1, 3), 2)]
    assert (book.name, book.flowcharts, scenario.title, totals) == ("small", ["add"], "One", [Fraction(4, 3), 3])


def test_faults_are_diagnostics(fire, write_book):
    with pytest.raises(rulesdsl.RulesError) as raised:
        rulesdsl.load(write_book("const a = b\nconst c = d\n"))
    assert [fault.span.line for fault in raised.value.diagnostics] == [2, 3]
    with pytest.raises(rulesdsl.RulesError, match=r"`target\.tq` has no value"):
        fire.start("suffer", {"hit": "C"})
    with pytest.raises(rulesdsl.RulesError, match="more than 50 units of work"):
        rulesdsl.load(SKIRMISH).start("spin", limits=rulesdsl.Limits(work=50))


def test_whatever_is_offered_can_be_given_back_as_the_answer(write_book, tmp_path):
    book = rulesdsl.load(
        write_book("""
flowchart pick() -> list of Text:
    let passage = choose player "Where?" from line(hex("0101"), hex("0104"))
    return ["{passage.hexes[0]}"] + choose player "Which?" any of ["fast, light", "slow"]
""")
    )
    (path := tmp_path / "map.yaml").write_text("map: {columns: 1, rows: 4}\n")
    run = book.start("pick", scenario=book.scenario(path))
    run.answer(run.waiting.options[1])
    run.answer(run.waiting.options[:1])
    assert run.result == ("0103", "fast, light")


def test_a_scenario_serves_only_the_rulebook_that_read_it(fire):
    for scenario in (rulesdsl.load(EXAMPLES / "ford.rules").scenario("intro"), "intro"):
        with pytest.raises(rulesdsl.RulesError, match="not read by this rulebook"):
            fire.start("suffer", {"hit": "S", "target": "reds"}, scenario=scenario)


def test_a_guessed_encoding_is_a_warning_at_the_callers_line(tmp_path):
    title = "Défense de la forêt, à côté du château"
    (rules := tmp_path / "woods.rules").write_bytes(f'rulebook woods "{title}"\n'.encode("cp1252"))
    (start := tmp_path / "start.yaml").write_bytes(f"title: {title}\n".encode("cp1252"))
    with pytest.warns(UnicodeWarning, match="was read as Windows-1252") as heard:
        assert rulesdsl.load(rules).scenario(start).title == title
    assert [(each.filename, "start.yaml" in str(each.message)) for each in heard] == [
        (__file__, False),
        (__file__, True),
    ]
