"""The aids in the game's words. Expected text is written by hand."""

import pytest

from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.page import page
from tests.books import project_of
from tests.render.aids.reading import texts_in

RULES = """
enum Hit: NE, S, wiped_out
enum Arm: small_arms, gun
unit Squad:
    ammo: Int = 1
marker pinned on Squad
table fire_table(arm: Arm, net: Int) -> Hit "Fire table":
    | net \\ arm | small_arms | gun       |
    | <=2       | NE         | S         |
    | >2        | S          | wiped_out |
define is_ready(unit: Squad) -> Bool "Ready": return unit.ammo > 0 and not unit.pinned
define unused() -> Int: return 1
modifiers fire_shift(unit: Squad) "Fire modifiers":
    -1 "pin" if unit.pinned
menu Order(unit: Squad) "Orders":
    require is_ready(unit) else "unready"
action Order.shoot(foe: Squad from every(Squad)) "Shoot": volley(unit)
flowchart rally(unit: Squad) "Rally": unit.pinned = false
flowchart volley(unit: Squad) "Volley":
    if fire_table(gun, roll d6 + fire_shift(unit)) == S: unit.pinned = true
flowchart drill() "Drill": roll d6
words Hit: NE "no effect", S "suppressed"
words Arm: gun "field gun"
words fire_table: term net "the net roll"
words fire_shift: label "pin" as "pinned firer"
words Squad.pinned: holds "{it} is pinned" else "{it} is not pinned"
words is_ready: holds "{unit} is ready"
words Order: refusal "unready" as "it must be ready first"
"""
GROUPS = 'words Order.shoot: group "Combat"\nwords rally: group "Recovery"'


def contents_of(text, *wanted, **options):
    project = project_of(text)
    return Contents(project.book, project.checked, wanted, **options), project.passages


def printed(text, *wanted):
    return " | ".join(texts_in(page(*contents_of(text, *wanted))))


def test_a_table_has_words_for_headings_and_a_key_to_its_codes():
    assert (
        "net roll | small arms | field gun | 2 or less | NE | S | over 2 | S | wiped out | "
        "NE: no effect · S: suppressed" in printed(RULES, "fire_table")
    )


def test_modifiers_requirements_and_definitions_are_phrased():
    text = printed(RULES)
    assert "−1 | pinned firer | if the unit is pinned" in text
    assert "the unit is ready | refused: it must be ready first" in text
    assert "Unit is ready | Yes if the unit's ammo is more than 0 and the unit is not pinned" in text
    assert "nused" not in text


def test_with_groups_a_helper_is_printed_only_if_it_is_called_or_named():
    def charts(*wanted, **options):
        aids = contents_of(RULES + GROUPS, *wanted, **options)[0].aids.values()
        return [(aid.title, aid.group) for aid in aids if aid.title in ("Shoot", "Rally", "Volley", "Drill")]

    assert charts() == [("Shoot", "Combat"), ("Rally", "Recovery"), ("Volley", "Flowcharts that these call")]
    assert [title for title, _ in charts("drill")] == ["Drill"]
    assert sorted(charts(author=True)) == [("Drill", ""), ("Rally", ""), ("Shoot", ""), ("Volley", "")]
    assert "Drill" in printed(RULES)


@pytest.mark.parametrize("author", [False, True])
def test_a_text_in_a_cell_is_printed_as_its_author_wrote_it(author):
    texts = ["none", "*", "a_b <= 3", "（ｘ）", "true"]
    rows = "".join(f"\n  | {key} | {text} |" for key, text in zip("abcde", texts, strict=True))
    rules = f"enum E:\n  | name | note: Text |{rows}\ntable t(x: E) -> Text:\n  | x | result |{rows}"
    for name in "Et":
        shown = texts_in(page(*contents_of(rules, name, author=author)))
        assert [each for each in shown if each in texts] == texts


@pytest.mark.parametrize(("faces", "told"), [("1, 2, 2, 3", "1 to 3"), ("0, 2, 7", "0, 2, 7"), ("3", "3")])
def test_an_open_chart_of_die_faces_names_only_those_that_the_die_has(faces, told):
    assert f"your game's chart: {told}." in printed(f"die odd: {faces}\nchart t(up: Bool) -> odd")


def test_a_modifier_that_is_a_fraction_stands_in_the_column_of_amounts():
    assert "times 1/2 | wet" in printed('modifiers m() by product:\n  1/2 "wet"')
    assert "−1/3 | wet | +1.5 | dry" in printed('modifiers m() -> Number:\n  -1/3 "wet"\n  3/2 "dry"')
