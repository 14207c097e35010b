import ast
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_type
from tests.syntax.reading import expression, spelt


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1..n - 1", "Range(1 Binary(- n 1))"),
        ("x in -1..6", "Compare(in x Range(Unary(- 1) 6))"),
        ("not a is K and b is not M.fire", "Logical(and [Unary(not Is(a K)) Is(b M.fire negated)])"),
        ("roll d10 // 2", "Binary(// Roll(d10) 2)"),
        ("-roll d6", "Unary(- Roll(d6))"),
        ("roll 2d66 + 1", "Binary(+ Roll(d66 2) 1)"),
        ("roll (ladder.die)", "Roll(Attribute(ladder die))"),
        ("roll n of d6", "RollPool(n d6)"),
        ("roll (n + 1) of (dice[0])", "RollPool(Binary(+ n 1) Index(dice 0))"),
        ("draw from cups[side] == lull", "Compare(== Draw(Index(cups side)) lull)"),
        ('ask u.side "Go?" and ok', "Logical(and [Ask(Attribute(u side) 'Go?') ok])"),
        ('ask s "How many?" as low..high + 1', "Binary(+ Ask(s 'How many?' RangeType(low high)) 1)"),
        ('manual "Spot" as maybe Hex', "Manual('Spot' MaybeType(Hex))"),
        ('choose s "Who?" from [a, b]', "Choose(s 'Who?' ListOf([a b]))"),
        ('may choose s "Who?" from f(x)', "Choose(s 'Who?' Call(f [x]) optional)"),
        ('choose s "Who?" any of xs', "ChooseSome(s 'Who?' xs)"),
        ('choose s "Who?" 2 of xs', "ChooseSome(s 'Who?' 2 xs)"),
        ('choose s "Who?" 1..n of xs', "ChooseSome(s 'Who?' Range(1 n) xs)"),
        ('do choose s "What?" from Order(u)', "Do(Choose(s 'What?' Call(Order [u])))"),
        ("do Order(u).fire(t)", "Do(Call(Attribute(Call(Order [u]) fire) [t]))"),
        ("new Company(tq=5,)", "New(Company [Argument(tq 5)])"),
        ("[true, false, none,]", "ListOf([Truth(value) Truth() Nothing()])"),
        (
            "[a for x in xs if p if q for a in x]",
            "Comprehension(a [ForClause(x xs) IfClause(p) IfClause(q) ForClause(a x)])",
        ),
        ("sum(x for x in 1..3)", "Call(sum [Comprehension(x [ForClause(x Range(1 3))])])"),
        ("f((a, b) => a, c => 1, (d) => 2, (e))", "Call(f [Lambda([a b] a) Lambda([c] 1) Lambda([d] 2) e])"),
        ("f(1, cost=(a, b) => a)", "Call(f [1 Argument(cost Lambda([a b] a))])"),
        ("hit == S? or hit == Result.`1`", "Logical(or [Compare(== hit S?) Compare(== hit Attribute(Result 1))])"),
        ("a\n  + b  # and so on\n", "Binary(+ a b)"),
    ],
)
def test_expression_has_this_shape(text, expected):
    assert spelt(expression(text)) == expected


_SIGNS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.USub: "-",
    ast.UAdd: "+", ast.Not: "not", ast.And: "and", ast.Or: "or", ast.Eq: "==", ast.Lt: "<", ast.GtE: ">=",
    ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip


def as_python_reads_it(node):
    read = as_python_reads_it
    match node:
        case ast.Name():
            return node.id
        case ast.BinOp():
            return f"Binary({_SIGNS[type(node.op)]} {read(node.left)} {read(node.right)})"
        case ast.UnaryOp():
            return f"Unary({_SIGNS[type(node.op)]} {read(node.operand)})"
        case ast.BoolOp():
            return f"Logical({_SIGNS[type(node.op)]} [{' '.join(map(read, node.values))}])"
        case ast.Compare(ops=[sign], comparators=[right]):
            return f"Compare({_SIGNS[type(sign)]} {read(node.left)} {read(right)})"
        case ast.IfExp():
            return f"Conditional({read(node.test)} {read(node.body)} {read(node.orelse)})"
        case ast.Subscript():
            return f"Index({read(node.value)} {read(node.slice)})"
    raise SyntaxError("a chain of comparisons")


