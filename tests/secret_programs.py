"""Random games in which secrets are read, passed about, kept and revealed. Each ends, and none can fail."""

import random
import re

HEAD = """rulebook test
sides red, blue
secret state plan: Int per Side = 0
secret state hand: list of Int per Side = [0, 1]
state supply: Int = 0
unit Piece
unit Squad is Piece:
    secret morale: Int = 0
secret unit Mine is Piece:
    size: Int = 0
scenario intro: "map.yaml"
table worth(n: Int) -> Int:
    | n   | worth |
    | <=0 | 1     |
    | 1   | 0     |
    | 2+  | 2     |
modifiers bonus(n: Int):
    1 "large" if n > 0
define planned(side: Side) -> Int: return plan[side]
define squads(side: Side) -> list of Squad: return [each for each in every(Squad) if each.side == side]
menu Order(side: Side)
action Order.wait(): pass
action Order.push(n: 0..2):
    require n <= {guard} else "too far"
    supply += n
define may_push(side: Side) -> Int: return 1 if refusal(Order(side).push(1)) == none else 0
"""
MAP = """
map: {columns: 3, rows: 3}
units:
  - {id: reds, kind: Squad, side: red, hex: 0101}
  - {id: blues, kind: Squad, side: blue, hex: 0303}
  - {id: ours, kind: Mine, side: blue, hex: 0302}
  - {id: theirs, kind: Mine, side: red, hex: 0202}
"""
SECRETS = [
    "plan[{}]",
    "planned({})",
    "hand[{}][0]",
    "squads({})[0].morale",
    "sum(each.size for each in every(Mine) if each.side == {})",
    "count(each for each in every(Piece) if each.side == {})",
    'count(units_in(hex("0202"), Mine))',
    "may_push({})",
]
SIMPLE = ["let", "let", "set", "keep", "show", "say", "tell", "order", "jump"]
NESTING = ["if", "if", "for", "while", "secret", "secret"]
HELPERS = 2


