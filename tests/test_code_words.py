"""The detector that other tests rely on finds each sort of code, and lets a rulebook's own notation pass."""

import pytest

from tests.code_words import code_in


@pytest.mark.parametrize(
    "text",
    [
        *("target.cohesion", "hex_of_foe", "Move [baker]", "[1, 2]", "units[0]", "[]", "count(units)", "{unit} fires"),
        *("a = 1", "a ≠ b", "die <= 4", "x > 2", "2 * n", "2 × n", "a / b", "a/b", "n % 2", "1..6", "a + b", "a+1"),
        *("a - 1", "a − 1", "hits += 1", "the answer none", "shots: true", "False", "‹unit›", "`1`"),
    ],
)
def test_code_is_found(text):
    assert code_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "TQ 5, out of command −1: it needs 4 or less. [results.5]",
        "Fire rating 6 (printed 5, moving +2, range -1). @fire.1 @rebuilt.4a [5.5, 5.6]",
        "No effect 50% · Suppressed 12.5%",
        "At 3:1, rolls of 2-3, 9–10 and 11+ cost 1/2 or 1.5 MP. Is the unit(s) dug-in?",
    ],
)
def test_a_rulebooks_notation_is_not_code(text):
    assert code_in(text) == []
