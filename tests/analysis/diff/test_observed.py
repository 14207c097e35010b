"""`same` covers all that a player or a rule can observe. Each verdict is worked out from docs/diff-verdicts.md."""

import shlex
from pathlib import Path

import pytest

from rulesdsl.project.project import Project
from tests.analysis.diff.test_verdicts import COMMON, edited, flow
from tests.books import project_of
from tests.mutants import findings, witness_holds
from tests.spectators import Spectators

CASES = Path(__file__).parent / "cases"
WITNESSED = {
    "guard_min": "game",
    "guard_to_handler": "turn",
    "prompt_leak": "f",
    "manual_value": "f",
    "say_roll": "f",
    "secret_roll_used": "f",
    "endless": "game",
    "id_table": "f",
    "reason_text": "dry",
    "scen": "scenario intro",
    "invariant": "invariants",
}


def versions(case):
    return [str(next(CASES.glob(f"{case}/{each}*"))) for each in ("old", "new")]


@pytest.mark.parametrize("case", WITNESSED)
def test_this_differs_with_a_true_witness(case, cli):
    scenarios = [str(each) for each in CASES.glob(f"{case}/s.yaml")]
    old, new = map(Project, versions(case))
    found = findings(old, new, scenarios=scenarios)
    assert (found.verdict, found.witnesses[0].name) == ("differs", WITNESSED[case])
    assert all(witness_holds(old, new, witness, Spectators()) for witness in found.witnesses)
    for commands in (each.commands for each in found.witnesses if " step " not in each.commands[0]):
        before, after = (cli(*shlex.split(command)[1:]) for command in commands)
        assert (before.status, after.status) == (0, 0) and before.out != after.out


@pytest.mark.parametrize("case", ["w_say_order", "w_new_order"])
def test_this_is_the_same(case, cli):
    assert cli("diff", *versions(case), "--json").json["verdict"] == "same"


@pytest.mark.parametrize(
    ("case", "flow_", "scenario"),
    [
        *(
            (case, name, None)
            for case, name in WITNESSED.items()
            if case in ("prompt_leak", "manual_value", "say_roll")
        ),
        ("secret_roll_used", "f", None),
        ("endless", "game", None),
        ("invariant", "game", None),
        ("scen", "game", "intro"),
    ],
)
def test_the_spectators_see_the_difference_and_none_where_there_is_none(case, flow_, scenario):
    old, new, twin = (Project(each) for each in (*versions(case), versions(case)[0]))
    spectators = Spectators(most=200)
    assert spectators.differ((old, flow_, (), scenario), (new, flow_, (), scenario))
    assert not spectators.differ((old, flow_, (), scenario), (twin, flow_, (), scenario))


HAND = "secret state hand: 0..1 per Side = 0\n"
MENU = f"""{COMMON}menu Order()
action Order.add(by: 1..2):
    require n + by <= 3 else "too much"
    require m > 0 else "no means"
    step go: n += by
action Order.wait(): pass
"""
TURN = 'flowchart f():\n    do choose red "Order?" from Order()\n'
SKY = "enum Sky: fair, rain\nstate sky: Sky = fair\nflowchart g():\n    sky = rain\n"
FACT = f'{COMMON}define near(s: Squad) -> Bool asks "Is {{s}} within {{n}}?"'
BRANCH = flow('if roll d6 >= 5: say "Hit";else: say "Miss"', "")
LOOP = flow('while roll d6 > 1:;    let x = roll d6;    say "Again, for {x}";return n + 1')
GUESS = flow('let x = roll d2;let y = 0;secret red: y = roll d2;m = (x + y) % 2;return y if ask blue "?" else 0')

