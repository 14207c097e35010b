"""Each modelling rule of the prover: a refactoring that it must prove, and near misses that it must not."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.find import roots_of
from rulesdsl.project.project import Project
from tests import mutants
from tests.analysis.diff.editing import projects
from tests.proofs import is_proved

WORLD = """\
rulebook field
sides red, blue
enum Arm:
    | name | reach: Int |
    | foot | 1          |
    | gun  | 6          |
    | tank | 3          |
unit U:
    arm: Arm = foot
    steps: 0..3 = 2
    load: Int = 0
    chief: maybe U = none
marker tired on U
state a: Int = 0
state b: Int = 0
state cup: list of Int = []
define strong(u: U) -> Bool: return u.steps > 1
define share(u: U) -> Int: return 12 // u.steps
define paid(n: Int) -> Int:
    require n >= 0 else "{n} cannot be paid"
    return n
define sees(u: U) -> Bool asks "Does {u} see?"
flowchart hit(u: U, hard: Bool = false): u.load += roll d6
"""
GIVEN = "n: Int, m: Int, x: Number, k: 0..3, p: maybe Int, c: Bool, u: U, v: U, h: Hex, ns: list of Int, us: list of U"


def value(type_, *expressions):
    return [f"define f({GIVEN}) -> {type_}: return {each}" for each in expressions]


def body(word, *bodies, result=" -> Int"):
    """`;` ends a line, and each `>` after it is one more level of indentation."""
    lines = (re.sub(r"; (>*)", lambda found: "\n" + "    " * (1 + len(found[1])), "; " + each) for each in bodies)
    return [f"{word} f({GIVEN}){result}:{each}" for each in lines]


def flow(*bodies):
    return body("flowchart", *bodies, result="")


def variants(template, *fillings):
    return [template.replace("…", each) for each in fillings]


TABLE = "table f(n: Number, arm: Arm) -> Int:\n    | n \\ arm | foot | * |\n…"
MENU = """\
menu Order(u: U):
    require {} else "tired"
action Order.rest(): u.tired = false
action Order.march(pace: Int from {}):
    require {} else "too fast"
    u.load += pace
define why(u: U) -> maybe Text: return refusal(Order(u))"""
HANDLED = """\
marker busy on U until f.work
flowchart f(u: U, n: Int) -> Bool:
    step work:
        u.busy = true
        {}
    step last: return u.busy
