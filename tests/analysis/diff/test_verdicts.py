"""What counts as the same, and what does not. Each verdict is worked out by hand from the definition."""

import shlex
import textwrap
from fractions import Fraction as F

import pytest

from rulesdsl.analysis.examples import run_examples
from tests.books import EXAMPLES, project_of
from tests.mutants import findings, witness_holds

FIRE = (EXAMPLES / "fire_results.rules").read_text(encoding="utf-8")
COMMON = """
sides red, blue
unit Squad:
    size: 0..3 = 2
marker tired on Squad
state n: 0..3 = 0
state m: 0..3 = 0
"""


def flow(body, result="Int", parameters=""):
    lines = "".join(f"    {line}\n" for line in body.split(";"))
    return f"{COMMON}flowchart f({parameters}){f' -> {result}' * bool(result)}:\n{lines}"


def edited(text, old, new):
    assert old in text
    return text, text.replace(old, new)


def judged(old, new):
    old, new = project_of(old), project_of(new)
    return old, new, findings(old, new)


EXPIRING = flow("n = 1", "") + "marker spent on Squad until f\nflowchart g():\n    pass\n"
HAND = flow('return choose red "?" from [0, hand[red]]') + "secret state hand: 0..1 per Side = 0\n"
FACT = flow("return 1 if near(s) else 0", parameters="s: Squad") + textwrap.dedent("""
    define near(s: Squad) -> Bool asks "Near?":
        return distance(s.hex, hex("0101")) <= 1
    """)
TABLE = "table t(k: Int) -> Int:\n    | k | result |\n    | <=2 | 0 |\n    | 3-900 | 1 |\n    | 901+ | 2 |\n"
MENU = flow('do choose red "?" from Order(1)', "") + textwrap.dedent("""
    menu Order(k: 0..1, loud: Bool = false)
    action Order.add(by: 1..2):
        require n + by <= 3 else "too much"
        n += by
    action Order.wait():
        m = k
    """)

SAME = {
    "a comparison turned round": edited(FIRE, "die <= unit.tq +", "die < 1 + unit.tq +"),
    "a refactoring behind many decisions": edited(FIRE, "target.steps > 1", "target.steps >= 2"),
    "wording": edited(FIRE, "Spend 1 CP to pass?", "Pay?"),
    "a step's name": edited(FIRE, "cohesion_hit", "shaken"),
    "a renamed flowchart": edited(FIRE, "tq_check", "quality_check"),
    "the order of dice": (
        flow("let a = roll d4;return a * 10 + roll d6"),
        flow("let b = roll d6;return roll d4 * 10 + b"),
    ),
    "other dice with the same chances": (flow("return roll d6"), flow("return roll d2 * 3 - roll d3 + 1")),
    "a loop that comes to the same": (
        flow("return roll d3"),
        flow("while true:;    let x = roll d6;    if x <= 3: return x"),
    ),
    "a roll before a decision that nothing reads": (
        flow('return 1 if ask red "?" else 0'),
        flow('let x = roll d6;return 1 if ask red "?" else x - x'),
    ),
    "the order of options": (flow('return choose red "?" from [1, 2]'), flow('return choose red "?" from [2, 1]')),
    "a write of the value that is there": (flow("m = 1", ""), flow("m = 1;n = n", "")),
    "a flowchart drawn out": (
        flow("return roll d6"),
        flow("return g()") + "flowchart g() -> Int:\n    return roll d6\n",
    ),
    "new bands for a key without bounds": edited(TABLE, "| 3-900 | 1 |", "| 3-7 | 1 |\n    | 8-900 | 1 |"),
    "a refactoring around a fact": edited(FACT, "1 if near(s) else 0", "0 if not near(s) else 1"),
    "a refactored action": edited(MENU, "n + by <= 3", "n + by < 4"),
}

