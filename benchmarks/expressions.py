"""Warm `eval` and `odds` on the bundled series, as whole processes, beside a warm `run`.

Each round has an expression that no earlier one had, so only what was kept of the rulebook can help.
"""

import itertools
import json

from benchmarks.ratios import Ratio, within
from benchmarks.release_1 import today

ROUNDS = 5
SUFFER = "gts suffer target.tq=5 hit=S? in_command=no"
STEP = "tcs_demo lose_step unit=target --scenario range"
# For each series: what is run, and what is evaluated and counted. Each comes to the number that is put in it.
CASES = {
    "gts": (
        f"run {SUFFER} --rolls 7,2 --answers yes",
        "eval gts {}+count(every(Result))-6",
        f"odds {SUFFER} --choose convert=yes --of {{}}+target.tq-5",
    ),
    "tcs_demo": (
        f"run {STEP}",
        "eval tcs_demo {}+count(present([target]))-1 --scenario range",
        f"odds {STEP} --of {{}}+unit.lost-1",
    ),
}


def ratios() -> list[Ratio]:
    numbers, found = itertools.count(), []

    def seconds(command: str) -> float:
        number = next(numbers)
        finished = today().rulesdsl(*command.format(number).split(), "--json")
        printed = json.loads(finished.output)
        if "outcomes" in printed or "value" in printed:
            assert printed.get("outcomes", [printed])[0]["value"] == number, f"{command}: a wrong answer"
        return finished.seconds

    for series, commands in CASES.items():
        _cold, *warm = ([seconds(command) for command in commands] for _ in range(1 + ROUNDS))
        run, *others = map(min, zip(*warm, strict=True))
        for name, own in zip(("eval", "odds"), others, strict=True):
            found.append(Ratio(f"a warm `{name} {series} …`, whole process", "a warm `run`", own, run, within(2)))
    return found
