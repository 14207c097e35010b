from rulesdsl.analysis.examples import run_examples
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.settings import apply_settings
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.views import position
from rulesdsl.project.project import Project
from rulesdsl.render.appearance import COLOURS, CounterLook, Look, Looks

BOOK = """
sides red, visitors
terrain Ground:
    | name       | on      |
    | clear      | hex     |
    | pine_woods | hex     |
    | main_road  | hexside |
unit Tank:
    attack: Int = 4
    moves: 0..9 = 6
    facing: Direction = south
unit Leader is Tank
marker bogged_down on Tank
marker fuel on Tank: 0..3 = 3
flowchart pair(tank: Tank, leader: Leader): tank.bogged_down = tank.attack + tank.moves + tank.fuel > 0
"""


def looks_of(write_book, more="", *words):
    project = Project(str(write_book(BOOK + more)))
    program = project.program(Mode())
    world = RunWorld(
        program.base_world(apply_settings(program.schema, project.flowchart("pair"), Setup(), words).setup)
    )
    return Looks(program, world), position.units(world)


def test_names_suggest_the_usual_looks(write_book):
    looks, units = looks_of(write_book, "", "tank.bogged_down=yes", "tank.fuel=1")
    assert [looks.terrain(name).style for name in ("clear", "pine_woods", "main_road")] == ["plain", "trees", "road"]
    red_armour = Look(COLOURS["red"], "armour")
    assert looks.counter(units["tank"]) == CounterLook(red_armour, "4-6", ("bogged down", "fuel 1"), 3)
    assert looks.counter(units["leader"]).marks == ()


def test_the_rulebook_overrides_them_and_the_narrowest_kind_wins(write_book):
    more = """
define side_look(side: Side) -> Text: return "#102030"
define leader_look(it: Leader) -> Text: return "yellow"
define tank_look(it: Tank) -> Text: return "cavalry"
define tank_look_text(it: Tank) -> Text: return "{it.moves}!"
define tank_look_marks(it: Tank) -> list of Text: return ["", "new"]
"""
    looks, units = looks_of(write_book, more)
    assert looks.counter(units["tank"]) == CounterLook(Look("#102030", "cavalry"), "6!", ("new",), 3)
    assert looks.counter(units["leader"]).look == Look(COLOURS["yellow"], "leader")
    assert looks.faults == {}


def test_a_faulty_look_is_a_warning_and_the_usual_one_is_drawn(write_book):
    more = """
define ground_look(it: Ground) -> Text: return "tress url(x)"
define tank_look_text(it: Tank) -> Text: return "{1 // (it.attack - 4)}"
define number_look(it: Int) -> Text: return ""
"""
    looks, units = looks_of(write_book, more)
    assert looks.terrain("pine_woods") == Look(COLOURS["green"], "trees")
    assert looks.counter(units["tank"]).face == "4-6"
    misnamed, misspelt, unknown, failing = looks.faults
    assert "`number_look` is named as a look" in misnamed.message
    assert (misspelt.fix, "url(x)" in unknown.message) == ("did you mean `trees`?", True)
    assert ("zero" in failing.message, failing.severity) == (True, "warning")


def test_a_look_is_neither_unused_nor_a_gap_in_coverage(cli, write_book):
    book = write_book('define side_look(side: Side) -> Text:\n    if side == player: return "red"\n    return "blue"\n')
    assert cli("check", book, "--json").json["warnings"] == []
    assert cli("test", book, "--coverage", "--json").json["unreached"] == []


def test_only_whole_words_suggest_a_look(write_book):
    rows = "".join(f"    | {name} | hex |\n" for name in ("street", "minefield", "wheat_fields", "LightWoods2"))
    looks, _ = looks_of(write_book, f"amend terrain Ground:\n    | name | on |\n{rows}")
    assert [looks.terrain(name).style for name in ("street", "minefield", "wheat_fields")] == [
        "plain",
        "plain",
        "crops",
    ]
    assert looks.terrain("LightWoods2") == Look(COLOURS["lime"], "trees")


def test_a_rule_that_is_only_named_like_a_look_must_be_covered(write_book):
    book = """
unit Scout
state night: Bool = false
define scout_look(it: Scout) -> Text:
    if night: return "black"
    return "green"
define can_look(it: Scout) -> Bool:
    if night: return false
    return true
"""
    report = run_examples(Project(str(write_book(book))))
    assert {site.routine for site in report.coverable} == {"can_look"}
