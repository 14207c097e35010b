"""Every run ends at a budget, and no text in a rulebook reaches Python."""

import ast
import builtins
import keyword

import pytest

from rulesdsl import Limits, RulesError
from rulesdsl.base.report import render
from rulesdsl.engine.lower.rulebook import listing
from rulesdsl.engine.program import Mode
from tests.books import finished, odds_of, project_of, value_of

SMALL = Limits(work=20_000, pauses=2_000)
# No two calls have the same argument, so none is remembered.
DOUBLING = "define g0(k: Int) -> Int:\n    return n\n" + "".join(
    f"define g{i}(k: Int) -> Int:\n    return max(g{i - 1}(2 * k), g{i - 1}(2 * k + 1))\n" for i in range(1, 60)
)


def runaway(body, others=""):
    lines = "".join(f"        {line}\n" for line in body.split(";"))
    return project_of(f"state n: Int = 2\nunit U\n{others}\nflowchart f():\n    step wild:\n{lines}")


RUNAWAYS = [
    ("while true: n += 1", "", "work"),
    ("n += 1;goto wild", "", "work"),
    ('while true: say "{n}";', "", "work"),
    ("n = spin()", "define spin() -> Int:\n    while true: pass", "work"),
    ("n = g59(1)", DOUBLING, "work"),
    ("for a in 1..9999:;    for b in 1..9999: n = a", "", "work"),
    ("n = count([a for a in 1..9999 for b in 1..9999])", "", "work"),
    ("while true: new U()", "", "work"),
    ('while true: n += choose player "?" from [1]', "", "work"),
    ("n += 1;f();n = 0", "", "depth"),
    ("n = deep(1)", "define deep(k: Int) -> Int:\n    return deep(k + 1)", "depth"),
    ("n = deep(1)", "define deep(k: Int) -> Int:\n    return sum([deep(k + i) for i in [1]])", "depth"),
    ("for i in 1..40: n = n * n", "", "digits"),
    ("let x = 2 / 3;for i in 1..40: x = x * x", "", "digits"),
    ('let t = "ab";for i in 1..40: t = "{t}{t}"', "", "text"),
    ('let t = "ab";for i in 1..40: t += t', "", "text"),
    ("n = count(1..1000000000)", "", "items"),
    ("roll (n * 1000000) of d6", "", "dice"),
    ("while true: n = roll d6", "", "pauses"),
]


@pytest.mark.parametrize(("body", "others", "limit"), RUNAWAYS, ids=[each[0] for each in RUNAWAYS])
def test_a_runaway_ends_at_its_budget_with_an_error_that_names_the_step(body, others, limit):
    with pytest.raises(RulesError, match=rf"(?s)in step `f.wild`.*raise the `{limit}` limit"):
        finished(runaway(body, others), "f", limits=SMALL)


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("while true: n += n", "digits"),
        ("let xs = [1];for i in 1..40: xs += xs", "items"),
        ("let xs = 1..9999;n = count([xs for i in xs])", "items"),
    ],
)
def test_growth_by_addition_is_bounded_too(body, limit):
    with pytest.raises(RulesError, match=f"raise the `{limit}` limit"):
        odds_of(runaway(body), "f")


def test_a_budget_can_be_raised():
    project = runaway("for i in 1..30000: n += 1")
    with pytest.raises(RulesError, match="20,000 units of work"):
        finished(project, "f", limits=SMALL)
    assert finished(project, "f").state["n"] == 30_002


def test_a_run_time_error_shows_the_chain_of_steps(snapshot):
    project = project_of("""
    rulebook test
    state cp: 0..3 = 1
    define share(n: Int) -> Int "Share out" @3:
        return 6 // n
    flowchart pay():
        step cost "Pay the cost" @2:
            cp = share(cp - 1)
    flowchart turn():
        step orders "Give orders" @1:
            pay()
    """)
    with pytest.raises(RulesError) as caught:
        finished(project, "turn")
    assert render(caught.value.diagnostics[0]) == snapshot


NAMES = ["__import__", "__builtins__", "__class__", "W", "frame", "parent", "v0", "r0", "k0", "SITES", "lambda", "None"]
NAMES += ["`x); import os; (`", "`a.b`", "`!kind`", "`$n`", "`{0}`", "`'''`"]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_only_a_name(name):
    project = project_of(f"""
    enum E: {name}
    unit U:
        {name}: Int = 1
    define {name}({name}: Int) -> Int:
        return {name} + 1
    flowchart f() -> Int:
        let unit = new U()
        step {name}:
            let two = {name}({name}=unit.{name})
            for {name} in [two]:
                if E.{name} == every(E)[0]: return {name} + roll d6
            return 0
    """)
    assert finished(project, "f", rolls=[4]).result == 6
    tree = ast.parse(listing(project.book, Mode()))
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert used.isdisjoint({*dir(builtins), *keyword.kwlist} - {"_"})


@pytest.mark.parametrize("expression", ['__import__("os")', "[].__class__", "open", '"a".upper()', "exec", "W"])
def test_python_is_not_there_to_be_named(expression):
    with pytest.raises(RulesError):
        value_of(project_of(""), expression)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"\"); __import__(\"os\").system(\"x\"); (\""', '"); __import__("os").system("x"); ("'),
        (r'"%s %(x)s \{0.__class__\} \\x41"', r"%s %(x)s {0.__class__} \x41"),
        ("\"''' # \\n\"", "''' # \n"),
    ],
)
def test_a_hostile_text_stays_that_text(written, meant):
    text = f'flowchart f() -> Text:\n    say {written}\n    require true else {written}\n    return {written} + "{{1}}"'
    assert finished(project_of(text), "f").result == meant + "1"


def test_generated_code_is_given_none_of_pythons_builtins():
    assert project_of("const n = 1").program(Mode()).names["__builtins__"] == {}


def test_the_usual_limits_grow_with_a_scenario_and_those_that_were_set_do_not():
    assert Limits().for_size(units=50, hexes=2_000) == Limits()
    assert Limits().for_size(units=1_200, hexes=14_400) == Limits(work=14_400_000, pauses=2_400_000)
    assert SMALL.for_size(units=1_200, hexes=14_400) == SMALL
