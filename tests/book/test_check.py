"""What the checker hands to the engine."""

from fractions import Fraction

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.book import code, model
from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Range
from tests.book.checking import book_of, check

FIRE = """\
flowchart fire():
    step aim: goto shoot
    step shoot: pass
    step rest: pass
"""


def nodes(root, sort):
    return [node for node in code.walk(root) if isinstance(node, sort)]


def names(steps):
    return [step.name for step in steps]


def look_up(table, *arguments):
    return next(each.value for each in table.entries if all(map(lambda k, a: k.covers(a), each.keys, arguments)))


def test_a_range_is_checked_at_run_time_only_where_a_value_may_leave_it():
    book = book_of("""\
state wide: 0..9 = 0
state narrow: 1..3 = 1
flowchart f():
    wide = narrow
    wide = roll d6
    wide = 9
    narrow = wide
    wide += 1
""")
    assert [(fit.holder, fit.into) for fit in nodes(book.routines["f"], code.Fit)] == [
        ("`narrow`", Range(1, 3)),
        ("`wide`", Range(0, 9)),
    ]


def test_let_infers_plain_int_inside_lists_and_maybe():
    book = book_of("flowchart f(a: maybe 0..9):\n    let b = a\n    let c = roll 2 of d6\n")
    assert [each.local.type for each in book.routines["f"].opening] == [Maybe(Plain.INT), ListOf(Plain.INT)]


def test_the_target_of_a_compound_assignment_has_its_effects_once():
    book = book_of("unit U:\n    n: Int = 0\nflowchart f(us: list of U): us[roll d6].n += 1\n")
    assert len(nodes(book.routines["f"], code.Roll)) == 1


def test_a_goto_lands_on_the_first_step_inserted_before_its_target():
    book = book_of(f"""{FIRE}--- a extends core
insert step fire.load before shoot:
    if roll d6 == 1: goto shoot
--- b extends a
insert step fire.fetch before load: pass
insert step fire.clean after shoot: pass
""")
    steps = book.routines["fire"].steps
    assert names(steps) == ["aim", "fetch", "load", "shoot", "clean", "rest"]
    assert [each.step for each in nodes(steps, code.Goto)] == ["fetch", "shoot"]


def test_a_step_inserted_before_a_dropped_one_takes_its_gotos():
    book = book_of(f"{FIRE}--- a extends core\ndrop step fire.shoot\ninsert step fire.volley before shoot: pass\n")
    assert [each.step for each in nodes(book.routines["fire"], code.Goto)] == ["volley"]


def test_handlers_run_base_first_and_beside_those_they_name():
    book = book_of(f"""{FIRE}on after fire.aim as first: pass
on before fire.first as zeroth: pass
--- a extends core
on after fire.aim as last: pass
on after fire.first as second: pass
""")
    assert names(book.routines["fire"].steps[0].after) == ["zeroth", "first", "second", "last"]


def test_a_handler_with_two_anchors_in_one_host_has_two_names():
    book = book_of(f"{FIRE}on after fire.aim, fire.shoot as watch: pass\n")
    assert names(model.steps_of(book.routines["fire"])) == ["aim", "watch", "shoot", "watch (fire.shoot)", "rest"]


def test_an_override_reaches_the_base_and_base_reaches_what_it_replaced():
    book = book_of("""\
const a = 1
const b = 1
define sum_up() -> Int: return a + b
--- errata extends core
override const a = base + 1
override const b = 2
""")
    assert [call.name for call in nodes(book.routines["sum_up"], code.Call)] == ["a", "b"]
    assert [call.name for call in nodes(book.routines["a"], code.Call)] == ["a@core"]
    assert set(book.routines) - set(book.schema.signatures) == {"a@core"}


def test_an_overridden_const_moves_the_ranges_that_use_it():
    book = book_of("const most = 5\nstate cp: 0..most = 0\n--- a extends core\noverride const most = base * 2\n")
    assert book.schema.states["cp"].type == Range(0, 10)


def test_a_layers_die_does_not_capture_the_plain_die_of_its_base():
    book = book_of("flowchart f() -> Int: return roll d10\n--- a extends core\ndie d10: 0..9\n")
    (roll,) = nodes(book.routines["f"], code.Roll)
    assert book.schema.dice[roll.die.value].faces == tuple(range(1, 11))
    assert book.schema.dice["d10"].faces == tuple(range(10))


def test_an_amendment_sets_its_cells_and_star_stays_last():
    book = book_of("""\
table t(n: Int, night: Bool) -> Number:
    | n \\ night | yes | no  |
    | *          | 0   | 0   |
    | 1-2        | +1  | 1.5 |
--- errata extends core
amend table t:
    | n \\ night | yes | no |
    | *          | 9   |    |
    | 2          |     | 7  |
""")
    found = [look_up(book.routines["t"], n, night) for n in (1, 2, 3) for night in (True, False)]
    assert found == [1, Fraction(3, 2), 1, 7, 9, 0]


def test_markers_start_at_their_lowest_and_children_inherit_them():
    book = book_of("""\
sides red, blue
unit Piece:
    size: Int
unit Tank is Piece
marker hit on Piece
marker fuel on Piece: 2..5
marker boss on Tank: maybe Piece
""")
    slots = book.schema.kinds["Tank"].slots
    starts = {name: book.start_of(slot).value for name, slot in slots.items() if slot.has_start}
    assert list(slots) == ["side", "removed", "hex", "size", "hit", "fuel", "boss"]
    assert starts == {"side": "red", "removed": False, "hex": None, "hit": False, "fuel": 2, "boss": None}


def test_a_filled_chart_can_still_be_given():
    book = book_of("""\
chart crt(die: d6) -> Int
example "Given": given crt = 1
--- demo extends core
override define crt(die: d6) -> Int: return die
""")
    assert book.schema.signatures["crt"].fact


def test_place_and_wording_do_not_change_a_book():
    plain = book_of("unit U:\n    n: Int = 1\ndefine f(u: U) -> Int: return u.n + 1\n")
    moved = book_of('define f(u: U) -> Int "Title" @1:\n    return (u.n) + 1\n\nunit U:\n    n: Int = 1 @2\n')
    other = book_of("unit U:\n    n: Int = 1\ndefine f(u: U) -> Int: return u.n + 2\n")
    assert plain.routines == moved.routines != other.routines


def test_each_use_of_a_name_leads_to_its_declaration():
    checked, _ = check("unit U:\n    n: Int\ndefine f(u: U) -> Int:\n    return u.n\n")
    found = {(use.text, use.line): (place.line, place.column) for use, place in checked.references.items()}
    assert found == {("U", 3): (1, 6), ("u", 4): (3, 10), ("n", 4): (2, 5)}


def test_an_expression_sees_its_locals_the_cast_and_the_top_layer():
    checked, _ = check("unit U:\n    n: Int\n--- top extends core\nconst most = 3\n")
    result = code.Local("result", Plain.INT, 4)
    expr = checked.expression(Source("--of", "[result + most + x for x in 1..mg.n]"), [result], {"mg": "U"})
    assert expr.type == ListOf(Plain.INT)
    assert expr.clauses[0].local.number == 5
    assert KindType("U") in [each.type for each in nodes(expr, code.Literal)]


def test_an_expression_has_effects_only_if_allowed():
    checked, _ = check("")
    with pytest.raises(RulesError, match="cannot roll dice"):
        checked.expression(Source("eval", "roll d20"))
    assert isinstance(checked.expression(Source("eval", "roll d8"), effects=True), code.Roll)
    assert checked.book.schema.dice["d8"].faces == (1, 2, 3, 4, 5, 6, 7, 8)
