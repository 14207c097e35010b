"""Facts and table mode: what is asked, when it is asked again, and that asking changes nothing."""

import itertools

import pytest

from rulesdsl import RulesError
from rulesdsl.engine.pauses import Fact, Roll
from rulesdsl.engine.program import Mode
from rulesdsl.play.session import Session
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from tests import programs
from tests.books import finished, project_of, start_of, started

BOOK = """
terrain Ground:
    | name  | on  | cover: Int |
    | open  | hex | 0          |
    | woods | hex | 2          |
record Staff:
    cp: 0..9 = 0
unit Squad:
    staff: Staff
    power: 0..9
    radio: Bool = true
state shots: Int = 0
chart crt(power: 0..9) -> Int
amend table crt:
    | power | result |
    | 0     | 0      |
define linked(squad: Squad) -> Bool asks "Is {squad} linked?":
    return squad.radio and count(neighbors(squad.hex)) > 2
define fair() -> Bool asks "Is it fair?"
define crowd() -> Int:
    return count(every(Squad))
"""
MAP = """
map: {columns: 3, rows: 3}
records: [{id: hq, kind: Staff}]
units: [{id: mid, kind: Squad, staff: hq, power: 1, hex: 0202}]
"""


def asked(body, answers, *words, table=True, **options):
    """The words of the facts that a run asks for, and the run."""
    lines = "".join(f"    {line}\n" for line in body.split(";"))
    project = project_of(f"{BOOK}flowchart f(a: Squad) -> Int:\n{lines}", map=MAP)
    run, heard = started(project, "f", *words, table=table, **options), []
    for answer in answers:
        heard.append(run.waiting.word)
        run.type(answer)
    assert run.waiting is None
    return heard, run


def test_only_what_is_read_is_asked_and_only_once():
    heard, run = asked("return a.power + a.power if linked(a) else a.staff.cp", ["yes", 3])
    assert (heard, run.result) == (["linked(a)", "a.power"], 6)


def test_with_a_map_the_same_rule_is_worked_out():
    heard, run = asked("return 1 if linked(a) else 0", [], "a=mid", scenario="map.yaml", table=False)
    assert (heard, run.result) == ([], 1)


def test_a_given_answer_holds_with_or_without_a_map():
    for options in ({}, {"scenario": "map.yaml"}):
        assert (
            asked("return 1 if linked(a) else 0", [], "linked=no", *["a=mid"] * len(options), **options)[1].result == 0
        )


@pytest.mark.parametrize("traced", [False, True])
def test_a_given_answer_holds_under_a_layer_that_fills_the_fact_in(traced):
    files = {
        "core.rules": """rulebook core
chart cost(n: Int) -> Int
define fair() -> Bool asks "Is it fair?"
flowchart f() -> list of Int: return [cost(1), cost(2), 1 if fair() else 0]
""",
        "demo.rules": """rulebook demo extends core
override define cost(n: Int) -> Int: return 10 * n
override define fair() -> Bool: return true
""",
    }
    project = Project("demo.rules", Memory(files, DISK))
    for words, result in ((), (10, 20, 1)), (("cost(2)=7", "fair=no"), (10, 7, 0)):
        start, _ = start_of(project, "f", *words, mode=Mode(traced=traced))
        assert Session(start).result == result


def test_an_answer_is_dropped_only_by_a_write_that_its_body_could_read():
    body = "let x = linked(a);shots = 1;x = linked(a);a.radio = false;return 1 if linked(a) else 0"
    heard, run = asked(body, ["yes", "no"])
    assert (heard, run.result) == (["linked(a)", "linked(a)"], 0)


def test_a_judgement_lasts_for_its_step():
    body = "step one:;    if fair() and fair(): pass;step two:;    return 1 if fair() else 0"
    assert asked(body, ["yes", "no"])[0] == ["fair", "fair"]


def test_a_chart_is_asked_only_where_it_is_empty():
    heard, run = asked("return crt(0) + crt(4) + crt(4)", [5], "a=mid", scenario="map.yaml", table=False)
    assert (heard, run.result) == (["crt(4)"], 10)


def test_a_write_before_a_question_happens_once():
    _, run = asked("shots = 0;shots += 1;shots += a.power;shots += 1;return shots", [5])
    assert run.result == 7


def test_a_units_only_record_needs_no_name():
    assert asked("return a.staff.cp", [4])[0] == ["a.staff.cp"]


def test_distance_terrain_and_units_are_asked_at_the_table():
    body = 'return distance(a.hex, hex("B7")) * a.hex.terrain.cover + sum(s.power for s in units_in(a.hex, Squad))'
    heard, run = asked(body, ["A3", 4, "woods", "[mg]", 1])
    assert (heard, run.result) == (["a.hex", "distance(A3,B7)", "terrain(A3)", "units_in(A3,Squad)", "mg.power"], 9)


def test_a_hex_need_not_be_named_at_the_table():
    run = started(project_of(f"{BOOK}flowchart f(a: Squad) -> Int:\n    return a.hex.terrain.cover"), "f", table=True)
    run.type(run.waiting.default)
    assert run.waiting.word == "terrain(hex_of_a)"


def test_every_unit_is_an_error_at_the_table_that_names_the_define():
    with pytest.raises(RulesError, match=r"`every\(Squad\)` needs a map, and `crowd` has no `asks`"):
        asked("return crowd()", [])


def test_whose_decision_it_is_is_not_asked():
    text = 'sides red, blue\nunit U\nflowchart f(u: U) -> Bool:\n    return ask u.side "Go?"'
    assert started(project_of(text), "f", table=True).waiting.prompt == "Go?"


@pytest.mark.parametrize("seed", range(40))
def test_being_asked_for_each_value_gives_the_game_of_knowing_them(seed):
    ((_, maker, tree),) = programs.small_programs(1, first=1000 + 20 * seed)
    project, truth = project_of(maker.text), {"a": 1, "b": 0, "flag": False, "cup": [0, 1, 1, 2]}
    for result, game, _ in itertools.islice(programs.leaves(tree), 0, 200, 29):
        run, rolls, answers = started(project, "main", "n=1", table=True), iter(game.rolls), iter(game.answers)
        while pause := run.waiting:
            if isinstance(pause, Fact):
                run.type(truth[pause.word])
            elif isinstance(pause, Roll):
                run.type([next(rolls) for _ in range(pause.count)])
            else:
                run.type(next(answers if hasattr(pause, "options") else rolls))
        assert run.result == result


def test_a_fact_in_a_require_is_asked_only_once_the_action_is_picked():
    text = f"""{BOOK}
menu Order(squad: Squad)
action Order.call():
    require linked(squad) else "no link"
    shots = 1
action Order.wait():
    shots = 2
flowchart f(a: Squad):
    do choose player "?" from Order(a)
"""
    run = started(project_of(text), "f", table=True)
    assert run.waiting.options == ("call", "wait")
    run.type("call")
    run.type("no")
    assert (run.waiting, run.state["shots"]) == (None, 2)
    assert finished(project_of(text), "f", "a.power=1", "linked=yes", answers=["call"]).state["shots"] == 1
