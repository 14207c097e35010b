"""What an example can expect of a decision, a refusal and a chance. Each claim is shown to pass and to fail."""

import json

import pytest

from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.diagnostics import RulesError
from tests.books import project_of

RULES = """
sides red, blue
enum Stance: hold, flee, charge
state ammo: Int = 2
state losses: Int = 0

menu Order()
action Order.fire():
    require ammo > 0 else "it has no ammunition left"
    ammo -= 1
    if roll d6 >= 5: losses += 1
action Order.rest(): pass
action Order.dig(): pass

flowchart turn():
    do choose red "Order?" from Order()

flowchart react() -> Stance:
    let first = choose blue "Stand?" from [hold, flee]
    return choose red "Follow?" from [hold, charge] if first == flee else hold

flowchart pick() -> list of Stance:
    return choose red "Which?" any of [hold, flee]

flowchart guess() -> Int:
    return ask red "How many?" as Int

flowchart volley():
    while ammo > 0 and ask red "Fire?": do Order().fire()

flowchart until_six() -> Int:
    while true:
        let die = roll d6
        if die >= 5: return die

flowchart risky():
    require ammo > 1 else "too little ammunition"
    let die = roll d6
    require die > 1 else "the gun jams"
    ammo = 0
"""


def book_with(lines):
    return RULES + 'example "It":\n' + "".join(f"    {line.strip()}\n" for line in lines.split(";"))


def complaints(lines):
    (outcome,) = run_examples(project_of(book_with(lines))).outcomes
    return " ".join(part for failure in outcome.failures for part in (failure.message, *failure.notes))


@pytest.mark.parametrize(
    "lines",
    [
        "expect blue to choose; answers hold; react()",
        "expect blue to choose from flee, hold; answers flee;"
        "expect red to choose from hold, charge; answers hold; react()",
        "expect flee to be offered; expect charge to be refused; answers hold; react()",
        "expect red to choose from hold, flee; expect charge to be refused; answers [hold]; pick()",
        "expect red to choose from yes, no; answers no; volley()",
        "expect red to choose; answers 400; guess()",
        'ammo = 0; expect fire to be refused "no ammunition"; expect none to be refused; answers rest; turn()',
        'ammo = 0; expect Order().fire() to be refused "no ammunition"; expect do Order().fire() to be refused',
        'ammo = 1; expect risky() to be refused "too little"',
        'rolls 1; expect risky() to be refused "jams"; expect ammo == 2',
        "expect losses == 1 after Order().fire() with chance 1 / 3; expect ammo == 2",
        "answers yes; expect losses == 2 after volley() with chance 1 / 9",
        "answers yes; expect losses == 1 after volley() with chance 4 / 9; answers no; volley()",
        "answers flee, charge; expect react() == charge with chance 1",
        "expect red to choose from yes, no; answers yes; expect losses == 2 after volley() with chance 1 / 9",
        "expect blue to choose; answers flee; expect red to choose; answers charge;"
        "expect react() == charge with chance 1",
        "answers yes; expect blue to choose; expect ammo == 0 after volley() with chance 1; answers hold; react()",
        "expect until_six() == 6 with chance 0.5",
        "for n in 1..6: expect roll d6 <= n with chance n / 6",
    ],
)
def test_true_claims_pass(lines):
    assert complaints(lines) == ""


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("expect red to choose; answers hold; react()", "It is put to blue."),
        ("answers flee; expect blue to choose; answers hold; react()", "It is put to red."),
        ("expect blue to choose from hold; answers hold; react()", "The options are hold and flee."),
        ("expect blue to choose from hold, flee, charge; answers hold; react()", "The options are hold and flee."),
        ("expect charge to be offered; answers hold; react()", "The options are hold and flee."),
        ("expect flee to be refused; answers hold; react()", "`flee` is offered."),
        ("expect chrage to be refused; answers hold; react()", "could never be its answer"),
        ('expect charge to be refused "tired"; answers hold; react()', "no reason is given"),
        ('ammo = 0; expect fire to be refused "range"; answers rest; turn()', "another reason"),
        ("expect 3 to be offered; answers 3; guess()", "no options"),
        ("answers hold; react(); expect red to choose", "no such decision came"),
        ("expect red to choose; react()", "It is put to blue."),
        ("expect Order().rest() to be refused", "It is carried out."),
        ("expect Order().fire() to be refused", "It goes on, to the roll of d6."),
        ("rolls 2; expect risky() to be refused", "It is carried out."),
        ('rolls 1; expect risky() to be refused "too little"', 'another reason: "the gun jams"'),
        ("expect losses == 1 after Order().fire() with chance 1 / 2", "The chance is 1/3."),
        ("expect blue to choose; answers yes; expect ammo == 0 after volley() with chance 1", "It is put to red."),
        ("answers flee; expect blue to choose; answers charge; expect react() == charge with chance 1", "put to red."),
        ("expect red to choose; answers yes; expect until_six() > 4 with chance 1", "no decision takes the answer yes"),
        ("expect ammo == 0 after risky() with chance 5 / 6", "can be refused: the gun jams"),
        ("answers yes, flee; expect losses == 2 after volley() with chance 1 / 9", "no decision takes the answer flee"),
        ("expect losses == 2 after volley() with chance 1 / 9", 'nothing answers "Fire?"'),
    ],
)
def test_false_claims_fail(lines, said):
    assert said in complaints(lines)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (book_with("expect hold to choose"), "who chooses"),
        (book_with("expect roll d6 to be refused"), "nothing that the rules could refuse"),
        (book_with("expect ammo with chance 1"), "a condition"),
        (book_with("expect true with chance hold"), "a chance"),
        (RULES + "flowchart f(): expect red to choose", "belongs in an example"),
    ],
)
def test_a_claim_that_makes_no_sense_is_a_check_error(text, said):
    with pytest.raises(RulesError, match=said):
        _ = project_of(text).book


