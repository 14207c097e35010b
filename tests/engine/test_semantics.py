"""What expressions and statements mean. Expected values are from the language reference, worked by hand."""

import functools
import pickle
from fractions import Fraction as F

import pytest

from rulesdsl import RulesError
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.lower.rulebook import listing
from rulesdsl.engine.program import Mode
from tests.books import finished, project_of, started, value_of

BOOK = """
sides red, blue
die d66: 11..16, 21..26, 31..36, 41..46, 51..56, 61..66
enum Nerve: steady, shaken, broken
enum Ladder:
    | name | die: Die |
    | low  | d4       |
    | high | d8       |
terrain Ground:
    | name  | on      | cost: maybe Number |
    | open  | hex     | 1                  |
    | woods | hex     | 1.5                |
    | lake  | hex     | no                 |
    | hut   | feature | 0                  |
    | wall  | hexside | 2                  |
record Staff:
    cp: 0..3 = 1
unit Piece:
    size: 0..9 = 2
unit Tank is Piece:
    gun: Int = 7
marker smoke on Hex: 0..2
state log: list of Int = []
const twelve = 3 * 4
table band(n: Int) -> Nerve:
    | n   | result |
    | 1-2 | steady |
    | 3   | broken |
modifiers worst(n: Int) by min:
    n "n" if n != 0
    -2 "floor" if n > 5
modifiers scale(n: Int) by product:
    2 "double" if n > 0
    1.5 "more" if n > 1
define load(tons: Int) -> Number:
    return ceil(tons * 0.07 * 2) / 2
define less(a: Int, b: Int = a - 1) -> Int:
    return a - b
define fact(n: Int) -> Int:
    return 1 if n == 0 else n * fact(n - 1)
define digit(n: 0..9) -> Int:
    return n
define edited() -> list of list of Int:
    let a = [[1, 2], [3]]
    let b = a
    b[0][1] = 9
    b[1] += [4, 4]
    b[1] -= [4, 5]
    return a + b
flowchart note(n: Int) -> Int:
    log += [n]
    return n
flowchart pair(a: Int, b: Int) -> list of Int:
    return [a, b] + log
"""
MAP = """
map: {columns: 4, rows: 4, terrain: {woods: [0202, 0203], lake: [0102], hut: [0101], wall: [0101-0201]}}
units:
  - {id: z, kind: Tank, hex: 0101}
  - {id: a, kind: Piece, hex: 0101, side: blue}
  - {id: Piece_1, kind: Piece}
"""


