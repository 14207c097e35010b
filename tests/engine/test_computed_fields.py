"""A computed field is read like a field, shown like one, and worked out by the nearest kind's formula."""

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.program import Mode
from rulesdsl.play.views.computed import with_computed
from rulesdsl.play.views.hidden_world import world_seen
from rulesdsl.play.views.position import units
from rulesdsl.project.files import Memory
from rulesdsl.project.project import Project
from rulesdsl.wording.voice import UNKNOWN, Voice
from rulesdsl.workbench.map_scene import scene
from tests.books import started, value_of

CORE = """\
rulebook core
sides red, blue
unit Piece:
    front: Int = 4
    back: Int = 2
    speed: Int = 7
    secret plan: Int = 1
    attack: Int => it.back if it.reduced else it.front "Attack"
    bold: Bool => it.plan > 0
marker reduced on Piece
unit Tank is Piece:
    attack: Int => base * 10
unit Tiger is Tank
unit Gun is Piece:
    attack: Int => 9
scenario intro: "map.yaml"
flowchart fight(piece: Piece) -> Int:
    piece.reduced = true
    return piece.attack
"""
MAP = """\
map: {columns: 4, rows: 1}
units:
  - {id: foot, kind: Piece, side: red, hex: 0101}
  - {id: tank, kind: Tank, side: red, hex: 0201, reduced: true}
  - {id: tiger, kind: Tiger, side: blue, hex: 0301}
  - {id: gun, kind: Gun, side: blue, hex: 0401}
"""
LAYER = "rulebook more extends core\namend unit Piece:\n    attack: Int => base + 1\n"
ALL = "[each.attack for each in every(Piece)]"


def project(top="core", core=CORE, scenario=MAP, **more):
    files = {"core.rules": core, "map.yaml": scenario} | {f"{name}.rules": text for name, text in more.items()}
    return Project(f"{top}.rules", Memory(files))


@pytest.fixture(scope="module")
def core():
    return project()


def test_each_unit_goes_by_the_formula_of_its_own_kind(core):
    assert value_of(core, ALL, "intro") == (4, 20, 40, 9)


def test_a_childs_base_is_what_a_layer_has_made_of_its_parents_formula():
    assert value_of(project("more", more=LAYER), ALL, "intro") == (5, 30, 50, 9)


def test_at_the_table_the_players_are_asked_for_what_it_is_worked_out_from(core):
    run = started(core, "fight", table=True)
    assert run.waiting.word == "piece.back"
    run.type("3")
    assert run.result == 3


def test_no_scenario_or_setting_gives_it_a_value(core):
    with pytest.raises(RulesError, match="computed field"):
        project(scenario=MAP.replace("reduced: true", "attack: 3")).scenario("intro")
    with pytest.raises(RulesError, match="computed field"):
        started(core, "fight", "piece.attack=3")


def test_a_counter_shows_it_in_place_of_what_it_is_worked_out_from(core):
    world = started(core, "fight", "piece=foot", scenario="intro").world
    foot = scene(core.program(Mode(traced=True)), world, {}, "", Voice(core.schema)).units[0]
    assert foot.counter.face == "2-7-1"
    assert ("Attack", "2") in [(each.label, each.value) for each in foot.details]


def test_it_is_as_secret_as_what_it_is_worked_out_from(core):
    world, program = started(core, "fight", "piece=foot", scenario="intro").world, core.program(Mode(traced=True))
    seen = [world_seen(world, side) for side in ("red", "blue")]
    assert [with_computed(program, each, units(each)["foot"])["bold"] for each in seen] == [True, UNKNOWN]


def test_a_library_has_its_own_and_reads_the_rulebooks():
    library = """\
library worth
needs unit Thing
needs define size(unit: Thing) -> Int
const it = 100
record Card:
    pips: Int = 2
    value: Int => it.pips * 3
amend unit Thing:
    price: Int => size(it) + 1
flowchart deal() -> Int: return new Card().value + it
"""
    game = CORE + "use worth:\n    Thing = Piece\n    size(unit) = unit.attack\n"
    game += "amend record worth.Card:\n    value: Int => base + 1\n"
    assert value_of(project(core=game, worth=library), "[worth.deal(), tank.price]", "intro") == (107, 21)


def test_diff_sees_a_change_in_a_childs_formula(core):
    comparison = compare(core, project(core=CORE.replace("base * 10", "base * 11")))
    assert [(each.names, each.verdict) for each in comparison.groups] == [(("Piece.attack",), "differs")]