_FORMS = [f"{{}} {sign} {{}}" for sign in sorted(set(_SIGNS.values()) - {"not"})]
_FORMS += ["({})", "-{}", "not {}", "{} if {} else {}", "{}[{}]"]


@settings(max_examples=300)
@given(
    st.recursive(
        st.sampled_from("abc"), lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner, inner)
    )
)
def test_operators_group_as_in_python(text):
    try:
        expected = as_python_reads_it(ast.parse(text, mode="eval").body)
    except SyntaxError:
        with pytest.raises(RulesError):
            expression(text)
    else:
        assert spelt(expression(text)) == expected


@pytest.mark.parametrize(
    ("text", "value", "has_point"),
    [("0.07", Fraction(7, 100), True), ("2.0", 2, True), ("2", 2, False), ("007", 7, False), ("１２", 12, False)],
)
def test_numbers_are_exact_and_remember_their_point(text, value, has_point):
    number = expression(text)
    assert (number.value, number.has_point) == (value, has_point)


def test_span_takes_in_the_parentheses_of_operands_but_not_its_own():
    product = expression(" (a + b) * (c) ")
    assert [node.span.text for node in (product, product.left, product.right)] == ["(a + b) * (c)", "a + b", "c"]


def test_count_and_die_have_their_own_spans():
    roll = expression("roll 12d66")
    assert (roll.count.span.text, roll.die.span.text) == ("12", "d66")


def test_text_is_split_into_pieces_and_holes_with_true_spans():
    before, hole, after = expression(r'"A \"b\" {{{n + 1}}} \{\\\n"').parts
    assert (before.text, after.text) == ('A "b" {', "} {\\\n")
    assert (hole.span.text, hole.value.left.span.text, hole.value.left.span.start) == ("{n + 1}", "n", 12)


def test_hole_may_hold_quotes():
    _, hole = expression('"At {hex("0203")}"').parts
    assert spelt(hole.value) == "Call(hex ['0203'])"


def test_hash_in_a_text_starts_no_comment():
    assert expression('"#1"').wording == "#1"


def test_names_are_the_same_however_their_accents_are_encoded():
    assert expression("\u30ab\u3099\u30fc\u30c8\u3099").text == "\u30ac\u30fc\u30c9"
    assert expression("`e\u0301 1`") == expression("`\u00e9 1`")
    assert expression("सेना?").text == "सेना?"


def test_keyword_at_the_start_of_a_name_is_not_split_off():
    assert spelt(expression("nothing or orb")) == "Logical(or [nothing orb])"
    with pytest.raises(RulesError):
        expression("a orb")


@pytest.mark.parametrize("text", ["", "1 +", "(1", "a b", "let a = 1", "| a |", '"{"'])
def test_bad_expression_raises_with_a_place_and_a_fix(text):
    with pytest.raises(RulesError) as raised:
        expression(text)
    (error,) = raised.value.diagnostics
    assert error.span.line == 1 and error.fix


def type_in_cell(text):
    source = Source("book.rules", f"\n| cost: {text} | x |")
    return parse_type(Span(source, 9, 9 + len(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("maybe list of Hex", "MaybeType(ListType(Hex))"),
        ("list of maybe 0..9", "ListType(MaybeType(RangeType(0 9)))"),
        ("-3..-1", "RangeType(Unary(- 3) Unary(- 1))"),
        ("-most..most", "RangeType(Unary(- most) most)"),
        ("least..+2", "RangeType(least Unary(+ 2))"),
        ("list of (list of list)", "ListType(ListType(list))"),
    ],
)
def test_type_has_this_shape(text, expected):
    assert spelt(type_in_cell(text)) == expected


def test_type_keeps_its_place_in_the_file():
    assert isinstance(type_in_cell("Int"), tree.NamedType)
    with pytest.raises(RulesError) as raised:
        type_in_cell("list of")
    assert str(raised.value.diagnostics[0].span) == "book.rules:2:16"
