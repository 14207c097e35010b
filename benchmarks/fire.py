"""The `gts` rulebook's fire results, tracing off, beside the same rules written by hand.

A run takes a fresh company on the drill map, with a leader near and two command points behind it, and gives it random
results until it is eliminated. So it meets every step of `suffer` and `tq_check`, and works out command on the map.
Both sides have the same dice, and toss a coin for each decision, so run number n ends alike on each.
"""

from collections import Counter
from dataclasses import dataclass

from benchmarks.ratios import Ratio, best_times, within
from benchmarks.runs import ROOT, Runs, runs_of
from rulesdsl.engine.dice import Dice
from rulesdsl.kernel.hexes import Axial, Layout
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

RUNS = 1_000

RULES = """rulebook under_fire extends gts

flowchart under_fire(target: Company) -> Int "How many results it takes to eliminate a company":
    let results = 0
    while not target.removed:
        suffer(target, every(Result)[roll d6 - 1])
        results += 1
    return results
"""
BOOK, DRILL = str(ROOT / "under_fire.rules"), str(ROOT / "rulebooks" / "gts" / "drill.yaml")
PROJECT = Project(BOOK, Memory({BOOK: RULES}, DISK))


def in_rules(*words: str) -> Runs:
    return runs_of(PROJECT, "under_fire", DRILL, ["target=guard", "first.cp=2", *words])


# By hand

RESULTS = ("NE", "S?", "S", "C", "1", "E")
at = Layout.EVEN_COLUMNS_LOW.axial


@dataclass(slots=True)
class Division:
    cp: int


@dataclass(slots=True)
class Leader:
    division: Division
    formation: str
    hex: Axial | None
    command_range: int


@dataclass(slots=True)
class Company:
    division: Division
    formation: str
    hex: Axial | None
    tq: int
    independent: bool = False
    in_park: bool = False
    steps: int = 2
    cohesion: int = 0
    suppressed: bool = False
    reduced: bool = False
    removed: bool = False


@dataclass(slots=True)
class Battle:
    leaders: list[Leader]
    entry_hexes: frozenset[Axial]
    dice: Dice


ENTRY_HEXES = frozenset([at(1, 16), at(20, 16)])
START = at(2, 2)


def distance(a: Axial, b: Axial) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def in_command(battle: Battle, unit: Company) -> bool:
    if unit.in_park:
        return True
    if unit.hex is None or unit.hex in battle.entry_hexes:
        return False
    for leader in battle.leaders:
        belongs = unit.division is leader.division if unit.independent else unit.formation == leader.formation
        if (
            belongs
            and leader.hex is not None
            and distance(leader.hex, unit.hex) <= leader.command_range
            and leader.hex not in battle.entry_hexes
        ):
            return True
    return False


def agrees(battle: Battle) -> bool:
    return battle.dice.below(2) == 0


def tq_check(battle: Battle, unit: Company, may_buy: bool) -> bool:
    if may_buy and in_command(battle, unit) and unit.division.cp > 0 and agrees(battle):
        unit.division.cp -= 1
        return True
    die = battle.dice.below(10)
    return die == 0 or (die != 9 and die <= unit.tq - (0 if in_command(battle, unit) else 1))


def suffer(battle: Battle, unit: Company, hit: str, running: bool = False) -> bool:
    if hit == "NE":
        return False
    if hit == "S?":
        if tq_check(battle, unit, may_buy=True):
            return False
        hit = "S"
    if hit == "S":
        if not (not running and agrees(battle) and tq_check(battle, unit, may_buy=True)):
            unit.suppressed = not unit.suppressed
            if unit.suppressed:
                return True
        hit = "C"
    if hit == "C" and unit.steps > 0:
        if unit.cohesion < 2:
            unit.cohesion += 1
            return True
        unit.cohesion = 0
    if hit != "E" and unit.steps > 1:
        unit.steps -= 1
        unit.reduced = True
        return True
    unit.removed, unit.hex = True, None
    return True


def under_fire(dice: Dice, place: Axial = START, command_range: int = 30) -> tuple[int, Company]:
    division = Division(cp=2)
    leaders = [Leader(division, "battalion", START, command_range), Leader(division, "squadron", None, 3)]
    battle, target = Battle(leaders, ENTRY_HEXES, dice), Company(division, "battalion", place, tq=5)
    results = 0
    while not target.removed:
        suffer(battle, target, RESULTS[dice.below(6)])
        results += 1
    return results, target


def ratios() -> list[Ratio]:
    runs = in_rules()
    ours, theirs = best_times(
        lambda: runs.tally(0, RUNS), lambda: Counter(under_fire(Dice.seeded(0, number))[0] for number in range(RUNS))
    )
    work = "GTS fire results, until a company is eliminated"
    return [Ratio(work, "the same rules in plain Python", ours / RUNS, theirs / RUNS, within(3))]