def test_a_claim_about_a_decision_that_a_chance_meets_often_fails_once():
    lines = "expect blue to choose; answers yes; expect ammo == 0 after volley() with chance 1"
    assert complaints(lines).count("It is put to red.") == 1


def test_a_claim_that_is_before_its_answer_is_not_told_to_move():
    (outcome,) = run_examples(project_of(book_with("expect red to choose; answers yes; expect ammo == 2"))).outcomes
    assert outcome.failures[0].message == "no such decision came"
    assert "leave out this line and its answer" in str(outcome.failures[0].fix)


def test_the_new_words_are_still_names():
    text = """
    state to: Int = 1
    state chance: Int = 2
    define refused(be: Int, with: Int) -> Int: return be + with
    define added(because: Int) -> Int: return because
    example:
        let offered = to
        let retire = refused(offered, chance)
        expect to == 1
        expect retire == added(3) with chance chance - to
    """
    assert not run_examples(project_of(text)).failed


def test_what_a_chance_reaches_is_covered():
    report = run_examples(project_of(book_with("expect until_six() == 6 with chance 0.5")))
    assert "until_six" not in {gap.site.routine for gap in report.gaps()}


def test_a_layer_retires_an_example_of_its_base(cli, tmp_path):
    (tmp_path / "core.rules").write_text(
        'rulebook core\nconst reach = 2\nexample "Two" @1: expect reach == 2\nexample "Some": expect reach > 0\n'
    )
    layer = tmp_path / "long.rules"
    layer.write_text('rulebook long extends core\noverride const reach = 3\nexample "Three": expect reach == 3\n')
    assert cli("test", layer, "--inherited").status == 1
    layer.write_text(layer.read_text() + 'retire example "Two" because "guns are longer" @2\n')
    done = cli("test", layer, "--inherited", "--json")
    assert done.status == 0
    document = json.loads(done.out)
    assert document["passed"] == 2
    assert document["retired"] == [{"example": "Two", "by": "long", "reason": "guns are longer"}]
    assert "guns are longer" in cli("test", layer, "--inherited").out
    assert json.loads(cli("test", tmp_path / "core.rules", "--json").out)["passed"] == 2
    assert cli("diff", tmp_path / "core.rules", layer).status == 1
    broken = cli("diff", tmp_path / "core.rules", layer, "--json").json["examples"]["broken"]
    assert [(each["example"], each["in_new_version"]) for each in broken] == [("Two", False)]
