"""The built-ins that list the map, order lists and find paths, and the work that they share on a large map."""

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import to_text
from rulesdsl.project.project import Mode
from tests.books import finished, project_of, start_of, value_of

SMALL = """
scenario small: "small.yaml"
enum Rank: low, middle, high
unit U:
    rank: Rank
define wall(h: Hex) -> maybe Int: return none if h.column == 3 and h.row < 3 else 1
"""
SMALL_MAP = """
map: {columns: 4, rows: 3, labels: R.C, areas: {the town: ["2.2", "1.2", "2.2"], sea: []}}
units: [{id: a, kind: U, rank: middle}, {id: b, kind: U, rank: high}, {id: c, kind: U, rank: high}]
"""


@pytest.fixture(scope="module")
def small():
    return project_of(SMALL, small=SMALL_MAP)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[count(every(Hex)), every(Hex)[4].column, every(Hex)[5].row]", "[12, 2, 3]"),
        ("[edge(e) for e in [Edge.north, Edge.east]]", "[[1.1, 1.2, 1.3, 1.4], [1.4, 2.4, 3.4]]"),
        ("[edge(south), edge(west)]", "[[3.1, 3.2, 3.3, 3.4], [1.1, 2.1, 3.1]]"),
        ("rotate(north, 1)", "northeast"),
        ('[area("the town"), area("sea")]', "[[1.2, 2.2], []]"),
        ("unique([3, 1, 3, 2 / 2, 2])", "[3, 1, 2]"),
        ("unique([[1], [], [1]])", "[[1], []]"),
        ("unique(every(U), u => u.rank)", "[a, b]"),
        ("sorted([1, 2, 3, 4], n => n % 2)", "[2, 4, 1, 3]"),
        ("sorted([c, b, a], u => u.rank)", "[a, c, b]"),
        ("sorted(1..4, n => [n % 2, -n])", "[4, 2, 3, 1]"),
        ("[best(every(U), u => u.rank), best(every(U), u => u != a), last(every(U))]", "[b, b, c]"),
        ('best([hex("3.1"), hex("1.2")], h => h)', "1.2"),
        ('path(hex("1.2"), edge(east), (x, y) => wall(y))', "[2.2, 3.3, 2.4]"),
        ('path(hex("1.4"), edge(east), (x, y) => none)', "[]"),
        ("path_cost(edge(west), edge(east), (x, y) => wall(y))", "3"),
        ('nearest(hex("1.2"), [], (x, y) => 1)', "none"),
        ("count(reachable(edge(west), none, (x, y) => wall(y)))", "10"),
        ('routes(hex("1.1"), 1, (x, y) => 1)', "[[2.1], [1.2]]"),
    ],
)
def test_values(small, expression, expected):
    assert to_text(value_of(small, expression, "small")).replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("expression", "scenario", "message"),
    [
        ('area("town")', "small", "no area `town`: its areas are `the town` and `sea`"),
        ("best([n for n in 1..0], n => n)", None, "`best` of an empty list"),
        ("last([n for n in 1..0])", None, "`last` of an empty list"),
        ('path(hex("1.1"), edge(east), (x, y) => -1)', "small", "below zero"),
        ("every(Hex)", None, r"`every\(Hex\)` needs a map"),
        ("edge(west)", None, "`edge` needs a map"),
    ],
)
def test_errors(small, expression, scenario, message):
    with pytest.raises(RulesError, match=message):
        value_of(small, expression, scenario)


def test_routes_are_held_to_the_limit_on_items(small):
    with pytest.raises(RulesError, match="more than 20 items"):
        value_of(small, 'routes(hex("1.1"), none, (x, y) => 1)', "small", Limits(items=20))


def test_a_rulebooks_own_names_hide_the_built_ins():
    rules = """
    scenario one: "one.yaml"
    enum Edge: sharp, blunt
    marker row on Hex: Int = 7
    define last(e: Edge) -> Int: return 1 if e == blunt else 0
    """
    project = project_of(rules, one="map: {columns: 2, rows: 2}")
    assert value_of(project, "[last(blunt), edge(east)[1].row, edge(east)[1].column]", "one") == (1, 7, 2)