on after f.work as tidy: {}"""

# The original, then the same rule in other words, and then any number of rules that differ from it.
CASES = {
    "whole numbers": value("Bool", "n <= 1", "n < 2", "n < 1", "n <= 2"),
    "fractions": value("Bool", "x <= 1", "not 1 < x", "x < 2", "x < 1"),
    "a range": value("Bool", "k > 2", "k == 3", "k == 2", "k >= 2"),
    "floor division": value("Int", "n // -2", "floor(-n / 2)", "-(n // 2)", "ceil(n / -2)"),
    "a remainder": value("Int", "n % -3", "-((-n) % 3)", "n % 3", "-(n % 3)"),
    "rounding": value("Int", "round(x)", "floor(x + 1/2)", "ceil(x - 1/2)"),
    "products": value("Int", "3 * n + n * m", "(m + 3) * n", "3 * m + n * m"),
    "clamping": value("Int", "clamp(n, 0, 5)", "min(max(n, 0), 5)", "min(max(n, 1), 5)"),
    "clamping by ends that may cross": value("Int", "clamp(n, 0, m)", "clamp(n, 0, m + 0)", "max(min(n, m), 0)"),
    "members": value("Bool", "u.arm != foot", "u.arm in [tank, gun]", "u.arm in [tank]", "u.arm > gun"),
    "attributes": value("Bool", "u.arm.reach > 2", "u.arm >= gun", "u.arm.reach > 3"),
    "shifts": value("Bool", "shift(u.arm, 1) == tank", "u.arm != foot", "u.arm == gun"),
    "sides": value("Bool", "u.side != v.side", "opponent(u.side) == v.side", "opponent(u.side) != v.side"),
    "none": value("Bool", "p != none and p > 0", "not (p == none or p <= 0)", "p == none or p > 0", "p != none"),
    "an error skipped": value("Bool", "n != 0 and 6 // n > 1", "not (n == 0 or 6 // n <= 1)", "6 // n > 1 and n != 0"),
    "an error dropped": value("Int", "0 * share(u)", "share(u) - share(u)", "0", "0 * share(v)"),
    "a call that cannot fail": value("Bool", "strong(u) and c", "c and strong(u)", "c and strong(v)"),
    "a call that can": value("Bool", "share(u) > 4 and c", "4 < share(u) and c", "c and share(u) > 4"),
    "a call spelt out": value("Bool", "strong(u)", "u.steps >= 2", "u.steps > 2"),
    "off the map": value("Bool", "u.on_map and u.hex == h", "not (not u.on_map or h != u.hex)", "u.hex == h"),
    "out of range": value("0..3", "n", "n + 0", "clamp(n, 0, 3)"),
    "a list out of range": value(
        "list of 0..3", "[i + 1 for i in ns]", "[1 + i for i in ns]", "[clamp(i + 1, 0, 3) for i in ns]"
    ),
    "an index": value("Int", "[4, 5, 6, 7][k]", "4 + k", "[4, 5, 6][k]"),
    "an index dropped": value("Int", "0 * ns[n]", "ns[n] * 0", "0", "0 * ns[0]"),
    "in a range": value("Bool", "x in 1..3", "x in [3, 2, 1]", "1 <= x and x <= 3"),
    "a range too long to list": value("Bool", "n in 1..m", "n >= 1 and n <= m", "any(i == n for i in 1..m)"),
    "choices made together": flow(
        'together:; >let i = choose red "?" from [n + 1]; >a = choose blue "?" from ns; b = i',
        'together:; >let j = choose red "?" from [1 + n]; >a = choose blue "?" from ns; b = j',
        'let i = choose red "?" from [n + 1]; a = choose blue "?" from ns; b = i',
        'together:; >let i = choose red "?" from [n + 1]; together:; >a = choose blue "?" from ns; b = i',
        'together:; >let i = choose red "?" from [n + 1]; >b = choose blue "?" from ns; a = i',
    ),
    "choices made together in a loop": flow(
        'together:; >for w in us: w.load = choose w.side "?" from [n + 1]',
        'together:; >for w in us: w.load = choose w.side "?" from [1 + n]',
        'together:; >for w in us: u.load = choose w.side "?" from [n + 1]',
        'together:; >for w in us: w.steps = choose w.side "?" from [n + 1]',
        'for w in us: w.load = choose w.side "?" from [n + 1]',
    ),
    "guarded options": flow(
        'a = choose red "?" from [i for i in ns if i > 1 else "low"]',
        'a = choose red "?" from [i for i in ns if i >= 2 else "low"]',
        'a = choose red "?" from [i for i in ns if i > 2 else "low"]',
        'a = choose red "?" from [i for i in ns if i > 1 else "low {n}"]',
        'a = choose red "?" from [i for i in ns if i > 1]',
        'a = choose red "?" from [i for i in ns]',
    ),
    "which refusal comes first": value(
        "Int", "paid(n) + paid(m)", "paid(n) - -paid(m)", "paid(m) + paid(n)", "0 // (1 if n >= 0 else 0) + n + paid(m)"
    ),
    "a refusal in a list": value(
        "Int",
        "sum([paid(i) for i in ns])",
        "sum([paid(i + 0) for i in ns])",
        "sum([i + 0 // (1 if i >= 0 else 0) for i in ns])",
    ),
    "a fact that may go unanswered": value("Bool", "c and sees(u)", "sees(u) if c else false", "sees(u) and c"),
    "under a binder": value(
        "list of U", "[w for w in us if w.load <= 1]", "[z for z in us if z.load < 2]", "[w for w in us if w.load < 1]"
    ),
    "any and all": value("Bool", "any(i > n for i in ns)", "not all(i <= n for i in ns)", "not all(i < n for i in ns)"),
    "any and count": value(
        "Bool",
        "any(strong(w) for w in us)",
        "count([w for w in us if strong(w)]) > 0",
        "count([w for w in us if strong(w)]) > 1",
    ),
    "any stops early": value(
        "Bool",
        "any(share(w) > 4 for w in us)",
        "not all(share(w) < 5 for w in us)",
        "[w for w in us if share(w) > 4] != []",
    ),
    "count and sum": value(
        "Int", "count([i for i in ns if i > 2])", "sum([1 for i in ns if i >= 3])", "sum([i for i in ns if i > 2])"
    ),
    "any and in": value("Bool", "u in us", "any(w == u for w in us)", "any(w == v for w in us)", "us != []"),
    "a search for nothing": value("Bool", "any(i > n and i < n for i in ns)", "false", "any(i >= n for i in ns)"),
    "an empty list": value("Bool", "us == []", "count(us) < 1", "count(us) < 2"),
    "nested searches": value(
        "Bool",
        "any(all(i <= w.load for i in ns) for w in us)",
        "not all(any(w.load < i for i in ns) for w in us)",
        "all(any(i <= w.load for w in us) for i in ns)",
    ),
    "the order of a list": value("list of Int", "ns + [n]", "[i for i in ns] + [n + 0]", "[n] + ns"),
    "the least of none": value("Int", "0 * min(ns)", "0 * max(ns)", "0"),
    "a cost": value(
        "maybe Int",
        "path_cost(h, u.hex, (here, there) => 1 + there.elevation)",
        "path_cost(h, u.hex, (s, t) => t.elevation + 1)",
        "path_cost(h, u.hex, (here, there) => 1 + here.elevation)",
    ),
    "a path": value(
        "maybe list of Hex",
        "path(h, edge(west), (s, t) => 1 + t.row)",
        "path(h, edge(west), (here, there) => there.row + 1)",
        "path(h, edge(east), (s, t) => 1 + t.row)",
        "path(h, edge(west), (s, t) => 1 + t.column)",
    ),
    "a key": value(
        "U", "best(us, w => w.load + n)", "best(us, t => n + t.load)", "best(us, w => n - w.load)", "last(us)"
    ),
    "a key that may fail": value(
        "Int",
        "0 * count(unique(us, w => w.load)) + 0 * count(sorted(us, w => share(w)))",
        "0 * count(sorted(us, t => share(t))) + 0 * count(unique(us, t => t.load))",
        "0 * count(unique(us, w => w.load))",
    ),
    "the last": value("Int", "last(ns)", "ns[count(ns) - 1]", "ns[0]", "last([0] + ns)"),
    "a text": value("Text", '"{n} of {u}"', '"{n + 0} of " + "{u}"', '"{m} of {u}"', '"{n} in {u}"'),
    "early returns": body(
        "define",
        "if n < 0: return 0; if n > 5: return 5; return n",
        "return 5 if n > 5 else max(n, 0)",
        "if n < 0: return 0; return n",
    ),
    "match": body(
        "define",
        "match u.arm:; >foot: return 1; >gun, tank: return 2",
        "if u.arm == foot: return 1; return 2",
        "if u.arm == gun: return 2; return 1",
    ),
    "an error moved": body(
        "define",
        "if c: return 0; return share(u)",
        "if not c: return share(u); return 0",
        "let s = share(u); if c: return 0; return s",
    ),
    "a loop that searches": body(
        "define",
        "for w in us:; >if share(w) > 4: return 1; return 0",
        "return 1 if any(share(w) >= 5 for w in us) else 0",
        "return 1 if all(share(w) > 4 for w in us) else 0",
    ),
    "a loop that finds the first": body(
        "define",
        "for i in ns:; >if i > n: return i; return 0",
        "for i in ns:; >if i <= n: continue; >return i; return 0",
        "for i in sorted(ns):; >if i > n: return i; return 0",
    ),
    "a loop that adds": body(
        "define",
        "let t = 0; for i in ns:; >if i > 0: t += i; return t",
        "let t = 0; for i in ns: t = max(i, 0) + t; return t",
        "let t = 1; for i in ns: t += max(i, 0); return t",
        "let t = 0; for i in ns:; >if i <= 0: break; >t += i; return t",
    ),
    "a loop that is a sum": body(
        "define",
        "return n - sum([share(w) for w in us if w.tired])",
        "let t = 0; for w in us:; >if not w.tired: continue; >t += share(w); return n - t",
        "let t = 0; for w in us:; >let s = share(w); >if w.tired: t += s; return n - t",
        "let t = 0; for w in us:; >if w.tired: t += share(w) + t; return n - t",
        "let t = 0; for w in us:; >if w.tired and t < 9: t += share(w); return n - t",
        "let t = 0; for w in us:; >if w.tired: t = share(w) - t; return n - t",
    ),
    "a loop that is a comprehension": body(
        "define",
        "return [i * 2 for i in ns if i > n]",
        "let t: list of Int = []; for i in ns:; >if n < i: t += [i + i]; return t",
        "let t: list of Int = []; for i in ns:; >if n < i: t = [i + i] + t; return t",
        "let t: list of Int = []; for i in ns:; >if n < i and not i in t: t += [i + i]; return t",
        result=" -> list of Int",
    ),
    "a loop without end": body(
        "define",
        "let i = n; while i != 0: i -= 1; return 0",
        "let i = n; while not i == 0: i += -1; return 0",
        "return 0",
    ),
    "recursion": variants(
        "define f(n: Int) -> Int: return …", "0 * f(n - 1)", "f(-1 + n) * 0", "0", "0 if n == 0 else 0 * f(n - 1)"
    ),
    "recursion through another": variants(
        "define f(n: Int) -> Int: return 0 if … else g(n)\ndefine g(n: Int) -> Int: return f(n - 1) + 1",
        *("n <= 0", "n < 1", "n < 0"),
    ),
    "a helper": [
        "define f(u: U) -> Int: return 1 + (2 if u.tired else 0)",
        "const toll = 2\ndefine f(u: U) -> Int: return 1 + g(u)\ndefine g(w: U) -> Int: return toll if w.tired else 0",
        "define f(u: U) -> Int: return 1 + g(u.load)\ndefine g(n: 0..9) -> Int: return 2 if n > 0 else 0",
    ],
    "a default": variants("define f(n: Int, m: Int = …) -> Int: return m", "n * 2", "n + n", "n + 2"),
    "a question": variants('define f(n: Int) -> Bool asks "Is {…} enough?"', "n * 2", "n + n", "n + 2"),
    "modifiers": variants(
        "modifiers f(u: U, c: Bool):\n    …",
        *('2 "x" if c\n    -1 "y" if u.tired', '-1 "y" if u.tired\n    2 "x" if c', '2 "x" if c\n    -1 "y" if c'),
    ),
    "the highest modifier": variants(
        'modifiers f(n: Int, c: Bool) by max:\n    …\n    -3 "y" if n > 0',
        *('n "x" if c', 'n + 0 "x" if c', '(n if c else 0) "x"'),
    ),
    "a table": variants(
        TABLE,
        "    | <=1 | 1 | 2 |\n    | >1 | 1 | 3 |",
        "    | >1 | 1 | 3 |\n    | * | 1 | 2 |",
        "    | <1 | 1 | 2 |\n    | * | 1 | 3 |",
    ),
    "an invariant": variants('invariant … else "low"', "a >= 0", "a > -1", "a > 0"),
    "a start": variants("state d: Int = …", "4", "2 * 2", "2 + 3"),
    "guards": [
        MENU.format("this is rest or not u.tired", "1..3", "pace <= u.steps"),
        MENU.format("not (this is march and u.tired)", "1..3", "u.steps + 1 > pace and pace > 0"),
        MENU.format("this is march or not u.tired", "1..3", "pace <= u.steps"),
        MENU.format("this is rest or not u.tired", "1..4", "pace <= u.steps"),
        MENU.format("this is rest or not u.tired", "1..3", "pace < u.steps"),
        MENU.format("this is rest or not u.tired", "1..3", "pace <= u.steps").replace("too fast", "too quick"),
    ],
    "a guard tested later": [
        MENU.format("true", "cup", each) for each in ("share(u) > 4", "share(u) >= 5", "share(u) + 0 * pace > 4")
    ],
    "a guard is not a refusal in a define": [
        MENU.format("true", "1..3", condition).replace("too fast", "{u.load - pace} cannot be paid")
        for condition in ("u.load - pace >= 0", "pace <= u.load", "paid(u.load - pace) >= 0")
    ],
    "writes": flow("a = n; b = m", "b = m; a = n", "a = m; b = n", "a = n"),
    "a read after a write": flow("a = n; b = a", "a = n; b = n", "b = a; a = n"),
    "two names for one unit": flow(
        "u.load = 1; a = v.load", "u.load = 1; a = 1 if u == v else v.load", "a = v.load; u.load = 1"
    ),
    "a call that reads a write": flow(
        "u.steps = 1; b = 1; a = share(v)", "u.steps = 1; a = share(v); b = 1", "a = share(v); u.steps = 1; b = 1"
    ),
    "a move": flow(
        "u.hex = h; a = count(units_in(h, U))",
        "u.hex = h; a = 0 + count(units_in(h, U))",
        "a = count(units_in(h, U)); u.hex = h",
    ),
    "a removal": flow(
        "remove u; a = count(every(U))", "remove u; a = count(every(U)) * 1", "a = count(every(U)); remove u"
    ),
    "a write and a decision": flow(
        'a = n; if ask red "Go?": b = 1',
        'a = n; let go = ask red "Go?"; if go: b = 1',
        'if ask red "Go?": b = 1; a = n',
        'a = n; if ask blue "Go?": b = 1',
    ),
    "a roll and a decision": flow(
        'let d = roll d6; if ask red "Go?": a = d',
        'let d = roll d6; if not ask red "Go?": return; a = d',
        'if ask red "Go?": a = roll d6',
        'let d = roll d8; if ask red "Go?": a = d',
    ),
    "two rolls are not one": flow(
        "a = roll d6 + roll d6", "let d = roll d6; a = roll d6 + d", "let d = roll d6; a = d + d"
    ),
    "a roll skipped": flow(
        "if c and roll d6 > 3: a = 1", "if c:; >if roll d6 >= 4: a = 1", "if c and roll d6 > 4: a = 1"
    ),
    "a draw": flow(
        "a = draw from cup; b = count(cup)",
        "let d = draw from cup; b = count(cup); a = d",
        "b = count(cup); a = draw from cup",
    ),
    "announcements": flow(
        'say "one {n}"; say "two"',
        'say "one {n * 1}"; say "two"',
        'say "two"; say "one {n}"',
        'say "one {m}"; say "two"',
        'say red "one {n}"; say "two"',
    ),
    "a prompt": flow(
        'a = choose red "Of {n}?" from ns',
        'a = choose red "Of {n - 0}?" from ns',
        'a = choose red "Of {n - 1}?" from ns',
        'a = choose red "Of {n}?" from cup',
    ),
    "calls": flow("hit(u); hit(v)", "hit(u, false); hit(hard=false, u=v)", "hit(v); hit(u)", "hit(u, true); hit(v)"),
    "a read across a call": flow(
        "hit(u); a = u.load", "hit(u); let l = u.load; a = l", "let l = u.load; hit(u); a = l"
    ),
    "a flowchart spelt out": flow("hit(u)", "u.load = u.load + roll d6", "v.load += roll d6"),
    "an error before a decision": flow(
        'a = 6 // n; ask red "Go?"',
        'a = (3 + 3) // n; ask red "Go?"',
        'if n != 0: a = 6 // n; ask red "Go?"; b += 0 // n',
    ),
    "a refusal": flow(
        'require c and n > 0 else "no"; a = 1',
        'require c else "no"; require n >= 1 else "no"; a = 1',
        'a = 1; require c and n > 0 else "no"',
        "if not (c and n > 0): return; a = 1",
    ),
    "a write and a refusal in a define": flow(
        "a = 1; b = paid(n)", "a = 1; let p2 = paid(n); b = p2", "b = paid(n); a = 1"
    ),
    "effects in a loop": flow(
        "for w in us:; >if w.tired: hit(w)",
        "for w in us:; >if not w.tired: continue; >hit(w)",
        "for w in [z for z in us if z.tired]: hit(w)",
        "for w in us:; >if not w.tired: break; >hit(w)",
    ),
    "effects in a comprehension": flow(
        "cup = [roll d6 for i in ns if i > 0]",
        "cup = [roll d6 for i in ns if i >= 1]",
        "let d = roll d6; cup = [d for i in ns if i > 0]",
    ),
    "steps": flow(
        "step one:; >if c: goto three; step two: a = 1; step three: b = 1",
        "step two if not c: a = 1; step three: b = 1",
        "step two if c: a = 1; step three: b = 1",
    ),
    "a jump back": flow(
        *variants(
            "let d = 0; step one: d = roll d6; step two: a += d; step three:; >…",
            *("if a < n: goto two", "if a >= n: pass; >else: goto two", "if a < n: goto one", "if a <= n: goto two"),
        )
    ),
    "a judgement lasts for its step": flow(
        "step one: a = 1 if sees(u) else 0; step two: b = 1 if sees(u) else 0",
        "step one: a = 0 if not sees(u) else 1; step two: b = 1 if sees(u) else 0",
        "step one:; >a = 1 if sees(u) else 0; >b = 1 if sees(u) else 0",
    ),
    "handlers and expiry": [
        HANDLED.format("if n > 0: return true", "a += 1"),
        HANDLED.format("if n >= 1: return u.busy", "a = 1 + a"),
        HANDLED.format("return true", "a += 1"),
        HANDLED.format("if n > 0: return true", "cancel"),
        HANDLED.format("if n > 0: return true", "a += 1").replace("f.work\n", "f\n", 1),
    ],
    "a secret block": flow(
        "secret red:; >a = roll d6", "secret red:; >a = 0 + roll d6", "a = roll d6", "secret blue:; >a = roll d6"
    ),
    "writes near a secret": [
        f"secret state plan: Int = 0\n{each}"
        for each in flow(
            "if plan > 0: pass; a = 1; b = 1",
            "if plan > 0:; >a = 1; else:; >a = 1; b = 1",
            "if plan > 0:; >b = 1; >a = 1; else:; >a = 1; >b = 1",
        )
    ],
    "a call near a secret": [
        f"secret state plan: Int = 0\n{each}"
        for each in (
            *flow("step one:; >if plan > 0: let t = n"),
            *(f"{each}\nflowchart g(n: Int):\n    if plan > 0: let t = n" for each in flow("step one: g(n)")),
            *(f"{each}\nflowchart g(n: Int): let t = n" for each in flow("step one:; >if plan > 0: g(n)")),
        )
    ],
    "answers passed on near a secret": [
        f"secret state plan: Int = 0\n{each}"
        for each in flow(
            *variants(
                'let w = choose red "Who?" from us; if …',
                "plan > 0: hit(w); else: hit(w, true)",
                "plan <= 0: hit(w, n == n); else: hit(w)",
                "plan > 0: hit(w, true); else: hit(w)",
            )
        )
    ],
    "steps near a secret": [
        f"secret state plan: Int = 0\n{each}"
        for each in flow(
            "step one if plan > 0: a = 1", "step one if plan >= 1: a = 1", "step one:; >if plan > 0: a = 1"
        )
    ],
}


def proved(old, new):
    return is_proved(*(each.book for each in projects(f"{WORLD}{new}\n", f"{WORLD}{old}\n")))


@pytest.mark.parametrize("name", CASES)
def test_a_refactoring_is_proved_and_its_near_misses_are_not(name):
    original, refactored, *misses = CASES[name]
    assert proved(original, refactored)
    assert misses and [each for each in misses if proved(original, each)] == []


def test_the_order_of_an_enum_matters_to_a_key_of_that_type():
    rest = "unit U:\n    rank: Rank\ndefine top(u: U, v: U) -> U: return best([u, v], w => w.rank)\n"
    old, new = (f"rulebook ranks\nenum Rank: {order}\n{rest}" for order in ("low, high", "high, low"))
    assert not is_proved(*(each.book for each in projects(new, old)))
    assert mutants.findings(*projects(new, old)).verdict == "differs"


def test_a_proved_rule_is_neither_lowered_nor_searched(monkeypatch):
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.lowered_versions.lower_book", None)
    old, new, _ = CASES["a helper"]
    found = mutants.findings(*projects(f"{WORLD}{new}\n", f"{WORLD}{old}\n"))
    assert (found.verdict, found.proved) == ("same", ("f",))


def compared(old, new, world=WORLD):
    return compare(*projects(f"{world}{new}\n", f"{world}{old}\n"))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("7 * n + 3 == 32980", {"n=4711"}),
        ("c and n + m == 9000 and n - m == 422", {"n=4711", "m=4289"}),
        ("x * 14 == -9415", {"x=-1345/2"}),
        ("any(7 * i == 32977 for i in ns)", {"ns=[4711]"}),
        ("3 * u.load == 14133 and u.arm == tank and 2 * a == 8999 + u.load", {"u.load=4711", "a=6855"}),
    ],
)
def test_a_model_leads_the_search_to_a_witness(condition, words):
    rules = (each.replace(" h: Hex,", "") for each in flow(f"if {condition}: b += 1", "pass"))
    (witness,) = compared(*rules).findings.witnesses
    assert words <= set(witness.args)


def test_a_model_that_the_machine_does_not_bear_out_is_no_witness(monkeypatch):
    """The solver is not told that no count is above the length."""
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._ALL_SEARCHES", 20_000)
    rules = variants(
        "define f(ns: list of Int) -> Bool: return …", "count([i for i in ns if i > 0]) > count(ns)", "false"
    )
    assert compared(*rules).findings.verdict == "unknown"


STEPS = "let t = n; step one: t += {}; step two: t -= {}; step three: a = t; step four: b = m + {}"


@pytest.mark.parametrize(
    ("edits", "verdicts"),
    [
        ((5, 3, "1"), [(("f.one", "f.two"), "same")]),
        ((5, 3, "2"), [(("f.one", "f.two"), "same"), (("f.four",), "differs")]),
        ((5, 3, "2 - 1"), [(("f.one", "f.two"), "same"), (("f.four",), "same")]),
        ((5, 4, "1"), [(("f.one",), "differs"), (("f.two",), "differs")]),
    ],
)
def test_edits_to_two_steps_that_cancel_are_proved_together(edits, verdicts):
    found = compared(*flow(STEPS.format(4, 2, 1), STEPS.format(*edits)))
    assert [(each.names, each.verdict) for each in found.groups] == verdicts


def test_examples_are_run_again_only_if_the_dice_may_come_in_another_order():
    example = 'example "Dice":\n    rolls 6, 1\n    f()\n    expect a == 5\n'
    old, tidied, swapped = variants(
        f"{example}flowchart f():\n    a = …", "roll d6 - roll d6", "0 + roll d6 - roll d6", "-roll d6 + roll d6"
    )
    both = [compared(old, each, "rulebook dice\nstate a: -5..5 = 0\n") for each in (tidied, swapped)]
    assert [each.findings.verdict for each in both] == ["same", "same"]
    assert [(each.errata.breakage.run, len(each.errata.breakage.broken)) for each in both] == [(0, 0), (1, 1)]


def test_a_helper_that_reads_the_map_is_proved():
    old, new = (Project(str(Path(__file__).parent / "cases" / "helper" / each)) for each in ("old", "new"))
    assert [each.verdict for each in compare(old, new).groups] == ["same"]


@pytest.mark.parametrize(
    ("book", "file", "was", "now"),
    [
        ("gts_combat", "fire.rules", "hexes <= 1", "hexes < 2"),
        ("ffgd_core", "fire.rules", "3 * unit.counter.range", "unit.counter.range * 3"),
    ],
)
def test_a_tidying_of_a_series_is_proved(book, file, was, now):
    path = Path(*roots_of(DISK, book, "."), file)
    tidied = Project(book, Memory({str(path): path.read_text(encoding="utf-8").replace(was, now)}, DISK))
    found = compare(Project(book), tidied)
    assert ([each.verdict for each in found.groups], found.findings.verdict) == (["same"], "same")


def test_z3_is_imported_only_for_a_query():
    script = "import sys, rulesdsl.workbench.handlers, rulesdsl.analysis.diff.comparison; print('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_without_z3_the_search_still_gives_its_verdict(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    old, new = (f"{WORLD}define f(k: 0..3) -> Bool: return {each}\n" for each in ("k <= 1", "k < 2"))
    assert not is_proved(*(each.book for each in projects(new, old)))
    assert mutants.findings(*projects(new, old)).verdict == "same"
