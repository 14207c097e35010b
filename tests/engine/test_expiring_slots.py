import random

from rulesdsl.engine import expiring_slots
from tests.books import finished, project_of


def test_the_same_owners_make_the_same_value_however_they_came_and_went():
    chance, value, owners, sizes = random.Random(1), (), set(), set()
    for turn in range(3000):
        owner, holds = f"u{chance.randrange(80)}", chance.random() < (0.9 if turn // 300 % 2 else 0.1)
        value = expiring_slots.changed(value, owner, holds)
        owners = owners | {owner} if holds else owners - {owner}
        assert list(expiring_slots.listed(value)) == sorted(owners)
        assert value == expiring_slots.gathered(owners)
        sizes.add(len(owners))
    assert sizes >= set(range(10, 60))


def test_a_marker_expires_on_a_crowd_and_leaves_its_namesake_on_another_kind():
    project = project_of("""
unit Horse
unit Foot
marker tired on Horse until ride
marker tired on Foot until march
flowchart ride():
    for horse in every(Horse): horse.tired = true
flowchart march() -> list of Int:
    for n in 1..50:
        new Horse()
        new Foot(tired=true)
    ride()
    return [count(it for it in every(Horse) if it.tired), count(it for it in every(Foot) if it.tired)]
""")
    run = finished(project, "march")
    assert run.result == (0, 50)
    assert not any(unit["tired"] for unit in run.units.values())
