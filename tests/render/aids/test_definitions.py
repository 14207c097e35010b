"""Definitions and requirements on a sheet. Expected text is written by hand."""

import pytest

from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.page import page
from tests.render.aids.reading import texts_in

BASE = """rulebook base "Base"
unit Squad:
    ammo: Int = 1
    range: Int = 2
marker pinned on Squad
table die_of(shift: Int) -> Int "Die":
    | shift | die |
    | 0+    | 10  |
    | <0    | 8   |
table wounds(die: 1..6) -> Bool "Wounds" @5:
    | die | wounds |
    | *   | yes    |
define band_die(band: 1..2) -> Int "Die by band": return die_of(1 - band)
define reach(unit: Squad) -> Int "Reach": return 3 * unit.range
define raw_cover(unit: Squad) -> Int "Ground": return unit.range + 1
define cover(unit: Squad) -> Int "Cover": return 2 * raw_cover(unit)
define is_pinned(unit: Squad) -> Bool: return unit.pinned
define spare(unit: Squad) -> Int "Spare": return unit.ammo - 1
define supply(unit: Squad) -> Int "Supply": return 2 * spare(unit)
modifiers shift(unit: Squad) "Shifts":
    supply(unit) "supply"
flowchart shoot(unit: Squad) "Shoot" @5:
    if roll d6 + shift(unit) > reach(unit) + cover(unit): unit.ammo = band_die(2)
    if is_pinned(unit): unit.ammo = 0
menu Order(unit: Squad) "Orders"
action Order.fire() "Fire":
    require unit.ammo > 0 else "it is out of ammunition"
    shoot(unit)
words band_die, wounds: shown
words cover, raw_cover: means "the cover of {unit}"
words Squad.pinned: holds "{it} is pinned"
words is_pinned: holds "{unit} is pinned"
words supply:
    defined "twice its spare rounds"
    defined "a die of {die_of(0)} sides"
"""
LAYER = 'rulebook top "Top" extends "base.rules"\n'


@pytest.fixture
def sheet_of(tmp_path):
    def texts(layer="", wanted="shoot"):
        (tmp_path / "base.rules").write_text(BASE)
        (tmp_path / "top.rules").write_text(LAYER + layer)
        project = Project(str(tmp_path / "top.rules"))
        return texts_in(page(Contents(project.book, project.checked, [wanted]), project.passages))

    return texts


def after(texts, heading, count=1):
    (place,) = (place for place, text in enumerate(texts) if heading in text and place > 3)
    return texts[place + 1 : place + 1 + count]


def test_a_shown_define_is_a_table_and_a_shown_table_of_the_same_rule_comes_with_the_sheet(sheet_of):
    texts = sheet_of()
    assert after(texts, "Die by band", 6) == ["band", "result", "1", "10", "2", "8"]
    assert any("Wounds" in each for each in texts)


def test_nothing_is_defined_as_itself_or_twice(sheet_of):
    texts = sheet_of()
    assert after(texts, "Cover of the unit") == ["2 times the ground"]
    assert after(texts, "Ground") == ["The unit's range plus 1"]
    assert not any("is pinned" in each for each in texts)


def test_an_authors_definition_stands_beside_the_modifiers_until_a_layer_changes_the_rule(sheet_of):
    texts = sheet_of()
    assert after(texts, "Supply", 2) == ["Twice its spare rounds", "A die of 10 sides"]
    assert texts.index("Twice its spare rounds") < texts.index("Values and definitions") and "Spare" not in texts
    assert after(sheet_of('override define supply(unit: Squad) -> Int "Supply": return 7'), "Supply") == ["7"]
    assert after(sheet_of('override define spare(unit: Squad) -> Int "Spare": return 7'), "Spare") == ["7"]


def test_what_a_layer_builds_on_is_spelt_out(sheet_of):
    texts = sheet_of('override define reach(unit: Squad) -> Int "Reach": return base(unit) + 1')
    assert after(texts, "Reach") == ["(3 times the unit's range) plus 1"]


def test_a_requirement_says_what_must_hold_and_a_reason_is_marked_as_one(sheet_of):
    texts = sheet_of(wanted="Order")
    assert after(texts, "If not", 2) == ["the unit's ammo is more than 0", "refused: it is out of ammunition"]
    assert texts.count("the unit's ammo is more than 0") == 2 and "it is out of ammunition" not in texts


@pytest.mark.parametrize(
    ("book", "flow", "cards"),
    [
        ("ffgd_demo", "fire_at_unit", {"shot_hindrance", "band_die", "handicap"}),
        ("gts_demo", "direct_fire", {"range_modifier", "terrain_modifier"}),
        ("tcs_demo", "area_attack", set()),
    ],
)
def test_a_fire_sheet_has_its_cards_and_no_circular_or_repeated_definition(book, flow, cards):
    project = Project(book)
    contents = Contents(project.book, project.checked, [flow])
    found = [contents.definition(name) for name in contents.definitions]
    assert cards <= contents.aids.keys() and len({each.name for each in found}) == len(found)
    assert [it.name for it in found if any(it.name.casefold() in line.casefold() for _, line in it.lines)] == []
