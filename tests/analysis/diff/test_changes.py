import pytest

from tests.analysis.diff.editing import BASE, changes, details, edited, errata, layer, renamed

LINES = '    -1 "moved" if firer.moved @3.1\n', '    -1 "pinned" if firer.pinned @3.2\n'
SMOKE = 'on after fire.throw as smoke "Smoke": firer.moved = true\n'


@pytest.mark.parametrize(
    "new",
    [
        edited('skirmish "Skirmish" version "1"', 'other "Other" version "2"'),
        edited("        let die = roll luck\n", "        # A comment\n        let die = (roll   luck)\n"),
        edited("state points: Int per Side = 0\n", "") + "state points: Int per Side = 0\n",
        edited("let die = roll luck", "let pips = roll luck", "die + aim", "pips + aim"),
        renamed(result="outcome"),
        renamed(result="spare", spare="result"),
        edited("".join(LINES), "".join(reversed(LINES))),
        edited("marker pinned on Squad", "marker pinned on Squad: Bool = false"),
        edited("die luck: 0..5", "die luck: 5, 0..4"),
    ],
)
def test_these_are_no_change_and_no_wording(new):
    found = errata(new)
    assert (found.changes, found.wording, found.supporting) == ((), (), ())


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("n <= 0", "n <= 1"), {"depth": "changed"}),
        (("most = 3", "most = 4"), {"most": "changed", "Squad.steps": "changed"}),
        (("luck: 0..5", "luck: 0..6"), {"luck": "changed"}),
        (("miss, pin, hit", "miss, hit, pin"), {"Result": "changed"}),
        (("sides red, blue", "sides red, blue, green"), {"Side": "changed"}),
        (("    moved: Bool = false", "    moved: Bool = false\n    dug: Bool = true"), {"Squad.dug": "added"}),
        (("until turn.recover", "until turn.score"), {"pinned": "changed"}),
        (("state points", "secret state points"), {"points": "changed"}),
        (("result = combat", "spare = combat"), {"fire.throw": "changed"}),
        (("let spare = pin", "let spare = hit"), {"fire": "changed"}),
        (("    let result = miss", "    let first = 1\n    let result = miss"), {"fire": "changed"}),
        (("Ground = clear", "Ground = woods"), {"fire": "changed"}),
        (('"Pin" @5.3:', '"Pin" @5.3 if target.moved:'), {"fire.pinning": "changed"}),
        (("on after fire.throw", "on before fire.throw"), {"fire.smoke": "changed"}),
        (("on after fire.throw", "on after fire.throw, fire.loss"), {"fire.smoke": "changed"}),
        ((SMOKE, ""), {"fire.smoke": "removed"}),
        (("require not squad.pinned", "require not squad.moved"), {"Order": "changed"}),
        (("pace: 1..2", "pace: 1..3"), {"Order.march": "changed"}),
        (("from every(Squad)", "from [squad]"), {"Order.shoot": "changed"}),
        (("points[blue] +=", "points[blue] -="), {"turn.score": "changed"}),
        (("    phase ending:", '    phase rest: say "Rest"\n    phase ending:'), {"turn.rest": "added"}),
        (("invariant", "action Order.wait(): pass\ninvariant"), {"Order.wait": "added"}),
        (("invariant", "unit Gun:\n    range: Int\ninvariant"), {"Gun": "added"}),
    ],
)
def test_only_what_was_edited_is_blamed(pair, expected):
    assert changes(edited(*pair)) == expected


def test_a_new_member_does_not_change_the_rules_that_list_every_member():
    text = BASE + "enum Sky: fair, rain\ndefine skies() -> Int: return count(every(Sky))\n"
    assert changes(
        edited("fair, rain", "fair, rain, snow", "count(every(Sky))", "count( every(Sky) )", text=text), text
    ) == {"Sky": "changed"}


