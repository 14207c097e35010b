from pathlib import Path

import pytest

from rulesdsl.syntax.walk import children, walk
from tests.syntax.reading import clean, declaration, spelt, statements

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.rules"))

DECLARATIONS = {
    "sides red, blue,": "Sides([red blue])",
    'const most: Int = 19 "Most" @1 @2.a': "Const(most Int 19 'Most' [@1 @2.a])",
    'const motto = "Hold" "Motto"': "Const(motto 'Hold' 'Motto')",
    'die fudge: -1, 0..most "Fudge" @1': "Die(fudge [Unary(- 1) Range(0 most)] 'Fudge' [@1])",
    'enum Result "Results" @1: NE, S?, `1` @2': "Enum(Result [NE S? 1] 'Results' [@1 @2])",
    "enum Result:\n  a, b,\n  c": "Enum(Result [a b c])",
    'enum Mix:\n  | name |\n  | a | "A" @1': "EnumTable(Mix [Row([name]) Row([a] 'A' [@1])])",
    "terrain Ground @4:\n  | name | on |": "EnumTable(Ground [Row([name on])] is_terrain [@4])",
    "record Chit": "Kind(Chit is_record)",
    'secret unit Spy is Piece "Spy":\n  secret tq: 0..9 = 1 "Quality" @2\n  motto: Text = "Hold"': (
        "Kind(Spy Piece [Field(tq RangeType(0 9) 1 secret 'Quality' [@2]) Field(motto Text 'Hold')] secret 'Spy')"
    ),
    'marker smoke on Hex "Smoke"': "Marker(smoke Hex 'Smoke')",
    "secret marker aim on Gun: Int = 1 until turn.end @3": "Marker(aim Gun Int 1 turn.end secret [@3])",
    "secret state hand: list of Card per Side = [] until deal": "State(hand ListType(Card) Side ListOf() deal secret)",
    'scenario intro "Intro": "a.yaml"': "Scenario(intro 'a.yaml' 'Intro')",
    'invariant a > 0 else "a is {a}" "Positive" @1': "Invariant(Compare(> a 0) 'a is {a}' 'Positive' [@1])",
    'define f(a: Int = 1,) -> Int "F {x" @1: return a': "Define(f [Parameter(a Int 1)] Int [Return(a)] 'F {x' [@1])",
    'define f() -> Bool @1 asks "Is it?" @2': "Define(f Bool 'Is it?' [@1 @2])",
    'define f() -> Bool asks "Is it?":\n  return a': "Define(f Bool 'Is it?' [Return(a)])",
    'modifiers m() "M" by max @1:\n  -1 "low" if a @2\n  b if c else d "either"': (
        "Modifiers(m max [ModifierLine(Unary(- 1) 'low' a [@2]) ModifierLine(Conditional(c b d) 'either')] 'M' [@1])"
    ),
    "modifiers m() -> Number": "Modifiers(m Number)",
    "table t(a: Int) -> Int:\n  | a | b |\n  |:--|--:|\n  |-|-|\n  | - | - |": (
        "Table(t [Parameter(a Int)] Int [Row([a b]) Row([- -])])"
    ),
    'chart c(a: d66) -> maybe Int "C"': "Chart(c [Parameter(a d66)] MaybeType(Int) 'C')",
    'flowchart f():\n  let a = 1\n  step s "S" @1 if a: goto t\n  step t:\n    pass': (
        "Flowchart(f [Let(a 1)] [Step(s a [Goto(t)] 'S' [@1]) Step(t [Pass()])])"
    ),
    "sequence g():\n  phase a:\n    pass\n    phase b: pass": (
        "Flowchart(g [Step(a [Pass()] [Step(b [Pass()] is_phase)] is_phase)] is_sequence)"
    ),
    "menu M(a: Int)": "Menu(M [Parameter(a Int)])",
    'menu M():\n  require a else "no" @1': "Menu(M [Require(a 'no' [@1])])",
    "action M.go(to: Hex from near(a)):\n  step s: pass": (
        "Action(M go [Parameter(to Hex Call(near [a]))] [Step(s [Pass()])])"
    ),
    'on after a.b, c as h "H" @1 if p: cancel': "Handler(after [a.b c] h p [Cancel()] 'H' [@1])",
    'example "E" @1 using "a.yaml": expect a': "Example('a.yaml' [Expect(a)] 'E' [@1])",
    "example using intro: expect a": "Example(intro [Expect(a)])",
    "override const a = 1": "Override(Const(a 1))",
    'override step M.go.s "S": pass': "OverrideStep(M.go Step(s [Pass()] 'S'))",
    "insert phase g.n before o @1 if p: pass": "InsertStep(g before o Step(n p [Pass()] is_phase [@1]))",
    "drop step f.s @1": "DropStep(f s [@1])",
    "amend table t:\n  | a |": "AmendRows(table t [Row([a])])",
    "amend terrain T:\n  | a |": "AmendRows(terrain T [Row([a])])",
    "amend enum E:\n  | a |": "AmendRows(enum E [Row([a])])",
    "amend enum E: a, b @1": "AmendEnum(E [a b] [@1])",
    "amend record R:\n  a: Int": "AmendKind(R [Field(a Int)] is_record)",
    'amend modifiers m:\n  +1 "a"\n  override -1 "b"\n  drop "c"': (
        "AmendModifiers(m [ModifierLine(Unary(+ 1) 'a') OverrideLine(ModifierLine(Unary(- 1) 'b')) DropLine('c')])"
    ),
    'amend action M.go:\n  override require a else "b"\n  drop "c"': (
        "AmendGuards(M go [OverrideLine(Require(a 'b')) DropLine('c')])"
    ),
    'amend menu M: require a else "b"': "AmendGuards(M [Require(a 'b')])",
    "amend flowchart f:\n  let a = 1": "AmendFlowchart(f [Let(a 1)])",
}

