"""A line runs on to a deeper one at an operator, wherever that could mean nothing else."""

import pytest

from rulesdsl.base.source import Source
from rulesdsl.syntax.formatter.verify import formatted
from tests.syntax.reading import parsed, statements

OPERATORS = ["and", "or", "+", "-", "*", "/", "//", "%", "==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", ".."]


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_line_is_split_before_or_after_any_operator(operator):
    whole = statements(f"let x = a {operator} b")
    assert statements(f"let x = a\n    {operator} b") == statements(f"let x = a {operator}  # why\n  b") == whole


@pytest.mark.parametrize(
    "split",
    [
        "let x =|a",
        "x +=|a",
        "let x = a|if b|else 0",
        'let x = choose red "Which?"|from xs',
        'require a|+ b > 3|else "too few"',
        'x = "one"|+ "two"',
        "if a|and b:\n    pass",
    ],
)
def test_so_is_the_rest_of_a_statement(split):
    assert statements(split.replace("|", "\n    ")) == statements(split.replace("|", " "))


@pytest.mark.parametrize("line", ['+1 "b"', '+ 1 "b"', '- bonus(x) "b" if y'])
def test_a_modifier_that_is_out_of_line_does_not_add_to_the_one_above(line):
    _, errors = parsed(f'modifiers m():\n    +1 "a" if range > 2\n        {line}\n')
    assert [each.span.line for each in errors] == [3]


@pytest.mark.parametrize("text", ["let x = a +\n    b", "let x = a\n    + b", "let x = a +\n        return b"])
def test_a_line_that_is_no_deeper_or_starts_afresh_does_not_run_on(text):
    assert parsed(f"flowchart f():\n    {text}\n")[1]


def test_the_formatter_sets_a_split_condition_apart_from_its_block():
    text = "flowchart f():\n  if a\n   and b:\n   x = 1 -\n    2\n"
    tidy = "flowchart f():\n    if a\n            and b:\n        x = 1 -\n            2\n"
    assert formatted(Source("book.rules", text)) == tidy
