"""Code that is written in line, written out or copied means what the plain code would."""

import re

import pytest

from rulesdsl import Limits, RulesError
from rulesdsl.engine.lower.rulebook import listing
from rulesdsl.engine.program import Mode
from tests.books import finished, odds_of, project_of, value_of

LISTS = """
enum Colour: red, green, blue
const rows = [[1, 2, 3], [4, 5], [6], [2, 4]]
state held: list of list of Int = rows
state small: -2..3 = 0
define same(n: Int) -> Int:
    return n
define narrow(n: Int) -> -2..3:
    return n
"""
ROWS = [[1, 2, 3], [4, 5], [6], [2, 4]]


@pytest.fixture(scope="module")
def lists():
    return project_of(LISTS)


@pytest.mark.parametrize("source", ["rows", "held"], ids=["known beforehand", "read from the world"])
@pytest.mark.parametrize(("outer", "inner"), [(any, any), (any, all), (all, any), (all, all)])
def test_searches_within_searches_agree_with_pythons(lists, source, outer, inner):
    search = f"{outer.__name__}({inner.__name__}(n >= k for n in row) for row in {source})"
    expected = tuple(outer(inner(n >= k for n in row) for row in ROWS) for k in range(8))
    assert value_of(lists, f"[{search} for k in 0..7]") == expected


@pytest.mark.parametrize("source", ["rows", "held"])
def test_an_item_of_a_known_list_reaches_the_loops_inside_it(lists, source):
    listed = f"[[n + m for m in 1..n if m != 2] for row in {source} if count(row) > 1 for n in row if n != row[0]]"
    expected = [[n + m for m in range(1, n + 1) if m != 2] for row in ROWS if len(row) > 1 for n in row if n != row[0]]
    assert value_of(lists, listed) == tuple(map(tuple, expected))


def test_a_search_that_is_written_out_still_stops_at_the_item_that_settles_it(lists):
    assert value_of(lists, "any(all(6 // n > 2 for n in row) for row in [[3, 0], [1, 2], [0, 0]])") is True


def test_a_comprehension_may_have_more_clauses_than_python_has_loops(lists):
    clauses = " ".join(f"for n{n} in [same({n})]" for n in range(40))
    assert value_of(lists, f"[n0 + n20 + n39 + last {clauses} for last in [1, 2]]") == (60, 61)
    assert value_of(lists, f"[any(n39 == k {clauses}) for k in 38..39]") == (False, True)
    assert value_of(lists, f"[all(n39 == k {clauses}) for k in 38..39]") == (False, True)


def test_loops_that_are_written_out_are_paid_for():
    # No two calls have the same argument, so none is remembered.
    define = "define d{0}(path: list of Colour) -> Bool:\n    return all(d{1}(path + [c]) for c in every(Colour))\n"
    layers = "".join(define.format(n, n - 1) for n in range(1, 25))
    project = project_of(f"{LISTS}define d0(path: list of Colour) -> Bool:\n    return small == 0\n{layers}")
    with pytest.raises(RulesError, match="units of work"):
        value_of(project, "d24([])", limits=Limits(work=5_000))


def test_both_ends_of_a_range_and_of_a_list_are_exact(lists):
    assert value_of(lists, "[narrow(-2), narrow(3)]") == (-2, 3)
    assert value_of(lists, "[row[same(k)] for row in held if row[0] == 1 for k in [0, 2]]") == (1, 3)
    for outside in ("narrow(-3)", "narrow(4)"):
        with pytest.raises(RulesError, match=r"must be -2\.\.3"):
            value_of(lists, outside)
    for place in (-1, 3):
        with pytest.raises(RulesError, match=f"3 items has no place {place}"):
            value_of(lists, f"[row[same({place})] for row in held]")


def test_an_option_that_is_listed_twice_is_offered_once():
    project = project_of('flowchart f() -> maybe Int: return may choose player "?" from [1, 2, 1]')
    assert len(set(odds_of(project, "f", random=True).outcomes.values())) == 1


def test_a_circle_of_lone_options_is_still_known_never_to_end():
    project = project_of('flowchart f():\n    if roll d2 == 1: return\n    while true: choose player "?" from [1]')
    assert odds_of(project, "f").never * 2 == 1


def test_a_fault_in_a_define_that_is_written_in_line_names_it_and_its_callers():
    project = project_of("""
        state n: Int = 0
        define share(whole: Int) -> Int: return whole // n
        define twice(whole: Int) -> Int:
            let half = share(whole + 1)
            return half + half
        flowchart f():
            step work: n = twice(6)
    """)
    assert "r0(W" not in listing(project.book, Mode()).partition("def b")[2]
    with pytest.raises(RulesError) as raised:
        finished(project, "f")
    notes = raised.value.diagnostics[0].notes
    assert [re.findall(r"`(.*?)`.*:(\d+)$", note)[0] for note in notes] == [
        ("share", "4"),
        ("twice", "6"),
        ("f.work", "9"),
    ]
