import pytest

from rulesdsl.base.diagnostics import RulesError
from tests.analysis.diff.editing import BASE, edited, errata, layer, renamed

WEAKER = "pin | hit | @4.1", "pin | pin | @4.1"
EXAMPLES = BASE[BASE.index('example "A five') :]


def broken(new, old=BASE):
    return [(each.title, each.passed, each.carried) for each in errata(new, old).breakage.broken]


def test_a_change_touches_all_that_depends_on_it_and_runs_only_those_examples():
    found = errata(edited("n <= 0", "n < 1"))
    (touched,) = found.touched.values()
    assert (touched.flowcharts, touched.actions, touched.examples) == (
        ("fire", "turn"),
        ("Order.shoot",),
        ("A five hits",),
    )
    assert (found.breakage.run, found.breakage.broken) == (1, ())


def test_one_attribute_touches_only_its_readers():
    (touched,) = errata(edited("hex | 2 ", "hex | 3 ")).touched.values()
    assert (touched.flowcharts, touched.examples) == ((), ("Woods cost two",))


def test_an_inherited_example_that_a_layer_breaks_is_listed():
    assert broken(layer("override define depth(n: Int) -> Int: return 0")) == [("A five hits", True, True)]


def test_dropping_or_editing_an_example_does_not_hide_that_it_breaks():
    assert broken(edited(*WEAKER, EXAMPLES, "")) == [("A five hits", True, False)]
    suited = edited(*WEAKER, "    answers no\n", "", "steps == 1", "steps == 2")
    assert broken(suited) == [("A five hits", True, False)]


def test_a_dropped_example_is_run_in_the_new_names():
    assert broken(renamed(edited(EXAMPLES, ""), fire="volley", steps="men", Squad="Team", woods="trees")) == []


def test_a_dropped_example_whose_rule_is_gone_fails_without_being_run():
    old = BASE + 'define two() -> Int: return 2\nexample "Two":\n    expect two() == 2\n'
    (found,) = errata(BASE, old).breakage.broken
    assert "`two` is gone" in found.failures[0].message


def test_an_example_that_failed_before_is_not_blamed_on_the_change():
    old = edited("steps == 1", "steps == 0")
    assert broken(edited(*WEAKER, text=old), old) == []


def test_a_new_example_that_fails_is_listed_as_new():
    assert broken(BASE + 'example "Wrong":\n    expect most == 4\n') == [("Wrong", False, True)]


HOUSE = """\
rulebook house extends skirmish
override step fire.loss: remove target
insert step fire.flinch after pinning: target.moved = true
amend modifiers aim:
    drop "moved"
override const most = 2
define far() -> Int: return depth(9)
"""


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (edited(*WEAKER), []),
        (edited("steps - 1", "steps - 2"), [("override step", "fire.loss", True)]),
        (edited('"Pin" @5.3', '"Pin" @5.3 if firer.moved'), [("insert step", "fire.flinch", True)]),
        (edited("most = 3", "most = 4"), [("override const", "most", True)]),
        (edited('-1 "pinned"', '-2 "pinned"'), [("amend modifiers", "aim", True)]),
        (edited('-1 "moved"', '-1 "on the move"'), [("amend modifiers", "aim", False)]),
        (renamed(loss="casualty"), [("override step", "fire.loss", False)]),
        (renamed(depth="reach"), [("define", "far", False)]),
    ],
)
def test_a_layer_is_told_which_overrides_stand_on_changed_ground(new, expected):
    (review,) = errata(new, house=HOUSE).layers
    assert [(each.what, each.name, each.applies) for each in review.stale] == expected


def test_a_rulebook_that_extends_nothing_is_no_layer():
    with pytest.raises(RulesError, match="is not a layer"):
        errata(BASE, house="rulebook house\n")
