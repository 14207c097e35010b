import attrs
import pytest

from rulesdsl.analysis.diff.dependencies import Things
from rulesdsl.analysis.diff.renames.detect import align, find_renames
from rulesdsl.analysis.examples import run_examples
from tests.analysis.diff.editing import BASE, changes, edited, errata, projects, renamed

NAMES = {
    "most": "most", "depth": "depth", "aim": "aim", "combat": "combat", "fire": "fire", "Order": "Order",
    "march": "Order.march", "points": "points", "steps": "Squad.steps", "pinned": "pinned", "Squad": "Squad",
    "Result": "Result", "pin": "Result.pin", "hit": "Result.hit", "blue": "Side.blue", "cost": "Ground.cost",
    "woods": "Ground.woods", "Ground": "Ground", "luck": "luck", "pinning": "fire.pinning", "smoke": "fire.smoke",
    "recover": "turn.recover", "turn": "turn",
}  # fmt: skip


def prints(book):
    things = Things(book)
    return {thing: things.fingerprint(thing) for thing in things.all}


@pytest.mark.parametrize("word", NAMES)
def test_a_rename_is_one_change_and_nothing_else(word):
    (change,) = errata(renamed(**{word: f"{word}_2"})).changes
    assert (change.how, change.name, change.old_name) == ("renamed", f"{NAMES[word]}_2", NAMES[word])
    assert not change.edited


def test_with_everything_renamed_at_once_the_aligned_book_is_the_new_one_and_runs():
    old, new = projects(renamed(**{word: f"z{word}" for word in [*NAMES, "firer", "squad", "strength"]}))
    aligned = align(old.book, find_renames(old.book, new.book))
    assert prints(aligned) == prints(new.book)
    assert aligned.schema.signatures == new.book.schema.signatures
    old.loaded = attrs.evolve(old.loaded, checked=attrs.evolve(old.checked, book=aligned))
    assert [outcome.failures for outcome in run_examples(old).outcomes] == [(), ()]


def test_without_renames_the_old_book_is_its_own_alignment():
    old, new = projects(edited("= 3", "= 4"))
    assert align(old.book, find_renames(old.book, new.book)) is old.book


def test_new_names_turn_back_into_old_ones():
    old, new = projects(renamed(fire="volley", firer="gun", pin="halt", march="walk", pinning="halting"))
    to_old = find_renames(old.book, new.book).to_old
    words = ["volley", "gun", "halt", "Order.walk", "target", "halting"]
    assert list(map(to_old, words)) == ["fire", "firer", "pin", "Order.march", "target", "halting"]


def test_a_parameter_turns_back_only_in_the_routine_that_renamed_it():
    old, new = projects(edited("depth(n: Int)", "depth(die: Int)", "if n <=", "if die <=", "(n - 1)", "(die - 1)"))
    to_old = find_renames(old.book, new.book).to_old
    assert (to_old("die", "depth"), to_old("die", "combat")) == ("n", "die")


@pytest.mark.parametrize(
    ("gone", "come"),
    [
        ("const a = 1", "const b = 1"),
        ("state a: Int = 0", "state b: Int = 0"),
        ("marker a on Squad", "marker b on Squad"),
        ("die a: 1, 2", "die b: 1, 2"),
        ("define a(n: Int) -> Int: return n + 1", "define b(s: Squad) -> Bool: return s.moved"),
    ],
)
def test_one_going_and_one_coming_is_no_rename(gone, come):
    assert changes(f"{BASE}{come}\n", f"{BASE}{gone}\n") == {"a": "removed", "b": "added"}


def test_an_unused_member_is_not_paired_with_the_one_in_its_place():
    assert changes(f"{BASE}enum Sky: fair, snow\n", f"{BASE}enum Sky: fair, rain\n") == {"Sky": "changed"}


def test_a_use_that_moves_to_another_value_is_a_change_and_no_rename():
    old, new = (f"{BASE}const {name} = {n}\ndefine f() -> Int: return {name}\n" for name, n in ("a1", "b2"))
    assert changes(new, old) == {"a": "removed", "b": "added", "f": "changed"}


def test_twins_are_told_apart_by_their_uses():
    text = BASE + "state a: Int = 0\nstate b: Int = 0\ndefine lead() -> Int: return a - 2 * b\n"
    new = edited("state a: Int = 0\nstate b", "state y: Int = 0\nstate x", "a - 2 * b", "x - 2 * y", text=text)
    assert {change.old_name: change.name for change in errata(new, text).changes} == {"a": "x", "b": "y"}


def test_a_step_with_a_new_name_and_a_new_rule_is_known_by_its_citation():
    (change,) = errata(edited("steps - 1", "steps - 2", text=renamed(loss="casualty"))).changes
    assert (change.name, change.old_name, change.how, change.edited) == ("fire.casualty", "fire.loss", "renamed", True)


def test_an_action_is_not_renamed_where_the_order_of_names_is_read():
    text = BASE + "define early(a: Order, b: Order) -> Bool: return a.kind < b.kind\n"
    found = changes(renamed(text, march="walk"), text)
    assert (found["Order.march"], found["Order.walk"]) == ("removed", "added")


def test_two_short_steps_of_one_shape_are_not_paired():
    flinch = "    step flinch: target.moved = true\n    step loss"
    new = edited('on after fire.throw as smoke "Smoke": firer.moved = true\n', "", "    step loss", flinch)
    assert changes(new) == {"fire.smoke": "removed", "fire.flinch": "added"}