@functools.cache
def book():
    return project_of(BOOK, map=MAP)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[load(50), load(55), round(5 * 1.1 * 1.1)]", (F(7, 2), 4, 6)),
        ("[round(2.5), round(-2.5), floor(-1.5), ceil(-1.5), abs(-3)]", (3, -2, -2, -1, 3)),
        ("[7 // 2, -7 // 2, -7 % 3, 7.5 // 2, 7 / 2, 7.5 % 2]", (3, -4, 2, 3, F(7, 2), F(3, 2))),
        ("[1 + 1..2 + 2, 3..2]", ((2, 3, 4), ())),
        ("[5 in 1..1000000000, 0 in 1..3, 2 not in [1, 2]]", (True, False, False)),
        ("[x * y for x in 1..3 if x != 2 for y in [10, 100]]", (10, 100, 30, 300)),
        ("[any(6 // x == 3 for x in [2, 0]), all(x > 0 for x in 1..0), any([false])]", (True, True, False)),
        ("[min(3, 1, 2), max([1, 5]), sum(1..4), clamp(9, 0, 5), count([])]", (1, 5, 10, 5, 0)),
        ("[max(steady, broken, shaken), shift(shaken, 5), shift(shaken, -1)]", ("broken", "broken", "steady")),
        ("sorted([broken, steady, shaken])", ("steady", "shaken", "broken")),
        ("steady < broken and opponent(red) == blue", True),
        ('"{1.5} {[red, blue]} {true} {twelve}" + "!"', "3/2 [red, blue] true 12!"),
        ("[less(5), less(5, 1), less(b=7, a=2), fact(20)]", (1, 4, -5, 2432902008176640000)),
        ("[worst(0), worst(3), worst(9), scale(0), scale(1), scale(2)]", (0, 3, -2, 1, 2, 3)),
        ("edited()", ((1, 2), (3,), (1, 9), (3, 4))),
        ("[count(log), note(5), count(log), note(6) + count(log)]", (0, 5, 1, 8)),
        ("pair(b=note(1), a=note(2))", (2, 1, 1, 2)),
        ("[note(1) > 5 and note(2) > 0, note(3) > 0 or note(4) > 0, log == [1, 3]]", (False, True, True)),
        ("roll 0 of d6", ()),
        ("every(Piece) + sorted([a, z])", ("z", "a", "Piece_1", "z", "a")),
        ("[new Piece().id, new Tank().id, new Piece().id]", ("Piece_2", "Tank_1", "Piece_3")),
        ("[p.gun for p in every(Piece) if p is Tank]", (7,)),
        ("[new Piece().on_map, z.on_map, new Staff().side == red]", (False, True, True)),
        ('[new Piece(hex=z.hex)] + units_in(hex("0101"), Piece)', ("Piece_2", "z", "a", "Piece_2")),
        ('[z.hex.terrain, hex("0202").terrain] + z.hex.features', ("open", "woods", "hut")),
        ('crossing(hex("0201"), hex("0101"))', ("wall",)),
        ('path_cost(z.hex, hex("0103"), (x, y) => y.terrain.cost)', F(7, 2)),
        ('path_cost(z.hex, hex("0102"), (x, y) => y.terrain.cost)', None),
        ("reachable(z.hex, 1, (x, y) => y.terrain.cost)", ("0101", "0201")),
        ('[p.hexes for p in line(hex("0103"), hex("0303"))]', (("0202", "0203"),)),
        ("[toward(z.hex, north), toward(z.hex, rotate(north, -3))]", (None, "0102")),
        ("z.hex.smoke", 0),
    ],
)
def test_an_expression_has_its_value(expression, expected):
    assert value_of(book(), expression, "map.yaml") == expected


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / count(log)", "division by zero"),
        ("1 % count(log)", "division by zero"),
        ("[1][-1]", "has no place -1"),
        ("[1][1]", "has no place 1"),
        ("roll (count(log) - 1) of d6", "cannot have -1 dice"),
        ("draw from log", "nothing in `log` to draw"),
        ('choose red "Pick" from log', "nothing to choose from"),
        ('choose red "Pick" 2 of [1]', "2 of 1 option cannot be chosen"),
        ("max(log)", "`max` of an empty list"),
        ("band(twelve)", "no cell for n = 12"),
        ("digit(twelve)", "must be 0..9, but would be 12"),
        ("new Piece(size=twelve)", "must be 0..9, but would be 12"),
        ("Piece_1.hex", "not on the map"),
        ('hex("0909")', "0909"),
        ("clamp(1, 5, 0)", "above its high end"),
    ],
)
def test_a_run_time_error_says_what_went_wrong_and_where(expression, message):
    with pytest.raises(RulesError, match=message) as caught:
        value_of(book(), expression, "map.yaml")
    assert caught.value.diagnostics[0].span is not None


def flow(text, **options):
    return finished(project_of(BOOK + text, map=MAP), "f", scenario="map.yaml", **options)


def test_a_removed_unit_keeps_its_fields_and_a_hex_brings_it_back():
    run = flow("""
flowchart f() -> list of Int:
    let tank = every(Tank)[0]
    let home = tank.hex
    tank.size = 5
    remove tank
    let gone = [tank.size, count(every(Tank)), count(units_in(home, Piece))]
    tank.hex = home
    return gone + [count(every(Tank)), units_in(home, Piece)[0].size]
""")
    assert run.result == (5, 0, 1, 1, 5)


def test_a_die_can_be_a_value_and_a_pool_is_highest_first():
    text = "flowchart f() -> list of Int:\n    return roll 3 of (shift(low, 1).die) + [roll d66]"
    assert flow(text, rolls=[2, 8, 5, 61]).result == (8, 5, 2, 61)


def test_phases_nest_and_goto_leaves_them():
    run = flow("""
sequence f():
    phase outer:
        note(1)
        phase first:
            note(2)
            if count(log) > 3: goto end
        phase second:
            note(3)
    phase again:
        goto outer
    phase end:
        note(4)
""")
    assert run.state["log"] == (1, 2, 3, 1, 2, 4)


