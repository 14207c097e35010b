"""Rules that came through a word processor or a Japanese keyboard mean what the plain ones do."""

from fractions import Fraction

import pytest

from rulesdsl.project.load import load_text
from tests.syntax.reading import clean, expression, parsed

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
PLAIN = """\
rulebook a
table cost(n: -3..12) -> maybe Number "Cost" @4.2:
    |---|---|
    | n     | cost |
    | -3--1 | -    |
    | 0, 1  | -1.5 |
    | 2-6   | 3/2  |
    | >=7   | +2   |
flowchart go(x: Int) -> Int:
    if x <= 2 and x != -1:  # note
        say "Hold"
    return roll 2d6 * 3 - x
"""
HABITS = {
    "dashes": lambda text: text.replace("-", "–"),
    "minus signs": lambda text: text.replace("-", "−"),
    "quotes": lambda text: text.replace(' "', " “").replace('"', "”"),
    "German quotes": lambda text: text.replace(' "', " „").replace('"', "“"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "full-width spaces": lambda text: text.replace("  ", "\u3000"),
    "full width": lambda text: text.translate(WIDE).replace("Ｃｏｓｔ", "Cost").replace("Ｈｏｌｄ", "Hold"),
    "signs": lambda text: (
        text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("->", "→").replace("*", "×")
    ),
    "halves": lambda text: text.replace("1.5", "1½").replace("3/2", "1 1/2"),
    "ranges": lambda text: text.replace("..", "…").replace("2-6", "2～6"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_rulebook_checks_to_the_same_rules(habit):
    typed, plain = (load_text(text) for text in (HABITS[habit](PLAIN), PLAIN))
    assert HABITS[habit](PLAIN) != PLAIN and typed.book, typed.diagnostics
    assert typed.book.routines == plain.book.routines


@pytest.mark.parametrize(
    ("text", "value"), [("½", Fraction(1, 2)), ("２¾", Fraction(11, 4)), ("1 ⅓", Fraction(4, 3)), ("１．５", 1.5)]
)
def test_a_fraction_is_an_exact_number(text, value):
    assert expression(text).value == value


@pytest.mark.parametrize("quotes", ['""', "“”", "「」", "«»"])
def test_what_is_in_quotes_stays_as_it_was_written(quotes):
    inside = "１–２　“½” ≤ ＃"
    assert expression(quotes[0] + inside + quotes[1]).wording == inside


def test_a_hole_in_typographic_quotes_may_hold_its_own():
    assert expression("“at {hex(“0203”)}”") == expression('"at {hex("0203")}"')


def test_comments_and_text_cells_stay_as_they_were_written():
    text = "rulebook a\nenum E:  # “１” – ½\n    | name | motto: Text |\n    | Ａ１ | 第１，“a” – ｜ |\n"
    assert [each.text for each in clean(text).comments] == ["# “１” – ½"]
    assert load_text(text).book.schema.enums["E"].attributes["motto"].values == {"A1": "第１，“a” – ｜"}


def test_a_fault_after_typographic_characters_is_in_its_place():
    (error,) = parsed("const a = “x” ≤ ½　＋ $ 2")[1]
    assert (error.span.column, error.span.text) == (21, "$")