SAME = {
    "a number spelt out": edited(flow('manual "Retreat 2 hexes"', ""), "2 hexes", "two hexes"),
    "a reference added": edited(flow('manual "Retreat 2 hexes"', ""), "hexes", "hexes (see 4.1)"),
    "a prompt reworded around its values": edited(
        flow('ask red "{n} or {m}?"', ""), "{n} or {m}?", "Take {m}, not {n}?"
    ),
    "one of two like prompts reworded": (flow('ask red "?";ask blue "?"', ""), flow('ask red "Go?";ask blue "?"', "")),
    "a value said twice": edited(flow('say "{n} hexes"', ""), "{n} hexes", "{n} hexes, yes {n}"),
    "a manual step reworded": edited(flow('manual "Retreat {n}"', ""), "Retreat {n}", "Fall back {n} hexes"),
    "the arms of a text reworded": edited(
        flow('let t = "big" if n > 1 else "small";say "{t}"', ""), '"big"', '"large"'
    ),
    "a text kept in a local": edited(flow('let t = "{n} left";say "{t}"', ""), "{n} left", "Left: {n}"),
    "a text joined from parts": edited(flow('let t = "{n} left";say "{t}"', ""), '"{n} left"', '"{n}" + " to go"'),
    "a value worked out otherwise": edited(flow('say "{n + n}"', ""), "n + n", "2 * n"),
    "branches turned round": (BRANCH, flow('if roll d6 < 5: say "Miss";else: say "Hit"', "")),
    "branches turned round and reworded": (BRANCH, flow('if not roll d6 >= 5: say "Missed";else: say "Hit!"', "")),
    "a text drawn out and reworded": (
        flow('say "{n} left"', ""),
        flow("g()", "") + 'flowchart g():\n    say "Only {n} left"\n',
    ),
    "a refactoring beside a loop that speaks": edited(LOOP, "n + 1", "1 + n"),
    "a reason reworded": edited(MENU + TURN, "too much", "over the limit"),
    "a reason that is only tested for none": edited(
        MENU + "define free() -> Bool: return refusal(Order().add(1)) == none\n", "too much", "over"
    ),
    "a reason that is only said": edited(
        MENU + 'flowchart g():\n    let why = refusal(Order().add(1))\n    if why != none: say "No: {why}"\n',
        "too much",
        "x",
    ),
    "guards in another order": edited(
        MENU + TURN,
        'n + by <= 3 else "too much"\n    require m > 0 else "no means"',
        'm > 0 else "no means"\n    require n + by <= 3 else "too much"',
    ),
    "a guard refactored beneath a rule that needs the map": edited(
        MENU + TURN + "flowchart g():\n    for each in every(Squad): f()\n", "m > 0", "m >= 1"
    ),
    "a question reworded": edited(FACT, "Is {s} within {n}?", "At most {n} to {s}?"),
    "a member renamed that is only said": edited(SKY + '    say "It is {sky}"\n', "rain", "wet"),
    "an invariant refactored": edited(COMMON + 'invariant n < 3 else "x"\n', "n < 3", "n <= 2"),
    "an invariant that follows from another": edited(
        COMMON + 'invariant n < 2 else "x"\n', '"x"\n', '"x"\ninvariant n < 3 else "y"\n'
    ),
    "unlike dice swapped beside a secret": (
        flow("let x = roll d2;let y = roll d3;hand[red] = (x + y) % 2", "") + HAND,
        flow("let y = roll d3;let x = roll d2;hand[red] = (x + y) % 2", "") + HAND,
    ),
    "other dice far from any secret": (flow("return roll d6") + HAND, flow("return roll d2 * 3 - roll d3 + 1") + HAND),
    "a refactoring beside a secret roll": edited(GUESS, "(x + y)", "(y + x)"),
}

DIFFERS = {
    "holes that change places": edited(flow('say "{n} beats {m}"', ""), "{n} beats {m}", "{m} beats {n}"),
    "a value dropped from a prompt": edited(flow('ask red "Pay {n}?"', ""), "Pay {n}?", "Pay?"),
    "a value in a selection's prompt": edited(flow('choose red "{n}?" any of [1, 2]', ""), "{n}", "{m}"),
    "a value in a menu's prompt": edited(MENU + TURN, "Order?", "Order {n}?"),
    "a value in a typed answer's prompt": edited(flow('return ask red "Over {n}?" as Int'), "{n}", "{m}"),
    "a fault in a prompt": edited(flow('ask red "{n}?"', ""), "{n}", "{n + 0 * (1 // m)}"),
    "a fault in a prompt that is never put": edited(flow('choose red "{n}?" from [1]', ""), "{n}", "{1 // n}"),
    "a fault in an announcement": edited(flow('say "{n}"', ""), "{n}", "{n + 0 * (1 // m)}"),
    "a value in a reason": edited(MENU + TURN, '"no means"', '"no means, with {n}"'),
    "a value in a fact's question": edited(FACT, "{n}", "{n + 1}"),
    "a roll that only a prompt shows": edited(flow('let x = roll d2;ask red "{x}?"', ""), "d2", "d3"),
    "which of two things is announced": edited(BRANCH, ">= 5", ">= 2"),
    "two announcements that change places": (BRANCH, flow('if roll d6 >= 5: say "Miss";else: say "Hit"', "")),
    "which of two things is asked": edited(flow('if n > 1: ask red "Go?";else: ask red "Stay?"', ""), "> 1", "> 2"),
    "which manual step is reached": edited(flow('if n > 1: manual "Go";else: manual "Stay"', ""), "> 1", "> 2"),
    "the seventh announcement from the end": edited(flow('say "{n}";for i in 1..7: say "{i}"', ""), "{n}", "{m}"),
    "an announcement moved across a decision": (flow('say "{n}";ask red "?"', ""), flow('ask red "?";say "{n}"', "")),
    "a write moved across a decision": (flow('n = 1;ask red "?"', ""), flow('ask red "?";n = 1', "")),
    "a guard of a menu that nothing calls": edited(
        MENU,
        '    require m > 0 else "no means"\n    step go: n += by',
        '    step go:\n        require m > 0 else "x"\n        n += by',
    ),
    "a lone option that is now put": edited(
        flow('return choose red "?" from [1]') + HAND, "[1]", "[1 + 0 * hand[red]]"
    ),
    "a lone option that a caller makes secret": edited(
        flow("return g(1)") + HAND + 'flowchart g(k: 0..1) -> Int:\n    return choose red "?" from [k]\n',
        "g(1)",
        "g(1 + 0 * hand[red])",
    ),
    "a secret die that an open one gives away": edited(
        GUESS, "let x = roll d2", "let x = 0;secret red: x = roll d2".replace(";", "\n    ")
    ),
    "a member's name in a text": edited(SKY + 'define wet() -> Bool: return "{sky}" == "ra" + "in"\n', "rain", "wet_"),
    "an id that no scenario has": edited(
        COMMON + 'define g(s: Squad) -> Bool: return s.id == "tiger"\n', '"tiger"', '"lion"'
    ),
    "the order in which kin are made": edited(
        flow("new Gun();new Squad()", "") + "unit Gun is Squad\n", "Gun()\n    new Squad()", "Squad()\n    new Gun()"
    ),
    "an invariant that is added": (COMMON, COMMON + 'invariant n + m < 6 else "x"\n'),
    "a rule beneath an invariant": edited(COMMON + 'const top = 3\ninvariant n < top else "x"\n', "= 3\n", "= 2\n"),
}