SUPPLY = """
sides red, blue
scenario front: "front.yaml"
unit U
marker source on Hex: maybe Side
marker flooded on Hex
state cut: list of Int = []
define enemies(h: Hex, side: Side) -> list of U: return [u for u in units_in(h, U) if u.side != side]
define in_zone(h: Hex, side: Side) -> Bool: return any(enemies(next, side) != [] for next in neighbors(h))
define toll(side: Side, h: Hex) -> maybe Int: return none if h.flooded or in_zone(h, side) else 1
define sources(side: Side) -> list of Hex: return [h for h in every(Hex) if h.source == side]
define traces(u: U) -> Bool: return path_cost(u.hex, sources(u.side), (a, b) => toll(u.side, b)) != none
define net(side: Side) -> list of Hex: return reachable(sources(side), none, (a, b) => toll(side, b))
define tally() -> list of Int:
    return [count([u for u in every(U) if not traces(u)]), count([u for u in every(U) if u.hex not in net(u.side)])]
flowchart supply() -> list of Int: return tally()
flowchart changes() -> list of Int:
    cut += tally()
    for h in every(Hex):
        if h.column == 2: h.flooded = true
    cut += tally()
    for h in every(Hex):
        if h.column == 3: h.source = red
    cut += tally()
    let raider = new U(side=blue, hex=hex("0305"))
    cut += tally()
    remove raider
    return cut + tally()
flowchart far_trap() -> Int:
    let trap = hex("2525")
    return sum(count(w) for u in every(U) if u.side == red for w in [way(u, trap)])
define way(u: U, trap: Hex) -> list of Hex:
    let found = path(u.hex, edge(west), (a, b) => 1 // distance(b, trap) + 1)
    return found if found != none else []
"""


def front(columns, rows, units):
    """Each side has a source all along its own edge. `units` gives the side, column and row of each."""
    width = len(str(rows))
    marks = ", ".join(f"01{row:0{width}}: red, {columns}{row:0{width}}: blue" for row in range(1, rows + 1))
    listed = (f"{{id: u{n}, kind: U, side: {side}, hex: {c:02}{r:0{width}}}}" for n, (side, c, r) in enumerate(units))
    grid = f"map: {{columns: {columns}, rows: {rows}, markers: {{source: {{{marks}}}}}}}\n"
    return project_of(SUPPLY, front=f"{grid}units: [{', '.join(listed)}]")


def test_supply_for_500_units_on_a_large_map_takes_under_half_the_limit_on_work():
    places = [(column, row) for column in (20, 21, 22) for row in range(1, 84)]
    units = [*(("red", c, r) for c, r in places), *(("blue", c + 18, r) for c, r in places)]
    # Blue's line is made whole, and one red unit is put behind it.
    units += [*(("blue", 38, row) for row in range(85, 121, 2)), ("red", 50, 60)]
    start, _ = start_of(front(60, 120, units), "supply", scenario="front")
    world = RunWorld(start.base)
    assert Machine(start.program, world, start.frame).advance().result == (1, 1)
    assert world.fuel > Limits().work / 2


@pytest.fixture(scope="module")
def shared():
    return front(25, 25, [*(("red", 6, row) for row in range(1, 26)), ("blue", 20, 1)])


def test_what_is_shared_is_dropped_by_each_write_that_it_rests_on(shared):
    # The flood cuts off all 25, and the new sources restore them. The raider at 0305 alone is then cut off.
    expected = (0, 0, 25, 25, 0, 0, 1, 1, 0, 0)
    assert finished(shared, "changes", scenario="front").result == expected
    start, _ = start_of(shared, "changes", scenario="front", mode=Mode())
    assert Machine(start.program, RunWorld(start.base), start.frame).advance().result == expected


def test_a_cost_that_fails_where_no_search_goes_is_no_error(shared):
    assert finished(shared, "far_trap", scenario="front").result == 25 * 5
