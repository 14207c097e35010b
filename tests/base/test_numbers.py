from fractions import Fraction

import pytest

from rulesdsl.base.numbers import format_number, parse_number, round_half_up


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("+3", 3),
        (" -1.5 ", Fraction(-3, 2)),
        ("0.07", Fraction(7, 100)),
        ("6/3", 2),
        ("−２", -2),
        ("010", 10),
        ("–1½", Fraction(-3, 2)),
        ("2 1/4", Fraction(9, 4)),
        ("¾", Fraction(3, 4)),
    ],
)
def test_number_is_read_exactly_and_whole_values_are_ints(text, value):
    assert (parse_number(text), type(parse_number(text))) == (value, type(value))


@pytest.mark.parametrize(
    "text", ["", "1e9", "nan", "1/0", "1_000", "1.", "1/2/3", "²", "1 3/2", "½½", "1.5½", "9" * 1_001], ids=ascii
)
def test_anything_else_is_no_number(text):
    assert parse_number(text) is None


def test_number_is_written_in_full_however_long():
    assert format_number(Fraction(-3, 2)) == "-3/2"
    assert format_number(Fraction(1, 10**5_000)) == "1/1" + "0" * 5_000


def test_halves_round_up():
    assert [round_half_up(Fraction(halves, 2)) for halves in (-5, -1, 1, 4, 5)] == [-2, 0, 1, 2, 3]