NOT_SAME = {
    "a number in an instruction": edited(flow('manual "Retreat 2 hexes"', ""), "2 hexes", "3 hexes"),
    "a number in a fact's question": edited(FACT.replace("{n}", "4"), "within 4", "within 6"),
    "the game under another name": edited("sequence game():\n    phase one: pass\n", "game", "main"),
    "a secret that passes through the log": (flow("n = 0", "") + HAND, flow("n = hand[red];n = 0", "") + HAND),
    "a step that a secret guards": (
        flow("step one: n = 0", "") + HAND,
        flow("step one: n = 0;step boom if hand[red] > 0: pass", "") + HAND,
    ),
    "like prompts that come to tell a secret": (
        flow('if hand[red] > 0: ask blue "?";else: ask blue "?"', "") + HAND,
        flow('if hand[red] > 0: ask blue "Sure?";else: ask blue "?"', "") + HAND,
    ),
    "a guard on a secret that comes first": edited(
        (MENU + TURN + HAND).replace("m > 0", "hand[blue] > 0"),
        'n + by <= 3 else "too much"\n    require hand[blue] > 0 else "no means"',
        'hand[blue] > 0 else "no means"\n    require n + by <= 3 else "too much"',
    ),
    "a die that gives a secret away": edited(
        flow("n = (roll d2 + hand[red]) % 2", "") + HAND, "hand[red])", "0 * hand[red])"
    ),
    "a die that gives an answer away": edited(
        flow('let c = choose red "?" from [0, 1];n = (roll d2 + c) % 2', "") + HAND, "+ c", "+ 0 * c"
    ),
    "an answer that a table's row gives away": edited(
        flow('let c = choose red "?" from [0, 1];hand[red] = c', "")
        + HAND
        + "table t(k: Int) -> Int:\n    | k | result |\n    | <=0 | 0 |\n    | 1+ | 1 |\n",
        "] = c",
        "] = t(c)",
    ),
    "a kind's name in an id": edited(flow('return (new Squad()).id == "Squ" + "ad_1"', "Bool"), "Squad", "Section"),
    "a parameter's name in a reason": edited(
        "menu Order()\naction Order.add(by: Int from []): pass\ndefine why() -> maybe Text: return refusal(Order())\n",
        "by",
        "amount",
    ),
    "announcements in another order": (flow('say "a {n}";say "b {m}"', ""), flow('say "b {m}";say "a {n}"', "")),
    "a rule that comes to be asked": edited(COMMON + "define g() -> Bool: return n > 1\n", "Bool:", 'Bool asks "?":'),
    "the last of very many announcements": edited(flow('for i in 1..200: say "{i}";say "{n}"', ""), "{n}", "{m}"),
}


@pytest.fixture(autouse=True)
def _less_effort(monkeypatch):
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._ONE_SEARCH", 20_000)
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._AFTER_A_WITNESS", 5_000)


