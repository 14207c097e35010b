"""Random small games with all that a player is shown: menus, guards, handlers, secrets, texts and a scenario.

Unlike those of `programs`, every value in them is bounded, so that `diff` can prove two of them the same. Their meaning
is what `spectators` sees of them. A text is clauses joined by "; ", and only its holes have digits.
"""

import itertools
import random

from tests.programs import indent

WORDS = ["fire", "hold", "smoke", "mud", "orders", "flank", "guns", "dusk", "ridge", "scouts", "ford", "relief"]
DATA = """\
rulebook generated
sides red, blue
scenario intro: "intro.yaml"
enum Sky: fair, rain
terrain Ground:
    | name  | on  |
    | clear | hex |
    | woods | hex |
unit Squad:
    size: 0..2 = 1
record Note
state a: 0..2 = 0
state b: 0..2 = 1
state sky: Sky = fair
"""
SCENARIO = """\
map: {{columns: 2, rows: 2, terrain: {{woods: [0102]}}}}
units:
  - {{id: tiger, kind: Squad, side: red, hex: 0101, size: {}}}
  - {{id: stuart, kind: Squad, side: blue, hex: 0201}}
state: {{a: {}, hand: {{red: {}}}}}
"""
READERS = {
    "dry()": 'define dry() -> Bool: return refusal(Order(red).fire(1)) == "no shells"',
    "wet()": 'define wet() -> Bool: return "{sky}" == "rain"',
}
RATED = """\
table bonus(name: Text) -> Int:
    | name  | bonus |
    | tiger | 1     |
    | *     | 0     |
define rated(squad: Squad) -> Int: return bonus(squad.id) + squad.size"""


class Game:
    def __init__(self, seed):
        self.random, self.serial = random.Random(seed), itertools.count()
        self.hidden = self.odds(0.6)  # whether it has secrets
        self.readers = [call for call in READERS if self.odds(0.3)]
        lines = [DATA + "secret " * self.hidden + "state hand: 0..1 per Side = 0"]
        lines += [READERS[call] for call in self.readers] + [RATED] * self.odds(0.2)
        lines += [f'invariant a + b < {self.random.choice([3, 4])} else "too many"'] * self.odds(0.4)
        self.text = "\n".join([*lines, *self.menu(), *self.clash(), *self.game()]) + "\n"
        self.scenario = SCENARIO.format(*(self.random.randint(0, most) for most in (2, 1, 1)))

    def odds(self, chance):
        return self.random.random() < chance

    def side(self):
        return self.random.choice(["red", "blue"])

    def number(self, names):
        one, other = (self.random.choice(["a", "b", "hand[red]", "hand[blue]", *names * 3]) for _ in range(2))
        return self.random.choice([one, one, one, f"{one} + {other}", f"{one} + 1"])

    def truth(self, names, pure=False):
        if not pure and self.readers and self.odds(0.3):
            return self.random.choice(self.readers)
        return f"{self.number(names)} {self.random.choice(['<', '==', '>='])} {self.random.choice([1, 2])}"

    def words(self, names):
        holes = [f" {{{self.number(names)}}}" if self.odds(0.6) else "" for _ in range(self.random.randint(1, 2))]
        return (
            '"' + "; ".join(word + hole for word, hole in zip(self.random.sample(WORDS, 2), holes, strict=False)) + '"'
        )

    def block(self, names, most, depth=1):
        """It adds its own locals to `names`."""
        return [line for _ in range(self.random.randint(1, most)) for line in self.statement(names, depth)]

    def statement(self, names, depth):
        kinds = ["set", "set", "say", "say", "roll", "ask", "choose", "sky", "hand"]
        kinds += (
            ["if", "if"] * depth + ["secret", "secret", "whisper"] * self.hidden + ["new", "manual"] * self.odds(0.2)
        )
        name, number = f"v{next(self.serial)}", self.number(names)
        match self.random.choice(kinds):
            case "set":
                return [f"{self.random.choice('ab')} = ({number}) % 3"]
            case "hand":
                return [f"hand[{self.side()}] = ({number}) % 2"]
            case "sky":
                return [f"sky = rain if {self.truth(names)} else fair"]
            case "say":
                return [f"say {self.words(names)}"]
            case "whisper":
                return [f"say {self.side()} {self.words(names)}"]
            case "manual":
                return [f"manual {self.words(names)}"]
            case "new":
                return ["new Note()", "new Squad()"]
            case "ask":
                return [f"if ask {self.side()} {self.words(names)}: b = ({number}) % 3"]
            case "if":
                condition, arms = self.truth(names), [indent(self.block(list(names), 1, 0)) for _ in range(2)]
                return [f"if {condition}:", *arms[0], "else:", *arms[1]]
            case "roll":
                lines = [f"let {name} = roll d2"]
            case "choose":
                lines = [f"let {name} = choose {self.side()} {self.words(names)} from [1, {number}]"]
            case _:
                lines = [f"let {name} = 0", f"secret {self.side()}:", f"    {name} = roll d2"]
        names.append(name)
        return lines

    def menu(self):
        lines = ["menu Order(side: Side):", f'    require this is rest or {self.truth([], pure=True)} else "tired"']
        lines = lines if self.odds(0.4) else [lines[0].removesuffix(":")]
        lines += ["action Order.fire(n: 1..2):", '    require a + n < 3 else "no shells"']
        lines += [f"    require {self.truth(['n'], pure=True)} else {self.words(['n'])}"] * self.odds(0.6)
        lines += ["    step go:", *indent(indent(["a += n", *self.block(["n"], 1, 0)]))]
        lines += ["action Order.rest():", "    step go:", *indent(indent(self.block([], 1, 0)))]
        if self.odds(0.5):
            when, anchor = self.random.choice(["before", "after"]), self.random.choice(["Order", "Order.fire"])
            body = self.block([], 1, 0) + ["cancel"] * self.odds(0.4)
            lines += [f"on {when} {anchor} as aside if {self.truth([], pure=True)}:", *indent(body)]
        return lines

    def clash(self):
        names, body = [], []
        if self.hidden and self.odds(0.5):  # a guess at one of two dice
            names += ["open", "shut"]
            body += ["let open = roll d2", "let shut = 0", f"secret {self.side()}:", "    shut = roll d2"]
        body += self.block(names, 2 if names else 3)
        guess = f'1 if (choose {self.side()} "guess" from [1, 2]) == {self.random.choice(names or ["a"])} else 0'
        return [
            "flowchart clash() -> Int:",
            *indent([*body, f"return {guess if self.odds(0.6) else self.number(names)}"]),
        ]

    def game(self):
        turn = self.random.choice([f"do choose red {self.words([])} from Order(red)"] * 2 + ["b = clash() % 3"])
        last = ['ask blue "again"', "goto dawn"] if self.odds(0.15) else [f"return {self.number([])}"]
        phases = {"dawn": self.block([], 1), "day": [turn], "night": last}
        return [
            "sequence game() -> Int:",
            *indent([x for name, body in phases.items() for x in (f"phase {name}:", *indent(body))]),
        ]

    def written_in(self, folder):
        """The path of its rulebook."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "intro.yaml").write_text(self.scenario, encoding="utf-8")
        (folder / "generated.rules").write_text(self.text, encoding="utf-8")
        return folder / "generated.rules"
