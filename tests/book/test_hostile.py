"""Large, deep and damaged rulebooks get diagnostics, never an exception."""

import random
import re

import pytest

from rulesdsl.base.report import render
from rulesdsl.syntax.tree import MOST_DEPTH, MOST_NESTING
from tests.book.checking import book_of, check
from tests.book.test_cases import CASES, MARK

LONG = 1_200  # longer than Python lets calls nest


def chain(line, last):
    return "".join(line.format(n=n, next=n + 1) + "\n" for n in range(LONG)) + last.format(n=LONG) + "\n"


def errors(text):
    checked, syntax = check(text)
    assert not syntax
    return [each.message for each in checked.diagnostics if each.severity == "error"]


def test_a_long_chain_of_consts_gives_a_range_its_end():
    book = book_of(chain("const c{n} = c{next} + 1", "const c{n} = 0") + "state s: 0..c0 = 0\n")
    assert book.schema.states["s"].type.high == LONG


def test_a_long_circle_of_consts_is_one_error():
    assert errors(chain("const c{n} = c{next}", "const c{n} = c0")) == ["`c0` depends on itself"]


def test_a_write_at_the_end_of_a_long_chain_of_calls_undoes_a_narrowing():
    calls = chain("flowchart f{n}(): f{next}()", "flowchart f{n}(): held = none")
    user = "state held: maybe Int\nflowchart g() -> Int:\n    held = 1\n    f0()\n    return held\n"
    assert errors(calls + user) == ["`held` may be none"]


def test_long_chains_of_handlers_and_insertions_keep_their_order():
    handlers = chain("on after f.h{next} as h{n}: pass", "on after f as h{n}: pass")
    steps = chain("insert step f.s{n} before s{next}: pass", "flowchart f():\n    step s{n}: pass")
    flowchart = book_of(handlers + steps).routines["f"]
    assert [each.name for each in flowchart.after] == [f"h{n}" for n in range(LONG, -1, -1)]
    assert [each.name for each in flowchart.steps] == [f"s{n}" for n in range(LONG + 1)]


def test_a_huge_range_is_never_listed():
    text = """\
menu M()
action M.pick(n: 0..1000000000): pass
table t(n: 0..1000000000) -> Int:
    | n     | t |
    | <5000 | 1 |
    | >5000 | 2 |
"""
    assert errors(text) == ["table `t` has no row for n = 5000"]


def test_lists_cannot_nest_without_end():
    text = "flowchart f():\n    let x0 = 1\n" + "".join(f"    let x{n + 1} = [x{n}]\n" for n in range(LONG))
    assert errors(text) == ["lists are nested more than 32 deep"]


@pytest.mark.parametrize(
    ("wrapper", "levels"),
    [("f({})", 2), ("abs({})", 2), ("min(1, {})", 2), ("1 + ({})", 1), ("[{}][0]", 2), ("(1 if 1 < ({}) else 2)", 2)],
)
def test_the_deepest_tree_that_parses_is_checked(wrapper, levels):
    blocks = MOST_NESTING - 2
    expr = "1"
    for _ in range((MOST_DEPTH - 2 * blocks - 6) // levels):
        expr = wrapper.format(expr)
    assert errors(f"define f(n: Int) -> Int:\n    {'if true: ' * blocks}return {expr}\n    return 0\n") == []


def damaged(text, rng):
    """Swap some words for others of the same text, which often still parses."""
    words = re.split(r"(\w+)", text)
    for _ in range(rng.randint(1, 3)):
        words[rng.randrange(1, len(words), 2)] = rng.choice([*words[1::2], "none", "[]", "0", "d6", "this", "base"])
    return "".join(words)


def test_a_damaged_rulebook_is_either_checked_or_explained():
    rng = random.Random(1)
    for case in CASES * 3:
        layers = re.split(r"(?m)^(--- .*\n)", MARK.sub("", case.values[1] + case.values[2]))
        place = rng.choice([n for n in range(0, len(layers), 2) if layers[n]])
        layers[place] = damaged(layers[place], rng)
        checked, syntax = check("".join(layers))
        reports = [render(each) for each in (*syntax, *checked.diagnostics)]
        assert (checked.book is None) == any(each.startswith("error") for each in reports), "".join(layers)
