import pytest

from rulesdsl.syntax import tree
from tests.syntax.reading import parsed, spelt

MANY = """rulebook many "Many mistakes"
enum Result: NE, 1  # here
flowchat fire(unit: Company):  # here
    let a = max(1, 2  # here
    if a = 1:  # here
        say "{a"  # here
    else if a > 2:  # here
        a + 1  # here
    else:
        retreat(unit)
    step first "First"  # here
        match a:
            1: retrun 2  # here
            2 3:  # here
                a++  # here
            else: pass
    step second:
        while a < 1 < 2: pass  # here
const fine = 1
unit Company:
    tq 0..9  # here
    steps: 0..2
    new: Bool  # here
table fire(die: Int) -> Int  # here
    | die | result  # here
    | 1   | 2      |
    | 2   | 3  # here
sequence game(:  # here
    phase turn:
        phase move  # here
            pass
"""


def test_every_error_is_found_in_one_pass_and_no_other():
    file, errors = parsed(MANY.replace("  # here", ""))
    marked = [number for number, line in enumerate(MANY.split("\n"), 1) if line.endswith("# here")]
    assert [error.span.line for error in errors] == marked
    assert [type(each).__name__ for each in file.declarations] == ["Broken", "Broken", "Const", *["Broken"] * 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("define two( -> Int:\n  return 2", "Broken(define two)"),
        ("def two():\n  return 2", "Broken(define two)"),
        ("flowchat fire():\n  step a: pass\n  step b: pass", "Broken(flowchart fire [a b])"),
        ('rulebook book "Title', "Broken(rulebook book)"),
        ("sides red blue", "Broken(sides [red blue])"),
        ("enum Result: hit `1`", "Broken(enum Result [hit 1])"),
        ("terrain Ground:\n  | name |\n  |---|\n  | open |\n  | woods | 1", "Broken(terrain Ground [open woods])"),
        ("secret unit Spy:\n  secret tq Int\n  steps: Int", "Broken(unit Spy [tq steps])"),
        ("secret state hand =", "Broken(state hand)"),
        ("action Order.fire(:\n  pass", "Broken(action fire)"),
        ("on after fire as smoke\n  pass", "Broken(on smoke)"),
        ("override define two", "Broken(override define two)"),
        ("amend enum Result: a b", "Broken(amend enum Result [a b])"),
        ("insert step fire.smoke: pass", "Broken(insert step fire [smoke])"),
        ("???", "Broken()"),
    ],
)
def test_broken_declaration_keeps_the_names_it_declares(text, expected):
    file, errors = parsed(text)
    assert errors
    assert spelt(file.declarations) == f"[{expected}]"
    assert file.declarations[0].span.text == text


@pytest.mark.parametrize("bad", ["const a = (1", "const a = [1, (2]", 'const a = "b', "const a = `b", "flowchart a():"])
def test_error_does_not_spill_into_the_next_declaration(bad):
    file, errors = parsed(f"{bad}\nconst b = (2)\nconst c = 3)")
    assert [error.span.line for error in errors] == [1, 3]
    assert isinstance(file.declarations[1], tree.Const)


def test_same_slip_in_two_declarations_is_reported_twice():
    _, errors = parsed("def a():\n  return 1\ndef b():\n  return 2")
    assert [error.span.line for error in errors] == [1, 3]


def test_misspelt_declaration_after_a_missing_block_is_reported():
    _, errors = parsed("define a() -> Int:\ncosnt b = 1")
    assert [error.span.line for error in errors] == [1, 2]
