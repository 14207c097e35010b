"""A change of words alone is `same`; a change to which value they show is not."""

import pytest

RULES = """
enum Weather "Weather": dry, wet
state weather: Weather = dry
unit Squad:
    morale: Int = 7
    steps: Int = 2
flowchart check(unit: Squad, foe: Squad) -> Bool:
    return roll 2d6 <= unit.morale + foe.steps and weather == dry
"""
WORDS = """
words check:
    rolls "{unit} checks morale of {unit.morale}"
    gives "passes" if result else "fails"
    ends "{unit} had {before(unit.steps) + 1}"
"""


@pytest.fixture
def compare(cli, write_book):
    def compare(old, new):
        return cli("diff", write_book(old, "first"), write_book(new, "second"), "--json").json

    return compare


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("{unit} checks morale of {unit.morale}", "morale {unit.morale}: {unit} tries, {unit} does", "same"),
        ('"passes" if result else "fails"', '"breaks" if not result else "holds"', "same"),
        ("    gives", '    begins "{foe} has {foe.steps}"\n    gives', "same"),
        ("words check:", 'words Squad.steps: hidden\nwords Weather: wet "rain"\nwords check:', "same"),
        ("{unit.morale}", "{unit.steps}", "differs"),
        ("{unit.morale}", "{foe.morale}", "differs"),
        (" of {unit.morale}", "", "differs"),
        ("{unit.morale}", "{unit.morale + 1}", "unknown"),
        ("before(unit.steps)", "unit.steps", "unknown"),
        ("if result", "if weather == dry", "unknown"),
    ],
)
def test_the_verdict_on_an_edit_of_words(compare, old, new, verdict):
    found = compare(RULES + WORDS, RULES + WORDS.replace(old, new))
    assert found["verdict"] == verdict and found["changes"] == []
    assert {each["other_values"] for each in found["wording"]} == {verdict != "same"}


def test_to_give_a_rulebook_its_words_changes_nothing(compare):
    found = compare(RULES, RULES + WORDS)
    assert found["verdict"] == "same"
    assert [(each["name"], each["new"]) for each in found["wording"]] == [("check", "rolls, gives, ends")]


def test_words_follow_a_rename(compare):
    renamed = (RULES + WORDS).replace("check(", "test(").replace("words check", "words test").replace("morale", "nerve")
    assert compare(RULES + WORDS, renamed)["verdict"] == "same"
    assert compare(RULES + WORDS, renamed.replace("{unit.nerve}", "{unit.steps}"))["verdict"] == "differs"


def test_the_title_of_an_enum_is_not_that_of_each_member(compare):
    found = compare(RULES, RULES.replace('"Weather"', '"Kinds of weather"'))
    assert [each["what"] for each in found["wording"]] == ["title"]
