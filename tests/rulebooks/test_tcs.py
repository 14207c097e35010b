"""The TCS rulebooks as a player meets them: at the table, for odds, and over whole games."""

import functools
import itertools
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import rulesdsl

# How many statements the summary makes under each topic.
TOPICS = {
    "general": 3, "turn": 1, "command": 8, "support": 8, "action": 8, "cleanup": 3, "infantry": 3, "weapon": 1,
    "mg": 2, "mortar": 6, "atgun": 2, "infgun": 4, "guns": 8, "aagun": 1, "vehicle": 3, "carrier": 8, "integral": 2,
    "mode": 11, "stack": 4, "los": 6, "move": 7, "impulse": 6, "area": 11, "point": 4, "fire": 2, "sfa": 9, "ow": 19,
    "at": 6, "loss": 5, "morale": 10, "battalion": 7, "vmorale": 7, "syr": 12, "artillery": 17, "smoke": 3,
    "mine": 12, "assault": 19, "overrun": 10, "air": 6, "twilight": 3, "night": 8, "setup": 3,
}  # fmt: skip
CHARTS = (Path(__file__).parents[2] / "rulebooks" / "tcs_demo" / "charts.rules").read_text(encoding="utf-8")
THROWS = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
COLUMN_OF_FP = {3: 3, 4: 4, 5: 5, 6: 6, 7: 6, 8: 7, 9: 7, 10: 8, 18: 11}
STEADY, SUP, PAR, GONE = range(4)


@pytest.fixture(scope="module")
def demo():
    return rulesdsl.load("tcs_demo")


def test_every_statement_of_the_summary_is_cited_and_reached_and_nothing_is_left_out(cli):
    statements = {f"{topic}.{n}" for topic, count in TOPICS.items() for n in range(1, count + 1)}
    report = cli("test", "tcs", "--coverage", "--json").json
    assert set(report["cited"]) == statements
    assert [gap for gap in report["unreached"] if not gap["reason"]] == []


@functools.cache
def printed_column(table, heading):
    """The chance of each result, read from the text of a demo chart with none of the product's code."""
    lines = CHARTS.split(f"amend table {table} ")[1].split("\n\n")[0].splitlines()[1:]
    header, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    bands = {row[0]: row[header.index(heading)].split("-") for row in rows}
    return {
        result: Fraction(sum(int(band[0]) <= throw <= int(band[-1]) for throw in THROWS), 36)
        for result, band in bands.items()
        if band[0]
    }


def fire(fp, shifts):
    """Steps lost, or None for no effect, with their chances."""
    column = COLUMN_OF_FP[fp] + shifts
    results = printed_column("fire_table", f"c{column}" if column > 0 else "off")
    return [(None if name == "NE" else 0 if name == "MC" else int(name), p) for name, p in results.items()]


def morale(total):
    return printed_column("morale_table", str(total)).items()


def odds(cli, *words):
    report = cli("odds", "tcs_demo", *words, "--scenario", "range", "--json").json
    return {each["value"]: Fraction(each["p"]) for each in report["outcomes"]}


def platoon_under_fire(fp, shifts, steps=5):
    """A retreat ends suppressed, and a platoon that is destroyed or surrenders never changes its state."""
    chances = Counter()
    for lost, p in fire(fp, shifts):
        for result, q in [("no_effect", 1)] if lost is None or lost >= steps else morale(3 + lost):
            chances[{"sup": "suppressed", "syr": "suppressed", "par": "paralyzed"}.get(result, "steady")] += p * q
    return chances


def test_the_odds_of_area_fire_and_its_morale_check_agree_with_the_printed_charts(cli):
    # 5 FP at range 2, and one column left for rough ground.
    words = "area_fire", "firers=[rifles]", "stack=[target]", "--of", "target.nerve", "--choices", "random"
    assert odds(cli, *words) == platoon_under_fire(5, -1)


def test_two_tanks_both_cross_a_minefield_49_times_in_144(cli):
    # Each is lost on 15 throws of 36.
    chances = odds(cli, "arrive", "stack=[tanks]", "to=12.06", "--of", "tanks.steps")
    assert chances == {0: Fraction(25, 144), 1: Fraction(70, 144), 2: Fraction(49, 144)}


def test_the_odds_of_walking_into_mines_agree_with_the_printed_charts(cli):
    words = "arrive", "stack=[walkers]", "to=12.06", "--of", "walkers.nerve", "--choices", "random"
    assert odds(cli, *words) == platoon_under_fire(18, 0)


# An assault by a platoon on a section in the open, modelled apart from the rulebook. A position is the (steps, state)
# of each. Nobody changes mode by choice, so the attacker is moving until it is shaken; SUP twice is a retreat.
FULL, FP = (5, 2), (5, 2)