def test_a_goto_that_lands_on_an_inserted_step_is_not_blamed():
    new = layer("insert step fire.flinch before pinning: target.moved = true")
    assert changes(new) == {"fire.flinch": "added"}
    assert changes(BASE, old=edited("    step pinning", "    step flinch: target.moved = true\n    step pinning")) == {
        "fire.flinch": "removed"
    }


def test_a_goto_that_is_written_to_go_to_a_new_step_is_blamed():
    new = edited(
        "goto pinning", "goto flinch", "    step pinning", "    step flinch: target.moved = true\n    step pinning"
    )
    assert changes(new) == {"fire.flinch": "added", "fire.read": "changed"}


def test_an_override_that_calls_its_base_is_one_change():
    new = layer(
        "override flowchart fire(firer: Squad, target: Squad, ground: Ground = clear):\n    base(target, firer)"
    )
    assert changes(new) == {"fire": "changed"}


def test_terrain_is_compared_by_attribute():
    new = layer(
        "amend terrain Ground:\n    | name | on | cost | cover |\n    | woods | | 3 | | @e.1\n    | bog | hex | 4 | 0 |"
    )
    assert details(new, "Ground") == [("member", None, "bog (on hex, cost 4, cover 0)"), ("woods.cost", "2", "3")]


def test_modifiers_are_compared_line_by_line():
    new = layer('amend modifiers aim:\n    override -2 "moved" if firer.moved @e.2\n    drop "cover"\n    1 "high"')
    assert details(new, "aim") == [
        ('line "moved"', "-1 if firer.moved", "-2 if firer.moved"),
        ('line "high"', None, "1"),
        ('line "cover"', "0 - ground.cover", None),
    ]
    assert errata(new).changes[0].cites == ("3", "e.2")


def test_reordered_phases_are_a_change_to_the_sequence():
    score = "        phase score: points[blue] += count(every(Result))\n"
    new = edited(score, "", "recover: pass\n", f"recover: pass\n{score}")
    assert changes(new) == {"turn": "changed"}
    assert details(new, "turn") == [
        ("order of phases", "orders, ending (score, recover)", "orders, ending (recover, score)")
    ]


def test_a_step_reads_the_same_in_a_layer_as_in_its_flowchart():
    (change,) = errata(layer("override step fire.pinning if target.moved: return")).changes
    assert change.old == 'step pinning:\n    say "{target} is pinned"\n    target.pinned = true\n    return'
    assert change.new == "step pinning if target.moved:\n    return"


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (('"Fire" @5', '"Shoot" @5'), ("fire", "title", "Fire", "Shoot")),
        (("@5.1", "@5.9"), ("fire.throw", "citation", "@5.1", "@5.9")),
        (("Stand fast?", "Hold?"), ("fire.loss", "prompt", "Stand fast?", "Hold?")),
        (("{target} is pinned", "Pinned"), ("fire.pinning", "say", "{target} is pinned", "Pinned")),
        (("it is pinned", "pinned down"), ("Order", "reason", "it is pinned", "pinned down")),
        (("@6.1", "@6.0"), ("Order", 'citation of "it is pinned"', "@6.1", "@6.0")),
        (('-1 "moved"', '-1 "on the move"'), ("aim", "label", "moved", "on the move")),
        (("hit | @4.1", "hit | @4.2"), None),
        (("@8.2", "@8.3"), ("Ground", "citation of woods", "@8.2", "@8.3")),
    ],
)
def test_wording_is_listed_apart(pair, expected):
    found = errata(edited(*pair))
    assert found.changes == ()
    expected = expected or ("combat", "citation of strength 3-4, die any", "@4.1", "@4.2")
    assert [(each.name, each.what, each.old, each.new) for each in found.wording] == [expected]


def test_examples_and_invariants_are_no_rules():
    found = errata(edited("woods.cost == 2", "woods.cost > 1", "points[red] >= 0", "points[red] >= -1"))
    assert found.changes == ()
    assert [(each.noun, each.how) for each in found.supporting] == [("invariant", "changed"), ("example", "changed")]
