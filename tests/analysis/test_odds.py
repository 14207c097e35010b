"""Exact odds against hand calculation and icepool."""

import json
import math
from fractions import Fraction as F

import icepool
import pytest

from rulesdsl import Limits, RulesError
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.engine.program import Mode
from rulesdsl.project.project import Project
from tests.books import EXAMPLES, finished, odds_of, project_of

VOLLEY = """
flowchart volley() -> Int:
    step fire:
        let die = roll d6
        if die <= 2 and ask player "Roll again?": die = roll d6
        return die
"""


def body(text, result="Int", declarations=""):
    lines = "".join(f"    {line}\n" for line in text.split(";"))
    return project_of(f"{declarations}\nflowchart f() -> {result}:\n{lines}")


def chances(die):
    return {outcome: F(weight, die.denominator()) for outcome, weight in die.items() if weight}


LOPSIDED = icepool.Die([1, 1, 2, 3, 4])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("return roll 20d6", 20 @ icepool.d6),
        ("return sum(roll 3 of lop)", 3 @ LOPSIDED),
        ("let p = roll 10 of d6;return p[0] + p[1] + p[2]", icepool.d6.highest(10, 3)),
        ("return (roll 5 of lop)[3]", LOPSIDED.pool(5)[1]),
        ("return count([x for x in roll 8 of d10 if x >= 7])", 8 @ (icepool.d10 >= 7)),
        ("return sum(roll (roll d4) of d6)", icepool.d4 @ icepool.d6),
        ("return max(roll d20, roll d20) - roll d4", icepool.d20.highest(2) - icepool.d4),
        ("let x = 1;while x <= 2: x = roll d6;return x", icepool.d6.reroll([1, 2], depth="inf")),
        (
            "let cup = [1, 1, 2, 3, 5];return draw from cup + draw from cup + draw from cup",
            icepool.Deck([1, 1, 2, 3, 5]).deal(3).sum(),
        ),
        (
            "let t = 0;for i in 1..4:;    let x = roll d6;    t += x;    if x < 6: break;return t",
            icepool.d6.explode(depth=3),
        ),
    ],
)
def test_dice_mechanics_agree_with_icepool(text, expected):
    assert odds_of(body(text, declarations="die lop: 1, 1, 2..4"), "f").outcomes == chances(expected)


def test_big_rolls_cost_their_distinct_results_not_their_orders():
    assert odds_of(body("return roll 20d6"), "f").states == 1 + 101
    assert odds_of(body("return roll 10 of d6", "list of Int"), "f").states == 1 + math.comb(15, 5)


def test_the_published_odds_of_the_examples():
    fire, words = Project(str(EXAMPLES / "fire_results.rules")), ("target.tq=5", "hit=S?")
    for answer, suppressed in (("yes", F(4, 25)), ("no", F(2, 5))):
        found = odds_of(fire, "suffer", *words, choose=[f"convert={answer}"], of="target.suppressed")
        assert found.outcomes[True] == suppressed
    assert odds_of(fire, "suffer", *words, best="allied", of="not target.suppressed").outcomes[True] == F(21, 25)
    win = F(1920838193, 7346640384)
    duel = odds_of(Project(str(EXAMPLES / "duel.rules")), "game")
    assert duel.outcomes == {"red": win, "blue": win, None: F(1752481999, 3673320192)}


def test_the_odds_are_those_of_running_every_sequence_of_rolls():
    project = project_of(VOLLEY)
    by_running = dict.fromkeys(range(1, 7), F(0))
    for first in range(1, 7):
        for rolls in [[first]] if first > 2 else [[first, second] for second in range(1, 7)]:
            run = finished(project, "volley", rolls=rolls, answers=["yes"] * (len(rolls) - 1))
            by_running[run.result] += F(1, 6 ** len(rolls))
    again = odds_of(project, "volley", choose=["fire=yes"])
    assert again.outcomes == by_running == {1: F(1, 18), 2: F(1, 18), **dict.fromkeys(range(3, 7), F(2, 9))}
    assert again.mean == F(25, 6)
    assert odds_of(project, "volley", choose=["fire=no"]).mean == F(7, 2)


