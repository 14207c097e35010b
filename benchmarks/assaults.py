"""Exact odds of one unit's fate in two real assaults, as whole processes, beside release 1 on the TCS one.

Release 1 refuses the GTS assault, so that answer is checked against its `simulate`. It needs about 1 GB for the other.
"""

import json
import math
from fractions import Fraction

from benchmarks.ratios import Ratio, within
from benchmarks.release_1 import Engine, release_1, today, today_on_old_rules

GTS = (
    "gts_demo assault --scenario intro --choices random erste.hex=0304 zweite.hex=0304 baker.hex=0204 "
    "attackers=[able,baker] defenders=[erste,zweite] --of erste.removed --json"
)
TCS = (
    "tcs_demo assault --scenario range --choices random attackers=[stormers,walkers] walkers.hex=20.06 "
    "defenders=[target] target.hex=20.07 holders.hex=01.01 --of target.removed "
    "--choose warning=stand --choose deploy=[] --choose escalate=yes --json"
)
MOST_BYTES = 500e6
RUNS = 20_000


def _odds(engine: Engine, case: str) -> tuple[Fraction, float, int]:
    """The chance that the unit is lost, the time and the memory."""
    finished = engine.rulesdsl("odds", *case.split())
    chances = {each["value"]: Fraction(each["p"]) for each in json.loads(finished.output)["outcomes"]}
    return chances[True], finished.seconds, finished.peak


def _agrees_with_simulation(chance: Fraction) -> bool:
    printed = json.loads(release_1().rulesdsl("simulate", *GTS.split(), "-n", str(RUNS), "--seed", "1").output)
    lost = next(each["count"] for each in printed["outcomes"] if each["value"])
    return abs(lost - RUNS * chance) < 4 * math.sqrt(RUNS * chance * (1 - chance))


def ratios() -> list[Ratio]:
    expected, baseline, _ = _odds(release_1(), TCS)
    found = []
    for name, case in (("GTS assault, two on two", GTS), ("TCS assault, two on one", TCS)):
        for rules, engine in (("release 1's rules", today_on_old_rules()), ("today's rules", today())):
            chance, seconds, peak = _odds(engine, case)
            if engine is today_on_old_rules():
                assert chance == expected if case is TCS else _agrees_with_simulation(chance), f"{name}: it differs"
            work = f"odds of a {name}, {rules}"
            found.append(Ratio(work, "release 1's TCS case", seconds, baseline, within(1)))
            found.append(Ratio(work, "500 MB", peak, MOST_BYTES, within(1), "bytes"))
    return found
