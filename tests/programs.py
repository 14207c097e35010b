"""Random small rulebooks, each with its meaning in plain Python.

Every piece is made as a pair: its text, and a closure that does what the language reference says. The closures share
nothing with the engine, so they are an oracle for the checker, the code generator and the odds at once.
"""

import itertools
import random
from collections import defaultdict
from fractions import Fraction
from types import SimpleNamespace


class Leave(Exception):
    """`return`, `goto`, `cancel`, `break` or `continue`."""

    def __init__(self, how, value=None):
        self.how, self.value = how, value


class Parting(Exception):
    def __init__(self, side, count):
        self.side, self.count = side, count


class TooManyPaths(Exception):
    pass


class Game:
    """One path: the state, and which way to go at each parting."""

    def __init__(self, path, a, b):
        self.state = {"a": a, "b": b, "flag": False, "cup": [0, 1, 1, 2]}
        self.path = iter(path)
        self.rolls, self.answers = [], []

    def pick(self, options, side=None):
        if side and len(options) == 1:
            return options[0]
        place = next(self.path, None)
        if place is None:
            raise Parting(side, len(options))
        (self.answers if side else self.rolls).append(options[place])
        return options[place]


def indent(lines):
    return ["    " + line for line in lines]


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = itertools.count()
        self.flows = {}
        self.expires = self.random.choice(["f1", "f1.s0", "main.s1", "Order"])
        lines = [
            "rulebook generated",
            "sides red, blue",
            "die lop: 0, 0, 2",
            "state a: 0..3 = 0",
            "state b: 0..3 = 0",
            f"state flag: Bool = false until {self.expires}",
            "state cup: list of Int = [0, 1, 1, 2]",
            "table grid(n: 0..3, up: Bool) -> Int:",
            "    | n \\ up | true | false |",
            "    | 0-1    | 2    | 0     |",
            "    | 2+     | 1    | 3     |",
            "modifiers edge(n: Int) by max:",
            '    n "n" if flag',
            '    a - 1 "a"',
            "menu Order(n: Int):",
            '    require n >= 0 or this is rest else "tired"',
            "action Order.push(by: Int from [1, 2, 3]):",
            '    require a + by <= 3 else "too far"',
            "    a += by",
            "    flag = true",
            "action Order.rest():",
            "    b = roll d2",
        ]
        for name in ("f2", "f1", "main"):
            lines += self.flowchart(name)
        self.text = "\n".join(lines) + "\n"

    # Expressions

    def number(self, scope, depth, pure=False):
        choice = self.random.choice
        simple = [("a", lambda g, v: g.state["a"]), ("b", lambda g, v: g.state["b"])]
        simple += [(str(n), lambda g, v, n=n: n) for n in (1, 2)]
        simple += [(name, lambda g, v, name=name: v[name]) for name in scope.names * 2]
        if depth <= 0:
            return choice(simple)
        kinds = ["simple", "simple", "sum", "sum", "if", "table", "max"]
        kind = choice(kinds + ["roll", "roll", "pool", "draw", "choose", "subset", "each"] * (not pure))
        (x, fx), (y, fy) = self.number(scope, depth - 1, pure), self.number(scope, depth - 1, pure)
        side = choice(["red", "blue"])
        match kind:
            case "sum":
                sign, do = choice([("+", int.__add__), ("-", int.__sub__), ("*", int.__mul__)])
                return f"({x} {sign} {y})", lambda g, v: do(fx(g, v), fy(g, v))
            case "if":
                c, fc = self.truth(scope, depth - 1, pure)
                return f"({x} if {c} else {y})", lambda g, v: fx(g, v) if fc(g, v) else fy(g, v)
            case "table":
                cells = {(False, True): 2, (False, False): 0, (True, True): 1, (True, False): 3}

                def look(g, v):
                    up = fy(g, v) > 1
                    return cells[fx(g, v) % 4 >= 2, up]

                return f"grid(up={y} > 1, n={x} % 4)", look
            case "max":
                return f"edge({x})", lambda g, v: max([fx(g, v)] * g.state["flag"] + [g.state["a"] - 1])
            case "roll":
                die, faces, n = choice([("d2", [1, 2], 1), ("lop", [0, 0, 2], 1), ("2d2", [1, 2], 2)])
                return f"(roll {die})", lambda g, v: sum(g.pick(faces) for _ in range(n))
            case "pool":
                return "(roll 2 of d2)[0]", lambda g, v: max(g.pick([1, 2]), g.pick([1, 2]))
            case "draw":

                def draw(g, v):
                    if not g.state["cup"]:
                        return 0
                    item = g.pick(list(g.state["cup"]))
                    g.state["cup"].remove(item)
                    return item

                return "(draw from cup if count(cup) > 0 else 0)", draw
            case "choose":
                return f'(choose {side} "?" from [0, a, 2])', lambda g, v: g.pick(
                    list(dict.fromkeys([0, g.state["a"], 2])), side
                )
            case "subset":
                text = f'sum(choose {side} "?" any of [1, 2])'
                return text, lambda g, v: sum(g.pick([(1, 2), (1,), (2,), ()], side))
            case "each":
                name = f"v{next(self.serial)}"
                text = f"sum([{name} * roll d2 for {name} in 1..2 if {name} > b])"
                return text, lambda g, v: sum(i * g.pick([1, 2]) for i in (1, 2) if i > g.state["b"])
        return choice(simple)

    def truth(self, scope, depth, pure=False):
        kinds = ["less", "less", "flag"] + ["both", "either"] * (depth > 0)
        kind = self.random.choice(kinds + (["ask"] + ["call", "call"] * bool(self.flows)) * (not pure))
        if kind in ("both", "either"):
            (x, fx), (y, fy) = self.truth(scope, depth - 1, pure), self.truth(scope, depth - 1, pure)
            if kind == "both":
                return f"({x} and {y})", lambda g, v: fx(g, v) and fy(g, v)
            return f"({x} or not {y})", lambda g, v: fx(g, v) or not fy(g, v)
        (x, fx), (y, fy) = self.number(scope, depth, pure), self.number(scope, 0, pure)
        if kind == "call":
            name, flow = self.random.choice(sorted(self.flows.items()))
            return f"{name}({x})", lambda g, v: flow(g, fx(g, v))
        if kind == "ask":
            side = self.random.choice(["red", "blue"])
            return f'(ask {side} "?")', lambda g, v: g.pick([True, False], side)
        return (
            ("flag", lambda g, v: g.state["flag"])
            if kind == "flag"
            else (
                f"({x} < {y})",
                lambda g, v: fx(g, v) < fy(g, v),
            )
        )

    # Statements

    def block(self, scope, depth):
        scope = SimpleNamespace(**{**vars(scope), "names": list(scope.names)})
        parts = [self.statement(scope, depth) for _ in range(self.random.randint(1, 2))]

        def run(g, v):
            for _, each in parts:
                each(g, v)

        return [line for lines, _ in parts for line in lines], run

    def statement(self, scope, depth):
        kind = self.random.choice(
            ["set", "set", "local", "let", "flag", "leave", "order"] + ["if", "for", "while", "secret"] * (depth > 0)
        )
        x, fx = self.number(scope, self.random.randint(0, 2))
        name = f"v{next(self.serial)}"
        match kind:
            case "set":
                cell = self.random.choice("ab")
                return [f"{cell} = {x} % 4"], lambda g, v: g.state.update({cell: fx(g, v) % 4})
            case "local":
                return [f"kept += {x}"], lambda g, v: v.update(kept=v["kept"] + fx(g, v))
            case "let":
                scope.names.append(name)
                return [f"let {name} = {x}"], lambda g, v: v.update({name: fx(g, v)})
            case "flag":
                c, fc = self.truth(scope, 1)
                return [f"flag = {c}"], lambda g, v: g.state.update(flag=fc(g, v))
            case "leave":
                return self.leave(scope)
            case "order":
                return [f'do choose red "?" from Order({x})'], lambda g, v: self.order(g, fx(g, v))
            case "if":
                (c, fc), (then, ft), (other, fo) = (
                    self.truth(scope, 1),
                    self.block(scope, depth - 1),
                    self.block(scope, 0),
                )
                return [f"if {c}:", *indent(then), "else:", *indent(other)], lambda g, v: (ft if fc(g, v) else fo)(g, v)
            case "secret":
                body, fb = self.block(scope, depth - 1)
                return ["secret red:", *indent(body)], fb
        inner = SimpleNamespace(**{**vars(scope), "names": [*scope.names, name], "loop": True})
        body, fb = self.block(inner, depth - 1)

        def loop(g, v):
            for v[name] in (1, 2):
                try:
                    fb(g, v)
                except Leave as leave:
                    if leave.how == "break":
                        break
                    if leave.how != "continue":
                        raise

        if kind == "for":
            return [f"for {name} in 1..2:", *indent(body)], loop
        return [f"let {name} = 0", f"while {name} < 2:", f"    {name} += 1", *indent(body)], loop

    def leave(self, scope):
        c, fc = self.truth(scope, 1)
        how = self.random.choice(scope.exits + ["break", "continue"] * 2 * scope.loop)
        x, fx = "", lambda g, v: None
        if how == "return" and scope.result:
            x, fx = scope.result(scope, 1)

        def run(g, v):
            if fc(g, v):
                raise Leave(how, fx(g, v))

        return [f"if {c}: {how} {x}"], run

    def order(self, g, n):
        pushes = [by for by in (1, 2, 3) if g.state["a"] + by <= 3 and n >= 0]
        if g.pick(["push"] * bool(pushes) + ["rest"], "red") == "push":
            g.state["a"] += g.pick(pushes, "red")
            g.state["flag"] = True
        else:
            g.state["b"] = g.pick([1, 2])
        self.end(g, "Order")

    def end(self, g, anchor):
        if anchor == self.expires:
            g.state["flag"] = False

    # Flowcharts

    def hosted(self, anchor, body, lines, can_cancel):
        """`body`, with handlers before and after it now and then, and with expiry at its end."""
        handlers = {}
        for when in ("before", "after"):
            if self.random.random() < 0.2:
                scope = SimpleNamespace(names=["n", "kept"], loop=False, result=None)
                scope.exits = ["return"] + ["cancel"] * 2 * can_cancel
                (c, fc), (text, run) = self.truth(scope, 0, pure=True), self.block(scope, 1)
                lines += [f"on {when} {anchor} as h{next(self.serial)} if {c}:", *indent(text)]
                handlers[when] = fc, run

        def handle(when, g, v):
            try:
                if when in handlers and handlers[when][0](g, v):
                    handlers[when][1](g, v)
            except Leave as leave:
                if leave.how == "cancel":
                    self.end(g, anchor)
                    raise

        def run(g, v):
            handle("before", g, v)
            left = None
            try:
                body(g, v)
            except Leave as leave:
                left = leave
            if not (left and left.how == "cancel"):
                handle("after", g, v)
            self.end(g, anchor)
            if left:
                raise left

        return run

    def flowchart(self, name):
        result = self.number if name == "main" else self.truth
        lines = [f"flowchart {name}(n: Int) -> {'Int' if name == 'main' else 'Bool'}:", "    let kept = n"]
        extra, steps = [], []
        for place in range(2):
            exits = ["return"] + [f"goto s{later}" for later in range(place + 1, 3)]
            scope = SimpleNamespace(names=["n", "kept"], loop=False, result=result, exits=exits)
            text, run = self.block(scope, 1 if name == "main" else place)
            lines += indent([f"step s{place}:", *indent(text)])
            steps.append(self.hosted(f"{name}.s{place}", run, extra, name != "main"))
        last, value = result(scope, 1)
        lines += ["    step s2:", f"        return {last}"]

        def body(g, v):
            start = 0
            for place, step in enumerate(steps):
                try:
                    if place >= start:
                        step(g, v)
                except Leave as leave:
                    if not leave.how.startswith("goto"):
                        raise
                    start = int(leave.how[-1])
            raise Leave("return", value(g, v))

        whole = self.hosted(name, body, extra, name != "main")

        def flow(g, n):
            try:
                whole(g, {"n": n, "kept": n})
            except Leave as leave:
                return leave.value if leave.how == "return" else False

        self.flows[name] = flow
        return lines + extra

    # Naive path enumeration

    def play(self, path, n=1, a=1, b=0):
        game = Game(path, a, b)
        return self.flows["main"](game, n), game

    def tree(self, most=1500, **start):
        """Every path: (side, subtrees) at a parting, and (result, game) at an end."""
        budget = iter(range(most))

        def grow(path):
            if next(budget, None) is None:
                raise TooManyPaths
            try:
                return self.play(path, **start)
            except Parting as parting:
                return parting.side, [grow([*path, place]) for place in range(parting.count)]

        return grow([])


def leaves(tree, chance=Fraction(1)):
    """Each end with its chance, if every decision is made at random."""
    head, rest = tree
    if isinstance(rest, Game):
        yield head, rest, chance
    else:
        for each in rest:
            yield from leaves(each, chance / len(rest))


def distribution(tree, measure):
    found = defaultdict(Fraction)
    for result, game, chance in leaves(tree):
        found[measure(result, game.state)] += chance
    return dict(found)


def best_mean(tree, measure, side):
    head, rest = tree
    if isinstance(rest, Game):
        return Fraction(measure(head, rest.state))
    means = [best_mean(each, measure, side) for each in rest]
    return sum(means) / len(means) if head is None else max(means) if head == side else min(means)


def small_programs(count, first=0):
    """The first `count` seeds whose paths are few enough to list, and more than one."""
    found = []
    for seed in itertools.count(first):
        maker = Maker(seed)
        try:
            tree = maker.tree()
        except TooManyPaths:
            continue
        if not isinstance(tree[1], Game):
            found.append((seed, maker, tree))
        if len(found) == count:
            return found