@pytest.mark.parametrize("name", SAME)
def test_this_is_proved_the_same(name):
    found = findings(*map(project_of, SAME[name]))
    assert (found.witnesses, found.doubts) == ((), ())


@pytest.mark.parametrize("name", DIFFERS)
def test_a_relative_differs_with_a_true_witness(name):
    old, new = map(project_of, DIFFERS[name])
    found = findings(old, new)
    assert found.verdict == "differs"
    assert all(witness_holds(old, new, witness, Spectators()) for witness in found.witnesses)


@pytest.mark.parametrize("name", NOT_SAME)
def test_what_the_proof_does_not_cover_is_never_the_same(name):
    assert findings(*map(project_of, NOT_SAME[name])).verdict != "same"


SET_UP = f"""{COMMON}scenario intro: "intro.yaml"
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | town  | feature |
    | river | hexside |
"""
SCENARIO = """\
map: {columns: 3, rows: 3, terrain: {woods: [0101], town: [0202], river: [0101-0102]}, elevation: {0303: 1}}
units:
  - {id: able, kind: Squad, hex: 0101, size: 1}
  - {id: baker, kind: Squad, hex: 0102}
state: {n: 1}
"""


@pytest.mark.parametrize(
    ("was", "now", "expression", "summary"),
    [
        ("size: 1", "size: 3", "able.size", "1 → 3"),
        (", size: 1", "", "able.size", "1 → 2"),
        ("hex: 0102", "hex: 0103", "baker.hex", "0102 → 0103"),
        (", hex: 0102", "", "baker.on_map", "true → false"),
        ("id: baker", "id: charlie", "every(Squad)", "[able, baker] → [able, charlie]"),
        ("n: 1", "n: 2", "n", "1 → 2"),
        ("woods: [0101]", "woods: [0101, 0201]", 'hex("0201").terrain', "clear → woods"),
        ("town: [0202], ", "", 'hex("0202").features', "[town] → []"),
        ("0303: 1", "0303: 2", 'hex("0303").elevation', "1 → 2"),
        (", river: [0101-0102]", "", 'crossing(hex("0101"), hex("0102"))', "[river] → []"),
        ("rows: 3", "rows: 4", 'neighbors(hex("0104"))', "not on the map → on the map"),
    ],
)
def test_an_erratum_to_a_scenario_has_its_witness(was, now, expression, summary):
    old, new = (project_of(SET_UP, intro=each) for each in edited(SCENARIO, was, now))
    (witness,) = findings(old, new).witnesses
    assert (witness.expression, witness.summary) == (expression, summary)
    assert witness_holds(old, new, witness)


@pytest.mark.parametrize(
    ("names", "was", "now", "verdict"),
    [
        ({}, "hex: 0102", "hex: 0102, size: 2", "same"),
        ({}, "map:", "# As printed\ntitle: Dawn\nmap:", "same"),
        ({"woods": "forest", "size": "steps", "Squad": "Section"}, "", "", "same"),
        ({"woods": "forest", "size": "steps"}, "steps: 1", "steps: 0", "differs"),
        ({"scenario intro": "scenario opening"}, "", "", "same"),
        ({"scenario intro": "scenario opening"}, "n: 1", "n: 2", "unknown"),
        ({}, "n: 1", "n: 9", "unknown"),
    ],
)
def test_a_scenario_is_compared_by_the_position_that_it_sets_up(names, was, now, verdict):
    rules = SET_UP + "define g(s: Squad) -> Bool: return s.size > 1 and s.tired and s.hex.terrain == woods\n"
    texts = rules, SCENARIO
    for name, other in names.items():
        texts = [each.replace(name, other) for each in texts]
    found = findings(project_of(rules, intro=SCENARIO), project_of(texts[0], intro=texts[1].replace(was, now)))
    assert found.verdict == verdict


@pytest.mark.parametrize(
    ("was", "now", "verdict"),
    [
        ("unit Squad:\n", "unit Squad:\n    ammo: Int\n", "unknown"),
        (
            "    | clear | hex     |\n    | woods | hex     |",
            "    | woods | hex     |\n    | clear | hex     |",
            "differs",
        ),
    ],
)
def test_an_unchanged_scenario_file_is_still_set_up_under_both_versions(was, now, verdict):
    assert findings(*(project_of(each, intro=SCENARIO) for each in edited(SET_UP, was, now))).verdict == verdict


def test_a_text_with_other_values_is_not_listed_as_mere_wording(cli):
    listed = [cli("diff", *versions(case), "--json").json["wording"] for case in ("prompt_leak", "w_say_order")]
    assert [[each["other_values"] for each in wording] for wording in listed] == [[True], [False]]
