import pytest

from rulesdsl.analysis.diff.errata import find_errata, list_differences
from rulesdsl.analysis.diff.stale_layers import review_layer
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.diagnostics import RulesError
from tests.analysis.diff.editing import BASE, edited, errata, layer, projects, renamed
from tests.books import project_of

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


@pytest.mark.parametrize("used", ["", "use other\n"], ids=["alone", "as its base does"])
def test_a_layer_may_use_a_library(used):
    old, new, house, *_ = projects(
        renamed(depth="reach") + used,
        BASE + used,
        house="rulebook house extends skirmish\nuse helps\ndefine far() -> Int: return depth(two())\n",
        helps="library helps\ndefine two() -> Int: return 2\n",
        other="library other\nconst three = 3\n",
    )
    (stale,) = review_layer(house, old, new, ()).stale
    assert (stale.name, ["`depth`" in each.message for each in stale.faults]) == ("far", [True])


def test_a_rulebook_that_extends_nothing_is_no_layer():
    with pytest.raises(RulesError, match="is not a layer"):
        errata(BASE, house="rulebook house\n")


def test_an_edit_of_a_file_that_a_scenario_names_is_an_edit_of_the_scenario():
    rules = 'scenario intro: "intro.yaml"\nexample "Two hexes" using intro: expect count(every(Hex)) == 2\n'
    old, new = (project_of(rules, intro="map: field.yaml", field=f"{{columns: 1, rows: {rows}}}") for rows in (2, 3))
    versions = Versions(old.book, new.book)
    differences = list_differences(old, new, versions)
    assert [(each.noun, each.name) for each in differences.supporting] == [("scenario", "intro")]
    assert [each.title for each in find_errata(old, new, versions, differences).breakage.broken] == ["Two hexes"]
