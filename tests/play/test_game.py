import pytest

from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book import code
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.pauses import Ended, Fact, Manual
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.mapless_game import leave_to_players
from rulesdsl.play.undo import Barrier, plan_undo
from rulesdsl.play.views import position
from rulesdsl.play.views.side_view import View
from rulesdsl.project.project import Project
from tests.games import game_of, typed

UNDO = """
sides red, blue
state total: Int = 0
state cup: list of Int = [1, 2]
secret state hand: list of Int per Side = [7]
sequence game():
    phase only:
        total = ask red "How many?" as 1..3
        {}
        total += ask red "How many more?" as 1..3
"""


@pytest.mark.parametrize(
    ("between", "answers", "barrier"),
    [
        ("total += 10", [], None),
        ('total += choose blue "Forced?" from [1]', [], None),
        ("total += roll d6", [4], Barrier.ROLL),
        ("total += draw from cup", [2], Barrier.DRAW),
        ('say "Blue holds {hand[blue]}"', [], Barrier.REVEAL),
        ("total += hand[blue][0]", [], Barrier.REVEAL),
        ("total += count(hand[blue])", [], None),
        ('total += ask blue "And you?" as 1..3', [1], Barrier.OTHER_SIDE),
        ("secret blue: hand[blue] = [roll d6]", [3], Barrier.OTHER_SIDE),
    ],
)
def test_undo_names_what_it_would_cross_and_restores_the_position(between, answers, barrier):
    game = typed(game_of(UNDO.format(between)), 2, *answers)
    plan = plan_undo(View(game, "red"), "red", ["red"])
    assert plan.barrier is barrier
    game.go_back(plan.index)
    assert game.waiting.prompt == "How many?"
    assert position.state(game.world) == {"total": 0, "cup": (1, 2), "hand": {"red": (7,), "blue": (7,)}}


EDITS = """
state gold: Int = 1
state cup: list of Int = [1, 2]
unit Squad
marker tired on Squad until game.march
scenario intro: "map.yaml"
define dry() -> Bool asks "Is it dry?"
flowchart pay(amount: Int):
    gold -= amount + roll d6
sequence game() -> Int:
    phase shop: gold -= choose player "Spend?" from [n for n in 0..gold]
    phase pull: gold += draw from cup
    phase march:
        if dry(): manual "March"
    phase end: return count(units_in(hex("0202"), Squad))
"""
MAP = "{map: {columns: 2, rows: 2}, units: [{id: a, kind: Squad, hex: 0101}]}"


def test_an_edit_changes_the_options_that_are_waiting():
    game = game_of(EDITS, map=MAP)
    game.edit(["gold=3"])
    assert game.waiting.options == (0, 1, 2, 3)
    typed(game, 3).edit(["cup=[9]"])
    assert game.waiting.items == (9,)


def test_an_edit_keeps_stacks_and_expiry_right_and_drops_remembered_facts():
    game = typed(game_of(EDITS, map=MAP), 0, 1, "yes")
    assert game.world["?dry", None]
    game.edit(["a.hex=0202", "a.tired=yes"])
    assert game.world["?dry", None] == ()
    typed(game, "")
    assert game.now.stop == Ended(1)
    assert position.units(game.world)["a"]["tired"] is False


def test_a_faulty_edit_changes_nothing():
    game = game_of(EDITS, map=MAP)
    with pytest.raises(RulesError, match="0909"):
        game.edit(["gold=5", "a.hex=0909"])
    assert (len(game.moments), game.world["$gold", None]) == (1, 1)


def test_a_flowchart_run_during_a_manual_step_comes_back_to_it():
    game = typed(game_of(EDITS, map=MAP), 0, 1)
    assert isinstance(game.waiting, Fact)
    with pytest.raises(RulesError, match="only during a step that is done by hand"):
        game.run_aside("pay", ["amount=10"])
    typed(game, "yes").run_aside("pay", ["amount=10"])
    typed(game, 5)
    assert isinstance(game.waiting, Manual)
    assert game.world["$gold", None] == 1 + 1 - 10 - 5
    assert typed(game, "").now.stop == Ended(0)


