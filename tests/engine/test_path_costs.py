"""A path search may skip a move only if its cost function cannot tell it from one already priced."""

import pytest

from rulesdsl.book import code
from rulesdsl.engine.lower.least_values import least_cost
from rulesdsl.engine.lower.path_costs import origin_of
from rulesdsl.kernel.paths import Origin
from tests.books import project_of

RULES = """rulebook costs
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | wall  | hexside |
define walls(from_hex: Hex, to: Hex, spare: Hex = hex("0101")) -> Int:
    return count(crossing(from_hex, to)) + spare.elevation
define climb(a: Hex, b: Hex) -> Int: return abs(b.elevation - a.elevation)
define swapped(a: Hex, b: Hex) -> Int:
    b = hex("0101")
    return count(crossing(a, b))
define defaulted(a: Hex, b: Hex, height: Int = a.elevation) -> Int: return height + b.elevation
define judged(a: Hex, b: Hex) -> Int asks "{b}?": return b.elevation
define again(a: Hex, b: Hex, n: Int) -> Int: return a.elevation if n == 0 else again(a, b, n - 1)
modifiers toll(a: Hex, b: Hex):
    1 "wall" if wall in crossing(b, a)
"""


@pytest.mark.parametrize(
    ("cost", "origin"),
    [
        ("b.elevation", Origin.IGNORED),
        ("walls(start, b)", Origin.IGNORED),
        ("count(crossing(a, b))", Origin.HEXSIDE),
        ("walls(a, b) + toll(a, b)", Origin.HEXSIDE),
        ("walls(to=a, from_hex=b)", Origin.HEXSIDE),
        ("a.elevation", Origin.MATTERS),
        ("count(crossing(a, start))", Origin.MATTERS),
        ("walls(a, b) + climb(a, b)", Origin.MATTERS),
        ("walls(a, b, a)", Origin.MATTERS),
        ("walls(a, start, b)", Origin.MATTERS),
        ("swapped(a, b)", Origin.MATTERS),
        ("defaulted(a, b)", Origin.MATTERS),
        ("judged(a, b)", Origin.MATTERS),
        ("again(a, b, 2)", Origin.MATTERS),
    ],
)
def test_what_a_cost_owes_to_the_hex_left(cost, origin):
    book = project_of(f"{RULES}define go(start: Hex) -> list of Hex: return reachable(start, 3, (a, b) => {cost})").book
    (function,) = (node for node in code.walk(book.routines["go"]) if isinstance(node, code.Lambda))
    assert origin_of(book, function) is origin


PRICED = """rulebook priced
terrain Ground:
    | name  | on      | cost: Int | toll: Int |
    | clear | hex     | 2         | 0         |
    | woods | hex     | 3         | 1         |
    | road  | hexside | 0         | -1        |
state mud: 1..2 = 1
table climb(height: Int) -> maybe Int:
    | height | cost |
    | <=0    | 3    |
    | 1      | 4    |
    | 2+     | none |
define named(b: Hex) -> maybe Int:
    let cost = b.terrain.cost
    if b.elevation > 1: return none
    return cost + 1
define reassigned(b: Hex) -> Int:
    let cost = b.terrain.cost
    cost -= 2
    return cost
define judged(b: Hex) -> Int asks "{b}?": return 5
define again(n: Int) -> Int: return 1 if n == 0 else again(n - 1)
"""


@pytest.mark.parametrize(
    ("cost", "least"),
    [
        ("b.terrain.cost", 2),
        ("b.terrain.cost + mud", 3),
        ("b.terrain.cost + sum(each.cost for each in crossing(a, b))", 2),
        ("b.terrain.cost + sum(each.toll for each in crossing(a, b))", 0),
        ("1 if road in crossing(a, b) else b.terrain.cost", 1),
        ("max(1, b.elevation)", 1),
        ("min(1, b.elevation)", 0),
        ("b.terrain.cost - 1", 0),
        ("b.terrain.cost + b.elevation", 0),
        ("climb(b.elevation)", 3),
        ("named(b)", 3),
        ("reassigned(b)", 0),
        ("judged(b)", 0),
        ("again(2)", 0),
    ],
)
def test_the_least_that_a_move_is_known_to_cost(cost, least):
    book = project_of(
        f"{PRICED}define go(start: Hex) -> list of Hex: return reachable(start, 3, (a, b) => {cost})"
    ).book
    (function,) = (node for node in code.walk(book.routines["go"]) if isinstance(node, code.Lambda))
    assert least_cost(book, function) == least
