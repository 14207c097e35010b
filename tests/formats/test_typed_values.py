from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, MenuType, Plain, Range
from rulesdsl.formats.typed_values import WordError, describe, read_value, split_call
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Deed, to_text
from tests.formats.army import COMPANY, PIECE, RESULT, SCHEMA

BOARD = Board(4, 4)
UNITS = {"rifles": "Company", "NO": "Company", "truck": "Piece"}
D10 = Faces("d10", tuple(range(10)))
CASES = EnumType("Cases", ("aa", "AA", "None", "é"))

READINGS = [
    ("Y", Plain.BOOL, True),
    (" no ", Plain.BOOL, False),
    ("no", Maybe(Plain.BOOL), False),
    ("010", Plain.INT, 10),
    ("-3", Plain.INT, -3),
    ("0.07", Plain.NUMBER, Fraction(7, 100)),
    ("4/2", Plain.NUMBER, 2),
    ("9", Range(0, 9), 9),
    ("0", D10, 0),
    ("s?", RESULT, "S?"),
    ("`1`", RESULT, "1"),
    ("Result.`1`", RESULT, "1"),
    ("AA", CASES, "AA"),
    ("e\u0301", CASES, "é"),
    ("None", Maybe(CASES), "None"),
    ("none", Maybe(CASES), None),
    ("NO", COMPANY, "NO"),
    ("Rifles", PIECE, "rifles"),
    ("0203", Plain.HEX, "0203"),
    ("0303-0302", Plain.HEXSIDE, "0302-0303"),
    ("d10", Plain.DIE, "d10"),
    ("[]", ListOf(RESULT), ()),
    ("S, 1", ListOf(RESULT), ("S", "1")),
    ("[[1,2], [], [none]]", ListOf(ListOf(Maybe(Plain.INT))), ((1, 2), (), (None,))),
    ("fire(truck, 0101)", MenuType("Order"), Deed("Order", "fire", ("truck", "0101"))),
]
TEXTS = [
    ("a, [b] = c", Plain.TEXT, "a, [b] = c"),
    ('"none"', Maybe(Plain.TEXT), "none"),
    ('["a, b", c]', ListOf(Plain.TEXT), ("a, b", "c")),
]


@pytest.mark.parametrize(("text", "type_", "value"), READINGS + TEXTS)
def test_the_type_decides_what_a_word_means(text, type_, value):
    assert repr(read_value(text, type_, SCHEMA, BOARD, UNITS)) == repr(value)


@pytest.mark.parametrize(("type_", "value"), [reading[1:] for reading in READINGS])
def test_what_is_shown_can_be_typed_back(type_, value):
    assert read_value(to_text(value), type_, SCHEMA, BOARD, UNITS) == value


@pytest.mark.parametrize(
    ("text", "type_", "message", "fix"),
    [
        ("12", Range(0, 9), "must be 0..9, not `12`", ""),
        ("1.5", Range(0, 9), "must be 0..9", ""),
        ("", Plain.INT, "must be a whole number, not empty", ""),
        ("1e9", Plain.NUMBER, "must be a number", "`3/2`"),
        ("1/0", Plain.NUMBER, "must be a number", "`3/2`"),
        ("10", D10, "d10 has no face 10", ""),
        ("1", Plain.BOOL, "must be yes or no", ""),
        ("EN", RESULT, "must be NE, S?, S, C, 1 or E", "did you mean `NE`?"),
        ("Aa", CASES, "must be aa, AA", ""),
        ("zzz", COMPANY, "nothing has the id `zzz`", "use rifles or NO"),
        ("rifels", COMPANY, "nothing has the id", "did you mean `rifles`?"),
        ("truck", COMPANY, "`truck` is a Piece", ""),
        ("203", Plain.HEX, "no hex `203`", "did you mean `0203`?"),
        ("0101-0202", Plain.HEXSIDE, "do not touch", "0101 touches 0102 and 0201"),
        ("d7", Plain.DIE, "must be a die", "d10"),
        ("[S", ListOf(RESULT), "must be a list", "`[a,b]`"),
        ("[S,,C]", ListOf(RESULT), "each item must be NE", ""),
        ("fire(truck)", MenuType("Order"), "must have 2 arguments, not 1", "`fire(unit, at)`"),
    ],
)
def test_a_word_that_does_not_fit_is_told_what_would(text, type_, message, fix):
    with pytest.raises(WordError) as caught:
        read_value(text, type_, SCHEMA, BOARD, UNITS)
    assert message in caught.value.message
    assert fix in str(caught.value.fix)


def test_with_no_map_any_label_is_a_hex():
    assert read_value("12.10", Plain.HEX, SCHEMA, None, {}) == "12.10"
    assert read_value("A10-A9", Plain.HEXSIDE, SCHEMA, None, {}) == "A9-A10"


@pytest.mark.parametrize(
    ("type_", "prompt"),
    [
        (Range(0, 9), "0..9"),
        (Plain.BOOL, "yes or no"),
        (Maybe(RESULT), "NE, S?, S, C, 1, E, or none"),
        (Faces("odd", (0, 2, 3, 4)), "0, 2..4"),
        (EnumType("Long", tuple("abcdefghijklm")), "a, b, c, d, e, f, g, h, i, j, k, l…"),
    ],
)
def test_a_prompt_says_what_may_be_typed(type_, prompt):
    assert describe(type_) == prompt


@settings(max_examples=150)
@given(st.text('[](),`"-./01Sfire ²\n', max_size=12))
def test_any_word_is_read_or_refused_in_words(text):
    for type_ in dict.fromkeys([*Plain, *(type_ for _, type_, _ in READINGS)]):
        try:
            hash(read_value(text, type_, SCHEMA, BOARD, UNITS))
        except WordError as error:
            assert error.message.startswith("must ")


def test_a_call_may_have_full_width_signs_and_its_texts_stay_as_written():
    assert split_call('ｆ（１，"第１，２"）') == ("f", ["１", '"第１，２"'])