def shots(position, firer):
    (steps, state), target = position[firer], 1 - firer
    ground = [2 if position[0][1] == STEADY else 0, 0]
    shifts = 2 + ground[target] - max(ground) - (position[target][0] <= 2) - 2 * (state != STEADY)
    return fire(FP[firer] + steps, shifts)


def changed(position, who, unit):
    return tuple(unit if n == who else each for n, each in enumerate(position))


def hurt(position, who, lost):
    steps, state = position[who]
    return changed(position, who, (0, GONE) if (lost or 0) >= steps else (steps - (lost or 0), state))


def checked(position, who, lost):
    steps, state = position[who]
    if lost is None or state == GONE:
        yield position, 1
        return
    for result, p in morale(3 + FULL[who] - steps + 2 * (state == PAR)):
        after = {"no_effect": state, "sup": SUP if state == STEADY else GONE, "par": GONE if state == PAR else PAR}
        yield changed(position, who, (steps, after.get(result, GONE))), p


def one_sided(position, firer):
    if GONE in (position[0][1], position[1][1]):
        return [(position, 1)]
    target = 1 - firer
    return [
        (end, p * q)
        for lost, p in shots(position, firer)
        for end, q in checked(hurt(position, target, lost), target, lost)
    ]


def one_round(position):
    calm = [state == STEADY for _, state in position]
    if calm[0] != calm[1]:
        first = calm.index(True)
        for middle, p in one_sided(position, first):
            yield from ((end, p * q) for end, q in one_sided(middle, 1 - first))
        return
    for (dealt, p), (taken, q) in itertools.product(shots(position, 0), shots(position, 1)):
        for middle, r in checked(hurt(hurt(position, 0, taken), 1, dealt), 0, taken):
            yield from ((end, p * q * r * s) for end, s in checked(middle, 1, None if middle[0][1] == GONE else dealt))


@functools.cache
def defender_is_beaten(position):
    if GONE in (position[0][1], position[1][1]):
        return int(position[1][1] == GONE)
    ends = list(one_round(position))
    again = sum(p for end, p in ends if end == position)
    return sum(p * defender_is_beaten(end) for end, p in ends if end != position) / (1 - again)


def test_the_odds_of_an_assault_fought_to_its_end_agree_with_a_separate_model(cli):
    policy = "--choose", "warning=stand", "--choose", "deploy=[]", "--choose", "escalate=yes", "--choices", "random"
    words = "single_assault", "attacker=stormers", "defender=holders", "--of", "holders.removed or holders.fled"
    assert odds(cli, *words, *policy)[True] == defender_is_beaten(((5, STEADY), (2, STEADY)))


def test_an_assault_can_be_stepped_with_real_dice_and_no_map(demo):
    """10 FP is column 8; +2 for range, -2 for posture and -1 for stacking make it 7, where 66 takes 2 steps."""
    said = {"is attacker in": "05.05", "is defender in": "05.06", "attacker's steps left": 5, "steps left": 2}
    said |= {"printed FP": 5, "printed range": 4, "cover": "open", "twilight": "day", "defenders do": "stand"}
    said |= {"Which side": "axis", "fire mode?": []}
    run, dice = demo.start("single_assault", table=True), iter([66, 11])
    while waiting := run.waiting:
        known = [next(dice)] if waiting.kind == "roll" else [v for topic, v in said.items() if topic in waiting.prompt]
        run.answer([*known, *waiting.defaults, "yes" if "op sheet" in waiting.prompt else "no"][0])
    assert run.units["defender"]["removed"]
    assert (run.units["attacker"]["hex"], run.units["attacker"]["steps"]) == ("05.06", 5)


def played_at_random(demo, scenario, seed):
    run, chance = demo.start("game", scenario=demo.scenario(scenario), seed=seed), random.Random(seed)
    while waiting := run.waiting:
        if waiting.kind == "roll":
            run.roll()
        elif waiting.kind == "selection":
            run.answer(chance.sample(waiting.options, chance.randint(waiting.low, waiting.high)))
        else:
            run.answer(chance.choice(waiting.options))
    return run


def test_the_combined_arms_game_ends_at_night(demo):
    # Four half hours from 1800, then two whole ones.
    run = played_at_random(demo, "dusk", 1)
    assert (run.refused, run.state["turn_number"], run.state["hour"]) == (None, 7, 22)


def test_small_random_games_keep_every_invariant(cli, tmp_path):
    report = cli("fuzz", "tcs_demo", "-n", "25", "--seed", "1", "--saves", str(tmp_path), "--json").json
    assert (report["games"], report["failures"]) == (25, [])
