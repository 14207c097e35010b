"""Whatever the text, a tree within the promised limits comes out, with diagnostics that can be printed."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.report import render
from rulesdsl.syntax import tree
from rulesdsl.syntax.lalr_tables import tables
from tests.syntax.reading import clean, depth, expression, parsed, statements
from tests.syntax.test_keywords import EVERYWHERE

MANY = 10_000


def errors_of(text):
    file, errors = parsed(text)
    assert depth(file) <= tree.MOST_DEPTH
    assert bool(errors) == any(isinstance(each, tree.Broken) for each in file.declarations)
    for error in errors:
        assert 0 <= error.span.start <= error.span.end <= len(text) and error.fix
        assert not re.search(r"_NL|_INDENT|_DEDENT|\$END|[\x00-\x09\x0b-\x1f]", render(error))
    return errors


TOO_DEEP = {
    "sum": "+".join("a" * MANY),
    "parentheses": "(" * MANY + "1" + ")" * MANY,
    "lists": "[" * MANY + "]" * MANY,
    "lists over many lines": "[\n " * MANY + "]" * MANY,
    "signs": "-" * MANY + "1",
    "nots": "not " * MANY + "a",
    "fields": "a" + ".b" * MANY,
    "calls": "a" + "()" * MANY,
    "conditionals": "a if draw else " * MANY + "a",
    "types": 'ask a "" as ' + "list of " * MANY + "Int",
    "hole": '"{' + "+".join("a" * MANY) + '}"',
    "hole and its host together": "-" * 60 + '"{' + "-" * 60 + '1}"',
}


@pytest.mark.parametrize("name", TOO_DEEP)
def test_expression_that_is_too_deep_gets_one_short_error(name):
    (error,) = errors_of(f"const a = {TOO_DEEP[name]}")
    assert "too long or too deeply nested" in error.message
    assert len(render(error)) < 1_000


def test_depth_limit_is_exact():
    # The file, the constant and the number are three of the levels.
    assert depth(clean("const a = " + "-" * 97 + "1")) == tree.MOST_DEPTH
    assert errors_of("const a = " + "-" * 98 + "1")


def nested(blocks):
    opened = "".join(" " * level + "while a:\n" for level in range(1, blocks))
    return f"flowchart f():\n{opened}{' ' * blocks}pass\n"


def test_nesting_limit_is_exact():
    assert not errors_of(nested(tree.MOST_NESTING))
    assert not errors_of("flowchart f(): " + "while a: " * (tree.MOST_NESTING - 1) + "pass")
    for blocks in (tree.MOST_NESTING + 1, 2_000):
        for text in (nested(blocks), "flowchart f(): " + "while a: " * (blocks - 1) + "pass"):
            (error,) = errors_of(text)
            assert "nested more than 16 deep" in error.message


def test_long_flat_things_work():
    assert len(expression(" and ".join("a" * MANY)).operands) == MANY
    assert len(expression("[" + "draw from a," * MANY + "]").items) == MANY
    assert len(expression('"' + "{a}" * 2_000 + '"').parts) == 2_000
    assert len(statements("if a: pass\n" + "elif a: pass\n" * 2_000)[0].branches) == 2_001
    assert expression("a" * 1_000_000 + " " * 1_000_000).text == "a" * 1_000_000


@pytest.mark.parametrize("literal", ["9" * MANY, "0." + "1" * MANY, f"roll {'9' * MANY}d6"], ids=len)
def test_huge_number_is_refused(literal):
    (error,) = errors_of(f"const a = {literal}")
    assert "more than 1,000 digits" in error.message


@pytest.mark.parametrize("piece", ['"', "{", '"{', '{"', "\\", "`", "'", "|", "|-", "@", "\0", "\ud800", "(\n", "é"])
def test_long_run_of_one_piece_is_an_error(piece):
    assert errors_of(f"const a = 1 {piece * 2_001}")


SEEDED = settings(max_examples=300)
PIECES = st.sampled_from(
    [*tables().keywords, *"()[]{}:,.=+-*/<>|@#`\"'\\?!\t\0é", "\n", "\n    ", "\n  ", "..", "->", "=>", "a", "1", "2d6"]
)
SAMPLES = re.split(r"\n(?=\S)", EVERYWHERE.strip())


@SEEDED
@given(st.text() | st.lists(PIECES, max_size=12).map(" ".join))
def test_any_text_gives_a_tree_or_diagnostics(text):
    errors_of(text)
    try:
        assert depth(expression(text)) <= tree.MOST_DEPTH
    except RulesError as error:
        assert str(error).startswith("error: ")


@SEEDED
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 2_000), st.integers(0, 6), PIECES), max_size=3))
def test_any_damage_to_a_declaration_gives_a_tree_or_diagnostics(text, edits):
    for place, length, piece in edits:
        place %= len(text)
        text = text[:place] + piece + text[place + length :]
    errors_of(text)
