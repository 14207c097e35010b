"""Random small fights, with all that could fool the pruned walk.

Results are put in lists and applied later, cells stop mattering when their unit falls, rounds may repeat for ever,
and a run may be refused or fail.
"""

import random

from tests.programs import indent

HEADER = """rulebook fights
sides red, blue
enum Man: ann, bob, cy
state life: 0..2 per Man = 2
state shaken: Bool per Man = false
state spot: 0..2 per Man = 0
state luck: 0..2 = 1
state note: Int = 0
state saved: list of Int = []
define standing() -> list of Man: return [man for man in every(Man) if life[man] > 0]
define first(hits: list of Int) -> Int: return hits[0] if hits != [] else 0
flowchart shot(firer: Man) -> Int:
    return 0 if roll d3 <= (2 if shaken[firer] else 1) else roll d2
flowchart wound(man: Man, hit: Int):
    if hit == 1 and luck > 0 and ask red "Shrug it off?": luck -= 1
    elif hit == 1 and not shaken[man]: shaken[man] = true
    elif life[man] > 0: life[man] -= 1
flowchart rally(man: Man) -> Int:
    if roll d3 > 1: return 0
    shaken[man] = false
    return min(2, 1 + rally(man))
flowchart total(hits: list of Int) -> Int:
    return sum(hits) + roll d2
"""
MEN = ["ann", "bob", "cy"]


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.name = self.random.choice, f"f{seed}"

    def truth(self, man):
        truths = [f"shaken[{man}]", f"life[{man}] < 2", f"life[{man}] > 0 and spot[{man}] == 1", "luck == 0"]
        return self.pick([*truths, "roll d3 == 1", 'ask blue "?"'])

    def aside(self, man):
        return self.pick(
            [
                f"spot[{man}] = roll d2",
                f"if {self.truth(man)}: spot[{man}] = 0",
                f"if {self.truth(man)}: note = rally({man})",
                f"if life[{man}] == 0: spot[{man}] = roll d2",
                f"if {self.truth(man)}: shaken[{man}] = not shaken[{man}]",
                f'require life[{man}] > 0 or luck > 0 else "{{spot[{man}]}}"',
                self.pick([f"note = 2 // (life[{man}] + luck + spot[ann])", "note = roll d2", "note = note % 2"]),
                self.pick([f"while life[{man}] == 0 and luck == 0: note = 1 - note", "luck = 1"]),
            ]
        )

    def round(self):
        aims = ['choose red "?" from [cy, firer]', "shift(firer, 1)", "cy"]
        volley = [
            self.pick(["if life[firer] == 0: continue", "if shaken[firer]: continue", "pass", self.aside("firer")]),
            f"targets += [{self.pick(aims)}]",
            f"hits += [{self.pick(['shot(firer)', 'shot(firer)', 'roll d3 - 1', 'shot(last(targets))'])}]",
        ]
        between = ["pass"] * 6 + ["saved = hits", "note = first(hits)", "note = total(hits) % 2", "hits = sorted(hits)"]
        between += ["if 2 in hits: luck = 0", "hits = [0] + hits", 'say "{hits}"', self.aside("ann")]
        losses = [
            ["for n in 0..count(targets) - 1:", "    if hits[n] > 0: wound(targets[n], hits[n])"],
            ["for n in 1..count(targets):", "    wound(targets[count(targets) - n], hits[count(hits) - n])"],
            ["for hit in hits:", "    if hit > 0: wound(bob, hit)", f"    {self.aside('bob')}"],
            ["for man in targets:", "    if hits[0] > 0: wound(man, hits[count(hits) - 1])"],
        ]
        return [
            f"flowchart {self.name}_round() -> list of Int:",
            "    let targets: list of Man = []",
            "    let hits: list of Int = []",
            f"    for firer in [{', '.join(self.random.sample(MEN, 2))}]:",
            *indent(indent(volley)),
            *indent([self.pick(between), *self.pick(losses), f"return {self.pick(['[]', '[]', 'hits'])}"]),
        ]

    def lines(self):
        loop = self.pick(["for turn in 1..2:", "for turn in 1..2:", "while life[cy] == 2 and life[bob] == 2:"])
        body = [f"seen = {self.name}_round()", self.aside(self.pick(MEN))]
        self.random.shuffle(body)
        result = self.pick(["0", "note", "count(standing())", "seen[0] if count(seen) > 0 else -1"])
        fight = ["let seen: list of Int = []", self.aside("ann"), loop, *indent(body), f"return {result}"]
        return [*self.round(), f"flowchart {self.name}() -> Int:", *indent(fight)]


def rulebook(seeds):
    """A flowchart `fN` for each seed N."""
    return HEADER + "".join(f"{line}\n" for seed in seeds for line in Maker(seed).lines())
