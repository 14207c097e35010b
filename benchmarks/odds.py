"""Exact odds beside icepool.

Each case is timed from a loaded rulebook and scenario to the finished fractions, with nothing kept between rounds.
The scenario holds a crowd of units that the rules never touch, since those must cost nothing.
icepool is given several idioms and judged by its fastest. Every answer is checked against ours.
"""

import functools
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import attrs
import icepool
from icepool import Die, d6

from benchmarks.ratios import Ratio, Target, best_times, faster, within
from rulesdsl.analysis.measure import read_measure
from rulesdsl.analysis.odds.query import odds
from rulesdsl.engine.program import Mode, Start
from rulesdsl.play.policies.scripted import read_choices
from rulesdsl.play.start import situation
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
CROWD = 1_000

Work = Callable[[], Mapping[Any, Fraction]]


# (a) A battle of 30 steps a side, three dice against two


def _hits(attacking: int, defending: int) -> Die:
    pairs = min(attacking, defending)
    return d6.pool(attacking).highest(pairs).sort_pair(">", d6.pool(defending).highest(pairs)).size()


def _battle(repeat: Any) -> Die:
    hits = functools.cache(_hits)

    def fight(attackers: int, defenders: int) -> Any:
        if not (attackers and defenders):
            return attackers, defenders
        pairs, round_ = min(attackers, defenders, 2), hits(min(attackers, 3), min(defenders, 2))
        return Die({(attackers - pairs + hit, defenders - hit): ways for hit, ways in round_.items()})

    return (
        Die([(30, 30)])
        .map(fight, star=True, repeat=repeat)
        .map(lambda a, _: "attacker" if a else "defender", star=True)
    )


# (b) The pass line at craps


def _craps_by_reroll() -> Die:
    two = 2 @ d6

    def come_out(point: int) -> Any:
        if point in (7, 11, 2, 3, 12):
            return point in (7, 11)
        return two.map(lambda dice: True if dice == point else False if dice == 7 else icepool.Reroll, star=False)

    return two.map(come_out, star=False)


def _craps_by_chain() -> Die:
    def throw(point: int, dice: int) -> int:  # 0 before the first throw, 1 for a win and -1 for a loss
        if point == 0:
            return 1 if dice in (7, 11) else -1 if dice in (2, 3, 12) else dice
        return point if abs(point) == 1 else 1 if dice == point else -1 if dice == 7 else point

    return icepool.map(throw, 0, 2 @ d6, repeat="inf", star=False) == 1


# (c) Ten S? results on one company of TQ 5 that always tries to convert

TEN = """rulebook ten extends "fire_results.rules"
flowchart ten(target: Company) -> list of Int:
    for i in 1..10:
        if not target.removed: suffer(target, S?)
    return [0, 0, 0] if target.removed else [target.steps, target.cohesion, 1 if target.suppressed else 0]
"""


def _cohesion_hit(steps: int, cohesion: int, suppressed: int) -> tuple[int, int, int]:
    if cohesion < 2:
        return steps, cohesion + 1, suppressed
    return (steps - 1, 0, suppressed) if steps > 1 else (0, 0, 0)


def _ten_results() -> Die:
    passes = Die(range(10)).map(lambda die: die == 0 or (die != 9 and die <= 5), star=False)
    outcome = passes.if_else("none", passes.if_else("C", "S"))

    def suffer(steps: int, cohesion: int, suppressed: int, what: str) -> tuple[int, int, int]:
        if steps == 0 or what == "none":
            return steps, cohesion, suppressed
        if what == "C":
            return _cohesion_hit(steps, cohesion, suppressed)
        return _cohesion_hit(steps, cohesion, 0) if suppressed else (steps, cohesion, 1)

    return icepool.map(lambda unit, what: suffer(*unit, what), Die([(2, 0, 0)]), outcome, repeat=10, star=False)


@attrs.frozen
class Case:
    name: str
    rules: str
    flow: str
    words: tuple[str, ...]
    idioms: tuple[Callable[[], Die], ...]
    target: Target
    repeats: int  # in one timing, so that it is long enough for the clock
    choose: tuple[str, ...] = ()


CASES = [
    Case(
        "(a) battle, 30 a side",
        'rulebook timed extends "battle.rules"',
        "fight",
        ("attackers=30", "defenders=30"),
        (lambda: _battle(59), lambda: _battle("inf")),
        faster(2),
        1,
    ),
    Case(
        "(b) craps",
        'rulebook timed extends "craps.rules"',
        "pass_line",
        (),
        (_craps_by_reroll, _craps_by_chain),
        faster(2),
        20,
    ),
    Case("(c) ten fire results", TEN, "ten", ("target.tq=5",), (_ten_results,), within(1.5), 5, ("convert=yes",)),
]


def ours(case: Case) -> Work:
    book, scenario = str(EXAMPLES / "timed.rules"), str(EXAMPLES / "crowd.yaml")
    units = ", ".join(f"{{id: u{n}, kind: Bystander, size: {n % 9}}}" for n in range(CROWD))
    texts = {book: f"{case.rules}\nunit Bystander:\n    size: Int\n", scenario: f"units: [{units}]"}
    project = Project(book, Memory(texts, DISK))
    program, signature = project.program(Mode()), project.flowchart(case.flow)
    found = situation(program.schema, signature, project.scenario(scenario), case.words)
    choices = read_choices(program, case.choose, random=False)

    def work() -> Mapping[Any, Fraction]:
        base = program.base_world(found.setup)
        measure = read_measure(project, program, base, signature, found.arguments, None)
        return odds(Start(program, base, program.entry(case.flow, found.arguments)), measure, choices).outcomes

    return work


def theirs(idiom: Callable[[], Die]) -> Work:
    def work() -> Mapping[Any, Fraction]:
        die = idiom()
        return {outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items()}

    return work


def _repeated(work: Work, times: int) -> Callable[[], object]:
    return lambda: [work() for _ in range(times)]


def compared(case: Case) -> Ratio:
    works = [ours(case), *map(theirs, case.idioms)]
    answers = [work() for work in works]
    assert all(answer == answers[0] for answer in answers), f"{case.name}: the answers differ"
    own, *others = (time / case.repeats for time in best_times(*(_repeated(work, case.repeats) for work in works)))
    return Ratio(f"odds {case.name}", "icepool's fastest idiom", own, min(others), case.target)


def ratios() -> list[Ratio]:
    return [compared(case) for case in CASES]
