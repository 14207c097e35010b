import pytest

from rulesdsl.base.fixes import Suggestion, did_you_mean
from rulesdsl.base.lists_and_plurals import closest, counted, listing

NAMES = ["in_command", "tq", "suppressed"]


@pytest.mark.parametrize(
    ("word", "meant"), [("InCommand", "in_command"), ("qt", "tq"), ("supresed", "suppressed"), ("zebra", None)]
)
def test_closest_name_is_found_if_any_is_close(word, meant):
    assert closest(word, NAMES) == meant


def test_word_is_never_suggested_for_itself():
    assert (did_you_mean("tq", NAMES), did_you_mean("TQ", NAMES)) == ("", Suggestion("tq"))


def test_listing_reads_as_english_and_is_cut_short():
    assert [listing("abc"[:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listing("abcde", "or", most=2) == "a, b or 3 more"


def test_count_agrees_with_its_noun():
    assert [counted(1, "die", "dice"), counted(2, "die", "dice"), counted(1_000, "step")] == [
        "1 die", "2 dice", "1,000 steps",
    ]  # fmt: skip
