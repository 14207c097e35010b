"""An expression in a diagram means what its author wrote: brackets stay wherever they matter."""

import pytest

from rulesdsl.render.flow.authors_labels import words_for
from tests.books import project_of

DATA = """
sides red, blue
unit Squad:
    steps_left: Int = 2
unit Gun is Squad
state cp: Int per Side = 0
define reach(far: Int = 1) -> Int: return far
"""


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a - (b - 1) > 0", "a − (b − 1) > 0"),
        ("(a - b) - 1 > (0)", "a − b − 1 > 0"),
        ("(a + b) * -(a + 1) >= 1 / 2 + 0.25", "(a + b) × -(a + 1) ≥ 1/2 + 0.25"),
        ("a // (b * 2) in 1..(a + 1)", "a // (b × 2) in 1..a + 1"),
        ("p or q and not p", "p or (q and not p)"),
        ("not (p or q) and (a == b) != q", "not (p or q) and (a = b) ≠ q"),
        ("(p if q else q) if p else (q if p else p)", "(p if q else q) if p else q if p else p"),
        ("(a if p else b) + 1 == 2", "(a if p else b) + 1 = 2"),
        ("s is not Gun and every(Gun) != []", "s is not Gun and every(Gun) is not empty"),
        ("any(cp[x] > min(a, b) for x in every(Side) if p)", "any(cp[x] > min(a, b) for x in every(Side) if p)"),
        ("s.on_map and reach(far=s.steps_left) == reach()", "s.on map and reach(far=s.steps left) = reach"),
        ('"{a + 1} left" == "none"', "“{a + 1} left” = “none”"),
    ],
)
def test_it_is_printed_with_the_brackets_that_it_needs(written, shown):
    book = project_of(f"{DATA}define f(a: Int, b: Int, p: Bool, q: Bool, s: Squad) -> Bool: return {written}\n").book
    assert words_for(book, book.routines["f"].body[0].value).replace("\N{NO-BREAK SPACE}", " ") == shown