def test_a_run_time_error_is_a_moment_that_can_be_undone():
    game = typed(game_of('sequence game() -> Number:\n    phase only: return 6 / (ask player "By?" as 0..3)'), 0)
    assert isinstance(game.now.stop, RunError)
    game.go_back(0)
    assert typed(game, 3).now.stop == Ended(2)


STANDING = """
flowchart volley():
    for n in 1..2:
        if ask player "Fire?": pass
sequence game():
    phase day:
        phase dawn:
            volley()
            volley()
        phase noon: volley()
    phase night: volley()
"""


@pytest.mark.parametrize(("until", "answered"), [("volley", 2), ("game.dawn", 4), ("game.day", 6), (None, 8)])
def test_a_standing_answer_lasts_to_the_end_of_what_it_names(until, answered):
    game = game_of(STANDING)
    game.always(False, until)
    for _ in range(answered):
        assert game.now.game.standing[0].answers(game.waiting)
        game.answer(False, by_standing=True)
    assert game.waiting is None or not game.now.game.standing


def test_with_no_seed_a_roll_cannot_be_foretold_and_with_one_it_repeats():
    def throws(seed):
        for _ in range(2):
            game = game_of("sequence game() -> Int:\n    phase only: return sum(roll 40 of d100)", seed=seed)
            game.throw()
            yield game.now.move.faces

    assert len(set(throws(None))) == 2
    assert len({*throws(5), *throws(5)}) == 1


TABLE = """
sides red, blue
unit Squad
record Chit
scenario intro: "map.yaml"
state cup: list of Chit = []
state points: Int = 3
define crowded() -> Bool:
    return count(every(Squad)) > 9
flowchart move() "Move the squads":
    for squad in every(Squad): squad.hex = neighbors(squad.hex)[0]
flowchart fight():
    step aim "Pick targets":
        for squad in every(Squad): remove squad
    step pay: points -= 1
sequence game() -> maybe Side:
    phase fill: cup = every(Chit)
    phase act:
        move()
        fight()
    phase end "Victory":
        if crowded(): return red
        goto fill
"""


def test_at_the_table_steps_that_need_the_map_are_left_to_the_players_and_the_rest_are_run():
    scenario = "{map: {columns: 2, rows: 2}, units: [{id: a, kind: Squad, hex: 0101}, {id: c, kind: Chit}]}"
    game, prompts = game_of(TABLE, table=True, map=scenario), []
    for answer in ["", "", "", "no", "", "", "", "yes", "blue"]:
        prompts.append(game.waiting.prompt)
        typed(game, answer)
    turn = ["Move the squads", "Pick targets", "Victory", "Victory: is that the end?"]
    assert prompts == [*turn, *turn, "With what result?"]
    assert (game.now.stop, position.state(game.world)) == (Ended("blue"), {"cup": ("c",), "points": 1})


def test_a_manual_step_makes_a_fact_stale_but_not_a_chart():
    book = """
    unit Squad
    chart cost(n: 1..2) -> Int
    define wet() -> Bool asks "Wet?":
        return every(Squad) == []
    sequence game():
        phase only:
            for n in 1..2:
                if wet() and cost(1) > 0: manual "March"
    """
    game = typed(game_of(book), "yes", 3, "")
    assert game.waiting.prompt == "Wet?"
    assert typed(game, "yes").waiting.prompt == "March"


def test_at_the_table_a_fact_that_a_layer_fills_in_from_the_map_leaves_its_step_to_the_players(tmp_path):
    base = """rulebook core
define open_ground() -> Bool asks "Is the ground open?"
state points: Int = 0
sequence game():
    phase look "Look around":
        if open_ground(): points += 1
"""
    (tmp_path / "core.rules").write_text(base, encoding="utf-8")
    layer = tmp_path / "filled.rules"
    layer.write_text(
        'rulebook filled extends "core.rules"\n'
        'override define open_ground() -> Bool: return count(neighbors(hex("0101"))) > 2\n',
        encoding="utf-8",
    )
    book = Project(str(layer)).book
    assert map_needs(book) == {"game": "`open_ground` uses `neighbors`, with no `asks`"}
    (step,) = leave_to_players(book, Setup()).routines["game"].steps
    assert [node.prompt.value for node in code.walk(step) if isinstance(node, code.Manual)] == ["Look around"]
    assert map_needs(Project(str(tmp_path / "core.rules")).book) == {"game": None}