STATEMENTS = {
    "let a: maybe Int = none": "Let(a MaybeType(Int) Nothing())",
    "a.b[c] -= 1": "Assign(Index(Attribute(a b) c) -= 1)",
    "if a: break\nelif b: continue\nelse: return": "If([Branch(a [Break()]) Branch(b [Continue()])] [Return()])",
    "if a: if b: f()\nelse: g()": "If([Branch(a [If([Branch(b [Call(f)])])])] [Call(g)])",
    "match a:\n  b, 1..2: if c: pass\n  else:\n    remove a": (
        "Match(a [Arm([b Range(1 2)] [If([Branch(c [Pass()])])]) Arm([Remove(a)])])"
    ),
    "for a in 1..3: while a: roll d6": "For(a Range(1 3) [While(a [Roll(d6)])])",
    'secret u.side: say u.side "Hi"': "Secretly(Attribute(u side) [Say('Hi' Attribute(u side))])",
    "rolls -1, lull": "Rolls([Unary(- 1) lull])",
    "rolls (1 + 1)": "Rolls([Binary(+ 1 1)])",
    "answers [a]": "Answers([ListOf([a])])",
    "answers[a], no": "Answers([ListOf([a]) no])",
    "given crt = S": "Given(crt S)",
    "given near(a) = b": "Given(near [a] b)",
    "f(1,\n# why\n\n        2,\n)": "Call(f [1 2])",
}


@pytest.mark.parametrize("text", DECLARATIONS)
def test_declaration_has_this_shape_and_spans_its_text(text):
    node = declaration(f"\n{text}  # note\n\n")
    assert spelt(node) == DECLARATIONS[text]
    assert node.span.text == text


@pytest.mark.parametrize("text", STATEMENTS)
def test_statement_has_this_shape(text):
    assert spelt(statements(text)) == f"[{STATEMENTS[text]}]"


def test_header_names_its_bases_by_name_or_path():
    (header,) = clean('rulebook house "House" version "2" extends "../a.rules", b').headers
    assert spelt(header) == "Header(house '2' ['../a.rules' b] 'House')"


def test_given_tells_no_arguments_from_any_arguments():
    assert [each.arguments for each in statements("given a = 1\ngiven a() = 1")] == [None, ()]


def test_cells_are_stripped_and_keep_their_places():
    (row,) = declaration("enum E:\n    |  a \\ b |≤3|  | 森 |  # note | x").rows
    assert [cell.text for cell in row.cells] == ["a \\ b", "≤3", "", "森"]
    assert [cell.span.column for cell in row.cells] == [8, 15, 18, 22]


def test_comments_are_kept_at_any_indentation_and_open_no_block():
    file = clean("# a\ndefine f() -> Int:  # b \n# c\n        # d\n  return 1\n   #")
    assert [(each.text, each.span.line) for each in file.comments] == [
        ("# a", 1), ("# b", 2), ("# c", 3), ("# d", 4), ("#", 6),
    ]  # fmt: skip
    assert spelt(file.declarations) == "[Define(f Int [Return(1)])]"


@pytest.mark.parametrize("ending", ["", "  # done", "\n    ", "\n#", "\n\t\n"])
def test_last_line_needs_no_newline(ending):
    file = clean(f'rulebook tail "Tail"\ndefine two() -> Int:\n    return 2{ending}')
    assert spelt(file.declarations) == "[Define(two Int [Return(2)])]"


@pytest.mark.parametrize("text", ["", "#", "\n\n", "\ufeff"])
def test_file_may_declare_nothing(text):
    assert (clean(text).headers, clean(text).declarations) == ((), ())


def test_japanese_names_work_everywhere():
    node = declaration('define 射撃(部隊: 中隊) -> 結果 "射撃表" @規則.3:\n\treturn 部隊.戦力')
    assert spelt(node) == "Define(射撃 [Parameter(部隊 中隊)] 結果 [Return(Attribute(部隊 戦力))] '射撃表' [@規則.3])"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_tabs_line_ends_and_a_byte_order_mark_change_nothing(path):
    text = path.read_text(encoding="utf-8")
    assert clean("\ufeff" + text.replace("    ", "\t").replace("\n", "\r\n")) == clean(text)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_every_node_lies_within_its_parent(path):
    for node in walk(clean(path.read_text(encoding="utf-8"))):
        for child in children(node):
            assert node.span.start <= child.span.start < child.span.end <= node.span.end