DIFFERS = {
    "the length of a list": edited(flow("return count(v) > 5", "Bool", "v: list of Int"), "> 5", "> 6"),
    "the default terrain": edited(
        "terrain T:\n    | name | on |\n    | a | hex |\n    | b | hex |\n", "a | hex |\n    | b", "b | hex |\n    | a"
    ),
    "a roll moved across a decision": (
        flow('let x = roll d2;return x if ask red "?" else 3 - x'),
        flow('let yes = ask red "?";let x = roll d2;return x if yes else 3 - x'),
    ),
    "an initial value": edited(flow("return n"), "state n: 0..3 = 0", "state n: 0..3 = 1"),
    "an initial value that nothing reads": edited(flow("return 0"), "state n: 0..3 = 0", "state n: 0..3 = 1"),
    "a field's default": edited(flow("return s.size", parameters="s: Squad"), "size: 0..3 = 2", "size: 0..3 = 1"),
    "a parameter's default": edited(flow("return k", parameters="k: 0..3 = 1"), "k: 0..3 = 1", "k: 0..3 = 2"),
    "a removed unit's fields": (flow("remove s", "", "s: Squad"), flow("s.size = 0;remove s", "", "s: Squad")),
    "a write that only sometimes changes anything": (flow("m = 1", ""), flow("m = 1;n = 0", "")),
    "two parameters that are one unit": (
        flow("a.size = 1;b.size = 0;return a.size", parameters="a: Squad, b: Squad"),
        flow("a.size = 1;b.size = 0;return 1", parameters="a: Squad, b: Squad"),
    ),
    "who decides": edited(flow('return choose red "?" from [1, 2]'), "choose red", "choose blue"),
    "a decision that changes nothing": (flow("return 1"), flow('ask red "?";return 1')),
    "a die's faces": edited(flow("return roll lop") + "die lop: 1, 2\n", "1, 2", "1, 1, 2"),
    "an error": (flow("return 0"), flow("return 0 * (1 // n)")),
    "never ending": (flow("return 0"), flow("while n == 3: pass;return 0")),
    "a number that the rule mentions": edited(flow("return 1 if k > 4711 else 0", parameters="k: Int"), "k >", "k >="),
    "one far key of a table": edited(TABLE, "| 3-900 | 1 |\n    | 901+", "| 3-901 | 1 |\n    | 902+"),
    "which kind is counted": edited(flow("return count(every(Squad))") + "unit Gun\n", "every(Squad)", "every(Gun)"),
    "where a marker expires": edited(EXPIRING, "until f", "until g"),
    "lifting a unit off the map": (flow("n = 1", "", "s: Squad"), flow("n = 1;s.hex = none", "", "s: Squad")),
    "a fact's body": edited(FACT, "<= 1", "<= 2"),
    "a legal action": edited(MENU, "n + by <= 3", "n + by < 3"),
    "a handler": (MENU, MENU + "on before Order as block if n == 2:\n    cancel\n"),
    "a cell of an enum": edited("enum E:\n    | name | k: Int |\n    | a | 1 |\n    | b | 2 |\n", "| 2 |", "| 3 |"),
    "the order of members": edited("enum E: a, b\ndefine top() -> E:\n    return max(every(E))\n", "a, b", "b, a"),
}

SEEN = {
    "a secret made public": edited(HAND, "secret state", "state"),
    "a secret unit": edited(flow("return 0"), "unit Squad", "secret unit Squad"),
    "who is told": edited(flow('say red "{n}"', ""), "say red", "say blue"),
    "a private word made public": edited(flow('say red "hello"', ""), "say red", "say"),
    "a roll made in the open": (flow("secret red: n = roll d3", ""), flow("n = roll d3", "")),
}

