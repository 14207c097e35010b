"""Gaps and overlaps, against trying every key."""

import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.book.checking import check

KEYS = range(1, 5)
CELLS = {"*": None, "<3": {1, 2}, "3+": {3, 4}, "1, 4": {1, 4}, "2-3": {2, 3}, "1..4": set(KEYS)}
CELLS |= {str(key): {key} for key in KEYS}


@settings(max_examples=300)
@given(st.lists(st.tuples(*[st.sampled_from(list(CELLS))] * 2), min_size=1, max_size=7))
def test_gaps_and_overlaps_are_found_just_where_some_key_has_no_row_or_two(rows):
    text = "table t(a: 1..4, b: d4) -> Int:\n    | a | b | t |\n" + "".join(f"    | {a} | {b} | 0 |\n" for a, b in rows)
    messages = [each.message for each in check(text)[0].diagnostics]
    matches = [
        [(a == "*", b == "*") for a, b in rows if x in (CELLS[a] or KEYS) and y in (CELLS[b] or KEYS)]
        for x, y in itertools.product(KEYS, KEYS)
    ]
    assert any(" has no " in each for each in messages) == ([] in matches)
    assert any(" has two " in each for each in messages) == any(len(set(stars)) < len(stars) for stars in matches)