def test_a_marker_expires_on_every_unit_after_the_handlers():
    run = flow("""
marker spent on Piece: Int until turn
flowchart turn():
    for piece in every(Piece): piece.spent = 1
    new Tank(spent=4)
on after turn as tally:
    log += [sum(piece.spent for piece in every(Piece))]
flowchart f():
    turn()
    log += [sum(piece.spent for piece in every(Piece))]
""")
    assert run.state["log"] == (7, 0)


def test_a_long_chain_of_branches_and_steps_compiles():
    arms = "".join(f"        {n}: return {n * n}\n" for n in range(600))
    steps = "".join(f"    step s{n}:\n        if n > {n}: total += 1\n" for n in range(600))
    text = f"define square(n: 0..599) -> Int:\n    match n:\n{arms}"
    text += f"flowchart f(n: Int = 500) -> Int:\n    let total = square(n)\n{steps}    step last: return total"
    assert flow(text).result == 250_500


MENU = """
menu Order(piece: Piece):
    require this is wait or piece.size > 0 else "nobody left" @1
action Order.wait() "Wait":
    pass
action Order.hit(other: Piece from every(Piece), by: 1..3) "Hit":
    require other != piece else "not itself" @2
    require by <= other.size else "too hard" @3
    other.size -= by
on before Order as block if this is hit and this.by == 2:
    cancel
flowchart f(piece: Piece) -> Bool:
    return do choose red "Order?" from Order(piece)
"""


def test_an_action_is_built_one_choice_at_a_time_with_reasons_for_what_is_refused():
    run = started(project_of(BOOK + MENU, map=MAP), "f", "piece=z", "Piece_1.size=0", scenario="map.yaml")
    assert run.waiting.options == ("hit", "wait")
    run.type("hit")
    # One legal target is left, so it is taken unasked.
    forced = next(event for event in run.events() if getattr(event, "forced", False)).pause
    assert [(option, why.reason) for option, why in forced.refused] == [("z", "not itself"), ("Piece_1", "too hard")]
    assert run.waiting.options == (1, 2)
    twin = run.fork()
    run.type(1)
    twin.type(2)
    assert (run.result, run.units["a"]["size"], twin.result, twin.units["a"]["size"]) == (True, 1, False, 2)


def test_refusal_and_do_check_an_action_that_is_written_out():
    project = project_of(BOOK + MENU, map=MAP)
    asked = "[refusal(Order(z).hit(z, 1)), refusal(Order(z).hit(a, 3)), refusal(Order(z).hit(a, 1)), refusal(Order(z))]"
    assert value_of(project, asked, "map.yaml") == ("not itself", "too hard", None, None)
    assert finished(project, "Order.hit", "piece=z", "other=z", "by=1", scenario="map.yaml").refused == "not itself"


@pytest.mark.parametrize(("options", "put"), [("hand", True), ("held", True), ("[1]", False)])
def test_a_single_option_is_put_to_the_player_if_it_depends_on_a_secret(options, put):
    text = f"""
    secret state hand: list of Int = [1]
    flowchart f():
        g(hand)
    flowchart g(held: list of Int):
        choose player "Play?" from {options}
    """
    assert (started(project_of(text), "f").waiting is not None) == put


def test_a_paused_run_is_plain_data():
    run = started(project_of(BOOK + "flowchart f() -> Int:\n    return note(4) + roll d6"), "f")
    frame, cells = pickle.loads(pickle.dumps((run.machine.frame, run.world.changes())))
    assert (hash(frame), cells) == (hash(run.machine.frame), frozenset({(("$log", None), (4,))}))


def test_the_generated_code_can_be_printed_and_holds_no_name_of_the_authors():
    text = listing(project_of("define twice(amount: Int) -> Int:\n    return amount + 2").book, Mode())
    assert text == "def r0(W, v0):\n    return v0 + 2"


def test_the_dice_are_those_of_the_specified_generator():
    # SHA-256 of "7/0" by `sha256sum`, and the rest by `bc`.
    assert Dice.seeded(7).throw(tuple(range(1, 7)), 5) == (4, 1, 2, 5, 6)
