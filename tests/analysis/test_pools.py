"""Merging the falls of pools and hands, against the walk that follows every fall, and against closed forms."""

import functools
import math
from fractions import Fraction

import attrs
import pytest

from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.query import odds
from rulesdsl.base.limits import Limits
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.program import Program
from rulesdsl.play.policies.scripted import Choices
from tests import pool_programs
from tests.books import odds_of, project_of, start_of

SEEDS = range(80)


def both_ways(project, flow, *words, best=None, mode=None):
    """What is found with every fall followed, and with the falls merged; None if the first is too much."""
    start, measure = start_of(project, flow, *words, limits=Limits(states=1500), mode=mode)
    found = []
    for program in (unmerged(start.program), start.program):
        try:
            found.append(odds(attrs.evolve(start, program=program), measure, Choices(random=not best), best))
        except TooBig:
            return None
        except RunError:
            found.append(None)
    return found


@functools.cache
def unmerged(program):
    return Program(attrs.evolve(program.compiled, readings={}))


def figures(found):
    return found and (found.outcomes, found.refusals, found.never, sorted(map(repr, found.advice)))


def test_merging_changes_no_result():
    project, merged = project_of(pool_programs.rulebook(SEEDS)), 0
    for seed in SEEDS:
        if found := both_ways(project, f"f{seed}", "n=3", best="red" if seed % 4 == 0 else None):
            assert figures(found[1]) == figures(found[0]), seed
            merged += bool(found[0]) and found[1].states < found[0].states
    assert merged >= len(SEEDS) // 10


NATURAL = project_of("""
    define deck() -> list of Int: return [rank for rank in 1..13 for suit in 1..4]
    flowchart hits(n: Int, die: Die, needs: Int) -> Int:
        return count(face for face in roll n of (die) if face >= needs)
    flowchart hits_in_a_loop(n: Int, die: Die, needs: Int) -> Int:
        let hits = 0
        for face in roll n of (die):
            if face >= needs: hits += 1
        return hits
    flowchart hits_in_steps(n: Int, die: Die, needs: Int) -> Int:
        let dice: list of Int = []
        step throw: dice = roll n of (die)
        step read: return count([face for face in dice if face >= needs])
    flowchart hits_one_by_one(n: Int, die: Die, needs: Int) -> Int:
        let dice = [roll (die) for i in 1..n]
        let good = [face for face in dice if face >= needs]
        return count(good)
    flowchart straight() -> Bool:
        let cards = deck()
        let hand: list of Int = []
        for i in 1..5: hand += [draw from cards]
        hand = sorted(hand)
        return all(hand[i] == hand[0] + i for i in 1..4)
    flowchart straight_by_neighbours() -> Bool:
        let cards = deck()
        let hand = sorted([draw from cards for i in 1..5])
        return all(hand[i + 1] == hand[i] + 1 for i in 0..3)
    flowchart highest(n: Int) -> Int:
        return max(roll n of d6)
    flowchart net(n: Int) -> Int:
        let ours = roll n of d6
        let theirs = roll n of d6
        return count(i for i in 0..n - 1 if ours[i] > theirs[i]) - count(i for i in 0..n - 1 if ours[i] < theirs[i])
    flowchart rare() -> Int:
        return count(face for face in roll 6 of d6 if 60 // (face - 1) > 20)
    flowchart guarded() -> Int:
        let dice = roll 2 of d6
        return 0 if 1 in dice else count(face for face in dice if 60 // (face - 1) > 20)
""")


@pytest.mark.parametrize("flow", ["hits", "hits_in_a_loop", "hits_in_steps", "hits_one_by_one"])
def test_hits_in_a_large_pool_are_binomial_however_they_are_written(flow):
    found = odds_of(NATURAL, flow, "n=60", "die=d6", "needs=5")
    assert found.outcomes == {k: Fraction(math.comb(60, k) * 2 ** (60 - k), 3**60) for k in range(61)}
    assert found.states == 1 + 61


@pytest.mark.parametrize("flow", ["straight", "straight_by_neighbours"])
def test_a_hand_is_dealt_in_one_step(flow):
    found = odds_of(NATURAL, flow)
    assert found.outcomes[True] == Fraction(9 * 4**5, math.comb(52, 5)) and found.states == 1 + 2


def test_the_highest_of_a_large_pool():
    expected = {face: Fraction(face**40 - (face - 1) ** 40, 6**40) for face in range(1, 7)}
    found = odds_of(NATURAL, "highest", "n=40")
    assert found.outcomes == expected and found.states == 1 + 6


def test_the_falls_are_listed_if_sorting_them_is_too_much():
    project = project_of("flowchart f() -> Int:\n    let dice = roll 3 of d8\n    return dice[0] - dice[1] - dice[2]\n")
    found = odds_of(project, "f", limits=Limits(states=150))  # there are 120 falls
    assert found.outcomes[-8] == Fraction(1, 8**3) and found.outcomes[6] == Fraction(3, 8**3)


def test_sorted_pools_compared_pair_by_pair_are_as_icepool_has_them():
    icepool = pytest.importorskip("icepool")

    @icepool.multiset_function
    def won_and_lost(ours, theirs):
        return ours.sort_pair(">", theirs).size(), ours.sort_pair("<", theirs).size()

    die = won_and_lost(icepool.d6.pool(7), icepool.d6.pool(7)).map(lambda won, lost: won - lost, star=True)
    assert odds_of(NATURAL, "net", "n=7").outcomes == {net: Fraction(n, die.denominator()) for net, n in die.items()}


def test_a_term_that_fails_is_an_error_only_if_the_rules_come_to_it():
    with pytest.raises(RunError, match="division by zero"):
        odds_of(NATURAL, "rare")
    assert odds_of(NATURAL, "guarded").outcomes[2] == Fraction(4, 36)  # each die is a 2 or a 3


@pytest.mark.parametrize(
    ("first", "each", "last", "expected"),
    [
        ("[f for f in dice if f > 2]", "v{0} + v{0}", "count(v300)", {0: 1}),
        ("dice", "[f for f in v{0}]", "v300[0]", {1: Fraction(1, 4), 2: Fraction(3, 4)}),
        ("dice", "v{0} + []", "v300[0]", {1: Fraction(1, 4), 2: Fraction(3, 4)}),
        ("0", "v{0} + v{0}", "count(f for f in dice if f > v300)", {2: 1}),
    ],
)
def test_a_long_chain_of_lets_does_not_make_terms_grow_without_bound(first, each, last, expected):
    lets = [f"let v{number + 1} = {each.format(number)}" for number in range(300)]
    lines = ["let dice = roll 2 of d2", f"let v0 = {first}", *lets, f"return {last}"]
    project = project_of("\n".join(["flowchart f() -> Int:", *pool_programs.indent(lines)]))
    assert odds_of(project, "f").outcomes == expected
