"""No flowchart that checks ever uses none as a number: random ones are run down many of their paths."""

import random

from rulesdsl.book import code
from tests.book.checking import check

PRELUDE = """\
record Box:
    n: maybe Int = none
state s: maybe Int = none
state total: Int = 0
flowchart wipe() -> Bool:
    s = none
    return true
"""
NUMBERS = ["x", "s", "a.n", "b.n"]
STEPS = ["one", "two", "three"]


def condition(rng):
    tests = [f"{rng.choice(NUMBERS)} {rng.choice(['==', '!=', '!='])} none", 'ask player "?"', "wipe()"]
    first, second = rng.choices(tests, [6, 2, 1], k=2)
    return rng.choice([tests[0], first, f"{first} and {second}", f"{first} or {second}", f"not ({first})"])


def block(rng, depth, jumps):
    for _ in range(rng.randint(1, 3)):
        place = rng.choice(NUMBERS)
        simple = [f"{place} = 1", f"{place} = none", f"{place} = {rng.choice(NUMBERS)}", "a = b", "wipe()"]
        word = rng.choice(["if", "if", "while", "simple", "simple", "use", "use", "jump"] if depth < 4 else ["use"])
        if word in ("if", "while"):
            yield "    " * depth + f"{word} {condition(rng)}:"
            yield from block(rng, depth + 1, [*jumps, *["break", "continue"] * (word == "while")])
        else:
            line = {"simple": rng.choice(simple), "use": f"total += {place}", "jump": rng.choice(jumps)}[word]
            yield "    " * depth + line


def checked_flowchart(rng):
    """Uses that the checker refuses are taken out, so those that are left are the ones it vouches for."""
    lines = [
        *PRELUDE.splitlines(),
        "flowchart f(x: maybe Int, a: Box, b: Box):",
        "    x = 1",
        "    s = 1",
        "    a.n = 1",
    ]
    for step in STEPS:
        lines += [f"    step {step}:", *block(rng, 2, ["return", *(f"goto {each}" for each in STEPS)])]
    lines += [f"on {rng.choice(['before', 'after'])} f.{rng.choice(STEPS)} as h:", *block(rng, 1, ["return"])]
    for fault in check("\n".join(lines))[0].diagnostics:
        if fault.severity == "error":
            assert "may be none" in fault.message
            lines[fault.span.line - 1] = lines[fault.span.line - 1].split("total")[0] + "pass"
    return check("\n".join(lines))[0].book.routines["f"], "\n".join(lines)


class Walker:
    """Runs the little that these flowcharts use, knowing nothing of how the checker reasons."""

    def __init__(self, rng):
        self.rng, self.fuel, self.uses = rng, 150, 0
        self.locals = {"a": "box", "b": rng.choice(["box", "other"])}
        self.world = {}

    def cell(self, place):
        if isinstance(place, code.Variable):
            return self.locals, place.local.name
        return self.world, (place.slot.name, place.owner and self.value(place.owner))

    def value(self, expr):
        self.fuel -= 1
        match expr:
            case code.Literal(value):
                return value
            case code.Variable() | code.Read():
                cells, key = self.cell(expr)
                return cells.get(key)
            case code.Ask():
                return self.rng.random() < 0.5
            case code.Call():
                self.world["s", None] = None
                return True
            case code.Logic(conjunction, operands):
                return (all if conjunction else any)(map(self.value, operands))
            case code.Builtin(_, (operand,)):
                return not self.value(operand)
            case code.Binary("+", _, right):
                self.uses += 1
                return 1 + self.value(right)
            case code.Binary(operator, left, right):
                return (self.value(left) == self.value(right)) == (operator == "==")

    def run(self, statements):
        """The statement that jumped out, if any."""
        for node in statements:
            jump = None
            match node:
                case code.Assign(place, value):
                    cells, key = self.cell(place)
                    cells[key] = self.value(value)
                case code.Evaluate(value):
                    self.value(value)
                case code.If((branch,)):
                    jump = self.value(branch.condition) and self.run(branch.body)
                case code.While(test, body):
                    while not isinstance(jump, code.Break | code.Goto | code.Return) and self.value(test):
                        jump = self.run(body) if self.fuel > 0 else code.Return(None, span=None)
                    jump = jump if isinstance(jump, code.Goto | code.Return) else None
                case _:
                    jump = node
            if jump:
                return jump
        return None

    def follow(self, flowchart):
        self.run(flowchart.body)
        place = 0
        while place < len(STEPS) and self.fuel > 0:
            self.fuel -= 1
            step = flowchart.steps[place]
            for handler in step.before:
                self.run(handler.body)
            jump = self.run(step.body)
            for handler in step.after:
                self.run(handler.body)
            place = STEPS.index(jump.step) if isinstance(jump, code.Goto) else len(STEPS) if jump else place + 1


def test_what_the_checker_vouches_for_is_never_none():
    rng, uses = random.Random(1), 0
    for _ in range(100):
        flowchart, text = checked_flowchart(rng)
        for _ in range(8):
            walker = Walker(rng)
            try:
                walker.follow(flowchart)
            except TypeError as error:
                raise AssertionError(text) from error
            uses += walker.uses
    assert uses > 300
