"""No side learns another's answer in a `together` block until all are in: not a player, a bot or best play."""

import itertools
import random
from fractions import Fraction

import pytest

from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.matrix_games import solve
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.events import Said
from rulesdsl.play.bots.answering import LOOKAHEAD, bot_answer
from rulesdsl.play.undo import Barrier, plan_undo
from rulesdsl.play.views.position import state, trace
from rulesdsl.play.views.side_view import View
from tests.books import finished, odds_of, project_of, started
from tests.games import game_of, typed

RULES = """
sides red, blue
enum Card: rock, paper, scissors
secret state hand: list of Card per Side = [rock, paper]
state bid: 0..3 per Side = 0
state won: Int = 0
unit Ship:
    speeds: list of Int = [0, 0]
menu Order(side: Side)
action Order.wait(): pass
action Order.push(force: 1..2) "Push": won += force

define beats(a: Card, b: Card) -> Bool: return b == (scissors if a == rock else shift(a, -1))
define old_bid(side: Side) -> Int: return bid[side]
define score(side: Side) -> Int: return won if side == blue else -won

flowchart hands(stake: Int = 1) -> Int:
    together:
        let a = choose red "Which?" from every(Card)
        let b = choose blue "Which?" from every(Card)
    let value = stake if rock in [a, b] and scissors in [a, b] else 1
    return value if beats(a, b) else -value if beats(b, a) else 0
flowchart until_won() -> Int:
    while true:
        let result = hands()
        if result != 0: return result
flowchart twice() -> Int: return hands(2) * 10 + (choose red "Then?" from [1, 2]) + hands()
flowchart two_doors() -> Bool:
    together:
        let first = ask red "Left?"
        let guess = choose blue "Which?" from [0, 1, 2, 3]
        let second = ask red "Up?"
    return guess != (2 if first else 0) + (1 if second else 0)
flowchart orders(ship: Ship) -> Bool:
    together:
        for n in 0..1: ship.speeds[n] = choose ship.side "Speed?" from [1, 2]
        let order = choose blue "Order?" from Order(blue)
    return do order

sequence game():
    phase bids:
        together:
            for side in every(Side): bid[side] = choose side "Bid?" from (old_bid(opponent(side))..3)
        won = 5 if bid[blue] == bid[red] + 1 else 1 if bid[blue] == 0 else -20 if bid[blue] == 2 else 0
    phase cards:
        together:
            let a = choose red "Which of {hand[red]}?" from hand[red]
            let b = choose blue "Which of {hand[blue]}?" from hand[blue]
        if beats(b, a): won += 1
    phase end: ask red "Done?"
"""


@pytest.fixture(scope="module")
def project():
    return project_of(RULES)


def said(game, side):
    return [str(each.text) for each in View(game, side).history() if isinstance(each, Said)]


def test_until_the_last_answer_the_other_side_sees_the_same_whatever_was_chosen(project):
    games = [typed(game_of(project), bid) for bid in (1, 3)]
    views = [View(game, "blue") for game in games]
    one, other = ((list(trace(it.history())), state(it.world())["bid"], it.game.waiting.options) for it in views)
    assert one == other and one[1:] == ({"red": 0, "blue": 0}, (0, 1, 2, 3))


def test_then_all_are_told_but_for_a_question_that_holds_a_secret(project):
    game = typed(game_of(project), 1, 3, "rock", "paper")
    told = ["red reveals the answer to “Bid?”: 1", "blue reveals the answer to “Bid?”: 3"]
    assert said(game, "red") == said(game, "blue") == [*told, "red reveals: rock", "blue reveals: paper"]
    assert (state(game.world)["bid"], state(game.world)["won"]) == ({"red": 1, "blue": 3}, 1)


def test_the_last_chooser_needs_consent_to_take_back_what_it_has_seen(project):
    game = typed(game_of(project), 1, 3)
    assert plan_undo(View(game, "blue"), "blue", ["blue"]).barrier in (Barrier.REVEAL, Barrier.OTHER_SIDE)
    game = typed(game, "rock", "paper")
    assert plan_undo(View(game, "blue"), "blue", ["blue"]).barrier is Barrier.REVEAL


def test_a_bot_guesses_at_a_sealed_answer_and_never_reads_it(project):
    def answers(*before):
        return [bot_answer(typed(game_of(project, seed=seed), *before), LOOKAHEAD) for seed in range(8)]

    assert answers(0) == answers(2) and 2 not in answers(1)
    assert answers(0, 0, "rock") == answers(0, 0, "paper")


def test_items_and_actions_are_stored_at_the_end_with_a_map_or_without(project):
    run = finished(project, "orders", answers=[2, 1, "push", 2])
    assert (run.units["ship"]["speeds"], run.state["won"]) == ((2, 1), 2)
    assert "Push (Order.push) (2)" in [each["text"] for each in run.trace if each["kind"] == "say"][-1]
    run = started(project, "orders", table=True)
    for answer in ("red", 2, 1, "wait", "[0, 0]"):
        run.type(str(answer))
    assert (run.units["ship"]["speeds"], run.result) == ((2, 1), True)


def test_best_play_mixes_its_answers_as_the_matrix_game_has_it(project):
    """If rock beats scissors for double, each plays paper half the time."""
    found = odds_of(project, "hands", "stake=2", best="red")
    quarter = Fraction(1, 4)
    assert found.mean == 0 and found.outcomes[0] == Fraction(3, 8)
    assert [dict(each.mix) for each in found.advice] == [
        {"rock": quarter, "paper": 2 * quarter, "scissors": quarter}
    ] * 2


def test_a_side_knows_its_own_earlier_answers_and_all_of_earlier_blocks(project):
    assert odds_of(project, "two_doors", best="red").outcomes[True] == Fraction(3, 4)
    assert odds_of(project, "twice", best="red").mean == 2


def test_best_play_says_so_if_the_block_may_repeat(project):
    with pytest.raises(RulesError, match="again and again"):
        odds_of(project, "until_won", best="red")
    assert odds_of(project, "until_won", random=True).outcomes == {-1: Fraction(1, 2), 1: Fraction(1, 2)}


def test_neither_side_can_better_the_solution_of_a_random_matrix_game():
    dice = random.Random(1)
    for height, width, _ in itertools.product(range(1, 6), range(1, 6), range(8)):
        payoffs = [[Fraction(dice.randint(-3, 3)) for _ in range(width)] for _ in range(height)]
        value, rows, columns = solve(payoffs, Budget(1000))
        assert sum(rows) == sum(columns) == 1 and min(*rows, *columns) >= 0
        assert max(sum(each * share for each, share in zip(row, columns, strict=True)) for row in payoffs) == value
        assert (
            min(sum(row[at] * share for row, share in zip(payoffs, rows, strict=True)) for at in range(width)) == value
        )