def test_a_decision_with_no_policy_is_an_error_that_names_it():
    with pytest.raises(RulesError, match=r'"Roll again\?" for player: yes or no \(in step `volley.fire`\)'):
        odds_of(project_of(VOLLEY), "volley")


def test_a_loop_that_may_repeat_for_ever_is_solved_exactly():
    craps = Project(str(EXAMPLES / "craps.rules"))
    assert odds_of(craps, "pass_line").outcomes == {True: F(244, 495), False: F(251, 495)}


def test_a_long_random_walk_has_the_gamblers_ruin_formula():
    walk = body("let n = 30;while n > 0 and n < 200: n += 1 if roll d3 == 1 else -1;return n")
    assert odds_of(walk, "f").outcomes[200] == F(2**30 - 1, 2**200 - 1)


@pytest.mark.parametrize(
    "endless", ["while true: pass", "while true: roll d6", "while true: n = (n + 1) % 1000", "spin()", "idle()"]
)
def test_what_never_ends_is_counted(endless):
    others = "flowchart spin():\n    step again:\n        goto again\nflowchart idle():\n    idle()\nstate n: Int = 0"
    found = odds_of(body(f"if roll d6 == 6:;    {endless};return 1", declarations=others), "f")
    assert (found.outcomes, found.never) == ({1: F(5, 6)}, F(1, 6))


@pytest.mark.parametrize("mode", [Mode(), Mode(traced=True)], ids=["plain", "traced"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let x = roll d6;if x > 4: return f();return x", dict.fromkeys(range(1, 5), F(1, 4))),
        # p = 1/6 + 5/6 × (1 - p): whoever first rolls a 6 wins.
        ("if roll d6 == 6: return 1;return 1 - f()", {0: F(5, 11), 1: F(6, 11)}),
        # The depth is geometric, so P(depth ≡ k mod 3) = 2^-(k+1) / (1 - 1/8).
        ("if roll d2 == 1: return 0;return (g() + 1) % 3", {0: F(4, 7), 1: F(2, 7), 2: F(1, 7)}),
        ("if roll d2 == 1: return n;f();n = 1 - n;return n", {0: F(2, 3), 1: F(1, 3)}),
        ("if left == 0: return 0;left -= 1;return f() + roll d2", {3: F(1, 8), 4: F(3, 8), 5: F(3, 8), 6: F(1, 8)}),
    ],
)
def test_recursion_is_exact_even_when_it_has_no_bound(text, expected, mode):
    others = "state n: Int = 0\nstate left: Int = 3\nflowchart g() -> Int:\n    return f()"
    found = odds_of(body(text, declarations=others), "f", mode=mode)
    assert (found.outcomes, found.never) == (expected, 0)


def test_recursion_that_branches_without_end_is_not_passed_off_as_exact():
    with pytest.raises(TooBig, match="need not be fractions"):
        odds_of(body("return roll d3 == 1 or (f() and f())", "Bool"), "f")


BATTLE = """
state noise: Int = 0
flowchart round(a: Int) -> Int:
    return (roll a of d6)[0] // 4
flowchart battle(n: Int) -> Int:
    let score = 0
    for i in 1..n:
        noise = i
        score += round(3)
    return score
"""


def test_a_called_flowchart_is_worked_out_once_whatever_else_differs():
    # Before round i the score is one of i values; the round itself has a roll and two ends.
    assert odds_of(project_of(BATTLE), "battle", "n=20").states == sum(range(1, 21)) + 21 + 3


def test_a_summary_is_not_reused_where_what_it_reads_differs():
    others = "state skill: Int = 1\nflowchart test() -> Int:\n    return 1 if roll d6 <= skill else 0"
    found = odds_of(body("let first = test();skill = 3;return first * 10 + test()", declarations=others), "f")
    assert found.outcomes == {0: F(5, 12), 1: F(5, 12), 10: F(1, 12), 11: F(1, 12)}


def test_options_made_from_a_dead_local_still_tell_states_apart():
    assert odds_of(body('let n = roll d2;return choose player "?" from [0, n]'), "f", random=True).mean == F(3, 4)