def red_secrets(dice):
    """Settings for all that red alone knows."""
    words = [f"{name}={dice.randrange(3)}" for name in ("plan.red", "reds.morale", "theirs.size")]
    mine = dice.choice(["theirs.hex=0202", "theirs.hex=0201", "theirs.removed=yes"])
    return [*words, mine, f"hand.red=[{dice.randrange(3)},{dice.randrange(3)}]"]


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.count = 0
        self.secrecy = self.dice.choice([0.15, 0.3, 0.5])

    def book(self):
        guard = self.dice.choice(["1", "plan[side]", "plan[side]", "plan[opponent(side)]"])
        lines = HEAD.replace("{guard}", guard).splitlines()
        for number in range(HELPERS):
            self.start(number, ["side", "opponent(side)", "side", "red"], "return 0")
            body = self.steps(["n"], "step")
            lines += [f"flowchart f{number}(side: Side, n: Int) -> Int:", *indented([*body, "step last: return n"])]
            if self.dice.random() < 0.2:
                self.leave, self.goto = "return", None
                lines += [f"on after f{number}.s0 as then:", *indented(self.block(["n"], 1))]
        self.start(HELPERS, ["red", "red", "blue"], "return")
        return "\n".join([*lines, "sequence game():", *indented([*self.steps([], "phase"), "phase last: pass"]), ""])

    def start(self, callable_, sides, leave):
        self.callable, self.sides, self.leave, self.goto, self.looping = callable_, sides, leave, "goto last", False

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def side(self):
        return self.dice.choice(self.sides)

    def steps(self, names, word):
        shared = self.name()
        lines, names = [f"let {shared} = {self.number(names)}"], [*names, shared]
        for place in range(self.dice.randint(1, 2)):
            guard = f" if {self.test(names)}" if self.dice.random() < 0.15 else ""
            lines += [f"{word} s{place}{guard}:", *indented(self.block(names, 2))]
        return lines

    def number(self, names):
        """Pure."""
        if self.dice.random() < self.secrecy:
            return self.dice.choice(SECRETS).format(self.side())
        plain = self.dice.choice([*names, *names, "supply", "1", f"count(hand[{self.side()}])"])
        if self.dice.random() < 0.25:
            return self.dice.choice(["worth({})", "bonus({})", "({} + 1) % 3"]).format(self.number(names))
        return plain

    def test(self, names):
        return f"{self.number(names)} {self.dice.choice(['> 0', '== 1', '< 2'])}"

    def value(self, names):
        side, number = self.side(), self.number(names)
        forms = [
            number,
            number,
            "roll d3",
            f"sum(roll (1 + {number} % 2) of d2)",
            f"(roll d2 if {self.test(names)} else 0)",
            f'choose {side} "Which?" from (0..{number} % 3)',
            f'choose {side} "Which?" from [k for k in 0..2 if k <= {number} % 3 else "too high"]',
            f'count(choose {side} "Some?" 0..({number} % 2) of [1, 2])',
            f'(1 if ask {side} "With {{{number}}}?" else 0)' if '"' not in number else number,
            f'(1 if {self.test(names)} and ask {side} "Go on?" else 0)',
        ]
        calls = [f"f{each}({side}, {number})" for each in range(self.callable)]
        return self.dice.choice(forms + calls * 2)

    def block(self, names, depth):
        names, lines = list(names), []
        for _ in range(self.dice.randint(1, 3)):
            lines += self.statement(names, depth)
        return lines

    def statement(self, names, depth):
        dice = self.dice
        assignable = [name for name in names if name.startswith("v")]
        match dice.choice(SIMPLE + NESTING * bool(depth)):
            case "let":
                line = f"let {(name := self.name())} = {self.value(names)}"
                names.append(name)
                return [line, f'say "{name} is {{{name}}}"'] if dice.random() < 0.3 else [line]
            case "set" if assignable:
                return [f"{dice.choice(assignable)} = {self.value(names)}"]
            case "keep":
                return [f"plan[{self.side()}] = ({self.value(names)}) % 3"]
            case "show" if dice.random() < 0.4:
                return [f"supply = ({self.number(names)}) % 3"]
            case "say" if dice.random() < 0.3:
                side, options = self.side(), f"(0..{self.number(names)} % 3)"
                lines = [
                    f'supply = choose {side} "Bid?" from {options}',
                    'for s in every(Side): plan[s] = ask s "Plan?" as 0..2',
                ]
                return [f"together: {dice.choice(lines)}"]
            case "say":
                return [f'say "Point {self.name()}"']
            case "tell" if names:
                return [f'say {self.side()} "It is {{{dice.choice(names)}}}"']
            case "order":
                side = self.side()
                return [f'do choose {side} "Order?" from Order({side})']
            case "jump":
                jumps = [self.leave, *[self.goto] * bool(self.goto), *["break", "continue"] * self.looping]
                return [f"if {self.test(names)}: {dice.choice(jumps)}"]
            case "if":
                lines = []
                for head in ["if", *["elif"] * (dice.random() < 0.2), *["else"] * (dice.random() < 0.4)]:
                    said = [f'say "Arm {dice.randrange(3)}"'] * (dice.random() < 0.4)
                    test = "" if head == "else" else f" {self.test(names)}"
                    lines += [f"{head}{test}:", *indented(said + self.block(names, depth - 1))]
                return lines
            case "for" | "while" as loop:
                name, outer, self.looping = f"i{self.name()}", self.looping, True
                body = indented(self.block([*names, name], depth - 1))
                self.looping = outer
                if loop == "for":
                    return [f"for {name} in 1..{self.number(names)} % 3:", *body]
                return [f"let {name} = 0", f"while {name} < 2 and {self.test(names)}:", f"    {name} += 1", *body]
            case "secret":
                side, outer = self.side(), self.sides
                self.sides = [side] * 8 + outer
                opening = [f'ask {side} "Ready?"'] * (dice.random() < 0.5)
                body = self.block(names, depth - 1)
                self.sides = outer
                return [f"secret {side}:", *indented(opening + body)]
        return [f"plan[{self.side()}] = {self.number(names)} % 3"]


def indented(lines):
    return [f"    {line}" for line in lines]


HARMLESS = {
    r"(let \w+) = .*": r"\1 = 0",
    r"((?:step|phase) \w+) if .*": r"\1:",
    r"(if|elif) .*:": r"\1 supply > 0:",
    r"(for \w+) in .*": r"\1 in 1..2:",
    r"(while \w+ < 2) .*": r"\1:",
    r"secret .*": "if supply < 2:",
    r".*": "pass",
}


def without(text, numbers):
    """The book with those lines made harmless, and all else as it was: so it stays close to one that leaks."""
    lines = text.splitlines()
    for number in numbers:
        line = lines[number - 1].lstrip()
        pattern = next(each for each in HARMLESS if re.fullmatch(each, line))
        lines[number - 1] = lines[number - 1].replace(line, re.sub(pattern, HARMLESS[pattern], line, count=1))
    return "\n".join([*lines, ""])