UNKNOWN = {
    "a field that moves to a parent with another default": (
        "unit Piece\nunit Gun is Piece:\n    crew: 0..3 = 1\n",
        "unit Piece:\n    crew: 0..3 = 2\nunit Gun is Piece\n",
    ),
    "a number without bounds": edited(flow("return k", parameters="k: Int"), "return k", "return min(k, 999 * 999)"),
    "a difference that no search would meet": (
        flow("return 0", parameters="k: Int"),
        flow("return 1 if k * k * k == 997 * 997 * 997 * 1331 else 0", parameters="k: Int"),
    ),
    "a difference that needs a wide map": edited(FACT, "<= 1", "% (37 * 37) <= 1"),
    "a wider range": edited(flow("return n"), "state n: 0..3", "state n: 0..4"),
    "a flowchart that is gone": (flow("return 0") + "flowchart g():\n    n = 1\n", flow("return 0")),
    "a secret told sooner": (
        HAND + 'flowchart g():\n    ask blue "?"\n    n = hand[red]\n',
        HAND + 'flowchart g():\n    n = hand[red]\n    ask blue "?"\n',
    ),
    "a fact that may have changed since": (
        FACT + "flowchart g(s: Squad) -> Bool:\n    let x = near(s)\n    remove s\n    return near(s)\n",
        FACT + "flowchart g(s: Squad) -> Bool:\n    let x = near(s)\n    remove s\n    return x\n",
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_this_is_proved_the_same(name):
    found = judged(*SAME[name])[2]
    assert (found.verdict, found.doubts) == ("same", ())


@pytest.mark.parametrize("name", DIFFERS)
def test_this_differs_and_each_witness_and_example_holds(name):
    old, new, found = judged(*DIFFERS[name])
    assert found.verdict == "differs"
    for witness in found.witnesses:
        assert name == "never ending" or witness_holds(old, new, witness)
        if witness.example:
            before, after = (run_examples(project_of(text + witness.example)) for text in DIFFERS[name])
            assert (len(before.failed), len(after.failed)) == (1, 0), witness.example


@pytest.mark.parametrize("name", SEEN)
def test_who_sees_what_counts(name):
    assert judged(*SEEN[name])[2].verdict == "differs"


@pytest.mark.parametrize("name", UNKNOWN)
def test_this_is_never_called_the_same(name, monkeypatch):
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._ONE_SEARCH", 20_000)
    found = judged(*UNKNOWN[name])[2]
    assert found.verdict != "same"
    assert found.witnesses or all(doubt.reason for doubt in found.doubts)


def test_parameters_that_swap_places_are_not_taken_for_the_same_call():
    text = "define g(a: 0..3, b: 0..3) -> Int:\n    return a - b\n" + flow("return g(1, 2)")
    assert judged(*edited(text, "a: 0..3, b: 0..3", "b: 0..3, a: 0..3"))[2].verdict == "differs"


def test_the_extent_counts_only_what_is_read():
    # TQ (10) × [out of command (1) + in command × side (2) × its CP (20)]; only TQ 9 in command differs.
    fields = "".join(f"    extra{n}: 0..9 = 0\n" for n in range(30))
    text = FIRE.replace("unit Company:\n", f"unit Company:\n{fields}")
    witness = next(each for each in judged(*edited(text, "die != 9 and ", ""))[2].witnesses if each.name == "tq_check")
    assert witness.args == ("unit.tq=9",)
    assert (witness.shifts[0].old, witness.shifts[0].new) == (F(9, 10), 1)
    assert (witness.extent.affected, witness.extent.tried) == (40, 410)
    assert abs(witness.extent.largest.old - witness.extent.largest.new) == F(1, 10)


def test_the_commands_of_a_witness_show_the_difference(cli):
    found = cli("diff", "fire_results.rules", "fire_errata.rules", "--json").json
    assert {each["name"] for each in found["witnesses"]} == {"suffer", "tq_check", "tq_modifier"}
    for witness in found["witnesses"]:
        old, new = (cli(*shlex.split(command)[1:], "--json") for command in witness["commands"])
        assert (old.status, new.status) == (0, 0)
        assert [old.json.get(key) for key in ("outcomes", "value")] != [
            new.json.get(key) for key in ("outcomes", "value")
        ]


HARM = """
unit Squad:
    hits: 0..3 = 0
marker dug on Squad
state score: 0..3 = 0
flowchart harm(victim: Squad) -> Bool "Harm" @1:
    step offer "Offer" @1.1:
        if ask player "Go?": score = 1
    step throw "Throw" @1.2:
        if roll d6 > 3 and not victim.dug{crowd}: victim.hits = 1
        return true
"""


@pytest.mark.parametrize("crowd", ["", " and count(every(Squad)) > 1"], ids=["words", "a scenario"])
@pytest.mark.parametrize(
    "renamed", [{"harm": "hurt"}, {"offer": "put"}, {"harm": "hurt", "offer": "put", "hits": "wounds", "victim": "foe"}]
)
def test_each_command_of_a_witness_uses_its_own_versions_names(cli, write_book, crowd, renamed):
    old = HARM.format(crowd=crowd)
    new = old.replace("> 3", "> 4")
    for was, now in renamed.items():
        new = new.replace(was, now)
    (witness,) = cli("diff", write_book(old, "was"), write_book(new, "now"), "--json").json["witnesses"]
    found = [cli(*shlex.split(command)[1:], "--json") for command in witness["commands"]]
    assert [each.status for each in found] == [0, 0]
    assert [each.json["mean"] for each in found] == ["1/2", "1/3"]