def test_untouched_units_are_never_read():
    text = (EXAMPLES / "fire_results.rules").read_text()
    crowd = {"units": [{"id": f"u{n}", "kind": "Company", "tq": 5} for n in range(300)]}
    project = project_of(text, crowd=json.dumps(crowd))
    alone = odds_of(project, "suffer", "target.tq=5", "hit=S?", random=True, of="target.cohesion")
    among = odds_of(project, "suffer", "target=u7", "hit=S?", random=True, of="target.cohesion", scenario="crowd.yaml")
    assert (among.outcomes, among.states) == (alone.outcomes, alone.states)


@pytest.mark.parametrize(
    "text",
    [
        "let n = 0;while roll d6 > 1: n += 1;return n",
        "if roll d6 == 6: return 6 + f();return 1",
        "return sum(roll 100 of d100)",
        "return roll 9000d100",
        'return count(choose player "?" any of (1..60))',
        "let xs = [0];while roll d6 > 1: xs += 1..500;return count(xs)",
    ],
)
def test_too_many_states_stop_it_and_point_to_simulate(text):
    with pytest.raises(TooBig, match="an estimate"):
        odds_of(body(text), "f", random=True, limits=Limits(states=5000))


def test_the_default_limit_is_at_least_half_a_million_states():
    assert Limits().states >= 500_000


def test_an_error_that_can_be_reached_is_reported_with_its_callers():
    others = "flowchart share() -> Int:\n    step split:\n        return 12 // (roll d6 - 6)"
    with pytest.raises(RulesError, match=r"(?s)division by zero \(in step `share.split`\).*called from `f`"):
        odds_of(body("return share() + 1", declarations=others), "f")


def test_a_refusal_has_its_own_chance():
    found = odds_of(body('let x = roll d6;require x > 1 else "jammed";return 1'), "f")
    assert (found.outcomes, found.refusals) == ({1: F(5, 6)}, {"jammed": F(1, 6)})


def test_the_measure_sees_parameters_as_they_were_passed_defaults_included():
    project = project_of("flowchart f(a: Int, b: Int = a + 1) -> Int:\n    a += roll d2\n    b = 0\n    return a")
    assert odds_of(project, "f", "a=5", of="[a, b, result]").outcomes == {(5, 6, 6): F(1, 2), (5, 6, 7): F(1, 2)}


def test_what_changed_leaves_out_what_was_changed_back():
    project = project_of("state n: Int = 1\nflowchart f():\n    n = 0\n    n = roll d2")
    assert odds_of(project, "f").outcomes == {(): F(1, 2), (("n", 2),): F(1, 2)}


def test_best_play_rolls_again_below_the_mean_and_says_so():
    found = odds_of(body('let x = roll d6;if ask player "Again?": x = roll d6;return x'), "f", best="player")
    assert found.mean == F(17, 4)
    assert {each.situation["x"]: each.answer for each in found.advice} == {x: x <= 3 for x in range(1, 7)}


def test_best_play_in_a_loop_stops_where_going_on_no_longer_pays():
    # Going on from t pays 5/6 × (t + 4), which is above t below 20. The mean is the known one for a turn of Pig.
    pig = body(
        'let t = 0;while t < 40 and ask player "Roll?":;    let x = roll d6;    if x == 1: return 0;    t += x;return t'
    )
    found = odds_of(pig, "f", best="player")
    assert round(float(found.mean), 4) == 8.1418
    assert all(each.answer == (each.situation["t"] <= 20) for each in found.advice)


def test_a_tie_does_not_make_best_play_wait_for_ever():
    found = odds_of(body('while ask player "Wait?": pass;return roll d6 > 2', "Bool"), "f", best="player")
    assert (found.outcomes[True], found.never) == (F(2, 3), 0)


def test_an_opponent_who_can_stall_for_ever_does():
    project = body('while not ask blue "Let red win?": pass;return true', "Bool", "sides red, blue")
    assert odds_of(project, "f", best="red").never == 1


def test_a_best_answer_inside_a_call_depends_on_the_caller():
    others = 'flowchart pick() -> Int:\n    return choose player "?" from [1, 2]'
    assert odds_of(body("return pick() - pick()", declarations=others), "f", best="player").outcomes == {1: 1}


def test_best_play_needs_something_to_aim_at():
    with pytest.raises(RulesError, match="needs a number"):
        odds_of(body('return "a"', "Text"), "f", best="player")
