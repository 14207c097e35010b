"""Random flowcharts that roll pools and deal hands, and read them in every way that could fool a merging of falls."""

import itertools
import random

HEADER = """rulebook pools
sides red, blue
die lop: 0, 1, 1, 3
state a: Int = 1
state cup: list of Int = [1, 1, 2, 3, 3]
enum Suit: low, middle, high
state tally: Int per Suit = 0
define hit(face: Int) -> Bool: return face > a
define total(faces: list of Int) -> Int: return sum(faces)
flowchart bump() -> Int:
    a += 1
    return a
"""


def indent(lines):
    return ["    " + line for line in lines]


class Maker:
    def __init__(self, seed):
        self.random, self.serial = random.Random(seed), itertools.count()
        self.pick = self.random.choice
        self.lists, self.numbers = [], ["n", "k", "a", "1", "2", "3"]

    def name(self):
        return f"v{next(self.serial)}"

    def pool(self):
        size = self.pick(["n", "2", "3", "3", "k", "a"])
        return f"(roll min({size}, 3) of {self.pick(['d3', 'd4', 'lop'])})"

    def dealt(self):
        return self.pick(["draw from deck", "draw from deck", "draw from cup", "roll d3", "roll 2d2"])

    def listed(self, depth=2):
        kind = self.pick(["name"] * 6 + ["filter", "filter", "map", "sorted", "join", "more", "pairs"] * (depth > 0))
        if kind == "name":
            return self.pick(self.lists)
        inner, it = self.listed(depth - 1), self.name()
        return {
            "filter": lambda: f"[{it} for {it} in {inner} if {self.test(it)}]",
            "map": lambda: f"[{self.term(it)} for {it} in {inner}]",
            "sorted": lambda: f"sorted({inner})",
            "join": lambda: f"({inner} + {self.listed(0)})",
            "more": lambda: f"([{self.pick(self.numbers)}] + {inner})",
            "pairs": lambda: f"[{self.item(it)} - {self.item(it)} for {it} in {self.rounds()}]",
        }[kind]()

    def rounds(self):
        sizes = ", ".join(f"count({each})" for each in [*self.lists, self.lists[0]])
        return self.pick([f"0..min({sizes}) - 1", f"0..min({sizes}) - 1", "0..1", "[1, 0, 1]"])

    def item(self, index):
        pool = self.pick(self.lists)
        return f"{pool}[{self.pick([index] * 4 + ['0', f'max(0, {index} - 1)', f'count({pool}) - 1 - {index}'])}]"

    def term(self, it):
        return self.pick(
            [f"{it} // 2", f"{it} % 2", f"min({it}, k)", f"{it} - a", it, f"(1 if {self.test(it)} else -2)"]
        )

    def test(self, it):
        other = self.pick(self.numbers)
        usual = [f"{it} >= {other}", f"{it} == {other}", f"{it} % 2 == 0", f"hit({it})", f"{it} < {other}"]
        return self.pick(usual * 4 + [f"6 // {it} > 2", f"{it} > roll d2", f"{it} == last([0] + {self.lists[0]})"])

    def number(self):
        items, it = self.listed(), self.name()
        compared = f"{self.item(it)} {self.pick(['>', '<', '=='])} {self.item(it)}"
        counts = [
            f"count({it} for {it} in {items} if {self.test(it)})",
            f"sum({self.term(it)} for {it} in {items})",
            f"count({it} for {it} in {self.rounds()} if {compared})",
        ]
        truths = [
            f"any({self.test(it)} for {it} in {items})",
            f"all({compared} for {it} in {self.rounds()})",
            f"{self.pick(self.numbers)} in {items}",
            f"{items} == []",
        ]
        others = [f"max([0] + {items})", f"min({items})", f"{items}[0]", f"last({items})", f"count({items})"]
        others += [f"total({items})", f"count(unique({items}))", f"{self.item('0')} + {self.item('1')}"]
        others += [f"count({it} for {it} in {self.pool()} if {self.test(it)})", f"max([0] + {self.pool()})"]
        return self.pick(
            [
                *counts * 2,
                " - ".join(self.random.sample(counts, 2)),
                *(f"(1 if {each} else 0)" for each in self.random.sample(truths, 3)),
                *self.random.sample(others, 4),
            ]
        )

    def statement(self, depth):
        it, pool = self.name(), self.pick(self.lists)
        kind = self.pick(["score"] * 5 + ["change", "change", "let", "view", "odd"] + ["each", "each", "if"] * depth)
        if kind == "score":
            return [f"score = score * 7 + {self.number()}"]
        if kind == "change":
            changes = ["k += 1", "a += 1", "score += bump()", f"{pool} = sorted({pool})", f"{pool} = {self.listed()}"]
            return [self.pick([*changes, f"{pool} += [2]", "score += sum(deck)", f"k = {self.number()} % 3"])]
        if kind in ("let", "view"):
            line = f"let {it} = {self.listed() if kind == 'view' else self.pick(['k + a', self.number()])}"
            (self.lists if kind == "view" else self.numbers).append(it)
            return [line]
        if kind == "odd":
            odd = [
                f"tally[shift(low, {pool}[0])] += 1",
                f'say "{{{pool}}}"',
                f'require count({it} for {it} in {pool} if hit({it})) < 2 else "{{{pool}[0]}}"',
                f'score += choose red "?" from ([0] + {self.listed()})',
                f'score += choose red "?" from [{it} // 2 for {it} in [0] + {pool} if {it} != 2 else "no"]',
                f'if ask {self.pick(["red", "blue"])} "?": k += 1',
            ]
            return [self.pick(odd)]
        if kind == "if":
            return [f"if {self.number()} > 1:", *indent(self.block(0))]
        if self.random.random() < 0.4:
            head, test = f"for {it} in {self.rounds()}:", f"{self.item(it)} > {self.item(it)}"
        else:
            head, test = f"for {it} in {self.listed(1)}:", self.test(it)
        then = ["score += 1", "k -= 1", f"score += {self.term(it)}", "score = score * 2 + 1", "break", "a += 1"]
        return [head, f"    if {test}: {self.pick(then)}", f"    else: {self.pick(then[:4])}"]

    def block(self, depth):
        outer = list(self.lists), list(self.numbers)
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth)]
        self.lists, self.numbers = outer
        return lines

    def source(self, name, let):
        self.lists.append(name)
        rounds, start = f"for {self.name()} in 1..{self.pick(['2', '3', 'n'])}", f"let {name}: list of Int = "
        match self.pick(["pool"] * 4 + ["listed"] + ["added", "sorted"] * let):
            case "pool":
                return [f"{start if let else f'{name} = '}{self.pool()}"]
            case "listed":
                return [f"{start if let else f'{name} = '}[{self.dealt()} {rounds}]"]
            case "added":
                return [f"{start}[]", f"{rounds}: {name} += [{self.dealt()}]"]
        return [f"{start}[]", f"{rounds}: {name} = sorted({name} + [{self.dealt()}])"]

    def flowchart(self, name):
        lines = ["let score = 0", "let k = 2", "let deck = [3, 1, 2, 1, 3, 4]"]
        pools = ["ours", "theirs"][: self.pick([1, 1, 2])]
        shape = self.pick(["plain", "plain", "plain", "loop", "steps", "stored"])
        if shape == "stored" or (shape == "loop" and self.random.random() < 0.5):
            lines += [f"let {each}: list of Int = [2, 1]" for each in pools]
        rolls = [line for each in pools for line in self.source(each, let=len(lines) == 3)]
        if shape == "plain":
            lines += [*rolls, *self.block(1)]
        elif shape == "loop":
            earlier = self.block(0) if len(lines) > 3 else []
            lines += ["for turn in 1..2:", *indent([*earlier, *rolls, *self.block(0), "score = score % 5"])]
        else:
            lines += rolls if shape == "steps" else ["step throw:", *indent(rolls)]
            lines += ["step read:", *indent(self.block(1))]
        last = "return score * 10 + a + 3 * tally[middle]"
        lines += [f"step done: {last}" if shape in ("steps", "stored") else last]
        return [f"flowchart {name}(n: Int) -> Int:", *indent(lines)]


def rulebook(seeds):
    """A flowchart `fN` for each seed N."""
    return HEADER + "".join(f"{line}\n" for seed in seeds for line in Maker(seed).flowchart(f"f{seed}"))
